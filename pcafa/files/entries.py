"""A codebook has an entry for each column: what the column is for, and what its cells mean."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from pcafa.files.cells.columns import Column
from pcafa.files.cells.values import is_missing
from pcafa.numerics import Array, Mask
from pcafa.support.messages import Note, Part

ANALYSE, ID, GROUP, IGNORE, OPEN = "analyse", "id", "group", "ignore", "?"
WEIGHTS = "weights"  # a role that only an option can give
MEASUREMENT = Note("measurement", "numbers, taken as they stand")

Limits = tuple[float, float]


class Question(NamedTuple):
    """The `fact` follows the names of the columns. Questions with one `remedy` are put together."""

    fact: str
    remedy: tuple[Part, ...]


@dataclass(frozen=True)
class Entry:
    """Only ratings have `limits`. An answer whose value is None is waiting for one."""

    column: str
    wording: str = ""
    role: str = ANALYSE
    answers: Mapping[str, float | None] = field(default_factory=dict)
    limits: Limits | None = None
    missing: tuple[str, ...] = ()
    scales: tuple[str, ...] = ()
    reverse: bool = False
    why: Note = MEASUREMENT
    questions: tuple[Question, ...] = ()

    @property
    def is_read(self) -> bool:
        return self.role in (ANALYSE, WEIGHTS)

    @property
    def is_open(self) -> bool:
        return self.is_read and bool(self.questions)

    def ignored(self, why: Note) -> "Entry":
        return replace(self, role=IGNORE, why=why)

    def asking(self, question: Question) -> "Entry":
        return replace(self, questions=(*self.questions, question))

    def with_missing(self, *texts: str) -> "Entry":
        answers = {text: value for text, value in self.answers.items() if text not in texts}
        return replace(self, answers=answers, missing=tuple(dict.fromkeys(self.missing + texts)))


Codebook = dict[str, Entry]


class Resolved(NamedTuple):
    """A column as an entry reads it. `strays` are the cells that the entry does not explain."""

    values: Array
    recoded: int
    gaps: Counter[str]
    strays: Mask


def resolved(column: Column, entry: Entry) -> Resolved:
    """The one place where a value changes. The draft calls it too, to see what would come of it."""
    if not (column.counts or entry.answers or entry.missing or entry.limits):
        return Resolved(column.numbers, 0, Counter(), np.zeros(len(column.numbers), dtype=bool))
    values = column.numbers.copy()
    is_settled = np.zeros(len(column.numbers), dtype=bool)
    recoded = 0
    gaps: Counter[str] = Counter()
    for text, value in entry.answers.items():
        if value is not None:
            cells = column.cells_like(text) & ~is_settled
            recoded += int(np.count_nonzero(values[cells] != value))
            values[cells] = value
            is_settled |= cells
    for text in (*entry.missing, *filter(is_missing, column.counts)):
        cells = column.cells_like(text) & ~is_settled
        gaps[text] += int(np.count_nonzero(cells))
        values[cells] = np.nan
        is_settled |= cells
    strays = (column.word_codes >= 0) & ~is_settled
    if entry.limits:
        strays |= (values < entry.limits[0]) | (values > entry.limits[1])
    return Resolved(values, recoded, +gaps, strays)
