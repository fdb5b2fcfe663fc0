"""The upper quantiles of a weighted share of squared normals."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import betaincinv, ndtr

from pcafa.numerics import Array


def share_exceeded(weights: Array, count: int, rate: float) -> float:
    """The value that sum w u^2 passes at this rate, for a random unit vector u of `count` entries.

    There may be fewer weights than entries. Equal weights give a beta distribution.
    """
    largest = weights.max()
    zeros = count - len(weights)
    if np.ptp(weights) < 1e-9 * largest:
        return float(largest * betaincinv(len(weights) / 2, zeros / 2, 1 - rate))
    unit = np.append(weights / largest, 0)
    counts = np.append(np.ones(len(weights)), zeros)
    mean = unit @ counts / count
    low, high = mean + 1e-4 * np.sqrt((unit - mean) ** 2 @ counts) / count, 1 - 1e-12
    if _chance_above_zero(unit - high, counts) > rate:
        return float(largest)
    return float(largest) * brentq(
        lambda c: _chance_above_zero(unit - c, counts) - rate, low, high, xtol=1e-15
    )


def _chance_above_zero(weights: Array, counts: Array) -> float:
    """For a weighted sum of chi-squares with a negative mean, by a saddlepoint approximation."""
    weights = weights / weights.max()
    t = brentq(lambda t: counts @ (weights / (1 - t * weights)), 0, 1 - 1e-12, xtol=1e-300)
    depth = np.sqrt(counts @ np.log1p(-t * weights))
    width = t * np.sqrt(counts @ (weights / (1 - t * weights)) ** 2 / 2)
    return float(
        ndtr(-depth) + np.exp(-(depth**2) / 2) / np.sqrt(2 * np.pi) * (1 / width - 1 / depth)
    )
