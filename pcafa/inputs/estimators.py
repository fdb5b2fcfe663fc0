"""The correlation estimators that need all the rows in memory.

Each takes n x p rows, which may hold NaN, and the variables' names, and adds to `notes`.
"""

import warnings
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from pcafa.core import Array, Mask, eigen, incomplete
from pcafa.core.em import em
from pcafa.core.gaps import Observed
from pcafa.core.moments import Moments, to_correlation
from pcafa.inputs.em_estimator import em_moments
from pcafa.inputs.table import chosen
from pcafa.support.errors import InputError, SingularMatrixError, quoted

MOST_CATEGORIES = 15
# The usual half would let a count that is zero in most rows make the covariance singular.
MCD_SUPPORT = 0.75


def estimate_moments(
    rows: Array, names: Sequence[Hashable], method: str, continuity: float | None, notes: list[str]
) -> tuple[Moments, bool]:
    """The moments, and whether the matrix had to be repaired.

    `method` is "em", "mcd", or a correlation to be computed pair by pair.
    """
    counts = incomplete.pair_counts(rows)
    n = int(counts.min())
    if n < 3:
        pair = _pair(names, counts == n)
        raise InputError(f"Only {n} rows have values in {pair}. Leave out the emptier column.")
    standard, means, deviations = incomplete.standardise(rows)
    if method in ("em", "mcd"):
        centre, covariance = (em_moments if method == "em" else _mcd)(standard, names)
        spread = deviations * np.sqrt(np.diag(covariance))
        return Moments(n, means + deviations * centre, spread, to_correlation(covariance)), False
    if method == "pearson":
        matrix = incomplete.pairwise(standard)
    elif method == "spearman":
        matrix = _spearman(rows)
    else:
        matrix = _polychoric(rows, names, continuity, notes)
    matrix, repaired = _repaired(names, matrix, notes)
    return Moments(n, means, deviations, matrix), repaired


def shuffled_correlation(
    rows: Array, names: Sequence[Hashable], method: str, continuity: float | None
) -> Array:
    """The estimate for rows of pure noise, which need only show how large its errors are."""
    if method == "em":
        found = em(Observed(incomplete.standardise(rows)[0]), settled=1e-4, most_steps=60)
        if found.converged:
            return to_correlation(found.covariance)
        method = "pearson"  # a shuffle loses the relations that made the estimate firm
    return estimate_moments(rows, names, method, continuity, [])[0].correlation


def _pair(names: Sequence[Hashable], cells: Mask) -> str:
    return quoted(dict.fromkeys(names[position] for position in np.argwhere(cells)[0]))


def _categories(rows: Array) -> Array:
    return np.array([np.count_nonzero(~np.isnan(pd.unique(column))) for column in rows.T])


def _mcd(standard: Array, names: Sequence[Hashable]) -> tuple[Array, Array]:
    try:
        from sklearn.covariance import MinCovDet
    except ImportError:
        raise InputError('method="mcd" needs scikit-learn: install the extra "robust".') from None
    n, p = standard.shape
    if n <= 2 * p:
        raise InputError(f"Too few rows: the MCD of {p} columns needs more than {2 * p}.")
    ordered, support = np.sort(standard, axis=0), int(MCD_SUPPORT * n)
    # The narrowest range that holds the support: a scale that no outlier can inflate.
    spread = np.min(ordered[support - 1 :] - ordered[: n - support + 1], axis=0)
    if flat := chosen(names, spread == 0):
        raise InputError(
            f"{quoted(flat)} has one value in {MCD_SUPPORT:.0%} of the rows or more, so the MCD "
            "would take it for a constant. Leave it out."
        )
    with warnings.catch_warnings(
        action="ignore"
    ):  # its only cause, a singular fit, is refused below
        fit = MinCovDet(support_fraction=MCD_SUPPORT, random_state=0).fit(standard / spread)
    if np.linalg.cond(fit.covariance_) > 1e10:
        raise SingularMatrixError(
            "The MCD is singular: in most rows, some column is an exact combination of others. "
            "pcafa.kmo(rows) names such columns."
        )
    return fit.location_ * spread, fit.covariance_ * np.outer(spread, spread)


def _spearman(rows: Array) -> Array:
    from pcafa.core import polychoric  # SciPy is slow to import

    if _categories(rows).max() <= MOST_CATEGORIES:
        return polychoric.spearman(polychoric.cross_tables(rows))
    if np.isnan(rows).any():  # each pair is ranked afresh, among the rows that it shares
        return pd.DataFrame(rows).corr("spearman").to_numpy()
    return np.asarray(np.corrcoef(pd.DataFrame(rows).rank().to_numpy(), rowvar=False))


def _polychoric(
    rows: Array, names: Sequence[Hashable], continuity: float | None, notes: list[str]
) -> Array:
    from pcafa.core import polychoric  # SciPy is slow to import

    if continuous := chosen(names, _categories(rows) > MOST_CATEGORIES):
        raise InputError(
            f"{quoted(continuous)} has more than {MOST_CATEGORIES} different values. Polychoric "
            'correlations are for ordered categories: use method="pearson" or "spearman".'
        )
    matrix = polychoric.polychoric(polychoric.cross_tables(rows), continuity)
    if (extreme := np.triu(np.abs(matrix) >= polychoric.LIMIT, 1)).any():
        notes.append(
            f"Empty cells put {extreme.sum()} of the estimates at the limit, ±{polychoric.LIMIT}, "
            f"first that of {_pair(names, extreme)}: no two rows put those items in another order."
        )
    return matrix


def _repaired(names: Sequence[Hashable], matrix: Array, notes: list[str]) -> tuple[Array, bool]:
    """A matrix estimated pair by pair need not be one that any data could give."""
    if (undefined := np.isnan(matrix) & ~np.eye(len(matrix), dtype=bool)).any():
        raise InputError(
            f"{_pair(names, undefined)} have no correlation: one is constant in the rows that "
            "have both. Leave one of them out."
        )
    matrix = to_correlation((matrix + matrix.T) / 2)
    smallest = eigen.of_matrix(matrix).values[-1]
    if smallest >= 0:
        return matrix, False
    nearest = incomplete.nearest_correlation(matrix)
    notes.append(
        f"The estimate had a negative eigenvalue ({smallest:.2g}) and was moved to the nearest "
        f"valid matrix. No correlation changed by more than {np.abs(nearest - matrix).max():.2g}."
    )
    return nearest, True
