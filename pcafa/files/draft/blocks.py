"""Blocks: columns of small whole numbers that are named alike or stand together, on one scale."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pcafa.files.cells.columns import Column
from pcafa.files.draft.codes import FAR_CODES, likely_answers, tally_of
from pcafa.files.draft.measurements import is_a_label
from pcafa.files.draft.stems import are_statements, neighbours, stem
from pcafa.files.draft.vocabulary import MOST_ANSWERS
from pcafa.files.entries import Entry, Limits, resolved
from pcafa.numerics import Array, incomplete

CHECKBOX = re.compile(r".+___\w+")  # REDCap's name for each box of a question
ROWS_LOOKED_AT = 5_000
TOGETHER = 0.1  # the least correlation of a block's usual column with some other
ABRUPT = 24  # cells at an end, with none beyond it
LEAST_CONTRAST = 0.1


class Item(NamedTuple):
    """`tally` also has the labelled answers that nobody gave. `values` lack the usual codes."""

    entry: Entry
    values: Array
    tally: Counter[float]

    @property
    def name(self) -> str:
        return self.entry.column

    @property
    def ends(self) -> Limits:
        answers = likely_answers(self.tally)
        return answers[0], answers[-1]


def as_item(column: Column, entry: Entry) -> Item | None:
    """None unless the column holds a few whole numbers, or mostly small ones, as counts are."""
    values, *_, strays = resolved(column, entry)
    tally = tally_of(values)
    if not tally or tally.keys() <= FAR_CODES or 2 * np.count_nonzero(strays) > tally.total():
        return None
    answers = likely_answers(tally)
    values = values[:ROWS_LOOKED_AT]
    large = sum(tally[value] for value in answers if abs(value) > MOST_ANSWERS)
    if answers[-1] - answers[0] > MOST_ANSWERS and large > tally.total() / 10:
        return None
    tally.update({value: 0 for value in entry.answers.values() if value is not None})
    return Item(entry, np.where(np.isin(values, answers), values, np.nan), tally)


def pooled(items: Iterable[Item]) -> Counter[float]:
    tally = Counter[float]()
    for item in items:
        tally.update(item.tally)
    return tally


def correlations(columns: list[Array]) -> Array:
    """With 0 on the diagonal, and wherever the rows do not give one."""
    values = np.column_stack(columns)
    with np.errstate(all="ignore"):
        matrix = np.nan_to_num(incomplete.pairwise(values - np.fmax.reduce(values)))
    return np.asarray(matrix - np.eye(len(matrix)))


def find_blocks(items: dict[str, Item], names: list[str], is_survey: bool) -> Iterator[list[Item]]:
    for group, is_named in neighbours(list(items), names):
        members = [items[name] for name in group if not is_a_label(items[name].entry, is_named)]
        nominal = [item for item in members if item.entry.why.kind == "categories"]
        if is_named and len(nominal) > 4 and len({item.ends for item in nominal}) == 1:
            yield nominal  # each item of an inventory may have four statements of its own
        ordinal = [item for item in members if item.entry.why.kind != "categories"]
        is_named |= are_statements(group)
        yield from (part for part in _by_range(ordinal) if _are_ratings(part, is_named, is_survey))


def _by_range(group: list[Item]) -> Iterator[list[Item]]:
    """Cut where the columns on one side have answers that those on the other were not offered."""
    contrasts = [0.0]
    for j in range(1, len(group)):
        before, after = pooled(group[max(j - 3, 0) : j]), pooled(group[j : j + 3])
        least = 1 if 2 < j < len(group) - 2 else 2  # a column or two may lack an end by chance
        contrasts.append(_not_offered(before, after, least) + _not_offered(after, before, least))
    if max(contrasts) >= LEAST_CONTRAST:
        cut = int(np.argmax(contrasts))
        yield from _by_range(group[:cut])
        yield from _by_range(group[cut:])
    elif group:
        yield group


def _not_offered(own: Counter[float], other: Counter[float], least_steps: int) -> float:
    """The share of the other's cells that lie past an end at which our answers stop abruptly."""
    share = 0.0
    for end, direction in ((min(own.keys() - FAR_CODES), -1), (likely_answers(own)[-1], 1)):
        past = [value for value in likely_answers(other) if (value - end) * direction > 0]
        steps = min(max((abs(value - end) for value in past), default=0), 2)
        is_abrupt = steps >= least_steps and steps * own[end] >= max(ABRUPT, own.total() / 10)
        if is_abrupt or all(abs(value - end) > MOST_ANSWERS / 2 for value in past):
            share += sum(other[value] for value in past) / other.total()
    return share


def _are_ratings(block: list[Item], is_named: bool, is_survey: bool) -> bool:
    """In a file that is not known for a survey, dummies and assorted counts must not pass."""
    (low, high), sharing = Counter(item.ends for item in block).most_common(1)[0]
    is_small = -MOST_ANSWERS < low <= high <= 2 * MOST_ANSWERS
    if len(block) < 2 or CHECKBOX.fullmatch(block[0].name) or not (is_survey or is_small):
        return False
    points = np.median([len(likely_answers(item.tally)) for item in block])
    if sharing >= 0.6 * len(block) and (points > 2 if is_named else min(points, len(block)) > 3):
        return True
    if len(block) < 3 or not (is_named or is_survey):
        return False
    if points <= 2 and np.sum([item.values == high for item in block], axis=0).max() < 2:
        return False  # dummies, of which no row has two
    matrix = correlations([item.values for item in block[:50]])
    name = stem(block[0].name)
    if len(name) > 1 or (is_survey and points > 2 and are_statements([i.name for i in block])):
        return True
    if points <= 2 and not (is_survey or name in ("q", "v", "")):
        return bool(np.median(np.abs(matrix)) > TOGETHER)
    return bool(np.median(np.abs(matrix).max(axis=1)) > TOGETHER)
