"""PCA and factor analysis as scikit-learn transformers. Only this module needs scikit-learn."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import validation

from pcafa.methods.components import Components, pca
from pcafa.methods.factors import SCORES, Factors, fa
from pcafa.numerics import Array
from pcafa.samples.table import LEAST_ROWS, Rows
from pcafa.support.checks import check_choice

__all__ = ["PCA", "FactorAnalysis"]

_HAS_VALIDATE_DATA = hasattr(validation, "validate_data")  # from scikit-learn 1.6


class _Reducer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A column that is constant in the rows of a fit, as it may be in one fold, gets no weight."""

    missing: str | None
    solution_: Components | Factors

    def fit(self, X: Rows, y: object = None) -> Self:
        """Fit the rows. `solution_` is then pcafa's result, and `k_` its number of columns."""
        rows = self._checked(X, reset=True, ensure_min_samples=LEAST_ROWS, ensure_min_features=2)
        self.varying_ = np.fmax.reduce(rows, axis=0) > np.fmin.reduce(rows, axis=0)
        self.mean_ = pd.DataFrame(rows).mean().to_numpy()
        self.solution_ = self._solve(self._named(rows))
        self.k_ = self.solution_.k
        return self

    def transform(self, X: Rows) -> Array:
        """The rows' scores, standardised with the means and deviations of the fit."""
        validation.check_is_fitted(self)
        return self._score(self._named(self._checked(X, reset=False))).to_numpy(copy=True)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the scores, such as PC1 or F1."""
        validation.check_is_fitted(self)
        if input_features is not None:
            if len(input_features) != self.n_features_in_:
                raise ValueError(
                    f"input_features should have length equal to {self.n_features_in_}."
                )
            if list(input_features) != list(getattr(self, "feature_names_in_", input_features)):
                raise ValueError("input_features is not equal to feature_names_in_.")
        return np.array(self.solution_.loadings.columns, dtype=object)

    def _checked(self, X: Rows, **rules: object) -> Array:
        finite = "allow-nan" if self.missing else True
        if _HAS_VALIDATE_DATA:
            rows = validation.validate_data(self, X, dtype=float, ensure_all_finite=finite, **rules)
        else:
            rows = self._validate_data(X, dtype=float, force_all_finite=finite, **rules)
        return np.asarray(rows)

    def _named(self, rows: Array) -> pd.DataFrame:
        names = getattr(self, "feature_names_in_", [f"x{j + 1}" for j in range(rows.shape[1])])
        frame = pd.DataFrame(rows, columns=names, copy=False)
        return frame if self.varying_.all() else frame.loc[:, self.varying_]

    def _solve(self, rows: pd.DataFrame) -> Components | Factors:
        raise NotImplementedError

    def _score(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.solution_.scores(rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing is not None
        return tags

    def _more_tags(self) -> dict[str, bool]:  # what scikit-learn 1.5 asks for instead
        return {"allow_nan": self.missing is not None}


class PCA(_Reducer):
    """`pcafa.pca` as a step of a Pipeline, with the same options.

    Unlike scikit-learn's, it standardises the columns unless `scale=False`, and `k` stands for
    `n_components`. If `k` names a rule, each fit applies it to its own rows. A column that is
    constant in those rows is ignored.

    >>> from pcafa import datasets
    >>> PCA("kaiser", rotation="varimax").fit(datasets.load("houses")).get_feature_names_out()
    array(['RC1', 'RC2', 'RC3'], dtype=object)
    """

    def __init__(
        self,
        k: int | str | None = None,
        *,
        scale: bool = True,
        rotation: str | None = None,
        missing: str | None = None,
        correlation: str = "pearson",
    ) -> None:
        self.k = k
        self.scale = scale
        self.rotation = rotation
        self.missing = missing
        self.correlation = correlation

    @property
    def explained_variance_ratio_(self) -> Array:
        """Each component's share of the variance, under scikit-learn's name for it."""
        validation.check_is_fitted(self)
        return self.solution_.variance["share"].to_numpy()

    def inverse_transform(self, X: Rows) -> Array:
        """The rows that these scores rebuild, in the original units."""
        validation.check_is_fitted(self)
        fit = self.solution_
        scores = validation.check_array(X, dtype=float)
        directions = (
            fit.loadings if fit.rotation else fit.loadings / np.sqrt((fit.loadings**2).sum())
        )
        moments = fit.correlation.moments
        rows = np.tile(self.mean_, (len(scores), 1))
        spread = moments.deviations / fit.spectrum.units
        rows[:, self.varying_] = scores @ directions.to_numpy().T * spread + moments.means
        return rows

    def _solve(self, rows: pd.DataFrame) -> Components:
        return pca(rows, **self.get_params())


class FactorAnalysis(_Reducer):
    """`pcafa.fa` as a step of a Pipeline, with the same options. `scores` is their method."""

    def __init__(
        self,
        k: int | str = 1,
        *,
        method: str = "minres",
        rotation: str | None = None,
        scores: str = "regression",
        missing: str | None = None,
        correlation: str = "pearson",
    ) -> None:
        self.k = k
        self.method = method
        self.rotation = rotation
        self.scores = scores
        self.missing = missing
        self.correlation = correlation

    def _solve(self, rows: pd.DataFrame) -> Factors:
        options = self.get_params()
        check_choice("scores", options.pop("scores"), SCORES)
        return fa(rows, **options)

    def _score(self, rows: pd.DataFrame) -> pd.DataFrame:
        assert isinstance(self.solution_, Factors)
        return self.solution_.scores(rows, self.scores)
