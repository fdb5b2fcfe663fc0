"""Bad input gets an error that names the cause."""

import numpy as np
import pandas as pd
import pytest

import pcafa
from tests.helpers import assert_close

ENTRY_POINTS = [
    pcafa.correlation,
    pcafa.pca,
    pcafa.min_communality,
    lambda data: pcafa.fa(data, 1, method="principal"),
]


def with_cell(rows, value):
    changed = rows.astype({"c": object if isinstance(value, str) else float})
    changed.loc[17, "c"] = value
    return changed


BAD_ROWS = {
    "missing": (
        lambda r: with_cell(r, np.nan),
        r"Missing values in 'c' \(1\).*listwise.*pairwise.*em",
    ),
    "nullable": (lambda r: with_cell(r, np.nan).astype("Float64"), r"Missing values in 'c' \(1\)"),
    "masked": (lambda r: np.ma.masked_equal(r.to_numpy(), r.c[0]), r"Missing values in 'x3'"),
    "infinite": (lambda r: with_cell(r, -np.inf), r"Infinite values in 'c' \(1\)"),
    "constant": (lambda r: r.assign(c=0.1), "Constant column 'c'"),
    "zero": (lambda r: r.assign(c=0), "Constant column 'c'"),
    "wide constant": (lambda r: r.assign(c=0.1).head(4), "Constant column 'c'"),
    "stray word": (lambda r: with_cell(r, "n/a"), r"'c' \(row 17 holds 'n/a'\)"),
    "dates": (lambda r: r.assign(c=pd.Timestamp("2020-01-01")), "Not numeric: 'c'"),
    "categories": (lambda r: r.assign(c=pd.Categorical(r.c.round())), "Not numeric: 'c'"),
    "complex": (lambda r: r.assign(c=r.c * 1j), "Not numeric: 'c'"),
    "no rows": (lambda r: r.head(0), "Too few rows"),
    "two rows": (lambda r: r.head(2), "Too few rows"),
    "one column": (lambda r: r[["a"]], "Too few columns"),
    "vector": (lambda r: r.a, "rows and columns"),
    "ragged": (lambda r: [[1, 2], [3], [4, 5]], "differ in length"),
    "path": (lambda r: "data.csv", "not str"),
    "repeated name": (lambda r: r.rename(columns={"b": "a"}), "named 'a'"),
    "correlations": (lambda r: r.corr(), "pcafa.Correlation"),
    "covariances": (lambda r: r.cov().to_numpy(), "pcafa.Correlation"),
    "spent iterator": (lambda r: iter([]), "no chunks"),
    "chunks differ": (lambda r: iter([r, r.drop(columns="c")]), "lack the column 'c'"),
}


@pytest.mark.parametrize("analyse", ENTRY_POINTS)
@pytest.mark.parametrize("case", BAD_ROWS)
def test_bad_rows(rows, analyse, case):
    spoil, message = BAD_ROWS[case]
    with pytest.raises(pcafa.InputError, match=message):
        analyse(spoil(rows))


@pytest.mark.parametrize("k", [0, -1, 7, 2.5, True, "elbow", np.nan])
def test_bad_k(rows, k):
    with pytest.raises(ValueError, match=r"^k[ =]"):
        pcafa.pca(rows, k)


def test_k_beyond_the_rank(rows):
    with pytest.raises(ValueError, match="only 3 eigenvalues are positive"):
        pcafa.pca(rows.head(4), 5)


@pytest.mark.parametrize("rule", [pcafa.min_communality, pcafa.explained_variance])
@pytest.mark.parametrize("threshold", [0, -0.2, 1.01, 51, np.nan, "0.5", None, True])
def test_bad_threshold(rows, rule, threshold):
    with pytest.raises(ValueError, match="threshold must be"):
        rule(rows, threshold)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[4, 1], [1, 9]], r"\('x1', 'x1'\) is 4.*covariances"),
        ([[1, 0.5], [0.4, 1]], r"\('x1', 'x2'\) is 0.5.*0.4.*symmetric"),
        ([[1, 1.2], [1.2, 1]], r"\('x1', 'x2'\) is 1.2.*outside"),
        ([[1, np.nan], [0.3, 1]], r"\('x1', 'x2'\) is nan"),
        ([[1, 0.5, 0], [0.5, 1, 0]], "2 x 3"),
        (pd.DataFrame(np.eye(2), ["a", "c"], ["a", "b"]), "disagree on 'b' and 'c'"),
    ],
)
def test_not_a_correlation_matrix(matrix, message):
    with pytest.raises(pcafa.InputError, match=message):
        pcafa.Correlation(matrix, n=100)


@pytest.mark.parametrize("n", [1, -5, 10.5, "100"])
def test_bad_n(n):
    with pytest.raises(ValueError, match="n must be"):
        pcafa.Correlation(np.eye(2), n)


def test_a_matrix_with_its_rows_in_another_order(rows):
    assert_close(pcafa.Correlation(rows.corr().iloc[::-1]).matrix, rows.corr())


def test_an_indefinite_matrix_warns_and_yields_its_positive_components():
    matrix = [[1, 0.9, 0.9], [0.9, 1, 0.2], [0.9, 0.2, 1]]
    with pytest.warns(pcafa.IndefiniteMatrixWarning, match="negative eigenvalue") as caught:
        printed = pcafa.Correlation(matrix, n=50)
    fit = pcafa.pca(printed)
    assert caught[0].filename == __file__
    assert_close(fit.eigenvalues, np.linalg.eigvalsh(matrix)[::-1])
    assert fit.k == 2
    assert "negative eigenvalue" in repr(fit)


def test_options_that_do_not_apply_are_refused(rows):
    bare = pcafa.Correlation(rows.corr(), 300)
    with pytest.raises(ValueError, match="missing= applies to rows"):
        pcafa.pca(bare, missing="em")
    with pytest.raises(ValueError, match="needs covariances"):
        pcafa.pca(bare, scale=False)
    with pytest.raises(ValueError, match="cannot standardise rows"):
        pcafa.pca(bare).scores(rows)
    with pytest.raises(ValueError, match="'a' is beyond the range"):
        pcafa.pca(rows.assign(a=rows.a * 1e200), scale=False)


def test_numbers_stored_as_objects_or_nullable_types_are_numbers(rows):
    expected = pcafa.pca(rows).loadings
    for dtype in (object, "Float64"):
        assert_close(pcafa.pca(rows.astype(dtype)).loadings, expected)
