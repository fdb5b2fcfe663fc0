"""Parallel analysis: the eigenvalues against those of simulated or shuffled noise."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from pcafa.methods.spectrum import Spectrum, decompose
from pcafa.numerics import Array, incomplete, noise
from pcafa.numerics.em import em
from pcafa.numerics.gaps import Observed
from pcafa.numerics.moments import to_correlation
from pcafa.samples.correlation import Correlation, Data
from pcafa.samples.estimators import by_estimator
from pcafa.samples.sample import Weights
from pcafa.support.checks import check_choice, check_count, check_share
from pcafa.support.choice import (
    Choice,
    above_cuts,
)
from pcafa.support.errors import InputError
from pcafa.support.progress import tracked
from pcafa.support.randomness import Seed, generator

KINDS = ("components", "factors")
MANY_COLUMNS = 60  # beyond which the shuffles are slow enough to need a shorter way
FIRM = 200  # one over the variance of a polychoric correlation of noise


def parallel_analysis(
    data: Data,
    *,
    draws: int = 100,
    rng: Seed = 0,
    kind: str = "components",
    quantile: float = 0.95,
    method: str = "pearson",
    missing: str | None = None,
    weights: Weights | None = None,
    progress: bool = True,
) -> Choice:
    """Horn's (1965) rule: keep eigenvalues until one fails to beat those of pure noise.

    The bar is the `quantile` over `draws` sets of noise. `kind="factors"` compares matrices with
    squared multiple correlations on the diagonal. Complete Pearson data use Wishart draws, which
    need no rows. Otherwise each column is shuffled and the same `method`, `missing` and
    `weights` applied. From 60 columns on, shuffles that allow it get a quicker estimate, with the
    same errors to within 1%.

    >>> from pcafa import datasets
    >>> parallel_analysis(datasets.load("questionnaire"), missing="listwise").k
    5
    """
    spectrum = decompose(data, True, missing, method, weights)
    return ParallelAnalysis(spectrum, draws, rng, progress).choice(kind, quantile)


class ParallelAnalysis:
    """Both kinds of parallel analysis of one table, which share their costly shuffles."""

    def __init__(
        self, spectrum: Spectrum, draws: int = 100, rng: Seed = 0, progress: bool = True
    ) -> None:
        self.spectrum, self.progress = spectrum, progress
        self.draws, self.random = check_count("draws", draws), generator(rng)

    def choice(self, kind: str = "components", quantile: float = 0.95) -> Choice:
        check_choice("kind", kind, KINDS)
        quantile, reduced = check_share("quantile", quantile), kind == "factors"
        correlation, values = self.spectrum.correlation, self.spectrum.eigen.values
        n = correlation.required_n("Parallel analysis")
        if reduced:
            self.spectrum.require_correlations()
            self.spectrum.require_partials("Parallel analysis of factors")
            values = noise.eigenvalues(correlation.moments.correlation, reduced=True)
        if correlation.is_plain:
            source, chance = "draws of noise", self._wishart(n, len(values), reduced)
        else:
            source, chance = "shuffles of the columns", self._shuffles[int(reduced)]
        cuts = np.quantile(chance, quantile, axis=0)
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
        correlation, units, chance = self.spectrum.correlation, self.spectrum.units, []
        scores = _firm_normal_scores(correlation)
        for _ in tracked(range(self.draws), "Parallel analysis", self.progress):
            rows = noise.shuffled(
                correlation.sample.rows if scores is None else scores, self.random
            )
            try:
                matrix = _of_noise(rows, correlation) if scores is None else _one_step(rows)
            except InputError as error:  # by chance, a rare value missed every row of some pair
                failure = error
                continue
            plain = noise.eigenvalues(matrix * np.outer(units, units), reduced=False)
            reducible = self.spectrum.has_inverse
            chance.append([plain, noise.eigenvalues(matrix, reduced=True) if reducible else plain])
        if len(chance) < self.draws / 2:
            raise InputError("Most shuffles of the columns could not be analysed. ", *failure.parts)
        return np.swapaxes(chance, 0, 1)


def _has_few_gaps_among_many(rows: Array) -> bool:
    (n, p), gaps = rows.shape, np.isnan(rows).mean(axis=0)
    return bool(p >= MANY_COLUMNS and n >= 4 * p and gaps.max() <= 0.1 and gaps.mean() <= 0.03)


def _firm_normal_scores(like: Correlation) -> Array | None:
    """For many well-answered items, the values whose products give the polychorics of noise."""
    if not like.estimator.is_ordinal or like.sample.is_weighted or len(like.names) < MANY_COLUMNS:
        return None
    from pcafa.numerics.polychoric import normal_scores  # SciPy is slow to import

    scores = np.column_stack([normal_scores(column) for column in like.sample.rows.T])
    information = np.nanmean(scores**2, axis=0)
    return scores / information if like.moments.n * information.min() ** 2 >= FIRM else None


def _one_step(scores: Array) -> Array:
    """One step of Fisher scoring from 0, which is as far as a correlation of noise needs to go."""
    filled = np.nan_to_num(scores)
    counts = incomplete.pair_counts(scores) if np.isnan(scores).any() else len(scores)
    matrix = np.asarray(filled.T @ filled / counts)
    np.fill_diagonal(matrix, 1)
    return matrix


def _of_noise(rows: Array, like: Correlation) -> Array:
    """The estimate for shuffled rows, which need only show how large its errors are."""
    shuffle = like.sample.with_rows(rows)  # each weight stays with its row
    if shuffle.missing == "em":
        # With few gaps among many columns, the errors of EM are all but those of pairwise.
        if not _has_few_gaps_among_many(rows):
            found = em(Observed(incomplete.standardise(rows)[0]), settled=1e-4, most_steps=60)
            if found.converged:  # a shuffle can lose what made the estimate firm
                return to_correlation(found.covariance)
        shuffle = replace(shuffle, missing="pairwise")
    return by_estimator(shuffle, like.method, like.continuity)[0].correlation
