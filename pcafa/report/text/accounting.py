"""What was done to the file: in the summary, and row by row and cell by cell."""

from collections import Counter

import pandas as pd

from pcafa.files.cells.platforms import OWN_KINDS
from pcafa.files.cells.values import as_text
from pcafa.files.draft.ratings import INFERRED
from pcafa.output.flags import with_flags
from pcafa.report.document import Section
from pcafa.report.preparation import Prepared
from pcafa.report.settings import Settings
from pcafa.report.text import tables
from pcafa.support.display import Table
from pcafa.support.kinds import NoteKind
from pcafa.support.messages import Note, listing, quoted
from pcafa.support.wording import abridged, counted, span

CAUTIONS = ("doubtful_code", "filter")  # the kinds of a reading's notes that are
ROWS_LEFT_OUT: dict[NoteKind, str] = {
    "trial": "as previews, tests or spam",
    "summary": "as totals, means or other summaries",
    "note": "as notes below the data",
    "no_values": "for having no values",
    "weight": "for a weight of 0",
    "incomplete": "for a missing cell",
}


def doubtful_cells(prepared: Prepared) -> list[str]:
    return [with_flags(note) for note in prepared.reading.notes if note.kind in CAUTIONS]


def what_was_done(prepared: Prepared, settings: Settings) -> list[str]:
    """Everything that changed a cell, or left out a row or a column."""
    notes = [with_flags(note) for note in prepared.reading.notes if note.kind not in CAUTIONS]
    return [
        *_derived(prepared),
        *_columns(prepared),
        *_rows(prepared, settings),
        *_recoded(prepared),
        *_ranges(prepared),
        *_respelt(prepared, settings),
        *notes,
    ]


def _derived(prepared: Prepared) -> list[str]:
    found = []
    equations = prepared.reading.equations
    if kept := [str(each) for each in equations if each.column in prepared.rows]:
        found.append(
            "A column that follows from others adds no information, and inflates what they share. "
            f"These were kept because --columns or the codebook names them: {'; '.join(kept)}."
        )
    if gone := [str(each) for each in equations if each.column not in prepared.rows]:
        columns = "1 column was" if len(gone) == 1 else f"{len(gone):,} columns were"
        found.append(f"{columns} set aside as following from others: {'; '.join(gone)}.")
    return found


def _columns(prepared: Prepared) -> list[str]:
    reading = prepared.reading
    found = []
    if names := prepared.set_aside("background"):
        texts = abridged([reading.wording.get(name, "") for name in names], 50)
        names = [f"{n}: {text}" if text else n for n, text in zip(names, texts, strict=True)]
        found.append(
            f"Set aside as background, since most columns are ratings: {quoted(names)}. To bring "
            "them in, use --correlation mixed, or choose the columns with --columns."
        )
    if names := prepared.set_aside("continuous"):
        found.append(
            f"Set aside, since they are not ordered categories: {quoted(names)}. To bring them in, "
            "use --correlation mixed."
        )
    if names := prepared.set_aside("categories"):
        found.append(
            f"Set aside as categories with no order: {quoted(names)}. --columns brings them in."
        )
    if names := prepared.set_aside(*OWN_KINDS):
        found.append(f"Set aside: {counted(len(names), 'column')} recorded by {reading.platform}.")
    told: tuple[NoteKind, ...] = (
        "background",
        "continuous",
        "categories",
        "derived",
        "names",
        "group",
        *OWN_KINDS,
    )
    others = {n: why for n, why in reading.columns_left_out.items() if why.kind not in told}
    if others:
        found.append("Left out: " + listing(f"'{n}' ({why})" for n, why in others.items()) + ".")
    return found


def _rows(prepared: Prepared, settings: Settings) -> list[str]:
    found = []
    left_out = rows_left_out(prepared, settings)
    for kind, reason in ROWS_LEFT_OUT.items():
        if rows := [row for row, why in left_out.items() if why.kind == kind]:
            found.append(f"Left out {reason}: {counted(len(rows), 'row')} ({listing(rows)}).")
    return found


def _recoded(prepared: Prepared) -> list[str]:
    count = prepared.reading.account.cells["recoded"]
    return [f"Recoded as numbers: {counted(count, 'cell')}."] if count else []


def _ranges(prepared: Prepared) -> list[str]:
    """Reversing an item needs the ends of its scale, and nobody may have ticked one of them."""
    inferred: dict[tuple[float, float], list[str]] = {}
    for name, limits in prepared.limits.items():
        if prepared.reading.entries[name].why is INFERRED:
            inferred.setdefault(limits, []).append(name)
    if not inferred:
        return []
    each = (f"{low:g} to {high:g} for {span(names)}" for (low, high), names in inferred.items())
    return [
        f"The range of the ratings is inferred from the answers: {listing(each)}. If the scale "
        "went further, declare it in a codebook."
    ]


def _respelt(prepared: Prepared, settings: Settings) -> list[str]:
    if prepared.groups is None:
        return []
    labels = prepared.groups.dropna()
    given = prepared.reading.others[str(settings.group)][labels.index].map(as_text)
    changes = Counter((old, new) for old, new in zip(given, labels, strict=True) if old != new)
    each = (f"'{old}' as '{new}' ({counted(n, 'row')})" for (old, new), n in changes.items())
    return [f"Counted as one group: {listing(each)}."] if changes else []


def rows_left_out(prepared: Prepared, settings: Settings) -> dict[int, Note]:
    rows = prepared.rows
    left_out = dict(prepared.reading.rows_left_out)
    if settings.missing == "listwise":
        incomplete = rows.index[rows.isna().any(axis=1)].tolist()
        left_out |= dict.fromkeys(incomplete, Note("incomplete", "it has a missing cell"))
    if prepared.weights is not None:
        weightless = rows.index[prepared.weights == 0].tolist()
        left_out |= dict.fromkeys(weightless, Note("weight", "its weight is 0"))
    return left_out


def account(prepared: Prepared, settings: Settings) -> dict[str, dict[str, int]]:
    """For the file's rows and for its cells: how many were read, and then what became of them."""
    read = prepared.reading.account
    kinds = Counter(why.kind for why in rows_left_out(prepared, settings).values())
    rows = {
        f"left out {reason}": kinds[kind] for kind, reason in ROWS_LEFT_OUT.items() if kinds[kind]
    }
    n, p = prepared.rows.shape
    rows = {"analysed": n - kinds["weight"] - kinds["incomplete"]} | rows
    if settings.reading.transpose:
        rows = {"analysed, as variables": p, "left out": read.rows - p}
    return {
        "rows": {"read": read.rows} | rows,
        "cells": {"read": read.rows * read.columns} | read.cells,
    }


def _table_of(counts: dict[str, dict[str, int]]) -> Table:
    lines = {
        f"{what.capitalize()} {fate}": count
        for what, fates in counts.items()
        for fate, count in fates.items()
    }
    note = "The lines after 'read' add up to it. Titles, headings and blank rows are not counted."
    table = pd.DataFrame({"Count": lines}, dtype=object)
    return tables.of_frame("What became of the rows and cells", "In the file", table, note)


def what_was_read(prepared: Prepared, settings: Settings) -> Section:
    reading = prepared.reading
    section = Section("What was read")
    n, p = prepared.rows.shape
    if reading.is_matrix:
        opening = f"A matrix of {p} variables, from {settings.n:,} observations"
    else:
        opening = f"{counted(n, 'row')} and {counted(p, 'column')}"
    if reading.sheet:
        opening += f", from the sheet '{reading.sheet}'"
    if reading.platform:
        opening += f", as exported from {reading.platform}"
    if (kept := len(prepared.kept(settings.missing))) < n:
        opening += f". The figures are for the {kept:,} rows without a gap"
    wording = reading.wording
    used = (f"'{name if name in wording else title}'" for name, title in prepared.titles.items())
    opening += f". The columns used are {listing(used, 200 if p <= 200 else 20)}."
    if settings.log:
        opening += (
            f" The figures are for the natural logarithms of {listing(settings.log, 40)}, except "
            "for values that are quoted from the file."
        )
    if settings.log1p:
        opening += " The figures are for log(x + 1) of each."
    section.add(
        opening,
        None if reading.is_matrix else _table_of(account(prepared, settings)),
        tables.wording(prepared),
        tables.codings(prepared),
        tables.left_out(reading.columns_left_out, rows_left_out(prepared, settings)),
    )
    return section
