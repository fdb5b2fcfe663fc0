"""How far following through goes, and what a wrong answer is told."""

import html
import shutil
from pathlib import Path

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
    assert graded("week3") == {"007": ("graded", "4")}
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
    assign("class")
    old = hand_in(student(folder="week2")[0])
    shutil.copy(old, "class/ann")
    assert graded("class") == {"ann": ("other_assignment", "")}
    named = f"another assignment, '{old.name.split('-answers')[0]}'"
    assert named in told()
    assert named in capsys.readouterr().out
