"""The Python behind the page for a reader's own file, against the command that it stands for."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from pcafa import datasets
from pcafa.command.main import main, parser
from tests.helpers import ROOT
from tools.site import own_file as form
from tools.site.in_page.own_file import reply

CASES = ROOT / "tests" / "cases"
ORDER = {"Rarely": 0, "Some of the time": 1, "Occasionally": 2, "Most of the time": 3}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ask(path, action, options=None, edits=None, kept=b"", **rest):
    request = {"name": path.name, "action": action, "options": options or {}, "edits": edits or {}}
    return json.loads(reply(json.dumps(request | rest), path.read_bytes(), kept))


def text(found, kind):
    return found["files"][kind]["text"]


def keep(file):
    Path(file["name"]).write_bytes(file["text"].encode())


def rows(found):
    return {row["column"]: row for row in found["rows"]}


def settled(path, values):
    [question] = ask(path, "draft")["questions"]
    assert sorted(question["words"]) == sorted(values)
    return ask(path, "answer", columns=question["columns"], values=values)["edits"]


@pytest.mark.slow
def test_the_page_writes_what_the_command_writes():
    path = Path(shutil.copy(datasets.path("staff_survey"), "staff.csv"))
    found = ask(path, "report", {"method": "minres", "k": "3"})
    main(["report", "staff.csv", "--method=minres", "--k=3", "--scores=staff-scores.csv"])
    main(["codebook", "staff.csv"])
    for kind in ("report", "scores", "codebook"):
        assert text(found, kind) == Path(found["files"][kind]["name"]).read_bytes().decode()


@pytest.mark.slow
def test_the_command_for_word_repeats_an_answered_analysis():
    path = Path(shutil.copy(CASES / "files" / "doubtful_order.csv", "it's mine.csv"))
    options = {"model": "f =~ Q1 + Q2 + Q3 + Q4", "estimator": "mlr"}
    assert ask(path, "report", options)["problem"]["kind"] == "questions"
    found = ask(path, "report", options, settled(path, ORDER))
    assert json.loads(text(found, "figures"))["codings"]["Q1"] == ORDER
    keep(found["files"]["codebook"])
    keep(found["files"]["model"])
    words = shlex.split(found["command"])
    assert main(words[words.index("report") :]) == 0
    assert Path("it's mine-report.docx").exists()
    assert Path("it's mine-scores.csv").read_bytes().decode() == text(found, "scores")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("value", "answers", "missing"),
    [(0, "None=0; 1=1; 2=2; 3=3; 4 or more=4", ""), (None, "1=1; 2=2; 3=3; 4 or more=4", "None")],
)
def test_a_word_among_numbers_gets_a_value_or_is_a_gap(value, answers, missing):
    path = CASES / "files" / "none_among_counts.csv"
    found = ask(
        path, "draft", edits=settled(path, {"1": 1, "2": 2, "3": 3, "4 or more": 4, "None": value})
    )
    assert (found["questions"], found.get("problem")) == ([], None)
    assert (rows(found)["Q1"]["answers"], rows(found)["Q1"]["missing"]) == (answers, missing)


@pytest.mark.slow
def test_a_slip_in_a_measurement_is_mended_and_the_rest_stand():
    lines = [f"{i * 1.5},{(i * i) % 17 + 0.25}" for i in range(40)]
    (path := Path("lab.csv")).write_text("\n".join(["a,b", *lines, "1O.5,3.5", "2.5,4.5"]))
    found = ask(path, "report", {"k": "1", "keep": "a"}, settled(path, {"1O.5": 10.5}))
    copied = [line.split(",")[1] for line in text(found, "scores").splitlines()]
    assert copied[-3:] == ["58.5", "10.5", "2.5"]


@pytest.mark.slow
def test_two_scales_are_two_questions_and_one_can_be_answered_alone():
    scales = [["blip", "blop", "blup"], ["zig", "zag", "zog"]]
    lines = [[scales[j // 4][(i // (j + 1)) % 3] for j in range(8)] for i in range(90)]
    path = Path("two.csv")
    path.write_text("\n".join(map(",".join, [[f"Q{j}" for j in range(8)], *lines])))
    first, second = ask(path, "draft")["questions"]
    assert (first["words"], second["words"]) == tuple(scales)
    values = {"blip": 1, "blop": 2, "blup": 3}
    edits = ask(path, "answer", columns=first["columns"], values=values)["edits"]
    assert ask(path, "draft", edits=edits)["questions"] == [second]


@pytest.mark.slow
def test_an_option_answers_a_question_and_an_edit_has_the_last_word():
    path = CASES / "files" / "doubtful_order.csv"
    edits = {"Q1": {"answers": "; ".join(f"{word}={value}" for word, value in ORDER.items())}}
    found = ask(path, "report", {"levels": [";".join(ORDER)], "k": "1"}, edits)
    codings = json.loads(text(found, "figures"))["codings"]
    assert (codings["Q1"]["Rarely"], codings["Q2"]["Rarely"]) == (0, 1)


@pytest.mark.slow
def test_a_limit_of_detection_is_the_same_with_and_without_edits():
    path = CASES / "files" / "below_detection.csv"
    [question] = ask(path, "draft")["questions"]
    assert {"flag": "below-limit", "values": ["0.5"]} in question["lines"][0]
    options = {"below-limit": 0.5, "k": "1"}
    plain = ask(path, "report", options)
    edited = ask(path, "report", options, {"Pb": {"scale": ""}})
    assert "--codebook" in edited["command"]
    assert text(plain, "scores") == text(edited, "scores")


@pytest.mark.slow
def test_a_wrong_edit_is_named_and_the_table_stays():
    found = ask(datasets.path("staff_survey"), "draft", edits={"Q4_1": {"answers": "many"}})
    assert rows(found)["Q4_1"]["answers"] == "many"
    assert f"Row {list(rows(found)).index('Q4_1') + 2}: 'many'" in found["problem"]["parts"][0]


@pytest.mark.slow
def test_a_saved_codebook_is_obeyed_however_it_is_spelt():
    kept = b"column;role;reverse\nQ4_1;Analyze;X\nQ4_2;IGNORE;no\n"
    path = datasets.path("staff_survey")
    edits = ask(path, "adopt", codebook=path.name, kept=kept)["edits"]
    assert edits["Q4_1"] == {"role": "analyse", "reverse": "yes"}
    assert edits["Q4_2"] == {"role": "ignore", "reverse": ""}
    assert "Q4_3" in ask(path, "draft", edits=edits)["questions"][0]["columns"]


@pytest.mark.slow
def test_a_matrix_has_a_report_and_no_scores():
    path = CASES / "covariances.csv"
    assert {"flag": "n", "values": []} in ask(path, "report")["problem"]["parts"]
    found = ask(path, "report", {"n": 200}, {"Q1_6": {"role": "ignore"}})
    assert "scores" not in found["files"]
    assert len(json.loads(text(found, "figures"))["columns"]) == 5


@pytest.mark.slow
def test_a_model_that_does_not_converge_still_has_its_report():
    no_factor_gives = [[1, 0.4, 0.4], [0.4, 1, -0.2], [0.4, -0.2, 1]]
    simulated = np.random.default_rng(0).multivariate_normal([0, 0, 0], no_factor_gives, 300)
    np.savetxt(path := Path("odd.csv"), simulated, delimiter=",", header="a,b,c", comments="")
    found = ask(path, "report", {"model": "f =~ a + b + c", "keep": "a"})
    assert json.loads(text(found, "figures"))["converged"] is False
    assert "scores" not in found["files"]
    assert "converge" in found["no_scores"][0]


@pytest.mark.slow
def test_a_changed_file_of_the_same_name_is_read_afresh():
    path = Path("-dash.csv")
    for heading in ("a", "z"):
        path.write_text(f"{heading},b\n1.5,2\n3,1.1\n2.2,7\n")
        assert list(rows(ask(path, "draft"))) == [heading, "b"]


@pytest.mark.slow
def test_every_field_and_choice_is_one_that_the_command_takes():
    for field in [*form.READING, *form.ANALYSIS, *form.FURTHER]:
        values = set(field.choices) - {"", "model"} or {"1"}
        for value in values:
            word = f"--{field.flag}" if field.kind == "tick" else f"--{field.flag}={value}"
            given = parser().parse_args(["report", "file.csv", word])
            assert getattr(given, field.flag.replace("-", "_")) not in (None, False, [])
