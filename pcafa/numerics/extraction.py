"""Fitting the common-factor model R = L L' + Psi, with Psi diagonal.

For given uniquenesses, the best loadings come from an eigenproblem, and the misfit depends only
on the eigenvalues that are left out. So the search is over the p uniquenesses alone, by Newton's
method with exact first and second derivatives.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.eigen import is_positive_definite

FLOOR = 0.005
FLAT = 1e-9
BLUR = 1e-6
MOST_NEWTON_STEPS = 200
MOST_PAF_STEPS = 20_000
RANDOM_STARTS = 12
POOR_FIT = 0.004  # misfit for each degree of freedom, beyond chance: an RMSEA of 0.063
CLOSE_RUNNER_UP = 0.4


class Point(NamedTuple):
    """The misfit at some parameters, and what is needed to take a step from there."""

    value: float
    gradient: Array
    loadings: Array
    left_out: Array  # the eigenvectors that the loadings do not use
    hessian: Callable[[], Array]
    runner_up: float  # the misfit that the next factor would remove, over that of the last


class Extraction(NamedTuple):
    loadings: Array
    uniquenesses: Array
    value: float
    converged: bool
    determined: bool  # False if other uniquenesses nearby fit exactly as well
    runner_up: float


def degrees_of_freedom(p: int, k: int) -> int:
    """The correlations, less the loadings that remain free once the rotation is fixed."""
    return ((p - k) ** 2 - p - k) // 2


def most_factors(p: int) -> int:
    return max(k for k in range(p) if degrees_of_freedom(p, k) >= 0)


def _split(matrix: Array, k: int, cut: float) -> tuple[Array, Array, Array, Array]:
    """The k leading eigenpairs, as far as they are above the cut, and then the rest."""
    values, vectors = np.linalg.eigh(matrix)
    rest = len(values) - np.count_nonzero(values[-k:] > cut)
    return values[rest:][::-1], vectors[:, rest:][:, ::-1], values[:rest], vectors[:, :rest]


def _coupling(kept: Array, rest: Array, weights: Array) -> Array:
    """The part of the Hessian that comes from kept and left-out eigenvectors mixing."""
    total = np.zeros((len(kept), len(kept)))
    for vector, weight in zip(kept.T, weights, strict=True):
        scaled = rest * vector[:, None]
        total += (scaled * weight) @ scaled.T
    return total


def least_squares(matrix: Array, k: int, uniquenesses: Array) -> Point:
    """Half the sum of squares of R - Psi - L L', which minres minimises."""
    large, kept, small, rest = _split(matrix - np.diag(uniquenesses), k, 0)

    def hessian() -> Array:
        gaps = np.minimum(small - large[:, None], -1e-12)
        return np.asarray((rest @ rest.T) ** 2 + _coupling(kept, rest, 2 * small / gaps))

    value, gradient = float(small @ small / 2), -(rest * rest) @ small
    runner_up = (max(small[-1], 0) / large[-1]) ** 2 if len(large) else 1
    return Point(value, gradient, kept * np.sqrt(large), rest, hessian, runner_up)


def likelihood(matrix: Array, k: int, logarithms: Array) -> Point:
    """The discrepancy that maximum likelihood minimises, as a function of log Psi."""
    spread = np.exp(logarithms / 2)
    large, kept, small, rest = _split(matrix / np.outer(spread, spread), k, 1)

    def hessian() -> Array:
        gaps = np.minimum(small - large[:, None], -1e-12)
        coupling = _coupling(kept, rest, (small - 1) * (small + large[:, None]) / gaps)
        return np.asarray(((rest * small) @ rest.T) * (rest @ rest.T) + coupling)

    misfits = small - np.log(small) - 1
    loadings = spread[:, None] * kept * np.sqrt(large - 1)
    runner_up = misfits[-1] / max(large[-1] - np.log(large[-1]) - 1, FLAT) if len(large) else 1
    gradient = (rest * rest) @ (1 - small)
    return Point(float(misfits.sum()), gradient, loadings, rest, hessian, runner_up)


def _newton(
    evaluate: Callable[[Array], Point], x: Array, low: float, high: float
) -> tuple[Array, Point, bool]:
    def slope_at(x: Array, point: Point) -> float:
        return float(np.abs(x - np.clip(x - point.gradient, low, high)).max())

    point = evaluate(x)
    for _ in range(MOST_NEWTON_STEPS):
        gradient, slope = point.gradient, slope_at(x, point)
        if slope < FLAT:
            return x, point, True
        # A parameter that is being pushed into the floor goes there, and takes no further part.
        near = min(slope, 1e-3)
        free = ~((x <= low + near) & (gradient > 0))
        curvature = point.hessian()[np.ix_(free, free)]
        if not is_positive_definite(curvature, 1e-10):
            values, vectors = np.linalg.eigh(curvature)
            curvature = (vectors * np.maximum(np.abs(values), 1e-6)) @ vectors.T
        step = low - x
        step[free] = -np.linalg.solve(curvature, gradient[free])
        step *= min(1, (high - low) / 3 / np.abs(step).max())
        for _ in range(40):
            trial_x = np.clip(x + step, low, high)
            trial = evaluate(trial_x)
            promised = min(1e-4 * float(gradient @ (trial_x - x)), 0)
            if trial.value <= point.value + promised + 1e-13 * (1 + point.value):
                break
            # The logarithm of a tiny eigenvalue blurs the misfit, but hardly its gradient.
            if trial.value <= point.value + BLUR and slope_at(trial_x, trial) < slope / 2:
                break
            step /= 2
        else:
            break
        x, point = trial_x, trial
    return x, point, False


class Search(NamedTuple):
    """A misfit to minimise, and the scale on which it takes the uniquenesses."""

    misfit: Callable[[Array, int, Array], Point]
    forward: Callable[[Array], Array]
    back: Callable[[Array], Array]


LEAST_SQUARES = Search(least_squares, np.asarray, np.asarray)
LIKELIHOOD = Search(likelihood, np.log, np.exp)


def principal_axes(matrix: Array, k: int, start: Array) -> Extraction:
    """Put the communalities on the diagonal, factor that matrix, and repeat."""
    uniquenesses = np.clip(start, FLOOR, 1)
    for _ in range(MOST_PAF_STEPS):
        point = least_squares(matrix, k, uniquenesses)
        previous, uniquenesses = uniquenesses, np.maximum(uniquenesses - point.gradient, FLOOR)
        if settled := bool(np.abs(uniquenesses - previous).max() < FLAT):
            break
    return _extraction(previous, point, settled)


def descend(matrix: Array, k: int, search: Search, start: Array) -> Extraction:
    """The optimum that Newton's method reaches from these uniquenesses."""
    low, high = search.forward(np.array([FLOOR, 1]))
    x, point, converged = _newton(
        lambda x: search.misfit(matrix, k, x), search.forward(start), low, high
    )
    return _extraction(np.where(x <= low, FLOOR, search.back(x)), point, converged)


def _extraction(uniquenesses: Array, point: Point, converged: bool) -> Extraction:
    determined = is_positive_definite((point.left_out @ point.left_out.T) ** 2, 1e-12)
    return Extraction(
        point.loadings, uniquenesses, point.value, converged, determined, point.runner_up
    )


def _may_have_rivals(found: Extraction, k: int, n: int) -> bool:
    """Rival optima come with a uniqueness on the floor, or with a factor that was passed over."""
    df = degrees_of_freedom(len(found.uniquenesses), k)
    fits_badly = found.value > df * (POOR_FIT + (1 / n if n else 0)) + 1e-12
    on_floor = found.uniquenesses.min() <= FLOOR
    return bool(not found.converged or on_floor or fits_badly or found.runner_up > CLOSE_RUNNER_UP)


def _other_starts(matrix: Array, k: int, search: Search, found: Extraction) -> Iterator[Array]:
    """A weak factor exchanged for one that was left out, and then seeded random uniquenesses."""
    p, unique = len(matrix), found.uniquenesses
    squares = search.misfit(matrix, min(k + 2, p - 1), search.forward(unique)).loadings ** 2
    for dropped, added in product(range(max(k - 3, 0), k), range(k, squares.shape[1])):
        common = squares[:, :k].sum(axis=1) - squares[:, dropped] + 2 * squares[:, added]
        yield np.clip(1 - common, 0.05, 1)
    # Ranks tie each random number to a variable, whatever the order of the columns.
    ranks = np.argsort(np.argsort(np.sum(matrix**2, axis=0)))
    count = RANDOM_STARTS if unique.min() <= FLOOR or p <= 50 else 0
    yield from np.random.default_rng(0).uniform(0.05, 0.95, (count, p))[:, ranks]


def minimise(matrix: Array, k: int, search: Search, start: Array, n: int) -> Extraction:
    """The best fit of k factors. The loadings may have fewer than k columns.

    A fit that may be only a local optimum is repeated from other starts. n says what misfit chance
    would give, and is 0 if it is not known.
    """
    best = descend(matrix, k, search, np.clip(start, FLOOR, 1))
    if not _may_have_rivals(best, k, n):
        return best
    for other in _other_starts(matrix, k, search, best):
        rival = descend(matrix, k, search, other)
        if rival.converged and rival.value < best.value + (-1e-9 if best.converged else 1e-9):
            best = rival
    return best
