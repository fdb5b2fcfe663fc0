"""An equation twice over: as Office's own mathematics, and as a picture for other programs.

Pandoc reads the LaTeX, and Typst draws it. Both come whole in their wheels.
"""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pypandoc
import typst
from lxml import etree
from PIL import Image

from pcafa.plot.theme import INK
from tools.slides.content import DeckError

SET_AT = 10  # points
PIXELS_PER_POINT = 16  # so that the largest equation is still sharp on a 4K screen
PAGE = f"""
#set page(width: auto, height: auto, margin: 3pt, fill: white)
#set text(size: {SET_AT}pt, fill: rgb("{INK}"), top-edge: "bounds", bottom-edge: "bounds")
"""
# Where Pandoc's Typst would be spaced or sized unlike the book.
TYPST_REPAIRS = {
    r'(?<!upright\()("[A-Za-z]+")': r"op(\1)",
    r'upright\(" ?(.+?) ?"\)': r'upright("\1")',
    r"\\\| (.+?) \\\|": r"abs(\1)",
    r"#scale\(x: (\d+%), y: \d+%\)\[(\\?.)\]": r"stretch(\2, size: #\1)",
    r"#h\(0em\)": "thick",
    r"(quad|#h\(2em\)) ([-+])": r'\1 class("binary", \2)',
}
# Pandoc does not stretch these in Office, so there too such an equation is a picture.
ONLY_DRAWN = re.compile(r"\\(underbrace|overbrace|Big)")
MATH = {"m": "http://schemas.openxmlformats.org/officeDocument/2006/math"}


@dataclass(frozen=True)
class Typeset:
    png: bytes
    width: float  # in ems
    height: float
    office: str | None  # an <m:oMathPara>


def _as_markdown(latex: str) -> str:
    """The full stop or comma at its end belonged to the book's sentence."""
    bare = re.sub(r"(?<!\\right)(?<!\\)[.,;](\s*(\\end\{aligned\})?\s*)$", r"\1", latex)
    bare = bare.replace(r"\!", "")  # Pandoc makes this nudge a whole em
    return f"$${bare.strip()}$$"


def _pandoc(markdown: str, suffix: str) -> bytes:
    with TemporaryDirectory() as scratch:
        target = Path(scratch, f"equations.{suffix}")
        try:
            pypandoc.convert_text(
                markdown,
                suffix,
                "markdown",
                ["--fail-if-warnings"],
                outputfile=target,
                verify_format=False,
            )
        except RuntimeError as error:
            raise DeckError(f"Pandoc cannot read an equation: {error}") from None
        return target.read_bytes()


def _in_office(markdown: str) -> list[str]:
    """Word and PowerPoint share their mathematics."""
    with zipfile.ZipFile(io.BytesIO(_pandoc(markdown, "docx"))) as archive:
        document = etree.fromstring(archive.read("word/document.xml"))
    # Pandoc breaks the schema twice: plain text has no style, and a column's count comes first.
    for count in document.xpath("//m:mcPr/m:count", namespaces=MATH):
        count.getparent().insert(0, count)
    for style in document.xpath("//m:rPr[m:nor]/m:sty", namespaces=MATH):
        style.getparent().remove(style)
    found = document.xpath("//m:oMathPara", namespaces=MATH)
    return [etree.tostring(each, method="c14n", exclusive=True).decode() for each in found]


def _drawn(code: str) -> bytes:
    for pattern, repair in TYPST_REPAIRS.items():
        code = re.sub(pattern, repair, code)
    ppi = 72 * PIXELS_PER_POINT
    return typst.compile((PAGE + code).encode(), format="png", ppi=ppi, ignore_system_fonts=True)


def typeset(equations: list[str]) -> dict[str, Typeset]:
    """All of a deck's at once, since Pandoc is slow to start."""
    if not equations:
        return {}
    markdown = "\n\nNEXT\n\n".join(map(_as_markdown, equations))
    codes = _pandoc(markdown, "typst").decode().split("NEXT")
    found = {}
    for latex, code, office in zip(equations, codes, _in_office(markdown), strict=True):
        png = _drawn(code)
        width, height = Image.open(io.BytesIO(png)).size
        em = SET_AT * PIXELS_PER_POINT
        editable = None if ONLY_DRAWN.search(latex) else office
        found[latex] = Typeset(png, width / em, height / em, editable)
    return found
