"""Rows on the plane of two components or factors."""

from typing import Any, TypeAlias

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse
from numpy.typing import ArrayLike

from pcafa.confirmatory.solution import Confirmatory
from pcafa.methods.solution import Solution
from pcafa.numerics import Array
from pcafa.plot.labels import label_points
from pcafa.plot.results import with_scores
from pcafa.plot.theme import (
    COLOURS,
    GREY,
    INK,
    PALE,
    WIDTH,
    axes,
    literal,
    literals,
    wrapped,
)
from pcafa.samples.table import Rows, aligned
from pcafa.support.checks import check_count
from pcafa.support.errors import InputError
from pcafa.support.structure import Structure

Groups: TypeAlias = "pd.Series[Any] | ArrayLike | None"
Names: TypeAlias = "pd.Series[Any] | ArrayLike | bool"

ONE_COLUMN = "This plot takes two components or factors, and k is 1."
MOST_POINTS = 5_000
MOST_NAMED = 30
MOST_GROUPS = 2 * len(COLOURS)  # each colour serves twice, with different markers
LEAST_FOR_AN_ELLIPSE = 5
MARKERS = "o^sDvP"
ELLIPSE_RADIUS = np.sqrt(-2 * np.log(0.05))  # holds 95% of a two-dimensional normal


def frame(fit: Structure, plane: tuple[int, int], ax: Axes) -> list[str]:
    """Label the axes, give them one scale, and name the columns."""
    numbers = [check_count("plane", number) for number in plane]
    if fit.k < 2:
        raise InputError(ONE_COLUMN)
    if len(numbers) != 2 or len(set(numbers)) != 2 or max(numbers) > fit.k:
        raise InputError(f"plane must be two different numbers from 1 to k = {fit.k}, not {plane}.")
    titles = _titles(fit, "{:.1%} of the variance")
    x, y = (titles[number - 1] for number in numbers)
    ax.set(xlabel=x, ylabel=y, aspect="equal")
    ax.axhline(0, color=PALE, linewidth=0.8, zorder=0)
    ax.axvline(0, color=PALE, linewidth=0.8, zorder=0)
    return [fit.loadings.columns[number - 1] for number in numbers]


def _titles(fit: Structure, wording: str) -> list[str]:
    """Only an exploratory solution divides the variance among its columns."""
    if not isinstance(fit, Solution):
        return literals(fit.loadings.columns)
    shares = fit.variance["share"]
    return [f"{literal(name)} ({wording.format(share)})" for name, share in shares.items()]


def _cloud(ax: Axes, points: Array, groups: Groups) -> None:
    shown = np.zeros(len(points), dtype=bool)
    shown[np.random.default_rng(0).permutation(len(points))[:MOST_POINTS]] = True
    if not shown.all():
        ax.set_title(
            f"{MOST_POINTS:,} of {len(points):,} rows, drawn at random", loc="right", size=9
        )
    size, alpha = (30, 0.8) if len(points) < 100 else (12 if len(points) < 2_000 else 5, 0.45)
    dots: dict[str, Any] = {"s": size, "alpha": alpha, "linewidths": 0}
    if groups is None:
        ax.scatter(points[shown, 0], points[shown, 1], color=GREY, **dots)
        return
    labels = pd.Categorical(pd.Series(groups)).remove_unused_categories()
    if len(labels) != len(points):
        raise InputError(f"groups must give one label for each of the {len(points):,} rows.")
    if (count := len(labels.categories)) > MOST_GROUPS:
        raise InputError(
            f"groups has {count:,} different labels, and a plot can tell {MOST_GROUPS} apart. "
            "Set the rare ones to None, which draws them pale."
        )
    unlabelled = shown & (labels.codes < 0)
    ax.scatter(points[unlabelled, 0], points[unlabelled, 1], color=PALE, **dots)
    handles = []
    for code in range(len(labels.categories)):
        members = (labels.codes == code) & ~np.isnan(points).any(axis=1)
        colour = COLOURS[code % len(COLOURS)]
        marker = MARKERS[code % len(MARKERS)]
        x, y = points[members & shown].T
        layers = 8 if len(points) > 2_000 else 1  # so that the last group does not bury the others
        for layer in range(layers):
            level = 1 + layer / 1000
            ax.scatter(
                x[layer::layers],
                y[layer::layers],
                color=colour,
                marker=marker,
                zorder=level,
                **dots,
            )
        handles.append(Line2D([], [], color=colour, marker=marker, linestyle=""))
        if members.sum() >= LEAST_FOR_AN_ELLIPSE:
            ax.add_patch(_ellipse(points[members], colour))
    names = literals(labels.categories)
    if unlabelled.any():
        handles.append(Line2D([], [], color=PALE, marker="o", linestyle=""))
        names.append("the rest")
    ax.legend(
        handles,
        names,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        handletextpad=0,
    )


def _ellipse(points: Array, colour: str) -> Ellipse:
    values, vectors = np.linalg.eigh(np.cov(points.T))
    width, height = 2 * ELLIPSE_RADIUS * np.sqrt(np.maximum(values, 0))
    angle = np.degrees(np.arctan2(vectors[1, 0], vectors[0, 0]))
    return Ellipse(
        tuple(points.mean(axis=0)), width, height, angle=angle, fill=False, color=colour, zorder=2
    )


def scores(
    fit: Solution | Confirmatory,
    rows: Rows,
    ax: Axes | None = None,
    *,
    plane: tuple[int, int] = (1, 2),
    groups: Groups = None,
    names: Names = False,
) -> Axes:
    """The rows on a plane. Each of the `groups` gets a colour, and a missing label none.

    A group of five rows or more also gets its 95% normal ellipse. `names=True` names the rows by
    their index. `names` may also give a name for each row, or None for one that needs none. Of
    more than 30 rows with names, those farthest from the centre are named.
    """
    fit = with_scores(fit)
    ax = axes(ax, WIDTH, 4.4)
    columns = frame(fit, plane, ax)
    points = fit.scores(rows)[columns]
    _cloud(ax, points.to_numpy(), _in_order(groups, rows))
    if names is not False and names is not None:
        _name(ax, points.to_numpy(), points.index if names is True else _in_order(names, rows))
    return ax


def _name(ax: Axes, points: Array, names: Groups) -> None:
    given = pd.Series(list(names) if isinstance(names, pd.Index) else names).reset_index(drop=True)
    if len(given) != len(points):
        raise InputError(f"names must be True, or one name for each of the {len(points):,} rows.")
    distances = pd.Series(np.hypot(*points.T))[given.notna()].dropna()
    named = distances.nlargest(MOST_NAMED).index
    if len(named) < len(distances):
        lines = [ax.get_title("right"), f"The {len(named)} farthest rows are named"]
        ax.set_title("\n".join(filter(None, lines)), loc="right", size=9)
    ax.scatter(points[named, 0], points[named, 1], s=32, fc="none", ec=INK, lw=0.7, zorder=2.2)
    ax.margins(0.1)
    label_points(ax, points[named], wrapped(given[named], width=18, lines=1))


def _in_order(labels: Groups, rows: Rows) -> Groups:
    if isinstance(labels, pd.Series) and isinstance(rows, pd.DataFrame):
        return aligned(labels, rows.index)
    return labels


def score_grid(
    fit: Solution | Confirmatory, rows: Rows, *, components: int = 4, groups: Groups = None
) -> Figure:
    """Every plane of the first few components, on a new figure. `groups` are as in `scores`."""
    fit = with_scores(fit)
    count = min(check_count("components", components, 2), fit.k)
    if count < 2:
        raise InputError(ONE_COLUMN)
    points = fit.scores(rows)[fit.loadings.columns].to_numpy()
    names = _titles(fit, "{:.0%}")
    side = max(WIDTH, 1.3 * count)
    figure, grid = plt.subplots(
        count - 1,
        count - 1,
        figsize=(side, side),
        sharex=True,
        sharey=True,
        squeeze=False,
        layout="constrained",
    )
    for i, j in zip(*np.triu_indices(count - 1, 1), strict=True):
        grid[i, j].remove()
    for i, j in zip(*np.tril_indices(count - 1), strict=True):
        _cloud(ax := grid[i, j], points[:, [j, i + 1]], _in_order(groups, rows))
        for dots in ax.collections:
            dots.set_sizes(dots.get_sizes() / (count - 1) ** 0.7)
        grid[-1, j].set_xlabel(names[j])
        grid[i, 0].set_ylabel(names[i + 1])
        ax.locator_params(nbins=3)
        ax.set_box_aspect(1)
        legend = ax.get_legend()
        sampled = ax.get_title("right")
        ax.set_title("", loc="right")
        if legend:
            legend.remove()
    reach = 1.05 * max(np.abs(each.dataLim.get_points()).max() for each in figure.axes)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach))  # one scale, so that distances compare
    if legend:
        labels = [text.get_text() for text in legend.get_texts()]
        place: Any = "upper right" if count > 2 and len(labels) < 7 else "outside upper center"
        columns = 1 if place == "upper right" else 3
        figure.legend(legend.legend_handles, labels, loc=place, ncols=columns, handletextpad=0)
    if sampled:
        figure.supxlabel(sampled, size=9)
    return figure
