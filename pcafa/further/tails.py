"""The value that a share of weighted, positive observations passes."""

from statistics import NormalDist

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.incomplete import effective

SHOULDER = 0.1  # the share beyond the highest quantile that outliers are trusted not to move
ROUNDING = 1e-9


def are_enough(weights: Array, rate: float) -> bool:
    """A new observation passes the largest of n with a chance of 1 / (n + 1), and no less."""
    return bool((effective(weights) + 1) * rate >= 1 - ROUNDING)


def passed(values: Array, weights: Array, rate: float) -> float:
    """The i-th largest of n is passed at the rate i / (n + 1), whatever the distribution.

    Between two values the reciprocals are interpolated, so that a huge one has little pull.
    """
    order = np.argsort(-values)
    shares = weights[order] / weights.sum()
    one_more = 1 / effective(weights)
    rates = (np.cumsum(shares) - shares / 2 + one_more / 2) / (1 + one_more)
    reciprocal = np.interp(rate, rates, 1 / np.maximum(values[order], 1e-300))
    return float((1 + ROUNDING) / reciprocal)  # so that a tie does not pass


def extrapolated(values: Array, weights: Array, rate: float) -> float:
    """By the lognormal distribution that has their median and their upper decile."""
    middle = passed(values, weights, 0.5)
    shoulder = passed(values, weights, SHOULDER)
    steps = NormalDist().inv_cdf(rate) / NormalDist().inv_cdf(SHOULDER)
    with np.errstate(over="ignore"):
        return float(middle * np.power(shoulder / middle, steps))
