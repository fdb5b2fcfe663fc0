"""The exports of survey platforms. Each platform is one row of `PLATFORMS`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from pcafa.files.cells.grids import Grid, filled
from pcafa.files.cells.layout import Layout, column_names, count_numbers
from pcafa.files.cells.values import as_text
from pcafa.support.messages import Note

MOST_HEADING_ROWS = 3
MOST_TITLES = 8
Headings = tuple[list[str], list[str]]  # the names, and the wording


def _one_row(first: list[str], second: list[str]) -> Headings:
    return first, [""] * len(first)


def _name_over_wording(first: list[str], second: list[str]) -> Headings:
    return first, second


def _question_over_parts(first: list[str], second: list[str]) -> Headings:
    """A question is written once, over the first of its columns."""
    names, question = [], ""
    for above, part in zip(first, second, strict=True):
        question = above or question
        is_whole = part.casefold() in ("", "response", "open-ended response")
        names.append((above if not part else question) if is_whole else f"{question} - {part}")
    return names, [""] * len(names)


@dataclass(frozen=True)
class Platform:
    """The patterns match whole headings, in any letter case.

    An export is known by two headings that match `marks`. It has a second row of headings if the
    cells under those marks match `below`, and more down to a row that matches `closing`. `own`
    matches the platform's columns, and `trials` the cells that mark a row as no real response.
    """

    name: str
    marks: str
    own: str
    first: str = ".*"
    below: str | None = None
    closing: str | None = None
    headings: Callable[[list[str], list[str]], Headings] = _one_row
    trials: dict[str, str] = field(default_factory=dict)


_QUALTRICS = (
    r"(start|end|recorded) ?date|response ?(id|set)|progress|duration.{1,2}in.seconds.?|"
    r"finished|location ?(latitude|longitude|accuracy)|distribution ?channel|user ?language|"
    r"ip ?address"
)
PLATFORMS = (
    Platform(
        "SurveyMonkey",
        marks=r"(respondent|collector)[ _]?id|(open-ended )?response",
        own=r"(respondent|collector)[ _]?id|(start|end) ?date|date_(created|modified)|"
        r"(ip|email)[ _]address|(first|last)[ _]?name|custom[ _](data )?\d*",
        below=r"|(open-ended )?response",
        headings=_question_over_parts,
    ),
    Platform(
        "Qualtrics",
        marks=r"startdate|recordeddate|responseid|responseset|duration.{1,2}in.seconds.?|"
        r"location(latitude|longitude)|distributionchannel|userlanguage",
        own=rf"{_QUALTRICS}|status|response type|recipient ?(\w+ ?name|email)|sc\d+|"
        r"external ?(data ?)?reference|"
        r"q_\w*(recaptcha|relevantid|ballot|duplicate|terminate|totalduration|url|lang)\w*|"
        r".*_(first.click|last.click|page.submit|click.count|text|nps_group|do|do_.+|browser|"
        r"version|operating.system|resolution)|timing ?- ?(first|last|page|click) \w+",
        below=r"\D*",
        closing=r"\{.importid.*",
        headings=_name_over_wording,
        trials={"status": "survey preview|survey test|spam|1|2|8|9|12|17"},
    ),
    Platform(
        "REDCap",
        marks=r"(record|study|participant)[ _]id|redcap_\w+|\w+_complete|complete\?|"
        r"event name|survey timestamp",
        own=r"(record|study|participant)[ _]id|redcap_\w+|\w+_(complete|timestamp)|complete\?|"
        r"event name|survey (timestamp|identifier)|repeat (instrument|instance)|data access group",
    ),
    Platform(
        "Microsoft Forms",
        marks=r"(start|completion|last modified) time",
        own=r"id|(start|completion|last modified) time|email|name|language|total points|"
        r"quiz feedback|grade posted time|(points|feedback) - .*",
        first="id",
    ),
    Platform(
        "Google Forms",
        marks=r"timestamp|email address|username|.+\?|\S+ .+ \[.+\]|(\S+ ){4,}\S+",
        own=r"timestamp|email address|username|total score|.* \[(score|feedback)\]",
        first="timestamp",
    ),
)


class Export(NamedTuple):
    """`wording` and `is_own` have an entry for each column."""

    platform: Platform
    layout: Layout
    wording: list[str]
    is_own: list[bool]

    @property
    def reason(self) -> Note:
        return Note("platform", f"recorded by {self.platform.name}")

    def trial_rows(self, body: pd.DataFrame) -> dict[int, Note]:
        """Previews and tests. If there is nothing else, they are what the user wants to try."""
        found: dict[int, Note] = {}
        for j, name in enumerate(self.layout.names):
            if pattern := self.platform.trials.get(name.casefold()):
                is_trial = (
                    body.iloc[:, j].map(as_text).astype(object).str.fullmatch(pattern, case=False)
                )
                if is_trial.mean() < 0.5:
                    why = Note("trial", f"a preview, a test or spam, by its '{name}'")
                    found |= dict.fromkeys(body.index[is_trial.astype(bool)].tolist(), why)
        return found


def _matches(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(pattern, text, re.IGNORECASE))


def own_columns(names: list[str]) -> tuple[str | None, dict[str, Note]]:
    """The platform and its columns, for a file with no rows of headings, such as an SPSS export."""
    for platform in PLATFORMS:
        if (
            _matches(platform.first, "".join(names[:1]))
            and sum(_matches(platform.marks, n) for n in names) > 1
        ):
            why = Note("platform", f"recorded by {platform.name}")
            return platform.name, {name: why for name in names if _matches(platform.own, name)}
    return None, {}


def find_export(grid: Grid) -> Export | None:
    """Its headings may stand under a few rows of titles."""
    filled_rows = [i for i, row in enumerate(grid.top[:50]) if filled(row)]
    for skipped in range(min(MOST_TITLES, len(filled_rows) - MOST_HEADING_ROWS)):
        if found := _export_at(grid, filled_rows[skipped:]):
            return found
        if count_numbers(grid.top[filled_rows[skipped]]) > 1:
            break
    return None


def _export_at(grid: Grid, places: list[int]) -> Export | None:
    width = max((len(grid.top[i]) for i in places[:MOST_HEADING_ROWS]), default=0)
    rows = [
        [*map(as_text, grid.top[i][:width]), *[""] * (width - len(grid.top[i]))]
        for i in places[: MOST_HEADING_ROWS + 1]
    ]
    for platform in PLATFORMS if filled(rows[0]) > 1 else ():
        if (count := _count_headings(platform, rows)) == 0:
            continue
        second = rows[1] if count > 1 and not rows[1][0].startswith("{") else [""] * width
        names, wording = platform.headings(rows[0], second)
        start = places[count - 1] + 1
        names = column_names(grid, names, start)
        wording = (wording + [""] * len(names))[: len(names)]
        is_own = [
            _matches(platform.own, name)
            or (_matches(platform.own, text) and _matches(r"v\d+|q.*", name))
            for name, text in zip(names, wording, strict=True)
        ]
        above = [i for i in range(places[0]) if filled(grid.top[i])]
        return Export(platform, Layout(start, names, True, above), wording, is_own)
    return None


def _count_headings(platform: Platform, rows: list[list[str]]) -> int:
    """0 if these are not the platform's."""
    if filled(rows[0]) < filled(rows[1]) / 2 and not any(
        _matches(platform.marks, c) for c in rows[0]
    ):
        return 0  # a title
    for place, row in enumerate(rows[1:MOST_HEADING_ROWS] if platform.closing else [], start=2):
        if sum(_matches(str(platform.closing), cell) for cell in row) > filled(row) / 2:
            return place
    looked_at = rows[: 1 if platform.below is None else 2]
    marked = [
        j
        for j, cells in enumerate(zip(*looked_at, strict=True))
        if any(_matches(platform.marks, cell) for cell in cells)
    ]
    if len(marked) < 2 or not _matches(platform.first, rows[0][0]):
        return 0

    def is_heading(row: list[str]) -> bool:
        return platform.below is not None and all(_matches(platform.below, row[j]) for j in marked)

    is_unlike_data = not is_heading(rows[-1]) or not any(
        rows[1][j] == rows[-1][j] != "" for j in marked
    )
    has_numbers = any(re.fullmatch(r"[-\d.,]+", cell) for cell in rows[1][: max(marked)])
    return 2 if is_heading(rows[1]) and is_unlike_data and not has_numbers else 1
