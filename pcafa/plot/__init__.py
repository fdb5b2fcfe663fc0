"""Plots. Each draws on the matplotlib `Axes` it is given, or on new ones, and returns them."""

from pcafa.plot.bars import communalities, contributions, leading_variables
from pcafa.plot.clouds import score_grid, scores
from pcafa.plot.curves import cumulative_variance, min_communality, scree
from pcafa.plot.labels import label_lines, label_points
from pcafa.plot.maps import correlations, cos2, heat_map, loadings, rotation
from pcafa.plot.paths import path
from pcafa.plot.planes import arrows, biplot, circle
from pcafa.plot.screens import loading_curves, outliers
from pcafa.plot.theme import style

__all__ = [
    "arrows",
    "biplot",
    "circle",
    "communalities",
    "contributions",
    "correlations",
    "cos2",
    "cumulative_variance",
    "heat_map",
    "label_lines",
    "label_points",
    "leading_variables",
    "loading_curves",
    "loadings",
    "min_communality",
    "outliers",
    "path",
    "rotation",
    "score_grid",
    "scores",
    "scree",
    "style",
]
