"""PCA and factor analysis as scikit-learn transformers. Only this module needs scikit-learn."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import validation

from pcafa.further.single_rules import explained_variance
from pcafa.methods.components import Components, pca
from pcafa.methods.factors import SCORES, Factors, fa
from pcafa.numerics import Array
from pcafa.numerics.gaps import conditional_means
from pcafa.samples.correlation import correlation
from pcafa.samples.sparse import sparse_sums
from pcafa.samples.standardising import predictor
from pcafa.samples.table import LEAST_ROWS, NumericTable, Rows, is_sparse, numbered
from pcafa.support.checks import check_choice
from pcafa.support.errors import InputError

__all__ = ["PCA", "FactorAnalysis"]

_HAS_VALIDATE_DATA = hasattr(validation, "validate_data")  # from scikit-learn 1.6


class _Reducer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A column that is constant in the rows of a fit, as it may be in one fold, gets no weight."""

    missing: str | None
    solution_: Components | Factors
    _takes_sparse = False

    def fit(self, X: Rows, y: object = None) -> Self:
        """Fit the rows. `k_` is then the number of columns, and `solution_` is pcafa's result.

        That result may hold rows and a p x p matrix, so a pickle or a copy leaves it out.
        """
        rows = self._checked(X, reset=True, ensure_min_samples=LEAST_ROWS, ensure_min_features=2)
        if is_sparse(rows):
            self.mean_ = np.ravel(rows.mean(axis=0))
            self.varying_ = np.ravel((rows.max(axis=0) - rows.min(axis=0)).toarray()) > 0
        else:
            self.mean_ = pd.DataFrame(rows, copy=False).mean().to_numpy(dtype=float, copy=True)
            self.varying_ = np.fmax.reduce(rows, axis=0) > np.fmin.reduce(rows, axis=0)
        self.solution_ = fit = self._solve(self._varying(rows))
        self.k_ = fit.k
        self.mean_[self.varying_] = fit.correlation.moments.means
        self._deviations = fit.correlation.moments.deviations
        self._labels = list(fit.loadings.columns)
        fills = self.missing is not None and not fit.correlation.sample.drops_incomplete
        self._predictor = predictor(fit.correlation) if fills else None
        self._remember(fit)
        return self

    def transform(self, X: Rows) -> Array:
        """The rows' scores, standardised with the means and deviations of the fit."""
        validation.check_is_fitted(self)
        rows = self._varying(self._checked(X, reset=False))
        means = self.mean_[self.varying_]
        if is_sparse(rows):
            return sparse_sums(rows, means, self._deviations, self._weights)
        parts = []
        for block in NumericTable(rows).blocks(small=True):
            standard = (block - means) / self._deviations
            if self._predictor is not None and np.isnan(standard).any():
                standard = conditional_means(standard, self._predictor)
            parts.append(standard @ self._weights)
        return np.vstack(parts)

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in super().__getstate__().items() if name != "solution_"
        }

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
        return np.array(self._labels, dtype=object)

    def _checked(self, X: Rows, **rules: object) -> Any:
        rules |= {"dtype": [np.float64, np.float32], "accept_sparse": self._takes_sparse and "csr"}
        finite = "allow-nan" if self.missing else True
        if _HAS_VALIDATE_DATA:
            return validation.validate_data(self, X, ensure_all_finite=finite, **rules)
        return self._validate_data(X, force_all_finite=finite, **rules)

    def _varying(self, rows: Any) -> Any:
        if not is_sparse(rows):
            names = getattr(self, "feature_names_in_", numbered(rows.shape[1]))
            rows = pd.DataFrame(rows, columns=names, copy=False)
            return rows if self.varying_.all() else rows.loc[:, self.varying_]
        return rows if self.varying_.all() else rows[:, self.varying_]

    def _solve(self, rows: pd.DataFrame) -> Components | Factors:
        raise NotImplementedError

    def _remember(self, fit: Any) -> None:
        self._weights = fit.score_weights.to_numpy()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing is not None
        tags.input_tags.sparse = self._takes_sparse
        return tags

    def _more_tags(self) -> dict[str, bool]:  # what scikit-learn 1.5 asks for instead
        return {"allow_nan": self.missing is not None}


class PCA(_Reducer):
    """`pcafa.pca` as a step of a Pipeline, with the same options.

    Unlike scikit-learn's, it standardises the columns unless `scale=False`, and `k` stands for
    `n_components`. If `k` names a rule, each fit applies it to its own rows, and a share such as
    0.95 keeps the fewest components that hold so much. A column that is constant in those rows is
    ignored. The rows may be a sparse matrix.

    As in scikit-learn, a fit has `mean_`, `n_components_`, `explained_variance_`, its `_ratio_`
    and `components_`. Those are unit directions of the columns as analysed, which are standardised
    unless `scale=False`. After a rotation they are the loadings.

    >>> from pcafa import datasets
    >>> PCA("kaiser", rotation="varimax").fit(datasets.load("houses")).get_feature_names_out()
    array(['RC1', 'RC2', 'RC3'], dtype=object)
    """

    _takes_sparse = True

    def __init__(
        self,
        k: float | str | None = None,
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

    def inverse_transform(self, X: Rows) -> Array:
        """The rows that these scores rebuild, in the original units."""
        validation.check_is_fitted(self)
        rows = validation.check_array(X, dtype=float) @ self.components_
        if self.scale:
            rows[:, self.varying_] *= self._deviations
        return np.asarray(rows + self.mean_)

    def _solve(self, rows: pd.DataFrame) -> Components:
        if not isinstance(self.k, float):
            return pca(rows, **self.get_params())
        if not 0 < self.k < 1:
            raise InputError(f"k is a whole number, or a share between 0 and 1, not {self.k}.")
        found = correlation(rows, method=self.correlation, missing=self.missing)
        k = explained_variance(found, self.k, scale=self.scale).k
        return pca(found, k, scale=self.scale, rotation=self.rotation)

    def _remember(self, fit: Components) -> None:
        super()._remember(fit)
        self.n_components_ = fit.k
        self.explained_variance_ = fit.variance["variance"].to_numpy()
        self.explained_variance_ratio_ = fit.variance["share"].to_numpy()
        self.components_ = np.zeros((fit.k, len(self.varying_)))
        directions = fit.loadings if fit.rotation else fit.eigenvectors
        self.components_[:, self.varying_] = directions.to_numpy().T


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

    def _remember(self, fit: Factors) -> None:
        self._weights = fit.weights_for(self.scores)
