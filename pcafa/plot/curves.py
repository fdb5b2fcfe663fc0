"""Curves over the number of components."""

from collections.abc import Mapping
from itertools import cycle
from typing import TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pcafa.confirmatory.solution import Confirmatory
from pcafa.further.retention_table import Retention
from pcafa.methods.components import pca
from pcafa.methods.rules import RULES
from pcafa.methods.solution import Solution
from pcafa.numerics import Array
from pcafa.plot.labels import label_points
from pcafa.plot.results import refusal
from pcafa.plot.theme import BLUE, GREEN, GREY, PURPLE, RED, axes, literal
from pcafa.support.checks import check_share
from pcafa.support.choice import Choice
from pcafa.support.errors import InputError
from pcafa.support.structure import Structure

Yardstick: TypeAlias = "Choice | pd.Series[float]"

MOST_SHOWN = 30  # beyond this the interesting left end would be squeezed flat
WITH_CUT_OFFS = ("parallel_analysis", "empirical_kaiser", "broken_stick")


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
    fit: "Solution | Confirmatory | Choice | Retention | pd.Series[float]",
    ax: Axes | None = None,
    *,
    against: "Yardstick | Retention | Mapping[str, Yardstick] | None" = None,
) -> Axes:
    """The eigenvalues of a fit, of a rule, of `retention` or in a Series, in falling order.

    A fit also gets Kaiser's line, and a rule its cut-offs. `against` adds what to compare with: a
    rule such as `parallel_analysis(rows)`, the result of `retention`, a Series, or rules and Series
    by name. A rule that judges other eigenvalues, as parallel analysis of factors does, brings them
    along. One that has no cut-off for eigenvalues is an upright line after the last that it keeps.
    """
    values = _eigenvalues(fit)
    yardsticks = _by_name(fit) if isinstance(fit, Choice | Retention) else []
    yardsticks += _by_name(against)
    ax = axes(ax)
    average = values.mean()
    if isinstance(fit, Solution) and fit.spectrum.is_wide:
        values = values[values != 0]
    shown = values.head(MOST_SHOWN)
    ax.plot(shown.index, shown, "o-", color=BLUE, zorder=3, label="the data")
    if isinstance(fit, Structure):
        if any(_may_cross(curve, shown, average) for curve in [shown, *dict(yardsticks).values()]):
            ax.axhline(average, color=GREY, linestyle="--", linewidth=0.9, label="Kaiser's cut-off")
        else:
            _level(ax, average, "Kaiser's cut-off")
    looks = cycle([("s--", RED), ("^:", GREEN), ("v-.", PURPLE)])
    for (name, yardstick), (dashes, colour) in zip(yardsticks, looks, strict=False):
        if isinstance(yardstick, Choice):
            _rule(ax, yardstick, shown, name, dashes, colour)
        else:
            curve = yardstick.head(MOST_SHOWN)
            ax.plot(curve, dashes, markersize=3.5, label=name, color=colour)
    if len(ax.get_legend_handles_labels()[1]) > 1:
        ax.legend(loc="upper right")
    suffix = f" (the first {len(shown)} of {len(values)})" if len(shown) < len(values) else ""
    _count_axis(ax, len(shown), "Component" + suffix)
    ax.set_ylabel("Eigenvalue")
    ax.set_ylim(bottom=min(0, 1.5 * ax.dataLim.y0))
    return ax


def _may_cross(curve: Yardstick, shown: "pd.Series[float]", level: float) -> bool:
    """Whether it is above a level in the last quarter of the plot, where the level is named."""
    if isinstance(curve, Choice):
        return True
    return bool((curve.iloc[3 * len(shown) // 4 : len(shown)] > level).any())


def _eigenvalues(result: object) -> "pd.Series[float]":
    if isinstance(result, Confirmatory):
        result = pca(result.correlation, 1)
    if isinstance(result, Retention):
        result = result["kaiser"]
    if isinstance(result, Solution):
        return result.eigenvalues
    if isinstance(result, pd.Series):
        return result
    if not isinstance(result, Choice):
        raise refusal("the result of pca, fa, cfa, retention or a rule, or a Series", result)
    if "eigenvalue" not in result.table:
        raise InputError(
            "This plot takes eigenvalues, and this rule has none. To show what it keeps, use "
            "plot.scree(fit, against=choice)."
        )
    return result.table["eigenvalue"]


def _by_name(against: object) -> "list[tuple[str, Yardstick]]":
    if against is None:
        return []
    if isinstance(against, Retention):
        ran = against.table["k"].dropna()
        against = {RULES[rule].title: against[rule] for rule in WITH_CUT_OFFS if rule in ran}
    elif isinstance(against, Choice):
        against = {"the rule": against}
    elif isinstance(against, pd.Series):
        against = {against.name or "for comparison": against}
    if not isinstance(against, Mapping) or not all(
        isinstance(each, Choice | pd.Series) for each in against.values()
    ):
        raise InputError(
            "against takes the result of a rule or of retention, a Series, or a dict of rules "
            "and Series."
        )
    return [(literal(name), each) for name, each in against.items()]


def _rule(
    ax: Axes, choice: Choice, shown: "pd.Series[float]", name: str, dashes: str, colour: str
) -> None:
    table = choice.table.head(len(shown))
    label = f"{name} (keeps {choice.k})"
    if "cut_off" not in table:
        ax.axvline(max(choice.k + 0.5, 0.7), linestyle=dashes[1:], color=colour, label=label)
        return
    judged = table["eigenvalue"]
    if len(judged) != len(shown) or not np.allclose(judged, shown):
        ax.plot(judged, "o-", mfc="white", color=colour, label=f"the data, as {name} has them")
    ax.plot(table["cut_off"], dashes, markersize=3.5, color=colour, label=f"cut-off of {label}")


def cumulative_variance(
    fit: Solution | Confirmatory | Choice | Retention,
    ax: Axes | None = None,
    *,
    threshold: float | None = None,
) -> Axes:
    """The share of the total variance in the first k components, against k.

    The line is at `threshold`: 80%, unless the result of `explained_variance` brings its own.
    """
    if isinstance(fit, Choice) and "explained" in fit.table:
        values = fit.table["explained"]
    else:
        values = _eigenvalues(fit)
    if isinstance(fit, Choice) and values.min() < -1e-9:
        raise InputError("This plot takes the eigenvalues of components, and not those of factors.")
    if threshold is None and isinstance(fit, Choice) and "cumulative" in fit.table:
        threshold = fit.threshold
    threshold = 0.8 if threshold is None else check_share("threshold", threshold)
    ax = axes(ax)
    held = (values.cumsum() / values.sum()).head(2 * MOST_SHOWN)
    ax.plot(held.index, held, "o-", color=BLUE)
    _level(ax, threshold, f"{threshold:.0%}")
    _count_axis(ax, len(held), "Components kept")
    _share_axis(ax, "Share of the total variance")
    return ax


def min_communality(choice: Choice | Retention, ax: Axes | None = None) -> Axes:
    """The average and the smallest communality against k, from `pcafa.min_communality`.

    The weakest variable is named at the last few k up to the chosen one.
    """
    if isinstance(choice, Retention):
        choice = choice["min_communality"]
    if not isinstance(choice, Choice) or "minimum" not in choice.table or not choice.threshold:
        raise InputError("This plot takes the result of pcafa.min_communality or pcafa.retention.")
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
