import html
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.command.main import main
from tests.helpers import ROOT, assert_close, low_rank

GENES = ("--transpose", "--log1p", "--unscaled", "--k", "2")
GROUPS = ["ctl"] * 3 + ["trt"] * 3


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests" / "cases" / "genes_in_rows.csv", "data.csv")


def report(*options):
    outputs = ("-o", "r.html", "--json", "r.json", "--scores", "s.csv")
    assert main(["report", "data.csv", *outputs, *options]) == 0
    page, repeated = Path("r.html").read_text(encoding="utf-8"), {}
    exec(html.unescape(re.search("<code>(.*)</code>", page, re.DOTALL)[1]), repeated)
    scores = pd.read_csv("s.csv")
    assert_close(scores[repeated["scores"].columns], repeated["scores"], 1e-6)
    return page, json.loads(Path("r.json").read_text(encoding="utf-8")), scores


@pytest.mark.slow
def test_genes_in_rows_with_their_groups():
    Path("g.csv").write_text(
        "Samples\n\nName;Day;Arm\n"
        + "".join(f"{a.upper()}{i};{i};{a}\n" for i in (3, 1, 2, 4) for a in ("trt", "ctl"))
    )
    page, figures, scores = report(*GENES, "--groups", "g.csv", "--group", "arm")
    assert [round(v["share"], 3) for v in figures["variance"].values()] == [0.800, 0.155]
    assert (scores["sample"][0], scores["Arm"].tolist()) == ("ctl1", GROUPS)
    assert "gene5" in page.split("<nav")[0]
    assert "KMO" not in page
    assert "Bartlett" not in page


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["ctl1,a"], "has no row for 'ctl2'"),
        (["x,a", "y,b"], "holds the names"),
        (
            [f"{a}{i},{a}" for a in ("ctl", "trt") for i in (1, 2, 3)] + ["ctl1,trt"],
            "more than one",
        ),
        ([f"{a}{i},{a},{i}" for a in ("ctl", "trt") for i in (1, 2, 3)], "Choose one with --group"),
    ],
)
def test_a_bad_file_of_groups(lines, said, capsys):
    Path("g.csv").write_text("\n".join(lines))
    assert main(["report", "data.csv", *GENES, "--groups", "g.csv"]) != 0
    assert said in capsys.readouterr().err


def test_wavelengths_name_the_variables():
    spectra = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4)), columns=list("abcd"))
    spectra.set_axis(400 + 2.5 * np.arange(30)).rename_axis("nm").to_csv("data.csv")
    table = pcafa.read_table("data.csv", transpose=True)
    assert (list(table.index), list(table.columns[:2])) == (list("abcd"), ["400", "402.5"])
    assert_close(table, spectra.T)


@pytest.mark.slow
def test_thousands_of_columns_with_gaps_and_an_odd_row(capsys):
    rng = np.random.default_rng(0)
    rows = low_rank(rng, 2_500, 3)(30).round(3)
    rows[7, :20] += 8
    rows[rng.random(rows.shape) < 0.01], rows[:, 30] = np.nan, 1
    pd.DataFrame(rows, [f"<s{i}>" for i in range(30)]).add_prefix("g").to_csv("data.csv")
    page, figures, _ = report()
    assert (figures["k"], figures["rotation"], len(figures["columns"])) == (3, None, 2_499)
    assert re.search(r"Standing out by T² or Q: [^.]*&lt;s7&gt;", page)
    assert "were predicted from 5 components" in page
    assert len(page) < 10**6
    assert main(["report", "data.csv", "--method", "ml"]) != 0
    assert "allows 1,000 columns" in capsys.readouterr().err


def test_too_many_columns_and_negative_counts_are_refused(capsys):
    Path("data.csv").write_text("\n".join([",".join(["1"] * 100_020)] * 3))
    assert main(["report", "data.csv"]) != 0
    assert "limit is 100,000" in capsys.readouterr().err
    Path("data.csv").write_text("a,b,c\n1.5,2,3\n0,-1,2\n4,4,9\n2,7,1\n")
    assert main(["report", "data.csv", "--log1p"]) != 0
    assert "'b' holds -1" in capsys.readouterr().err


@pytest.mark.parametrize("axis", [np.linspace(900, 1700, 150), np.arange(4000, 400, -24)])
def test_wavelengths_are_a_header(axis):
    spectra = np.random.default_rng(0).normal(size=(12, 150)).cumsum(axis=1)
    table = pd.DataFrame(spectra, [f"S{i}" for i in range(12)], axis.round(1))
    table.rename_axis("sample").to_csv("data.csv")
    assert_close(pcafa.read_table("data.csv"), spectra)


@pytest.mark.slow
def test_a_line_may_be_longer_than_the_longest_cell():
    rows = np.random.default_rng(0).normal(size=(4, 8_000))
    pd.DataFrame(rows).add_prefix("g").to_csv("data.csv", index=False)
    assert_close(pcafa.read_table("data.csv"), rows)


def test_groups_of_the_columns_suggest_transposing(capsys):
    Path("g.csv").write_text("\n".join(f"{a}{i},{a}" for a in ("ctl", "trt") for i in (1, 2, 3)))
    assert main(["report", "data.csv", "--groups", "g.csv"]) != 0
    assert "add --transpose" in capsys.readouterr().err


@pytest.mark.slow
def test_a_sample_that_was_entered_twice_is_named():
    pd.read_csv("data.csv").eval("again = trt2").to_csv("data.csv", index=False)
    assert "all were analysed: trt2 = again." in report(*GENES)[0]
