"""A rule's answer, and the steps that the rules share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.numerics import Array, Mask
from pcafa.support.messages import Note
from pcafa.support.result import Display, Result

TIED = 1e-8
BORDERLINE = 0.05  # eigenvalues within 5% of each other, or of a rule's cut-off
NOISE = 1e-10  # so that a value which equals its threshold counts as reaching it


@dataclass(frozen=True, repr=False, eq=False)
class Choice(Result):
    """One rule's answer.

    `k` is the number to keep, and `table` the evidence, with one row for each possible k.
    `threshold` is the rule's cut-off, if it has a single one. `notes` says when the answer hangs
    on tied or borderline values, and is empty otherwise.
    """

    k: int
    rule: str
    table: pd.DataFrame
    threshold: float | None = None
    notes: tuple[Note, ...] = ()

    def _display(self) -> Display:
        return Display(f"k = {self.k}: {self.rule}", [self.table], list(self.notes))


def by_k(**columns: Array) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="k"))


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
