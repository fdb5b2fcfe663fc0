"""The methods of extracting factors. Each is one function, and one row of `EXTRACTIONS`."""

from collections.abc import Callable
from dataclasses import dataclass
from math import nan

import numpy as np

from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array, extraction, shortcut
from pcafa.numerics.extraction import LEAST_SQUARES, LIKELIHOOD, Extraction, Search


@dataclass(frozen=True)
class Method:
    extract: Callable[[Spectrum, int], Extraction]
    title: str  # it follows "factor analysis by"
    is_model: bool = True  # of common factors, which must be identified and can be tested
    instead: str = ""  # the method to try if this one does not converge


def _principal(spectrum: Spectrum, k: int) -> Extraction:
    loadings = spectrum.eigen.first_loadings(k)
    unique = 1 - np.sum(loadings**2, axis=1)
    unique[np.abs(unique) < 1e-12] = 0  # rounding would leave some just below zero
    return Extraction(loadings, unique, nan, True, True, 0)


def _principal_axes(spectrum: Spectrum, k: int) -> Extraction:
    matrix, start = spectrum.correlation.moments.correlation, _start(spectrum)
    quick = shortcut.least_squares(matrix, spectrum.eigen.leading(k)[1], start)
    return quick or extraction.principal_axes(matrix, k, start)


def _minres(spectrum: Spectrum, k: int) -> Extraction:
    return _minimised(LEAST_SQUARES, spectrum, k)


def _maximum_likelihood(spectrum: Spectrum, k: int) -> Extraction:
    spectrum.require_inverse("Maximum likelihood")
    return _minimised(LIKELIHOOD, spectrum, k)


def _minimised(search: Search, spectrum: Spectrum, k: int) -> Extraction:
    moments, start = spectrum.correlation.moments, _start(spectrum)
    axes = spectrum.eigen.leading(k)[1]
    near = shortcut.settled(moments.correlation, axes, start, weighted=search is LIKELIHOOD)
    return extraction.minimise(
        moments.correlation, k, search, near[0] if near else start, moments.n
    )


def _start(spectrum: Spectrum) -> Array:
    """What the other variables cannot predict of each one is an upper bound on its uniqueness."""
    eigen = spectrum.eigen
    if not spectrum.has_inverse:
        return np.full(len(eigen.values), 0.5)
    return np.asarray(1 / (eigen.vectors**2 @ (1 / eigen.values)))


EXTRACTIONS = {
    "principal": Method(
        _principal, "the principal method (components scaled to variance 1)", is_model=False
    ),
    "paf": Method(_principal_axes, "iterated principal axes", instead="minres"),
    "minres": Method(_minres, "minimum residuals"),
    "ml": Method(_maximum_likelihood, "maximum likelihood"),
}
