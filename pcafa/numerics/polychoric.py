"""Correlations of ordered categories, for all pairs of items at once.

Each item is taken to be a normal variable cut at thresholds. The thresholds come from the item's
own frequencies, and then each correlation maximises the likelihood of its two-way table.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri, owens_t

from pcafa.numerics import Array, Indices, Mask

LIMIT = 0.999  # the likelihood can rise all the way to 1, where the matrix would be singular
FAR = 12.0  # a threshold with no probability beyond it
MOST_STEPS = 100


def cross_tables(rows: Array, weights: Array | None = None) -> Array:
    """The two-way table of every pair of columns, p x p x c x c, skipping NaN."""
    levels = [np.unique(column[~np.isnan(column)]) for column in rows.T]
    p = len(levels)
    c = max(map(len, levels))
    padded = np.array([np.pad(v, (0, c - len(v)), constant_values=np.nan) for v in levels])
    counts = np.zeros((p * c, p * c))
    for start in range(0, len(rows), 4096):
        indicators = (rows[start : start + 4096, :, None] == padded).reshape(-1, p * c)
        block = indicators.astype(np.float32)  # exact for counts this small, and twice as fast
        counts += block.T @ (
            block if weights is None else block * weights[start : start + 4096, None]
        )
    return counts.reshape(p, c, p, c).transpose(0, 2, 1, 3)


def spearman(tables: Array) -> Array:
    """Spearman's correlations from the tables, with each pair ranked among its own rows."""
    margins = tables.sum(axis=3)
    ranks = np.cumsum(margins, axis=2) - (margins + margins.sum(axis=2, keepdims=True)) / 2
    squares = np.sum(margins * ranks**2, axis=2)
    products = np.einsum("ija,ijab,jib->ij", ranks, tables, ranks)
    return np.asarray(
        products / np.sqrt(np.where(squares * squares.T > 0, squares * squares.T, np.nan))
    )


def bivariate_normal(h: Array, k: Array, rho: Array) -> Array:
    """P(X < h, Y < k) for standard normals with correlation rho, through Owen's T function."""
    h, k = (np.where(np.abs(x) < 1e-12, 1e-12, x) for x in (h, k))
    root = np.sqrt(1 - rho**2)
    wedges = owens_t(h, (k - rho * h) / (h * root)) + owens_t(k, (h - rho * k) / (k * root))
    return np.asarray((ndtr(h) + ndtr(k) - (h * k < 0)) / 2 - wedges)


def cells(h: Array, k: Array, rho: Array) -> tuple[Array, Array]:
    """The probability of each cell of each table, and its derivative in rho."""
    corners = np.zeros((2, len(rho), h.shape[1] + 2, h.shape[1] + 2))
    corners[0, :, 1:-1, -1] = ndtr(h)
    corners[0, :, -1, 1:-1] = ndtr(k)
    corners[0, :, -1, -1] = 1
    x = h[:, :, None]
    y = k[:, None, :]
    r = rho[:, None, None]
    corners[0, :, 1:-1, 1:-1] = bivariate_normal(x, y, r)
    density = np.exp((2 * r * x * y - x * x - y * y) / (2 * (1 - r * r))) / np.sqrt(1 - r * r)
    corners[1, :, 1:-1, 1:-1] = density / (2 * np.pi)
    probabilities, slopes = np.diff(np.diff(corners, axis=2), axis=3)
    return np.maximum(probabilities, 1e-14), slopes


def _concordant(tables: Array) -> Mask:
    """Whether any row of a table lies below and to the right of another."""
    before = np.cumsum(np.cumsum(tables, axis=1), axis=2)[:, :-1, :-1]
    return np.asarray(np.any(before * tables[:, 1:, 1:] > 0, axis=(1, 2)))


def _with_half_counts(counts: Array, possible: Mask) -> Array:
    """Half a count in the one empty cell of each two-by-two table, with its margins kept."""
    counts, empty = counts.copy(), possible & (counts == 0)
    mended = (possible.sum(axis=(1, 2)) == 4) & (empty.sum(axis=(1, 2)) == 1)
    on_diagonal = empty[mended, 0, 0] | empty[mended, 1, 1]
    counts[mended, :2, :2] += np.where(on_diagonal, 0.5, -0.5)[:, None, None] * [[1, -1], [-1, 1]]
    return counts


def shares_below(tables: Array) -> Array:
    """p x (c - 1): the share of each item's answers that lie in each category or a lower one."""
    frequencies = np.einsum("iiaa->ia", tables)
    return np.asarray(
        np.cumsum(frequencies, axis=1)[:, :-1] / frequencies.sum(axis=1, keepdims=True)
    )


def thresholds_of(tables: Array) -> Array:
    return np.asarray(np.clip(ndtri(shares_below(tables)), -FAR, FAR))


def most_likely(score_at: Callable[[Indices, Array], tuple[Array, Array]], pairs: Indices) -> Array:
    """The correlation of each pair at which its score, the slope of its log likelihood, is 0.

    `score_at` also gives the information. This is Fisher scoring, with bisection whenever that
    leaves the bracket or is slow to finish.
    """
    rho = np.zeros(len(pairs))
    low, high = np.full(len(pairs), -LIMIT), np.full(len(pairs), LIMIT)
    todo = np.arange(len(pairs))
    for count in range(MOST_STEPS):
        if not len(todo):
            break
        score, information = score_at(pairs[todo], rho[todo])
        low[todo] = np.where(score > 0, rho[todo], low[todo])
        high[todo] = np.where(score < 0, rho[todo], high[todo])
        trial = rho[todo] + score / (information + 1e-300)
        trusted = (low[todo] <= trial) & (trial <= high[todo]) & (count < MOST_STEPS // 2)
        trial = np.where(trusted, trial, (low[todo] + high[todo]) / 2)
        moved = np.abs(trial - rho[todo]) > 1e-9
        rho[todo] = trial
        todo = todo[moved]
    return rho


def polychoric(tables: Array, continuity: float | None = None) -> Array:
    """The p x p matrix of two-step estimates. `continuity` is put in each empty cell."""
    p = len(tables)
    frequencies = np.einsum("iiaa->ia", tables)
    thresholds = thresholds_of(tables)
    i, j = np.triu_indices(p, 1)
    possible = (frequencies[i, :, None] > 0) & (frequencies[j, None, :] > 0)
    if continuity is None:
        counts = _with_half_counts(tables[i, j], possible)
    else:
        counts = np.where(possible & (tables[i, j] == 0), continuity, tables[i, j])

    # If every two rows agree in order, or every two disagree, the maximum is at 1 or -1.
    agree, disagree = _concordant(counts), _concordant(counts[:, :, ::-1])
    rho = LIMIT * (agree.astype(float) - disagree)
    rho[~agree & ~disagree] = np.nan

    def score_at(pairs: Indices, rho: Array) -> tuple[Array, Array]:
        probabilities, slopes = cells(thresholds[i[pairs]], thresholds[j[pairs]], rho)
        ratios = slopes / probabilities
        score = np.sum(counts[pairs] * ratios, axis=(1, 2))
        return score, counts[pairs].sum(axis=(1, 2)) * np.sum(slopes * ratios, axis=(1, 2))

    rho[agree & disagree] = most_likely(score_at, np.flatnonzero(agree & disagree))
    matrix = np.eye(p)
    matrix[i, j] = matrix[j, i] = rho
    return matrix


def normal_scores(column: Array) -> Array:
    """Each answer as the mean of the normal variable within its category. Gaps stay NaN."""
    levels, counts = np.unique(seen := column[~np.isnan(column)], return_counts=True)
    heights = np.exp(-(ndtri(np.cumsum(counts)[:-1] / len(seen)) ** 2) / 2) / np.sqrt(2 * np.pi)
    return np.asarray(np.interp(column, levels, -np.diff(np.pad(heights, 1)) * len(seen) / counts))


def attenuation(column: Array) -> float:
    """The correlation of an item's values with the normal variable that was cut to give them."""
    levels, counts = np.unique(seen := column[~np.isnan(column)], return_counts=True)
    thresholds = ndtri(np.cumsum(counts)[:-1] / len(seen))
    return float(np.diff(levels) @ np.exp(-(thresholds**2) / 2) / np.sqrt(2 * np.pi) / seen.std())
