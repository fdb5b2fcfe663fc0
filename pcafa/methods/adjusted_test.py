"""The test of k exploratory factors of polychoric correlations: lavaan's ULSMV."""

from math import nan
from typing import NamedTuple

import numpy as np

from pcafa.methods.chi_square import Statistic, withheld
from pcafa.methods.extraction import EXTRACTIONS, LEAST_SQUARES, degrees_of_freedom
from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import newton
from pcafa.numerics.likelihood import Ratio
from pcafa.numerics.newton import Extraction
from pcafa.samples.estimators import first_pair
from pcafa.support.messages import Note

MOST_CELLS = 10**8  # of the square root of the correlations' covariance matrix
ADJUSTED = Note(
    "test",
    "The chi-square is the sum of the squared residuals of the least-squares fit, adjusted in mean "
    "and variance for polychoric correlations.",
)


class AdjustedTest(NamedTuple):
    """With the statistic of no factors, and the likelihood ratios of both."""

    test: Statistic
    baseline: float = nan
    ratios: tuple[Ratio | None, Ratio | None] = (None, None)


def adjusted_test(spectrum: Spectrum, k: int, best: Extraction | None) -> AdjustedTest:
    """`best` is the minres fit, if that is at hand."""
    from pcafa.numerics import (
        ordinal,  # SciPy is slow to import
        polychoric,  # SciPy is slow to import
    )

    correlation, p = spectrum.correlation, len(spectrum.correlation.names)
    df, pairs = degrees_of_freedom(p, k), degrees_of_freedom(p, 0)
    if df == 0:
        return AdjustedTest(Statistic(0.0, 0))
    if pairs * min(pairs, correlation.rows_used) > MOST_CELLS:
        return AdjustedTest(
            withheld(f"the covariances of {pairs:,} correlations would not fit in memory.")
        )
    tables, matrix = correlation.polychorics
    if (extreme := np.triu(np.abs(matrix) >= polychoric.LIMIT, 1)).any():
        pair = first_pair(correlation.names, extreme)
        return AdjustedTest(
            withheld(f"the correlation of {pair} is at its limit, and has no error.")
        )
    best = best or EXTRACTIONS["minres"].extract(spectrum, k)
    if correlation.repaired:  # the repair takes away some of the misfit
        best = newton.descend(matrix, k, LEAST_SQUARES, best.uniquenesses)
    if not best.converged:
        return AdjustedTest(withheld("its least-squares fit did not converge."))
    root = ordinal.sampling_root(correlation.sample.rows, tables, matrix)
    value, baseline, left = ordinal.exploratory_test(matrix, root, best.loadings, df)
    implied = best.loadings @ best.loadings.T
    np.fill_diagonal(implied, 1)
    n = correlation.rows_used
    ratios = ordinal.ratio(n, matrix, implied, left), ordinal.ratio(n, matrix, np.eye(p), root)
    return AdjustedTest(Statistic(value, df, (ADJUSTED,)), baseline, ratios)
