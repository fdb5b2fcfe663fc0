from itertools import combinations

import numpy as np
import pytest
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

import pcafa
from tests.references import MODELS, table
from tests.report.test_paper import simulated


def questionnaire(extra="", **options):
    return pcafa.cfa(table("items"), MODELS["five"] + extra, **options)


FITS = {
    "correlated": lambda: questionnaire("\nN1 ~~ N2\nE =~ N4"),
    "three factors": lambda: pcafa.cfa(*simulated(3)[:2]),
    "ten factors": lambda: pcafa.cfa(*simulated(10)[:2]),
    "unrotated": lambda: pcafa.pca(table("pupils").drop(columns="school"), 3),
    "second-order": lambda: questionnaire("\ng =~ A + C + E + N + O"),
    "bifactor": lambda: questionnaire(f"\ng =~ {'+'.join(table('items'))}", orthogonal=True),
    "omega": lambda: pcafa.omega(table("pupils").drop(columns="school")),
    "exploratory": lambda: pcafa.fa(table("items"), 5, rotation="oblimin"),
    "components": lambda: pcafa.pca(
        table("items").add_prefix("$a long question about "), 5, rotation="varimax"
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", FITS)
def test_twenty_five_items_are_legible(kind):
    fit = FITS[kind]()
    ax = pcafa.plot.path(fit)
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert min(text.get_fontsize() for text in ax.texts) >= 9
    assert max(ax.figure.get_size_inches()) < 8.5
    shown = {text.get_text().lstrip("\N{MINUS SIGN}") for text in ax.texts}
    assert {f"{value:.2f}" for value in fit.loadings.abs().max(axis=1)} <= shown


def figures(ax):
    return [text for text in ax.texts if text.get_bbox_patch()]


def value(text):
    return float(text.get_text().replace("\N{MINUS SIGN}", "-"))


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kind for kind in FITS if kind != "ten factors"])
def test_one_arrow_runs_through_each_figure(kind):
    ax = pcafa.plot.path(FITS[kind]())
    ax.figure.canvas.draw()
    arrows = [patch for patch in ax.patches if isinstance(patch, FancyArrowPatch)]
    paths = [ax.transData.transform_path(arrow.get_path()) for arrow in arrows]
    lines = [path.to_polygons(closed_only=False)[0] for path in paths]
    assert len(arrows) == len(figures(ax))
    for text in figures(ax):
        box = text.get_window_extent()
        met = [Path(line).intersects_bbox(box, filled=False) for line in lines]
        assert sum(met) == 1, text
        is_dashed = arrows[met.index(True)].get_linestyle() != "-"
        assert is_dashed == (value(text) < 0)


@pytest.mark.slow
def test_each_of_45_correlations_stands_where_its_factors_lines_meet():
    fit = FITS["ten factors"]()
    ax = pcafa.plot.path(fit)
    at = {text.get_position(): value(text) for text in figures(ax)}
    for (i, first), (j, second) in combinations(enumerate(ax.lines), 2):
        (place,) = set(map(tuple, first.get_xydata())) & set(map(tuple, second.get_xydata()))
        assert at[place] == np.round(fit.phi.iloc[i, j], 2)
    assert len(ax.lines) == 10


@pytest.mark.parametrize("kind", ["second-order", "bifactor"])
def test_a_part_has_its_items_and_the_factors_that_reach_them(kind):
    fit = FITS[kind]()
    ax = pcafa.plot.path(fit, items=["A1", "A2", "N3"])
    words = {text.get_text().split()[0] for text in ax.texts if text.get_text()[0].isalpha()}
    assert words - {"unique"} == {"A1", "A2", "N3", "A", "N", "g"}
    with pytest.raises(pcafa.InputError, match="has no 'Z9'"):
        pcafa.plot.path(fit, items=["A1", "Z9"])
