"""Plots for finding one's way among very many variables or rows."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import ArrayLike

from pcafa.further.omega import Omega
from pcafa.further.outliers import Outliers, farthest_first
from pcafa.numerics import Array
from pcafa.plot.clouds import MOST_POINTS
from pcafa.plot.labels import label_points
from pcafa.plot.results import refusal, with_loadings, without_fixed_zeros
from pcafa.plot.theme import COLOURS, GREY, PALE, RED, WIDTH, axes, literal, wrapped
from pcafa.support.checks import check_count
from pcafa.support.errors import InputError
from pcafa.support.structure import Structure

MOST_CURVES = 3
MOST_VERTICES = 600  # beyond this a curve is drawn as the band that it covers


def loading_curves(
    fit: Structure | Omega,
    ax: Axes | None = None,
    *,
    components: int | Sequence[int] | None = None,
    positions: ArrayLike | None = None,
) -> Axes:
    """Loadings as curves along ordered variables, such as wavelengths. The first three by default.

    `positions` says where each variable lies. By default that is its name, if the names are
    numbers, and otherwise its place.
    """
    found = with_loadings(fit)
    asked = [] if components is None else np.ravel(components).tolist()
    numbers = [
        check_count("components", j) for j in asked or range(1, min(found.k, MOST_CURVES) + 1)
    ]
    if max(numbers) > found.k:
        raise InputError(f"components must be from 1 to k = {found.k}, not {max(numbers)}.")
    loadings = without_fixed_zeros(found, found.loadings)
    ax = axes(ax)
    given = pd.Series(loadings.index if positions is None else np.ravel(positions))
    x = pd.to_numeric(given, errors="coerce").to_numpy(dtype=float)
    if positions is not None and (len(x) != len(loadings) or np.isnan(x).any()):
        raise InputError(f"positions must be {len(loadings):,} numbers, one for each variable.")
    if np.isnan(x).any():
        x = np.arange(len(x), dtype=float)
        names = wrapped(loadings.index, width=12, lines=1)
        gaps = 4 if max(map(len, names)) < 9 else 2  # so that long names do not run together
        ax.xaxis.set_major_locator(MaxNLocator(gaps, integer=True))
        ax.xaxis.set_major_formatter(FuncFormatter(lambda at, _: names[int(at) % len(names)]))
    order = np.argsort(x, kind="stable")
    starts = np.arange(0, len(x), -(-len(x) // MOST_VERTICES))
    for number, colour, dashes in zip(numbers, cycle(COLOURS), cycle(["-", "--", "-.", ":"])):
        y = loadings.iloc[order, number - 1].to_numpy()
        name = literal(loadings.columns[number - 1])
        at, middle = (
            np.add.reduceat(v, starts) / np.diff([*starts, len(x)]) for v in (x[order], y)
        )
        low, high = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
        ax.fill_between(at, low, high, color=colour, alpha=0.25, linewidth=0)
        marker = "o" if np.isnan(y).any() else ""  # a loading between two gaps makes no line
        ax.plot(at, middle, dashes, color=colour, label=name, linewidth=1.4, marker=marker)
    ax.axhline(0, color=PALE, linewidth=0.8, zorder=0)
    ax.set(xlabel="Variable", ylabel="Loading", xlim=(x.min(), x.max()))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0)
    return ax


def outliers(found: Outliers, ax: Axes | None = None, *, named: int = 6) -> Axes:
    """Each row's T² against its Q, with the limits dashed and the `named` farthest rows named.

    The axes are on a square-root scale, and start at 0 unless every row is far from it. Of many
    rows inside both limits, 5,000 are drawn.
    """
    if not isinstance(found, Outliers):
        raise refusal("the result of pcafa.outliers", found)
    table = found.table.dropna()
    ax = axes(ax, WIDTH, 4.2)
    points = table[["t2", "q"]].to_numpy()
    is_beyond = (table["beyond_t2"] | table["beyond_q"]).to_numpy()
    inside = np.random.default_rng(0).permutation(np.flatnonzero(~is_beyond))
    size = 16 if len(table) < 2_000 else 5
    within, beyond = np.sqrt(points[inside[:MOST_POINTS]]), np.sqrt(points[is_beyond])
    ax.scatter(within[:, 0], within[:, 1], s=size, c=GREY, alpha=0.5, linewidths=0)
    ax.scatter(beyond[:, 0], beyond[:, 1], s=1.3 * size, c=RED, marker="^", linewidths=0)
    if len(inside) > MOST_POINTS:
        ax.set_title(
            f"{MOST_POINTS:,} of the {len(inside):,} rows inside the limits", loc="right", size=9
        )
    limits = np.array([found.t2_limit, found.q_limit])
    ends = [_ends(np.sqrt(column)) for column in np.vstack([points, limits]).T]
    for axis, line, limit, (low, top) in zip(
        (ax.xaxis, ax.yaxis), (ax.axvline, ax.axhline), limits, ends, strict=True
    ):
        line(np.sqrt(limit), color=GREY, linestyle="--", linewidth=0.9)
        ticks = _round_squares(low, top)
        axis.set_ticks(np.sqrt(ticks), [f"{tick:,g}" for tick in ticks])
    ax.set(xlabel="T²: far out along the components", ylabel="Q: far from the components")
    ax.set(xlim=ends[0], ylim=ends[1])
    farthest = found.table.iloc[farthest_first(found)[: check_count("named", named, 0)]]
    tips = np.sqrt(farthest[["t2", "q"]].to_numpy())
    names = wrapped(farthest.index, width=18, lines=1)
    return label_points(ax, tips, names) if names else ax


def _ends(roots: Array) -> tuple[float, float]:
    """An axis starts at 0 unless every value is far from it, as Q is with many variables."""
    roots = roots[~np.isnan(roots)]
    if not roots.any():
        return -0.05, 1.0
    low, high = float(roots.min()), float(roots.max())
    if not 0.6 * high < low < 0.999 * high:
        return 0.0, 1.12 * high
    return low - 0.12 * (high - low), high + 0.12 * (high - low)


def _round_squares(low: float, top: float) -> list[float]:
    """Round numbers whose roots are spread along an axis from `low` to `top`."""
    if low > 0:
        ticks = np.asarray(MaxNLocator(4).tick_values(low**2, top**2))
        return [tick for tick in ticks.tolist() if low**2 <= tick <= top**2]
    powers = 10.0 ** (np.floor(np.log10(top**2)) - np.arange(3))
    kept: list[float] = []
    for tick in np.outer(powers, [5, 2, 1]).ravel().tolist():
        if top / 7 < tick**0.5 <= top and (not kept or kept[-1] ** 0.5 - tick**0.5 > top / 7):
            kept.append(tick)
    return [0, *reversed(kept)]
