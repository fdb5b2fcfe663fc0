"""Every chapter has a deck that a room can read, and that cannot drift from the chapter."""

import io
import zipfile
from dataclasses import replace

import pandas as pd
import pptx
import pytest
import yaml
from lxml import etree
from PIL import Image
from pptx.util import Pt

from pcafa.quiz.bank import LETTERS, questions_of
from tools.notebooks.generate import chapters
from tools.slides import build
from tools.slides.chapter import read_chapter
from tools.slides.content import Deck, DeckError, Equation, GridCell, Point, Poll
from tools.slides.equations import typeset
from tools.slides.grids import grid_from_html, grid_from_text
from tools.slides.measure import text_width
from tools.slides.powerpoint import presentation
from tools.slides.source import read_deck

TALK = "Say this. " * 25
FIGURE = {"point": "A claim", "figure": "look-marks", "talk": TALK}
SHARE = "{eval}`f\"{line.variance['share']['PC1']:.1%}\"`"


def source_of(folder, *items, chapter="01-first-look"):
    source = folder / f"{chapter}.yaml"
    source.write_text(yaml.safe_dump([{"talk": TALK}, *items]), encoding="utf-8")
    return source


def built(*slides):
    saved = io.BytesIO()
    presentation(Deck(1, "A title", TALK, list(slides))).save(saved)
    return list(pptx.Presentation(saved).slides)[1:]


def find(element, path):
    return etree.fromstring(etree.tostring(element)).findall(path)


def check_shapes(slide):
    """All are placeholders, on the slide, and clear of one another."""
    boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in slide.shapes]
    assert all(shape.is_placeholder for shape in slide.shapes)
    for count, (left, top, right, bottom) in enumerate(boxes):
        assert 0 <= left < right <= Pt(960)
        assert 0 <= top < bottom <= Pt(540)
        for other in boxes[:count]:
            assert right <= other[0] or other[2] <= left or bottom <= other[1] or other[3] <= top


def test_every_chapter_has_a_deck():
    assert [source.stem for source in build.sources()] == [page.stem for page in chapters()]


@pytest.mark.slow
@pytest.mark.parametrize("source", build.sources(), ids=lambda source: source.stem)
def test_a_deck_is_points_and_pictures_with_the_talk_in_its_notes(source, tmp_path):
    cover, *slides = pptx.Presentation(build.write_deck(source, tmp_path)).slides
    assert "CC BY 4.0" in cover.placeholders[13].text
    assert any(slide.slide_layout.name.startswith("Question") for slide in slides)
    for slide in [cover, *slides]:
        check_shapes(slide)
        assert len(slide.notes_slide.notes_text_frame.text.split()) >= 30
        assert all(name.get("descr") for name in find(slide.element, ".//{*}nvPicPr/{*}cNvPr"))
    for slide in slides:
        assert find(slide.element, ".//{*}fld[@type='slidenum']")
        assert all(int(run.get("sz")) >= 1600 for run in find(slide.element, ".//{*}rPr[@sz]"))
        if not slide.slide_layout.name.startswith("Question"):
            texts = [shape.text for shape in slide.shapes if shape.has_text_frame]
            assert max(len(line) for text in texts for line in text.splitlines()) <= 80


@pytest.mark.parametrize(
    ("item", "complaint"),
    [
        (FIGURE | {"figure": "look-mark"}, "no figure 'look-mark'"),
        ({"point": "A claim", "equation": "x^{17}", "talk": TALK}, "0 displayed equations"),
        ({"point": "A claim", "table": "no such code", "talk": TALK}, "0 cells"),
        ({"question": "never_asked"}, "no question 'never_asked'"),
        (FIGURE | {"point": "It keeps {eval}`share`"}, "has no {eval}`share`"),
        (FIGURE | {"point": "It keeps {evl}`share`"}, "misspelt"),
        (FIGURE | {"point": "x" * 76}, "the limit is 75"),
        (FIGURE | {"lines": ["x" * 61]}, "the limit is 60"),
        (FIGURE | {"lines": ["x"] * 4}, "at most 3"),
        (FIGURE | {"lines": [{"Note": "a colon"}]}, "Quote a line"),
        (FIGURE | {"talk": "Too short."}, "the talk has 2 words"),
        (FIGURE | {"table": "scores"}, "one exhibit"),
        (FIGURE | {"unstack": 0.5}, "no gap between panels"),
        (FIGURE | {"line": ["x"]}, "cannot have"),
        ({"point": "A claim", "figure": "look-marks"}, "needs"),
        ({"point": "A claim", "lines": ["x"], "talk": TALK}, "Only the last"),
    ],
)
def test_a_broken_reference_or_limit_stops_the_build(item, complaint, tmp_path):
    with pytest.raises(DeckError, match=f"01-first-look.yaml, item 2: .*{complaint}"):
        build.write_deck(source_of(tmp_path, item, FIGURE), tmp_path)
    assert not list(tmp_path.glob("*.pptx"))


def test_a_reference_must_leave_no_doubt():
    algebra = read_chapter("03-algebra")
    with pytest.raises(DeckError, match="and one must"):
        algebra.equation("=")
    with pytest.raises(DeckError, match="several values"):
        replace(algebra, values={"k": {"2", "3"}}).filled("{eval}`k`")


def test_a_slide_has_the_chapters_own_number_and_figure(tmp_path):
    (point,) = read_deck(source_of(tmp_path, FIGURE | {"point": f"It kept {SHARE}"})).slides
    notebook = (build.ROOT / "notebooks" / "01-first-look.ipynb").read_text(encoding="utf-8")
    assert f"first component {point.title.removeprefix('It ')} of it" in notebook
    (slide,) = built(point)
    assert (
        slide.placeholders[14].image.blob == read_chapter("01-first-look").figure("look-marks").png
    )
    assert slide.placeholders[13].text == "Figure 1.1"
    assert "Two marks, but nearly one direction" in slide.notes_slide.notes_text_frame.text


def test_only_the_second_slide_of_a_question_shows_its_answer(tmp_path):
    question = questions_of(1)[0]
    drawn = question.draw()
    asked, answered = built(*read_deck(source_of(tmp_path, {"question": question.name})).slides)

    def in_bold(slide):
        return [p.text for p in slide.placeholders[1].text_frame.paragraphs if p.runs[0].font.bold]

    assert in_bold(asked) == []
    assert in_bold(answered) == [drawn.options[drawn.right].text]
    assert answered.shapes.title.text.endswith(f"is {LETTERS[drawn.right]}")
    assert all(each.why in answered.notes_slide.notes_text_frame.text for each in drawn.options)


@pytest.mark.parametrize(
    "slide",
    [
        Point("Long", grid_from_text([["a", "1"]] * 18), [], TALK),
        Point("Wide", grid_from_text([["0.123"] * 20] * 2), [], TALK),
        Point("An equation", Equation(" + ".join(["x"] * 40)), [], TALK),
        Point("WWWWWWW " * 9, None, ["A line"], TALK),
        Poll("Wordy", ["Some words. " * 150], None, "Why?", ["Yes", "No"], None, TALK),
    ],
    ids=lambda slide: slide.title[:11],
)
def test_what_cannot_fit_legibly_stops_the_build(slide):
    with pytest.raises(DeckError, match=r"slide 2.* not fit"):
        built(slide)


def test_stacked_panels_can_be_set_side_by_side_with_nothing_lost(tmp_path):
    stacked = FIGURE | {"figure": "algebra-turn"}
    source = source_of(tmp_path, stacked, stacked | {"unstack": 0.5}, chapter="03-algebra")
    points = read_deck(source).slides
    before, after = (Image.open(io.BytesIO(point.exhibit.png)).convert("L") for point in points)
    assert after.histogram()[:255] == before.histogram()[:255]
    assert after.height < 0.55 * before.height
    assert [slide.slide_layout.name for slide in built(*points)] == ["Tall exhibit", "Exhibit"]


def test_text_is_measured_as_arial():
    # Arial's m, i and space are 833, 222 and 278 thousandths of an em.
    assert 13.33 <= text_width("m i", 10) <= 13.33 * 1.05


def test_a_table_keeps_its_headings_over_their_columns():
    frame = pd.DataFrame(
        [[1, -2], [3, 4]],
        pd.MultiIndex.from_product([["all"], ["a", "<b>"]], names=["set", "item"]),
        pd.MultiIndex.from_product([["F1"], ["low", "high"]]),
    )
    grid = grid_from_html(frame.to_html())
    assert (grid.heading_rows, grid.rows[0][2]) == (2, GridCell("F1", span=2))
    (slide,) = built(Point("A table", grid, [], TALK))
    cells = [[cell.text.strip() for cell in row.cells] for row in slide.placeholders[14].table.rows]
    assert cells == [
        ["", "", "F1", ""],
        ["set", "item", "low", "high"],
        ["all", "a", "1", "\N{MINUS SIGN}2"],
        ["", "<b>", "3", "4"],
    ]


def test_an_equation_can_be_edited_and_has_a_picture_to_fall_back_on():
    latex = r"\frac{a}{b} < \text{c} ."
    (slide,) = built(Point("An equation", Equation(latex), [], TALK))
    (editable,) = find(slide.element, ".//{*}Choice//{*}oMath")
    assert "".join(editable.itertext()) == "ab<c"
    assert "".join(editable.find("{*}f/{*}den").itertext()) == "b"
    assert [len(plain.getparent()) for plain in editable.findall(".//{*}nor")] == [1]
    (picture,) = find(slide.element, ".//{*}Fallback/{*}pic//{*}cNvPr")
    assert picture.get("descr") == latex


def test_an_equation_that_office_would_set_badly_is_only_a_picture():
    (slide,) = built(Point("Braces", Equation(r"\underbrace{a + b}_{c}"), [], TALK))
    assert not find(slide.element, ".//{*}oMath")
    assert Image.open(io.BytesIO(slide.placeholders[14].image.blob)).width > 300


def test_a_negative_space_does_not_pile_symbols_up():
    nudged, plain = typeset([r"G\!\left(x\right)", r"G\left(x\right)"]).values()
    assert nudged.width > 0.9 * plain.width


def test_latex_that_cannot_be_read_is_refused():
    with pytest.raises(DeckError, match="cannot read"):
        typeset([r"\nosuch{x}"])


def test_decks_are_built_again_only_after_a_change(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "SLIDES", tmp_path)
    monkeypatch.setattr(build, "INPUTS", ())
    source_of(tmp_path, FIGURE)
    folder = tmp_path / "out"
    deck = folder / "01-first-look.pptx"
    build.write_decks(folder)
    written = deck.stat().st_mtime_ns
    build.write_decks(folder)
    assert deck.stat().st_mtime_ns == written

    deck.unlink()
    build.write_decks(folder)
    assert deck.exists()
    source_of(tmp_path, FIGURE | {"point": "Another claim"})
    build.write_decks(folder)
    with zipfile.ZipFile(folder / "slides.zip") as archive:
        packed = pptx.Presentation(io.BytesIO(archive.read(deck.name)))
    assert packed.slides[1].shapes.title.text == "Another claim"


def test_a_table_has_words_for_code_names_and_no_idle_decimals():
    frame = pd.DataFrame(
        {"pvalue": [0.0, 0.0], "rmsea": [1.0, 0.5], "most_often": [4.0, 10.0]},
        ["Q3_1", "factor_analyzer"],
    )
    grid = grid_from_html(frame.to_html(float_format="{:.3f}".format))
    assert [[cell.text for cell in row] for row in grid.rows] == [
        ["", "p-value", "RMSEA", "most often"],
        ["Q3_1", "0.000", "1.000", "4"],
        ["factor_analyzer", "0.000", "0.500", "10"],
    ]
