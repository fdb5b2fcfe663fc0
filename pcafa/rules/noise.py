"""Rules for k that ask how much of the structure chance alone could explain."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from pcafa.core import Array, noise
from pcafa.inputs.correlation import Data
from pcafa.inputs.estimators import shuffled_correlation
from pcafa.inputs.spectrum import Spectrum, decompose
from pcafa.rules.variance import NOISE, Choice, by_k, leading, near_cut
from pcafa.support.errors import InputError, check_choice, check_count, check_share
from pcafa.support.progress import tracked
from pcafa.support.randomness import Seed, generator

KINDS = ("components", "factors")
NOISIER_THAN_PEARSON = ("polychoric", "mcd")


def broken_stick(data: Data, *, scale: bool = True, missing: str | None = None) -> Choice:
    """Keep components while each holds more than the matching piece of a randomly broken stick.

    The j-th longest of p pieces is on average (1/j + ... + 1/p) / p of the whole. With more
    columns than rows, there are only as many pieces as positive eigenvalues.

    >>> from pcafa import datasets
    >>> broken_stick(datasets.load("houses")).k
    3
    """
    return by_broken_stick(decompose(data, scale, missing))


def empirical_kaiser(data: Data, *, missing: str | None = None) -> Choice:
    """Kaiser's rule with an allowance for sampling error (Braeken and van Assen, 2017).

    The cut-off for eigenvalue j is (1 + sqrt(p / n))^2 times the mean of eigenvalues j to p, and
    never less than 1. With gaps, n is the harmonic mean of the rows that each pair shares, and a
    column that is much emptier than the others raises that floor. With more columns than rows, p
    and n both fall by one for each component that is kept.

    >>> from pcafa import datasets
    >>> empirical_kaiser(datasets.load("houses")).k
    3
    """
    return by_empirical_kaiser(decompose(data, missing=missing))


def velicer_map(data: Data, *, missing: str | None = None) -> Choice:
    """Velicer's (1976) minimum average partial: the k that leaves the least correlation behind.

    The table starts at k = 0 and gives the mean squared partial correlation once k components are
    removed. R: `map` of `psych::VSS`.

    >>> from pcafa import datasets
    >>> velicer_map(datasets.load("questionnaire"), missing="listwise").k
    5
    """
    return by_velicer_map(decompose(data, missing=missing))


def parallel_analysis(
    data: Data,
    *,
    draws: int = 100,
    rng: Seed = 0,
    kind: str = "components",
    quantile: float = 0.95,
    method: str = "pearson",
    missing: str | None = None,
    progress: bool = True,
) -> Choice:
    """Horn's (1965) rule: keep eigenvalues until one fails to beat those of pure noise.

    The bar is the `quantile` over `draws` sets of noise. `kind="factors"` compares matrices with
    squared multiple correlations on the diagonal. Complete Pearson data use Wishart draws, which
    need no rows. Otherwise each column is shuffled and the same `method` and `missing` applied.

    >>> from pcafa import datasets
    >>> parallel_analysis(datasets.load("questionnaire"), missing="listwise").k
    5
    """
    spectrum = decompose(data, missing=missing, method=method)
    return ParallelAnalysis(spectrum, draws, rng, progress).choice(kind, quantile)


def _above(values: Array, cuts: Array, rule: str) -> Choice:
    k = leading(values > cuts + NOISE * np.abs(cuts))
    return Choice(
        k, rule, by_k(eigenvalue=values, cut_off=cuts), None, tuple(near_cut(values, cuts, k))
    )


def _require_correlations(spectrum: Spectrum) -> None:
    if not spectrum.scale:
        raise InputError("This rule is defined for correlations, and scale=False was given.")


def by_broken_stick(spectrum: Spectrum) -> Choice:
    values = spectrum.eigen.values
    count = max(spectrum.eigen.rank, 2) if spectrum.is_wide else len(values)
    pieces = np.pad(noise.broken_stick(count), (0, len(values) - count)) * values.sum()
    return _above(values, pieces, "the eigenvalues that beat the broken stick")


def by_empirical_kaiser(spectrum: Spectrum) -> Choice:
    _require_correlations(spectrum)
    sample, values = spectrum.sample, spectrum.eigen.values
    n, p = sample.required_n("The empirical Kaiser criterion"), len(values)
    rows = noise.effective_rows(sample.pair_counts) if sample.has_gaps else n
    columns_left = np.arange(p, 0, -1)
    if spectrum.is_wide:  # each component uses up one of the few rows as well as a column
        edges = noise.largest(columns_left, np.maximum(rows - 1 - np.arange(p), 1))
    else:
        edges = noise.largest(p, rows)
    floor = 1 + (noise.lift_by_emptiest(sample.pair_counts) if sample.has_gaps else 0)
    cuts = np.maximum(edges * np.cumsum(values[::-1])[::-1] / columns_left, floor)
    choice = _above(values, cuts, "the eigenvalues that pass the empirical Kaiser criterion")
    if sample.method in NOISIER_THAN_PEARSON:
        caution = f"It allows too little for the error of {sample.method} correlations."
        return replace(choice, notes=(*choice.notes, caution))
    return choice


def by_velicer_map(spectrum: Spectrum) -> Choice:
    _require_correlations(spectrum)
    left, averages = spectrum.sample.moments.correlation.copy(), []
    p = len(left)
    for column in spectrum.eigen.loadings.T[: p - 1]:
        variances = np.diag(left)
        if variances.min() < NOISE:  # a variable is used up, and has no partial correlations
            break
        averages.append(((1 / variances) @ (left * left) @ (1 / variances) - p) / (p * (p - 1)))
        left -= np.outer(column, column)
    table = by_k(mean_squared_partial=np.array(averages))
    table.index -= 1
    k = int(np.argmin(averages))
    rule = "the smallest average partial correlation"
    return Choice(k, rule, table, notes=tuple(spectrum.closeness(k)))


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
        _require_correlations(self.spectrum)
        sample, values = self.spectrum.sample, self.spectrum.eigen.values
        n = sample.required_n("Parallel analysis")
        if reduced:
            self.spectrum.require_partials("Parallel analysis of factors")
            values = noise.eigenvalues(sample.moments.correlation, reduced=True)
        if sample.is_complete_pearson:
            source, chance = "draws of noise", self._wishart(n, len(values), reduced)
        else:
            source, chance = "shuffles of the columns", self._shuffles[int(reduced)]
        cuts = np.quantile(chance, quantile, axis=0)
        if reduced:
            cuts = np.maximum(cuts, 0)  # a factor cannot have a negative variance
        rule = f"the {kind} that beat {100 * quantile:g}% of {len(chance):,} {source}"
        return _above(values, cuts, rule)

    def _wishart(self, n: int, p: int, reduced: bool) -> Array:
        batch = max(1, 2**17 // p**2)
        sizes = [min(batch, self.draws - start) for start in range(0, self.draws, batch)]
        batches = tracked(sizes, "Parallel analysis", self.progress)
        return np.vstack(
            [
                noise.wishart_eigenvalues(n, p, size, self.random, reduced=reduced)
                for size in batches
            ]
        )

    @cached_property
    def _shuffles(self) -> Array:
        """The plain and the reduced eigenvalues of each shuffle, 2 x draws x p."""
        sample, chance = self.spectrum.sample, []
        assert sample.rows is not None
        method = "em" if sample.missing == "em" else sample.method
        for _ in tracked(range(self.draws), "Parallel analysis", self.progress):
            rows = noise.shuffled(sample.rows, self.random)
            try:
                matrix = shuffled_correlation(rows, sample.names, method, sample.continuity)
            except InputError as error:  # by chance, a rare value missed every row of some pair
                failure = error
                continue
            plain = noise.eigenvalues(matrix, reduced=False)
            reducible = self.spectrum.has_inverse
            chance.append([plain, noise.eigenvalues(matrix, reduced=True) if reducible else plain])
        if len(chance) < self.draws / 2:
            raise InputError(f"Most shuffles of the columns could not be analysed. {failure}")
        return np.swapaxes(chance, 0, 1)
