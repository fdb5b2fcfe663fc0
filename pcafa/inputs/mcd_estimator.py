"""The minimum covariance determinant: means and covariances that outliers cannot move."""

import warnings
from collections.abc import Hashable, Sequence

import numpy as np

from pcafa.core import Array
from pcafa.inputs.table import chosen
from pcafa.support.errors import InputError, SingularMatrixError
from pcafa.support.messages import InPython, quoted

# The usual half would let a count that is zero in most rows make the covariance singular.
SUPPORT = 0.75


def mcd_moments(standard: Array, names: Sequence[Hashable]) -> tuple[Array, Array]:
    try:
        from sklearn.covariance import MinCovDet
    except ImportError:
        raise InputError('The MCD needs scikit-learn: install the extra "robust".') from None
    n, p = standard.shape
    if n <= 2 * p:
        raise InputError(f"Too few rows: the MCD of {p} columns needs more than {2 * p}.")
    ordered, support = np.sort(standard, axis=0), int(SUPPORT * n)
    # The narrowest range that holds the support: a scale that no outlier can inflate.
    spread = np.min(ordered[support - 1 :] - ordered[: n - support + 1], axis=0)
    if flat := chosen(names, spread == 0):
        raise InputError(
            f"{quoted(flat)} has one value in {SUPPORT:.0%} of the rows or more, so the MCD "
            "would take it for a constant. Leave it out."
        )
    with warnings.catch_warnings(action="ignore"):  # a singular fit is refused below
        fit = MinCovDet(support_fraction=SUPPORT, random_state=0).fit(standard / spread)
    if np.linalg.cond(fit.covariance_) > 1e10:
        raise SingularMatrixError(
            "The MCD is singular: in most rows, some column is an exact combination of others.",
            InPython(" pcafa.kmo(rows) names such columns."),
        )
    return fit.location_ * spread, fit.covariance_ * np.outer(spread, spread)
