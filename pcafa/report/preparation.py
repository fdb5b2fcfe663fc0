"""From a file to what is analysed: the codebook's table, its weights, and the logarithms."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from pcafa.files.applying import Reading
from pcafa.files.cells.values import as_text
from pcafa.files.entries import GROUP, ID, WEIGHTS, Limits
from pcafa.files.selection import chosen
from pcafa.files.tables import read
from pcafa.numerics.moments import MOST_REPORTED
from pcafa.report.group_file import with_groups
from pcafa.report.settings import PCA, Settings
from pcafa.samples.sample import separated
from pcafa.support.errors import InputError
from pcafa.support.kinds import NoteKind
from pcafa.support.messages import Option, quoted
from pcafa.support.wording import without_stems

MOST_SHOWN = 60
MOST_GROUPS = 14  # as many as a plot can tell apart


@dataclass(frozen=True)
class Prepared:
    """The `rows` to analyse, with logarithms taken. `reading` accounts for all that is left out.

    `limits` has the ends of the scale of each column that is a rating.
    """

    reading: Reading
    rows: pd.DataFrame
    limits: dict[str, Limits] = field(default_factory=dict)
    weights: "pd.Series[float] | None" = None
    filled: pd.DataFrame | None = None  # the rows with their gaps imputed, if that was done
    n: int | None = None  # the observations behind a matrix
    groups: "pd.Series[str] | None" = None  # each row's, under one spelling

    def kept(self, missing: str | None) -> pd.DataFrame:
        """The rows that this way of treating gaps leaves in."""
        return self.rows.dropna() if missing == "listwise" else self.rows

    @property
    def analysed(self) -> pd.DataFrame:
        return self.rows if self.filled is None else self.filled

    @property
    def avoids_matrix(self) -> bool:
        """Whether the columns are too many for the report to form their correlation matrix."""
        return self.rows.shape[1] > MOST_REPORTED

    @property
    def are_ratings(self) -> bool:
        return len(self.limits) > self.rows.shape[1] / 2

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each variable in its own words, without the opening that its neighbours share."""
        names = list(self.rows.columns)
        wording = self.reading.wording
        texts = without_stems([wording.get(name, name) for name in names])
        return {
            name: f"{name}: {text}" if name in wording else text
            for name, text in zip(names, texts, strict=True)
        }

    def set_aside(self, *kinds: NoteKind) -> list[str]:
        return [name for name, why in self.reading.columns_left_out.items() if why.kind in kinds]


def prepare(path: Path, settings: Settings) -> tuple[Prepared, Settings]:
    """The settings come back with the columns' names as the file has them."""
    if settings.log1p and settings.log:
        raise InputError(Option("log1p"), " does not go with ", Option("log"), ".", kind="option")
    reading = read(path, settings.reading, settings.purpose)
    if reading.numbers.shape[1] > MOST_REPORTED:
        _check_without_a_matrix(reading, settings)
    if reading.is_matrix:
        _check_matrix(path, settings)
        return Prepared(reading, reading.numbers, n=settings.n), settings
    if settings.n is not None:
        raise InputError(
            Option("n"), f" is for a correlation matrix, but {path.name} holds rows.", kind="option"
        )
    if settings.groups:
        reading = with_groups(reading, settings.groups, settings.group)
    rows = reading.numbers
    if rows.shape[1] < 2:
        left_out = quoted(reading.columns_left_out) or "there are no others"
        raise InputError(f"Fewer than two columns can be analysed. Left out: {left_out}.")
    logs = [name for name in chosen(settings.log, [*rows, *reading.others]) if name in rows]
    weights = next(iter(reading.with_role(WEIGHTS)), None)
    if weights:
        separated(reading.others, weights)  # refuses a bad weight, by its row in the file
    changed = set(rows.columns if settings.log1p else logs)
    group = _group(reading, settings)
    prepared = Prepared(
        reading,
        _log1p(rows) if settings.log1p else _logged(rows, logs),
        {name: ends for name, ends in reading.limits.items() if name not in changed},
        reading.others[weights] if weights else None,
        groups=_labels(reading, group) if group else None,
    )
    return prepared, replace(settings, log=logs, group=group, weights=weights)


def _check_without_a_matrix(reading: Reading, settings: Settings) -> None:
    given: dict[Option | str, object] = {
        Option("model"): settings.model,
        Option("method", settings.method): settings.method != PCA,
        Option("correlation", settings.correlation): settings.correlation != "pearson",
        Option("missing", settings.missing): settings.missing not in (None, "listwise"),
        Option("weights"): settings.weights,
        "A matrix": reading.is_matrix,
    }
    if refused := [option for option in given if given[option]]:
        raise InputError(
            refused[0],
            f" allows {MOST_REPORTED:,} columns, and there are {reading.numbers.shape[1]:,}.",
            kind="option",
        )


def _check_matrix(path: Path, settings: Settings) -> None:
    if settings.n is None:
        raise InputError(
            f"{path.name} holds a covariance or correlation matrix, not rows. Give the number of "
            "observations behind it with ",
            Option("n"),
            ".",
        )
    given = {
        "log": settings.log,
        "log1p": settings.log1p,
        "group": settings.group,
        "groups": settings.groups,
        "weights": settings.weights,
        "correlation": settings.correlation != "pearson",
    }
    if refused := [name for name in given if given[name]]:
        raise InputError(Option(refused[0]), " needs rows, and this is a matrix.", kind="option")


def _group(reading: Reading, settings: Settings) -> str | None:
    group = next(iter(reading.with_role(GROUP)), None)
    if group is None and settings.group is not None:  # a transposed file has no such column
        raise InputError("To group the samples of a transposed file, use ", Option("groups"), ".")
    return group


def _labels(reading: Reading, group: str) -> "pd.Series[str]":
    """Labels that differ only in letter case are one, in their commonest spelling."""
    labels = reading.others[group].map(as_text).replace("", None)
    commonest = {text.casefold(): text for text in reversed(labels.value_counts().index)}
    if len(commonest) > 1:  # or else the case is all that parts them, as in AA, Aa and aa
        labels = labels.map(lambda text: commonest[text.casefold()], na_action="ignore")
    if (count := labels.nunique()) > MOST_GROUPS:
        raise InputError(
            f"'{group}' has {count:,} values, and ", Option("group"), f" allows {MOST_GROUPS}."
        )
    return labels


def row_names(prepared: Prepared) -> "pd.Series[str]":
    """Each row's id, with its number unless that is enough. No other column ever names a row."""
    reading = prepared.reading
    rows = prepared.rows.index
    numbers = pd.Series([f"row {row}" for row in rows], rows)
    if not (ids := [name for name in reading.with_role(ID) if name in reading.others]):
        return numbers
    names = reading.others[ids[0]].map(as_text)
    return names if names.is_unique and all(names) else names + " (" + numbers + ")"


def _log1p(rows: pd.DataFrame) -> pd.DataFrame:
    if len(negative := (lowest := rows.min())[lowest < 0]):
        raise InputError(
            Option("log1p"),
            f" is for counts and amounts, but '{negative.index[0]}' holds {negative.iloc[0]:g}.",
        )
    return pd.DataFrame(np.log1p(rows.to_numpy()), rows.index, rows.columns)


def _logged(rows: pd.DataFrame, logs: list[str]) -> pd.DataFrame:
    for name in rows.columns[rows.columns.isin(logs) & (rows.min() <= 0)]:
        if len(bad := rows[name][rows[name] <= 0]):
            raise InputError(
                f"'{name}' has no logarithm: row {bad.index[0]} holds {bad.iloc[0]:g}. Leave it "
                "out of ",
                Option("log"),
                ", or for counts use ",
                Option("log1p"),
                ".",
            )
    if not logs:
        return rows
    values = rows.to_numpy(dtype=float, copy=True)
    is_logged = rows.columns.isin(logs)
    values[:, is_logged] = np.log(values[:, is_logged])
    return pd.DataFrame(values, rows.index, rows.columns)
