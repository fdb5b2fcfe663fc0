"""A correlation matrix, with all that the analyses need to know about where it came from."""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcafa.numerics import Array, eigen, moments
from pcafa.numerics.eigen import Eigen
from pcafa.numerics.moments import Moments
from pcafa.numerics.wide import WideEigen
from pcafa.samples.estimators import ESTIMATORS, Estimator
from pcafa.samples.sample import Sample, some_places
from pcafa.samples.table import LEAST_ROWS, Rows, as_table, chosen
from pcafa.samples.typed_matrix import checked_matrix, per_variable
from pcafa.support.checks import check_count
from pcafa.support.errors import IndefiniteMatrixWarning, InputError, warn
from pcafa.support.messages import Note, quoted
from pcafa.support.result import Display, Result


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Correlation(Result):
    """A p x p correlation matrix, accepted wherever rows are not needed.

    `n` is the number of rows behind it, which tests need. With `means` and `deviations`, a fit
    can also score new rows and simulate in the original units. `notes` says what was done about
    missing cells, and anything wrong with the matrix.

    One that was made from rows holds a copy of some or all of them, and so does any fit of it.

    It is decomposed once, so pass one `Correlation` to several analyses of the same table.

    >>> Correlation([[1, 0.6], [0.6, 1]], n=50).matrix
         x1   x2
    x1  1.0  0.6
    x2  0.6  1.0
    """

    names: tuple[Hashable, ...]
    moments: Moments  # for a typed matrix, n is 0 and the rest NaN unless given
    # Every row where the matrix is not enough: with gaps, weights or another estimator. Otherwise
    # some of them, from which limits are set, or none.
    sample: Sample
    method: str = "pearson"
    continuity: float | None = None
    notes: tuple[Note, ...] = ()
    incomplete_rows: int = 0

    def __init__(
        self,
        matrix: Rows,
        n: int | None = None,
        *,
        means: ArrayLike | None = None,
        deviations: ArrayLike | None = None,
    ) -> None:
        names, values = checked_matrix(matrix)
        spread = per_variable("deviations", deviations, names)
        if flat := chosen(names, spread <= 0):
            raise InputError(f"The deviation of {quoted(flat)} must be above zero.")
        count = 0 if n is None else check_count("n", n, LEAST_ROWS)
        found = Moments(count, per_variable("means", means, names), spread, values)
        vars(self).update(names=names, moments=found, sample=Sample())
        if (smallest := self.eigen.values[-1]) < 0:
            message = (
                f"The matrix has a negative eigenvalue ({smallest:.2g}), so no complete data could "
                "give it. Check it for typing errors. Only its positive components will be used."
            )
            vars(self).update(notes=(warn(Note("indefinite", message), IndefiniteMatrixWarning),))

    @classmethod
    def from_covariance(
        cls, covariance: Rows, n: int | None = None, *, means: ArrayLike | None = None
    ) -> Self:
        """From a covariance matrix with the divisor n - 1, which also gives the deviations.

        >>> Correlation.from_covariance([[4, 3], [3, 9]], 50).deviations.tolist()
        [2.0, 3.0]
        """
        table = as_table(covariance).frame
        if table.shape[0] != table.shape[1]:
            raise InputError(f"A covariance matrix is square, and this is {table.shape}.")
        if set(table.index) == set(table.columns):
            table = table.loc[table.columns]
        variances = np.diag(table.to_numpy(dtype=float))
        if flat := chosen(list(table.columns), ~(variances > 0)):
            raise InputError(f"The variance of {quoted(flat)} must be above zero.")
        spread = np.sqrt(variances)
        return cls(table / np.outer(spread, spread), n, means=means, deviations=spread)

    @classmethod
    def from_moments(
        cls, names: tuple[Hashable, ...], found: Moments, sample: Sample, **facts: object
    ) -> Self:
        """For an estimate from rows that were already checked, so nothing is checked again."""
        made = cls.__new__(cls)
        vars(made).update(names=names, moments=found, sample=sample, **facts)
        return made

    @property
    def matrix(self) -> pd.DataFrame:
        """The correlations, p x p."""
        names = pd.Index(self.names)
        return pd.DataFrame(self.moments.correlation, names, names, copy=True)

    @property
    def n(self) -> int | None:
        """The number of rows. After `pairwise` or `em`, the fewest that any two variables share.

        With weights it is the effective number.
        """
        return self.moments.n or None

    @property
    def rows_used(self) -> int:
        """The number of rows that took part, complete or not. It is 0 if that is not known."""
        return self.moments.n if self.is_plain else len(self.sample.rows)

    @property
    def means(self) -> "pd.Series[float]":
        """The mean of each variable, NaN if it is not known."""
        return pd.Series(self.moments.means, self.names, name="mean", copy=True)

    @property
    def deviations(self) -> "pd.Series[float]":
        """The standard deviation of each variable (divisor n - 1), NaN if it is not known."""
        return pd.Series(self.moments.deviations, self.names, name="deviation", copy=True)

    @property
    def missing(self) -> str | None:
        return self.sample.missing

    @property
    def estimator(self) -> Estimator:
        return ESTIMATORS[self.method]

    @cached_property
    def is_plain(self) -> bool:
        """Whether these are Pearson correlations of complete rows with no weights."""
        return self.estimator.is_pearson and not (self.has_gaps or self.sample.is_weighted)

    @property
    def repaired(self) -> bool:
        return any(note.kind == "repair" for note in self.notes)

    @property
    def size(self) -> str:
        if self.sample.is_weighted:
            return f"{len(self.names):,} variables, in {self.rows_used:,} weighted rows"
        rows = f", n = {self.moments.n:,}" if self.moments.n else ""
        most = f" to {self.rows_used:,}" if self.has_gaps else ""
        return f"{len(self.names):,} variables{rows}{most}"

    @property
    def has_units(self) -> bool:
        return bool(np.isfinite(self.moments.means + self.moments.deviations).all())

    @property
    def has_gaps(self) -> bool:
        """Whether incomplete rows took part in the estimate."""
        return self.incomplete_rows > 0 and not self.sample.drops_incomplete

    @property
    def is_large(self) -> bool:
        """Whether the analyses work from the rows, and avoid the matrix."""
        return self.moments.root is not None and moments.is_large(self.moments.n, len(self.names))

    @cached_property
    def eigen(self) -> Eigen:
        if self.moments.root is None:
            return eigen.of_matrix(self.moments.correlation)
        careful = partial(eigen.of_root, self.moments.root, self.moments.n)
        return (
            WideEigen(self.moments.root, self.moments.n, None, careful)
            if self.is_large
            else careful()
        )

    @cached_property
    def pair_counts(self) -> Array:
        """For each two variables, the number of rows that have both, or what they count as."""
        if self.is_plain:
            return np.full((len(self.names),) * 2, float(self.moments.n))
        return self.sample.pair_counts

    @cached_property
    def polychorics(self) -> tuple[Array, Array]:
        """The two-way tables, and their correlations before any repair."""
        from pcafa.numerics import polychoric  # SciPy is slow to import

        tables = polychoric.cross_tables(self.sample.rows)
        if self.repaired:
            return tables, polychoric.polychoric(tables, self.continuity)
        return tables, self.moments.correlation

    @property
    def standard_rows(self) -> Array:
        return (self.sample.rows - self.moments.means) / self.moments.deviations

    def standard_sample(self) -> tuple[Array, Array] | None:
        """Up to 10,000 of the rows, standardised, and each one's share of the whole weight."""
        if count := len(self.sample.rows):
            places = some_places(count)
            rows = (self.sample.rows[places] - self.moments.means) / self.moments.deviations
            if self.sample.weights is not None:
                return rows, self.sample.weights[places] / count
        elif self.moments.root is not None:  # which is then the rows
            rows = self.moments.root[some_places(self.moments.n)] * np.sqrt(self.moments.n - 1)
        else:
            return None
        return rows, np.full(len(rows), 1 / self.rows_used)

    def selected(self, names: Sequence[Hashable]) -> Self:
        """The part of the matrix that has these variables, with none of the rows."""
        places = [self.names.index(name) for name in names]
        whole = self.moments
        matrix = whole.correlation[np.ix_(places, places)]
        part = Moments(whole.n, whole.means[places], whole.deviations[places], matrix)
        return self.from_moments(
            tuple(names),
            part,
            Sample(missing=self.missing),
            notes=tuple(note for note in self.notes if note.kind != "indefinite"),
        )

    def renamed(self, names: Sequence[Hashable]) -> Self:
        made = copy(self)
        vars(made).update(names=tuple(names))
        return made

    def required_n(self, user: str) -> int:
        if not self.moments.n:
            raise InputError(f"{user} needs the number of rows. Pass Correlation(matrix, n=...).")
        return self.moments.n

    def _display(self) -> Display:
        title = f"Correlations ({self.method}) of {self.size}"
        if self.is_large:
            return Display(title, [], ["The matrix is formed only when `matrix` is asked for."])
        return Display(title, [self.matrix], [*self.notes])
