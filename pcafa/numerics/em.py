"""Maximum-likelihood means and covariances of a normal model, from rows with gaps.

The covariance is held as A A', and every step is taken in the coordinates that A whitens, so a
tiny eigenvalue is treated as accurately as a large one and can never turn negative. There, a step
of EM is a step down the gradient. Remembering the last few (L-BFGS) turns the thousands of steps
that EM can need into dozens.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.gaps import Observed

# Added to each variance, so that the likelihood has a maximum even if a column is a sum of others.
RIDGE = 1e-9
SETTLED = 1e-8
MOST_STEPS = 600
PLAIN_STEPS = 3  # the first steps are long, and say little about the curvature at the end
REMEMBERED = 20


class NormalEstimate(NamedTuple):
    """The divisor of the covariance is n."""

    mean: Array
    covariance: Array
    converged: bool


class _Point(NamedTuple):
    mean: Array
    root: Array
    value: float
    gradient: Array  # its first row is for the mean, and the others are for the covariance
    rounding: float  # the error to expect in the value and the gradient


def _at(observed: Observed, mean: Array, root: Array, ridge: float) -> _Point:
    whitener = np.asarray(np.linalg.inv(root), dtype=float)
    misfit, first, second = observed.expect(mean, whitener)
    size = whitener @ whitener.T
    gradient = np.vstack([-np.sqrt(2) * first, np.eye(len(mean)) - second - ridge * size])
    return _Point(mean, root, misfit + ridge * size.trace(), gradient, 1e-15 * size.trace())


def _moved(point: _Point, step: Array) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(step[1:])
    stretch = (vectors * np.exp(values / 2)) @ vectors.T
    return point.mean + point.root @ step[0] / np.sqrt(2), point.root @ stretch


def _em_step(gradient: Array) -> Array:
    values, vectors = np.linalg.eigh(np.eye(gradient.shape[1]) - gradient[1:])
    return np.vstack([-gradient[0], (vectors * np.log(np.maximum(values, 1e-6))) @ vectors.T])


def _quasi_newton_step(gradient: Array, history: deque[tuple[Array, Array]]) -> Array:
    step = -gradient
    amounts = []
    for moved, change in reversed(history):
        amounts.append(np.vdot(moved, step) / np.vdot(moved, change))
        step = step - amounts[-1] * change
    moved, change = history[-1]
    step = step * (np.vdot(moved, change) / np.vdot(change, change))
    for (moved, change), amount in zip(history, reversed(amounts), strict=True):
        step = step + (amount - np.vdot(change, step) / np.vdot(moved, change)) * moved
    return step * min(1, 2 / float(np.linalg.norm(step)))


def em(
    observed: Observed,
    *,
    ridge: float = RIDGE,
    settled: float = SETTLED,
    most_steps: int = MOST_STEPS,
    start: NormalEstimate | None = None,
) -> NormalEstimate:
    """Climb to a maximum, from `start` or else from independent standard normals."""
    if start is None:
        point = _at(observed, np.zeros(observed.p), np.eye(observed.p), ridge)
    else:
        point = _at(
            observed, start.mean, np.asarray(np.linalg.cholesky(start.covariance), float), ridge
        )
    history: deque[tuple[Array, Array]] = deque(maxlen=REMEMBERED)
    for count in range(most_steps):
        if np.abs(point.gradient).max() < settled + 10 * point.rounding:
            return NormalEstimate(point.mean, point.root @ point.root.T, True)
        step = _quasi_newton_step(point.gradient, history) if history else _em_step(point.gradient)
        for _ in range(20):
            trial = _at(observed, *_moved(point, step), ridge)
            promised = 1e-4 * np.vdot(point.gradient, step)
            if trial.value <= point.value + promised + 1e-13 + point.rounding:
                break
            step = step / 3
        change = trial.gradient - point.gradient
        if count >= PLAIN_STEPS and np.vdot(step, change) > 0:
            history.append((step, change))
        point = trial
    return NormalEstimate(point.mean, point.root @ point.root.T, False)
