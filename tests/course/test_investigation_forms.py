"""Answers as students type them, and what the notebook says about each."""

import numpy as np
import pandas as pd
import pytest

from pcafa.course.investigation import AnswerSheet
from pcafa.support.errors import InputError

COLUMNS = ["gym_minutes", "spa_spend", "no_museums", "keep_active"]
DATA = pd.DataFrame(1, range(300), COLUMNS).assign(season="summer")
TWO_GROUPS = "gym_minutes, keep_active; no_museums, spa_spend"
FIRST, SECOND = ["keep_active", "gym_minutes"], ["spa_spend", "no_museums"]
LABELS = dict.fromkeys(FIRST, "F1") | dict.fromkeys(SECOND, "F2")

SPELLINGS = [
    ("model", "factors", ["Factors", " FA ", "common factors.", "factor analysis", ["factors"]]),
    ("model", "components", ["PCA", "Principal  Components", "component"]),
    ("flaw", "none", ["None", "nothing", "No flaw"]),
    ("flaw", "skew", ["Skewed", '"skew"', "SKEW"]),
    ("harm", "c", ["C", " c ", "(c)", "c.", ["c"], "Option C"]),
    ("k", "3", [3, 3.0, "3", " 3 ", "Three", np.int64(3), [3], "k = 3", "3 factors", np.array(3)]),
    ("k", "0", [0, "0", "none", "zero", 0.0]),
    ("k", "10", [10, "10", 10.0]),
    ("sure", "70%", [70, 0.7, "70%", "70 %", "0.7", "0,7", ".7", "70 per cent", np.float64(0.7)]),
    ("sure", "100%", [1, 100, 1.0, "100%"]),
    ("sure", "1%", ["1%", 0.01]),
    (
        "sure",
        "2: 70%, 3: 30%",
        [
            {2: 70, 3: 30},
            {3: 0.3, 2: 0.7},
            {"2": "70%", "3": "30%"},
            "2: 70%, 3: 30%",
            "{2:70,3:30}",
            "2=0.7 and 3=0.3",
            pd.Series({2: 0.7, 3: 0.3}),
        ],
    ),
    ("where", "none", ["none", "None", [], "N/A", ["none"]]),
    ("where", "r042", ["r042", "R42", 42, "row 42", ["r042"], pd.Index(["r042"])]),
    ("where", "season", ["Season", " season ", {"season"}]),
    (
        "where",
        "gym_minutes, spa_spend",
        [("spa_spend", "gym_minutes"), "Spa spend and gym minutes", "gym_minutes spa_spend"],
    ),
    ("groups", "none", ["none", "None", [], {}, [[]]]),
    ("groups", "gym_minutes, keep_active", [FIRST, [FIRST], "keep_active, gym_minutes"]),
    (
        "groups",
        TWO_GROUPS,
        [
            [FIRST, SECOND],
            (set(FIRST), np.array(SECOND), []),
            str([FIRST, SECOND]),
            ["Keep_Active, gym minutes", "spa_spend,no_museums"],
            "sport: keep_active, gym_minutes\nrest: spa_spend and no_museums\n",
            {"sport": FIRST, "rest": SECOND},
            {"keep_active": FIRST, "spa_spend": SECOND},
            LABELS,
            pd.Series(LABELS),
            pd.Series(LABELS, dtype="category"),
        ],
    ),
    ("groups", "gym_minutes, keep_active", [dict.fromkeys(FIRST, 1) | {"spa_spend": None}]),
]


@pytest.mark.parametrize(("question", "meaning", "spellings"), SPELLINGS)
def test_every_spelling_is_read_as_the_same_answer(question, meaning, spellings, capsys):
    for spelling in [*spellings, meaning]:
        sheet = AnswerSheet(DATA)
        sheet[question] = spelling
        assert sheet[question] == meaning, spelling
        assert capsys.readouterr().out == f"Read as: {meaning}\n"


@pytest.mark.parametrize(
    "given", [[3.5, 2.25, 1.0], "3.5, 2.25, 1", pd.Series([1, 2.25, 3.5]), "[3.5  2.25 1.  ]"]
)
def test_eigenvalues_may_be_text_or_in_either_order(given):
    sheet = AnswerSheet(DATA)
    sheet["eigenvalues"] = given
    assert list(sheet["eigenvalues"]) == [3.5, 2.25, 1]


@pytest.mark.parametrize(
    ("question", "answer", "told"),
    [
        ("model", "both", "components, factors"),
        ("flaw", ["skew", "outlier"], "one of these words"),
        ("harm", "z", "from a to u"),
        ("harm", "a, b", "one letter"),
        ("harm", 3, "one letter"),
        ("k", "2 or 3", "one whole number"),
        ("k", 2.5, "one whole number"),
        ("k", -1, "one whole number"),
        ("k", True, "one whole number"),
        ("sure", 170, "from 0 to 100"),
        ("sure", float("nan"), "from 0 to 100"),
        ("sure", "quite", "from 0 to 100"),
        ("sure", {2: 70, 3: 70}, "add up to 140"),
        ("sure", {2: 150, 3: -50}, "Give shares"),
        ("where", "spa_spnd", "Did you mean 'spa_spend'"),
        ("where", "r999", "not a name"),
        ("groups", [FIRST, FIRST[:1]], "one group only: keep_active"),
        ("groups", [["season"]], "not a name"),
        ("groups", DATA, "a list of columns"),
        ("groups", 3, "a list of columns"),
        ("groups", "spa_spend, gym_minutes: keep_active", "label"),
        ("eigenvalues", [1, 2], "three numbers"),
        ("eigenvalues", DATA, "three numbers"),
    ],
)
def test_an_answer_that_cannot_be_marked_is_reported_at_once(question, answer, told, capsys):
    sheet = AnswerSheet(DATA)
    sheet[question] = answer
    said = capsys.readouterr().out
    assert said.startswith("That cannot be marked.")
    assert told in said
    assert isinstance(sheet[question], InputError)


def test_one_figure_is_spelt_out_and_again_when_k_changes(capsys):
    sheet = AnswerSheet(DATA)
    sheet.update(k=2, sure=55)
    assert "your shares are 1: 22.5%, 2: 55%, 3: 22.5%" in capsys.readouterr().out
    sheet["k"] = 0
    assert "your shares are 0: 55%, 1: 45%" in capsys.readouterr().out


def test_groups_keep_the_order_in_which_they_were_given():
    sheet = AnswerSheet(DATA)
    sheet["groups"] = [SECOND, FIRST]
    assert sheet["groups"] == "no_museums, spa_spend; gym_minutes, keep_active"


def test_a_blank_is_left_blank_and_a_mistyped_question_is_named(capsys):
    sheet = AnswerSheet(DATA)
    sheet["k"] = None
    sheet["flaws"] = "skew"
    assert sheet == {"k": None}
    assert capsys.readouterr().out.startswith("There is no question 'flaws'")
