"""The EM estimate, given only where the rows determine it."""

from collections.abc import Hashable, Sequence

import numpy as np

from pcafa.numerics import Array, Mask, incomplete
from pcafa.numerics.em import NormalEstimate, em
from pcafa.numerics.gaps import Observed
from pcafa.numerics.moments import is_wide, to_correlation
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, Part, listing

# The ridge leaves an eigenvalue of about this size, or less, where the true one is zero.
NULL = 1e-7
# Filled cells that double a column's deviation are accepted only if the estimate is firm.
MOST_INFLATION = 4
MOST_SHIFT = 0.1


def em_moments(standard: Array, names: Sequence[Hashable]) -> tuple[Array, Array]:
    """The means and covariances (divisor n - 1) of standardised rows, none of them empty."""
    n, p = standard.shape
    counts = np.count_nonzero(~np.isnan(standard), axis=0)
    if is_wide(n, p):
        raise _undetermined(names, counts, counts < n, f"there are {n} rows for {p} columns")
    if (undefined := np.isnan(incomplete.pairwise(standard))).any():
        pair = np.isin(np.arange(p), np.argwhere(undefined)[0])
        reason = "one is constant in the rows that have both, as when a question is a follow-up"
        raise _undetermined(names, counts, pair, reason, "Leave one of them out.")
    observed = Observed(standard)
    found = em(observed)
    values, vectors = np.linalg.eigh(found.covariance)
    dependent = np.sum(vectors[:, values < NULL] ** 2, axis=1) > 1e-6
    if (scarce := dependent & (counts <= p)).any():
        reason = f"a column needs more than {p} values to be related to {p - 1} others"
        raise _undetermined(names, counts, scarce, reason)
    if not found.converged:
        suspects = dependent if (dependent & (counts < n)).any() else np.ones(p, dtype=bool)
        together = np.count_nonzero(~np.isnan(standard[:, suspects]).any(axis=1))
        reason = (
            f"{together} of the {n:,} rows have values in all {suspects.sum()} columns concerned"
        )
        raise _undetermined(names, counts, suspects & (counts < n), reason)
    if (inflated := np.diag(found.covariance) > MOST_INFLATION).any() and _is_frail(
        observed, found
    ):
        reason = "it would fill the gaps with values far outside those that were observed"
        raise _undetermined(names, counts, inflated, reason)
    root = vectors * np.sqrt(np.where(values < NULL, 0, values))
    return found.mean, root @ root.T * n / (n - 1)


def _is_frail(observed: Observed, found: NormalEstimate) -> bool:
    """Whether one more row, of unrelated values, would move a correlation far."""
    nudged = em(observed, ridge=1 / observed.n, settled=1e-5, start=found)
    shift = to_correlation(nudged.covariance) - to_correlation(found.covariance)
    return bool(np.abs(shift).max() > MOST_SHIFT)


def _undetermined(
    names: Sequence[Hashable], counts: Array, cause: Mask, reason: str, *remedy: Part
) -> InputError:
    emptiest_first = [j for j in np.argsort(counts, kind="stable") if cause[j]]
    named = listing((f"'{names[j]}' ({counts[j]:,} values)" for j in emptiest_first), most=8)
    usual = ("Leave out the emptiest columns, or use ", Option("missing", "pairwise"), ".")
    opening = f"EM cannot determine the correlations of {named}: {reason}. "
    return InputError(opening, *(remedy or usual), kind="undetermined")
