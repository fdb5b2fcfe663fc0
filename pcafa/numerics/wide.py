"""The eigenproblem of many columns, solved only as far as it is asked.

With A the standardised rows over sqrt(n - 1), the correlations are A'A. The Gram matrix A A' has
the same positive eigenvalues, and each of its eigenvectors u gives one of theirs, A'u.

Squaring A loses eigenvalues that are tiny beside the first. An answer that needs them is None.
"""

from functools import cached_property

import numpy as np

from pcafa.numerics import Array, lanczos
from pcafa.numerics.moments import MOST_PAIRED, WELL_CONDITIONED, Root

CELLS_IN_A_BLOCK = 2**18
# Iteration pays only if the matrix is this large, and this much larger than k.
LEAST_ITERATED = 700
LEAST_FOR_EACH = 20
FEW_STEPS = 12
MANY_STEPS = 600


class Square:
    """A symmetric matrix of this `size`, which subclasses form only if iteration will not do."""

    most_steps = FEW_STEPS  # a flat spectrum is slow to settle, and is left to the whole matrix

    def __init__(self, size: int, most_rank: int, p: int) -> None:
        self._size = size
        self._most_rank = most_rank
        self._p = p

    def values(self) -> Array | None:
        values = self._whole[0][: self._most_rank]
        return np.pad(values, (0, self._p - len(values))) if _is_sound(values) else None

    def leading(self, k: int) -> tuple[Array, Array] | None:
        """Up to k + 1 values, and k vectors."""
        found = None
        if self._size >= max(LEAST_ITERATED, LEAST_FOR_EACH * k) and "_whole" not in vars(self):
            found = lanczos.leading(self.times, self._size, k, self.most_steps)
        values, small = found or self._whole
        if k > self._most_rank or not _is_sound(values[:k]):
            return None
        return values[: min(k + 1, self._most_rank)], self.by_variable(values[:k], small[:k].T)

    @cached_property
    def _whole(self) -> tuple[Array, Array]:
        """Falling eigenvalues, and their vectors as rows."""
        values, vectors = np.linalg.eigh(self.matrix())
        return values[::-1], vectors.T[::-1]

    def matrix(self) -> Array:
        raise NotImplementedError

    def times(self, rows: Array) -> Array:
        raise NotImplementedError

    def by_variable(self, values: Array, vectors: Array) -> Array:
        return vectors.copy()


class OfMatrix(Square):
    def __init__(self, matrix: Array, units: Array | None, most_rank: int) -> None:
        super().__init__(len(matrix), most_rank, len(matrix))
        self._matrix = matrix if units is None else matrix * units * units[:, None]

    def matrix(self) -> Array:
        return self._matrix

    def times(self, rows: Array) -> Array:
        return rows @ self._matrix


class Wide(Square):
    """The smaller of A'A and A A'."""

    def __init__(self, root: Root) -> None:
        n, p = root.shape
        super().__init__(min(n, p), min(n - 1, p), p)
        self._root = root
        self._is_by_rows = n <= p
        if 3 * min(n, p) >= max(n, p) or min(n, p) > MOST_PAIRED:
            self.most_steps = MANY_STEPS

    def matrix(self) -> Array:
        return self._root.gram(self._is_by_rows)

    def times(self, rows: Array) -> Array:
        if self._is_by_rows:
            return self._root.times(self._root.transposed_times(rows.T)).T
        return self._root.transposed_times(self._root.times(rows.T)).T

    def by_variable(self, values: Array, vectors: Array) -> Array:
        if self._is_by_rows:
            return self._root.transposed_times(vectors / np.sqrt(values))
        return vectors.copy()


class DenseRoot:
    """`rows` with its columns multiplied by any `units`, but not copied."""

    def __init__(self, rows: Array, units: Array | None = None) -> None:
        self.shape: tuple[int, int] = len(rows), rows.shape[1]
        self._rows = rows
        self._units = units

    def in_units(self, units: Array) -> "DenseRoot":
        return DenseRoot(self._rows, units)

    def times(self, columns: Array) -> Array:
        scaled = columns.T if self._units is None else columns.T * self._units
        return (scaled @ self._rows.T).T

    def transposed_times(self, columns: Array) -> Array:
        product = columns.T @ self._rows
        if self._units is not None:
            product *= self._units
        return product.T

    def gram(self, by_rows: bool) -> Array:
        rows = self._rows
        if self._units is None:
            return rows @ rows.T if by_rows else rows.T @ rows
        if not by_rows:
            return rows.T @ rows * np.outer(self._units, self._units)
        gram = np.zeros((len(rows), len(rows)))
        size = max(CELLS_IN_A_BLOCK // len(rows), 256)
        for start in range(0, len(self._units), size):
            block = rows[:, start : start + size] * self._units[start : start + size]
            gram += block @ block.T
        return gram


def _is_sound(values: Array) -> bool:
    return bool(values[-1] > WELL_CONDITIONED * values[0])
