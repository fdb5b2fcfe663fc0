"""Most combinations of the options give a sound result, and the others an InputError."""

import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import pcafa
from tests.helpers import assert_close, punch_holes, simulated

pytestmark = pytest.mark.filterwarnings("ignore::pcafa.PcafaWarning")
ESTIMATES = [
    *(("pearson", missing) for missing in ("em", "pairwise", "listwise")),
    *(
        (method, missing)
        for method in ("spearman", "polychoric")
        for missing in ("pairwise", "listwise")
    ),
    ("mcd", "listwise"),
]


@st.composite
def tables(draw, estimator):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, p = draw(st.sampled_from([(300, 8), (120, 12), (40, 9), (12, 6), (15, 24)]))
    table = simulated(
        rng, n, p, draw(st.integers(0, 3)), draw(st.sampled_from([0.5, 0.8, 0.99])), 0.3
    )
    # The MCD refuses ratings, totals and short tables, and EM the last. Most tables must suit them.
    if rng.random() < (0.6 if estimator == "mcd" else 0.15):
        return punch_holes(simulated(rng, 150, 9, 3, 0.7, 0.3), 0.02, rng)
    cuts = [[1.2], [-0.5, 0.5], [-1.5, -0.5, 0.5, 1.5]]
    if cut := draw(st.sampled_from(cuts + [[]] * (estimator != "polychoric") * 2)):
        table = table.apply(np.digitize, bins=cut).astype(float)
    extra = {
        "none": {},
        "total": {"x": table.q1 + table.q2},
        "rounded mean": {"x": ((table.q1 + table.q2 + table.q3) / 3).round(1)},
        "copy": {"x": table.q1},
    }
    table = table.assign(**extra[draw(st.sampled_from(["none", *extra]))])
    gaps = draw(st.sampled_from(["none", "few", "many", "optional", "empty row"]))
    table = punch_holes(table, {"few": 0.03, "many": 0.2}.get(gaps, 0), rng)
    if gaps == "optional":
        table.loc[n // 5 :, "q4"] = np.nan
    if gaps == "empty row":
        table.iloc[2] = np.nan
    return table


def check_matrix(estimate):
    matrix = estimate.matrix.to_numpy()
    assert_close(matrix, matrix.T, 1e-12)
    assert_close(np.diag(matrix), 1)
    assert np.linalg.eigvalsh(matrix)[0] > -1e-9


def check_solution(fit):
    common = (fit.loadings * fit.structure).sum(axis=1)
    is_improper = isinstance(fit, pcafa.Factors) and (fit.heywood or not fit.converged)
    assert np.isfinite(fit.loadings).all().all()
    assert fit.communalities.between(-1e-9, 1 + 1e-9).all()
    assert_close(np.diag(fit.phi), 1, 1e-8)
    if is_improper:
        assert any("Heywood" in note or "converge" in note for note in fit.notes)
    else:
        assert_close(common, fit.communalities, 1e-5)
    if isinstance(fit, pcafa.Factors):
        statistics = fit.fit_statistics
        assert statistics.notes if math.isnan(statistics.pvalue) else 0 <= statistics.pvalue <= 1


def check_scores(fit, table, kind, missing):
    is_model = isinstance(fit, pcafa.Factors)
    scores = fit.scores(table, kind) if is_model else fit.scores(table)
    gaps = table.isna()
    unscored = gaps.any(axis=1) if missing == "listwise" else gaps.all(axis=1)
    assert scores.isna().any(axis=1).equals(unscored)
    if kind == "bartlett" and is_model:  # unbiased, so as wide as the factor is weak
        return
    widest = 1 if is_model or fit.rotation else fit.eigenvalues[1] ** 0.5
    # The MCD's scale is that of the central rows, so it is judged by them.
    assert (scores.abs().median() < 2.5 * widest).all()
    if "mcd" not in repr(fit):
        assert scores.std().between(0.02, 2.5 * widest).all()


@pytest.mark.slow
@pytest.mark.parametrize(("estimator", "missing"), ESTIMATES)
def test_a_sound_result_or_a_refusal(estimator, missing):
    answered = []

    @settings(max_examples=70, suppress_health_check=list(HealthCheck))
    @given(data=st.data())
    def tried(data):
        answered.append(is_answered(estimator, missing, data))

    tried()
    assert np.mean(answered) > 0.5


def is_answered(estimator, missing, data):
    table = data.draw(tables(estimator))
    method = data.draw(st.sampled_from(["pca", "principal", "paf", "minres", "ml"]))
    rotation = data.draw(st.sampled_from([None, "varimax", "oblimin", "promax", "geomin"]))
    kind = data.draw(st.sampled_from(["regression", "bartlett", "ten_berge"]))
    k = data.draw(st.integers(1, 3))
    try:
        estimate = pcafa.correlation(table, method=estimator, missing=missing)
        check_matrix(estimate)
        if estimator != "mcd":  # each shuffle would take a tenth of a second
            counts = pcafa.retention(estimate, draws=4, progress=False).table["k"].dropna()
            assert counts.between(0, min(table.shape[1], len(table) * 2)).all()
        if method == "pca":
            fit = pcafa.pca(estimate, k, rotation=rotation)
        else:
            fit = pcafa.fa(estimate, k, method=method, rotation=rotation)
        check_solution(fit)
        check_scores(fit, table, kind, missing)
    except pcafa.InputError:
        return False
    return True


@pytest.mark.slow
@pytest.mark.parametrize(("estimator", "missing"), ESTIMATES)
@pytest.mark.parametrize("method", ["principal", "paf", "minres", "ml"])
def test_ordinary_answers_with_gaps_are_never_refused(items, estimator, missing, method):
    table = punch_holes(items.filter(regex="[NC]").head(400), 0.02)
    fit = pcafa.fa(pcafa.correlation(table, method=estimator, missing=missing), 2, method=method)
    check_solution(fit.rotate("oblimin"))
    check_scores(fit.rotate("oblimin"), table, "ten_berge", missing)
