"""A quiz as a paper exam in Word, and its key."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.shared import Inches, Pt

from pcafa.output.word import SMALL, add_grid, add_rules, blank, clean
from pcafa.output.writing import Writer
from pcafa.quiz.bank import LETTERS
from pcafa.quiz.setting import Quiz, Slot, Variant
from pcafa.quiz.writing import Sketch
from pcafa.support.wording import counted

TITLE = "Principal components and factor analysis"
GAP = 14  # points, between questions
INDENT = 0.4  # inches, as are the next four
LINE = 6.3
ROOM = LINE - 2 * INDENT  # for a table or a picture
LETTER_WIDTH = 0.085
CELL_MARGINS = 0.25
BOXES_IN_A_ROW = 10
STYLES = {  # the points of space before and after
    "Question": (5, 5),
    "Option": (0, 3),
    "Cell": (2, 2),
}


def paper_of(quiz: Quiz, version: int) -> Quiz:
    """One variant of each question. A template with too few gives them again in turn."""
    slots = [
        Slot(slot.question, [slot.variants[version % len(slot.variants)]]) for slot in quiz.slots
    ]
    return Quiz(quiz.chapters, slots)


def exam_writer(paper: Quiz, version: str) -> Writer:
    """`version` is a letter, or empty if there is only one."""
    made = _begin(TITLE, paper, version)
    name = made.add_paragraph("Name \t  Student number \t")
    name.paragraph_format.space_before = Pt(20)
    for stop in (0.58 * LINE, LINE):
        name.paragraph_format.tab_stops.add_tab_stop(
            Inches(stop), WD_TAB_ALIGNMENT.LEFT, WD_TAB_LEADER.LINES
        )
    made.add_paragraph(
        f"This paper has {counted(len(paper.slots), 'question')}. Each has one right answer, which "
        "earns one mark. A wrong answer costs nothing. Write the letter of your answer in the box "
        "under the question's number: only the boxes are marked. You may use a calculator."
    )
    _add_boxes(made, [""] * len(paper.slots))
    made.add_paragraph(style="Cell")  # or the two tables would be joined
    for place, slot in zip(_numbered_places(made, len(paper.slots)), paper.slots, strict=True):
        _add_question(place, slot.variants[0])
    end = made.add_paragraph("End of the paper")
    end.alignment = WD_ALIGN_PARAGRAPH.CENTER
    end.paragraph_format.space_before = Pt(16)
    return lambda path: made.save(str(path))


def key_writer(paper: Quiz, version: str, how_to_repeat: str) -> Writer:
    made = _begin(f"Key: {TITLE.lower()}", paper, version)
    made.add_paragraph(f"This is the key to the paper that has {paper.code} at the foot of a page.")
    _add_boxes(made, [LETTERS[slot.variants[0].drawn.right] for slot in paper.slots])
    made.add_heading("Explanations", 1)
    for place, slot in zip(_numbered_places(made, len(paper.slots)), paper.slots, strict=True):
        _add_explanations(place, slot)
    # On a page of its own, so that the explanations can be handed out without the seed.
    made.add_heading("For the teacher alone", 1).paragraph_format.page_break_before = True
    made.add_paragraph(clean(how_to_repeat))

    def write(path: Path) -> None:
        path.touch(mode=0o600)
        made.save(str(path))

    return write


def _begin(title: str, paper: Quiz, version: str) -> Any:
    made = blank()
    made.core_properties.title = title
    for name, (before, after) in STYLES.items():
        style = made.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = made.styles["Normal"]
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
        style.paragraph_format.line_spacing = 1
    hanging = made.styles["Option"].paragraph_format
    hanging.left_indent = Inches(INDENT)
    hanging.first_line_indent = Inches(-INDENT)
    made.add_heading(title, 0)
    which = f"Version {version}, paper {paper.code}" if version else f"Paper {paper.code}"
    made.add_paragraph(f"{paper.scope}. ").add_run(f"{which}.").bold = True
    footer = made.sections[0].footer.paragraphs[0]
    footer._p.insert(1, footer.add_run(f"{which}, page ")._r)  # noqa: SLF001  (before the number)
    return made


def _add_boxes(made: Any, letters: Sequence[str]) -> None:
    """The same on the paper and in the key, so that one can be laid beside the other."""
    numbered = list(enumerate(letters, start=1))
    lines = [numbered[i : i + BOXES_IN_A_ROW] for i in range(0, len(numbered), BOXES_IN_A_ROW)]
    widths = [Inches(LINE / BOXES_IN_A_ROW)] * len(lines[0])
    grid = add_grid(made, 2 * len(lines), widths, has_headings=False)
    grid.style = "Table Grid"
    for line, above, below in zip(lines, grid.rows[::2], grid.rows[1::2], strict=True):
        below.height = Inches(0.35)
        for (number, letter), label, box in zip(line, above.cells, below.cells, strict=False):
            _fill(label, str(number), WD_ALIGN_PARAGRAPH.CENTER).font.size = Pt(9)
            _fill(box, letter, WD_ALIGN_PARAGRAPH.CENTER).font.size = Pt(14)


def _fill(cell: Any, text: str, alignment: WD_ALIGN_PARAGRAPH) -> Any:
    """Gives the run."""
    paragraph = cell.paragraphs[0]
    paragraph._p.style = "Cell"  # noqa: SLF001  (the public way is slow for many cells)
    paragraph.alignment = alignment
    return paragraph.add_run(text)


def _numbered_places(made: Any, count: int) -> list[Any]:
    """A cell for each question, since LibreOffice does not keep paragraphs with a table."""
    grid = add_grid(made, count, [Inches(INDENT), Inches(LINE - INDENT)], has_headings=False)
    places = []
    for number, row in enumerate(grid.rows, start=1):
        label, place = row.cells
        label.paragraphs[0].style = "Question"
        # Word's own numbering would part from the key's, if a teacher deleted a question.
        label.paragraphs[0].add_run(f"{number}.").bold = True
        place._tc.clear_content()  # noqa: SLF001
        places.append(place)
    return places


def _add_question(place: Any, variant: Variant) -> None:
    drawn = variant.drawn
    for text in drawn.lead:
        place.add_paragraph(text, "Question")
    if drawn.table:
        _add_table(place, drawn.table)
    if drawn.picture:
        _add_picture(place, drawn.picture, variant.png)
    place.add_paragraph(drawn.question, "Question")
    for letter, option in zip(LETTERS, drawn.options, strict=False):
        last = _add_option(place, letter, option.text)
    last.paragraph_format.space_after = Pt(GAP)


def _add_option(place: Any, letter: str, text: str) -> Any:
    paragraph = place.add_paragraph(style="Option")
    paragraph.add_run(f"{letter}\t").bold = True
    paragraph.add_run(text)
    return paragraph


def _add_table(place: Any, cells: list[list[str]]) -> None:
    longest = [max(map(len, column)) for column in zip(*cells, strict=True)]
    widths = [LETTER_WIDTH * letters + CELL_MARGINS for letters in longest]
    shrinking = min(1, ROOM / sum(widths))
    grid = add_grid(place, len(cells), [Inches(width * shrinking) for width in widths])
    place._tc.remove(place.paragraphs[-1]._p)  # noqa: SLF001  (the empty one that came with it)
    grid.alignment = WD_TABLE_ALIGNMENT.CENTER
    for i, (row, texts) in enumerate(zip(grid.rows, cells, strict=True)):
        for j, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            alignment = WD_ALIGN_PARAGRAPH.RIGHT if j else WD_ALIGN_PARAGRAPH.LEFT
            _fill(cell, text, alignment).bold = i == 0
    add_rules(grid.rows[0], "top", "bottom")
    add_rules(grid.rows[-1], "bottom")


def _add_picture(place: Any, picture: Sketch, png: bytes) -> None:
    paragraph = place.add_paragraph(style="Question")
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    shape = paragraph.add_run().add_picture(io.BytesIO(png), Inches(min(picture.inches[0], ROOM)))
    shape._inline.docPr.set("descr", " ".join(picture.alt.split()))  # noqa: SLF001


def _add_explanations(place: Any, slot: Slot) -> None:
    question = slot.question
    drawn = slot.variants[0].drawn
    origin = "A new variant of" if question.is_template else "In the book as"
    heading = place.add_paragraph(style="Question")
    heading.add_run(f"Answer {LETTERS[drawn.right]}. ").bold = True
    heading.add_run(
        f"Chapter {question.chapter}, \u201c{question.section}\u201d. "
        f"{origin} question {question.label}."
    )
    place.add_paragraph(drawn.question, "Question")
    for position, option in enumerate(drawn.options):
        last = _add_option(place, LETTERS[position], option.text)
        last.runs[-1].bold = position == drawn.right
        why = last.add_run(f"\n{option.why}")
        why.italic = True
        why.font.size = Pt(SMALL)
    last.paragraph_format.space_after = Pt(GAP)
