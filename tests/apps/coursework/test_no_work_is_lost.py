"""Several assignments side by side, folders from earlier releases, and files as they arrive."""

import json
import shutil
from itertools import count
from pathlib import Path

import pytest

from pcafa.apps.command import main
from tests.apps.coursework.test_assignments import (
    STORED,
    contents,
    data_in,
    gradebook,
    hand_in,
    notebook_in,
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
