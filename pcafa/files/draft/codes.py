"""Numbers that stand apart from the rest, and may be codes for no answer."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.files.draft.vocabulary import MOST_ANSWERS
from pcafa.numerics import Array
from pcafa.support.messages import Option

NEAR_CODES = frozenset({6, 7, 8, 9})
_NINES = {66, 77, 88, 97, 98, 99, 666, 777, 888, 997, 998, 999, 8888, 9997, 9998, 9999, 99999}
FAR_CODES = frozenset({*_NINES, *(-code for code in _NINES), -7, -8, -9})
MOST_DIFFERENT = 3 * MOST_ANSWERS
FAR = 5  # times the largest of the other values
# With so few cells at an end, the answers may well go on beyond it.
THIN_SHARE = 0.03
THIN = (3, 10)
RARE = 0.005  # of a block's answers. So rare a stray value is a code or a slip of the hand
COMMON = 0.1
BETWEEN = 0.04
SETTLE_THE_CODE = (
    "Name a code for no answer in ",
    Option("na"),
    ", list the answers in ",
    Option("levels"),
    " to count them 1, 2, 3, or take all numbers as they stand with ",
    Option("keep_codes", bare=True),
    ". Each acts on the whole file, and a codebook on single columns.",
)


class Parted(NamedTuple):
    """The values that are plainly `codes`, and those that are as likely to be answers."""

    codes: list[float]
    doubtful: list[float]


def tally_of(values: Array) -> Counter[float] | None:
    """How often each whole number occurs, if there are few. A few ticks may be between two."""
    if np.mean(values[:100] % 1 > 0) > 0.2:
        return None
    counts = pd.Series(values).value_counts(sort=False)
    is_whole = counts.index.to_numpy() % 1 == 0
    if len(counts) > MOST_DIFFERENT or counts[~is_whole].sum() > BETWEEN * counts.sum():
        return None
    return Counter(
        dict(zip(counts.index[is_whole].tolist(), counts[is_whole].tolist(), strict=True))
    )


def main_run(tally: Counter[float]) -> tuple[float, float]:
    """The ends of the unbroken run of whole numbers that holds most answers, codes apart."""
    levels = np.array(sorted(tally.keys() - FAR_CODES or tally))
    breaks = np.diff(levels) > 1
    below, above = -levels[levels < 0], levels[levels > 0]
    if len(below) and len(above) and below.max() == above.max():  # as from -3 to 3 with no 0
        breaks &= (levels[:-1] != -1) | (levels[1:] != 1)
    runs = np.split(levels, np.flatnonzero(breaks) + 1)
    best = max(runs, key=lambda run: (len(run) > 1, sum(tally[level] for level in run)))
    return float(best[0]), float(best[-1])


def likely_answers(tally: Counter[float]) -> list[float]:
    """In order, without the usual codes. One column has too few cells to say more."""
    levels = sorted(tally.keys() - FAR_CODES or tally)
    if len(levels) > 2 and levels[-1] - levels[-2] > (1 if levels[-1] == 9 else MOST_ANSWERS):
        levels.pop()
    return levels[1:] if levels[:2] == [-1, 1] and len(levels) > 3 else levels


def parted(tally: Counter[float], answers: Collection[float] = ()) -> Parted:
    """Of a block's pooled cells. The `answers` are known to be no codes."""
    low, high = main_run(tally)
    outside = [
        value for value in sorted(tally) if not low <= value <= high and value not in answers
    ]
    far = [v for v in outside if v in FAR_CODES and (v > 2 * high or v < min(low - 2, -6))]
    below = _below(tally, [v for v in outside if v < min(low, 0) and v not in far], low, high)
    above = _above(tally, [v for v in outside if v > high and v not in far], low, high)
    return Parted(sorted(far + below.codes + above.codes), below.doubtful + above.doubtful)


def _is_thin(tally: Counter[float], end: float) -> bool:
    return bool(tally[end] <= np.clip(THIN_SHARE * tally.total(), *THIN))


def _below(tally: Counter[float], values: list[float], low: float, high: float) -> Parted:
    if low == -1 and high > 2 and not values and tally[0] >= tally[high]:
        return Parted([-1], [])  # no scale runs from -1 to 4
    if not values or low < 0 or low == high:
        return Parted([], [])
    # A scale with no 0 has as many steps below it as above, though few may have used them.
    thins_out = _is_thin(tally, low) or (high == 3 and 1.5 * tally[low] < tally[high])
    could_lack_zero = low == 1 and high <= 5 and (len(values) > 1 or high < 3 or thins_out)
    return Parted([], values) if could_lack_zero and -1 in values else Parted(values, [])


def _above(tally: Counter[float], values: list[float], low: float, high: float) -> Parted:
    def is_slip(value: float) -> bool:
        is_tail = tally[high] <= THIN[1] and (low <= 0 or value < 3 * high)
        is_rare = tally[value] <= max(RARE * tally.total(), 1)
        return value > MOST_ANSWERS and is_rare and not is_tail

    if low == high or not all(value in NEAR_CODES or is_slip(value) for value in values):
        is_alone = len(values) == 1 and high - low > 1 and min(tally[low], tally[high]) > THIN[1]
        return Parted([], values if is_alone else [])
    found = Parted([], [])
    for value in values:
        count = tally[value]
        is_thin = _is_thin(tally, high)
        # The tail of a count, or of a long scale, skips some values.
        is_tail = is_thin and count <= 2 and (value < 8 or (low <= 0 and high > 4))
        if value in NEAR_CODES and (is_tail or value == high + 1):
            high = value
            continue
        is_close = value < 9 and value == high + 2 and (low <= 0 or tally[high] < 10 * THIN[1])
        if value in NEAR_CODES and (is_thin or is_close):
            is_plain = count > 4 and (value > 7 or not is_thin)
        else:
            is_plain = value == 9 or count < COMMON * tally.total()
        (found.codes if is_plain else found.doubtful).append(value)
    return found


def far_from_the_rest(values: Array, *, is_survey: bool) -> list[float]:
    """Such as -99 among amounts. Outside a survey, 999 may well be an amount."""
    if FAR_CODES.isdisjoint({float(np.fmin.reduce(values)), float(np.fmax.reduce(values))}):
        return []
    usual = [code for code in FAR_CODES if code < -9 or (is_survey and not 0 < code < 97)]
    is_code = np.isin(values, usual)
    rest = values[~is_code & ~np.isnan(values)]
    codes = np.unique(values[is_code])
    if len(rest) < 2:
        return []
    is_far = (np.abs(codes) > FAR * np.abs(rest).max()) | ((codes < 0) & (rest.min() >= 0))
    return list(codes[is_far].tolist())
