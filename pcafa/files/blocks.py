"""Blocks of ratings: columns that are on one scale, and are named alike or stand together."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.core import Array
from pcafa.files.codings import LEAST_IN_A_BLOCK, MOST_ANSWERS, Coding
from pcafa.files.draft.stems import neighbours

Limits = tuple[float, float]
MOST_CODES = 4
ROWS_LOOKED_AT = 20_000
LEAST_USE_OF_THE_TOP = 0.01  # counts thin out towards their largest value, and ratings do not
SHARE_A_TOP = 0.6
BACKGROUND = re.compile(
    r"(?<![a-z])(age|sex|gender|male|female|edu|educ|education(al)?|income|race|ethnic(ity)?|"
    r"marital|country|region|nationality|occupation|employment|tenure|religion|children|siblings|schooling|"
    r"birth|born|years?|grade|semester|condition|group|cohort|wave|site|department|how old)"
    r"(?![a-z])"
)
CHECKBOX = re.compile(r".+___\w+")  # REDCap's name for each box of a question


class Block(NamedTuple):
    columns: tuple[str, ...]
    limits: Limits


def is_background(text: str) -> bool:
    """By its name or its question. A statement to be rated may mention age, but it is no label."""
    is_statement = bool(re.match(r"(i|my|we)\b", text, re.IGNORECASE)) or len(text.split()) > 10
    return not is_statement and bool(BACKGROUND.search(text.casefold()))


def _tally(values: Array) -> dict[float, int] | None:
    seen = values[~np.isnan(values)]
    if not len(seen) or np.any(seen[:50] % 1) or np.any(seen % 1):
        return None
    levels, counts = np.unique(seen, return_counts=True)
    return (
        dict(zip(levels.tolist(), counts.tolist(), strict=True))
        if len(levels) <= MOST_ANSWERS + MOST_CODES
        else None
    )


def main_run(tally: dict[float, int]) -> Limits:
    """The ends of the unbroken run of whole numbers that holds most answers."""
    levels = np.array(sorted(tally))
    runs = np.split(levels, np.flatnonzero(np.diff(levels) > 1) + 1)
    best = max(runs, key=lambda run: (len(run) > 1, sum(tally[level] for level in run)))
    return float(best[0]), float(best[-1])


def _is_a_scale(low: float, high: float) -> bool:
    return (low in (-1, 0, 1) or low == -high) and 0 < high - low <= MOST_ANSWERS


def _within(tally: dict[float, int], limits: Limits) -> list[float]:
    return [level for level in tally if limits[0] <= level <= limits[1]]


def _fits(tally: dict[float, int], limits: Limits) -> bool:
    inside, (low, high) = _within(tally, limits), limits
    is_varied = len(inside) >= min(3, high - low + 1)
    adjoins = low - 1 in tally or high + 1 in tally
    is_mostly_inside = sum(map(tally.__getitem__, inside)) > sum(tally.values()) / 2
    return is_varied and is_mostly_inside and not adjoins and len(tally) - len(inside) <= MOST_CODES


def _on_one_scale(
    group: list[str], tallies: dict[str, dict[float, int]], least: int
) -> Iterator[Block]:
    """The widest scale first. A shorter one is a block of its own if its items stand together."""
    runs = {name: main_run(tallies[name]) for name in group}
    counts = Counter(run for run in runs.values() if _is_a_scale(*run))
    if not counts:
        return
    usual, left = counts.most_common(1)[0][0], list(group)
    # A code that adjoins the scale, or a rare end, may turn up in only some of the items.
    near = [
        run
        for run in counts
        if abs(run[0] - usual[0]) <= 1 and abs(run[1] - usual[1]) <= 1 and usual[1] - usual[0] > 1
    ]
    apart = [
        run
        for run in counts
        if run != usual and _stand_together(run, runs, max(least, LEAST_IN_A_BLOCK))
    ]
    near = [run for run in near if run not in apart] or [usual]
    limits = min(run[0] for run in near), max(run[1] for run in near)
    members = [name for name in left if runs[name] not in apart and _fits(tallies[name], limits)]
    if len(members) >= least and sum(counts[run] for run in near) >= len(members) / 2:
        yield Block(tuple(members), limits)
    if members and (left := [name for name in left if name not in members]):
        yield from _on_one_scale(left, tallies, least)


def _stand_together(run: Limits, runs: dict[str, Limits], least: int) -> bool:
    places = [place for place, own in enumerate(runs.values()) if own == run]
    return len(places) >= least and places[-1] - places[0] < 1.5 * len(places)


def _look_like_ratings(
    block: Block, table: pd.DataFrame, tallies: dict[str, dict[float, int]], is_named: bool
) -> bool:
    low, high = block.limits
    pooled = sum((Counter(tallies[name]) for name in block.columns), Counter[float]())
    tops = Counter(main_run(tallies[name])[1] for name in block.columns)
    if not is_named and (high - low < 3 or len(block.columns) <= LEAST_IN_A_BLOCK):
        return False
    if high - low > 1:
        share_a_top = (
            max(tops.values()) >= SHARE_A_TOP * len(block.columns)
            or tops[high] > 2 * tops[high - 1]
        )
        return (
            share_a_top
            and max(pooled[high], pooled[high - 1] / 4) >= LEAST_USE_OF_THE_TOP * pooled.total()
        )
    if len(block.columns) < LEAST_IN_A_BLOCK or CHECKBOX.fullmatch(block.columns[0]):
        return False
    # Yes-or-no items of one test go together. Dummies and lists of symptoms need not.
    columns = table[list(block.columns)]
    matrix = columns.where(columns.isin(block.limits)).corr().to_numpy()
    return bool(np.median(np.nan_to_num(matrix[np.triu_indices(len(matrix), 1)])) > 0.1)


def find_blocks(
    table: pd.DataFrame, wording: dict[str, str], codings: Sequence[Coding]
) -> list[Block]:
    """Columns that were coded together are a block. Any others must look like ratings."""
    some = table.iloc[:: max(1, len(table) // ROWS_LOOKED_AT)]
    coded = [
        Block(names, coding.limits)
        for coding in codings
        if coding.limits
        and len(names := tuple(name for name in coding.columns if name in table)) > 1
        and (len(names) > 2 or coding.limits[1] - coding.limits[0] > 1)
    ]
    taken = {name for block in coded for name in block.columns}
    tallies = {
        name: tally
        for name, values in zip(table.columns, some.to_numpy(dtype=float).T, strict=True)
        if name not in taken and (tally := _tally(values)) and len(tally) > 1
    }
    blocks = []
    for group, is_named in neighbours(list(tallies), list(table.columns)):
        group = [
            n
            for n in group
            if not is_background(wording.get(n, "")) and (is_named or not is_background(n))
        ]
        found = _on_one_scale(group, tallies, 2 if is_named else LEAST_IN_A_BLOCK)
        blocks += [block for block in found if _look_like_ratings(block, some, tallies, is_named)]
    place = {name: j for j, name in enumerate(table.columns)}
    return sorted([*coded, *blocks], key=lambda block: place[block.columns[0]])
