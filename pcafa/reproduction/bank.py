"""The bank chapter's part of the ledger. We lack its rows, so the claim is statistical."""

import numpy as np
import pandas as pd

from pcafa.datasets.files import printed_figures, read


def entries() -> pd.DataFrame:
    """Each figure beside the central 95% range over 500 portfolios from our generator.

    Simulating them takes a minute, so the ranges are stored. A test recomputes them.
    """
    figures = printed_figures("bank").merge(read("bank_ranges"), validate="one_to_one", how="left")
    published = figures["value"]
    median = figures["median"]
    rounding = figures["unit"] / 2
    reach = np.where(published < median, median - figures["low"], figures["high"] - median)
    tolerance = reach + rounding
    inside = (published - median).abs() <= tolerance
    return figures[["table", "cell", "printed", "role", "low", "high"]].assign(
        source="bank chapter",
        data="bank",
        published=published,
        computed=median,
        tolerance=tolerance,
        verdict=np.select(
            [inside, median.notna()], ["inside range", "outside range"], "unexplained"
        ),
        cause="",
        grade="",
    )
