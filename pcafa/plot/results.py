"""What a plot needs from a result, whatever its kind, and the refusal if it has no such thing."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcafa.confirmatory.solution import Confirmatory
from pcafa.further.omega import GENERAL, Omega
from pcafa.methods.components import Components
from pcafa.methods.solution import Solution
from pcafa.support.errors import InputError
from pcafa.support.structure import Structure, sorted_order


@dataclass(frozen=True, repr=False, eq=False)
class SchmidLeiman(Structure):
    """The loadings behind `omega`."""

    omega: Omega

    @property
    def loadings(self) -> pd.DataFrame:
        return self.omega.loadings

    @property
    def phi(self) -> pd.DataFrame:
        return pd.DataFrame(np.eye(self.k), self.loadings.columns, self.loadings.columns)

    @property
    def communalities(self) -> "pd.Series[float]":
        return (self.loadings**2).sum(axis=1)

    @property
    def n(self) -> None:
        return None

    @property
    def order(self) -> "pd.Index[Any]":
        """By the group factors, since the general one would gather most of the items."""
        return sorted_order(self.loadings.drop(columns=GENERAL) if self.k > 1 else self.loadings)


def refusal(takes: str, given: object) -> InputError:
    return InputError(f"This plot takes {takes}. It was given: {type(given).__name__}.")


def with_loadings(fit: object) -> Structure:
    if isinstance(fit, Omega):
        return SchmidLeiman(fit)
    if not isinstance(fit, Structure):
        raise refusal("the result of pca, fa, cfa or omega", fit)
    if isinstance(fit, Confirmatory) and not fit.converged:
        raise InputError("The fit did not converge, so it has no estimates to draw.")
    return fit


def with_scores(fit: object) -> Solution | Confirmatory:
    if not isinstance(fit, Solution | Confirmatory):
        raise refusal("the result of pca, fa or cfa, which can score rows", fit)
    return fit


def of_components(fit: object) -> Components:
    if not isinstance(fit, Components):
        raise refusal("the result of pca (for factors, there is plot.loadings)", fit)
    return fit


def without_fixed_zeros(fit: Structure, loadings: pd.DataFrame) -> pd.DataFrame:
    """NaN where a model has no loading. An exploratory zero is an estimate, and stays."""
    return loadings.where(loadings != 0) if isinstance(fit, Confirmatory) else loadings
