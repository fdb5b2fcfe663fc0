"""Principal component analysis.

The components are the eigenvectors U of the correlation matrix, found in `spectrum.py`. Each holds
as much variance as a direction at right angles to the earlier ones can (Hotelling, 1933).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.methods.rotation import check_rotation
from pcafa.methods.rules import by_rule
from pcafa.methods.solution import Solution
from pcafa.methods.spectrum import Spectrum, decompose, with_constants
from pcafa.numerics import Array
from pcafa.samples.correlation import Data
from pcafa.samples.sample import Weights
from pcafa.samples.table import Rows
from pcafa.support.errors import InputError
from pcafa.support.messages import Note


def component_loadings(eigenvalues: Array, eigenvectors: Array) -> Array:
    """U sqrt(Lambda), p x k: for standardised variables, the correlations with the components."""
    k = eigenvectors.shape[1]
    return eigenvectors * np.sqrt(eigenvalues[:k])


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Components(Solution):
    """The result of `pca`. Its columns are PC1, PC2, ... and, once rotated, RC1, RC2, ..."""

    _PREFIXES = ("PC", "RC")
    _KIND = "component"
    _UNROTATED_VARIANCE = "Eigenvalue"

    @property
    def eigenvectors(self) -> pd.DataFrame:
        """The principal directions, p x k, each of length 1. Rotation leaves them alone."""
        vectors = self.spectrum.eigen.leading(self.k)[1]
        if self.rotation:
            return pd.DataFrame(vectors, self._variables, self._numbered(0), copy=True)
        return self._by_variable(vectors @ self._transform)

    @property
    def cos2(self) -> pd.DataFrame:
        """The squared correlation of each variable with each component, p x k."""
        return self.structure.div(self.spectrum.units, axis=0) ** 2

    @property
    def contributions(self) -> pd.DataFrame:
        """Each variable's part in each component, in per cent: the columns add up to 100."""
        squares = self.loadings**2
        return 100 * squares / squares.sum()

    def row_cos2(self, rows: Rows) -> pd.DataFrame:
        """The share of each row's squared distance from the centre that lies along each component.

        The result is n x k. The shares add up only along axes at right angles, so a rotated
        solution is refused.
        """
        if self.rotation:
            raise InputError("row_cos2 needs the principal axes. Call it before rotating.")
        squares = self.scores(rows) ** 2
        return squares.div(
            squares.sum(axis=1, skipna=False) + self.reconstruction_error(rows), axis=0
        )

    def row_contributions(self, rows: Rows) -> pd.DataFrame:
        """Each row's part in each component, n x k, in per cent of all the rows given."""
        squares = self.scores(rows) ** 2
        return 100 * squares / squares.sum()

    def refit(self, spectrum: Spectrum) -> "Components":
        return _components(spectrum, self.k, [])

    def _score_weights(self) -> Array:
        if self.rotation:
            return super()._score_weights()
        vectors = self.spectrum.eigen.leading(self.k)[1] @ self._transform  # which only flips signs
        return np.asarray(self.spectrum.units[:, None] * vectors)

    def _title(self) -> str:
        return f"Principal components (k = {self.k}) of {self.spectrum.description}"

    def _remarks(self) -> list[str]:
        if self.rotation:
            return ["Rotated scores have variance 1."]
        return ["Loadings are eigenvectors times the root of the eigenvalue; the divisor is n - 1."]


def pca(
    data: Data,
    k: int | str | None = None,
    *,
    scale: bool = True,
    rotation: str | None = None,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Components:
    """The first k principal components of n rows and p variables, or of a `Correlation`.

    If R = U Lambda U', the loadings are U sqrt(Lambda) and the scores are Z U, where Z holds the
    standardised rows. R's `prcomp(data, scale. = TRUE)` gives U as `rotation`.

    `k` is a number, the name of a retention rule, or None for every component that has any
    variance. `k="min_communality"` is the modified PCA of Gniazdowski (2021), Table 26.
    `scale=False` analyses covariances, which suits only variables in one unit. A constant column is
    then allowed, and has no loadings. `rotation` is a name for `rotate`. `correlation` and
    `missing` are the `method` and `missing` of the function `correlation`, and `weights` its
    sampling weights. A rule for k uses the same estimate.

    With hundreds of columns and fewer rows, give k. Only those components are then computed,
    exactly and without the p x p matrix, and the other eigenvalues wait until they are asked for.
    `data` may be one of SciPy's sparse matrices, and so may the rows to score. It is not filled in.

    The result holds a copy of some or all of the rows, from which `outliers` sets its limits.

    >>> from pcafa import datasets
    >>> fit = pca(datasets.load("houses"), k="min_communality")
    >>> fit.k, fit.eigenvalues.round(3).tolist()[:4]
    (4, [3.912, 1.923, 1.697, 0.91])
    """
    if rotation is not None:
        check_rotation(rotation)
    spectrum = decompose(data, scale, missing, correlation, weights, keep_some=True)
    k = spectrum.eigen.rank if k is None else k
    k, notes = by_rule(spectrum, k) if isinstance(k, str) else spectrum.checked_k(k)
    fit = _components(with_constants(spectrum), k, notes)
    return fit if rotation is None else fit.rotate(rotation)


def _components(spectrum: Spectrum, k: int, notes: list[Note]) -> Components:
    return Components(
        spectrum=spectrum,
        _unrotated=component_loadings(*spectrum.eigen.leading(k)),
        _transform=np.eye(k),
        _notes=tuple(notes),
    )
