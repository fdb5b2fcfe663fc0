import dataclasses
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

import pcafa
from tests.helpers import assert_close


@st.composite
def tables(draw):
    p, rng = draw(st.integers(2, 8)), np.random.default_rng(draw(st.integers(0, 10**6)))
    values = rng.standard_normal((draw(st.integers(p + 5, 60)), p)) @ rng.standard_normal((p, p))
    return pd.DataFrame(values * rng.uniform(0.5, 5, p) + rng.normal(0, 50, p)).add_prefix("v")


@given(tables(), st.booleans())
def test_identities_of_a_full_pca(table, scale):
    fit = pcafa.pca(table, scale=scale)
    matrix, scores = table.corr() if scale else table.cov(), fit.scores(table)
    assert_close(fit.loadings @ fit.loadings.T, matrix)
    assert_close(fit.eigenvectors.T @ fit.eigenvectors, np.eye(fit.k))
    assert_close(scores.cov(), np.diag(fit.eigenvalues))
    assert_close(fit.cos2, scores.apply(table.corrwith) ** 2, 1e-8)
    assert_close(fit.contributions.sum(), 100)
    assert_close(fit.variance["cumulative"].iloc[-1], 1)
    assert_close(fit.reconstruct(table), table, 1e-8)


@given(tables(), st.booleans())
def test_reconstruction_loses_the_uniquenesses(table, scale):
    fit = pcafa.pca(table, 1, scale=scale)
    assert_close((table - fit.reconstruct(table)).var() / table.var(), fit.uniquenesses)


def test_agrees_with_scikit_learn(rows):
    theirs, ours = PCA(svd_solver="full").fit(rows), pcafa.pca(rows, scale=False)
    assert_close(ours.eigenvalues, theirs.explained_variance_, 0, 1e-10)
    assert_close(pcafa.align(theirs.components_.T, ours.eigenvectors), ours.eigenvectors)


def test_principal_factors_are_standardised_components(rows):
    components, factors = pcafa.pca(rows, 2), pcafa.fa(rows, 2, method="principal")
    assert_close(factors.loadings, components.loadings)
    assert_close(factors.scores(rows), components.scores(rows) / components.scores(rows).std())
    assert_close(factors.reconstruct(rows), components.reconstruct(rows))


def test_signs_do_not_depend_on_the_order_of_rows_or_columns(items):
    neuroticism = items.filter(like="N")
    expected = pcafa.pca(neuroticism).loadings
    assert (expected["PC1"] > 0).all()
    for seed in range(5):
        shuffled = neuroticism.sample(frac=1, random_state=seed)
        shuffled = shuffled.sample(frac=1, axis=1, random_state=seed)
        assert_close(pcafa.pca(shuffled).loadings.loc[expected.index], expected)


def test_noise_cannot_flip_a_column_whose_sum_is_zero(rows):
    for seed in range(20):
        pair = rows[["a", "b"]].sample(frac=1, random_state=seed)
        assert np.sign(pcafa.pca(pair).loadings["PC2"]).tolist() == [1, -1]


def test_new_rows_are_matched_by_name(rows):
    fit = pcafa.pca(rows, 2)
    expected = fit.scores(rows)
    assert_close(fit.scores(rows[list("fedcba")].assign(note="text")), expected)
    assert_close(fit.scores(rows.to_numpy()), expected)
    assert_close(fit.scores(rows.loc[5]), expected.loc[[5]])
    assert fit.scores(rows.tail(3)).index.tolist() == [297, 298, 299]
    with pytest.raises(ValueError, match="lack the column 'c'"):
        fit.scores(rows.drop(columns="c"))
    with pytest.raises(ValueError, match="Missing values in 'c'"):
        fit.scores(rows.assign(c=np.nan))


def test_simulate_has_the_models_moments_and_repeats(weather):
    fit = pcafa.fa(weather, 3, method="principal", rotation="varimax")
    simulated = fit.simulate(200_000)
    assert_close(simulated.corr(), fit.loadings @ fit.loadings.T + np.diag(fit.uniquenesses), 0.01)
    assert_close((simulated.mean() - weather.means) / weather.deviations, 0, 0.01)
    assert_close(simulated.std() / weather.deviations, 1, 0.01)
    assert fit.simulate(5).equals(fit.simulate(5))
    assert not fit.simulate(5, rng=1).equals(fit.simulate(5, rng=np.random.default_rng(2)))


def test_results_cannot_be_changed(rows):
    values = rows.to_numpy(copy=True)
    fit, choice, matrix = pcafa.pca(values, 2), pcafa.kaiser(values), pcafa.correlation(values)
    before = repr((fit, choice, matrix))
    values[:] = 0
    for table in (fit.loadings, fit.eigenvalues, fit.rotation_matrix, choice.table, matrix.matrix):
        table.iloc[0] = 99.0
    fit.rotate("varimax").flip("RC1")
    assert repr((fit, choice, matrix)) == before
    for result, name in ((fit, "loadings"), (choice, "k"), (matrix, "n")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, name, 1)


def test_display_states_conventions_and_keeps_names_as_text(rows):
    fit = pcafa.pca(rows.rename(columns={"a": "<script>"}), 2)
    assert "n - 1" in repr(fit)
    assert "&lt;script&gt;" in fit._repr_html_()
    assert "<script>" not in fit._repr_html_()


def test_flip_and_rename_move_everything_together(rows):
    fit = pcafa.pca(rows, 2)
    changed = fit.rename(["size", "shape"]).flip("shape")
    assert list(changed.scores(rows)) == ["size", "shape"]
    for part in (lambda f: f.loadings, lambda f: f.eigenvectors, lambda f: f.scores(rows)):
        assert_close(part(changed), part(fit) * [1, -1])
    assert_close(changed.reconstruct(rows), fit.reconstruct(rows))


def test_grouping_follows_the_paper(weather):
    three, four = (pcafa.group_variables(pcafa.pca(weather, k, rotation="varimax")) for k in (3, 4))
    assert three.unassigned == ["pressure", "visibility"]
    assert list(four.groups.values()) == [
        ["temperature", "dew_point", "visibility"],
        ["wind_direction", "wind_speed"],
        ["pressure"],
        ["time_of_day"],
    ]


def test_import_is_light():
    code = "import sys, pcafa; print(*{'matplotlib', 'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_failed_decomposition_is_noticed_where_numpy_only_gives_nan(monkeypatch):
    def as_in_a_browser(matrix, original=np.linalg.cholesky):
        try:
            return original(matrix)
        except np.linalg.LinAlgError:
            return np.full_like(matrix, np.nan)

    monkeypatch.setattr(np.linalg, "cholesky", as_in_a_browser)
    first, second = np.random.default_rng(0).normal(size=(2, 5_000))
    twins = np.column_stack([first, first + 1e-9 * second])
    assert pcafa.pca(twins).eigenvalues[2] == pytest.approx(0.5e-18, rel=0.1, abs=0)
