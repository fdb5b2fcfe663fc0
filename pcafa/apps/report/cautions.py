"""The checks that failed, for the top of the report."""

from collections.abc import Sequence
from math import isnan

from pcafa.apps.report import sentences
from pcafa.apps.report.accounting import doubtful_cells
from pcafa.apps.report.analysis import Analysis, Fitted, rule_title
from pcafa.apps.report.numbers import beside
from pcafa.apps.report.scales import Scale
from pcafa.assessment.diagnostics import Adequacy
from pcafa.models.factors import Factors
from pcafa.support.messages import listing, quoted
from pcafa.support.wording import counted

POOR_RMSEA = 0.08
POOR_TLI = 0.9
POOR_RMSR = 0.08
LOW_ALPHA = 0.7
FEW_VALUES = 100  # in a column that most rows lack


def cautions(analysis: Analysis) -> list[str]:
    if analysis.fitted is None:
        return [*doubtful_cells(analysis.prepared), *_what_others_find(analysis)]
    return [
        *doubtful_cells(analysis.prepared),
        *_of_sparse_columns(analysis),
        *_of_the_correlations(analysis),
        *_of_k(analysis),
        *of_the_fit(analysis.fitted),
        *of_the_scales(analysis.scales),
    ]


def of_the_scales(scales: Sequence[Scale]) -> list[str]:
    weak = [
        f"{scale.name} ({beside(scale.reliability.alpha, [LOW_ALPHA])})"
        for scale in scales
        if scale.reliability and scale.reliability.alpha < LOW_ALPHA
    ]
    return [f"Alpha is below the customary {LOW_ALPHA:.2f} for {listing(weak)}."] * bool(weak)


def _what_others_find(analysis: Analysis) -> list[str]:
    found = []
    if k := analysis.retention["parallel_analysis"].k:
        verb = "stands" if k == 1 else "stand"
        found.append(
            f"By parallel analysis, {counted(k, 'component')} {verb} out from noise. Choose a "
            "number or another rule with --k."
        )
    elif sentences.finds_correlation(analysis):
        found.append("Bartlett's test does find some correlation, so look at the heat map.")
    return found


def _of_sparse_columns(analysis: Analysis) -> list[str]:
    if not analysis.correlation.has_gaps:
        return []
    counts, n = analysis.prepared.rows.count(), analysis.rows_analysed
    if (few := counts[counts < min(FEW_VALUES, n / 4)]).empty:
        return []
    named = listing(f"'{name}' ({count})" for name, count in few.items())
    return [
        f"Few of the {n:,} rows have a value in {named}. Correlations from so few are imprecise, "
        "and can upset KMO and the loadings. Compare with a run that uses --exclude."
    ]


def _of_the_correlations(analysis: Analysis) -> list[str]:
    found, adequacy = [], analysis.adequacy
    if sentences.finds_correlation(analysis) is False:
        found.append("Bartlett's test cannot tell the correlations from chance.")
    if isinstance(adequacy, Adequacy) and adequacy.overall < sentences.LOW_KMO - 1e-9:
        found.append(
            f"KMO is {sentences.kmo_figure(adequacy.overall)}, below the 0.5 that is usually asked "
            "for. See the checks below."
        )
    if isinstance(adequacy, str) and not analysis.is_wide:
        found.append(adequacy)
    return found


def _of_k(analysis: Analysis) -> list[str]:
    rules = ["parallel_analysis"]
    if analysis.settings.fits_a_model or analysis.settings.k == "consensus":
        rules += ["parallel_factors", "consensus"]
    counts = analysis.retention.table["k"][rules].dropna()
    if analysis.k <= counts.max() or sentences.looks_like_noise(analysis):
        return []
    named = listing(f"{rule_title(str(rule))} keeps {k}" for rule, k in counts.items())
    return [f"With k = {analysis.k}, some {sentences.kind(analysis)}s may be noise: {named}."]


def of_the_fit(fitted: Fitted) -> list[str]:
    found, fit, statistics = [], fitted.solution, fitted.statistics
    if isinstance(fit, Factors) and not fit.converged:
        found.append("The fit did not converge, so its loadings should not be interpreted.")
    if fit.rotation and not fit.rotation.converged:
        found.append(f"The {fit.rotation.name} rotation did not converge.")
    if isinstance(fit, Factors) and fit.heywood:
        largest = fitted.communalities.max()
        beyond = f" A communality of {beside(largest, [1], 3)} is impossible." * bool(largest > 1)
        found.append(
            f"The solution is improper (a Heywood case): it leaves {quoted(fit.heywood)} next to "
            f"no unique variance.{beyond}"
        )
    if statistics is None:
        return found
    poor = []
    if statistics.rmsea > POOR_RMSEA:
        poor.append(f"the RMSEA is {beside(statistics.rmsea, [POOR_RMSEA])}, above {POOR_RMSEA}")
    if statistics.tli < POOR_TLI:
        poor.append(f"the TLI is {beside(statistics.tli, [POOR_TLI])}, below {POOR_TLI:.2f}")
    if isnan(statistics.rmsea) and statistics.rmsr > POOR_RMSR:
        poor.append(f"the RMSR is {beside(statistics.rmsr, [POOR_RMSR])}, above {POOR_RMSR}")
    if poor:
        found.append(f"By the usual conventions the model fits poorly: {', and '.join(poor)}.")
    return found
