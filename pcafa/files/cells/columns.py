"""A column of cells, sorted into numbers and words. Nothing here says what they mean."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcafa.files.cells.grids import Cell
from pcafa.files.cells.values import (
    BRACKETED,
    CURRENCY,
    Number,
    as_text,
    is_date,
    normalised,
    number,
    span_of,
)
from pcafa.numerics import Array, Indices, Mask
from pcafa.support.messages import Note

BLANK = ("", "NA", "NaN")  # what pandas is told to take for an empty cell, in a column of numbers


@dataclass(frozen=True)
class Declared:
    """What a file says of a column, beside its cells. `aside` is a reason not to analyse it."""

    heading: str
    wording: str = ""
    labels: Mapping[float, str] = field(default_factory=dict)
    missing: tuple[float, ...] = ()
    is_ordinal: bool = False
    aside: Note | None = None


@dataclass(frozen=True)
class Column:
    """`numbers` is NaN where a cell is none. `word_codes` is a place in `counts` there, or -1."""

    name: str
    declared: Declared
    cells: Any
    decimal: str
    numbers: Array
    word_codes: Indices
    counts: Counter[str]

    @cached_property
    def _codes_of_words(self) -> dict[str, list[int]]:
        codes: dict[str, list[int]] = {}
        for code, word in enumerate(self.counts):
            codes.setdefault(normalised(word), []).append(code)
        return codes

    def cells_like(self, text: str) -> Mask:
        """The cells that are this word, or else this number, or have this label."""
        word = normalised(text)
        if word in self._codes_of_words:
            return np.isin(self.word_codes, self._codes_of_words[word])
        if (".." in text or number(text)) and (span := span_of(text, self.decimal)):
            low, high = span
            if str(self.cells.dtype).lower() == "float32":  # it holds 99.9 as another number
                low, high = float(np.float32(low)), float(np.float32(high))
            return (self.numbers >= low) & (self.numbers <= high)
        labelled = [
            code
            for code, label in self.declared.labels.items()
            if word in (normalised(label), normalised(self.with_label(code)))
        ]
        return np.isin(self.numbers, labelled)

    def with_label(self, code: float) -> str:
        label = self.declared.labels.get(code)
        return f"{as_text(code)} = {label}" if label else as_text(code)

    def shown(self) -> Any:
        """The cells as a spreadsheet or SPSS would show them, but numbers and dates as they are."""
        labels = self.declared.labels
        if self.cells.dtype.kind in "fiumM" and not labels:
            return self.cells
        positions, distinct = pd.factorize(np.asarray(self.cells, dtype=object))
        texts = [labels.get(cell) or as_text(cell) for cell in distinct]
        return np.array([*texts, ""], dtype=object)[positions]


def parsed(name: str, declared: Declared, cells: Any, decimal: str, has_steps: bool) -> Column:
    """In a file that `has_steps` such as '(1) dull', a bare '(2)' is no negative number."""
    no_words = np.broadcast_to(np.intp(-1), len(cells))
    if cells.dtype.kind in "mM":
        numbers = np.full(len(cells), np.nan)
        return Column(name, declared, cells, decimal, numbers, no_words, Counter())
    if cells.dtype.kind in "fiu":
        numbers = np.asarray(cells, dtype=float)
        if not np.isinf(numbers).any():
            return Column(name, declared, cells, decimal, numbers, no_words, Counter())
    positions, distinct = pd.factorize(np.asarray(cells, dtype=object))
    found = [number(cell) for cell in distinct]
    if _mixes_units(found):
        found = [None if each and each.unit else each for each in found]
    if has_steps:
        found = [
            None if BRACKETED.fullmatch(str(cell)) else each
            for cell, each in zip(distinct, found, strict=True)
        ]
    values = [each.value(decimal) if each else None for each in found]
    texts = [
        as_text(cell) if value is None else "" for cell, value in zip(distinct, values, strict=True)
    ]
    words = [] if set(texts) <= set(BLANK) else list(dict.fromkeys(filter(None, texts)))
    place = {word: code for code, word in enumerate(words)}
    word_codes = np.array([*(place.get(text, -1) for text in texts), -1])[positions]
    counts = np.bincount(word_codes + 1, minlength=len(words) + 1)[1:].tolist()
    numbers = np.array([*values, None], dtype=float)[positions]
    tally = Counter(dict(zip(words, counts, strict=True)))
    return Column(name, declared, cells, decimal, numbers, word_codes, tally)


def _mixes_units(found: list[Number | None]) -> bool:
    """'12%' beside '0.5', or dollars beside euros. But a bare number among prices is a price."""
    units = {each.unit for each in found if each and (each.by_point or each.by_comma)}
    if all(re.fullmatch(CURRENCY, unit) for unit in units if unit):
        units.discard("")
    return len(units) > 1


def decimal_mark(cells: Iterable[tuple[str, int, Cell]]) -> tuple[str, str]:
    """The mark that most of the (column, row, cell) need, and a cell in doubt if none needs one."""
    votes = {".": 0, ",": 0}
    doubtful = ""
    for name, row, cell in cells:
        if not isinstance(cell, str) or cell.isdigit():
            continue
        if (found := number(cell)) and not is_date(cell):
            votes["."] += found.by_comma is None
            votes[","] += found.by_point is None
            if None not in found and found.by_point != found.by_comma:
                doubtful = doubtful or f"'{cell}' in row {row} of '{name}'"
    return max(votes, key=lambda mark: votes[mark]), "" if any(votes.values()) else doubtful


def is_plain(cells: Iterable[Cell], decimal: str) -> bool:
    """Whether all these are bare numbers, which pandas can read by itself."""
    bare = re.compile(rf"|NA|NaN|[-+]?(0|[1-9]\d{{0,14}})?(\{decimal}\d+)?([eE][-+]?\d+)?")
    return all(bare.fullmatch(cell) for cell in cells)
