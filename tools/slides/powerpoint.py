"""A deck as a PowerPoint file."""

import copy
import io
from dataclasses import replace
from datetime import UTC, datetime

import pptx
import yaml
from pptx.presentation import Presentation
from pptx.slide import Slide

from tools.notebooks.markdown import BOOK
from tools.slides.content import Deck, DeckError, Equation, Exhibit, Grid, Picture, Point, located
from tools.slides.equations import Typeset, typeset
from tools.slides.measure import Box, text_height
from tools.slides.polls import show_poll
from tools.slides.shapes import (
    block_height,
    equation_size,
    fitted,
    lettering,
    show_equation,
    show_picture,
    show_table,
    write,
)
from tools.slides.source import MOST_LINES
from tools.slides.tables import plan_table
from tools.slides.template import (
    BULLET_INDENT,
    COVER,
    FOOTER,
    LAYOUTS,
    LICENCE,
    NUMBER,
    SOURCE,
    SUBTITLE,
    TITLE,
    Place,
    template,
)

CONFIG = yaml.safe_load((BOOK.parent / "_config.yml").read_text(encoding="utf-8"))
TERMS = (
    f"By {CONFIG['author']}. You may change and share these slides, with credit, under CC BY 4.0: "
    "creativecommons.org/licenses/by/4.0"
)
AMPLE = 30  # points, at which an equation gains nothing from more room
SMALL_LABELS = 12  # points
BESIDE, BELOW = "Exhibit with lines beside", "Exhibit with lines below"
TALL = "Tall exhibit"


def _new_slide(file: Presentation, layout: str, talk: str) -> Slide:
    slide: Slide = file.slides.add_slide(file.slide_layouts.get_by_name(layout))
    notes = slide.notes_slide.notes_text_frame
    assert notes is not None
    notes.text = talk
    return slide


def _add_foot(slide: Slide, footer: str, number: int) -> None:
    """python-pptx leaves these two on the layout, where they do not show."""
    on_layout = {shape.name: shape.element for shape in slide.slide_layout.shapes}
    for place, text in [(FOOTER, footer), (NUMBER, str(number))]:
        shape = copy.deepcopy(on_layout[place.name])
        shape.xpath(".//a:t")[0].text = text
        shape.xpath(".//p:cNvPr")[0].set("id", str(100 + place.index))
        slide.shapes.element.append(shape)


def _places(layout: str, point: Point) -> dict[str, Place]:
    """Fewer than three lines below a figure or a table leave it their room."""
    places = {place.name: place for place in LAYOUTS[layout]}
    if layout == BELOW and not isinstance(point.exhibit, Equation):
        exhibit, lines = places["Exhibit"], places["Lines"]
        spare = lines.box.height * (1 - len(point.lines) / MOST_LINES)
        places["Exhibit"] = replace(exhibit, box=exhibit.box.cut_to(exhibit.box.height + spare))
        places["Lines"] = replace(lines, box=lines.box.below(lines.box.top + spare))
    return places


def _size_in(exhibit: Exhibit, box: Box, equations: dict[str, Typeset]) -> float:
    """For comparing boxes: the larger, the better."""
    if isinstance(exhibit, Picture):
        return fitted(exhibit, box).width
    if isinstance(exhibit, Grid):
        plan = plan_table(exhibit, box)
        return plan.size if plan else 0
    return min(AMPLE, equation_size(equations[exhibit.latex], box))


def _layout_for(point: Point, equations: dict[str, Typeset]) -> str:
    exhibit = point.exhibit
    if exhibit is None:
        return "Lines"
    boxes = {name: _places(name, point)["Exhibit"].box for name in ("Exhibit", BELOW, BESIDE, TALL)}
    names = [BELOW, BESIDE] if point.lines else ["Exhibit"]
    if isinstance(exhibit, Picture):
        is_small = all(lettering(exhibit, boxes[name]) < SMALL_LABELS for name in names)
        if is_small:  # worth moving the title for
            names.append(TALL)
    return max(names, key=lambda name: _size_in(exhibit, boxes[name], equations))


def _show_point(slide: Slide, point: Point, equations: dict[str, Typeset]) -> None:
    places = _places(slide.slide_layout.name, point)
    title = places["Title"]
    if text_height(point.title, title.size, title.box.width, bold=True) > title.box.height:
        raise DeckError("its point does not fit")
    if lines := places.get("Lines"):
        width = lines.box.width - BULLET_INDENT
        if block_height(point.lines, lines.size, width) > lines.box.height:
            raise DeckError("its lines do not fit")
        is_moved = lines not in LAYOUTS[slide.slide_layout.name]
        write(slide, lines, point.lines, lines.box if is_moved else None)
    if point.exhibit is None:
        return
    place = places["Exhibit"]
    if isinstance(point.exhibit, Picture):
        show_picture(slide, place, point.exhibit, place.box)
    elif isinstance(point.exhibit, Grid):
        show_table(slide, place, point.exhibit, place.box)
    else:
        show_equation(slide, place, point.exhibit, equations[point.exhibit.latex])
    fits = text_height(point.exhibit.label, SOURCE.size, SOURCE.box.width) <= SOURCE.box.height
    write(slide, SOURCE, [point.exhibit.label if fits else ""])


def presentation(deck: Deck) -> Presentation:
    file = pptx.Presentation(io.BytesIO(template()))
    about = file.core_properties
    about.title = deck.title
    about.author = about.last_modified_by = CONFIG["author"]
    about.comments = TERMS
    about.created = about.modified = datetime.now(UTC)
    about.language = "en-GB"

    cover = _new_slide(file, "Title Slide", deck.talk)
    write(cover, COVER, [deck.title])
    write(cover, SUBTITLE, [f"Chapter {deck.chapter} of {CONFIG['title']}"])
    write(cover, LICENCE, [TERMS])

    exhibits = [each.exhibit for each in deck.slides]
    equations = typeset([each.latex for each in exhibits if isinstance(each, Equation)])
    for number, content in enumerate(deck.slides, start=2):
        with located(f"chapter {deck.chapter}, slide {number}, '{content.title}'"):
            if isinstance(content, Point):
                slide = _new_slide(file, _layout_for(content, equations), content.talk)
                _show_point(slide, content, equations)
            else:
                layout = "Question with exhibit" if content.exhibit else "Question"
                slide = _new_slide(file, layout, content.talk)
                show_poll(slide, content)
        write(slide, TITLE, [content.title])
        _add_foot(slide, f"{deck.chapter}. {deck.title}", number)
    return file
