"""The limits of T² and Q. Each array here has those two as its last axis."""

from collections.abc import Iterable
from math import ceil

import numpy as np

from pcafa.further import tails
from pcafa.methods.components import Components
from pcafa.numerics import Array, Mask, held_out
from pcafa.numerics.gaps import conditional_means
from pcafa.numerics.incomplete import effective
from pcafa.samples.correlation import Correlation
from pcafa.samples.sample import some_places
from pcafa.samples.standardising import predictor
from pcafa.support.messages import Note
from pcafa.support.randomness import Seed, generator

LEAST_DRAWS = 2_000
DRAWS_BEYOND = 30  # the limit
GROSS = 10  # times rarer than the rate, by the spread of the other rows
ROWS_FOR_EACH = 3  # column, with which a row has little pull on the fit
LEAST_SEEN = 0.25  # of a distance. What gaps hide of more is not well known


def distances(fit: Components, standard: Iterable[Array]) -> Array:
    """Of blocks of standardised rows."""
    blocks = [np.empty((0, 2))]
    for parts in fit.split(standard):
        blocks.append(np.column_stack([np.einsum("ij,ij->i", part, part) for part in parts]))
    both = np.vstack(blocks)
    if fit.k == len(fit.correlation.names):  # what is left is rounding error
        both[:, 1] *= 0
    return both


def shares_seen(fit: Components, gaps: Mask) -> Array:
    """The share of its usual distances that each row keeps when these gaps are filled in.

    A filled cell lacks the variance that the rest of its row cannot predict.
    """
    values, vectors = fit.spectrum.eigen.leading(fit.k)
    values = values[: fit.k]
    variances = fit.spectrum.units**2
    spectrum, axes = np.linalg.eigh(predictor(fit.correlation))
    unpredicted = variances / np.sum(axes**2 / np.maximum(spectrum, 1e-9), axis=1)
    left_over = max(variances.sum() - values.sum(), 1e-9 * values[0])
    of_t2 = np.sum(vectors**2 / values, axis=1) / fit.k
    of_q = (1 - np.sum(vectors**2, axis=1)) / left_over
    lost = gaps @ (unpredicted[:, None] * np.column_stack([of_t2, of_q]))
    return np.asarray(np.clip(1 - lost, LEAST_SEEN, 1))


def limits(fit: Components, rate: float, new: bool, rng: Seed) -> tuple[Array, list[Note]]:
    """Those of a row with no gaps, and notes on them."""
    if reason := _why_none(fit):
        return np.full(2, np.nan), [Note("withheld", f"There are no limits: {reason}.")]
    notes = []
    if (sample := _standard_sample(fit.correlation)) is None:
        found = _normal_of_new(fit, rate, rng) if new else _normal_of_fitted(fit, rate)
        notes.append(Note("normal", "The fit has no rows, so the limits assume normal data."))
    else:
        rows, shares = sample
        own = _of_the_sample(fit, rows, shares, new)
        found = _of_new(fit, own, shares, rate, rng) if new else _of_fitted(fit, own, shares, rate)
        if not tails.are_enough(shares, rate):
            few = f"{effective(shares):,.0f} rows are too few to show a rate of {100 * rate:g}%"
            notes.append(Note("few_rows", f"{few}, so the limits are rough."))
    if fit.k == fit.spectrum.eigen.rank:
        found[1] = np.nan
        notes.append(Note("withheld", "Q has no limit, since every component was kept."))
    return found, notes


def _standard_sample(correlation: Correlation) -> tuple[Array, Array] | None:
    """Up to 10,000 of the rows, standardised, and each one's share of the whole weight."""
    if count := len(correlation.sample.rows):
        places = some_places(count)
        rows = (
            correlation.sample.rows[places] - correlation.moments.means
        ) / correlation.moments.deviations
        if correlation.sample.weights is not None:
            return rows, correlation.sample.weights[places] / count
    elif correlation.moments.root is not None and correlation.moments.root_is_rows:
        rows = correlation.moments.root[some_places(correlation.moments.n)] * np.sqrt(
            correlation.moments.n - 1
        )
    else:
        return None
    return rows, np.full(len(rows), 1 / correlation.rows_used)


def _of_new(fit: Components, own: Array, shares: Array, rate: float, rng: Seed) -> Array:
    found = np.array([tails.passed(column, shares, rate) for column in own.T])
    if tails.are_enough(shares, rate):
        return found
    return np.asarray(np.maximum(found, _normal_of_new(fit, rate, rng)))


def _of_fitted(fit: Components, own: Array, shares: Array, rate: float) -> Array:
    """A quantile alone would miss gross outliers, where they are more than `rate` of the rows."""
    normal = _normal_of_fitted(fit, rate)
    are_enough = tails.are_enough(shares, rate)
    rare = rate / GROSS if are_enough else rate
    fence = np.fmax(normal, [tails.extrapolated(column, shares, rare) for column in own.T])
    # However gross a row is, it can do no more than take a component for itself.
    n = fit.correlation.rows_used
    fence[0] = min(fence[0], (normal[0] + (n - 1) ** 2 / n) / 2)
    if not are_enough:
        return np.asarray(fence)
    return np.asarray(np.minimum(fence, [tails.passed(column, shares, rate) for column in own.T]))


def _why_none(fit: Components) -> str:
    if not fit.correlation.estimator.is_pearson:
        return "they are known only for Pearson correlations"
    least = max(fit.k + 3, fit.spectrum.eigen.rank + 1)
    if fit.correlation.rows_used < least or _worth(fit) < fit.k + 3:
        return f"they need {least:,} rows in the fit. Try a smaller k"
    return ""


def _worth(fit: Components) -> float:
    """The number of rows, or what they count as."""
    weights = fit.correlation.sample.weights
    return fit.correlation.rows_used if weights is None else effective(weights)


def _of_the_sample(fit: Components, rows: Array, shares: Array, new: bool) -> Array:
    """The distances that these fitted rows would have with no gaps, and if `new`, were they new."""
    seen = np.ones(2)
    if (gaps := np.isnan(rows)).any():
        seen = shares_seen(fit, gaps)
        rows = conditional_means(rows, predictor(fit.correlation))
    if not new or _is_balanced(fit):
        return distances(fit, [rows]) / seen
    rows *= fit.spectrum.units
    in_axes = rows @ fit.spectrum.eigen.vectors
    both = _left_out(fit, in_axes, shares, _worth(fit))
    if fit.correlation.repaired:  # its axes may not span the rows
        both[:, 1] += np.sum((rows - in_axes @ fit.spectrum.eigen.vectors.T) ** 2, axis=1)
    return both / seen


def _is_balanced(fit: Components) -> bool:
    """As a factorial design is: so nearly tied that the axes turn from any row that is left out."""
    n = _worth(fit)
    is_long = n >= ROWS_FOR_EACH * len(fit.correlation.names)
    return is_long and bool(fit.spectrum.closeness(fit.k, 1 / n))


def _left_out(fit: Components, in_axes: Array, shares: Array, n: float) -> Array:
    eigen = fit.spectrum.eigen
    vectors = eigen.vectors if fit.spectrum.scale else None
    values = eigen.values[: eigen.rank]
    return held_out.left_out_distances(values, vectors, in_axes, shares, n, fit.k)


def _normal_of_new(fit: Components, rate: float, rng: Seed) -> Array:
    eigen = fit.spectrum.eigen
    n = fit.correlation.rows_used
    random = generator(rng)
    drawn = []
    for _ in range(ceil(DRAWS_BEYOND / rate / LEAST_DRAWS)):
        rows = held_out.normal_rows(eigen.values[: eigen.rank], n, LEAST_DRAWS, random)
        drawn.append(_left_out(fit, rows, np.full(LEAST_DRAWS, 1 / n), n))
    return np.asarray(np.quantile(np.vstack(drawn), 1 - rate, axis=0, method="weibull"))


def _normal_of_fitted(fit: Components, rate: float) -> Array:
    from pcafa.further.quadratic import share_exceeded  # SciPy is slow to import

    eigen = fit.spectrum.eigen
    n = fit.correlation.rows_used
    dropped = eigen.values[fit.k : eigen.rank]
    t2 = share_exceeded(np.ones(fit.k), n - 1, rate)
    q = share_exceeded(dropped, n - 1, rate) if len(dropped) else np.nan
    return np.asarray(np.array([t2, q]) * (n - 1) ** 2 / n)
