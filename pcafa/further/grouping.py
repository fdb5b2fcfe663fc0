"""Grouping variables by their loadings."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.methods.solution import Solution
from pcafa.methods.spectrum import TIE
from pcafa.support.checks import check_share
from pcafa.support.errors import InputError
from pcafa.support.result import Display, Result


@dataclass(frozen=True, repr=False, eq=False)
class Groups(Result):
    """Variables, grouped by the column that each loads on most.

    For each variable `table` gives that `strongest` column, the `loading` on it, the `share` of
    the variable's variance that it holds, and whether that is enough for it to be `assigned`.
    """

    table: pd.DataFrame
    threshold: float

    @property
    def groups(self) -> dict[str, list[Hashable]]:
        """The assigned variables of each column that has any."""
        assigned = self.table.query("assigned").groupby("strongest", observed=True)
        return {str(column): rows.index.tolist() for column, rows in assigned}

    @property
    def unassigned(self) -> list[Hashable]:
        """The variables of which no single column holds enough."""
        return list(self.table.query("not assigned").index)

    def _display(self) -> Display:
        rule = (
            f"A variable is assigned if one column holds {100 * self.threshold:g}% of it or more."
        )
        return Display("Variables by their strongest loading", [self.table], [rule])


def group_variables(solution: Solution, threshold: float = 0.5) -> Groups:
    """Assign each variable to the column that holds at least `threshold` of its variance.

    The strongest column has the largest absolute loading, and its share is the squared
    correlation with the variable. Unlike distances between variables, this changes with rotation.

    >>> import pcafa
    >>> fit = pcafa.pca(pcafa.datasets.load("weather"), 4, rotation="varimax")
    >>> group_variables(fit).groups["RC2"]
    ['wind_direction', 'wind_speed']
    """
    if not isinstance(solution, Solution):
        raise InputError("group_variables takes the result of pcafa.pca or pcafa.fa.")
    threshold = check_share("threshold", threshold)
    loadings = solution.loadings
    strongest = solution.strongest
    cells = np.arange(len(loadings)), loadings.columns.get_indexer(pd.Index(strongest))
    share = (solution.structure.to_numpy()[cells] / solution.spectrum.units) ** 2
    columns = {
        "strongest": pd.Categorical(strongest, loadings.columns),
        "loading": loadings.to_numpy()[cells],
        "share": share,
        "assigned": share >= threshold - TIE,
    }
    return Groups(pd.DataFrame(columns, loadings.index), threshold)
