"""One look for every figure, and the few steps that all plots share."""

from collections.abc import Iterable
from textwrap import wrap
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler

from pcafa.support.result import three_decimals
from pcafa.support.wording import abridged, without_stems

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE = "#0072B2"
RED = "#D55E00"
GREEN = "#009E73"
ORANGE = "#E69F00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
INK = "#222222"
GREY = "#666666"
PALE = "#CCCCCC"
COLOURS = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, INK)
LONG = 24  # characters, beyond which a name is taken for the text of a question
# Inches. Shrunk to the width of a phone, text of 10 points is then 9 pixels high.
WIDTH = 5.5
DIVERGING = "RdBu"
LOOK: dict[Any, Any] = {
    "figure.figsize": (WIDTH, 3.5),
    "figure.dpi": 140,
    "figure.facecolor": "white",  # opaque, so that a dark page cannot hide the text
    "figure.constrained_layout.use": True,
    "font.size": 10.5,
    "axes.titlesize": 11,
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


def axes(ax: Axes | None, width: float = WIDTH, height: float = 3.5) -> Axes:
    """The given axes, or new ones on a figure of this size in inches."""
    return ax or plt.subplots(figsize=(width, height), layout="constrained")[1]


def literals(names: Iterable[object], most: int = 32) -> list[str]:
    """Users' names as plot text: a dollar sign starts no formula, and long names are abridged."""
    texts = abridged([" ".join(str(name).split()) for name in names], most)
    return [text.replace("$", r"\$") for text in texts]


def literal(name: object, most: int = 32) -> str:
    return literals([name], most)[0]


def are_long(names: Iterable[object]) -> bool:
    return any(len(str(name)) > LONG for name in names)


def wrapped(names: Iterable[object], width: int = 36, lines: int = 3) -> list[str]:
    """Users' names as plot text. A question keeps its words, on a few lines if need be."""
    texts = without_stems([" ".join(str(name).split()) for name in names])
    found = [wrap(text, width) for text in texts]
    for slack in (0, width // 4, width // 2, width):  # a line is seldom full
        shorter = abridged(texts, width * lines - slack * (lines - 1))
        for i, parts in enumerate(found):
            if len(parts) > lines:
                found[i] = wrap(shorter[i], width)
    return ["\n".join(parts).replace("$", r"\$") for parts in found]


def most_lines(texts: Iterable[str]) -> int:
    return 1 + max((text.count("\n") for text in texts), default=0)
