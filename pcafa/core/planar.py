"""Varimax as Kaiser (1958) described it: one plane at a time, each by a formula.

The package rotates with `pcafa.core.rotation`. This version is kept because the paper uses it,
and because stopping it early accounts for the paper's rotated tables.
"""

from itertools import combinations

import numpy as np

from pcafa.core import Array
from pcafa.core.rotation import row_normalised


def best_angle(x: Array, y: Array) -> float:
    """The turn of two columns that maximises the varimax criterion (the paper's equation 44)."""
    p, u, v = len(x), x**2 - y**2, 2 * x * y
    numerator = 2 * (p * u @ v - u.sum() * v.sum())
    denominator = p * (u @ u - v @ v) - (u.sum() ** 2 - v.sum() ** 2)
    return float(np.arctan2(numerator, denominator) / 4)


def kaiser_varimax(loadings: Array, sweeps: int) -> Array:
    """Normalise the rows, turn every pair of columns `sweeps` times, and restore the rows."""
    turned = row_normalised(loadings)
    for _ in range(sweeps):
        for i, j in combinations(range(loadings.shape[1]), 2):
            angle = best_angle(turned[:, i], turned[:, j])
            cos, sin = np.cos(angle), np.sin(angle)
            turned[:, [i, j]] = turned[:, [i, j]] @ np.array([[cos, -sin], [sin, cos]])
    return np.asarray(turned * np.linalg.norm(loadings, axis=1, keepdims=True))
