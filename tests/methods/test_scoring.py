import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.numerics.polychoric import attenuation
from tests.helpers import assert_close, case, punch_holes, simulated

pytestmark = pytest.mark.filterwarnings("ignore::pcafa.HeywoodWarning")
KINDS = ["regression", "bartlett", "ten_berge"]


def agreement_with_sums(fit, scores, rows):
    owner = fit.loadings.abs().idxmax(axis=1)
    return min(scores[f].corr(rows.loc[:, owner == f].mean(axis=1)) for f in scores)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", ["minres", "ml"])
@pytest.mark.parametrize(("name", "k"), [("binary_items", 3), ("binary_items_few_rows", 1)])
def test_scores_from_polychorics_follow_the_items(name, k, method, kind):
    rows = case(name)
    estimate = pcafa.correlation(rows, method="polychoric")
    fit = pcafa.fa(estimate, k, method=method, rotation="oblimin")
    scores = fit.scores(rows, kind)
    # Bartlett's scores are as much wider than the factor as regression scores are narrower.
    assert_close(scores.std() ** (-1 if kind == "bartlett" else 1), 1, 0.25)
    assert agreement_with_sums(fit, scores, rows) > 0.95
    if kind == "ten_berge":
        assert_close(scores.cov(), fit.phi)


@pytest.mark.parametrize("method", ["pearson", "spearman", "polychoric"])
def test_scores_survive_a_repaired_matrix_with_gaps(method):
    rows = punch_holes(case("binary_items").head(100), 0.3)
    estimate = pcafa.correlation(rows, method=method, missing="pairwise")
    assert "negative eigenvalue" in " ".join(estimate.notes)
    for fit in (
        pcafa.fa(estimate, 3, rotation="oblimin"),
        pcafa.pca(estimate, 3, rotation="varimax"),
    ):
        assert_close(fit.scores(rows).std(), 1, 0.4)
        assert agreement_with_sums(fit, fit.scores(rows), rows) > 0.8


def test_a_rounded_total_does_not_blow_up_regression_scores():
    rows = simulated(np.random.default_rng(0), 300, 8, 2)
    rows["total"] = (rows.q1 + rows.q2 + rows.q3).round(2)
    assert pcafa.fa(rows, 2).scores(rows).std().between(0.8, 1.03).all()


def test_attenuation_is_the_correlation_with_the_hidden_variable():
    hidden = np.random.default_rng(0).standard_normal(200_000)
    item = np.array([0.0, 1, 5])[np.digitize(hidden, [-0.3, 1.5])]
    assert_close(attenuation(item), np.corrcoef(hidden, item)[0, 1], 0.003)


def test_a_component_that_is_tiny_only_in_the_ranks_is_not_magnified(rows):
    table = pd.DataFrame({"x": rows.a, "cube": (rows.a - 50) ** 3 + 0.01 * rows.d, "y": rows.f})
    estimate = pcafa.correlation(table, method="spearman")
    for fit in (
        pcafa.pca(estimate, 3, rotation="varimax"),
        pcafa.fa(estimate, 3, method="principal"),
    ):
        assert_close(fit.scores(table).std(), 1)
