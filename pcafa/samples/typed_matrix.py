"""Checks on a correlation matrix that was typed in, and on the figures that come with it."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcafa.numerics import Array, Mask
from pcafa.samples.table import Rows, as_table, chosen
from pcafa.support.errors import InputError
from pcafa.support.messages import quoted

ROUNDING = 1e-6  # what single precision can leave in a matrix that is meant to be exact


def checked_matrix(matrix: Rows) -> tuple[tuple[Hashable, ...], Array]:
    table = as_table(matrix)
    names = table.names
    values = table.values()
    rows = table.frame.index
    if values.shape[0] != values.shape[1] or len(values) < 2:
        raise InputError(
            f"A correlation matrix is square and at least 2 x 2, but this is {values.shape[0]} x "
            f"{values.shape[1]}. For rows of observations, call pcafa.correlation(rows)."
        )
    if set(rows) == set(names):
        values = values[rows.get_indexer(pd.Index(names))]
    elif rows.isin(names).any():
        raise InputError(
            f"The row and column names disagree on {quoted(sorted({*rows} ^ {*names}, key=str))}."
        )

    def refuse(cells: Mask, reason: str) -> None:
        if cells.any():
            i, j = np.argwhere(cells)[0]
            raise InputError(
                f"Not a correlation matrix: the cell ('{names[i]}', '{names[j]}') is "
                f"{values[i, j]:.7g}, {reason.format(mirror=values[j, i])}."
            )

    refuse(~np.isfinite(values), "but every cell must hold a finite number")
    refuse(
        np.diag(np.abs(np.diag(values) - 1) > ROUNDING),
        "but the diagonal must be 1. If these are covariances, divide each by the standard "
        "deviations of its row and its column",
    )
    refuse(np.abs(values) > 1 + ROUNDING, "which is outside -1 to 1")
    refuse(
        np.abs(values - values.T) > ROUNDING,
        "but its mirror image is {mirror:.7g} and the matrix must be symmetric",
    )
    tidy = np.clip((values + values.T) / 2, -1, 1)
    np.fill_diagonal(tidy, 1.0)
    return names, tidy


def per_variable(name: str, given: ArrayLike | None, names: Sequence[Hashable]) -> Array:
    if given is None:
        return np.full(len(names), np.nan)
    ordered = given.reindex(list(names)) if isinstance(given, pd.Series) else np.ravel(given)
    values = pd.to_numeric(pd.Series(ordered), errors="coerce").to_numpy(dtype=float, copy=True)
    if len(values) != len(names) or not np.isfinite(values).all():
        raise InputError(f"{name} must hold one finite number for each of {quoted(names)}.")
    return values


def from_covariances(covariance: Rows) -> tuple[pd.DataFrame, Array]:
    """The correlations and the deviations."""
    table = as_table(covariance).frame
    if table.shape[0] != table.shape[1]:
        raise InputError(f"A covariance matrix is square, and this is {table.shape}.")
    if set(table.index) == set(table.columns):
        table = table.loc[table.columns]
    variances = np.diag(table.to_numpy(dtype=float))
    if flat := chosen(list(table.columns), ~(variances > 0)):
        raise InputError(f"The variance of {quoted(flat)} must be above zero.")
    spread = np.sqrt(variances)
    return table / np.outer(spread, spread), spread
