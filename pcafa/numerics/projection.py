"""One optimiser for every rotation criterion.

The optimiser is gradient projection. Axes at right angles are turned down the gradient, and stay at
right angles. Oblique axes are moved down it, and then brought back to length 1.
All starts advance together, as one stack of matrices.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array, Mask

Criterion = Callable[[Array], tuple[Array, Array]]  # of a stack of loadings: values and gradients
GRADIENT_TOLERANCE = 1e-11  # for each variable
SAME_OPTIMUM = 1e-9
MOST_STEPS = 10_000
# Some oblique criteria fall without limit as two axes merge. Past this level they have.
COLLAPSED = -1e6
HEAD_START = 6
LONGEST_STEP = 0.5  # radians, about
LEAST_GAIN = 1e-4  # of what the slope promises
FORGETTING = 0.15  # the weight of the newest value in the average of recent ones


class Turn(NamedTuple):
    """The best rotation found: the pattern is loadings @ transform."""

    transform: Array
    value: float
    converged: bool
    optima: int
    starts_at_best: int


def total(left: Array, right: Array) -> Array:
    """The sum of the elementwise product, for a matrix or for each of a stack."""
    return np.asarray(np.einsum("...ij,...ij->...", left, right))


def row_lengths(loadings: Array) -> Array:
    """p x 1. A row of mere rounding noise has no direction, so dividing by this leaves it zero."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    return np.where(lengths > 1e-12 * lengths.max(), lengths, np.inf)


def row_normalised(loadings: Array) -> Array:
    """Kaiser's normalisation."""
    return loadings / row_lengths(loadings)


def starting_axes(k: int, count: int, rng: np.random.Generator) -> Array:
    """The unrotated axes, then count - 1 random orthogonal ones."""
    axes = np.linalg.qr(rng.standard_normal((count, k, k))).Q
    axes[0] = np.eye(k)
    return np.asarray(axes)


def towards_varimax(loadings: Array, axes: Array) -> Array:
    """A head start, which only saves time: all planes turn at once, each by its own best angle.

    That is a quarter of Kaiser's arctangent (`reproduction/planar.py`), here for every two columns.
    """
    p = len(loadings)
    products = loadings.T @ loadings
    for _ in range(HEAD_START):
        pattern = loadings @ axes
        squares = pattern * pattern
        cross = axes.mT @ products @ axes
        cubic = (squares * pattern).mT @ pattern
        quartic = squares.mT @ squares
        fourth, second = (np.einsum("sii->si", sums)[:, :, None] for sums in (quartic, cross))
        lead = second - second.mT
        sine = 4 * (cubic - cubic.mT - lead * cross / p)
        angles = np.arctan2(sine, fourth + fourth.mT - 6 * quartic - (lead**2 - 4 * cross**2) / p)
        axes = _move_orthogonal(axes, (angles - angles.mT) / 8)
    return axes


def axes_near(loadings: Array, target: Array) -> Array:
    """Oblique axes that bring each column, taken alone, near the target. Its NaN are free."""
    columns = []
    for wanted in target.T:
        rows, values = loadings[~np.isnan(wanted)], wanted[~np.isnan(wanted)]
        flattest = np.linalg.eigh(rows.T @ rows).eigenvectors[:, 0]
        columns.append(np.linalg.lstsq(rows, values)[0] if values.any() else flattest)
    # The nudge keeps two columns that ask for the same thing from sharing one axis.
    axes = np.linalg.inv(np.array(columns) + 1e-3 * np.eye(len(columns)))
    return np.asarray(axes / np.linalg.norm(axes, axis=0))


def axes_towards(loadings: Array, pattern: Array, *, oblique: bool) -> Array:
    """The axes that bring the loadings nearest to a whole pattern."""
    if oblique:
        axes = np.linalg.pinv(np.linalg.lstsq(loadings, pattern)[0]).T
        return np.asarray(axes / np.linalg.norm(axes, axis=0))
    left, _, right = np.linalg.svd(loadings.T @ pattern)
    return np.asarray(left @ right)


def search(
    loadings: Array,
    criterion: Criterion,
    starts: Array,
    *,
    oblique: bool,
    tolerance: float = GRADIENT_TOLERANCE,
) -> Turn:
    """Minimise the criterion from each start, and keep the best."""
    axes, values, converged = _descend(loadings, criterion, starts.copy(), oblique, tolerance)
    finished = np.where(converged, values, np.inf) if converged.any() else values
    margin = SAME_OPTIMUM * len(loadings)
    at_best = finished <= finished.min() + margin
    best = int(np.argmax(at_best))  # the first of equals, so that noise cannot choose
    optima = int(converged.any()) + np.count_nonzero(np.diff(np.sort(values[converged])) > margin)
    transform = np.linalg.inv(axes[best]).T if oblique else axes[best]
    return Turn(
        transform, float(values[best]), bool(converged[best]), int(optima), int(at_best.sum())
    )


def _descend(
    loadings: Array, criterion: Criterion, axes: Array, oblique: bool, tolerance: float
) -> tuple[Array, Array, Mask]:
    evaluate, move = (_oblique, _move_oblique) if oblique else (_orthogonal, _move_orthogonal)
    p = len(loadings)
    values, gradients = evaluate(loadings, criterion, axes)
    slopes = total(gradients, gradients)
    ceilings = values.copy()
    steps = np.full(len(axes), 1 / p)
    flat = (tolerance * p) ** 2
    for _ in range(MOST_STEPS):
        moving = np.flatnonzero((slopes > flat) & (values > COLLAPSED * p))
        if not len(moving):
            break
        here = axes[moving]
        gradient = gradients[moving]
        slope = slopes[moving]
        step = np.minimum(steps[moving], LONGEST_STEP / np.sqrt(slope))
        trial = move(here, step[:, None, None] * gradient)
        value, new_gradient = evaluate(loadings, criterion, trial)
        # A step need only beat an average of recent values, which lets the long steps through.
        good = value <= ceilings[moving] - LEAST_GAIN * step * slope + 1e-14 * p
        # Barzilai and Borwein's step length: the distance moved over the change in gradient.
        change = new_gradient - gradient
        secant = step * np.abs(total(gradient, change)) / (total(change, change) + 1e-300)
        steps[moving] = np.where(good & (secant > 0), secant, step / 4)
        taken = moving[good]
        axes[taken] = trial[good]
        values[taken] = value[good]
        gradients[taken] = new_gradient[good]
        slopes[taken] = total(new_gradient, new_gradient)[good]
        ceilings[taken] += FORGETTING * (value[good] - ceilings[taken])
    return axes, values, slopes <= flat


def _orthogonal(loadings: Array, criterion: Criterion, axes: Array) -> tuple[Array, Array]:
    """The criterion at L T, and its gradient as a turn of the axes (a skew matrix).

    A small turn K changes the pattern P by P K, and so the criterion by the sum of K * (P' G).
    """
    pattern = loadings @ axes
    values, gradient = criterion(pattern)
    turn = pattern.mT @ gradient
    return values, (turn - turn.mT) / 2


def _move_orthogonal(axes: Array, turn: Array) -> Array:
    """Cayley's transform of a skew K, inv(I + K / 2) (I - K / 2), is a turn by about -K."""
    identity = np.eye(axes.shape[1])
    return np.asarray(axes @ np.linalg.solve(identity + turn / 2, identity - turn / 2))


def _oblique(loadings: Array, criterion: Criterion, axes: Array) -> tuple[Array, Array]:
    """The criterion at L inv(T)', and the part of its gradient that keeps unit axes."""
    transform = np.linalg.inv(axes).mT
    pattern = loadings @ transform
    values, gradient = criterion(pattern)
    full = -transform @ (gradient.mT @ pattern)
    return values, full - axes * (axes * full).sum(axis=1, keepdims=True)


def _move_oblique(axes: Array, shift: Array) -> Array:
    moved = axes - shift
    return np.asarray(moved / np.linalg.norm(moved, axis=1, keepdims=True))
