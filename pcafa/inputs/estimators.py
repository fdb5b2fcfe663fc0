"""The estimators of a correlation matrix. Each is one function, and one row of `ESTIMATORS`.

The function takes n x p rows, which may hold NaN, their columns' names, and the `Recipe`.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.core import Array, Mask, incomplete, weighted
from pcafa.core.moments import to_correlation
from pcafa.inputs.em_estimator import em_moments
from pcafa.inputs.mcd_estimator import mcd_moments
from pcafa.inputs.table import chosen
from pcafa.support.checks import check_choice, check_number
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, quoted

MISSING = ("listwise", "pairwise", "em")
MOST_CATEGORIES = 15
MOST_RATINGS = 11  # as from 0 to 10. Among mixed columns, one with more values is continuous
Names = Sequence[Hashable]


@dataclass(frozen=True)
class Recipe:
    """How to get correlations from rows. `keyword` is the caller's name for the `method`.

    `weights` has a sampling weight for each of the rows that go with the recipe. With
    `keeps_sample`, the estimate holds some rows even if its matrix is enough for a fit.
    """

    method: str = "pearson"
    missing: str | None = None
    continuity: float | None = None
    keyword: str = "method"
    weights: Array | None = field(default=None, compare=False)
    keeps_sample: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        check_choice("correlation", self.method, ESTIMATORS, self.keyword)
        if self.missing is not None:
            check_choice("missing", self.missing, MISSING)
            if self.missing not in (allowed := self.estimator.missing):
                raise InputError(
                    Option("missing", self.missing),
                    f" does not apply to {self.method}, which takes {quoted(allowed)}.",
                    kind="option",
                )
        if self.weights is not None and (self.missing == "em" or self.method == "mcd"):
            what = Option("missing", "em") if self.missing == "em" else self.option("mcd")
            raise InputError(
                what, " does not take ", Option("weights", bare=True), ".", kind="option"
            )
        if self.continuity and (
            check_number("continuity", self.continuity) < 0 or not self.estimator.most_categories
        ):
            raise InputError(
                Option("continuity", bare=True),
                " applies to polychoric correlations, and must be 0 or more.",
                kind="option",
            )

    @property
    def estimator(self) -> "Estimator":
        return ESTIMATORS[self.method]

    def option(self, method: str | None = None) -> Option:
        return Option("correlation", method, self.keyword)


class Estimate(NamedTuple):
    """The `matrix`, and the means and deviations if they are not the columns' own."""

    matrix: Array
    means: Array | None = None
    deviations: Array | None = None
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Estimator:
    """The defaults suit a correlation that is computed for each pair from the order of values."""

    estimate: Callable[[Array, Names, Recipe], Estimate]
    title: str  # as in a paragraph of methods
    variance_of: str  # what its communalities are shares of, for {p} variables
    missing: tuple[str, ...] = ("pairwise", "listwise")  # the first is the report's default
    is_covariance: bool = False  # of the values themselves, so that it has units
    has_test: bool = False
    is_noisy: bool = False  # its errors are well above Pearson's
    most_categories: int = 0  # a column with no more is taken for a hidden variable, cut up

    def hidden(self, rows: Array) -> Mask:
        return np.asarray(_categories(rows) <= self.most_categories)


def _pearson(rows: Array, names: Names, recipe: Recipe) -> Estimate:
    """Only for rows with gaps or weights. Others are read a block at a time, by `estimation`."""
    if recipe.missing == "em":
        return _in_units(em_moments, rows, names)
    if recipe.weights is not None:
        return Estimate(weighted.pairwise(rows, recipe.weights))
    return Estimate(incomplete.pairwise(incomplete.standardise(rows)[0]))


def _mcd(rows: Array, names: Names, recipe: Recipe) -> Estimate:
    return _in_units(mcd_moments, rows, names)


def _in_units(
    moments: Callable[[Array, Names], tuple[Array, Array]], rows: Array, names: Names
) -> Estimate:
    standard, means, deviations = incomplete.standardise(rows)
    centre, covariance = moments(standard, names)
    spread = deviations * np.sqrt(np.diag(covariance))
    return Estimate(to_correlation(covariance), means + deviations * centre, spread)


def _spearman(rows: Array, names: Names, recipe: Recipe) -> Estimate:
    from pcafa.core import polychoric  # SciPy is slow to import

    if _categories(rows).max() <= MOST_CATEGORIES:
        return Estimate(polychoric.spearman(polychoric.cross_tables(rows, recipe.weights)))
    if recipe.weights is not None:
        return Estimate(weighted.spearman(rows, recipe.weights))
    if np.isnan(rows).any():  # each pair is ranked afresh, among the rows that it shares
        return Estimate(pd.DataFrame(rows).corr("spearman").to_numpy())
    return Estimate(np.asarray(np.corrcoef(pd.DataFrame(rows).rank().to_numpy(), rowvar=False)))


def _polychoric(rows: Array, names: Names, recipe: Recipe) -> Estimate:
    from pcafa.core import polychoric

    if continuous := chosen(names, _categories(rows) > MOST_CATEGORIES):
        raise InputError(
            f"There are over {MOST_CATEGORIES} different values in {quoted(continuous)}. "
            "Polychoric correlations are for ordered categories: use ",
            recipe.option("mixed"),
            ", or else ",
            recipe.option("pearson"),
            " or ",
            recipe.option("spearman"),
            ".",
        )
    matrix = polychoric.polychoric(polychoric.cross_tables(rows, recipe.weights), recipe.continuity)
    if not (extreme := np.triu(np.abs(matrix) >= polychoric.LIMIT, 1)).any():
        return Estimate(matrix)
    note = Note(
        "limit",
        f"Empty cells put {extreme.sum()} of the estimates at the limit, ±{polychoric.LIMIT}, "
        f"first that of {first_pair(names, extreme)}: their order never conflicts.",
    )
    return Estimate(matrix, notes=(note,))


def _mixed(rows: Array, names: Names, recipe: Recipe) -> Estimate:
    from pcafa.core.polyserial import polyserial, product_moments

    weights = np.ones(len(rows)) if recipe.weights is None else recipe.weights
    matrix, is_ordinal = weighted.pairwise(rows, weights), recipe.estimator.hidden(rows)
    ordinal, notes = chosen(names, is_ordinal), tuple[Note, ...]()
    if len(ordinal) > 1:
        found = _polychoric(rows[:, is_ordinal], ordinal, recipe)
        matrix[np.ix_(is_ordinal, is_ordinal)], notes = found.matrix, found.notes
    standard = weighted.standardise(rows[:, ~is_ordinal], weights)
    among = np.ix_(~is_ordinal, ~is_ordinal)
    matrix[among] = np.where(np.isnan(matrix[among]), np.nan, product_moments(standard, weights))
    for j in np.flatnonzero(is_ordinal):
        matrix[j, ~is_ordinal] = matrix[~is_ordinal, j] = polyserial(rows[:, j], standard, weights)
    kinds = f"Taken as ordered categories, with at most {MOST_RATINGS} values each: "
    return Estimate(matrix, notes=(Note("kinds", f"{kinds}{quoted(ordinal) or 'none'}."), *notes))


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
        has_test=True,
    ),
    "spearman": Estimator(_spearman, "Spearman rank correlations", "the ranks of {p} variables"),
    "polychoric": Estimator(
        _polychoric,
        "two-step polychoric correlations",
        "the continuous variables that are taken to lie behind {p} items",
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
        is_covariance=True,
        is_noisy=True,
    ),
}
