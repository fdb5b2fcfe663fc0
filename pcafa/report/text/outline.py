"""An exploratory report, section by section. The answer comes first."""

from collections.abc import Mapping
from math import isnan

import pandas as pd

from pcafa.methods.consensus import PANEL
from pcafa.output.flags import with_flags
from pcafa.report import numbers
from pcafa.report.analysis import Analysis, Fitted, rule_title
from pcafa.report.document import Block, Document, Items, Picture, Section, Text, numbered
from pcafa.report.scales import MEMBER
from pcafa.report.text import (
    accounting,
    advice,
    cautions,
    code,
    group_outline,
    methods,
    scale_outline,
    sentences,
    tables,
)

Pictures = Mapping[str, Picture | list[Block]]
CONSENSUS = (
    "The consensus takes its range from the two parallel analyses, the empirical Kaiser criterion "
    "and MAP, as far as they suit the data. A factor is well marked if, in a first rough solution, "
    "it has the largest loading of three variables (0.3 or more), or of two (0.6 or more) if two "
    "rules keep that many."
)


def notes(analysis: Analysis) -> list[str]:
    """The results' own notes, but for the one on missing cells, which has a sentence."""
    found = (analysis.solution or analysis.correlation).notes
    return [with_flags(note) for note in found if note.kind != "incomplete_rows"]


def outline(analysis: Analysis) -> Document:
    from pcafa.report.pictures import pictures  # matplotlib is slow to import

    drawn = pictures(analysis, sentences.threshold(analysis))
    prepared = analysis.prepared
    settings = analysis.settings
    parts = []
    how = (
        f"Each item is on the scale of the {sentences.kind(analysis)} on which it loads most, "
        f"if that loading is {MEMBER} or more in size. The items were chosen in this sample, "
        "so expect slightly lower figures in another."
    )
    if analysis.fitted:
        parts.append(_loadings(analysis, analysis.fitted, drawn))
    parts += scale_outline.of_the_scales(analysis.scales, prepared, settings, how)
    if analysis.fitted:
        parts += _fit(analysis.fitted)
    differences, of_groups = group_outline.of_the_scores(analysis)
    parts += [*of_groups, how_many(analysis, drawn), *_neighbours(analysis)]
    parts += [accounting.what_was_read(prepared, settings), _checks(analysis, drawn)]
    parts.append(methods.section(methods.of_exploring(analysis), code.of_exploring(analysis)))
    title = f"The {sentences.kind(analysis)}s of {analysis.path.name}"
    return numbered(title, _summary(analysis, differences), parts)


def _summary(analysis: Analysis, differences: str) -> Section:
    summary = Section("Summary")
    summary.add(Text("", lead=sentences.headline(analysis)))
    if analysis.scales:
        scale_outline.add_scales(summary, analysis.scales, analysis.prepared)
    summary.add(sentences.good_fit(analysis.fitted), differences)
    summary.add(*(Text(caution, "caution") for caution in cautions.cautions(analysis)))
    summary.add(
        *advice.on_exploring(analysis),
        sentences.representation(analysis) if analysis.fitted else "",
        *analysis.doubts,
        *accounting.what_was_done(analysis.prepared, analysis.settings),
        sentences.missing_cells(analysis),
        *notes(analysis),
    )
    return summary


def _loadings(analysis: Analysis, fitted: Fitted, drawn: Pictures) -> Section:
    section = Section("Loadings")
    kind = sentences.kind(analysis)
    fit = fitted.solution
    titles = analysis.prepared.titles
    opening = (
        f"A loading is the weight of a {kind} in a variable. To name a {kind}, ask what its "
        "variables have in common."
    )
    if fit.rotation and fit.rotation.oblique:
        opening += " These are weights and not correlations, so one can be larger than 1."
    section.add(
        opening,
        tables.loadings(fit.table(labels=titles)),
        drawn.get("loadings"),
        drawn.get("circle"),
        drawn.get("scores"),
    )
    section.heading("Communalities")
    section.add(sentences.representation(analysis), drawn.get("communalities"))
    if fit.rotation:
        section.heading("Before rotation")
        names = dict(zip(fitted.unrotated.loadings.columns, fitted.unrotated_names, strict=True))
        section.add(tables.loadings(fitted.unrotated.table(labels=titles), names=names))
    return section


def _fit(fitted: Fitted) -> list[Section]:
    if (statistics := fitted.statistics) is None:
        return []
    section = Section("Fit")
    opening = "RMSR is the typical difference between a correlation and the model's."
    if not isnan(statistics.rmsea):
        opening += " By convention an RMSEA under 0.08 and a TLI over 0.90 are acceptable."
    section.add(
        opening,
        fitted.fit_table("The fit of the model"),
        *map(with_flags, statistics.notes),
    )
    return [section]


def _rules_that_suit(analysis: Analysis) -> pd.DataFrame:
    """The rule that was used, and the others that are meant for this method and these data."""
    settings = analysis.settings
    shown = {settings.k, "parallel_analysis"}
    if settings.fits_a_model or settings.k == "consensus":
        shown |= {*PANEL, "consensus"}
    if not settings.fits_a_model:
        shown |= {"cross_validation", "broken_stick"}
    if not analysis.is_abridged:
        shown |= {"kaiser", "velicer_map"}
    if sentences.summarises_measurements(analysis) and not analysis.is_abridged:
        shown |= {"explained_variance", "min_communality"}
    table = analysis.retention.table
    return table[table.index.isin(shown) & table["k"].notna()]


def how_many(analysis: Analysis, drawn: Pictures) -> Section:
    section = Section("How many to keep")
    rules = _rules_that_suit(analysis).rename(index=rule_title)
    noise = analysis.retention["parallel_analysis"].table["cut_off"]
    rules = rules.rename(index=lambda title: title[0].upper() + title[1:])
    section.add(
        Text(f"because {analysis.why}.", lead=f"k = {analysis.k},"),
        tables.eigenvalues(analysis.eigenvalues, noise, analysis.k),
        drawn.get("scree"),
        tables.of_frame("What each rule keeps", "Rule", rules[["k"]].astype("string")),
        Items(
            [
                f"{title} keeps {row['keeps']}. {row['note']}".strip()
                for title, row in rules.iterrows()
            ]
        ),
    )
    if analysis.settings.k == "consensus":
        section.add(CONSENSUS)
    return section


def _neighbours(analysis: Analysis) -> list[Section]:
    if not analysis.neighbours:
        return []
    section = Section("The neighbouring solutions")
    prepared = analysis.prepared
    section.add(
        "The rules disagree, so compare these with the solution above. A factor that is worth "
        "keeping has variables of its own, and a meaning."
    )
    for other in analysis.neighbours:
        fit = other.solution
        held = numbers.per_cent(other.communalities.mean())
        section.heading(f"With k = {fit.k}")
        section.add(
            " ".join([f"This solution holds {held} of the variance.", *cautions.of_the_fit(other)])
        )
        scale_outline.add_scales(section, other.scales, prepared)
        table = fit.table(labels=prepared.titles)
        section.add(tables.loadings(table, f"Loadings with k = {fit.k}"))
        section.add(other.fit_table(f"Fit with k = {fit.k}"))
    return [section]


def _columns(analysis: Analysis) -> pd.DataFrame | None:
    """Measurements may be in any units, so they are written to suit their size."""
    summary = analysis.screen.columns.copy() if analysis.screen else None
    if summary is not None:
        sized = ["mean", "deviation", "minimum", "maximum"]
        summary[sized] = summary[sized].map(numbers.measurement)
        summary.columns = pd.Index(["Missing", "Mean", "SD", "Min", "Max", "Skewness"])
    if not isinstance(analysis.adequacy, str):
        summary = pd.concat([summary, analysis.adequacy.msa.rename("MSA")], axis=1)
    return None if summary is None else summary.rename(index=analysis.prepared.titles)


def _checks(analysis: Analysis, drawn: Pictures) -> Section:
    section = Section("Checks")
    note = ""
    if analysis.settings.weights:
        note = "These describe the file, and so are not weighted. "
    if analysis.incomplete_rows and analysis.settings.missing == "listwise":
        note += (
            "The missing cells are counted in all the rows. The other figures are for the "
            f"{analysis.rows_analysed:,} complete ones."
        )
    if (columns := _columns(analysis)) is not None:
        section.add(tables.of_frame("Summary of each column", "Variable", columns, note))
    if screen := analysis.screen:
        section.heading("Skewness")
        section.add(sentences.skewness(analysis, screen))
        section.heading("Outliers")
        section.add(sentences.outliers(analysis, screen))
        if screen.outlier_count:
            cells = screen.outliers.rename(columns=str.capitalize)
            section.add(tables.of_frame("The most extreme cells", "Row", cells, wordy=(1,)))
    section.heading("Bartlett's test")
    section.add(sentences.sphericity(analysis))
    section.heading("Sampling adequacy (KMO, and MSA for each variable)")
    section.add(sentences.adequacy(analysis), drawn.get("correlations"))
    return section
