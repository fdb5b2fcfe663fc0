"""The table that a target rotation aims at."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from pcafa.numerics import Array
from pcafa.samples.keys import signed_items
from pcafa.samples.table import Rows, as_table, chosen
from pcafa.support.checks import check_known
from pcafa.support.errors import InputError
from pcafa.support.messages import quoted

Target: TypeAlias = Rows | Mapping[str, Sequence[Hashable]]
LARGEST = 2  # an oblique loading can pass 1, but not by much


def checked_target(
    target: Target | None, variables: Sequence[Hashable], k: int, units: Array
) -> tuple[Array, tuple[str, ...]]:
    """The p x k cells in the order of the variables, and the columns' names if it gives any."""
    if target is None or isinstance(target, str):
        raise InputError(
            "Give target=, a table with NaN for each free cell, or {factor: [items]}.",
            kind="option",
        )
    if isinstance(target, Mapping):
        target = _from_lists(target, variables)
    table = as_table(target).frame
    is_named = isinstance(target, pd.DataFrame) and not isinstance(table.columns, pd.RangeIndex)
    if not is_named:
        table = table.set_axis([f"column {j + 1}" for j in range(table.shape[1])], axis="columns")
    if not isinstance(table.index, pd.RangeIndex):
        check_known(table.index, variables, "The target names")
    if table.shape[1] != k:
        raise InputError(f"The fit has k = {k}, and the target is for k = {table.shape[1]}.")
    if len(table) != len(variables) or not table.index.is_unique:
        raise InputError(
            f"The target must have one row for each of the {len(variables)} variables."
        )
    if not isinstance(table.index, pd.RangeIndex):
        table = table.reindex(list(variables))
    cells = table.to_numpy(dtype=float)
    if (huge := np.abs(cells) > LARGEST * units[:, None]).any():
        raise InputError(f"The target holds {cells[huge][0]:g}, which is too large for a loading.")
    if loose := chosen(list(table.columns), np.sum(~np.isnan(cells), axis=0) < k - 1):
        raise InputError(
            f"The target does not fix the rotation. Each column needs {k - 1} cells that are not "
            f"free, and there are fewer in {quoted(loose)}."
        )
    if (twins := table.T.duplicated(keep=False)).any():
        raise InputError(f"The columns {quoted(table.columns[twins])} of the target are the same.")
    return cells, tuple(map(str, table.columns)) if is_named else ()


def following_first_items(
    target: Target | None, variables: Sequence[Hashable], pattern: Array
) -> Array:
    """1 or -1 for each column, so that it points the way of the first item listed for it."""
    signs = np.ones(pattern.shape[1])
    if isinstance(target, Mapping):
        for column, (factor, items) in enumerate(target.items()):
            first, sign = next(iter(signed_items(factor, items, variables).items()))
            signs[column] = np.copysign(1, sign * pattern[variables.index(first), column])
    return signs


def _from_lists(
    lists: Mapping[str, Sequence[Hashable]], variables: Sequence[Hashable]
) -> pd.DataFrame:
    columns = {}
    for factor, items in lists.items():
        free = signed_items(factor, items, variables)
        columns[factor] = [np.nan if name in free else 0.0 for name in variables]
    return pd.DataFrame(columns)
