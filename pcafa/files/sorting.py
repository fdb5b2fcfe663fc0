"""Sorting the body of a table into measurements, labels, and rows that are not observations."""

from typing import Any

import numpy as np
import pandas as pd

from pcafa.core import Array, Indices
from pcafa.files.cells.columns import EMPTY, Column, interpret, reason_for
from pcafa.files.codings import MOST_ANSWERS
from pcafa.files.options import Reading
from pcafa.files.rows.summaries import Summaries, find_summaries, is_bare_label
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, listing
from pcafa.support.progress import tracked

MOST_CELLS_COMPARED = 10**6
MANY_COLUMNS = 500  # from which bare numbers are read in bulk, however few the rows
NO_VALUES = Note("no_values", "it has no values")
NOT_CHOSEN = Note("not_chosen", "not chosen")


def _summaries(
    body: pd.DataFrame,
    headings: list[str],
    wanted: list[bool | None],
    decimal: str,
    missing: frozenset[str],
) -> Summaries:
    """A first, lenient look at the columns, since a row of totals can spoil the strict one."""
    most = max(MOST_CELLS_COMPARED // max(len(body), 1), 8)
    measured: list[Array] = []
    texts, apart, filled = [], np.zeros(len(body), dtype=bool), np.zeros(len(body), dtype=bool)
    for j, (heading, dtype) in enumerate(zip(headings, body.dtypes, strict=True)):
        if dtype.kind in "fiu" and len(measured) == min(most, 40):
            continue
        cells = body.iloc[:, j].reset_index(drop=True)
        column = interpret(heading, heading or "x" * j, cells, decimal, missing, False)
        words = column.labels if cells.dtype.kind == "O" else pd.Series(dtype=object)
        if column.numbers is not None:
            filled |= ~np.isnan(column.numbers)
            words = words[np.isnan(column.numbers)[words.index] & (words != "")]
            apart[words.index[words.map(is_bare_label).astype(bool)]] = True
            if not column.reason and wanted[j] is not False and len(measured) < min(most, 40):
                measured.append(np.where(np.abs(column.numbers) < 1e100, column.numbers, np.nan))
        texts += [words[words != ""]] if len(words) else []
    if not measured:
        return Summaries({}, {})
    if filled.mean() > 0.6:  # in a double-spaced file, every row follows an empty one
        apart[1:] |= ~filled[:-1]
    return find_summaries(np.column_stack(measured), texts, apart)


def _leniently(
    name: str, heading: str, cells: "pd.Series[Any]", decimal: str, missing: frozenset[str]
) -> Column:
    """A survey's open question, such as age, gets answers like 'twenty'. It is set aside."""
    try:
        return interpret(name, heading, cells, decimal, missing, None)
    except InputError:
        column = interpret(name, heading, cells, decimal, missing, False)
        if column.numbers is None or np.nanmedian(column.numbers) <= MOST_ANSWERS:
            raise
        row = column.labels.index[np.isnan(column.numbers) & (column.labels != "")][0]
        return column._replace(reason=Note("mixed", f"numbers mixed with text, as in row {row}"))


def _in_bulk(body: pd.DataFrame, places: Indices) -> dict[int, Array]:
    """Columns of finite numbers, which need not each be made a Series."""
    columns = body.iloc[:, places].to_numpy(dtype=float, na_value=np.nan).T
    are_finite = ~np.isinf(columns).any(axis=1)
    return {int(places[j]): columns[j] for j in np.flatnonzero(are_finite)}


def sorted_out(
    body: pd.DataFrame,
    given: list[str],
    has_header: bool,
    wanted: dict[str, bool | None],
    missing: frozenset[str],
    decimal: str,
    skipped: dict[int, Note],
    *,
    is_lenient: bool,
) -> Reading:
    """`wanted` has the columns' names, in order, and `given` their headings in the file."""
    names = list(wanted)
    summaries = _summaries(body, given, list(wanted.values()), decimal, missing)
    notes = tuple(
        Note(
            "doubtful_row",
            f"Row {body.index[i]} is labelled '{label}', but its values do not summarise the other "
            "rows, so it was kept.",
        )
        for i, label in summaries.doubtful.items()
    )
    if dropped := {
        int(body.index[i]): Note("summary", reason) for i, reason in summaries.found.items()
    }:
        body, skipped = body.drop(list(dropped)), skipped | dropped
    numbers: dict[str, Any] = {}
    labels: dict[str, pd.Series[Any]] = {}
    left_out = {}
    has_label = np.zeros(len(body), dtype=bool)
    kinds = np.array([dtype in (np.float64, np.int64) for dtype in body.dtypes])
    in_bulk = (
        _in_bulk(body, np.flatnonzero(kinds)) if kinds.sum() > MANY_COLUMNS and not missing else {}
    )
    for j, name in enumerate(tracked(names, "Checking the columns")):
        if (
            j in in_bulk
            and j
            and wanted[name] is not False
            and not reason_for(name, in_bulk[j], False)
        ):
            numbers[name] = in_bulk[j]
            continue
        # Only a first column without a heading is taken for a saved index.
        heading = name if numbers or labels else given[j]
        if is_lenient and wanted[name] is None:
            column = _leniently(name, heading, body.iloc[:, j], decimal, missing)
        else:
            column = interpret(name, heading, body.iloc[:, j], decimal, missing, wanted[name])
        if wanted[name] and column.numbers is None:
            raise InputError(f"Column '{name}' cannot be analysed: it is {column.reason}.")
        if wanted[name] or (wanted[name] is None and not column.reason):
            numbers[name] = column.numbers
        elif column.reason is not EMPTY:
            labels[name], left_out[name] = column.labels, column.reason or NOT_CHOSEN
            has_label |= (column.labels.notna() & (column.labels != "")).to_numpy()
        elif has_header and given[j]:
            left_out[name] = EMPTY
    if not numbers:
        reasons = listing(f"'{name}' is {reason}" for name, reason in left_out.items())
        raise InputError(
            f"No column holds measurements: {reasons or 'the table is empty'}.",
            kind="no_measurements",
        )
    table = pd.DataFrame(numbers, body.index, copy=bool(in_bulk))  # a copy joins them in one block
    aside = pd.DataFrame(labels, body.index)
    if (blank := table.isna().all(axis=1).to_numpy()).any():
        skipped = skipped | dict.fromkeys(body.index[blank & has_label].tolist(), NO_VALUES)
        table, aside = table[~blank], aside[~blank]
    return Reading(table, aside, left_out, dict(sorted(skipped.items())), notes=notes)
