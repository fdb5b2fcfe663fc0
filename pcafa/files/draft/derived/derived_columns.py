"""Finding the columns that were computed from others: totals, means and differences."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.files.draft.derived import dependence
from pcafa.files.draft.derived.answered_totals import answered_totals
from pcafa.files.draft.derived.equations import Equation, confirmed
from pcafa.numerics import Array, Indices, incomplete
from pcafa.numerics.em import em
from pcafa.numerics.gaps import Observed
from pcafa.numerics.moments import to_correlation

ROWS_SEARCHED = 5_000  # an equation is then checked in all of them
DERIVED_NAME = re.compile(
    r"(?<![a-z])(tot(al)?|sum|mean|avg|average|overall|composite|diff(erence)?|change|delta|gain|"
    r"growth|increase|net|profit|margin|gap|range|remainder)s?(?![a-z])"
)
ALIKE = 1.5  # the ratio of sizes within which columns are of one kind


class Clues(NamedTuple):
    """Rough moments, which only suggest the equations."""

    names: list[str]
    matrix: Array
    deviations: Array
    n: int


def find_derived(table: pd.DataFrame, ratings: Collection[str] = ()) -> list[Equation]:
    """One equation for each column to set aside."""
    n, p = table.shape
    if n < p:  # every column is then a combination of the others, so only plain ones count
        copies = list(_copies(table))
        return [*copies, *answered_totals(table.drop(columns=[each.column for each in copies]))]
    some = table.iloc[np.random.default_rng(0).permutation(n)[: max(ROWS_SEARCHED, 3 * p)]]
    found: dict[str, Equation] = {}
    for clues in _clues(some):
        # A total correlates with much, so this order tends to reach it after its parts.
        for order in (np.argsort(np.sum(clues.matrix**2, axis=0)), np.arange(len(clues.names))):
            while new := _one_pass(table, some, clues, order, found, ratings):
                found |= new
    if table.isna().any(axis=None):
        found |= {each.column: each for each in answered_totals(table.drop(columns=[*found]))}
    return [found[name] for name in table.columns if name in found]


def _copies(table: pd.DataFrame) -> Iterator[Equation]:
    """The later of two columns that are the same, or reversed, in too many rows for chance."""
    values = table.to_numpy(dtype=float)
    names = list(table.columns)
    found: set[int] = set()
    with np.errstate(all="ignore"):
        matrix = incomplete.pearson(values)
    for i, j in np.argwhere(np.triu(np.abs(matrix) > 1 - 1e-9, 1)):
        rows = pd.DataFrame(values[:, [j, i]]).dropna().to_numpy()
        guess = np.array([-1, matrix[i, j] * rows[:, 0].std() / rows[:, 1].std()])
        if j not in found and (
            equation := confirmed([names[j], names[i]], rows, guess, len(names))
        ):
            found.add(j)
            yield equation


def _clues(table: pd.DataFrame) -> Iterator[Clues]:
    """From the complete rows, and then from all the rows by a few steps of EM."""
    complete = table.dropna()
    for rows in [complete, table] if len(complete) < len(table) else [table]:
        rows = rows.loc[:, rows.max() > rows.min()]
        if not len(rows) >= rows.shape[1] > 1:
            continue
        standard, _, deviations = incomplete.standardise(rows.to_numpy(dtype=float))
        if np.isnan(standard).any():
            covariance = em(Observed(standard), ridge=1e-5, settled=1e-3, most_steps=80).covariance
        else:
            covariance = standard.T @ standard / (len(rows) - 1)
        deviations = deviations * np.sqrt(np.diag(covariance))
        # About how many rows have all the columns of a short equation.
        n = max(round(len(rows) * np.mean(~np.isnan(standard)) ** 5), 3)
        yield Clues(list(rows.columns), to_correlation(covariance), deviations, n)


def _one_pass(
    table: pd.DataFrame,
    some: pd.DataFrame,
    clues: Clues,
    order: Indices,
    aside: Collection[str],
    ratings: Collection[str],
) -> dict[str, Equation]:
    found: dict[str, Equation] = {}

    def accept(j: int, predictors: Indices, weights: Array) -> bool:
        members = [j, *np.sort(predictors)]
        names = [clues.names[i] for i in members]
        if any(name in found for name in names):  # it waits for the next pass
            return False
        guess = np.append(-1, weights[np.argsort(predictors)]) / clues.deviations[members]
        equation = None
        for rows in [some, table] if len(some) < len(table) else [table]:
            values = rows[names].dropna().to_numpy(dtype=float)
            with np.errstate(all="ignore"):  # in absurd units nothing is confirmed
                equation = confirmed(names, values, guess, table.shape[1])
            if equation is None:
                return False
        assert equation is not None
        in_file_order = [name for name in table.columns if name in names]
        derived = _derived(equation, some[in_file_order], ratings)
        found[derived] = equation.solved_for(derived)
        return True

    kept = np.array([j for j in order if clues.names[j] not in aside], dtype=np.intp)
    dependence.scan(clues.matrix, clues.n, kept, accept)
    return found


def _derived(equation: Equation, table: pd.DataFrame, ratings: Collection[str]) -> str:
    """The first clue that points to one column alone decides. Failing all, it is the rightmost."""
    names = list(table.columns)
    forms = {name: equation.solved_for(name) for name in names}
    rows = table.dropna()
    sums = [name for name in names if min(forms[name].weights) > 0]
    clues = (
        sums if len(names) > 4 else [],
        [name for name in names if name not in ratings and len(names) > 2],
        [name for name in names if _is_mean(forms[name])],
        [name for name in names if DERIVED_NAME.search(_spaced(name))],
        [name for name in names if _is_empty_with_its_parts(table, name)],
        [name for name in names if rows[name].min() < 0 < rows[name].max() and len(names) > 2],
        [name for name in names if _is_odd_one_out(rows, name)],
        sums if len(names) > 3 else [],
    )
    return next((clue[0] for clue in clues if len(clue) == 1), names[-1])


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()


def _is_mean(form: Equation) -> bool:
    """Or any other rescaled sum: its parts share one weight, which is not 1."""
    rescaled = form.has_equal_weights and not np.isclose(abs(form.weights[0]), 1)
    weighted = min(form.weights) > 0 and np.isclose(sum(form.weights), 1)
    return len(form.parts) > 1 and bool(rescaled or weighted)


def _is_empty_with_its_parts(table: pd.DataFrame, name: str) -> bool:
    """A formula has no value wherever one of its parts has none."""
    gaps = table.drop(columns=name).isna().any(axis=1)
    return bool(gaps.sum() > 2 and table[name][gaps].isna().all())


def _is_odd_one_out(rows: pd.DataFrame, name: str) -> bool:
    """The others are alike, as items or two measurements are, and more so than with any other."""
    logarithms = np.log((rows**2).mean()) / 2
    ranges = {other: float(np.ptp(logarithms.drop(other))) for other in rows.columns}
    own = ranges.pop(name)
    # After a difference is taken, 'before' and 'after' are alike too. But so are a large part
    # and its total, where the small part does not run against the large one.
    others = rows.drop(columns=name)
    is_smallest = logarithms.idxmin() == name
    runs_against = not is_smallest or others.corrwith(rows[name]).min() < 0
    return bool(own < np.log(ALIKE) and own + 0.1 < min(ranges.values()) and runs_against)
