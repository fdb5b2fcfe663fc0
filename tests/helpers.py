from pathlib import Path

import numpy as np

import pcafa

ROOT = Path(__file__).parent.parent


def assert_close(actual, expected, atol=1e-10, rtol=0.0):
    actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    np.testing.assert_allclose(actual, expected, atol=atol, rtol=rtol, equal_nan=False)


def with_correlation(loadings, phi=None, n=500):
    """The population matrix of a factor model."""
    loadings = np.asarray(loadings, dtype=float)
    matrix = loadings @ (np.eye(loadings.shape[1]) if phi is None else phi) @ loadings.T
    np.fill_diagonal(matrix, 1)
    return pcafa.Correlation(matrix, n)


def punch_holes(rows, share, seed=0):
    return rows.mask(np.random.default_rng(seed).random(rows.shape) < share)
