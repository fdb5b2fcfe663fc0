"""Dropping the variables that share least with the others."""

from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd

from pcafa.methods.adequacy import Adequacy, kmo
from pcafa.samples.correlation import Correlation, Data, correlate
from pcafa.samples.sample import Weights
from pcafa.support.checks import check_share
from pcafa.support.result import Display, Result


@dataclass(frozen=True, repr=False, eq=False)
class Screening(Result):
    """The variables `kept`, and in `steps` each one dropped, with its MSA and the KMO after it."""

    kept: tuple[Hashable, ...]
    steps: pd.DataFrame
    adequacy: Adequacy

    @property
    def dropped(self) -> list[Hashable]:
        """The variables that were dropped, in order."""
        return list(self.steps.index)

    def _display(self) -> Display:
        title = (
            f"Kept {len(self.kept)} variables and dropped {len(self.dropped)}: "
            f"KMO = {self.adequacy.overall:.3f}"
        )
        return Display(title, [self.steps] if self.dropped else [], list(self.adequacy.notes))


def drop_low_msa(
    data: Data,
    threshold: float = 0.5,
    *,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Screening:
    """Drop the variable with the lowest MSA and recompute, until all reach `threshold`.

    It goes one at a time because each removal changes every other MSA. Two variables always stay.

    >>> from pcafa import datasets
    >>> drop_low_msa(datasets.load("istanbul")).dropped
    []
    """
    threshold = check_share("threshold", threshold)
    whole = correlate(data, correlation, missing, weights)
    matrix = whole.matrix
    adequacy = kmo(whole)
    steps = {}
    while len(msa := adequacy.msa) > 2 and msa.min() < threshold - 1e-12:
        kept = msa.index.drop([msa.idxmin()])
        adequacy = kmo(Correlation(matrix.loc[kept, kept]))
        steps[msa.idxmin()] = (msa.min(), adequacy.overall)
    table = pd.DataFrame.from_dict(steps, orient="index", columns=["MSA", "KMO after"])
    return Screening(tuple(adequacy.msa.index), table, adequacy)
