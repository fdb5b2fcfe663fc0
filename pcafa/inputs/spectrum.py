"""The eigenproblem that components, factors and retention rules all start from."""

from dataclasses import dataclass, field

import numpy as np

from pcafa.core import Array, eigen, extraction
from pcafa.core.eigen import Eigen
from pcafa.inputs.correlation import Data, sample_of
from pcafa.inputs.estimation import Sample
from pcafa.inputs.table import chosen
from pcafa.support.errors import InputError, SingularMatrixError, check_flag, listing, quoted

SINGULAR = 1e-9
TIED = 1e-8
BORDERLINE = 0.05  # eigenvalues within 5% of each other, or of a rule's cut-off


@dataclass(frozen=True)
class Spectrum:
    sample: Sample
    eigen: Eigen
    scale: bool
    _fits: dict[tuple[int, str], extraction.Extraction] = field(default_factory=dict)

    @property
    def units(self) -> Array:
        """The standard deviation of each variable as it is analysed."""
        return np.ones(len(self.sample.names)) if self.scale else self.sample.moments.deviations

    @property
    def shares(self) -> Array:
        """Each eigenvalue as a fraction of the total variance."""
        return np.asarray(self.eigen.values / np.sum(self.units**2))

    @property
    def description(self) -> str:
        kind = "correlations" if self.scale else "covariances"
        method = "" if self.sample.method == "pearson" else f"{self.sample.method} "
        return f"the {method}{kind} of {self.sample.size}"

    @property
    def has_inverse(self) -> bool:
        return bool(self.eigen.values[-1] > SINGULAR)

    @property
    def is_wide(self) -> bool:
        """Whether the rows are too few to fill every dimension. Without n, the rank must tell."""
        n, p = self.sample.rows_used, len(self.sample.names)
        return n <= p if n else self.eigen.rank < p

    def require_partials(self, user: str) -> None:
        """Refuse a matrix whose inverse says nothing about the data."""
        self.require_inverse(user)
        if self.sample.repaired:
            raise SingularMatrixError(
                f"{user} needs the inverse of the correlation matrix, but the estimate had a "
                "negative eigenvalue, and the inverse of the repaired one depends on the repair."
            )

    def require_inverse(self, user: str) -> None:
        """Refuse a singular correlation matrix, and name the columns that make it so."""
        if self.has_inverse:
            return
        names, n, values = self.sample.names, self.sample.rows_used, self.eigen.values
        if 0 < n <= len(names):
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

    def extract(self, k: int, method: str) -> extraction.Extraction:
        """k common factors. Each fit is kept, because the test of a model needs its ml fit."""
        if (k, method) not in self._fits:
            moments, p = self.sample.moments, len(self.sample.names)
            # What the other variables cannot predict of each one bounds its uniqueness.
            start = 1 / np.diag(self.eigen.inverse) if self.has_inverse else np.full(p, 0.5)
            fit = extraction.extract(moments.correlation, k, method, start, moments.n)
            self._fits[k, method] = fit
        return self._fits[k, method]

    def closeness(self, k: int, margin: float = BORDERLINE) -> list[str]:
        """A note if eigenvalues k and k + 1 are too close to tell their components apart."""
        if not 0 < k < self.eigen.rank:
            return []
        upper, lower = self.eigen.values[k - 1 : k + 1]
        if upper - lower <= TIED * upper:
            return [
                f"Eigenvalues {k} and {k + 1} are tied ({upper:.4g}): which of their components "
                "comes first is arbitrary, and so is any answer that separates them."
            ]
        if upper - lower <= margin * upper:
            return [
                f"Eigenvalues {k} and {k + 1} are nearly tied ({upper:.4g} and {lower:.4g}): "
                "another sample could swap or mix their components."
            ]
        return []


def decompose(
    data: Data, scale: bool = True, missing: str | None = None, method: str = "pearson"
) -> Spectrum:
    return spectrum_of(sample_of(data, missing, method), check_flag("scale", scale))


def spectrum_of(sample: Sample, scale: bool) -> Spectrum:
    moments = sample.moments
    if moments.root is None:
        found = eigen.of_matrix(moments.correlation)
    else:
        found = eigen.of_root(moments.root, moments.n)
    return Spectrum(sample, found if scale else _of_covariances(sample, found), scale)


def _of_covariances(sample: Sample, standardised: Eigen) -> Eigen:
    spread = sample.moments.deviations
    if sample.method in ("spearman", "polychoric"):
        raise InputError(f"scale=False does not apply: {sample.method} correlations have no units.")
    if np.isnan(spread).any():
        raise InputError("scale=False needs covariances. Pass rows, or Correlation(deviations=).")
    if extreme := chosen(sample.names, np.abs(np.log10(spread)) > 140):
        raise InputError(
            f"The variance of {quoted(extreme)} is beyond the range of floating point. "
            "Change its units, or use scale=True."
        )
    if standardised.values[-1] < 0:
        return eigen.of_matrix(sample.moments.correlation * np.outer(spread, spread))
    return eigen.in_units(standardised, spread)
