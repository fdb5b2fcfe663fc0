"""Each file, read back as its importer reads it."""

import base64
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import docx
import pytest
from lxml import html

from tests.quiz.test_command import contents, quiz

pytestmark = pytest.mark.usefixtures("small_bank")
AWKWARD = 'a <b>c</b> & "d" &amp; (n) ]]> λ₁'
OPTIONS = ["right < 9", "wrong 0 < 9", "wrong 1 < 9", "wrong 2 < 9"]


def page(text):
    return html.fragment_fromstring(text, create_parent=True)


def from_moodle():
    """For each question: its pool, its stem, its options with feedback and score, and its files."""
    quiz("-o q.xml --chapters 1 --variants 3 --seed s")
    for question in ElementTree.parse("q.xml").getroot():
        if question.get("type") == "category":
            pool = question.findtext("category/text")
            continue
        options = [
            (answer.findtext("text"), answer.findtext("feedback/text"), answer.get("fraction"))
            for answer in question.findall("answer")
        ]
        pictures = {
            f"@@PLUGINFILE@@/{file.get('name')}": base64.b64decode(file.text)
            for file in question.findall("questiontext/file")
        }
        yield pool, question.findtext("questiontext/text"), options, pictures


def from_canvas():
    quiz("-o q.zip --chapters 1 --variants 3 --seed s")
    with zipfile.ZipFile("q.zip") as package:
        parts = {name: package.read(name) for name in package.namelist()}
    manifest = ElementTree.fromstring(parts.pop("imsmanifest.xml"))
    listed = [file.get("href") for file in manifest.findall(".//{*}file")]
    assert sorted(listed) == sorted(parts)
    assessment = ElementTree.fromstring(parts[listed[0]]).find("{*}assessment")
    settings = ElementTree.fromstring(parts[f"{assessment.get('ident')}/assessment_meta.xml"])
    assert settings.findtext("{*}available") == "false"
    assert settings.findtext("{*}points_possible") == "4"
    pictures = {f"$IMS-CC-FILEBASE$/{name}": stored for name, stored in parts.items()}
    for section in assessment.findall(".//{*}section"):
        assert section.get("ident") == "root_section" or (
            section.findtext("{*}selection_ordering/{*}selection/{*}selection_number") == "1"
        )
        for item in section.findall("{*}item"):
            stem = item.findtext("{*}presentation/{*}material/{*}mattext")
            yield section.get("ident"), stem, list(canvas_options(item)), pictures


def canvas_options(item):
    feedback = {
        f.get("ident"): f.findtext(".//{*}mattext") for f in item.findall("{*}itemfeedback")
    }
    for label in item.findall(".//{*}response_label"):
        conditions = [
            condition
            for condition in item.findall(".//{*}respcondition")
            if condition.findtext(".//{*}varequal") == label.get("ident")
        ]
        link = conditions[0].find("{*}displayfeedback").get("linkrefid")
        score = conditions[-1].findtext("{*}setvar", "0")
        yield label.findtext(".//{*}mattext"), feedback[link], score


@pytest.fixture(params=[from_moodle, from_canvas])
def imported(request, small_bank):
    return list(request.param())


def test_the_right_option_scores_and_each_has_its_own_feedback(imported):
    for _, _, options, _ in imported:
        read = [(page(a).text_content(), page(b).text_content(), score) for a, b, score in options]
        scores = ["100", "0", "0", "0"]
        assert sorted(read) == [(t, f"why {t}", s) for t, s in zip(OPTIONS, scores, strict=True)]


def test_each_template_has_a_pool_of_its_own(imported):
    pools = {}
    for pool, stem, _, _ in imported:
        pools.setdefault(pool, []).append(page(stem).text_content().split()[0])
    assert sorted(pools.values()) == [["Case"] * 3, ["Value"] * 3, ["a", "Is"]]


def test_tables_and_pictures_arrive_whole(imported):
    stems = page("".join(stem for _, stem, _, _ in imported))
    assert stems.xpath("string(//p)") == AWKWARD
    assert stems.xpath("//th[@scope='col']//text()") == ["<top>"]
    assert stems.xpath("//th[@scope='row']//text()") == ["<side>"]
    assert stems.xpath("//td//text()") == ["\N{MINUS SIGN}1.00"]
    assert stems.xpath("//img/@alt") == [AWKWARD] * 3
    for _, stem, _, pictures in imported:
        assert all(pictures[src].startswith(b"\x89PNG") for src in page(stem).xpath("//img/@src"))


def test_no_filter_can_take_hold_of_the_text(imported):
    for _, stem, options, _ in imported:
        whole = page(stem + "".join(text + feedback for text, feedback, _ in options))
        bare = "(//text()[normalize-space()] | //img)[not(parent::span[@class='nolink'])]"
        assert not whole.xpath(bare)
        assert not re.search(r"\\\(|\$\$|@@|\{m|\[tex", whole.text_content())


def test_a_slash_in_a_section_makes_no_further_category():
    assert any(pool.endswith(")/01.2 Either//or") for pool, *_ in from_moodle())


def test_a_second_import_neither_replaces_nor_joins_the_first():
    for seed in "ab":
        quiz(f"-o {seed}.zip --chapters 2 --seed {seed}")
        quiz(f"-o {seed}.xml --chapters 2 --seed {seed}")
    for kind, names in (("zip", '<(?:item|assessment) ident="(.+?)"'), ("xml", "top/(.+?)/")):
        first, second = (re.findall(names, contents(f"{seed}.{kind}")) for seed in "ab")
        assert first
        assert not set(first) & set(second)


def test_each_version_has_its_own_key():
    quiz("-o exam.docx --variants 3 --seed s")
    keys = set()
    for version in "ABC":
        exam, key = (docx.Document(f"exam-{version}{end}.docx") for end in ("", "-key"))
        asked = [row.cells[1].text for row in exam.tables[1].rows]
        right = [re.search("(.)\tright", text)[1] for text in asked]
        assert len(right) == 30
        assert [cell.text for row in key.tables[0].rows[1::2] for cell in row.cells] == right
        assert not any(cell.text for row in exam.tables[0].rows[1::2] for cell in row.cells)
        for text, letter, row in zip(asked, right, key.tables[1].rows, strict=True):
            chapter = re.search(r"chapter (\d)", text)[1]
            assert row.cells[1].text.startswith(f"Answer {letter}. Chapter {chapter},")
            assert all(f"{option}\nwhy {option}" in row.cells[1].text for option in OPTIONS)
        foot, key_foot = (made.sections[0].footer.paragraphs[0].text for made in (exam, key))
        assert foot == key_foot
        assert foot.startswith(f"Version {version}")
        keys.add("".join(right))
    assert len(keys) == 3


def test_a_paper_has_real_tables_and_described_pictures():
    quiz("-o exam.docx --chapters 1")
    exam = docx.Document("exam.docx")
    first = exam.tables[1].cell(0, 1)
    assert first.paragraphs[0].text == AWKWARD
    cells = [[cell.text for cell in row.cells] for row in first.tables[0].rows]
    assert cells == [["", "<top>"], ["<side>", "\N{MINUS SIGN}1.00"]]
    assert exam.element.xpath("//wp:docPr/@descr") == [AWKWARD]
    assert Path("exam-key.docx").stat().st_mode & 0o077 == 0


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_no_question_is_split_between_pages(tmp_path):
    from pypdf import PdfReader

    quiz("-o exam.docx --questions 36 --seed s")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "pdf", "exam.docx"], check=True
    )
    texts = [sheet.extract_text() for sheet in PdfReader("exam.pdf").pages]
    begun = [len(re.findall(r"(?m)^\d+\. ", text)) for text in texts]
    assert sum(begun) == 36
    assert [text.count("< 9") for text in texts] == [4 * count for count in begun]
