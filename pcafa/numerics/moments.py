"""Means, deviations and correlations from blocks of rows, and whether a matrix is sound.

`cross_products` is the fast route. `triangle` is the careful one: it never squares the data, so it
keeps small eigenvalues and survives extreme units. Both hold one block at a time. `standard_rows`
is for many columns, where the rows take less room than their correlations. All divide by n - 1.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from pcafa.numerics import EPSILON, Array, Mask

# Sums of squares in this range have lost nothing to underflow or overflow.
SAFE_SQUARES = (1e-250, 1e250)
# Centring after summing may cancel this factor, three of the sixteen digits, and no more.
MOST_CANCELLATION = 1e3
# Forming X'X costs each eigenvalue about 1e-16 of the largest. Above this ratio of the smallest
# to the largest, nine digits of every eigenvalue survive.
WELL_CONDITIONED = 1e-6
# The most columns for which the p x p matrix is formed: by a report, by a rule that nobody asked
# for by name, and by an estimator that takes each pair by itself.
MOST_REPORTED = 1_000
MOST_UNASKED = 2_000
MOST_PAIRED = 5_000
MANY_COLUMNS = 200  # beyond which only the eigenvectors that are asked for are found


class Root(Protocol):
    """A matrix A, n x p, that is known by its products."""

    shape: tuple[int, int]

    def in_units(self, units: Array) -> "Root": ...
    def times(self, columns: Array) -> Array: ...
    def transposed_times(self, columns: Array) -> Array: ...
    def gram(self, by_rows: bool) -> Array: ...


@dataclass(frozen=True)
class Moments:
    """The first two moments of p columns.

    One of `products` (the p x p correlation matrix) and `root` (a matrix of p columns with
    root' root equal to it) is given. A root holds twice the digits of the small eigenvalues.
    A `sparse` root may stand in for it. A `constant` column has a deviation of 1 here, so that it
    can be divided by, and zeros in the matrix and the root.
    """

    n: int
    means: Array
    deviations: Array
    products: Array | None = None
    root: Array | None = None
    root_is_rows: bool = False
    constant: Mask | None = None
    sparse: Root | None = None

    @cached_property
    def correlation(self) -> Array:
        if self.products is not None:
            return self.products
        if self.sparse is not None:
            matrix = self.sparse.gram(by_rows=False)
        else:
            assert self.root is not None
            matrix = self.root.T @ self.root
        if self.constant is None:
            matrix = to_correlation(matrix)
        matrix.flags.writeable = False
        return matrix

    @property
    def spread(self) -> Array:
        """The true deviations."""
        return self.deviations if self.constant is None else self.deviations * ~self.constant


def to_correlation(covariance: Array) -> Array:
    """Scale a covariance matrix to an exact unit diagonal, as R's `cov2cor` does."""
    spread = np.sqrt(np.diag(covariance))
    correlation: Array = np.clip(covariance / np.outer(spread, spread), -1.0, 1.0)
    np.fill_diagonal(correlation, 1.0)
    return correlation


def typical_row(sample: Array) -> Array:
    """A value from the middle of each column, or zeros if the data are near zero already."""
    ordered = np.sort(sample, axis=0)
    low, middle, high = (ordered[len(sample) * quarter // 4] for quarter in (1, 2, 3))
    with np.errstate(all="ignore"):
        near_zero = np.all(np.abs(middle) < 4 * (high - low))
    return np.zeros(sample.shape[1]) if near_zero else np.asarray(middle)


def cross_products(blocks: Iterable[Array], shift: Array) -> Moments | None:
    """Moments in one pass through BLAS, or None if the result could not be trusted.

    With D = X - shift and d the column means of D, the centred cross-products are
    D'D - n d d'. The shift keeps d small, so that the subtraction cancels almost nothing.
    Missing, infinite and constant columns all end in None.
    """
    p = len(shift)
    n = 0
    sums = np.zeros(p)
    products = np.zeros((p, p))
    buffer = shifts = np.empty(0)
    must_shift = bool(shift.any())
    with np.errstate(all="ignore"):
        for block in blocks:
            size = len(block)
            shifted = block
            if must_shift or block.dtype != np.float64:
                if size > len(buffer):
                    buffer = np.empty_like(block, dtype=np.float64)
                    # With few columns, a whole block of shifts is faster than a broadcast row.
                    shifts = shift[None] if p > MANY_COLUMNS else np.full_like(buffer, shift)
                shifted = np.subtract(block, shifts[:size], out=buffer[:size])
            products += shifted.T @ shifted
            sums += np.einsum("ij->j", shifted)  # a threaded product costs more than it saves
            n += size
        centred = products - np.outer(sums, sums) / n
        squares = np.diag(centred)
        in_range = (SAFE_SQUARES[0] < squares) & (squares < SAFE_SQUARES[1])
        if not np.all(in_range & (np.diag(products) < MOST_CANCELLATION * squares)):
            return None
    return Moments(n, shift + sums / n, np.sqrt(squares / (n - 1)), to_correlation(centred))


def standard_rows(rows: Array) -> Moments | None:
    """Moments whose root is the rows themselves, which are overwritten. None as above."""
    n = len(rows)
    with np.errstate(all="ignore"):
        means = np.full(n, 1 / n) @ rows
        rows -= means
        squares = np.einsum("ij,ij->j", rows, rows)
        if not np.all(n * means**2 < MOST_CANCELLATION * squares):  # the means' rounding matters
            rows -= (rest := rows.mean(axis=0))
            means = means + rest
            squares = np.einsum("ij,ij->j", rows, rows)
            squares[np.ptp(rows, axis=0) == 0] = 0
        if not np.all((SAFE_SQUARES[0] < squares) & (squares < SAFE_SQUARES[1])):
            return None
    rows *= 1 / np.sqrt(squares)
    return Moments(n, means, np.sqrt(squares / (n - 1)), root=rows, root_is_rows=True)


def is_wide(n: int, p: int) -> bool:
    """Whether the rows are too few to fill every dimension, once centring has used one up."""
    return n <= p


def is_large(n: int, p: int) -> bool:
    """Whether the p x p matrix is better avoided."""
    return p > MANY_COLUMNS if is_wide(n, p) else p >= 700 and n < 4 * p


def triangle(blocks: Iterable[Array]) -> Moments:
    """Moments from a running QR decomposition of the centred rows.

    The triangle T has the singular values and right singular vectors of all the rows so far.
    A new block is centred on its own mean and stacked under T, with one more row for the gap
    between the two means. A constant column gets a deviation of exactly zero.
    """
    n = 0
    with np.errstate(all="ignore"):
        for block in blocks:
            if n == 0:
                shift = block[0].copy()
                mean = np.zeros_like(shift)
                factor = np.empty((0, len(shift)))
            shifted = block - shift
            size = len(block)
            block_mean = shifted.mean(axis=0)
            gap = block_mean - mean
            gap_row = gap * np.sqrt(n * size / (n + size))
            stacked = np.vstack([factor, shifted - block_mean, gap_row])
            factor = np.asarray(np.linalg.qr(stacked, mode="r"))
            n += size
            mean += gap * (size / n)
        lengths = np.hypot.reduce(factor, axis=0)
        return Moments(n, shift + mean, lengths / np.sqrt(n - 1), root=factor / lengths)


def with_constants_marked(found: Moments) -> Moments:
    """From `triangle`, which gives such a column no root."""
    assert found.root is not None
    if not (is_constant := found.deviations == 0).any() or is_constant.all():
        return found
    deviations = np.where(is_constant, 1, found.deviations)
    root = np.where(is_constant, 0, found.root)
    return Moments(found.n, found.means, deviations, root=root, constant=is_constant)


def cholesky(matrix: Array) -> Array | None:
    """The lower triangular root, or None if the matrix is not positive definite."""
    try:
        root = np.asarray(np.linalg.cholesky(matrix), dtype=float)
    except np.linalg.LinAlgError:
        return None
    # In a browser, which has no floating-point flags, NumPy gives NaN and raises nothing.
    return None if np.isnan(root.diagonal(0, -2, -1)).any() else root


def is_positive_definite(matrix: Array, margin: float) -> bool:
    """Whether every eigenvalue is above the margin, without computing them. It may be a stack."""
    return cholesky(matrix - margin * np.eye(matrix.shape[-1])) is not None


def is_well_conditioned(matrix: Array) -> bool:
    """Whether the small eigenvalues can be read from the matrix itself."""
    largest_at_most = np.abs(matrix).sum(axis=0).max()
    return is_positive_definite(matrix, WELL_CONDITIONED * largest_at_most)


def without_noise(eigenvalues: Array) -> Array:
    """What is mere rounding error becomes 0. Truly negative ones are kept."""
    noise = 10 * len(eigenvalues) * EPSILON * eigenvalues.max()
    return np.where(np.abs(eigenvalues) > noise, eigenvalues, 0.0)


def negative_eigenvalue(matrix: Array) -> float:
    """The lowest, or 0 if none is negative."""
    if is_positive_definite(matrix, 0):
        return 0.0
    values = np.asarray(np.linalg.eigvalsh(matrix), dtype=float)
    return min(float(without_noise(values)[0]), 0.0)
