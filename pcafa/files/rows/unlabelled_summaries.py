"""Rows that summarise the whole table, known by their values alone."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from pcafa.files.rows.statistics import COMMON, STATISTICS, chance, holds, rounding
from pcafa.numerics import Array, Indices, Mask

MOST_TOGETHER = 9
MOST_CHANCE = 2e-4
# In a longer table, several such rows together are looked for only at its ends.
MOST_ROWS_SEARCHED = 5_000
MOST_CANDIDATES = 500
COLUMNS_SEARCHED = 8


def find_unlabelled(values: Array) -> dict[int, str]:
    """The position of each such row, and the statistic that it holds."""
    best: dict[int, str] = {}
    most_proofs = 0
    for window in sorted(
        set(islice(_candidates(values), MOST_CANDIDATES)), key=lambda w: (len(w), w)
    ):
        found, proofs = _verified(values, window)
        if proofs > most_proofs:
            best, most_proofs = found, proofs
    return best


def _verified(values: Array, window: tuple[int, ...]) -> tuple[dict[int, str], int]:
    """What each row holds, if all hold something, and how many of them chance cannot explain."""
    rest = np.delete(values, window, axis=0)
    found = {}
    proofs = 0
    inside = 0 not in window and len(values) - 1 not in window
    places = len(values) / 5 if inside else 1
    for position in window:
        row = values[position]
        odds = {name: chance(row, rest, name, inside=inside) for name in STATISTICS}
        likeliest = min(odds, key=lambda name: odds[name])
        if odds[likeliest] * max(places, 1) < MOST_CHANCE:
            found[position] = likeliest
            proofs = proofs + 1
        elif held := next((name for name in STATISTICS if holds(row, rest, name)), None):
            found[position] = held
        else:
            return {}, 0
    return found, proofs


def _candidates(values: Array) -> Iterator[tuple[int, ...]]:
    """Runs of rows, one of which is near a statistic of all the rows outside the run.

    A run may pass from the last row to the first, for a total on top and a mean below.
    """
    n = len(values)
    if n < 4:
        return
    if n <= MOST_ROWS_SEARCHED:
        yield from [(0,), (n - 1,)]  # any statistic at all
    cells = values[:, :COLUMNS_SEARCHED] if n > MOST_ROWS_SEARCHED else values
    seen = ~np.isnan(cells)
    centre = np.nan_to_num(cells[n // 2 - 1 : n // 2 + 2]).min(axis=0)
    shifted = np.nan_to_num(cells - centre)
    parts = np.stack([seen, shifted, shifted**2])
    whole = parts.sum(axis=1, keepdims=True)
    tolerances = rounding(cells)
    are_rare = ~_is_common(cells)
    for size in range(1, min(MOST_TOGETHER, n - 3) + 1):
        for starts in _starts(n, size):
            members = (starts[:, None] + np.arange(size)) % n
            outside = whole - parts[:, members].sum(axis=2)
            near = _is_near(cells[members], tolerances[members], are_rare[members], outside, centre)
            yield from (tuple(sorted(run.tolist())) for run in members[near])


def _starts(n: int, size: int) -> list[Indices]:
    if n > MOST_ROWS_SEARCHED and size > 1:
        return [np.arange(-size, 1)]
    return np.array_split(np.arange(n), 1 + n // 50_000)


def _is_near(row: Array, tolerance: Array, rare: Mask, outside: Array, centre: Array) -> Mask:
    count, total, squares = outside[:, :, None, :]
    with np.errstate(all="ignore"):
        mean = total / count
        deviation = np.sqrt((squares - total * mean) / (count - 1))
        totals = total + centre * count

    def all_near(statistic: Array, slack: Array | float = 0) -> Mask:
        near = np.abs(row - statistic) <= tolerance + slack
        telling = np.count_nonzero(near & rare, axis=2) >= 2
        return np.asarray((near | np.isnan(row)).all(axis=2) & telling)

    near_total = (np.abs(row - totals) <= tolerance + 0.02 * np.abs(totals)) & rare
    # The divisor of a deviation may be n.
    near = all_near(mean + centre) | all_near(deviation, deviation / count)
    return np.asarray((near | (np.count_nonzero(near_total, axis=2) >= 2)).any(axis=1))


def _is_common(cells: Array) -> Mask:
    ordered = np.sort(cells[:: 1 + len(cells) // 5_000], axis=0).T
    counts = [
        np.searchsorted(column, wanted, "right") - np.searchsorted(column, wanted)
        for column, wanted in zip(ordered, cells.T, strict=True)
    ]
    return np.asarray(np.transpose(counts) > max(COMMON * ordered.shape[1], 2))
