"""How well a factor model reproduces the correlations, and the indices that follow from a test.

A true model's chi-square averages its df, so the excess over df measures the misfit. The RMSEA
spreads it over the df and the rows (Browne and Cudeck, 1992). The CFI (Bentler, 1990) and the TLI
(Tucker and Lewis, 1973) compare it with that of unrelated variables.
"""

from math import isnan, log, nan, sqrt

import numpy as np

from pcafa.methods.chi_square import adjusted_test, chi_square
from pcafa.methods.extraction import EXTRACTIONS, degrees_of_freedom
from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array
from pcafa.numerics.likelihood import Ratio
from pcafa.numerics.newton import Extraction
from pcafa.support.errors import InputError
from pcafa.support.fit_result import (
    NO_ROBUST,
    NO_TLI,
    SATURATED,
    Criteria,
    FitStatistics,
    Indices,
    RobustIndices,
)
from pcafa.support.messages import Note


def indices(
    statistic: float, df: int, baseline: float, baseline_df: int, n: float, scale: float = 1
) -> Indices:
    """From the chi-squares of a model and of unrelated variables. Both df must be above zero.

    `scale` is what the first was divided by. As in lavaan, the interval is found before that.
    """

    def rmsea(noncentrality: float) -> float:
        return sqrt(noncentrality / (df * n))

    excess = max(statistic - df, 0)
    ratio = baseline / baseline_df
    return Indices(
        rmsea=rmsea(excess),
        rmsea_low=rmsea(_noncentrality(statistic * scale, df * scale, 0.95) / scale),
        rmsea_high=rmsea(_noncentrality(statistic * scale, df * scale, 0.05) / scale),
        cfi=1 - excess / max(baseline - baseline_df, excess) if excess else 1.0,
        tli=(ratio - statistic / df) / (ratio - 1) if ratio > 1 else nan,
    )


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


def _noncentrality(statistic: float, df: float, probability: float) -> float:
    """The noncentrality at which the statistic is this quantile of its distribution."""
    from scipy.special import chdtr, chndtrinc  # SciPy is slow to import

    if chdtr(df, max(statistic, 0)) <= probability:
        return 0.0
    return float(chndtrinc(statistic, df, probability))


def fit_statistics(spectrum: Spectrum, method: str, found: Extraction) -> FitStatistics:
    correlation = spectrum.correlation
    n = correlation.rows_used
    p, k = found.loadings.shape
    df = degrees_of_freedom(p, k)
    model = found.loadings @ found.loadings.T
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
