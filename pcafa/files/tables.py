"""Reading a table of measurements from a file, with an account of everything left out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pcafa.files.cells import grids, typed_files, workbooks
from pcafa.files.cells.columns import decimal_mark, is_plain
from pcafa.files.cells.grids import Grid
from pcafa.files.cells.layout import count_numbers, distinct, find_layout
from pcafa.files.cells.matrices import DIAGONALS, find_matrix
from pcafa.files.cells.platforms import find_export, own_columns
from pcafa.files.cells.values import as_text
from pcafa.files.options import Options, Reading
from pcafa.files.rows.footers import find_notes
from pcafa.files.sorting import MANY_COLUMNS, NOT_CHOSEN
from pcafa.files.surveys import Body, interpreted, with_answers_as_numbers
from pcafa.files.transposing import transposed
from pcafa.files.value_labels import apply_labels
from pcafa.support.checks import check_choice
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing, quoted

MOST_BYTES = 4 * 2**30
MOST_COLUMNS = 100_000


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
    levels: Sequence[str] | Sequence[Sequence[str]] = (),
    keep_codes: bool = False,
    diagonal: str | None = None,
    transpose: bool = False,
) -> pd.DataFrame:
    """The numeric columns of a CSV, TSV, spaced text, workbook, Parquet, SPSS or Stata file.

    Titles, notes, totals and empty rows are skipped, and numbers may carry thousands separators,
    decimal commas, and per cent or currency signs. Identifiers, dates and text become the index,
    so that they are never analysed; `reset_index()` brings them back. Without any, the rows are
    counted from 0; but if some were skipped from among them, the index is named "row" and holds
    each one's number in the file, as the report's scores do. A correlation or covariance
    matrix, whole or as a triangle, comes back as a full square.

    A survey platform's own columns join the index, and so do labelled categories. Answers in words
    become 1, 2, 3 and so on, and "don't know" a gap. `levels` lists the answers of any other scale,
    lowest first, or several such lists. Among ratings, a code such as 9 beside 1 to 5 is a gap,
    unless `keep_codes`. `attrs["labels"]` has the questions' wording, and `attrs["codings"]` what
    each answer to each column counts as.

    `attrs["left_out"]` gives the reason for each column and row that was set aside, and
    `attrs["notes"]` anything else to know, such as the hidden rows of a worksheet.

    `columns` and `exclude` choose columns by name, by a range such as "Q1:Q20", or by a pattern
    such as "Q5_*". `na` lists further spellings of a missing value.
    `transpose` is for a file with a variable in each row and an observation in each column;
    `columns` and `exclude` still mean the file's columns.
    The other options are needed only when an error asks for them.
    """
    reading = read(
        path,
        Options(
            columns,
            exclude,
            sheet,
            header,
            sep,
            decimal,
            encoding,
            na,
            levels,
            keep_codes,
            diagonal,
            transpose,
        ),
    )
    table = reading.numbers
    if reading.labels.shape[1]:
        table.index = reading.labels.set_index(list(reading.labels)).index
    elif not reading.is_matrix:
        table.index = table.index.rename("row") if reading.skips_rows else pd.RangeIndex(len(table))
    rows = {f"row {row}": reason for row, reason in reading.rows_left_out.items()}
    left_out = {name: str(why) for name, why in (reading.columns_left_out | rows).items()}
    table.attrs.update(left_out=left_out, notes=tuple(map(str, reading.notes)))
    table.attrs["labels"] = {name: text for name, text in reading.wording.items() if name in table}
    table.attrs["codings"] = {
        name: dict(coding.values) for coding in reading.codings for name in coding.columns
    }
    return table


def read(path: str | Path, options: Options) -> Reading:
    if options.transpose:  # a column then mixes variables, so it has no scale to be outside
        reading = transposed(_as_it_stands(path, replace(options, keep_codes=True)))
    else:
        reading = _as_it_stands(path, options)
    if (p := reading.numbers.shape[1]) > MOST_COLUMNS:
        raise InputError(f"There are {p:,} variables, and the limit is {MOST_COLUMNS:,}.")
    return reading


def _as_it_stands(path: str | Path, options: Options) -> Reading:
    path = grids.existing_file(path)
    if path.stat().st_size > MOST_BYTES:
        raise InputError(
            f"{path.name} is over 4 GB. In Python, pcafa.pca can take the rows in chunks."
        )
    if options.decimal is not None:
        check_choice("decimal", options.decimal, (".", ","))
    if options.diagonal is not None:
        check_choice("diagonal", options.diagonal, DIAGONALS)
    if options.sheet is not None and not workbooks.is_workbook(path):
        raise InputError(
            Option("sheet"), f" applies to workbooks, and {path.name} is not one.", kind="option"
        )
    if path.suffix.lower() in typed_files.SUFFIXES:
        typed = typed_files.read_typed(path)
        _check_width(path, len(options.columns or typed.table.columns))
        return _from_typed(typed, options)
    grid = _grid(path, options)
    width = max(map(grids.filled, grid.top), default=0) - len(options.exclude)
    if grid.unsaved and not _holds_numbers(grid):
        raise workbooks.unsaved_formulas(grid, list(grid.unsaved))
    _check_width(path, len(options.columns) if options.columns else width)
    if (matrix := find_matrix(grid, options.diagonal)) is not None:
        wanted = options.wanted(list(matrix.columns))
        names = [name for name in wanted if wanted[name] is not False]
        left_out = {name: NOT_CHOSEN for name in wanted if name not in names}
        return Reading(matrix.loc[names, names], pd.DataFrame(), left_out, {}, True, grid.sheet)
    return _from_grid(grid, options)


def _check_width(path: Path, width: int) -> None:
    if width > MOST_COLUMNS + 10:  # a few of them may be labels; the analysis has the exact count
        raise InputError(
            f"{path.name} has {width:,} columns, and the limit is {MOST_COLUMNS:,}. Choose some "
            "with ",
            Option("columns"),
            ".",
        )


def _grid(path: Path, options: Options) -> Grid:
    if not workbooks.is_workbook(path):
        return grids.text_grid(path, options.sep, options.encoding)
    sheets = workbooks.worksheet_grids(path, options.sheet)
    tables = [
        s
        for s in sheets
        if _holds_numbers(with_answers_as_numbers(s, options)) or len(s.unsaved) > 10
    ]
    if len(tables) > 1:
        named = quoted(sheet.sheet for sheet in tables)
        raise InputError(
            f"The sheets {named} all hold tables. Choose one with ", Option("sheet"), "."
        )
    return (tables or sheets)[0]


def _holds_numbers(grid: Grid) -> bool:
    return sum(count_numbers(row) > 1 for row in grid.top[:200]) > 2


def _from_typed(typed: typed_files.Typed, options: Options) -> Reading:
    given = [as_text(name) for name in typed.table.columns]
    names, (platform, own) = distinct(given, True), own_columns(given)
    wanted = options.wanted(names)
    wanted |= {name: False for name in own if not wanted[name]}
    table, codings, categories = apply_labels(
        typed.table.set_axis(names, axis="columns"), typed.value_labels, typed.ordinal, wanted
    )
    body = Body(
        table,
        given,
        decimal=options.decimal or ".",
        platform=platform,
        aside={**categories, **own},
        wording={name: as_text(text) for name, text in typed.wording.items() if text},
        codings=codings,
    )
    return interpreted(body, options)


def _from_grid(grid: Grid, options: Options) -> Reading:
    export = None if options.header is False else find_export(grid)
    layout = (
        export.layout
        if export
        else find_layout(with_answers_as_numbers(grid, options), options.header, grid)
    )
    names, top = distinct(layout.names, layout.has_header), grid.top[layout.start :]
    own = (
        {n: export.reason for n, is_own in zip(names, export.is_own, strict=True) if is_own}
        if export
        else {}
    )
    cells = (
        (name, layout.start + i + 1, cell)
        for i, row in enumerate(top[: 1 + 200_000 // len(names)])
        for name, cell in zip(names, row, strict=False)
        if name not in own
    )
    decimal = options.decimal or decimal_mark(cells, grid.separator)
    is_large = not grid.whole or (len(names) > MANY_COLUMNS and grid.separator is not None)
    plain = [
        j
        for j in range(len(names) * is_large)
        if is_plain((row[j] for row in top if j < len(row)), decimal)
    ]
    body = grid.body(layout.start, len(names), plain, decimal)
    skipped = {i + 1: Note("title", "a title or note above the data") for i in layout.above}
    if unwanted := find_notes(body) | (export.trial_rows(body) if export else {}):
        body, skipped = body.drop(list(unwanted)), skipped | unwanted
    found = Body(
        body,
        layout.names if layout.has_header else names,
        layout.has_header,
        decimal,
        skipped,
        export.platform.name if export else None,
        own,
        dict(zip(names, export.wording, strict=True)) if export else {},
    )
    reading = interpreted(found, options)
    _refuse_unsaved(grid, reading, options.wanted(names), layout.start)
    notes = (*_hidden(grid, reading, names), *reading.notes)
    return replace(reading, sheet=grid.sheet, notes=notes)


def _refuse_unsaved(
    grid: Grid, reading: Reading, wanted: dict[str, bool | None], start: int
) -> None:
    """A formula with no stored value looks like a gap, so it may stand only where none matters."""
    columns = {
        j
        for j, name in enumerate(wanted, start=1)
        if wanted[name] is not False and name not in reading.labels
    }
    aside = {row for row, why in reading.rows_left_out.items() if why.kind != "no_values"}
    if cells := [(i, j) for i, j in grid.unsaved if i > start and i not in aside and j in columns]:
        raise workbooks.unsaved_formulas(grid, cells)


def _hidden(grid: Grid, reading: Reading, names: list[str]) -> list[Note]:
    hidden = [names[j - 1] for j in grid.hidden_columns if j <= len(names)]
    notes = []
    if columns := [f"'{name}'" for name in hidden if name in reading.numbers]:
        notes.append(
            Note(
                "hidden",
                f"Columns that are hidden in the sheet were read: {listing(columns, most=100)}.",
            )
        )
    if rows := [row for row in grid.hidden_rows if row in reading.numbers.index]:
        notes.append(
            Note(
                "hidden",
                "Rows that are hidden in the sheet, perhaps by a filter, were read: "
                f"{listing(rows, most=100)}.",
            )
        )
    return notes
