"""A report as a Word file, with real tables in a journal's plain style."""

import io
import re
from pathlib import Path
from typing import Any

from pcafa.apps.outputs import Writer
from pcafa.apps.report.document import Block, Document, Items, Picture
from pcafa.support.display import Table

TEXT_WIDTH, TEXT_HEIGHT = 6.3, 8.3  # inches, on both A4 and Letter
ROWS_ON_A_PAGE = 36
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def word_writer(document: Document) -> Writer:
    def write(path: Path) -> None:
        import docx
        from docx.shared import Inches, Pt, RGBColor

        made = docx.Document()
        made.core_properties.author = made.core_properties.comments = ""
        made.core_properties.title = _clean(document.title)[:255]
        page = made.sections[0]
        page.left_margin = page.right_margin = Inches(1.1)
        for name in ("Title", "Heading 1", "Heading 2", "Caption"):
            made.styles[name].font.color.rgb = RGBColor(0, 0, 0)
        made.styles["Title"].font.size, made.styles["Caption"].font.size = Pt(18), Pt(10)
        made.add_heading(_clean(document.title), 0)
        for section in (document.summary, *document.sections):
            made.add_heading(section.title, 1)
            for block in section.blocks:
                _add(made, block)
        made.save(str(path))

    return write


def _clean(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


def _add(made: Any, block: Block) -> None:
    if isinstance(block, Table):
        _add_table(made, block)
    elif isinstance(block, Picture):
        _add_picture(made, block)
    elif isinstance(block, Items):
        for line in block.lines:
            made.add_paragraph(_clean(line), "List Bullet")
    elif block.kind == "heading":
        made.add_heading(_clean(block.text), 2)
    else:
        paragraph = made.add_paragraph()
        paragraph.add_run(_clean(block.lead) + " " * bool(block.lead)).bold = True
        run = paragraph.add_run(_clean(block.text))
        if block.kind in ("code", "command"):
            run.font.name = "Courier New"
            _shrink(run)


def _shrink(run: Any) -> None:
    from docx.shared import Pt

    run.font.size = Pt(9)


def _add_picture(made: Any, picture: Picture) -> None:
    from docx.shared import Inches

    shape = made.add_picture(io.BytesIO(picture.png), Inches(min(picture.width, TEXT_WIDTH)))
    if (excess := shape.height / Inches(TEXT_HEIGHT)) > 1:
        shape.width, shape.height = int(shape.width / excess), int(shape.height / excess)
    paragraph = made.paragraphs[-1]
    paragraph.paragraph_format.keep_with_next = True
    made.element.xpath("//wp:docPr")[-1].set("descr", _clean(picture.caption))
    made.add_paragraph(_clean(f"{picture.label}. {picture.caption}"), "Caption")


def _element(text: str) -> Any:
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    return parse_xml(re.sub(r"^<[\w:]+", rf"\g<0> {nsdecls('w')}", text))


def _add_table(made: Any, table: Table) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Inches, Pt

    caption = made.add_paragraph(_clean(f"{table.label}. {table.caption}"), "Caption")
    caption.paragraph_format.keep_with_next = True
    rows = [[(heading, True) for heading in table.headings], *table.rows]
    grid, widths = made.add_table(len(rows), len(table.headings)), _widths(table)
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Inches(width)
    for i, (row, cells) in enumerate(zip(grid.rows, rows, strict=True)):
        rules = ["top"] * (i == 0) + ["bottom"] * (i in (0, len(rows) - 1))
        lines = "".join(f'<w:{side} w:val="single" w:sz="6"/>' for side in rules)
        for j, (cell, (text, is_bold)) in enumerate(zip(row.cells, cells, strict=True)):
            cell.width, paragraph = Inches(widths[j]), cell.paragraphs[0]
            paragraph.paragraph_format.space_after = paragraph.paragraph_format.space_before = Pt(1)
            paragraph.paragraph_format.keep_with_next = len(rows) <= ROWS_ON_A_PAGE
            if table.holds_figures(j):
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            _shrink(run := paragraph.add_run(_clean(text)))
            run.bold = is_bold
            if lines:  # python-docx has no public way to rule a cell, or to repeat a heading
                cell._tc.get_or_add_tcPr().append(_element(f"<w:tcBorders>{lines}</w:tcBorders>"))  # noqa: SLF001
    grid.rows[0]._tr.get_or_add_trPr().append(_element("<w:tblHeader/>"))  # noqa: SLF001
    note = table.full_note()
    _shrink(made.add_paragraph().add_run(_clean(f"Note. {note}") if note else ""))


def _widths(table: Table) -> list[float]:
    """Figures get the room that they need, and the columns of text share what is left."""
    columns = list(zip(*([cell.text for cell in row] for row in table.rows), strict=True))
    needed = [
        0.18 + 0.075 * max(1.3 * max(map(len, heading.split() or [""])), *map(len, column))
        for heading, column in zip(table.headings, columns, strict=True)
    ]
    texts = [0, *table.wordy]
    figures = sum(width for j, width in enumerate(needed) if j not in texts)
    room, widths = max(TEXT_WIDTH - figures, 0.9), list(needed)
    for done, j in enumerate(sorted(texts, key=needed.__getitem__)):
        widths[j] = min(needed[j], room / (len(texts) - done))
        room -= widths[j]
    return [width * min(1, TEXT_WIDTH / sum(widths)) for width in widths]
