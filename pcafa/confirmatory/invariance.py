"""Does a test measure the same thing, on the same scale, in several groups?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from pcafa.confirmatory import modification, output, samples, scaling
from pcafa.confirmatory.comparison import difference
from pcafa.confirmatory.estimation import Estimates, estimate
from pcafa.confirmatory.numerics import descent
from pcafa.confirmatory.numerics.descent import FittedData
from pcafa.confirmatory.problems import problems
from pcafa.confirmatory.syntax import (
    COVARIES,
    MEAN,
    MEASURES,
    Model,
    Parameter,
    check_order,
    spelling,
)
from pcafa.confirmatory.table import ParameterTable, parameter_table
from pcafa.confirmatory.testing import confirmatory_fit
from pcafa.samples.correlation import Correlation
from pcafa.samples.table import Rows, aligned, as_frame
from pcafa.support.checks import check_choice, check_flag, check_known
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing, quoted
from pcafa.support.result import Display, Result

LEVELS = ("configural", "metric", "scalar", "strict")
MEASURES_OF_FIT = [
    *("chi_square", "df", "pvalue", "pvalue_corrected", "cfi", "tli", "rmsea", "srmr"),
    *("cfi_robust", "rmsea_robust", "aic", "bic"),
]
CHANGING = ("cfi", "rmsea", "srmr", "cfi_robust", "rmsea_robust")
MOST_GROUPS = 50


@dataclass(frozen=True, repr=False, eq=False)
class Invariance(Result):
    """Four nested models of the same groups, whose `sizes` are in the order that was used.

    `table` has the fit of each. The columns that begin with `delta_` give the change from the row
    above, and `delta_pvalue` tests it. Under mlr, `delta_chi_square` is the scaled difference,
    and `cfi_robust` and `rmsea_robust` are the indices to judge by.

    `constraints` has a row for each equality, at the `level` that adds it, the costliest first.
    Its `chi_square` is a score test: about what would be gained by letting that one differ.
    """

    table: pd.DataFrame
    constraints: pd.DataFrame
    sizes: "pd.Series[int]"
    notes: tuple[Note, ...]
    _fits: dict[str, Estimates]

    @property
    def costliest(self) -> pd.DataFrame:
        """For each level, the row of `constraints` that costs most."""
        return self.constraints.drop_duplicates("level").set_index("level")

    def parameters(self, level: str) -> pd.DataFrame:
        """The estimates at one level: a `group`, and the columns of `Confirmatory.parameters`."""
        check_choice("level", level, LEVELS)
        tables = [
            output.parameters(self._fits[level], position).assign(group=group)
            for position, group in enumerate(self.sizes.index)
        ]
        table = pd.concat(tables, ignore_index=True)
        return table[["group", *table.columns.drop(["group", "label"])]]

    def _display(self) -> Display:
        is_robust = self.table["cfi_robust"].notna().any()
        indices = ["cfi_robust", "rmsea_robust", "srmr"] if is_robust else ["cfi", "rmsea", "srmr"]
        fits = self.table[["chi_square", "df", *indices, "bic"]]
        changes = self.table[[f"delta_{name}" for name in ("chi_square", "df", "pvalue", *indices)]]
        changes = changes[1:].astype({"delta_df": int})
        changes = changes.rename(columns=lambda name: name.removeprefix("delta_"))
        tables = [
            fits.rename_axis(columns="fit"),
            changes.rename_axis(columns="change"),
            self.costliest.rename_axis(index=None, columns="costliest"),
        ]
        groups = listing(f"{group} ({size:,})" for group, size in self.sizes.items())
        return Display(f"Invariance across {groups}", tables, list(self.notes))


def invariance(
    data: Rows,
    model: Model,
    group: "Hashable | pd.Series[Any] | Sequence[Hashable]",
    *,
    estimator: str = "ml",
    missing: str | None = None,
    orthogonal: bool = False,
    std_lv: bool = False,
    free: Sequence[str] = (),
) -> Invariance:
    """Fit `model` to each group, with more and more of its parameters equal across them.

    Configural has nothing equal. Metric adds the loadings, and frees the factors' variances in all
    groups but the first. Scalar adds the items' intercepts, and frees those groups' factor means.
    Strict adds the items' residual variances. `free` names parameters that may differ all the
    same, as `constraints` spells them: "f =~ a", "a ~1" or "a ~~ a".

    `group` is a column's name, or a Series. The first group is the first to appear, and rows
    without one are left out. The items are taken as continuous, by "ml" or "mlr". The rest is as
    in `cfa`. R: `lavaan::cfa(group = , group.equal = )`, and `lavTestScore`.

    >>> from pcafa import datasets
    >>> model = "visual =~ perception + cubes + lozenges; verbal =~ paragraphs + sentences + words"
    >>> invariance(datasets.load("pupils"), model, "school").costliest["constraint"]["scalar"]
    'lozenges ~1'
    """
    check_order("invariance(data, model, group)", data, model)
    if isinstance(data, Correlation):
        raise InputError("invariance needs the rows, to divide them into groups.")
    if (how := samples.checked_estimator(estimator, missing)).correlation != "pearson":
        raise InputError(
            "invariance is for continuous items. For ratings, use ",
            Option("estimator", "mlr"),
            ".",
            kind="option",
        )
    frame = as_frame(data)
    base = parameter_table(
        model,
        frame.columns.tolist(),
        orthogonal=check_flag("orthogonal", orthogonal),
        std_lv=check_flag("std_lv", std_lv),
        with_means=True,
    )
    codes, names = _groups(frame, group)
    notes: list[Note] = []
    found: list[FittedData] = []
    if lost := np.count_nonzero(codes < 0):
        notes.append(Note("incomplete_rows", f"Rows with no group were left out: {lost:,}."))
    for code, name in enumerate(names):
        rows = frame.loc[codes == code, list(base.items)]
        try:
            correlation, sample = samples.of_rows(rows, how, missing, with_means=True)
        except InputError as error:
            raise type(error)(f"In the group '{name}': ", *error.parts, kind=error.kind) from None
        found.append(sample)
        notes += [Note(note.kind, f"In '{name}': ", *note.parts) for note in correlation.notes]
    equal_from = _levels(base, free)
    fits = {}
    for step, level in enumerate(LEVELS):
        tables = [_at_level(base, equal_from, step, position) for position in range(len(names))]
        fits[level] = estimate(tables, found, how.is_robust)
        notes += problems(fits[level], f"At the {level} level", names)
    return Invariance(
        _table(fits, notes),
        _constraints(fits, base, equal_from),
        pd.Series([sample.n for sample in found], names, name="rows"),
        tuple(notes),
        fits,
    )


def _groups(frame: pd.DataFrame, group: Any) -> tuple[Any, list[Hashable]]:
    if isinstance(group, pd.Series):
        labels = aligned(group, frame.index)
    elif np.ndim(group) == 0 or isinstance(group, tuple):
        check_known([group], frame.columns, "group names")
        labels = frame[group]
    elif len(labels := pd.Series(group)) != len(frame):
        raise InputError(f"group has {len(labels):,} values, for {len(frame):,} rows.")
    codes, names = pd.factorize(labels)
    if not 2 <= len(names) <= MOST_GROUPS:
        raise InputError(
            f"invariance compares 2 to {MOST_GROUPS} groups, and there are {len(names):,} here."
        )
    return codes, names.tolist()


def _levels(base: ParameterTable, free: Sequence[str]) -> dict[Parameter, int]:
    """The step from which each parameter is equal across the groups."""
    steps = {}
    for row in base.rows:
        is_residual = row.op == COVARIES and row.lhs == row.rhs and row.lhs in base.items
        if row.value is None and (row.op != COVARIES or is_residual):
            steps[row] = {MEASURES: 1, MEAN: 2, COVARIES: 3}[row.op]
    known = {spelling(row).replace(" ", ""): row for row in steps}
    for name in [free] if isinstance(free, str) else free:
        if (row := known.get(spelling(name).replace(" ", ""))) is None:  # type: ignore[assignment]
            examples = {step: row for row, step in reversed(steps.items())}.values()
            raise InputError(
                f"free names '{name}', which is not among the constraints. They are spelt like "
                f"{quoted(reversed(examples))}."
            )
        steps = {
            r: s for r, s in steps.items() if r != row and not (r.label and r.label == row.label)
        }
    return steps


def _at_level(
    base: ParameterTable, equal_from: dict[Parameter, int], step: int, position: int
) -> ParameterTable:
    rows = []
    by_variance = scaling.scaled_by_variance(base.rows, base.factors)
    for place, row in enumerate(base.rows):
        if equal_from.get(row, len(LEVELS)) <= step:
            rows.append(row._replace(label=row.label or f" {place}"))
        elif scaling.is_variance(row, by_variance) and position and step >= 1:
            rows.append(row._replace(value=None, label=row.label and f"{row.label} {position}"))
        else:  # the model's own equalities hold within each group
            rows.append(row._replace(label=row.label and f"{row.label} {position}"))
    # A second-order factor's mean could not be told from those of the factors below it.
    mean = None if position and step >= 2 else 0.0
    rows += [Parameter(factor, MEAN, factor, mean) for factor in base.first_order]
    return replace(base, rows=tuple(rows))


def _table(fits: dict[str, Estimates], notes: list[Note]) -> pd.DataFrame:
    statistics = [confirmatory_fit(fit) for fit in fits.values()]
    table = pd.DataFrame([each.table[MEASURES_OF_FIT] for each in statistics], LEVELS)
    tests = [difference(fits[b], fits[a]) for a, b in pairwise(LEVELS)]
    for level, test in zip(LEVELS[1:], tests, strict=True):
        notes += [
            Note("test", f"For the change at the {level} level: ", *n.parts) for n in test.notes
        ]
    for level, each in zip(LEVELS, statistics, strict=True):
        notes += [
            Note("level", f"At the {level} level: ", *n.parts)
            for n in each.notes
            if n.kind == "test"
        ]
    return table.astype({"df": int}).assign(
        delta_chi_square=[nan, *(test.value for test in tests)],
        delta_df=table["df"].diff(),
        delta_pvalue=[nan, *(test.pvalue for test in tests)],
        **{f"delta_{name}": table[name].diff() for name in CHANGING},
    )


def _constraints(
    fits: dict[str, Estimates], base: ParameterTable, equal_from: dict[Parameter, int]
) -> pd.DataFrame:
    from scipy.special import chdtrc  # SciPy is slow to import

    found = []
    for step, (level, fit) in enumerate(fits.items()):
        if not fit.converged or not (
            rows := [r for r, first in equal_from.items() if first == step]
        ):
            continue
        others = len(fit.groups) - 1
        scores = modification.scores(fit, [[], *[rows] * others])
        costs = []
        for place, row in enumerate(rows):
            if scores.is_identified[own := np.arange(others) * len(rows) + place].all():
                precision = descent.inverse(scores.variability[np.ix_(own, own)])
                cost = float(scores.gradient[own] @ precision @ scores.gradient[own])
                costs.append((level, str(row), cost, others, float(chdtrc(others, cost))))
        found += sorted(costs, key=lambda cost: -round(cost[2], 6))
    return pd.DataFrame(found, columns=["level", "constraint", "chi_square", "df", "pvalue"])
