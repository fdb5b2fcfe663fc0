"""From rows to their moments: which route is taken, and what is refused on the way."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from pcafa.core import Array, Mask, eigen, incomplete, moments
from pcafa.core.moments import Moments
from pcafa.errors import (
    ConvergenceWarning,
    InputError,
    MissingValuesError,
    check_choice,
    quoted,
    warn,
)
from pcafa.table import Table, as_table, chosen, counted, matched

MISSING = ("listwise", "pairwise", "em")
METHODS = ("pearson",)
LEAST_ROWS = 3  # with two, every correlation is 1 or -1


@dataclass(frozen=True)
class Sample:
    """All that the analyses need to know about the data.

    For a matrix that was typed in, n is 0 and the means and deviations are NaN unless given.
    """

    names: tuple[Hashable, ...]
    moments: Moments
    method: str = "pearson"
    missing: str | None = None
    incomplete_rows: int = 0
    notes: tuple[str, ...] = ()

    @property
    def size(self) -> str:
        rows = f", n = {self.moments.n:,}" if self.moments.n else ""
        return f"{len(self.names):,} variables{rows}"

    @property
    def has_units(self) -> bool:
        return bool(np.isfinite(self.moments.means + self.moments.deviations).all())

    @property
    def is_complete_pearson(self) -> bool:
        """Whether the usual sampling theory of a correlation matrix applies."""
        estimated = self.incomplete_rows > 0 and self.missing != "listwise"
        return self.method == "pearson" and not estimated

    def standardised(self, table: Table) -> Iterator[Array]:
        """Blocks of new rows, centred and scaled as the analysed rows were."""
        if not self.has_units:
            raise InputError(
                "This fit came from a correlation matrix alone, so it cannot standardise rows. "
                "Fit the rows, or give Correlation their means= and deviations=."
            )
        gaps = table.count_missing()
        if gaps and self.missing is None:
            raise _missing_error(gaps)
        for block in table.blocks():
            standard = (block - self.moments.means) / self.moments.deviations
            if gaps and self.missing != "listwise":
                standard = incomplete.conditional_means(standard, self.moments.correlation)
            yield standard


def estimate(data: object, method: str = "pearson", missing: str | None = None) -> Sample:
    check_choice("method", method, METHODS)
    if missing is not None:
        check_choice("missing", missing, MISSING)
    if isinstance(data, Iterator):
        return _from_chunks(data, method, missing)
    table = as_table(data)
    _check_shape(*table.frame.shape)
    _refuse_matrix(table)
    if method == "pearson" and (fast := _fast_moments(table)):
        return Sample(table.names, fast, method, missing)
    gaps = table.count_missing()
    if not gaps:
        return Sample(table.names, _careful_moments(table), method, missing)
    if missing is None:
        raise _missing_error(gaps)
    return _from_incomplete(table, method, missing)


def _check_shape(n: int, p: int, kind: str = "rows") -> None:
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


def _missing_error(gaps: Mapping[Hashable, int]) -> MissingValuesError:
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


def _careful_moments(table: Table) -> Moments:
    found = moments.triangle(table.blocks())
    check_spread(table.names, found.deviations)
    return found


def check_spread(names: Sequence[Hashable], spread: Array) -> None:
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
                raise _missing_error(gaps)
            for block in table.blocks():
                complete = block[~np.isnan(block).any(axis=1)] if gaps else block
                dropped, kept = dropped + len(block) - len(complete), kept + len(complete)
                if len(complete):
                    yield complete
        _check_shape(kept, len(names), "complete rows")

    found = moments.triangle(complete_blocks())
    check_spread(names, found.deviations)
    return Sample(names, found, method, missing, dropped, _listwise_notes(dropped, kept))


def _listwise_notes(dropped: int, kept: int) -> tuple[str, ...]:
    note = f"Listwise deletion dropped {dropped:,} of {dropped + kept:,} rows."
    return (note,) if dropped else ()


def _from_incomplete(table: Table, method: str, missing: str) -> Sample:
    rows, names = table.values(), table.names
    absent = np.isnan(rows)
    if empty := chosen(names, absent.all(axis=0)):
        raise InputError(f"Empty column {quoted(empty)}: every cell is missing. Leave it out.")
    whole = ~absent.any(axis=1)
    partial = int(np.count_nonzero(~whole))
    if missing == "listwise":
        _check_shape(len(rows) - partial, len(names), "complete rows")
        kept = Table(table.frame.iloc[np.flatnonzero(whole)])
        found = _fast_moments(kept) or _careful_moments(kept)
        return Sample(names, found, method, missing, partial, _listwise_notes(partial, found.n))

    check_spread(names, np.nanmax(rows, axis=0) - np.nanmin(rows, axis=0))
    counts = incomplete.pair_counts(rows)
    n = int(counts.min())
    if n < LEAST_ROWS:
        pair = _pair(names, counts == n)
        raise InputError(f"Only {n} rows have values in {pair}. Leave out the emptier column.")
    standard, means, deviations = incomplete.standardise(rows)
    notes = [
        f"{partial:,} of {len(rows):,} rows are incomplete, and were used by the {missing} "
        f"method. n is the fewest rows that any two variables share, so tests are approximate."
    ]
    if missing == "em":
        used = standard[~absent.all(axis=1)]
        centre, covariance, converged = incomplete.em(used)
        matrix, means = moments.to_correlation(covariance), means + deviations * centre
        deviations = deviations * np.sqrt(np.diag(covariance) * len(used) / (len(used) - 1))
        if not converged:
            message = "EM did not converge: too many cells are missing for so many columns."
            notes.append(warn(message, ConvergenceWarning))
    else:
        matrix = _repaired(names, incomplete.pairwise(standard), notes)
    found = Moments(n, means, deviations, matrix)
    return Sample(names, found, method, missing, partial, tuple(notes))


def _pair(names: Sequence[Hashable], cells: Mask) -> str:
    return quoted(dict.fromkeys(names[position] for position in np.argwhere(cells)[0]))


def _repaired(names: Sequence[Hashable], matrix: Array, notes: list[str]) -> Array:
    """A matrix estimated pair by pair need not be one that any data could give."""
    if np.isnan(matrix).any():
        raise InputError(
            f"{_pair(names, np.isnan(matrix))} have no correlation: one is constant in the rows "
            "that have both. Leave one of them out."
        )
    smallest = eigen.of_matrix(matrix).values[-1]
    if smallest >= 0:
        return matrix
    nearest = incomplete.nearest_correlation(matrix)
    notes.append(
        f"The estimate had a negative eigenvalue ({smallest:.2g}) and was moved to the nearest "
        f"valid matrix. No correlation changed by more than {np.abs(nearest - matrix).max():.2g}."
    )
    return nearest
