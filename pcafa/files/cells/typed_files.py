"""Files that declare their own column types and missing values: Parquet, SPSS and Stata."""

import re
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pandas.api.types import infer_dtype

from pcafa.files.cells.columns import Declared
from pcafa.files.cells.values import as_text
from pcafa.support.errors import InputError
from pcafa.support.messages import Note

# Each suffix, and the module from the extra "formats" that it needs.
SUFFIXES = {".parquet": "pyarrow", ".sav": "pyreadstat", ".zsav": "pyreadstat", ".dta": "pandas"}
DATES = Note("dates", "dates")
# SPSS's formats, and then Stata's.
DATE_FORMAT = re.compile(r"\w?(DATE|TIME)|QYR|MOYR|WKYR|YMDHMS|WKDAY|MONTH|%-?[td]")
SPSS_EPOCH = -12_219_379_200  # 14 October 1582, in seconds from 1970


class Typed(NamedTuple):
    """The rows, numbered from 1. Labelled values, and those declared missing, stay numbers."""

    table: pd.DataFrame
    declared: list[Declared]


def _declared(
    name: str, wording: str | None, labels: Any, written_as: str, **rest: Any
) -> Declared:
    numbered = {float(v): as_text(text) for v, text in labels.items() if not isinstance(v, str)}
    aside = DATES if DATE_FORMAT.match(written_as) else None
    return Declared(as_text(name), as_text(wording or ""), numbered, aside=aside, **rest)


def _stata(path: Path) -> Typed:
    reader: Any = pd.read_stata(path, convert_categoricals=False, iterator=True)
    # pandas warns of old encodings, and of the kinds of date that it leaves as numbers.
    with reader, warnings.catch_warnings(action="ignore"):
        table = reader.read()
        sets = reader.value_labels()
        wording = reader.variable_labels()
        # pandas has no public way to tell a variable's format, or which labels are its own.
        about = zip(table.columns, vars(reader)["_lbllist"], vars(reader)["_fmtlist"], strict=True)
    declared = []
    for name, label_set, written_as in about:
        # The missing values .a to .z are labelled as the largest integers.
        labels = {v: text for v, text in sets.get(label_set, {}).items() if v < 2_147_483_621}
        declared.append(_declared(name, wording.get(name), labels, written_as))
    return Typed(table, declared)


def _spss(path: Path, library: Any) -> Typed:
    table, about = library.read_sav(str(path), user_missing=True)
    declared = []
    for name, cells in table.items():
        written_as = about.original_variable_types[name]
        missing: list[float] = []
        for span in about.missing_ranges.get(name, ()):
            if cells.dtype.kind == "f":
                missing += sorted(set(cells[cells.between(span["lo"], span["hi"])].tolist()))
            else:
                table[name] = table[name].mask(cells == span["lo"])
        if re.match("QYR|MOYR|WKYR", written_as) and cells.dtype.kind == "f":
            table[name] = pd.to_datetime(cells + SPSS_EPOCH, unit="s", errors="coerce")
        declared.append(
            _declared(
                name,
                about.column_names_to_labels.get(name),
                about.variable_value_labels.get(name, {}),
                written_as,
                missing=tuple(missing),
                is_ordinal=about.variable_measure.get(name) == "ordinal",
            )
        )
    return Typed(table, declared)


def _parquet(path: Path) -> Typed:
    table = pd.read_parquet(path)
    table = table.reset_index(drop=not any(table.index.names))
    for j, (_, column) in enumerate(table.items()):
        # Whole numbers too long for a float are codes, and would be changed.
        if infer_dtype(column) == "decimal" and (values := column.astype(float)).abs().max() < 1e15:
            table.isetitem(j, values.to_numpy())
    return Typed(table, [Declared(as_text(name)) for name in table.columns])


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
            table, declared = _parquet(path)
        else:
            table, declared = _stata(path) if suffix == ".dta" else _spss(path, library)
    except Exception as error:  # each library has its own kinds, for the same cause
        raise InputError(f"{path.name} is damaged, or is not a {suffix} file ({error}).") from None
    return Typed(table.set_axis(pd.RangeIndex(1, len(table) + 1)), declared)
