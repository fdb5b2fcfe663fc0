"""The search for the p uniquenesses of a factor model, by Newton's method.

The misfits are in `methods/extraction.py`. Here are their second derivatives and the optimiser,
whose starts all advance together, as one stack of arrays.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array, Indices, Mask
from pcafa.numerics.moments import is_positive_definite

FLOOR = 0.005
FLAT = 1e-9
BLUR = 1e-6
MOST_NEWTON_STEPS = 200
MOST_HALVINGS = 40
RANDOM_STARTS = 12
POOR_FIT = 0.004  # misfit for each degree of freedom, beyond chance: an RMSEA of 0.063
CLOSE_RUNNER_UP = 0.4


class Misfit(NamedTuple):
    """At some uniquenesses, with the best loadings for those, and the eigenproblem behind them.

    Its eigenvalues rise, and the loadings use those that are `taken`.
    """

    value: Array
    gradient: Array
    loadings: Array
    values: Array
    vectors: Array
    taken: Mask

    def of(self, which: Indices | Mask | int) -> "Misfit":
        return Misfit(*(part[which] for part in self))  # type: ignore[arg-type]


class Search(NamedTuple):
    """A misfit to minimise, and the scale on which its derivatives take the uniquenesses."""

    misfit: Callable[[Array, int, Array], Misfit]
    hessian: Callable[[Misfit], Array]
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


def least_squares_hessian(at: Misfit) -> Array:
    rest = _spanned(at, ~at.taken)
    return rest * rest + _coupling(at, lambda large, small: 2 * small)


def likelihood_hessian(at: Misfit) -> Array:
    """In log Psi: one term as the eigenvalues that are left out move, one as their vectors do."""
    own = _spanned(at, ~at.taken * at.values) * _spanned(at, ~at.taken)
    return own + _coupling(at, lambda large, small: (small - 1) * (small + large))


def _spanned(at: Misfit, weights: Array | Mask) -> Array:
    return np.asarray((at.vectors * weights[..., None, :]) @ at.vectors.mT)


def _coupling(at: Misfit, strength: Callable[[Array, Array], Array]) -> Array:
    """The part of the Hessian that comes from taken and left-out eigenvectors mixing."""
    k = at.loadings.shape[-1]
    large = at.values[..., -k:, None]
    small = at.values[..., None, :]
    mixes = at.taken[..., -k:, None] & ~at.taken[..., None, :]
    weights = mixes * strength(large, small) / np.minimum(small - large, -1e-12)
    total = np.zeros_like(at.vectors)
    for j in range(-k, 0):
        vector = at.vectors[..., j, None]
        total += _spanned(at, weights[..., j, :]) * vector * vector.mT
    return total


def _steps(search: Search, x: Array, at: Misfit, slopes: Array, low: float, high: float) -> Array:
    # A parameter that is being pushed into the floor goes there, and takes no further part.
    is_free = (x > low + np.minimum(slopes, 1e-3)[:, None]) | (at.gradient <= 0)
    identity = np.eye(x.shape[1])
    curvatures = np.where(is_free[:, :, None] & is_free[:, None, :], search.hessian(at), identity)
    if not is_positive_definite(curvatures, 1e-10):
        bent = [i for i, each in enumerate(curvatures) if not is_positive_definite(each, 1e-10)]
        values, vectors = np.linalg.eigh(curvatures[bent])
        curvatures[bent] = (vectors * np.maximum(np.abs(values), 1e-6)[:, None, :]) @ vectors.mT
    pulls = np.where(is_free, -at.gradient, low - x)
    steps = np.linalg.solve(curvatures, pulls[:, :, None])[:, :, 0]
    longest = np.abs(steps).max(axis=1, keepdims=True)
    return np.asarray(steps / np.maximum(longest * 3 / (high - low), 1))


def _newton(matrix: Array, k: int, search: Search, starts: Array) -> list[Extraction]:
    """For each start, the optimum that it reaches, or where it stalled."""
    low, high = search.forward(np.array([FLOOR, 1]))

    def slopes_at(x: Array, at: Misfit) -> Array:
        return np.asarray(np.abs(x - (x - at.gradient).clip(low, high)).max(axis=1))

    x = search.forward(starts).copy()
    at = search.misfit(matrix, k, starts)
    slopes = slopes_at(x, at)
    found: dict[int, Extraction] = {}
    places = np.arange(len(x))
    is_stalled = np.zeros(len(x), dtype=bool)
    for count in range(MOST_NEWTON_STEPS + 1):
        is_over = (slopes < FLAT) | is_stalled | (count == MOST_NEWTON_STEPS)
        for i in np.flatnonzero(is_over).tolist():
            unique = np.where(x[i] <= low, FLOOR, search.back(x[i]))
            found[int(places[i])] = at_rest(search, unique, at.of(i), bool(slopes[i] < FLAT))
        if is_over.all():
            break
        if is_over.any():
            x = x[~is_over]
            at = at.of(~is_over)
            slopes = slopes[~is_over]
            places = places[~is_over]
        steps = _steps(search, x, at, slopes, low, high)
        is_stalled = np.ones(len(x), dtype=bool)
        for _ in range(MOST_HALVINGS):
            todo = np.flatnonzero(is_stalled)
            trial_x = (x[todo] + steps[todo]).clip(low, high)
            trial = search.misfit(matrix, k, search.back(trial_x))
            trial_slopes = slopes_at(trial_x, trial)
            before = at.value[todo]
            promised = 1e-4 * np.einsum("si,si->s", at.gradient[todo], trial_x - x[todo])
            good = trial.value <= before + np.minimum(promised, 0) + 1e-13 * (1 + before)
            # The logarithm of a tiny eigenvalue blurs the misfit, but hardly its gradient.
            good |= (trial.value <= before + BLUR) & (trial_slopes < slopes[todo] / 2)
            moved = todo[good]
            for whole, part in zip((x, slopes, *at), (trial_x, trial_slopes, *trial), strict=True):
                whole[moved] = part[good]
            is_stalled[moved] = False
            if good.all():
                break
            steps /= 2
    return [found[place] for place in range(len(starts))]


def descend(matrix: Array, k: int, search: Search, start: Array) -> Extraction:
    """The optimum that Newton's method reaches from these uniquenesses."""
    return _newton(matrix, k, search, start[None])[0]


def at_rest(search: Search, uniquenesses: Array, at: Misfit, converged: bool) -> Extraction:
    runner_up = 1.0
    if count := np.count_nonzero(at.taken):
        next_one, last = search.cost(at.values[[-count - 1, -count]])
        runner_up = next_one / max(last, FLAT)
    determined = is_positive_definite(_spanned(at, ~at.taken) ** 2, 1e-12)
    loadings = at.loadings[:, :count].copy()
    return Extraction(loadings, uniquenesses, float(at.value), converged, determined, runner_up)


def _may_have_rivals(found: Extraction, df: int, n: int) -> bool:
    """The signs: no convergence, the floor, a poor fit, or a next factor nearly as strong."""
    fits_badly = found.value > df * (POOR_FIT + (1 / n if n else 0)) + 1e-12
    on_floor = found.uniquenesses.min() <= FLOOR
    return bool(not found.converged or on_floor or fits_badly or found.runner_up > CLOSE_RUNNER_UP)


def _other_starts(matrix: Array, k: int, search: Search, found: Extraction) -> Array:
    """A weak factor exchanged for one that was left out, and then seeded random uniquenesses."""
    p = len(matrix)
    unique = found.uniquenesses
    more = search.misfit(matrix, min(k + 2, p - 1), unique)
    squares = more.loadings**2
    exchanges = product(range(max(k - 3, 0), k), range(k, np.count_nonzero(more.taken)))
    starts = [
        np.clip(1 - squares[:, :k].sum(axis=1) + squares[:, out] - 2 * squares[:, new], 0.05, 1)
        for out, new in exchanges
    ]
    # Ranks tie each random number to a variable, whatever the order of the columns.
    ranks = np.argsort(np.argsort(np.sum(matrix**2, axis=0)))
    count = RANDOM_STARTS if unique.min() <= FLOOR or p <= 50 else 0
    return np.vstack([*starts, np.random.default_rng(0).uniform(0.05, 0.95, (count, p))[:, ranks]])


def minimise(matrix: Array, k: int, search: Search, start: Array, df: int, n: int) -> Extraction:
    """The best fit of k factors. The loadings may have fewer than k columns.

    A fit that may be only a local optimum is repeated from other starts. df and n say what misfit
    chance would give, and n is 0 if it is not known.
    """
    best = descend(matrix, k, search, np.clip(start, FLOOR, 1))
    if not _may_have_rivals(best, df, n):
        return best
    starts = _other_starts(matrix, k, search, best)
    size = max(2**22 // matrix.size, 1)  # so many matrices take 30 MB
    for first in range(0, len(starts), size):
        for rival in _newton(matrix, k, search, starts[first : first + size]):
            if rival.converged and rival.value < best.value + (-1e-9 if best.converged else 1e-9):
                best = rival
    return best
