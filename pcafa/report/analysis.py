"""The decisions behind a report, made from a file and a few settings."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from pathlib import Path
from typing import TypeVar

import pandas as pd

from pcafa.files.applying import Reading
from pcafa.further.imputation import impute
from pcafa.further.outliers import Outliers, outliers
from pcafa.further.retention_table import Retention, retention
from pcafa.methods.adequacy import Adequacy, Sphericity, bartlett, kmo
from pcafa.methods.components import Components, pca
from pcafa.methods.extraction import most_factors
from pcafa.methods.factors import Factors, fa
from pcafa.methods.rules import RULES
from pcafa.methods.solution import Solution
from pcafa.numerics.moments import is_wide
from pcafa.output.flags import with_flags
from pcafa.report.preparation import MOST_SHOWN, Prepared, prepare
from pcafa.report.scales import Scale, declared_scales, find_scales, members, without_guesses
from pcafa.report.screening import Screen, screen
from pcafa.report.settings import PCA, Settings
from pcafa.report.text import verdicts
from pcafa.samples.correlation import Correlation, correlation
from pcafa.support.checks import check_choice, check_count
from pcafa.support.display import Table
from pcafa.support.errors import InputError, PcafaWarning
from pcafa.support.fit_result import FitStatistics
from pcafa.support.messages import Option

Found = TypeVar("Found")
MOST_IMPUTING = 5
TOO_MANY_COLUMNS = "It does not apply to so many columns."


@dataclass(frozen=True)
class Fitted:
    """One number of components or factors, before and after its rotation."""

    unrotated: Solution
    solution: Solution
    statistics: FitStatistics | None
    scales: tuple[Scale, ...] = ()  # for a neighbouring solution

    @property
    def indices(self) -> list[verdicts.Index]:
        """Those by which the fit is judged. Without a test there is only the RMSR."""
        if self.statistics is None:
            return []
        names = ("rmsr",) if isnan(self.statistics.rmsea) else ("rmsea", "tli")
        return verdicts.indices_of(self.statistics, names)

    def fit_table(self, caption: str) -> Table | None:
        if self.statistics is None:
            return None
        is_ordinal = self.solution.correlation.method == "polychoric"
        return verdicts.table(verdicts.figures_of(self.statistics), caption, are_scaled=is_ordinal)

    @property
    def communalities(self) -> "pd.Series[float]":
        """From the loadings, so that the two agree even in a Heywood case."""
        squares = self.unrotated.loadings.div(self.unrotated.spectrum.units, axis=0) ** 2
        return squares.sum(axis=1).rename("communality")

    @property
    def loadings(self) -> pd.DataFrame:
        """For variables of variance 1, even if covariances were analysed."""
        return self.solution.loadings.div(self.solution.spectrum.units, axis=0)

    @property
    def share(self) -> float:
        return float(self.unrotated.variance["share"].sum())

    @property
    def unrotated_names(self) -> list[str]:
        """Factors keep their names when they are rotated, so the unrotated ones get a U."""
        rotated = self.solution.loadings.columns
        return [f"U{name}" if name in rotated else name for name in self.unrotated.loadings.columns]


@dataclass(frozen=True)
class Analysis:
    """Everything that a report shows. A diagnostic that could not run is the reason, as text."""

    path: Path
    settings: Settings  # with every default filled in
    prepared: Prepared
    screen: Screen | None
    correlation: Correlation
    eigenvalues: "pd.Series[float]"
    sphericity: Sphericity | str
    adequacy: Adequacy | str
    retention: Retention
    why: str
    fitted: Fitted | None
    neighbours: tuple[Fitted, ...]
    scales: tuple[Scale, ...]
    is_abridged: bool  # the report does not list every column, since they are too many
    outliers: Outliers | None

    @property
    def reading(self) -> Reading:
        return self.prepared.reading

    @property
    def solution(self) -> Solution | None:
        return self.fitted.solution if self.fitted else None

    @property
    def k(self) -> int:
        return self.solution.k if self.solution else 0

    @property
    def members(self) -> dict[str, list[str]]:
        """The variables of each column. In an abridged report, a component has none."""
        return members(self.fitted.loadings) if self.fitted and not self.is_abridged else {}

    @cached_property
    def scores(self) -> pd.DataFrame:
        rows = self.prepared.analysed
        if self.solution is None:
            return pd.DataFrame(index=rows.index)
        return without_guesses(self.solution.scores(rows), rows, self.members)

    @property
    def doubts(self) -> tuple[str, ...]:
        """Why k might as well have been another number, if a rule chose it."""
        rule = self.settings.k
        return self.retention[rule].notes if isinstance(rule, str) else ()

    @property
    def incomplete_rows(self) -> int:
        return self.correlation.incomplete_rows

    @property
    def rows_analysed(self) -> int:
        return self.correlation.rows_used


def analyse(path: Path, settings: Settings) -> Analysis:
    for name in ("estimator", "orthogonal", "std_lv"):
        if getattr(settings, name):
            raise InputError(
                Option(name), " applies to a confirmatory ", Option("model"), ".", kind="option"
            )
    if settings.unscaled and settings.method != PCA:
        raise InputError(
            Option("unscaled"), " applies to ", Option("method", PCA), ".", kind="option"
        )
    # Every warning is also a note on its result, and the report shows the notes.
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        prepared, settings = prepare(path, settings)
        rows = prepared.rows
        is_matrix = prepared.reading.is_matrix
        has_no_choice = settings.missing is None
        settings = settings.with_defaults(
            is_wide=not is_matrix and is_wide(*rows.shape), avoids_matrix=prepared.avoids_matrix
        )
        if prepared.avoids_matrix and has_no_choice:
            prepared = _filled(prepared)
            settings = replace(settings, missing=None)
            rows = prepared.analysed
        if is_matrix:
            estimate = Correlation.from_covariance(rows, settings.n)
        else:
            estimate = correlation(
                rows,
                method=settings.correlation,
                missing=settings.missing,
                weights=prepared.weights,
            )
        if settings.unscaled and not estimate.estimator.is_covariance:
            raise InputError(
                Option("unscaled"),
                f" does not apply: {estimate.method} correlations have no units.",
                kind="option",
            )
        return _analysed(path, settings, prepared, estimate)


def _filled(prepared: Prepared) -> Prepared:
    """The pairs of columns are too many to estimate, so a few components predict the gaps."""
    rows = prepared.rows
    if not rows.isna().any(axis=None):
        return prepared
    return replace(prepared, filled=impute(rows, imputing_k(len(rows))))


def imputing_k(n: int) -> int:
    return max(1, min(MOST_IMPUTING, n // 5))


def _attempt(diagnose: Callable[[Correlation], Found], estimate: Correlation) -> Found | str:
    try:
        return diagnose(estimate)
    except InputError as error:
        return with_flags(error)


def _analysed(
    path: Path, settings: Settings, prepared: Prepared, estimate: Correlation
) -> Analysis:
    rules = retention(estimate, scale=not settings.unscaled)
    fitted, why = _chosen(settings, rules, estimate)
    fit = fitted.solution if fitted else None
    rows = prepared.kept(settings.missing)
    n, p = rows.shape
    is_abridged = prepared.avoids_matrix or (
        settings.method == PCA
        and p > max(n, 0 if settings.reading.transpose else MOST_SHOWN)
        and not prepared.are_ratings
    )
    found = None
    if is_abridged and isinstance(fit, Components):
        found = outliers(fit, prepared.analysed.loc[rows.index], new=False)
    scales = declared_scales(prepared, settings)
    if fitted and not is_abridged and not scales:
        scales = find_scales(fitted.loadings, prepared, settings)
    neighbours = tuple(
        replace(other, scales=find_scales(other.loadings, prepared, settings))
        for other in _neighbours(settings, rules, estimate, fit.k if fit else 0)
        if not is_abridged
    )
    return Analysis(
        path=path,
        settings=settings,
        prepared=prepared,
        screen=None if prepared.reading.is_matrix else screen(rows, prepared.reading.numbers),
        correlation=estimate,
        eigenvalues=pca(estimate, 1, scale=not settings.unscaled).eigenvalues,
        sphericity=TOO_MANY_COLUMNS if is_abridged else _attempt(bartlett, estimate),
        adequacy=TOO_MANY_COLUMNS if is_abridged else _attempt(kmo, estimate),
        retention=rules,
        why=why,
        fitted=fitted,
        neighbours=neighbours,
        scales=scales,
        is_abridged=is_abridged,
        outliers=found,
    )


def _fit(settings: Settings, estimate: Correlation, k: int) -> Fitted:
    method = settings.method
    unrotated = (
        pca(estimate, k, scale=not settings.unscaled)
        if method == PCA
        else fa(estimate, k, method=method)
    )
    return Fitted(
        unrotated,
        unrotated.rotate(str(settings.rotation)) if k > 1 else unrotated,
        unrotated.fit_statistics
        if isinstance(unrotated, Factors) and settings.fits_a_model
        else None,
    )


def _chosen(
    settings: Settings, rules: Retention, estimate: Correlation
) -> tuple[Fitted | None, str]:
    if not isinstance(rule := settings.k, str):
        return _fit(settings, estimate, check_count("k", rule)), "it was asked for"
    check_choice("k", rule, RULES)
    k = rules[rule].k
    why = f"{rule_title(rule)} keeps {rules[rule].rule}"
    p = len(estimate.names)
    if settings.fits_a_model and p < 3:
        raise InputError(
            f"Common factors need 3 columns, and there are {p}. Use ", Option("method", PCA), "."
        )
    if settings.fits_a_model and k > (most := most_factors(p)):
        why += f", which is {k}, but {p} variables can identify only {most}"
        k = most
    return _fit(settings, estimate, k) if k else None, why


def _neighbours(
    settings: Settings, rules: Retention, estimate: Correlation, k: int
) -> tuple[Fitted, ...]:
    """One factor fewer and one more, when the rules behind the consensus disagree."""
    found = []
    if settings.k == "consensus" and rules["consensus"].notes and k:
        for other in (k - 1, k + 1):
            with suppress(InputError):  # there may be no such model
                found.append(_fit(settings, estimate, other))
    return tuple(found)


def rule_title(rule: str) -> str:
    return RULES[rule].title
