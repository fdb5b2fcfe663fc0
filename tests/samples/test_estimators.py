import json
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import pcafa
from pcafa.numerics import polychoric
from tests.helpers import ROOT, assert_close, case, punch_holes


def from_table(counts):
    cells = np.argwhere(np.ones_like(counts))
    return np.repeat(cells, np.ravel(counts), axis=0)


@pytest.mark.parametrize("rounded", [False, True])
def test_spearman_agrees_with_pandas(rows, rounded):
    table = ((rows - rows.mean()) / rows.std()).round() if rounded else rows
    for data in (table, punch_holes(table, 0.1)):
        ours = pcafa.correlation(data, method="spearman", missing="pairwise")
        assert_close(ours.matrix, data.corr("spearman"))


@pytest.mark.parametrize(("h", "k"), [(0, 0), (0, -1), (1.5, 0), (-2, 1), (-1, -0.3), (12, 0.5)])
@pytest.mark.parametrize("rho", [-0.99, 0, 0.4, 0.999])
def test_the_bivariate_normal(h, k, rho):
    from scipy.integrate import quad

    def strip(x):
        return stats.norm.pdf(x) * stats.norm.cdf((k - rho * x) / np.sqrt(1 - rho**2))

    expected = quad(strip, -12, h, points=[np.clip(k * np.sign(rho), -11, h)], limit=200)[0]
    assert_close(polychoric.bivariate_normal(*np.array([[h], [k], [rho]], float)), expected, 1e-8)


def test_a_median_split_has_the_closed_form():
    estimate = pcafa.correlation(from_table([[40, 10], [10, 40]]), method="polychoric")
    assert_close(estimate.matrix.x1.x2, np.sin(2 * np.pi * (0.4 - 0.25)), 1e-8)


def test_a_table_with_empty_cells_gives_the_maximum_likelihood():
    counts = np.array([[30, 8, 0, 0], [9, 25, 6, 0], [0, 7, 20, 11]])
    h, k = (
        stats.norm.ppf(np.cumsum([0, *counts.sum(axis=a)]) / counts.sum()).clip(-9, 9)
        for a in (1, 0)
    )

    def misfit(rho):
        corners = polychoric.bivariate_normal(h[:, None], k, np.array(rho))
        return -np.sum(counts * np.log(np.diff(np.diff(corners, axis=0)).clip(1e-300)))

    best = optimize.minimize_scalar(misfit, bounds=(0, 0.99), options={"xatol": 1e-9}).x
    assert_close(
        pcafa.correlation(from_table(counts), method="polychoric").matrix.x1.x2, best, 1e-6
    )


def test_an_empty_cell_of_a_binary_table_is_reported():
    rows = from_table([[50, 0], [30, 20]])
    estimate = pcafa.correlation(rows, method="polychoric", continuity=0)
    assert estimate.matrix.x1.x2 == polychoric.LIMIT
    assert "'x1' and 'x2'" in estimate.notes[0]
    assert 0.5 < pcafa.correlation(rows, method="polychoric", continuity=0.5).matrix.x1.x2 < 0.95


def test_polychorics_recover_the_correlations_behind_mixed_items():
    truth = 0.6 * np.outer([1, 1, -1], [1, 1, -1]) + 0.4 * np.eye(3)
    hidden = np.random.default_rng(0).multivariate_normal(np.zeros(3), truth, 40_000)
    cuts = [[1.0], [-1, 0, 0.5, 2], [-0.5, 0.5]]
    items = pd.DataFrame({j: 10 * np.digitize(hidden[:, j], cuts[j]) for j in range(3)})
    estimate = pcafa.correlation(punch_holes(items, 0.1), method="polychoric", missing="pairwise")
    assert_close(estimate.matrix, truth, 0.02)


def test_mcd_ignores_gross_errors(rows):
    spoilt = rows.copy()
    spoilt.loc[:9, ["a", "f"]] = 1e9
    assert (spoilt.corr() - rows.corr()).abs().max().max() > 0.7
    robust = pcafa.correlation(spoilt, method="mcd")
    assert_close(robust.matrix, rows.corr(), 0.08)
    assert pcafa.pca(robust, 2).scores(spoilt).abs().max(axis=1).nlargest(10).index.max() == 9


def test_mcd_names_its_extra(rows, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.covariance", None)
    with pytest.raises(ValueError, match='extra "robust"'):
        pcafa.correlation(rows, method="mcd")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "polychoric"}, "over 15 different values"),
        ({"method": "spearman", "missing": "em"}, "does not apply to spearman"),
        ({"method": "mcd", "missing": "pairwise"}, "does not apply to mcd"),
        ({"continuity": 0.5}, "applies to polychoric"),
        ({"method": "kendall"}, "not known"),
    ],
)
def test_options_that_do_not_fit(rows, options, message):
    with pytest.raises(pcafa.InputError, match=message):
        pcafa.correlation(rows, **options)


def test_nipals_is_pca_on_complete_rows_and_close_to_it_with_gaps(items):
    fit, found = pcafa.pca(items, 3), pcafa.nipals(items, 3)
    assert_close(found.loadings, fit.loadings, 1e-6)
    assert_close(found.scores, fit.scores(items), 1e-6)
    with_gaps = pcafa.align(pcafa.nipals(punch_holes(items, 0.1), 3).loadings, fit)
    assert np.diag(pcafa.congruence(with_gaps, fit)).min() > 0.98


def test_imputation_beats_the_mean_and_leaves_observed_cells_alone(rows):
    holed = punch_holes(rows, 0.1)
    filled = pcafa.impute(holed, 2)
    assert filled.where(holed.notna()).equals(holed)
    errors = [
        (((guess - rows) / rows.std()) ** 2).sum().sum()
        for guess in (filled, holed.fillna(holed.mean()))
    ]
    assert errors[0] < 0.7 * errors[1]


@pytest.mark.parametrize("name", ["rare_items", "binary_items_few_rows"])
def test_empty_cells_are_treated_as_lavaan_treats_them(name):
    theirs = json.loads((ROOT / "tests" / "stored" / "lavaan.json").read_text())["polychoric"][name]
    tables = polychoric.cross_tables(case(name).to_numpy(dtype=float))
    assert_close(polychoric.polychoric(tables), theirs, 1e-5)


def test_rare_items_reach_no_limit_and_are_not_taken_for_noise():
    rows = case("rare_items")
    assert "limit" in pcafa.correlation(rows, method="polychoric", continuity=0).notes[0]
    assert np.abs(np.triu(pcafa.correlation(rows, method="polychoric").matrix, 1)).max() < 0.9
    assert pcafa.parallel_analysis(rows, correlation="polychoric").k > 0


def test_only_a_two_by_two_table_gets_the_half_count():
    rows = from_table([[30, 8, 0], [9, 25, 6]])
    default, plain = (pcafa.correlation(rows, method="polychoric", continuity=c) for c in (None, 0))
    assert default.matrix.equals(plain.matrix)


@pytest.mark.slow
def test_the_mcd_is_consistent_for_normal_rows_in_every_scikit_learn():
    normal = np.random.default_rng(0).normal(size=(10_000, 3))
    assert_close(pcafa.correlation(normal, method="mcd").deviations / normal.std(axis=0), 1, 0.015)
    houses = pcafa.correlation(pcafa.datasets.load("houses").head(1500), method="mcd")
    assert_close(houses.deviations["value"], 77_623, 0.5)  # as MinCovDet gives in version 1.9.1
