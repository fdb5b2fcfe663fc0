"""The scales of a report: their lines in the summary, and their own section."""

from collections.abc import Sequence
from math import isnan

import pandas as pd

from pcafa.report.document import Items, Section, Text
from pcafa.report.preparation import Prepared
from pcafa.report.scales import Scale
from pcafa.report.settings import Settings
from pcafa.report.text import tables
from pcafa.report.text.tables import ALPHA, OMEGA
from pcafa.samples.correlation import correlation
from pcafa.support.display import Table
from pcafa.support.messages import listing
from pcafa.support.wording import span

MOST_LISTED = 25
LONG_TITLE = 24


def add_scales(summary: Section, scales: Sequence[Scale], prepared: Prepared) -> None:
    """Which variables form which factor, in their own wording."""
    titles = prepared.titles
    mark = " (reversed)" if prepared.are_ratings else " (\N{MINUS SIGN})"
    for scale in scales:
        names = [titles[i] + mark if i in scale.reversed else titles[i] for i in scale.items]
        lead = f"{scale.name}{_in_brackets(scale)}:"
        if max(map(len, names), default=0) <= LONG_TITLE:
            listed = listing(names, MOST_LISTED) or "no variable of its own"
            summary.add(Text(f"{listed}.", lead=lead))
            continue
        if len(names) > MOST_LISTED:
            names[MOST_LISTED:] = [f"and {len(names) - MOST_LISTED} more"]
        summary.add(Text("", lead=lead), Items(names))
    summary.add(*map(on_one_range, scales))
    summary.add(*(f"{s.name} has no reliability. {s.why_not}" for s in scales if s.why_not))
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


def _in_brackets(scale: Scale) -> str:
    if not scale.reliability:
        return ""
    figures = f"{ALPHA} = {scale.reliability.alpha:z.2f}"
    if scale.is_standardised:
        figures = f"standardised {figures}"
    if not isnan(scale.omega):
        figures += f", {OMEGA} = {scale.omega:z.2f}"
    return f" ({figures})"


def of_the_scales(
    scales: Sequence[Scale], prepared: Prepared, settings: Settings, how: str
) -> list[Section]:
    if not (scales := [scale for scale in scales if scale.reliability]):
        return []
    if prepared.reading.keys:
        how = "The codebook gives these scales, and says which items are reversed."
    elif any(entry.reverse for entry in prepared.reading.entries.values()):
        how += " Where the codebook names a scale's reversed items, those are the ones reversed."
    else:
        how += " An item with a negative loading is reversed: check that against its wording."
    section = Section("Scales")
    section.add(how, _reliabilities(scales, settings), _item_statistics(scales, prepared, settings))
    return [section]


def estimators(scales: Sequence[Scale], settings: Settings) -> str:
    """How the reliabilities were found, for the table's note and for the methods."""
    standardised = [scale.name for scale in scales if scale.is_standardised and scale.reliability]
    said = f"{ALPHA} is Cronbach's alpha, from Pearson covariances after reversing. "
    if standardised:
        said += f"The items of {listing(standardised)} were standardised for it. "
    if not settings.model:
        return said + (
            f"{OMEGA} is omega total of the standardised items, from one minimum-residual factor "
            "of their Pearson correlations. It needs three items and a proper solution."
        )
    said += f"{OMEGA} is omega from the fitted model, with any correlated residuals"
    if settings.estimator == "wlsmv":
        said += ", for the sum of the observed ratings"
    if any(isnan(scale.omega) for scale in scales if scale.reliability):
        said += ". It needs a scale with the items and the signs of one factor"
    return f"{said}."


def _reliabilities(scales: Sequence[Scale], settings: Settings) -> Table:
    figures = {
        scale.name: {
            "Items": len(scale.items),
            ALPHA: found.alpha,
            "95% CI": f"[{found.alpha_low:z.2f}, {found.alpha_high:z.2f}]",
            OMEGA: scale.omega,
        }
        for scale in scales
        if (found := scale.reliability)
    }
    return tables.of_frame(
        "The reliability of each scale",
        "Scale",
        pd.DataFrame.from_dict(figures, orient="index"),
        f"CI is the confidence interval of {ALPHA}. {estimators(scales, settings)}",
        figure=tables.two_decimals,
    )


def _moments(prepared: Prepared, settings: Settings) -> pd.DataFrame:
    rows = prepared.kept(settings.missing)
    if prepared.weights is None:
        # A column at a time, since the whole table's deviations would take two copies of it.
        return pd.DataFrame({"Mean": rows.mean(), "SD": rows.apply(pd.Series.std)})
    weighted = correlation(rows, missing=settings.missing, weights=prepared.weights)
    return pd.DataFrame({"Mean": weighted.means, "SD": weighted.deviations})


def _item_statistics(scales: Sequence[Scale], prepared: Prepared, settings: Settings) -> Table:
    titles = prepared.titles
    parts = []
    names = []
    for scale in scales:
        assert scale.reliability
        parts.append(scale.reliability.items.assign(Scale=scale.name))
        names += [f"{titles[i]} (R)" if i in scale.reversed else titles[i] for i in scale.items]
    items = pd.concat(parts)
    table = items[["Scale", "item_rest", "alpha_if_dropped"]]
    table.columns = pd.Index(["Scale", "Item-rest r", f"{ALPHA} if dropped"])
    note = (
        "(R) marks a reversed item. Item-rest r is the correlation with the sum of the scale's "
        "other items, after reversing."
    )
    if not prepared.reading.is_matrix:
        moments = _moments(prepared, settings).loc[items.index]
        table.insert(1, "Mean", moments["Mean"].to_numpy())
        table.insert(2, "SD", moments["SD"].to_numpy())
        note += " The mean and SD are those before reversing."
    if prepared.weights is not None:
        note += " All are weighted."
    return tables.of_frame(
        "Item statistics",
        "Item",
        table.set_axis(names),
        note,
        figure=tables.two_decimals,
        wordy=(1,),
    )
