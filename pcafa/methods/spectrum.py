"""The eigenproblem that components, factors and retention rules all start from."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pcafa.numerics import Array, eigen
from pcafa.numerics.eigen import Eigen
from pcafa.numerics.moments import is_wide
from pcafa.numerics.wide import WideEigen
from pcafa.samples.correlation import Correlation
from pcafa.samples.estimation import Data, correlate
from pcafa.samples.sample import Weights
from pcafa.samples.table import chosen
from pcafa.support.checks import check_flag
from pcafa.support.errors import InputError, SingularMatrixError
from pcafa.support.messages import Note, Option, listing, quoted

SINGULAR = 1e-9
TIED = 1e-8
BORDERLINE = 0.05  # eigenvalues within 5% of each other, or of a rule's cut-off


@dataclass(frozen=True)
class Spectrum:
    correlation: Correlation
    eigen: Eigen
    scale: bool

    @property
    def units(self) -> Array:
        """The standard deviation of each variable as it is analysed."""
        return (
            np.ones(len(self.correlation.names))
            if self.scale
            else self.correlation.moments.deviations
        )

    @property
    def shares(self) -> Array:
        """Each eigenvalue as a fraction of the total variance."""
        return np.asarray(self.eigen.values / np.sum(self.units**2))

    @property
    def description(self) -> str:
        kind = "correlations" if self.scale else "covariances"
        method = "" if self.correlation.estimator.is_pearson else f"{self.correlation.method} "
        return f"the {method}{kind} of {self.correlation.size}"

    @property
    def has_inverse(self) -> bool:
        return bool(self.eigen.values[-1] > SINGULAR)

    @property
    def is_wide(self) -> bool:
        """Whether the rows are too few to fill every dimension. Without n, the rank must tell."""
        n, p = self.correlation.rows_used, len(self.correlation.names)
        return is_wide(n, p) if n else self.eigen.rank < p

    def require_partials(self, user: str) -> None:
        """Refuse a matrix whose inverse says nothing about the data."""
        self.require_inverse(user)
        if self.correlation.repaired:
            raise SingularMatrixError(
                f"{user} needs the inverse of the correlation matrix, but the estimate had a "
                "negative eigenvalue, and the inverse of the repaired one depends on the repair."
            )

    def require_inverse(self, user: str) -> None:
        """Refuse a singular correlation matrix, and name the columns that make it so."""
        if self.has_inverse:
            return
        names, n, values = self.correlation.names, self.correlation.rows_used, self.eigen.values
        if n and self.is_wide:
            cause = f"there are only {n} rows for {len(names)} columns. Use fewer columns"
        elif values[-1] < -SINGULAR:
            cause = f"it has a negative eigenvalue ({values[-1]:.2g}). Check it for typing errors"
        else:
            sound = self.eigen.vectors[:, : np.count_nonzero(values > SINGULAR)]
            dependent = chosen(names, 1 - np.sum(sound**2, axis=1) > 1e-8)
            named = listing((f"'{name}'" for name in dependent), most=40)
            cause = f"the columns {named} are linearly dependent. Leave out a total or a duplicate"
        raise SingularMatrixError(
            f"{user} needs the inverse of the correlation matrix, but {cause}."
        )

    def closeness(self, k: int, margin: float = BORDERLINE) -> list[Note]:
        """A note if eigenvalues k and k + 1 are too close to tell their components apart."""
        values = self.eigen.leading(k)[0] if k and margin <= TIED else self.eigen.values
        if not 0 < k < np.count_nonzero(values > 0):
            return []
        upper, lower = values[k - 1 : k + 1]
        if upper - lower <= TIED * upper:
            return [
                Note(
                    "tie",
                    f"Eigenvalues {k} and {k + 1} are tied ({upper:.4g}): which of their "
                    "components comes first is arbitrary, and so is any answer that separates "
                    "them.",
                )
            ]
        if upper - lower <= margin * upper:
            return [
                Note(
                    "borderline",
                    f"Eigenvalues {k} and {k + 1} are nearly tied ({upper:.4g} and {lower:.4g}): "
                    "another sample could swap or mix their components.",
                )
            ]
        return []


def decompose(
    data: Data,
    scale: bool = True,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Spectrum:
    """What every analysis begins with."""
    scale = check_flag("scale", scale)
    return spectrum_of(correlate(data, correlation, missing, weights), scale)


def spectrum_of(correlation: Correlation, scale: bool) -> Spectrum:
    found = correlation.eigen if scale else _of_covariances(correlation)
    return Spectrum(correlation, found, scale)


def _of_covariances(correlation: Correlation) -> Eigen:
    spread = correlation.moments.deviations
    if not correlation.estimator.is_covariance:
        raise InputError(
            Option("scale", False),
            f" does not apply: {correlation.method} correlations have no units.",
            kind="option",
        )
    if np.isnan(spread).any():
        raise InputError(
            Option("scale", False),
            " needs covariances. Pass rows, or Correlation(deviations=).",
            kind="option",
        )
    if extreme := chosen(correlation.names, np.abs(np.log10(spread)) > 140):
        raise InputError(
            f"The variance of {quoted(extreme)} is beyond the range of floating point. "
            "Change its units, or use scale=True."
        )
    if correlation.is_large and (root := correlation.moments.root) is not None:
        return WideEigen(root, correlation.moments.n, spread, partial(_in_units, correlation))
    return _in_units(correlation)


def _in_units(correlation: Correlation) -> Eigen:
    standardised, spread = correlation.eigen, correlation.moments.deviations
    if standardised.values[-1] < 0:
        return eigen.of_matrix(correlation.moments.correlation * np.outer(spread, spread))
    return eigen.in_units(standardised, spread)
