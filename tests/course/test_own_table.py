"""Assignments on a teacher's own table."""

import json
import re
import shutil
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.command.main import main
from pcafa.course.answers import encode
from pcafa.course.judging import judge
from pcafa.course.key import open_key
from tests.course.test_assignments import STORED, contents, data_in, notebook_in
from tests.course.test_feedback import hand_in_answers, student
from tests.course.test_no_work_is_lost import assign, graded, here  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::pcafa.PcafaWarning")
ROSTER = "id\nann\nbo\n"


def simulated(rows=300, sizes=(3, 3), loading=0.8):
    rng = np.random.default_rng(0)
    shared = np.repeat(rng.normal(size=(rows, len(sizes))), sizes, axis=1) * loading
    values = shared + rng.normal(size=shared.shape) * np.sqrt(1 - np.square(loading))
    return pd.DataFrame(
        values.round(3), columns=[f"test {c}" for c in ascii_lowercase[: sum(sizes)]]
    )


def set_on(table, *options):
    table.to_csv("table.csv", index=False)
    return assign("class", ROSTER, "--data", "table.csv", *options)


def solve_components(data, outlier=None, k=None):
    """The answers, from the wording of the questions alone, unless a step is given."""
    outlier = outlier or (((data - data.mean()) / data.std()) ** 2).sum(axis=1).idxmax()
    rows = data.drop(outlier)
    fit = pcafa.pca(rows, k or pcafa.parallel_analysis(rows, rng=7).k, rotation="varimax")
    return {
        "outlier": outlier,
        "correlation": round(np.abs(np.triu(rows.corr(), 1)).max(), 3),
        "kmo": round(pcafa.kmo(rows).overall, 3),
        "eigenvalues": np.linalg.eigvalsh(rows.corr())[::-1][:3].round(3),
        "k": fit.k,
        "explained": round(fit.communalities.mean(), 3),
        "communalities": fit.communalities.round(3),
        "loadings": -fit.loadings.round(3).iloc[::-1, ::-1],
    }


def solve_factors(data, marker=None):
    first, second = (part.drop(columns="sample") for _, part in data.groupby("sample"))
    matrix = pcafa.correlation(first, method="polychoric").matrix
    stray = (matrix - np.eye(len(matrix))).abs().max().idxmin()
    first = first.drop(columns=stray)
    k = pcafa.parallel_analysis(first, rng=7).k
    fit = pcafa.fa(first, k, correlation="polychoric", rotation="oblimin")
    own = fit.loadings.abs().idxmax(axis=1)
    scales = {factor: list(items.index) for factor, items in own.groupby(own)}
    marker = marker or fit.loadings.abs().max(axis=1).idxmax()
    signs = np.sign(fit.loadings[own[marker]][scales[own[marker]]])
    scale = pcafa.reliability(
        second[signs.index], reverse=list(signs.index[signs != signs[marker]])
    )
    confirmed = pcafa.cfa(second, scales, estimator="wlsmv")
    return {
        "stray": stray,
        "eigenvalues": fit.eigenvalues[:3].round(3),
        "k": k,
        "loadings": fit.loadings.round(3),
        "marker": marker,
        "alpha": round(scale.alpha, 3),
        "omega": round(scale.omega_total, 3),
        "chi_square": round(confirmed.fit_statistics.chi_square, 3),
        "crossed": confirmed.modification_indices.query("op == '=~'").rhs.iloc[0],
    }


def test_components_from_table_to_gradebook():
    simulated(sizes=(4, 4)).to_csv("table.csv", index=False)
    assert assign("class", ROSTER + "cy\ndi\n", "--data", "table.csv") == 0
    for name, steps in {"ann": {}, "bo": {"outlier": "r001"}, "cy": {"k": 8}}.items():
        place, data = student(name)
        hand_in_answers(place, solve_components(data, **steps))
    hand_in_answers(student("di")[0], solve_components(student()[1]))
    book = graded("class")
    assert [book[name][1] for name in ("ann", "bo", "cy")] == ["10", "9", "5"]
    assert book["di"][0] == "check"


@pytest.mark.slow
def test_factors_on_real_ratings():
    path = str(pcafa.datasets.path("questionnaire"))
    options = ("--data", path, "--topic", "factors", "--columns", "A1:A5,C1:C5,N1:N5")
    assert assign("class", ROSTER, *options) == 0
    place, data = student()
    assert len(data) == 1000
    hand_in_answers(place, solve_factors(data))
    place, data = student("bo")
    hand_in_answers(place, solve_factors(data, marker="C4"))
    assert graded("class") == {"ann": ("graded", "10"), "bo": ("graded", "9")}


def test_students_get_rows_of_the_analysed_columns_and_nothing_else(capsys):
    table = simulated().rename(columns={"test a": "=1+1", "test b": "sample"})
    people = [f"private{i}" for i in range(len(table))]
    private = {"id": range(7000, 7300), "name": people, "pay": np.arange(300) % 17 + 0.0625}
    assert set_on(table.assign(**private), "--exclude", "pay") == 0
    assert "left out: 'id', 'name' and 'pay'" in capsys.readouterr().out
    ann, bo = (student(name)[1] for name in ("ann", "bo"))
    assert list(ann.columns[:2]) == ["1+1", "sample (2)"]
    rows = [set(map(tuple, each.to_numpy())) for each in (ann, bo, table)]
    assert len(rows[0]) == 150
    assert rows[0] != rows[1]
    assert rows[0] | rows[1] <= rows[2]
    assert not any(re.search(rb"private|\.0625", text) for text in contents(Path("class")).values())


@pytest.mark.parametrize(("name", "people"), [("clinicid", 100), ("badge", 300)])
def test_numbers_that_may_be_ids_are_not_handed_out_unasked(capsys, name, people):
    numbers = np.resize(np.random.default_rng(0).choice(10**6, people, replace=False), 300)
    table = simulated().assign(**{name: numbers})
    assert set_on(table) == 1
    assert f"'{name}' may be ids" in capsys.readouterr().err
    assert set_on(table, "--exclude", name) == 0


def test_the_wording_reaches_the_notebook_as_text():
    wording = 'I "worry"\'); <b>1/0</b>'
    book = pd.DataFrame({"column": simulated().columns, "wording": [wording, *[""] * 5]})
    book.to_csv("book.csv", index=False)
    assert set_on(simulated(), "--codebook", "book.csv") == 0
    cells = json.loads(notebook_in(Path("class/ann")).read_text())["cells"]
    exec(next(c["source"] for c in cells if c["source"].startswith("wording")), names := {})
    assert names["wording"] == {"test a": wording}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda: None, "come from the copy"),
        (lambda: Path("table.csv").unlink(), "There is no table.csv now"),
        (lambda: simulated(400).to_csv("table.csv", index=False), "was not used"),
        (lambda: Path("table.csv").write_text(""), "was not used"),
    ],
)
def test_the_teachers_file_may_move_or_change(capsys, change, said):
    set_on(simulated())
    assert assign("early", "id\nlate\n", "--key", shutil.copy("class/key.jsonl", "copy")) == 0
    change()
    capsys.readouterr()
    assert assign("class", ROSTER + "late\n", "--data", "table.csv") == 0
    assert said in capsys.readouterr().out
    assert contents(Path("class/late")) == contents(Path("early/late"))
    place, data = student("late")
    hand_in_answers(place, solve_components(data, outlier="r001"))
    data_in(place).unlink()
    assert graded("class")["late"] == ("graded", "9")


def test_where_k_is_marginal_each_student_still_has_one_right_k():
    simulated(400, (4, 4, 2), np.repeat([0.8, 0.8, 0.47], [4, 4, 2])).to_csv("t.csv", index=False)
    assert assign("class", "id\n" + "\n".join("abcdefgh"), "--data", "t.csv") == 0
    for name, record in open_key(Path("class/key.jsonl")).students.items():
        rows = student(name)[1].drop(record["expected"]["outlier"]["answer"]["text"])
        counts = {pcafa.parallel_analysis(rows, rng=seed).k for seed in range(10)}
        assert counts == {record["expected"]["k"]["answer"]["values"]}


def circle():
    """Evenly spaced directions in a plane, which every rotation suits equally."""
    rng = np.random.default_rng(0)
    angles = np.arange(8) * np.pi / 8
    plane = rng.normal(size=(400, 2)) @ np.array([np.cos(angles), np.sin(angles)])
    return pd.DataFrame(plane + 0.01 * rng.normal(size=plane.shape)).add_prefix("test ").round(4)


UNFIT = {
    "it needs 100": lambda: simulated(60),
    "these questions need 4": lambda: simulated(sizes=(3,)),
    "only one dimension": lambda: simulated(sizes=(6,)),
    "Most gaps are in 'test a'": lambda: simulated().assign(
        **{"test a": lambda t: t["test a"][:80]}
    ),
    "borderline": lambda: simulated(400, (2,) * 13, np.repeat(np.linspace(0.6, 0.3, 13), 2)),
    "rotation was unstable": circle,
    "is a matrix": lambda: simulated().corr().round(3).reset_index(),
}


@pytest.mark.parametrize("cause", UNFIT)
def test_an_unfit_table_is_refused_before_anything_is_written(capsys, cause):
    assert set_on(UNFIT[cause]()) == 1
    assert cause in capsys.readouterr().err
    assert not Path("class").exists()


def test_factors_need_ratings(capsys):
    assert set_on(simulated(600, (4, 4)), "--topic", "factors") == 1
    assert "or use --topic components" in capsys.readouterr().err


def test_a_table_cannot_join_an_assignment_on_simulated_data(capsys):
    assign("class")
    assert set_on(simulated()) == 1
    assert assign("other", ROSTER, "--exclude", "a") == 1
    said = capsys.readouterr().err
    assert "on simulated data" in said
    assert "--exclude needs --data" in said


def test_assign_has_every_flag_that_the_reader_can_ask_for(capsys):
    source = "".join(
        p.read_text("utf-8") for p in Path(pcafa.__file__).parent.glob("files/**/*.py")
    )
    asked = set(re.findall(r'Option\(\s*"(\w+)"', source))
    asked -= {
        "diagonal",
        "transpose",
        "missing",
    }  # for matrices, and options that assign never sets
    with pytest.raises(SystemExit):
        main(["assign", "--help"])
    assert asked <= {
        flag.replace("-", "_") for flag in re.findall(r"--([\w-]+)", capsys.readouterr().out)
    }
    assert set_on(simulated(), "--data-encoding", "nonsense") == 1
    assert "--data-encoding nonsense is not known" in capsys.readouterr().err


def test_a_name_is_told_from_one_that_holds_it():
    names = ["sleep", "poor sleep", "Q4_1", "Q4_10"]
    for right in names:
        expected = {"text": right, "among": names}
        accepted = [
            n for n in [*names, "sleep or Q4_1 or Q4_10"] if judge(encode(n.upper()), expected)
        ]
        assert accepted == [right]


def test_a_key_of_format_version_4_grades_and_takes_a_late_student():
    shutil.copytree(STORED / "version-4", "class")
    assert assign("class", "id\nlate\n") == 0
    place, data = student("late")
    hand_in_answers(place, solve_components(data))
    assert graded("class") == {"007": ("graded", "10"), "late": ("graded", "10")}


@pytest.mark.parametrize("version", [2, 3])
def test_an_older_key_takes_a_late_student(version):
    shutil.copytree(STORED / f"version-{version}", "class")
    assert assign("class", "id\nlate\n") == 0
    assert graded("class") == {"007": ("graded", "10"), "late": ("missing", "")}


def test_a_class_label_is_not_analysed_unasked(capsys):
    table = simulated().assign(target=np.arange(300) % 3)
    assert set_on(table) == 1
    assert "'target' are far fewer" in capsys.readouterr().err
    assert not Path("class").exists()
    assert set_on(table, "--exclude", "target") == 0


def test_a_row_that_is_named_and_kept_is_charged_once():
    set_on(simulated(sizes=(4, 4)))
    place, data = student()
    kept = solve_components(pd.concat([data, data[:1].set_axis(["spare"])]), outlier="spare")
    hand_in_answers(place, kept | {"outlier": solve_components(data)["outlier"]})
    assert graded("class")["ann"] == ("graded", "9")
