"""The door: from a user's data to a `Correlation`. All that is refused is refused here."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from pcafa.numerics import eigen, moments
from pcafa.numerics.moments import Moments
from pcafa.samples.chunks import of_chunks
from pcafa.samples.correlation import Correlation
from pcafa.samples.estimators import ESTIMATORS, by_estimator, check_options
from pcafa.samples.sample import MOST_KEPT, Sample, Weights, left_out, some_places
from pcafa.samples.table import Rows, Table, check_shape, check_spread, is_chunked
from pcafa.support.checks import check_choice
from pcafa.support.errors import InputError
from pcafa.support.messages import InPython, Option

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
        return correlate(data, method, missing, weights, continuity)
    except InputError as error:
        raise error.with_keyword("correlation", "method") from None


def correlate(
    data: Data,
    method: str = "pearson",
    missing: str | None = None,
    weights: Weights | None = None,
    continuity: float | None = None,
) -> Correlation:
    check_choice("correlation", method, ESTIMATORS)
    if weights is not None and (isinstance(data, Correlation) or is_chunked(data)):
        raise InputError(Option("weights"), " applies to a whole table of rows.", kind="option")
    if isinstance(data, Correlation):
        return _as_given(data, method, missing, continuity)
    if is_chunked(data):
        return _of_chunks(data, method, missing)
    sample = Sample.of(data, missing, weights)
    if continuity or not ESTIMATORS[method].is_pearson:
        check_options(method, sample, continuity)
    check_shape(*sample.table.frame.shape)
    _refuse_matrix(sample.table)
    return of_sample(sample, method, continuity)


def of_sample(
    sample: Sample, method: str = "pearson", continuity: float | None = None
) -> Correlation:
    """Complete Pearson rows are read a block at a time. Any others are held in memory."""
    may_be_plain = ESTIMATORS[method].is_pearson and not sample.is_weighted
    if may_be_plain and (found := _quick_moments(sample.table)):
        return _plain(sample, found, has_the_rows=found.root is not None)
    if sample.check_gaps() or not may_be_plain:
        sample.check_usable()
    facts = {"notes": sample.notes, "incomplete_rows": sample.incomplete_count}
    if may_be_plain and not sample.has_gaps:
        if not sample.is_used.all():
            complete = of_sample(sample.with_rows(sample.rows))
            return Correlation.from_moments(
                sample.names, complete.moments, complete.sample, **facts
            )
        found = moments.triangle(sample.table.blocks())
        check_spread(sample.names, found.deviations)
        return _plain(sample, found, has_the_rows=False)
    kept = sample.kept()
    found, notes = by_estimator(kept, method, continuity)
    facts |= {"notes": (*sample.notes, *notes), "method": method, "continuity": continuity}
    return Correlation.from_moments(sample.names, found, kept, **facts)


def _plain(sample: Sample, found: Moments, has_the_rows: bool) -> Correlation:
    if has_the_rows:
        some = Sample(missing=sample.missing)
    elif found.n > MOST_KEPT:
        some = sample.taken(some_places(found.n)).kept()
    else:
        some = sample.kept()
    return Correlation.from_moments(sample.names, found, some)


def _quick_moments(table: Table) -> Moments | None:
    n, p = table.frame.shape
    if moments.is_large(n, p):
        return moments.standard_rows(table.copied())
    if moments.is_wide(n, p):
        return None
    found = moments.cross_products(table.blocks(), moments.typical_row(table.spread_of_rows()))
    return found if found and eigen.is_well_conditioned(found.correlation) else None


def _of_chunks(chunks: Iterator[object], method: str, missing: str | None) -> Correlation:
    if not ESTIMATORS[method].is_pearson or missing not in (None, "listwise"):
        raise InputError(
            'Chunks are read once, which allows only Pearson correlations and missing="listwise". '
            "For anything else, pass the whole table."
        )
    found, some, dropped = of_chunks(chunks, missing)
    notes = left_out(missing, dropped, found.n)
    return Correlation.from_moments(some.names, found, some, notes=notes, incomplete_rows=dropped)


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


def _refuse_matrix(table: Table) -> None:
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
