"""Measures of how far loadings are from simple structure. Smaller is simpler.

Each takes a stack of p x k loading matrices and returns a value for each, with its gradient.
"""

from collections.abc import Callable

import numpy as np

from pcafa.numerics import Array

Criterion = Callable[[Array], tuple[Array, Array]]


def total(left: Array, right: Array) -> Array:
    """The sum of the elementwise product, for each matrix of a stack."""
    return np.asarray(np.einsum("sij,sij->s", left, right))


def orthomax(gamma: float) -> Criterion:
    """-1/4 [sum l^4 - gamma/p sum_columns (sum l^2)^2]. Varimax has gamma = 1."""

    def criterion(loadings: Array) -> tuple[Array, Array]:
        p = loadings.shape[1]
        squares = loadings * loadings
        excess = np.full((1, p), gamma / p) @ squares - squares
        return total(squares, excess) / 4, loadings * excess

    return criterion


def oblimin(gamma: float) -> Criterion:
    """1/4 of the products of squared loadings in different columns. Quartimin has gamma = 0."""

    def criterion(loadings: Array) -> tuple[Array, Array]:
        squares = loadings * loadings
        others = squares @ (1 - np.eye(loadings.shape[2]))
        if gamma:
            others -= gamma * others.mean(axis=1, keepdims=True)
        return total(squares, others) / 4, loadings * others

    return criterion


def geomin(delta: float) -> Criterion:
    """The sum over variables of the geometric mean of l^2 + delta."""

    def criterion(loadings: Array) -> tuple[Array, Array]:
        padded = loadings * loadings + delta
        means = np.exp(np.log(padded).mean(axis=2, keepdims=True))
        return means.sum(axis=(1, 2)), 2 / loadings.shape[2] * means * loadings / padded

    return criterion


def bifactor() -> Criterion:
    """Quartimin of all columns but the first, on which every variable may therefore load."""
    quartimin = oblimin(0)

    def criterion(loadings: Array) -> tuple[Array, Array]:
        gradient = np.zeros_like(loadings)
        values, gradient[:, :, 1:] = quartimin(loadings[:, :, 1:])
        return values, gradient

    return criterion


def target(wanted: Array) -> Criterion:
    """Half the squared distance from the cells of a p x k target that are not NaN."""

    def criterion(loadings: Array) -> tuple[Array, Array]:
        gaps = np.nan_to_num(loadings - wanted)
        return total(gaps, gaps) / 2, gaps

    return criterion
