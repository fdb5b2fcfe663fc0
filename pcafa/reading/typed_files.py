"""Files that declare their own column types and missing values: Parquet, SPSS and Stata."""

from importlib import import_module
from pathlib import Path

import pandas as pd
from pandas.api.types import infer_dtype

from pcafa.support.errors import InputError

# Each suffix, and the module from the extra "formats" that it needs.
SUFFIXES = {".parquet": "pyarrow", ".sav": "pyreadstat", ".zsav": "pyreadstat", ".dta": "pandas"}


def read_typed(path: Path) -> pd.DataFrame:
    """The rows, numbered from 1. Labelled values stay numbers, and declared gaps become NaN."""
    suffix = path.suffix.lower()
    try:
        library = import_module(SUFFIXES[suffix])
    except ImportError:
        raise InputError(
            f'{suffix} files need the extra "formats": in the project, pip install ".[formats]".'
        ) from None
    try:
        if suffix == ".parquet":
            table = pd.read_parquet(path)
        elif suffix == ".dta":
            table = pd.read_stata(path, convert_categoricals=False)
        else:
            table = library.read_sav(str(path))[0]
    except Exception as error:  # each library has its own kinds, for the same cause
        raise InputError(f"{path.name} is damaged, or is not a {suffix} file ({error}).") from None
    table = table.reset_index(drop=not any(table.index.names))
    for j, (_, column) in enumerate(table.items()):
        # Whole numbers too long for a float are codes, and would be changed.
        if infer_dtype(column) == "decimal" and (values := column.astype(float)).abs().max() < 1e15:
            table.isetitem(j, values.to_numpy())
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))
