"""Bar charts, with one bar for each variable."""

import pandas as pd
from matplotlib.axes import Axes

from pcafa.further.omega import Omega
from pcafa.methods.components import Components
from pcafa.methods.solution import Solution
from pcafa.plot.results import of_components, with_loadings, without_fixed_zeros
from pcafa.plot.theme import BLUE, INK, PALE, RED, WIDTH, axes, literal, most_lines, wrapped
from pcafa.support.checks import check_count, check_share
from pcafa.support.errors import InputError
from pcafa.support.structure import Structure, largest_by_size

MOST_BARS = 40


def _bars(
    ax: Axes | None, heights: dict[object, float], level: float, colours: tuple[str, str]
) -> Axes:
    names = wrapped(heights)
    ax = axes(ax, WIDTH, 1 + (0.07 + 0.16 * most_lines(names)) * len(heights))
    shades = [colours[height >= level] for height in heights.values()]
    ax.barh(range(len(heights)), list(heights.values()), color=shades)
    ax.set_yticks(range(len(heights)), names, size=10)
    ax.axvline(level, color=INK, linestyle="--", linewidth=1.1)
    ax.set_ylim(len(heights) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    return ax


def contributions(
    fit: Components, ax: Axes | None = None, *, component: int = 1, top: int = MOST_BARS
) -> Axes:
    """The `top` contributions to one component. The dashed line is an equal share, 100 / p."""
    column = _column(of_components(fit).contributions, component)
    largest = column.nlargest(check_count("top", top))
    ax = _bars(ax, dict(largest.items()), 100 / len(column), (PALE, BLUE))
    ax.set_xlabel(f"Contribution to {literal(column.name)} (%)")
    return ax


def leading_variables(
    fit: Structure | Omega, ax: Axes | None = None, *, component: int = 1, top: int = 12
) -> Axes:
    """The `top` loadings on one component or factor by size, with the negative ones in orange."""
    found = with_loadings(fit)
    column = _column(without_fixed_zeros(found, found.loadings), component).dropna()
    largest = largest_by_size(column, check_count("top", top)).sort_values()[::-1]
    ax = _bars(ax, dict(largest.items()), 0, (RED, BLUE))
    ax.set_xlabel(f"Loading on {literal(column.name)}: {len(largest)} of {len(column):,} variables")
    return ax


def _column(table: pd.DataFrame, component: int) -> "pd.Series[float]":
    if check_count("component", component) > (k := table.shape[1]):
        raise InputError(f"component must be from 1 to k = {k}, not {component}.")
    return table.iloc[:, component - 1]


def communalities(
    fit: Structure | Omega, ax: Axes | None = None, *, threshold: float = 0.51
) -> Axes:
    """The communalities, weakest first (40 at most). Those under the dashed line are orange."""
    found = with_loadings(fit)
    weakest = found.communalities.nsmallest(MOST_BARS)
    ax = _bars(ax, dict(weakest.items()), check_share("threshold", threshold), (RED, BLUE))
    label = f"Communality at k = {found.k}" if isinstance(found, Solution) else "Communality"
    ax.set(xlabel=label, xlim=(0, max(1, weakest.max())))
    return ax
