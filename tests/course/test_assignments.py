import csv
import io
import json
import os
import shutil
from itertools import count, pairwise
from pathlib import Path

import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest

import pcafa
from pcafa.command.main import main
from pcafa.course.answers import encode
from pcafa.course.handing.roster import read_roster
from pcafa.course.judging import judge
from pcafa.course.topics.components import make_case
from tests.helpers import ROOT

STORED, CLASSES = ROOT / "tests" / "stored", ROOT / "tests" / "cases" / "classes"


def solve(data):
    """The answers, from the wording of the questions alone."""
    top = data.head(5).to_numpy().T
    sums = np.abs(top[:, None, None] - top[:, None] - top).max(axis=3) < 0.02
    total = list(data.columns[sums.any(axis=(1, 2))])
    data = data.drop(columns=total)
    far = ((data - data.mean()) / data.std()).abs() > 10
    data = data[~far.any(axis=1)]
    skewed = list(data.columns[data.skew().abs() > 1])
    assert len(total) == far.sum().sum() == len(skewed) == 1
    data = data.assign(**{skewed[0]: np.log(data[skewed[0]])})
    k = pcafa.parallel_analysis(data, draws=30).k
    assert k == pcafa.kaiser(data).k
    fit = pcafa.pca(data, k).rotate("varimax", starts=1)
    return {
        "redundant": total[0],
        "outlier": far.any(axis=1).idxmax(),
        "skewed": skewed[0],
        "kmo": round(pcafa.kmo(data).overall, 3),
        "eigenvalues": fit.eigenvalues[:3].round(3),
        "k": k,
        "communalities": fit.communalities.round(3),
        "loadings": -fit.loadings.round(3).iloc[::-1, ::-1],
    }


def right(case, answers):
    return [
        name
        for name, expected in case.expected.items()
        if judge(
            encode(answers[name]), expected["answer"], axes=name == "loadings", decimals=3
        ).correct
    ]


@pytest.mark.slow
def test_three_hundred_cases_have_one_answer_each_and_it_is_not_the_neighbours():
    cases = [make_case(np.random.default_rng(seed)) for seed in range(300)]
    solved = [solve(pd.read_csv(io.StringIO(case.csv), index_col="id")) for case in cases]
    assert all(len(right(case, answers)) == 8 for case, answers in zip(cases, solved, strict=True))
    assert {answers["k"] for answers in solved} == {2, 3, 4, 5}
    for (case, _), (_, neighbours) in pairwise(zip(cases, solved, strict=True)):
        assert not {"eigenvalues", "communalities", "loadings"} & set(right(case, neighbours))


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    secrets = (f"{number:064x}" for number in count())  # so that the tests repeat
    monkeypatch.setattr("secrets.token_hex", lambda _: next(secrets))
    names = ["007,=1+1", "ann,Ann", "bo,Bo", "cy,Cy", "di,Di", "ed,Ed", "flo,Zoë", "gus,Gus"]
    Path("roster.csv").write_text("\n".join(["id,name", *names]), encoding="utf-8")
    assert main(["assign", "roster.csv", "-o", "class"]) == 0
    return tmp_path / "class"


def notebook_in(folder):
    (path,) = folder.glob("*.ipynb")
    return path


def data_in(folder):
    (path,) = folder.glob("*data.csv")
    return path


def hand_in(folder, change=lambda answers: answers, data_of=None):
    """Run the student's notebook, with their work put in before its last cell."""
    notebook = nbformat.read(notebook_in(folder), 4)
    nbformat.validate(notebook)
    *cells, last = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec("\n".join(cells), names := {})
        names["answers"] |= change(solve(pd.read_csv(data_in(data_of or folder), index_col="id")))
        exec(last, names)
    return next(folder.glob(f"*answers-{folder.name}.json"))


def gradebook(folder):
    with (folder / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.slow
def test_from_roster_to_gradebook(course):
    hand_in(course / "007", lambda answers: answers | {"interpretation": "<script>x</script>"})
    hand_in(course / "ann", lambda a: a | {"k": None, "communalities": 100 * a["communalities"]})
    hand_in(course / "bo", data_of=course / "007")
    shutil.copy(next(course.glob("007/*.json")), course / "cy")
    (damaged := hand_in(course / "di")).write_bytes(damaged.read_bytes()[:200])
    shutil.copy(hand_in(course / "ed"), course / "ed/old.json")
    hand_in(course / "ed", lambda answers: answers | {"k": 9})
    hand_in(course / "flo", lambda answers: {})
    (course / "stray.json").write_text("[" * 100_000)
    assert main(["grade", "class"]) == 0
    book = gradebook(course / "_grades")
    assert [row["status"] for row in book.values()] == [
        *["graded", "graded", "check", "missing", "damaged", "duplicated", "graded", "missing"],
        "unknown",
    ]
    assert [book[s]["total"] for s in ("007", "ann", "di", "ed", "flo", "gus")] == [
        "10",
        "8",
        "",
        "9",
        "0",
        "",
    ]
    assert int(book["bo"]["total"]) <= 5
    assert all("007" in book[s]["note"] for s in ("bo", "cy"))
    assert (book["007"]["name"], book["flo"]["name"]) == ("'=1+1", "Zoë")
    pages = {
        path.stem: path.read_text(encoding="utf-8") for path in course.glob("_grades/feedback/*")
    }
    assert len(pages) == 8
    assert "&lt;script&gt;" in pages["007"]
    assert "per cent" in pages["ann"]
    assert "007" not in pages["bo"].split("<main>")[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [
        5,
        {"values": "x"},
        {"values": [[1], [2, 3]]},
        {"values": 1e999},
        {"values": 1, "rows": 7},
        {"text": "\ud800"},
        {"values": [[[1]]]},
        {"values": 10**400},
    ],
    ids=range(8),
)
def test_a_tampered_answer_stops_nothing(course, answer):
    path = hand_in(course / "ann")
    content = json.loads(path.read_text())
    content["answers"] |= dict.fromkeys(["eigenvalues", "loadings", "interpretation"], answer)
    path.write_text(json.dumps(content))
    assert main(["grade", "class"]) == 0
    assert gradebook(course / "_grades")["ann"]["total"] == "6"


def test_files_from_a_download_folder(course):
    Path("inbox").mkdir()
    shutil.move(path := hand_in(course / "ann"), "inbox/Ann_12345_answers.json")
    shutil.copy("inbox/Ann_12345_answers.json", "inbox/again (1).json")
    Path("inbox/answers-bo.json").write_text("")
    assert not path.exists()
    assert main(["grade", "class", "--submissions", "inbox", "-o", "marks"]) == 0
    book = gradebook(Path("marks"))
    assert [book["ann"]["status"], book["ann"]["total"], book["bo"]["status"]] == [
        "duplicated",
        "10",
        "damaged",
    ]


def test_nothing_is_ever_overwritten(course):
    hand_in(course / "bo")
    notebook_in(course / "ann").write_text("my work")
    main(["grade", "class"])
    before = contents(course)
    Path("roster.csv").write_text("id\nlate\nann\n")
    assert main(["assign", "roster.csv", "-o", "class"]) == main(["grade", "class"]) == 0
    assert main(["grade", "class", "-o", "class/_grades"]) == 1
    after, key = contents(course), Path("key.jsonl")
    assert after.pop(key).startswith(before.pop(key))
    assert before.items() <= after.items()
    assert "late" in gradebook(course / "_grades-2")
    (course / key).unlink()
    assert main(["assign", "roster.csv", "-o", "class"]) == 1


@pytest.mark.slow
def test_the_key_repeats_the_assignment_and_stays_private(course):
    assert main(["assign", "roster.csv", "-o", "again", "--key", "class/key.jsonl"]) == 0
    assert main(["assign", "roster.csv", "-o", "other"]) == 0
    assert main(["assign", "roster.csv", "-o", "leaky", "--key", "leaky/ann/key"]) == 1
    assert contents(Path("again/ann")) == contents(course / "ann") != contents(Path("other/ann"))
    secret = json.loads((course / "key.jsonl").read_text().splitlines()[0])["secret"]
    assert not any(secret.encode() in content for content in contents(course / "ann").values())


def test_a_key_and_answers_of_format_version_1_still_open(tmp_path):
    assert main(["grade", str(STORED / "version-1"), "-o", str(tmp_path / "marks")]) == 0
    row = gradebook(tmp_path / "marks")["007"]
    assert (row["total"], row["name"], row["interpretation"]) == ("10", "Test", "Words.")


ROSTERS = [
    "id,name\n007,Zoë\nb2,Al\n".encode("cp1252"),
    "sep=;\r\nClass list;\r\n\r\nname; ID \r\nZoë;007\r\n;\r\nAl;b2\r\n".encode("utf-8-sig"),
    "Id\tname\r\n007\tZoë\r\nb2\tAl\r\n".encode("utf-16"),
]


def test_rosters_as_excel_saves_them(tmp_path):
    expected = {"007": {"name": "Zoë"}, "b2": {"name": "Al"}}
    for content in ROSTERS:
        (tmp_path / "r.csv").write_bytes(content)
        assert read_roster(tmp_path / "r.csv") == expected
    book = openpyxl.Workbook()
    for row in (["id", "name"], [7, "Zoë"], ["b2", "Al"]):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "r.xlsx")
    assert read_roster(tmp_path / "r.xlsx") == expected


@pytest.mark.parametrize(
    "bad", ["../up", "a/b", "a\\b", "..", "CON", "a.", "=1+1", "key.jsonl", "Ann", "x" * 99]
)
def test_unsafe_and_duplicate_ids_are_refused_by_name(tmp_path, capsys, bad):
    (tmp_path / "r.csv").write_text(f"id\nann\n{bad}\n")
    assert main(["assign", str(tmp_path / "r.csv"), "-o", str(tmp_path / "out")]) == 1
    assert repr(bad) in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def page_of(course, student):
    return (course / "_grades" / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def test_no_save_loses_an_answer(course, capsys):
    path = hand_in(course / "ann")
    hand_in(course / "ann", lambda _: {"interpretation": "My essay.", "kmo": object()})
    assert "kmo: kept from the last time that you saved. Give a number" in capsys.readouterr().out
    hand_in(course / "ann", lambda _: {})
    main(["grade", "class"])
    row = gradebook(course / "_grades")["ann"]
    assert (row["total"], row["interpretation"]) == ("10", "My essay.")
    path.write_bytes(cut := path.read_bytes()[:900])
    hand_in(course / "ann", lambda _: {})
    assert path.with_suffix(".old1").read_bytes() == cut


@pytest.mark.slow
@pytest.mark.parametrize("has_own", [False, True])
def test_a_file_in_anothers_folder_is_nobodys(course, capsys, has_own):
    shutil.move(
        hand_in(course / "ann", lambda a: a | {"interpretation": "Private."}), course / "bo"
    )
    hand_in(course / "cy")
    if has_own:
        hand_in(course / "bo")
    assert main(["grade", "class"]) == 0
    book = gradebook(course / "_grades")
    assert (book["ann"]["total"], book["bo"]["total"]) == ("", "10" if has_own else "")
    assert book[""]["status"] == "misplaced"
    assert "-answers-ann.json is filed under 'bo'" in capsys.readouterr().out
    assert not any(b"Private" in content for content in contents(course / "_grades").values())
    assert "ann" not in page_of(course, "bo").split("<main>")[1]


def after_a_slip(data, **slip):
    """Right working throughout, but for one early answer."""
    steps = solve(data) | slip
    table = data.drop(columns=steps["redundant"]).drop(steps["outlier"])
    table[f"log_{steps['skewed']}"] = np.log(table.pop(steps["skewed"]))
    k = slip.get("k") or pcafa.parallel_analysis(table).k
    fit = pcafa.pca(table, k, rotation="varimax")
    later = {"eigenvalues": fit.eigenvalues[:3], "communalities": fit.communalities}
    return steps | later | {"kmo": pcafa.kmo(table).overall, "k": k, "loadings": fit.loadings.T}


@pytest.mark.slow
@pytest.mark.parametrize("slip", ["redundant", "outlier", "k"])
@pytest.mark.parametrize("data_file", ["as set", "changed"])
def test_one_slip_costs_one_mark(course, slip, data_file):
    data = pd.read_csv(data_in(course / "ann"), index_col="id")
    right = solve(data)
    total = data[right["redundant"]]
    addend = next(a for a in data for b in data if np.allclose(data[a] + data[b], total, atol=0.02))
    other_row = "r001" if right["outlier"] != "r001" else "r002"
    wrong = {"redundant": addend, "outlier": other_row, "k": right["k"] + 1}[slip]
    hand_in(course / "ann", lambda _: after_a_slip(data, **{slip: wrong}))
    if data_file == "changed":
        data_in(course / "ann").write_text("id\n")
    main(["grade", "class"])
    row = gradebook(course / "_grades")["ann"]
    assert row["total"] == "9"
    assert "follow-through marks for" in row["note"]
    assert "Follow-through: this is right for your own answer to question" in page_of(course, "ann")


def test_wrong_working_gets_no_follow_through_and_no_hint_of_k(course):
    def spoil(answers):
        loadings = answers["loadings"]
        return answers | {
            "k": answers["k"] + 1,
            "loadings": loadings.assign(extra=0.1),
            "kmo": round(answers["kmo"] + 1e-9, 1),
        }

    hand_in(course / "ann", spoil)
    main(["grade", "class"])
    assert gradebook(course / "_grades")["ann"]["q8_loadings"] == "0"
    assert "Judged by your own answer to question 6: That is not right" in page_of(course, "ann")
    narrow, wide = ({"values": np.ones((9, k)).tolist()} for k in (2, 5))
    assert "5" not in judge(narrow, wide, axes=True, decimals=3).message


def test_feedback_on_rounding_asks_for_three_decimals():
    assert "Give three decimals" in judge({"values": 0.77}, {"values": 0.7724}, decimals=3).message


CLASS_LISTS = {
    "canvas": (
        "Student,ID,SIS Login ID,Section,Essay (41)\n,,,,Manual Posting\n"
        "    Points Possible,,,,20\n"
        '"Alder, A",501,aa1,S1,17\n"Birch, B",502,bb2,S1,\n"Student, Test",9,x,S1,\n',
        "Student,ID,SIS Login ID,Section,class (pcafa)\nPoints Possible,,,,10\n"
        '"Alder, A",501,aa1,S1,10\n',
    ),
    "moodle": (
        "First name,Last name,ID number,Email address,Quiz (Real)\n"
        "A,Alder,501,a@example.org,3\nB,Birch,502,b@example.org,-\n",
        "First name,Last name,ID number,Email address,class (pcafa) %\n"
        "A,Alder,501,a@example.org,100\n",
    ),
}


@pytest.mark.parametrize("platform", CLASS_LISTS)
def test_a_platforms_class_list_gives_a_gradebook_that_it_can_import(
    tmp_path, monkeypatch, platform
):
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text(CLASS_LISTS[platform][0])
    assert main(["assign", "roster.csv", "-o", "class"]) == 0
    hand_in(tmp_path / "class/501")
    assert main(["grade", "class"]) == 0
    wanted = CLASS_LISTS[platform][1].replace("class", notebook_in(Path("class/501")).stem)
    assert Path(f"class/_grades/gradebook-{platform}.csv").read_text() == wanted


def test_the_id_may_have_another_heading(tmp_path, capsys):
    (roster := tmp_path / "r.csv").write_text("Name,Student number,Login\nAl,12,al\n")
    assert list(read_roster(roster)) == ["12"]
    assert list(read_roster(roster, id_column="LOGIN")) == ["al"]
    assert main(["assign", str(roster), "-o", str(tmp_path / "out"), "--id", "mail"]) == 1
    assert "with --id. There are 'Name', 'Student number' and 'Login'" in capsys.readouterr().err


def test_a_version_1_assignment_takes_a_late_student(tmp_path):
    folder = shutil.copytree(STORED / "version-1", tmp_path / "class")
    (tmp_path / "r.csv").write_text("id\nlate\n")
    assert main(["assign", str(tmp_path / "r.csv"), "-o", str(folder)]) == 0
    hand_in(folder / "late")
    assert main(["grade", str(folder)]) == 0
    assert [row["total"] for row in gradebook(folder / "_grades").values()] == ["10", "10"]


def test_canvas_may_name_its_row_of_points_in_any_language(tmp_path):
    (tmp_path / "r.csv").write_text("Section,Student,ID\n,Puntos posibles,\nS1,Alder,501\n")
    assert list(read_roster(tmp_path / "r.csv")) == ["501"]


@pytest.mark.slow
def test_a_second_file_with_only_the_essay_loses_nothing(course, capsys):
    Path("inbox").mkdir()
    shutil.move(hand_in(course / "ann", lambda a: a | {"k": str(a["k"])}), "inbox/first")
    shutil.move(
        hand_in(course / "ann", lambda _: {"interpretation": "Later."}), "inbox/second.json"
    )
    shutil.move(hand_in(course / "bo"), "inbox/cy.json")
    Path("inbox/di.zip").write_bytes(b"PK")
    assert main(["grade", "class", "--submissions", "inbox"]) == 0
    book = gradebook(course / "_grades")
    assert (book["ann"]["total"], book["ann"]["interpretation"]) == ("10", "Later.")
    assert [book[student]["status"] for student in ("bo", "cy", "di")] == [
        "missing",
        "missing",
        "damaged",
    ]
    assert "must be unpacked" in book["di"]["note"]
    assert "ann: second.json and first differ" in capsys.readouterr().out


def test_other_slips_of_form_are_accepted_or_named():
    table = pd.DataFrame({"RC1": [0.8129, -0.3458, 0.1237]}, ["v01", "v02", "v03"])
    expected = encode(table.RC1)
    assert judge(encode(table.reset_index()), expected, decimals=3)
    assert judge(encode("v4"), {"text": "v04"})
    assert "cut off" in judge(encode([0.812, -0.345, 0.123]), expected, decimals=3).message
    assert "another order" in judge(encode([0.813, 0.124, -0.346]), expected, decimals=3).message


@pytest.mark.parametrize(
    ("arguments", "named"),
    [(["assign", "r.csv", "-o", "class"], "key.jsonl"), (["notebooks", "class"], ".ipynb")],
)
def test_a_full_disk_leaves_no_part_of_a_file(tmp_path, monkeypatch, capsys, arguments, named):
    def cut_short(path, *_, **__):
        path.write_bytes(b"{")
        raise OSError(28, "No space left on device")

    monkeypatch.chdir(tmp_path)
    Path("r.csv").write_text("id\nann\n")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_text", cut_short)
        patch.setattr(shutil, "copyfile", lambda _, path: cut_short(path))
        assert main(arguments) == 1
    assert f"{named}: No space left" in capsys.readouterr().err
    assert contents(Path("class")) == {}
    assert main(arguments) == 0


def test_what_a_full_disk_once_left_is_mended(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["notebooks", "class"]) == 0
    whole = (notebook := Path("class/10-houses.ipynb")).read_bytes()
    notebook.write_bytes(whole[:4096])
    Path("class/key.jsonl").touch(mode=0o600)
    Path("r.csv").write_text("id\nann\n")
    assert main(["notebooks", "class"]) == main(["assign", "r.csv", "-o", "class"]) == 0
    assert notebook.read_bytes() == whole


@pytest.mark.slow
@pytest.mark.parametrize(("age", "status"), [(-60, "graded"), (60, "outdated")])
def test_a_damaged_newest_file_is_told_to_both(course, capsys, age, status):
    draft = hand_in(course / "ann")
    (final := draft.with_name("final.json")).write_bytes(draft.read_bytes()[:500])
    os.utime(final, (draft.stat().st_mtime + age,) * 2)
    assert main(["grade", "class"]) == 0
    assert gradebook(course / "_grades")["ann"]["status"] == status
    told = (
        "an older one was marked" in page_of(course, "ann"),
        "an older" in capsys.readouterr().out,
    )
    assert told == (age > 0, age > 0)


def test_canvas_may_split_the_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["assign", str(CLASSES / "canvas_split_names.csv"), "-o", "class"]) == 0
    hand_in(tmp_path / "class/101")
    assert main(["grade", "class"]) == 0
    assert Path("class/_grades/gradebook-canvas.csv").read_text().splitlines() == [
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,"
        f"{notebook_in(Path('class/101')).stem} (pcafa)",
        "Points Possible,,,,,,10",
        "One,Student,101,S1,aa1,Sec A,10",
    ]


def test_moodle_may_have_no_id_numbers():
    students = read_roster(CLASSES / "moodle_blank_id_number.csv")
    assert list(students) == ["one@example.org", "two@example.org"]


DOWNLOADS = {
    "canvas": ("aldera_501_71_answers.json", "birchb_LATE_502_72_answers-501.json"),
    "moodle": (
        "A Alder_88_assignsubmission_file/a.json",
        "B Birch_89_assignsubmission_file_a.json",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("has_names", [True, False])
def test_an_upload_with_anothers_id_replaces_nothing(tmp_path, monkeypatch, platform, has_names):
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text(CLASS_LISTS[platform][0] if has_names else "id\n501\n502\n")
    assert main(["assign", "roster.csv", "-o", "class"]) == 0
    own, false = (Path("inbox", name) for name in DOWNLOADS[platform])
    own.parent.mkdir(parents=True)
    shutil.move(hand_in(tmp_path / "class/501"), own)
    shutil.move(hand_in(tmp_path / "class/501", lambda a: a | {"k": 1, "kmo": 0.1}), false)
    assert main(["grade", "class", "--submissions", "inbox"]) == 0
    book = gradebook(Path("class/_grades"))
    wanted = ("graded", "10") if has_names else ("disputed", "")
    assert (book["501"]["status"], book["501"]["total"], book["502"]["total"]) == (*wanted, "")
    assert false.name in book["502" if has_names else "501"]["note"]
