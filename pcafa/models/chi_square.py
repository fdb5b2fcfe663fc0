"""The likelihood-ratio statistic of k factors against any correlations at all.

With k = 0 it is Bartlett's test. A statistic is given only where it holds its size.
"""

from math import isnan, nan, sqrt
from typing import NamedTuple

import numpy as np

from pcafa.core import Array, extraction, likelihood_ratio
from pcafa.core.gaps import Observed
from pcafa.inputs.estimation import Sample
from pcafa.inputs.spectrum import Spectrum
from pcafa.support.errors import listing

ESTIMATORS = {"spearman": "rank", "polychoric": "polychoric", "mcd": "robust (MCD)"}
UNCONVERGED = "its maximum-likelihood fit did not converge."
# A bias of this many standard deviations takes a test of size 5% to 6%.
HARMLESS_SHIFT = 0.1
# A column with fewer values than this beyond the number of columns gives the statistic a long tail.
SPARE_ROWS = 4


class Statistic(NamedTuple):
    """NaN if it is withheld. The notes say why, or how it was found."""

    value: float
    pvalue: float
    notes: tuple[str, ...] = ()


def withheld(reason: str) -> Statistic:
    return Statistic(nan, nan, (f"No test is given: {reason}",))


def degrees_of_freedom(p: int, k: int) -> int:
    """The correlations, less the loadings that remain free once the rotation is fixed."""
    return ((p - k) ** 2 - p - k) // 2


def most_factors(p: int) -> int:
    return max(k for k in range(p) if degrees_of_freedom(p, k) >= 0)


def chi_square(spectrum: Spectrum, k: int, user: str) -> Statistic:
    """`user` is named in the error, if n is unknown or the matrix has no inverse."""
    sample = spectrum.sample
    sample.required_n(user)
    if sample.method != "pearson":
        return withheld(
            "the usual chi-square is made for Pearson correlations, and does not hold for "
            f"{ESTIMATORS[sample.method]} ones."
        )
    if sample.has_gaps and sample.missing == "pairwise":
        return withheld(
            "pairwise correlations rest on different rows, so no single n makes the chi-square "
            'right. missing="em" gives a test.'
        )
    spectrum.require_inverse(user)
    best = spectrum.extract(k, "ml") if k else None
    if best and not best.converged:
        return withheld(UNCONVERGED)
    if sample.has_gaps:
        return _on_observed_cells(sample, k, best)
    discrepancy = best.value if best else abs(float(np.log(spectrum.eigen.values).sum()))
    return _on_complete_rows(sample, k, discrepancy)


def _on_complete_rows(sample: Sample, k: int, discrepancy: float) -> Statistic:
    from scipy.special import chdtrc  # SciPy is slow to import

    n, p = sample.moments.n, len(sample.names)
    df, multiplier = degrees_of_freedom(p, k), n - 1 - (2 * p + 5) / 6 - 2 * k / 3
    value = multiplier * discrepancy
    excess = likelihood_ratio.inflation(sample.pair_counts, k) * multiplier / n
    if isnan(excess):
        return withheld(f"there are only {n} rows for {p} columns.")
    if (excess - 1) * sqrt(df / 2) < HARMLESS_SHIFT:
        return Statistic(value, float(chdtrc(df, value)))
    note = (
        f"With only {n:,} rows for {p} columns, the chi-square runs {excess:.3f} times too high. "
        "The p-value allows for that."
    )
    return Statistic(value, float(chdtrc(df, value / excess)), (note,))


def _on_observed_cells(sample: Sample, k: int, start: extraction.Extraction | None) -> Statistic:
    from scipy.special import chdtrc

    n, p, counts = sample.rows_used, len(sample.names), np.diag(sample.pair_counts)
    inflation = likelihood_ratio.inflation(sample.pair_counts, k)
    if isnan(inflation) or counts.min() < p + SPARE_ROWS:
        return withheld(f"for {p} columns there are too few values in {_emptiest(sample, counts)}.")
    standard = sample.standard_rows * np.sqrt(n / (n - 1))  # the likelihood's divisor is n
    observed = Observed(standard)
    if start is None:
        misfit, found = likelihood_ratio.independence_misfit(standard), True
    else:
        misfit, found = likelihood_ratio.factor_misfit(
            observed, counts, start.loadings, start.uniquenesses
        )
    if not found:
        return withheld(UNCONVERGED)
    least = likelihood_ratio.misfit(observed, np.zeros(p), sample.moments.correlation)
    ratio = max(n * (misfit - least), 0)
    sparse = f", which is small in {_emptiest(sample, counts)}" if counts.min() < n / 2 else ""
    note = (
        f"The chi-square is the likelihood ratio on the observed cells of all {n:,} rows, "
        f"{ratio:,.1f}, divided by {inflation:.3f} to correct for the number of values{sparse}."
    )
    value = ratio / inflation
    return Statistic(value, float(chdtrc(degrees_of_freedom(p, k), value)), (note,))


def _emptiest(sample: Sample, counts: Array) -> str:
    order = np.argsort(counts, kind="stable")[:3]
    few = [j for j in order if counts[j] < sample.rows_used / 2] or order[:1]
    return listing(f"'{sample.names[j]}' ({counts[j]:,.0f})" for j in few)
