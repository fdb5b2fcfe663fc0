"""The paragraph of methods, and the Python that repeats every figure."""

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

from pcafa.apps.report import sentences
from pcafa.apps.report.analysis import Analysis, Fitted, imputing_k
from pcafa.apps.report.preparation import Prepared
from pcafa.apps.report.scales import MEMBER, Scale
from pcafa.apps.report.screening import Screen
from pcafa.apps.report.settings import PCA, Settings
from pcafa.files.options import Options
from pcafa.models.extractions import EXTRACTIONS
from pcafa.support.messages import listing, quoted

MOST_NAMED = 100


def versions() -> dict[str, str]:
    names = ("pcafa", "numpy", "scipy", "pandas")
    return {name: version(name) for name in names} | {"Python": platform.python_version()}


def methods(analysis: Analysis) -> str:
    parts = _of_the_data(analysis)
    kind = sentences.kind(analysis)
    parts.append(f"The number of {kind}s was {analysis.k}, because {analysis.why}.")
    if analysis.fitted:
        parts += _of_the_fit(analysis, analysis.fitted)
    return " ".join(filter(None, [*parts, "Random draws used seed 0.", software()]))


def software() -> str:
    return f"Software: {listing(f'{name} {number}' for name, number in versions().items())}."


def of_the_coding(prepared: Prepared) -> list[str]:
    parts, ranges = [], dict.fromkeys(prepared.limits.values())
    if prepared.are_ratings:
        scales = " or ".join(f"from {low:g} to {high:g}" for low, high in ranges)
        parts.append(f"Ratings were coded {scales}.")
    if gaps := prepared.reading.account.gaps:
        parts.append(f"These were treated as missing: {quoted(gaps)}.")
    return parts


def _of_the_data(analysis: Analysis) -> list[str]:
    settings, p, n = analysis.settings, len(analysis.eigenvalues), analysis.rows_analysed
    if analysis.reading.is_matrix:
        return [
            f"A {'covariance' if settings.unscaled else 'correlation'} matrix of {p} variables (n "
            f"= {n:,}) was analysed."
        ]
    derived = analysis.prepared.set_aside("derived")
    title = "covariances" if settings.unscaled else analysis.correlation.estimator.title
    return [
        f"The {title} of {p} variables in {n:,} rows were analysed.",
        *of_the_coding(analysis.prepared),
        f"The rows were weighted by '{settings.weights}', for an effective n of "
        f"{analysis.correlation.n:,}." * bool(settings.weights),
        f"Left out, as derived from other columns: {quoted(derived)}." if derived else "",
        f"Natural logarithms were taken of {quoted(settings.log)}." if settings.log else "",
        "Each value x was replaced by log(x + 1)." * settings.log1p,
        sentences.missing_cells(analysis),
        "An empty cell of a two-by-two table was given half a count, with the margins kept."
        * (settings.correlation == "polychoric" and _has_binary_pair(analysis.screen)),
        "The matrix had a negative eigenvalue, and the nearest valid one was used."
        * analysis.correlation.repaired,
    ]


def _has_binary_pair(screen: Screen | None) -> bool:
    return screen is not None and len(screen.two_valued) > 1


def _of_the_fit(analysis: Analysis, fitted: Fitted) -> list[str]:
    settings, fit = analysis.settings, fitted.solution
    if settings.method == PCA:
        parts = ["The method was principal component analysis."]
    else:
        parts = [f"The method was factor analysis by {EXTRACTIONS[settings.method].title}."]
    if settings.fits_a_model:
        parts.append("Uniquenesses were held at 0.005 or more.")
    else:
        parts.append("Unrotated loadings are eigenvectors times the square root of the eigenvalue.")
    parts.append(str(fit.rotation or "No rotation was applied."))
    parts.append("Columns are in order of variance, each with a positive sum.")
    if any(scale.reliability for scale in analysis.scales):
        parts.append(_of_the_scales(analysis.prepared))
        parts.append("Reliability was estimated by Cronbach's alpha and by omega total.")
    return parts if analysis.reading.is_matrix else [*parts, *_of_the_scores(analysis, fitted)]


def _of_the_scales(prepared: Prepared) -> str:
    if prepared.reading.keys:
        return "The scales and their reversed items were given in advance."
    is_declared = any(entry.reverse for entry in prepared.reading.entries.values())
    return (
        f"Items with a loading of {MEMBER} or more in size formed the scale on which they loaded "
        f"most, and were reversed {'as given in advance' if is_declared else 'if it was negative'}."
    )


def _of_the_scores(analysis: Analysis, fitted: Fitted) -> list[str]:
    settings = analysis.settings
    has_gaps = bool(analysis.incomplete_rows) and settings.missing != "listwise"
    if settings.fits_a_model:
        scores = "Scores are regression scores."
    elif has_gaps or settings.correlation != "pearson":
        scores = "Scores are weighted sums of the standardised values."
    elif fitted.solution.rotation or settings.method != PCA:
        scores = "Scores have variance 1 (divisor n - 1)."
    else:
        scores = "Scores have the eigenvalues as variances (divisor n - 1)."
    return [scores, "In them, a missing cell counts as its conditional mean." * has_gaps]


def code(analysis: Analysis) -> str:
    """Python that repeats the analysis, when run in the folder of the file."""
    blocks = [_reading_code(analysis), _checking_code(analysis)]
    if analysis.fitted:
        blocks.append(
            [
                *_fitting_code(analysis, analysis.fitted),
                *scales_code(analysis.scales, analysis.settings),
            ]
        )
    return "\n\n".join("\n".join(block) for block in blocks)


def _scaling(settings: Settings) -> str:
    return ", scale=False" * settings.unscaled


def reading_code(path: Path, prepared: Prepared, settings: Settings) -> list[str]:
    """`read_table` has no analysis in view, so it is told what the draft set aside for this one."""
    options, constants = settings.reading, prepared.set_aside("constant")
    by_rule = options.transpose or len(constants) > MOST_NAMED
    aside = prepared.set_aside("background", "continuous", "derived", "group")
    aside += [] if by_rule else constants
    if settings.weights:
        options = replace(options, columns=[*prepared.rows.columns, settings.weights])
    elif aside and not settings.model:
        options = replace(options, exclude=[*options.exclude, *aside])
    if options.codebook is not None:
        book = Path(str(options.codebook)).resolve()
        with suppress(ValueError):  # on Windows, it may be on another drive
            book = Path(os.path.relpath(book, path.resolve().parent))
        options = replace(options, codebook=book.as_posix())
    defaults = asdict(Options())
    given = {
        name: value for name, value in asdict(options).items() if value not in (defaults[name], [])
    }
    written = "".join(f", {name}={value!r}" for name, value in given.items())
    lines = ["import pcafa", "", f"data = pcafa.read_table({path.name!r}{written})"]
    if by_rule and constants:
        lines.append("data = data.loc[:, data.max() > data.min()].dropna(how='all')")
    if settings.weights:
        lines.append(
            f"weights = data.pop({settings.weights!r})[data.notna().any(axis=1)].to_numpy()"
        )
        lines.append("data = data.dropna(how='all')")
    if settings.log1p or len(settings.log) == prepared.rows.shape[1] > MOST_NAMED:
        lines = ["import numpy as np", *lines, f"data = np.log{'1p' * settings.log1p}(data)"]
    elif settings.log:
        logs = [f"logs = {list(settings.log)!r}", "data[logs] = np.log(data[logs])"]
        lines = ["import numpy as np", *lines, *logs]
    return lines


def scales_code(scales: Sequence[Scale], settings: Settings) -> list[str]:
    lines, missing = [], f"missing={settings.missing!r}"
    for scale in (scale for scale in scales if scale.reliability):
        rows = f"data{'.dropna()' * (settings.missing == 'listwise')}[{scale.items!r}]"
        if settings.n:
            matrix = f"data.loc[{scale.items!r}, {scale.items!r}]"
            lines.append(f"items = pcafa.Correlation.from_covariance({matrix}, {settings.n})")
            lines.append(f"print(pcafa.reliability(items, reverse={scale.reversed!r}))")
            continue
        lines.append(f"items, reverse = {rows}, {scale.reversed!r}")
        for item, (slope, intercept) in scale.rescaled.items():
            lines.append(
                f"items = items.assign(**{{{item!r}: {slope!r} * items[{item!r}] + {intercept!r}}})"
            )
        data = (
            f"pcafa.correlation(items, {missing}, weights=weights)" if settings.weights else "items"
        )
        lines.append(
            f"print(pcafa.reliability({data}, "
            f"reverse=reverse{f', {missing}' * (not settings.weights)}))"
        )
    return lines


def _reading_code(analysis: Analysis) -> list[str]:
    settings = analysis.settings
    lines = reading_code(analysis.path, analysis.prepared, settings)
    if analysis.screen is None:
        return [*lines, f"R = pcafa.Correlation.from_covariance(data, n={settings.n})"]
    how = f"method={settings.correlation!r}, missing={settings.missing!r}"
    how += ", weights=weights" * bool(settings.weights)
    is_listwise = settings.missing == "listwise"
    if analysis.prepared.filled is not None:
        lines.append(f"data = pcafa.impute(data, {imputing_k(len(analysis.prepared.rows))})")
    if analysis.is_wide and not (is_listwise or settings.weights):
        return [*lines, f"R = pcafa.correlation(data, {how})"]
    return [
        *lines,
        "print(data.isna().sum())",
        *["weights = weights[data.notna().all(axis=1)]"] * (is_listwise and bool(settings.weights)),
        *["data = data.dropna()"] * is_listwise,
        "print(data.agg(['mean', 'std', 'min', 'max', 'skew']).T)",
        "distances = ((data - data.mean()) / data.std()).abs().stack()",
        f"print(distances[distances > {analysis.screen.limit}].nlargest(10))",
        f"R = pcafa.correlation(data, {how})",
    ]


def _checking_code(analysis: Analysis) -> list[str]:
    checks = {"bartlett": analysis.sphericity, "kmo": analysis.adequacy}
    possible = [name for name in checks if not isinstance(checks[name], str)]
    return [
        *(f"{name} = pcafa.{name}(R)" for name in possible),
        f"rules = pcafa.retention(R{_scaling(analysis.settings)})",
        f"print({', '.join(['R', *possible])}, rules, rules['parallel_analysis'], sep='\\n')",
    ]


def _fitting_code(analysis: Analysis, fitted: Fitted) -> list[str]:
    settings = analysis.settings

    def call(fit: Fitted, *, rotated: bool) -> str:
        method = "" if settings.method == PCA else f", method={settings.method!r}"
        rotation = f", rotation={settings.rotation!r}" * bool(rotated and fit.solution.rotation)
        options = method + _scaling(settings) + rotation
        return f"pcafa.{'fa' if method else 'pca'}(R, {fit.solution.k}{options})"

    lines = [f"fit = {call(fitted, rotated=True)}", "print(fit, fit.table(), sep='\\n')"]
    if fitted.solution.rotation:
        lines.append(f"print({call(fitted, rotated=False)})")
    lines += ["statistics = fit.fit_statistics", "print(statistics)"] * settings.fits_a_model
    lines += ["scores = fit.scores(data)"] * (not analysis.reading.is_matrix)
    lines += ["print(pcafa.outliers(fit, data))"] * bool(analysis.outliers)
    for neighbour in analysis.neighbours:
        lines.append(f"other = {call(neighbour, rotated=True)}")
        lines.append(
            "print(other, other.fit_statistics, sep='\\n')"
            if settings.fits_a_model
            else "print(other)"
        )
    return lines
