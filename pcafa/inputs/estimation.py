"""The door: from a user's data to a `Correlation`. All that is refused is refused here."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

import numpy as np

from pcafa.core import Array, Mask, eigen, incomplete, moments, weighted
from pcafa.core.moments import Moments, to_correlation
from pcafa.inputs import sampling
from pcafa.inputs.correlation import Correlation
from pcafa.inputs.estimators import Recipe, first_pair
from pcafa.inputs.table import (
    LEAST_ROWS,
    Rows,
    Table,
    as_table,
    check_observed,
    check_shape,
    check_spread,
    is_chunked,
    matched,
    missing_error,
)
from pcafa.inputs.weights import Weights, separated
from pcafa.support.errors import InputError
from pcafa.support.messages import InPython, Note, Option

Data: TypeAlias = Rows | Iterator[Rows] | Correlation
MOST_PAIRED = 5_000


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
    data, found = separated(data, weights)
    return estimate(data, Recipe(method, missing, continuity, weights=found, keeps_sample=True))


def estimate(data: Data, recipe: Recipe) -> Correlation:
    if isinstance(data, Correlation):
        return _as_given(data, recipe)
    if is_chunked(data):
        return _from_chunks(data, recipe)
    table = as_table(data)
    check_shape(*table.frame.shape)
    _refuse_matrix(table)
    return from_table(table, recipe)


def _as_given(given: Correlation, recipe: Recipe) -> Correlation:
    for option, is_given in (
        (Option("missing"), recipe.missing is not None),
        (Option("continuity"), bool(recipe.continuity)),
        (recipe.option(), recipe.method not in ("pearson", given.method)),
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


def from_table(table: Table, recipe: Recipe, dropped: int = 0) -> Correlation:
    """Complete Pearson rows are read a block at a time. Any others are held in memory."""
    if recipe.weights is not None:
        if (gaps := table.count_missing()) and recipe.missing is None:
            raise missing_error(gaps, is_weighted=True)
        return _in_memory(table, recipe, dropped)
    found = _fast_moments(table) if recipe.method == "pearson" else None
    root_is_the_rows = found is not None and found.root is not None
    if found is None:
        gaps = table.count_missing()
        if gaps and recipe.missing is None:
            raise missing_error(gaps)
        if gaps or recipe.method != "pearson":
            return _in_memory(table, recipe, dropped)
        found = moments.triangle(table.blocks())
        check_spread(table.names, found.deviations)
    return Correlation.from_moments(
        table.names,
        found,
        recipe,
        notes=_left_out(recipe, dropped, found.n),
        incomplete_rows=dropped if recipe.missing == "listwise" else 0,
        some_rows=sampling.of_table(table)
        if recipe.keeps_sample and not root_is_the_rows
        else None,
    )


def _fast_moments(table: Table) -> Moments | None:
    n, p = table.frame.shape
    if moments.is_large(n, p):
        return moments.standard_rows(table.copied())
    if p >= n:
        return None
    found = moments.cross_products(table.blocks(), moments.typical_row(table.spread_of_rows()))
    return found if found and eigen.is_well_conditioned(found.correlation) else None


def _from_chunks(chunks: Iterator[object], recipe: Recipe) -> Correlation:
    missing = recipe.missing
    if recipe.method != "pearson" or missing not in (None, "listwise"):
        raise InputError(
            'Chunks are read once, which allows only Pearson correlations and missing="listwise". '
            "For anything else, pass the whole table."
        )
    opening = next(chunks, None)
    if opening is None:
        raise InputError("The iterator gave no chunks. If it was read before, make a new one.")
    names = as_table(opening).names
    tables = (matched(chunk, names) for chunk in chain([opening], chunks))
    dropped = kept = 0
    reservoir = sampling.Reservoir()

    def complete_blocks() -> Iterator[Array]:
        nonlocal dropped, kept
        for table in tables:
            if (gaps := table.count_missing()) and missing is None:
                raise missing_error(gaps)
            for block in table.blocks():
                complete = block[~np.isnan(block).any(axis=1)] if gaps else block
                dropped, kept = dropped + len(block) - len(complete), kept + len(complete)
                if len(complete):
                    reservoir.add(complete)
                    yield complete
        check_shape(kept, len(names), "complete rows")

    found = moments.triangle(complete_blocks())
    check_spread(names, found.deviations)
    return Correlation.from_moments(
        names,
        found,
        recipe,
        notes=_left_out(recipe, dropped, kept),
        incomplete_rows=dropped,
        some_rows=reservoir.rows(),
    )


def _left_out(recipe: Recipe, dropped: int, kept: int) -> tuple[Note, ...]:
    rows = f"{dropped:,} of {dropped + kept:,} rows"
    if not dropped:
        return ()
    if recipe.missing == "listwise":
        return (Note("incomplete_rows", f"Listwise deletion dropped {rows}."),)
    return (Note("empty_rows", f"{rows} have no values, and were left out."),)


def _in_memory(table: Table, recipe: Recipe, dropped: int) -> Correlation:
    rows, names, is_listwise = table.values(), table.names, recipe.missing == "listwise"
    check_observed(names, rows)
    gaps = np.isnan(rows)
    unusable = gaps.any(axis=1) if is_listwise else gaps.all(axis=1)
    if recipe.weights is not None:
        return _with_weights(rows, names, recipe, np.asarray(~unusable))
    if unusable.any():
        usable = np.flatnonzero(~unusable)
        check_shape(len(usable), len(names), "complete rows" if is_listwise else "rows")
        return from_table(Table(table.frame.iloc[usable]), recipe, len(rows) - len(usable))
    found, notes, repaired = by_estimator(rows, names, recipe)
    if partial := int(np.count_nonzero(gaps.any(axis=1))):
        used = f"{partial:,} of {len(rows):,} rows are incomplete, and were used by the "
        notes = (Note("incomplete_rows", f"{used}{recipe.missing} method."), *notes)
    kept = rows.copy()
    kept.flags.writeable = False
    return Correlation.from_moments(
        names,
        found,
        recipe,
        notes=(*_left_out(recipe, dropped, len(rows)), *notes),
        incomplete_rows=dropped if is_listwise else partial,
        repaired=repaired,
        rows=kept,
    )


def _with_weights(
    rows: Array, names: tuple[Hashable, ...], recipe: Recipe, is_usable: Mask
) -> Correlation:
    assert recipe.weights is not None
    used = is_usable & (recipe.weights > 0)
    kept, weights, dropped = rows[used], recipe.weights[used], np.count_nonzero(~is_usable)
    check_shape(len(kept), len(names), "rows with values and a weight above 0")
    check_observed(names, kept)
    weights = weights / weights.mean()
    found, notes, repaired = by_estimator(kept, names, replace(recipe, weights=weights))
    partial = np.count_nonzero(np.isnan(kept).any(axis=1))
    worth = f"With their weights, {len(kept):,} rows count as {weighted.effective(weights):,.0f}."
    if zeros := np.count_nonzero(is_usable & ~used):
        worth += f" Left out, with a weight of 0: {zeros:,} more."
    kept.flags.writeable = False
    return Correlation.from_moments(
        names,
        found,
        recipe,
        notes=(
            *_left_out(recipe, int(dropped), len(kept)),
            Note("weights", worth),
            *notes,
        ),
        incomplete_rows=int(dropped if recipe.missing == "listwise" else partial),
        repaired=repaired,
        rows=kept,
        weights=weights,
    )


def by_estimator(
    rows: Array, names: tuple[Hashable, ...], recipe: Recipe
) -> tuple[Moments, tuple[Note, ...], bool]:
    """The moments, the notes on them, and whether the matrix had to be repaired."""
    if len(names) > MOST_PAIRED:
        raise InputError(
            f"With gaps, weights or another estimator, every pair of columns needs its own "
            f"estimate. That allows {MOST_PAIRED:,} columns, and there are {len(names):,}.",
            InPython(" Fill any gaps with pcafa.impute, and use Pearson correlations."),
        )
    counts = incomplete.pair_counts(rows)
    if (n := int(counts.min())) < LEAST_ROWS:
        pair = first_pair(names, counts == n)
        rows_have = ("No row has", "Only 1 row has", "Only 2 rows have")[n]
        raise InputError(f"{rows_have} values in {pair}. Leave out the emptier column.")
    matrix, means, deviations, notes = recipe.estimator.estimate(rows, names, recipe)
    if recipe.weights is not None:
        means, deviations = weighted.moments(rows, recipe.weights)
        n = max(round(weighted.pair_counts(rows, recipe.weights).min()), LEAST_ROWS)
    elif means is None or deviations is None:
        _, means, deviations = incomplete.standardise(rows)
    matrix, repair = _repaired(names, matrix)
    return Moments(n, means, deviations, matrix), (*notes, *repair), bool(repair)


def _repaired(names: tuple[Hashable, ...], matrix: Array) -> tuple[Array, list[Note]]:
    """A matrix estimated pair by pair need not be one that any data could give."""
    if (undefined := np.isnan(matrix) & ~np.eye(len(matrix), dtype=bool)).any():
        raise InputError(
            f"{first_pair(names, undefined)} have no correlation: one is constant in the rows that "
            "have both. Leave one of them out."
        )
    matrix = to_correlation((matrix + matrix.T) / 2)
    if (
        eigen.is_positive_definite(matrix, 0)
        or (smallest := eigen.of_matrix(matrix).values[-1]) >= 0
    ):
        return matrix, []
    nearest = incomplete.nearest_correlation(matrix)
    note = (
        f"The estimate had a negative eigenvalue ({smallest:.2g}) and was moved to the nearest "
        f"valid matrix. No correlation changed by more than {np.abs(nearest - matrix).max():.2g}."
    )
    return nearest, [Note("repair", note)]
