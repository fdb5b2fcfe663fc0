"""Numbers among ratings that may be codes for no answer."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from pcafa.files.blocks import Block
from pcafa.files.codings import LEAST_IN_A_BLOCK
from pcafa.support.messages import Note, Option, listing

USUAL_CODES = frozenset({7, 8, 9, 66, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999})
RARE = 0.005  # of a block's answers. So rare a stray value is a code or a slip of the hand
COMMON = 0.08
RARE_END = 0.15  # of the answers beside it


def span(columns: Sequence[str]) -> str:
    names = [f"'{name}'" for name in columns]
    return listing(names) if len(names) < 4 else f"the {len(names)} items {names[0]} to {names[-1]}"


def _by_scale(blocks: Sequence[Block]) -> Iterator[Block]:
    for limits in dict.fromkeys(block.limits for block in blocks):
        yield Block(
            tuple(n for block in blocks if block.limits == limits for n in block.columns), limits
        )


def without_codes(
    table: pd.DataFrame, blocks: Sequence[Block], *, keep: bool, declared: Sequence[str]
) -> tuple[pd.DataFrame, list[Note]]:
    """A value that unused numbers part from the scale becomes a gap. Any doubtful one is named.

    The ends of the `declared` columns come from words or labels, and are not in doubt.
    """
    notes, table = [], table.copy(deep=False)
    for columns, (low, high) in _by_scale(blocks):
        if len(columns) < LEAST_IN_A_BLOCK and columns[0] not in declared:
            continue
        tally = Counter[float]()
        for name in columns:
            values, counts = np.unique(table[name].dropna(), return_counts=True)
            tally.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))
        outside = [value for value in sorted(tally) if not low <= value <= high]
        first, last = low, high
        while first - 1 in tally:
            first -= 1
        while last + 1 in tally:
            last += 1
        parted = [value for value in outside if not first <= value <= last]
        are_codes = all(
            value < 0
            or value in USUAL_CODES
            or (value > 10 and tally[value] < RARE * tally.total())
            for value in parted
        )
        gaps = parted if are_codes and not keep else []
        if gaps:
            for name in columns:
                table[name] = table[name].mask(table[name].isin(gaps))
            counted = listing(f"{value:g} ({_cells(tally[value])})" for value in gaps)
            opening = (
                f"In {span(columns)}, which run from {low:g} to {high:g}, these count as no answer"
            )
            notes.append(
                Note(
                    "codes",
                    f"{opening}: {counted}. To keep them, use ",
                    Option("keep_codes", bare=True),
                    ".",
                )
            )
            if common := [v for v in gaps if high < v < 20 and tally[v] > COMMON * tally.total()]:
                text = (
                    f"In {span(columns)}, {common[0]:g} is {tally[common[0]] / tally.total():.0%} "
                    "of the cells, and was taken for no answer. If it is an answer that the "
                    "platform numbered out of turn, recode it in the file, or export the words."
                )
                notes.append(Note("common_code", text))
        doubtful = [value for value in outside if value not in gaps and not keep]
        if columns[0] not in declared:
            doubtful += _doubtful_ends(tally, low, high)
        for value in doubtful:
            # Scales from 0 to 3, 4 or 10 are usual, so there a well-used 0 is only mentioned.
            is_usual = (
                value == low == 0 and high not in (5, 7) and tally[0] >= 2 * RARE_END * tally[1]
            )
            text = (
                f"In {span(columns)}, {value:g} was analysed as an answer ({_cells(tally[value])})"
                ". If it means no answer, use "
            )
            notes.append(
                Note("zero" if is_usual else "doubtful_code", text, Option("na", f"{value:g}"), ".")
            )
    return table, notes


def _cells(count: int) -> str:
    return f"{count:,} cell{'s' * (count != 1)}"


def _doubtful_ends(tally: Counter[float], low: float, high: float) -> list[float]:
    if high - low < 3:
        return []
    is_low_odd = low == 0 or (low == -1 and high != 1)
    is_high_odd = high in (6, 8, 9) and low >= 0 and tally[high] < RARE_END * tally[high - 1]
    return [low] * is_low_odd + [high] * is_high_odd
