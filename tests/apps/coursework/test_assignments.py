import csv
import io
import json
import shutil
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import openpyxl
import pandas as pd
import pytest

import pcafa
from pcafa.apps.command import main
from pcafa.apps.coursework.answers import encode
from pcafa.apps.coursework.cases import make_case
from pcafa.apps.coursework.judging import judge
from pcafa.apps.coursework.roster import read_roster
from tests.helpers import ROOT

STORED = ROOT / "tests" / "stored"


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
    names = ["007,=1+1", "ann,Ann", "bo,Bo", "cy,Cy", "di,Di", "ed,Ed", "flo,Zoë", "gus,Gus"]
    Path("roster.csv").write_text("\n".join(["id,name", *names]), encoding="utf-8")
    assert main(["assign", "roster.csv", "-o", "class"]) == 0
    return tmp_path / "class"


def hand_in(folder, change=lambda answers: answers, data_of=None):
    """Run the student's notebook, with their work put in before its last cell."""
    notebook = nbformat.read(folder / "assignment.ipynb", 4)
    nbformat.validate(notebook)
    *cells, last = (cell.source for cell in notebook.cells if cell.cell_type == "code")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec("\n".join(cells), names := {})
        names["answers"] |= change(
            solve(pd.read_csv((data_of or folder) / "data.csv", index_col="id"))
        )
        exec(last, names)
    return folder / f"answers-{folder.name}.json"


def gradebook(folder):
    with (folder / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_from_roster_to_gradebook(course):
    hand_in(course / "007", lambda answers: answers | {"interpretation": "<script>x</script>"})
    hand_in(course / "ann", lambda a: a | {"k": None, "communalities": 100 * a["communalities"]})
    hand_in(course / "bo", data_of=course / "007")
    shutil.copy(course / "007/answers-007.json", course / "cy")
    (damaged := hand_in(course / "di")).write_bytes(damaged.read_bytes()[:200])
    shutil.copy(hand_in(course / "ed"), course / "ed/old.json")
    hand_in(course / "ed", lambda answers: answers | {"k": 9})
    hand_in(course / "flo", lambda answers: {})
    (course / "stray.json").write_text("[" * 100_000)
    assert main(["grade", "class"]) == 0
    book = gradebook(course / "_grades")
    assert [row["status"] for row in book.values()] == [
        *["graded", "graded", "check", "check", "damaged", "duplicated", "graded", "missing"],
        "unknown",
    ]
    assert [book[s]["total"] for s in ("007", "ann", "di", "ed", "flo", "gus")] == [
        "10",
        "8",
        "",
        "",
        "0",
        "",
    ]
    assert all(int(book[s]["total"]) <= 5 and "007" in book[s]["note"] for s in ("bo", "cy"))
    assert (book["007"]["name"], book["flo"]["name"]) == ("'=1+1", "Zoë")
    pages = {
        path.stem: path.read_text(encoding="utf-8") for path in course.glob("_grades/feedback/*")
    }
    assert len(pages) == 8
    assert "&lt;script&gt;" in pages["007"]
    assert "per cent" in pages["ann"]
    assert "007" not in pages["bo"].split("<main>")[1]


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
    (course / "ann/assignment.ipynb").write_text("my work")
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
