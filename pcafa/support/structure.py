"""What exploratory and confirmatory results have in common, and the one order of their items."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pandas as pd

from pcafa.support.result import Result

DIGITS = 7  # loadings that agree so far are tied, and rounding noise must not order them


class Structure(Result, ABC):
    """Variables that load on k columns. `pca`, `fa` and `cfa` all give one."""

    @property
    @abstractmethod
    def loadings(self) -> pd.DataFrame: ...

    @property
    @abstractmethod
    def phi(self) -> pd.DataFrame: ...

    @property
    @abstractmethod
    def communalities(self) -> "pd.Series[float]": ...

    @property
    @abstractmethod
    def n(self) -> int | None: ...

    @property
    def k(self) -> int:
        """The number of columns of `loadings`."""
        return self.loadings.shape[1]

    @property
    def standardised_loadings(self) -> pd.DataFrame:
        """The loadings of variables with variance 1. They differ only in a PCA of covariances."""
        return self.loadings

    @property
    def strongest(self) -> "pd.Series[Any]":
        """For each variable, the column on which it loads most in size."""
        return strongest(self.standardised_loadings)

    @property
    def order(self) -> "pd.Index[Any]":
        """The variables as every table and plot has them: by `strongest`, and then by size."""
        return sorted_order(self.standardised_loadings)


def strongest(loadings: pd.DataFrame) -> "pd.Series[Any]":
    columns = loadings.columns[_sizes(loadings).argmax(axis=1)]
    return pd.Series(columns, loadings.index, name="strongest")


def sorted_order(loadings: pd.DataFrame) -> "pd.Index[Any]":
    sizes = _sizes(loadings)
    return loadings.index[np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))]


def largest_by_size(loadings: "pd.Series[float]", count: int) -> "pd.Series[float]":
    return loadings[loadings.abs().nlargest(count).index]


def _sizes(loadings: pd.DataFrame) -> "np.ndarray[Any, Any]":
    return loadings.abs().fillna(0).to_numpy().round(DIGITS)
