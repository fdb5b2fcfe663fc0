"""Learning platforms: how their class lists look, and the gradebook that each can import."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import pandas as pd


class Platform(NamedTuple):
    """All the headings are in lower case."""

    name: str
    signs: frozenset[str]  # the headings that show a class list to be its own
    identifying: tuple[str, ...]  # those that its import needs or allows. Other grades stay out
    not_students: tuple[str, ...] = ()  # names on the list that are nobody's
    has_points_row: bool = False  # without one, a new column of marks is out of 100
    names: frozenset[str] = frozenset()  # if there are any, one of these headings is needed too
    spare_id: str = ""  # for a list in which some students have no id


PLATFORMS = (
    Platform(
        "canvas",
        frozenset({"id", "section"}),
        (
            "student",
            "lastname",
            "firstname",
            "id",
            "sis user id",
            "sis login id",
            "integration id",
            "section",
        ),
        not_students=("student, test", "test student"),
        has_points_row=True,
        names=frozenset({"student", "lastname"}),
    ),
    Platform(
        "moodle",
        frozenset({"first name", "email address"}),
        ("first name", "last name", "surname", "id number", "username", "email address"),
        spare_id="email address",
    ),
)


def platform_of(headings: Collection[str]) -> Platform | None:
    lower = {heading.casefold() for heading in headings}
    fitting = (p for p in PLATFORMS if p.signs <= lower and (not p.names or p.names & lower))
    return next(fitting, None)


def uploader(file: Path) -> tuple[str, str] | None:
    """The name and the number that a platform's download puts on a file, or on its folder."""
    moodle = (re.match(r"(.+?)_(\d+)_assignsubmission_", part) for part in file.parts)
    canvas = re.match(r"(\w+?)(?:_LATE)?_(\d+)_\d+_.", file.name)
    found = next(filter(None, moodle), canvas)
    return (found[1], found[2]) if found else None


def students_called(name: str, number: str, details: Mapping[str, Mapping[str, str]]) -> list[str]:
    """Canvas's number is the id in its class list. Moodle's is in no list, so there names count."""
    numbered, named = [], []
    for student, row in details.items():
        fields = {heading.casefold(): cell for heading, cell in row.items()}
        if (platform := platform_of(row)) and platform.has_points_row and fields["id"] == number:
            numbered.append(student)
        names = [
            cell for heading, cell in fields.items() if "name" in heading or heading == "student"
        ]
        spellings = [*names, *map("".join, permutations(names, 2))]
        spellings += ["".join(cell.split()[::-1]) for cell in names]
        if _letters(name) in map(_letters, spellings):
            named.append(student)
    return numbered or named


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def import_table(
    platform: Platform,
    details: Mapping[str, Mapping[str, str]],
    totals: Mapping[str, int | None],
    title: str,
    possible: int,
) -> pd.DataFrame:
    """The class list's own identifying columns, and one new column of marks."""
    marks: dict[str, object] = {student: "" if t is None else t for student, t in totals.items()}
    if not platform.has_points_row:
        title += " %"
        marks |= {s: f"{100 * t / possible:.4g}" for s, t in totals.items() if t is not None}
    rows: list[dict[str, object]] = [
        {name: cell for name, cell in row.items() if name.casefold() in platform.identifying}
        | {title: marks[student]}
        for student, row in details.items()
    ]
    if platform.has_points_row:
        rows.insert(
            0,
            dict.fromkeys(rows[0], "") | {next(iter(rows[0])): "Points Possible", title: possible},
        )
    return pd.DataFrame(rows).fillna("")
