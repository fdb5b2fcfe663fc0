"""Is there anything to reduce? Bartlett's test and the Kaiser-Meyer-Olkin measure.

If variables share factors, the other variables explain most of what any two have in common, and so
their partial correlation is small beside their correlation. KMO compares the two (Kaiser and Rice,
1974). Bartlett's statistic is that of no factors, in `chi_square.py`.
"""

from dataclasses import dataclass
from math import isnan

import numpy as np
import pandas as pd

from pcafa.methods.chi_square import chi_square
from pcafa.methods.extraction import degrees_of_freedom
from pcafa.methods.spectrum import Spectrum, decompose
from pcafa.numerics import Array
from pcafa.samples.correlation import Data
from pcafa.samples.sample import Weights
from pcafa.support.messages import Note
from pcafa.support.result import Display, Result, p_value

LABELS = (
    (0.9, "marvellous"),
    (0.8, "meritorious"),
    (0.7, "middling"),
    (0.6, "mediocre"),
    (0.5, "miserable"),
)


def kaiser_meyer_olkin(matrix: Array, inverse: Array) -> tuple[float, Array, Array]:
    """sum r^2 / (sum r^2 + sum partial^2): overall, by variable, and the partial correlations.

    The partial correlation of i and j is that of their residuals, once each is regressed on all
    the other variables. With Q the inverse of the matrix, it is -Q_ij / sqrt(Q_ii Q_jj), because
    row i of Q is proportional to the weights that give the residual of variable i from all others.
    """
    spread = np.sqrt(np.diag(inverse))
    partial = -inverse / np.outer(spread, spread)
    np.fill_diagonal(partial, 1)

    def squares(correlations: Array) -> Array:
        off_diagonal = correlations - np.eye(len(correlations))
        return np.asarray(np.sum(off_diagonal**2, axis=0) + 1e-24)  # so that 0 / 0 gives 0.5

    plain = squares(matrix)
    both = plain + squares(partial)
    return float(plain.sum() / both.sum()), plain / both, partial


@dataclass(frozen=True, repr=False, eq=False)
class Sphericity(Result):
    """Bartlett's chi-square `statistic`, with its `df` and `pvalue`, and the log determinant.

    Where the test does not apply, the statistic and the p-value are NaN, and `notes` says why. With
    few rows for the columns the statistic runs high, and `pvalue_corrected` allows for that.
    Otherwise the two are equal.
    """

    statistic: float
    df: int
    pvalue: float
    pvalue_corrected: float
    log_determinant: float
    notes: tuple[Note, ...]

    def _display(self) -> Display:
        title = "Bartlett's test that all correlations are zero"
        if not isnan(self.statistic):
            title += (
                f": chi-square = {self.statistic:,.1f} on {self.df:,} degrees of freedom, "
                f"{p_value(self.pvalue)}"
            )
        return Display(title, [], list(self.notes))


@dataclass(frozen=True, repr=False, eq=False)
class Adequacy(Result):
    """The `overall` KMO, and the `partial` correlations behind it.

    `msa` has each variable's own, its measure of sampling adequacy.
    """

    overall: float
    msa: "pd.Series[float]"
    partial: pd.DataFrame
    notes: tuple[Note, ...]

    @property
    def label(self) -> str:
        """Kaiser's word for the overall value."""
        return kaiser_label(self.overall)

    def _display(self) -> Display:
        table = pd.DataFrame({"MSA": self.msa, "label": self.msa.map(kaiser_label)})
        return Display(f"KMO = {self.overall:.3f} ({self.label})", [table], list(self.notes))


def kaiser_label(value: float) -> str:
    return next((word for floor, word in LABELS if value >= floor - 1e-12), "unacceptable")


def bartlett(
    data: Data,
    *,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Sphericity:
    """Bartlett's (1950) test that the population correlation matrix is the identity.

    The statistic is -(n - 1 - (2p + 5) / 6) log det R, on p (p - 1) / 2 degrees of freedom. The
    logarithm is summed over eigenvalues, so it cannot underflow. R: `psych::cortest.bartlett`.

    With gaps and `missing="em"` it is the likelihood ratio on the observed cells, corrected for
    their number. It is withheld for pairwise, rank, polychoric and robust correlations.

    >>> from pcafa import datasets
    >>> test = bartlett(datasets.load("yacht"))
    >>> round(test.statistic), test.df
    (1594, 21)
    """
    return sphericity(decompose(data, True, missing, correlation, weights))


def sphericity(spectrum: Spectrum) -> Sphericity:
    test = chi_square(spectrum, 0, "Bartlett's test")
    logarithms = np.log(spectrum.eigen.values) if spectrum.has_inverse else np.array([-np.inf])
    return Sphericity(
        test.value,
        degrees_of_freedom(len(spectrum.correlation.names), 0),
        test.pvalue,
        test.pvalue_corrected,
        min(float(logarithms.sum()), 0.0),
        (*spectrum.correlation.notes, *test.notes),
    )


def kmo(
    data: Data,
    *,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Adequacy:
    """The Kaiser-Meyer-Olkin measure of sampling adequacy, overall and for each variable.

    With r the correlations and a the partial correlations, it is sum r^2 / (sum r^2 + sum a^2)
    over pairs of different variables. Noise gives about 0.5, which is also the value given to a
    variable with no correlations at all. R: `psych::KMO`.

    >>> from pcafa import datasets
    >>> adequacy = kmo(datasets.load("istanbul"))
    >>> round(adequacy.overall, 2), adequacy.label
    (0.81, 'meritorious')
    """
    return _adequacy(decompose(data, True, missing, correlation, weights))


def _adequacy(spectrum: Spectrum) -> Adequacy:
    spectrum.require_partials("KMO")
    correlation = spectrum.correlation
    overall, msa, partial = kaiser_meyer_olkin(
        correlation.moments.correlation, spectrum.eigen.inverse
    )
    names = pd.Index(correlation.names)
    return Adequacy(
        overall,
        pd.Series(msa, names, name="MSA"),
        pd.DataFrame(partial, names, names),
        correlation.notes,
    )
