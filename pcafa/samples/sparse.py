"""SciPy's sparse matrices, which are centred and scaled without being filled in."""

from typing import Any

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.moments import MOST_CANCELLATION, MOST_PAIRED, MOST_UNASKED, Moments
from pcafa.samples.table import check_width
from pcafa.support.errors import InputError


def checked(matrix: Any) -> Any:
    from scipy.sparse import csr_array  # it is loaded already

    if matrix.ndim != 2 or matrix.dtype.kind not in "fiub":
        raise InputError("A sparse matrix must have rows and columns of real numbers.")
    rows = csr_array(matrix, dtype=float)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    if not np.isfinite(rows.data).all():
        raise InputError("A sparse matrix cannot have missing or infinite cells.")
    return rows


def sparse_moments(rows: Any) -> Moments:
    n, p = rows.shape
    means = np.bincount(rows.indices, rows.data, p) / n
    zeros = n - np.bincount(rows.indices, minlength=p)
    gaps = rows.data - means[rows.indices]
    squares = np.bincount(rows.indices, gaps * gaps, p) + zeros * means**2
    is_constant = squares <= 1e-24 * n * means**2
    if np.any(~is_constant & (n * means**2 > MOST_CANCELLATION * squares)):
        raise InputError(
            "Some columns of the sparse matrix are full, and vary so little about their means that "
            "centring would lose their digits. Pass matrix.toarray(), or subtract their means."
        )
    deviations = np.sqrt(np.where(is_constant, 1, squares / (n - 1)))
    scales = np.where(is_constant, 0, 1 / (deviations * np.sqrt(n - 1)))
    root = SparseRoot(rows.copy(), means, scales)
    constant = is_constant if is_constant.any() else None
    if p <= MOST_UNASKED:
        return Moments(n, means, deviations, root.gram(by_rows=False), constant=constant)
    return Moments(n, means, deviations, sparse=root, constant=constant)


def sparse_sums(matrix: object, means: Array, deviations: Array, weights: Array) -> Array:
    """The standardised rows times the weights."""
    rows = checked(matrix)
    check_width(rows.shape[1], len(weights))
    raw = weights / deviations[:, None]
    return np.asarray(rows @ raw - means @ raw)


class SparseRoot:
    """A = (X - means) times `scales`, of which only products are ever formed."""

    def __init__(self, rows: Any, means: Array, scales: Array) -> None:
        self.shape: tuple[int, int] = rows.shape
        self._rows = rows
        self._means = means
        self._scales = scales

    def in_units(self, units: Array) -> "SparseRoot":
        return SparseRoot(self._rows, self._means, self._scales * units)

    def times(self, columns: Array) -> Array:
        scaled = columns * self._scales[:, None]
        product = self._rows @ scaled
        product -= self._means @ scaled
        return np.asarray(product)

    def transposed_times(self, columns: Array) -> Array:
        product = self._rows.T @ (columns - columns.mean(axis=0))  # which centres the rows too
        product *= self._scales[:, None]
        return np.asarray(product)

    def gram(self, by_rows: bool) -> Array:
        n, p = self.shape
        if (n if by_rows else p) > MOST_PAIRED:
            raise too_sparse()
        rows = self._rows.multiply(self._scales).tocsr()
        if not by_rows:
            centre = self._means * self._scales
            return np.asarray((rows.T @ rows).toarray() - n * np.outer(centre, centre))
        products = (rows @ rows.T).toarray()
        means = products.mean(axis=0)
        return np.asarray(products - means - means[:, None] + means.mean())


def too_sparse() -> InputError:
    return InputError(
        "Of so large a sparse matrix, only the leading components and their scores can be found "
        "without filling it in. Give pca a number for k, or pass matrix.toarray()."
    )
