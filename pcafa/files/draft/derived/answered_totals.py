"""Sums and means of whichever items in a run of columns were answered.

A spreadsheet skips the gaps when it adds up. With many items, few rows are complete, and a
regression on the complete ones cannot find such a total. Nor can it with fewer rows than columns.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pcafa.files.draft.derived.equations import Equation
from pcafa.files.rows.statistics import rounding
from pcafa.numerics import Array

LEAST_ITEMS = 3
LEAST_ROWS = 12
LEAST_VALUES = 5  # a column with fewer could match by chance
MOST_COLUMNS = 400


def answered_totals(table: pd.DataFrame) -> Iterator[Equation]:
    """Each is found among the columns that are left, so a total may span earlier subtotals."""
    while table.shape[1] <= MOST_COLUMNS and (equation := _first(table)):
        yield equation
        table = table.drop(columns=equation.column)


def _first(table: pd.DataFrame) -> Equation | None:
    values = table.to_numpy(dtype=float)
    names = list(table.columns)
    for j in reversed(range(len(names))):
        rows = values[~np.isnan(values[:, j])]
        total = rows[:, j]
        others = np.delete(rows[:LEAST_ROWS], j, axis=1)
        if len(rows) < LEAST_ROWS or len(np.unique(total[:1000])) < LEAST_VALUES:
            continue
        slack = float(rounding(total[:500]).min())
        tolerance = (slack if slack < 0.1 * total.std() else 0) + 1e-6 * np.abs(total).max()
        for is_mean in (False, True):
            for start, stop in _runs(others, total, tolerance, is_mean):
                parts = np.delete(np.arange(len(names)), j)[start:stop]
                items = pd.DataFrame(rows[:, parts])
                gap = np.nanmax(np.abs((items.mean if is_mean else items.sum)(axis=1) - total))
                if gap <= tolerance:
                    weights = (1 / len(parts) if is_mean else 1.0,) * len(parts)
                    is_exact = bool(gap <= 1e-6 * np.abs(total).max())
                    named = tuple(names[i] for i in parts)
                    has_gaps = bool(items.isna().any(axis=None))
                    return Equation(names[j], named, weights, 0, is_exact, skips_gaps=has_gaps)
    return None


def _runs(others: Array, total: Array, tolerance: float, is_mean: bool) -> list[tuple[int, int]]:
    """The runs of columns that give the total in each of the first few rows."""
    starts, stops = np.triu_indices(others.shape[1] + 1, LEAST_ITEMS)
    for row, wanted in zip(others, total, strict=False):
        sums, counts = (np.append(0, np.cumsum(x)) for x in (np.nan_to_num(row), ~np.isnan(row)))
        answered = np.maximum(counts[stops] - counts[starts], 1) if is_mean else 1
        agree = np.abs((sums[stops] - sums[starts]) / answered - wanted) <= tolerance
        starts, stops = starts[agree], stops[agree]
    return list(zip(starts.tolist(), stops.tolist(), strict=True))
