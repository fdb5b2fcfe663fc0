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
    basis = images = np.empty((0, length))
    block = np.random.default_rng(0).standard_normal((size, length))
    for _ in range(most_steps):
        for _ in range(2):  # once leaves rounding errors that the next steps would magnify
            block = np.linalg.qr((block - (block @ basis.T) @ basis).T).Q.T
        basis, images = np.vstack([basis, block]), np.vstack([images, times(block)])
        values, mixtures = np.linalg.eigh(basis @ images.T)
        values = values[::-1]
        mixtures = mixtures.T[::-1][: KEPT_BLOCKS * size]
        vectors = mixtures[:size] @ basis
        residuals = mixtures[:size] @ images - values[:size, None] * vectors
        is_open = np.linalg.norm(residuals, axis=1) > SETTLED * values[:size] + ROUNDING * values[0]
        if not is_open[:k].any():
            return values[: k + 1], vectors[: k + 1]
        block = residuals[is_open]
        if len(basis) >= MOST_BLOCKS * size:
            basis, images = mixtures @ basis, mixtures @ images
    return None
