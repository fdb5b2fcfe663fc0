"""The hidden population, and a sample of its rows before anything is done to spoil them.

Each of a setting's themes may be a factor, be one factor with another theme, or be nothing at all.
So the columns' names suggest what a factor is, but not which factors there are.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.course.investigation.briefs import RANGES, THEMES, Brief, Variable, row_ids
from pcafa.numerics import Array

NO_FACTOR = -1


class Plan(NamedTuple):
    """The sample is to show `strong` factors, and if it `is_unclear`, half to show one more."""

    strong: int
    is_unclear: bool


PLANS = {
    Plan(0, False): 0.14,
    Plan(1, False): 0.10,
    Plan(2, False): 0.15,
    Plan(3, False): 0.15,
    Plan(4, False): 0.08,
    Plan(0, True): 0.04,
    Plan(1, True): 0.10,
    Plan(2, True): 0.12,
    Plan(3, True): 0.12,
}


@dataclass(frozen=True)
class Population:
    """The first `strong` factors correlate by `tie`. Any other is faint, and uncorrelated."""

    loadings: Array
    names: list[str]
    strong: int
    tie: float


def draw_plan(rng: np.random.Generator, least: int) -> Plan:
    plans = [plan for plan in PLANS if plan.strong >= least]
    shares = np.array([PLANS[plan] for plan in plans])
    return plans[rng.choice(len(plans), p=shares / shares.sum())]


def _has_faint_factor(rng: np.random.Generator, plan: Plan) -> bool:
    """Noise can pass for a faint factor, and a faint factor can hide in the noise."""
    if plan.is_unclear:
        return plan.strong > 0 or rng.random() < 0.7
    return plan.strong < THEMES and rng.random() < 0.25


def draw_population(rng: np.random.Generator, brief: Brief, plan: Plan) -> Population:
    k = plan.strong + _has_faint_factor(rng, plan)
    factor_of = list(range(k))
    while len(factor_of) < THEMES:
        joins = plan.strong > 0 and rng.random() < 0.6
        factor_of.append(int(rng.integers(plan.strong)) if joins else NO_FACTOR)
    rng.shuffle(factor_of)
    loadings = np.zeros((len(brief.variables), k))
    faint = rng.uniform(0.26, 0.4)
    for j, variable in enumerate(brief.variables):
        factor = factor_of[rng.choice(variable.themes)]
        if factor != NO_FACTOR:
            size = rng.uniform(0.6, 0.8) if factor < plan.strong else faint
            loadings[j, factor] = -size if variable.kind == "negative" else size
    names = [
        " + ".join(name for name, own in zip(brief.themes, factor_of, strict=True) if own == f)
        for f in range(k)
    ]
    return Population(loadings, names, plan.strong, rng.uniform(0, 0.35))


def draw_responses(rng: np.random.Generator, population: Population, n: int) -> Array:
    """z = L f + e, with a variance of 1 in every column."""
    loadings, strong = population.loadings, population.strong
    factors = rng.normal(size=(n, loadings.shape[1]))
    factors[:, :strong] *= np.sqrt(1 - population.tie)
    factors[:, :strong] += np.sqrt(population.tie) * rng.normal(size=(n, 1))
    unique = np.sqrt(1 - np.sum(loadings**2, axis=1))
    return np.asarray(factors @ loadings.T + unique * rng.normal(size=(n, len(loadings))))


def _in_units(rng: np.random.Generator, variable: Variable, responses: Array) -> Array:
    if variable.kind == "amount":  # a little skewed, as amounts are, but not enough to matter
        return np.maximum(variable.typical * (1 + rng.uniform(0.1, 0.15) * responses) ** 2, 1)
    low, high = RANGES[variable.kind]
    spread = (high - low) * (0.22 if variable.kind != "score" else 0.16)
    return np.clip((low + high) / 2 + spread * (responses + rng.uniform(-0.3, 0.3)), low, high)


def recorded(rng: np.random.Generator, brief: Brief, responses: Array) -> pd.DataFrame:
    """The responses as whole numbers, each in its column's own units."""
    columns = [_in_units(rng, *pair) for pair in zip(brief.variables, responses.T, strict=True)]
    ids = pd.Index(row_ids(brief.n), name="id")
    return pd.DataFrame(np.column_stack(columns).round().astype(np.int64), ids, brief.names)
