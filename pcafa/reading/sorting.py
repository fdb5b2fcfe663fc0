"""Sorting the body of a table into measurements, labels, and rows that are not observations."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from pcafa.core import Array
from pcafa.reading.columns import EMPTY, interpret
from pcafa.reading.layout import distinct
from pcafa.reading.summaries import Summaries, find_summaries, is_bare_label
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, listing, quoted
from pcafa.support.progress import tracked

MOST_CELLS_COMPARED = 10**6
NO_VALUES = Note("no_values", "it has no values")
NOT_CHOSEN = Note("not_chosen", "not chosen")


@dataclass(frozen=True)
class Reading:
    """The `numbers` to analyse and the `labels` set aside, both by row number in the file."""

    numbers: pd.DataFrame
    labels: pd.DataFrame
    columns_left_out: dict[str, Note]
    rows_left_out: dict[int, Note]
    is_matrix: bool = False
    sheet: str | None = None
    notes: tuple[Note, ...] = ()

    @property
    def skips_rows(self) -> bool:
        """Whether a row's place in the table no longer tells its place in the file."""
        rows = self.numbers.index
        return bool(len(rows) and rows[-1] - rows[0] >= len(rows))


@dataclass(frozen=True)
class Options:
    columns: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    sheet: str | None = None
    header: bool | None = None
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    na: Sequence[str] = ()


def find_name(name: str, names: Sequence[str]) -> str:
    """The column that a user means, whatever the letter case."""
    alike = [other for other in names if other.casefold() == str(name).strip().casefold()]
    if name in names or len(alike) == 1:
        return name if name in names else alike[0]
    close = get_close_matches(str(name), names)
    hint = f"Did you mean {quoted(close[:1])}?" if close else f"The columns are {quoted(names)}."
    raise InputError(f"There is no column '{name}'. {hint}")


def as_list(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def wanted_columns(names: list[str], options: Options) -> dict[str, bool | None]:
    """True for a column that was asked for, False for one ruled out, and None if undecided."""
    wanted: dict[str, bool | None] = dict.fromkeys(
        names, None if options.columns is None else False
    )
    wanted |= {find_name(name, names): True for name in as_list(options.columns or ())}
    return wanted | {find_name(name, names): False for name in as_list(options.exclude)}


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
    for j, heading in enumerate(headings):
        cells = body.iloc[:, j].reset_index(drop=True)
        if cells.dtype.kind in "fiu" and len(measured) == min(most, 40):
            continue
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


def sorted_out(
    body: pd.DataFrame,
    given: list[str],
    has_header: bool,
    options: Options,
    decimal: str,
    skipped: dict[int, Note],
    sheet: str | None = None,
) -> Reading:
    names = distinct(given, has_header)
    missing = frozenset(str(word).strip().casefold() for word in as_list(options.na))
    wanted = wanted_columns(names, options)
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
    for j, name in enumerate(tracked(names, "Checking the columns")):
        # Only a first column without a heading is taken for a saved index.
        heading = name if numbers or labels else given[j]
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
        raise InputError(f"No column holds measurements: {reasons or 'the table is empty'}.")
    table = pd.DataFrame(numbers, body.index, copy=False)
    aside = pd.DataFrame(labels, body.index)
    if (blank := table.isna().all(axis=1).to_numpy()).any():
        skipped = skipped | dict.fromkeys(body.index[blank & has_label].tolist(), NO_VALUES)
        table, aside = table[~blank], aside[~blank]
    return Reading(table, aside, left_out, dict(sorted(skipped.items())), False, sheet, notes)
