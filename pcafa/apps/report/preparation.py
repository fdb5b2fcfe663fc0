"""From a file to what is analysed: the columns that go, the weights, and the logarithms."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from pcafa.apps.report.group_file import with_groups
from pcafa.apps.report.items import BACKGROUND, Items, find_items
from pcafa.apps.report.settings import PCA, Settings
from pcafa.files.blocks import Limits
from pcafa.files.cells.values import as_text
from pcafa.files.draft.derived_columns import find_derived
from pcafa.files.draft.equations import Equation
from pcafa.files.options import Options, Reading
from pcafa.files.selection import find_name, matching
from pcafa.files.sorting import NO_VALUES
from pcafa.files.tables import read
from pcafa.inputs.estimators import MOST_CATEGORIES
from pcafa.inputs.weights import separated
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, quoted
from pcafa.support.wording import without_stems

MOST_PAIRED = 1_000  # columns, for which a report can work from the correlation matrix
MOST_SHOWN = 60
MOST_GROUPS = 14  # as many as a plot can tell apart
CONTINUOUS = Note("continuous", "not ordered categories")


@dataclass(frozen=True)
class Prepared:
    """The `rows` to analyse, with logarithms taken. `reading` accounts for all that is left out.

    `dropped` holds the columns that were read as measurements, but are not analysed. `limits` has
    the ends of the scale of each column that is a rating.
    """

    reading: Reading
    rows: pd.DataFrame
    dropped: pd.DataFrame
    equations: tuple[Equation, ...] = ()
    limits: dict[str, Limits] = field(default_factory=dict)
    weights: "pd.Series[float] | None" = None
    filled: pd.DataFrame | None = None  # the rows with their gaps imputed, if that was done

    @property
    def analysed(self) -> pd.DataFrame:
        return self.rows if self.filled is None else self.filled

    @property
    def is_vast(self) -> bool:
        return self.rows.shape[1] > MOST_PAIRED

    @property
    def are_ratings(self) -> bool:
        return len(self.limits) > self.rows.shape[1] / 2

    @property
    def titles(self) -> dict[str, str]:
        """Each variable in its own words, without the opening that its neighbours share."""
        names, wording = list(self.rows.columns), self.reading.wording
        texts = without_stems([wording.get(name, name) for name in names])
        return {
            name: f"{name}: {text}" if name in wording else text
            for name, text in zip(names, texts, strict=True)
        }

    def set_aside(self, kind: str) -> list[str]:
        return [name for name, why in self.reading.columns_left_out.items() if why.kind == kind]


def reading_options(settings: Settings) -> Options:
    """The grouping column is read as a label, and the weights as numbers."""
    options = settings.reading
    if settings.group is not None and not settings.groups and not options.transpose:
        options = replace(options, exclude=[*options.exclude, settings.group])
    if settings.weights is not None and options.columns is not None:
        options = replace(options, columns=[*options.columns, settings.weights])
    return options


def prepare(path: Path, settings: Settings) -> tuple[Prepared, Settings]:
    """The settings come back with the columns' names as the file has them."""
    reading = read(path, reading_options(settings))
    if is_vast := reading.numbers.shape[1] > MOST_PAIRED:
        _check_vast(reading, settings)
    if settings.log1p and settings.log:
        raise InputError(Option("log1p"), " does not go with ", Option("log"), ".", kind="option")
    if reading.is_matrix:
        _check_matrix(path, settings)
        return Prepared(reading, reading.numbers, pd.DataFrame()), settings
    if settings.n is not None:
        raise InputError(
            Option("n"), f" is for a correlation matrix, but {path.name} holds rows.", kind="option"
        )
    if settings.groups:
        reading, title = with_groups(reading, settings.groups, settings.group)
        settings = replace(settings, group=title)
    rows, weights = reading.numbers, _weights(reading, settings)
    logs = [name for text in settings.log for name in matching(text, list(rows.columns))[0]]
    flat = rows.columns[~(rows.max() > rows.min())].tolist()
    reasons = dict.fromkeys(flat if len(rows) > 2 else [], Note("constant", "constant"))
    reasons |= {weights: Note("weights", "the weights")} if weights else {}
    searched = not is_vast and not settings.reading.transpose
    equations = tuple(find_derived(rows.drop(columns=list({*flat, *reasons}))) if searched else ())
    is_chosen = settings.reading.columns is not None  # a column that was asked for stays
    if not is_chosen:
        reasons |= {each.column: Note("derived", f"derived: {each}") for each in equations}
    limits, is_questionnaire = (
        find_items(reading, rows.drop(columns=list(reasons))) if searched else Items({}, False)
    )
    others = [name for name in rows.columns if name not in reasons and name not in limits]
    if not is_chosen and is_questionnaire and settings.correlation != "mixed":
        reasons |= dict.fromkeys((name for name in others if name not in logs), BACKGROUND)
    elif not is_chosen and settings.correlation == "polychoric":
        continuous = [name for name in others if rows[name].nunique() > MOST_CATEGORIES]
        reasons |= dict.fromkeys(
            continuous * (rows.shape[1] - len(reasons) - len(continuous) > 1), CONTINUOUS
        )
    dropped, rows = rows[list(reasons)], rows.drop(columns=list(reasons))
    if rows.shape[1] < 2:
        left_out = quoted(reading.columns_left_out | reasons) or "there are no others"
        raise InputError(f"Fewer than two columns can be analysed. Left out: {left_out}.")
    if (group := _group(reading, settings)) is not None and not settings.groups:
        reasons[group] = Note("group", "the grouping column")
    empty = rows.index[rows.isna().all(axis=1)].tolist() if reasons or reading.blocks else []
    reading = replace(
        reading,
        numbers=rows.drop(empty) if empty else rows,
        labels=reading.labels.drop(empty),
        columns_left_out=reading.columns_left_out | reasons,
        rows_left_out=reading.rows_left_out | dict.fromkeys(empty, NO_VALUES),
    )
    logs, dropped = [name for name in dict.fromkeys(logs) if name in rows], dropped.drop(empty)
    if weights:
        separated(dropped, weights)  # refuses a bad weight, by its row in the file
    prepared = Prepared(
        reading,
        _log1p(reading.numbers) if settings.log1p else _logged(reading.numbers, logs),
        dropped,
        equations,
        {name: ends for name, ends in limits.items() if name in rows and name not in logs}
        if not settings.log1p
        else {},
        dropped[weights] if weights else None,
    )
    return prepared, replace(settings, log=logs, group=group, weights=weights)


def _check_vast(reading: Reading, settings: Settings) -> None:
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
            f" allows {MOST_PAIRED:,} columns, and there are {reading.numbers.shape[1]:,}.",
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


def _weights(reading: Reading, settings: Settings) -> str | None:
    if settings.weights is None:
        return None
    name = find_name(settings.weights, [*reading.numbers.columns, *reading.columns_left_out])
    if name not in reading.numbers:
        raise InputError(f"'{name}' cannot be the weights: it is {reading.columns_left_out[name]}.")
    return name


def _group(reading: Reading, settings: Settings) -> str | None:
    if settings.group is None:
        return None
    group = find_name(settings.group, list(reading.labels.columns))
    if (count := reading.labels[group].map(as_text).nunique()) > MOST_GROUPS:
        raise InputError(
            f"'{group}' has {count:,} values, and ", Option("group"), f" allows {MOST_GROUPS}."
        )
    return group


def groups_of(prepared: Prepared, group: str) -> "pd.Series[str]":
    return prepared.reading.labels[group].map(as_text).replace("", None)


def row_names(prepared: Prepared) -> "pd.Series[str]":
    """Each row's number, after the label that best tells the rows apart unless that is enough."""
    labels, rows = prepared.reading.labels, prepared.rows.index
    numbers = pd.Series([f"row {row}" for row in rows], rows)
    if not labels.shape[1]:
        return numbers
    names = labels[labels.nunique().idxmax()].map(as_text)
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
    values, is_logged = rows.to_numpy(dtype=float, copy=True), rows.columns.isin(logs)
    values[:, is_logged] = np.log(values[:, is_logged])
    return pd.DataFrame(values, rows.index, rows.columns)
