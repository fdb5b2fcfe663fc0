"""An investigation through the commands and the notebook, as a teacher and a student meet it."""

import json
import shutil
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from pcafa.command.main import main
from pcafa.course.key import open_key
from tests.course import analysts
from tests.course.test_assignments import STORED, data_in, gradebook, notebook_in


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.token_hex", lambda _: "0" * 64)  # so that the tests repeat
    Path("roster.csv").write_text("id\ns1\ns2\ns3\n")
    assert main(["assign", "roster.csv", "-o", "class", "--topic", "investigation"]) == 0
    return tmp_path / "class"


def desk_in(folder):
    text = "\n".join(cell.source for cell in nbformat.read(notebook_in(folder), 4).cells)
    return analysts.Desk(text, pd.read_csv(data_in(folder), index_col="id"))


def hand_in(folder, answers):
    """Run the notebook, with these answers put in before its last cell."""
    notebook = nbformat.read(notebook_in(folder), 4)
    nbformat.validate(notebook)
    *cells, last = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec("\n".join(cells), names := {})
        names["answers"].update(answers)
        exec(last, names)
    return next(folder.glob("*answers*.json"))


def test_the_truth_is_written_only_when_asked_and_only_for_settled_work(course):
    answers = analysts.careful(desk_in(course / "s1"))
    hand_in(course / "s1", answers | {"interpretation": "<b>Two</b> things."})
    hand_in(course / "s2", answers)
    assert main(["grade", "class"]) == 0
    book = gradebook(course / "_grades")
    assert (book["s1"]["total"], book["s1"]["out_of"]) == ("100", "100")
    assert [row["status"] for row in book.values()] == ["graded", "check", "missing"]
    assert "fit the data of s1" in book["s2"]["note"]
    story = open_key(course / "key.jsonl").students["s1"]["expected"]["truth"]["story"]
    told = [p.name for p in course.rglob("*.*") if story in p.read_text(encoding="utf-8")]
    assert told == ["key.jsonl"]
    assert main(["grade", "class", "--truth"]) == 0
    (page,) = (course / "_grades-2" / "truth").iterdir()
    text = page.read_text(encoding="utf-8")
    assert page.name == "s1.html"
    assert story in text
    assert "data:image/png" in text
    assert "&lt;b&gt;Two" in text


def test_an_unreadable_answer_is_named_on_saving_and_spoils_no_earlier_one(course, capsys):
    hand_in(course / "s1", {"k": "2 or 3"})
    assert "k: Give one whole number" in capsys.readouterr().out
    hand_in(course / "s1", {"k": 2})
    saved = hand_in(course / "s1", {"k": "2 or 3"})
    assert json.loads(saved.read_text())["answers"]["k"] == {"text": "2"}


@pytest.mark.parametrize(
    "answer",
    [None, {"text": "<i>?"}, {"values": 1e300}, {"values": [[1, 2], [3, 4]]}, {"text": "9" * 9999}],
)
def test_a_file_of_nonsense_earns_nothing_and_stops_nothing(course, answer):
    path = hand_in(course / "s1", {})
    content = json.loads(path.read_text())
    path.write_text(json.dumps(content | {"answers": dict.fromkeys(content["answers"], answer)}))
    assert main(["grade", "class", "--truth"]) == 0
    assert gradebook(course / "_grades")["s1"]["total"] == "0"
    assert "<i>" not in (course / "_grades" / "truth" / "s1.html").read_text(encoding="utf-8")


def test_lost_files_are_written_again_as_they_were(course):
    before = {path: path.read_bytes() for path in course.glob("s?/*")}
    notebook_in(course / "s1").unlink()
    shutil.rmtree(course / "s2")
    assert main(["assign", "roster.csv", "-o", "class"]) == 0
    assert {path: path.read_bytes() for path in course.glob("s?/*")} == before


def test_another_topic_has_no_truth_to_show(tmp_path, capsys):
    assert main(["grade", str(STORED / "version-3"), "--truth", "-o", str(tmp_path / "out")]) == 1
    assert "--truth is for investigations" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_stored_investigation_grades_and_tells_its_truth_without_its_data(tmp_path):
    stored = STORED / "version-4-investigation"
    assert main(["grade", str(stored), "--truth", "-o", str(tmp_path / "marks")]) == 0
    assert gradebook(tmp_path / "marks")["007"]["total"] == "100"
    assert (tmp_path / "marks" / "truth" / "007.html").exists()
