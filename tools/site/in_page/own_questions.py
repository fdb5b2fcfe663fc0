"""A draft's questions as the page puts them, and the reader's answers as edits to the codebook."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pcafa.files import stored
from pcafa.files.cells.values import BEYOND_A_LIMIT
from pcafa.files.draft.drafting import Draft
from pcafa.files.draft.strays import stray_cells
from pcafa.files.entries import ANALYSE, Entry, resolved
from pcafa.files.questions import questions_of
from pcafa.support.messages import Option, Part

Edits = dict[str, dict[str, str]]
MOST_WORDS = 20  # that a reader would give values to, one by one
EXAMPLE_OF_LEVELS = "LOWEST;...;HIGHEST"


def for_the_page(parts: Iterable[Part]) -> list[Any]:
    """Text, and each option with the values that its field could be given."""
    found: list[Any] = []
    for part in parts:
        if isinstance(part, str):
            found.append(part)
        elif isinstance(part, Option):
            found.append({"flag": part.name.replace("_", "-"), "values": _values(part.value)})
    return found


def _values(value: object) -> list[str]:
    if value is None or value == EXAMPLE_OF_LEVELS:
        return []
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    return list(map(str, value)) if isinstance(value, list) else [str(value)]


def _has_no_order(draft: Draft, entry: Entry) -> bool:
    values = resolved(draft.sheet.columns[entry.column], entry).values
    waiting = [word for word, value in entry.answers.items() if value is None]
    return bool(np.isnan(values).all()) or not all(map(BEYOND_A_LIMIT.fullmatch, waiting))


def _words(draft: Draft, entry: Entry) -> list[str]:
    """The cells' texts that have no value yet."""
    column = draft.sheet.columns[entry.column]
    strays = stray_cells(column, resolved(column, entry).strays, draft.sheet.body.index.to_numpy())
    waiting = [word for word, value in entry.answers.items() if value is None]
    return waiting or list(strays)


def _all_words(draft: Draft, entries: Iterable[Entry]) -> list[str]:
    return list(dict.fromkeys(word for entry in entries for word in _words(draft, entry)))


def asked(draft: Draft, undecided: set[str]) -> list[dict[str, Any]]:
    """Columns share a question if one answer would serve them all. Two scales never do.

    Only of `undecided` columns can the reader say that they are to be analysed as they stand.
    """
    groups: dict[str, dict[str, Entry]] = {}
    for name, entry in draft.entries.items():
        if entry.is_open:
            remedies = [question.remedy for question in entry.questions]
            scale = sorted(_words(draft, entry)) if _has_no_order(draft, entry) else []
            groups.setdefault(repr((remedies, scale)), {})[name] = entry
    found: list[dict[str, Any]] = [
        {"lines": [for_the_page(note.parts)], "columns": [], "words": []}
        for note in draft.questions
    ]
    for entries in groups.values():
        lines = questions_of(replace(draft, entries=entries, questions=()))
        words = _all_words(draft, entries.values())
        found.append(
            {
                "lines": [for_the_page(line) for line in lines],
                "columns": list(entries),
                "may_stand": not undecided.isdisjoint(entries),
                "words": words if len(words) <= MOST_WORDS else [],
            }
        )
    return found


def answered(draft: Draft, columns: list[str], values: Mapping[str, float | None]) -> Edits:
    """A word whose value is None means no answer."""
    entries = {}
    for name in columns:
        entry = draft.entries[name]
        own = {word: values[word] for word in _words(draft, entry) if word in values}
        numbers = [value for value in own.values() if value is not None]
        limits = entry.limits
        if limits:
            limits = min([limits[0], *numbers]), max([limits[1], *numbers])
        answers = {**entry.answers, **own}
        in_order = dict(sorted(answers.items(), key=lambda pair: pair[1] or 0))
        entry = replace(entry, role=ANALYSE, answers=in_order, limits=limits, questions=())
        entries[name] = entry.with_missing(*(word for word in own if own[word] is None))
    rows = stored.as_table(entries).to_dict("records")
    return {row["column"]: {f: row[f] for f in ("role", "answers", "missing")} for row in rows}
