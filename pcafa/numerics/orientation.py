"""The one place that fixes the signs and the order of columns.

Columns fall in variance and each has a positive sum. Ties are settled by rules with a margin far
above rounding noise, so the same data give the same table on every machine.
"""

import numpy as np

from pcafa.numerics import Array, Indices

TIE = 1e-7


def column_signs(columns: Array) -> Array:
    """+1 or -1 for each column, to make its sum positive.

    If the sum is zero, the sum of cubes decides, which favours the largest entries. If that is
    zero too, the first entry that is not zero becomes positive.
    """
    unit = columns / np.maximum(np.abs(columns).max(axis=0), np.finfo(float).tiny)
    if np.all(np.abs(sums := unit.sum(axis=0)) > TIE):
        return np.asarray(np.sign(sums))
    evidence = np.vstack([sums, (unit * unit * unit).sum(axis=0), unit])
    first_clear = np.argmax(np.abs(evidence) > TIE, axis=0)
    return np.where(evidence[first_clear, np.arange(unit.shape[1])] < 0, -1.0, 1.0)


def column_order(columns: Array, variances: Array) -> Indices:
    """Column positions by falling variance. Tied columns follow their strongest variables."""
    order = np.argsort(-variances, kind="stable")
    clear_drop = -np.diff(variances[order]) > TIE * np.abs(variances[order][:-1])
    tier = np.concatenate([[0], np.cumsum(clear_drop)])
    size = np.abs(columns[:, order])
    strongest = np.argmax(size >= (1 - TIE) * size.max(axis=0), axis=0)
    return order[np.lexsort((strongest, tier))]


def factor_correlations(transform: Array) -> Array:
    """phi, for the pattern L @ transform of uncorrelated loadings L."""
    inverse = np.linalg.inv(transform)
    return np.asarray(inverse @ inverse.T)


def column_variances(pattern: Array, phi: Array) -> Array:
    """The diagonal of phi L'L: column sums of squares when phi is the identity."""
    return np.asarray((phi * (pattern.T @ pattern)).sum(axis=0))


def orient(loadings: Array, transform: Array, in_place: int = 0) -> Array:
    """Reorder and flip the columns of `transform` so that loadings @ transform follows the rules.

    Pattern, phi and scores are all derived from the result, so they cannot fall out of step.
    The first `in_place` columns keep their positions.
    """
    pattern = loadings @ transform
    order = column_order(pattern, column_variances(pattern, factor_correlations(transform)))
    order = np.concatenate([np.arange(in_place), order[order >= in_place]])
    return (transform * column_signs(pattern))[:, order]


def cosines(columns: Array, target: Array) -> Array:
    """The cosine between each column and each column of the target; 0 for a column of zeros."""
    lengths = np.outer(np.linalg.norm(columns, axis=0), np.linalg.norm(target, axis=0))
    return np.asarray(columns.T @ target / np.where(lengths > 0, lengths, np.inf))


def matching(columns: Array, target: Array) -> tuple[Indices, Array]:
    """The order and signs for which columns[:, order] * signs is nearest to the target."""
    from scipy.optimize import linear_sum_assignment  # SciPy is slow to import

    products = target.T @ columns
    cost = np.sum(columns**2, axis=0) - 2 * np.abs(products)
    rows, order = linear_sum_assignment(cost)
    return order, np.where(products[rows, order] < 0, -1.0, 1.0)
