"""Moments and predictions when some cells are NaN."""

from collections.abc import Iterator

import numpy as np

from pcafa.core import Array, Indices
from pcafa.core.moments import to_correlation

MOST_STEPS = 5_000
SETTLED = 1e-9
# Keeps the conditional distributions defined when columns are collinear.
RIDGE = 1e-10
# A repaired matrix stays this far from singular, so that it still has an inverse.
LEAST_EIGENVALUE = 1e-5


def standardise(rows: Array) -> tuple[Array, Array, Array]:
    """Standardised rows, means and deviations, from the observed cells of each column."""
    low = np.nanmin(rows, axis=0)
    width = np.nanmax(rows, axis=0) - low
    unit = (rows - low) / width  # any units and offset are safe to square after this
    centre, spread = np.nanmean(unit, axis=0), np.nanstd(unit, axis=0, ddof=1)
    return (unit - centre) / spread, low + width * centre, width * spread


def pair_counts(rows: Array) -> Array:
    """For each two columns, the number of rows in which both are observed."""
    seen = (~np.isnan(rows)).astype(float)
    return np.asarray(seen.T @ seen)


def pairwise(standard: Array) -> Array:
    """Each correlation from the rows that have both values. NaN where one does not vary there."""
    seen, filled = (~np.isnan(standard)).astype(float), np.nan_to_num(standard)
    counts, sums, raw_squares = seen.T @ seen, filled.T @ seen, (filled * filled).T @ seen
    squares = raw_squares - sums * sums / counts
    squares[squares <= 1e-12 * raw_squares] = np.nan
    products = filled.T @ filled - sums * sums.T / counts
    correlation: Array = np.clip(products / np.sqrt(squares * squares.T), -1, 1)
    np.fill_diagonal(correlation, 1.0)
    return correlation


def _gaps(rows: Array) -> Iterator[tuple[Indices, Indices]]:
    """Batches of rows that lack the same number of cells, and the columns that each lacks."""
    missing = np.isnan(rows)
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        alike = np.flatnonzero(counts == count)
        size = max(1, 2**20 // int(count * max(count, rows.shape[1])))
        for start in range(0, len(alike), size):
            batch = alike[start : start + size]
            yield batch, np.nonzero(missing[batch])[1].reshape(-1, count)


def _expect(
    centred: Array, covariance: Array, gaps: list[tuple[Indices, Indices]]
) -> tuple[Array, Array]:
    """Fill zeroed gaps, in place, with conditional means; also sum the conditional covariances.

    With Q the inverse covariance, the missing part m of a row has covariance inv(Q_mm) and mean
    -inv(Q_mm) Q_mo x_o, so only a small matrix is inverted for each row.
    """
    p = len(covariance)
    precision = np.linalg.inv(covariance + RIDGE * np.eye(p))
    uncertainty = np.zeros(p * p)
    for batch, columns in gaps:
        cells = columns[:, :, None] * p + columns[:, None, :]
        spread = np.linalg.inv(precision.ravel()[cells])
        pull = np.take_along_axis(centred[batch] @ precision, columns, axis=1)
        centred[batch[:, None], columns] = -(spread @ pull[:, :, None])[:, :, 0]
        uncertainty += np.bincount(cells.ravel(), spread.ravel(), p * p)
    return centred, uncertainty.reshape(p, p)


def conditional_means(standard: Array, correlation: Array) -> Array:
    """Replace each NaN by its regression on the observed cells of the same row."""
    return _expect(np.nan_to_num(standard), correlation, list(_gaps(standard)))[0]


def em(standard: Array) -> tuple[Array, Array, bool]:
    """Maximum-likelihood means and covariances (divisor n) of a normal model, and convergence."""
    n, p = standard.shape
    whole = ~np.isnan(standard).any(axis=1)
    complete, partial = standard[whole], standard[~whole]
    # Complete rows add the same sums at every step.
    sums, products = complete.sum(axis=0), complete.T @ complete
    gaps, seen, observed = list(_gaps(partial)), ~np.isnan(partial), np.nan_to_num(partial)
    mean, covariance = np.zeros(p), np.eye(p)
    for _ in range(MOST_STEPS):
        filled, uncertainty = _expect((observed - mean) * seen, covariance, gaps)
        filled += mean
        mean = (sums + filled.sum(axis=0)) / n
        updated = (products + filled.T @ filled + uncertainty) / n - np.outer(mean, mean)
        change, covariance = np.abs(updated - covariance).max(), (updated + updated.T) / 2
        if change < SETTLED:
            return mean, covariance, True
    return mean, covariance, False


def nearest_correlation(matrix: Array) -> Array:
    """The nearest positive definite matrix with a unit diagonal, by alternating projections."""
    nearest, correction = matrix, np.zeros_like(matrix)
    for _ in range(MOST_STEPS):
        adjusted = nearest - correction
        values, vectors = np.linalg.eigh(adjusted)
        positive = (vectors * np.maximum(values, LEAST_EIGENVALUE)) @ vectors.T
        correction = positive - adjusted  # Dykstra's, without which the limit is not the nearest
        nearest = positive - np.diag(np.diag(positive) - 1)
        if np.abs(np.diag(positive) - 1).max() < SETTLED:
            break
    return to_correlation((positive + positive.T) / 2)
