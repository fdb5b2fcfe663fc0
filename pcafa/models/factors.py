"""Exploratory factor analysis."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.core import Array, extraction, orientation
from pcafa.inputs.correlation import Data
from pcafa.inputs.spectrum import Spectrum, decompose
from pcafa.inputs.table import Rows, chosen
from pcafa.models import scoring
from pcafa.models.chi_square import degrees_of_freedom, most_factors
from pcafa.models.fit_statistics import FitStatistics, fit_statistics
from pcafa.models.solution import Solution
from pcafa.rules.retention import resolve_k
from pcafa.support.errors import (
    ConvergenceWarning,
    HeywoodWarning,
    InputError,
    check_choice,
    quoted,
    warn,
)

METHODS = ("principal", "paf", "minres", "ml")
SCORES = ("regression", "bartlett", "ten_berge")


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Factors(Solution):
    """The result of `fa`. Its columns are F1, F2, ..., each with variance 1.

    `objective` is the value that the `method` minimised: half the sum of the squared residuals for
    paf and minres, and the likelihood discrepancy for ml.
    """

    _PREFIXES = ("F", "F")

    method: str
    converged: bool = True
    objective: float = float("nan")
    _unique: Array

    @property
    def uniquenesses(self) -> "pd.Series[float]":
        """The share of each variable's variance that is its own."""
        return pd.Series(self._unique, self._variables, name="uniqueness", copy=True)

    @property
    def communalities(self) -> "pd.Series[float]":
        """One minus the uniquenesses: the row sums of the squared unrotated loadings.

        In a Heywood case those sums can be larger, and `notes` gives them.
        """
        return (1 - self.uniquenesses).rename("communality")

    @property
    def heywood(self) -> list[Hashable]:
        """The variables whose uniqueness lies on the floor of 0.005."""
        if self.method == "principal":
            return []
        return chosen(self._spectrum.sample.names, self._unique <= extraction.FLOOR)

    @property
    def reduced_eigenvalues(self) -> "pd.Series[float]":
        """The eigenvalues of the correlation matrix with the communalities on its diagonal."""
        values = np.linalg.eigvalsh(
            self._spectrum.sample.moments.correlation - np.diag(self._unique)
        )
        return pd.Series(values[::-1], self.eigenvalues.index, name="reduced eigenvalue")

    @property
    def residuals(self) -> pd.DataFrame:
        """The correlations less those of the model, R - L L' - Psi, p x p."""
        return self.correlation.matrix - self._model

    @property
    def fit_statistics(self) -> FitStatistics:
        """Chi-square, RMSEA with its interval, TLI, BIC and RMSR."""
        return fit_statistics(self._spectrum, self.k, self.method, self._model)

    def scores(self, rows: Rows, method: str = "regression") -> pd.DataFrame:
        """Estimates of each row's factors, n x k. Rows are matched and scaled as for `pca`.

        "regression" scores correlate best with the factors, but are shrunk. "bartlett" scores are
        unbiased. "ten_berge" scores have variance 1 and exactly the correlations phi. Principal
        factors need no estimating: their regression scores are exact. R: `psych::factor.scores`
        with `method = "Thurstone"`, `"Bartlett"` or `"tenBerge"`.

        Where the inverse of the correlation matrix would magnify noise, as after a repair, that
        of the model is used. Polychoric loadings are first weakened to those of the items.
        """
        check_choice("method", method, SCORES)
        exact = chosen(self._spectrum.sample.names, self._unique < 1e-10)
        if exact and method == "bartlett":
            raise InputError(f"Bartlett scores divide by the uniqueness of {quoted(exact)}, 0.")
        if self.method == "principal" and method != "bartlett":
            return super().scores(rows)
        weights = self._weights(method) @ np.linalg.inv(self._transform).T
        return self._apply(rows, weights, self._labels)

    @property
    def _model(self) -> Array:
        return self._unrotated @ self._unrotated.T + np.diag(self._unique)

    def _weights(self, method: str) -> Array:
        if self.method != "principal":
            return scoring.factor_weights(self._spectrum, self._unrotated, self._unique, method)
        if method == "bartlett":
            return scoring.bartlett_weights(self._unrotated, self._unique)
        return super()._unrotated_weights()

    def _unrotated_weights(self) -> Array:
        return self._weights("regression")

    def _refit(self, spectrum: Spectrum) -> "Factors":
        return factor(spectrum, self.k, self.method, [])

    def _title(self) -> str:
        return f"Factors (k = {self.k}, {self.method}) of {self._spectrum.description}"

    def _remarks(self) -> list[str]:
        if self.method == "principal":
            return ["Principal factors are principal components scaled to variance 1."]
        return [f"The fit {'converged' if self.converged else 'did not converge'}."]


def fa(
    data: Data,
    k: int | str,
    *,
    method: str = "minres",
    rotation: str | None = None,
    missing: str | None = None,
) -> Factors:
    """Model p standardised variables as x = L f + e, with k factors f.

    "principal" takes L from the PCA, as Gniazdowski (2021) does. The others fit the common-factor
    model R = L L' + Psi: "minres" by least squares, "paf" (principal axes) by an older iteration
    towards the same optimum, and "ml" by maximum likelihood, as R's `factanal` does with
    `rotation = "none"`. They hold each uniqueness at 0.005 or more, and refuse more factors than
    p variables can identify. Minres and ml try further starts if the fit is poor or on that floor.
    `k`, `rotation` and `missing` are as in `pca`.

    >>> from pcafa import datasets
    >>> fit = fa(datasets.load("questionnaire"), 5, rotation="oblimin", missing="listwise")
    >>> fit.communalities.round(3)["N1"].item(), fit.converged, fit.heywood
    (0.681, True, [])
    """
    check_choice("method", method, METHODS)
    spectrum = decompose(data, missing=missing)
    k, notes = resolve_k(spectrum, k)
    fit = factor(spectrum, k, method, notes)
    return fit if rotation is None else fit.rotate(rotation)


def factor(spectrum: Spectrum, k: int, method: str, notes: list[str]) -> Factors:
    if method == "principal":
        loadings = spectrum.eigen.loadings[:, :k]
        return Factors(
            _spectrum=spectrum,
            _unrotated=loadings,
            _transform=np.eye(k),
            _notes=tuple(notes),
            _unique=1 - np.sum(loadings**2, axis=1),
            method=method,
        )
    p = len(spectrum.sample.names)
    _check_identified(p, k)
    if method == "ml":
        spectrum.require_inverse("Maximum likelihood")
    found = spectrum.extract(k, method)
    if (usable := np.count_nonzero(np.sum(found.loadings**2, axis=0) > 1e-8)) < k:
        raise InputError(f"k={k} is too many: these correlations hold only {usable} factors.")
    return Factors(
        _spectrum=spectrum,
        _unrotated=found.loadings @ orientation.orient(found.loadings, np.eye(k)),
        _transform=np.eye(k),
        _notes=(*notes, *_problems(spectrum, method, found)),
        _unique=found.uniquenesses,
        method=method,
        converged=found.converged,
        objective=found.value,
    )


def _check_identified(p: int, k: int) -> None:
    if (df := degrees_of_freedom(p, k)) < 0:
        most = most_factors(p)
        remedy = f"Choose k of {most} or less" if most else "Use 3 variables or more"
        raise InputError(
            f"k={k} is not identified for {p} variables: the model has more unknowns than there "
            f'are correlations ({df} degrees of freedom). {remedy}, or method="principal".'
        )


def _problems(spectrum: Spectrum, method: str, found: extraction.Extraction) -> list[str]:
    notes = []
    if not found.converged:
        remedy = 'Try method="minres".' if method == "paf" else "Try a smaller k."
        notes.append(warn(f"The {method} fit did not converge. {remedy}", ConvergenceWarning))
    if names := chosen(spectrum.sample.names, found.uniquenesses <= extraction.FLOOR):
        implied = np.sum(found.loadings**2, axis=1).max()
        message = (
            f"Heywood case: the uniqueness of {quoted(names)} is held at the floor of "
            f"{extraction.FLOOR}, and the loadings imply a communality of up to {implied:.3f}. "
            "The model may have too many factors, or too few variables for one of them."
        )
        notes.append(warn(message, HeywoodWarning))
    if not found.determined:
        notes.append(
            "These loadings are not the only ones that fit so well: some factor rests on fewer "
            "than three variables."
        )
    return notes
