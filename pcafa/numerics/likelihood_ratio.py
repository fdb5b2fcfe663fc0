"""Likelihood-ratio tests of a factor model from rows with gaps. With k = 0 it is Bartlett's."""

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.extraction import FLOOR
from pcafa.numerics.gaps import Observed


def misfit(observed: Observed, mean: Array, covariance: Array) -> float:
    return observed.expect(mean, np.linalg.inv(np.linalg.cholesky(covariance))).misfit


def independence_misfit(standard: Array) -> float:
    """Unrelated columns are fitted one at a time, each from its own cells."""
    seen = ~np.isnan(standard)
    terms = seen.sum(axis=0) @ (np.log(np.nanvar(standard, axis=0)) + 1)
    return float(terms / seen.any(axis=1).sum())


def factor_misfit(
    observed: Observed, counts: Array, loadings: Array, uniquenesses: Array
) -> tuple[float, bool]:
    """The least misfit of k factors, searched for from these estimates, and whether it was found.

    The rows must be standardised by their maximum-likelihood means and deviations.
    """
    from scipy.optimize import minimize  # SciPy is slow to import

    # Dividing by these gives the parameters about the same standard error.
    units = np.sqrt(uniquenesses * observed.n / counts)[:, None] * np.ones(loadings.shape[1] + 2)
    units[:, 1] *= np.sqrt(np.maximum(uniquenesses, 0.05))

    def evaluate(scaled: Array) -> tuple[float, Array]:
        table = scaled.reshape(units.shape) * units
        mean, unique, common = table[:, 0], table[:, 1], table[:, 2:]
        whitener = np.linalg.inv(np.linalg.cholesky(common @ common.T + np.diag(unique)))
        value, first, second = observed.expect(mean, whitener)
        slope = whitener.T @ (np.eye(len(mean)) - second) @ whitener
        gradient = np.column_stack([-2 * first @ whitener, np.diag(slope), 2 * slope @ common])
        return value, (gradient * units).ravel()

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
    return float(found.fun), bool(np.abs(slope).max() < 1e-4)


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
