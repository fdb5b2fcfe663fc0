"""What a sample can support: how many factors, and which columns go with each."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.course.investigation.population import Plan, Population
from pcafa.methods.parallel import cut_offs
from pcafa.methods.rules import Panel
from pcafa.methods.spectrum import decompose
from pcafa.numerics import Array, noise
from pcafa.samples.correlation import Correlation
from pcafa.support.choice import leading

DRAWS = 300
LEFT_OUT, DOUBTFUL = "left out", "doubtful"  # the places for a column besides a strong factor


@cache
def noise_line(n: int, p: int, reduced: bool) -> Array:
    rng = np.random.default_rng(0)
    return cut_offs(noise.wishart_eigenvalues(n, np.ones(p), DRAWS, rng, reduced=reduced), 0.95)


class Scree(NamedTuple):
    """Eigenvalues, and their ratios to the line for noise in both kinds of parallel analysis."""

    eigenvalues: Array
    line: Array
    reduced_ratios: Array

    @property
    def ratios(self) -> Array:
        return self.eigenvalues / self.line

    @property
    def supported(self) -> list[int]:
        """From the number that are plainly above noise, to the number that may be."""
        plain = leading(self.ratios > 1.1)
        possible = leading((self.ratios > 0.95) | (self.reduced_ratios > 1))
        return list(range(plain, min(possible, plain + 2) + 1))

    def reads_as(self, k: int, is_unclear: bool) -> bool:
        """Whether the questions' rule of 5% finds k plainly, or a close call with k + 1."""
        if is_unclear:
            return self.supported == [k, k + 1] and bool(abs(self.ratios[k] - 1) < 0.05)
        return self.supported == [k]

    def shows(self, plan: Plan) -> bool:
        """Whether it is as planned by a margin, so that careful analysts would not differ."""
        k = plan.strong
        if k and self.ratios[k - 1] < 1.2:
            return False
        if plan.is_unclear:
            is_close = 0.97 < self.ratios[k] < 1.04 and self.reduced_ratios[k] > 0.95
            return bool(is_close) and self.supported == [k, k + 1]
        return bool(self.ratios[k] < 0.93 and self.reduced_ratios[k] < 0.92)


def scree_of(table: pd.DataFrame) -> Scree:
    matrix = table.corr().to_numpy()
    n, p = round(len(table), -1), table.shape[1]  # rounded, so that a class shares a few lines
    values = noise.eigenvalues(matrix, reduced=False)
    ratios = np.zeros(p)
    if values[-1] > 1e-8:
        line = np.maximum(noise_line(n, p, True), 1e-8)
        ratios = noise.eigenvalues(matrix, reduced=True) / line
    return Scree(values, noise_line(n, p, False), ratios)


def is_as_planned(table: pd.DataFrame, plan: Plan) -> bool:
    """The consensus must agree too, since the book tells students to start from it."""
    scree = scree_of(table)
    if not scree.shows(plan):
        return False
    spectrum = decompose(Correlation(table.corr(), n=len(table)))
    return Panel(spectrum, progress=False).ask("consensus").k in scree.supported


def ties(table: pd.DataFrame, population: Population, names: list[str]) -> pd.DataFrame:
    """The size of each column's correlation with the sum of each strong factor's other columns."""
    matrix = table.corr().to_numpy()
    signs = pd.DataFrame(np.sign(population.loadings[:, : population.strong]), names)
    weights = signs.loc[table.columns].to_numpy()
    with_sum = matrix @ weights
    variance = np.sum(weights * with_sum, axis=0) - 2 * weights * with_sum + weights**2
    return pd.DataFrame(np.abs(with_sum - weights) / np.sqrt(variance), table.columns)


def fair_places(
    table: pd.DataFrame, population: Population, names: list[str], plan: Plan
) -> dict[str, list[str]]:
    """For each column, where a careful analyst might put it, on the evidence of this table."""
    elsewhere = [LEFT_OUT, DOUBTFUL] if plan.is_unclear else [LEFT_OUT]
    places = {}
    for name, sizes in zip(table.columns, ties(table, population, names).to_numpy(), strict=True):
        best = sizes.max(initial=0)
        places[name] = [population.names[f] for f in np.flatnonzero(sizes > max(0.25, best - 0.1))]
        if best < 0.45:
            places[name] += elsewhere
    return places
