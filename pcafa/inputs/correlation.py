"""Correlation matrices, computed from rows or typed in from a publication."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcafa.core import Array, Mask, eigen
from pcafa.core.moments import Moments
from pcafa.inputs.estimation import LEAST_ROWS, Sample, estimate
from pcafa.inputs.table import Rows, as_table, chosen
from pcafa.support.errors import IndefiniteMatrixWarning, InputError, check_count, quoted, warn
from pcafa.support.result import Display, Result

ROUNDING = 1e-6  # what single precision can leave in a matrix that is meant to be exact


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Correlation(Result):
    """A p x p correlation matrix, accepted wherever rows are not needed.

    `n` is the number of rows behind it, which tests need. With `means` and `deviations`, a fit
    can also score new rows and simulate in the original units.

    >>> Correlation([[1, 0.6], [0.6, 1]], n=50).matrix
         x1   x2
    x1  1.0  0.6
    x2  0.6  1.0
    """

    _sample: Sample

    def __init__(
        self,
        matrix: Rows,
        n: int | None = None,
        *,
        means: ArrayLike | None = None,
        deviations: ArrayLike | None = None,
    ) -> None:
        names, values = _checked_matrix(matrix)
        spread = _per_variable("deviations", deviations, names)
        if flat := chosen(names, spread <= 0):
            raise InputError(f"The deviation of {quoted(flat)} must be above zero.")
        count = 0 if n is None else check_count("n", n, LEAST_ROWS)
        moments = Moments(count, _per_variable("means", means, names), spread, values)
        notes = []
        if (smallest := eigen.of_matrix(values).values[-1]) < 0:
            message = (
                f"The matrix has a negative eigenvalue ({smallest:.2g}), so no complete data could "
                "give it. Check it for typing errors. Only its positive components will be used."
            )
            notes.append(warn(message, IndefiniteMatrixWarning))
        object.__setattr__(self, "_sample", Sample(names, moments, notes=tuple(notes)))

    @classmethod
    def _of(cls, sample: Sample) -> Self:
        made = cls.__new__(cls)
        object.__setattr__(made, "_sample", sample)
        return made

    @property
    def matrix(self) -> pd.DataFrame:
        """The correlations, p x p."""
        names = pd.Index(self._sample.names)
        return pd.DataFrame(self._sample.moments.correlation, names, names, copy=True)

    @property
    def n(self) -> int | None:
        """The number of rows. After `pairwise` or `em`, the fewest that any two variables share."""
        return self._sample.moments.n or None

    @property
    def means(self) -> "pd.Series[float]":
        """The mean of each variable, NaN if it is not known."""
        return pd.Series(self._sample.moments.means, self._sample.names, name="mean", copy=True)

    @property
    def deviations(self) -> "pd.Series[float]":
        """The standard deviation of each variable (divisor n - 1), NaN if it is not known."""
        spread = self._sample.moments.deviations
        return pd.Series(spread, self._sample.names, name="deviation", copy=True)

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done about missing cells, and anything wrong with the matrix."""
        return self._sample.notes

    def _display(self) -> Display:
        title = f"Correlations ({self._sample.method}) of {self._sample.size}"
        return Display(title, [self.matrix], list(self.notes))


Data: TypeAlias = Rows | Iterator[Rows] | Correlation


def correlation(
    data: Data,
    *,
    method: str = "pearson",
    missing: str | None = None,
    continuity: float | None = None,
) -> Correlation:
    """The correlations between the columns of `data`.

    `data` is a DataFrame, an n x p array, or an iterator of either, which is read once and in
    constant memory. `method` is "pearson" or "spearman", as in R's `cor`; "polychoric", for
    ordered categories; or "mcd", the robust minimum covariance determinant of scikit-learn, from
    75% of the rows.

    An empty cell would drive the polychoric correlation of two binary items to 1 or -1. As in
    lavaan, it gets half a count, and the margins are kept. If `continuity` is given, that number
    is put in every empty cell of every two-way table instead; 0 leaves them all empty.

    `missing` must be given if any cell is missing: "listwise" drops incomplete rows, "pairwise"
    uses the rows that have both values, and "em" is maximum likelihood under a normal model.
    If the rows are too few to determine that estimate, it is refused, and the columns are named.

    >>> correlation([[1, 2], [2, 1], [3, 4], [4, 3]]).matrix.round(3)
         x1   x2
    x1  1.0  0.6
    x2  0.6  1.0
    """
    return Correlation._of(sample_of(data, missing, method, continuity))


def sample_of(
    data: Data, missing: str | None, method: str = "pearson", continuity: float | None = None
) -> Sample:
    """The one door through which every analysis takes its data."""
    if not isinstance(data, Correlation):
        return estimate(data, method, missing, continuity)
    if missing is not None or method != "pearson" or continuity:
        option = "missing" if missing is not None else "continuity" if continuity else "method"
        raise InputError(f"{option}= applies to rows, and this is already a Correlation.")
    return data._sample


def _checked_matrix(matrix: Rows) -> tuple[tuple[Hashable, ...], Array]:
    table = as_table(matrix)
    names, values, rows = table.names, table.values(), table.frame.index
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


def _per_variable(name: str, given: ArrayLike | None, names: Sequence[Hashable]) -> Array:
    if given is None:
        return np.full(len(names), np.nan)
    ordered = given.reindex(list(names)) if isinstance(given, pd.Series) else np.ravel(given)
    values = pd.to_numeric(pd.Series(ordered), errors="coerce").to_numpy(dtype=float, copy=True)
    if len(values) != len(names) or not np.isfinite(values).all():
        raise InputError(f"{name} must hold one finite number for each of {quoted(names)}.")
    return values
