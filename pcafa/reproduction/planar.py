"""Varimax as Kaiser (1958) described it: one plane at a time, each by a formula.

The package rotates with `pcafa.methods.rotation`. This version is kept because the paper uses it,
and because a variant that stalls short of the optimum reproduces the paper's rotated tables.
"""

from itertools import combinations

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.projection import row_normalised

LEAST_GAIN = 1e-12  # anything smaller may be rounding noise


def best_angle(x: Array, y: Array) -> float:
    """The turn of two columns that maximises the varimax criterion (the paper's equation 44)."""
    p = len(x)
    u = x**2 - y**2
    v = 2 * x * y
    numerator = 2 * (p * u @ v - u.sum() * v.sum())
    denominator = p * (u @ u - v @ v) - (u.sum() ** 2 - v.sum() ** 2)
    return float(np.arctan2(numerator, denominator) / 4)


def turn_plane(loadings: Array, i: int, j: int) -> Array:
    """The loadings after the turn of columns i and j that is best for the normalised rows."""
    angle = best_angle(*row_normalised(loadings)[:, [i, j]].T)
    cos, sin = np.cos(angle), np.sin(angle)
    turned = loadings.copy()
    turned[:, [i, j]] = loadings[:, [i, j]] @ np.array([[cos, -sin], [sin, cos]])
    return turned


def stalled_varimax(loadings: Array) -> Array:
    """Kaiser's sweeps, skipping each turn that does not raise the criterion of the raw loadings.

    The angle is chosen for the normalised rows and judged on the raw ones. Near the optimum the
    two disagree, so the sweeps come to rest before they reach it.
    """
    while True:  # the criterion is bounded, and every sweep but the last adds LEAST_GAIN to it
        before = loadings
        for i, j in combinations(range(loadings.shape[1]), 2):
            turned = turn_plane(loadings, i, j)
            if _raw_criterion(turned) > _raw_criterion(loadings) + LEAST_GAIN:
                loadings = turned
        if loadings is before:
            return loadings


def _raw_criterion(loadings: Array) -> float:
    return float((loadings**2).var(axis=0).sum())
