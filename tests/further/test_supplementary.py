import numpy as np
import pandas as pd

import pcafa
from tests.helpers import assert_close, low_rank


def test_a_whole_weight_is_that_many_copies_of_its_row():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(low_rank(rng, 6, 2)(80))
    extra = pd.DataFrame({"amount": rows[0] ** 3, "kind": np.where(rows[1] > 0, "a", "b")})
    weights = rng.integers(4, size=80)
    fit = pcafa.pca(rows, 2, weights=weights)
    copies = (
        table.loc[table.index.repeat(weights)].reset_index(drop=True) for table in (rows, extra)
    )
    found = pcafa.supplementary(fit, rows, extra)
    wanted = pcafa.supplementary(fit, *copies)
    for part in ("correlations", "means", "eta2"):
        assert_close(getattr(found, part), getattr(wanted, part))
