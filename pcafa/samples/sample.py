"""Rows, their weights, and what to do about their gaps."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcafa.numerics import Array, Indices, Mask, incomplete
from pcafa.samples.table import (
    NumericTable,
    aligned,
    as_frame,
    as_table,
    check_observed,
    check_shape,
    counted,
    matched,
)
from pcafa.support.checks import check_choice, check_known
from pcafa.support.errors import InputError, MissingValuesError
from pcafa.support.messages import Note, Option

Weights: TypeAlias = str | pd.Series | NDArray[Any] | Sequence[float]
MISSING = ("listwise", "pairwise", "em")
NO_ROWS = NumericTable(pd.DataFrame())
MOST_KEPT = 10_000  # rows, from which a rate of 1% is known to a tenth of itself
LEAST_KEPT = 2_000
MOST_CELLS_KEPT = 2**21


@dataclass(frozen=True, eq=False)
class Sample:
    """`table` and `given_weights` have every row that was given. Not all may take part.

    Left out are the empty rows, those with a weight of 0, and after "listwise" those with any gap.
    `rows` and `weights` have the others.
    """

    table: NumericTable = NO_ROWS
    missing: str | None = None
    given_weights: Array | None = None

    def __post_init__(self) -> None:
        if self.missing is not None:
            check_choice("missing", self.missing, MISSING)
        if self.missing == "em" and self.is_weighted:
            raise takes_no_weights(Option("missing", "em"))

    @classmethod
    def of(cls, data: object, missing: str | None = None, weights: Weights | None = None) -> Self:
        """From a user's table, which may have the weights as one of its columns."""
        rows, found = separated(data, weights)
        return cls(as_table(rows), missing, found)

    @property
    def names(self) -> tuple[Hashable, ...]:
        return self.table.names

    @property
    def is_weighted(self) -> bool:
        return self.given_weights is not None

    @property
    def drops_incomplete(self) -> bool:
        return self.missing == "listwise"

    @cached_property
    def is_used(self) -> Mask:
        return ~self._is_dropped & (True if self.given_weights is None else self.given_weights > 0)

    @cached_property
    def rows(self) -> Array:
        """It may share memory with the user's data."""
        values = self.table.values()
        return values if self.is_used.all() else values[self.is_used]

    @cached_property
    def weights(self) -> Array | None:
        """With a mean of 1."""
        if self.given_weights is None:
            return None
        used = self.given_weights[self.is_used]
        return np.asarray(used / used.mean())

    @cached_property
    def has_gaps(self) -> bool:
        """Whether incomplete rows take part."""
        return bool(self._gaps_by_row[self.is_used].any())

    @property
    def is_pairwise(self) -> bool:
        return self.missing == "pairwise" and self.has_gaps

    @property
    def incomplete_count(self) -> int:
        """The rows that "listwise" drops, or else the incomplete ones that take part."""
        gaps = self._gaps_by_row
        return int(np.count_nonzero(gaps if self.drops_incomplete else gaps[self.is_used]))

    @cached_property
    def pair_counts(self) -> Array:
        """For each two columns, the number of rows that have both, or what they count as."""
        return incomplete.pair_counts(self.rows, self.weights)

    @property
    def notes(self) -> tuple[Note, ...]:
        """Which rows took part."""
        used = int(np.count_nonzero(self.is_used))
        dropped = int(np.count_nonzero(self._is_dropped))
        notes = list(left_out(self.missing, dropped, used))
        if self.weights is not None:
            worth = incomplete.effective(self.weights)
            text = f"With their weights, {used:,} rows count as {worth:,.0f}."
            if weightless := len(self.is_used) - used - dropped:
                text += f" Left out, with a weight of 0: {weightless:,} more."
            notes.append(Note("weights", text))
        elif self.has_gaps:
            text = f"{self.incomplete_count:,} of {used:,} rows are incomplete, and were used by"
            notes.append(Note("incomplete_rows", f"{text} the {self.missing} method."))
        return tuple(notes)

    def check_gaps(self) -> bool:
        """Whether any cell is missing. That is refused unless `missing` says what to do."""
        if (gaps := self.table.count_missing()) and self.missing is None:
            raise missing_error(gaps, is_weighted=self.is_weighted)
        return bool(gaps)

    def check_usable(self) -> None:
        check_observed(self.names, self.table.values())
        kind = "complete rows" if self.drops_incomplete else "rows"
        if self.is_weighted:
            kind = "rows with values and a weight above 0"
        check_shape(len(self.rows), len(self.names), kind)
        check_observed(self.names, self.rows)

    def selected(self, names: Sequence[Hashable]) -> Self:
        return replace(self, table=NumericTable(self.table.frame[list(names)]))

    def taken(self, places: Indices) -> Self:
        """These rows, each with its weight. With repeats, that is a resample."""
        weights = None if self.given_weights is None else self.given_weights[places]
        return replace(
            self, table=NumericTable(self.table.frame.take(places)), given_weights=weights
        )

    def with_rows(self, rows: Array) -> Self:
        """Other values in place of `rows`, which keep their weights."""
        frame = pd.DataFrame(rows, columns=self.table.frame.columns, copy=False)
        return replace(self, table=NumericTable(frame), given_weights=self.weights)

    def of_new(self, rows: object, names: Sequence[Hashable]) -> Self:
        """New rows with these columns, whose gaps are treated in the same way."""
        return replace(self, table=matched(rows, names), given_weights=None)

    def kept(self) -> Self:
        """A copy that no change to the user's table can reach. It has no labels of rows."""
        values = self.table.copied()
        values.flags.writeable = False
        frame = pd.DataFrame(values, columns=self.table.frame.columns, copy=False)
        return replace(self, table=NumericTable(frame))

    @cached_property
    def _gaps_by_row(self) -> Indices:
        if not len(self.table.frame):
            return np.zeros(0, dtype=np.intp)
        blocks = self.table.blocks(small=True)
        return np.concatenate([np.isnan(block).sum(axis=1) for block in blocks])

    @property
    def _is_dropped(self) -> Mask:
        return np.asarray(self._gaps_by_row >= (1 if self.drops_incomplete else len(self.names)))


def some_places(n: int, p: int = 1) -> Indices:
    """All the rows of a small table, and a fixed random part of a large one."""
    most = min(max(MOST_CELLS_KEPT // p, LEAST_KEPT), MOST_KEPT)
    if n <= most:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, most, replace=False, shuffle=False))


def left_out(missing: str | None, dropped: int, kept: int) -> tuple[Note, ...]:
    if not dropped:
        return ()
    rows = f"{dropped:,} of {dropped + kept:,} rows"
    if missing == "listwise":
        return (Note("incomplete_rows", f"Listwise deletion dropped {rows}."),)
    return (Note("empty_rows", f"{rows} have no values, and were left out."),)


def takes_no_weights(what: Option) -> InputError:
    return InputError(what, " does not take ", Option("weights", bare=True), ".", kind="option")


def missing_error(gaps: Mapping[Hashable, int], *, is_weighted: bool = False) -> MissingValuesError:
    return MissingValuesError(
        f"Missing values in {counted(gaps)}. Fit with ",
        Option("missing", "listwise"),
        ' (drop incomplete rows), "pairwise" (each correlation from the rows that have both '
        "values)",
        "." if is_weighted else ' or "em" (maximum likelihood from every row).',
    )


def separated(data: object, weights: Weights | None) -> tuple[object, Array | None]:
    """The data, without the column of weights if they had it, and a weight for each row."""
    if weights is None:
        return data, None
    frame = as_frame(data)
    if isinstance(weights, str):
        check_known([weights], frame.columns, "weights names")
        column = frame[weights]
        frame = frame.drop(columns=weights)
    elif isinstance(weights, pd.Series) and isinstance(data, pd.DataFrame):
        column = aligned(weights, frame.index)
        if weights.name in frame.columns and frame[weights.name].equals(column):
            frame = frame.drop(columns=[weights.name])
    elif np.shape(weights) == (len(frame),):
        column = pd.Series(np.asarray(weights), frame.index)
    else:
        raise InputError(f"Give one weight for each of the {len(frame):,} rows.")
    values = as_table(column.to_frame("weights")).values()[:, 0]
    if (wrong := ~(np.isfinite(values) & (values >= 0))).any():
        first = int(np.argmax(wrong))
        found = "no weight" if np.isnan(values[first]) else f"a weight of {values[first]:g}"
        raise InputError(
            f"Row {frame.index[first]} has {found}. Every row needs one of 0 or more, and 0 leaves "
            "it out."
        )
    return frame, values / (values.max() or 1)
