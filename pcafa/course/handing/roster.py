"""The class list. Every cell stays text, so that an id such as 007 keeps its zeros."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from pcafa.course.handing.platforms import LearningPlatform, platform_of
from pcafa.course.key import DEFAULT_NAME
from pcafa.files.cells import grids, workbooks
from pcafa.files.cells.layout import distinct
from pcafa.files.cells.values import as_text
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, listing, quoted

MOST_STUDENTS = 10_000
# In lower case, without punctuation, and the likeliest first.
ID_HEADINGS = (
    "id",
    "student id",
    "studentid",
    "id number",
    "student number",
    "student no",
    "matriculation number",
    "sis user id",
    "user id",
    "username",
)
# What every file system accepts as the name of a folder. Ours begin with an underscore.
SAFE_ID = re.compile(r"[^\W_]([\w.@+' -]{0,58}[\w])?")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def folded(student: str) -> str:
    """Ids that differ only in case, or in how an accent is stored, share a folder on some disks."""
    return unicodedata.normalize("NFC", student).casefold()


def _id_column(row: list[str], asked: str | None) -> list[int]:
    """The columns with the likeliest of the headings that an id can have."""
    plain = [re.sub(r"[\W_]+", " ", folded(cell)).strip() for cell in row]
    wanted = ID_HEADINGS if asked is None else [re.sub(r"[\W_]+", " ", folded(asked)).strip()]
    heading = next((heading for heading in wanted if heading and heading in plain), None)
    return [j for j, cell in enumerate(plain) if cell == heading]


def _table(path: Path, encoding: str | None, asked: str | None) -> tuple[list[list[str]], int]:
    """The rows of the one sheet that has a column of ids, and the place of its header."""
    if workbooks.is_workbook(path):
        sheets = workbooks.worksheet_grids(path, None)
    else:
        sheets = [grids.text_grid(path, None, encoding, roster=True)]
    tables = [[[as_text(cell) for cell in row] for row in sheet.top] for sheet in sheets]
    found = [
        (rows, i) for rows in tables for i, row in enumerate(rows[:50]) if _id_column(row, asked)
    ]
    if not found:
        fullest = max((row for rows in tables for row in rows[:50]), key=grids.filled, default=[])
        raise InputError(
            f"{path.name} has no column named {asked or 'id'}. Name the one that identifies "
            "each student with ",
            Option("id"),
            f". There are {quoted(filter(None, fullest)) or 'none'}.",
        )
    if any(other is not found[0][0] for other, _ in found):
        raise InputError(f"Several sheets of {path.name} have an id column. Save one as CSV.")
    return found[0]


def read_roster(
    path: str | Path, encoding: str | None = None, id_column: str | None = None
) -> dict[str, dict[str, str]]:
    """Each student's id, and their row. The id is left out of that if its heading is plain `id`."""
    path = grids.existing_file(path)
    rows, heading = _table(path, encoding, id_column)
    given = rows[heading]
    platform = platform_of(rows[heading])
    column, *others = _id_column(given, id_column)
    has_gaps = any(any(row) and not any(row[column : column + 1]) for row in rows[heading + 1 :])
    if platform and platform.spare_id and id_column is None and has_gaps:
        column, *others = _id_column(given, platform.spare_id) or [column, *others]
    if others:
        raise InputError(
            f"{path.name} has {len(others) + 1} columns named {given[column]}. Rename all but one."
        )
    names = distinct(given, has_header=True)
    is_plain = folded(given[column]) == "id" and not platform
    lines: dict[str, list[int]] = defaultdict(list)
    students = {}
    for number, row in enumerate(rows[heading + 1 :], start=heading + 2):
        if not any(row) or (platform and _is_no_student(row, column, platform, is_first=not lines)):
            continue
        if any(row[len(given) :]):
            raise InputError(f"Row {number} of {path.name} has more cells than the header.")
        cells = row + [""] * (len(given) - len(row))
        student = unicodedata.normalize("NFC", cells[column])
        _check_id(student, number)
        lines[folded(student)].append(number)
        students[student] = {
            names[j]: cells[j]
            for j in range(len(given))
            if (j != column or not is_plain) and (given[j] or cells[j])
        }
    spelling = {folded(student): student for student in students}
    if repeats := [
        f"'{spelling[s]}' (rows {listing(at)})" for s, at in lines.items() if len(at) > 1
    ]:
        raise InputError(f"Duplicate id {listing(repeats)}. Letter case does not tell ids apart.")
    if not 0 < len(students) <= MOST_STUDENTS:
        raise InputError(f"{path.name} has {len(students):,} students, not 1 to {MOST_STUDENTS:,}.")
    return students


def _is_no_student(
    row: list[str], column: int, platform: LearningPlatform, *, is_first: bool
) -> bool:
    """Under its header Canvas has rows about the assignments, in the course's own language."""
    is_preamble = platform.has_points_row and is_first and not any(row[column : column + 1])
    names = [*row, ", ".join(row[:2])]  # the last name and the first may have a column each
    return is_preamble or any(folded(name) in platform.not_students for name in names)


def _check_id(student: str, row: int) -> None:
    if not student:
        raise InputError(
            f"Row {row} has no id. Give it one, or use another column with ", Option("id"), "."
        )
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
