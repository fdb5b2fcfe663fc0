"""Inputs on which the textbook formulas lose their digits."""

import tracemalloc

import mpmath
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import pcafa
from tests.helpers import assert_close


def exact_eigenvalues(values, scale):
    with mpmath.workdps(120):
        n, p = values.shape
        rows = mpmath.matrix(values.tolist())
        centred = rows - mpmath.ones(n, n) * rows / n
        matrix = centred.T * centred / (n - 1)
        if scale:
            inverse = mpmath.diag([1 / mpmath.sqrt(matrix[j, j]) for j in range(p)])
            matrix = inverse * matrix * inverse
        return sorted(map(float, mpmath.eigsy(matrix, eigvals_only=True)), reverse=True)


def normal(n, p, seed=0):
    return np.random.default_rng(seed).standard_normal((n, p))


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("offset", [1e4, 1e8, 1e14])
def test_an_offset_changes_nothing(offset, scale):
    shifted = normal(1000, 3) * [3, 2, 1] + offset
    expected = pcafa.pca(shifted - offset, scale=scale)
    assert_close(pcafa.pca(shifted, scale=scale).eigenvalues, expected.eigenvalues, 1e-12)


def test_sorted_rows_with_a_jump_far_from_the_typical_row():
    values = normal(50_000, 3)
    values[:, 0] += np.where(np.arange(50_000) < 24_000, 1e9, 1e9 + 1e3)
    assert_close(pcafa.correlation(values).matrix, np.corrcoef((values - values[0]).T), 1e-12)


@pytest.mark.parametrize("dtype", ["float16", "float32", "int8", "uint8", "int16", "int64", "bool"])
def test_small_types_give_the_float64_result_for_the_stored_values(dtype):
    values = np.clip(normal(5000, 4) @ normal(4, 4, 1) * 30 + 20, 0, 127)
    stored = (values + 1e4 * (dtype == "float32")).astype(dtype)
    expected = np.linalg.eigvalsh(np.cov(stored.astype(float).T))[::-1]
    for data in (stored, pd.DataFrame(stored)):
        assert_close(pcafa.pca(data, scale=False).eigenvalues, expected, 0, 1e-11)


@pytest.mark.parametrize("unit", [1e-300, 1e-160, 1e-30, 1e30, 1e160, 1e300])
def test_extreme_units_give_the_same_components(rows, unit):
    scaled = rows * [unit, 1, 1 / unit, 1, unit, 1]
    fit, expected = pcafa.pca(scaled, 3), pcafa.pca(rows, 3)
    assert_close(fit.loadings, expected.loadings)
    assert_close(fit.scores(scaled), expected.scores(rows))


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("smallest", [1e-2, 1e-4, 1e-7, 1e-10])
def test_small_eigenvalues_of_ill_conditioned_rows(scale, smallest):
    turn = np.linalg.qr(normal(5, 5, 1)).Q
    values = normal(60, 5) * np.geomspace(1, smallest, 5) @ turn
    expected = exact_eigenvalues(values, scale)
    for data in (values, pcafa.correlation(values), iter(np.array_split(values, 7))):
        assert_close(
            pcafa.pca(data, scale=scale).eigenvalues, expected, 0, 1e-10 + 1e-15 / smallest
        )


def test_small_eigenvalues_of_covariances_in_wildly_different_units():
    values = normal(60, 5) @ normal(5, 5, 1) * [1e-9, 1e12, 1, 1e-20, 1e5]
    fit = pcafa.pca(values, scale=False)
    assert_close(fit.eigenvalues, exact_eigenvalues(values, False), 0, 1e-9)
    assert_close(fit.communalities, 1, 1e-9)


@pytest.mark.parametrize("scale", [True, False])
def test_wide_data(scale):
    values = normal(60, 135) + 1e6
    centred = values - values.mean(axis=0)
    singular = np.linalg.svdvals(centred / (centred.std(axis=0, ddof=1) if scale else 1))
    fit = pcafa.pca(values, scale=scale)
    assert (fit.k, len(fit.eigenvalues)) == (59, 135)
    assert_close(fit.eigenvalues[:59], singular[:59] ** 2 / 59)
    assert_close(fit.eigenvalues[59:], 0, 0)
    assert_close(fit.reconstruct(values), values, 1e-8)
    assert len(pcafa.min_communality(values).table) == 135


def test_a_total_beside_its_parts_has_a_zero_eigenvalue(rows):
    fit = pcafa.pca(rows.assign(total=rows.sum(axis=1)))
    assert (fit.k, fit.eigenvalues[7]) == (6, 0)


def test_the_divisor_is_n_minus_one():
    assert round(pcafa.pca(load_iris().data).eigenvalues[1], 3) == 2.918


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["rows", "columns", "frame", "mixed frame"])
def test_tall_data_are_not_copied(layout):
    values = normal(400_000, 30) + 100
    data = {
        "rows": lambda: values,
        "columns": lambda: np.asfortranarray(values),
        "frame": lambda: pd.DataFrame(values),
        "mixed frame": lambda: pd.DataFrame(values).astype({0: "int32", 7: "float32"}),
    }[layout]()
    assert peak_memory(lambda: pcafa.pca(data, 3)) < 0.1 * values.nbytes


def test_wide_data_never_form_the_square_matrix():
    values = normal(20, 5000)
    assert peak_memory(lambda: pcafa.pca(values, 3).scores(values)) < 5000**2 * 8 / 10


def test_chunks_take_constant_memory_and_match_the_whole():
    def chunks(count):
        return (normal(2000, 10, seed) + 1e7 + seed for seed in range(count))

    few, many = (peak_memory(lambda c=c: pcafa.correlation(chunks(c))) for c in (10, 100))
    assert many < 1.5 * few
    whole = pcafa.correlation(np.vstack(list(chunks(10))))
    assert_close(pcafa.correlation(chunks(10)).matrix, whole.matrix, 1e-13)
