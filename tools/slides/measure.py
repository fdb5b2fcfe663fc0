"""How much room text takes, to choose a size at which it fits. Lengths are in points."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib as mpl
from fontTools.afmLib import AFM
from fontTools.agl import UV2AGL
from pptx.util import Length, Pt

LEADING = 1.2
SLACK = 1.03  # programs differ a little in where they break a line
UNKNOWN = 750  # thousandths of an em, for a symbol that may come from another font


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def emu(self) -> tuple[Length, Length, Length, Length]:
        return Pt(self.left), Pt(self.top), Pt(self.width), Pt(self.height)

    def centred(self, width: float, height: float) -> "Box":
        left = self.left + (self.width - width) / 2
        return Box(left, self.top + (self.height - height) / 2, width, height)

    def below(self, top: float) -> "Box":
        return Box(self.left, top, self.width, self.bottom - top)

    def cut_to(self, height: float) -> "Box":
        return Box(self.left, self.top, self.width, height)


@cache
def _widths(bold: bool) -> dict[str, int]:
    """Arial was drawn to the widths of Helvetica, which come with matplotlib."""
    name = "Helvetica-Bold.afm" if bold else "Helvetica.afm"
    font = AFM(str(Path(mpl.get_data_path(), "fonts", "pdfcorefonts", name)))
    return {chr(code): font[glyph][1] for code, glyph in UV2AGL.items() if font.has_char(glyph)}


@cache
def text_width(text: str, size: float, bold: bool = False) -> float:
    widths = _widths(bold)
    return SLACK * size * sum(widths.get(letter, UNKNOWN) for letter in text) / 1000


def text_height(text: str, size: float, width: float, bold: bool = False) -> float:
    """Of one paragraph, wrapped to this width."""
    lines, line = 1, ""
    for word in text.split():
        if line and text_width(f"{line} {word}", size, bold) > width:
            lines += 1
            line = word
        else:
            line = f"{line} {word}".lstrip()
    return lines * size * LEADING
