"""Where another method would suit ratings better, the user's own command with that changed."""

from pathlib import Path

from pcafa.methods.extraction import most_factors
from pcafa.output.flags import report_command
from pcafa.report.analysis import Analysis
from pcafa.report.confirmation import Confirmation
from pcafa.report.document import Text
from pcafa.report.preparation import Prepared
from pcafa.report.settings import Settings
from pcafa.samples.estimators import MOST_CATEGORIES

FEW_POINTS = 5
MOST_POINTS_FOR_WLSMV = 7


def _command(path: Path, settings: Settings, changes: dict[str, str]) -> Text:
    options = {**settings.typed, **changes}
    if options.get("missing") == "em" and {"polychoric", "wlsmv"} & set(changes.values()):
        options["missing"] = "pairwise"  # their way to keep the rows with gaps
    return Text(report_command(path, options), "command")


def _points(prepared: Prepared) -> list[float]:
    return [high - low + 1 for low, high in prepared.limits.values()]


def _are_all_ordinal(prepared: Prepared, most: int) -> bool:
    points = _points(prepared)
    return len(points) == prepared.rows.shape[1] and max(points) <= most


def on_exploring(analysis: Analysis) -> list[Text]:
    prepared = analysis.prepared
    settings = analysis.settings
    if not prepared.are_ratings or analysis.screen is None or analysis.fitted is None:
        return []
    if settings.unscaled or analysis.is_abridged:  # neither allows the methods below
        return []
    reasons = []
    changes = {}
    least_k = settings.k if isinstance(settings.k, int) else 1
    if not settings.fits_a_model and least_k <= most_factors(prepared.rows.shape[1]):
        reasons.append(
            "If they are meant to measure hidden traits, common factors suit better than components"
        )
        changes["method"] = "minres"
    points = _points(prepared)
    why = ""
    if min(points) <= FEW_POINTS:
        why = f"A scale of only {min(points):.0f} points is coarse"
    elif len(analysis.screen.skewed) >= len(points) / 4:
        why = "Many are lopsided"
    if why and settings.correlation == "pearson" and _are_all_ordinal(prepared, MOST_CATEGORIES):
        reasons.append(f"{why}, which weakens Pearson correlations, so polychoric ones suit better")
        changes["correlation"] = "polychoric"
    if not reasons:
        return []
    said = f"These are ratings. {'. '.join(reasons)}. For that, run:"
    return [Text(said), _command(analysis.path, settings, changes)]


def on_confirming(found: Confirmation) -> list[Text]:
    if not found.prepared.are_ratings or found.settings.estimator != "ml":
        return []
    estimator = "wlsmv" if _are_all_ordinal(found.prepared, MOST_POINTS_FOR_WLSMV) else "mlr"
    said = (
        "These are ratings, and maximum likelihood takes them to be normal. To allow for that, run:"
    )
    return [Text(said), _command(found.path, found.settings, {"estimator": estimator})]
