"""The search for the p uniquenesses of a factor model, by Newton's method.

The misfits are in `methods/extraction.py`. Here are their second derivatives, the optimiser, its
further starts, and a shortcut for models that fit well.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.moments import is_positive_definite

FLOOR = 0.005
FLAT = 1e-9
BLUR = 1e-6
MOST_NEWTON_STEPS = 200
MOST_SHORTCUT_STEPS = 30
LEAST_PROGRESS = 0.8
RANDOM_STARTS = 12
POOR_FIT = 0.004  # misfit for each degree of freedom, beyond chance: an RMSEA of 0.063
CLOSE_RUNNER_UP = 0.4


class Eigenpairs(NamedTuple):
    values: Array
    vectors: Array


class Misfit(NamedTuple):
    """At some uniquenesses, with the best loadings for those, and what they use and leave out."""

    value: float
    gradient: Array
    loadings: Array
    kept: Eigenpairs
    rest: Eigenpairs


class Search(NamedTuple):
    """A misfit to minimise, and the scale on which its derivatives take the uniquenesses."""

    misfit: Callable[[Array, int, Array], Misfit]
    hessian: Callable[[Eigenpairs, Eigenpairs], Array]
    cost: Callable[[Array], Array]  # the misfit that a factor with this eigenvalue removes
    forward: Callable[[Array], Array] = np.asarray
    back: Callable[[Array], Array] = np.asarray


class Extraction(NamedTuple):
    loadings: Array
    uniquenesses: Array
    value: float
    converged: bool
    determined: bool  # False if other uniquenesses nearby fit exactly as well
    runner_up: float  # the misfit that the next factor would remove, over that of the last


def _coupling(kept: Array, rest: Array, weights: Array) -> Array:
    """The part of the Hessian that comes from kept and left-out eigenvectors mixing."""
    total = np.zeros((len(kept), len(kept)))
    for vector, weight in zip(kept.T, weights, strict=True):
        scaled = rest * vector[:, None]
        total += (scaled * weight) @ scaled.T
    return total


def least_squares_hessian(kept: Eigenpairs, rest: Eigenpairs) -> Array:
    gaps = np.minimum(rest.values - kept.values[:, None], -1e-12)
    coupling = _coupling(kept.vectors, rest.vectors, 2 * rest.values / gaps)
    return np.asarray((rest.vectors @ rest.vectors.T) ** 2 + coupling)


def likelihood_hessian(kept: Eigenpairs, rest: Eigenpairs) -> Array:
    """In log Psi: one term as the eigenvalues that are left out move, one as their vectors do."""
    small, vectors = rest
    large = kept.values[:, None]
    weights = (small - 1) * (small + large) / np.minimum(small - large, -1e-12)
    own = ((vectors * small) @ vectors.T) * (vectors @ vectors.T)
    return np.asarray(own + _coupling(kept.vectors, vectors, weights))


def _newton(matrix: Array, k: int, search: Search, start: Array) -> tuple[Array, Misfit, bool]:
    low, high = search.forward(np.array([FLOOR, 1]))
    x = search.forward(start)

    def evaluate(x: Array) -> Misfit:
        return search.misfit(matrix, k, search.back(x))

    def slope_at(x: Array, point: Misfit) -> float:
        return float(np.abs(x - np.clip(x - point.gradient, low, high)).max())

    point = evaluate(x)
    for _ in range(MOST_NEWTON_STEPS):
        gradient = point.gradient
        slope = slope_at(x, point)
        if slope < FLAT:
            return x, point, True
        # A parameter that is being pushed into the floor goes there, and takes no further part.
        near = min(slope, 1e-3)
        free = ~((x <= low + near) & (gradient > 0))
        curvature = search.hessian(point.kept, point.rest)[np.ix_(free, free)]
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


def descend(matrix: Array, k: int, search: Search, start: Array) -> Extraction:
    """The optimum that Newton's method reaches from these uniquenesses."""
    x, point, converged = _newton(matrix, k, search, start)
    is_on_floor = x <= search.forward(np.array(FLOOR))
    runner_up = 1.0
    if len(point.kept.values):
        next_one, last = search.cost(np.array([point.rest.values[-1], point.kept.values[-1]]))
        runner_up = next_one / max(last, FLAT)
    return at_rest(np.where(is_on_floor, FLOOR, search.back(x)), point, converged, runner_up)


def at_rest(
    uniquenesses: Array, point: Misfit, converged: bool, runner_up: float = 1
) -> Extraction:
    left_out = point.rest.vectors
    determined = is_positive_definite((left_out @ left_out.T) ** 2, 1e-12)
    return Extraction(point.loadings, uniquenesses, point.value, converged, determined, runner_up)


def _may_have_rivals(found: Extraction, df: int, n: int) -> bool:
    """The signs: no convergence, the floor, a poor fit, or a next factor nearly as strong."""
    fits_badly = found.value > df * (POOR_FIT + (1 / n if n else 0)) + 1e-12
    on_floor = found.uniquenesses.min() <= FLOOR
    return bool(not found.converged or on_floor or fits_badly or found.runner_up > CLOSE_RUNNER_UP)


def _other_starts(matrix: Array, k: int, search: Search, found: Extraction) -> Iterator[Array]:
    """A weak factor exchanged for one that was left out, and then seeded random uniquenesses."""
    p = len(matrix)
    unique = found.uniquenesses
    squares = search.misfit(matrix, min(k + 2, p - 1), unique).loadings ** 2
    for dropped, added in product(range(max(k - 3, 0), k), range(k, squares.shape[1])):
        common = squares[:, :k].sum(axis=1) - squares[:, dropped] + 2 * squares[:, added]
        yield np.clip(1 - common, 0.05, 1)
    # Ranks tie each random number to a variable, whatever the order of the columns.
    ranks = np.argsort(np.argsort(np.sum(matrix**2, axis=0)))
    count = RANDOM_STARTS if unique.min() <= FLOOR or p <= 50 else 0
    yield from np.random.default_rng(0).uniform(0.05, 0.95, (count, p))[:, ranks]


def minimise(matrix: Array, k: int, search: Search, start: Array, df: int, n: int) -> Extraction:
    """The best fit of k factors. The loadings may have fewer than k columns.

    A fit that may be only a local optimum is repeated from other starts. df and n say what misfit
    chance would give, and n is 0 if it is not known.
    """
    best = descend(matrix, k, search, np.clip(start, FLOOR, 1))
    if not _may_have_rivals(best, df, n):
        return best
    for other in _other_starts(matrix, k, search, best):
        rival = descend(matrix, k, search, other)
        if rival.converged and rival.value < best.value + (-1e-9 if best.converged else 1e-9):
            best = rival
    return best


def shortcut(
    matrix: Array, axes: Array, start: Array, *, weighted: bool
) -> tuple[Array, Array] | None:
    """Uniquenesses at which the diagonal is fitted exactly, and a basis for their loadings.

    Once the uniquenesses are nearly right, R - Psi is nearly of rank k, so one product with it
    brings the axes much nearer to its leading eigenvectors. Any sign of trouble gives None.
    `weighted` measures each variable in its own uniqueness, as maximum likelihood does.
    """
    unique = start
    last = np.inf
    identity = np.eye(len(matrix))
    try:
        for count in range(MOST_SHORTCUT_STEPS):
            image = matrix @ axes - unique[:, None] * axes
            axes = image @ np.linalg.inv(axes.T @ image)
            left = 1 - unique - np.einsum("ij,ij->i", axes, image)
            if (size := np.abs(left).max()) < FLAT / 2:
                return unique, image
            if count == 1:  # how a change of the uniquenesses shows on the diagonal, near enough
                scale = unique if weighted else np.ones(len(unique))
                basis = np.linalg.qr(image / np.sqrt(scale)[:, None]).Q
                undo = scale[:, None] * np.linalg.inv((identity - basis @ basis.T) ** 2) / scale
            unique = unique + (undo @ left if count else left)
            if not unique.min() > FLOOR or (count > 3 and size > LEAST_PROGRESS * last):
                break
            if weighted:
                axes = axes / unique[:, None]
            last = size
    except np.linalg.LinAlgError:
        pass
    return None


def least_squares_shortcut(matrix: Array, axes: Array, start: Array) -> Extraction | None:
    """The fit at which principal axes come to rest, if the factors stand clear of what is left."""
    if (found := shortcut(matrix, axes, start, weighted=False)) is None:
        return None
    unique, image = found
    basis = np.linalg.qr(image).Q
    reduced = matrix - np.diag(unique)
    values, turn = np.linalg.eigh(basis.T @ reduced @ basis)
    vectors = basis @ turn[:, ::-1]
    residual = reduced - (vectors * values[::-1]) @ vectors.T
    misfit = float(np.vdot(residual, residual))
    is_exact = max(np.abs(residual @ vectors).max(), np.abs(residual.diagonal()).max()) < 10 * FLAT
    is_firm = is_positive_definite((np.eye(len(matrix)) - basis @ basis.T) ** 2, 1e-6)
    if not (is_exact and is_firm and np.sqrt(misfit) + 1e-4 < values[0]):
        return None
    loadings = vectors * np.sqrt(values[::-1])
    return Extraction(loadings, unique, misfit / 2, True, True, misfit / values[0] ** 2)
