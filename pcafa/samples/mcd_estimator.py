"""The minimum covariance determinant: means and covariances that outliers cannot move."""

import warnings
from collections.abc import Hashable, Sequence

import numpy as np

from pcafa.numerics import Array, Mask
from pcafa.samples.table import chosen
from pcafa.support.errors import InputError, SingularMatrixError
from pcafa.support.messages import InPython, quoted

# The usual half would let a count that is zero in most rows make the covariance singular.
SUPPORT = 0.75
READMITTED = 0.975  # of normal rows, in the second step


def mcd_moments(standard: Array, names: Sequence[Hashable]) -> tuple[Array, Array]:
    try:
        from sklearn.covariance import fast_mcd
    except ImportError:
        raise InputError('The MCD needs scikit-learn: install the extra "robust".') from None
    n, p = standard.shape
    if n <= 2 * p:
        raise InputError(f"Too few rows: the MCD of {p} columns needs more than {2 * p}.")
    ordered = np.sort(standard, axis=0)
    support = int(SUPPORT * n)
    # The narrowest range that holds the support: a scale that no outlier can inflate.
    spread = np.min(ordered[support - 1 :] - ordered[: n - support + 1], axis=0)
    if flat := chosen(names, spread == 0):
        raise InputError(
            f"{quoted(flat)} has one value in {SUPPORT:.0%} of the rows or more, so the MCD "
            "would take it for a constant. Leave it out."
        )
    rows = standard / spread
    with warnings.catch_warnings(action="ignore"):  # a singular fit is refused below
        core = fast_mcd(rows, support_fraction=SUPPORT, random_state=0)[2]
    centre, covariance = _reweighted(rows, core)
    return centre * spread, covariance * np.outer(spread, spread)


def _reweighted(rows: Array, core: Mask) -> tuple[Array, Array]:
    """The moments of all the rows that are no outliers from the core.

    scikit-learn only finds the core, because its versions differ in this step.
    """
    from scipy.special import chdtri

    centre, covariance = _consistent_moments(rows[core], float(core.mean()))
    distances = np.sum((rows - centre) * np.linalg.solve(covariance, (rows - centre).T).T, axis=1)
    return _consistent_moments(rows[distances < chdtri(rows.shape[1], 1 - READMITTED)], READMITTED)


def _consistent_moments(central: Array, share: float) -> tuple[Array, Array]:
    """The central share of a normal cloud is narrower than the whole, by a known factor."""
    from scipy.special import chdtr, chdtri

    p = central.shape[1]
    covariance = np.cov(central, rowvar=False, ddof=0)
    if np.linalg.cond(covariance) > 1e10:
        raise SingularMatrixError(
            "The MCD is singular: in most rows, some column is an exact combination of others.",
            InPython(" pcafa.kmo(rows) names such columns."),
        )
    return central.mean(axis=0), covariance * share / chdtr(p + 2, chdtri(p, 1 - share))
