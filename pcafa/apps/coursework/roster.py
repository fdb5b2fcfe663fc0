"""The class list. Every cell stays text, so that an id such as 007 keeps its zeros."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from pcafa.apps.coursework.key import DEFAULT_NAME
from pcafa.reading import grids, workbooks
from pcafa.reading.cells import as_text
from pcafa.reading.layout import distinct
from pcafa.support.errors import InputError
from pcafa.support.messages import listing

MOST_STUDENTS = 10_000
# What every file system accepts as the name of a folder. Ours begin with an underscore.
SAFE_ID = re.compile(r"[^\W_]([\w.@+' -]{0,58}[\w])?")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def folded(student: str) -> str:
    """Ids that differ only in case, or in how an accent is stored, share a folder on some disks."""
    return unicodedata.normalize("NFC", student).casefold()


def read_roster(path: str | Path, encoding: str | None = None) -> dict[str, dict[str, str]]:
    """Each student's id, and the other columns of their row."""
    path = grids.existing_file(path)
    if workbooks.is_workbook(path):
        sheets = workbooks.worksheet_grids(path, None)
    else:
        sheets = [grids.text_grid(path, None, encoding, roster=True)]
    tables = [[[as_text(cell) for cell in row] for row in sheet.top] for sheet in sheets]
    found = [
        (rows, i) for rows in tables for i, row in enumerate(rows[:50]) if "id" in map(folded, row)
    ]
    if not found:
        raise InputError(f"{path.name} needs a column named id.")
    rows, heading = found[0]
    if any(other is not rows for other, _ in found):
        raise InputError(f"Several sheets of {path.name} have an id column. Save one as CSV.")
    given = rows[heading]
    if (count := list(map(folded, given)).count("id")) > 1:
        raise InputError(f"{path.name} has {count} columns named id. Rename all but one.")
    column, names = list(map(folded, given)).index("id"), distinct(given, has_header=True)
    lines: dict[str, list[int]] = defaultdict(list)
    students = {}
    for number, row in enumerate(rows[heading + 1 :], start=heading + 2):
        if not any(row):
            continue
        if any(row[len(given) :]):
            raise InputError(f"Row {number} of {path.name} has more cells than the header.")
        cells = row + [""] * (len(given) - len(row))
        student = unicodedata.normalize("NFC", cells[column])
        _check_id(student, number)
        lines[folded(student)].append(number)
        students[student] = {
            names[j]: cells[j] for j in range(len(given)) if j != column and (given[j] or cells[j])
        }
    spelling = {folded(student): student for student in students}
    if repeats := [
        f"'{spelling[s]}' (rows {listing(at)})" for s, at in lines.items() if len(at) > 1
    ]:
        raise InputError(f"Duplicate id {listing(repeats)}. Letter case does not tell ids apart.")
    if not 0 < len(students) <= MOST_STUDENTS:
        raise InputError(f"{path.name} has {len(students):,} students, not 1 to {MOST_STUDENTS:,}.")
    return students


def _check_id(student: str, row: int) -> None:
    if not student:
        raise InputError(f"Row {row} has no id.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student):
        raise InputError(
            f"The id '{student}' in row {row} lost its digits in Excel. Format the column as text."
        )
    if (
        not SAFE_ID.fullmatch(student)
        or WINDOWS_DEVICE.fullmatch(student)
        or folded(student) == DEFAULT_NAME
    ):
        raise InputError(
            f"The id {student!r} in row {row} is not safe as the name of a folder. Use up to 60 "
            "letters and digits, with . _ - or @ between them."
        )
