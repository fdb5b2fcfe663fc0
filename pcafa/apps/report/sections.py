"""The parts that exploratory and confirmatory reports share."""

from collections.abc import Sequence
from math import isnan

from pcafa.apps.report import tables
from pcafa.apps.report.document import Items, Section, Text
from pcafa.apps.report.preparation import Prepared
from pcafa.apps.report.scales import Scale
from pcafa.apps.report.tables import ALPHA, OMEGA
from pcafa.support.messages import listing
from pcafa.support.wording import span

MOST_LISTED = 25
LONG_TITLE = 24


def add_scales(summary: Section, scales: Sequence[Scale], prepared: Prepared) -> None:
    """Which variables form which factor, in their own wording."""
    titles = prepared.titles
    for scale in scales:
        mark = " (reversed)" if prepared.are_ratings else " (\N{MINUS SIGN})"
        names = [titles[item] + mark * (item in scale.reversed) for item in scale.items]
        lead = scale.name + _reliability(scale) + ":"
        if max(map(len, names), default=0) <= LONG_TITLE:
            summary.add(
                Text(f"{listing(names, MOST_LISTED) or 'no variable of its own'}.", lead=lead)
            )
        else:
            more = [f"and {len(names) - MOST_LISTED} more"] * (len(names) > MOST_LISTED)
            summary.add(Text("", lead=lead), Items([*names[:MOST_LISTED], *more]))
    summary.add(*filter(None, map(on_one_range, scales)))
    placed = {item for scale in scales for item in scale.items}
    if loose := [titles[name] for name in titles if name not in placed]:
        summary.add(Text(f"{listing(loose, MOST_LISTED)}.", lead="On none of them:"))


def on_one_range(scale: Scale) -> str:
    if not scale.rescaled or not scale.limits:
        return ""
    low, high = scale.limits
    return (
        f"The items of {scale.name} have different ranges. For its mean and its reliability, "
        f"{span(list(scale.rescaled))} were put on one range with the rest, {low:g} to {high:g}."
    )


def _reliability(scale: Scale) -> str:
    if not (found := scale.reliability):
        return ""
    omega = f", {OMEGA} = {found.omega_total:z.2f}" * (not isnan(found.omega_total))
    return f" ({ALPHA} = {found.alpha:z.2f}{omega})"


def of_the_scales(scales: Sequence[Scale], prepared: Prepared, how: str) -> list[Section]:
    if not any(scale.reliability for scale in scales):
        return []
    section = Section("Scales")
    if prepared.reading.keys:
        how = "The codebook gives these scales, and says which items are reversed."
    elif any(entry.reverse for entry in prepared.reading.entries.values()):
        how += " Where the codebook names a scale's reversed items, those are the ones reversed."
    else:
        how += " An item with a negative loading is reversed: check that against its wording."
    section.add(
        how,
        tables.reliabilities(scales),
        tables.item_statistics(scales, prepared),
    )
    return [section]


def methods(paragraph: str, code: str) -> Section:
    section = Section("Methods")
    section.add(paragraph, "These lines repeat the analysis, in the folder that holds the file.")
    section.add(Text(code, "code"))
    return section
