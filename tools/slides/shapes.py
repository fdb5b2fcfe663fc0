"""Fill a slide's placeholders: with text, a picture, an equation or a table."""

import io
from collections.abc import Sequence

from PIL import Image
from pptx.enum.lang import MSO_LANGUAGE_ID
from pptx.shapes.base import BaseShape
from pptx.slide import Slide
from pptx.text.text import _Run
from pptx.util import Pt

from pcafa.plot.theme import LOOK
from tools.slides.content import DeckError, Equation, Grid, Picture
from tools.slides.equations import Typeset
from tools.slides.measure import LEADING, Box, text_height
from tools.slides.tables import add_table
from tools.slides.template import SPACING, Place, element

SMALLEST_EQUATION, LARGEST_EQUATION = 20, 40  # points


def block_height(paragraphs: Sequence[str], size: int, width: float, bold: bool = False) -> float:
    gaps = len(paragraphs) * SPACING * LEADING * size
    return gaps + sum(text_height(text, size, width, bold) for text in paragraphs)


def write(
    slide: Slide, place: Place, paragraphs: Sequence[str], box: Box | None = None, size: int = 0
) -> list[_Run]:
    """With no box or size, the text follows its layout. With no text, the placeholder goes."""
    shape = slide.placeholders[place.index]
    if not any(paragraphs):
        shape.element.getparent().remove(shape.element)
        return []
    shape.name = place.name
    if box:
        shape.left, shape.top, shape.width, shape.height = box.emu()
    runs = []
    for count, text in enumerate(paragraphs):
        paragraph = shape.text_frame.add_paragraph() if count else shape.text_frame.paragraphs[0]
        run = paragraph.add_run()
        run.text = text
        run.font.language_id = MSO_LANGUAGE_ID.ENGLISH_UK
        if size and size != place.size:
            run.font.size = Pt(size)
        runs.append(run)
    return runs


def _describe(shape: BaseShape, name: str, alt: str) -> None:
    shape.name = name
    shape.element.xpath("./*/p:cNvPr")[0].set("descr", alt)


def _take_place(slide: Slide, place: Place, shape: BaseShape) -> None:
    """Make the shape the placeholder's content, as PowerPoint does when one is inserted."""
    empty = slide.placeholders[place.index].element
    shape.element.xpath("./*/p:nvPr")[0].append(empty.ph)
    empty.getparent().replace(empty, shape.element)


def fitted(picture: Picture, box: Box) -> Box:
    width, height = Image.open(io.BytesIO(picture.png)).size
    scale = min(box.width / width, box.height / height)
    return box.centred(scale * width, scale * height)


def lettering(picture: Picture, box: Box) -> float:
    """The size that a plot's labels have on the slide, in points."""
    drawn_width = 72 * Image.open(io.BytesIO(picture.png)).width / LOOK["figure.dpi"]
    return float(LOOK["font.size"] * fitted(picture, box).width / drawn_width)


def show_picture(slide: Slide, place: Place, picture: Picture, box: Box) -> BaseShape:
    shape = slide.shapes.add_picture(io.BytesIO(picture.png), *fitted(picture, box).emu())
    _describe(shape, picture.label or "Picture", picture.alt)
    _take_place(slide, place, shape)
    return shape


def show_table(slide: Slide, place: Place, grid: Grid, box: Box, largest: int = 24) -> None:
    shape = add_table(slide, grid, box, largest)
    headings = ", ".join(cell.text for cell in grid.rows[0] if cell.text)
    _describe(shape, "Table", grid.label or f"A table, headed {headings}")
    _take_place(slide, place, shape)


def equation_size(drawn: Typeset, box: Box) -> int:
    """In points. There is room to spare, since PowerPoint sets it afresh in another font."""
    room = min(box.width / drawn.width, box.height / drawn.height)
    return int(min(LARGEST_EQUATION, 0.88 * room))


def show_equation(slide: Slide, place: Place, equation: Equation, drawn: Typeset) -> None:
    size = equation_size(drawn, place.box)
    if size < SMALLEST_EQUATION:
        raise DeckError(f"{equation.label} does not fit in type of {SMALLEST_EQUATION} points")
    frame = place.box.centred(size * drawn.width, size * drawn.height)
    picture = show_picture(slide, place, Picture(drawn.png, equation.latex, equation.label), frame)
    if drawn.office is None:
        return
    both = element(
        "equation.xml",
        id=picture.shape_id,
        equation=equation,
        place=place,
        size=size,
        office=drawn.office,
    )
    picture.element.addprevious(both)
    _, fallback = both
    fallback.append(picture.element)
