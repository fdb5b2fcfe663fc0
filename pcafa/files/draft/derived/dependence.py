"""Columns that the others nearly determine, each with the few that do it."""

from collections.abc import Callable

import numpy as np

from pcafa.numerics import Array, Indices

MOST_UNEXPLAINED = 0.25  # a mean of ratings that is rounded to a whole number leaves about 0.1
LEAST_UNEXPLAINED = 1e-11
CLEAR = 4.0  # standard errors


def scan(
    matrix: Array, n: int, order: Indices, accept: Callable[[int, Indices, Array], bool]
) -> None:
    """Regress each column of a correlation matrix, in this order, on the ones before it.

    A close fit is offered to `accept` as the column, its predictors and their weights. Columns
    that are accepted or determined predict no later one, so the weights are always unique.
    """
    whitener = np.zeros(matrix.shape)
    basis: list[int] = []
    for j in order.tolist():
        size = len(basis)
        part = whitener[:size, :size]
        projection = part @ matrix[basis, j]
        weights = projection @ part
        unexplained = float(1 - projection @ projection)
        if unexplained < MOST_UNEXPLAINED:
            errors = np.linalg.norm(part, axis=0) * np.sqrt(max(unexplained, LEAST_UNEXPLAINED) / n)
            clear = np.array(basis)[np.abs(weights) > CLEAR * errors]
            is_accepted = len(clear) > 0 and accept(j, *_pruned(matrix, n, j, clear))
            if is_accepted or unexplained < 100 * LEAST_UNEXPLAINED:
                continue
        whitener[size, : size + 1] = np.append(-weights, 1) / np.sqrt(unexplained)
        basis.append(j)


def _pruned(matrix: Array, n: int, j: int, predictors: Indices) -> tuple[Indices, Array]:
    """Refit, and drop the predictors that only seemed to matter beside others."""
    while True:
        inverse = np.linalg.inv(matrix[np.ix_(predictors, predictors)])
        weights = inverse @ matrix[predictors, j]
        unexplained = max(1 - weights @ matrix[predictors, j], LEAST_UNEXPLAINED)
        clear = weights**2 > CLEAR**2 * np.diag(inverse) * unexplained / n
        if clear.all() or not clear.any():
            return predictors, weights
        predictors = predictors[clear]
