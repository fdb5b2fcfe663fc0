"""Reading a table of measurements from a file, with an account of everything left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcafa.core import Array
from pcafa.errors import InputError, check_choice, listing, quoted
from pcafa.progress import tracked
from pcafa.reading import grids, typed_files
from pcafa.reading.cells import as_text
from pcafa.reading.columns import decimal_mark, interpret, is_plain
from pcafa.reading.footers import find_notes
from pcafa.reading.grids import Grid
from pcafa.reading.layout import count_numbers, distinct, find_layout
from pcafa.reading.matrices import find_matrix
from pcafa.reading.summaries import Summaries, find_summaries, is_bare_label

MOST_BYTES = 4 * 2**30
MOST_COLUMNS = 20_000
MOST_CELLS_COMPARED = 10**6


@dataclass(frozen=True)
class Reading:
    """The `numbers` to analyse and the `labels` set aside, both by row number in the file."""

    numbers: pd.DataFrame
    labels: pd.DataFrame
    columns_left_out: dict[str, str]
    rows_left_out: dict[int, str]
    is_matrix: bool = False
    sheet: str | None = None
    notes: tuple[str, ...] = ()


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


def read_table(
    path: str | Path,
    *,
    columns: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    sheet: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    na: Sequence[str] = (),
) -> pd.DataFrame:
    """The numeric columns of a CSV, TSV, spaced text, xlsx, Parquet, SPSS or Stata file.

    Titles, notes and empty rows are skipped, and numbers may carry thousands separators, decimal
    commas, and per cent or currency signs. Identifiers, dates and text become the index, so that
    they are never analysed; `reset_index()` brings them back. `attrs["left_out"]` gives the reason
    for each. A correlation matrix or triangle comes back as a full square.

    `columns` and `exclude` choose columns by name, and `na` lists further spellings of a missing
    value. The other options are needed only when an error asks for them.
    """
    reading = read(path, Options(columns, exclude, sheet, header, sep, decimal, encoding, na))
    table = reading.numbers
    if not reading.is_matrix:
        labels = reading.labels
        table.index = (
            labels.set_index(list(labels)).index if labels.shape[1] else pd.RangeIndex(len(table))
        )
    rows = {f"row {row}": reason for row, reason in reading.rows_left_out.items()}
    table.attrs.update(left_out=reading.columns_left_out | rows, notes=reading.notes)
    return table


def read(path: str | Path, options: Options, most_columns: int = MOST_COLUMNS) -> Reading:
    path = grids.existing_file(path)
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path.name} is over 4 GB. Give pcafa.pca the rows in chunks instead.")
    if options.decimal is not None:
        check_choice("decimal", options.decimal, (".", ","))
    if options.sheet is not None and not grids.is_workbook(path):
        raise InputError(f"sheet= applies to workbooks, and {path.name} is not one.")
    if path.suffix.lower() in typed_files.SUFFIXES:
        table = typed_files.read_typed(path)
        given = [as_text(name) for name in table.columns]
        _check_width(path, len(options.columns or given), most_columns)
        return _sorted_out(table, given, True, options, options.decimal or ".", {})
    grid = _grid(path, options)
    width = max(map(grids.filled, grid.top), default=0) - len(options.exclude)
    _check_width(path, len(options.columns) if options.columns else width, most_columns)
    if (matrix := find_matrix(grid)) is not None:
        wanted = _wanted(list(matrix.columns), options)
        names = [name for name in wanted if wanted[name] is not False]
        left_out = {name: "not chosen" for name in wanted if name not in names}
        return Reading(matrix.loc[names, names], pd.DataFrame(), left_out, {}, True, grid.sheet)
    return _from_grid(grid, options)


def _check_width(path: Path, width: int, most: int) -> None:
    if width > most + 10:  # a few of them may be labels; the analysis has the exact count
        raise InputError(
            f"{path.name} has {width:,} columns, and the limit is {most:,}. "
            "Choose some with columns=."
        )


def _grid(path: Path, options: Options) -> Grid:
    if not grids.is_workbook(path):
        return grids.text_grid(path, options.sep, options.encoding)
    sheets = grids.worksheet_grids(path, options.sheet)
    tables = [s for s in sheets if sum(count_numbers(row) > 1 for row in s.top[:200]) > 2]
    if len(tables) > 1:
        named = quoted(sheet.sheet for sheet in tables)
        raise InputError(f"The sheets {named} all hold tables. Choose one with sheet=.")
    return (tables or sheets)[0]


def _from_grid(grid: Grid, options: Options) -> Reading:
    layout = find_layout(grid, options.header)
    names, top = distinct(layout.names, layout.has_header), grid.top[layout.start :]
    cells = (
        (name, layout.start + i + 1, cell)
        for i, row in enumerate(top[: 1 + 200_000 // len(names)])
        for name, cell in zip(names, row, strict=False)
    )
    decimal = options.decimal or decimal_mark(cells, grid.separator)
    plain = [
        j
        for j in range(0 if grid.whole else len(names))
        if is_plain((row[j] for row in top if j < len(row)), decimal)
    ]
    body = grid.body(layout.start, len(names), plain, decimal)
    skipped = {i + 1: "a title or note above the data" for i in layout.above}
    if footer := find_notes(body):
        body, skipped = body.drop(list(footer)), skipped | footer
    given = layout.names if layout.has_header else names
    return _sorted_out(body, given, layout.has_header, options, decimal, skipped, grid.sheet)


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


def _wanted(names: list[str], options: Options) -> dict[str, bool | None]:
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


def _sorted_out(
    body: pd.DataFrame,
    given: list[str],
    has_header: bool,
    options: Options,
    decimal: str,
    skipped: dict[int, str],
    sheet: str | None = None,
) -> Reading:
    names = distinct(given, has_header)
    missing = frozenset(str(word).strip().casefold() for word in as_list(options.na))
    wanted = _wanted(names, options)
    summaries = _summaries(body, given, list(wanted.values()), decimal, missing)
    notes = tuple(
        f"Row {body.index[i]} is labelled '{label}', but its values do not summarise the other "
        "rows, so it was kept."
        for i, label in summaries.doubtful.items()
    )
    if dropped := {int(body.index[i]): reason for i, reason in summaries.found.items()}:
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
        elif column.reason != "empty":
            labels[name], left_out[name] = column.labels, column.reason or "not chosen"
            has_label |= (column.labels.notna() & (column.labels != "")).to_numpy()
        elif has_header and given[j]:
            left_out[name] = "empty"
    if not numbers:
        reasons = listing(f"'{name}' is {reason}" for name, reason in left_out.items())
        raise InputError(f"No column holds measurements: {reasons or 'the table is empty'}.")
    table = pd.DataFrame(numbers, body.index, copy=False)
    aside = pd.DataFrame(labels, body.index)
    if (blank := table.isna().all(axis=1).to_numpy()).any():
        skipped = skipped | dict.fromkeys(
            body.index[blank & has_label].tolist(), "it has no values"
        )
        table, aside = table[~blank], aside[~blank]
    return Reading(table, aside, left_out, dict(sorted(skipped.items())), False, sheet, notes)
