"""Several assignments side by side, folders from earlier releases, and files as they arrive."""

import json
import os
import shutil
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

from pcafa.command.main import main
from tests.course.test_assignments import (
    CLASS_LISTS,
    STORED,
    after_a_slip,
    contents,
    data_in,
    gradebook,
    hand_in,
    notebook_in,
    page_of,
    solve,
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    secrets = (f"{number:064x}" for number in count())  # so that the tests repeat
    monkeypatch.setattr("secrets.token_hex", lambda _: next(secrets))


def assign(folder, roster="id\nann\n", *options):
    Path("roster.csv").write_text(roster)
    return main(["assign", "roster.csv", "-o", folder, *options])


def graded(folder, *options):
    assert main(["grade", folder, *options]) == 0
    book = gradebook(Path(folder, "_grades"))
    return {student: (row["status"], row["total"]) for student, row in book.items()}


def test_assignments_of_one_topic_and_title_share_a_browser():
    folders = ["stats/week3", "psychology/week3", "stats/week_5_1_b"]
    for folder in folders:
        assert assign(folder) == 0
        hand_in(Path(folder, "ann").resolve())
        shutil.copytree(Path(folder, "ann"), "browser", dirs_exist_ok=True)
    names = [path.name for path in Path("browser").iterdir()]
    assert sorted(name[:5] for name in names) == ["week-"] * 3 + ["week3"] * 6
    for folder in folders:
        assert graded(folder, "--submissions", "browser")["ann"][1] == "10"


def test_a_renamed_folder_keeps_its_names():
    assign("week3")
    Path("week3").rename("old")
    assert assign("old", "id\nann\nlate\n") == 0
    assert contents(Path("old/ann")).keys() == contents(Path("old/late")).keys()


def test_another_assignments_key_adds_nothing(capsys):
    assign("week3")
    assign("week5")
    before = contents(Path("week3"))
    assert assign("week3", "id\nann\n", "--key", "week5/key.jsonl") == 1
    assert "not made with this key" in capsys.readouterr().err
    assert contents(Path("week3")) == before


@pytest.mark.parametrize("release", ["0.1.0", "0.3.0"])
def test_a_folder_from_a_release_grades_and_takes_a_late_student(release):
    shutil.unpack_archive(STORED / f"folder-{release}.zip")
    early, late = Path("week3/007").resolve(), Path("week3/late").resolve()
    before = contents(early)
    assert assign("week3", "id,name\n007,Test\nlate,Late\n") == 0
    assert contents(early) == before
    assert notebook_in(late).name.startswith("components-")
    assert data_in(late).name.startswith("components-")
    hand_in(late)
    # The old notebook saves where it says that it does, and keeps the earlier answers.
    saved = hand_in(early, lambda _: {"interpretation": "More words."})
    assert contents(early).keys() == before.keys()
    assert json.loads(saved.read_text())["answers"]["interpretation"] == {"text": "More words."}
    assert graded("week3") == {"007": ("graded", "10"), "late": ("graded", "10")}


def test_a_key_of_format_version_3_opens():
    shutil.copytree(STORED / "version-3", "class")
    assert graded("class") == {"007": ("graded", "10")}


def arrives(name, content, age=0):
    path = Path("inbox", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (2e9 - age, 2e9 - age))


@pytest.mark.parametrize(
    ("name", "kept"),
    [("{} (1).json", 0), ("{}(2).json", 0), ("{}-1.json", 0), ("final.json", 500)],
)
def test_a_damaged_copy_under_another_name_is_told_to_both(capsys, name, kept):
    assign("class")
    draft = hand_in(Path("class/ann").resolve())
    draft = draft.rename(draft.name)
    arrives(draft.name, draft.read_bytes(), age=60)
    arrives(name.format(draft.stem), draft.read_bytes()[:kept])
    assert graded("class", "--submissions", "inbox") == {"ann": ("outdated", "10")}
    assert "an older one was marked" in page_of(Path("class"), "ann")
    assert "may be an older draft" in capsys.readouterr().out


def test_a_notebook_beside_the_answers_is_no_damaged_file():
    assign("class", CLASS_LISTS["canvas"][0])
    answers = hand_in(Path("class/501").resolve()).rename("sent.json")
    arrives("aldera_501_71_answers.json", answers.read_bytes(), age=60)
    arrives("aldera_501_72_work.ipynb", notebook_in(Path("class/501")).read_bytes())
    assert graded("class", "--submissions", "inbox")["501"] == ("graded", "10")


def test_a_notebook_in_place_of_the_answers_is_told_to_both(capsys):
    assign("class", CLASS_LISTS["moodle"][0])
    hand_in(Path("class/502").resolve())
    notebook = notebook_in(Path("class/501"))
    arrives(f"A Alder_88_assignsubmission_file/{notebook.name}", notebook.read_bytes())
    assert graded("class", "--submissions", "inbox")["501"] == ("damaged", "")
    assert "501: A Alder_88" in capsys.readouterr().out


def test_only_the_platforms_part_of_a_name_says_who_uploaded():
    assign("class", CLASS_LISTS["canvas"][0])
    folder = Path("class/501").resolve()
    arrives("aldera_501_71_answers.json", hand_in(folder).read_bytes(), age=60)
    other = hand_in(folder, lambda answers: answers | {"k": 1}).rename("sent").read_bytes()
    arrives("birchb_502_72_A Alder_501_assignsubmission_file_a.json", other)
    assert graded("class", "--submissions", "inbox")["501"] == ("graded", "10")


def test_a_late_student_without_an_id_number_changes_no_other_id():
    roster = CLASS_LISTS["moodle"][0]
    assign("class", roster)
    hand_in(Path("class/501").resolve())
    assert assign("class", roster + "C,Cedar,,c@example.org,-\n") == 0
    assert list(graded("class")) == ["501", "502", "c@example.org"]
    assert assign("class", roster + "C,Cedar,503,c@example.org,-\n") == 0
    assert len(list(Path("class").glob("*/*.ipynb"))) == 3


@pytest.mark.parametrize(("platform", "lines"), [("canvas", 3), ("moodle", 2)])
def test_students_without_a_mark_are_not_imported(platform, lines):
    assign("class", CLASS_LISTS[platform][0])
    hand_in(Path("class/501").resolve())
    graded("class")
    assert len(Path(f"class/_grades/gradebook-{platform}.csv").read_text().splitlines()) == lines


def test_a_newer_file_outside_the_students_folder_is_told_of():
    assign("class")
    folder = Path("class/ann").resolve()
    final = hand_in(folder).rename("class/final.json")
    os.utime(hand_in(folder, lambda answers: answers | {"k": 1}), (1e9, 1e9))
    assert graded("class") == {"ann": ("outdated", "9")}
    assert final.name in gradebook(Path("class/_grades"))["ann"]["note"]


def test_a_wrong_count_in_quotes_is_followed_through():
    assign("class")
    folder = Path("class/ann").resolve()
    data = pd.read_csv(data_in(folder), index_col="id")
    k = solve(data)["k"] + 1
    hand_in(folder, lambda _: after_a_slip(data, k=k) | {"k": str(k)})
    assert graded("class") == {"ann": ("graded", "9")}


def test_another_class_is_not_added_by_mistake(capsys):
    assign("class", "id\nann\nbo\n")
    before = contents(Path("class"))
    assert assign("class", "id\nx\ny\nz\n") == 1
    assert "a list that has the earlier students too" in capsys.readouterr().err
    assert contents(Path("class")) == before
    assert assign("class", "id\nlate\nlater\n") == 0
    assert "lacks 2 of the key's 2 students. They stay" in capsys.readouterr().out
    assert assign("class", "id\nann\nx\ny\nz\n") == 0
    assert "lacks 3 of the key's 4 students" in capsys.readouterr().out
