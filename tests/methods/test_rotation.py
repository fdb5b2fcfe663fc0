from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pcafa
from pcafa.methods.rotation import ROTATIONS
from pcafa.numerics import projection
from pcafa.reproduction import planar
from tests.helpers import assert_close, with_correlation


def kaiser_varimax(loadings, sweeps):
    for _ in range(sweeps):
        for i, j in combinations(range(loadings.shape[1]), 2):
            loadings = planar.turn_plane(loadings, i, j)
    return loadings


@pytest.mark.parametrize(
    ("name", "k"), [("weather", 3), ("weather", 4), ("houses", 4), ("yacht", 5), ("istanbul", 2)]
)
def test_varimax_agrees_with_kaisers_algorithm(name, k):
    fit = pcafa.pca(pcafa.datasets.load(name), k)
    by_planes = kaiser_varimax(fit.loadings.to_numpy(), 200)
    rotated = fit.rotate("varimax")
    assert_close(pcafa.align(by_planes, rotated), rotated.loadings, 1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("name", ROTATIONS)
@given(
    seed=st.integers(0, 10**6), k=st.integers(1, 4), normalize=st.booleans(), scale=st.booleans()
)
def test_every_part_of_a_rotated_solution_is_in_step(name, seed, k, normalize, scale):
    rng = np.random.default_rng(seed)
    table = rng.standard_normal((80, 4)) @ rng.standard_normal((4, 9)) + rng.standard_normal(
        (80, 9)
    )
    general = ROTATIONS[name].general
    k = max(k, 3 * general)
    fit = pcafa.pca(table, k, scale=scale)
    turned = fit.rotate(name, normalize=normalize, starts=4)
    pattern, scores = turned.loadings, turned.scores(table)
    analysed = table / (table.std(axis=0, ddof=1) if scale else 1)
    assert_close(pattern @ turned.phi @ pattern.T, fit.loadings @ fit.loadings.T, 1e-9)
    assert_close(fit.loadings @ turned.rotation_matrix, pattern)
    assert_close(scores.cov(), turned.phi)
    assert_close(np.diag(turned.phi), 1)
    assert_close(np.cov(analysed.T, scores.T)[:9, 9:], turned.structure)
    assert_close(turned.variance["variance"].sum(), fit.eigenvalues[:k].sum(), 1e-9)
    assert_close(turned.reconstruct(table), fit.reconstruct(table))
    assert turned.variance["variance"][general:].is_monotonic_decreasing
    assert (pattern.sum() > 0).all()


def test_the_saddle_of_two_variables_is_left():
    rotated = pcafa.pca(pcafa.Correlation([[1, 0.6], [0.6, 1]]), rotation="varimax")
    assert_close(rotated.loadings**2, [[0.9, 0.1], [0.1, 0.9]])


def test_tied_columns_follow_the_order_of_the_variables():
    blocks = with_correlation(np.kron(np.eye(3), np.full((2, 1), 0.8)))
    for seed in range(5):
        loadings = pcafa.pca(blocks, 3).rotate("varimax", rng=seed).loadings
        assert loadings.idxmax(axis=1).tolist() == ["RC1", "RC1", "RC2", "RC2", "RC3", "RC3"]


def test_a_variable_outside_the_solution_does_not_steer_it():
    loadings = [[0.9, 0.1], [0.8, 0.3], [0.2, 0.7], [0.1, 0.8], [0.3, 0.6], [0, 0]]
    rotated = pcafa.pca(with_correlation(loadings), 2, rotation="varimax")
    assert_close(rotated.loadings.iloc[-1], 0)
    assert rotated.rotation.converged


def test_rotating_twice_starts_from_the_unrotated_loadings(weather):
    fit = pcafa.pca(weather, 4)
    assert_close(fit.rotate("promax").rotate("varimax").loadings, fit.rotate("varimax").loadings)


def test_several_optima_are_reported_and_the_best_is_kept(weather):
    fit = pcafa.pca(weather, 4)
    report = fit.rotate("geomin").rotation
    singles = [fit.rotate("geomin", starts=2, rng=seed).rotation.criterion for seed in range(20)]
    assert report.optima > 1
    assert report.criterion <= min(singles) + 1e-9 < max(singles)


def test_running_out_of_steps_is_reported(weather, monkeypatch):
    monkeypatch.setattr(projection, "MOST_STEPS", 2)
    with pytest.warns(pcafa.ConvergenceWarning):
        assert "did not converge" in repr(pcafa.pca(weather, 4, rotation="varimax"))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("varimx", {}, "not known"),
        ("varimax", {"gamma": 0.5}, "'gamma' does not apply to varimax"),
        ("promax", {"power": 1}, "above 1"),
        ("promax", {"variant": "sas"}, "not known"),
        ("promax", {"variant": "spss", "normalize": False}, "does not apply"),
        ("geomin", {"delta": 0}, "above 0"),
        ("oblimin", {"starts": 0}, "starts must be"),
        ("oblimin", {"gamma": 3}, "collapsed"),
    ],
)
def test_bad_options(weather, name, options, message):
    with pytest.raises(pcafa.InputError, match=message):
        pcafa.pca(weather, 3).rotate(name, **options)


def test_alignment_undoes_order_and_signs(weather):
    loadings = pcafa.pca(weather, 4).loadings
    scrambled = loadings.iloc[::-1, [2, 0, 3, 1]] * [1, -1, -1, 1]
    assert pcafa.align(scrambled, loadings).equals(loadings)
    assert_close(pcafa.congruence(loadings * 3, loadings), np.eye(4))


@pytest.mark.parametrize(("first", "sign"), [("A1", 1), ("-A1", -1)])
def test_a_named_target_follows_its_first_item(items, first, sign):
    target = {"a": [first, "A2", "A3", "A4", "A5"], "n": ["N1", "N2", "N3", "N4", "N5"]}
    rows = items.filter(regex="A|N")
    fit = pcafa.fa(rows, 2).rotate("target", target=target)
    assert sign * fit.loadings.a["A1"] > 0.3
    assert sign * fit.scores(rows).a.corr(rows.A1) > 0.3
