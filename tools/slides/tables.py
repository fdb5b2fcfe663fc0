"""A table that PowerPoint can edit, in the largest type at which it fits."""

import re
from bisect import bisect
from dataclasses import dataclass

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.shapes.graphfrm import GraphicFrame
from pptx.slide import Slide
from pptx.table import _Cell
from pptx.util import Pt

from tools.slides.content import DeckError, Grid
from tools.slides.measure import LEADING, Box, text_height, text_width

SIZES = range(24, 15, -1)
SIDE, ABOVE = 0.45, 0.18  # a cell's margins, in ems
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
NUMBER = re.compile(r"[-+\N{MINUS SIGN}<> ]*[\d.,]+(e[-+]?\d+)?%?|NaN|")


@dataclass(frozen=True)
class TablePlan:
    size: int
    widths: list[float]
    heights: list[float]

    @property
    def wrapped(self) -> int:
        """How many lines the wrapping of cells has added."""
        one_line = (LEADING + 2 * ABOVE) * self.size
        return round(sum(height - one_line for height in self.heights) / (LEADING * self.size))


def _is_bold(grid: Grid, i: int, j: int) -> bool:
    return i < grid.heading_rows or grid.rows[i][j].bold


def _widths(grid: Grid, size: int, longest: float) -> list[float]:
    """Each column's, if a cell that is wider than `longest` is wrapped."""
    widths = [0.0] * len(grid.rows[0])
    for i, row in enumerate(grid.rows):
        for j, cell in enumerate(row):
            bold = _is_bold(grid, i, j)
            word = max((text_width(word, size, bold) for word in cell.text.split()), default=0)
            needed = max(word, min(text_width(cell.text, size, bold), longest)) + 2 * SIDE * size
            for covered in range(j, j + cell.span):
                widths[covered] = max(widths[covered], needed / cell.span + 1)
    return widths


def _heights(grid: Grid, size: int, widths: list[float]) -> list[float]:
    def height(i: int, j: int) -> float:
        cell = grid.rows[i][j]
        room = sum(widths[j : j + cell.span]) - 2 * SIDE * size
        return text_height(cell.text, size, room, _is_bold(grid, i, j)) + 2 * ABOVE * size

    return [max(height(i, j) for j in range(len(widths))) for i in range(len(grid.rows))]


def _plan_at(grid: Grid, box: Box, size: int) -> TablePlan | None:
    """Wrap as little as the width allows."""
    limits = range(0, round(box.width), 10)
    fitting = bisect(limits, box.width, key=lambda longest: sum(_widths(grid, size, longest)))
    if not fitting:
        return None
    widths = _widths(grid, size, limits[fitting - 1])
    heights = _heights(grid, size, widths)
    return TablePlan(size, widths, heights) if sum(heights) <= box.height else None


def plan_table(grid: Grid, box: Box, largest: int = SIZES[0]) -> TablePlan | None:
    plans = (_plan_at(grid, box, size) for size in SIZES if size <= largest)
    return next(filter(None, plans), None)


def _shade(cell: _Cell, colour: MSO_THEME_COLOR) -> None:
    cell.fill.solid()
    cell.fill.fore_color.theme_color = colour


def _write(cell: _Cell, grid: Grid, i: int, j: int, size: int) -> None:
    cell.margin_left = cell.margin_right = Pt(SIDE * size)
    cell.margin_top = cell.margin_bottom = Pt(ABOVE * size)
    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    paragraph = cell.text_frame.paragraphs[0]
    body = grid.rows[grid.heading_rows :]
    if grid.rows[i][j].span > 1:
        paragraph.alignment = PP_ALIGN.CENTER
    elif j > 0 and 2 * sum(bool(NUMBER.fullmatch(row[j].text)) for row in body) > len(body):
        paragraph.alignment = PP_ALIGN.RIGHT
    run = paragraph.add_run()
    run.text = grid.rows[i][j].text or "\N{NO-BREAK SPACE}"  # an empty cell would ignore the size
    run.font.size = Pt(size)
    run.font.bold = _is_bold(grid, i, j)
    if i < grid.heading_rows:
        _shade(cell, MSO_THEME_COLOR.ACCENT_1)
        run.font.color.theme_color = MSO_THEME_COLOR.BACKGROUND_1
    elif (i - grid.heading_rows) % 2:
        _shade(cell, MSO_THEME_COLOR.BACKGROUND_2)


def add_table(slide: Slide, grid: Grid, box: Box, largest: int = SIZES[0]) -> GraphicFrame:
    rows, columns = len(grid.rows), len(grid.rows[0])
    plan = plan_table(grid, box, largest)
    if plan is None:
        raise DeckError(
            f"a table of {rows} rows and {columns} columns does not fit in type of {SIZES[-1]} "
            "points. Choose a smaller one, or leave out the lines"
        )
    place = box.centred(sum(plan.widths), sum(plan.heights))
    frame = slide.shapes.add_table(rows, columns, *place.emu())
    table = frame.table
    table.first_row = grid.heading_rows > 0
    frame.element.xpath(".//a:tableStyleId")[0].text = NO_STYLE
    for j, width in enumerate(plan.widths):
        table.columns[j].width = Pt(width)
    for i, row in enumerate(grid.rows):
        table.rows[i].height = Pt(plan.heights[i])
        for j, cell in enumerate(row):
            if cell.span > 1:
                table.cell(i, j).merge(table.cell(i, j + cell.span - 1))
            _write(table.cell(i, j), grid, i, j, plan.size)
    return frame
