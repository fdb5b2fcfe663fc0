"""The decisions behind a report, made from a file and a few settings."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import pandas as pd

from pcafa.apps.flags import with_flags
from pcafa.apps.report.preparation import Prepared, prepare
from pcafa.apps.report.screening import Screen, screen
from pcafa.apps.report.settings import PCA, Settings
from pcafa.assessment.diagnostics import Adequacy, Sphericity, bartlett, kmo
from pcafa.core.extraction import most_factors
from pcafa.inputs.correlation import Correlation
from pcafa.inputs.estimation import correlation
from pcafa.models.components import pca
from pcafa.models.factors import Factors, fa
from pcafa.models.fit_statistics import FitStatistics
from pcafa.models.solution import Solution
from pcafa.reading.sorting import Reading
from pcafa.reading.tables import read
from pcafa.rules.retention import RULES, Retention, retention
from pcafa.support.checks import check_choice, check_count
from pcafa.support.errors import InputError, PcafaWarning
from pcafa.support.messages import Option

MOST_COLUMNS = 1_000
Found = TypeVar("Found")


@dataclass(frozen=True)
class Fitted:
    """One number of components or factors, before and after its rotation."""

    unrotated: Solution
    solution: Solution
    statistics: FitStatistics | None

    @property
    def communalities(self) -> "pd.Series[float]":
        """From the loadings, so that the two agree even in a Heywood case."""
        return (self.unrotated.loadings**2).sum(axis=1).rename("communality")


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
    options = settings.reading
    if settings.group is not None:
        options = replace(options, exclude=[*options.exclude, settings.group])
    reading = read(path, options, MOST_COLUMNS)
    if (p := reading.numbers.shape[1]) > MOST_COLUMNS:
        raise InputError(f"There are {p:,} columns to analyse, and the limit is {MOST_COLUMNS:,}.")
    # Every warning is also a note on its result, and the report shows the notes.
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        if reading.is_matrix:
            estimate = _printed_matrix(path, settings, reading)
            prepared = Prepared(reading, reading.numbers, pd.DataFrame())
            return _analysed(path, settings.with_defaults(is_wide=False), prepared, estimate)
        if settings.n is not None:
            raise InputError(
                Option("n"),
                f" is for a correlation matrix, but {path.name} holds rows.",
                kind="option",
            )
        prepared, settings = prepare(reading, settings)
        n, p = prepared.rows.shape
        settings = settings.with_defaults(is_wide=n <= p)
        estimate = correlation(prepared.rows, method=settings.correlation, missing=settings.missing)
        return _analysed(path, settings, prepared, estimate)


def _printed_matrix(path: Path, settings: Settings, reading: Reading) -> Correlation:
    if settings.n is None:
        raise InputError(
            f"{path.name} holds a correlation matrix, not rows. Give the number of observations "
            "behind it with ",
            Option("n"),
            ".",
        )
    given = {
        "log": settings.log,
        "group": settings.group,
        "correlation": settings.correlation != "pearson",
    }
    if refused := [name for name in given if given[name]]:
        raise InputError(Option(refused[0]), " needs rows, and this is a matrix.", kind="option")
    return Correlation(reading.numbers, settings.n)


def _attempt(diagnose: Callable[[Correlation], Found], estimate: Correlation) -> Found | str:
    try:
        return diagnose(estimate)
    except InputError as error:
        return with_flags(error)


def _analysed(
    path: Path, settings: Settings, prepared: Prepared, estimate: Correlation
) -> Analysis:
    rules, rows = retention(estimate), prepared.rows
    fitted, why = _chosen(settings, rules, estimate)
    if settings.missing == "listwise":
        rows = rows.dropna()
    return Analysis(
        path=path,
        settings=settings,
        prepared=prepared,
        screen=None if prepared.reading.is_matrix else screen(rows, prepared.reading.numbers),
        correlation=estimate,
        eigenvalues=pca(estimate, 1).eigenvalues,
        sphericity=_attempt(bartlett, estimate),
        adequacy=_attempt(kmo, estimate),
        retention=rules,
        why=why,
        fitted=fitted,
        neighbours=_neighbours(settings, rules, estimate, fitted.solution.k if fitted else 0),
    )


def _fit(settings: Settings, estimate: Correlation, k: int) -> Fitted:
    method, rotation = settings.method, str(settings.rotation)
    unrotated = pca(estimate, k) if method == PCA else fa(estimate, k, method=method)
    return Fitted(
        unrotated,
        unrotated.rotate(rotation) if k > 1 else unrotated,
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
    k, why = rules[rule].k, f"{rule_title(rule)} keeps {rules[rule].rule}"
    p = len(estimate.names)
    if settings.fits_a_model and p < 3:
        raise InputError(
            f"Common factors need 3 columns, and there are {p}. Use ", Option("method", PCA), "."
        )
    if settings.fits_a_model and k > (most := most_factors(p)):
        k, why = most, f"{why}, which is {k}, but {p} variables can identify only {most}"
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
