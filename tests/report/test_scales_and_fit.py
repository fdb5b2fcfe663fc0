"""A report's reliabilities, scores and verdicts mean what they say."""

import html
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2

import pcafa
from pcafa.report import pictures
from pcafa.report.analysis import analyse
from pcafa.report.pictures import pictures as draw_all
from pcafa.report.settings import Settings
from pcafa.support.wording import abridged
from tests.helpers import ROOT, assert_close, punch_holes, simulated
from tests.report.conftest import MODEL


def table_of(found, caption):
    """As a frame of text, by the names of its rows."""
    table = found["page"].split(f"</b> {caption}")[1].split("</table>")[0]
    rows = [
        [html.unescape(re.sub("<.*?>", "", cell)) for cell in re.findall("<t[dh].*?</t[dh]>", row)]
        for row in table.split("<tr>")[1:]
    ]
    return pd.DataFrame(rows[1:], columns=rows[0]).set_index(rows[0][0])


def standardised_alpha(matrix):
    mean = np.abs(matrix.to_numpy())[np.triu_indices(p := len(matrix), 1)].mean()
    return p * mean / (1 + (p - 1) * mean)


def test_columns_in_different_units_get_a_standardised_alpha(report, rows):
    found = report(rows)
    for scale in found["scales"].values():
        assert_close(scale["alpha"], standardised_alpha(rows[scale["items"]].corr()))
    assert found["top"].count("standardised \N{GREEK SMALL LETTER ALPHA}") == 2


def test_so_does_a_printed_matrix(report):
    shutil.copy(ROOT / "tests/cases/models/printed_matrix.csv", "data.csv")
    found = report(None, "--n", "320")
    matrix = pcafa.read_table("data.csv")
    assert len(found["scales"]) == 3
    for scale in found["scales"].values():
        assert_close(scale["alpha"], standardised_alpha(matrix.loc[scale["items"], scale["items"]]))
    exec(found["code"], {})


def test_omega_under_a_model_allows_for_its_correlated_residuals(report, items):
    Path("model.txt").write_text("n =~ N1 + N2 + N3 + N4 + N5; N1 ~~ N2", encoding="utf-8")
    found = report(items, "--model", "model.txt")
    rows = pd.DataFrame(found["parameters"])
    common = rows.query("op == '=~'")["estimate"].sum() ** 2
    own = rows.query("op == '~~' and lhs != 'n'")
    unique = (own["estimate"] * np.where(own["lhs"] == own["rhs"], 1, 2)).sum()
    assert_close(found["scales"]["n"]["omega"], common / (common + unique), 1e-6)


@pytest.mark.slow
def test_a_codebook_key_that_opposes_the_factor_is_obeyed_and_named(report):
    book = pcafa.codebook("data.csv").set_index("column")
    book.loc[["Q3_1", "Q3_3", "Q3_5", "Q3_7"], "scale"] = "neglect"
    book.loc[["Q3_1", "Q3_3", "Q3_7"], "reverse"] = "yes"
    book.loc[["Q4_1", "Q4_2", "Q4_3"], "scale"] = "short"
    book.to_csv("book.csv")
    found = report(None, "--model", "model.txt", "--codebook", "book.csv")
    assert "key for 'neglect' runs against the factor 'support'" in found["top"]
    fit = pcafa.cfa(pcafa.read_table("data.csv"), MODEL, missing="em")
    assert_close(found["scales"]["neglect"]["omega"], fit.omega["support"], 1e-6)
    assert found["scales"]["short"]["omega"] is None
    exec(found["code"], {})


@pytest.mark.slow
@pytest.mark.parametrize("options", [["-k", "2"], ["--model", "model.txt"]])
def test_who_answered_none_of_a_scale_has_no_score_on_it(report, rows, options):
    Path("model.txt").write_text("f =~ a + b + c; g =~ d + e + f0", encoding="utf-8")
    rows = rows.rename(columns={"f": "f0"})
    rows.loc[0, ["a", "b", "c"]] = np.nan
    rows.loc[1, ["a", "b"]] = np.nan
    found = report(rows, "--scores", "s.csv", *options)
    scores = pd.read_csv("s.csv").drop(columns="row")
    skipped = next(name for name, scale in found["scales"].items() if "a" in scale["items"])
    assert scores.isna().sum().to_dict() == {name: int(name == skipped) for name in scores}
    assert np.isnan(scores[skipped][0])
    exec(found["code"], names := {})
    assert_close(names["scores"].fillna(9), scores.fillna(9), 1e-6)


def test_the_tables_agree_when_rows_with_gaps_are_left_out(report, items):
    table = punch_holes(items.filter(regex="[NC]").head(300), 0.05)
    found = report(table, "--missing", "listwise", "--scores", "s.csv", "--means")
    shown = table_of(found, "Item statistics").rename(lambda name: name.removesuffix(" (R)"))
    complete = table.dropna()[shown.index]
    assert_close(shown["Mean"].astype(float), complete.mean(), 0.005)
    assert_close(shown["SD"].astype(float), complete.std(), 0.005)
    assert set(pd.read_csv("s.csv").drop(columns="row").count()) == {len(complete)}


def test_item_means_are_weighted(report, items):
    table = items.filter(regex="[NC]").head(300)
    weights = table["N1"] + np.linspace(0, 1, 300)
    shown = table_of(report(table.assign(w=weights), "--weights", "w"), "Item statistics")
    assert_close(float(shown["Mean"]["N1"]), np.average(table["N1"], weights=weights), 0.005)


def test_the_pasted_test_belongs_together_and_the_corrected_one_decides(report):
    rng = np.random.default_rng(0)
    model = "one =~ " + " + ".join("abcdefghijklmnop")
    for _ in range(100):  # the first sample on which the two p-values disagree
        table = simulated(rng, 45, 16, 1).set_axis([*"abcdefghijklmnop"], axis=1)
        statistics = pcafa.cfa(table, model).fit_statistics
        if 0.001 < statistics.pvalue < 0.05 < statistics.pvalue_corrected:
            break
    Path("model.txt").write_text(model, encoding="utf-8")
    found = report(table, "--model", "model.txt")
    pattern = r"χ²\((\d+)\) = (\S+), p = (\S+) \(with a small-sample correction, p = (\S+)\)"
    df, statistic, plain, corrected = map(float, re.search(pattern, found["top"]).groups())
    assert_close(plain, chi2.sf(statistic, df), 6e-4)
    assert plain < 0.05 < corrected
    assert "is not rejected" in found["top"]


@pytest.mark.slow
def test_a_good_fit_is_said_and_the_scaling_is_named(report):
    assert "the model fits well: χ²(33)" in report(None, "--method", "ml")["top"]
    Path("model.txt").write_text(MODEL.replace("=~ ", "=~ 1*"), encoding="utf-8")
    marked = report(None, "--model", "model.txt")
    assert "fits well" in marked["top"]
    assert "takes its scale from a fixed loading" in marked["page"]
    assert report(None, "--model", "model.txt", "--std-lv")["fit"]["df"] == marked["fit"]["df"] + 3


@pytest.mark.slow
def test_ratings_get_no_advice_that_is_meant_for_measurements(report, items):
    found = report((items.head(500) - 2).clip(1, 4), "-k", "3")
    assert "Skewness is beyond" in found["page"]
    assert not re.search("51%|logarithm|It would take", found["page"])
    assert len(re.findall(r"'[A-Z]\d' \([\d.]+%\)", found["top"])) <= 5
    rules = " ".join(table_of(found, "What each rule keeps").index)
    assert not re.search("Half|Explained|communality|consensus|of factors", rules)
    rules = " ".join(table_of(report(None, "--method", "ml"), "What each rule keeps").index)
    assert "consensus" in rules
    assert not re.search("Half|Explained|communality|stick|Cross", rules)


@pytest.mark.slow
def test_the_heat_maps_have_the_order_of_the_table(tmp_path, items, monkeypatch):
    def names_down_the_side(draw, caption):
        return [text.get_text() for text in draw().get_yticklabels()]

    items.to_csv(path := tmp_path / "items.csv", index=False)
    analysis = analyse(path, Settings(k=5, method="minres"))
    monkeypatch.setattr(pictures, "_picture", names_down_the_side)
    drawn = draw_all(analysis, 0.3)
    order = list(analysis.solution.table().index[:25])
    assert drawn["loadings"] == [order]
    assert drawn["correlations"] == order
    assert [item for scale in analysis.scales for item in scale.items] == order


def test_long_names_keep_what_tells_them_apart():
    names = [
        f"plasma_concentration_of_{metal}_measured_after_fasting_on_day_{day}_in_mg_per_litre"
        for metal in ("zinc", "iron")
        for day in (1, 28)
    ]
    short = abridged(names, 32)
    assert max(map(len, short)) <= 32
    assert [re.findall(r"zinc|iron|\d+", name) for name in short] == [
        re.findall(r"zinc|iron|\d+", name) for name in names
    ]
