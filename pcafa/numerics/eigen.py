"""Eigenvalues and eigenvectors of a correlation or covariance matrix."""

import numpy as np

from pcafa.numerics import EPSILON, Array
from pcafa.numerics.orientation import column_signs

# Forming X'X costs each eigenvalue about 1e-16 of the largest. Above this ratio of the smallest
# to the largest, nine digits of every eigenvalue survive.
WELL_CONDITIONED = 1e-6


class Eigen:
    """All p eigenvalues, falling, and the p x rank eigenvectors of the positive ones."""

    def __init__(self, values: Array, vectors: Array) -> None:
        self._values, self._vectors = values, vectors

    @property
    def values(self) -> Array:
        return self._values

    @property
    def vectors(self) -> Array:
        return self._vectors

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.values > 0))

    def leading(self, k: int) -> tuple[Array, Array]:
        """Up to k vectors, and up to k + 1 positive values: the last tells only of a tie."""
        return self.values[: min(k + 1, self.rank)], self.vectors[:, :k]

    def first_loadings(self, k: int) -> Array:
        values, vectors = self.leading(k)
        return vectors * np.sqrt(values[:k])

    @property
    def loadings(self) -> Array:
        """L = U sqrt(Lambda), p x rank."""
        return self.vectors * np.sqrt(self.values[: self.rank])

    @property
    def inverse(self) -> Array:
        """The inverse of the matrix, on the span of its positive components."""
        return np.asarray((self.vectors / self.values[: self.rank]) @ self.vectors.T)


def cholesky(matrix: Array) -> Array | None:
    """The lower triangular root, or None if the matrix is not positive definite."""
    try:
        root = np.asarray(np.linalg.cholesky(matrix), dtype=float)
    except np.linalg.LinAlgError:
        return None
    # In a browser, which has no floating-point flags, NumPy gives NaN and raises nothing.
    return None if np.isnan(root.diagonal()).any() else root


def is_positive_definite(matrix: Array, margin: float) -> bool:
    """Whether every eigenvalue is above the margin, without computing them."""
    return cholesky(matrix - margin * np.eye(len(matrix))) is not None


def is_well_conditioned(matrix: Array) -> bool:
    """Whether the small eigenvalues can be read from the matrix itself."""
    largest_at_most = np.abs(matrix).sum(axis=0).max()
    return is_positive_definite(matrix, WELL_CONDITIONED * largest_at_most)


def of_matrix(matrix: Array) -> Eigen:
    """Decompose a symmetric matrix. Noise becomes 0; truly negative eigenvalues are kept."""
    values, vectors = np.linalg.eigh(matrix)
    values, vectors = values[::-1], vectors[:, ::-1]
    noise = 10 * len(values) * EPSILON * values[0]
    return _oriented(np.where(np.abs(values) > noise, values, 0.0), vectors)


def of_root(root: Array, n: int) -> Eigen:
    """Decompose root' root without forming it: the eigenvalues are squared singular values."""
    p = root.shape[1]
    _, singular, right = np.linalg.svd(root, full_matrices=False)
    noise = 10 * np.sqrt(n * p) * EPSILON * singular[0]
    kept = singular[singular > noise][: n - 1]  # centring uses up one dimension
    return _oriented(np.pad(kept**2, (0, p - len(kept))), right.T)


def in_units(standardised: Eigen, deviations: Array) -> Eigen:
    """Turn the decomposition of R into that of the covariance matrix D R D.

    Jacobi's SVD of D L keeps small eigenvalues accurate however unequal the units are.
    """
    from scipy.linalg.lapack import dgejsv  # SciPy is slow to import and seldom needed

    root = deviations[:, None] * standardised.loadings
    singular, left, _, work, _, status = dgejsv(root, joba=2, jobu=0, jobv=3, jobr=0, jobp=0)
    if status != 0:
        raise np.linalg.LinAlgError("Jacobi's SVD did not converge")
    values = (singular * (work[0] / work[1])) ** 2
    return _oriented(np.pad(values, (0, len(deviations) - len(values))), left)


def _oriented(values: Array, vectors: Array) -> Eigen:
    positive = vectors[:, : np.count_nonzero(values > 0)]
    return Eigen(values, positive * column_signs(positive))
