"""Variables and rows on the plane of two components."""

from typing import Any, TypeAlias

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Ellipse
from numpy.typing import ArrayLike

from pcafa.methods.solution import Solution
from pcafa.numerics import Array
from pcafa.plot.labels import label_points
from pcafa.plot.rim import is_far
from pcafa.plot.theme import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    PALE,
    RED,
    WIDTH,
    are_long,
    axes,
    literal,
    literals,
    wrapped,
)
from pcafa.samples.table import Rows, aligned
from pcafa.support.checks import check_count
from pcafa.support.errors import InputError

Groups: TypeAlias = "pd.Series[Any] | ArrayLike | None"

MOST_POINTS = 5_000
MOST_ARROWS = 30
MOST_GROUPS = 2 * len(COLOURS)  # each colour serves twice, with different markers
LEAST_FOR_AN_ELLIPSE = 5
MARKERS = "o^sDvP"
ELLIPSE_RADIUS = np.sqrt(-2 * np.log(0.05))  # holds 95% of a two-dimensional normal


def _frame(fit: Solution, plane: tuple[int, int], ax: Axes) -> list[str]:
    """Label the axes with their shares of variance, give them one scale, and name the columns."""
    numbers = [check_count("plane", number) for number in plane]
    if len(set(numbers)) != 2 or max(numbers) > fit.k:
        raise InputError(f"plane must be two different numbers from 1 to k = {fit.k}, not {plane}.")
    shares = fit.variance["share"].iloc[[number - 1 for number in numbers]]
    x, y = (f"{literal(name)} ({share:.1%} of the variance)" for name, share in shares.items())
    ax.set(xlabel=x, ylabel=y, aspect="equal")
    ax.axhline(0, color=PALE, linewidth=0.8, zorder=0)
    ax.axvline(0, color=PALE, linewidth=0.8, zorder=0)
    return list(shares.index)


def arrows(ax: Axes, tips: pd.DataFrame, colour: str = BLUE, *, shortest: float = 0.0) -> Axes:
    """An arrow from the origin for each row of a two-column table. The 30 longest are named."""
    named = _named(tips, shortest)
    if len(rest := tips.drop(named.index).to_numpy()):  # as one broken line, since they may be many
        spokes = np.stack([0 * rest, rest, np.nan * rest], axis=1).reshape(-1, 2)
        ax.plot(*spokes.T, color=PALE, linewidth=0.8, zorder=0.5)  # under any rows
    points = named.to_numpy()
    shape = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.1, "shrinkA": 0, "shrinkB": 0}
    for x, y in points:
        ax.annotate("", (x, y), (0, 0), arrowprops=shape, zorder=3).set_in_layout(False)
    shafts = np.linspace(0.1, 1, 25)[:, None, None] * points
    names = _keyed(ax, named.index) if are_long(named.index) else named.index.tolist()
    return label_points(ax, points, names, outward=True, avoid=shafts)


def _named(tips: pd.DataFrame, shortest: float) -> pd.DataFrame:
    lengths = (tips**2).sum(axis=1) ** 0.5
    return tips.loc[lengths[lengths >= shortest].nlargest(MOST_ARROWS).index]


def _keyed(ax: Axes, questions: "pd.Index[str]") -> list[str]:
    """Numbers to stand for long names, with the key to them under the axes."""
    texts = wrapped(questions, width=72, lines=2)
    key = "\n".join(f"{i}  " + text.replace("\n", "\n     ") for i, text in enumerate(texts, 1))
    ax.annotate(key, (0, 0), (0, -38), "axes fraction", "offset points", va="top", size=9)
    figure = ax.get_figure()
    if isinstance(figure, Figure) and len(figure.axes) == 1:
        figure.set_figheight(figure.get_figheight() + 0.15 * (key.count("\n") + 1))
    return [str(i) for i in range(1, len(texts) + 1)]


def _tips(fit: Solution, columns: list[str]) -> pd.DataFrame:
    # After an oblique rotation these are the pattern, whose axes are only drawn at right angles.
    return fit.loadings[columns].div(fit.spectrum.units, axis=0)


def _with_room(tips: pd.DataFrame, shortest: float, least: float) -> tuple[float, float]:
    """Limits for x that leave room for the names on each side."""
    named = _named(tips, shortest)
    if named.empty or are_long(named.index):
        return -1.1 * least, 1.1 * least
    named = named[is_far(named.to_numpy())]
    reach, x = np.hypot(*named.to_numpy().T).max(), named.iloc[:, 0].to_numpy()
    letters = np.array([len(str(name)) for name in named.index])
    ends = np.abs(x) + 0.3 * reach + 0.055 * least * letters
    left, right = (min(ends[side].max(initial=least), 2 * least) for side in (x < 0, x >= 0))
    return -left, right


def circle(
    fit: Solution,
    ax: Axes | None = None,
    *,
    plane: tuple[int, int] = (1, 2),
    shortest: float = 0.0,
) -> Axes:
    """The correlation circle: each variable as an arrow, which is long if the plane holds it.

    Arrows under `shortest` in length are drawn pale and left unnamed.
    """
    ax = axes(ax, WIDTH, 4.7)
    tips = _tips(fit, _frame(fit, plane, ax))
    ax.add_patch(Circle((0, 0), 1, fill=False, color=GREY, linewidth=0.8))
    ticks = [-1, -0.5, 0, 0.5, 1]
    ax.set(xlim=_with_room(tips, shortest, 1.15), ylim=(-1.2, 1.2), xticks=ticks, yticks=ticks)
    return arrows(ax, tips, shortest=shortest)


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
        colour, marker = COLOURS[code % len(COLOURS)], MARKERS[code % len(MARKERS)]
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
    fit: Solution,
    rows: Rows,
    ax: Axes | None = None,
    *,
    plane: tuple[int, int] = (1, 2),
    groups: Groups = None,
) -> Axes:
    """The rows on a plane. Each of the `groups` gets a colour, and a missing label none.

    A group of five rows or more also gets its 95% normal ellipse.
    """
    ax = axes(ax, WIDTH, 4.4)
    columns = _frame(fit, plane, ax)
    points = fit.scores(rows)[columns]
    _cloud(ax, points.to_numpy(), _in_order(groups, rows))
    return ax


def _in_order(groups: Groups, rows: Rows) -> Groups:
    if isinstance(groups, pd.Series) and isinstance(rows, pd.DataFrame):
        return aligned(groups, rows.index)
    return groups


def score_grid(fit: Solution, rows: Rows, *, components: int = 4, groups: Groups = None) -> Figure:
    """Every plane of the first few components, on a new figure. `groups` are as in `scores`."""
    count = min(check_count("components", components, 2), fit.k)
    if count < 2:
        raise InputError("A plane needs two components, and k is 1.")
    points, shares = fit.scores(rows).to_numpy(), fit.variance["share"]
    names = [f"{literal(name)} ({share:.0%})" for name, share in shares.items()]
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
        legend, sampled = ax.get_legend(), ax.get_title("right")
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


def biplot(
    fit: Solution,
    rows: Rows,
    ax: Axes | None = None,
    *,
    plane: tuple[int, int] = (1, 2),
    groups: Groups = None,
    shortest: float = 0.0,
) -> Axes:
    """The rows, and over them the variables' loadings, all stretched by one factor to fit.

    `shortest` is as in `circle`.
    """
    ax = scores(fit, rows, ax, plane=plane, groups=groups)
    tips = _tips(fit, [fit.loadings.columns[number - 1] for number in plane])
    reach = np.nanquantile(np.hypot(*fit.scores(rows)[tips.columns].to_numpy().T), 0.99)
    stretch = reach / np.hypot(*tips.to_numpy().T).max()
    left, right = _with_room(stretch * tips, stretch * shortest, reach)
    ax.update_datalim([(left, 0), (right, 0), *(1.35 * stretch * tips.to_numpy())])
    ax.autoscale_view()
    return arrows(ax, stretch * tips, RED if groups is None else INK, shortest=stretch * shortest)
