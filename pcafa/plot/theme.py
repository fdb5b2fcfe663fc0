"""One look for every figure, and the few steps that all plots share."""

from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler

from pcafa.support.result import three_decimals

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, RED, GREEN, ORANGE, PURPLE, SKY = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#E69F00",
    "#CC79A7",
    "#56B4E9",
)
INK, GREY, PALE = "#222222", "#666666", "#CCCCCC"
COLOURS = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, INK)
DIVERGING = "RdBu"
LOOK: dict[Any, Any] = {
    "figure.figsize": (6.8, 3.9),
    "figure.dpi": 120,
    "figure.facecolor": "white",  # opaque, so that a dark page cannot hide the text
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    "lines.markersize": 5,
}
TABLE_LOOK: dict[str, Any] = {
    "display.float_format": three_decimals,
    "display.max_colwidth": 100,
    "display.width": 100,
}


def style() -> None:
    """Give matplotlib the book's look, and make pandas display three decimals."""
    mpl.rcParams.update(LOOK)
    for name, value in TABLE_LOOK.items():
        pd.set_option(name, value)


def axes(ax: Axes | None, width: float = 6.8, height: float = 3.9) -> Axes:
    """The given axes, or new ones on a figure of this size in inches."""
    return ax or plt.subplots(figsize=(width, height), layout="constrained")[1]


def literal(name: object, most: int = 32) -> str:
    """A user's name as plot text: a dollar sign starts no formula, and a long name is cut."""
    text = " ".join(str(name).split())
    if len(text) > most:
        text = f"{text[: most - 9]}…{text[-8:]}"
    return text.replace("$", r"\$")
