"""How well a common-factor model reproduces the correlations."""

from dataclasses import dataclass
from math import isnan, log, nan, sqrt

import numpy as np
import pandas as pd

from pcafa.core import Array, extraction
from pcafa.diagnostics import sphericity
from pcafa.errors import InputError
from pcafa.result import Display, Result
from pcafa.spectrum import Spectrum


@dataclass(frozen=True, repr=False, eq=False)
class FitStatistics(Result):
    """Measures of fit. Any that cannot be computed is NaN, and `notes` says why.

    With F the likelihood discrepancy, `chi_square` is (n - 1 - (2p + 5) / 6 - 2k / 3) F, as in R's
    `factanal`. `rmsea` is sqrt((chi_square / df - 1) / (n - 1)), with a 90% interval. `tli`
    compares chi_square / df with that of Bartlett's test. `bic` is chi_square - df log n. `rmsr`
    is the root mean square of the residual correlations.
    """

    df: int
    rmsr: float
    chi_square: float = nan
    pvalue: float = nan
    rmsea: float = nan
    rmsea_low: float = nan
    rmsea_high: float = nan
    tli: float = nan
    bic: float = nan
    notes: tuple[str, ...] = ()

    @property
    def table(self) -> "pd.Series[float]":
        """All the measures, as one Series."""
        names = [
            "chi_square",
            "df",
            "pvalue",
            "rmsea",
            "rmsea_low",
            "rmsea_high",
            "tli",
            "bic",
            "rmsr",
        ]
        return pd.Series({name: getattr(self, name) for name in names}, name="fit")

    def _display(self) -> Display:
        table = self.table.to_frame().T.astype({"df": int})
        interval = [] if isnan(self.rmsea) else ["The interval for the RMSEA is 90%."]
        return Display("Fit of the factor model", [table], [*interval, *self.notes])


def degrees_of_freedom(p: int, k: int) -> int:
    """The correlations, less the loadings that remain free once the rotation is fixed."""
    return ((p - k) ** 2 - p - k) // 2


def most_factors(p: int) -> int:
    return max(k for k in range(p) if degrees_of_freedom(p, k) >= 0)


def fit_statistics(spectrum: Spectrum, k: int, method: str, model: Array) -> FitStatistics:
    from scipy.special import chdtrc  # SciPy is slow to import

    sample = spectrum.sample
    matrix, n, p = sample.moments.correlation, sample.moments.n, len(model)
    df = degrees_of_freedom(p, k)
    rmsr = float(np.sqrt(np.mean((matrix - model)[np.triu_indices(p, 1)] ** 2)))
    if method == "principal":
        return FitStatistics(df, rmsr, notes=("The principal method fits no model to test.",))
    try:
        independence = sphericity(spectrum)
    except InputError as error:
        reason = str(error).replace("Bartlett's test", "The chi-square")
        return FitStatistics(df, rmsr, notes=(reason,))
    chi_square = (n - 1 - (2 * p + 5) / 6 - 2 * k / 3) * extraction.discrepancy(matrix, model)
    if df == 0:
        reason = "With no degrees of freedom the model cannot be tested."
        return FitStatistics(df, rmsr, chi_square, notes=(reason,))

    def rmsea(noncentrality: float) -> float:
        return sqrt(max(noncentrality, 0) / (df * (n - 1)))

    baseline = independence.statistic / independence.df
    notes = [] if method == "ml" else [f"The chi-square is that of ml, at the {method} estimates."]
    return FitStatistics(
        df=df,
        rmsr=rmsr,
        chi_square=chi_square,
        pvalue=float(chdtrc(df, chi_square)),
        rmsea=rmsea(chi_square - df),
        rmsea_low=rmsea(_noncentrality(chi_square, df, 0.95)),
        rmsea_high=rmsea(_noncentrality(chi_square, df, 0.05)),
        tli=(baseline - chi_square / df) / (baseline - 1) if baseline > 1 else nan,
        bic=chi_square - df * log(n),
        notes=(*notes, *sample.test_notes),
    )


def _noncentrality(statistic: float, df: int, probability: float) -> float:
    """The noncentrality at which the statistic is this quantile of its distribution."""
    from scipy.optimize import brentq
    from scipy.stats import ncx2

    def excess(noncentrality: float) -> float:
        return float(ncx2.cdf(statistic, df, noncentrality)) - probability

    return float(brentq(excess, 0, statistic + 10 * sqrt(statistic) + 20)) if excess(0) > 0 else 0
