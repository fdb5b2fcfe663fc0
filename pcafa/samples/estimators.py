"""The estimators of a correlation matrix. Each is one function, and one row of `ESTIMATORS`.

The function takes a `Sample`, and the count to put in empty cells if it has any use for one.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.numerics import Array, Mask, incomplete
from pcafa.numerics.moments import MOST_PAIRED, Moments, negative_eigenvalue, to_correlation
from pcafa.samples.em_estimator import em_moments
from pcafa.samples.mcd_estimator import mcd_moments
from pcafa.samples.sample import Sample, takes_no_weights
from pcafa.samples.table import LEAST_ROWS, chosen
from pcafa.support.checks import check_number
from pcafa.support.errors import InputError
from pcafa.support.messages import InPython, Note, Option, quoted

MOST_CATEGORIES = 15
MOST_RATINGS = 11  # as from 0 to 10. Among mixed columns, one with more values is continuous
Names = Sequence[Hashable]


class Estimate(NamedTuple):
    """The `matrix`, and the means and deviations if they are not the columns' own."""

    matrix: Array
    means: Array | None = None
    deviations: Array | None = None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Estimator:
    """The defaults suit a correlation that is computed for each pair from the order of values."""

    estimate: Callable[[Sample, float | None], Estimate]
    title: str  # as in a paragraph of methods
    variance_of: str  # what its communalities are shares of, for {p} variables
    missing: tuple[str, ...] = ("pairwise", "listwise")  # the first is the report's default
    takes_weights: bool = True
    is_covariance: bool = False  # of the values themselves, so that it has units
    is_pearson: bool = False  # which has tests, and describes the answers as they were given
    is_ordinal: bool = False  # every column is taken for a hidden variable, cut up
    is_noisy: bool = False  # its errors are well above Pearson's
    most_categories: int = 0  # a column with no more is taken for a hidden variable

    def hidden(self, rows: Array) -> Mask:
        return np.asarray(_categories(rows) <= self.most_categories)


def check_options(method: str, sample: Sample, continuity: float | None) -> None:
    estimator = ESTIMATORS[method]
    if sample.missing not in (None, *estimator.missing):
        raise InputError(
            Option("missing", sample.missing),
            f" does not apply to {method}, which takes {quoted(estimator.missing)}.",
            kind="option",
        )
    if sample.is_weighted and not estimator.takes_weights:
        raise takes_no_weights(Option("correlation", method))
    if continuity and (check_number("continuity", continuity) < 0 or not estimator.most_categories):
        raise InputError(
            Option("continuity", bare=True),
            " applies to polychoric correlations, and must be 0 or more.",
            kind="option",
        )


def by_estimator(
    sample: Sample, method: str, continuity: float | None
) -> tuple[Moments, tuple[Note, ...]]:
    """The moments, with a matrix that some data could give, and the notes on them."""
    names = sample.names
    if len(names) > MOST_PAIRED:
        raise InputError(
            f"With gaps, weights or another estimator, every pair of columns needs its own "
            f"estimate. That allows {MOST_PAIRED:,} columns, and there are {len(names):,}.",
            InPython(" Fill any gaps with pcafa.impute, and use Pearson correlations."),
        )
    counts = incomplete.pair_counts(sample.rows) if sample.is_weighted else sample.pair_counts
    if (fewest := int(counts.min())) < LEAST_ROWS:
        pair = first_pair(names, counts == fewest)
        rows_have = ("No row has", "Only 1 row has", "Only 2 rows have")[fewest]
        raise InputError(f"{rows_have} values in {pair}. Leave out the emptier column.")
    matrix, means, deviations, notes = ESTIMATORS[method].estimate(sample, continuity)
    if means is None or deviations is None:
        _, means, deviations = incomplete.standardise(sample.rows, sample.weights)
    n = max(round(sample.pair_counts.min()), LEAST_ROWS)
    matrix, repair = _repaired(names, matrix)
    return Moments(n, means, deviations, matrix), (*notes, *repair)


def _repaired(names: tuple[Hashable, ...], matrix: Array) -> tuple[Array, list[Note]]:
    """A matrix estimated pair by pair need not be one that any data could give."""
    if (undefined := np.isnan(matrix) & ~np.eye(len(matrix), dtype=bool)).any():
        raise InputError(
            f"{first_pair(names, undefined)} have no correlation: one is constant in the rows that "
            "have both. Leave one of them out."
        )
    matrix = to_correlation((matrix + matrix.T) / 2)
    if not (smallest := negative_eigenvalue(matrix)):
        return matrix, []
    nearest = incomplete.nearest_correlation(matrix)
    note = (
        f"The estimate had a negative eigenvalue ({smallest:.2g}) and was moved to the nearest "
        f"valid matrix. No correlation changed by more than {np.abs(nearest - matrix).max():.2g}."
    )
    return nearest, [Note("repair", note)]


def _pearson(sample: Sample, continuity: float | None) -> Estimate:
    """Only for rows with gaps or weights. Others are read a block at a time."""
    if sample.missing == "em":
        return _in_units(em_moments, sample)
    return Estimate(incomplete.pearson(sample.rows, sample.weights))


def _mcd(sample: Sample, continuity: float | None) -> Estimate:
    return _in_units(mcd_moments, sample)


def _in_units(moments: Callable[[Array, Names], tuple[Array, Array]], sample: Sample) -> Estimate:
    standard, means, deviations = incomplete.standardise(sample.rows)
    centre, covariance = moments(standard, sample.names)
    spread = deviations * np.sqrt(np.diag(covariance))
    return Estimate(to_correlation(covariance), means + deviations * centre, spread)


def _spearman(sample: Sample, continuity: float | None) -> Estimate:
    if _categories(sample.rows).max() > MOST_CATEGORIES:
        return Estimate(incomplete.spearman(sample.rows, sample.weights))
    from pcafa.numerics import polychoric  # SciPy is slow to import

    return Estimate(polychoric.spearman(polychoric.cross_tables(sample.rows, sample.weights)))


def _polychoric(sample: Sample, continuity: float | None) -> Estimate:
    if continuous := chosen(sample.names, _categories(sample.rows) > MOST_CATEGORIES):
        raise InputError(
            f"There are over {MOST_CATEGORIES} different values in {quoted(continuous)}. "
            "Polychoric correlations are for ordered categories: use ",
            Option("correlation", "mixed"),
            ", or else ",
            Option("correlation", "pearson"),
            " or ",
            Option("correlation", "spearman"),
            ".",
        )
    return _of_ratings(sample.rows, sample.names, sample.weights, continuity)


def _of_ratings(
    rows: Array, names: Names, weights: Array | None, continuity: float | None
) -> Estimate:
    from pcafa.numerics import polychoric

    matrix = polychoric.polychoric(polychoric.cross_tables(rows, weights), continuity)
    if not (extreme := np.triu(np.abs(matrix) >= polychoric.LIMIT, 1)).any():
        return Estimate(matrix)
    note = Note(
        "limit",
        f"Empty cells put {extreme.sum()} of the estimates at the limit, ±{polychoric.LIMIT}, "
        f"first that of {first_pair(names, extreme)}: their order never conflicts.",
    )
    return Estimate(matrix, notes=(note,))


def _mixed(sample: Sample, continuity: float | None) -> Estimate:
    from pcafa.numerics.polyserial import polyserial, product_moments, standardised

    rows = sample.rows
    weights = np.ones(len(rows)) if sample.weights is None else sample.weights
    matrix = incomplete.pearson(rows, sample.weights)
    is_ordinal = _categories(rows) <= MOST_RATINGS
    ordinal = chosen(sample.names, is_ordinal)
    kinds = f"Taken as ordered categories, with at most {MOST_RATINGS} values each: "
    notes = [Note("kinds", f"{kinds}{quoted(ordinal) or 'none'}.")]
    if len(ordinal) > 1:
        found = _of_ratings(rows[:, is_ordinal], ordinal, sample.weights, continuity)
        matrix[np.ix_(is_ordinal, is_ordinal)] = found.matrix
        notes += found.notes
    standard = standardised(rows[:, ~is_ordinal], weights)
    among = np.ix_(~is_ordinal, ~is_ordinal)
    matrix[among] = np.where(np.isnan(matrix[among]), np.nan, product_moments(standard, weights))
    for j in np.flatnonzero(is_ordinal):
        matrix[j, ~is_ordinal] = matrix[~is_ordinal, j] = polyserial(rows[:, j], standard, weights)
    return Estimate(matrix, notes=tuple(notes))


def _categories(rows: Array) -> Array:
    return np.array([np.count_nonzero(~np.isnan(pd.unique(column))) for column in rows.T])


def first_pair(names: Names, cells: Mask) -> str:
    return quoted(dict.fromkeys(names[position] for position in np.argwhere(cells)[0]))


ESTIMATORS = {
    "pearson": Estimator(
        _pearson,
        "Pearson correlations",
        "{p} variables",
        missing=("em", "pairwise", "listwise"),
        is_covariance=True,
        is_pearson=True,
    ),
    "spearman": Estimator(_spearman, "Spearman rank correlations", "the ranks of {p} variables"),
    "polychoric": Estimator(
        _polychoric,
        "two-step polychoric correlations",
        "the continuous variables that are taken to lie behind {p} items",
        is_ordinal=True,
        is_noisy=True,
        most_categories=MOST_CATEGORIES,
    ),
    "mixed": Estimator(
        _mixed,
        "Pearson, polyserial and polychoric correlations",
        "{p} variables, with a continuous one in place of each rating",
        is_noisy=True,
        most_categories=MOST_RATINGS,
    ),
    "mcd": Estimator(
        _mcd,
        "robust correlations (reweighted MCD, 75% support)",
        "{p} variables, as robustly estimated",
        missing=("listwise",),
        takes_weights=False,
        is_covariance=True,
        is_noisy=True,
    ),
}
