"""The measures of a model's fit, as a result. `methods/fit.py` computes them."""

from dataclasses import dataclass
from math import isnan, nan
from typing import TypedDict

import pandas as pd

from pcafa.support.messages import Note
from pcafa.support.result import Display, Result

SHOWN = (
    ("chi_square", "df", "pvalue", "rmsea", "rmsea_low", "rmsea_high"),
    ("cfi", "tli", "srmr", "rmsr", "aic", "bic"),
    ("rmsea_robust", "rmsea_robust_low", "rmsea_robust_high", "cfi_robust", "tli_robust"),
)
NO_ROBUST = Note(
    "test",
    "There are no robust indices, since a matrix of correlations is not positive definite. The "
    "others flatter a model of ordinal items, so do not judge them by the usual cut-offs.",
)
SATURATED = Note("test", "With no degrees of freedom the model cannot be tested.")
NO_TLI = Note(
    "test", "There is no TLI: the correlations are no larger than chance would make them."
)


@dataclass(frozen=True, repr=False, eq=False)
class FitStatistics(Result):
    """Measures of fit. Any that cannot be computed is NaN, and `notes` says why.

    With F the least likelihood discrepancy that k factors can reach, `chi_square` is
    (n - 1 - (2p + 5) / 6 - 2k / 3) F, as in R's `factanal`. It is the same for every method of
    extraction, because at other estimates it would reject true models too often. With gaps and
    `missing="em"` it is the likelihood ratio on the observed cells, corrected for their number,
    and n counts every row. Polychoric correlations get the least-squares statistic, adjusted in
    mean and variance (lavaan's ULSMV), and no BIC. Rank, robust and pairwise Pearson correlations
    have no test.

    `rmsea` is sqrt((chi_square / df - 1) / (n - 1)), with a 90% interval. `cfi` compares
    chi_square - df, and `tli` chi_square / df, with that of Bartlett's test. `rmsr` is the root
    mean square of this solution's own residual correlations, and `srmr` the same with the p cells
    of the diagonal counted too.

    `pvalue` is that of `chi_square` on `df`. With few rows for the columns the statistic runs high,
    and `pvalue_corrected` allows for that. Otherwise the two are equal.

    An adjusted chi-square gives indices that the usual cut-offs do not suit. Then judge by
    `rmsea_robust`, with its interval, `cfi_robust` and `tli_robust`, which are otherwise NaN. They
    estimate what maximum likelihood would give for complete, continuous, normal rows.

    With q free parameters, `aic` is 2 q - 2 `log_likelihood`, and `bic` has log n in place of the
    first 2. They compare exploratory and confirmatory models of the same rows. `bic_relative` is
    chi_square - df log n, which psych calls BIC: below 0, the model beats a perfect fit.
    """

    df: int
    rmsr: float
    srmr: float
    chi_square: float = nan
    pvalue: float = nan
    pvalue_corrected: float = nan
    rmsea: float = nan
    rmsea_low: float = nan
    rmsea_high: float = nan
    cfi: float = nan
    tli: float = nan
    rmsea_robust: float = nan
    rmsea_robust_low: float = nan
    rmsea_robust_high: float = nan
    cfi_robust: float = nan
    tli_robust: float = nan
    log_likelihood: float = nan
    aic: float = nan
    bic: float = nan
    bic_relative: float = nan
    notes: tuple[Note, ...] = ()

    @property
    def table(self) -> "pd.Series[float]":
        """All the measures, as one Series."""
        names = [*(name for row in SHOWN for name in row), "pvalue_corrected", "bic_relative"]
        return pd.Series({name: getattr(self, name) for name in names}, name="fit")

    def _display(self) -> Display:
        table = self.table.to_frame().T.astype({"df": int})
        rows = [table[list(row)].dropna(axis="columns") for row in SHOWN]
        remarks = [] if isnan(self.rmsea) else ["The interval for the RMSEA is 90%."]
        if not isnan(self.cfi_robust):
            remarks.append("The usual cut-offs apply to the robust indices.")
        tables = [row for row in rows if not row.empty]
        return Display("Fit of the factor model", tables, [*remarks, *self.notes])


class Indices(TypedDict):
    rmsea: float
    rmsea_low: float
    rmsea_high: float
    cfi: float
    tli: float


class RobustIndices(TypedDict, total=False):
    rmsea_robust: float
    rmsea_robust_low: float
    rmsea_robust_high: float
    cfi_robust: float
    tli_robust: float


class Criteria(TypedDict):
    log_likelihood: float
    aic: float
    bic: float
