"""How well a common-factor model reproduces the correlations."""

from dataclasses import dataclass
from math import isnan, log, nan, sqrt

import numpy as np
import pandas as pd

from pcafa.core import Array
from pcafa.core.extraction import FLOOR
from pcafa.inputs.spectrum import Spectrum
from pcafa.models.chi_square import chi_square, degrees_of_freedom
from pcafa.support.errors import InputError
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


def fit_statistics(spectrum: Spectrum, k: int, method: str, model: Array) -> FitStatistics:
    sample = spectrum.sample
    matrix, n, p = sample.moments.correlation, sample.rows_used, len(model)
    df = degrees_of_freedom(p, k)
    rmsr = float(np.sqrt(np.mean((matrix - model)[np.triu_indices(p, 1)] ** 2)))
    if method == "principal":
        return FitStatistics(df, rmsr, notes=("The principal method fits no model to test.",))
    try:
        statistic, pvalue, how = chi_square(spectrum, k, "The chi-square")
    except InputError as error:
        return FitStatistics(df, rmsr, notes=(str(error),))
    if isnan(statistic):
        return FitStatistics(df, rmsr, notes=how)
    if df == 0:
        reason = "With no degrees of freedom the model cannot be tested."
        return FitStatistics(df, rmsr, statistic, notes=(reason,))

    def rmsea(noncentrality: float) -> float:
        return sqrt(max(noncentrality, 0) / (df * (n - 1)))

    baseline = chi_square(spectrum, 0, "The TLI").value / degrees_of_freedom(p, 0)
    notes = list(how)
    if method != "ml":
        notes.append("All but the RMSR come from the maximum-likelihood fit of as many factors.")
    if spectrum.extract(k, "ml").uniquenesses.min() <= FLOOR:
        notes.append(
            f"The model that is tested has no uniqueness below {FLOOR}. That floor is reached "
            "here, and some of the misfit may be due to it."
        )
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
        notes=tuple(notes),
    )


def _noncentrality(statistic: float, df: int, probability: float) -> float:
    """The noncentrality at which the statistic is this quantile of its distribution."""
    from scipy.optimize import brentq  # SciPy is slow to import
    from scipy.stats import ncx2

    def excess(noncentrality: float) -> float:
        return float(ncx2.cdf(statistic, df, noncentrality)) - probability

    return float(brentq(excess, 0, statistic + 10 * sqrt(statistic) + 20)) if excess(0) > 0 else 0
