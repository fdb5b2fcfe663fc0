"""From rows to scores: standardising, filling the gaps, and the weights of common factors."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array, incomplete
from pcafa.numerics.gaps import conditional_means
from pcafa.samples.correlation import Correlation
from pcafa.samples.table import Table
from pcafa.support.errors import InputError

# The best predictor of a factor has no more variance than the factor. A fit on the floor may
# exceed that a little; much more means that the weights are magnifying noise.
MOST_VARIANCE = 1.05
MOST_COMPONENT_VARIANCE = 1.5
MOST_OFFSET = 1e3  # deviations. Centring after summing then costs three digits at most


def standardised(correlation: Correlation, table: Table) -> Iterator[Array]:
    """Blocks of new rows, centred and scaled as the analysed rows were, with their gaps filled."""
    if not correlation.has_units:
        raise InputError(
            "This fit came from a correlation matrix alone, so it cannot standardise rows. "
            "Fit the rows, or give Correlation their means= and deviations=."
        )
    sample = replace(correlation.sample, table=table, given_weights=None)
    must_fill = sample.check_gaps() and not sample.drops_incomplete
    matrix = predictor(correlation) if must_fill else None
    for block in table.blocks(small=correlation.is_large):
        standard = (block - correlation.moments.means) / correlation.moments.deviations
        yield standard if matrix is None else conditional_means(standard, matrix)


def weighted_sums(correlation: Correlation, table: Table, weights: Array) -> Array:
    """The standardised rows times the weights."""
    means, deviations = correlation.moments.means, correlation.moments.deviations
    if correlation.is_large and np.all(np.abs(means) < MOST_OFFSET * deviations):
        raw = weights.T / deviations  # which spares a pass over the rows
        with np.errstate(all="ignore"):
            sums = np.vstack([weights[:0], *((raw @ block.T).T for block in table.blocks())])
        if np.isfinite(sums).all():
            return np.asarray(sums - raw @ means)
    return np.vstack([weights[:0], *(z @ weights for z in standardised(correlation, table))])


def _is_pair_by_pair(correlation: Correlation) -> bool:
    """Whether the matrix is other than a covariance of the values that are scored."""
    return correlation.sample.is_pairwise or not correlation.estimator.is_covariance


def predictor(correlation: Correlation) -> Array:
    """The correlations from which a missing cell is predicted."""
    if not _is_pair_by_pair(correlation):
        return correlation.moments.correlation
    values, vectors = np.linalg.eigh(np.nan_to_num(incomplete.pairwise(correlation.standard_rows)))
    # Pairs from different rows disagree by about this much, so no smaller eigenvalue is believed.
    error = 2 * np.sqrt(
        np.mean(np.sum(1 / correlation.pair_counts - 1 / correlation.rows_used, axis=1))
    )
    return np.asarray((vectors * np.maximum(values, min(error, 0.5))) @ vectors.T)


def _covariance_as_scored(correlation: Correlation) -> Array:
    if not _is_pair_by_pair(correlation):
        return correlation.moments.correlation
    return np.cov(
        conditional_means(correlation.standard_rows, predictor(correlation)), rowvar=False
    )


def _model_of_the_values(
    correlation: Correlation, loadings: Array, unique: Array
) -> tuple[Array, Array]:
    """Polychoric loadings belong to hidden variables. The items that we score load less."""
    if not correlation.estimator.most_categories:
        return loadings, unique
    from pcafa.numerics.polychoric import attenuation  # SciPy is slow to import

    columns = zip(
        correlation.standard_rows.T,
        correlation.estimator.hidden(correlation.standard_rows),
        strict=True,
    )
    kept = np.array([attenuation(column) if is_hidden else 1 for column, is_hidden in columns])
    return kept[:, None] * loadings, 1 - kept**2 * (1 - unique)


def factor_weights(spectrum: Spectrum, loadings: Array, unique: Array, method: str) -> Array:
    """The p x k weights that turn standardised rows into scores on the unrotated factors."""
    correlation = spectrum.correlation
    loadings, unique = _model_of_the_values(correlation, loadings, unique)
    if method == "bartlett":
        return bartlett_weights(loadings, unique)
    covariance, weights = _covariance_as_scored(correlation), spectrum.eigen.inverse @ loadings
    magnifies = np.linalg.eigvalsh(weights.T @ covariance @ weights)[-1] > MOST_VARIANCE
    if magnifies or correlation.repaired or correlation.estimator.most_categories:
        weights = np.asarray(
            np.linalg.solve(loadings @ loadings.T + np.diag(unique), loadings), float
        )
    if method == "ten_berge":
        return _whitened(weights, covariance)
    return np.asarray(weights)


def component_weights(correlation: Correlation, weights: Array) -> Array:
    """Weights for components of variance 1, rescaled if the rows make them much wider.

    A small eigenvalue of the ranks or the polychorics need not be small in the values.
    """
    if not _is_pair_by_pair(correlation):
        return weights
    covariance = _covariance_as_scored(correlation)
    widest = np.linalg.eigvalsh(weights.T @ covariance @ weights)[-1]
    return _whitened(weights, covariance) if widest > MOST_COMPONENT_VARIANCE else weights


def _whitened(weights: Array, covariance: Array) -> Array:
    values, vectors = np.linalg.eigh(weights.T @ covariance @ weights)
    return np.asarray(weights @ (vectors / np.sqrt(np.maximum(values, 1e-12))) @ vectors.T)


def bartlett_weights(loadings: Array, unique: Array) -> Array:
    weighted = loadings / unique[:, None]
    return np.asarray(weighted @ np.linalg.inv(loadings.T @ weighted))
