"""How far following through goes, and what a wrong answer is told."""

import html
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.course.answers import encode
from pcafa.course.judging import UNEXPLAINED, judge
from pcafa.course.topics.following import HINT_FOR_K
from tests.course import test_factors_topic as on_factors
from tests.course.test_assignments import (
    STORED,
    after_a_slip,
    data_in,
    gradebook,
    hand_in,
    page_of,
)
from tests.course.test_no_work_is_lost import assign, graded, here  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::pcafa.PcafaWarning")


def student(name="ann", folder="class"):
    place = Path(folder, name).resolve()
    return place, pd.read_csv(data_in(place), index_col="id")


def note():
    return gradebook(Path("class/_grades"))["ann"]["note"]


def told(name="ann", folder="class"):
    return html.unescape(page_of(Path(folder), name))


@pytest.mark.parametrize(
    ("count", "total"),
    [
        (lambda p: p, 6),
        (lambda p: p - 1, 6),
        (lambda p: p // 2 + 1, 6),
        (lambda p: p // 2, 9),
        (lambda p: 1, 7),
    ],
    ids=["all", "all but one", "over half", "half", "one"],
)
def test_following_stops_at_a_count_that_defeats_the_task(count, total):
    assign("class")
    place, data = student()
    hand_in(place, lambda _: after_a_slip(data, k=count(data.shape[1] - 1)))
    assert graded("class") == {"ann": ("graded", str(total))}
    assert ("No follow-through" in told()) == (total < 9)
    assert ("defeats the task" in note()) == (total < 9)
    assert "skipped" not in note()


@pytest.mark.slow
def test_following_stops_at_too_many_factors():
    assign("class", "id\nann\n", "--topic", "factors")
    place, data = student()
    first = data[data["sample"] == 1].drop(columns=["sample", on_factors.solve(data)["stray"]])
    k = first.shape[1] // 2 + 1
    pattern = pcafa.fa(first, k, correlation="polychoric", rotation="oblimin").loadings
    hand_in_answers(place, on_factors.solve(data) | {"k": k, "loadings": pattern})
    graded("class")
    assert gradebook(Path("class/_grades"))["ann"]["q4_loadings"] == "0"
    assert "No follow-through" in told()


def hand_in_answers(place, answers):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(place)
        pcafa.save_answers(place.name, next(place.glob("*.ipynb")).stem, answers)


def without_cleaning(data, answers, k=None):
    """The row and the skewed column are rightly named, and then left as they are."""
    table = data.drop(columns=answers["redundant"])
    fit = pcafa.pca(table, k or answers["k"], rotation="varimax")
    later = {"eigenvalues": fit.eigenvalues[:3], "communalities": fit.communalities}
    return answers | later | {"kmo": pcafa.kmo(table).overall, "k": fit.k, "loadings": fit.loadings}


BOTH = "the mistyped row is still in the table. It looks as if the logarithm was not taken."


@pytest.mark.parametrize("release", [None, "0.1.0", "0.3.0"])
def test_two_slips_are_both_told_under_any_key(release):
    if release:
        shutil.unpack_archive(STORED / f"folder-{release}.zip")
    else:
        assign("week3", "id\n007\n")
    place, data = student("007", "week3")
    hand_in(place, lambda answers: without_cleaning(data, answers))
    assert graded("week3") == {"007": ("graded", "7")}
    assert told("007", "week3").count(BOTH) == 4


def test_slips_are_told_after_a_wrong_count_too():
    assign("class")
    place, data = student()
    hand_in(place, lambda answers: without_cleaning(data, answers, k=answers["k"] + 1))
    graded("class")
    assert told().count(BOTH) == 4


@pytest.mark.slow
def test_two_slips_on_factors_are_both_told():
    assign("class", "id\nann\n", "--topic", "factors")
    place, data = student()
    right = on_factors.solve(data)
    first = data[data["sample"] == 1].drop(columns="sample")
    fit = pcafa.fa(first, right["k"], rotation="oblimin")
    hand_in_answers(place, right | {"eigenvalues": fit.eigenvalues[:3], "loadings": fit.loadings})
    graded("class")
    assert told().count("still in the table. It looks as if the ratings were treated") == 2


def test_a_slip_of_form_is_told_with_one_of_method_from_the_key_alone():
    mistakes = [("not_scaled", encode([0.912, 0.317, 0.158]))]
    message = judge(
        encode([91.2, 31.7, 15.8]), encode([0.7, 0.6, 0.5]), mistakes, decimals=3
    ).message
    assert "not scaled" in message
    assert "per cent" in message
    unrelated = encode([0.41, 0.23, 0.87])
    assert judge(unrelated, encode([0.7, 0.6, 0.5]), mistakes, decimals=3).message == UNEXPLAINED


def test_a_wrong_count_gets_one_hint_whichever_way_it_errs():
    assign("class")
    place, _ = student()
    pages = []
    for step in (-1, 1):
        hand_in(place, lambda answers, step=step: answers | {"k": answers["k"] + step})
        graded("class")
        pages.append(told())
        shutil.rmtree("class/_grades")
    assert f"That is not right. {HINT_FOR_K}" in pages[0]
    assert pages[0] == pages[1]


def test_another_weeks_file_is_named_as_that(capsys):
    assign("week2")
    assign("class", "id\nann\nbo\n")
    hand_in(student("bo")[0])
    old = hand_in(student(folder="week2")[0])
    shutil.copy(old, "class/ann")
    assert graded("class")["ann"] == ("other_assignment", "")
    named = f"another assignment, '{old.name.split('-answers')[0]}'"
    assert named in told()
    assert named in capsys.readouterr().out


def skipping(data, answers, steps):
    """Right working on a table that lacks these steps of the cleaning."""
    if "redundant" not in steps:
        data = data.drop(columns=answers["redundant"])
    if "outlier" not in steps:
        data = data.drop(answers["outlier"])
    if "skewed" not in steps:
        data = data.assign(**{answers["skewed"]: np.log(data[answers["skewed"]])})
    fit = pcafa.pca(data, pcafa.parallel_analysis(data).k, rotation="varimax")
    return answers | {
        "kmo": None if "redundant" in steps else pcafa.kmo(data).overall,
        "eigenvalues": fit.eigenvalues[:3],
        "k": fit.k,
        "communalities": fit.communalities,
        "loadings": fit.loadings,
    }


@pytest.mark.parametrize(
    ("steps", "blank", "total", "cause"),
    [
        (["redundant"], [], 9, "q1 (the redundant column)"),
        (["outlier"], [], 9, "q2 (the mistyped row)"),
        (["skewed"], [], 9, "q3 (the skewed column)"),
        (["skewed"], ["skewed"], 8, "q3 (the skewed column)"),
        (["redundant", "outlier", "skewed"], [], 4, "q1 (the redundant column), q2"),
        (["redundant", "outlier", "skewed"], ["redundant", "outlier", "skewed"], 1, "q1"),
    ],
)
def test_a_skipped_step_is_charged_once_unless_all_are_skipped(steps, blank, total, cause):
    assign("class")
    place, data = student()
    hand_in(place, lambda answers: skipping(data, answers, steps) | dict.fromkeys(blank))
    assert graded("class") == {"ann": ("graded", str(total))}
    assert f"skipped the step of {cause}" in note()


def test_a_skipped_step_excuses_no_other_error():
    assign("class")
    place, data = student()

    def work(answers):
        answers = skipping(data, answers, ["skewed"])
        return answers | {"loadings": answers["loadings"] * 0.9}

    hand_in(place, work)
    assert graded("class") == {"ann": ("graded", "7")}


@pytest.mark.slow
def test_a_stray_item_that_is_named_and_kept_is_charged_once():
    assign("class", "id\nann\n", "--topic", "factors")
    place, data = student()
    right = on_factors.solve(data)
    first = data[data["sample"] == 1].drop(columns="sample")
    fit = pcafa.fa(first, right["k"], correlation="polychoric", rotation="oblimin")
    hand_in_answers(place, right | {"eigenvalues": fit.eigenvalues[:3], "loadings": fit.loadings})
    assert graded("class") == {"ann": ("graded", "9")}
    assert "skipped the step of q1 (the stray item)" in note()


def test_rounding_too_far_is_told_on_saving_and_in_the_gradebook(capsys):
    assign("class")
    place, data = student()
    exact = after_a_slip(data)
    hand_in(
        place,
        lambda a: (
            a
            | {
                "eigenvalues": exact["eigenvalues"].round(2),
                "loadings": exact["loadings"].T.round(2),
            }
        ),
    )
    warned = [line for line in capsys.readouterr().out.splitlines() if "looks rounded" in line]
    assert [line.split(":")[0].strip() for line in warned] == ["eigenvalues", "loadings"]
    graded("class")
    assert note() == "rounded too far in q5 and q8"
