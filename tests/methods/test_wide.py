import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.methods import extraction
from pcafa.numerics import newton
from tests.helpers import assert_close, low_rank


def by_svd(rows, scale):
    centred = (rows - rows.mean(axis=0)) / (rows.std(axis=0, ddof=1) if scale else 1)
    left, singular, _ = np.linalg.svd(centred, full_matrices=False)
    return singular**2 / (len(rows) - 1), left * singular


@pytest.mark.slow
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("real", [0, 4], ids=["flat", "spiked"])
@pytest.mark.parametrize("shape", [(30, 2_000), (720, 760), (800, 710)], ids=str)
def test_the_kept_components_are_exact(shape, real, scale):
    rows = low_rank(np.random.default_rng(0), shape[1], real)(shape[0]) + 50
    fit, (values, scores) = pcafa.pca(rows, 4, scale=scale), by_svd(rows, scale)
    assert_close(fit.variance["variance"] / values[:4], 1, 1e-10)
    assert_close(fit.scores(rows).abs(), np.abs(scores[:, :4]), 1e-4 if real == 0 else 1e-6)
    assert (fit.loadings.sum() > 0).all()
    assert_close(fit.eigenvalues[: len(values)], values, 1e-9)
    assert len(fit.eigenvalues) == shape[1]


def test_tiny_eigenvalues_and_a_low_rank_are_kept_apart():
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(20, 3)) * [1, 1e-3, 1e-6]) @ rng.normal(size=(3, 500))
    fit = pcafa.pca(rows, 3, scale=False)
    assert_close(fit.variance["variance"] / by_svd(rows, False)[0][:3], 1, 1e-8)
    with pytest.raises(pcafa.InputError, match="only 3 eigenvalues"):
        pcafa.pca(rows, 4)


def test_iteration_finds_tied_eigenvalues():
    rng = np.random.default_rng(0)
    left = np.linalg.qr(np.column_stack([np.ones(720), rng.normal(size=(720, 40))])).Q[:, 1:]
    right = np.linalg.qr(rng.normal(size=(760, 40))).Q
    fit = pcafa.pca(left * np.r_[[9] * 4, np.linspace(8, 1, 36)] @ right.T, 3, scale=False)
    assert_close(fit.variance["variance"], 81 / 719, 1e-12)
    assert [note.kind for note in fit.notes] == ["tie"]


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("shape", [(200, 10_000), (1_200, 1_200)], ids=str)
def test_a_wide_fit_needs_little_more_room_than_its_rows(shape, scale):
    rows = low_rank(np.random.default_rng(0), shape[1], 5)(shape[0])
    tracemalloc.start()
    fit = pcafa.pca(rows, 5, scale=scale)
    shown = fit.scores(rows), repr(fit), repr(fit.correlation)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * rows.nbytes
    assert shown[0].shape == (shape[0], 5)


def test_a_wide_fit_outlives_its_rows_and_a_pickle():
    rows = low_rank(np.random.default_rng(0), 400, 2)(20)
    fit, expected = pcafa.pca(rows, 2, scale=False), by_svd(rows, False)[0]
    rows[:] = 0
    assert_close(pickle.loads(pickle.dumps(fit)).eigenvalues[:20], expected, 1e-9)


@pytest.mark.parametrize(("cell", "said"), [(np.nan, "Missing"), (np.inf, "Infinite")])
def test_bad_cells_are_named_in_a_wide_table(cell, said):
    rows = np.random.default_rng(0).normal(size=(10, 300))
    fit = pcafa.pca(rows, 2)
    rows[3, 7] = cell
    for work in (lambda: pcafa.pca(rows, 2), lambda: fit.scores(rows)):
        with pytest.raises(pcafa.InputError, match=f"{said} values in 'x8'"):
            work()
    rows[:, 7] = 0.1
    with pytest.raises(pcafa.InputError, match="Constant column 'x8'"):
        pcafa.pca(rows, 2)


def test_gaps_in_a_wide_table_are_predicted():
    rng = np.random.default_rng(0)
    rows = low_rank(rng, 6_000, 2, noise=0.1)(30)
    holed = np.where(gaps := rng.random(rows.shape) < 0.02, np.nan, rows)
    assert np.std((pcafa.impute(holed, 2).to_numpy() - rows)[gaps]) < 0.12
    with pytest.raises(pcafa.InputError, match=r"pcafa\.impute"):
        pcafa.pca(holed, 2, missing="pairwise")


@pytest.mark.parametrize("rotation", [None, "oblimin"])
@pytest.mark.parametrize(
    "how", [{"scale": True}, {"scale": False}, {"method": "ml"}, {"method": "principal"}]
)
def test_score_weights_give_the_scores(how, rotation):
    rows = pcafa.datasets.load("pupils").drop(columns="school")
    fit = (pcafa.pca if "scale" in how else pcafa.fa)(rows, 3, rotation=rotation, **how)
    standard = (rows - fit.correlation.means) / fit.correlation.deviations
    pd.testing.assert_frame_equal(standard @ fit.score_weights, fit.scores(rows))


def test_principal_axes_end_where_the_plain_iteration_does():
    rng = np.random.default_rng(0)
    for _ in range(20):
        p, k = rng.integers(8, 30), rng.integers(1, 4)
        matrix = np.corrcoef(low_rank(rng, p, rng.integers(k, k + 2), noise=1.5)(300).T)
        unique = start = 1 / np.diag(np.linalg.inv(matrix))
        for _ in range(300):
            values, vectors = np.linalg.eigh(matrix - np.diag(unique))
            unique = np.maximum(1 - vectors[:, -k:] ** 2 @ values[-k:], newton.FLOOR)
        assert_close(extraction.principal_axes(matrix, k, start).uniquenesses, unique, 1e-6)
