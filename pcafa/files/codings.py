"""The ways to number a block of answers: by given levels, their own numbers, or known words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import pandas as pd

from pcafa.files.cells.grids import Cell
from pcafa.files.cells.values import as_text, is_date, is_missing, smallest_reading
from pcafa.files.draft import vocabulary
from pcafa.files.draft.vocabulary import (
    FAMILIES,
    KNOWN,
    NON_ANSWER,
    UNSURE,
    families_of,
    normalised,
)
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, listing

MOST_ANSWERS = 11  # different ones, as from 0 to 10
LEAST_IN_A_BLOCK = 3
ABSENT = 20  # how often an answer was to be expected, to show that it was never offered
_DASHES, _VALUE = r"-\N{EN DASH}\N{EM DASH}", r"(?P<value>[-+]?\d{1,3})"
_LABEL = r"(?P<label>[^\W\d_]\D*?)"
NUMBER_FIRST = re.compile(rf"[(\[]?{_VALUE}(?:[)\]]\s*|\s*[{_DASHES}=:.]\s*|\s+)\(?{_LABEL}\)?")
NUMBER_LAST = re.compile(rf"{_LABEL}(?:\s*[=:(\[]\s*|\s+[{_DASHES}]\s+|\s+){_VALUE}[)\]]?")


class Coding(NamedTuple):
    """What each answer to these columns counts as. None is a gap."""

    columns: tuple[str, ...]
    values: Mapping[str, float | None]
    limits: tuple[float, float] | None = None


@dataclass
class Answers:
    """One column's different cells: `words` as normalised, bare `numbers`, and `gaps` in words."""

    name: str
    words: Counter[str] = field(default_factory=Counter)
    numbers: Counter[float] = field(default_factory=Counter)
    gaps: set[str] = field(default_factory=set)
    spelling: dict[str, str] = field(default_factory=dict)


def labelled_number(word: str) -> tuple[int, str] | None:
    """From '1 = not at all', '5 (very much)' or 'agree (4)'."""
    found = NUMBER_FIRST.fullmatch(word) or NUMBER_LAST.fullmatch(word)
    return (int(found["value"]), found["label"]) if found and not is_date(word) else None


def answers_in(
    name: str, cells: "pd.Series[Cell]", na: frozenset[str], own: set[str]
) -> Answers | None:
    counts, found = Counter(cells.dropna().tolist()), Answers(name)
    for cell, count in counts.items():
        word = normalised(as_text(cell))
        if word not in own and is_missing(cell, na):
            continue
        if word not in own and (value := smallest_reading(cell)) is not None:
            found.numbers[value] += count
            continue
        found.spelling.setdefault(word, as_text(cell))
        if word not in own and NON_ANSWER.fullmatch((labelled_number(word) or (0, word))[1]):
            found.gaps.add(word)
        else:
            found.words[word] += count
        if len(found.words) > 3 * MOST_ANSWERS:
            return None
    return found


def coding_of(
    block: Sequence[Answers], values: Mapping[str, float], ends: Sequence[float]
) -> Coding:
    spelling = {word: text for each in reversed(block) for word, text in each.spelling.items()}
    ordered = sorted(spelling, key=lambda word: values.get(word, float("inf")))
    shown = {spelling[word]: values.get(word) for word in ordered}
    return Coding(
        tuple(each.name for each in block), shown, (min(ends), max(ends)) if ends else None
    )


def by_levels(columns: list[Answers], levels: list[str]) -> Coding:
    values = {normalised(level): float(place) for place, level in enumerate(levels, start=1)}
    if twice := [word for word, count in Counter(map(normalised, levels)).items() if count > 1]:
        remedy = "If an answer holds a comma, put semicolons between the answers."
        raise InputError(Option("levels"), f" has '{twice[0]}' twice. {remedy}", kind="option")
    if len(values) < 2:
        raise InputError(
            Option("levels"), " needs two or more different answers, lowest first.", kind="option"
        )
    _refuse_disorder(list(values))
    block = [each for each in columns if each.words and each.words.keys() <= values.keys()]
    if not block:
        nearest = max(
            columns, key=lambda each: len(each.words.keys() & values.keys()), default=None
        )
        hint = ""
        if nearest and nearest.words.keys() & values.keys():
            lacking = (
                f"'{nearest.spelling[word]}'" for word in nearest.words if word not in values
            )
            hint = f" The column '{nearest.name}' also has {listing(lacking)}."
        raise InputError(Option("levels"), f" fits no column.{hint}", kind="option")
    return coding_of(block, values, list(values.values()))


def _refuse_disorder(words: list[str]) -> None:
    """English words of a usual scale may run either way, but not back and forth."""
    known = [word for word in words if word in KNOWN and not UNSURE.fullmatch(word)]
    orders = [[FAMILIES[place].ranks[word] for word in known] for place in families_of(known)]
    if orders and not any(ranks in (sorted(ranks), sorted(ranks)[::-1]) for ranks in orders):
        raise InputError(
            Option("levels"),
            f" has {listing(known)} in that order, which is not the order of their scale.",
            kind="option",
        )


def by_their_numbers(block: Sequence[Answers], *, is_whole: bool = True) -> Coding | None:
    """If every word carries a number, and no two numbers have the same label."""
    parsed = {word: labelled_number(word) for each in block for word in each.words}
    pairs = {pair for pair in parsed.values() if pair}
    values = {word: float(pair[0]) for word, pair in parsed.items() if pair}
    if len(values) < len(parsed) or len({label for _, label in pairs}) < len(pairs):
        return None
    numbers = {number for each in block for number in each.numbers}
    ends = [*values.values(), *numbers]
    is_slider = {min(ends), max(ends)} <= {0, 100} & set(values.values())
    are_ratings = (
        all(number % 1 == 0 and abs(number) <= 100 for number in numbers)
        and len(set(ends)) <= MOST_ANSWERS + 2
    )
    if not (are_ratings or is_slider) or (is_whole and len(set(ends)) < 3):
        return None
    low, high = min(values.values()), max(values.values())
    if low == high and (low - 1 in numbers or high + 1 in numbers):  # only one end was chosen
        low, high = min(ends), max(ends)
    return coding_of(block, values, [low, high])


def _without_unsure(words: Counter[str], block: Sequence[Answers]) -> list[str]:
    """Beside a true middle answer, 'not sure' can only be no answer."""
    has_middle = any(
        family.two_sided and family.ranks.get(word) == 0
        for family in FAMILIES
        for each in block
        for word in each.words
    )
    return [word for word in words if not (has_middle and UNSURE.fullmatch(word))]


def by_vocabulary(group: Sequence[Answers]) -> Iterator[Coding]:
    """Neighbours stay together while one family of words fits them all."""
    block, common = list[Answers](), frozenset[int]()
    for each in group:
        words = _without_unsure(each.words, group)
        if not words or not (own := families_of(words)):
            continue
        if block and not common & own:
            yield from _in_family(block, min(common))
            block = []
        common = common & own if block else own
        block.append(each)
    if block:
        yield from _in_family(block, min(common))


def _in_family(block: list[Answers], place: int) -> Iterator[Coding]:
    family = FAMILIES[place]
    for part in _of_one_length(block, family):
        ranks = {
            word: family.ranks[word] for each in part for word in each.words if word in family.ranks
        }
        if numbers := sorted({number for each in part for number in each.numbers}):
            if values := _around_numbers(ranks, numbers):
                yield coding_of(part, values, list(values.values()))
        else:
            steps = vocabulary.steps(family, set(ranks.values()))
            values = {word: steps.index(rank) + 1.0 for word, rank in ranks.items()}
            if len(steps) > 2 and len(set(values.values())) > 1:
                yield coding_of(part, values, [1, len(steps)])


def _of_one_length(block: list[Answers], family: vocabulary.Family) -> list[list[Answers]]:
    """Part a run of five-point items from the seven-point ones beside it.

    One item that never got an answer is chance. Several in a row, which would often have got it,
    were not offered it.
    """
    size = abs if family.two_sided else int
    used = [
        Counter(size(family.ranks[word]) for word in each.words.elements() if word in family.ranks)
        for each in block
    ]
    for step in sorted({step for counts in used for step in counts}):
        having = [counts for counts in used if step in counts]
        share = sum(counts[step] for counts in having) / sum(counts.total() for counts in having)
        for has_it, pairs in groupby(enumerate(step in counts for counts in used), itemgetter(1)):
            run = [place for place, _ in pairs]
            pooled = sum((used[place] for place in run), Counter[int]())
            # Nobody may have wanted an end of the scale, but a step inside it is another matter.
            is_inside = step < max(pooled) and (family.two_sided or step > min(pooled))
            if not has_it and len(run) > 1 and is_inside and share * pooled.total() >= ABSENT:
                parts = (
                    [e for i, e in enumerate(block) if (i in run) == side] for side in (True, False)
                )
                return [piece for part in parts for piece in _of_one_length(part, family)]
    return [block]


def _around_numbers(ranks: dict[str, int], numbers: list[float]) -> dict[str, float] | None:
    """Words at the two ends, and perhaps in the middle, with bare numbers between them."""
    low, high = numbers[0] - 1, numbers[-1] + 1
    if low not in (0, 1) or high > MOST_ANSWERS:
        return None
    free = [float(value) for value in range(int(low), int(high) + 1) if value not in numbers]
    steps = sorted(set(ranks.values()))
    return (
        {word: free[steps.index(rank)] for word, rank in ranks.items()}
        if len(steps) == len(free) > 1
        else None
    )
