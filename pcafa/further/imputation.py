"""Two ways to use PCA itself on rows with gaps: iterative imputation, and NIPALS."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.further import low_rank
from pcafa.methods.spectrum import column_signs
from pcafa.numerics import Array, incomplete
from pcafa.samples.table import NumericTable, Rows, as_table, check_observed, check_shape
from pcafa.support.checks import check_count
from pcafa.support.errors import ConvergenceWarning, InputError, warn
from pcafa.support.messages import Note, Option
from pcafa.support.result import Display, Result


@dataclass(frozen=True, repr=False, eq=False)
class Nipals(Result):
    """The unit `eigenvectors`, p x k, and the `scores`, n x k, that NIPALS found.

    With missing cells the columns are only nearly orthogonal. A row with no values has no scores.
    """

    eigenvectors: pd.DataFrame
    scores: pd.DataFrame
    converged: bool

    @property
    def eigenvalues(self) -> "pd.Series[float]":
        """The k variances of the scores, about zero."""
        return ((self.scores**2).sum() / (self.scores.count() - 1)).rename("eigenvalue")

    @property
    def loadings(self) -> pd.DataFrame:
        """The eigenvectors times the roots of the eigenvalues."""
        return self.eigenvectors * self.eigenvalues**0.5

    def _display(self) -> Display:
        outcome = "converged" if self.converged else "did not converge"
        tables = [self.loadings, self.eigenvalues.to_frame().T]
        return Display(f"Loadings by NIPALS, which {outcome}", tables, [])


def _prepared(rows: Rows, k: int, spare: int) -> tuple[NumericTable, tuple[Array, Array, Array]]:
    table = as_table(rows)
    check_shape(*table.frame.shape)
    table.count_missing()
    check_observed(table.names, table.values())
    most = min(len(table.frame) - 1, len(table.names)) - spare
    if check_count("k", k) > most:
        raise InputError(
            Option("k", k), f" is too many for a table of this size. Choose from 1 to {most}."
        )
    return table, incomplete.standardise(table.values())


def impute(rows: Rows, k: int) -> pd.DataFrame:
    """A copy of the rows with each missing cell predicted from k principal components.

    The prediction and the PCA are repeated until they agree. The filled cells have no noise, so
    correlations computed from them are too strong: for loadings, prefer `missing="em"`. R's
    missMDA has a method of this kind in `imputePCA`.

    >>> impute([[1, 2], [2, 4], [3, 6], [4, None]], 1).round(2).iloc[-1].tolist()
    [4.0, 8.0]
    """
    table, (standard, means, deviations) = _prepared(rows, k, spare=1)
    filled, converged = low_rank.impute(standard, k)
    if not converged:
        warn(
            Note("convergence", "The imputation did not converge. Try a smaller k."),
            ConvergenceWarning,
        )
    values = np.where(np.isnan(standard), filled * deviations + means, table.values())
    return pd.DataFrame(values, table.frame.index, table.frame.columns)


def nipals(rows: Rows, k: int) -> Nipals:
    """The first k components of the standardised rows, one at a time, skipping missing cells.

    This is Wold's (1966) algorithm. On complete rows it gives what `pca` gives.

    >>> from pcafa import datasets
    >>> nipals(datasets.load("houses"), 2).eigenvalues.round(3).tolist()
    [3.912, 1.923]
    """
    table, (standard, _, _) = _prepared(rows, k, spare=0)
    scores, directions, converged = low_rank.nipals(standard, k)
    if not converged:
        warn(
            Note("convergence", "NIPALS did not converge: two eigenvalues may be nearly tied."),
            ConvergenceWarning,
        )
    signs = column_signs(directions)
    labels = [f"PC{j + 1}" for j in range(k)]
    return Nipals(
        pd.DataFrame(directions * signs, table.frame.columns, labels),
        pd.DataFrame(scores * signs, table.frame.index, labels),
        converged,
    )
