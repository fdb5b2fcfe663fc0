"""Rows held out of a PCA, when only its eigenvalues and eigenvectors are known.

Centred rows are H sqrt((n - 1) Lambda) V', for some H with orthonormal columns. If the rows are
normal, every H is as likely as any other, so one drawn at random serves as well as the true one.
"""

import numpy as np

from pcafa.numerics import Array

FOLDS = 10
CELLS_IN_A_BLOCK = 2**20


def folds(values: Array, n: int, rng: np.random.Generator) -> list[Array]:
    """Groups of such rows, in the axes V. Their cross-products add up to Lambda."""
    rank = len(values)
    count = min(FOLDS, n - 1)
    sizes = [(n - 1 + fold) // count for fold in range(count)]
    parts = [_like_normal_rows(size, rank, rng) for size in sizes]
    q, r = np.linalg.qr(np.vstack(parts))
    rows = q * np.sign(np.diag(r)) * np.sqrt(values)
    return np.split(rows, np.cumsum([len(part) for part in parts[:-1]]))


def _like_normal_rows(n: int, p: int, rng: np.random.Generator) -> Array:
    """At most p rows, with the cross-products of n normal ones (Bartlett's decomposition)."""
    if n <= p:
        return rng.standard_normal((n, p))
    diagonal = np.sqrt(rng.chisquare(n - np.arange(p)))
    return np.asarray(np.triu(rng.standard_normal((p, p)), 1) + np.diag(diagonal))


def cell_errors(values: Array, vectors: Array, parts: list[Array], most: int) -> Array:
    """For k = 0 to `most`, the squared error of predicting each cell from the rest of its row.

    A cell's prediction is a regression of the row's other cells on the k directions. As in any
    regression, its error is the ordinary residual over 1 - h, with h the variable's leverage.
    """
    errors = np.zeros(most + 1)
    for part in parts:
        axes = np.linalg.eigh(np.diag(values) - part.T @ part).eigenvectors[:, ::-1][:, :most]
        rows = part @ vectors.T
        directions = vectors @ axes
        scores = part @ axes
        overlap = scores.T @ scores
        squares = np.einsum("ij,ij->j", rows, rows)
        shared = directions @ (np.triu(overlap) + np.triu(overlap, 1))
        left = squares[:, None] + np.cumsum(directions * (shared - 2 * rows.T @ scores), axis=1)
        free = np.maximum(1 - np.cumsum(directions**2, axis=1), 1e-6)
        errors += [squares.sum(), *np.sum(np.maximum(left, 0) / free**2, axis=0)]
    return errors


def normal_rows(values: Array, n: int, draws: int, rng: np.random.Generator) -> Array:
    """Such rows in the axes V, each from a table of its own."""
    rank = len(values)
    normal = rng.standard_normal((draws, rank))
    unseen = rng.chisquare(n - 1 - rank, draws) if n - 1 > rank else 0
    lengths = np.sqrt(n * (np.sum(normal**2, axis=1) + unseen)) / (n - 1)
    return np.asarray(normal * np.sqrt(values) / lengths[:, None])


def left_out_distances(
    values: Array, vectors: Array | None, rows: Array, shares: Array, n: float, k: int
) -> Array:
    """T^2 and Q of fitted rows, m x 2, each from the k components of all the others.

    The `rows` are in the axes V. Each has a share of the weight, and together they count as n.
    `vectors` are given if the columns were standardised, which the other rows then do afresh.
    """
    size = max(1, CELLS_IN_A_BLOCK // max(len(values) * k, 0 if vectors is None else len(vectors)))
    found = []
    for start in range(0, len(rows), size):
        share = shares[start : start + size, None]
        taken = share / (1 - share) * n / (n - 1)  # of the row's square, from the covariances
        widened = 1 / np.maximum(1 - share * n / (n - 1), 1e-12)
        row = rows[start : start + size] * np.sqrt(taken)
        lowered, axes = _without(values, row, k)
        scores = np.einsum("dkr,dr->dk", axes, row)
        residual = row - np.einsum("dk,dkr->dr", scores, axes)
        if vectors is not None:
            left = 1 - (row @ vectors.T) ** 2
            # A column that varies in this row alone could not be in a fit of the others.
            precisions = 1 / (widened * np.where(left > 1e-6, left, np.inf))
            residual = residual @ vectors.T
            stray = residual * precisions @ vectors / np.mean(precisions, axis=1, keepdims=True)
            scores = scores + np.einsum("dkr,dr->dk", axes, stray)
            residual = residual * np.sqrt(precisions)
        t2 = np.sum(scores**2 / (lowered * widened), axis=1)
        both = np.column_stack([t2, np.sum(residual**2, axis=1)])
        found.append(both / (taken * (1 - share) ** 2))
    return np.vstack(found)


def _without(values: Array, rows: Array, k: int) -> tuple[Array, Array]:
    """For each row y, the k leading eigenpairs of Lambda - y y'.

    Each value m lies between two of Lambda's, where the sum of y^2 / (lambda - m) is 1.
    """
    apart = values * (1 - 1e-9 * np.arange(len(values)))  # a tie would leave no room between
    gaps = apart - apart[:k, None]
    room = -np.diff(np.append(apart, 0))[:k]
    # The search is on a logistic scale, since m can lie very near to either end.
    place = np.zeros((len(rows), k))
    squares = rows[:, None, :] ** 2
    for step in 12 / 2 ** np.arange(22):
        drop = room / (1 + np.exp(-place))
        place += np.where(np.sum(squares / (gaps + drop[:, :, None]), axis=2) > 1, step, -step)
    axes = rows[:, None, :] / (gaps + drop[:, :, None])
    # A row with no part along an axis leaves it as it is, and the search finds no root there.
    is_root = np.abs(np.sum(rows[:, None, :] * axes, axis=2) - 1) < 0.5
    lengths = np.where(is_root, np.linalg.norm(axes, axis=2), np.inf)
    return apart[:k] - drop, axes / lengths[:, :, None]
