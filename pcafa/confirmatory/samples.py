"""The estimators of a confirmatory model, and the sample that each makes of a user's data."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.confirmatory.numerics.descent import FittedData
from pcafa.confirmatory.numerics.normal import Complete
from pcafa.confirmatory.numerics.with_gaps import WithGaps
from pcafa.confirmatory.scaling import is_variance
from pcafa.confirmatory.syntax import MEASURES
from pcafa.confirmatory.table import ParameterTable
from pcafa.methods.spectrum import spectrum_of
from pcafa.numerics import Array
from pcafa.samples.correlation import Correlation, correlate
from pcafa.samples.estimators import MOST_CATEGORIES, first_pair
from pcafa.samples.sample import MISSING
from pcafa.samples.table import as_table, chosen, counted
from pcafa.support.checks import check_choice
from pcafa.support.errors import InputError, MissingValuesError
from pcafa.support.messages import Option, quoted

MOST_ROBUST_WITH_GAPS = 120  # items, which take about 3 GB


@dataclass(frozen=True)
class ModelEstimator:
    title: str
    correlation: str
    for_gaps: str  # the value of `missing` that keeps incomplete rows
    is_robust: bool
    sample: Callable[[Correlation, Array | None, bool], FittedData]


def _normal(correlation: Correlation, rows: Array | None, with_means: bool) -> FittedData:
    correlation.required_n("A confirmatory model")
    spectrum_of(correlation, scale=True).require_inverse("Maximum likelihood")
    n = correlation.rows_used
    moments = correlation.moments
    spread = np.nan_to_num(moments.deviations, nan=1.0)
    if extreme := chosen(correlation.names, np.abs(np.log10(spread)) > 30):
        raise InputError(f"The units of {quoted(extreme)} are too extreme to fit. Rescale it.")
    covariance = moments.correlation * np.outer(spread, spread) * (n - 1) / n
    if correlation.has_gaps:
        return WithGaps(correlation.sample.rows, moments.means, covariance)
    complete = None if rows is None else rows[~np.isnan(rows).any(axis=1)]
    return Complete(n, moments.means, covariance, with_means, complete)


def _ordinal(correlation: Correlation, rows: Array | None, with_means: bool) -> FittedData:
    from pcafa.confirmatory.numerics.ratings import Ordinal
    from pcafa.numerics import polychoric  # SciPy is slow to import

    tables, matrix = correlation.polychorics
    if (extreme := np.triu(np.abs(matrix) >= polychoric.LIMIT, 1)).any():
        raise InputError(
            f"The answers to {first_pair(correlation.names, extreme)} never conflict in order, so "
            "their polychoric correlation is at its limit and has no standard error. Leave one of "
            "them out, or merge their rarest answers."
        )
    return Ordinal(correlation.sample.rows, tables, matrix)


ESTIMATORS = {
    "ml": ModelEstimator("maximum likelihood", "pearson", "em", False, _normal),
    "mlr": ModelEstimator("robust maximum likelihood", "pearson", "em", True, _normal),
    "wlsmv": ModelEstimator("weighted least squares", "polychoric", "pairwise", True, _ordinal),
}


def checked_estimator(name: str, missing: str | None) -> ModelEstimator:
    name = name.lower() if isinstance(name, str) else name
    check_choice("estimator", name, ESTIMATORS)
    estimator = ESTIMATORS[name]
    if missing is not None:
        check_choice("missing", missing, MISSING)
    if missing not in (None, "listwise", estimator.for_gaps):
        raise InputError(
            Option("missing", missing),
            f" does not apply to {name}, which takes 'listwise' and '{estimator.for_gaps}'.",
            kind="option",
        )
    return estimator


def missing_error(gaps: Mapping[Hashable, int], estimator: ModelEstimator) -> MissingValuesError:
    return MissingValuesError(
        f"Missing values in {counted(gaps)}. Fit with ",
        Option("missing", estimator.for_gaps),
        ' (use every answer) or "listwise" (drop incomplete rows).',
    )


def check_for_ordinal_items(table: ParameterTable) -> None:
    """A hidden response has variance 1, so its residual variance is whatever its factors leave.

    A factor's only item has none, and its loading or its factor's variance makes up the 1.
    """
    loadings = [row for row in table.rows if row.op == MEASURES]
    sizes = Counter(row.lhs for row in loadings)
    alone = [row.rhs for row in loadings if sizes[row.lhs] == 1]
    for row in table.rows:
        if not is_variance(row, table.items) or (row.value == 0 and row.lhs in alone):
            continue
        if row.label or row.value is not None:
            raise InputError(
                f"Under wlsmv, '{row}' is what the factors leave of a variance of 1, so it cannot "
                "be fixed or made equal. Constrain the loading instead.",
                kind="model",
            )


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """Ordered categories become their positions, from 0."""
    for name, dtype in frame.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
            frame = frame.copy(deep=False)
            frame[name] = frame[name].cat.codes.where(frame[name].notna())
    return frame


def of_rows(
    frame: pd.DataFrame, estimator: ModelEstimator, missing: str | None, with_means: bool
) -> tuple[Correlation, FittedData]:
    """`frame` has the model's items, in its order."""
    if estimator.correlation == "polychoric":
        frame = numbered(frame)
    try:
        correlation = correlate(frame, estimator.correlation, missing)
    except MissingValuesError:
        raise missing_error(as_table(frame).count_missing(), estimator) from None
    except InputError as error:
        if error.option != "correlation":
            raise
        continuous = chosen(list(frame.columns), frame.nunique().to_numpy() > MOST_CATEGORIES)
        raise InputError(
            f"There are over {MOST_CATEGORIES} different values in {quoted(continuous)}, and wlsmv "
            "is for ordered categories. Use ",
            Option("estimator", "mlr"),
            ".",
        ) from None
    if estimator.is_robust and correlation.estimator.is_pearson and correlation.has_gaps:
        _check_few_enough(frame.shape[1])
    rows = as_table(frame).values() if estimator.is_robust else None
    return correlation, estimator.sample(correlation, rows, with_means)


def _check_few_enough(p: int) -> None:
    if p > MOST_ROBUST_WITH_GAPS:
        raise InputError(
            f"With gaps, the test of mlr relates every covariance to every other. That allows "
            f"{MOST_ROBUST_WITH_GAPS} items, and there are {p}. Use ",
            Option("estimator", "ml"),
            ", or ",
            Option("missing", "listwise"),
            ".",
        )


def of_matrix(given: Correlation, items: Sequence[Hashable]) -> tuple[Correlation, FittedData]:
    correlation = given.selected(items)
    return correlation, _normal(correlation, None, False)
