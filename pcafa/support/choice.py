"""A rule's answer, and the steps that the rules share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcafa.numerics import Array, Mask
from pcafa.support.messages import Note
from pcafa.support.result import Display, Result

TIED = 1e-8
BORDERLINE = 0.05  # eigenvalues within 5% of each other, or of a rule's cut-off
NOISE = 1e-10  # so that a value which equals its threshold counts as reaching it


class Evidence(NamedTuple):
    """A table that is not yet made, since a bootstrap asks thousands of times for k alone."""

    columns: dict[str, Any]
    ks: Sequence[int]


@dataclass(frozen=True, repr=False, eq=False)
class Choice(Result):
    """One rule's answer.

    `k` is the number to keep, and `threshold` the rule's cut-off, if it has a single one. `notes`
    says when the answer hangs on tied or borderline values, and is empty otherwise.
    """

    k: int
    rule: str
    _evidence: Evidence
    threshold: float | None = None
    notes: tuple[Note, ...] = ()

    @property
    def table(self) -> pd.DataFrame:
        """The evidence, with one row for each possible k."""
        columns, ks = self._evidence
        series = {name: pd.Series(cells, dtype=cells.dtype) for name, cells in columns.items()}
        return pd.DataFrame(series).set_axis(pd.Index(ks, name="k"))

    def _display(self) -> Display:
        return Display(f"k = {self.k}: {self.rule}", [self.table], list(self.notes))


def by_k(first: int = 1, /, **columns: Any) -> Evidence:
    count = len(next(iter(columns.values())))
    return Evidence(columns, range(first, first + count))


def leading(passes: Mask) -> int:
    """How many pass before the first that fails."""
    return int(np.cumprod(passes).sum())


def near_cut(values: Array, cuts: Array, k: int) -> list[Note]:
    """Notes on the last eigenvalue kept and the first dropped, if either is close to its cut."""
    notes = []
    for i in range(max(k - 1, 0), min(k + 1, len(values))):
        gap = abs(values[i] - cuts[i])
        if gap <= BORDERLINE * abs(cuts[i]):
            verdict = "tied with" if gap <= TIED * abs(cuts[i]) else "close to"
            notes.append(
                Note(
                    "borderline",
                    f"Borderline: eigenvalue {i + 1} is {values[i]:.5g}, {verdict} the cut-off of "
                    f"{cuts[i]:.4g}. A small change in the data could change k.",
                )
            )
    return notes


def above_cuts(values: Array, cuts: Array, rule: str) -> Choice:
    k = leading(values > cuts + NOISE * np.abs(cuts))
    return Choice(
        k, rule, by_k(eigenvalue=values, cut_off=cuts), None, tuple(near_cut(values, cuts, k))
    )
