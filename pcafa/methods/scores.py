"""Scores: each row's place on each factor, as its standardised values times p x k weights.

A common factor cannot be computed from the variables, only estimated, and the three kinds of
weight each give up something else (Grice, 2001). R: `psych::factor.scores`.
"""

import numpy as np

from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array
from pcafa.samples.correlation import Correlation
from pcafa.samples.standardising import covariance_as_scored, is_pair_by_pair

# The best predictor of a factor has no more variance than the factor. A fit on the floor may
# exceed that a little; much more means that the weights are magnifying noise.
MOST_VARIANCE = 1.05
MOST_COMPONENT_VARIANCE = 1.5


def regression_weights(inverse: Array, loadings: Array) -> Array:
    """inv(R) L: the regression of each factor on the variables, which is its best predictor."""
    return inverse @ loadings


def bartlett_weights(loadings: Array, uniquenesses: Array) -> Array:
    """Those that fit L f to the row by least squares, trusting most the least unique variables."""
    weighted = loadings / uniquenesses[:, None]
    return np.asarray(weighted @ np.linalg.inv(loadings.T @ weighted))


def whitened(weights: Array, covariance: Array) -> Array:
    """The nearest weights whose scores are uncorrelated, with variance 1 (ten Berge's, 1999)."""
    values, vectors = np.linalg.eigh(weights.T @ covariance @ weights)
    return np.asarray(weights @ (vectors / np.sqrt(np.maximum(values, 1e-12))) @ vectors.T)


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
    covariance = covariance_as_scored(correlation)
    weights = regression_weights(spectrum.eigen.inverse, loadings)
    magnifies = np.linalg.eigvalsh(weights.T @ covariance @ weights)[-1] > MOST_VARIANCE
    if magnifies or correlation.repaired or correlation.estimator.most_categories:
        implied = loadings @ loadings.T + np.diag(unique)
        weights = np.asarray(np.linalg.solve(implied, loadings), float)
    if method == "ten_berge":
        return whitened(weights, covariance)
    return np.asarray(weights)


def component_weights(correlation: Correlation, weights: Array) -> Array:
    """Weights for components of variance 1, rescaled if the rows make them much wider.

    A small eigenvalue of the ranks or the polychorics need not be small in the values.
    """
    if not is_pair_by_pair(correlation):
        return weights
    covariance = covariance_as_scored(correlation)
    widest = np.linalg.eigvalsh(weights.T @ covariance @ weights)[-1]
    return whitened(weights, covariance) if widest > MOST_COMPONENT_VARIANCE else weights
