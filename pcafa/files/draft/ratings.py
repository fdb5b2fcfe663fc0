"""The entries of ratings in numbers: their range, and their codes for no answer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pcafa.files.cells.columns import Column
from pcafa.files.cells.values import as_text, normalised
from pcafa.files.draft.blocks import (
    ROWS_LOOKED_AT,
    Item,
    as_item,
    correlations,
    find_blocks,
    pooled,
)
from pcafa.files.draft.codes import FAR_CODES, SETTLE_THE_CODE, Parted, parted, tally_of
from pcafa.files.draft.measurements import is_a_label
from pcafa.files.draft.stems import stem
from pcafa.files.draft.vocabulary import KNOWN, MOST_ANSWERS, are_degrees
from pcafa.files.entries import Codebook, Entry, Limits, Question, resolved
from pcafa.numerics.moments import MOST_REPORTED
from pcafa.support.messages import Note, Option, Part, listing
from pcafa.support.wording import span

RATINGS = ("rating", "levels")  # the kinds of reason that make a column an item
INFERRED = Note("rating", "ratings, whose range is inferred from the answers")
LABELLED = Note("rating", "ratings, numbered as their labels are")
UNCLEAR = Note("unclear", "on the scale of the ratings, but perhaps not one of them")
RELATED = 0.3  # a correlation with some item
CLEAR = 4  # standard errors, since the largest of many correlations is taken
MOST_IN_TWO_SCALES = 100  # columns. Among more, some three would differ by chance
RARE_END = 0.15  # of the answers beside it


def with_ratings(columns: dict[str, Column], entries: Codebook, *, is_survey: bool) -> Codebook:
    """The entries of the blocks of ratings, and of the single columns that go with them."""
    undecided = ("measurement", "labelled", "in_order", "categories")
    found = (as_item(columns[n], e) for n, e in entries.items() if e.why.kind in undecided)
    items = {item.name: item for item in found if item}
    labelled: dict[object, list[Item]] = {}
    for item in items.values():
        if item.entry.why.kind == "labelled":
            labelled.setdefault(tuple(item.entry.answers.items()), []).append(item)
    rated = {name: entry for block in labelled.values() for name, entry in _rated(block).items()}
    for _ in range(2):  # once some are found, the file is a survey, and less is asked of the rest
        left = {name: item for name, item in items.items() if name not in rated}
        for block in find_blocks(left, list(columns), is_survey):
            rated |= _rated(block)
        graded = sum(np.ptp(entry.limits or 0) > 1 for entry in rated.values())
        is_survey |= graded > max(3, len(entries) / 5) or len(rated) > max(5, len(entries) / 2)
    if is_survey:
        rated |= _sliders(columns, {n: e for n, e in entries.items() if n not in items})
    so_far = entries | rated
    limits = {name: entry.limits for name, entry in so_far.items() if entry.limits}
    singles = [item for name, item in items.items() if name not in rated]
    singles = [item for item in singles if item.entry.why.kind != "categories"]
    if limits and singles:
        others = [resolved(columns[n], so_far[n]).values[:ROWS_LOOKED_AT] for n in limits]
        matrix = correlations([item.values for item in singles] + others[:MOST_REPORTED])
        ties = np.abs(matrix[: len(singles), len(singles) :]).max(axis=1)
        place = {name: j for j, name in enumerate(columns)}
        for item, tie in zip(singles, ties, strict=True):
            rated |= _single(item, tie, limits, place)
    return rated


def _codes_of(block: list[Item], labels: dict[float | None, str]) -> Parted:
    tally = pooled(block)
    known = [v for v in tally if v in labels and (0 < v < 8 or _is_known(labels[v]))]
    codes, doubtful = parted(tally, known)
    # Two scales may stand side by side under like names, and one's code be the other's answer.
    if len(stem(block[0].name)) < 2 and len(block) <= MOST_IN_TWO_SCALES:
        threes = [pooled(block[j : j + 3]) for j in range(len(block) - 2)]
        # The cut between two blocks may be a column or two from its true place.
        edges = map(pooled, (block[:1], block[:2], block[-2:], block[-1:]))
        for some in (*threes, *edges):
            theirs = parted(some, known).codes
            doubtful += [v for v in theirs if v not in codes and 0 < v < 10 and some[v] > 2]
        for some in threes:
            theirs = parted(some, known).codes
            doubtful += [v for v in theirs if v not in codes and v < 0 and some[v] > 2]
            doubtful += [v for v in codes if v < 0 and some[v] > 0 and v not in theirs]
    if -1 in codes and 0 in tally and any(3 * i.tally[-1] > i.tally.total() for i in block):
        doubtful.append(-1)
    return Parted([code for code in codes if code not in doubtful], sorted(set(doubtful)))


def _rated(block: list[Item]) -> Codebook:
    labels = {value: text for item in block for text, value in item.entry.answers.items()}
    codes, doubtful = _codes_of(block, labels)
    answers = pooled(block).keys() - {*codes, *doubtful} or doubtful
    low, high = min(answers), max(answers)
    if 1 < low < high <= MOST_ANSWERS:  # nobody may have given the lowest answers
        low = 1
    elif low < -1 and high > 0:
        low, high = min(low, -high), max(-low, high)
    fact = f"{listing(map(as_text, doubtful))} could be an answer, or a code for no answer"
    entries = {}
    for item in block:
        worded = {text: value for text, value in item.entry.answers.items() if value in codes}
        bare = [as_text(code) for code in codes if code not in worded.values()]
        entry = item.entry.with_missing(*worded, *bare)
        own = [value for value in entry.answers.values() if value is not None]
        is_labelled = len(own) > 2 and min(own) <= 1 and item.tally.keys() <= {*own, *codes}
        limits = (min(own), max(own)) if is_labelled else (low, high)
        entry = replace(
            entry, limits=limits, why=LABELLED if {*limits} <= labels.keys() else INFERRED
        )
        entries[item.name] = entry.asking(Question(fact, SETTLE_THE_CODE)) if doubtful else entry
    return entries


def _is_known(label: str) -> bool:
    return normalised(label).strip("0123456789=()-.: ") in KNOWN


def _sliders(columns: dict[str, Column], entries: Codebook) -> Codebook:
    """Columns that are named alike, and use much of the range from 0 to 100."""
    stems: dict[str, list[Entry]] = {}
    for name, entry in entries.items():
        is_free = not entry.limits and entry.why.kind != "categories"
        if stem(name) and is_free and not is_a_label(entry, True):
            values = resolved(columns[name], entry).values
            codes = sorted({*values[(values < 0) | (values > 101)].tolist()})
            inside = values[(values >= 0) & (values <= 101)]
            if len(inside) > 2 and np.ptp(inside) >= 25 and FAR_CODES.issuperset(codes):
                entry = entry.with_missing(*map(as_text, codes))
                limits = (0.0, max(100.0, float(inside.max())))
                stems.setdefault(stem(name), []).append(replace(entry, limits=limits, why=INFERRED))
    return {entry.column: entry for block in stems.values() if len(block) > 2 for entry in block}


def _single(item: Item, tie: float, limits: dict[str, Limits], place: dict[str, int]) -> Codebook:
    """A column by itself is an item if it stands among items like it, or goes with one.

    `tie` is its largest correlation with an item. A heading such as "gender" only casts a doubt.
    """
    nearest = sorted(limits, key=lambda name: abs(place[name] - place[item.name]))
    low, high = item.ends
    entry = _rated([item])[item.name]
    fitting = [n for n in nearest if limits[n][0] <= low < high <= limits[n][1]]
    fitting = [n for n in fitting if np.ptp(limits[n]) < 2 * (high - low)]
    if fitting and not entry.answers:
        first, last = limits[fitting[0]]
        codes = [as_text(value) for value in item.tally if not first <= value <= last]
        entry = replace(item.entry.with_missing(*codes), limits=(first, last), why=INFERRED)
    kin = [name for name in nearest if stem(name) == stem(item.name)]
    is_beside = bool(kin) and (
        len(stem(item.name)) > 1 or abs(place[kin[0]] - place[item.name]) < 3
    )
    is_clear = tie > max(RELATED, CLEAR / np.sqrt(item.tally.total()))
    is_like = bool(fitting) and 4 * (high - low) >= 3 * np.ptp(limits[fitting[0]])
    if is_a_label(item.entry, is_beside and bool(stem(item.name))):
        if is_beside and entry.limits == item.ends and fitting and tie > RELATED and not is_clear:
            return {item.name: replace(entry, why=UNCLEAR)}
        is_item = is_clear and bool(fitting)
    else:
        is_worded = len(entry.answers) > 2 and are_degrees(list(entry.answers))
        # Two well-used values, among longer scales, are a category such as gender.
        is_split = len(item.tally) == 2 and min(item.tally.values()) > item.tally.total() / 4
        is_at_home = is_beside and high <= 2 * MOST_ANSWERS and (bool(fitting) or not is_split)
        is_item = is_worded or is_at_home or (is_like and tie > RELATED)
    return {item.name: entry} if is_item else {}


def odd_ends(columns: dict[str, Column], entries: Codebook) -> Iterator[Note]:
    """A number that adjoins the scale, such as 0 beside 1 to 5, stays. But it may be a code."""
    blocks: dict[Limits, list[str]] = {}
    for name, entry in entries.items():
        if entry.is_read and entry.why is INFERRED and entry.limits:
            blocks.setdefault(entry.limits, []).append(name)
    for (low, high), names in blocks.items():
        if not 3 <= high - low <= MOST_ANSWERS:
            continue
        tally = Counter[float]()
        for name in names:
            tally.update(tally_of(columns[name].numbers))
        odd = [low] if low == 0 or (low == -1 and high != 1) else []
        if high in (6, 8, 9) and low >= 0 and tally[high] < RARE_END * tally[high - 1]:
            odd.append(high)
        for value in filter(tally.__getitem__, odd):
            others = (columns[n] for n, e in entries.items() if e.is_read and n not in names)
            remedy: Part = Option("na", as_text(value))
            if any(np.any(column.numbers == value) for column in others):
                remedy = "a codebook's 'missing', since other columns have that value too"
            # Scales from 0 to 3, 4 or 10 are usual, so there a well-used 0 is only mentioned.
            is_usual = value == 0 and high not in (5, 7) and tally[0] >= 2 * RARE_END * tally[1]
            yield Note(
                "zero" if is_usual else "doubtful_code",
                f"In {span(names)}, {value:g} was analysed as an answer ({tally[value]:,} of the "
                "cells). If it means no answer, use ",
                remedy,
                ".",
            )
