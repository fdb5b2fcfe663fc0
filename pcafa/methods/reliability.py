"""How much of the variance of a sum of items is signal?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import isnan, nan

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from pcafa.methods.extraction import EXTRACTIONS, most_factors
from pcafa.methods.factors import Factors, factor
from pcafa.methods.spectrum import Spectrum, column_signs, decompose, spectrum_of
from pcafa.numerics import Array, consistency
from pcafa.samples.correlation import Correlation, Data, of_sample
from pcafa.samples.table import as_table, chosen, is_chunked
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

    `alpha_low` and `alpha_high` bound a 95% interval. From a `Correlation` it is Feldt's, which
    assumes normal items. From rows it is widened where their tails make alpha less certain.

    `items` has for each item, as keyed, its correlation with the sum of the others (`item_rest`),
    `alpha_if_dropped`, and its `loading` on one factor. Without deviations, the first two are those
    of the standardised items.
    """

    alpha: float
    alpha_standardised: float
    omega_total: float
    items: pd.DataFrame
    notes: tuple[Note, ...]
    alpha_low: float = nan
    alpha_high: float = nan
    alpha_ordinal: float = nan
    omega_ordinal: float = nan

    def _display(self) -> Display:
        names = ["alpha", "alpha_low", "alpha_high", "alpha_standardised", "omega_total"]
        names += [] if isnan(self.alpha_ordinal) else ["alpha_ordinal", "omega_ordinal"]
        table = pd.DataFrame({name: getattr(self, name) for name in names}, ["sum of the items"])
        return Display("Reliability", [table, self.items], list(self.notes))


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
    given, k = decompose(items, True, missing, correlation), check_count("k", k)
    estimate, answered = given.correlation, as_answered(given)
    signs, notes = keying(answered, reverse)
    matrix, deviations = keyed(answered, signs), answered.correlation.moments.deviations
    covariance = matrix * np.outer(deviations / deviations.max(), deviations / deviations.max())
    alpha, ordinal = consistency.alpha(covariance), (nan, nan)
    omega, notes = _omega(answered, signs, k, notes), [*estimate.notes, *notes]
    if estimate.estimator.is_ordinal:
        ordinal = consistency.alpha(keyed(given, signs)), _omega(given, signs, k, notes)
    elif not estimate.estimator.is_pearson:
        notes.append(
            Note(
                "estimator",
                f"These come from the items' Pearson correlations, not the {estimate.method} ones.",
            )
        )
    columns = consistency.without_each(matrix if isnan(alpha) else covariance)
    table = pd.DataFrame(columns, pd.Index(estimate.names), ["item_rest", "alpha_if_dropped"])
    return Reliability(
        alpha,
        consistency.alpha(matrix),
        omega,
        table.assign(loading=_loadings(answered, signs)),
        tuple(dict.fromkeys(notes)),
        *_interval(alpha, items, answered, signs),
        *ordinal,
    )


def keying(spectrum: Spectrum, reverse: Sequence[Hashable]) -> tuple[Array, list[Note]]:
    """-1 for each reversed item and 1 for the others, with a note on any that seems miskeyed."""
    names = spectrum.correlation.names
    backwards = list(reverse) if is_list_like(reverse) else [reverse] * (reverse is not None)
    if unknown := [name for name in backwards if name not in names]:
        raise InputError(f"reverse names {quoted(unknown)}, which is not among the items.")
    signs = np.array([-1.0 if name in backwards else 1.0 for name in names])
    keyed(spectrum, signs)
    leading = spectrum.eigen.vectors[:, 0] * signs
    if not (against := chosen(names, leading * np.sign(leading.sum() or 1) < 0)):
        return signs, []
    runs, it = ("runs", "it") if len(against) == 1 else ("run", "they")
    still = "still " * any(name in backwards for name in against)
    opening = f"{quoted(against)} {still}{runs} against the other items. Should {it} {still}be in "
    return signs, [warn(Note("reversed", opening, Option("reverse"), "?"), PcafaWarning)]


def _loadings(spectrum: Spectrum, signs: Array) -> Array:
    if len(signs) == 2:
        return np.full(2, nan)
    loadings = EXTRACTIONS["minres"].extract(spectrum, 1).loadings * signs[:, None]
    return np.asarray((loadings * column_signs(loadings)).sum(axis=1))


def _interval(alpha: float, items: Data, spectrum: Spectrum, signs: Array) -> tuple[float, float]:
    correlation = spectrum.correlation
    if isnan(alpha) or not correlation.n:
        return nan, nan
    if isinstance(items, Correlation) or is_chunked(items):
        return consistency.alpha_interval(alpha, correlation.n, len(signs))
    rows = as_table(items).values() * signs / correlation.moments.deviations.max()
    complete = rows[~np.isnan(rows).any(axis=1)]
    return consistency.alpha_interval(alpha, correlation.n, len(signs), complete)


def as_answered(spectrum: Spectrum) -> Spectrum:
    estimate = spectrum.correlation
    if estimate.estimator.is_pearson:
        return spectrum
    return spectrum_of(of_sample(estimate.sample), scale=True)


def keyed(spectrum: Spectrum, signs: Array) -> Array:
    matrix = spectrum.correlation.moments.correlation * np.outer(signs, signs)
    if matrix.sum() < 1e-10:
        raise InputError(
            "The items cancel out, so their sum is constant. Name some in ", Option("reverse"), "."
        )
    return matrix


def common_factors(spectrum: Spectrum, k: int, notes: list[Note]) -> Factors:
    if k > (most := most_factors(p := len(spectrum.correlation.names))):
        raise InputError(Option("k", k), f" is not identified: {p} items allow at most {most}.")
    return factor(spectrum, k, "minres", notes)


def _omega(spectrum: Spectrum, signs: Array, k: int, notes: list[Note]) -> float:
    if len(signs) == 2:
        return nan
    if np.allclose(spectrum.eigen.values, 1):  # nothing is in common, so there is no factor to fit
        return 0.0
    fit = common_factors(spectrum, k, [])
    notes.extend(note for note in fit.notes if note not in fit.correlation.notes)
    return float(1 - fit.uniquenesses.sum() / keyed(spectrum, signs).sum())
