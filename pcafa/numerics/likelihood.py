"""The normal likelihood of rows with gaps, and what few rows do to a likelihood ratio."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.gaps import Observed
from pcafa.numerics.moments import cholesky
from pcafa.numerics.newton import FLOOR

LOG_TWO_PI = float(np.log(2 * np.pi))


class Slope(NamedTuple):
    """A misfit, which changes by by_mean @ d(mean) + trace(by_covariance @ d(covariance)) / 2."""

    value: float
    by_mean: Array
    by_covariance: Array


class Ratio(NamedTuple):
    """A likelihood-ratio statistic, and its mean if the model is true."""

    value: float
    by_chance: float


def whitener_of(covariance: Array) -> Array | None:
    root = cholesky(covariance)
    return None if root is None else np.asarray(np.linalg.inv(root))


class Likelihood:
    """Rows with gaps, and the mean and covariance that fit them best. A misfit is minus its log."""

    def __init__(self, rows: Array, mean: Array, covariance: Array) -> None:
        self.n = len(rows)
        self.rows = rows
        self.mean = mean
        self.covariance = covariance
        self.counts = np.count_nonzero(~np.isnan(rows), axis=0)
        self._spread = np.sqrt(covariance.diagonal())
        self._observed = Observed((rows - mean) / self._spread)

    def misfit_at(self, mean: Array, covariance: Array) -> Slope | None:
        """None if the covariance is not positive definite."""
        if (whitener := whitener_of(covariance)) is None:
            return None
        value, first, second = self._observed.expect(
            (mean - self.mean) / self._spread, whitener * self._spread
        )
        constant = self.counts @ (LOG_TWO_PI + 2 * np.log(self._spread))
        by_covariance = whitener.T @ (np.eye(len(mean)) - second) @ whitener
        return Slope(
            float(self.n * value + constant) / 2, -self.n * first @ whitener, self.n * by_covariance
        )

    @cached_property
    def least_misfit(self) -> float:
        slope = self.misfit_at(self.mean, self.covariance)
        assert slope is not None
        return slope.value

    @property
    def independent_misfit(self) -> float:
        """Unrelated columns are fitted one at a time, each from its own cells."""
        return float(self.counts @ (np.log(np.nanvar(self.rows, axis=0)) + 1 + LOG_TWO_PI) / 2)


def factor_misfit(sample: Likelihood, loadings: Array, uniquenesses: Array) -> tuple[float, bool]:
    """The least misfit of k factors, searched for from these estimates, and whether it was found.

    The rows must be standardised by their maximum-likelihood means and deviations.
    """
    from scipy.optimize import minimize  # SciPy is slow to import

    # Dividing by these gives the parameters about the same standard error.
    units = np.sqrt(uniquenesses * sample.n / sample.counts)[:, None] * np.ones(
        loadings.shape[1] + 2
    )
    units[:, 1] *= np.sqrt(np.maximum(uniquenesses, 0.05))

    per_row = 2 / sample.n

    def evaluate(scaled: Array) -> tuple[float, Array]:
        table = scaled.reshape(units.shape) * units
        mean = table[:, 0]
        unique = table[:, 1]
        common = table[:, 2:]
        slope = sample.misfit_at(mean, common @ common.T + np.diag(unique))
        assert slope is not None
        value, by_mean, by_covariance = slope
        gradient = np.column_stack([by_mean, np.diag(by_covariance) / 2, by_covariance @ common])
        return (value - sample.least_misfit) * per_row, (gradient * units).ravel() * per_row

    start = np.column_stack([np.zeros(len(units)), uniquenesses, loadings]) / units
    lowest = np.full(units.shape, -np.inf)
    lowest[:, 1] = FLOOR / units[:, 1]
    found = minimize(
        evaluate,
        start.ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=[(low, np.inf) for low in lowest.ravel()],
        options={"ftol": 1e-13, "gtol": 1e-6, "maxiter": 5_000, "maxcor": 20},
    )
    slope = found.x - np.maximum(found.x - found.jac, lowest.ravel())
    return float(found.fun) / per_row + sample.least_misfit, bool(np.abs(slope).max() < 1e-4)


def inflation(pair_counts: Array, k: int) -> float:
    """How many times its degrees of freedom the statistic averages when k factors are the truth.

    Take the columns from fullest to emptiest. The free model regresses each on the q before it,
    where the factor model has only k predictors, and with n rows that gains on average
    n [digamma((n - 1 - k) / 2) - digamma((n - 1 - q) / 2)], against q - k in a large sample.
    Here n is the mean number of rows that the column shares with those q. On complete rows this
    is what Bartlett's correction approximates. It is NaN where n is too near q to have a mean.
    """
    from scipy.special import digamma

    order = np.argsort(-np.diag(pair_counts), kind="stable")
    q = np.arange(k + 1, len(order))
    n = np.tril(pair_counts[np.ix_(order, order)], -1).sum(axis=1)[q] / q
    if not len(q):
        return 1.0
    if np.any(n < q + 2):
        return float("nan")
    gain = n * (digamma((n - 1 - k) / 2) - digamma((n - 1 - q) / 2))
    return float(gain.sum() / (q - k).sum())
