import re
import shlex
import shutil

import docx
import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.command.main import main
from tests.exports import NUMBERS, WORDS, google_forms, save
from tests.helpers import ROOT, assert_close, case
from tests.report.conftest import MODEL


def test_the_answer_comes_first_in_the_items_own_words(report):
    found = report(None, "--scores", "s.csv", "--means")
    assert found["top"].index("I am getting on (reversed)") < found["top"].index("Set aside")
    scale = next(name for name, each in found["scales"].items() if "Q3_5" in each["items"])
    keyed = pcafa.read_table("data.csv")[["Q3_1", "Q3_3", "Q3_5", "Q3_7"]].eval("Q3_5 = 6 - Q3_5")
    assert_close(
        found["scales"][scale]["alpha"], pcafa.reliability(keyed, missing="em").alpha, 1e-6
    )
    assert_close(pd.read_csv("s.csv")[f"{scale} mean"], keyed.mean(axis=1))
    assert list(found["rows_left_out"]) == ["4", "5"]
    assert not re.search(r"chi_square|>0\.000<|p = 0|<t[dh][^>]*></t[dh]>\s*<th", found["page"])


@pytest.mark.slow
def test_the_command_that_is_advised_runs_and_advises_nothing_more(report):
    advised = re.search(
        "pcafa report .*", report(None, "--exclude", "Q4_*", "--na", "Never")["top"]
    )[0]
    found = report(None, *shlex.split(advised)[3:])
    assert (found["method"], found["correlation"], found["k"]) == ("minres", "polychoric", 2)
    assert "pcafa report" not in found["top"]
    assert ">UF1<" in found["page"]


@pytest.mark.slow
def test_background_goes_unless_it_is_asked_for(report):
    rng = np.random.default_rng(0)
    sliders = (NUMBERS.iloc[:, :3] * 20 - rng.integers(0, 20, (150, 3))).add_prefix("s")
    table = NUMBERS.join(sliders).assign(overall=NUMBERS.Q3_1.where(rng.random(150) < 0.6, 3))
    items = list(table)
    table = table.assign(
        age=rng.integers(18, 70, 150),
        education=rng.integers(1, 6, 150),
        room=rng.integers(1, 6, 150),
    )
    table = table.assign(seconds=rng.lognormal(5, 1, 150), score=np.tanh(NUMBERS.mean(axis=1) - 3))
    found = report(table)
    assert found["columns"] == items
    assert "'age', 'education', 'room', 'seconds' and 'score'. To bring them in" in found["top"]
    for options in (["--correlation", "mixed"], ["--columns", "*"]):
        assert report(table, *options)["columns"] == list(table)
    assert list(pcafa.read_table("data.csv")) == list(table)


@pytest.mark.slow
def test_small_cases(report, rows):
    found = report(case("ordinal_and_continuous"), "--correlation", "polychoric")
    assert len(found["columns"]) == 4
    assert "--correlation mixed" in found["top"]
    few = rows.assign(a=(rows.a > 50) * 1, b=(rows.b > 50) * 1)
    assert report(few, "--correlation", "polychoric")["columns"] == ["a", "b"]
    assert "use --na 0" in report(case("zero_for_missing"))["cautions"][0]
    found = report(None, "--na", "0", "--missing", "listwise")
    assert_close(found["eigenvalues"][:2], [2.1087, 1.9670], 5e-5)
    shutil.copy(ROOT / "tests/cases/covariances.csv", "data.csv")
    for options, wanted in (([], [2.097, 1.940]), (["--unscaled"], [2.812, 2.591])):
        found = report(None, "--n", "60", *options)
        assert_close(found["eigenvalues"][:2], wanted, 5e-4)
        exec(found["code"], names := {})
        assert_close(names["fit"].loadings, pd.DataFrame(found["loadings"]).T)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--missing", "listwise", "--columns", "Q3*"],
        ["--correlation", "polychoric", "--method", "ml"],
    ],
)
def test_weights(report, options):
    weights = np.random.default_rng(0).lognormal(0, 0.5, 150) * (np.arange(150) != 3)
    table = NUMBERS.assign(Q3_2=NUMBERS.Q3_2.where(NUMBERS.index % 20 > 0), w=weights)
    found = report(table, "--weights", "W", "--scores", "s.csv", *options)
    how = {"method": found["correlation"], "missing": found["missing"]}
    wanted = pcafa.correlation(table[found["columns"]], weights=weights, **how)
    assert_close(found["eigenvalues"], pcafa.pca(wanted).eigenvalues)
    assert (found["bartlett"], found["rows_left_out"]["5"]) == (None, "its weight is 0")
    exec(found["code"], names := {})
    assert_close(names["fit"].loadings, pd.DataFrame(found["loadings"]).T)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [[], ["--estimator", "MLR", "--missing", "listwise"], ["--correlation", "polychoric"]],
)
def test_a_confirmatory_model(report, capsys, options):
    found = report(
        None, "--model", "model.txt", "--group", "Q2", "--scores", "s.csv", "--means", *options
    )
    fit = pcafa.cfa(
        pcafa.read_table("data.csv"), MODEL, estimator=found["estimator"], missing=found["missing"]
    )
    assert_close(found["fit"]["chi_square"], fit.fit_statistics.chi_square, 1e-6)
    assert f"χ²(51) = {fit.fit_statistics.chi_square:.2f}" in found["top"]
    assert (found["page"].count("<img"), len(found["invariance"])) == (1, 4)
    assert {"support", "support mean"} < set(pd.read_csv("s.csv"))
    exec(found["code"], {})
    assert f"{found['invariance']['scalar']['chi_square']:.3f}" in capsys.readouterr().out


@pytest.mark.usefixtures("report")
@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--model", "model.txt", "-k", "2"], "--k does not go with --model"),
        (["--model", "absent.txt"], "no file absent.txt"),
        (["--model", "model.txt", "-o", "model.txt"], "never overwritten"),
        (["--estimator", "mlr"], "applies to a confirmatory --model"),
        (["--means"], "Name their file with --scores"),
        (["--weights", "Q2"], "cannot be the weights: it is text"),
        (["--levels", "low,high"], "--levels fits no column"),
        (["-o", "paper.pdf"], "cannot be paper.pdf"),
    ],
)
def test_what_is_refused(capsys, options, said):
    assert main(["report", "data.csv", *options]) == 1
    assert said in capsys.readouterr().err


@pytest.mark.slow
def test_a_word_file_has_real_tables_and_keeps_text_as_text(tmp_path):
    table = google_forms(WORDS)
    odd = "<w:b/> & {\\x} $5 \x07costs 100%"
    table.iloc[0, 3] = table.iloc[0, 3].replace("listens", odd)
    path, paper = save(table, tmp_path / "form.csv"), tmp_path / "paper.docx"
    assert main(["report", str(path), "-o", str(paper), "--method", "ml"]) == 0
    made = docx.Document(str(paper))
    rows = {row.cells[0].text: row.cells[1:] for row in made.tables[0].rows}
    cells = rows[f"My manager {odd} to what I have to say".replace("\x07", " ")]
    wanted = pcafa.fa(NUMBERS, 3, method="ml", rotation="oblimin").loadings.loc["Q3_1"]
    assert [cell.text.replace("\N{MINUS SIGN}", "-") for cell in cells[:3]] == [
        f"{value:z.2f}" for value in wanted
    ]
    assert [cell.paragraphs[0].runs[0].bold for cell in cells[:3]] == list(wanted > 0.4)
    assert len(made.inline_shapes) == 6
    assert any("factor analysis by maximum likelihood" in each.text for each in made.paragraphs)


def test_a_solutions_table(items):
    fit = pcafa.fa(items.filter(regex="[NE]"), 2, rotation="oblimin")
    table = fit.table(labels={"N1": "angry_a lot & 100% <b>"})
    assert "".join(name[0] for name in table.index[1:10]) == "NNNNEEEEE"
    assert_close(table.loc["E2"], [*fit.loadings.loc["E2"], fit.communalities["E2"]], 1e-8)
    assert table.loc["Correlation with F2", "F1"] == fit.phi.F1.F2
    first = f"{fit.loadings.F1.N1:.2f}"
    assert (
        rf"angry\_a lot \& 100\% \textless{{}}b\textgreater{{}} & \textbf{{{first}}}"
        in table.to_latex()
    )
    assert "&lt;b&gt;" in table._repr_html_()
    assert f"{first}*" in repr(table)
    assert "before rotation" in fit.rotate("none").table().attrs["caption"]


def test_a_tiny_group_is_left_out_of_the_comparison_alone(report, capsys):
    table = pcafa.read_table("data.csv").reset_index(drop=True).drop(columns="Q1")
    table["site"] = ["Other"] * 4 + ["North", "South"] * 197
    figures = report(table, "--model", "model.txt", "--group", "site")
    assert figures["n"] == 398
    assert "left out of that: 'Other'" in figures["top"]
    assert "Across North and South" in capsys.readouterr().out
