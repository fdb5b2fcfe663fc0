"""Exploratory factor analysis."""

from dataclasses import dataclass

import numpy as np

from pcafa.correlations import Data
from pcafa.errors import check_choice
from pcafa.rules import resolve_k
from pcafa.solution import Solution
from pcafa.spectrum import decompose

METHODS = ("principal",)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Factors(Solution):
    """The result of `fa`. Its columns are F1, F2, ..., each with variance 1."""

    _PREFIXES = ("F", "F")

    method: str

    def _title(self) -> str:
        return f"Factors (k = {self.k}, {self.method}) of {self._spectrum.description}"

    def _remarks(self) -> list[str]:
        return ["Principal factors are principal components scaled to variance 1."]


def fa(
    data: Data,
    k: int | str,
    *,
    method: str = "minres",
    rotation: str | None = None,
    missing: str | None = None,
) -> Factors:
    """Model p standardised variables as x = L f + e, with k factors f.

    >>> from pcafa import datasets
    >>> fit = fa(datasets.load("weather"), 3, method="principal")
    >>> fit.communalities.idxmin()
    'time_of_day'
    """
    check_choice("method", method, METHODS)
    spectrum = decompose(data, missing=missing)
    k, notes = resolve_k(spectrum, k)
    fit = Factors(
        _spectrum=spectrum,
        _unrotated=spectrum.eigen.loadings[:, :k],
        _transform=np.eye(k),
        _notes=tuple(notes),
        method=method,
    )
    return fit if rotation is None else fit.rotate(rotation)
