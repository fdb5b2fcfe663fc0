"""Variables as arrows on the plane of two components or factors."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from pcafa.confirmatory.solution import Confirmatory
from pcafa.further.omega import Omega
from pcafa.further.supplementary import Supplementary
from pcafa.methods.components import Components
from pcafa.methods.solution import Solution
from pcafa.plot.clouds import Groups, frame, scores
from pcafa.plot.labels import label_points
from pcafa.plot.results import refusal, with_loadings
from pcafa.plot.rim import is_far
from pcafa.plot.theme import (
    BLUE,
    GREY,
    INK,
    PALE,
    RED,
    WIDTH,
    are_long,
    axes,
    wrapped,
)
from pcafa.samples.table import Rows
from pcafa.support.errors import InputError
from pcafa.support.structure import Structure

MOST_ARROWS = 30


def arrows(ax: Axes, tips: pd.DataFrame, colour: str = BLUE, *, shortest: float = 0.0) -> Axes:
    """An arrow from the origin for each row of a two-column table. The 30 longest are named."""
    if not isinstance(tips, pd.DataFrame) or tips.shape[1] != 2:
        raise refusal("a DataFrame of two columns, such as two of a fit's loadings", tips)
    return _arrows(ax, tips, tips[:0], colour, shortest)


def _arrows(
    ax: Axes, tips: pd.DataFrame, outside: pd.DataFrame, colour: str, shortest: float
) -> Axes:
    """The names of the `outside` arrows are placed with the others, so that none overlap."""
    named = _named(tips, shortest)
    if len(rest := tips.drop(named.index).to_numpy()):  # as one broken line, since they may be many
        spokes = np.stack([0 * rest, rest, np.nan * rest], axis=1).reshape(-1, 2)
        ax.plot(*spokes.T, color=PALE, linewidth=0.8, zorder=0.5)  # under any rows
    shape = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.1, "shrinkA": 0, "shrinkB": 0}
    for table, look in (named, shape), (outside, shape | {"color": RED, "linestyle": "--"}):
        for x, y in table.to_numpy():
            ax.annotate("", (x, y), (0, 0), arrowprops=look, zorder=3).set_in_layout(False)
    both = pd.concat([named, outside])
    points = both.to_numpy()
    shafts = np.linspace(0.1, 1, 25)[:, None, None] * points
    names = _keyed(ax, both.index) if are_long(both.index) else both.index.tolist()
    colours = [INK] * len(named) + [RED] * len(outside)
    return label_points(ax, points, names, colours=colours, outward=True, avoid=shafts)


def _named(tips: pd.DataFrame, shortest: float) -> pd.DataFrame:
    lengths = (tips**2).sum(axis=1) ** 0.5
    return tips.loc[lengths[(lengths >= shortest) & (lengths > 0)].nlargest(MOST_ARROWS).index]


def _keyed(ax: Axes, questions: "pd.Index[str]") -> list[str]:
    """Numbers to stand for long names, with the key to them under the axes."""
    texts = wrapped(questions, width=72, lines=2)
    key = "\n".join(f"{i}  " + text.replace("\n", "\n     ") for i, text in enumerate(texts, 1))
    ax.annotate(key, (0, 0), (0, -38), "axes fraction", "offset points", va="top", size=9)
    figure = ax.get_figure()
    if isinstance(figure, Figure) and len(figure.axes) == 1:
        figure.set_figheight(figure.get_figheight() + 0.15 * (key.count("\n") + 1))
    return [str(i) for i in range(1, len(texts) + 1)]


def _tips(fit: Structure, columns: list[str]) -> pd.DataFrame:
    # After an oblique rotation these are the pattern, whose axes are only drawn at right angles.
    return fit.standardised_loadings[columns]


def _outside_tips(fit: Structure, supplementary: object) -> pd.DataFrame:
    """The loadings that outside variables would have, from their correlations with the scores.

    A factor's regression scores vary less than it does, and their covariance with a variable is
    that variable's correlation with the factor (Dwyer's extension).
    """
    if not isinstance(supplementary, Supplementary) or not isinstance(fit, Solution):
        raise InputError("supplementary takes the result of pcafa.supplementary, for a pca or fa.")
    structure = supplementary.correlations
    if structure.empty:
        raise InputError(
            "Only a numeric supplementary variable has an arrow. For categories, use "
            "plot.scores(fit, rows, groups=...)."
        )
    if not structure.columns.equals(fit.loadings.columns):
        raise InputError("supplementary must come from the fit that is drawn.")
    if not isinstance(fit, Components):
        structure = structure * (fit.score_weights * fit.structure).sum() ** 0.5
    pattern = np.linalg.solve(fit.phi, structure.T).T
    return pd.DataFrame(pattern, structure.index, structure.columns)


def _with_room(named: pd.DataFrame, least: float) -> tuple[float, float]:
    """Limits for x that leave room for the names on each side."""
    if named.empty or are_long(named.index):
        return -1.1 * least, 1.1 * least
    named = named[is_far(named.to_numpy())]
    reach = np.hypot(*named.to_numpy().T).max()
    x = named.iloc[:, 0].to_numpy()
    letters = np.array([len(str(name)) for name in named.index])
    ends = np.abs(x) + 0.3 * reach + 0.055 * least * letters
    left, right = (min(ends[side].max(initial=least), 2 * least) for side in (x < 0, x >= 0))
    return -left, right


def circle(
    fit: Structure | Omega,
    ax: Axes | None = None,
    *,
    plane: tuple[int, int] = (1, 2),
    shortest: float = 0.0,
    supplementary: Supplementary | None = None,
) -> Axes:
    """The correlation circle: each variable as an arrow, which is long if the plane holds it.

    Arrows under `shortest` in length are drawn pale and left unnamed. `supplementary` is the result
    of `pcafa.supplementary` for this fit. Its numeric variables are dashed and orange, where they
    would lie if they had loadings: for principal components, at their correlations with the scores.
    """
    found = with_loadings(fit)
    ax = axes(ax, WIDTH, 4.7)
    columns = frame(found, plane, ax)
    tips = _tips(found, columns)
    outside = tips[:0] if supplementary is None else _outside_tips(found, supplementary)[columns]
    ax.add_patch(Circle((0, 0), 1, fill=False, color=GREY, linewidth=0.8))
    ticks = [-1, -0.5, 0, 0.5, 1]
    room = _with_room(pd.concat([_named(tips, shortest), outside]), 1.15)
    ax.set(xlim=room, ylim=(-1.2, 1.2), xticks=ticks, yticks=ticks)
    return _arrows(ax, tips, outside, BLUE, shortest)


def biplot(
    fit: Solution | Confirmatory,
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
    left, right = _with_room(stretch * _named(tips, shortest), reach)
    ax.update_datalim([(left, 0), (right, 0), *(1.35 * stretch * tips.to_numpy())])
    ax.autoscale_view()
    return arrows(ax, stretch * tips, RED if groups is None else INK, shortest=stretch * shortest)
