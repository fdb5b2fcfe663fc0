"""Rows that are far out along the components, or far from them."""

from dataclasses import dataclass, replace
from math import isnan

import numpy as np
import pandas as pd

from pcafa.further.limits import distances, limits, shares_seen
from pcafa.methods.components import Components
from pcafa.numerics import Indices
from pcafa.samples.correlation import Correlation
from pcafa.samples.standardising import standardised
from pcafa.samples.table import NumericTable, Rows, matched
from pcafa.support.checks import check_choice, check_flag, check_share
from pcafa.support.errors import InputError
from pcafa.support.messages import Note
from pcafa.support.randomness import Seed
from pcafa.support.result import Display, Result

LEAST_RATE_OF_NEW = 1e-4
MOST_RATE = 0.2
MOST_SHOWN = 20
GAPS = Note(
    "gaps",
    "A filled gap adds little to T² or Q, so a row with gaps has lower limits, in proportion.",
)


@dataclass(frozen=True, repr=False, eq=False)
class Outliers(Result):
    """`table` has each row's `t2` and `q`, and whether it is `beyond_t2` and `beyond_q`.

    About a share `rate` of rows like the fitted ones passes `t2_limit`, and the same share
    `q_limit`. `new` says whether those are the limits for new rows.
    """

    table: pd.DataFrame
    t2_limit: float
    q_limit: float
    rate: float
    new: bool
    notes: tuple[Note, ...]
    _fit: Components

    def contributions(self, rows: Rows, statistic: str = "q") -> pd.DataFrame:
        """Each variable's part in these rows' "q" or "t2", n x p. A row's parts add up to it.

        For Q they are the squared residuals. For T² they are the squares of the row that its
        standardised scores rebuild, U (t / sqrt(lambda)). One wrong cell smears into the parts of
        the variables that correlate with it.
        """
        check_choice("statistic", statistic, ("q", "t2"))
        table = matched(rows, self._fit.correlation.names)
        _, vectors = self._fit.spectrum.eigen.leading(self._fit.k)
        parts = [np.empty((0, len(vectors)))]
        for scores, residuals in self._fit.split(standardised(self._fit.correlation, table)):
            parts.append(residuals**2 if statistic == "q" else (scores @ vectors.T) ** 2)
        return pd.DataFrame(np.vstack(parts), table.frame.index, table.frame.columns)

    def _display(self) -> Display:
        beyond = self.table.iloc[farthest_first(self)]
        title = f"{len(beyond):,} of {len(self.table):,} {'new' if self.new else 'fitted'} rows"
        remarks = [
            f"With k = {self._fit.k}, the limit for {name} is {limit:.4g}, which is set for "
            f"{100 * self.rate:g}% of rows to pass."
            for name, limit in (("T²", self.t2_limit), ("Q", self.q_limit))
            if not isnan(limit)
        ]
        if remarks and self.new:
            remarks.append("If these rows took part in the fit, pass new=False.")
        shown = [beyond.head(MOST_SHOWN)] if len(beyond) else []
        return Display(f"{title} exceed a limit", shown, [*remarks, *self.notes])


def farthest_first(found: Outliers) -> Indices:
    """The places of the rows beyond a limit, by how many times they exceed it."""
    table = found.table
    beyond = np.flatnonzero(table["beyond_t2"] | table["beyond_q"])
    reach = (table[["t2", "q"]].iloc[beyond] / [found.t2_limit, found.q_limit]).max(axis=1)
    return beyond[np.argsort(-reach.to_numpy(), kind="stable")]


def outliers(
    fit: Components, rows: Rows, *, rate: float = 0.01, new: bool | None = None, rng: Seed = 0
) -> Outliers:
    """Hotelling's T² and Q for each row, with the limits that a share `rate` of rows pass.

    T² is the sum of a row's k squared scores, each over its eigenvalue: how far out it lies along
    the components. Q is its `reconstruction_error`: how far it lies from them. No rotation changes
    either.

    The limits are quantiles of the fitted rows' own distances, so they assume no distribution. For
    new rows, each fitted row is first left out of the fit, since it has drawn the fit towards
    itself. The rows count as `new` unless they have the fit's n and means; pass `new=False` for
    only some of the fitted ones. Under weights, `rate` is a share of the weight.

    So a share `rate` of the fitted rows is flagged however clean they are: look at how far out they
    lie. More are flagged if more stand far apart from the rest. With fewer than 1 / `rate` rows
    the limits are extrapolated, and a fit of a typed matrix has those of normal data.

    >>> import pcafa
    >>> rows = pcafa.datasets.load("yacht")
    >>> found = outliers(pcafa.pca(rows, 2), rows)
    >>> found.new, round(found.t2_limit, 2), round(float(found.table["t2"].sum()))
    (False, 8.35, 614)
    """
    if not isinstance(fit, Components):
        raise InputError("T² and Q belong to principal components. Pass the result of pca.")
    rate = check_share("rate", rate)
    table = matched(rows, fit.correlation.names)
    new = not _are_fitted(fit.correlation, table) if new is None else check_flag("new", new)
    if rate > MOST_RATE or (new and rate < LEAST_RATE_OF_NEW):
        raise InputError(
            f"rate must be at most {MOST_RATE}, and for new rows at least {LEAST_RATE_OF_NEW}."
        )
    both = distances(fit, standardised(fit.correlation, table))
    found, notes = limits(fit, rate, new, rng)
    lowered = found
    if not fit.correlation.sample.drops_incomplete and table.count_missing():
        lowered = found * shares_seen(fit, table.frame.isna().to_numpy())
        notes.append(GAPS)
    result = pd.DataFrame(both, table.frame.index, ["t2", "q"])
    result[["beyond_t2", "beyond_q"]] = both > lowered
    t2_limit, q_limit = found.tolist()
    return Outliers(result, t2_limit, q_limit, rate, new, tuple(notes), fit)


def _are_fitted(correlation: Correlation, table: NumericTable) -> bool:
    moments = correlation.moments
    rows = table.frame[replace(correlation.sample, table=table, given_weights=None).is_used]
    if len(rows) != correlation.rows_used:
        return False
    if not correlation.is_plain:
        kept = pd.DataFrame(correlation.sample.rows).mean().to_numpy()
    else:
        kept = moments.means
    gaps = np.abs(rows.mean().to_numpy(dtype=float) - kept)
    return bool(np.all(gaps <= 1e-5 * moments.deviations + 1e-6 * np.abs(kept)))
