"""The interval of Cronbach's alpha, and what each item does for it."""

import numpy as np

from pcafa.numerics import Array

TAIL = 0.025
LEAST_ROWS = 10  # to judge the tails by


def without_each(covariance: Array) -> Array:
    """p x 2: each item's correlation with the sum of the others, and the alpha of those others."""
    p, own = len(covariance), np.diag(covariance)
    shared = covariance.sum(axis=1) - own
    rest = covariance.sum() - 2 * shared - own
    rest[rest < 1e-12 * own.sum()] = np.nan  # the others cancel out
    multiplier = (p - 1) / (p - 2) if p > 2 else np.nan
    return np.column_stack(
        [shared / np.sqrt(own * rest), multiplier * (1 - (own.sum() - own) / rest)]
    )


def alpha_interval(value: float, n: int, p: int, rows: Array | None = None) -> tuple[float, float]:
    """Feldt's 95% interval: (1 - the true alpha) / (1 - the estimate) has an F distribution.

    That holds for normal items with equal covariances. Complete `rows` show how much the
    logarithm of the ratio really varies, and the degrees of freedom are cut to match.
    """
    from scipy.special import fdtri  # SciPy is slow to import

    df = n - 1.0
    if rows is not None and len(rows) >= LEAST_ROWS:
        centred = rows - rows.mean(axis=0)
        errors, sums = centred.var(axis=1), centred.sum(axis=1) ** 2
        if all(part.max() < part.sum() for part in (errors, sums)):
            # 1 - alpha is proportional to the ratio of their totals. Each row is left out in turn.
            spread = np.var(np.log((errors.sum() - errors) / (sums.sum() - sums))) * len(rows) ** 2
            df /= max(1, float(spread) / (2 + 2 / (p - 1)))
    low, high = 1 - (1 - value) * fdtri(df, df * (p - 1), [1 - TAIL, TAIL])
    return float(low), float(high)
