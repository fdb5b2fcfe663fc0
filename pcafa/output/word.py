"""What every Word file starts from: plain styles, numbered pages and real tables."""

import re
from typing import Any

SMALL = 9  # points, at which the report's `ROOM` ems are the text's width
SIZES = {"Normal": 11, "Title": 18, "Heading 1": 14, "Heading 2": 12, "Caption": 10}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def blank() -> Any:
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
    append_xml(footer._p, '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>')  # noqa: SLF001
    return made


def append_xml(parent: Any, xml: str) -> None:
    """For what python-docx has no public way to do."""
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    parent.append(parse_xml(re.sub(r"^<[\w:]+", rf"\g<0> {nsdecls('w')}", xml)))


def clean(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


def add_grid(made: Any, rows: int, widths: list[Any], has_headings: bool = True) -> Any:
    """The headings are repeated on each page, and no row is divided between two."""
    grid = made.add_table(rows, len(widths))
    grid.autofit = False
    margins = "".join(f'<w:{side} w:w="60" w:type="dxa"/>' for side in ("left", "right"))
    properties = grid._tbl.tblPr  # noqa: SLF001
    append_xml(properties, f"<w:tblCellMar>{margins}</w:tblCellMar>")
    properties.extend(properties.xpath("w:tblLook"))  # Word wants that one last
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for row in grid.rows:
        append_xml(row._tr.get_or_add_trPr(), "<w:cantSplit/>")  # noqa: SLF001
        for cell, width in zip(row.cells, widths, strict=True):
            cell.width = width
    if has_headings:
        append_xml(grid.rows[0]._tr.trPr, "<w:tblHeader/>")  # noqa: SLF001
    return grid


def add_rules(row: Any, *sides: str) -> None:
    lines = "".join(f'<w:{side} w:val="single" w:sz="6"/>' for side in sides)
    for cell in row.cells:
        append_xml(cell._tc.get_or_add_tcPr(), f"<w:tcBorders>{lines}</w:tcBorders>")  # noqa: SLF001
