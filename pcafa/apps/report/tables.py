"""A report's tables, as a journal wants them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from math import isnan
from typing import Any

import pandas as pd

from pcafa.apps.report.numbers import p_figure
from pcafa.apps.report.preparation import Prepared
from pcafa.apps.report.scales import Scale
from pcafa.models.fit_statistics import FitStatistics
from pcafa.models.manuscript import ManuscriptTable
from pcafa.support.display import Cell, Table
from pcafa.support.messages import Note, listing
from pcafa.support.result import three_decimals
from pcafa.support.wording import span

ALPHA, OMEGA, CHI_SQUARE = "\N{GREEK SMALL LETTER ALPHA}", "ω", "χ²"
MOST_EIGENVALUES = 30


def two_decimals(value: float) -> str:
    return f"{value:z.2f}"


def _written(value: Any, figure: Callable[[float], str]) -> str:
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else f"{value:,}" if isinstance(value, int) else figure(value)


def of_frame(
    caption: str,
    corner: str,
    frame: pd.DataFrame,
    note: str = "",
    *,
    figure: Callable[[float], str] = three_decimals,
    wordy: tuple[int, ...] = (),
) -> Table:
    rows = [
        [Cell(str(name)), *(Cell(_written(value, figure)) for value in values)]
        for name, *values in frame.itertuples(name=None)
    ]
    return Table(caption, [corner, *map(str, frame.columns)], rows, note, wordy)


def of_lines(caption: str, headings: list[str], lines: Sequence[Sequence[str]]) -> Table | None:
    rows = [list(map(Cell, line)) for line in lines]
    return Table(caption, headings, rows, wordy=tuple(range(1, len(headings)))) if rows else None


def loadings(
    table: ManuscriptTable, caption: str = "", names: Mapping[str, str] | None = None
) -> Table:
    shown = table.for_display()
    headings = [(names or {}).get(name, name) for name in shown.headings]
    return replace(shown, caption=caption or shown.caption, headings=headings)


def eigenvalues(values: "pd.Series[float]", noise: "pd.Series[float] | None", k: int) -> Table:
    shares = 100 * values / values.sum()
    columns = {"Eigenvalue": values, "% of variance": shares.map("{:z.1f}".format)}
    columns |= {"Cumulative %": shares.cumsum().map("{:z.1f}".format)}
    shown = pd.DataFrame(columns | ({} if noise is None else {"Noise": noise}))
    shown = shown.head(min(max(10, k + 3), max(MOST_EIGENVALUES, k)))
    note = f"The first {len(shown)} of {len(values):,}. " * (len(shown) < len(values))
    note += "Noise is the 95th percentile in parallel analysis." * (noise is not None)
    return of_frame("Eigenvalues, before any rotation", "Component", shown, note)


def fit(statistics: FitStatistics, caption: str) -> Table:
    """One measure in each row, so that all of them show on a phone."""
    found = statistics.table
    interval = f"{found['rmsea_low']:.3f} to {found['rmsea_high']:.3f}"
    lines = [
        (CHI_SQUARE, found["chi_square"], f"{found['chi_square']:z,.2f}"),
        ("Degrees of freedom", 0, f"{statistics.df:,}"),
        ("p", found["pvalue"], p_figure(found["pvalue"])),
        ("RMSEA", found["rmsea"], three_decimals(found["rmsea"])),
        ("Its 90% interval", found["rmsea"], interval),
        *((n.upper(), found[n], three_decimals(found[n])) for n in ("cfi", "tli", "srmr", "rmsr")),
        *((n.upper(), found[n], f"{found[n]:z,.1f}") for n in ("aic", "bic") if n in found),
    ]
    rows = [[Cell(name), Cell(text)] for name, value, text in lines if not isnan(value)]
    return Table(caption, ["Measure", "Value"], rows)


def left_out(columns: Mapping[str, Note], rows: Mapping[int, Note]) -> Table | None:
    names, numbers = dict[str, list[str]](), dict[str, list[int]]()
    for name, reason in columns.items():
        names.setdefault(reason, []).append(f"'{name}'")
    for row, reason in rows.items():
        numbers.setdefault(reason, []).append(row)
    lines = [
        (why, f"Column{'s' * (len(each) > 1)} {listing(each, 500)}") for why, each in names.items()
    ]
    lines += [(why, f"Row {listing(each, 2_000)}") for why, each in numbers.items()]
    return of_lines("What was left out", ["Reason", "Left out"], lines)


def codings(prepared: Prepared) -> Table | None:
    alike: dict[str, list[str]] = {}
    for name, coding in prepared.reading.codings.items():
        alike.setdefault("; ".join(starmap(_meaning, coding.items())), []).append(name)
    titles = prepared.titles
    short = {name: name if name in prepared.reading.wording else titles[name] for name in titles}
    lines = [(span([short[name] for name in names]), text) for text, names in alike.items()]
    return of_lines("How the answers were coded", ["Columns", "Coding"], lines)


def _meaning(answer: str, value: float | None) -> str:
    if value is None:
        return f"{answer}: missing"
    return answer if answer.startswith(f"{value:g} = ") else f"{value:g} = {answer}"


def wording(prepared: Prepared) -> Table | None:
    texts = prepared.reading.wording
    lines = [(name, texts[name]) for name in prepared.rows.columns if name in texts]
    return of_lines("The wording of the variables", ["Name", "Wording"], lines)


def reliabilities(scales: Sequence[Scale]) -> Table:
    figures = {
        scale.name: {
            "Items": len(scale.items),
            ALPHA: found.alpha,
            "95% interval": f"{found.alpha_low:z.2f} to {found.alpha_high:z.2f}",
            OMEGA: found.omega_total,
        }
        for scale in scales
        if (found := scale.reliability)
    }
    note = (
        f"{ALPHA} is Cronbach's alpha of the sum. {OMEGA} is omega total of the standardised "
        "items, from one factor, and needs three items. Both come from Pearson correlations, after "
        "reversing."
    )
    frame = pd.DataFrame.from_dict(figures, orient="index")
    return of_frame("The reliability of each scale", "Scale", frame, note, figure=two_decimals)


def item_statistics(scales: Sequence[Scale], prepared: Prepared) -> Table:
    rows, titles = [], prepared.titles
    for scale in scales:
        for item in scale.items if scale.reliability else ():
            assert scale.reliability
            own, answers = scale.reliability.items.loc[item], prepared.rows[item]
            figures = (answers.mean(), answers.std(), own["item_rest"], own["alpha_if_dropped"])
            name = titles[item] + " (R)" * (item in scale.reversed)
            rows.append(
                [Cell(name), Cell(scale.name), *(Cell(_written(x, two_decimals)) for x in figures)]
            )
    note = (
        "(R) marks a reversed item. The means and deviations are of the answers as given, without "
        "weights. Item-rest is the correlation with the sum of the scale's other items, after "
        "reversing."
    )
    headings = ["Item", "Scale", "Mean", "SD", "Item-rest", f"{ALPHA} if dropped"]
    if prepared.reading.is_matrix:  # which has no answers to take the mean of
        headings, rows = headings[:2] + headings[4:], [row[:2] + row[4:] for row in rows]
        note = note.replace(
            "The means and deviations are of the answers as given, without weights. ", ""
        )
    return Table("Item statistics", headings, rows, note)
