"""Reliability: how much of the variance of a sum of items is signal?"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan, nan
from typing import TypeAlias, TypedDict, Unpack, overload

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from pcafa.methods.extraction import EXTRACTIONS, most_factors
from pcafa.methods.factors import Factors, factor
from pcafa.methods.spectrum import Spectrum, column_signs, decompose, spectrum_of
from pcafa.numerics import Array, consistency
from pcafa.samples.correlation import Correlation, Data, of_sample
from pcafa.samples.keys import by_scale
from pcafa.samples.sample import Weights
from pcafa.samples.table import as_table, chosen, is_chunked
from pcafa.support.checks import check_choice, check_count
from pcafa.support.errors import InputError, PcafaWarning, warn
from pcafa.support.messages import Note, Option, quoted
from pcafa.support.result import Display, Result


def cronbach_alpha(covariance: Array) -> float:
    """The share of the sum's variance that lies in covariances, scaled up (Cronbach, 1951)."""
    p = len(covariance)
    return float(p / (p - 1) * (1 - np.trace(covariance) / covariance.sum()))


def omega_total(matrix: Array, uniquenesses: Array) -> float:
    """The share of the sum's variance that is not unique to an item (McDonald, 1999)."""
    return float(1 - uniquenesses.sum() / matrix.sum())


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

    @property
    def figures(self) -> dict[str, float]:
        names = ["alpha", "alpha_low", "alpha_high", "alpha_standardised", "omega_total"]
        if not isnan(self.alpha_ordinal):
            names += ["alpha_ordinal", "omega_ordinal"]
        return {name: getattr(self, name) for name in names}

    def _display(self) -> Display:
        table = pd.DataFrame(self.figures, ["sum of the items"])
        return Display("Reliability", [table, self.items], list(self.notes))


@dataclass(frozen=True, repr=False, eq=False)
class Reliabilities(Result):
    """`table` has a row for each scale, and `result["calm"]` is one scale's whole `Reliability`."""

    table: pd.DataFrame
    notes: tuple[Note, ...]
    _scales: dict[str, Reliability]

    def __getitem__(self, scale: str) -> Reliability:
        check_choice("scale", scale, self._scales)
        return self._scales[scale]

    def _display(self) -> Display:
        return Display("Reliability of each scale", [self.table], list(self.notes))


Keys: TypeAlias = Mapping[str, Sequence[Hashable]]


class _Options(TypedDict, total=False):
    missing: str | None
    correlation: str
    weights: Weights | None


@overload
def reliability(items: Data, k: Keys, **options: Unpack[_Options]) -> Reliabilities: ...
@overload
def reliability(
    items: Data, k: int = 1, *, keys: Keys, **options: Unpack[_Options]
) -> Reliabilities: ...
@overload
def reliability(
    items: Data, k: int = 1, *, reverse: Sequence[Hashable] = (), **options: Unpack[_Options]
) -> Reliability: ...
def reliability(
    items: Data,
    k: int | Keys = 1,
    *,
    keys: Keys | None = None,
    reverse: Sequence[Hashable] = (),
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Reliability | Reliabilities:
    """Alpha and omega total for the sum of the items, with those in `reverse` scored backwards.

    Omega comes from k minres factors. `correlation="polychoric"` adds the ordinal figures.
    R: `psych::alpha`, and for k = 1 `psych::omega(items, nfactors = 1, flip = FALSE)$omega.tot`.

    For several scales, give the `keys` of `scale_scores`, by name or in the place of k. Each scale
    is then analysed by itself, and columns that are in no key are ignored.

    >>> from pcafa import datasets
    >>> answers = datasets.load("questionnaire").dropna()
    >>> round(reliability(answers.filter(like="A"), reverse=["A1"]).alpha, 2)
    0.72
    >>> keys = {"kind": ["-A1", "A2", "A3", "A4", "A5"], "tense": ["N1", "N2", "N3"]}
    >>> reliability(answers, keys).table["alpha"].round(2).tolist()
    [0.72, 0.82]
    """
    if isinstance(k, Mapping):
        keys = k
        k = 1
    k = check_count("k", k)
    if keys is None:
        return _of_one_scale(items, k, reverse, missing, correlation, weights)
    if len(reverse):
        raise InputError('With keys, mark a reversed item in its key, as in "-q2".', kind="option")
    scales = {
        scale: _of_one_scale(part, k, backwards, missing, correlation, its_weights)
        for scale, part, backwards, its_weights in by_scale(items, keys, weights)
    }
    notes = [
        Note(note.kind, f"In '{scale}': ", *note.parts)
        for scale, found in scales.items()
        for note in found.notes
    ]
    table = pd.DataFrame([found.figures for found in scales.values()], list(scales))
    return Reliabilities(table, tuple(notes), scales)


def _of_one_scale(
    items: Data,
    k: int,
    reverse: Sequence[Hashable],
    missing: str | None,
    correlation: str,
    weights: Weights | None,
) -> Reliability:
    given = decompose(items, True, missing, correlation, weights)
    estimate = given.correlation
    answered = as_answered(given)
    signs, notes = keying(answered, reverse)
    matrix = keyed(answered, signs)
    deviations = answered.correlation.moments.deviations
    covariance = matrix * np.outer(deviations / deviations.max(), deviations / deviations.max())
    alpha = cronbach_alpha(covariance)
    omega = _omega(answered, signs, k, notes)
    notes = [*estimate.notes, *notes]
    ordinal = nan, nan
    if estimate.estimator.is_ordinal:
        ordinal = cronbach_alpha(keyed(given, signs)), _omega(given, signs, k, notes)
    elif not estimate.estimator.is_pearson:
        text = f"These come from the items' Pearson correlations, not the {estimate.method} ones."
        notes.append(Note("estimator", text))
    columns = consistency.without_each(matrix if isnan(alpha) else covariance)
    table = pd.DataFrame(columns, pd.Index(estimate.names), ["item_rest", "alpha_if_dropped"])
    return Reliability(
        alpha,
        cronbach_alpha(matrix),
        omega,
        table.assign(loading=_loadings(answered, signs)),
        tuple(dict.fromkeys(notes)),
        *_interval(alpha, items, answered, signs),
        *ordinal,
    )


def keying(spectrum: Spectrum, reverse: Sequence[Hashable]) -> tuple[Array, list[Note]]:
    """-1 for each reversed item and 1 for the others, with a note on any that seems miskeyed."""
    names = spectrum.correlation.names
    if not is_list_like(reverse):
        reverse = [] if reverse is None else [reverse]
    backwards = list(reverse)
    if unknown := [name for name in backwards if name not in names]:
        raise InputError(f"reverse names {quoted(unknown)}, which is not among the items.")
    signs = np.array([-1.0 if name in backwards else 1.0 for name in names])
    keyed(spectrum, signs)
    leading = spectrum.eigen.vectors[:, 0] * signs
    if not (against := chosen(names, leading * np.sign(leading.sum() or 1) < 0)):
        return signs, []
    runs, it = ("runs", "it") if len(against) == 1 else ("run", "they")
    still = "still " if any(name in backwards for name in against) else ""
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
    if isinstance(items, Correlation) or is_chunked(items) or correlation.sample.is_weighted:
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
    return omega_total(keyed(spectrum, signs), np.asarray(fit.uniquenesses))
