"""A correlation matrix, with where it came from, and the door by which rows become one."""

from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcafa.numerics import Array, moments
from pcafa.numerics.moments import Moments
from pcafa.samples import sparse
from pcafa.samples.chunks import of_chunks
from pcafa.samples.estimators import ESTIMATORS, Estimator, by_estimator, check_options
from pcafa.samples.sample import Sample, Weights, left_out, some_places
from pcafa.samples.table import (
    LEAST_ROWS,
    NumericTable,
    Rows,
    check_shape,
    check_spread,
    chosen,
    is_chunked,
    is_sparse,
    numbered,
    refuse_matrix,
)
from pcafa.samples.typed_matrix import checked_matrix, from_covariances, per_variable
from pcafa.support.checks import check_choice, check_count
from pcafa.support.errors import IndefiniteMatrixWarning, InputError, warn
from pcafa.support.messages import Note, Option, quoted
from pcafa.support.result import Display, Result, freeze


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Correlation(Result):
    """A p x p correlation matrix, accepted wherever rows are not needed.

    `n` is the number of rows behind it, which tests need. With `means` and `deviations`, a fit
    can also score new rows and simulate in the original units. `notes` says what was done about
    missing cells, and anything wrong with the matrix.

    One that `correlation` made from rows holds a copy of some or all of them, as do its fits.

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
        vars(self).update(names=names, moments=freeze(found), sample=Sample())
        if smallest := moments.negative_eigenvalue(values):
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
        matrix, deviations = from_covariances(covariance)
        return cls(matrix, n, means=means, deviations=deviations)

    @classmethod
    def from_moments(
        cls, names: tuple[Hashable, ...], found: Moments, sample: Sample, **facts: object
    ) -> Self:
        """For an estimate from rows that were already checked, so nothing is checked again."""
        made = cls.__new__(cls)
        vars(made).update(names=names, moments=freeze(found), sample=freeze(sample), **facts)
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
        return pd.Series(self.moments.spread, self.names, name="deviation", copy=True)

    @cached_property
    def index(self) -> "pd.Index[Any]":
        return pd.Index(self.names)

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
        found = self.moments
        has_many = found.root is not None and moments.is_large(found.n, len(self.names))
        return has_many or found.sparse is not None

    @cached_property
    def pair_counts(self) -> Array:
        """For each two variables, the number of rows that have both, or what they count as."""
        if self.is_plain:
            return np.broadcast_to(float(self.moments.n), (len(self.names),) * 2)
        return self.sample.pair_counts

    @cached_property
    def polychorics(self) -> tuple[Array, Array]:
        """The two-way tables, and their correlations before any repair."""
        from pcafa.numerics import polychoric  # SciPy is slow to import

        tables = polychoric.cross_tables(self.sample.rows)
        if self.repaired:
            return freeze((tables, polychoric.polychoric(tables, self.continuity)))
        return freeze(tables), self.moments.correlation

    @property
    def standard_rows(self) -> Array:
        return (self.sample.rows - self.moments.means) / self.moments.deviations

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
        vars(made).update(names=tuple(names), index=pd.Index(tuple(names)))
        return made

    def require_spread(self) -> None:
        if self.moments.constant is not None:
            check_spread(self.names, self.moments.spread)

    def required_n(self, user: str) -> int:
        if not self.moments.n:
            raise InputError(f"{user} needs the number of rows. Pass Correlation(matrix, n=...).")
        return self.moments.n

    def _display(self) -> Display:
        title = f"Correlations ({self.method}) of {self.size}"
        if self.is_large:
            return Display(title, [], ["The matrix is formed only when `matrix` is asked for."])
        return Display(title, [self.matrix], [*self.notes])


Data: TypeAlias = Rows | Iterator[Rows] | Correlation


def correlation(
    data: Data,
    *,
    method: str = "pearson",
    missing: str | None = None,
    continuity: float | None = None,
    weights: Weights | None = None,
) -> Correlation:
    """The correlations between the columns of `data`.

    `data` is a DataFrame, an n x p array, or an iterator of either, which is read once and in
    constant memory. `method` is "pearson" or "spearman", as in R's `cor`; "polychoric", for
    ordered categories; "mixed", which takes a column with at most 11 values as ordered categories
    and gives each pair a Pearson, polyserial or polychoric correlation, as lavaan's `lavCor` does;
    or "mcd", the robust minimum covariance determinant of scikit-learn, from 75% of the rows.

    `weights` are sampling weights, as a column's name or one number for each row. Only their
    ratios matter. Pearson correlations are then those of R's `cov.wt`, `n` is Kish's effective
    size, (sum w)^2 / sum w^2, and there are no tests. "em" and "mcd" take none.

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
    try:
        found = correlate(data, method, missing, weights, continuity, keep_some=True)
    except InputError as error:
        raise error.with_keyword("correlation", "method") from None
    found.require_spread()
    return found


def correlate(
    data: Data | Sample,
    method: str = "pearson",
    missing: str | None = None,
    weights: Weights | None = None,
    continuity: float | None = None,
    *,
    keep_some: bool = False,
) -> Correlation:
    check_choice("correlation", method, ESTIMATORS)
    if weights is not None and (isinstance(data, Correlation) or is_chunked(data)):
        raise InputError(Option("weights"), " applies to a whole table of rows.", kind="option")
    if isinstance(data, Correlation):
        found = _as_given(data, method, missing, continuity)
    elif is_chunked(data):
        found = _of_chunks(data, method, missing, keep_some)
    elif is_sparse(data):
        found = _of_sparse(data, method, missing, weights)
    else:
        sample = data if isinstance(data, Sample) else Sample.of(data, missing, weights)
        if continuity or not ESTIMATORS[method].is_pearson:
            check_options(method, sample, continuity)
        check_shape(*sample.table.frame.shape)
        refuse_matrix(sample.table)
        found = of_sample(sample, method, continuity, keep_some=keep_some)
    if not keep_some:  # only a PCA allows for constant columns
        found.require_spread()
    return found


def of_sample(
    sample: Sample,
    method: str = "pearson",
    continuity: float | None = None,
    *,
    keep_some: bool = False,
) -> Correlation:
    """Complete Pearson rows are read a block at a time, and let go unless we `keep_some`.

    Any others are all kept.
    """
    may_be_plain = ESTIMATORS[method].is_pearson and not sample.is_weighted
    if may_be_plain and (found := _quick_moments(sample.table)):
        return _plain(sample, found, keep_some)
    if sample.check_gaps() or not may_be_plain:
        sample.check_usable()
    facts = {"notes": sample.notes, "incomplete_rows": sample.incomplete_count}
    if may_be_plain and not sample.has_gaps:
        if not sample.is_used.all():
            complete = of_sample(sample.taken(np.flatnonzero(sample.is_used)), keep_some=keep_some)
            return Correlation.from_moments(
                sample.names, complete.moments, complete.sample, **facts
            )
        found = moments.triangle(sample.table.blocks())
        check_spread(sample.names, found.deviations)
        return _plain(sample, found, keep_some)
    kept = sample.kept()
    found, notes = by_estimator(kept, method, continuity)
    facts |= {"notes": (*sample.notes, *notes), "method": method, "continuity": continuity}
    return Correlation.from_moments(sample.names, found, kept, **facts)


def _plain(sample: Sample, found: Moments, keep_some: bool) -> Correlation:
    if found.root_is_rows or not keep_some:
        some = Sample(missing=sample.missing)
    elif len(places := some_places(found.n, len(sample.names))) < found.n:
        some = sample.taken(places).kept()
    else:
        some = sample.kept()
    return Correlation.from_moments(sample.names, found, some)


def _quick_moments(table: NumericTable) -> Moments | None:
    n, p = table.frame.shape
    if moments.is_large(n, p):
        return moments.standard_rows(table.copied())
    if moments.is_wide(n, p):
        return None
    found = moments.cross_products(
        table.blocks(as_stored=True), moments.typical_row(table.spread_of_rows())
    )
    return found if found and moments.is_well_conditioned(found.correlation) else None


def _of_chunks(
    chunks: Iterator[object], method: str, missing: str | None, keep_some: bool
) -> Correlation:
    if not ESTIMATORS[method].is_pearson or missing not in (None, "listwise"):
        raise InputError(
            'Chunks are read once, which allows only Pearson correlations and missing="listwise". '
            "For anything else, pass the whole table."
        )
    found, some, dropped = of_chunks(chunks, missing)
    notes = left_out(missing, dropped, found.n)
    kept = some if keep_some else Sample(missing=missing)
    return Correlation.from_moments(some.names, found, kept, notes=notes, incomplete_rows=dropped)


def _of_sparse(
    matrix: object, method: str, missing: str | None, weights: Weights | None
) -> Correlation:
    if not ESTIMATORS[method].is_pearson or weights is not None:
        raise InputError("A sparse matrix allows only Pearson correlations, with no weights.")
    rows = sparse.checked(matrix)
    check_shape(*rows.shape)
    names = tuple(numbered(rows.shape[1]))
    found = sparse.sparse_moments(rows)
    return Correlation.from_moments(names, found, Sample(missing=missing))


def _as_given(
    given: Correlation, method: str, missing: str | None, continuity: float | None
) -> Correlation:
    for option, is_given in (
        (Option("missing"), missing is not None),
        (Option("continuity"), bool(continuity)),
        (Option("correlation"), method not in ("pearson", given.method)),
    ):
        if is_given:
            raise InputError(
                option, " applies to rows, and this is already a Correlation.", kind="option"
            )
    return given
