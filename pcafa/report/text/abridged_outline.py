"""The report of a table with very many columns, which lists only those that matter most."""

from math import isnan

import numpy as np
import pandas as pd

from pcafa.further.outliers import Outliers, farthest_first
from pcafa.methods.solution import Solution
from pcafa.report.analysis import Analysis
from pcafa.report.document import Document, Section, Text, numbered
from pcafa.report.numbers import measurement, per_cent
from pcafa.report.preparation import row_names
from pcafa.report.text import accounting, cautions, code, methods, outline, sentences, tables
from pcafa.report.text.outline import Pictures
from pcafa.support.messages import listing
from pcafa.support.structure import largest_by_size
from pcafa.support.wording import counted

MOST_COMPONENTS = 10
MOST_VARIABLES = 12
MOST_ROWS = 20
NAMED_IN_THE_SUMMARY = 5
LEAST_COLUMNS_FOR_COPIES = 20


def abridged_outline(analysis: Analysis) -> Document:
    from pcafa.report.pictures import abridged_pictures  # matplotlib is slow to import

    drawn = abridged_pictures(analysis)
    fit = analysis.solution
    parts = []
    if fit:
        parts += [_scores(drawn), _variables(fit, drawn)]
    if analysis.outliers:
        parts.append(_rows(analysis, analysis.outliers, drawn))
    parts += [
        outline.how_many(analysis, drawn),
        accounting.what_was_read(analysis.prepared, analysis.settings),
        methods.section(methods.of_exploring(analysis), code.of_exploring(analysis)),
    ]
    return numbered(f"The components of {analysis.path.name}", _summary(analysis), parts)


def _summary(analysis: Analysis) -> Section:
    summary = Section("Summary")
    fit = analysis.solution
    found = analysis.outliers
    summary.add(Text("", lead=sentences.headline(analysis)))
    if fit:
        for name, share in fit.variance["share"].head(MOST_COMPONENTS).items():
            first = largest_by_size(fit.loadings[name], NAMED_IN_THE_SUMMARY)
            names = [f"{each} (\N{MINUS SIGN})" if x < 0 else each for each, x in first.items()]
            summary.add(Text(f"led by {listing(names)}.", lead=f"{name} ({share:.1%}):"))
    summary.add(*(Text(caution, "caution") for caution in cautions.cautions(analysis)))
    summary.add(
        _beyond(analysis, found) if found else "",
        _copies(analysis),
        _counts(analysis),
        _depth(analysis),
        *analysis.doubts,
        *accounting.what_was_done(analysis.prepared, analysis.settings),
        sentences.missing_cells(analysis),
        *outline.notes(analysis),
    )
    return summary


def _copies(analysis: Analysis) -> str:
    """Among so many columns, two rows are never the same by chance."""
    rows = analysis.prepared.analysed
    if rows.shape[1] < LEAST_COLUMNS_FOR_COPIES:
        return ""
    keys = pd.Series([row.tobytes() for row in rows.to_numpy(dtype=float)], rows.index)
    sets = row_names(analysis.prepared).groupby(keys, sort=False)
    copies = [" = ".join(names) for _, names in sets if len(names) > 1]
    if not copies:
        return ""
    return f"Some rows are the same in every column, and all were analysed: {listing(copies)}."


def _counts(analysis: Analysis) -> str:
    assert analysis.screen is not None
    screen = analysis.screen
    settings = analysis.settings
    skewed = screen.columns["skewness"] > 1
    if settings.log1p or settings.log or analysis.prepared.are_ratings:
        return ""
    if skewed.mean() < 0.5 or screen.columns["minimum"].min() < 0:
        return ""
    return f"{per_cent(skewed.mean())} of the columns have a long right tail. Consider --log1p."


def _depth(analysis: Analysis) -> str:
    """Samples that were counted to different depths differ in every column at once."""
    fit = analysis.fitted.unrotated if analysis.fitted else None
    if fit is None or (fit.loadings.iloc[:, 0] > 0).mean() < 0.9:
        return ""
    return (
        "Nearly every variable rises with the first component, so it mostly measures a row's "
        "overall level. If that is an artefact, such as depth of sequencing, normalise the rows "
        "first."
    )


def _beyond(analysis: Analysis, found: Outliers) -> str:
    if isnan(found.t2_limit):
        return ""
    rows = row_names(analysis.prepared).iloc[farthest_first(found)]
    n = len(found.table)
    if not len(rows):
        return f"None of the {n:,} rows stands out by T² or Q."
    return (
        f"Standing out by T² or Q: {listing(rows)}. That is {counted(len(rows), 'row')} of {n:,}. "
        f"The limits are set to flag about {2 * found.rate * n:.1f} even if nothing is wrong."
    )


def _scores(drawn: Pictures) -> Section:
    section = Section("Scores")
    section.add(
        "A row's score says where it lies along a component. Rows that are close here are alike in "
        "the variables that lead it. If they cluster by day, batch or machine, suspect that first.",
        drawn.get("scores"),
        drawn.get("grid"),
    )
    return section


def _variables(fit: Solution, drawn: Pictures) -> Section:
    section = Section("Leading variables")
    shown = fit.loadings.columns[:MOST_COMPONENTS]
    opening = (
        "These have the largest loadings on each component. With few rows, many others are nearly "
        "as large, and another sample would order them differently. --json writes every loading."
    )
    if len(shown) < fit.k:
        opening += f" Only the first {len(shown)} components are shown."
    section.add(opening, drawn.get("leading"))
    for name in shown:
        table = largest_by_size(fit.loadings[name], MOST_VARIABLES).to_frame("Loading")
        table["Communality"] = fit.communalities[table.index]
        section.add(tables.of_frame(f"The variables that lead {name}", "Variable", table))
    return section


def _rows(analysis: Analysis, found: Outliers, drawn: Pictures) -> Section:
    section = Section("Outlying rows")
    farthest = found.table.iloc[farthest_first(found)[:MOST_ROWS]]
    section.add(
        "T² measures how far out a row lies along the components, and Q how far it lies from them. "
        f"The limits come from these rows: about {found.rate:.0%} pass each, and more only if more "
        "stand far apart from the rest. So look at how far beyond a limit a row lies.",
        _beyond(analysis, found),
        *found.notes,
        drawn.get("outliers"),
    )
    if len(farthest):
        rows = analysis.prepared.analysed.loc[farthest.index]
        of_q, of_t2 = found.contributions(rows), found.contributions(rows, "t2")
        parts = np.where(farthest[["beyond_q"]], of_q, of_t2)
        table = pd.DataFrame(
            {
                "T²": farthest["t2"].map(measurement),
                "Q": farthest["q"].map(measurement),
                "Largest parts": [listing(rows.columns[np.argsort(-row)[:3]]) for row in parts],
            }
        ).rename(index=row_names(analysis.prepared).to_dict())
        note = (
            f"The limits are {measurement(found.t2_limit)} for T² and {measurement(found.q_limit)} "
            "for Q. The parts are those of Q if the row passes its limit, and otherwise of T²."
        )
        section.add(tables.of_frame("The farthest rows", "Row", table, note, wordy=(3,)))
    return section
