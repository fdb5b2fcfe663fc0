"""The leading eigenpairs of a symmetric matrix, from products with it alone.

This is block Lanczos iteration with restarts. A block finds tied eigenvalues that a single vector
would miss, and each answer is accepted on its residual, which bounds its error.
"""

from collections.abc import Callable

import numpy as np

from pcafa.numerics import Array

SETTLED = 1e-9  # the residual, as a share of the eigenvalue
ROUNDING = 1e-13  # of the largest eigenvalue
SPARE = 2
MOST_BLOCKS = 12
KEPT_BLOCKS = 5


def leading(
    times: Callable[[Array], Array], length: int, k: int, most_steps: int
) -> tuple[Array, Array] | None:
    """k + 1 values and their vectors as rows, or None if the first k have not settled.

    `times` multiplies rows of this length by the matrix.
    The last value is a lower bound, unless it ties with the one before.
    """
    size = k + SPARE
    room = (MOST_BLOCKS + 1) * size
    basis, images = np.empty((2, room, length))
    projected = np.zeros((room, room))
    used = 0
    block = np.random.default_rng(0).standard_normal((size, length))
    for _ in range(most_steps):
        for _ in range(2):  # once leaves rounding errors that the next steps would magnify
            block = _orthonormal(block - (block @ basis[:used].T) @ basis[:used])
        new = slice(used, used + len(block))
        used = new.stop
        basis[new] = block
        images[new] = times(block)
        projected[new, :used] = images[new] @ basis[:used].T  # eigh reads the lower triangle
        values, mixtures = np.linalg.eigh(projected[:used, :used])
        values = values[::-1]
        mixtures = mixtures.T[::-1][: KEPT_BLOCKS * size].copy()
        vectors = mixtures[:size] @ basis[:used]
        residuals = mixtures[:size] @ images[:used] - values[:size, None] * vectors
        lengths = np.sqrt(np.einsum("ij,ij->i", residuals, residuals))
        is_open = lengths > SETTLED * values[:size] + ROUNDING * values[0]
        if not is_open[:k].any():
            return values[: k + 1], vectors[: k + 1]
        block = residuals[is_open]
        if used >= MOST_BLOCKS * size:
            kept = len(mixtures)
            basis[:kept] = mixtures @ basis[:used]
            images[:kept] = mixtures @ images[:used]
            projected[:kept, :kept] = np.diag(values[:kept])
            used = kept
    return None


def _orthonormal(rows: Array) -> Array:
    """Through their cross-products, which is several times faster than QR where it is safe."""
    rows = rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-300)[:, None]
    values, vectors = np.linalg.eigh(rows @ rows.T)
    if values[0] < 1e-8 * values[-1]:
        return np.asarray(np.linalg.qr(rows.T).Q.T)
    return np.asarray((vectors / np.sqrt(values)).T @ rows)
