"""How well a factor model reproduces the correlations, and the indices that follow from a test."""

from dataclasses import dataclass
from math import isnan, log, nan, sqrt
from typing import TypedDict

import numpy as np
import pandas as pd

from pcafa.methods.adjusted_test import adjusted_test
from pcafa.methods.chi_square import chi_square
from pcafa.methods.extraction import EXTRACTIONS, degrees_of_freedom
from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array
from pcafa.numerics.likelihood import Ratio
from pcafa.numerics.newton import Extraction
from pcafa.support.errors import InputError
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


def indices(
    statistic: float, df: int, baseline: float, baseline_df: int, n: float, scale: float = 1
) -> Indices:
    """From the chi-squares of a model and of unrelated variables. Both df must be above zero.

    `scale` is what the first was divided by. As in lavaan, the interval is found before that.
    """

    def rmsea(noncentrality: float) -> float:
        return sqrt(noncentrality / (df * n))

    excess, ratio = max(statistic - df, 0), baseline / baseline_df
    return Indices(
        rmsea=rmsea(excess),
        rmsea_low=rmsea(_noncentrality(statistic * scale, df * scale, 0.95) / scale),
        rmsea_high=rmsea(_noncentrality(statistic * scale, df * scale, 0.05) / scale),
        cfi=1 - excess / max(baseline - baseline_df, excess) if excess else 1.0,
        tli=(ratio - statistic / df) / (ratio - 1) if ratio > 1 else nan,
    )


class RobustIndices(TypedDict, total=False):
    rmsea_robust: float
    rmsea_robust_low: float
    rmsea_robust_high: float
    cfi_robust: float
    tli_robust: float


def robust_indices(
    model: Ratio | None, df: int, baseline: Ratio | None, baseline_df: int, n: float
) -> RobustIndices:
    """The usual indices, with what chance would give a true model in place of its df."""
    if model is None or baseline is None or min(model.by_chance, baseline.by_chance) <= 0:
        return {}
    scale = model.by_chance / df
    excess = max(model.value - model.by_chance, 0)
    baseline_excess = baseline.value - baseline.by_chance
    low, high = (scale * _noncentrality(model.value / scale, df, tail) for tail in (0.95, 0.05))
    unexplained = (model.value - model.by_chance) / df
    return RobustIndices(
        rmsea_robust=sqrt(excess / (df * n)),
        rmsea_robust_low=sqrt(low / (df * n)),
        rmsea_robust_high=sqrt(high / (df * n)),
        cfi_robust=1 - excess / max(baseline_excess, excess) if excess else 1.0,
        tli_robust=1 - unexplained * baseline_df / baseline_excess if baseline_excess > 0 else nan,
    )


class Criteria(TypedDict):
    log_likelihood: float
    aic: float
    bic: float


def criteria(log_likelihood: float, unknowns: int, n: int) -> Criteria:
    return Criteria(
        log_likelihood=log_likelihood,
        aic=2 * unknowns - 2 * log_likelihood,
        bic=log(n) * unknowns - 2 * log_likelihood,
    )


def root_mean_squares(residuals: Array) -> tuple[float, float]:
    """Of the cells above the diagonal, and of those with the diagonal too."""
    above, with_diagonal = (residuals[np.triu_indices(len(residuals), skip)] for skip in (1, 0))
    return float(np.sqrt(np.mean(above**2))), float(np.sqrt(np.mean(with_diagonal**2)))


def fit_statistics(spectrum: Spectrum, method: str, found: Extraction) -> FitStatistics:
    correlation = spectrum.correlation
    n, (p, k) = correlation.rows_used, found.loadings.shape
    df, model = degrees_of_freedom(p, k), found.loadings @ found.loadings.T
    sizes = root_mean_squares(correlation.moments.correlation - model - np.diag(found.uniquenesses))
    if not EXTRACTIONS[method].is_model:
        note = Note("test", f"The {method} method fits no model to test.")
        return FitStatistics(df, *sizes, notes=(note,))
    is_ordinal = correlation.estimator.is_ordinal and not correlation.sample.is_weighted
    source = "minres" if is_ordinal else "ml"
    at_hand = found if method == source else None
    baseline_df = degrees_of_freedom(p, 0)
    robust = RobustIndices()
    try:
        if is_ordinal:
            test, baseline, ratios = adjusted_test(spectrum, k, at_hand)
            robust = robust_indices(ratios[0], df, ratios[1], baseline_df, n)
        else:
            test = chi_square(spectrum, k, "The chi-square", at_hand)
            baseline = chi_square(spectrum, 0, "The TLI").value
    except InputError as error:
        return FitStatistics(df, *sizes, notes=(Note("test", *error.parts),))
    if isnan(test.value):
        return FitStatistics(df, *sizes, notes=test.notes)
    moments = baseline_df + (2 * p if correlation.missing == "em" else p)  # as cfa counts them
    known = criteria(test.log_likelihood, moments - df, n)
    if df == 0:
        return FitStatistics(df, *sizes, test.value, notes=(SATURATED,), **known)
    measures = indices(test.value, df, baseline, baseline_df, n - 1)
    notes = list(test.notes)
    if not at_hand:
        how = EXTRACTIONS[source].title
        notes.append(Note("test", f"All but the RMSR and SRMR come from a fit by {how}."))
    if isnan(measures["tli"]):
        notes.append(NO_TLI)
    if is_ordinal and not robust:
        notes.append(NO_ROBUST)
    return FitStatistics(
        df,
        *sizes,
        test.value,
        test.pvalue,
        test.pvalue_corrected,
        bic_relative=nan if is_ordinal else test.value - df * log(n),
        notes=tuple(notes),
        **measures,
        **robust,
        **known,
    )


def _noncentrality(statistic: float, df: float, probability: float) -> float:
    """The noncentrality at which the statistic is this quantile of its distribution."""
    from scipy.special import chdtr, chndtrinc  # SciPy is slow to import

    if chdtr(df, max(statistic, 0)) <= probability:
        return 0.0
    return float(chndtrinc(statistic, df, probability))
