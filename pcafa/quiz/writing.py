"""What a question is written with. docs/teaching.md says how to write one.

All text is plain, with Unicode for its symbols, so that a page, a platform and paper show the same.
"""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import matplotlib as mpl
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pcafa.plot.theme import LOOK


def paragraphs(text: str) -> list[str]:
    """The source's line breaks and indents mean nothing, and a blank line ends a paragraph."""
    parts = (" ".join(part.split()) for part in re.split(r"\n\s*\n", text))
    # A hyphen before a number would be left behind at the end of a line.
    return [re.sub(r"(?<![^\s(])-(?=\.?\d)", "\N{MINUS SIGN}", part) for part in parts if part]


@dataclass(frozen=True)
class Answer:
    """One option, and what to tell whoever picks it."""

    text: str
    why: str

    def tidied(self) -> "Answer":
        return Answer(" ".join(paragraphs(self.text)), " ".join(paragraphs(self.why)))


@dataclass(frozen=True)
class Sketch:
    """`draw` is given an Axes for each panel. `alt` is enough to answer from, and gives no hint."""

    alt: str
    draw: Callable[..., object]
    inches: tuple[float, float] = (4.8, 2.9)
    panels: tuple[int, int] = (1, 1)

    def png(self) -> bytes:
        saved = io.BytesIO()
        with mpl.rc_context(LOOK):
            figure = Figure(figsize=self.inches)
            self.draw(*figure.subplots(*self.panels, squeeze=False).flat)
            # savefig would draw it twice.
            FigureCanvasAgg(figure).print_png(saved, metadata={"Software": None})  # type: ignore[no-untyped-call]
        return saved.getvalue()


@dataclass(frozen=True)
class Ask:
    """The table or the picture is shown before the last paragraph of the text, which asks."""

    text: str
    right: Answer
    wrong: Sequence[Answer]
    table: pd.DataFrame | None = None
    picture: Sketch | None = None


@dataclass(frozen=True)
class Written:
    section: str
    ask: Callable[..., Ask]


def after(section: str) -> Callable[[Callable[..., Ask]], Written]:
    """Put a question at the end of this section. One that takes a generator is a template."""
    return lambda ask: Written(section, ask)


class UnfairDrawError(Exception):
    pass


def require(is_fair: object) -> None:
    """Draw the template again unless this holds."""
    if not is_fair:
        raise UnfairDrawError
