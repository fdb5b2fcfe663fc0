"""Curves over the number of components."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pcafa.methods.solution import Solution
from pcafa.numerics import Array
from pcafa.plot.labels import label_points
from pcafa.plot.theme import BLUE, GREEN, GREY, PURPLE, RED, axes, literal
from pcafa.support.choice import Choice
from pcafa.support.errors import InputError

MOST_SHOWN = 30  # beyond this the interesting left end would be squeezed flat


def _count_axis(ax: Axes, count: int, label: str) -> None:
    ax.set(xlabel=label, xlim=(0.6, count + 0.4))
    ticks = MaxNLocator(15, integer=True).tick_values(1, count)
    ax.set_xticks([tick for tick in ticks if 1 <= tick <= count])


def _share_axis(ax: Axes, label: str) -> None:
    ax.set(ylabel=label, ylim=(-0.03, 1.05))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _level(ax: Axes, height: float, label: str) -> None:
    ax.axhline(height, color=GREY, linestyle="--", linewidth=0.9, zorder=1)
    ax.annotate(
        label,
        (1, height),
        xycoords=ax.get_yaxis_transform(),
        xytext=(0, 3),
        textcoords="offset points",
        ha="right",
        color=GREY,
        size=10,
    )


def _along(curve: "pd.Series[float]") -> Array:
    x = np.linspace(curve.index[0], curve.index[-1], 120)
    return np.column_stack([x, np.interp(x, curve.index, curve)])


def scree(
    fit: "Solution | pd.Series[float]",
    ax: Axes | None = None,
    *,
    against: "dict[str, pd.Series[float]] | None" = None,
) -> Axes:
    """The eigenvalues of a solution, or a Series of them, in falling order.

    A solution also gets Kaiser's line. `against` adds named curves to compare with, such as the
    broken stick or the eigenvalues of noise.
    """
    ax = axes(ax)
    values = fit.eigenvalues if isinstance(fit, Solution) else fit
    average = values.mean()
    if isinstance(fit, Solution) and fit.spectrum.is_wide:
        values = values[values != 0]
    shown = values.head(MOST_SHOWN)
    ax.plot(shown.index, shown, "o-", color=BLUE, zorder=3, label="the data")
    is_crowded = isinstance(fit, Solution) and shown.iloc[3 * len(shown) // 4] > average
    if is_crowded:  # the curve lies where the line's name would
        ax.axhline(average, color=GREY, linestyle="--", linewidth=0.9, label="Kaiser's cut-off")
    elif isinstance(fit, Solution):
        _level(ax, average, "Kaiser's cut-off")
    looks = cycle([("s--", RED), ("^:", GREEN), ("v-.", PURPLE)])
    for (name, curve), (dashes, colour) in zip((against or {}).items(), looks, strict=False):
        ax.plot(curve.head(MOST_SHOWN), dashes, markersize=3.5, label=literal(name), color=colour)
    if against or is_crowded:
        ax.legend(loc="upper right")
    suffix = f" (the first {len(shown)} of {len(values)})" if len(shown) < len(values) else ""
    _count_axis(ax, len(shown), "Component" + suffix)
    ax.set_ylabel("Eigenvalue")
    ax.set_ylim(bottom=min(0, 1.5 * shown.min()))
    return ax


def cumulative_variance(fit: Solution, ax: Axes | None = None, *, threshold: float = 0.8) -> Axes:
    """The share of the total variance in the first k components, against k."""
    ax = axes(ax)
    held = (fit.eigenvalues.cumsum() / fit.eigenvalues.sum()).head(2 * MOST_SHOWN)
    ax.plot(held.index, held, "o-", color=BLUE)
    _level(ax, threshold, f"{threshold:.0%}")
    _count_axis(ax, len(held), "Components kept")
    _share_axis(ax, "Share of the total variance")
    return ax


def min_communality(choice: Choice, ax: Axes | None = None) -> Axes:
    """The average and the smallest communality against k, from `pcafa.min_communality`.

    The weakest variable is named at the last few k up to the chosen one.
    """
    if not isinstance(choice, Choice) or "minimum" not in choice.table or not choice.threshold:
        raise InputError("This plot takes the result of pcafa.min_communality.")
    ax = axes(ax)
    table = choice.table.head(max(MOST_SHOWN, choice.k + 2))
    ax.plot(table["average"], "s-", color=BLUE, label="average variable")
    ax.plot(table["minimum"], "o-", color=RED, label="weakest variable")
    ax.plot(choice.k, table["minimum"][choice.k], "o", ms=12, mfc="none", color=RED)
    _level(ax, choice.threshold, f"threshold, {100 * choice.threshold:g}%")
    named = table.head(choice.k).tail(5).dropna()
    curves = [table["average"], table["minimum"], table["minimum"] * 0 + choice.threshold]
    names = named["weakest"].tolist()
    if (named["minimum"] < 0.03).sum() > 1:  # names along the floor could belong to either point
        names = [f"{k}: {name}" for k, name in named["weakest"].items()]
    label_points(
        ax,
        np.column_stack([named.index + 0.012 * len(table), named["minimum"]]),
        names,
        avoid=np.vstack([_along(curve) for curve in curves]),
    )
    ax.legend(loc="lower right")
    _count_axis(ax, len(table), f"Components kept (the rule takes {choice.k})")
    _share_axis(ax, "Communality")
    if named["minimum"].min() < 0.1:  # room for the names under the curve
        ax.set(ylim=(-0.14, 1.05), yticks=np.linspace(0, 1, 6))
    return ax
