"""The search for the p uniquenesses of a factor model, by Newton's method.

The misfits are in `methods/extraction.py`. Here are their second derivatives and the optimiser,
whose starts all advance together, as one stack of arrays.
"""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array, Indices, Mask
from pcafa.numerics.moments import is_positive_definite

FLOOR = 0.005
FLAT = 1e-9
BLUR = 1e-6
STEEP = 0.1
SETTLING = 0.05  # a slope at which the signs of other optima can be read
DAMPING = 0.02
REACH = 5  # a start is not expected to fall by more than so many times its slope
BESIDE = 0.05
TIE = 1e-9
MOST_NEWTON_STEPS = 300
SHORTEST = 1e-12
GREEDY_STARTS = 16
RANDOM_STARTS = 12
MANY_FACTORS = 4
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
        return Misfit._make([part[which] for part in self])


class Search(NamedTuple):
    """A misfit to minimise. Its derivatives take a change in each uniqueness in its `unit`."""

    misfit: Callable[[Array, int, Array], Misfit]
    hessian: Callable[[Misfit], Array]
    cost: Callable[[Array], Array]  # the misfit that a factor with this eigenvalue removes
    faint: float  # a next factor that removes under this share of the last one's is no rival
    unit: Callable[[Array], Array] = np.ones_like


class Extraction(NamedTuple):
    loadings: Array
    uniquenesses: Array
    value: float
    converged: bool
    determined: bool  # False if other uniquenesses nearby fit exactly as well


class _Leader(NamedTuple):
    uniquenesses: Array
    at: Misfit
    slope: float


def least_squares_hessian(at: Misfit) -> Array:
    rest = _spanned(at, ~at.taken)
    return rest * rest + _coupling(at, lambda large, small: 2 * small)


def likelihood_hessian(at: Misfit) -> Array:
    """One term as the eigenvalues that are left out move, and one as their vectors do."""
    own = _spanned(at, ~at.taken * at.values) * _spanned(at, ~at.taken)
    own -= at.gradient[..., None] * np.eye(own.shape[-1])  # the steps are in Psi, not in its log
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
    total = np.zeros(at.vectors.shape)
    for j in range(-k, 0):
        products = at.vectors * at.vectors[..., j, None]
        total += (products * weights[..., j, None, :]) @ products.mT
    return total


def _curvatures(search: Search, at: Misfit, slopes: Array, is_free: Mask) -> Array:
    """The Hessian, made positive. On a steep slope that of a perfect fit is a better guide."""
    identity = np.eye(is_free.shape[1])
    is_near = slopes < STEEP
    if is_near.all():
        found = search.hessian(at)
    else:
        damping = DAMPING * np.minimum(slopes, 1)[:, None, None]
        found = _spanned(at, ~at.taken) ** 2 + damping * identity
        if is_near.any():
            found[is_near] = search.hessian(at.of(is_near))
    found = np.where(is_free[:, :, None] & is_free[:, None, :], found, identity)
    if is_near.any() and not is_positive_definite(found, 1e-10):
        values, vectors = np.linalg.eigh(found[is_near])
        values = np.where(values[:, :1] > 1e-10, values, np.maximum(np.abs(values), BLUR))
        found[is_near] = (vectors * values[:, None, :]) @ vectors.mT
    return found


def _steps(search: Search, x: Array, at: Misfit, slopes: Array) -> Array:
    unit = search.unit(x)
    to_floor = (FLOOR - x) / unit

    def solved(system: Array, is_free: Mask) -> Array:
        pulls = np.where(is_free, -at.gradient, to_floor)
        found = np.linalg.solve(system, pulls[:, :, None])[:, :, 0]
        return np.asarray(found / np.abs(found * unit).max(axis=1, keepdims=True, initial=1))

    # A uniqueness that is being pushed into the floor goes there, and takes no further part.
    is_free = (-to_floor > np.minimum(slopes, 1e-3)[:, None]) | (at.gradient <= 0)
    curvatures = _curvatures(search, at, slopes, is_free)
    steps = solved(curvatures, is_free)
    # One that would pass the floor stops on it, and the others allow for that.
    if (passes := is_free & (steps < to_floor)).any():
        system = np.where(passes[:, :, None], np.eye(x.shape[1]), curvatures)
        stopped = np.maximum(solved(system, is_free & ~passes), to_floor)
        steps = np.where(np.vecdot(stopped, at.gradient)[:, None] < 0, stopped, steps)
    return np.asarray(steps * unit)


def _newton(matrix: Array, k: int, search: Search, starts: Array) -> Iterator[_Leader]:
    """After each step, the lowest place that any start has reached. The first start wins a tie.

    A start is given up once it is beside the leader, or too high for its slope to bring it down.
    """

    def slopes_at(x: Array, at: Misfit) -> Array:
        return np.asarray(np.abs(np.minimum(at.gradient, (x - FLOOR) / search.unit(x))).max(axis=1))

    x = starts
    at = search.misfit(matrix, k, x)
    slopes = slopes_at(x, at)
    lengths = np.ones(len(x))
    handicaps = TIE * (np.arange(len(x)) > 0)
    for _ in range(MOST_NEWTON_STEPS):
        i = int((at.value + handicaps).argmin())
        yield _Leader(x[i], at.of(i), slopes[i])
        is_resting = (slopes < FLAT) | (lengths < SHORTEST)
        if len(x) > 1:
            is_beside = (np.abs(x - x[i]) / search.unit(x)).max(axis=1) < BESIDE
            is_kept = ~(is_resting | is_beside) & (at.value - REACH * slopes < at.value[i])
            is_kept[i] = True
            if not is_kept.all():
                x, slopes, lengths, handicaps, is_resting = (
                    each[is_kept] for each in (x, slopes, lengths, handicaps, is_resting)
                )
                at = at.of(is_kept)
        if is_resting.all():
            return
        lengths[is_resting] = 0
        trial_x = np.minimum(x + _steps(search, x, at, slopes) * lengths[:, None], 1)
        trial_x[trial_x < FLOOR + 1e-15] = FLOOR
        trial = search.misfit(matrix, k, trial_x)
        trial_slopes = slopes_at(trial_x, trial)
        promised = 1e-4 * np.vecdot(at.gradient, (trial_x - x) / search.unit(x))
        good = trial.value <= at.value + np.minimum(promised, 0) + 1e-13 * (1 + at.value)
        # The logarithm of a tiny eigenvalue blurs the misfit, but hardly its gradient.
        good |= (trial.value <= at.value + BLUR) & (trial_slopes < slopes / 2)
        if not good.all():  # those stay where they were, and try a shorter step next
            for new, old in zip((trial_x, trial_slopes, *trial), (x, slopes, *at), strict=True):
                new[~good] = old[~good]
        lengths = np.where(good, np.minimum(3 * lengths, 1), lengths / 3)
        x = trial_x
        at = trial
        slopes = trial_slopes


def descend(matrix: Array, k: int, search: Search, *starts: Array) -> Extraction:
    """The best optimum that Newton's method reaches from these sets of uniquenesses."""
    (end,) = deque(_newton(matrix, k, search, np.array(starts)), maxlen=1)
    return at_rest(search, end.uniquenesses, end.at, bool(end.slope < FLAT))


def at_rest(search: Search, uniquenesses: Array, at: Misfit, converged: bool) -> Extraction:
    determined = is_positive_definite(_spanned(at, ~at.taken) ** 2, 1e-12)
    loadings = at.loadings[:, : np.count_nonzero(at.taken)].copy()
    return Extraction(loadings, uniquenesses, float(at.value), converged, determined)


def _may_have_rivals(search: Search, place: _Leader, tolerable: float) -> bool:
    """The signs are the floor, and a strong next factor. After a poor fit, a weaker one counts."""
    at = place.at
    count = np.count_nonzero(at.taken)
    if place.uniquenesses.min() <= FLOOR or not count:
        return True
    next_one, last = search.cost(at.values[[-count - 1, -count]])
    fits_badly = at.value - place.slope > tolerable
    return bool(next_one > (search.faint if fits_badly else CLOSE_RUNNER_UP) * max(last, FLAT))


def _exchanges(matrix: Array, k: int, search: Search, unique: Array) -> list[Array]:
    """Starts in which a weak factor gives way to one that was left out."""
    more = search.misfit(matrix, min(k + 2, len(matrix) - 1), unique)
    squares = more.loadings**2
    return [
        np.clip(1 - squares[:, :k].sum(axis=1) + squares[:, out] - 2 * squares[:, new], 0.05, 1)
        for out, new in product(range(max(k - 3, 0), k), range(k, np.count_nonzero(more.taken)))
    ]


def _takeovers(matrix: Array, unique: Array) -> list[Array]:
    """Starts in which a variable near the floor takes over the factor of its closest partner."""
    starts = []
    lowest = np.argsort(unique)[np.sort(unique) > FLOOR]
    for j in lowest[: np.clip(len(matrix) - 10, 4, 16)]:
        closeness = np.abs(matrix[j]) / np.sqrt(unique)
        closeness[j] = 0
        partner = closeness.argmax()
        starts.append(start := unique.copy())
        start[[j, partner]] = FLOOR, max(1 - matrix[j, partner] ** 2, FLOOR)
    return starts


def _drawn(matrix: Array) -> Array:
    # Ranks tie each draw to a variable, whatever the order of the columns.
    ranks = np.argsort(np.argsort(np.sum(matrix**2, axis=0)))
    return np.random.default_rng(0).uniform(0.05, 0.95, (RANDOM_STARTS, len(matrix)))[:, ranks]


def _best_anchors(matrix: Array, k: int, first: Array) -> Array:
    """Starts in which k variables define the factors, and the rest keep what those cannot predict.

    Each set begins with one of the most predictable variables, and adds that which explains most.
    """
    picks = np.argsort(first)[:GREEDY_STARTS]
    sets = np.arange(len(picks))
    is_anchor = np.zeros((len(picks), len(matrix)), dtype=bool)
    left = np.broadcast_to(matrix, (len(picks), *matrix.shape))
    for count in range(1, k + 1):
        is_anchor[sets, picks] = True
        column = left[sets, picks] / np.sqrt(np.maximum(left[sets, picks, picks, None], FLOOR))
        left = left - column[:, :, None] * column[:, None, :]
        variances = np.maximum(left.diagonal(0, 1, 2), FLOOR)
        if count < k:
            shares = left**2 / (variances[:, :, None] * variances[:, None, :])
            unexplained = np.log1p(-np.minimum(shares, 1 - FLOOR)).sum(axis=2)
            picks = np.where(is_anchor, np.inf, unexplained).argmin(axis=1)
    different = list({row.tobytes(): i for i, row in enumerate(is_anchor)}.values())
    return np.where(is_anchor, np.maximum(first / 3, FLOOR), variances)[different]


def _other_starts(matrix: Array, k: int, search: Search, first: Array, unique: Array) -> Array:
    starts = _exchanges(matrix, k, search, unique)
    if unique.min() <= FLOOR or len(matrix) <= 50:
        starts.extend(_best_anchors(matrix, k, first))
        if k >= MANY_FACTORS:
            starts += [*_takeovers(matrix, unique), *_drawn(matrix)]
    return np.reshape(starts, (-1, len(matrix)))


def minimise(matrix: Array, k: int, search: Search, start: Array, df: int, n: int) -> Extraction:
    """The best fit of k factors. The loadings may have fewer than k columns.

    A fit that may end in a local optimum is joined by other starts. df and n say what misfit
    chance would give, and n is 0 if it is not known.
    """
    start = np.clip(start, FLOOR, 1)
    tolerable = df * (POOR_FIT + (1 / n if n else 0)) + 1e-12
    for place in _newton(matrix, k, search, start[None]):
        if place.slope < SETTLING and _may_have_rivals(search, place, tolerable):
            break
        if place.slope < FLAT:
            return at_rest(search, place.uniquenesses, place.at, converged=True)
    others = _other_starts(matrix, k, search, start, place.uniquenesses)
    size = max(2**22 // matrix.size, 1)  # so many matrices take 30 MB
    best = descend(matrix, k, search, place.uniquenesses, *others[:size])
    for first in range(size, len(others), size):
        best = descend(matrix, k, search, best.uniquenesses, *others[first : first + size])
    return best
