"""A codebook as a table that a user edits, `pcafa-codebook` 1. docs/formats.md describes it."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pcafa.files.cells.grids import SEPARATORS
from pcafa.files.cells.sheets import Sheet, as_texts
from pcafa.files.cells.values import (
    BEYOND_A_LIMIT,
    as_text,
    normalised,
    number,
    span_of,
    typed_value,
)
from pcafa.files.draft.codes import MOST_DIFFERENT
from pcafa.files.draft.evidence import declared_gaps
from pcafa.files.draft.strays import check_gaps, examples, stray_cells
from pcafa.files.draft.vocabulary import are_degrees
from pcafa.files.entries import (
    ANALYSE,
    GROUP,
    ID,
    IGNORE,
    OPEN,
    Codebook,
    Entry,
    Limits,
    Question,
    resolved,
)
from pcafa.files.options import Options
from pcafa.files.selection import find_name
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Wording, in_python, worded

FORMAT = "pcafa-codebook"
VERSION = 1
SIGNATURE = f"{FORMAT} {VERSION}"  # the heading of an empty last column
FIELDS = ("column", "wording", "role", "answers", "missing", "scale", "reverse", "why")
ROLES = {"analyze": ANALYSE} | {role: role for role in (ANALYSE, ID, GROUP, IGNORE, OPEN)}
YES = ("yes", "y", "true", "1", "x", "r", "reverse", "reversed")
NO = ("", "no", "n", "false", "0")
MOST_FAULTS = 8
RANGE = re.compile(r"^(-?\d+) ?(-|to|…) ?(-?\d+)$")
ADD_A_ROW = ("Add a row with its role.",)
GIVE_A_ROLE = ("Fill in the row, and change its role from '?' to 'analyse' or 'ignore'.",)


class Line(NamedTuple):
    """A row of a codebook: its number, and the fields that the codebook has."""

    row: int
    fields: dict[str, str]


def as_table(entries: Codebook, wording: Wording = in_python) -> pd.DataFrame:
    rows = []
    for entry in entries.values():
        asked = (
            f"{q.fact[0].upper()}{q.fact[1:]}. {worded(q.remedy, wording)}" for q in entry.questions
        )
        is_text = not entry.is_read and entry.why.kind in ("text", "identifier", "excluded")
        is_text &= not (
            len(entry.answers) > 2 and entry.why.kind == "text" and are_degrees(list(entry.answers))
        )
        is_text |= not entry.is_read and len(entry.answers) > MOST_DIFFERENT
        rows.append(
            (
                entry.column,
                entry.wording,
                OPEN if entry.is_open else entry.role,
                "" if is_text else _answers_of(entry),
                "" if is_text else _joined(entry.missing),
                _joined(entry.scales),
                "yes" if entry.reverse else "",
                " ".join(asked) if entry.is_open else str(entry.why),
            )
        )
    return pd.DataFrame(rows, columns=list(FIELDS), dtype=object)


def _answers_of(entry: Entry) -> str:
    pairs = [f"{text}={OPEN if v is None else as_text(v)}" for text, v in entry.answers.items()]
    low, high = entry.limits or (0, 0)
    if low < high and (len(pairs) <= high - low or entry.limits != _ends(entry)):
        pairs.insert(0, "..".join(as_text(float(end)) for end in (low, high)))
    return _joined(pairs)


def _ends(entry: Entry) -> Limits | None:
    """Values for cells beyond a limit of detection do not make a measurement a rating."""
    values = {
        v
        for text, v in entry.answers.items()
        if v is not None and not BEYOND_A_LIMIT.fullmatch(text)
    }
    return (min(values), max(values)) if len(values) > 1 else None


def _joined(texts: Iterable[str]) -> str:
    quoted = (
        '"{}"'.format(t.replace('"', '""')) if re.search(r'^"|;|\d, ?-?\d', t) else t for t in texts
    )
    return "; ".join(quoted)


def _split(text: str, decimal: str) -> list[str]:
    """At semicolons. People also type commas, which are as clear after a number."""
    if ";" not in text and '"' not in text:
        parts = re.split(r"(?<=\d), " if decimal == "," else r"(?<=\d),(?= |-|\d+(?:,|$))", text)
        if all(number(part.strip()) or re.search(r"=\s*-?\d+$", part) for part in parts):
            return [part.strip() for part in parts]
    parts = next(csv.reader(io.StringIO(text), delimiter=";", skipinitialspace=True), [])
    return [part.strip() for part in parts if part.strip()]


def read(source: str | Path | pd.DataFrame, sheet: Sheet) -> dict[str, Line]:
    """The lines, by the name that each one's column has in the file."""
    names = list(sheet.declared)
    faults = []
    lines: dict[str, Line] = {}
    for line in lines_of(source):
        try:
            name = _column_named(line.fields["column"], sheet, names)
            if name in lines:
                raise InputError(f"Row {lines[name].row} is for '{name}' too.")
            missing = _entry(line, Entry(name), sheet.decimal).missing
            check_gaps((text for text in missing if not RANGE.fullmatch(text)), sheet)
            lines[name] = line
        except InputError as error:
            faults.append(f"Row {line.row}: {error}")
    groups = [
        line.row for line in lines.values() if line.fields.get("role", "").casefold() == GROUP
    ]
    faults += [f"Row {row}: Row {groups[0]} is the group already." for row in groups[1:]]
    _refuse(faults)
    return lines


def _refuse(faults: list[str]) -> None:
    if len(faults) > MOST_FAULTS:
        faults[MOST_FAULTS:] = [f"And {len(faults) - MOST_FAULTS:,} more rows."]
    if faults:
        between = "\n" if len(faults) > 1 else " "
        raise InputError(
            between.join(["The codebook does not fit the file.", *faults]), kind="codebook"
        )


def _tables(source: str | Path | pd.DataFrame) -> Iterable[pd.DataFrame]:
    if isinstance(source, pd.DataFrame):
        table = source.reset_index() if source.index.name else source
        rows = [table.columns, *table.astype(object).where(table.notna(), "").to_numpy()]
        yield pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object).map(as_text)
        return
    yield from as_texts(Path(source))
    for separator in SEPARATORS:  # a codebook's own semicolons can outnumber its commas
        with suppress(InputError):
            yield from as_texts(Path(source), separator)


def lines_of(source: str | Path | pd.DataFrame) -> list[Line]:
    for table in _tables(source):
        rows = list(zip(table.index, table.to_numpy().tolist(), strict=True))
        for place, (_, cells) in enumerate(rows[:50]):
            headings = [_as_a_field(cell.casefold(), cells) for cell in cells]
            if "column" not in headings or len(set(headings) & set(FIELDS)) < 2:
                continue
            for heading in headings:
                if heading.startswith(FORMAT) and heading != SIGNATURE:
                    raise InputError(f"The codebook is a '{heading}'. Upgrade pcafa to read it.")
            places = {field: headings.index(field) for field in FIELDS[:-1] if field in headings}
            lines = (
                # An apostrophe keeps a spreadsheet from taking '-3..3' for a formula.
                Line(row, {f: re.sub(r"^'(?=[-+=@])", "", own[j]) for f, j in places.items()})
                for row, own in rows[place + 1 :]
            )
            return [line for line in lines if any(line.fields.values())]
    raise InputError("The codebook needs the heading 'column', and others such as 'role'.")


def _as_a_field(heading: str, others: list[str]) -> str:
    """'reversed' or 'missing values' is not a column of the user's own, to be passed over."""
    near = get_close_matches(heading.split(" ")[0], FIELDS, 1, 0.85)
    return near[0] if near and near[0] not in map(str.casefold, others) else heading


def _column_named(text: str, sheet: Sheet, names: list[str]) -> str:
    """A spreadsheet saves the name '007' as 7."""
    if text in sheet.declared:
        return text
    alike = [name for name in names if number(text) and number(name) == number(text)]
    return alike[0] if len(alike) == 1 else find_name(text, names)


def _entry(line: Line, drafted: Entry, decimal: str) -> Entry:
    """A field that the codebook lacks keeps its draft."""
    fields = line.fields
    entry = drafted
    if "answers" in fields:
        entry = _with_answers(replace(entry, questions=()), fields["answers"], decimal)
    if "missing" in fields:
        parts = _split(fields["missing"], decimal)
        ranges = [RANGE.sub(r"\1..\3", part) for part in parts]
        entry = replace(entry, missing=tuple(dict.fromkeys(parts + ranges)))
    else:
        given = set(map(normalised, entry.answers))
        entry = replace(
            entry, missing=tuple(t for t in entry.missing if normalised(t) not in given)
        )
    if both := set(map(normalised, entry.answers)) & set(map(normalised, entry.missing)):
        if "answers" in fields:
            raise InputError(f"'{min(both)}' is under both 'answers' and 'missing'.")
        entry = entry.with_missing(*(text for text in entry.answers if normalised(text) in both))
    if (role := ROLES.get(normalised(fields.get("role", entry.role)))) is None:
        raise InputError(f"The role is '{fields['role']}'. Give analyse, id, group or ignore.")
    if (reverse := fields.get("reverse", "").casefold()) not in YES + NO:
        raise InputError(f"'reverse' is '{reverse}'. Write yes, or leave it empty.")
    why = Note("rating" if entry.limits else "declared", "as the codebook says")
    return replace(
        entry,
        wording=fields.get("wording", entry.wording),
        role=role,
        scales=tuple(_split(fields.get("scale", ""), decimal)),
        reverse=reverse in YES,
        why=entry.why if role == drafted.role != ANALYSE or "role" not in fields else why,
    )


def _with_answers(entry: Entry, text: str, decimal: str) -> Entry:
    parts = _split(text, decimal)
    if len(parts) > 1 and not any("=" in part or ".." in part for part in parts):
        parts = [
            f"{part}={part if all(map(number, parts)) else place}"
            for place, part in enumerate(parts, 1)
        ]
    answers: dict[str, float | None] = {}
    limits = None
    for part in parts:
        word, equals, written = (piece.strip() for piece in part.rpartition("="))
        if not equals and (span := span_of(part, decimal)) and span[0] < span[1]:
            limits = span
        elif word and (written == OPEN or typed_value(written, ".") is not None):
            if normalised(word) in map(normalised, answers):
                raise InputError(f"'{word}' is under 'answers' twice.")
            answers[word] = typed_value(written, ".")
        else:
            raise InputError(f"'{part}' is neither a range, such as 1..5, nor like never=0.")
    entry = replace(entry, answers=answers)
    ends = _ends(entry)
    if limits and ends and not limits[0] <= ends[0] <= ends[1] <= limits[1]:
        raise InputError(
            f"The answers count from {ends[0]:g} to {ends[1]:g}, which is outside their range."
        )
    return replace(entry, limits=limits or ends)


def obeyed(lines: dict[str, Line], drafted: Codebook, sheet: Sheet, options: Options) -> Codebook:
    """Options are later edits than the codebook's, and may answer what it leaves open."""
    entries = dict(drafted)
    for name, line in lines.items():
        own = drafted[name]
        entry = _entry(line, drafted[name], sheet.decimal)
        gaps = declared_gaps(sheet.columns[name], options)
        if own.why.kind == "levels":
            entry = replace(
                entry, answers=own.answers, limits=own.limits, missing=own.missing, why=own.why
            )
        if entry.role == OPEN:
            is_answered = gaps or own.why.kind == "levels" or options.below_limit is not None
            question = Question(f"row {line.row} of the codebook has the role '?'", GIVE_A_ROLE)
            entry = replace(entry if is_answered else entry.asking(question), role=ANALYSE)
        entries[name] = entry.with_missing(*gaps)
    return entries


def check_cells(lines: dict[str, Line], entries: Codebook, sheet: Sheet) -> None:
    faults = []
    for name, line in lines.items():
        entry = entries[name]
        column = sheet.columns[name]
        if entry.is_read and not entry.questions and entry.why.kind != "measurement":
            cells = stray_cells(column, resolved(column, entry).strays, sheet.body.index.to_numpy())
            if cells:
                faults.append(
                    f"Row {line.row}: Neither 'answers' nor 'missing' covers all of '{name}', "
                    f"whose {examples(cells)}."
                )
    _refuse(faults)


def unlisted(lines: dict[str, Line], entries: Codebook) -> Codebook:
    """A row may have been deleted to leave its column out, or the column may be new."""
    question = Question("the codebook has no row for this", ADD_A_ROW)
    return {
        n: e.asking(question) for n, e in entries.items() if e.role == ANALYSE and n not in lines
    }
