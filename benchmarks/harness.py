"""Timing, simulated data, and the table that is printed."""

import os
import platform
import time
import tracemalloc
from collections.abc import Callable
from importlib.metadata import version

import numpy as np
from numpy.typing import ArrayLike

from pcafa.numerics import Array

SECONDS_IN_A_ROUND = 0.5
ROUNDS = 5


def simulated(n: int, p: int, k: int) -> Array:
    """Rows from k factors, with one main loading and small cross-loadings for each variable."""
    rng = np.random.default_rng(0)
    loadings = rng.normal(0, 0.08, (p, k))
    loadings[np.arange(p), np.arange(p) % k] = rng.uniform(0.45, 0.8, p)
    rows = rng.standard_normal((n, p))
    rows *= np.sqrt(1 - np.sum(loadings**2, axis=1))
    rows += rng.standard_normal((n, k)) @ loadings.T
    return rows


def _round(work: Callable[[], object]) -> float:
    times: list[float] = []
    time.sleep(0.3)  # the last library's threads may still be spinning
    while sum(times) < SECONDS_IN_A_ROUND:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def seconds(work: Callable[[], object]) -> float:
    """The median of a few rounds, each the median of the runs that fit in it."""
    return float(np.median([_round(work) for _ in range(ROUNDS)]))


def in_turn(first: Callable[[], object], second: Callable[[], object]) -> tuple[float, float]:
    """The two times of the round with the median ratio. Turns cancel a drift in machine speed."""
    rounds = [(_round(first), _round(second)) for _ in range(ROUNDS)]
    return sorted(rounds, key=lambda pair: pair[0] / pair[1])[ROUNDS // 2]


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def require_agreement(work: str, ours: ArrayLike, theirs: ArrayLike, tolerance: float) -> float:
    gap = float(np.abs(np.asarray(ours) - np.asarray(theirs)).max())
    if not gap <= tolerance:
        raise SystemExit(f"{work}: the answers differ by {gap:.2g}, so the times mean nothing.")
    return gap


def print_header() -> None:
    libraries = ("numpy", "scipy", "pandas", "scikit-learn", "factor-analyzer", "statsmodels")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in libraries), end="\n\n")
    print("| Work | Against | pcafa | Other | Speed-up | Largest difference |")
    print("| --- | --- | --- | --- | --- | --- |")


def print_row(work: str, against: str, ours: float, theirs: float, gap: float) -> None:
    ratio = f"{theirs / ours:,.0f}" if theirs > 10 * ours else f"{theirs / ours:.2f}"
    times = f"{1000 * ours:,.1f} ms | {1000 * theirs:,.1f} ms"
    print(f"| {work} | {against} | {times} | {ratio} | {gap:.0e} |", flush=True)


def race(
    work: str,
    against: str,
    ours: Callable[[], ArrayLike],
    theirs: Callable[[], ArrayLike],
    tolerance: float,
) -> None:
    """Check that the two give the same answer, then time both."""
    gap = require_agreement(work, ours(), theirs(), tolerance)
    print_row(work, against, *in_turn(ours, theirs), gap)
