"""How much of the variance of a sum of items is signal?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import isnan, nan

import numpy as np
import pandas as pd

from pcafa.core import Array
from pcafa.inputs.estimation import Data, from_table
from pcafa.inputs.estimators import Recipe
from pcafa.inputs.spectrum import Spectrum, decompose, spectrum_of
from pcafa.inputs.table import Table, chosen
from pcafa.models.factors import factor
from pcafa.support.checks import check_count
from pcafa.support.errors import InputError, PcafaWarning, warn
from pcafa.support.messages import Note, Option, quoted
from pcafa.support.result import Display, Result


@dataclass(frozen=True, repr=False, eq=False)
class Reliability(Result):
    """Cronbach's `alpha` for the plain sum; `alpha_standardised` and `omega_total` for the sum of
    the standardised items. All three describe the items as answered, so they come from Pearson
    correlations whatever the estimator. `alpha` is NaN for a matrix without deviations, and omega
    for two items.

    Polychoric correlations also give `alpha_ordinal` and `omega_ordinal`, which are otherwise NaN.
    They describe a sum of the hidden continuous variables, which nobody can compute.
    """

    alpha: float
    alpha_standardised: float
    omega_total: float
    notes: tuple[Note, ...]
    alpha_ordinal: float = nan
    omega_ordinal: float = nan

    def _display(self) -> Display:
        names = ["alpha", "alpha_standardised", "omega_total"]
        names += [] if isnan(self.alpha_ordinal) else ["alpha_ordinal", "omega_ordinal"]
        table = pd.DataFrame({name: getattr(self, name) for name in names}, ["sum of the items"])
        return Display("Reliability", [table], list(self.notes))


def _alpha(covariance: Array) -> float:
    p = len(covariance)
    return float(p / (p - 1) * (1 - np.trace(covariance) / covariance.sum()))


def reliability(
    items: Data,
    k: int = 1,
    *,
    reverse: Sequence[Hashable] = (),
    missing: str | None = None,
    correlation: str = "pearson",
) -> Reliability:
    """Alpha and omega total for the sum of the items, with those in `reverse` scored backwards.

    Alpha is p / (p - 1) (1 - the sum of the variances / the variance of the sum). Omega total is
    1 - the sum of the uniquenesses / the sum of all correlations, from k minres factors.
    R: `psych::alpha`, and for k = 1 `psych::omega(items, nfactors = 1, flip = FALSE)$omega.tot`.
    `correlation="polychoric"` adds the ordinal figures.

    >>> from pcafa import datasets
    >>> items = datasets.load("questionnaire").dropna().filter(like="A")
    >>> round(reliability(items, reverse=["A1"]).alpha, 2)
    0.72
    """
    given, k = decompose(items, True, missing, correlation, "correlation"), check_count("k", k)
    estimate, answered = given.correlation, _as_answered(given)
    backwards = [reverse] if isinstance(reverse, str) else list(reverse)
    if unknown := [name for name in backwards if name not in estimate.names]:
        raise InputError(f"reverse names {quoted(unknown)}, which is not among the items.")
    signs = np.array([-1.0 if name in backwards else 1.0 for name in estimate.names])
    matrix, notes = _keyed(answered, signs), list(estimate.notes)
    leading = answered.eigen.vectors[:, 0] * signs
    if against := chosen(estimate.names, leading * np.sign(leading.sum() or 1) < 0):
        message = Note(
            "reversed",
            f"{quoted(against)} runs against the other items. Should it be in ",
            Option("reverse"),
            "?",
        )
        notes.append(warn(message, PcafaWarning))
    spread = answered.correlation.moments.deviations / answered.correlation.moments.deviations.max()
    figures = _alpha(matrix * np.outer(spread, spread)), _alpha(matrix)
    omega, ordinal = _omega(answered, signs, k, notes), (nan, nan)
    if estimate.method == "polychoric":
        ordinal = _alpha(_keyed(given, signs)), _omega(given, signs, k, notes)
    elif estimate.method != "pearson":
        notes.append(
            Note(
                "estimator",
                f"These come from the items' Pearson correlations, not the {estimate.method} ones.",
            )
        )
    return Reliability(*figures, omega, tuple(dict.fromkeys(notes)), *ordinal)


def _as_answered(spectrum: Spectrum) -> Spectrum:
    estimate = spectrum.correlation
    if estimate.method == "pearson":
        return spectrum
    table = Table(pd.DataFrame(estimate.rows, columns=list(estimate.names)))
    return spectrum_of(from_table(table, Recipe("pearson", estimate.missing)), scale=True)


def _keyed(spectrum: Spectrum, signs: Array) -> Array:
    matrix = spectrum.correlation.moments.correlation * np.outer(signs, signs)
    if matrix.sum() < 1e-10:
        raise InputError(
            "The items cancel out, so their sum is constant. Name some in ", Option("reverse"), "."
        )
    return matrix


def _omega(spectrum: Spectrum, signs: Array, k: int, notes: list[Note]) -> float:
    if len(signs) == 2:
        return nan
    fit = factor(spectrum, k, "minres", [])
    notes.extend(note for note in fit.notes if note not in fit.correlation.notes)
    return float(1 - fit.uniquenesses.sum() / _keyed(spectrum, signs).sum())
