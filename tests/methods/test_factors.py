import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcafa
from pcafa.methods import extraction
from pcafa.numerics import newton
from tests.helpers import assert_close, punch_holes, with_correlation

each_method = pytest.mark.parametrize("method", ["paf", "minres", "ml"])
BLOCKS = np.kron(np.diag([0.6, 0.7, 0.8]), np.ones((3, 1)))
PHI = np.array([[1, 0.1, 0.3], [0.1, 1, 0.5], [0.3, 0.5, 1]])


@each_method
def test_a_population_model_is_recovered_with_phi_in_step(method):
    fit = pcafa.fa(with_correlation(BLOCKS, PHI), 3, method=method, rotation="oblimin")
    assert_close(fit.loadings, BLOCKS[:, ::-1], 1e-6)
    assert_close(fit.phi, PHI[::-1, ::-1], 1e-6)
    assert_close(fit.residuals, 0, 1e-7)
    assert (fit.converged, fit.heywood, fit.notes) == (True, [], ())
    assert (fit.fit_statistics.rmsea, fit.fit_statistics.rmsea_high) == (0, 0)


@pytest.mark.parametrize("method", ["minres", "ml"])
@given(seed=st.integers(0, 10**6), k=st.integers(1, 3))
def test_any_identified_model_is_recovered(method, seed, k):
    loadings = np.random.default_rng(seed).uniform(-0.55, 0.55, (12, k))
    fit = pcafa.fa(with_correlation(loadings), k, method=method)
    assert_close(fit.communalities, np.sum(loadings**2, axis=1), 1e-6)
    assert_close((fit.loadings**2).sum(axis=1), fit.communalities, 1e-8)


@pytest.mark.parametrize("search", [extraction.LEAST_SQUARES, extraction.LIKELIHOOD])
def test_derivatives_match_finite_differences(rows, search):
    def misfit(x):
        return search.misfit(rows.corr().to_numpy(), 2, x)

    x = np.linspace(0.3, 0.7, 6)
    unit = search.unit(x)
    pairs = [(misfit(x + h), misfit(x - h)) for h in 1e-6 * np.diag(unit)]
    here = misfit(x)
    assert_close(here.gradient, [(up.value - down.value) / 2e-6 for up, down in pairs], 1e-7)
    slopes = [
        (up.gradient / search.unit(x + h) - down.gradient / search.unit(x - h)) * unit / 2e-6
        for (up, down), h in zip(pairs, 1e-6 * np.diag(unit), strict=True)
    ]
    assert_close(search.hessian(here), slopes, 1e-7)


@each_method
def test_a_heywood_case_is_named(method):
    impossible = pcafa.Correlation([[1, 0.8, 0.7], [0.8, 1, 0.4], [0.7, 0.4, 1]], n=100)
    with pytest.warns(pcafa.HeywoodWarning, match="'x1'"):
        fit = pcafa.fa(impossible, 1, method=method)
    assert (fit.heywood, fit.uniquenesses["x1"], fit.converged) == (["x1"], 0.005, True)
    assert "Heywood" in repr(fit.rotate("varimax"))
    assert "no degrees of freedom" in fit.fit_statistics.notes[0]


@each_method
@pytest.mark.parametrize(("name", "k"), [("yacht", 5), ("weather", 4)])
def test_an_unidentified_model_is_refused(method, name, k):
    with pytest.raises(pcafa.InputError, match=r"not identified.*k of 3 or less"):
        pcafa.fa(pcafa.datasets.load(name), k, method=method)


def test_a_factor_with_two_variables_is_flagged():
    doublet = with_correlation([[0.8, 0], [0.7, 0], [0.6, 0], [0.5, 0], [0, 0.7], [0, 0.6]])
    assert "not the only ones" in pcafa.fa(doublet, 2).notes[0]


@each_method
def test_running_out_of_steps_is_reported(items, method, monkeypatch):
    monkeypatch.setattr(newton, "MOST_NEWTON_STEPS", 1)
    monkeypatch.setattr(extraction, "MOST_PAF_STEPS", 1)
    with pytest.warns(pcafa.ConvergenceWarning, match=method):
        assert not pcafa.fa(items, 5, method=method).converged


def test_minres_works_on_wide_data():
    wide = pcafa.fa(with_correlation(np.kron(np.eye(2), np.full((30, 1), 0.7))), 2).simulate(40)
    fit = pcafa.fa(wide, 2, rotation="varimax")
    assert fit.converged
    assert np.isfinite(fit.scores(wide).to_numpy()).all()
    assert "only 40 rows" in fit.fit_statistics.notes[0]


def test_known_traps_on_the_questionnaire(items):
    fit = pcafa.fa(items, 5)
    assert (pcafa.fa(items.filter(like="N").iloc[::-1, ::-1], 1).loadings > 0).all().item()
    promax = fit.rotate("promax")
    assert round((promax.loadings * promax.structure).sum(axis=1)["N1"], 3) == 0.681
    with_it, without = (fit.rotate("oblimin", normalize=flag) for flag in (True, False))
    assert (
        round((pcafa.align(with_it, without) - without.loadings.to_numpy()).abs().max().max(), 3)
        == 0.134
    )
    assert fit.reduced_eigenvalues[1] < fit.eigenvalues[1] == pcafa.pca(items).eigenvalues[1]


@pytest.mark.parametrize("missing", ["pairwise", "em"])
def test_missing_cells_do_not_shrink_the_communalities(items, missing):
    total = pcafa.fa(punch_holes(items, 0.3), 5, missing=missing).communalities.sum()
    assert abs(total - 10.6) < 0.3


def test_each_kind_of_score_has_its_defining_property(items):
    fit = pcafa.fa(items, 5, rotation="oblimin")
    moments, z = fit.correlation, (items - items.mean()) / items.std()
    assert_close(fit.scores(items), z @ np.linalg.solve(moments.matrix, fit.structure))
    assert_close(fit.scores(items, "ten_berge").cov(), fit.phi)
    noiseless = fit.loadings.T * moments.deviations + moments.means
    assert_close(fit.scores(noiseless, "bartlett"), np.eye(5))


def test_the_rmsea_interval_has_its_stated_tails(items):
    from scipy.stats import ncx2

    found = pcafa.fa(items, 5, method="ml").fit_statistics
    ends = np.array([found.rmsea_low, found.rmsea_high]) ** 2 * found.df * (len(items) - 1)
    assert_close(ncx2.cdf(found.chi_square, found.df, ends), [0.95, 0.05], 1e-8)


def test_reliability(items):
    equal = pcafa.reliability(with_correlation(np.full((4, 1), 0.7)))
    assert_close([equal.alpha_standardised, equal.omega_total], 4 * 0.49 / (1 + 3 * 0.49), 1e-8)
    scale = items.filter(like="A")
    with pytest.warns(pcafa.PcafaWarning, match="'A1' runs against"):
        pcafa.reliability(scale)
    by_name, by_hand = (
        pcafa.reliability(scale, reverse=["A1"]),
        pcafa.reliability(scale.assign(A1=7 - scale.A1)),
    )
    assert repr(by_name) == repr(by_hand)


def blocks(*sizes_and_correlations, across=0.05):
    from scipy.linalg import block_diag

    matrix = block_diag(*(np.full((m, m), r - across) for m, r in sizes_and_correlations)) + across
    np.fill_diagonal(matrix, 1)
    return matrix


@pytest.mark.parametrize("n", [None, 100, 5000])
def test_ml_passes_over_a_pair_for_the_larger_block(n):
    fit = pcafa.fa(pcafa.Correlation(blocks((2, 0.8), (6, 0.35)), n), 1, method="ml")
    assert_close(fit.objective, 1.013, 5e-4)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::pcafa.HeywoodWarning")
@pytest.mark.parametrize("method", ["ml", "minres"])
def test_no_other_start_does_better_when_a_factor_is_left_out(method):
    from pcafa.methods.extraction import LEAST_SQUARES, LIKELIHOOD
    from pcafa.numerics.newton import descend

    search = LIKELIHOOD if method == "ml" else LEAST_SQUARES

    rng = np.random.default_rng(0)
    for _ in range(25):
        sizes = rng.integers(2, 8, 3)
        matrix = blocks(*((m, rng.uniform(0.2, 0.9 if m < 4 else 0.5)) for m in sizes))
        k = int(rng.integers(1, 3))
        rivals = [descend(matrix, k, search, rng.uniform(0.05, 1, sum(sizes))) for _ in range(9)]
        fit = pcafa.fa(pcafa.Correlation(matrix, 500), k, method=method)
        assert fit.objective < min(rival.value for rival in rivals) + 1e-7


@pytest.mark.parametrize("method", ["ml", "minres"])
def test_a_good_fit_needs_only_one_start(items, method, monkeypatch):
    monkeypatch.delattr("pcafa.numerics.newton._other_starts")
    assert pcafa.fa(items, 5, method=method).converged


def test_maximum_likelihood_settles_beside_a_tiny_eigenvalue():
    rng = np.random.default_rng(0)
    for _ in range(40):
        rows = rng.standard_normal((40, 7)) + rng.standard_normal((40, 1))
        rows[:, 6] = rows[:, 0] + rows[:, 1] + 0.005 * rng.standard_normal(40)
        start = rng.uniform(0.05, 0.95, 7)
        assert newton.descend(np.corrcoef(rows.T), 2, extraction.LIKELIHOOD, start).converged


@pytest.mark.filterwarnings("ignore::pcafa.HeywoodWarning")
@pytest.mark.parametrize("search", [extraction.LIKELIHOOD, extraction.LEAST_SQUARES])
@pytest.mark.parametrize(("name", "k"), [("yacht", 3), ("houses", 2), ("houses", 4), ("pupils", 4)])
def test_no_lone_descent_beats_the_search_on_real_tables(name, k, search):
    table = pcafa.datasets.load(name).select_dtypes("number").dropna()
    matrix = table.corr().to_numpy()
    starts = np.random.default_rng(1).uniform(0.005, 1, (30, len(matrix)))
    lowest = min(newton.descend(matrix, k, search, start).value for start in starts)
    method = "ml" if search is extraction.LIKELIHOOD else "minres"
    assert pcafa.fa(table, k, method=method).objective < lowest + 1e-7
