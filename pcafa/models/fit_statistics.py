"""How well a common-factor model reproduces the correlations."""

from dataclasses import dataclass
from math import isnan, log, nan, sqrt

import numpy as np
import pandas as pd

from pcafa.core.extraction import Extraction, degrees_of_freedom
from pcafa.inputs.spectrum import Spectrum
from pcafa.models.chi_square import chi_square
from pcafa.models.extractions import EXTRACTIONS
from pcafa.support.errors import InputError
from pcafa.support.messages import Note
from pcafa.support.result import Display, Result


@dataclass(frozen=True, repr=False, eq=False)
class FitStatistics(Result):
    """Measures of fit. Any that cannot be computed is NaN, and `notes` says why.

    With F the least likelihood discrepancy that k factors can reach, `chi_square` is
    (n - 1 - (2p + 5) / 6 - 2k / 3) F, as in R's `factanal`. It is the same for every method of
    extraction, because at other estimates it would reject true models too often. With gaps and
    `missing="em"` it is the likelihood ratio on the observed cells, corrected for their number,
    and n counts every row. Pairwise, rank, polychoric and robust correlations have no test.

    `rmsea` is sqrt((chi_square / df - 1) / (n - 1)), with a 90% interval. `tli` compares
    chi_square / df with that of Bartlett's test. `bic` is chi_square - df log n. `rmsr` is the
    root mean square of this solution's own residual correlations.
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
    notes: tuple[Note, ...] = ()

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


def fit_statistics(spectrum: Spectrum, method: str, found: Extraction) -> FitStatistics:
    correlation = spectrum.correlation
    matrix, n, p = correlation.moments.correlation, correlation.rows_used, len(correlation.names)
    k, model = found.loadings.shape[1], found.loadings @ found.loadings.T
    df = degrees_of_freedom(p, k)
    rmsr = float(np.sqrt(np.mean((matrix - model)[np.triu_indices(p, 1)] ** 2)))
    if not EXTRACTIONS[method].is_model:
        return FitStatistics(
            df, rmsr, notes=(Note("test", f"The {method} method fits no model to test."),)
        )
    try:
        statistic, pvalue, how = chi_square(
            spectrum, k, "The chi-square", found if method == "ml" else None
        )
    except InputError as error:
        return FitStatistics(df, rmsr, notes=(Note("test", *error.parts),))
    if isnan(statistic):
        return FitStatistics(df, rmsr, notes=how)
    if df == 0:
        reason = "With no degrees of freedom the model cannot be tested."
        return FitStatistics(df, rmsr, statistic, notes=(Note("test", reason),))

    def rmsea(noncentrality: float) -> float:
        return sqrt(max(noncentrality, 0) / (df * (n - 1)))

    baseline = chi_square(spectrum, 0, "The TLI").value / degrees_of_freedom(p, 0)
    notes = []
    if method != "ml":
        notes.append("All but the RMSR come from the maximum-likelihood fit of as many factors.")
    if not baseline > 1:
        notes.append("There is no TLI: the correlations are no larger than chance would make them.")
    return FitStatistics(
        df=df,
        rmsr=rmsr,
        chi_square=statistic,
        pvalue=pvalue,
        rmsea=rmsea(statistic - df),
        rmsea_low=rmsea(_noncentrality(statistic, df, 0.95)),
        rmsea_high=rmsea(_noncentrality(statistic, df, 0.05)),
        tli=(baseline - statistic / df) / (baseline - 1) if baseline > 1 else nan,
        bic=statistic - df * log(n),
        notes=(*how, *(Note("test", note) for note in notes)),
    )


def _noncentrality(statistic: float, df: int, probability: float) -> float:
    """The noncentrality at which the statistic is this quantile of its distribution."""
    from scipy.optimize import brentq  # SciPy is slow to import
    from scipy.stats import ncx2

    def excess(noncentrality: float) -> float:
        return float(ncx2.cdf(statistic, df, noncentrality)) - probability

    return float(brentq(excess, 0, statistic + 10 * sqrt(statistic) + 20)) if excess(0) > 0 else 0
