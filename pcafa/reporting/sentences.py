"""What the figures mean, in plain words, and the code that repeats them."""

import platform
from dataclasses import asdict
from importlib.metadata import version

from pcafa.errors import listing, quoted
from pcafa.factors import Factors
from pcafa.reading.sorting import Options
from pcafa.reporting.analysis import Analysis
from pcafa.reporting.screening import SKEWED, Screen
from pcafa.result import p_value

POORLY_REPRESENTED = {"components": 0.51, "factors": 0.3}
METHOD_NAMES = {
    "pca": "principal component analysis",
    "principal": "factor analysis by the principal method (components scaled to variance 1)",
    "paf": "factor analysis by iterated principal axes",
    "minres": "factor analysis by minimum residuals",
    "ml": "factor analysis by maximum likelihood",
}
MISSING = {
    "em": "Every row was kept, by maximum-likelihood estimation (EM) under a normal model",
    "pairwise": "Every row was kept, and each correlation uses the rows that have both values",
    "listwise": "Those rows were left out of the analysis",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def kind(analysis: Analysis) -> str:
    return "component" if analysis.settings.method == "pca" else "factor"


def headline(analysis: Analysis) -> str:
    p = len(analysis.eigenvalues)
    if analysis.solution is None:
        return (
            f"There is nothing to reduce: no component of these {p} variables stands out from "
            "noise, so k = 0 and the report stops before the loadings."
        )
    held = analysis.solution.communalities.mean()
    verb = "holds" if analysis.k == 1 else "hold"
    return (
        f"{counted(analysis.k, kind(analysis))} {verb} {held:.0%} of the variance of {p} variables."
    )


def missing_cells(analysis: Analysis) -> str:
    if analysis.screen is None or not analysis.incomplete_rows:
        return ""
    cells = counted(int(analysis.screen.columns["missing"].sum()), "missing cell")
    how = MISSING[str(analysis.settings.missing)]
    return f"The table has {cells}, in {counted(analysis.incomplete_rows, 'row')}. {how}."


def skewness(screen: Screen) -> str:
    if not (skewed := screen.skewed):
        return f"No column has a skewness beyond ±{SKEWED:g}, so none needs transforming."
    table = screen.columns.loc[skewed]
    advice = ""
    if suitable := list(table.index[(table["minimum"] > 0) & (table["skewness"] > 0)]):
        advice = f" A logarithm (--log) is possible for {quoted(suitable)}."
    return (
        f"Markedly skewed: {quoted(skewed)}. In such a column a few extreme rows weigh heavily "
        f"on the correlations.{advice}"
    )


def outliers(screen: Screen) -> str:
    rule = f"{screen.limit:.1f} standard deviations from its column's mean"
    if not screen.outlier_count:
        return f"No cell is more than {rule}, which is as far as normal data of this size go."
    count = screen.outlier_count
    return (
        f"{counted(count, 'cell')} {'lies' if count == 1 else 'lie'} more than {rule}, which is "
        "further than normal data of this size would go. All were kept. Check the largest, below, "
        "for typing errors and for codes that mean a missing value."
    )


def sphericity(analysis: Analysis) -> str:
    if isinstance(test := analysis.sphericity, str):
        return f"{test} The components can be computed all the same."
    figures = f"χ²({test.df:,}) = {test.statistic:,.1f}, {p_value(test.pvalue)}"
    if test.pvalue < 0.05:
        return (
            f"{figures}. The variables are correlated, which is the least that a reduction needs."
        )
    return f"{figures}. The correlations could all be chance, so there is nothing to reduce."


def adequacy(analysis: Analysis) -> str:
    if isinstance(found := analysis.adequacy, str):
        return found
    if found.overall >= 0.7:
        meaning = "The correlations are widely shared, so a few dimensions can summarise them."
    elif found.overall >= 0.6:
        meaning = "The correlations are only partly shared: expect some small groups of variables."
    else:
        meaning = (
            "Noise scores 0.5. What correlation there is ties pairs, not groups, of variables."
        )
    low = list(found.msa.index[found.msa < 0.5])
    weak = f" Below 0.5 on their own: {quoted(low)}." if low else ""
    return f"KMO = {found.overall:.2f}, which Kaiser called {found.label}. {meaning}{weak}"


def poorly_represented(analysis: Analysis) -> "dict[str, float]":
    if analysis.solution is None:
        return {}
    held = analysis.solution.communalities
    return {
        str(name): share for name, share in held[held < threshold(analysis)].sort_values().items()
    }


def threshold(analysis: Analysis) -> float:
    """Common factors leave out each variable's noise, so less is asked of them."""
    by_components = analysis.settings.method in ("pca", "principal")
    return POORLY_REPRESENTED["components" if by_components else "factors"]


def representation(analysis: Analysis) -> str:
    bar = f"{threshold(analysis):.0%}"
    if not (poor := poorly_represented(analysis)):
        return f"Every variable has at least {bar} of its variance represented."
    named = listing((f"'{name}' ({share:.0%})" for name, share in poor.items()), most=25)
    enough = analysis.retention["min_communality"].k
    more_would_help = enough > analysis.k and kind(analysis) == "component"
    remedy = f" It would take {enough} components to hold most of every one." * more_would_help
    return f"Poorly represented, with under {bar} of their variance: {named}.{remedy}"


def versions() -> dict[str, str]:
    names = ("pcafa", "numpy", "scipy", "pandas")
    return {name: version(name) for name in names} | {"Python": platform.python_version()}


def methods(analysis: Analysis) -> str:
    settings, fit, p = analysis.settings, analysis.solution, len(analysis.eigenvalues)
    if analysis.reading.is_matrix:
        parts = [f"A correlation matrix of {p} variables (n = {settings.n:,}) was analysed."]
    else:
        name = {"mcd": "robust (MCD)"}.get(settings.correlation, settings.correlation.capitalize())
        name = name.replace("Polychoric", "two-step polychoric")
        parts = [
            f"{p} variables in {len(analysis.reading.numbers):,} rows were standardised (divisor "
            f"n - 1), and their {name} correlations analysed.",
            f"Natural logarithms were taken of {quoted(settings.log)}." if settings.log else "",
            missing_cells(analysis),
        ]
    if analysis.incomplete_rows and settings.missing != "listwise":
        parts.append(
            f"Tests use n = {analysis.correlation.n:,}, the fewest rows that any two variables "
            "share, and are approximate. Missing cells are scored as their conditional means."
        )
    parts.append(f"The number of {kind(analysis)}s was {analysis.k}, because {analysis.why}.")
    if fit is not None:
        parts.append(f"The method was {METHOD_NAMES[settings.method]}.")
        if isinstance(fit, Factors) and fit.method != "principal":
            parts.append(
                "Uniquenesses were held at 0.005 or more, and scores are regression scores."
            )
        else:
            parts.append("Loadings are eigenvectors times the square root of the eigenvalue.")
            unit = fit.rotation or isinstance(fit, Factors)
            parts.append(f"Scores have {'variance 1' if unit else 'the eigenvalues as variances'}.")
        parts.append(str(fit.rotation or "No rotation was applied."))
        parts.append("Columns are in order of variance, each with a positive sum.")
    software = listing(f"{name} {number}" for name, number in versions().items())
    return " ".join(filter(None, [*parts, f"Random draws used seed 0. Software: {software}."]))


def code(analysis: Analysis) -> str:
    """Python that repeats the analysis, when run in the folder of the file."""
    settings, defaults = analysis.settings, asdict(Options())
    given = asdict(settings.reading)
    if extra := [*filter(None, [settings.group]), *analysis.constant]:
        given["exclude"] = [*given["exclude"], *extra]
    options = "".join(
        f", {name}={value!r}"
        for name, value in given.items()
        if value != defaults[name] and value != []
    )
    lines = ["import pcafa", "", f"data = pcafa.read_table({analysis.path.name!r}{options})"]
    if logs := [name for name in settings.log if name not in analysis.constant]:
        lines = [
            "import numpy as np",
            *lines,
            f"logs = {logs!r}",
            "data[logs] = np.log(data[logs])",
        ]
    if analysis.reading.is_matrix:
        lines += [f"R = pcafa.Correlation(data, n={settings.n})", "rules = pcafa.retention(R)"]
    else:
        how = f"method={settings.correlation!r}, missing={settings.missing!r}"
        lines += [f"R = pcafa.correlation(data, {how})", f"rules = pcafa.retention(data, {how})"]
    if analysis.solution is None:
        return "\n".join([*lines, "print(rules)"])
    rotation = f", rotation={settings.rotation!r}" if analysis.solution.rotation else ""
    call = (
        f"pca(R, {analysis.k}"
        if settings.method == "pca"
        else f"fa(R, {analysis.k}, method={settings.method!r}"
    )
    return "\n".join([*lines, f"fit = pcafa.{call}{rotation})", 'print(rules, fit, sep="\\n")'])
