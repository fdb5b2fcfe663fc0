"""The checks that failed, for the top of the report."""

from collections.abc import Sequence

from pcafa.methods.adequacy import Adequacy
from pcafa.methods.factors import Factors
from pcafa.report.analysis import Analysis, Fitted, rule_title
from pcafa.report.numbers import beside
from pcafa.report.scales import Scale
from pcafa.report.text import sentences, verdicts
from pcafa.report.text.accounting import doubtful_cells
from pcafa.support.messages import listing, quoted
from pcafa.support.wording import counted

LOW_ALPHA = 0.7
FEW_VALUES = 100  # in a column that most rows lack


def cautions(analysis: Analysis) -> list[str]:
    if analysis.fitted is None:
        return [*doubtful_cells(analysis.prepared), *_what_others_find(analysis)]
    found = [
        *doubtful_cells(analysis.prepared),
        *_of_sparse_columns(analysis),
        *_of_the_correlations(analysis),
        *_of_k(analysis),
        *of_the_fit(analysis.fitted),
    ]
    # Components of measurements are summaries, which nobody expects to be reliable scales.
    if analysis.reading.keys or not sentences.summarises_measurements(analysis):
        found += of_the_scales(analysis.scales)
    return found


def of_the_scales(scales: Sequence[Scale]) -> list[str]:
    weak = [
        f"{scale.name} ({beside(scale.reliability.alpha, [LOW_ALPHA])})"
        for scale in scales
        if scale.reliability and scale.reliability.alpha < LOW_ALPHA
    ]
    return [f"Alpha is below the customary {LOW_ALPHA:.2f} for {listing(weak)}."] if weak else []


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
    counts = analysis.prepared.rows.count()
    n = analysis.rows_analysed
    if (few := counts[counts < min(FEW_VALUES, n / 4)]).empty:
        return []
    named = listing(f"'{name}' ({count})" for name, count in few.items())
    return [
        f"Few of the {n:,} rows have a value in {named}. Correlations from so few are imprecise, "
        "and can upset KMO and the loadings. Compare with a run that uses --exclude."
    ]


def _of_the_correlations(analysis: Analysis) -> list[str]:
    found = []
    adequacy = analysis.adequacy
    if sentences.finds_correlation(analysis) is False:
        found.append("Bartlett's test cannot tell the correlations from chance.")
    if isinstance(adequacy, Adequacy) and adequacy.overall < sentences.LOW_KMO - 1e-9:
        found.append(
            f"KMO is {sentences.kmo_figure(adequacy.overall)}, below the 0.5 that is usually asked "
            "for. See the checks below."
        )
    if isinstance(adequacy, str) and not analysis.is_abridged:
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
    found = []
    fit = fitted.solution
    if isinstance(fit, Factors) and not fit.converged:
        found.append("The fit did not converge, so its loadings should not be interpreted.")
    if fit.rotation and not fit.rotation.converged:
        found.append(f"The {fit.rotation.name} rotation did not converge.")
    if isinstance(fit, Factors) and fit.heywood:
        largest = fitted.communalities.max()
        said = (
            f"The solution is improper (a Heywood case): it leaves {quoted(fit.heywood)} next to "
            "no unique variance."
        )
        if largest > 1:
            said += f" A communality of {beside(largest, [1], 3)} is impossible."
        found.append(said)
    if poor := verdicts.poor_fit(fitted.indices):
        found.append(poor)
    return found
