"""A report as a Word file, with real tables in a journal's plain style."""

import io
import re
from pathlib import Path
from typing import Any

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

SMALL = 9  # points, at which `ROOM` ems are the text's width
LINES_ON_A_PAGE = 44
SIZES = {"Normal": 11, "Title": 18, "Heading 1": 14, "Heading 2": 12, "Caption": 10}
SIGN = re.compile(r"(?<=[ \[(])-(?=\d*\.\d)")  # as a hyphen, it could end a line
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def word_writer(document: Document) -> Writer:
    def write(path: Path) -> None:
        made = _blank()
        made.core_properties.title = _clean(document.title)[:255]
        made.add_heading(_clean(document.title), 0)
        for section in (document.summary, *document.sections):
            made.add_heading(section.title, 1)
            for block in _without_commands(section.blocks):
                _add(made, block)
        made.save(str(path))

    return write


def _blank() -> Any:
    """An empty manuscript: black Times, on numbered pages."""
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Inches, Pt

    made: Any = docx.Document()
    made.core_properties.author = made.core_properties.comments = ""
    for name, size in SIZES.items():
        style = made.styles[name]
        for themed in style.element.xpath(".//w:rFonts | .//w:color | .//w:pBdr"):
            themed.getparent().remove(themed)
        style.font.name = "Times New Roman"
        style.font.size = Pt(size)
    made.styles["Caption"].font.bold = False
    small = made.styles.add_style("Small", WD_STYLE_TYPE.PARAGRAPH)
    small.base_style = made.styles["Normal"]
    small.font.size = Pt(SMALL)
    small.paragraph_format.space_before = small.paragraph_format.space_after = Pt(1)
    small.paragraph_format.line_spacing = 1
    page = made.sections[0]
    page.left_margin = page.right_margin = Inches(1.1)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _append(footer._p, '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>')  # noqa: SLF001
    return made


def _append(parent: Any, xml: str) -> None:
    """For what python-docx has no public way to do."""
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    parent.append(parse_xml(re.sub(r"^<[\w:]+", rf"\g<0> {nsdecls('w')}", xml)))


def _clean(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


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
            made.add_paragraph(_clean(line), "List Bullet")
    elif block.kind == "heading":
        made.add_heading(_clean(block.text), 2)
    elif block.kind == "code":
        made.add_paragraph(style="Small").add_run(_clean(block.text)).font.name = "Courier New"
    else:
        _add_paragraph(made, block.lead, block.text).keep_with_next = not block.text


def _add_paragraph(made: Any, lead: str, text: str, style: str | None = None) -> Any:
    """Gives its format."""
    paragraph = made.add_paragraph(style=style)
    if lead:
        paragraph.add_run(_clean(SIGN.sub(MINUS, f"{lead} "))).bold = True
    paragraph.add_run(_clean(SIGN.sub(MINUS, text)))
    return paragraph.paragraph_format


def _add_picture(made: Any, picture: Picture) -> None:
    from docx.shared import Inches

    shape = made.add_picture(io.BytesIO(picture.png), Inches(min(picture.width, TEXT_WIDTH)))
    if (excess := shape.height / Inches(TEXT_HEIGHT)) > 1:
        shape.width, shape.height = int(shape.width / excess), int(shape.height / excess)
    made.paragraphs[-1].paragraph_format.keep_with_next = True
    made.element.xpath("//wp:docPr")[-1].set("descr", _clean(picture.caption))
    _add_paragraph(made, f"{picture.label}.", picture.caption, "Caption").keep_together = True


def _add_table(made: Any, table: Table) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Pt

    _add_paragraph(made, f"{table.label}.", table.caption, "Caption").keep_with_next = True
    rows = [list(map(Cell, table.headings)), *table.rows]
    grid = _grid(made, len(rows), [Pt(SMALL * width) for width in paper.widths(table, ROOM)])
    last = len(rows) - 1
    is_one_page = paper.lines(table, ROOM) <= LINES_ON_A_PAGE
    for i, (row, cells) in enumerate(zip(grid.rows, rows, strict=True)):
        for j, (place, cell) in enumerate(zip(row.cells, cells, strict=True)):
            paragraph = place.paragraphs[0]
            paragraph._p.style = "Small"  # noqa: SLF001  (the public way is slow for many cells)
            paragraph.add_run(_clean(cell.text)).bold = cell.is_marked
            layout = paragraph.paragraph_format
            layout.keep_with_next = is_one_page or i < 2 or i >= last - table.summary_rows
            if table.holds_figures(j):
                layout.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            elif j == 0:  # so that a name of several lines reads as one
                layout.left_indent = Pt(SMALL / 2)
                layout.first_line_indent = Pt(-SMALL / 2)
        if i == 0:
            _rule(row, "top", "bottom")
        elif i in (last - table.summary_rows, last):
            _rule(row, "bottom")
    below = made.add_paragraph(style="Small")
    below.paragraph_format.keep_together = True
    if note := table.full_note():
        below.paragraph_format.space_after = Pt(12)
        below.add_run("Note. ").italic = True
        below.add_run(_clean(note))


def _grid(made: Any, rows: int, widths: list[Any]) -> Any:
    """Its first row is repeated on each page, and no row is divided between two."""
    grid = made.add_table(rows, len(widths))
    grid.autofit = False
    margins = "".join(f'<w:{side} w:w="60" w:type="dxa"/>' for side in ("left", "right"))
    properties = grid._tbl.tblPr  # noqa: SLF001
    _append(properties, f"<w:tblCellMar>{margins}</w:tblCellMar>")
    properties.extend(properties.xpath("w:tblLook"))  # Word wants that one last
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for row in grid.rows:
        _append(row._tr.get_or_add_trPr(), "<w:cantSplit/>")  # noqa: SLF001
        for cell, width in zip(row.cells, widths, strict=True):
            cell.width = width
    _append(grid.rows[0]._tr.trPr, "<w:tblHeader/>")  # noqa: SLF001
    return grid


def _rule(row: Any, *sides: str) -> None:
    lines = "".join(f'<w:{side} w:val="single" w:sz="6"/>' for side in sides)
    for cell in row.cells:
        _append(cell._tc.get_or_add_tcPr(), f"<w:tcBorders>{lines}</w:tcBorders>")  # noqa: SLF001
