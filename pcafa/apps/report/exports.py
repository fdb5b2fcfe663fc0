"""The three outputs of a report: the page, the figures as JSON, and the scores."""

import json
import math
from pathlib import Path
from typing import Any

import pandas as pd

from pcafa.apps.flags import with_flags
from pcafa.apps.outputs import check_targets, csv_writer, text_writer, write_all
from pcafa.apps.pages import render
from pcafa.apps.report import cautions, methods, numbers, sentences
from pcafa.apps.report.analysis import Analysis, Fitted, analyse, rule_title
from pcafa.apps.report.settings import Settings
from pcafa.models.factors import Factors
from pcafa.reading.layout import distinct
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing


def write_report(
    path: Path,
    settings: Settings,
    page: Path,
    figures: Path | None = None,
    scores: Path | None = None,
) -> Analysis:
    check_targets([target for target in (page, figures, scores) if target], path)
    analysis = analyse(path, settings)
    writers = {scores: csv_writer(scores_table(analysis))} if scores else {}
    writers[page] = text_writer(html(analysis))
    if figures:
        writers[figures] = text_writer(json.dumps(as_json(analysis), indent=1, allow_nan=False))
    write_all(writers)
    return analysis


def _notes(analysis: Analysis) -> list[str]:
    """The results' own notes, but for the one on missing cells, which the page says first."""
    notes = [*analysis.reading.notes, *(analysis.solution or analysis.correlation).notes]
    return [with_flags(note) for note in notes if note.kind != "incomplete_rows"]


def rows_left_out(analysis: Analysis) -> dict[int, Note]:
    rows, left_out = analysis.prepared.rows, analysis.reading.rows_left_out
    if analysis.settings.missing != "listwise" or not analysis.incomplete_rows:
        return left_out
    incomplete = rows.index[rows.isna().any(axis=1)].tolist()
    return left_out | dict.fromkeys(incomplete, Note("incomplete", "it has a missing cell"))


def _summary(analysis: Analysis) -> pd.DataFrame | None:
    """Measurements may be in any units, so they are written to suit their size."""
    summary = analysis.screen.columns.copy() if analysis.screen else None
    if summary is not None:
        sized = ["mean", "deviation", "minimum", "maximum"]
        summary[sized] = summary[sized].map(numbers.measurement)
    if not isinstance(analysis.adequacy, str):
        summary = pd.concat([summary, analysis.adequacy.msa], axis=1)
    return summary


def html(analysis: Analysis) -> str:
    from pcafa.apps.report.pictures import pictures  # matplotlib is slow to import

    by_reason = dict[str, list[int]]()
    for row, reason in rows_left_out(analysis).items():
        by_reason.setdefault(reason, []).append(row)
    return render(
        "report.html",
        title=f"The {sentences.kind(analysis)}s of {analysis.path.name}",
        analysis=analysis,
        fitted=analysis.fitted,
        say=sentences,
        numbers=numbers,
        with_flags=with_flags,
        cautions=cautions,
        methods=methods,
        notes=_notes(analysis),
        rows_left_out={reason: listing(rows, most=2_000) for reason, rows in by_reason.items()},
        summary=_summary(analysis),
        rules=analysis.retention.table.rename(index=rule_title).astype("string").fillna(""),
        pictures=pictures(analysis, sentences.threshold(analysis)),
    )


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("index")
    elif isinstance(value, pd.Series):
        value = value.to_dict()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return (
        None if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)) else value
    )


def as_json(analysis: Analysis) -> dict[str, Any]:
    fit, test, adequacy = analysis.solution, analysis.sphericity, analysis.adequacy
    settings, reading = analysis.settings, analysis.reading
    figures: dict[str, Any] = {
        "file": analysis.path.name,
        "rows": None if reading.is_matrix else len(reading.numbers),
        "n": analysis.rows_analysed,
        "columns": list(reading.numbers),
        "columns_left_out": reading.columns_left_out,
        "rows_left_out": rows_left_out(analysis),
        "logarithms": list(settings.log),
        "correlation": settings.correlation,
        "missing": settings.missing if analysis.incomplete_rows else None,
        "eigenvalues": analysis.eigenvalues.tolist(),
        "bartlett": None
        if isinstance(test, str) or math.isnan(test.statistic)
        else {"statistic": test.statistic, "df": test.df, "pvalue": test.pvalue},
        "kmo": None
        if isinstance(adequacy, str)
        else {"overall": adequacy.overall, "msa": adequacy.msa},
        "retention": analysis.retention.table["k"],
        "k": analysis.k,
        "method": settings.method,
        "rotation": fit.rotation.name if fit and fit.rotation else None,
        "cautions": cautions.cautions(analysis),
        "notes": _notes(analysis),
        "versions": methods.versions(),
    }
    if analysis.screen:
        figures["skewness"] = analysis.screen.columns["skewness"]
    if analysis.fitted:
        figures |= _figures_of(analysis.fitted)
    figures["neighbours"] = {other.solution.k: _figures_of(other) for other in analysis.neighbours}
    return dict(_plain(figures))


def _figures_of(fitted: Fitted) -> dict[str, Any]:
    fit = fitted.solution
    figures = {part: getattr(fit, part) for part in ("loadings", "structure", "phi", "variance")}
    figures |= {"unrotated_loadings": fitted.unrotated.loadings}
    figures |= {"communalities": fitted.communalities}
    if isinstance(fit, Factors):
        figures["fit"] = (fitted.statistics or fit.fit_statistics).table
    return figures


def scores_table(analysis: Analysis) -> pd.DataFrame:
    """The row's number in the file, the columns that were set aside, and the scores."""
    reading, rows = analysis.reading, analysis.prepared.rows
    if reading.is_matrix:
        raise InputError(
            Option("scores"), " needs rows, and this is a correlation matrix.", kind="option"
        )
    fit = analysis.solution
    scores = fit.scores(rows) if fit else pd.DataFrame(index=rows.index)
    table = pd.concat([reading.labels, analysis.prepared.dropped, scores], axis=1)
    table.columns = pd.Index(distinct(list(table.columns), has_header=True))
    if reading.skips_rows or not reading.labels.shape[1]:
        table.insert(0, distinct([*table.columns, "row"], has_header=True)[-1], table.index)
    return table
