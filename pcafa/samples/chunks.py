"""Moments of rows that arrive in chunks, and can be read only once."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from pcafa.numerics import Array, moments
from pcafa.numerics.moments import Moments
from pcafa.samples.sample import MOST_KEPT, Sample
from pcafa.samples.table import NumericTable, as_table, check_shape, check_spread
from pcafa.support.errors import InputError


def of_chunks(chunks: Iterator[object], missing: str | None) -> tuple[Moments, Sample, int]:
    """The moments of the complete rows, some of those rows, and the number of the others."""
    if (opening := next(chunks, None)) is None:
        raise InputError("The iterator gave no chunks. If it was read before, make a new one.")
    first = Sample(as_table(opening), missing)
    reservoir = _Reservoir()
    dropped = kept = 0

    def complete_blocks() -> Iterator[Array]:
        nonlocal dropped, kept
        for chunk in chain([opening], chunks):
            sample = first.of_new(chunk, first.names)
            has_gaps = sample.check_gaps()
            for block in sample.table.blocks():
                complete = block[~np.isnan(block).any(axis=1)] if has_gaps else block
                dropped += len(block) - len(complete)
                kept += len(complete)
                if len(complete):
                    reservoir.add(complete)
                    yield complete
        check_shape(kept, len(first.names), "complete rows")

    found = moments.with_constants_marked(moments.triangle(complete_blocks()))
    check_spread(first.names, found.deviations)
    some = pd.DataFrame(reservoir.rows(), columns=first.table.frame.columns)
    return found, Sample(NumericTable(some), missing).kept(), dropped


class _Reservoir:
    """Each row draws a lot, and those with the lowest lots stay."""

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
        if self._count > 2 * MOST_KEPT:
            self._thin()

    def rows(self) -> Array:
        self._thin()
        return self._blocks[0]

    def _thin(self) -> None:
        lots = np.concatenate(self._lots)
        stay = np.argsort(lots)[:MOST_KEPT]
        self._blocks = [np.vstack(self._blocks)[stay]]
        self._lots = [lots[stay]]
        self._count = len(stay)
        self._highest = float(lots[stay[-1]])
