"""From what was read to what is analysed: the columns that go, and the logarithms."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pcafa.apps.report.derived_columns import find_derived
from pcafa.apps.report.equations import Equation
from pcafa.apps.report.settings import Settings
from pcafa.reading.cells import as_text
from pcafa.reading.sorting import NO_VALUES, Reading, find_name
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, quoted

MOST_GROUPS = 12


@dataclass(frozen=True)
class Prepared:
    """The `rows` to analyse, with logarithms taken. `reading` accounts for all that is left out.

    `dropped` holds the columns that were read as measurements, but are constant or derived.
    """

    reading: Reading
    rows: pd.DataFrame
    dropped: pd.DataFrame
    equations: tuple[Equation, ...] = ()


def prepare(reading: Reading, settings: Settings) -> tuple[Prepared, Settings]:
    """The settings come back with the columns' names as the file has them."""
    rows = reading.numbers
    logs = list(dict.fromkeys(find_name(name, list(rows.columns)) for name in settings.log))
    flat = [name for name in rows.columns if not rows[name].max() > rows[name].min()]
    reasons = dict.fromkeys(flat if len(rows) > 2 else [], Note("constant", "constant"))
    equations = tuple(find_derived(rows.drop(columns=flat)))
    if settings.reading.columns is None:  # a column that was asked for by name stays
        reasons |= {
            equation.column: Note("derived", f"derived: {equation}") for equation in equations
        }
    dropped, rows = rows[list(reasons)], rows.drop(columns=list(reasons))
    if rows.shape[1] < 2:
        others = quoted(reading.columns_left_out | reasons) or "there are no others"
        raise InputError(f"Fewer than two columns can be analysed. Left out: {others}.")
    if (group := _group(reading, settings)) is not None:
        reasons[group] = Note("group", "the grouping column")
    empty = rows.index[rows.isna().all(axis=1)].tolist() if reasons else []
    reading = replace(
        reading,
        numbers=rows.drop(empty) if empty else rows,
        labels=reading.labels.drop(empty),
        columns_left_out=reading.columns_left_out | reasons,
        rows_left_out=reading.rows_left_out | dict.fromkeys(empty, NO_VALUES),
    )
    logs = [name for name in logs if name in rows]
    prepared = Prepared(reading, _logged(reading.numbers, logs), dropped.drop(empty), equations)
    return prepared, replace(settings, log=logs, group=group)


def _group(reading: Reading, settings: Settings) -> str | None:
    if settings.group is None:
        return None
    group = find_name(settings.group, list(reading.labels.columns))
    if (count := reading.labels[group].map(as_text).nunique()) > MOST_GROUPS:
        raise InputError(
            f"'{group}' has {count:,} values, and ", Option("group"), f" allows {MOST_GROUPS}."
        )
    return group


def _logged(rows: pd.DataFrame, logs: list[str]) -> pd.DataFrame:
    for name in logs:
        if len(bad := rows[name][rows[name] <= 0]):
            raise InputError(
                f"'{name}' has no logarithm: row {bad.index[0]} holds {bad.iloc[0]:g}. Leave it "
                "out of ",
                Option("log"),
                ".",
            )
    logged = rows.copy(deep=bool(logs))
    logged[logs] = np.log(rows[logs])
    return logged
