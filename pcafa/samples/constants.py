"""Columns that do not vary. They have no correlations, but their covariances are simply 0."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pcafa.numerics import Array, Mask
from pcafa.numerics.moments import Moments
from pcafa.samples.correlation import Correlation
from pcafa.samples.sample import Sample
from pcafa.samples.table import NumericTable


@dataclass(frozen=True)
class Constants:
    """Among all the `columns`, those that are constant, and their `values`."""

    columns: "pd.Index[str]"
    is_constant: Mask
    values: Array

    def restored(self, others: Correlation) -> Correlation:
        """The estimate of the other columns, with these put back in their places."""
        found = others.moments
        moments = Moments(
            found.n,
            self._among(found.means, self.values),
            self._among(found.deviations, 1),
            None if found.products is None else self._among(self._among(found.products, 0).T, 0),
            None if found.root is None else self._among(found.root, 0),
            found.root_is_rows,
            self.is_constant,
        )
        sample = others.sample
        if len(sample.table.frame):
            rows = self._among(sample.table.values(), self.values)
            sample = replace(sample, table=NumericTable(pd.DataFrame(rows, columns=self.columns)))
        return Correlation.from_moments(
            tuple(self.columns),
            moments,
            sample,
            method=others.method,
            notes=others.notes,
            incomplete_rows=others.incomplete_rows,
        )

    def _among(self, others: Array, own: Array | float) -> Array:
        every = np.empty((*others.shape[:-1], len(self.columns)))
        every[..., ~self.is_constant] = others
        every[..., self.is_constant] = own
        return every


def constants_of(sample: Sample) -> Constants | None:
    frame = sample.table.frame
    if not len(some := sample.table.spread_of_rows()):
        return None
    if not len(suspects := np.flatnonzero(np.fmax.reduce(some) == np.fmin.reduce(some))):
        return None
    cells = NumericTable(frame.iloc[:, suspects]).values()
    highest = np.fmax.reduce(cells)
    are_constant = (highest == np.fmin.reduce(cells)) & np.isfinite(highest)
    if sample.missing is None or sample.drops_incomplete:  # then the gaps matter
        are_constant &= ~np.isnan(cells).any(axis=0)
    is_constant = np.zeros(frame.shape[1], dtype=bool)
    is_constant[suspects] = are_constant
    if not are_constant.any() or np.count_nonzero(~is_constant) < 2:
        return None
    return Constants(frame.columns, is_constant, highest[are_constant])
