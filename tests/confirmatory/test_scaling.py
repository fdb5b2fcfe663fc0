"""A text means what it means to lavaan. tools/references/model_texts.R stores lavaan's side."""

import json

import numpy as np
import pytest

import pcafa
from tests.helpers import ROOT, assert_close

STORED = ROOT / "tests" / "stored"
THEIRS = json.loads((STORED / "model_texts.json").read_text("utf-8"))["texts"]
TEXTS = dict(
    text.split("\n", 1) for text in (STORED / "model_texts.txt").read_text("utf-8").split("## ")[1:]
)
TWO = "t1 =~ a*x1 + b*x2 + c*x3; t2 =~ a*x4 + b*x5 + c*x6; x1 ~~ x4; x2 ~~ x5; x3 ~~ x6"


@pytest.fixture
def pupils():
    return pcafa.datasets.load("pupils").set_axis(
        ["school", *(f"x{j}" for j in range(1, 10))], axis=1
    )


def assert_same_test(fit, theirs):
    assert fit.fit_statistics.df == theirs["df"]
    assert_close(fit.fit_statistics.chi_square, theirs["chi_square"], 1e-5, 1e-4)


def estimates(fit):
    rows = fit.parameters
    return rows.estimate.set_axis(rows.lhs + " " + rows.op + " " + rows.rhs)


@pytest.mark.parametrize("name", TEXTS)
def test_a_text_has_lavaans_test(pupils, name):
    fit, theirs = pcafa.cfa(pupils, TEXTS[name]), THEIRS[name]
    assert_same_test(fit, theirs)
    ours = estimates(fit)
    if fit.scaling.startswith("Each factor's variance") and "*" not in TEXTS[name]:
        assert all(ours[f"{factor} ~~ {factor}"] == 1 for factor in fit.loadings)
    elif not fit.scaling.startswith("Each factor's variance"):
        for parameter, value in theirs["estimates"].items():
            turned = " ".join(parameter.split()[::-1])
            assert_close(ours.get(parameter, ours.get(turned)), value, 1e-4)


@pytest.mark.filterwarnings("ignore::pcafa.HeywoodWarning")
@pytest.mark.parametrize("name", [name for name in TEXTS if THEIRS[name]["ordinal"]])
def test_a_text_has_lavaans_test_for_ratings(pupils, name):
    marks = pupils.drop(columns="school")
    ratings = ((marks - marks.mean()) / marks.std()).apply(np.digitize, bins=[-0.8, 0, 1])
    assert_same_test(pcafa.cfa(ratings, TEXTS[name], estimator="wlsmv"), THEIRS[name]["ordinal"])


@pytest.mark.parametrize(
    ("text", "like", "unit"),
    [
        (
            "visual =~ NA*x1 + x2 + x3; textual =~ 1*x4 + x5 + x6",
            "one marker written out",
            "visual",
        ),
        ("f =~ x1 + x2 + x3; g =~ 1*x4 + x5 + x6; f ~~ 1*f", "one marker written out", "f"),
        ("f =~ a*x4 + a*x5 + a*x6; f ~~ 1*f", "tau-equivalent on a unit variance", "f"),
        ("f =~ NA*x4 + a*x4 + a*x5 + a*x6", "tau-equivalent on a unit variance", "f"),
        (f"{TWO}; t1 ~~ 1*t1", "two occasions, equal loadings", "t1"),
        (f"{TWO}; t1 =~ NA*x1; t2 =~ NA*x4", "two occasions, equal loadings", "t1"),
    ],
)
def test_a_factor_gets_one_scale_and_not_none_or_two(pupils, text, like, unit):
    fit = pcafa.cfa(pupils, text)
    assert_same_test(fit, THEIRS[like])
    assert estimates(fit)[f"{unit} ~~ {unit}"] == 1


def test_std_lv_fixes_every_variance(pupils):
    text = TEXTS["tau-equivalent by ones"]
    fit = pcafa.cfa(pupils, text, std_lv=True)
    assert fit.scaling == "Each factor's variance is fixed at 1."
    assert fit.fit_statistics.df == THEIRS["tau-equivalent by ones"]["df"] + 1
    by_hand = pcafa.cfa(pupils, f"{text}textual ~~ 1*textual")
    assert_close(fit.fit_statistics.chi_square, by_hand.fit_statistics.chi_square)


@pytest.mark.parametrize("name", ["markers written out", "unit variances by hand"])
def test_the_scaling_does_not_change_invariance(pupils, name):
    plain = "\n".join(line for line in TEXTS[name].splitlines() if "~~" not in line)
    plain = plain.replace("1*", "").replace("NA*", "")
    ours, other = (pcafa.invariance(pupils, text, "school").table for text in (TEXTS[name], plain))
    assert_close(ours[["chi_square", "df"]], other[["chi_square", "df"]], 1e-5)


@pytest.mark.parametrize("estimator", ["ml", "wlsmv"])
@pytest.mark.parametrize("first", ["N1", "calm1"])
def test_a_factor_follows_its_first_item(items, estimator, first):
    rows = items.head(400).assign(calm1=7 - items.N2, calm2=7 - items.N3, calm3=7 - items.N4)
    names = list(dict.fromkeys([first, "N1", "calm1", "calm2", "calm3"]))
    fit = pcafa.cfa(rows, {"named": names}, estimator=estimator)
    assert fit.loadings.named[first] > 0.5
    assert fit.scores(rows).named.corr(rows[first]) > 0.5


def test_the_groups_follow_the_first_item(pupils):
    rows = pupils.assign(x5=-pupils.x5, x6=-pupils.x6)
    found = pcafa.invariance(rows, "f =~ x4 + x5 + x6 + x1", "school")
    for level in found.table.index:
        assert (found.parameters(level).query("op == '=~' and rhs == 'x4'").estimate > 0).all()
    gap = rows.groupby("school", sort=False, observed=True).x4.mean().diff().iloc[-1]
    assert found.parameters("scalar").query("op == '~1' and lhs == 'f'").estimate.iloc[1] * gap > 0
