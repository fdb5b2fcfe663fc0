"""Learning platforms: how their class lists look, and the gradebook that each can import."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import permutations
from pathlib import PurePosixPath
from typing import NamedTuple

import pandas as pd

from pcafa.support.messages import quoted

# As each platform names what it puts in a download. Moodle's is a folder, or the start of a name.
CANVAS_FILE = re.compile(
    r"(?P<name>\w+?)(?:_LATE)?_(?P<number>\d+)_"
    r"(?:(?P<serial>\d{1,18})_(?=.)|(?=(text|link)\.html$))"
)
CANVAS_ANONYMOUS = re.compile(r"(?P<name>(?:LATE_)?anon)_(?P<number>[^_]+)_(?P<serial>\d{1,18})_")
MOODLE_PART = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_(?:file_)?")


class LearningPlatform(NamedTuple):
    """All the headings are in lower case."""

    name: str
    signs: frozenset[str]  # the headings that show a class list to be its own
    identifying: tuple[str, ...]  # those that its import needs or allows. Other grades stay out
    not_students: tuple[str, ...] = ()  # names on the list that are nobody's
    has_points_row: bool = False  # without one, a new column of marks is out of 100
    names: frozenset[str] = frozenset()  # if there are any, one of these headings is needed too
    spare_id: str = ""  # for a list in which some students have no id


PLATFORMS = (
    LearningPlatform(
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
    LearningPlatform(
        "moodle",
        frozenset({"first name", "email address"}),
        ("first name", "last name", "surname", "id number", "username", "email address"),
        spare_id="email address",
    ),
)


def platform_of(headings: Collection[str]) -> LearningPlatform | None:
    lower = {heading.casefold() for heading in headings}
    fitting = (p for p in PLATFORMS if p.signs <= lower and (not p.names or p.names & lower))
    return next(fitting, None)


class Uploader(NamedTuple):
    """Who sent a `file`. Canvas also gives each file a `serial` number, in the order of arrival."""

    name: str
    number: str
    file: str
    serial: int


def uploader(path: PurePosixPath) -> Uploader | None:
    """What a platform's download says of a file, in its name or in that of its folder."""
    found = next(filter(None, map(MOODLE_PART.match, path.parts[:-1])), None)
    if found:
        return Uploader(found["name"], found["number"], path.name, 0)
    # The student chooses what follows the platform's part, so the match that ends first counts.
    matches = (form.match(path.name) for form in (MOODLE_PART, CANVAS_ANONYMOUS, CANVAS_FILE))
    if not (found := min(filter(None, matches), key=lambda m: m.end("number"), default=None)):
        return None
    serial = int(found.groupdict().get("serial") or 0)
    return Uploader(found["name"], found["number"], path.name[found.end() :], serial)


def with_known_ids(
    students: dict[str, dict[str, str]], known: Mapping[str, Mapping[str, str]]
) -> dict[str, dict[str, str]]:
    """A newer list may go by the spare id where the first did not. Nobody's id changes for that."""
    spares = Counter(map(_spare_id, students.values()))
    ids = {_spare_id(row): student for student, row in known.items()}
    renamed = {}
    for student, row in students.items():
        spare = _spare_id(row)
        is_known = spare and spares[spare] == 1 and spare in ids and ids[spare] not in students
        renamed[ids[spare] if is_known else student] = row
    return renamed


def _spare_id(row: Mapping[str, str]) -> str:
    platform = platform_of(row)
    fields = {heading.casefold(): cell.casefold() for heading, cell in row.items()}
    return fields[platform.spare_id] if platform and platform.spare_id else ""


def students_called(sender: Uploader, details: Mapping[str, Mapping[str, str]]) -> list[str]:
    """Canvas's number is the id in its class list. Moodle's is in no list, so there names count."""
    numbered = []
    named = []
    for student, row in details.items():
        fields = {heading.casefold(): cell for heading, cell in row.items()}
        platform = platform_of(row)
        if platform and platform.has_points_row and fields["id"] == sender.number:
            numbered.append(student)
        names = [
            cell for heading, cell in fields.items() if "name" in heading or heading == "student"
        ]
        spellings = [*names, *map("".join, permutations(names, 2))]
        spellings += ["".join(cell.split()[::-1]) for cell in names]
        if _letters(sender.name) in map(_letters, spellings):
            named.append(student)
    return numbered or named


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def why_not_imported(details: Mapping[str, Mapping[str, str]]) -> str:
    """Empty if every student has a place in some platform's gradebook."""
    others = [student for student, row in details.items() if not platform_of(row)]
    if not others:
        return ""
    if len(others) < len(details):
        return (
            f"The platform's gradebook leaves out {quoted(others)}, who came from a class list "
            "without its columns. Enter those marks by hand."
        )
    return (
        "No gradebook for Canvas or Moodle was written, because the class list lacks their "
        "columns: Student, ID and Section for Canvas, or First name and Email address for Moodle. "
        "For one, run pcafa assign again on this folder with the platform's own list, naming with "
        "--id its column that has the same ids, and then grade again."
    )


def import_table(
    platform: LearningPlatform,
    details: Mapping[str, Mapping[str, str]],
    totals: Mapping[str, int | None],
    title: str,
    possible: int,
) -> pd.DataFrame:
    """The class list's own identifying columns, and one new column of marks.

    A student with no mark has no row: a blank would erase an earlier mark, or count as a zero.
    """
    table = pd.DataFrame(list(details.values()), list(details)).fillna("")
    table = table[[name for name in table.columns if name.casefold() in platform.identifying]]
    marks = {student: total for student in details if (total := totals[student]) is not None}
    table = table.loc[list(marks)]
    if not platform.has_points_row:
        shares = [f"{100 * total / possible:.4g}" for total in marks.values()]
        return table.assign(**{f"{title} %": shares}).reset_index(drop=True)
    points = dict.fromkeys(table.columns, "") | {table.columns[0]: "Points Possible"}
    table = pd.concat([pd.DataFrame([points]), table], ignore_index=True)
    return table.assign(**{title: [possible, *marks.values()]})
