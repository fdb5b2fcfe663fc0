"""The pictures on the page that tells the truth, drawn from the key alone."""

import io
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, NullLocator
from scipy.spatial.distance import squareform

from pcafa.course.cases import Expected
from pcafa.plot.theme import BLUE, DIVERGING, GREY, INK, LOOK, RED, WIDTH


def _scree(curves: dict[str, list[float]], has_flaw: bool) -> Figure:
    numbers = range(1, len(curves["noise"]) + 1)
    figure = Figure(figsize=(WIDTH, 3.2))
    ax = figure.subplots()
    if has_flaw:
        ax.plot(numbers, curves["as_given"], "s:", color=RED, label="as it came")
    label = "mended" if has_flaw else "your table"
    ax.plot(numbers, curves["repaired"], "o-", color=BLUE, label=label)
    ax.plot(numbers, curves["noise"], "--", color=GREY, label="noise (95%)")
    ax.set(xlabel="Component", ylabel="Eigenvalue (log scale)", xticks=numbers, yscale="log")
    low, high = ax.get_ylim()
    ax.set_yticks([tick for tick in (0.2, 0.5, 1, 1.5, 2, 3, 5, 10) if low < tick < high])
    ax.yaxis.set(major_formatter=FormatStrFormatter("%g"), minor_locator=NullLocator())
    ax.legend()
    return figure


def _correlations(stored: dict[str, Any], columns: list[str], order: list[str]) -> Figure:
    places = [columns.index(name) for name in order]
    before, after = (
        squareform(stored[n])[np.ix_(places, places)] for n in ("as_given", "repaired")
    )
    figure = Figure(figsize=(WIDTH, 4.9))
    ax = figure.subplots()
    image = ax.imshow(np.tril(before) + np.triu(after), cmap=DIVERGING, vmin=-1, vmax=1)
    ax.axline((0, 0), slope=1, color=INK, linewidth=1)
    ax.set_xticks(range(len(order)), order, rotation=90, size=8.5)
    ax.set_yticks(range(len(order)), order, size=8.5)
    figure.colorbar(image, label="Correlation", shrink=0.7)
    return figure


def _png(figure: Figure) -> bytes:
    figure.savefig(image := io.BytesIO(), format="png", dpi=120, bbox_inches="tight")
    return image.getvalue()


def pictures(expected: Expected, order: list[str]) -> dict[str, bytes]:
    """`order` has the columns of each true factor together."""
    truth = expected["truth"]
    columns = list(expected["sheet"]["columns"])
    with mpl.rc_context(LOOK | {"figure.constrained_layout.use": False}):
        return {
            "scree": _png(_scree(truth["scree"], expected["flaw"] != "none")),
            "correlations": _png(_correlations(truth["correlations"], columns, order)),
        }
