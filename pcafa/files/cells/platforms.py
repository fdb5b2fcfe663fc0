"""The exports of survey platforms. Each platform is one row of `PLATFORMS`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import pandas as pd

from pcafa.files.cells.columns import Declared
from pcafa.files.cells.grids import Grid, filled
from pcafa.files.cells.layout import Layout, column_names, count_numbers
from pcafa.files.cells.values import as_text
from pcafa.support.kinds import NoteKind
from pcafa.support.messages import Note

MOST_HEADING_ROWS = 3
MOST_TITLES = 8
MOST_EXPORTED = 16_384  # columns, as many as a spreadsheet has
NOTHING = "(?!)"
OWN_KINDS: tuple[NoteKind, ...] = ("platform", "response_id", "status")
# Qualtrics's own name for a question or a score, whatever its author called it.
IMPORT_ID = re.compile(r"""\{.ImportId.: ?.((QID|SC_)[^"']*)""")
Headings = tuple[list[str], list[str]]  # the names, and the wording


def _one_row(first: list[str], second: list[str]) -> Headings:
    return first, [""] * len(first)


def _name_over_wording(first: list[str], second: list[str]) -> Headings:
    return first, second


def _question_over_parts(first: list[str], second: list[str]) -> Headings:
    """A question is written once, over the first of its columns."""
    names = []
    question = ""
    for above, part in zip(first, second, strict=True):
        question = above or question
        is_whole = part.casefold() in ("", "response", "open-ended response")
        names.append((above if not part else question) if is_whole else f"{question} - {part}")
    return names, [""] * len(names)


@dataclass(frozen=True)
class Platform:
    """The patterns match whole headings or cells, in any letter case.

    An export is known by two headings that match `marks`. It has a second row of headings if the
    cells under those marks match `below`, and more down to a row that matches `closing`.

    `own` matches the platform's columns wherever they stand. `beside` matches those that a question
    could be named too, and counts only in an unbroken run with them. `statuses` has a heading, and
    the cells that show it to be the platform's. `trials` has one, and the cells that mark a row as
    no real response. `missing` matches the platform's codes for no answer.
    """

    name: str
    marks: str
    own: str
    beside: str = NOTHING
    response_id: str = NOTHING
    first: str = ".*"
    below: str | None = None
    closing: str | None = None
    headings: Callable[[list[str], list[str]], Headings] = _one_row
    statuses: tuple[str, str] = (NOTHING, NOTHING)
    trials: tuple[str, str] = (NOTHING, NOTHING)
    missing: str = NOTHING


_QUALTRICS = (
    r"recorded ?date|response(id|set)|duration.{1,2}in.seconds.?|"
    r"location ?(latitude|longitude|accuracy)|distribution ?channel|user ?language"
)
_LIMESURVEY = r"(submitdate|lastpage|startlanguage)(\. .+)?|date submitted|last page|start language"
_SOSCI = r"questnnr|time_(sum|rsi)|lastdata|maxpage|missrel|deg_(miss|time)|q_viewer|mailsent"
_PSYTOOLKIT = r"time_(start|end|total)|client_start|psy_group|endcode"
_REDCAP = r"(record|study|participant)[ _]id|redcap_\w+|complete\?|event name|survey timestamp"
PLATFORMS = (
    Platform(
        "SurveyMonkey",
        marks=r"(respondent|collector)[ _]?id|(open-ended )?response",
        own=r"(respondent|collector)[ _]?id|(start|end) ?date|date_(created|modified)|"
        r"(ip|email)[ _]address|(first|last)[ _]?name|custom[ _](data )?\d*",
        response_id=r"respondent[ _]?id",
        below=r"|(open-ended )?response",
        headings=_question_over_parts,
    ),
    Platform(
        "LimeSurvey",
        marks=_LIMESURVEY,
        own=rf"{_LIMESURVEY}|interviewtime|total time|grouptime\d+|(group|question) time: .*",
        beside=r"(id|seed|token|startdate|datestamp|ipaddr|refurl|(?-i:\S+Time))(\. .+)?|"
        r"response id|access code|date (started|last action)|ip address|referrer url",
        response_id=r"id(\. .+)?|response id",
        missing="-oth-",
    ),
    Platform(
        "Qualtrics",
        marks=rf"startdate|{_QUALTRICS}",
        own=rf"{_QUALTRICS}|(start|end) ?date|ip ?address|recipient ?(\w+ ?name|email)|sc0|"
        r"external ?(data ?)?reference|"
        r"q_\w*(recaptcha|relevantid|ballot|duplicate|terminate|totalduration|url|lang)\w*|"
        r".*_(first.click|last.click|page.submit|click.count|nps_group|(?-i:DO|DO_.+))|"
        r"(?!(?-i:QID))\w*\d_text|\w*\d_(browser|version|os|operating.system|resolution)|"
        r"timing ?- ?(first|last|page|click) \w+",
        beside=r"status|response (type|id)|progress|finished|duration|name|emailaddress",
        response_id=r"response ?id",
        below=r"\D*",
        closing=r"\{.importid.*",
        headings=_name_over_wording,
        trials=("status|response type", r".*(preview|test|spam).*|1|2|8|9|12|17|40"),
    ),
    Platform(
        "SoSci Survey",
        marks=_SOSCI,
        own=rf"{_SOSCI}|time\d{{3}}|degrade",
        beside=r"case|serial|ref|mode|language|started|status|finished|lastpage|missing",
        response_id="case",
        below=r"\D*[a-z] [a-z(].*",
        headings=_name_over_wording,
        trials=("mode", "admin|debug"),
        missing="-9|-8",
    ),
    Platform(
        "PsyToolkit",
        marks=_PSYTOOLKIT,
        own=rf"participant|{_PSYTOOLKIT}",
        beside="country",
        response_id="participant",
        first="participant",
    ),
    Platform(
        "REDCap",
        marks=rf"{_REDCAP}|\w+_complete",
        own=rf"{_REDCAP}|\w+_timestamp|survey identifier|repeat (instrument|instance)|"
        r"data access group",
        response_id=r"(record|study|participant)[ _]id",
        statuses=(r"\w+_complete", r"|0|2|(in)?complete"),
        missing=r"(.* \()?(?-i:NI|INV|UNK|NASK|ASKU|NAV|MSK|NA|NAVU|NP|QS|QI|TRC|UNC|DER|PINF|NINF|"
        r"OTH)\)?|no information|unknown|asked but unknown|temporarily unavailable",
    ),
    Platform(
        "Microsoft Forms",
        marks=r"(start|completion|last modified) time",
        own=r"(start|completion|last modified) time|total points|quiz feedback|grade posted time|"
        r"(points|feedback) - .*",
        beside="id|email|name|language",
        response_id="id",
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
    """`marks` has the platform's own name for each column, or else the column's heading."""

    platform: Platform
    layout: Layout
    wording: list[str]
    marks: list[str]


def matches(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(pattern, text, re.IGNORECASE))


def platform_of(headings: list[str]) -> Platform | None:
    """For a file with no rows of headings, such as an SPSS export."""
    for platform in PLATFORMS:
        is_marked = sum(matches(platform.marks, heading) for heading in headings) > 1
        if is_marked and matches(platform.first, headings[0]):
            return platform
    return None


def old_style_marks(headings: list[str], wording: list[str]) -> list[str]:
    """Qualtrics once named its own columns V1 to V10, and its timings like questions."""
    return [
        text if re.fullmatch(r"V\d+", name) or matches(r"timing ?-.*", text) else name
        for name, text in zip(headings, wording, strict=True)
    ]


def with_own_columns(
    platform: Platform | None, declared: list[Declared], marks: list[str], cells: pd.DataFrame
) -> list[Declared]:
    """The platform's columns get a reason to be set aside, whose kind says what they hold."""
    if platform is None:
        return declared
    is_own = [matches(platform.own, mark) for mark in marks]
    folded = [mark.casefold() for mark in marks]
    could_be = [
        is_own[j] or (matches(platform.beside, mark) and folded.index(mark.casefold()) == j)
        for j, mark in enumerate(marks)
    ]
    for is_run, places in groupby(range(len(marks)), could_be.__getitem__):
        run = list(places)
        if is_run and any(is_own[j] for j in run):
            is_own[run[0] : run[-1] + 1] = [True] * len(run)
    marked = list(declared)
    for j, mark in enumerate(marks):
        if matches(platform.statuses[0], mark):
            texts = cells.iloc[:2_000, j].dropna().map(as_text)
            is_own[j] = sum(not matches(platform.statuses[1], t) for t in texts) <= len(texts) / 10
        if is_own[j]:
            kind: NoteKind = "platform"
            if matches(platform.response_id, mark):
                kind = "response_id"
            elif matches(platform.trials[0], mark):
                kind = "status"
            marked[j] = replace(declared[j], aside=Note(kind, f"recorded by {platform.name}"))
    return marked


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
    if width > MOST_EXPORTED:
        return None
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
        marks = old_style_marks(names, wording)
        for j, cell in enumerate(rows[count - 1] if count > 1 else []):
            if found := IMPORT_ID.match(cell):
                # 'Other' has a box for text, which belongs to its question but is no answer to it.
                marks[j] = names[j] if re.search(r"\d_\d+_TEXT$", names[j]) else found[1]
                marks[j] = "SC0" if found[2] == "SC_" else marks[j]
        above = [i for i in range(places[0]) if filled(grid.top[i])]
        return Export(platform, Layout(start, names, True, above), wording, marks)
    return None


def _count_headings(platform: Platform, rows: list[list[str]]) -> int:
    """0 if these are not the platform's."""
    if filled(rows[0]) < filled(rows[1]) / 2 and not any(
        matches(platform.marks, c) for c in rows[0]
    ):
        return 0  # a title
    for place, row in enumerate(rows[1:MOST_HEADING_ROWS] if platform.closing else [], start=2):
        if sum(matches(str(platform.closing), cell) for cell in row) > filled(row) / 2:
            return place
    looked_at = rows[: 1 if platform.below is None else 2]
    marked = [
        j
        for j, cells in enumerate(zip(*looked_at, strict=True))
        if any(matches(platform.marks, cell) for cell in cells)
    ]
    if len(marked) < 2 or not matches(platform.first, rows[0][0]):
        return 0

    def is_heading(row: list[str]) -> bool:
        return platform.below is not None and all(matches(platform.below, row[j]) for j in marked)

    is_unlike_data = not is_heading(rows[-1]) or not any(
        rows[1][j] == rows[-1][j] != "" for j in marked
    )
    has_numbers = any(re.fullmatch(r"[-\d.,]+", cell) for cell in rows[1][: max(marked)])
    return 2 if is_heading(rows[1]) and is_unlike_data and not has_numbers else 1
