"""The table of parameters, which drives the estimation, the standard errors and the output."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

import numpy as np

from pcafa.confirmatory.numerics.descent import FIXED, FittedData, Group
from pcafa.confirmatory.numerics.paths import COVARIANCE, INTERCEPT, LOADING, Cells
from pcafa.confirmatory.scaling import scaled
from pcafa.confirmatory.syntax import (
    COVARIES,
    MEAN,
    MEASURES,
    Model,
    Parameter,
    spelling,
    statements,
)
from pcafa.support.checks import check_known
from pcafa.support.errors import InputError
from pcafa.support.messages import quoted

KINDS = {MEASURES: LOADING, COVARIES: COVARIANCE, MEAN: INTERCEPT}


@dataclass(frozen=True)
class ParameterTable:
    """A factor comes after the factors that load on it. `first_order` are those that have items."""

    items: tuple[Hashable, ...]
    factors: tuple[Hashable, ...]
    rows: tuple[Parameter, ...]

    @property
    def variables(self) -> tuple[Hashable, ...]:
        return (*self.items, *self.factors)

    @property
    def first_order(self) -> list[Hashable]:
        items = set(self.items)
        found = {row.lhs for row in self.rows if row.op == MEASURES and row.rhs in items}
        return [factor for factor in self.factors if factor in found]

    def cells(self, rows: Sequence[Parameter]) -> Cells:
        place = {name: position for position, name in enumerate(self.variables)}
        places = [(KINDS[row.op], place[row.rhs], place[row.lhs]) for row in rows]
        return Cells(*np.array(places, dtype=np.intp).reshape(-1, 3).T.copy())


def identity(row: Parameter) -> Hashable:
    return frozenset((row.lhs, row.rhs)) if row.op == COVARIES else row[:3]


def parameter_table(
    model: Model, columns: Sequence[Hashable], *, orthogonal: bool, std_lv: bool, with_means: bool
) -> ParameterTable:
    """What the model says, and then lavaan's defaults."""
    said = statements(model)
    if not (factors := list(dict.fromkeys(row.lhs for row in said if row.op == MEASURES))):
        raise InputError(
            'The model has no factor. Define one, as in "f =~ a + b + c".', kind="model"
        )
    said = _with_columns(said, factors, columns)
    rows: dict[Hashable, Parameter] = {}
    for row in said:
        rows[identity(row)] = _merged(rows[identity(row)], row) if identity(row) in rows else row
    loadings = [row for row in rows.values() if row.op == MEASURES]
    named = [row.rhs for row in loadings] + [name for row in said for name in (row.lhs, row.rhs)]
    items = [name for name in dict.fromkeys(named) if name not in factors]
    sizes, parents = Counter(row.lhs for row in loadings), Counter(row.rhs for row in loadings)
    # One item cannot tell its factor from its error, so it is taken to have none.
    alone = {row.rhs for row in loadings if sizes[row.lhs] == 1 and parents[row.rhs] == 1}
    top = [factor for factor in factors if factor not in parents]
    defaults = [
        *(Parameter(item, COVARIES, item, 0.0 if item in alone else None) for item in items),
        *(Parameter(factor, COVARIES, factor) for factor in factors),
        *(Parameter(a, COVARIES, b, 0.0 if orthogonal else None) for a, b in combinations(top, 2)),
        *(Parameter(item, MEAN, item) for item in items if with_means),
    ]
    for row in defaults:
        rows.setdefault(identity(row), row)
    ordered = _fixed_by_label(sorted(rows.values(), key=lambda row: KINDS[row.op]))
    lower_first = _lower_first(factors, loadings)
    return ParameterTable(
        tuple(items), lower_first, _fixed_by_label(scaled(ordered, lower_first, std_lv))
    )


def _with_columns(
    said: list[Parameter], factors: list[Hashable], columns: Sequence[Hashable]
) -> list[Parameter]:
    spelt = [spelling(column) for column in columns]
    known: dict[Hashable, Hashable] = dict(zip(spelt, columns, strict=True))
    loaded = {row.rhs for row in said if row.op == MEASURES}
    if both := [factor for factor in factors if factor in known and factor in loaded]:
        raise InputError(
            f"A factor and a column share the name {quoted(both)}. Rename the factor.",
            kind="model",
        )
    known |= {factor: factor for factor in factors}
    wanted = [name for row in said for name in (row.lhs, row.rhs)]
    check_known(wanted, known, "The model names")
    if twice := [name for name, count in Counter(spelt).items() if count > 1 and name in wanted]:
        raise InputError(f"More than one column is named {quoted(twice)}. Rename them.")
    return [Parameter(known[row.lhs], row.op, known[row.rhs], *row[3:]) for row in said]


def _merged(first: Parameter, second: Parameter) -> Parameter:
    """A parameter may be named twice, as in NA*x + a*x, if the two do not conflict."""
    values, labels = {first.value, second.value} - {None}, {first.label, second.label} - {""}
    is_freed = first.is_freed or second.is_freed
    if len(values) + is_freed > 1 or len(labels) > 1:
        raise InputError(f"The model sets '{first}' twice, in different ways.", kind="model")
    start = first.start if second.start is None else second.start
    return Parameter(*first[:3], next(iter(values), None), "".join(labels), start, is_freed)


def _fixed_by_label(rows: list[Parameter]) -> tuple[Parameter, ...]:
    """Whatever is equal to a fixed parameter is fixed too."""
    fixed: dict[str, float] = {}
    for row in rows:
        if (
            row.label
            and row.value is not None
            and fixed.setdefault(row.label, row.value) != row.value
        ):
            raise InputError(f"The label '{row.label}' is fixed at two values.", kind="model")
    return tuple(
        row._replace(value=fixed[row.label]) if row.label in fixed else row for row in rows
    )


def _lower_first(factors: list[Hashable], loadings: list[Parameter]) -> tuple[Hashable, ...]:
    below: dict[Hashable, list[Hashable]] = {factor: [] for factor in factors}
    for row in loadings:
        if row.rhs in below:
            below[row.lhs].append(row.rhs)
    depth: dict[Hashable, int] = {}
    try:
        for factor in TopologicalSorter(below).static_order():
            depth[factor] = 1 + max((depth[lower] for lower in below[factor]), default=0)
    except CycleError as error:
        circle = quoted(dict.fromkeys(error.args[1]))
        raise InputError(
            f"A factor cannot measure itself, as {circle} would.", kind="model"
        ) from None
    return tuple(sorted(factors, key=depth.__getitem__))


def grouped(tables: Sequence[ParameterTable], samples: Sequence[FittedData]) -> list[Group]:
    """One table for each sample. Rows that share a label, in any of them, share an unknown."""
    unknowns: dict[Hashable, int] = {}
    indices = [
        [
            unknowns.setdefault(row.label or (g, r), len(unknowns)) if row.value is None else FIXED
            for r, row in enumerate(table.rows)
        ]
        for g, table in enumerate(tables)
    ]
    return [
        Group(
            table.cells(table.rows),
            np.array(index, dtype=np.intp),
            np.array([row.value or 0.0 for row in table.rows]),
            len(unknowns),
            len(table.variables),
            sample,
        )
        for table, index, sample in zip(tables, indices, samples, strict=True)
    ]
