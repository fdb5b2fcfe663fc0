"""A report as a Word file, with real tables in a journal's plain style."""

import io
import re
from pathlib import Path
from typing import Any

from pcafa.output.word import SMALL, add_grid, add_rules, blank, clean
from pcafa.output.writing import Writer
from pcafa.report.document import (
    ROOM,
    TEXT_HEIGHT,
    TEXT_WIDTH,
    Block,
    Document,
    Items,
    Picture,
    Text,
)
from pcafa.support import paper
from pcafa.support.display import MINUS, Cell, Table

LINES_ON_A_PAGE = 44
SIGN = re.compile(r"(?<=[ \[(])-(?=\d*\.\d)")  # as a hyphen, it could end a line


def word_writer(document: Document) -> Writer:
    def write(path: Path) -> None:
        made = blank()
        made.core_properties.title = clean(document.title)[:255]
        made.add_heading(clean(document.title), 0)
        for section in (document.summary, *document.sections):
            made.add_heading(section.title, 1)
            for block in _without_commands(section.blocks):
                _add(made, block)
        made.save(str(path))

    return write


def _without_commands(blocks: list[Block]) -> list[Block]:
    """They are for the author, who has them in the terminal, and not for a journal's reader."""
    kept: list[Block] = []
    for block in blocks:
        if not (isinstance(block, Text) and block.kind == "command"):
            kept.append(block)
        elif kept and isinstance(kept[-1], Text) and kept[-1].text.endswith(":"):
            kept.pop()
    return kept


def _add(made: Any, block: Block) -> None:
    if isinstance(block, Table):
        _add_table(made, block.with_minus_signs())
    elif isinstance(block, Picture):
        _add_picture(made, block)
    elif isinstance(block, Items):
        for line in block.lines:
            made.add_paragraph(clean(line), "List Bullet")
    elif block.kind == "heading":
        made.add_heading(clean(block.text), 2)
    elif block.kind == "code":
        made.add_paragraph(style="Small").add_run(clean(block.text)).font.name = "Courier New"
    else:
        _add_paragraph(made, block.lead, block.text).keep_with_next = not block.text


def _add_paragraph(made: Any, lead: str, text: str, style: str | None = None) -> Any:
    """Gives its format."""
    paragraph = made.add_paragraph(style=style)
    if lead:
        paragraph.add_run(clean(SIGN.sub(MINUS, f"{lead} "))).bold = True
    paragraph.add_run(clean(SIGN.sub(MINUS, text)))
    return paragraph.paragraph_format


def _add_picture(made: Any, picture: Picture) -> None:
    from docx.shared import Inches

    shape = made.add_picture(io.BytesIO(picture.png), Inches(min(picture.width, TEXT_WIDTH)))
    if (excess := shape.height / Inches(TEXT_HEIGHT)) > 1:
        shape.width, shape.height = int(shape.width / excess), int(shape.height / excess)
    made.paragraphs[-1].paragraph_format.keep_with_next = True
    made.element.xpath("//wp:docPr")[-1].set("descr", clean(picture.caption))
    _add_paragraph(made, f"{picture.label}.", picture.caption, "Caption").keep_together = True


def _add_table(made: Any, table: Table) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Pt

    _add_paragraph(made, f"{table.label}.", table.caption, "Caption").keep_with_next = True
    rows = [list(map(Cell, table.headings)), *table.rows]
    grid = add_grid(made, len(rows), [Pt(SMALL * width) for width in paper.widths(table, ROOM)])
    last = len(rows) - 1
    is_one_page = paper.lines(table, ROOM) <= LINES_ON_A_PAGE
    for i, (row, cells) in enumerate(zip(grid.rows, rows, strict=True)):
        for j, (place, cell) in enumerate(zip(row.cells, cells, strict=True)):
            paragraph = place.paragraphs[0]
            paragraph._p.style = "Small"  # noqa: SLF001  (the public way is slow for many cells)
            paragraph.add_run(clean(cell.text)).bold = cell.is_marked
            layout = paragraph.paragraph_format
            layout.keep_with_next = is_one_page or i < 2 or i >= last - table.summary_rows
            if table.holds_figures(j):
                layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            elif j == 0:  # so that a name of several lines reads as one
                layout.left_indent = Pt(SMALL / 2)
                layout.first_line_indent = Pt(-SMALL / 2)
        if i == 0:
            add_rules(row, "top", "bottom")
        elif i in (last - table.summary_rows, last):
            add_rules(row, "bottom")
    below = made.add_paragraph(style="Small")
    below.paragraph_format.keep_together = True
    if note := table.full_note():
        below.paragraph_format.space_after = Pt(12)
        below.add_run("Note. ").italic = True
        below.add_run(clean(note))
