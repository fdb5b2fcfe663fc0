"""The zip files of submissions that Canvas and Moodle give."""

import zipfile
from pathlib import Path

import pytest

from pcafa.command.main import main
from pcafa.course.handing import uploads
from tests.course.test_assignments import (
    CLASS_LISTS,
    contents,
    gradebook,
    hand_in,
    notebook_in,
    page_of,
)
from tests.course.test_no_work_is_lost import assign, graded, here  # noqa: F401

ROSTERS = {
    "canvas": 'Student,ID,Section\n"Alder, A",501,S\n"Bjørk, B",502,S\n'
    '"Cedar, C",503,S\n"Dane, D",504,S\n',
    "moodle": "First name,Last name,ID number,Email address\nA,Alder,501,a@example.org\n"
    "B,Bjørk,502,b@example.org\nC,Cedar,503,c@example.org\nD,Dane,504,d@example.org\n",
}
NAMES = ["A Alder", "B Bjørk", "C Cedar", "D Dane"]
LAYOUTS = {
    "canvas": ["aldera_501_71_", "bjørkb_LATE_502_72_", "cedarc_503_73_", "daned_504_74_"],
    "moodle": [f"{name}_{i}_assignsubmission_file/" for i, name in enumerate(NAMES)],
    "moodle, older": [f"{name}_{i}_assignsubmission_file_/" for i, name in enumerate(NAMES)],
    "moodle, flat": [f"{name}_{i}_assignsubmission_file_" for i, name in enumerate(NAMES)],
}
ANONYMOUS = {
    "canvas": ["anon_aB3xZ_71_", "LATE_anon_Qq9Lm_72_", "anon_12345_73_"],
    "moodle": [f"Participant_{i}_assignsubmission_file/" for i in range(3)],
}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("download.zip", "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return "--submissions", "download.zip"


def answers_of(student, **changes):
    path = hand_in(Path("class", student).resolve(), lambda a: a | changes)
    content = path.read_bytes()
    path.unlink()
    return content


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_file_is_marked_or_reported_against_its_sender(layout):
    assign("class", ROSTERS[layout[:6]])
    names = ["work.json", "work.json", "work.ipynb", "essay.pdf"]
    sent = [answers_of("501"), b"", b"{}", b"%PDF"]
    options = zipped({a + b: c for a, b, c in zip(LAYOUTS[layout], names, sent, strict=True)})
    damaged = dict.fromkeys(["502", "503", "504"], ("damaged", ""))
    assert graded("class", *options) == {"501": ("graded", "10"), **damaged}
    assert "it is a notebook" in page_of(Path("class"), "503")


@pytest.mark.parametrize("platform", ANONYMOUS)
def test_anonymous_files_go_by_the_id_inside(platform):
    assign("class", ROSTERS[platform])
    sent = {
        "a.json": answers_of("501"),
        "b.json": answers_of("502")[:300],
        "c.ipynb": notebook_in(Path("class/503")).read_bytes(),
    }
    members = {a + b: sent[b] for a, b in zip(ANONYMOUS[platform], sent, strict=True)}
    statuses = [status for status, _ in graded("class", *zipped(members)).values()]
    assert statuses == ["graded", "damaged", "damaged", "missing"]


def test_a_damaged_file_is_not_blamed_on_a_namesake():
    assign("class", ROSTERS["moodle"].replace("B,Bjørk", "A,Alder"))
    members = {
        "A Alder_7_assignsubmission_file/a.json": answers_of("502")[:300],
        "A Alder_8_assignsubmission_file/a.json": b"",
        "C Cedar_9_assignsubmission_file/a.json": answers_of("503"),
    }
    book = graded("class", *zipped(members))
    assert [book[student][0] for student in ("501", "502", "")] == ["missing", "damaged", "unknown"]


def test_canvas_numbers_its_files_in_order_of_arrival():
    assign("class", CLASS_LISTS["canvas"][0])
    members = {
        "aldera_501_99_a.json": answers_of("501", kmo=0.1),
        "aldera_501_100_b.json": answers_of("501"),
    }
    assert graded("class", *zipped(members))["501"] == ("duplicated", "10")


def test_nothing_is_unpacked_whatever_the_names(tmp_path):
    assign("class")
    options = zipped(
        {"../out.json": answers_of("ann"), f"{tmp_path}/in.json": b"{", "..\\x.json": b"{"}
    )
    before = contents(tmp_path)
    assert graded("class", *options)["ann"] == ("graded", "10")
    assert {path.parts[:2] for path in contents(tmp_path).keys() - before} == {("class", "_grades")}
    assert not (tmp_path.parent / "out.json").exists()


def test_one_huge_or_corrupt_member_stops_nobody_else():
    assign("class", ROSTERS["canvas"])
    members = [answers_of("501"), b" " * 3_000_000, b"marked for damage"]
    names = [f"{start}a.json" for start in LAYOUTS["canvas"]]
    options = zipped(dict(zip(names, members, strict=False)), zipfile.ZIP_STORED)
    whole = Path("download.zip").read_bytes()
    Path("download.zip").write_bytes(whole.replace(b"marked for", b"spoilt for"))
    assert graded("class", *options)["501"] == ("graded", "10")
    book = gradebook(Path("class/_grades"))
    assert "far too large" in book["502"]["note"]
    assert "damaged or locked" in book["503"]["note"]


@pytest.mark.parametrize(
    ("limit", "said"), [("MOST_FILES", "holds 3 files"), ("MOST_UNPACKED", "unpack to")]
)
def test_a_zip_over_a_limit_is_refused_whole(monkeypatch, capsys, limit, said):
    assign("class")
    monkeypatch.setattr(uploads, limit, 2)
    assert main(["grade", "class", *zipped({f"{i}.json": b"{}" for i in range(3)})]) == 1
    assert said in capsys.readouterr().err
    assert not Path("class/_grades").exists()


def test_a_download_that_was_cut_short_is_refused(capsys):
    assign("class")
    options = zipped({"a.json": b"{}"})
    Path("download.zip").write_bytes(Path("download.zip").read_bytes()[:40])
    assert main(["grade", "class", *options]) == 1
    assert "download it again" in capsys.readouterr().err


def test_the_lack_of_a_platforms_gradebook_is_explained_and_the_advice_works(capsys):
    assign("class", "id\n501\nlate\n")
    hand_in(Path("class/501").resolve())
    graded("class")
    assert "No gradebook for Canvas or Moodle was written" in capsys.readouterr().out
    assign("class", CLASS_LISTS["canvas"][0])
    assert main(["grade", "class"]) == 0
    assert "gradebook leaves out 'late'" in capsys.readouterr().out
    assert Path("class/_grades-2/gradebook-canvas.csv").exists()


def test_a_file_in_the_students_folder_comes_before_the_download():
    assign("class", ROSTERS["canvas"])
    options = zipped({"aldera_501_71_a.json": answers_of("501", kmo=0.1)})
    for student in ("501", "502"):
        hand_in(Path("class", student).resolve())
    book = graded("class", *options)
    assert (book["501"], book["502"]) == (("duplicated", "10"), ("graded", "10"))


@pytest.mark.parametrize("late", ["late", "class/late work"])
def test_every_source_is_read_once(late):
    assign("class", ROSTERS["moodle"])
    first = {"A Alder_1_assignsubmission_file/a.json": answers_of("501")}
    options = zipped(first | {"C Cedar_3_assignsubmission_file/a.json": answers_of("503")})
    Path(late).mkdir()
    Path(late, "emailed.json").write_bytes(answers_of("502"))
    Path(late, "C Cedar_77_assignsubmission_file_a.json").write_bytes(answers_of("503"))
    book = graded("class", *options, "--submissions", late, *options, "--submissions", "class")
    assert [status for status, _ in book.values()] == ["graded", "graded", "duplicated", "missing"]


def test_a_run_with_nothing_to_mark_writes_nothing_and_says_why(capsys):
    assign("class", ROSTERS["canvas"])
    assign("week5", "id\n9\n")
    options = zipped({"aldera_501_71_a.json": answers_of("501")})
    assert main(["grade", "class"]) == 1
    assert "name their zip file or folder with --submissions" in capsys.readouterr().err
    assert main(["grade", "week5", *options]) == 1
    assert "it is for another assignment, 'class-" in capsys.readouterr().err
    assert not list(Path().glob("*/_grades"))


@pytest.mark.parametrize("old_id", ["77", "501"])
def test_another_assignments_file_is_its_uploaders_whatever_its_id(old_id):
    assign("week2", f"id\n{old_id}\n")
    assign("class", ROSTERS["canvas"])
    old = hand_in(Path("week2", old_id).resolve()).read_bytes()
    options = zipped({"aldera_501_71_a.json": answers_of("501"), "cedarc_503_73_a.json": old})
    statuses = [status for status, _ in graded("class", *options).values()]
    assert statuses == ["graded", "missing", "other_assignment", "missing"]
    assert "another assignment" in page_of(Path("class"), "503")
