"""The empty presentation: a theme in the book's colours, a master, and the layouts."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.xmlchemy import BaseOxmlElement
from pptx.util import Pt

from pcafa.plot import theme
from tools.slides.measure import Box

WIDTH, HEIGHT = 960, 540
INDENT = 36  # of an option, after its letter
BULLET_INDENT = 24
SPACING = 0.45  # before a paragraph, in lines
COLOURS = {
    "dk1": theme.INK,
    "lt1": "#FFFFFF",
    "dk2": theme.GREY,
    "lt2": "#EAF3F9",
    **{f"accent{number}": colour for number, colour in enumerate(theme.COLOURS[:6], start=1)},
    "hlink": theme.BLUE,
    "folHlink": theme.GREY,
}


@dataclass(frozen=True)
class Place:
    """A placeholder. `kind` is PowerPoint's name for what it holds."""

    name: str
    index: int
    kind: str
    box: Box
    size: int = 24
    anchor: str = "t"
    marker: str = "none"  # or "bullet" or "letter"
    colour: str = "tx1"
    bold: bool = False
    align: str = "l"


TITLE = Place("Title", 0, "title", Box(48, 20, 864, 70), 28, "ctr", colour="accent1", bold=True)
BODY = Place("Lines", 1, "body", Box(48, 100, 864, 396), 28, "ctr", "bullet")
FOOTER = Place("Footer", 11, "ftr", Box(48, 508, 400, 20), 12, "ctr", colour="tx2")
NUMBER = Place("Number", 12, "sldNum", Box(872, 508, 40, 20), 12, "ctr", colour="tx2", align="r")
SOURCE = Place("Source", 13, "body", Box(452, 508, 416, 20), 12, "ctr", colour="tx2", align="r")
EXHIBIT = Place("Exhibit", 14, "obj", BODY.box)
EXHIBIT_LEFT = Place("Exhibit", 14, "obj", Box(48, 100, 580, 396))
LINES_RIGHT = Place("Lines", 1, "body", Box(644, 100, 268, 396), 22, "ctr", "bullet")
EXHIBIT_ABOVE = Place("Exhibit", 14, "obj", Box(48, 96, 864, 264))
LINES_BELOW = Place("Lines", 1, "body", Box(110, 374, 802, 128), 24, "t", "bullet")
TITLE_LEFT = replace(TITLE, box=Box(48, 38, 350, 180), anchor="t")
LINES_LEFT = Place("Lines", 1, "body", Box(48, 226, 350, 270), 22, "t", "bullet")
EXHIBIT_TALL = Place("Exhibit", 14, "obj", Box(412, 20, 520, 484))
LEAD = Place("Setting", 15, "body", Box(48, 92, 864, 110))
ASKED = Place("Question", 16, "body", Box(48, 210, 864, 60), bold=True)
OPTIONS = Place("Options", 1, "body", Box(48, 278, 864, 222), marker="letter")
POLL_EXHIBIT = Place("Exhibit", 14, "obj", Box(48, 210, 420, 290))
ASKED_RIGHT = Place("Question", 16, "body", Box(488, 210, 424, 60), bold=True)
OPTIONS_RIGHT = Place("Options", 1, "body", Box(488, 278, 424, 222), marker="letter")
COVER = Place("Title", 0, "ctrTitle", Box(72, 110, 816, 170), 48, "b", colour="bg1", bold=True)
SUBTITLE = Place("Subtitle", 1, "subTitle", Box(72, 300, 816, 80), 24, colour="bg1")
LICENCE = Place("Licence", 13, "body", Box(72, 456, 816, 48), 14, "b", colour="bg1")

FOOT = (FOOTER, NUMBER)
ON_MASTER = (TITLE, BODY, *FOOT)
LAYOUTS = {
    "Title Slide": (COVER, SUBTITLE, LICENCE),
    "Lines": (TITLE, BODY, *FOOT),
    "Exhibit": (TITLE, EXHIBIT, SOURCE, *FOOT),
    "Exhibit with lines beside": (TITLE, EXHIBIT_LEFT, LINES_RIGHT, SOURCE, *FOOT),
    "Exhibit with lines below": (TITLE, EXHIBIT_ABOVE, LINES_BELOW, SOURCE, *FOOT),
    "Tall exhibit": (TITLE_LEFT, EXHIBIT_TALL, LINES_LEFT, SOURCE, *FOOT),
    "Question": (TITLE, LEAD, ASKED, OPTIONS, *FOOT),
    "Question with exhibit": (TITLE, LEAD, POLL_EXHIBIT, ASKED_RIGHT, OPTIONS_RIGHT, *FOOT),
}
XML = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("xml")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
XML.globals.update(
    indents={"none": 0, "bullet": Pt(BULLET_INDENT), "letter": Pt(INDENT)},
    spacing=round(SPACING * 100_000),
    on_master=ON_MASTER,
)


def element(name: str, /, **values: object) -> BaseOxmlElement:
    """One of the files in xml/, filled in."""
    made: BaseOxmlElement = parse_xml(XML.get_template(name).render(values))
    return made


def _replace(parent: BaseOxmlElement, made: BaseOxmlElement) -> None:
    """Put each child of `made` in place of its namesake."""
    for child in list(made):
        parent.replace(parent.find(child.tag), child)


def _drop_leftovers(owner: Any) -> None:
    """The settings of a printer, and the thumbnail and statistics of some other deck."""
    kinds = RELATIONSHIP_TYPE
    for kind in (kinds.PRINTER_SETTINGS, kinds.THUMBNAIL, kinds.EXTENDED_PROPERTIES):
        with suppress(KeyError):
            owner.drop_rel(owner.relate_to(owner.part_related_by(kind), kind))


@cache
def template() -> bytes:
    """python-pptx's own, with everything that shows replaced."""
    deck = Presentation()
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    del deck.element.sldSz.attrib["type"]  # which said 4:3
    for owner in (deck.part, deck.part.package):
        _drop_leftovers(owner)

    # python-pptx makes a master for the notes, but does not list it as the format expects.
    notes = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    deck.element.sldMasterIdLst.addnext(element("notes.xml", relationship=notes))

    master = deck.slide_master
    look = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    look.blob = XML.get_template("theme.xml").render(colours=COLOURS).encode()
    _replace(master.element, element("master.xml", places=ON_MASTER, band=Box(0, 0, WIDTH, 8)))

    for spare in list(deck.slide_layouts)[len(LAYOUTS) :]:
        deck.slide_layouts.remove(spare)
    for layout, (name, places) in zip(deck.slide_layouts, LAYOUTS.items(), strict=True):
        is_cover = COVER in places
        layout.element.set("type", "title" if is_cover else "cust")
        layout.element.set("showMasterSp", "0" if is_cover else "1")
        _replace(layout.element, element("layout.xml", name=name, places=places, cover=is_cover))

    saved = io.BytesIO()
    deck.save(saved)
    return saved.getvalue()
