"""From rows to their moments: which route is taken, and what is refused on the way."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from pcafa.core import Array, eigen, incomplete, moments
from pcafa.core.moments import Moments
from pcafa.inputs.estimators import estimate_moments
from pcafa.inputs.table import Table, as_table, chosen, counted, is_chunked, matched
from pcafa.support.errors import (
    InputError,
    MissingValuesError,
    check_choice,
    check_number,
    quoted,
)

MISSING = ("listwise", "pairwise", "em")
# Each estimator, and the treatments of missing cells that it allows.
METHODS = {
    "pearson": MISSING,
    "spearman": MISSING[:2],
    "polychoric": MISSING[:2],
    "mcd": MISSING[:1],
}
LEAST_ROWS = 3  # with two, every correlation is 1 or -1


@dataclass(frozen=True)
class Sample:
    """All that the analyses need to know about the data.

    For a matrix that was typed in, n is 0 and the means and deviations are NaN unless given.
    `rows` are kept wherever the matrix alone is not enough: with gaps, or any other estimator.
    """

    names: tuple[Hashable, ...]
    moments: Moments
    method: str = "pearson"
    missing: str | None = None
    incomplete_rows: int = 0
    notes: tuple[str, ...] = ()
    continuity: float | None = None
    rows: Array | None = None
    repaired: bool = False

    @property
    def size(self) -> str:
        rows = f", n = {self.moments.n:,}" if self.moments.n else ""
        most = f" to {self.rows_used:,}" if self.has_gaps else ""
        return f"{len(self.names):,} variables{rows}{most}"

    @property
    def rows_used(self) -> int:
        return self.moments.n if self.rows is None else len(self.rows)

    @property
    def has_units(self) -> bool:
        return bool(np.isfinite(self.moments.means + self.moments.deviations).all())

    @property
    def has_gaps(self) -> bool:
        """Whether incomplete rows took part in the estimate."""
        return self.incomplete_rows > 0 and self.missing != "listwise"

    @property
    def is_complete_pearson(self) -> bool:
        """Whether the usual sampling theory of a correlation matrix applies."""
        return self.method == "pearson" and not self.has_gaps

    @cached_property
    def pair_counts(self) -> Array:
        """For each two variables, the number of rows that have both."""
        if self.rows is None:
            return np.full((len(self.names),) * 2, float(self.moments.n))
        return incomplete.pair_counts(self.rows)

    @property
    def standard_rows(self) -> Array:
        assert self.rows is not None
        return (self.rows - self.moments.means) / self.moments.deviations

    def required_n(self, user: str) -> int:
        if not self.moments.n:
            raise InputError(f"{user} needs the number of rows. Pass Correlation(matrix, n=...).")
        return self.moments.n

    def estimate_alike(self, rows: Array) -> "Sample":
        """The same estimator, applied to other rows."""
        return estimate(rows, self.method, self.missing, self.continuity)


def estimate(
    data: object,
    method: str = "pearson",
    missing: str | None = None,
    continuity: float | None = None,
) -> Sample:
    _check_options(method, missing, continuity)
    if is_chunked(data):
        return _from_chunks(data, method, missing)
    table = as_table(data)
    check_shape(*table.frame.shape)
    _refuse_matrix(table)
    if method == "pearson" and (fast := _fast_moments(table)):
        return Sample(table.names, fast, method, missing)
    gaps = table.count_missing()
    if gaps and missing is None:
        raise missing_error(gaps)
    if gaps or method != "pearson":
        return _in_memory(table, method, missing, continuity)
    found = moments.triangle(table.blocks())
    _check_spread(table.names, found.deviations)
    return Sample(table.names, found, method, missing)


def _check_options(method: str, missing: str | None, continuity: float | None) -> None:
    check_choice("method", method, METHODS)
    if missing is not None:
        check_choice("missing", missing, MISSING)
        if missing not in METHODS[method]:
            allowed = quoted(METHODS[method])
            raise InputError(
                f"missing='{missing}' does not apply to {method}, which takes {allowed}."
            )
    if continuity and (check_number("continuity", continuity) < 0 or method != "polychoric"):
        raise InputError("continuity applies to polychoric correlations, and must be 0 or more.")


def check_shape(n: int, p: int, kind: str = "rows") -> None:
    if n < LEAST_ROWS:
        raise InputError(f"Too few {kind}: there are {n}, and correlations need {LEAST_ROWS}.")
    if p < 2:
        raise InputError("Too few columns: there is 1, and correlations need 2.")


def _refuse_matrix(table: Table) -> None:
    n, p = table.frame.shape
    if n != p:
        return
    values = table.values()
    if np.all(np.diag(values) > 0) and np.allclose(values, values.T, atol=0, equal_nan=True):
        raise InputError(
            "This table is square and symmetric: a correlation or covariance matrix, not rows of "
            "observations. Pass correlations as pcafa.Correlation(matrix, n=...)."
        )


def missing_error(gaps: Mapping[Hashable, int]) -> MissingValuesError:
    return MissingValuesError(
        f'Missing values in {counted(gaps)}. Fit with missing="listwise" (drop incomplete rows), '
        '"pairwise" (each correlation from the rows that have both values) or "em" (maximum '
        "likelihood from every row)."
    )


def _fast_moments(table: Table) -> Moments | None:
    n, p = table.frame.shape
    if p >= n:
        return None
    found = moments.cross_products(table.blocks(), moments.typical_row(table.spread_of_rows()))
    return found if found and eigen.is_well_conditioned(found.correlation) else None


def _check_spread(names: Sequence[Hashable], spread: Array) -> None:
    if constant := chosen(names, spread == 0):
        raise InputError(
            f"Constant column {quoted(constant)}: a column that does not vary has no "
            "correlations. Leave it out."
        )
    if huge := chosen(names, ~np.isfinite(spread)):
        raise InputError(f"The values in {quoted(huge)} are too large to add up. Rescale them.")


def _from_chunks(chunks: Iterator[object], method: str, missing: str | None) -> Sample:
    if method != "pearson" or missing not in (None, "listwise"):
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

    def complete_blocks() -> Iterator[Array]:
        nonlocal dropped, kept
        for table in tables:
            if (gaps := table.count_missing()) and missing is None:
                raise missing_error(gaps)
            for block in table.blocks():
                complete = block[~np.isnan(block).any(axis=1)] if gaps else block
                dropped, kept = dropped + len(block) - len(complete), kept + len(complete)
                if len(complete):
                    yield complete
        check_shape(kept, len(names), "complete rows")

    found = moments.triangle(complete_blocks())
    _check_spread(names, found.deviations)
    return Sample(names, found, method, missing, dropped, _listwise_notes(dropped, kept))


def _listwise_notes(dropped: int, kept: int) -> tuple[str, ...]:
    note = f"Listwise deletion dropped {dropped:,} of {dropped + kept:,} rows."
    return (note,) if dropped else ()


def check_observed(names: Sequence[Hashable], rows: Array) -> None:
    if empty := chosen(names, np.isnan(rows).all(axis=0)):
        raise InputError(f"Empty column {quoted(empty)}: every cell is missing. Leave it out.")
    _check_spread(names, np.nanmax(rows, axis=0) - np.nanmin(rows, axis=0))


def _in_memory(table: Table, method: str, missing: str | None, continuity: float | None) -> Sample:
    rows, names = table.values(), table.names
    check_observed(names, rows)
    gaps = np.isnan(rows)
    partial = int(np.count_nonzero(gaps.any(axis=1)))
    unusable = gaps.any(axis=1) if missing == "listwise" else gaps.all(axis=1)
    if dropped := int(np.count_nonzero(unusable)):
        check_shape(
            len(rows) - dropped, len(names), "complete rows" if missing == "listwise" else "rows"
        )
        kept = estimate(table.frame.iloc[np.flatnonzero(~unusable)], method, missing, continuity)
        if missing == "listwise":
            notes = (*_listwise_notes(dropped, kept.moments.n), *kept.notes)
            return replace(kept, incomplete_rows=dropped, notes=notes)
        empty = f"{dropped:,} of {len(rows):,} rows have no values, and were left out."
        return replace(kept, notes=(*kept.notes, empty))
    remarks = []
    if partial:
        remarks.append(
            f"{partial:,} of {len(rows):,} rows are incomplete, and were used by the {missing} "
            "method."
        )
    found, repaired = estimate_moments(
        rows, names, "em" if missing == "em" else method, continuity, remarks
    )
    return Sample(
        names, found, method, missing, partial, tuple(remarks), continuity, rows.copy(), repaired
    )
