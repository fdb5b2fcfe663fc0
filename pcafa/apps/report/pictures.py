"""A report's plots, as images to embed."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import NamedTuple

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from pcafa import plot
from pcafa.apps.report.analysis import Analysis
from pcafa.models.components import pca
from pcafa.plot.theme import LOOK
from pcafa.reading.cells import as_text


class Picture(NamedTuple):
    source: str
    caption: str


def _picture(draw: Callable[[], Axes], caption: str) -> Picture:
    # A name in a script that the font lacks is drawn as boxes. The tables beside it have it right.
    with mpl.rc_context(LOOK), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently|constrained_layout")
        draw()
        plt.savefig(image := io.BytesIO(), format="png", dpi=110, bbox_inches="tight")
        plt.close()
    return Picture("data:image/png;base64," + base64.b64encode(image.getvalue()).decode(), caption)


def pictures(analysis: Analysis, threshold: float) -> dict[str, Picture]:
    estimate, fit, rules = analysis.correlation, analysis.solution, analysis.retention
    noise = {"noise (95%)": rules["parallel_analysis"].table["cut_off"]}
    made = {
        "correlations": _picture(
            lambda: plot.correlations(estimate),
            "The correlations, ordered so that variables which correlate, either way, are near.",
        ),
        "scree": _picture(
            lambda: plot.scree(pca(estimate, 1), against=noise),
            "The eigenvalues (30 at most). Parallel analysis stops at the first one below noise.",
        ),
    }
    if fit is None:
        return made
    made["communalities"] = _picture(
        lambda: plot.communalities(fit, threshold=threshold),
        "The share of each variable that is represented, weakest first (40 at most).",
    )
    made["loadings"] = _picture(
        lambda: plot.rotation(fit) if fit.rotation else plot.loadings(fit),
        "The loadings, with the variables grouped by their strongest column.",
    )
    if fit.k < 2:
        return made
    made["circle"] = _picture(
        lambda: plot.circle(fit, shortest=0.3 * (len(estimate.matrix) > 10)),
        "The loadings on the first two columns. A variable with a short arrow loads little on both."
        + " The axes are drawn at right angles, although the columns may correlate."
        * bool(fit.rotation and fit.rotation.oblique),
    )
    if not analysis.reading.is_matrix:
        group, rows = analysis.settings.group, analysis.prepared.rows
        groups = analysis.reading.labels[group].map(as_text).replace("", None) if group else None
        made["scores"] = _picture(
            lambda: plot.scores(fit, rows, groups=groups),
            "The rows on the first two columns."
            + (
                f" An ellipse would hold 95% of a '{group}' group with normal scores."
                if group
                else ""
            ),
        )
    return made
