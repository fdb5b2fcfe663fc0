from itertools import combinations, pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from seaborn.utils import relative_luminance

import pcafa
from pcafa import plot
from pcafa.plot.maps import heat_map
from tests.exports import NUMBERS, STATEMENTS, google_forms
from tests.helpers import assert_close

PLOTS = {
    "correlations": lambda fit, rows, ax: plot.correlations(rows, ax),
    "scree": lambda fit, rows, ax: plot.scree(fit, ax),
    "cumulative": lambda fit, rows, ax: plot.cumulative_variance(fit, ax),
    "minimum": lambda fit, rows, ax: plot.min_communality(pcafa.min_communality(rows), ax),
    "circle": lambda fit, rows, ax: plot.circle(fit, ax),
    "cos2": lambda fit, rows, ax: plot.cos2(fit, ax),
    "contributions": lambda fit, rows, ax: plot.contributions(fit, ax),
    "communalities": lambda fit, rows, ax: plot.communalities(fit, ax),
    "scores": lambda fit, rows, ax: plot.scores(fit, rows, ax, groups=rows.index % 3),
    "biplot": lambda fit, rows, ax: plot.biplot(fit, rows, ax),
    "loadings": lambda fit, rows, ax: plot.loadings(fit, ax),
    "leading": lambda fit, rows, ax: plot.leading_variables(fit, ax),
    "curves": lambda fit, rows, ax: plot.loading_curves(fit, ax),
    "outliers": lambda fit, rows, ax: plot.outliers(pcafa.outliers(fit, rows), ax),
    "rotation": lambda fit, rows, ax: plot.rotation(fit.rotate("promax"), ax),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_uses_its_axes_and_takes_names_as_text(rows, name):
    odd = rows.set_axis([r"$\bad{$", "$5 to $10", "<script>", "_hidden", "x" * 300, 7], axis=1)
    _, ax = plt.subplots()
    assert PLOTS[name](pcafa.pca(odd, 2), odd, ax) is ax
    ax.figure.canvas.draw()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["circle", "biplot", "correlations", "rotation", "cos2"])
@pytest.mark.parametrize("p", [13, 25])
def test_every_variable_is_named_and_no_names_overlap(items, name, p):
    rows = items if p == 25 else pcafa.datasets.bank_features(pcafa.datasets.load("bank"))
    ax = PLOTS[name](pcafa.pca(rows, 4), rows, None)
    ax.figure.canvas.draw()
    texts = [text for text in [*ax.texts, *ax.get_yticklabels()] if text.get_text() in rows]
    assert len(texts) == p
    boxes = [text.get_window_extent() for text in texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_planes_have_equal_scales_and_state_their_shares(rows):
    fit = pcafa.pca(rows, 3)
    ax = plot.scores(fit, rows, plane=(1, 3))
    assert ax.get_aspect() == 1
    assert ax.get_ylabel() == f"PC3 ({fit.variance.share.PC3:.1%} of the variance)"
    assert_close(ax.collections[0].get_offsets(), fit.scores(rows)[["PC1", "PC3"]])
    with pytest.raises(ValueError, match="plane must be"):
        plot.circle(fit, plane=(1, 4))


def test_an_ellipse_holds_95_per_cent_of_a_normal_group(weather):
    simulated = pcafa.pca(weather, 3).simulate(4000)
    ax = plot.scores(pcafa.pca(weather, 2), simulated, groups=np.zeros(4000))
    points = ax.transData.transform(ax.collections[1].get_offsets())
    assert abs(ax.patches[0].contains_points(points, radius=0).mean() - 0.95) < 0.012


@pytest.mark.slow
def test_long_questions_keep_the_words_that_tell_them_apart():
    rows = google_forms(NUMBERS).iloc[:, 3:-1]
    rows = rows[1:].set_axis(rows.iloc[0], axis=1).astype(float)
    fit = pcafa.pca(rows, 3, rotation="varimax")
    for draw in (
        pcafa.plot.loadings,
        pcafa.plot.communalities,
        pcafa.plot.path,
        pcafa.plot.contributions,
        pcafa.plot.circle,
        lambda _: pcafa.plot.correlations(rows),
    ):
        ax = draw(fit)
        ax.figure.canvas.draw()
        shown = " ".join(
            " ".join(text.get_text().split()) for text in [*ax.texts, *ax.get_yticklabels()]
        )
        assert all(statement in shown for statement in STATEMENTS)
        boxes = [text.get_window_extent() for text in ax.get_yticklabels() if ax.axison]
        assert not any(a.overlaps(b) for a, b in pairwise(boxes))


def test_a_grid_has_every_plane_of_the_scores(rows):
    fit = pcafa.pca(rows, 3)
    figure, scores = plot.score_grid(fit, rows), fit.scores(rows).to_numpy()
    for ax, plane in zip(figure.axes, ([0, 1], [0, 2], [1, 2]), strict=True):
        assert_close(ax.collections[0].get_offsets(), scores[:, plane])


@pytest.mark.parametrize("name", ["istanbul", "houses"])
def test_the_names_of_bundled_arrows_stand_in_the_order_of_the_arrows(name):
    data = pcafa.datasets.load(name)
    ax = plot.circle(fit := pcafa.pca(data, 2))
    ax.figure.canvas.draw()
    tips = fit.loadings[fit.loadings.PC1 > 0.7]
    heights = {text.get_text(): text.get_position()[1] for text in ax.texts}
    by_angle = (tips.PC2 / tips.PC1).sort_values().index.tolist()
    assert len(by_angle) >= 4
    assert sorted(by_angle, key=heights.get) == by_angle


def test_a_biplot_names_the_same_arrows_as_the_circle():
    rows = pcafa.datasets.bank_features(pcafa.datasets.load("bank"))
    fit = pcafa.pca(rows, 3)
    for ax in plot.circle(fit, shortest=0.45), plot.biplot(fit, rows, shortest=0.45):
        named = {text.get_text() for text in ax.texts}
        assert set(rows) - named == {"utilization", "missed", "log_loan"}


def test_a_grid_has_one_scale_and_a_legend_for_every_kind_of_cell_line():
    lines = pcafa.datasets.load("cell_lines")
    rows, kinds = lines.select_dtypes("number"), lines.select_dtypes(exclude="number").iloc[:, -1]
    figure = plot.score_grid(pcafa.pca(rows, 3), rows, groups=kinds.mask(kinds.index < 2))
    assert len({limits for ax in figure.axes for limits in (ax.get_xlim(), ax.get_ylim())}) == 1
    named = [text.get_text() for text in figure.legends[0].get_texts()]
    assert named == [*sorted(set(kinds)), "the rest"]
    assert len(figure.axes[0].patches) == (kinds[2:].value_counts() >= 5).sum() < kinds.nunique()


def test_the_scree_of_a_wide_table_stops_at_its_rank():
    ax = plot.scree(pcafa.pca(np.random.default_rng(0).normal(size=(8, 300)), 2))
    assert (len(ax.lines[0].get_xdata()), ax.get_xlabel()) == (7, "Component")
    assert_close(ax.lines[1].get_ydata(), 1)


@pytest.mark.parametrize("signed", [True, False])
def test_a_heat_maps_digits_stand_out_on_every_colour(signed):
    table = pd.DataFrame(np.linspace(-1, 1, 200).reshape(20, 10))
    ax = heat_map(table, signed=signed)
    grounds = relative_luminance(ax.collections[0].to_rgba(table.to_numpy().ravel())) + 0.05
    inks = relative_luminance([text.get_color() for text in ax.texts]) + 0.05
    assert np.maximum(grounds / inks, inks / grounds).min() >= 4.5  # WCAG's level AA
