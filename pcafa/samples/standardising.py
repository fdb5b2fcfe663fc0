"""New rows, standardised as the analysed ones were, and with their gaps filled."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pcafa.numerics import Array, incomplete
from pcafa.numerics.gaps import conditional_means
from pcafa.numerics.moments import MANY_COLUMNS, MOST_UNASKED
from pcafa.samples.correlation import Correlation
from pcafa.samples.table import NumericTable
from pcafa.support.errors import InputError

MOST_OFFSET = 1e3  # deviations. Centring after summing then costs three digits at most


def standardised(correlation: Correlation, table: NumericTable) -> Iterator[Array]:
    """Blocks of new rows, centred and scaled as the analysed rows were, with their gaps filled."""
    require_units(correlation)
    sample = replace(correlation.sample, table=table, given_weights=None)
    must_fill = sample.check_gaps() and not sample.drops_incomplete
    matrix = predictor(correlation) if must_fill else None
    for block in table.blocks(small=correlation.is_large):
        standard = (block - correlation.moments.means) / correlation.moments.deviations
        yield standard if matrix is None else conditional_means(standard, matrix)


def weighted_sums(correlation: Correlation, table: NumericTable, weights: Array) -> Array:
    """The standardised rows times the weights."""
    means, deviations = correlation.moments.means, correlation.moments.deviations
    if len(means) > MANY_COLUMNS and np.all(np.abs(means) < MOST_OFFSET * deviations):
        raw = weights.T / deviations  # which spares a pass over the rows
        with np.errstate(all="ignore"):
            sums = np.vstack(
                [
                    weights[:0],
                    *(
                        (raw @ block.T).T
                        for block in table.blocks(small=len(means) <= MOST_UNASKED)
                    ),
                ]
            )
        if np.isfinite(sums).all():
            return np.asarray(sums - raw @ means)
    return np.vstack([weights[:0], *(z @ weights for z in standardised(correlation, table))])


def require_units(correlation: Correlation) -> None:
    if not correlation.has_units:
        raise InputError(
            "This fit came from a correlation matrix alone, so it cannot standardise rows. "
            "Fit the rows, or give Correlation their means= and deviations=."
        )


def is_pair_by_pair(correlation: Correlation) -> bool:
    """Whether the matrix is other than a covariance of the values that are scored."""
    return correlation.sample.is_pairwise or not correlation.estimator.is_covariance


def predictor(correlation: Correlation) -> Array:
    """The correlations from which a missing cell is predicted."""
    if not is_pair_by_pair(correlation):
        return correlation.moments.correlation
    values, vectors = np.linalg.eigh(np.nan_to_num(incomplete.pairwise(correlation.standard_rows)))
    # Pairs from different rows disagree by about this much, so no smaller eigenvalue is believed.
    error = 2 * np.sqrt(
        np.mean(np.sum(1 / correlation.pair_counts - 1 / correlation.rows_used, axis=1))
    )
    return np.asarray((vectors * np.maximum(values, min(error, 0.5))) @ vectors.T)


def covariance_as_scored(correlation: Correlation) -> Array:
    if not is_pair_by_pair(correlation):
        return correlation.moments.correlation
    return np.cov(
        conditional_means(correlation.standard_rows, predictor(correlation)), rowvar=False
    )
