"""Recognising correlations or covariances as papers print them: whole, or as either triangle."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.files.cells.grids import SPACES, Cell, Grid, Row, filled
from pcafa.files.cells.layout import distinct
from pcafa.files.cells.values import as_text, is_missing, smallest_reading
from pcafa.numerics import Array
from pcafa.support.errors import InputError
from pcafa.support.messages import Option

STATISTIC = re.compile(r"m|mean|sd|s\.d\.|std|n|alpha|\N{GREEK SMALL LETTER ALPHA}", re.IGNORECASE)
DIAGONALS = ("variances", "reliabilities")
NUMBERING = re.compile(r"\(?\d+[.)](\s+|$)")


@dataclass(frozen=True)
class MatrixRow:
    """A row's label, and its entries in order. A dash is NaN."""

    label: str
    values: list[float]


def _entry(cell: Cell) -> float | None:
    return smallest_reading(
        cell.rstrip("*†‡") if isinstance(cell, str) else cell
    )  # stars mark tests


def _line(row: Row, numbered: bool) -> MatrixRow | None:
    """None unless the row is a label followed by nothing but entries."""
    cells = [cell for cell in row if cell != ""]
    words = []
    if numbered and cells and re.fullmatch(r"\(?\d+[.)]?", as_text(cells[0])):
        cells.pop(0)
    while cells and _entry(cells[0]) is None and not is_missing(cells[0]):
        words.append(as_text(cells.pop(0)))
    values = [np.nan if is_missing(cell) else _entry(cell) for cell in cells]
    if None in values:
        return None
    return MatrixRow(
        NUMBERING.sub("", " ".join(words), count=1), [v for v in values if v is not None]
    )


def _arranged(lines: list[MatrixRow]) -> Array | None:
    """The lines as a square with NaN in the unprinted cells, if their lengths fit a known shape."""
    p = len(lines)
    lengths = [len(line.values) for line in lines]
    shapes = [
        [(0, p)] * p,
        [(0, i + 1) for i in range(p)],  # the lower triangle, and then without its diagonal
        [(0, i) for i in range(p)],
        [(i, p) for i in range(p)],  # the upper triangle, likewise
        [(i + 1, p) for i in range(p)],
    ]
    for spans in shapes:
        if lengths == [stop - start for start, stop in spans]:
            square = np.full((p, p), np.nan)
            for row, line, (start, stop) in zip(square, lines, spans, strict=True):
                row[start:stop] = line.values
            return square
    return None


def _without_statistics(rows: list[Row], spaced: bool) -> list[Row]:
    """Leave out the columns of means and deviations that often stand before the matrix."""
    for row in rows[:5]:
        named = [j for j, cell in enumerate(row) if STATISTIC.fullmatch(as_text(cell))]
        if named and not spaced and any(as_text(cell).rstrip(".") == "1" for cell in row):
            return [[cell for j, cell in enumerate(other) if j not in named] for other in rows]
    return rows


def find_matrix(grid: Grid, diagonal: str | None) -> pd.DataFrame | None:
    """The full matrix if the grid holds one, and None if it holds rows of observations."""
    rows = [row for row in grid.top if filled(row)]
    if not grid.whole or not rows or len(rows) > max(map(len, rows)) + 12:
        return None
    if max(map(filled, rows)) > 4 * len(rows) + 100:
        return None
    rows = _without_statistics(rows, grid.separator == SPACES)
    for numbered in (False, True):
        lines = [_line(row, numbered) for row in rows]
        with_values = [i for i, line in enumerate(lines) if line and line.values]
        if not with_values:
            continue
        # A header of numbers looks like a row, and a triangle's empty row like a title.
        first, last = with_values[0], with_values[-1] + 1
        for start, stop in (
            (first, last),
            (first + 1, last),
            (first - 1, last),
            (first, last + 1),
            (first + 1, last + 1),
        ):
            block = [line for line in lines[max(start, 0) : stop] if line]
            if len(block) == stop - start >= 2 and (square := _arranged(block)) is not None:
                heading = rows[start - 1] if start > 0 else []
                if (matrix := _completed(square, _names(block, heading), diagonal)) is not None:
                    return matrix
    return None


def _names(block: list[MatrixRow], heading: Row) -> list[str]:
    labels = [line.label for line in block]
    above = [as_text(cell) for cell in heading if cell != ""]
    if not any(labels) and len(above) >= len(labels):
        labels = above[-len(labels) :]
    return distinct(labels, has_header=False)


def _completed(square: Array, names: list[str], holds: str | None) -> pd.DataFrame | None:
    diagonal = np.diag(square)
    off = ~np.eye(len(square), dtype=bool)
    full = np.where(np.isnan(square), square.T, square)
    is_triangle = np.isnan(square[off]).mean() >= 0.5
    unit_diagonal = np.all(np.isnan(diagonal) | (np.abs(diagonal - 1) < 1e-6))
    mostly_correlations = np.mean(np.abs(full[off]) <= 1) > 0.5
    if unit_diagonal and mostly_correlations:
        np.fill_diagonal(full, 1)
        return pd.DataFrame(full, names, names)
    if len(square) < 3 or not (is_triangle or np.allclose(square, square.T)):
        return None
    # Reliabilities are often printed in brackets, which read as a minus sign.
    may_be_reliabilities = mostly_correlations and np.all(
        (np.abs(diagonal) > 0.4) & (np.abs(diagonal) <= 1)
    )
    if holds == "reliabilities" or (may_be_reliabilities and np.all(diagonal < 0)):
        np.fill_diagonal(full, 1)
    elif not np.all(diagonal > 0):
        return None
    elif may_be_reliabilities and holds is None:
        raise InputError(
            "This is a matrix whose diagonal is a little below 1. Say what that holds: ",
            Option("diagonal", "variances"),
            " for covariances, or ",
            Option("diagonal", "reliabilities"),
            " for correlations.",
        )
    return pd.DataFrame(full, names, names)
