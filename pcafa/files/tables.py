"""From a file to its draft codebook, and from that to a table."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from pcafa.files import questions, stored
from pcafa.files.applying import Reading, applied
from pcafa.files.cells.grids import Grid
from pcafa.files.cells.sheets import MOST_COLUMNS, sheet_of, sources
from pcafa.files.draft.drafting import Draft, drafted
from pcafa.files.options import Options, Purpose
from pcafa.files.transposing import transposed
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, Part, quoted, worded

MOST_SHEETS_TRIED = 4


def read_table(
    path: str | Path,
    *,
    columns: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    codebook: str | Path | pd.DataFrame | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    na: Sequence[str] = (),
    levels: Sequence[str] | Sequence[Sequence[str]] = (),
    below_limit: float | None = None,
    keep_codes: bool = False,
    keep_rows: Sequence[int | str] = (),
    diagonal: str | None = None,
    transpose: bool = False,
) -> pd.DataFrame:
    """The numeric columns of a CSV, TSV, spaced text, workbook, Parquet, SPSS or Stata file.

    What the file declares is obeyed, what is plain is done and recorded, and what is doubtful
    raises one `InputError` with all the questions. `codebook` answers them, and overrules anything
    else: it is a path or a DataFrame, as `pcafa.codebook` drafts it. The other options are later
    edits to it. Without one, every column of numbers is kept, background and totals included.

    Titles, notes, totals, previews and empty rows are skipped, unless `keep_rows` has their numbers
    or is "all". Numbers may carry thousands separators, decimal commas, and per cent or currency
    signs. A correlation or covariance matrix, whole or as a triangle, comes back as a full square.

    The columns that are not analysed become the index, apart from those in `exclude`;
    `reset_index()` brings them back. Without any, the rows are counted from 0; but if some were
    skipped from among them, the index is named "row" and holds each one's number in the file.

    Answers in words become 1, 2, 3 and so on, and "don't know" a gap. `levels` lists the answers of
    any other scale, lowest first, or several such lists. `na` lists further spellings of a missing
    value. A code such as 9 beside 1 to 5 is a gap, unless `keep_codes`. A cell such as "<0.5"
    counts as `below_limit` times its limit.

    `columns` and `exclude` choose columns by name, by a range such as "Q1:Q20", or by a pattern
    such as "Q5_*". `transpose` is for a file with a variable in each row; `columns`, `exclude` and
    the codebook still mean the file's columns. The other options are needed only when an error
    asks for them.

    `attrs` records the reading: "left_out", the reason for each column and row that was set aside;
    "labels", the questions' wording; "codings", what each answer counts as; "limits", the ends of
    each rating; "keys", the codebook's scales, as `scale_scores` takes them; "cells", how many were
    recoded, made gaps and so on; and "notes", anything else to know.
    """
    options = Options(**{name: value for name, value in locals().items() if name != "path"})
    reading = read(path, options)
    table = reading.numbers
    labels = [name for name in reading.others if reading.entries[str(name)].why.kind != "excluded"]
    if labels and not reading.is_matrix:
        table.index = reading.others.set_index(labels).index
    elif not reading.is_matrix:
        skips_rows = len(table) and table.index[-1] - table.index[0] >= len(table)
        table.index = table.index.rename("row") if skips_rows else pd.RangeIndex(len(table))
    rows = {f"row {row}": reason for row, reason in reading.rows_left_out.items()}
    table.attrs = {
        "left_out": {name: str(why) for name, why in (reading.columns_left_out | rows).items()},
        "labels": {name: text for name, text in reading.wording.items() if name in table},
        "codings": reading.codings,
        "limits": reading.limits,
        "keys": reading.keys,
        "cells": reading.account.cells,
        "notes": tuple(map(str, reading.notes)),
    }
    return table


def codebook(path: str | Path, **options: object) -> pd.DataFrame:
    """A draft of how the report would read a file, with a row for each column. Nothing is changed.

    The fields are `column`, `wording`, `role`, `answers`, `missing`, `scale`, `reverse` and `why`.
    The role is "analyse", "id", "group" or "ignore", or "?" where a question is open, which `why`
    then asks. `attrs["questions"]` lists them all, with any about the file's layout. Edit the
    table, and pass it to `read_table` as `codebook`. The `options` are those of `read_table`.

    >>> from pcafa.datasets import path
    >>> codebook(path("staff_survey")).set_index("column").loc["Q4_1", "answers"]
    'Never=1; Rarely=2; Sometimes=3; Often=4; Always=5'
    """
    draft = draft_of(path, Options(**options), Purpose())  # type: ignore[arg-type]
    table = stored.as_table(draft.entries)
    table.attrs["questions"] = tuple(map(worded, questions.questions_of(draft)))
    return table


def draft_of(path: str | Path, options: Options, purpose: Purpose | None) -> Draft:
    found = sources(Path(path), options)
    if len(found) > 1:
        raise _which_sheet([each for each in found if isinstance(each, Grid)], options, purpose)
    return drafted(sheet_of(found[0], options), options, purpose)


def _which_sheet(grids: list[Grid], options: Options, purpose: Purpose | None) -> InputError:
    """With the questions that each would raise, so that none comes as a second refusal."""
    named = quoted(grid.sheet for grid in grids)
    asked: list[tuple[Part, ...]] = [
        (f"The sheets {named} all hold tables. Choose one with ", Option("sheet"), ".")
    ]
    for grid in grids[:MOST_SHEETS_TRIED]:
        with suppress(InputError):  # it may not be the sheet that the options are meant for
            draft = drafted(sheet_of(grid, options), options, purpose)
            own = questions.questions_of(draft, questions.A_SCREEN // len(grids))
            asked += [(f"Sheet '{grid.sheet}': ", *question) for question in own]
    while len(worded(questions.numbered(asked))) > questions.A_SCREEN and len(asked) > 1:
        asked.pop()  # those of the last sheets, which are seldom the data
    return InputError(*questions.numbered(asked), kind="questions")


def read(path: str | Path, options: Options, purpose: Purpose | None = None) -> Reading:
    draft = draft_of(path, options, purpose)
    if asked := questions.message(draft):
        raise InputError(*asked, kind="questions")
    reading = applied(draft)
    if options.transpose:
        reading = transposed(reading, drop_constants=purpose is not None)
    if (p := reading.numbers.shape[1]) > MOST_COLUMNS:
        raise InputError(f"There are {p:,} variables, and the limit is {MOST_COLUMNS:,}.")
    return reading
