"""Eigenvalues that would be lost if the matrix were formed and then decomposed."""

import numpy as np

from pcafa.numerics import EPSILON, Array


def of_root(root: Array, n: int) -> tuple[Array, Array]:
    """Decompose root' root without forming it: the eigenvalues are squared singular values."""
    p = root.shape[1]
    _, singular, right = np.linalg.svd(root, full_matrices=False)
    noise = 10 * np.sqrt(n * p) * EPSILON * singular[0]
    kept = singular[singular > noise][: n - 1]  # centring uses up one dimension
    return np.pad(kept**2, (0, p - len(kept))), right.T


def in_units(loadings: Array, deviations: Array) -> tuple[Array, Array]:
    """Decompose the covariance matrix D R D, from all the loadings L of R.

    Jacobi's SVD of D L keeps small eigenvalues accurate however unequal the units are.
    """
    from scipy.linalg.lapack import dgejsv  # SciPy is slow to import and seldom needed

    root = deviations[:, None] * loadings
    singular, left, _, work, _, status = dgejsv(root, joba=2, jobu=0, jobv=3, jobr=0, jobp=0)
    if status != 0:
        raise np.linalg.LinAlgError("Jacobi's SVD did not converge")
    values = (singular * (work[0] / work[1])) ** 2
    return np.pad(values, (0, len(deviations) - len(values))), left
