"""Extracting factors for `fa`: fitting R = L L' + Psi, with the uniquenesses in Psi.

For given uniquenesses the best loadings come from an eigenproblem, and the misfit depends only on
the eigenvalues that they leave out. So each method is a misfit of the p uniquenesses, or of each in
a stack, which `numerics/newton.py` minimises. Maximum likelihood follows Lawley and Maxwell (1971),
as does R's `factanal`. Minres is Harman and Jones's (1966), as in `psych::fa`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import nan

import numpy as np

from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array, Mask, newton
from pcafa.numerics.newton import FLOOR, Extraction, Misfit, Search

MOST_PAF_STEPS = 20_000
CREEPING = 1e-3


def likelihood_misfit(matrix: Array, k: int, uniquenesses: Array) -> Misfit:
    """The discrepancy log det C - log det R + trace(R inv(C)) - p, where C = L L' + Psi.

    For n normal rows, n / 2 times this is how far the model's log likelihood falls short of that of
    a perfect fit, C = R. It is the sum of e - log e - 1 over the eigenvalues e of R inv(C).

    Now measure each variable in the deviation of its own unique part, so that Psi becomes I. The
    best loadings take what the k largest eigenvalues of the scaled R have beyond 1. Along those
    directions e is then 1, which costs nothing. Along the rest C is 1, so e is the eigenvalue
    itself. The gradient is for relative changes in the uniquenesses.
    """
    spread = np.sqrt(uniquenesses)[..., None]
    values, vectors = np.linalg.eigh(matrix / (spread * spread.mT))
    taken = _among_largest(values, k) & (values > 1)
    e = np.where(taken, 1, values)
    loadings = spread * _loadings(values - e, vectors, k)
    gradient = np.vecdot(vectors**2, 1 - e[..., None, :])
    return Misfit(_discrepancies(e).sum(axis=-1), gradient, loadings, values, vectors, taken)


def least_squares_misfit(matrix: Array, k: int, uniquenesses: Array) -> Misfit:
    """Half the sum of the squares of R - Psi - L L', which minres minimises.

    The loadings take the k largest eigenvalues of R - Psi, and the residuals have the others.
    """
    values, vectors = np.linalg.eigh(matrix - uniquenesses[..., None] * np.eye(len(matrix)))
    taken = _among_largest(values, k) & (values > 0)
    left = np.where(taken, 0, values)
    loadings = _loadings(values - left, vectors, k)
    gradient = -np.vecdot(vectors**2, left[..., None, :])
    return Misfit((left**2).sum(axis=-1) / 2, gradient, loadings, values, vectors, taken)


def principal_axes(matrix: Array, k: int, uniquenesses: Array) -> Extraction:
    """Put the communalities on the diagonal, factor that matrix, and repeat.

    That creeps towards an optimum of least squares, so the last of the way is left to Newton.
    """
    for _ in range(MOST_PAF_STEPS):
        previous = np.clip(uniquenesses, FLOOR, 1)
        point = least_squares_misfit(matrix, k, previous)
        uniquenesses = np.maximum(previous - point.gradient, FLOOR)  # 1 - the new communalities
        if np.abs(uniquenesses - previous).max() < CREEPING:
            return newton.descend(matrix, k, LEAST_SQUARES, np.minimum(uniquenesses, 1))
    return newton.at_rest(LEAST_SQUARES, previous, point, converged=False)


def degrees_of_freedom(p: int, k: int) -> int:
    """The correlations, less the loadings that remain free once the rotation is fixed."""
    return ((p - k) ** 2 - p - k) // 2


def most_factors(p: int) -> int:
    return max(k for k in range(p) if degrees_of_freedom(p, k) >= 0)


def _discrepancies(eigenvalues: Array) -> Array:
    return eigenvalues - np.log(eigenvalues) - 1


def _among_largest(values: Array, k: int) -> Mask:
    return np.arange(values.shape[-1], 0, -1) <= k


def _loadings(variances: Array, vectors: Array, k: int) -> Array:
    """From the last k eigenvectors, the largest first."""
    return np.asarray((vectors[..., -k:] * np.sqrt(variances[..., None, -k:]))[..., ::-1])


LIKELIHOOD = Search(
    likelihood_misfit,
    hessian=newton.likelihood_hessian,
    cost=_discrepancies,
    faint=0.005,
    unit=np.asarray,
)
LEAST_SQUARES = Search(
    least_squares_misfit,
    hessian=newton.least_squares_hessian,
    cost=lambda values: np.maximum(values, 0) ** 2,
    faint=0.05,
)


@dataclass(frozen=True)
class ExtractionMethod:
    extract: Callable[[Spectrum, int], Extraction]
    title: str  # it follows "factor analysis by"
    is_model: bool = True  # of common factors, which must be identified and can be tested
    instead: str = ""  # the method to try if this one does not converge


def _principal(spectrum: Spectrum, k: int) -> Extraction:
    values, vectors = spectrum.eigen.leading(k)
    loadings = vectors * np.sqrt(values[:k])
    unique = 1 - np.sum(loadings**2, axis=1)
    unique[np.abs(unique) < 1e-12] = 0  # rounding would leave some just below zero
    return Extraction(loadings, unique, nan, True, True)


def _principal_axes(spectrum: Spectrum, k: int) -> Extraction:
    return principal_axes(spectrum.correlation.moments.correlation, k, _start(spectrum))


def _minimised(search: Search, spectrum: Spectrum, k: int) -> Extraction:
    if search is LIKELIHOOD:
        spectrum.require_inverse("Maximum likelihood")
    matrix = spectrum.correlation.moments.correlation
    start = _start(spectrum)
    df = degrees_of_freedom(len(matrix), k)
    return newton.minimise(matrix, k, search, start, df, spectrum.correlation.rows_used)


def _start(spectrum: Spectrum) -> Array:
    """1 / diag(inv(R)) = 1 - R^2: what the others cannot predict bounds a variable's uniqueness."""
    eigen = spectrum.eigen
    if not spectrum.has_inverse:
        return np.full(len(eigen.values), 0.5)
    return np.asarray(1 / (eigen.vectors**2 @ (1 / eigen.values)))


EXTRACTIONS = {
    "principal": ExtractionMethod(
        _principal, "the principal method (components scaled to variance 1)", is_model=False
    ),
    "paf": ExtractionMethod(_principal_axes, "iterated principal axes", instead="minres"),
    "minres": ExtractionMethod(partial(_minimised, LEAST_SQUARES), "minimum residuals"),
    "ml": ExtractionMethod(partial(_minimised, LIKELIHOOD), "maximum likelihood"),
}
