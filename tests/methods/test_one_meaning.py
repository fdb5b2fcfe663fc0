"""Figures that stand together belong together, and two with one name are the same figure."""

import numpy as np
import pytest
from scipy import stats

import pcafa
from tests.helpers import assert_close, punch_holes, simulated


@pytest.fixture
def few_rows():
    return simulated(np.random.default_rng(0), 30, 14, 1)


def test_a_pvalue_is_that_of_its_statistic(few_rows):
    sphericity = pcafa.bartlett(np.random.default_rng(0).normal(size=(20, 14)))
    explored = pcafa.fa(few_rows, 1, method="ml").fit_statistics
    confirmed = pcafa.cfa(few_rows, {"f": list(few_rows)}).fit_statistics
    for test, value in (
        (sphericity, sphericity.statistic),
        (explored, explored.chi_square),
        (confirmed, confirmed.chi_square),
    ):
        assert_close(test.pvalue, stats.chi2.sf(value, test.df))
        assert test.pvalue_corrected > test.pvalue
        assert f"corrected p-value: p = {test.pvalue_corrected:.3f}" in " ".join(test.notes)


def test_with_many_rows_nothing_is_corrected(items):
    found = pcafa.cfa(items.head(300), "n =~ N1 + N2 + N3 + N4").fit_statistics
    assert found.pvalue_corrected == found.pvalue


@pytest.mark.parametrize(
    ("share", "missing"), [(0, None), (0, "em"), (0.1, "em"), (0.1, "listwise")]
)
@pytest.mark.parametrize("method", ["ml", "minres"])
def test_fa_and_cfa_give_one_model_one_bic(items, method, share, missing):
    rows = punch_holes(items.filter(like="N").head(500) * [1, 10, 100, 0.1, 3], share)
    explored = pcafa.fa(rows, 1, method=method, missing=missing).fit_statistics
    confirmed = pcafa.cfa(rows, {"n": list(rows)}, missing=missing).fit_statistics
    for name in ("log_likelihood", "aic", "bic"):
        assert_close(getattr(explored, name), getattr(confirmed, name), 1e-3)


def test_a_matrix_has_one_bic_too(items):
    matrix = pcafa.Correlation(items.filter(like="N").corr(), 400)
    confirmed = pcafa.cfa(matrix, {"n": list(matrix.names)})
    assert_close(pcafa.fa(matrix, 1).fit_statistics.bic, confirmed.fit_statistics.bic, 1e-3)


@pytest.mark.parametrize("correlation", ["pearson", "polychoric", "spearman"])
def test_omega_total_is_one_figure(items, correlation):
    options = {"reverse": ["A1", "E1", "E2"], "correlation": correlation}
    rows = items.filter(regex="A|E").head(600)
    found, other = pcafa.omega(rows, 2, **options), pcafa.reliability(rows, 2, **options)
    assert_close(found.total, other.omega_total)
    np.testing.assert_allclose(found.total_ordinal, other.omega_ordinal)


@pytest.mark.parametrize("estimator", ["ml", "wlsmv"])
def test_a_models_omega_allows_for_residuals_and_reversed_items(items, estimator):
    rows, model = items.filter(like="N").head(600), "n =~ N1 + N2 + N3 + N4 + N5"
    plain, related, turned = (
        pcafa.cfa(data, text, estimator=estimator).omega["n"]
        for data, text in (
            (rows, model),
            (rows, f"{model}; N1 ~~ N2"),
            (rows.assign(N2=7 - rows.N2, N4=-rows.N4), model),
        )
    )
    assert related < plain - 0.02
    assert_close(turned, plain, 1e-6)
