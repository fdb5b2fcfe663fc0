"""Tables, from the HTML of pandas and pcafa or from a question, as rows of cells."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element

import lxml.html

from tools.slides.content import Grid, GridCell
from tools.slides.labels import in_words

EMPTY = GridCell("")


def _text(element: Element) -> str:
    text = in_words(" ".join("".join(element.itertext()).split()))
    return re.sub(r"(?<![^\s(\[])-(?=\.?\d)", "\N{MINUS SIGN}", text)


def _rows(table: Element) -> list[list[GridCell]]:
    """A heading that spans several rows stands in the first of them."""
    placed: dict[tuple[int, int], GridCell] = {}
    for i, row in enumerate(table.iter("tr")):
        j = 0
        for cell in row:
            while (i, j) in placed:
                j += 1
            height, width = (int(cell.get(name, 1)) for name in ("rowspan", "colspan"))
            for down in range(height):
                for across in range(width):
                    placed[i + down, j + across] = EMPTY
            placed[i, j] = GridCell(_text(cell), cell.find("b") is not None, width)
    height, width = (max(indices) + 1 for indices in zip(*placed, strict=True))
    return [[placed.get((i, j), EMPTY) for j in range(width)] for i in range(height)]


def _shorten_whole_numbers(body: list[list[GridCell]]) -> None:
    """A column of ratings is 1 to 5, and not 1.000 to 5.000. A 0.000 may be a small p-value."""
    for j, column in enumerate(zip(*body, strict=True)):
        if all(re.fullmatch(r"[1-9]\d*\.000", cell.text) for cell in column):
            for row in body:
                row[j] = replace(row[j], text=row[j].text.removesuffix(".000"))


def grid_from_html(html: str) -> Grid:
    """The first table of an output."""
    table = next(lxml.html.fromstring(html).iter("table"))
    rows = _rows(table)
    headings = len(table.findall("thead/tr"))
    if headings > 1:
        # pandas gives the name of the index a row to itself, which a slide cannot spare.
        pairs = list(zip(*rows[headings - 2 : headings], strict=True))
        if not any(upper.text and lower.text for upper, lower in pairs):
            headings -= 1
            rows[headings - 1 : headings + 1] = [[up if up.text else low for up, low in pairs]]
    _shorten_whole_numbers(rows[headings:])
    caption = table.find("caption")
    return Grid(rows, headings, "" if caption is None else _text(caption))


def grid_from_text(rows: list[list[str]]) -> Grid:
    return Grid([[GridCell(text) for text in row] for row in rows])
