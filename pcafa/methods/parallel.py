"""Parallel analysis: the eigenvalues against those of simulated or shuffled noise (Horn, 1965)."""

from functools import cached_property

import numpy as np

from pcafa.methods.spectrum import Spectrum, decompose
from pcafa.numerics import Array, noise
from pcafa.samples.correlation import Data
from pcafa.samples.sample import Weights
from pcafa.samples.shuffles import shuffler
from pcafa.support.checks import check_choice, check_count, check_share
from pcafa.support.choice import (
    Choice,
    above_cuts,
)
from pcafa.support.errors import InputError
from pcafa.support.progress import tracked
from pcafa.support.randomness import Seed, generator

KINDS = ("components", "factors")


def cut_offs(eigenvalues_of_noise: Array, quantile: float) -> Array:
    """From draws x p eigenvalues, what the first, the second and so on must each exceed."""
    return np.asarray(np.quantile(eigenvalues_of_noise, quantile, axis=0))


def parallel_analysis(
    data: Data,
    *,
    draws: int = 100,
    rng: Seed = 0,
    kind: str = "components",
    quantile: float = 0.95,
    correlation: str = "pearson",
    missing: str | None = None,
    weights: Weights | None = None,
    progress: bool = True,
) -> Choice:
    """Horn's (1965) rule: keep eigenvalues until one fails to beat those of pure noise.

    The bar is the `quantile` over `draws` sets of noise. `kind="factors"` compares matrices with
    squared multiple correlations on the diagonal. Complete Pearson data use Wishart draws, which
    need no rows. Otherwise each column is shuffled and the same `correlation`, `missing` and
    `weights` applied. From 60 columns on, shuffles that allow it get a quicker estimate, with the
    same errors to within 1%.

    >>> from pcafa import datasets
    >>> parallel_analysis(datasets.load("questionnaire"), missing="listwise").k
    5
    """
    spectrum = decompose(data, True, missing, correlation, weights)
    return ParallelAnalysis(spectrum, draws, rng, progress).choice(kind, quantile)


class ParallelAnalysis:
    """Both kinds of parallel analysis of one table, which share their costly shuffles."""

    def __init__(
        self, spectrum: Spectrum, draws: int = 100, rng: Seed = 0, progress: bool = True
    ) -> None:
        self.spectrum = spectrum
        self.progress = progress
        self.draws = check_count("draws", draws)
        self.random = generator(rng)

    def choice(self, kind: str = "components", quantile: float = 0.95) -> Choice:
        check_choice("kind", kind, KINDS)
        quantile = check_share("quantile", quantile)
        reduced = kind == "factors"
        correlation = self.spectrum.correlation
        values = self.spectrum.eigen.values
        n = correlation.required_n("Parallel analysis")
        if reduced:
            self.spectrum.require_correlations()
            self.spectrum.require_partials("Parallel analysis of factors")
            values = noise.eigenvalues(correlation.moments.correlation, reduced=True)
        if correlation.is_plain:
            source = "draws of noise"
            chance = self._wishart(n, len(values), reduced)
        else:
            source = "shuffles of the columns"
            chance = self._shuffles[int(reduced)]
        cuts = cut_offs(chance, quantile)
        if reduced:
            cuts = np.maximum(cuts, 0)  # a factor cannot have a negative variance
        rule = f"the {kind} that beat {100 * quantile:g}% of {len(chance):,} {source}"
        return above_cuts(values, cuts, rule)

    def _wishart(self, n: int, p: int, reduced: bool) -> Array:
        batch = max(1, 2**17 // p**2)
        sizes = [min(batch, self.draws - start) for start in range(0, self.draws, batch)]
        batches = tracked(sizes, "Parallel analysis", self.progress)
        return np.vstack(
            [
                noise.wishart_eigenvalues(
                    n, self.spectrum.units, size, self.random, reduced=reduced
                )
                for size in batches
            ]
        )

    @cached_property
    def _shuffles(self) -> Array:
        """The plain and the reduced eigenvalues of each shuffle, 2 x draws x p."""
        correlation = self.spectrum.correlation
        units = self.spectrum.units
        chance = []
        shuffled = shuffler(correlation)
        for _ in tracked(range(self.draws), "Parallel analysis", self.progress):
            try:
                matrix = shuffled(self.random)
            except InputError as error:  # by chance, a rare value missed every row of some pair
                failure = error
                continue
            plain = noise.eigenvalues(matrix * np.outer(units, units), reduced=False)
            reducible = self.spectrum.has_inverse
            chance.append([plain, noise.eigenvalues(matrix, reduced=True) if reducible else plain])
        if len(chance) < self.draws / 2:
            raise InputError("Most shuffles of the columns could not be analysed. ", *failure.parts)
        return np.swapaxes(chance, 0, 1)
