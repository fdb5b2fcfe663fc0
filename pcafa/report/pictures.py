"""A report's plots, as images to embed."""

import io
import warnings
from collections.abc import Callable
from dataclasses import replace

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from pcafa import plot
from pcafa.confirmatory.solution import Confirmatory
from pcafa.files.cells.layout import distinct
from pcafa.methods.components import pca
from pcafa.methods.solution import Solution
from pcafa.plot.theme import LOOK, are_long, axes, wrapped
from pcafa.report.analysis import Analysis
from pcafa.report.document import Picture
from pcafa.report.preparation import row_names
from pcafa.report.text.sentences import kind
from pcafa.samples.correlation import Correlation
from pcafa.support.structure import sorted_order

DPI = 130
MOST_NAMED = 20  # rows
NARROW = 5.0  # inches, at which text of 10 points can still be read on a phone


def _picture(draw: Callable[[], object], caption: str) -> Picture:
    # A name in a script that the font lacks is drawn as boxes. The tables beside it have it right.
    with mpl.rc_context(LOOK), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently|constrained_layout")
        draw()
        plt.savefig(image := io.BytesIO(), format="png", dpi=DPI, bbox_inches="tight")
        plt.close()
    png = image.getvalue()
    width = int.from_bytes(png[16:20]) / DPI  # from its header
    return Picture(png, width, caption, is_dense=width > 1.1 * NARROW)


def _narrowed(ax: Axes, width: float) -> Axes:
    figure = plt.gcf()
    figure.set_figwidth(min(figure.get_figwidth(), width))
    return ax


def path_diagram(fit: Confirmatory) -> Picture:
    caption = "The model, with standardised estimates. Dashed lines are negative."
    return _picture(lambda: plot.path(fit), caption)


def _correlations(worded: Correlation, order: "pd.Index[str] | None") -> Picture:
    if order is None:
        return _picture(
            lambda: plot.correlations(worded),
            "The correlations, ordered so that variables which correlate, either way, are near.",
        )
    return _picture(
        lambda: plot.correlations(worded.selected(list(order)), order=False),
        "The correlations, in the order of the table of loadings.",
    )


def pictures(analysis: Analysis, threshold: float) -> dict[str, Picture]:
    worded = analysis.correlation.renamed(
        distinct(list(analysis.prepared.titles.values()), has_header=True)
    )
    made = {"scree": _scree(analysis)}
    if analysis.fitted is None:
        return made | {"correlations": _correlations(worded, None)}
    fit = analysis.fitted.solution
    named = replace(fit, spectrum=replace(fit.spectrum, correlation=worded))
    loadings = analysis.fitted.loadings.set_axis(list(worded.names))
    order = sorted_order(loadings)
    made["correlations"] = _correlations(worded, order)
    made["communalities"] = _picture(
        lambda: _narrowed(plot.communalities(named, threshold=threshold), NARROW),
        "The share of each variable that is represented, weakest first (40 at most).",
    )
    width = max(NARROW, 1.7 + 0.45 * fit.k + (2 if are_long(worded.names) else 0))
    made["loadings"] = _picture(
        lambda: _narrowed(plot.heat_map(loadings.loc[order], label="Loading"), width),
        "The loadings, in the order of the table.",
    )
    if fit.k < 2:
        return made
    caption = (
        "The loadings on the first two columns. A variable with a short arrow loads little on both."
    )
    if fit.rotation and fit.rotation.oblique:
        caption += " The axes are drawn at right angles, although the columns may correlate."
    shortest = 0.3 if len(worded.names) > 10 else 0
    made["circle"] = _picture(
        lambda: plot.circle(fit, axes(None, NARROW, 4.3), shortest=shortest), caption
    )
    if not analysis.reading.is_matrix:
        made["scores"] = _scores(analysis, fit)
    return made


def _scree(analysis: Analysis) -> Picture:
    values = analysis.eigenvalues
    noise = analysis.retention["parallel_analysis"].table["cut_off"]
    shown: Solution | pd.Series[float]
    if analysis.is_wide:  # without the zeros, or Kaiser's line
        shown = values[values > 0]
        noise = noise[values > 0]
    else:
        shown = pca(analysis.correlation, 1, scale=not analysis.settings.unscaled)
    return _picture(
        lambda: plot.scree(shown, axes(None, NARROW, 3.3), against={"noise (95%)": noise}),
        "The eigenvalues (30 at most). Parallel analysis stops at the first one below noise.",
    )


def _scores(analysis: Analysis, fit: Solution) -> Picture:
    rows = analysis.prepared.analysed
    if not analysis.is_wide:
        rows = rows[analysis.scores.iloc[:, :2].notna().all(axis=1)]
    groups = analysis.prepared.groups
    caption = f"The rows on the first two {kind(analysis)}s."
    if groups is not None:
        groups = groups[rows.index]
        caption += " Any ellipse would hold 95% of a group with normal scores."

    def draw() -> Axes:
        ax = plot.scores(fit, rows, axes(None, NARROW, 4.2), groups=groups)
        if analysis.is_wide and len(rows) <= MOST_NAMED:
            points = fit.scores(rows).iloc[:, :2].dropna()
            names = wrapped(row_names(analysis.prepared)[points.index], width=16, lines=1)
            plot.label_points(ax, points.to_numpy(), names)
        return ax

    return _picture(draw, caption)


def wide_pictures(analysis: Analysis) -> dict[str, Picture]:
    made = {"scree": _scree(analysis)}
    fit = analysis.solution
    rows = analysis.prepared.analysed
    if fit is None:
        return made
    plane = fit
    if fit.k == 1 and (analysis.eigenvalues > 0).sum() > 1:  # a plane shows more than a line
        plane = pca(analysis.correlation, 2, scale=not analysis.settings.unscaled)
    if plane.k > 1:
        made["scores"] = _scores(analysis, plane)
    if fit.k > 2:
        made["grid"] = _picture(
            lambda: plot.score_grid(fit, rows, groups=analysis.prepared.groups),
            "The rows on each plane of the first components.",
        )
    made["leading"] = _picture(
        lambda: _narrowed(plot.leading_variables(fit), NARROW),
        "The largest loadings on the first component.",
    )
    if found := analysis.outliers:
        named = replace(
            found, table=found.table.rename(index=row_names(analysis.prepared).to_dict())
        )
        made["outliers"] = _picture(
            lambda: plot.outliers(named, axes(None, NARROW, 4)),
            "Each row's T² and Q, on square-root scales, with the limits dashed.",
        )
    return made
