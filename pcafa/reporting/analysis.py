"""The decisions behind a report, made from a file and a few settings."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pcafa.chi_square import most_factors
from pcafa.components import pca
from pcafa.correlations import Correlation, correlation
from pcafa.diagnostics import Adequacy, Sphericity, bartlett, kmo
from pcafa.errors import InputError, PcafaWarning, check_choice, check_count, quoted
from pcafa.factors import METHODS, fa
from pcafa.reading.cells import as_text
from pcafa.reading.sorting import Options, Reading, find_name
from pcafa.reading.tables import read
from pcafa.reporting.screening import Screen, screen
from pcafa.retention_table import Retention, retention
from pcafa.rotations import OPTIONS
from pcafa.solution import Solution

MOST_COLUMNS = 1_000
MOST_GROUPS = 12
DEFAULT_RULE = "parallel_analysis"
DEFAULT_MISSING = {
    "pearson": "em",
    "spearman": "pairwise",
    "polychoric": "pairwise",
    "mcd": "listwise",
}
Found = TypeVar("Found")


@dataclass(frozen=True)
class Settings:
    """What to do with the table. None means the default for the other settings."""

    k: int | str | None = None
    method: str = "pca"
    rotation: str | None = None
    correlation: str = "pearson"
    missing: str | None = None
    log: Sequence[str] = ()
    group: str | None = None
    n: int | None = None
    reading: Options = field(default_factory=Options)


@dataclass(frozen=True)
class Analysis:
    """Everything that a report shows. A diagnostic that could not run is the reason, as text."""

    path: Path
    settings: Settings  # with every default filled in
    reading: Reading
    screen: Screen | None
    correlation: Correlation
    eigenvalues: "pd.Series[float]"
    sphericity: Sphericity | str
    adequacy: Adequacy | str
    retention: Retention
    k: int
    why: str
    unrotated: Solution | None
    solution: Solution | None

    @property
    def constant(self) -> list[str]:
        return [name for name, why in self.reading.columns_left_out.items() if why == "constant"]

    @property
    def doubts(self) -> tuple[str, ...]:
        """Why k might as well have been another number, if a rule chose it."""
        rule = self.settings.k or DEFAULT_RULE
        return self.retention[rule].notes if isinstance(rule, str) else ()

    @property
    def incomplete_rows(self) -> int:
        return self.correlation._sample.incomplete_rows


def analyse(path: Path, settings: Settings) -> Analysis:
    settings = _with_defaults(settings)
    options = settings.reading
    if settings.group is not None:
        options = replace(options, exclude=[*options.exclude, settings.group])
    reading = read(path, options, MOST_COLUMNS)
    if (p := reading.numbers.shape[1]) > MOST_COLUMNS:
        raise InputError(f"There are {p:,} columns to analyse, and the limit is {MOST_COLUMNS:,}.")
    # Every warning is also a note on its result, and the report shows the notes.
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        if reading.is_matrix:
            return _analysed(path, settings, reading, _printed_matrix(path, settings, reading))
        if settings.n is not None:
            raise InputError(f"n= is for a correlation matrix, but {path.name} holds rows.")
        reading, settings = _prepared(reading, settings)
        estimate = correlation(
            reading.numbers, method=settings.correlation, missing=settings.missing
        )
        return _analysed(path, settings, reading, estimate)


def _with_defaults(settings: Settings) -> Settings:
    check_choice("method", settings.method, ("pca", *METHODS))
    check_choice("correlation", settings.correlation, DEFAULT_MISSING)
    rotation = settings.rotation or ("varimax" if settings.method == "pca" else "oblimin")
    check_choice("rotation", rotation, ("none", *OPTIONS))
    missing = settings.missing or DEFAULT_MISSING[settings.correlation]
    return replace(settings, rotation=rotation, missing=missing)


def _printed_matrix(path: Path, settings: Settings, reading: Reading) -> Correlation:
    if settings.n is None:
        raise InputError(
            f"{path.name} holds a correlation matrix, not rows. Give the number of observations "
            "behind it with n=."
        )
    if settings.log or settings.group or settings.correlation != "pearson":
        raise InputError("log=, group= and correlation= need rows, and this is a matrix.")
    return Correlation(reading.numbers, settings.n)


def _prepared(reading: Reading, settings: Settings) -> tuple[Reading, Settings]:
    rows, group = reading.numbers, settings.group
    logs = list(dict.fromkeys(find_name(name, list(rows.columns)) for name in settings.log))
    for name in logs:
        if len(bad := rows[name][rows[name] <= 0]):
            raise InputError(
                f"'{name}' has no logarithm: row {bad.index[0]} holds {bad.iloc[0]:g}. Leave it "
                "out of log=."
            )
    rows = rows.assign(**{name: np.log(rows[name]) for name in logs}) if logs else rows
    flat = [name for name in rows.columns if not rows[name].max() > rows[name].min()]
    if len(rows) > 2 and flat:
        rows = rows.drop(columns=flat)
        reading = replace(
            reading, columns_left_out=reading.columns_left_out | dict.fromkeys(flat, "constant")
        )
    if rows.shape[1] < 2:
        others = quoted(reading.columns_left_out) or "there are no others"
        raise InputError(f"Fewer than two columns can be analysed. Left out: {others}.")
    if group is not None:
        group = find_name(group, list(reading.labels.columns))
        if (count := reading.labels[group].map(as_text).nunique()) > MOST_GROUPS:
            raise InputError(f"'{group}' has {count:,} values, and group= allows {MOST_GROUPS}.")
        reading = replace(
            reading, columns_left_out=reading.columns_left_out | {group: "the grouping column"}
        )
    return replace(reading, numbers=rows), replace(settings, log=logs, group=group)


def _attempt(diagnose: Callable[[Correlation], Found], estimate: Correlation) -> Found | str:
    try:
        return diagnose(estimate)
    except InputError as error:
        return str(error)


def _analysed(path: Path, settings: Settings, reading: Reading, estimate: Correlation) -> Analysis:
    if estimate._sample.is_complete_pearson:
        rules = retention(estimate)
    else:
        rules = retention(reading.numbers, method=settings.correlation, missing=settings.missing)
    k, why = _number_to_keep(settings, rules, len(estimate.matrix))
    unrotated: Any = None
    if k:
        unrotated = (
            pca(estimate, k)
            if settings.method == "pca"
            else fa(estimate, k, method=settings.method)
        )
    rotates = k > 1 and settings.rotation != "none"
    return Analysis(
        path=path,
        settings=settings,
        reading=reading,
        screen=None if reading.is_matrix else screen(reading.numbers),
        correlation=estimate,
        eigenvalues=pca(estimate, 1).eigenvalues,
        sphericity=_attempt(bartlett, estimate),
        adequacy=_attempt(kmo, estimate),
        retention=rules,
        k=k,
        why=why,
        unrotated=unrotated,
        solution=unrotated.rotate(settings.rotation) if rotates else unrotated,
    )


def _number_to_keep(settings: Settings, rules: Retention, p: int) -> tuple[int, str]:
    if not isinstance(settings.k, str | None):
        return check_count("k", settings.k), "it was asked for"
    rule = settings.k or DEFAULT_RULE
    check_choice("k", rule, rules.table.index.tolist())
    if pd.isna(rules.table["k"][rule]):
        raise InputError(rules.table["note"][rule])
    k, why = rules[rule].k, f"{rule_title(rule)} keeps {rules[rule].rule}"
    if settings.method not in ("pca", "principal") and k > (most := most_factors(p)) > 0:
        return most, f"{why}, which is {k}, but {p} variables can identify only {most} factors"
    return k, why


def rule_title(rule: str) -> str:
    titles = {
        "kaiser": "Kaiser's rule",
        "min_communality": "minimum communality",
        "empirical_kaiser": "the empirical Kaiser criterion",
        "velicer_map": "Velicer's MAP",
        "parallel_factors": "parallel analysis of factors",
    }
    return titles.get(rule, rule.replace("_", " "))
