"""Moments of rows that may have gaps and sampling weights, a column or a pair at a time."""

from itertools import combinations

import numpy as np

from pcafa.numerics import Array, Indices
from pcafa.numerics.moments import to_correlation

MOST_STEPS = 5_000
SETTLED = 1e-9
# A repaired matrix stays this far from singular, so that it still has an inverse.
LEAST_EIGENVALUE = 1e-5


def effective(weights: Array) -> float:
    """Kish's size: so many rows with equal weights would give a mean as precise."""
    return float(weights.sum() ** 2 / (weights @ weights))


def standardise(rows: Array, weights: Array | None = None) -> tuple[Array, Array, Array]:
    """Standardised rows, means and deviations, from the observed cells of each column.

    With equal weights the divisor is n - 1, as in R's `cov.wt`.
    """
    weights = np.ones(len(rows)) if weights is None else weights
    low = np.nanmin(rows, axis=0)
    width = np.nanmax(rows, axis=0) - low
    unit = (rows - low) / width  # any units and offset are safe to square after this
    seen = ~np.isnan(unit)
    totals = weights @ seen
    centre = weights @ np.where(seen, unit, 0) / totals
    unit -= centre
    squares = weights @ np.where(seen, unit * unit, 0)
    spread = np.sqrt(squares / (totals - weights**2 @ seen / totals))
    return unit / spread, low + width * centre, width * spread


def pair_counts(rows: Array, weights: Array | None = None) -> Array:
    """For each two columns, the number of rows that have both, or what they count as."""
    seen = (~np.isnan(rows)).astype(float)
    if weights is None:
        return np.asarray(seen.T @ seen)
    squares = (seen.T * weights**2) @ seen
    return np.asarray(((seen.T * weights) @ seen) ** 2 / np.where(squares > 0, squares, 1))


def pearson(rows: Array, weights: Array | None = None) -> Array:
    return pairwise(standardise(rows)[0], weights)


def spearman(rows: Array, weights: Array | None = None) -> Array:
    """A value's rank is the weight below it. With gaps, each pair is ranked among its own rows."""
    weights = np.ones(len(rows)) if weights is None else weights
    places = [np.unique(column, return_inverse=True)[1] for column in rows.T]
    if (seen := ~np.isnan(rows.T)).all():
        return pearson(np.column_stack([_ranks(column, weights) for column in places]), weights)
    matrix = np.eye(len(places))
    for i, j in combinations(range(len(places)), 2):
        shared = weights * (seen[i] & seen[j])
        first, second = _ranks(places[i], shared), _ranks(places[j], shared)
        squares = (shared @ first**2) * (shared @ second**2)
        varies = squares > 1e-20 * shared.sum() ** 6
        matrix[i, j] = shared @ (first * second) / np.sqrt(squares) if varies else np.nan
        matrix[j, i] = matrix[i, j]
    return matrix


def _ranks(places: Indices, weights: Array) -> Array:
    """Centred on 0. Tied values share their middle rank."""
    totals = np.bincount(places, weights)
    return np.asarray((np.cumsum(totals) - (totals + totals.sum()) / 2)[places])


def pairwise(standard: Array, weights: Array | None = None) -> Array:
    """Each correlation from the rows that have both values. NaN where one does not vary there."""
    seen = (~np.isnan(standard)).astype(float)
    filled = np.nan_to_num(standard)
    if weights is not None:
        seen, filled = (part * np.sqrt(weights)[:, None] for part in (seen, filled))
    squared = filled * np.nan_to_num(standard)
    counts = seen.T @ seen
    sums = filled.T @ seen
    raw_squares = squared.T @ seen
    squares = raw_squares - sums * sums / counts
    squares[squares <= 1e-12 * raw_squares] = np.nan
    products = filled.T @ filled - sums * sums.T / counts
    correlation: Array = np.clip(products / np.sqrt(squares * squares.T), -1, 1)
    np.fill_diagonal(correlation, 1.0)
    return correlation


def nearest_correlation(matrix: Array) -> Array:
    """The nearest positive definite matrix with a unit diagonal, by alternating projections."""
    nearest = matrix
    correction = np.zeros_like(matrix)
    for _ in range(MOST_STEPS):
        adjusted = nearest - correction
        values, vectors = np.linalg.eigh(adjusted)
        positive = (vectors * np.maximum(values, LEAST_EIGENVALUE)) @ vectors.T
        correction = positive - adjusted  # Dykstra's, without which the limit is not the nearest
        nearest = positive - np.diag(np.diag(positive) - 1)
        if np.abs(np.diag(positive) - 1).max() < SETTLED:
            break
    return to_correlation((positive + positive.T) / 2)
