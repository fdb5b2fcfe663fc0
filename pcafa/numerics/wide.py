"""The eigenproblem of many columns, solved from the rows and only as far as it is asked.

With A the standardised rows over sqrt(n - 1), the correlations are A'A. The Gram matrix A A' has
the same positive eigenvalues, and each of its eigenvectors u gives one of theirs, A'u.
"""

from functools import cached_property

import numpy as np

from pcafa.numerics import Array, lanczos
from pcafa.numerics.moments import WELL_CONDITIONED

CELLS_IN_A_BLOCK = 2**18
# Iteration pays only if the Gram matrix is this large, and this much larger than k.
LEAST_ITERATED = 700
LEAST_FOR_EACH = 50
FEW_STEPS = 12
MANY_STEPS = 600


class Wide:
    """The eigenproblem of A'A, where A is `root` with its columns multiplied by any `units`.

    Squaring A loses eigenvalues that are tiny beside the first. An answer that needs them is None.
    """

    def __init__(self, root: Array, n: int, units: Array | None) -> None:
        self._root = root
        self._units = units
        self._most_rank = min(n - 1, *root.shape)
        self._is_by_rows = root.shape[0] <= root.shape[1]

    def values(self) -> Array | None:
        values = self._of_gram[0][: self._most_rank]
        if not _is_sound(values):
            return None
        return np.pad(values, (0, self._root.shape[1] - len(values)))

    def leading(self, k: int) -> tuple[Array, Array] | None:
        """Up to k + 1 values, and k vectors."""
        values, small = self._iterated(k) or self._of_gram
        if k > self._most_rank or not _is_sound(values[:k]):
            return None
        return values[: min(k + 1, self._most_rank)], self._by_variable(values[:k], small[:k])

    @cached_property
    def _of_gram(self) -> tuple[Array, Array]:
        """Falling eigenvalues of the smaller of A A' and A'A, and their vectors as rows."""
        root = self._root
        units = self._units
        if not self._is_by_rows:
            gram = root.T @ root * (1 if units is None else np.outer(units, units))
        elif units is None:
            gram = root @ root.T
        else:
            gram = np.zeros((len(root),) * 2)
            size = max(CELLS_IN_A_BLOCK // len(root), 256)
            for start in range(0, len(units), size):
                block = root[:, start : start + size] * units[start : start + size]
                gram += block @ block.T
        values, vectors = np.linalg.eigh(gram)
        return values[::-1], vectors.T[::-1]

    def _iterated(self, k: int) -> tuple[Array, Array] | None:
        short, long = sorted(self._root.shape)
        if short < max(LEAST_ITERATED, LEAST_FOR_EACH * k) or "_of_gram" in vars(self):
            return None
        root = self._root
        squares = 1.0 if self._units is None else self._units**2
        units = np.sqrt(squares)

        def times(block: Array) -> Array:
            if self._is_by_rows:
                return np.asarray((block @ root * squares) @ root.T)
            return np.asarray((block * units) @ root.T @ root * units)

        # A flat spectrum is slow to settle. It is left to the Gram matrix, if that is small.
        return lanczos.leading(times, short, k, FEW_STEPS if 3 * short < long else MANY_STEPS)

    def _by_variable(self, values: Array, small: Array) -> Array:
        if self._is_by_rows:
            vectors = (small / np.sqrt(values)[:, None]) @ self._root
            if self._units is not None:
                vectors *= self._units
        else:
            vectors = small.copy()
        return np.asarray(vectors.T)


def _is_sound(values: Array) -> bool:
    return bool(values[-1] > WELL_CONDITIONED * values[0])
