"""A file of any format as a sheet: its rows of cells, and what it declares about its columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from pcafa.files.cells import grids, typed_files, workbooks
from pcafa.files.cells.columns import Column, Declared, decimal_mark, is_plain, parsed
from pcafa.files.cells.grids import Grid
from pcafa.files.cells.layout import distinct, find_layout, holds_a_table
from pcafa.files.cells.matrices import DIAGONALS, find_matrix
from pcafa.files.cells.platforms import (
    Platform,
    find_export,
    old_style_marks,
    platform_of,
    with_own_columns,
)
from pcafa.files.cells.values import LABELLED_STEP, as_text
from pcafa.files.options import Options
from pcafa.numerics import Array
from pcafa.support.checks import check_choice
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option
from pcafa.support.progress import tracked

MOST_BYTES = 4 * 2**30
MOST_COLUMNS = 100_000
MANY_COLUMNS = 500  # from which bare numbers are read in bulk, however few the rows


@dataclass(frozen=True)
class Sheet:
    """The `body` is indexed by the rows' numbers in the file. `questions` are about its layout."""

    body: pd.DataFrame
    declared: Mapping[str, Declared]
    decimal: str = "."
    platform: Platform | None = None
    grid: Grid | None = None
    titles: tuple[int, ...] = ()
    is_matrix: bool = False
    has_steps: bool = False
    questions: tuple[Note, ...] = ()
    rows_left_out: Mapping[int, Note] = field(default_factory=dict)

    @cached_property
    def columns(self) -> dict[str, Column]:
        cells: dict[int, Array] = {}
        if self.body.shape[1] > MANY_COLUMNS:  # a Series for each would be slow
            for kind in (np.float64, np.int64):
                places = np.flatnonzero(self.body.dtypes == kind)
                cells |= dict(zip(places, self.body.iloc[:, places].to_numpy().T, strict=True))
        columns = {}
        for j, name in enumerate(tracked(list(self.declared), "Checking the columns")):
            own = cells[j] if j in cells else self.body.iloc[:, j].array
            columns[name] = parsed(name, self.declared[name], own, self.decimal, self.has_steps)
        return columns

    def without(self, rows: Mapping[int, Note]) -> "Sheet":
        if not rows:
            return self
        left_out = {**self.rows_left_out, **rows}
        return replace(self, body=self.body.drop(list(rows)), rows_left_out=left_out)


def sources(path: Path, options: Options) -> list[Grid] | list[typed_files.Typed]:
    """The tables that a file holds. Only a workbook can have several."""
    if grids.existing_file(path).stat().st_size > MOST_BYTES:
        raise InputError(
            f"{path.name} is over 4 GB. In Python, pcafa.pca can take the rows in chunks."
        )
    if options.decimal is not None:
        check_choice("decimal", options.decimal, (".", ","))
    if options.diagonal is not None:
        check_choice("diagonal", options.diagonal, DIAGONALS)
    if workbooks.is_workbook(path):
        sheets = workbooks.worksheet_grids(path, options.sheet)
        return [s for s in sheets if holds_a_table(s) or len(s.unsaved) > 10] or sheets[:1]
    if options.sheet is not None:
        raise InputError(
            Option("sheet"), f" applies to workbooks, and {path.name} is not one.", kind="option"
        )
    if path.suffix.lower() in typed_files.SUFFIXES:
        return [typed_files.read_typed(path)]
    return [grids.text_grid(path, options.sep, options.encoding)]


def sheet_of(source: Grid | typed_files.Typed, options: Options) -> Sheet:
    if not isinstance(source, Grid):
        _check_width(len(source.declared), options)
        headings = [each.heading for each in source.declared]
        marks = old_style_marks(headings, [each.wording for each in source.declared])
        platform = platform_of(marks)
        marked = with_own_columns(platform, source.declared, marks, source.table)
        declared = dict(zip(distinct(headings, has_header=True), marked, strict=True))
        return Sheet(source.table, declared, options.decimal or ".", platform)
    if source.unsaved and not holds_a_table(source):
        raise InputError(workbooks.unsaved_formulas(list(source.unsaved)))
    _check_width(max(map(grids.filled, source.top), default=0), options)
    if (matrix := find_matrix(source, options.diagonal)) is not None:
        return Sheet(
            matrix, {name: Declared(name) for name in matrix.columns}, grid=source, is_matrix=True
        )
    return _of_a_grid(source, options)


def _check_width(width: int, options: Options) -> None:
    # A few of them may be labels. The exact count is checked once the table is made.
    if not options.columns and width - len(options.exclude) > MOST_COLUMNS + 10:
        raise InputError(
            f"There are {width:,} columns, and the limit is {MOST_COLUMNS:,}. Choose some with ",
            Option("columns"),
            ".",
        )


def _of_a_grid(grid: Grid, options: Options) -> Sheet:
    export = None if options.header is False else find_export(grid)
    layout = export.layout if export else find_layout(grid, options.header)
    names = distinct(layout.names, layout.has_header)
    top = grid.top[layout.start :]
    declared = [Declared(heading) for heading in (layout.names if layout.has_header else names)]
    if export:
        declared = list(map(Declared, layout.names, export.wording))
        some = pd.DataFrame([row + [""] * (len(names) - len(row)) for row in top], dtype=object)
        declared = with_own_columns(export.platform, declared, export.marks, some)
    sample = [
        (name, layout.start + i + 1, cell)
        for i, row in enumerate(top[: 1 + 200_000 // len(names)])
        for name, about, cell in zip(names, declared, row, strict=False)
        if not about.aside
    ]
    decimal, in_doubt = (options.decimal, "") if options.decimal else decimal_mark(sample)
    questions = list(layout.questions)
    if in_doubt and grid.separator != ",":
        asked = f"{in_doubt} could have decimals or thousands. Name the decimal mark: "
        marks = Option("decimal", "."), " or ", Option("decimal", ",")
        questions.append(Note("decimal", asked, *marks, "."))
    plain = []
    if not grid.whole or (len(names) > MANY_COLUMNS and grid.separator is not None):
        plain = [
            j for j in range(len(names)) if is_plain((r[j] for r in top if j < len(r)), decimal)
        ]
    return Sheet(
        grid.body(layout.start, len(names), plain, decimal),
        dict(zip(names, declared, strict=True)),
        decimal,
        export.platform if export else None,
        grid,
        tuple(i + 1 for i in layout.above),
        has_steps=any(LABELLED_STEP.match(str(cell)) for *_, cell in sample[:20_000]),
        questions=tuple(questions),
    )


def as_texts(path: Path, separator: str | None = None) -> list[pd.DataFrame]:
    """Each sheet of a small file, such as a codebook, with every cell as text."""
    if workbooks.is_workbook(grids.existing_file(path)):
        found = workbooks.worksheet_grids(path, None)
    else:
        found = [grids.text_grid(path, separator, None, roster=True)]
    bodies = (grid.body(0, max(map(len, grid.top), default=0), (), ".") for grid in found)
    return [body.map(as_text).astype(object) for body in bodies]
