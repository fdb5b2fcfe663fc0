"""The eigenproblem that components, factors and retention rules all start from."""

from dataclasses import dataclass

import numpy as np

from pcafa.core import Array, eigen
from pcafa.core.eigen import Eigen
from pcafa.correlations import Data, sample_of
from pcafa.errors import InputError, check_flag, quoted
from pcafa.sample import Sample
from pcafa.table import chosen

TIED = 1e-8
BORDERLINE = 0.05  # eigenvalues within 5% of each other, or of a rule's cut-off


@dataclass(frozen=True)
class Spectrum:
    sample: Sample
    eigen: Eigen
    scale: bool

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


def decompose(data: Data, scale: bool = True, missing: str | None = None) -> Spectrum:
    scale = check_flag("scale", scale)
    sample = sample_of(data, missing)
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
