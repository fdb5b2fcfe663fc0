"""The rows that an estimate keeps: all of a small table, and a fixed random part of a long one."""

import numpy as np

from pcafa.core import Array, Indices
from pcafa.inputs.table import Table

MOST_ROWS = 10_000  # a rate of 1% is then known to a tenth of itself


def places(n: int) -> Indices:
    if n <= MOST_ROWS:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, MOST_ROWS, replace=False, shuffle=False))


def of_table(table: Table) -> Array:
    if len(table.frame) <= MOST_ROWS:
        return table.copied()
    return Table(table.frame.take(places(len(table.frame)))).values()


class Reservoir:
    """For rows that pass only once. Each draws a lot, and those with the lowest lots stay."""

    def __init__(self) -> None:
        self._blocks: list[Array] = []
        self._lots: list[Array] = []
        self._count = 0
        self._highest = 1.0
        self._random = np.random.default_rng(0)

    def add(self, block: Array) -> None:
        lots = self._random.random(len(block))
        enters = lots < self._highest
        self._blocks.append(block[enters])
        self._lots.append(lots[enters])
        self._count += int(enters.sum())
        if self._count > 2 * MOST_ROWS:
            self._thin()

    def rows(self) -> Array:
        self._thin()
        return self._blocks[0]

    def _thin(self) -> None:
        lots = np.concatenate(self._lots)
        stay = np.argsort(lots)[:MOST_ROWS]
        self._blocks = [np.vstack(self._blocks)[stay]]
        self._lots = [lots[stay]]
        self._count = len(stay)
        self._highest = float(lots[stay[-1]])
