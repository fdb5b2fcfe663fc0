"""Checking a solution against variables that took no part in it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcafa.methods.solution import Solution
from pcafa.numerics import Array
from pcafa.samples.table import NumericTable, Rows, aligned, matched
from pcafa.support.errors import InputError
from pcafa.support.result import Display, Result


@dataclass(frozen=True, repr=False, eq=False)
class Supplementary(Result):
    """How outside variables relate to the scores.

    `correlations` has a row for each numeric variable. For each categorical one, `means` has the
    mean scores of its categories and `eta2` the share of each score's variance between them.
    """

    correlations: pd.DataFrame
    means: pd.DataFrame
    eta2: pd.DataFrame

    def _display(self) -> Display:
        named = {"correlation": self.correlations, "mean score": self.means, "eta2": self.eta2}
        tables = [table.rename_axis(columns=name) for name, table in named.items() if len(table)]
        return Display("Supplementary variables", tables, [])


def supplementary(
    fit: Solution, rows: Rows, extra: "pd.DataFrame | pd.Series[Any]"
) -> Supplementary:
    """Relate the scores of `rows` to `extra` columns, which are matched to them by index.

    Numeric columns are correlated with the scores, and any others are taken as categories. Each
    column uses the rows in which it has a value. FactoMineR calls them `quanti.sup`, `quali.sup`.
    The sampling weights of a fit apply here too, if these are its rows in their order.

    >>> import pcafa
    >>> bank = pcafa.datasets.load("bank")
    >>> rows = pcafa.datasets.bank_features(bank)
    >>> supplementary(pcafa.pca(rows, 3), rows, bank["segment"]).eta2.idxmax(axis=1).item()
    'PC1'
    """
    if not isinstance(extra, pd.DataFrame | pd.Series):
        raise InputError("extra must be a DataFrame or a Series with the index of the rows.")
    scores = fit.scores(rows)
    every_weight = _weights_of(fit, rows)
    correlations = {}
    eta2 = {}
    means: dict[object, pd.Series[float]] = {}
    for name, column in pd.DataFrame(extra).items():
        values = aligned(column, scores.index)
        known = values.notna().to_numpy() & scores.notna().all(axis=1).to_numpy()
        known &= every_weight > 0
        values = values[known].reset_index(drop=True)
        part = scores[known].reset_index(drop=True)
        weights = pd.Series(every_weight[known] / every_weight[known].sum())
        if values.nunique() < 2:
            raise InputError(f"Constant column '{name}': it cannot be related to anything.")
        centred = part - weights @ part
        variances = weights @ centred**2
        if values.dtype.kind in "fiu":
            NumericTable(values.to_frame()).count_missing()
            own = values.astype(float) - np.average(values.astype(float), weights=weights)
            correlations[name] = (weights * own) @ centred / (variances * (weights @ own**2)) ** 0.5
            continue
        sizes = weights.groupby(values, observed=True).sum()
        sums = part.mul(weights, axis=0).groupby(values, observed=True).sum()
        within = sums.div(sizes, axis=0)
        means |= {(name, category): mean for category, mean in within.iterrows()}
        eta2[name] = sizes @ (within - weights @ part) ** 2 / variances
    return Supplementary(
        *(pd.DataFrame(table, scores.columns).T for table in (correlations, means, eta2))
    )


def _weights_of(fit: Solution, rows: Rows) -> Array:
    """The fit's weights, if these are its rows."""
    correlation = fit.correlation
    own = correlation.sample
    values = matched(rows, correlation.names).values()
    if own.given_weights is not None and np.array_equal(values, own.table.values(), equal_nan=True):
        return own.given_weights
    return np.ones(len(values))
