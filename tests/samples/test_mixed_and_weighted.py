import json

import numpy as np
import pandas as pd
import pytest

import pcafa
from tests.helpers import ROOT, assert_close, assert_size, punch_holes, simulated
from tests.references import table, with_gaps

R = json.loads((ROOT / "tests" / "stored" / "lavaan.json").read_text(encoding="utf-8"))
SKEWED = table("skewed").iloc[:, :8]
MIXED = SKEWED.assign(
    y1=SKEWED.y1.clip(upper=6).round(), y4=1 * (SKEWED.y4 > 3), y7=SKEWED.y7.clip(upper=5).round()
)
WEIGHTS = 1 + np.arange(1, 601) % 7


@pytest.mark.parametrize("kind", ["complete", "holed"])
def test_mixed_correlations_are_those_of_lavaan(kind):
    found = pcafa.correlation(
        MIXED if kind == "complete" else with_gaps(MIXED), method="mixed", missing="pairwise"
    )
    assert_close(found.matrix, R["mixed"][kind], 0.002 if kind == "holed" else 1e-5)
    assert any("'y1', 'y4' and 'y7'" in note for note in found.notes)


def test_mixed_correlations_recover_a_model_and_score_it():
    hidden = simulated(np.random.default_rng(0), 20_000, 6, 1)
    rows = hidden.assign(q1=hidden.q1 > 0.8, q2=np.digitize(hidden.q2, [-1, 0.3]))
    fit = pcafa.fa(rows, 1, correlation="mixed")
    assert_close(fit.loadings, 0.7, 0.015)
    assert fit.scores(rows).F1.corr(hidden.mean(axis=1)) > 0.95
    assert np.isnan(fit.fit_statistics.pvalue)
    for same, method in ((hidden, "pearson"), (rows[["q1", "q2"]], "polychoric")):
        assert_close(
            pcafa.correlation(same, method="mixed").matrix,
            pcafa.correlation(same, method=method).matrix,
        )


def test_weighted_moments_are_those_of_r():
    found = pcafa.correlation(SKEWED.assign(w=WEIGHTS), weights="w")
    assert_close(found.matrix, R["weighted"]["cor"], 1e-7)
    assert_close(found.means, R["weighted"]["center"], 1e-7)
    assert_close(found.deviations**2, np.diag(R["weighted"]["cov"]), 1e-7)
    assert found.n == round(WEIGHTS.sum() ** 2 / (WEIGHTS**2).sum())


@pytest.mark.parametrize("method", ["pearson", "spearman", "polychoric", "mixed"])
@pytest.mark.parametrize("missing", ["pairwise", "listwise"])
def test_a_whole_weight_is_so_many_copies_of_its_row(method, missing):
    rows = punch_holes(table("ratings").iloc[:, :5] if method == "polychoric" else MIXED, 0.03)
    weights = pd.Series(WEIGHTS - 1, rows.index)
    copies = pcafa.correlation(rows.loc[rows.index.repeat(weights)], method=method, missing=missing)
    for given in (weights[::-1] / 1e4, weights.tolist()):
        found = pcafa.correlation(rows, method=method, missing=missing, weights=given)
        assert_close(found.matrix, copies.matrix, 1e-7)


@pytest.mark.slow
def test_parallel_analysis_allows_for_the_weights():
    rng, found, ignored = np.random.default_rng(0), [], []
    for _ in range(200):
        weighted = pcafa.correlation(rng.normal(size=(150, 6)), weights=rng.lognormal(0, 1, 150))
        found.append(float(pcafa.parallel_analysis(weighted, draws=40).k == 0))
        ignored.append(pcafa.parallel_analysis(pcafa.Correlation(weighted.matrix, 150)).k > 0)
    assert_size(found)
    assert np.mean(ignored) > 0.5


def test_a_weighted_fit_has_no_test_but_all_else():
    for method in ("pearson", "polychoric"):
        rows = table("ratings")
        fit = pcafa.fa(rows, "consensus", correlation=method, weights=WEIGHTS, rotation="oblimin")
        assert np.isnan(fit.fit_statistics.pvalue)
        assert "weighted rows" in fit.fit_statistics.notes[0]
    fit = pcafa.pca(SKEWED, 2, weights=WEIGHTS)
    assert_close(np.average(fit.scores(SKEWED), axis=0, weights=WEIGHTS), 0)
    assert pcafa.bootstrap(fit, SKEWED, draws=5, progress=False).draws == 5
    with pytest.raises(pcafa.InputError, match="takes no weights"):
        pcafa.cfa(fit.correlation, "f =~ y1 + y2 + y3")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"weights": np.where(WEIGHTS == 3, -1, 1)}, "Row 1 has a weight of -1"),
        ({"weights": np.where(WEIGHTS == 3, np.nan, 1)}, "Row 1 has no weight"),
        ({"weights": WEIGHTS[1:]}, "each of the 600 rows"),
        ({"weights": 0 * WEIGHTS}, "Too few rows"),
        ({"weights": "yy1"}, "nearest is 'y1'"),
        ({"weights": WEIGHTS, "missing": "em"}, "does not take weights"),
    ],
)
def test_bad_weights_are_refused(options, said):
    with pytest.raises(pcafa.InputError, match=said):
        pcafa.correlation(SKEWED, **options)


def test_a_covariance_matrix_stands_for_its_rows():
    given = pcafa.Correlation.from_covariance(SKEWED.cov()[::-1], 600, means=SKEWED.mean())
    ours, theirs = (pcafa.pca(data, 2, scale=False) for data in (given, SKEWED))
    assert_close(ours.scores(SKEWED), theirs.scores(SKEWED), 1e-9)
    with pytest.raises(pcafa.InputError, match="variance of 'x2' must be above zero"):
        pcafa.Correlation.from_covariance([[1, 0], [0, 0]], 10)


def test_parallel_analysis_of_covariances_keeps_each_columns_spread():
    rng, units = np.random.default_rng(0), np.array([1, 1, 1, 1, 2, 3])
    noise = [pcafa.retention(rng.normal(size=(80, 6)) * units, scale=False) for _ in range(40)]
    assert np.mean([rules["parallel_analysis"].k > 0 for rules in noise]) <= 0.1
    assert pcafa.retention(simulated(rng, 300, 6, 2), scale=False)["parallel_analysis"].k == 2
