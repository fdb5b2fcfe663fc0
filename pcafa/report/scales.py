"""The scales that a solution suggests: their items, the reversed ones, and their reliability."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import nan
from statistics import mode

import pandas as pd

from pcafa.files.entries import Limits
from pcafa.further.scales import scale_scores
from pcafa.methods.reliability import Reliability, reliability
from pcafa.output.flags import with_flags
from pcafa.report.preparation import Prepared
from pcafa.report.settings import Settings
from pcafa.samples.correlation import Correlation, correlation
from pcafa.support.errors import InputError, PcafaWarning
from pcafa.support.structure import sorted_order, strongest

MEMBER = 0.3  # the least loading that puts a variable on a scale


@dataclass(frozen=True)
class Scale:
    """`items` are strongest first. If their `reliability` could not be found, `why_not` says so.

    `limits` is the range of most of the items. Each of the others is `rescaled` to that, by a slope
    and an intercept. Items with no common unit are standardised before they are summed.
    """

    name: str
    items: list[str]
    reversed: list[str]
    limits: Limits | None = None
    rescaled: dict[str, tuple[float, float]] = field(default_factory=dict)
    is_standardised: bool = False
    reliability: Reliability | None = None
    omega: float = nan
    why_not: str = ""

    def answers(self, rows: pd.DataFrame) -> pd.DataFrame:
        table = rows[self.items].copy()
        for item, (slope, intercept) in self.rescaled.items():
            table[item] = slope * table[item] + intercept
        return table


def members(loadings: pd.DataFrame, *, as_stated: bool = False) -> dict[str, list[str]]:
    """Each column's variables, in the order of the table of loadings.

    A variable belongs to its strongest column, or else to all that a model has `as_stated`.
    """
    sizes = loadings.loc[sorted_order(loadings)].abs()
    if as_stated:
        return {str(name): list(sizes.index[sizes[name] > 0]) for name in sizes}
    home = strongest(sizes)[sizes.max(axis=1).round(2) >= MEMBER]
    return {str(name): list(home.index[home == name]) for name in sizes}


def declared_scales(prepared: Prepared, settings: Settings) -> tuple[Scale, ...]:
    entries = prepared.reading.entries
    keys: dict[str, list[str]] = {}
    for name in prepared.rows.columns.intersection(list(entries), sort=False):
        for scale in entries[name].scales:
            keys.setdefault(scale, []).append(name)
    return tuple(
        _scale(name, items, [item for item in items if entries[item].reverse], prepared, settings)
        for name, items in keys.items()
    )


def find_scales(
    loadings: pd.DataFrame, prepared: Prepared, settings: Settings
) -> tuple[Scale, ...]:
    declared = {name for name, entry in prepared.reading.entries.items() if entry.reverse}
    scales = []
    for name, items in members(loadings, as_stated=settings.model is not None).items():
        backwards = [item for item in items if item in declared]
        if not backwards:
            backwards = [item for item in items if loadings[name][item] < 0]
        scales.append(_scale(name, items, backwards, prepared, settings))
    return tuple(scales)


def _scale(
    name: str, items: list[str], backwards: list[str], prepared: Prepared, settings: Settings
) -> Scale:
    scale = Scale(name, items, backwards)
    if items and all(item in prepared.limits for item in items):
        ranges = {item: prepared.limits[item] for item in items}
        low, high = mode(ranges.values())
        rescaled = {
            item: (slope := (high - low) / (b - a), low - slope * a)
            for item, (a, b) in ranges.items()
            if (a, b) != (low, high)
        }
        scale = replace(scale, limits=(low, high), rescaled=rescaled)
    elif not (prepared.reading.keys or settings.unscaled):
        scale = replace(scale, is_standardised=True)
    if len(items) < 2:
        return scale
    try:
        with warnings.catch_warnings(action="ignore", category=PcafaWarning):
            found = _reliability(scale, prepared, settings)
    except InputError as error:  # these few items may have gaps that the whole table could fill
        return replace(scale, why_not=with_flags(error))
    is_improper = any(note.kind in ("heywood", "convergence") for note in found.notes)
    return replace(scale, reliability=found, omega=nan if is_improper else found.omega_total)


def _reliability(scale: Scale, prepared: Prepared, settings: Settings) -> Reliability:
    missing = settings.missing
    rows = scale.answers(prepared.kept(missing))
    if prepared.reading.is_matrix:
        matrix = Correlation.from_covariance(rows.loc[scale.items], prepared.n)
        if scale.is_standardised:
            matrix = Correlation.from_covariance(matrix.matrix, prepared.n)
        return reliability(matrix, reverse=scale.reversed)
    if scale.is_standardised:
        rows = rows / correlation(rows, missing=missing, weights=prepared.weights).deviations
    if prepared.weights is None:
        return reliability(rows, reverse=scale.reversed, missing=missing)
    weighted = correlation(rows, missing=missing, weights=prepared.weights)
    return reliability(weighted, reverse=scale.reversed)


def without_guesses(
    scores: pd.DataFrame, rows: pd.DataFrame, items: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """Somebody who answered none of a factor's `items` has no score on it."""
    scores = scores.copy()
    for name, own in items.items():
        if own:
            scores[name] = scores[name].where(rows[list(own)].notna().any(axis=1))
    return scores


def keyed_means(scales: Sequence[Scale], prepared: Prepared, settings: Settings) -> pd.DataFrame:
    """Each row's mean on each scale of ratings, and on each scale that the codebook gives."""
    means = {}
    for scale in scales:
        if not (scale.limits or prepared.reading.keys):
            continue
        rows = scale.answers(prepared.kept(settings.missing))
        if scale.reversed and not scale.limits:
            raise InputError(
                f"To reverse '{scale.reversed[0]}' needs the range of every item of {scale.name}. "
                "Give it under 'answers' in the codebook, as in 1..5."
            )
        for item in scale.reversed:
            rows[item] = sum(scale.limits or ()) - rows[item]
        ends = rows.min().min(), rows.max().max()
        key = {scale.name: dict.fromkeys(scale.items, 1)}
        means[f"{scale.name} mean"] = scale_scores(rows, key, limits=ends)[scale.name]  # type: ignore[arg-type]
    return pd.DataFrame(means, prepared.rows.index)
