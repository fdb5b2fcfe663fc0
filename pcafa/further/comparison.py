"""Comparing two sets of loadings, whose columns may come in any order and with any signs."""

import numpy as np
import pandas as pd

from pcafa.methods.solution import Solution
from pcafa.numerics import Array, Indices
from pcafa.samples.table import Rows, as_table
from pcafa.support.errors import InputError


def cosines(columns: Array, target: Array) -> Array:
    """The cosine between each column and each column of the target; 0 for a column of zeros."""
    lengths = np.outer(np.linalg.norm(columns, axis=0), np.linalg.norm(target, axis=0))
    return np.asarray(columns.T @ target / np.where(lengths > 0, lengths, np.inf))


def matching(columns: Array, target: Array) -> tuple[Indices, Array]:
    """The order and signs for which columns[:, order] * signs is nearest to the target."""
    from scipy.optimize import linear_sum_assignment  # SciPy is slow to import

    products = target.T @ columns
    cost = np.sum(columns**2, axis=0) - 2 * np.abs(products)
    rows, order = linear_sum_assignment(cost)
    return order, np.where(products[rows, order] < 0, -1.0, 1.0)


def _tables(loadings: Solution | Rows, target: Solution | Rows) -> list[pd.DataFrame]:
    """Both as DataFrames, with the variables in one order: by name, if both have names."""
    given = [item.loadings if isinstance(item, Solution) else item for item in (loadings, target)]
    ours, theirs = (as_table(item).frame.astype(float) for item in given)
    if len(ours) != len(theirs):
        raise InputError(f"One set of loadings has {len(ours)} variables, the other {len(theirs)}.")
    if not (np.isfinite(ours.to_numpy()).all() and np.isfinite(theirs.to_numpy()).all()):
        raise InputError("Every loading must be a finite number. Put 0 for any left blank.")
    if any(isinstance(table.index, pd.RangeIndex) for table in (ours, theirs)):
        return [ours, theirs]
    if set(ours.index) != set(theirs.index) or not ours.index.is_unique:
        raise InputError(
            "The two sets of loadings name different variables. To pair their rows by position, "
            "pass one of them as an array."
        )
    return [ours.loc[theirs.index], theirs]


def congruence(loadings: Solution | Rows, target: Solution | Rows) -> pd.DataFrame:
    """Tucker's congruence, the cosine between each column of `loadings` and each of `target`.

    It is 1 for columns that are proportional. psych calls it `factor.congruence`.

    >>> congruence([[1], [1]], [[1], [0]]).round(3)
           x1
    x1  0.707
    """
    ours, theirs = _tables(loadings, target)
    return pd.DataFrame(cosines(ours.to_numpy(), theirs.to_numpy()), ours.columns, theirs.columns)


def align(loadings: Solution | Rows, target: Solution | Rows) -> pd.DataFrame:
    """The loadings, with their columns reordered and flipped to lie nearest to `target`.

    >>> align([[0, -0.8], [0.7, 0.1]], [[1, 0], [0, 1]]).to_numpy().tolist()
    [[0.8, 0.0], [-0.1, 0.7]]
    """
    ours, theirs = _tables(loadings, target)
    if ours.shape[1] < theirs.shape[1]:
        raise InputError(f"{ours.shape[1]} columns cannot be aligned with {theirs.shape[1]}.")
    order, signs = matching(ours.to_numpy(), theirs.to_numpy())
    return ours.iloc[:, order] * signs
