"""Every plot on every kind of result."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa import plot
from tests.helpers import assert_close

PUPILS = pcafa.datasets.load("pupils")
TESTS = PUPILS.drop(columns="school")
RATINGS = TESTS.apply(lambda column: pd.qcut(column, 4, labels=False, duplicates="drop"))
NAMES = list(TESTS)
MODEL = {"visual": NAMES[:3], "verbal": NAMES[3:6], "speed": NAMES[6:]}
MAKERS = {
    "pca": lambda: pcafa.pca(TESTS, 3),
    "unscaled": lambda: pcafa.pca(TESTS, 3, scale=False),
    "rotated": lambda: pcafa.fa(TESTS, 3, rotation="oblimin"),
    "one factor": lambda: pcafa.cfa(TESTS, {"g": NAMES}),
    "second-order": lambda: pcafa.cfa(TESTS, MODEL | {"g": list(MODEL)}),
    "bifactor": lambda: pcafa.cfa(
        TESTS, {"g": NAMES, "verbal": NAMES[3:6], "speed": NAMES[6:]}, orthogonal=True
    ),
    "wlsmv": lambda: pcafa.cfa(RATINGS, MODEL, estimator="wlsmv"),
    "omega": lambda: pcafa.omega(TESTS),
    "retention": lambda: pcafa.retention(TESTS, progress=False),
    "parallel": lambda: result("retention")["parallel_analysis"],
    "of factors": lambda: result("retention")["parallel_factors"],
    "map": lambda: result("retention")["velicer_map"],
}
PLANES = {"pca", "unscaled", "rotated", "second-order", "bifactor", "wlsmv"}
FITS = PLANES | {"one factor"}
TAKES = {
    "biplot": PLANES,
    "circle": PLANES | {"omega"},
    "communalities": FITS | {"omega"},
    "contributions": {"pca", "unscaled"},
    "correlations": FITS,
    "cos2": {"pca", "unscaled"},
    "cumulative_variance": FITS | {"retention", "parallel"},
    "heat_map": set(),
    "leading_variables": FITS | {"omega"},
    "loading_curves": FITS | {"omega"},
    "loadings": FITS | {"omega"},
    "min_communality": {"retention"},
    "outliers": set(),
    "path": FITS | {"omega"},
    "rotation": {"rotated"},
    "score_grid": PLANES,
    "scores": PLANES,
    "scree": FITS | {"retention", "parallel", "of factors"},
}


@cache
def result(kind):
    return MAKERS[kind]()


def curves(ax):
    return {line.get_label(): line for line in ax.lines}


def test_no_plot_is_left_out():
    assert set(plot.__all__) - set(TAKES) == {"arrows", "label_lines", "label_points", "style"}


@pytest.mark.slow
@pytest.mark.parametrize("name", TAKES)
def test_a_plot_draws_a_result_or_says_what_it_takes(name):
    for kind in MAKERS:
        arguments = [result(kind)]
        if name in ("scores", "score_grid", "biplot"):
            arguments.append(RATINGS if kind == "wlsmv" else TESTS)
        if kind in TAKES[name]:
            assert getattr(plot, name)(*arguments).figure.axes[0].get_children()
        else:
            with pytest.raises(pcafa.InputError, match="This plot takes"):
                getattr(plot, name)(*arguments)


def test_fixed_zeros_are_blank_and_second_order_loadings_come_below():
    fit = result("second-order")
    ax = plot.loadings(fit)
    cells = ax.collections[0].get_array().reshape(10, 3)
    assert (cells.mask[:9] == (fit.loadings.loc[fit.order] == 0)).all(axis=None)
    assert_close(cells[9].data, fit.higher_loadings["g"])
    assert len(ax.texts) == 12
    assert len(plot.leading_variables(fit).patches) == 3
    assert {text.get_text() for text in plot.circle(fit).texts} == {"", *NAMES[:6]}


def test_a_rule_brings_its_cut_offs_and_any_eigenvalues_of_its_own():
    for kind, has_its_own in ("parallel", False), ("of factors", True):
        choice = result(kind)
        drawn = curves(plot.scree(result("rotated"), against=choice))
        assert_close(drawn["cut-off of the rule (keeps 3)"].get_ydata(), choice.table["cut_off"])
        assert ("the data, as the rule has them" in drawn) == has_its_own
    assert_close(drawn["the data, as the rule has them"].get_ydata(), choice.table["eigenvalue"])
    drawn = curves(plot.scree(result("pca"), against={"MAP": result("map")}))
    assert_close(drawn["MAP (keeps 2)"].get_xdata(), 2.5)
    with pytest.raises(pcafa.InputError, match="against takes"):
        plot.scree(result("pca"), against=result("omega"))


def test_the_line_of_explained_variance_is_at_its_own_threshold():
    ax = plot.cumulative_variance(pcafa.explained_variance(TESTS, 0.9))
    assert_close(ax.lines[1].get_ydata(), 0.9)


@pytest.mark.parametrize("kind", ["pca", "unscaled", "rotated"])
def test_a_supplementary_copy_of_a_variable_lies_on_its_arrow(kind):
    fit = result(kind)
    extra = pd.DataFrame({"copy": TESTS["capitals"], "school": PUPILS["school"]})
    ax = plot.circle(fit, plane=(1, 3), supplementary=pcafa.supplementary(fit, TESTS, extra))
    (dashed,) = (
        text
        for text in ax.texts
        if not text.get_text() and text.arrow_patch.get_linestyle() == "--"
    )
    assert_close(dashed.xy, fit.standardised_loadings.loc["capitals"].iloc[[0, 2]])
    assert "copy" in [text.get_text() for text in ax.texts]
    with pytest.raises(pcafa.InputError, match="Only a numeric"):
        plot.circle(fit, supplementary=pcafa.supplementary(fit, TESTS, PUPILS["school"]))


def test_rows_are_named_at_their_scores():
    fit = result("pca")
    scores = fit.scores(TESTS).iloc[:, :2]
    names = pd.Series(None, TESTS.index[::-1], dtype=object)
    names[7] = r"$\bad{$"
    ax = plot.scores(fit, TESTS, names=names)
    (text,) = ax.texts
    assert_close(text.get_position(), scores.loc[7])
    ax.figure.canvas.draw()
    named = {int(text.get_text()) for text in plot.scores(fit, TESTS, names=True).texts}
    assert named == set((scores**2).sum(axis=1).nlargest(30).index)
    with pytest.raises(pcafa.InputError, match="one name for each of the 301 rows"):
        plot.scores(fit, TESTS, names=["a", "b"])


def test_correlations_are_estimated_as_in_pca():
    rows = RATINGS.mask(np.eye(*RATINGS.shape, dtype=bool))
    weights = 1 + np.arange(len(rows)) % 3
    options = {"correlation": "polychoric", "missing": "pairwise", "weights": weights}
    cells = plot.correlations(rows, order=False, **options).collections[0].get_array()
    assert_close(cells.reshape(9, 9).data, pcafa.pca(rows, 1, **options).correlation.matrix)
