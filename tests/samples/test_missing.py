import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.numerics import incomplete
from tests.helpers import assert_close, punch_holes


def test_listwise_and_pairwise_agree_with_pandas(rows):
    holed = punch_holes(rows, 0.1)
    listwise, pairwise = (pcafa.correlation(holed, missing=m) for m in ("listwise", "pairwise"))
    assert_close(listwise.matrix, holed.dropna().corr())
    assert_close(pairwise.matrix, holed.corr())
    assert listwise.n == len(holed.dropna())
    assert pairwise.n == (holed.notna().astype(int).T @ holed.notna().astype(int)).min().min()
    assert f"dropped {300 - listwise.n} of 300" in listwise.notes[0]
    chunks = (holed.iloc[start : start + 7] for start in range(0, 300, 7))
    assert_close(pcafa.correlation(chunks, missing="listwise").matrix, listwise.matrix)


def test_em_gives_the_closed_form_estimate_when_one_column_has_gaps(rows):
    pair = rows[["a", "b"]].assign(b=rows.b.where(rows.a < 50.3))
    seen = pair.dropna()
    slope, intercept = np.polyfit(seen.a, seen.b, 1)
    variance = (seen.b - slope * seen.a).var(ddof=0) + slope**2 * pair.a.var(ddof=0)
    estimate = pcafa.correlation(pair, missing="em")
    assert_close(estimate.matrix.a.b, slope * pair.a.std(ddof=0) / variance**0.5, 1e-7)
    assert_close(estimate.means.b, intercept + slope * pair.a.mean(), 1e-6)


@pytest.mark.parametrize("missing", ["listwise", "pairwise", "em"])
def test_offsets_and_units_do_not_matter(rows, missing):
    holed = punch_holes(rows.round(3), 0.1)
    moved = (holed * 1000).round() * [1, 1e200, 1, 1e-200, 1, 1] + [1e14, 0, 0, 0, 0, 0]
    expected = pcafa.correlation(holed, missing=missing).matrix
    assert_close(pcafa.correlation(moved, missing=missing).matrix, expected, 1e-8)


def test_incomplete_rows_are_scored_by_their_conditional_means(rows):
    fit = pcafa.pca(punch_holes(rows, 0.1), 2, missing="em")
    moments, row = fit.correlation, rows.iloc[[0]]
    z, matrix = ((row - moments.means) / moments.deviations).iloc[0], moments.matrix
    gone, kept = ["b", "e"], ["a", "c", "d", "f"]
    z[gone] = matrix.loc[gone, kept] @ np.linalg.solve(matrix.loc[kept, kept], z[kept])
    assert_close(fit.scores(row.assign(b=np.nan, e=np.nan)).iloc[0], z @ fit.eigenvectors, 1e-8)


def test_listwise_scores_keep_their_place(rows):
    holed = punch_holes(rows, 0.05)
    scores = pcafa.pca(holed, 2, missing="listwise").scores(holed)
    assert scores["PC1"].isna().equals(holed.isna().any(axis=1))


def test_an_indefinite_pairwise_matrix_is_repaired_and_says_by_how_much():
    x, gap = np.arange(10.0), np.full(10, np.nan)
    clash = pd.DataFrame({"a": [*x, *x, *gap], "b": [*x, *gap, *x], "c": [*gap, *x, *-x]})
    estimate = pcafa.correlation(clash, missing="pairwise")
    assert np.linalg.eigvalsh(estimate.matrix).min() > 0
    assert "No correlation changed by more than 0.5" in estimate.notes[1]


def test_the_repair_is_the_nearest_matrix():
    from scipy.optimize import minimize

    broken = np.array([[1.0, 1, 0], [1, 1, 1], [0, 1, 1]])

    def distance(flat):
        root = flat.reshape(3, 3) / np.linalg.norm(flat.reshape(3, 3), axis=0)
        return np.sum((root.T @ root - broken) ** 2)

    best = minimize(distance, np.eye(3).ravel() + 0.1).fun
    assert_close(np.sum((incomplete.nearest_correlation(broken) - broken) ** 2), best, 1e-4)


@pytest.mark.parametrize("missing", ["pairwise", "em"])
def test_hopeless_gaps_are_named(rows, missing):
    with pytest.raises(ValueError, match="Empty column 'c'"):
        pcafa.correlation(rows.assign(c=np.nan), missing=missing)
    apart = rows.assign(a=rows.a.head(100), b=rows.b.tail(100))
    with pytest.raises(ValueError, match="No row has values in 'a' and 'b'"):
        pcafa.correlation(apart, missing=missing)
