"""What may be wrong with a table. Each flaw is one function, and one row of `FLAWS`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.course.investigation.briefs import Brief
from pcafa.course.investigation.population import Population, recorded
from pcafa.numerics import Array
from pcafa.support.messages import listing


class Unspoilt(NamedTuple):
    brief: Brief
    population: Population
    responses: Array
    background: pd.DataFrame


@dataclass(frozen=True)
class Spoilt:
    """`repairs` has the tables that each sound remedy may give. The first is the reference.

    A student should name all of `where`, and may name any of `nearby`. A sound remedy may cost the
    `expendable` columns their place in a group.
    """

    table: pd.DataFrame
    story: str
    repairs: dict[str, list[pd.DataFrame]]
    where: list[str] = field(default_factory=list)
    nearby: list[str] = field(default_factory=list)
    expendable: list[str] = field(default_factory=list)


def _some(rng: np.random.Generator, brief: Brief, count: int, *kinds: str) -> list[str]:
    return [brief.names[j] for j in sorted(rng.choice(brief.places(*kinds), count, replace=False))]


def _nothing(rng: np.random.Generator, rows: Unspoilt) -> Spoilt:
    table = recorded(rng, rows.brief, rows.responses)
    story = (
        "Nothing was wrong with the table. The negatively worded statements run against their "
        "themes, and the amounts lean a little to the right, but neither misleads the analysis."
    )
    return Spoilt(table, story, {"nothing": [table]})


def _code(rng: np.random.Generator, rows: Unspoilt) -> Spoilt:
    table = recorded(rng, rows.brief, rows.responses)
    columns = _some(rng, rows.brief, int(rng.integers(3, 5)), "statement", "negative")
    code = int(rng.choice([-9, -1, 9, 99]))
    skipped = table.index[rng.random(len(table)) < rng.uniform(0.06, 0.16)]
    table.loc[skipped, columns] = code
    story = (
        f"{len(skipped)} people skipped {listing(columns)}, and the file has {code} for no answer. "
        "Taken as a rating, that made these columns rise and fall together."
    )
    gaps = table.astype(float)
    gaps.loc[skipped, columns] = np.nan
    return Spoilt(table, story, {"gaps": [gaps], "drop_rows": [gaps.dropna()]}, columns)


def _total(rng: np.random.Generator, rows: Unspoilt) -> Spoilt:
    brief = rows.brief
    table = recorded(rng, brief, rows.responses)
    score = brief.variables[rng.choice(brief.places("score"))]
    statements = [brief.variables[j] for j in brief.places("statement")]
    # The statements that lie wholly within the score's themes come first, so that its name fits.
    within = [each.name for each in statements if set(each.themes) <= set(score.themes)]
    related = [each.name for each in statements if set(each.themes) & set(score.themes)]
    parts = [*within, str(rng.choice([name for name in related if name not in within]))]
    table[score.name] = table[parts].sum(axis=1)
    story = (
        f"{score.name} is the sum of {listing(parts)}. That made the last eigenvalue zero, and "
        "counted those answers twice."
    )
    repairs = {"drop_columns": [table.drop(columns=score.name), table.drop(columns=parts)]}
    return Spoilt(table, story, repairs, [score.name], parts, [score.name, *parts])


def _groups(rng: np.random.Generator, rows: Unspoilt) -> Spoilt:
    column = str(rng.choice(rows.background.columns))
    group = rows.background[column].to_numpy()
    p = len(rows.brief.variables)
    moved = np.sort(rng.choice(p, 7, replace=False))
    shift = np.zeros(p)
    shift[moved] = rng.uniform(1.1, 1.6, len(moved)) * rng.choice([-1, 1], len(moved))
    side = (group == group[0]) - 0.5
    table = recorded(rng, rows.brief, rows.responses + np.outer(side, shift))
    story = (
        f"The two groups of {column} have different means in {listing(table.columns[moved])}. "
        "Once they were pooled, that difference made a component."
    )
    repairs = {
        "centre": [table - table.groupby(group).transform("mean")],
        "separate": [part for _, part in table.groupby(group)],
    }
    return Spoilt(table, story, repairs, [column], list(table.columns[moved]))


def _wording(rng: np.random.Generator, rows: Unspoilt) -> Spoilt:
    places = rows.brief.places("negative")
    responses = rows.responses.copy()
    share = rng.uniform(0.36, 0.46)
    habit = rng.normal(size=(len(responses), 1))
    responses[:, places] = np.sqrt(1 - share) * responses[:, places] + np.sqrt(share) * habit
    table = recorded(rng, rows.brief, responses)
    columns = list(table.columns[places])
    story = (
        f"People differed in how readily they agreed with a negative statement, whatever it was "
        f"about. So {listing(columns)} made a factor out of their wording."
    )
    repairs = {"drop_columns": [table.drop(columns=columns)], "extra": [table]}
    return Spoilt(table, story, repairs, columns, expendable=columns)


def _skew(rng: np.random.Generator, rows: Unspoilt) -> Spoilt:
    brief, population = rows.brief, rows.population
    table = recorded(rng, brief, rows.responses)
    j = rng.choice(
        [j for j in brief.places("amount") if population.loadings[j, : population.strong].any()]
    )
    variable = brief.variables[j]
    amounts = variable.typical / 2 * np.exp(rng.uniform(1.15, 1.35) * rows.responses[:, j])
    table[variable.name] = np.ceil(amounts).astype(np.int64)
    story = (
        f"{variable.name} has a skewness of {table[variable.name].skew():.1f}. Its logarithm "
        "follows its factor closely, but as recorded it seemed to have much less to do with it."
    )
    logged = table.assign(**{variable.name: np.log(table[variable.name])})
    return Spoilt(table, story, {"log": [logged], "ranks": [table.rank()]}, [variable.name])


def _outlier(rng: np.random.Generator, rows: Unspoilt) -> Spoilt:
    table = recorded(rng, rows.brief, rows.responses)
    columns = _some(rng, rows.brief, int(rng.integers(2, 4)), "amount")
    row = str(rng.choice(table.index))
    slip = int(rng.choice([10, 100]))
    table.loc[[row], columns] *= slip
    story = (
        f"In row {row}, {listing(columns)} were typed {slip} times too large. That one row made a "
        "component, and pulled those columns away from any others."
    )
    rest = [table.drop(index=row)]
    repairs = {"drop_rows": rest, "gaps": rest, "robust": rest, "ranks": [table.rank()]}
    return Spoilt(table, story, repairs, [row], columns)


class Flaw(NamedTuple):
    """`partial` remedies get half marks. `harmless` ones change little, and get them all."""

    plant: Callable[[np.random.Generator, Unspoilt], Spoilt]
    adds_component: bool = False
    weakens_column: bool = False
    partial: tuple[str, ...] = ()
    harmless: tuple[str, ...] = ()


FLAWS = {
    "none": Flaw(_nothing, harmless=("reverse", "standardise", "ranks", "log", "centre")),
    "code": Flaw(_code, adds_component=True, partial=("drop_columns", "means")),
    "total": Flaw(_total),
    "groups": Flaw(_groups, adds_component=True, partial=("extra",)),
    "wording": Flaw(_wording, adds_component=True),
    "skew": Flaw(_skew, weakens_column=True, partial=("drop_columns", "robust")),
    "outlier": Flaw(_outlier, adds_component=True, partial=("log", "means", "drop_columns")),
}
