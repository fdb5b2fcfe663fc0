"""The scales that a solution suggests: their items, the reversed ones, and their reliability."""

from dataclasses import dataclass, field, replace
from statistics import mode

import pandas as pd

from pcafa.apps.report.preparation import Prepared
from pcafa.assessment.reliability import Reliability, reliability
from pcafa.assessment.scales import scale_scores
from pcafa.files.entries import Limits
from pcafa.inputs.correlation import Correlation
from pcafa.inputs.estimation import correlation
from pcafa.models.manuscript import sorted_order
from pcafa.support.errors import InputError

MEMBER = 0.3  # the least loading that puts a variable on a scale


@dataclass(frozen=True)
class Scale:
    """`items` are strongest first. Measurements have no `reliability`, unless a codebook asks.

    `limits` is the range of most of the items. Each of the others is `rescaled` to that, by a slope
    and an intercept.
    """

    name: str
    items: list[str]
    reversed: list[str]
    limits: Limits | None = None
    rescaled: dict[str, tuple[float, float]] = field(default_factory=dict)
    reliability: Reliability | None = None

    def answers(self, rows: pd.DataFrame) -> pd.DataFrame:
        table = rows[self.items].copy()
        for item, (slope, intercept) in self.rescaled.items():
            table[item] = slope * table[item] + intercept
        return table


def declared_scales(prepared: Prepared, missing: str | None) -> tuple[Scale, ...]:
    entries, members = prepared.reading.entries, dict[str, list[str]]()
    for name in prepared.rows.columns.intersection(list(entries), sort=False):
        for scale in entries[name].scales:
            members.setdefault(scale, []).append(name)
    return tuple(
        _scale(name, items, [item for item in items if entries[item].reverse], prepared, missing)
        for name, items in members.items()
    )


def find_scales(
    loadings: pd.DataFrame, prepared: Prepared, missing: str | None, *, as_stated: bool = False
) -> tuple[Scale, ...]:
    """Each variable goes to its strongest column, or else to all that a model has `as_stated`."""
    ordered, scales = loadings.loc[sorted_order(loadings)], []
    sizes = ordered.abs()
    declared = {name for name, entry in prepared.reading.entries.items() if entry.reverse}
    for name in loadings.columns:
        is_member = (sizes.idxmax(axis=1) == name) & (sizes[name].round(2) >= MEMBER)
        own = ordered[name][sizes[name] > 0 if as_stated else is_member]
        backwards = own.index[own.index.isin(declared) if declared & {*own.index} else own < 0]
        scales.append(_scale(str(name), list(own.index), list(backwards), prepared, missing))
    return tuple(scales)


def _scale(
    name: str, items: list[str], backwards: list[str], prepared: Prepared, missing: str | None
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
    if len(items) < 2 or not (scale.limits or prepared.reading.keys or prepared.reading.is_matrix):
        return scale
    return replace(scale, reliability=_reliability(scale, prepared, missing))


def _reliability(scale: Scale, prepared: Prepared, missing: str | None) -> Reliability | None:
    rows = scale.answers(prepared.rows.dropna() if missing == "listwise" else prepared.rows)
    try:
        if prepared.reading.is_matrix:
            matrix = Correlation.from_covariance(rows.loc[scale.items], prepared.n)
            return reliability(matrix, reverse=scale.reversed)
        if prepared.weights is None:
            return reliability(rows, reverse=scale.reversed, missing=missing)
        weighted = correlation(rows, missing=missing, weights=prepared.weights)
        return reliability(weighted, reverse=scale.reversed)
    except InputError:  # these few items may have gaps that the whole table could fill
        return None


def keyed_means(scales: tuple[Scale, ...], prepared: Prepared) -> pd.DataFrame:
    """Each row's mean on each scale of ratings, and on each scale that the codebook gives."""
    means = {}
    for scale in scales:
        if not (scale.limits or prepared.reading.keys):
            continue
        rows = scale.answers(prepared.rows)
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
