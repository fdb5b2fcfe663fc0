"""Exploratory factor analysis: x = L f + e, with k common factors f and p unique parts e.

The model is Thurstone's (1947). `extraction.py` fits it, and `fit.py` judges it.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.methods.extraction import EXTRACTIONS, degrees_of_freedom, most_factors
from pcafa.methods.fit import fit_statistics
from pcafa.methods.rotation import NONE, check_rotation, orient
from pcafa.methods.rules import by_rule
from pcafa.methods.scores import bartlett_weights, factor_weights
from pcafa.methods.solution import Solution
from pcafa.methods.spectrum import Spectrum, decompose
from pcafa.numerics import Array, newton
from pcafa.samples.correlation import Data
from pcafa.samples.sample import Weights
from pcafa.samples.table import Rows, chosen
from pcafa.support.checks import check_choice
from pcafa.support.errors import ConvergenceWarning, HeywoodWarning, InputError, warn
from pcafa.support.fit_result import FitStatistics
from pcafa.support.messages import Note, Option, Part, quoted

SCORES = ("regression", "bartlett", "ten_berge")


def implied_correlations(loadings: Array, uniquenesses: Array) -> Array:
    """L L' + Psi: two variables correlate only through the factors that they share."""
    return loadings @ loadings.T + np.diag(uniquenesses)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Factors(Solution):
    """The result of `fa`. Its columns are F1, F2, ..., each with variance 1.

    `objective` is the value that the `method` minimised: half the sum of the squared residuals for
    paf and minres, and the likelihood discrepancy for ml.
    """

    _PREFIXES = ("F", "F")
    _KIND = "factor"
    _UNROTATED_VARIANCE = "Variance"

    method: str
    converged: bool = True
    objective: float = float("nan")
    _found: newton.Extraction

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
        if not self._is_model:
            return []
        return chosen(self.spectrum.correlation.names, self._unique <= newton.FLOOR)

    @property
    def reduced_eigenvalues(self) -> "pd.Series[float]":
        """The eigenvalues of the correlation matrix with the communalities on its diagonal."""
        values = np.linalg.eigvalsh(
            self.spectrum.correlation.moments.correlation - np.diag(self._unique)
        )
        return pd.Series(values[::-1], self.eigenvalues.index, name="reduced eigenvalue")

    @property
    def residuals(self) -> pd.DataFrame:
        """The correlations less those of the model, R - L L' - Psi, p x p."""
        return self.correlation.matrix - self._model

    @property
    def fit_statistics(self) -> FitStatistics:
        """Chi-square, RMSEA with its interval, CFI, TLI, BIC, RMSR and SRMR."""
        return fit_statistics(self.spectrum, self.method, self._found)

    def scores(self, rows: Rows, method: str = "regression") -> pd.DataFrame:
        """Estimates of each row's factors, n x k. Rows are matched and scaled as for `pca`.

        "regression" scores correlate best with the factors, but are shrunk. "bartlett" scores are
        unbiased. "ten_berge" scores have variance 1 and exactly the correlations phi. Principal
        factors need no estimating: their regression scores are exact. R: `psych::factor.scores`
        with `method = "Thurstone"`, `"Bartlett"` or `"tenBerge"`.

        Where the inverse of the correlation matrix would magnify noise, as after a repair, that
        of the model is used. Polychoric loadings are first weakened to those of the items.
        """
        return self._apply(rows, self.weights_for(method), self._labels)

    def weights_for(self, method: str) -> Array:
        """Those that turn standardised rows into scores of this kind.

        :meta private:
        """
        check_choice("method", method, SCORES)
        exact = chosen(self.spectrum.correlation.names, self._unique < 1e-10)
        if exact and method == "bartlett":
            raise InputError(f"Bartlett scores divide by the uniqueness of {quoted(exact)}, 0.")
        if not self._is_model and method != "bartlett":
            return self._score_weights()
        return np.asarray(self._weights(method) @ np.linalg.inv(self._transform).T)

    @property
    def _is_model(self) -> bool:
        return EXTRACTIONS[self.method].is_model

    @property
    def _unique(self) -> Array:
        return self._found.uniquenesses

    @property
    def _model(self) -> Array:
        return implied_correlations(self._unrotated, self._unique)

    def _weights(self, method: str) -> Array:
        if self._is_model:
            return factor_weights(self.spectrum, self._unrotated, self._unique, method)
        if method == "bartlett":
            return bartlett_weights(self._unrotated, self._unique)
        return super()._unrotated_weights()

    def _score_weights(self) -> Array:
        if not self._is_model:
            return super()._score_weights()
        return np.asarray(self._unrotated_weights() @ np.linalg.inv(self._transform).T)

    def _unrotated_weights(self) -> Array:
        return self._weights("regression")

    def refit(self, spectrum: Spectrum) -> "Factors":
        return factor(spectrum, self.k, self.method, [])

    def _title(self) -> str:
        return f"Factors (k = {self.k}, {self.method}) of {self.spectrum.description}"

    def _remarks(self) -> list[str]:
        if not self._is_model:
            return ["Principal factors are principal components scaled to variance 1."]
        return [f"The fit {'converged' if self.converged else 'did not converge'}."]


def fa(
    data: Data,
    k: int | str,
    *,
    method: str = "minres",
    rotation: str | None = None,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Factors:
    """Model p standardised variables as x = L f + e, with k factors f.

    "principal" takes L from the PCA, as Gniazdowski (2021) does. The others fit the common-factor
    model R = L L' + Psi: "minres" by least squares, "paf" (principal axes) by an older iteration
    towards the same optimum, and "ml" by maximum likelihood, as R's `factanal` does with
    `rotation = "none"`. They hold each uniqueness at 0.005 or more, and refuse more factors than
    p variables can identify. Minres and ml try further starts if another optimum seems possible.
    `k`, `rotation`, `missing`, `correlation` and `weights` are as in `pca`.

    >>> from pcafa import datasets
    >>> fit = fa(datasets.load("questionnaire"), 5, rotation="oblimin", missing="listwise")
    >>> fit.communalities.round(3)["N1"].item(), fit.converged, fit.heywood
    (0.681, True, [])
    """
    check_choice("method", method, EXTRACTIONS)
    check_rotation(NONE if rotation is None else rotation)
    spectrum = decompose(data, True, missing, correlation, weights)
    k, notes = by_rule(spectrum, k) if isinstance(k, str) else spectrum.checked_k(k)
    fit = factor(spectrum, k, method, notes)
    return fit if rotation is None else fit.rotate(rotation)


def factor(spectrum: Spectrum, k: int, method: str, notes: list[Note]) -> Factors:
    how = EXTRACTIONS[method]
    if how.is_model:
        _check_identified(len(spectrum.correlation.names), k)
    found = how.extract(spectrum, k)
    if how.is_model:
        if (usable := np.count_nonzero(np.sum(found.loadings**2, axis=0) > 1e-8)) < k:
            held = "1 factor" if usable == 1 else f"{usable} factors"
            raise InputError(Option("k", k), f" is too many: these correlations hold only {held}.")
        notes = [*notes, *_problems(spectrum, method, found)]
        found = found._replace(loadings=found.loadings @ orient(found.loadings, np.eye(k)))
    return Factors(
        spectrum=spectrum,
        _unrotated=found.loadings,
        _transform=np.eye(k),
        _notes=tuple(notes),
        _found=found,
        method=method,
        converged=found.converged,
        objective=found.value,
    )


def _check_identified(p: int, k: int) -> None:
    if (df := degrees_of_freedom(p, k)) < 0:
        most = most_factors(p)
        remedy = f"Choose k of {most} or less" if most else "Use 3 variables or more"
        raise InputError(
            Option("k", k),
            f" is not identified for {p} variables: the model has more unknowns than there "
            f"are correlations ({df} degrees of freedom). {remedy}, or ",
            Option("method", "principal"),
            ".",
        )


def _problems(spectrum: Spectrum, method: str, found: newton.Extraction) -> list[Note]:
    notes = []
    if not found.converged:
        remedy: Part = (
            Option("method", instead) if (instead := EXTRACTIONS[method].instead) else "a smaller k"
        )
        note = Note("convergence", f"The {method} fit did not converge. Try ", remedy, ".")
        notes.append(warn(note, ConvergenceWarning))
    if names := chosen(spectrum.correlation.names, found.uniquenesses <= newton.FLOOR):
        implied = np.sum(found.loadings**2, axis=1).max()
        message = (
            f"Heywood case: the uniqueness of {quoted(names)} is held at the floor of "
            f"{newton.FLOOR}, and the loadings imply a communality of up to {implied:.3f}. "
            "The model may have too many factors, or too few variables for one of them."
        )
        notes.append(warn(Note("heywood", message), HeywoodWarning))
    if not found.determined:
        notes.append(
            Note(
                "undetermined",
                "These loadings are not the only ones that fit so well: some factor rests on fewer "
                "than three variables.",
            )
        )
    return notes
