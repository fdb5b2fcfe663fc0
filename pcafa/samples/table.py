"""Users' rows, checked once and then read a block at a time, without a copy."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from pcafa.numerics import Array, Mask
from pcafa.support.errors import InputError
from pcafa.support.messages import InPython, listing, quoted

Rows: TypeAlias = pd.DataFrame | NDArray[Any] | Sequence[Sequence[float]]

LEAST_ROWS = 3  # with two, every correlation is 1 or -1
CELLS_IN_A_BLOCK = 2**18  # 2 MB, which stays in the processor's cache
LEAST_ROWS_IN_A_BLOCK = 2048
NUMERIC_OBJECTS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


@dataclass(frozen=True)
class NumericTable:
    """A DataFrame whose columns are all numeric and have distinct names."""

    frame: pd.DataFrame

    @cached_property
    def names(self) -> tuple[Hashable, ...]:
        return tuple(self.frame.columns.tolist())

    def values(self) -> Array:
        """Every row as float64. It may share memory with the user's data: do not write to it."""
        return _floats(self.frame)

    def copied(self) -> Array:
        return self.frame.to_numpy(dtype=np.float64, copy=True)

    def blocks(self, *, small: bool = False, as_stored: bool = False) -> Iterator[Array]:
        """Products of long blocks are faster. `small` ones save memory when columns are many.

        `as_stored` leaves single precision as it is, for a caller that converts it as it goes.
        """
        n, p = self.frame.shape
        size = max(CELLS_IN_A_BLOCK // p, 1 if small else LEAST_ROWS_IN_A_BLOCK)
        if 0 < n <= size:
            yield self.values()
            return
        is_single = as_stored and set(self.frame.dtypes) == {np.dtype(np.float32)}
        for start in range(0, n, size):
            part = self.frame.iloc[start : start + size]
            yield part.to_numpy() if is_single else _floats(part)

    def spread_of_rows(self) -> Array:
        """Some 64 rows, evenly spaced."""
        return _floats(self.frame.iloc[:: max(1, len(self.frame) // 64)])

    def count_missing(self) -> dict[Hashable, int]:
        """Missing cells by column, for the columns that have any. Infinite cells are refused."""
        missing, infinite = np.zeros((2, self.frame.shape[1]), dtype=int)
        for block in self.blocks(small=True):
            missing += np.isnan(block).sum(axis=0)
            infinite += np.isinf(block).sum(axis=0)
        if infinite.any():
            raise InputError(
                f"Infinite values in {counted(_positive(self.names, infinite))}. Look for a "
                "division by zero or the logarithm of zero, then correct or remove those cells."
            )
        return _positive(self.names, missing)


def _floats(frame: pd.DataFrame) -> Array:
    return frame.to_numpy(dtype=np.float64)


def _positive(names: Sequence[Hashable], counts: NDArray[np.int_]) -> dict[Hashable, int]:
    return {name: int(count) for name, count in zip(names, counts, strict=True) if count}


def counted(counts: Mapping[Hashable, int]) -> str:
    return listing(f"'{name}' ({count:,})" for name, count in counts.items())


def chosen(names: Sequence[Hashable], mask: Mask | np.bool_) -> list[Hashable]:
    return list(compress(names, np.ravel(mask)))


def is_chunked(data: object) -> TypeGuard[Iterator[object]]:
    return isinstance(data, Iterator)


def as_frame(data: object) -> pd.DataFrame:
    """A DataFrame as it is, or a 2-D array with its columns named x1, x2, ..."""
    if isinstance(data, pd.DataFrame):
        return data
    if is_sparse(data):
        raise InputError(
            "This cannot work on a sparse matrix, as pca and its scores can. Pass matrix.toarray()."
        )
    if names := column_names(data):  # polars or pyarrow, whose nulls become NaN or None
        return pd.DataFrame({j: _column(data, j) for j in range(len(names))}).set_axis(
            names, axis=1
        )
    if not isinstance(data, list | tuple) and not hasattr(data, "__array__"):
        raise InputError(
            f"Expected a DataFrame or a 2-D array of numbers, not {type(data).__name__}."
        )
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError("The rows differ in length. Give each a value in every column.") from None
    if array.ndim != 2:
        raise InputError(
            f"Expected a table of rows and columns, not an array of shape {array.shape}. "
            "Put one observation in each row and one variable in each column."
        )
    columns = list(data.columns) if hasattr(data, "columns") else numbered(array.shape[1])
    return pd.DataFrame(array, columns=columns, copy=False)


def numbered(p: int) -> list[str]:
    return [f"x{j + 1}" for j in range(p)]


def is_sparse(data: object) -> bool:
    """One of SciPy's matrices, which is known without importing SciPy."""
    return type(data).__module__.startswith("scipy.sparse")


def column_names(data: object) -> list[str]:
    """Those of a polars or pyarrow table, which is known without importing either."""
    if type(data).__module__.partition(".")[0] not in ("polars", "pyarrow"):
        return []
    return list(getattr(data, "column_names", None) or getattr(data, "columns", []))


def _column(table: Any, j: int) -> NDArray[Any]:
    return np.asarray(table.column(j) if hasattr(table, "column_names") else table.to_series(j))


def as_table(data: object) -> NumericTable:
    frame = as_frame(data)
    if frame.shape[1] == 0:
        raise InputError("The table has no columns.")
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise InputError(f"More than one column is named {quoted(repeated)}. Rename them.")
    if _is_numeric_array(data):
        return NumericTable(frame)
    dtypes = zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True)
    doubtful = [name for name, dtype in dtypes if dtype.kind not in "fiub"]
    wrong = [name for name in doubtful if infer_dtype(frame[name]) not in NUMERIC_OBJECTS]
    if wrong:
        raise InputError(
            f"Not numeric: {listing(_describe(frame[name]) for name in wrong)}. Correct or "
            'convert these columns, or leave them out with data.select_dtypes("number").'
        )
    if doubtful:
        frame = frame.astype(dict.fromkeys(doubtful, "Float64"))
    return NumericTable(frame)


def _is_numeric_array(data: object) -> bool:
    """Its columns need no check one by one, which is slow when they are thousands."""
    return isinstance(data, np.ndarray) and data.dtype.kind in "fiub"


def _describe(column: "pd.Series[Any]") -> str:
    if column.dtype.kind == "O" and not isinstance(column.dtype, pd.CategoricalDtype):
        words = column[column.notna() & pd.to_numeric(column, errors="coerce").isna()]
        if len(words):
            return f"'{column.name}' (row {words.index[0]} holds {str(words.iloc[0])[:40]!r})"
    return f"'{column.name}' (of type {column.dtype})"


def matched(rows: object, names: "Sequence[Hashable] | pd.Index[Any]") -> NumericTable:
    """New rows with the columns of a fit: by name if they have names, else by position."""
    if isinstance(rows, pd.Series):
        rows = rows.to_frame().T.infer_objects()
    if type(rows) is np.ndarray and rows.ndim == 2 and _is_numeric_array(rows):
        check_width(rows.shape[1], len(names))
        return NumericTable(pd.DataFrame(rows, columns=_as_index(names), copy=False))
    frame = as_frame(rows)
    if hasattr(rows, "columns"):
        if tuple(frame.columns.tolist()) == tuple(names):
            return as_table(frame)
        if absent := [name for name in names if name not in frame.columns]:
            raise InputError(
                f"The rows lack the column {quoted(absent)}. Columns are matched by name; "
                "to match them by position, pass rows.to_numpy()."
            )
        return as_table(frame[list(names)])
    check_width(frame.shape[1], len(names))
    return as_table(frame.set_axis(_as_index(names), axis="columns"))


def _as_index(names: "Sequence[Hashable] | pd.Index[Any]") -> "pd.Index[Any]":
    return names if isinstance(names, pd.Index) else pd.Index(names)


def check_width(given: int, fitted: int) -> None:
    if given != fitted:
        raise InputError(f"The rows have {given} columns, but the fit has {fitted}.")


def aligned(column: "pd.Series[Any]", index: "pd.Index[Any]") -> "pd.Series[Any]":
    """An extra column, put in the order of the rows that it describes."""
    if column.index.equals(index):
        return column
    if not column.index.is_unique or not index.isin(column.index).all():
        raise InputError(f"The index of '{column.name}' does not match that of the rows.")
    return column.reindex(index)


def check_shape(n: int, p: int, kind: str = "rows") -> None:
    if n < LEAST_ROWS:
        raise InputError(f"Too few {kind}: there are {n}, and correlations need {LEAST_ROWS}.")
    if p < 2:
        raise InputError("Too few columns: there is 1, and correlations need 2.")


def check_spread(names: Sequence[Hashable], spread: Array) -> None:
    if constant := chosen(names, spread == 0):
        raise InputError(
            f"Constant column {quoted(constant)}: a column that does not vary has no "
            "correlations. Leave it out."
        )
    if huge := chosen(names, ~np.isfinite(spread)):
        raise InputError(f"The values in {quoted(huge)} are too large to add up. Rescale them.")


def check_observed(names: Sequence[Hashable], rows: Array) -> None:
    if empty := chosen(names, np.isnan(rows).all(axis=0)):
        raise InputError(f"Empty column {quoted(empty)}: every cell is missing. Leave it out.")
    check_spread(names, np.nanmax(rows, axis=0) - np.nanmin(rows, axis=0))


def refuse_matrix(table: NumericTable) -> None:
    n, p = table.frame.shape
    if n != p:
        return
    values = table.values()
    halves = ((values[0], values[:, 0]), (values, values.T))  # the first is enough to say no
    if np.all(np.diag(values) > 0) and all(
        np.allclose(a, b, atol=0, equal_nan=True) for a, b in halves
    ):
        raise InputError(
            "This table is square and symmetric: a correlation or covariance matrix, not rows of "
            "observations.",
            InPython(" Pass it to pcafa.Correlation(matrix, n=...), or its from_covariance."),
        )
