"""A codebook applied to a sheet: the table, and an account of every cell. Nothing is decided."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcafa.files.cells.columns import Column
from pcafa.files.cells.values import excerpt, is_missing, number
from pcafa.files.draft.derived.equations import Equation
from pcafa.files.draft.drafting import Draft
from pcafa.files.entries import ANALYSE, GROUP, Codebook, Entry, Limits, resolved
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, listing, quoted
from pcafa.support.wording import counted

NO_VALUES = Note("no_values", "it has no values")
TITLE = Note("title", "a title or note above the data")


@dataclass(frozen=True)
class Account:
    """The `rows` and `columns` under the headings, and what became of the cells.

    `gaps` counts the cells that were made gaps, by what they held.
    """

    rows: int
    columns: int
    cells: dict[str, int]
    gaps: dict[str, int]


@dataclass(frozen=True)
class Reading:
    """The `numbers` to analyse, and the `others` as the file has them, by its rows' numbers."""

    numbers: pd.DataFrame
    others: pd.DataFrame
    entries: Codebook
    codings: dict[str, dict[str, float | None]]
    rows_left_out: dict[int, Note]
    account: Account
    equations: tuple[Equation, ...] = ()
    notes: tuple[Note, ...] = ()
    is_matrix: bool = False
    sheet: str | None = None
    platform: str | None = None

    def with_role(self, role: str) -> list[str]:
        return [name for name, entry in self.entries.items() if entry.role == role]

    @cached_property
    def columns_left_out(self) -> dict[str, Note]:
        return {name: entry.why for name, entry in self.entries.items() if entry.role != ANALYSE}

    @cached_property
    def wording(self) -> dict[str, str]:
        return {name: entry.wording for name, entry in self.entries.items() if entry.wording}

    @cached_property
    def limits(self) -> dict[str, Limits]:
        return {n: e.limits for n, e in self.entries.items() if e.limits and e.role == ANALYSE}

    @cached_property
    def keys(self) -> dict[str, list[str]]:
        """The codebook's scales, in the form that `scale_scores` takes."""
        keys: dict[str, list[str]] = {}
        for name, entry in self.entries.items():
            for scale in entry.scales if entry.role == ANALYSE else ():
                keys.setdefault(scale, []).append(f"-{name}" if entry.reverse else name)
        return keys


def applied(draft: Draft) -> Reading:
    sheet = draft.sheet
    rows = draft.sheet.body.index
    # A column with no heading and no cells is only spacing.
    entries = {
        name: entry
        for name, entry in draft.entries.items()
        if entry.why.kind != "empty" or sheet.declared[name].heading not in ("", f"x{name[1:]}")
    }
    numbers = {}
    others = {}
    recoded = 0
    gaps: Counter[str] = Counter()
    for name, entry in entries.items():
        column = sheet.columns[name]
        if entry.role == ANALYSE:
            found = resolved(column, entry)
            numbers[name] = found.values
            recoded += found.recoded
            gaps.update(found.gaps)
        elif entry.is_read:
            others[name] = resolved(column, entry).values
        elif entry.why.kind != "empty":
            others[name] = _shown(column, entry)
    if not numbers:
        reasons = listing(f"'{name}' is {entry.why}" for name, entry in entries.items())
        raise InputError(f"No column holds measurements: {reasons or 'the table is empty'}.")
    values = np.array(list(numbers.values())).T
    is_gap = np.isnan(values)
    left_out = {row: why for row, why in sheet.rows_left_out.items() if why.kind != "blank"}
    cells = {
        "taken as they stood": values.size - int(is_gap.sum()) - recoded,
        "recoded": recoded,
        "made gaps": gaps.total(),
        "empty": int(is_gap.sum()) - gaps.total(),
        "in columns left out": len(rows) * (len(entries) - len(numbers)),
        "in rows left out": len(left_out) * len(entries),
    }
    account = Account(len(rows) + len(left_out), len(entries), cells, _quotable(gaps))
    table = pd.DataFrame(values, rows, list(numbers), copy=False)
    aside = pd.DataFrame(others, rows)
    if sheet.is_matrix:
        table = table.loc[list(numbers)]
    elif (is_empty := is_gap.all(axis=1)).any():
        left_out |= dict.fromkeys(rows[is_empty].tolist(), NO_VALUES)
        table, aside = table[~is_empty], aside[~is_empty]
    return Reading(
        table,
        aside,
        entries,
        {
            name: coding
            for name in numbers
            if (coding := _coding(sheet.columns[name], entries[name]))
        },
        dict(sorted((dict.fromkeys(sheet.titles, TITLE) | left_out).items())),
        account,
        draft.equations,
        (*_hidden(draft), *_of_the_gaps(account), *draft.notes),
        sheet.is_matrix,
        sheet.grid.sheet if sheet.grid else None,
        sheet.platform.name if sheet.platform else None,
    )


def _shown(column: Column, entry: Entry) -> Any:
    """Text stays as it is, unless it names groups. A code for no answer is no label."""
    cells = pd.Series(column.shown())
    for text in entry.missing:
        if not column.counts or entry.role == GROUP:
            cells = cells.mask(column.cells_like(text), "" if cells.dtype.kind == "O" else None)
    return cells.array


def _coding(column: Column, entry: Entry) -> dict[str, float | None]:
    """What each answer in words counts as. A label follows the number that the file gives it."""
    if not entry.answers and not entry.missing:
        return {}
    codes = {label: column.with_label(code) for code, label in column.declared.labels.items()}
    gaps = [text for text in entry.missing if not is_missing(text) and not number(text)]
    return {
        codes.get(text, text): value
        for text, value in {**entry.answers, **dict.fromkeys(gaps)}.items()
    }


def _quotable(gaps: Counter[str]) -> dict[str, int]:
    """An answer that only one person gave may be in their own words."""
    counts = Counter[str]()
    for text, count in gaps.items():
        counts[text if count > 1 or number(text) else excerpt(text)] += count
    return dict(counts)


def _of_the_gaps(account: Account) -> list[Note]:
    each = (
        f"{text if number(text) else quoted([text])} ({counted(count, 'cell')})"
        for text, count in account.gaps.items()
    )
    return [Note("codes", f"These count as no answer: {listing(each)}.")] if account.gaps else []


def _hidden(draft: Draft) -> list[Note]:
    names = list(draft.entries)
    grid = draft.sheet.grid
    hidden = [names[j - 1] for j in (grid.hidden_columns if grid else ()) if j <= len(names)]
    if not (read := [f"'{name}'" for name in hidden if draft.entries[name].is_read]):
        return []
    return [
        Note("hidden", f"Columns that are hidden in the sheet were read: {listing(read, 100)}.")
    ]
