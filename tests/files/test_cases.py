"""Invented files, each of a kind that invites a wrong guess."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

import pcafa
from tests.helpers import ROOT, assert_close

CASES = ROOT / "tests" / "cases" / "files"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("bracketed_steps.csv", [2.480, 1.865]),
        ("labelled_99.csv", [2.316, 2.066]),
        ("labelled_99.sav", [2.316, 2.066]),
        ("copies_few_rows.csv", [10.337, 5.001]),
        ("display_order.csv", [2.350, 2.163]),
        ("checkboxes.csv", [2.386, 2.012]),
        ("sosci.csv", [2.388, 1.925]),
        ("limesurvey.csv", [2.301, 2.088]),
        ("numbered_both_ways.csv", [2.338, 2.002]),
        ("neither_slash.csv", [2.436, 2.129]),
    ],
)
def test_the_eigenvalues(run, name, wanted):
    assert_close(run.report(CASES / name)["eigenvalues"][:2], wanted, 5e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("three_items_in_words.csv", 100, 3),
        ("late_partial_rows.csv", 80, 8),
        ("question_named_status.csv", 200, 12),
        ("hash_heading.csv", 12, 4),
        ("previews.sav", 170, 8),
        ("mostly_tests.csv", 70, 8),
        ("items_named_sc.csv", 150, 8),
        ("items_named_id.csv", 200, 12),
        ("statements_as_headings.csv", 200, 12),
        ("skewed_and_reversed.csv", 100, 10),
        ("item_named_change.csv", 200, 6),
        ("one_label_fewer.sav", 80, 6),
        ("stata_missing_labels.dta", 120, 6),
        ("person_number.csv", 200, 8),
        ("month_and_year.sav", 120, 6),
    ],
)
def test_the_rows_and_columns(run, name, rows, columns):
    found = run.report(CASES / name)
    assert (found["rows"], len(found["columns"])) == (rows, columns)
    assert {"Score", "PERSON", "when", "status"}.isdisjoint(found["columns"])


@pytest.mark.parametrize("name", ["scale_without_zero", "counts", "skewed_0_to_10"])
def test_nothing_changes(run, name):
    plain = pd.read_csv(CASES / f"{name}.csv")
    assert run.report(CASES / f"{name}.csv")["columns"] == list(plain)
    assert_close(pcafa.read_table(CASES / f"{name}.csv"), plain)


@pytest.mark.parametrize(
    ("name", "answer", "value"),
    [
        ("none_is_an_answer.csv", "None", 1),
        ("unable_is_an_answer.csv", "3 = Unable to do", 3),
        ("unable_is_an_answer.sav", "1 = Unable to do", 1),
    ],
)
def test_an_answer_is_no_gap(name, answer, value):
    table = pcafa.read_table(CASES / name)
    assert table.notna().all(axis=None)
    assert table.attrs["codings"]["Q1"][answer] == value


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("none_among_counts", "None;1;2;3;4 or more"),
        ("less_than_one", "Less than 1;1;2;3;More than 3"),
        ("minutes_and_hours", "30 minutes;1 hour;2 hours;3 or more hours"),
        ("doubtful_order", "Rarely;Some of the time;Occasionally;Most of the time"),
        ("doubtful_order", "Rarely;Occasionally;Some of the time;Most of the time"),
    ],
)
def test_an_order_is_asked_for_with_every_answer_named(run, name, levels):
    said, order = run.refusal(CASES / f"{name}.csv"), levels.split(";")
    assert all(f"'{answer}'" in said for answer in order)
    assert not re.search(r"--na[ =]\S*None", said)
    words = pd.read_csv(CASES / f"{name}.csv", dtype=str, keep_default_na=False)
    assert_close(pcafa.read_table(CASES / f"{name}.csv", levels=levels), words.map(order.index) + 1)


def test_the_advice_on_codes_out_of_turn_gives_the_labels_order(run):
    path = CASES / "codes_out_of_turn.sav"
    advice = shlex.split(re.search(r"--levels '.*?'", run.refusal(path))[0])
    codes = pd.read_spss(path, convert_categoricals=False).filter(like="Q1_")
    wanted = np.linalg.eigvalsh(codes.replace({5: 3, 3: 4, 4: 5}).corr())[::-1]
    assert_close(run.report(path, *advice)["eigenvalues"], wanted)


def test_values_below_a_limit_are_named_and_can_be_substituted(run):
    said = run.refusal(CASES / "below_detection.csv")
    assert "'Pb', 'Cd' and 'Ni', some cells are below a limit" in said
    assert "--na" not in said
    advice = re.search(r"--below-limit [\d.]*\d", said)[0].split()
    found = run.report(CASES / "below_detection.csv", *advice)
    assert_close(found["eigenvalues"][:2], [2.416, 1.711], 5e-4)


def test_a_code_on_sliders_is_a_gap(run):
    assert run.report(CASES / "sliders_minus_99.csv")["gaps"] == {"-99": 32}
    assert "no answer: -99 (32 cells)" in run.said


def test_a_ceiling_hides_no_scale(run):
    found = run.report(CASES / "satisfied.csv")
    assert len(found["columns"]) == 10
    assert sorted(round(scale["alpha"], 2) for scale in found["scales"].values()) == [0.77, 0.82]


def test_an_inferred_range_is_said_and_can_be_declared(run):
    path, options = CASES / "nobody_ticked_7.csv", ("--scores", "s.csv", "--means")
    run.report(path, *options)
    assert "inferred from the answers: 1 to 6" in run.said
    assert 3.75 in pd.read_csv("s.csv").iloc[0].tolist()
    pcafa.codebook(path).replace("1..6", "1..7").to_csv("book.csv", index=False)
    run.report(path, *options, "--codebook", "book.csv")
    assert "inferred" not in run.said
    assert 4.0 in pd.read_csv("s.csv").iloc[0].tolist()


def test_items_of_two_ranges_are_put_on_one(run, capsys):
    found = run.report(CASES / "two_ranges.csv", "--k", "1", "--scores", "s.csv", "--means")
    table = pd.read_csv(CASES / "two_ranges.csv").astype(float)
    table[["Q7", "Q8", "Q9"]] = 1 + 0.4 * table[["Q7", "Q8", "Q9"]]
    assert_close(pd.read_csv("s.csv").iloc[:, -1], table.mean(axis=1))
    assert "were put on one range with the rest, 1 to 5" in run.said
    alpha = pcafa.reliability(table).alpha
    assert_close(found["scales"]["PC1"]["alpha"], alpha)
    run.repeat(CASES)
    assert f"{alpha:.3f}" in capsys.readouterr().out
