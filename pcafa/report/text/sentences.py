"""What the figures mean, in plain words. Each sentence must be true of any data that reach it."""

from math import isnan

from pcafa.methods.adequacy import LABELS, Sphericity
from pcafa.methods.factors import Factors
from pcafa.output.flags import with_flags
from pcafa.report.analysis import Analysis, Fitted, imputing_k, rule_title
from pcafa.report.numbers import LEVEL, beside, per_cent
from pcafa.report.screening import SKEWED, Screen
from pcafa.report.settings import PCA
from pcafa.report.text import verdicts
from pcafa.support.messages import listing, quoted
from pcafa.support.wording import counted

MOST_NAMED = 5
WORTH_A_LOGARITHM = 10  # the largest value over the smallest
LOW_KMO = 0.5
MISSING = {
    "em": "Those rows were kept, by maximum-likelihood estimation (EM) under a normal model",
    "pairwise": "Those rows were kept, and each correlation uses the rows that have both values",
    "listwise": "Those rows were left out, and the other {rows:,} were analysed",
}


def kind(analysis: Analysis) -> str:
    return "component" if analysis.settings.method == PCA else "factor"


def finds_correlation(analysis: Analysis) -> bool | None:
    """What Bartlett's test says, or None if there is no test."""
    test = analysis.sphericity
    if not isinstance(test, Sphericity) or isnan(test.pvalue):
        return None
    return test.pvalue_corrected < LEVEL


def looks_like_noise(analysis: Analysis) -> bool:
    return analysis.retention["parallel_analysis"].k == 0 and not finds_correlation(analysis)


def headline(analysis: Analysis) -> str:
    p = len(analysis.eigenvalues)
    noise = f"not even the largest component of these {p} variables stands out from noise"
    if analysis.fitted is None and looks_like_noise(analysis):
        return f"There is nothing to reduce: {noise}, so the report stops before the loadings."
    if analysis.fitted is None:
        rule = rule_title(str(analysis.settings.k))
        return f"By {rule}, no {kind(analysis)} is kept, so the report stops before the loadings."
    held = per_cent(analysis.fitted.share)
    kept = counted(analysis.k, kind(analysis))
    if looks_like_noise(analysis):
        return f"This may all be chance: {noise}. What follows shows {kept} all the same."
    whole = analysis.correlation.estimator.variance_of.format(p=p)
    return f"{kept} {'holds' if analysis.k == 1 else 'hold'} {held} of the variance of {whole}."


def good_fit(fitted: Fitted | None) -> str:
    """A poor fit, or an improper one, is among the cautions."""
    if not fitted or not fitted.statistics or isnan(fitted.statistics.pvalue):
        return ""
    fit = fitted.solution
    if isinstance(fit, Factors) and (fit.heywood or not fit.converged):
        return ""
    if not (how := verdicts.praise(fitted.indices)):
        return ""
    test = verdicts.test_of(verdicts.figures_of(fitted.statistics))
    return (
        f"By the usual conventions the model fits {how}: {test}; {verdicts.stated(fitted.indices)}."
    )


def missing_cells(analysis: Analysis) -> str:
    if analysis.prepared.filled is not None:
        gaps = analysis.prepared.rows.isna().to_numpy()
        return (
            f"The gaps, {counted(int(gaps.sum()), 'cell')} or {100 * gaps.mean():.2g}% of all, "
            f"were predicted from {counted(imputing_k(len(gaps)), 'component')}, which makes those "
            "look a little stronger."
        )
    if analysis.screen is None or not analysis.incomplete_rows:
        return ""
    cells = counted(int(analysis.screen.columns["missing"].sum()), "missing cell")
    rows = f"{analysis.incomplete_rows:,} of the {len(analysis.prepared.rows):,} rows with values"
    how = MISSING[str(analysis.settings.missing)].format(rows=analysis.rows_analysed)
    return f"The columns that were analysed have {cells}, in {rows}. {how}."


def skewness(analysis: Analysis, screen: Screen) -> str:
    if not (skewed := screen.skewed):
        return f"No column has a skewness beyond ±{SKEWED:g}."
    sentence = f"Skewness is beyond ±{SKEWED:g} in {quoted(skewed)}."
    if analysis.settings.correlation != "pearson":
        return sentence
    table = screen.columns.loc[skewed]
    is_spread = (table["minimum"] > 0) & (table["maximum"] > WORTH_A_LOGARITHM * table["minimum"])
    positive = table.index[is_spread & (table["skewness"] > 0)]
    unsuited = {*analysis.settings.log, *screen.two_valued, *analysis.prepared.limits}
    if analysis.settings.log1p:
        unsuited.update(positive)
    suitable = [name for name in positive if name not in unsuited]
    advice = f" A logarithm (--log) may help {quoted(suitable)}." if suitable else ""
    return f"{sentence} The rows in a long tail weigh heavily on Pearson correlations.{advice}"


def outliers(analysis: Analysis, screen: Screen) -> str:
    logs = " (in logarithms, where those were taken)" if analysis.settings.log else ""
    if screen.two_valued:
        logs += ", yes-or-no columns aside"
    rule = (
        f"more than {screen.limit:.1f} standard deviations from the column's mean{logs}. Normal "
        "data of this size go so far in under one table in a hundred"
    )
    if not (count := screen.outlier_count):
        return f"No cell lies {rule}."
    fate = (
        "The MCD ignores rows that lie far from the rest"
        if analysis.settings.correlation == "mcd"
        else "No cell was removed for this"
    )
    return (
        f"{counted(count, 'cell')} {'lies' if count == 1 else 'lie'} {rule}. {fate}. A skewed "
        "column or a rare answer can explain it, but check the cells below for typing errors and "
        "for codes that mean a missing value."
    )


def sphericity(analysis: Analysis) -> str:
    if isinstance(test := analysis.sphericity, str):
        return test
    how = [with_flags(note) for note in test.notes if note.kind == "test"]
    if isnan(test.pvalue):
        return " ".join(how)
    figures = f"{verdicts.test(test.statistic, test.df, test.pvalue, test.pvalue_corrected)}."
    if finds_correlation(analysis):
        meaning = "The correlations are not all zero, which is the least that a reduction needs."
    else:
        meaning = "By this test, the correlations could all be chance."
    return " ".join([figures, meaning, *how])


def kmo_figure(value: float) -> str:
    return beside(value, [floor for floor, _ in LABELS])


def adequacy(analysis: Analysis) -> str:
    if isinstance(found := analysis.adequacy, str):
        return found
    if len(found.msa) == 2:
        return "With two variables KMO is always 0.5, and says nothing."
    meaning = "It asks whether correlations shrink when the other variables are held fixed. "
    if found.overall >= 0.7:
        meaning += "Here they shrink a good deal, as happens when many variables share a cause."
    elif found.overall >= 0.6:
        meaning += "Here they shrink somewhat."
    else:
        meaning += (
            "Here they shrink little, or grow. That happens in noise, with few rows, when "
            "variables go together only in pairs, and when others nearly determine some column."
        )
    low = found.msa[found.msa < LOW_KMO - 1e-9]
    named = listing(f"'{name}' ({beside(value, [LOW_KMO])})" for name, value in low.items())
    weak = f" Below {LOW_KMO} on their own: {named}." if named else ""
    return f"KMO = {kmo_figure(found.overall)}, which Kaiser called {found.label}. {meaning}{weak}"


def summarises_measurements(analysis: Analysis) -> bool:
    """Only then is it an aim to keep most of each variable. A rating is largely noise."""
    return not analysis.settings.fits_a_model and not analysis.prepared.are_ratings


def threshold(analysis: Analysis) -> float:
    return 0.51 if summarises_measurements(analysis) else 0.3


def representation(analysis: Analysis) -> str:
    assert analysis.fitted is not None
    held = analysis.fitted.communalities
    bar = threshold(analysis)
    if (poor := held[held < bar - 1e-10].sort_values()).empty:
        return f"Every variable has at least {bar:.0%} of its variance represented."
    titles = analysis.prepared.titles
    named = listing(
        f"'{titles[str(name)]}' ({per_cent(share, bar)})"
        for name, share in poor.head(MOST_NAMED).items()
    )
    if len(poor) > MOST_NAMED:
        named = f"{len(poor)} of the {len(held)} variables. The weakest are {named}"
    said = f"Poorly represented, with under {bar:.0%} of their variance: {named}."
    enough = analysis.retention["min_communality"].k
    if summarises_measurements(analysis) and enough > analysis.k:
        said += f" It would take {enough} components to hold most of every one."
    return said
