"""Each sentence of the report, on the data that would make a careless one false."""

import html
import json
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.command.main import main
from pcafa.report import numbers
from tests.helpers import assert_close, case, punch_holes, simulated


class Report(NamedTuple):
    text: str
    top: str
    code: str
    figures: dict


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pcafa.report.pictures.pictures", lambda *_: {})

    def report(table, *options):
        table = pcafa.datasets.load(table) if isinstance(table, str) else table
        table.to_csv("data.csv", index=False)
        assert main(["report", "data.csv", "-o", "r.html", "--json", "r.json", *options]) == 0
        page = Path("r.html").read_text(encoding="utf-8").split("</h1>")[1]
        text, top = (
            " ".join(html.unescape(re.sub("<[^>]+>", " ", part)).split())
            for part in (page, page.split("<h2>")[0])
        )
        code = html.unescape(re.search("<code>(.*)</code>", page, re.DOTALL)[1])
        return Report(text, top, code, json.loads(Path("r.json").read_text()))

    return report


@pytest.fixture
def noise():
    return simulated(np.random.default_rng(0), 200, 8, 0)


@pytest.mark.slow
def test_totals_are_set_aside_with_their_equations(report):
    found = report(case("subscale_totals"))
    assert "3 columns were set aside as following from others: A = q1 + q3 + q5;" in found.top
    assert_close(found.figures["eigenvalues"][:2], [2.046, 1.806], 5e-4)
    assert found.figures["k"] == 2
    assert report(case("totals_and_gaps")).figures["columns"] == list("abcd")


def test_a_rule_that_keeps_nothing_does_not_speak_for_the_others(report):
    top = report("yacht", "--k", "velicer_map").top
    assert top.startswith("By Velicer's MAP, no component is kept")
    assert "3 components stand out from noise" in top
    assert "nothing to reduce" not in top


def test_noise_is_not_headed_as_a_finding(report, noise):
    top = report(noise, "--k", "kaiser").top
    assert top.startswith("This may all be chance")
    assert "Bartlett's test cannot tell" in top


def test_more_components_than_beat_noise(report, rows):
    assert "some components may be noise: parallel analysis keeps 2" in report(rows, "-k", "4").top
    assert "noise" not in report(rows, "-k", "2").top


@pytest.mark.slow
def test_a_poor_fit_is_at_the_top(report, rows):
    assert "fits poorly: the RMSEA is 0.8" in report("yields", "--method", "minres", "-k", "2").top
    assert "poorly:" not in report(rows, "--method", "minres").top
    optional = report(case("optional_item"), "--method", "ml", "-k", "1")
    assert "fits poorly" in optional.top
    assert "chance" not in optional.text
    assert optional.figures["n"] == 600


def test_a_heywood_case_has_one_set_of_figures(report):
    found = report("yacht", "--method", "minres", "--k", "parallel_factors")
    held = pd.Series(found.figures["communalities"])
    assert_close((pd.DataFrame(found.figures["unrotated_loadings"]) ** 2).sum(), held)
    assert_close(found.figures["variance"]["F3"]["cumulative"], held.mean())
    assert f"hold {held.mean():.0%}" in found.top
    assert f"A communality of {held.max():.3f} is impossible" in found.top


def test_listwise_deletion_counts_the_rows_that_were_analysed(report):
    found = report("questionnaire", "--missing", "listwise")
    assert "25 variables in 2,436 rows were analysed" in found.text
    assert "'O5' (30%)" not in found.text


def test_empty_rows_are_not_said_to_be_kept(report, rows):
    holed = punch_holes(rows, 0.05)
    holed.iloc[[3, 9]] = np.nan
    found = report(holed.assign(who=[f"p{i}" for i in range(300)]))
    assert "of the 298 rows with values. Those rows were kept" in found.top
    assert list(found.figures["rows_left_out"]) == ["5", "11"]


@pytest.mark.parametrize(
    ("value", "shown"), [(0.7996, "0.7996"), (0.8, "0.80"), (0.8004, "0.8004"), (0.77, "0.77")]
)
def test_a_figure_is_never_rounded_on_to_its_limit(value, shown):
    assert numbers.beside(value, [0.7, 0.8]) == shown


def test_shares_and_p_values_likewise():
    assert [numbers.per_cent(share, 0.3) for share in (0.296, 0.998, 0.42)] == [
        "29.6%",
        "99.8%",
        "42%",
    ]
    assert numbers.p_beside(0.04996, 0.05) == "p = .04996"


def test_a_low_kmo_is_not_explained_by_one_cause(report, rows):
    near_total = rows.sum(axis=1) / 100 + rows.a + rows.d + rows.f
    blur = np.random.default_rng(0).normal(0, 0.03, 300)
    found = report(rows.assign(x=near_total + blur))
    assert "below the 0.5" in found.top
    assert "when others nearly determine some column" in found.text
    assert "always 0.5" in report(rows[["a", "b"]]).text


def test_cells_to_check_are_quoted_from_the_file(report, rows):
    rows.loc[7, "a"] = 50123.5
    found = report(rows.assign(tiny=rows.b**2 * 1e-9), "--log", "a")
    assert "9 a 50123.5" in found.text
    assert f"{(rows.b**2 * 1e-9).mean():#.3g}" in found.text
    assert "may help 'a'" not in found.text


@pytest.mark.slow
def test_factor_methods_take_the_consensus_and_show_its_neighbours(report):
    bank = pcafa.datasets.bank_features(pcafa.datasets.load("bank"))
    assert report(bank).figures["k"] == 3
    found = report(bank, "--method", "minres")
    assert (found.figures["k"], list(found.figures["neighbours"])) == (4, ["3", "5"])
    assert "disagree" in found.top
    assert "With k = 5" in found.text


def test_a_wide_table_with_gaps_is_analysed_pair_by_pair(report):
    found = report(punch_holes(simulated(np.random.default_rng(0), 30, 40, 2), 0.01))
    assert (found.figures["missing"], found.figures["k"]) == ("pairwise", 2)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::pcafa.PcafaWarning")
@pytest.mark.parametrize("method", ["pca", "principal", "ml"])
@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--missing", "pairwise", "--rotation", "promax"],
        ["--missing", "listwise", "--log", "N1,total", "--rotation", "none"],
        ["--correlation", "polychoric", "--group", "side", "--exclude", "C5"],
        ["--correlation", "spearman", "--na", "6", "-k", "1"],
        ["--correlation", "mcd", "--columns", "N1,N2,N3,N4,fixed"],
    ],
    ids=" ".join,
)
def test_the_code_gives_every_figure(report, items, capsys, method, options):
    table = punch_holes(items.filter(regex="[NC]").head(200), 0.02)
    table = table.assign(total=table.filter(like="N").sum(axis=1, skipna=False), fixed=1, side="x")
    found = report(table, "--method", method, "--scores", "s.csv", *options)
    exec(found.code, names := {})
    printed, figures, fit = capsys.readouterr().out, found.figures, names["fit"]
    assert_close(fit.loadings, pd.DataFrame(figures["loadings"]).T)
    assert_close(names["scores"], pd.read_csv("s.csv")[fit.loadings.columns].dropna())
    assert names["rules"].table["k"].dropna().to_dict().items() <= figures["retention"].items()
    assert f"KMO = {figures['kmo']['overall']:.3f}" in printed
    assert not figures["bartlett"] or f"{figures['bartlett']['statistic']:,.1f}" in printed
    shown = {*re.findall(r"-?\d+\.\d{3}\b", found.text.split("Methods")[0].replace(",", ""))}
    numbers_printed = np.array(re.findall(r"-?\d+\.?\d*", printed.replace(",", "")), dtype=float)
    assert [x for x in shown if np.abs(numbers_printed - float(x)).min() > 5.1e-4] == []
    assert not re.search(r"\bnan\b|approximate", found.text, re.IGNORECASE)


def test_a_poor_fit_is_named_without_a_test_too(report, items):
    found = report(
        items.filter(regex="[NC]").head(300),
        "--method",
        "ml",
        "-k",
        "1",
        "--correlation",
        "spearman",
    )
    assert "fits poorly: the RMSR is" in found.top


@pytest.mark.slow
def test_a_sparse_column_is_named_and_a_rare_yes_is_no_typing_error(report):
    assert "Few of the 600 rows have a value in 'q12' (30)" in report(case("optional_item")).top
    assert "typing errors" not in report(case("rare_items")).text


def test_a_copied_column_keeps_its_negative_numbers(report, rows):
    report(rows, "--exclude", "c", "--keep", "c", "--scores", "s.csv")
    assert_close(pd.read_csv("s.csv")["c"], rows.c)
