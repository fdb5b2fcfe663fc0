"""The decisions behind the report of a confirmatory model."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from pcafa.apps.report.preparation import Prepared, groups_of, prepare
from pcafa.apps.report.scales import Scale, declared_scales, find_scales
from pcafa.apps.report.settings import PCA, Settings
from pcafa.assessment.invariance import Invariance, invariance
from pcafa.files.cells.grids import read_text
from pcafa.inputs.correlation import Correlation
from pcafa.models.confirmatory.samples import ESTIMATORS
from pcafa.models.confirmatory.solution import Confirmatory, cfa
from pcafa.models.confirmatory.syntax import MEASURES, statements
from pcafa.support.errors import InputError, PcafaWarning
from pcafa.support.messages import Option


@dataclass(frozen=True)
class Confirmation:
    path: Path
    settings: Settings  # with every default filled in
    prepared: Prepared
    model: str
    fit: Confirmatory
    scales: tuple[Scale, ...]
    groups: Invariance | None
    small_groups: tuple[str, ...]  # left out of the comparison


def options_across_groups(settings: Settings) -> dict[str, str | None]:
    """Invariance is for continuous items, so ordered categories are taken as numbers there."""
    if settings.estimator != "wlsmv":
        return {"estimator": settings.estimator, "missing": settings.missing}
    return {
        "estimator": "mlr",
        "missing": "em" if settings.missing == "pairwise" else settings.missing,
    }


def confirm(path: Path, settings: Settings) -> Confirmation:
    assert settings.model is not None
    _refuse_exploratory(settings)
    said = statements(model := read_text(settings.model))
    factors = {row.lhs for row in said if row.op == MEASURES}
    names = [str(name) for row in said for name in (row.rhs, row.lhs) if name not in factors]
    if not factors:
        raise InputError(
            f'{settings.model.name} has no factor. Define one, as in "f =~ a + b + c".'
        )
    reading = replace(settings.reading, columns=list(dict.fromkeys(names)))
    estimator = settings.estimator or ("wlsmv" if settings.correlation == "polychoric" else "ml")
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        prepared, settings = prepare(path, replace(settings, reading=reading))
        rows, is_matrix = prepared.rows, prepared.reading.is_matrix
        for name in prepared.set_aside("constant"):
            raise InputError(f"The model names '{name}', which is constant. Take it out.")
        has_gaps = not is_matrix and bool(rows.isna().any(axis=None))
        missing = settings.missing or (ESTIMATORS[estimator].for_gaps if has_gaps else None)
        settings = replace(settings, estimator=estimator, missing=missing)
        data = Correlation.from_covariance(rows, settings.n) if is_matrix else rows
        fit = cfa(data, model, estimator=estimator, missing=missing, orthogonal=settings.orthogonal)
        groups, small = None, pd.Index([])
        if settings.group is not None:
            options = options_across_groups(settings)
            labels = groups_of(prepared, settings.group)
            small = (sizes := labels.value_counts())[sizes <= rows.shape[1]].index
            small = small if len(sizes) - len(small) > 1 else small[:0]
            groups = invariance(
                rows,
                model,
                labels.mask(labels.isin(small)),
                estimator=str(options["estimator"]),
                missing=options["missing"],
                orthogonal=settings.orthogonal,
            )
        scales = declared_scales(prepared, missing)
        if fit.converged and not scales:
            scales = find_scales(fit.loadings, prepared, missing, as_stated=True)
    return Confirmation(
        path, settings, prepared, model, fit, scales, groups, tuple(map(str, small))
    )


def _refuse_exploratory(settings: Settings) -> None:
    given = {
        "k": settings.k is not None,
        "method": settings.method not in (PCA, "ml"),
        "rotation": settings.rotation,
        "weights": settings.weights,
        "unscaled": settings.unscaled,
        "columns": settings.reading.columns,
        "exclude": settings.reading.exclude,
    }
    refused = [Option(name) for name in given if given[name]]
    if settings.correlation != "pearson" and (
        settings.correlation != "polychoric" or settings.estimator not in (None, "wlsmv")
    ):
        refused.append(Option("correlation", settings.correlation))
    if refused:
        raise InputError(refused[0], " does not go with ", Option("model"), ".", kind="option")
