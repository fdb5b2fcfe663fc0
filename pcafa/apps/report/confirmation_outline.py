"""The report of a confirmatory model, section by section."""

from contextlib import suppress
from math import isnan

import pandas as pd

from pcafa.apps.flags import with_flags
from pcafa.apps.report import accounting, advice, methods, sections, tables
from pcafa.apps.report import cautions as checks
from pcafa.apps.report.confirmation import Confirmation, options_across_groups
from pcafa.apps.report.document import Document, Section, Text, numbered
from pcafa.apps.report.numbers import beside, p_beside, p_figure
from pcafa.apps.report.sentences import LEVEL
from pcafa.apps.report.tables import CHI_SQUARE
from pcafa.assessment.invariance import Invariance
from pcafa.models.confirmatory.samples import ESTIMATORS
from pcafa.support.errors import InputError
from pcafa.support.messages import listing, quoted
from pcafa.support.wording import counted

POOR_CFI = 0.9
MOST_CHANGES = 5
SERIOUS = ("heywood", "convergence", "scale")
EQUAL = {"metric": "loadings", "scalar": "intercepts", "strict": "residual variances"}
GAPS = {
    "em": "Rows with gaps were used, by full-information maximum likelihood.",
    "pairwise": "Each correlation came from the rows that have both answers.",
    "listwise": "Rows with gaps were left out.",
}


def headline(found: Confirmation) -> str:
    fit, statistics = found.fit, found.fit.fit_statistics
    model = f"The model of {counted(fit.loadings.shape[1], 'factor')} for {len(fit.loadings)} items"
    if isnan(statistics.pvalue):
        return f"{model} {'has no test' if fit.converged else 'could not be fitted'}."
    verdict = "is rejected" if statistics.pvalue < LEVEL else "is not rejected"
    return (
        f"{model} {verdict} as an exact account: {CHI_SQUARE}({statistics.df:,}) = "
        f"{statistics.chi_square:z,.2f}, {p_beside(statistics.pvalue, LEVEL)}; CFI = "
        f"{beside(statistics.cfi, [POOR_CFI], 3)}, RMSEA = "
        f"{beside(statistics.rmsea, [checks.POOR_RMSEA], 3)}, SRMR = {statistics.srmr:.3f}."
    )


def cautions(found: Confirmation) -> list[str]:
    statistics, notes = (
        found.fit.fit_statistics,
        [*found.fit.notes, *(found.groups.notes if found.groups else ())],
    )
    serious = dict.fromkeys(with_flags(note) for note in notes if note.kind in SERIOUS)
    poor = [f"the CFI is below {POOR_CFI:.2f}"] * (statistics.cfi < POOR_CFI)
    poor += [f"the RMSEA is above {checks.POOR_RMSEA}"] * (statistics.rmsea > checks.POOR_RMSEA)
    poor += [f"the SRMR is above {checks.POOR_RMSR}"] * (
        found.fit.converged and statistics.srmr > checks.POOR_RMSR
    )
    verdict = [f"By the usual conventions the model fits poorly: {listing(poor)}."] * bool(poor)
    return [
        *accounting.doubtful_cells(found.prepared),
        *[
            "Too small to compare with the other groups, and left out of that: "
            f"{quoted(found.small_groups)}."
        ]
        * bool(found.small_groups),
        *serious,
        *verdict,
        *checks.of_the_scales(found.scales),
    ]


def across_groups(groups: Invariance) -> str:
    table, across = groups.table, listing(groups.sizes.index)
    for level, what in EQUAL.items():
        if isnan(pvalue := table["delta_pvalue"].to_dict()[level]):
            return f"Across {across}, equal {what} could not be tested."
        if pvalue < LEVEL:
            worst = groups.costliest["constraint"].get(level)
            change = f"{p_beside(pvalue, LEVEL)}, change in CFI {table['delta_cfi'][level]:+z.3f}"
            return (
                f"Across {across}, the {what} differ ({change})."
                + f" '{worst}' differs most." * bool(worst)
            )
    return f"Across {across}, no test finds unequal loadings, intercepts or residual variances."


def outline(found: Confirmation) -> Document:
    fit, prepared, summary, parts = found.fit, found.prepared, Section("Summary"), list[Section]()
    summary.add(Text("", lead=headline(found)))
    if fit.converged:
        sections.add_scales(summary, found.scales, prepared)
        how = "Each scale has the items that the model gives to its factor."
        parts += [
            _estimates(found),
            _fit(found),
            *sections.of_the_scales(found.scales, prepared, how),
        ]
    if found.groups:
        summary.add(across_groups(found.groups))
        parts.append(_invariance(found, found.groups))
    summary.add(
        *(Text(caution, "caution") for caution in cautions(found)), *advice.on_confirming(found)
    )
    summary.add(*accounting.what_was_done(prepared, found.settings))
    summary.add(*(with_flags(note) for note in fit.notes if note.kind not in SERIOUS))
    parts += [
        accounting.what_was_read(prepared, found.settings),
        sections.methods(_methods(found), _code(found)),
    ]
    return numbered(f"A confirmatory model of {found.path.name}", summary, parts)


def _named(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(
        [" ".join(map(str, row)) for row in table[["lhs", "op", "rhs"]].to_numpy()]
    )


def _estimates(found: Confirmation) -> Section:
    from pcafa.apps.report.pictures import path_diagram  # matplotlib is slow to import

    section, fit = Section("Estimates"), found.fit
    with suppress(InputError):  # there may be too many items to draw
        section.add(path_diagram(fit))
    table = _named(fit.parameters.query("op in ('=~', '~~') and free"))
    shown = table[["estimate", "standard_error", "pvalue", "standardised", "standardised_error"]]
    shown = shown.assign(pvalue=shown["pvalue"].map(p_figure))
    shown.columns = pd.Index(["Estimate", "SE", "p", "Standardised", "Its SE"])
    note = "=~ is a loading, and ~~ a variance or a covariance. Estimates are in the items' units."
    section.add(
        tables.loadings(fit.table(labels=found.prepared.titles)),
        tables.of_frame("The free parameters", "Parameter", shown, note),
    )
    return section


def _fit(found: Confirmation) -> Section:
    section, statistics = Section("Fit"), found.fit.fit_statistics
    section.add(tables.fit(statistics, "The fit of the model"), *map(with_flags, statistics.notes))
    if len(changes := _named(found.fit.modification_indices.head(MOST_CHANGES))):
        shown = changes[["mi", "epc"]].set_axis(["Index", "Expected change"], axis="columns")
        note = "The largest of many is partly luck. A model changed to suit them needs new data."
        section.add(
            tables.of_frame(
                "The largest modification indices",
                "Parameter",
                shown,
                note,
                figure=tables.two_decimals,
            )
        )
    return section


def _invariance(found: Confirmation, groups: Invariance) -> Section:
    section, table = Section("Invariance"), groups.table.rename(index=str.capitalize)
    sizes = listing(f"{name} (n = {size:,})" for name, size in groups.sizes.items())
    shown = {
        CHI_SQUARE: table["chi_square"].map(tables.two_decimals),
        "df": table["df"],
        "CFI": table["cfi"],
        "RMSEA": table["rmsea"],
        "SRMR": table["srmr"],
        f"Δ{CHI_SQUARE}": table["delta_chi_square"].dropna().map(tables.two_decimals),
        "Δdf": table["delta_df"].dropna().map("{:.0f}".format),
        "p": table["delta_pvalue"].map(p_figure),
        "ΔCFI": table["delta_cfi"],
    }
    how = ESTIMATORS[str(options_across_groups(found.settings)["estimator"])].title
    note = (
        f"By {how}, with the items as continuous. Metric makes the loadings equal, scalar the "
        "intercepts too, and strict the residual variances too. Δ is the change from the row "
        "above, and p tests it."
    )
    worst = groups.costliest.rename(index=str.capitalize)
    worst = worst.assign(
        pvalue=worst["pvalue"].map(p_figure),
        chi_square=worst["chi_square"].map(tables.two_decimals),
    )
    worst.columns = pd.Index(["Equality", CHI_SQUARE, "df", "p"])
    section.add(
        f"The groups of '{found.settings.group}' are {sizes}. {across_groups(groups)}",
        tables.of_frame("Measurement invariance", "Level", pd.DataFrame(shown, table.index), note),
    )
    if len(worst):
        section.add(
            tables.of_frame(
                "The costliest equality at each level",
                "Level",
                worst,
                "~1 is an intercept.",
                wordy=(1,),
            )
        )
    section.add(
        *(with_flags(note) for note in groups.notes if note.kind not in (*SERIOUS, "level"))
    )
    return section


def _methods(found: Confirmation) -> str:
    fit, settings = found.fit, found.settings
    how = ESTIMATORS[fit.estimator].title
    parts = [
        *methods.of_the_coding(found.prepared),
        f"A confirmatory factor model of {len(fit.loadings)} items was fitted to {fit.n:,} "
        f"observations by {how} ({fit.estimator.upper()}).",
        "Unless the model says otherwise, each factor's variance was fixed at 1, and the factors "
        "were " + ("uncorrelated." if settings.orthogonal else "free to correlate."),
        f"Natural logarithms were taken of {listing(settings.log)}." * bool(settings.log),
        GAPS.get(str(settings.missing), "") * bool(fit.correlation.incomplete_rows),
        "The test and the indices are the scaled ones." * (fit.estimator != "ml"),
        f"Invariance across '{settings.group}' was tested by adding equal loadings, intercepts and "
        "residual variances in turn." * bool(found.groups),
        methods.software(),
    ]
    return " ".join(filter(None, parts))


def _code(found: Confirmation) -> str:
    settings = found.settings
    lines = [
        *methods.reading_code(found.path, found.prepared, settings),
        f"model = {found.model!r}",
    ]
    data = f"pcafa.Correlation.from_covariance(data, {settings.n})" if settings.n else "data"
    orthogonal = ", orthogonal=True" * settings.orthogonal
    options = f"estimator={settings.estimator!r}, missing={settings.missing!r}{orthogonal}"
    lines += [
        f"fit = pcafa.cfa({data}, model, {options})",
        "print(fit, fit.fit_statistics, sep='\\n')",
    ]
    if found.groups:
        options = ", ".join(
            f"{name}={value!r}" for name, value in options_across_groups(settings).items()
        )
        lines += [
            f"groups = data.index.get_level_values({settings.group!r})",
            f"omitted = {['', *found.small_groups]!r}",
            "print(pcafa.invariance(data, model, groups.where(~groups.isin(omitted)), "
            f"{options}{orthogonal}))",
        ]
    return "\n".join([*lines, *methods.scales_code(found.scales, settings)])
