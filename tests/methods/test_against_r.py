"""Agreement with the output of tools/references/exploratory.R. R itself is not needed."""

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.methods.rotation import ROTATIONS
from tests.helpers import assert_close

R = pcafa.datasets.r_reference()
each_data_set = pytest.mark.parametrize("name", R["data"])
heywood_allowed = pytest.mark.filterwarnings("ignore::pcafa.HeywoodWarning")
OPTIONS_IN_R = {"orthomax": {"gamma": 0.5}, "oblimin": {"gamma": -0.5}}


def data(name):
    loaded = pcafa.datasets.load(name)
    if name == "bank":
        return pcafa.datasets.bank_features(loaded)
    return loaded.dropna() if name == "questionnaire" else loaded


def assert_same_rotation(ours, theirs):
    loadings = pd.DataFrame(theirs["loadings"])
    aligned = pcafa.align(loadings, ours)
    order, signs = aligned.columns, np.sign((aligned * loadings[aligned.columns]).sum().to_numpy())
    assert_close(ours.loadings, aligned, 1e-4)
    assert_close(
        ours.phi, np.array(theirs["phi"])[np.ix_(order, order)] * np.outer(signs, signs), 1e-4
    )


@each_data_set
def test_eigenvalues_and_diagnostics(name):
    rows, theirs = data(name), R["data"][name]
    assert_close(pcafa.pca(rows).eigenvalues, theirs["eigenvalues"], 1e-8)
    assert_close(pcafa.kmo(rows).overall, theirs["kmo"], 1e-8)
    assert_close(pcafa.kmo(rows).msa, theirs["msa"], 1e-8)
    assert_close(pcafa.bartlett(rows).statistic, theirs["bartlett"], 0, 1e-10)


@each_data_set
@pytest.mark.parametrize("normalize", [True, False])
def test_rotations(name, normalize):
    stored = R["data"][name]["normalised" if normalize else "not_normalised"]
    assert set(stored) == set(ROTATIONS) - {"promax", "bifactor"}  # which have their own tests
    fit = pcafa.pca(data(name), R["data"][name]["k"])
    for rotation, theirs in stored.items():
        options = OPTIONS_IN_R.get(rotation, {})
        assert_same_rotation(fit.rotate(rotation, normalize=normalize, **options), theirs)


@each_data_set
@pytest.mark.parametrize("variant", ["r", "psych"])
def test_promax(name, variant):
    fit = pcafa.pca(data(name), R["data"][name]["k"])
    assert_same_rotation(fit.rotate("promax", variant=variant), R["data"][name]["promax"][variant])


def test_spss_promax_fits_plain_loadings_to_a_normalised_target(items):
    fit = pcafa.fa(items, 5)
    varimax = fit.rotate("varimax").loadings
    unit = varimax.div(fit.communalities**0.5, axis=0)
    turn = np.linalg.lstsq(varimax, np.sign(unit) * unit**4)[0]
    turn *= np.sqrt(np.diag(np.linalg.inv(turn.T @ turn)))
    ours = fit.rotate("promax", variant="spss")
    assert_close(pcafa.align(varimax @ turn, ours), ours.loadings, 1e-7)


def squared_residuals(matrix, loadings, uniquenesses):
    loadings = np.array(loadings)
    return (
        np.sum((matrix - loadings @ loadings.T - np.diag(np.maximum(uniquenesses, 0.005))) ** 2) / 2
    )


@each_data_set
@heywood_allowed
@pytest.mark.parametrize("method", ["ml", "minres", "paf"])
def test_extraction(name, method):
    theirs = R["data"][name]["extraction"][method]
    fit = pcafa.fa(data(name), R["data"][name]["factors"], method=method)
    assert fit.converged
    if not fit.heywood:
        assert_close(fit.uniquenesses, theirs["uniquenesses"], 2e-4)
        assert_close(pcafa.align(theirs["loadings"], fit), fit.loadings, 2e-4)
    elif method == "ml":
        assert fit.objective <= theirs["objective"] + 1e-8
    else:
        matrix = fit.correlation.matrix.to_numpy()
        assert_close(fit.objective, squared_residuals(matrix, fit.loadings, fit.uniquenesses))
        assert (
            fit.objective
            <= squared_residuals(matrix, theirs["loadings"], theirs["uniquenesses"]) + 1e-8
        )


@heywood_allowed
@pytest.mark.parametrize("name", ["bank", "questionnaire"])
def test_fit_statistics(name):
    stored = R["data"][name]["extraction"]
    ours = pcafa.fa(data(name), R["data"][name]["factors"], method="ml").fit_statistics
    assert ours.df == stored["ml"]["df"]
    assert_close(
        [ours.chi_square, ours.pvalue],
        [stored["ml"]["chi_square"], stored["ml"]["pvalue"]],
        0,
        1e-6,
    )
    assert_close([ours.rmsea, ours.rmsea_low, ours.rmsea_high], stored["fit"]["rmsea"], 1e-3)
    assert_close(ours.tli, stored["fit"]["tli"], 1e-3)
    assert_close(
        [ours.bic_relative, ours.rmsr], [stored["fit"]["bic"], stored["fit"]["rmsr"]], 0, 1e-4
    )


@pytest.mark.parametrize("method", ["regression", "bartlett", "ten_berge"])
def test_factor_scores(items, method):
    fit, stored = pcafa.fa(items, 5, method="ml", rotation="oblimin"), R["questionnaire"]
    ours = fit.scores(items, method).head(20).to_numpy()
    assert_close(pcafa.align(stored["scores"][method], ours), ours, 1e-4)


def test_ordinal_correlations(items):
    stored, answers = R["questionnaire"], pcafa.datasets.load("questionnaire").iloc[:, :8]
    assert_close(pcafa.correlation(items, method="polychoric").matrix, stored["polychoric"], 1e-3)
    binary = pcafa.correlation(items.filter(like="N") > 3, method="polychoric")
    assert_close(binary.matrix, stored["tetrachoric"], 1e-3)
    ranks = pcafa.correlation(answers, method="spearman", missing="pairwise")
    assert_close(ranks.matrix, stored["spearman_pairwise"])


def test_map_and_reliability(items):
    stored, scale = R["questionnaire"], pcafa.reliability(items.filter(like="N"))
    assert_close(pcafa.velicer_map(items).table.iloc[1:9, 0], stored["map"], 1e-8)
    assert_close([scale.alpha, scale.alpha_standardised], stored["alpha"], 1e-8)
    assert_close(scale.omega_total, stored["omega"], 1e-4)


def test_aids_to_interpretation_agree_with_factominer():
    bank, rows, stored = pcafa.datasets.load("bank", latent=True), data("bank"), R["bank"]
    fit = pcafa.pca(rows, 3)
    outside = pcafa.supplementary(fit, rows, bank[["affluence", "segment"]].iloc[::-1])
    assert_close(fit.cos2, stored["cos2"], 1e-8)
    assert_close(fit.contributions, stored["contributions"], 1e-8)
    assert_close(fit.row_cos2(rows).head(20), stored["row_cos2"], 1e-8)
    assert_close(fit.row_contributions(rows).head(20), stored["row_contributions"], 1e-8)
    assert_close(outside.correlations.loc["affluence"] ** 2, stored["affluence"], 1e-8)
    assert_close(outside.eta2.loc["segment"], stored["segment"], 1e-8)
