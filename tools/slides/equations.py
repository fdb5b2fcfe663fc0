"""An equation twice over: as Office's own mathematics, and as a picture for other programs.

Pandoc reads the LaTeX, and Typst draws it. Both come whole in their wheels.
"""

import io
import re
from dataclasses import dataclass

import pypandoc
import typst
from PIL import Image

from pcafa.plot.theme import INK
from tools.slides.content import DeckError

SET_AT = 10  # points
PIXELS_PER_POINT = 20  # so that the largest equation is still sharp on a 4K screen
PAGE = f"""
#set page(width: auto, height: auto, margin: 2pt, fill: white)
#set text(size: {SET_AT}pt, fill: rgb("{INK}"), font: "New Computer Modern")
#set text(top-edge: "bounds", bottom-edge: "bounds")
#show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
"""


@dataclass(frozen=True)
class Typeset:
    png: bytes
    width: float  # in ems
    height: float


def _as_markdown(latex: str) -> str:
    """The full stop or comma at its end belonged to the book's sentence."""
    bare = re.sub(r"(?<!\\right)(?<!\\)[.,;](\s*(\\end\{aligned\})?\s*)$", r"\1", latex)
    return f"$${bare.strip()}$$"


def typeset(equations: list[str]) -> dict[str, Typeset]:
    """All of a deck's at once, since Pandoc is slow to start."""
    if not equations:
        return {}
    markdown = "\n\nNEXT\n\n".join(map(_as_markdown, equations))
    try:
        converted = pypandoc.convert_text(markdown, "typst", "markdown", ["--fail-if-warnings"])
    except RuntimeError as error:
        raise DeckError(f"Pandoc cannot read an equation: {error}") from None
    found = {}
    for latex, code in zip(equations, converted.split("NEXT"), strict=True):
        png = typst.compile(
            (PAGE + code).encode(),
            format="png",
            ppi=72 * PIXELS_PER_POINT,
            ignore_system_fonts=True,
        )
        width, height = Image.open(io.BytesIO(png)).size
        em = SET_AT * PIXELS_PER_POINT
        found[latex] = Typeset(png, width / em, height / em)
    return found
