import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import pcafa

COLUMNS = {
    "whole": [1, 2, None, 4, 7, 3, 9, 4],
    "größe": [0.5, 0.1, 0.9, None, 2.0, 1.1, 1.7, 0.2],
    "yes": [True, False, True, True, None, False, True, False],
}
PLAIN = pd.DataFrame(COLUMNS, dtype=float)
pytestmark = pytest.mark.parametrize("make", [pl.DataFrame, pa.table], ids=["polars", "pyarrow"])


def test_names_are_kept_and_nulls_are_gaps(make):
    fit, plain = (pcafa.pca(rows, 2, missing="pairwise") for rows in (make(COLUMNS), PLAIN))
    pd.testing.assert_frame_equal(fit.loadings, plain.loadings)
    reordered = make(dict(reversed(COLUMNS.items())))
    pd.testing.assert_frame_equal(fit.scores(reordered), plain.scores(PLAIN))
    with pytest.raises(pcafa.MissingValuesError, match=r"'whole' \(1\)"):
        pcafa.pca(make(COLUMNS))


def test_a_column_of_text_is_named(make):
    with pytest.raises(pcafa.InputError, match="Not numeric: 'town'"):
        pcafa.pca(make({**COLUMNS, "town": list("abcdefgh")}))


def test_a_column_can_be_the_weights(make):
    columns = {**COLUMNS, "w": [1, 2, 1, 2, 1, 1, 3, 1]}
    found, plain = (
        pcafa.correlation(rows, weights="w", missing="pairwise").matrix
        for rows in (make(columns), pd.DataFrame(columns, dtype=float))
    )
    pd.testing.assert_frame_equal(found, plain)
