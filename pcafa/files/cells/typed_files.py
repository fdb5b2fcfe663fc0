"""Files that declare their own column types and missing values: Parquet, SPSS and Stata."""

from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pandas.api.types import infer_dtype

from pcafa.support.errors import InputError

# Each suffix, and the module from the extra "formats" that it needs.
SUFFIXES = {".parquet": "pyarrow", ".sav": "pyreadstat", ".zsav": "pyreadstat", ".dta": "pandas"}


class Typed(NamedTuple):
    """The rows, numbered from 1. Labelled values stay numbers, and declared gaps are NaN."""

    table: pd.DataFrame
    wording: dict[str, str]
    value_labels: dict[str, dict[float, str]]
    ordinal: list[str]


def _stata(path: Path) -> Typed:
    reader: Any = pd.read_stata(path, convert_categoricals=False, iterator=True)
    with reader:
        table, sets = reader.read(), reader.value_labels()
        # pandas has no public way to tell which set of labels belongs to which variable.
        used = zip(table.columns, vars(reader)["_lbllist"], strict=True)
        labels = {
            name: {float(v): text for v, text in sets[s].items()} for name, s in used if s in sets
        }
        return Typed(table, reader.variable_labels(), labels, [])


def read_typed(path: Path) -> Typed:
    suffix = path.suffix.lower()
    try:
        library = import_module(SUFFIXES[suffix])
    except ImportError:
        raise InputError(
            f'{suffix} files need the extra "formats": in the project, pip install ".[formats]".'
        ) from None
    try:
        if suffix == ".parquet":
            typed = Typed(pd.read_parquet(path), {}, {}, [])
        elif suffix == ".dta":
            typed = _stata(path)
        else:
            table, about = library.read_sav(str(path))
            ordinal = [name for name, kind in about.variable_measure.items() if kind == "ordinal"]
            typed = Typed(table, about.column_names_to_labels, about.variable_value_labels, ordinal)
    except Exception as error:  # each library has its own kinds, for the same cause
        raise InputError(f"{path.name} is damaged, or is not a {suffix} file ({error}).") from None
    table = typed.table.reset_index(drop=not any(typed.table.index.names))
    for j, (_, column) in enumerate(table.items()):
        # Whole numbers too long for a float are codes, and would be changed.
        if infer_dtype(column) == "decimal" and (values := column.astype(float)).abs().max() < 1e15:
            table.isetitem(j, values.to_numpy())
    return typed._replace(table=table.set_axis(pd.RangeIndex(1, len(table) + 1)))
