"""Learning platforms: how their class lists look, and the gradebook that each can import."""

from collections.abc import Collection, Mapping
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
