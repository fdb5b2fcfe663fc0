"""How much would a solution change in another sample?"""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from pcafa.further.comparison import matching
from pcafa.methods.factors import Factors
from pcafa.methods.parallel import ParallelAnalysis
from pcafa.methods.rules import RULES, Panel
from pcafa.methods.solution import Solution
from pcafa.methods.spectrum import Spectrum, spectrum_of, unscaled, with_constants
from pcafa.numerics import Array
from pcafa.samples.correlation import of_sample
from pcafa.samples.sample import Sample
from pcafa.samples.table import Rows, check_shape
from pcafa.support.checks import check_count, check_share
from pcafa.support.choice import leading
from pcafa.support.errors import InputError, PcafaWarning
from pcafa.support.messages import Note
from pcafa.support.progress import tracked
from pcafa.support.randomness import Seed, generator
from pcafa.support.result import Display, Result


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Result):
    """Percentile intervals at the given `level`, from resampled rows.

    `eigenvalues` and `loadings` have the columns `estimate`, `low` and `high`; the loadings have a
    row for each variable and column. `chosen` has a row for each rule and a column for each k, and
    gives the share of the resamples in which that rule chose it.
    """

    eigenvalues: pd.DataFrame
    loadings: pd.DataFrame
    chosen: pd.DataFrame
    level: float
    draws: int
    notes: tuple[Note, ...]

    def _display(self) -> Display:
        title = (
            f"{100 * self.level:g}% intervals for the eigenvalues, from {self.draws:,} resamples"
        )
        how = "The second table is how often each rule chose each k. See also .loadings."
        return Display(title, [self.eigenvalues.head(10), self.chosen], [how, *self.notes])


def bootstrap(
    fit: Solution,
    rows: Rows,
    *,
    draws: int = 500,
    level: float = 0.95,
    rng: Seed = 0,
    progress: bool = True,
) -> Bootstrap:
    """Repeat the analysis behind `fit` on resamples of the rows that it was fitted to.

    Each resample gets the same estimator, method and rotation, and its columns are put in the
    order, and given the signs, of the fit. Resampling adds a second layer of noise, so it spreads
    the eigenvalues apart and the rules lean towards a larger k. An interval therefore shows how far
    the estimate moves, and covers the true eigenvalue only if that stands clear of its neighbours.

    >>> import pcafa
    >>> yacht = pcafa.datasets.load("yacht")
    >>> bootstrap(pcafa.pca(yacht, 2), yacht, draws=20).loadings.shape
    (14, 3)
    """
    if not isinstance(fit, Solution):
        raise InputError("bootstrap takes the result of pcafa.pca or pcafa.fa, and then its rows.")
    draws = check_count("draws", draws, least=2)
    level = check_share("level", level)
    original = fit.spectrum
    random = generator(rng)
    correlation = original.correlation
    target = fit.loadings.to_numpy()
    sample = correlation.sample.of_new(rows, correlation.names).kept()
    n = len(sample.table.frame)
    check_shape(n, len(sample.names))
    weights = correlation.sample.given_weights
    if weights is not None and len(weights) != n:
        raise InputError(f"The fit has weights for {len(weights):,} rows. Pass those rows.")
    sample = replace(sample, given_weights=weights)

    estimator = partial(of_sample, method=correlation.method, continuity=correlation.continuity)

    def analyse(drawn: Sample) -> Spectrum:
        return spectrum_of(estimator(drawn), True) if original.scale else unscaled(drawn, estimator)

    again = analyse(sample)
    matrix = with_constants(again).correlation.moments.correlation
    if not np.allclose(matrix, correlation.moments.correlation, atol=1e-6):
        raise InputError(
            "These rows do not give the correlations of the fit. Pass the rows that it came from."
        )
    # A rule that does not apply to the table, as to covariances, does not apply to a resample.
    rules = [name for name in RULES if RULES[name].is_resampled and _applies(name, again)]
    cuts = None
    if original.scale:
        choice = ParallelAnalysis(again, rng=random, progress=progress).choice()
        cuts = choice.table["cut_off"].to_numpy()
    eigenvalues = []
    loadings = []
    picks = []
    mishaps: Counter[str] = Counter()
    for _ in tracked(range(draws), "Bootstrap", progress):
        try:
            with warnings.catch_warnings(action="ignore", category=PcafaWarning):
                spectrum = analyse(sample.taken(random.integers(n, size=n)))
                spectrum.checked_k(fit.k)
                refit = fit.refit(with_constants(spectrum)).rotated_like(fit)
        except InputError as error:
            mishaps[f"could not be fitted and were left out ({error})"] += 1
            continue
        mishaps.update(_troubles(refit))
        pattern = refit.pattern
        order, signs = matching(pattern, target)
        loadings.append((pattern[:, order] * signs).ravel())
        eigenvalues.append(refit.spectrum.eigen.values)
        panel = Panel(spectrum, rng=random)
        picks.append({name: panel.ask(name).k for name in rules})
        if cuts is not None:
            picks[-1]["parallel_analysis"] = leading(spectrum.eigen.values > cuts)
    notes = tuple(
        Note("resamples", f"{count} resamples {what}.") for what, count in mishaps.items()
    )
    if len(loadings) < draws / 2:
        raise InputError(f"Too few rows to resample. {notes[0]}")
    cells = pd.MultiIndex.from_product([list(fit.loadings.index), list(fit.loadings.columns)])
    chosen = pd.DataFrame(picks).apply(lambda ks: ks.value_counts(normalize=True))
    return Bootstrap(
        _intervals(fit.eigenvalues, np.array(eigenvalues), level),
        _intervals(pd.Series(target.ravel(), cells), np.array(loadings), level),
        chosen.sort_index().fillna(0).T.rename_axis(columns="k"),
        level,
        len(loadings),
        notes,
    )


def _applies(rule: str, spectrum: Spectrum) -> bool:
    try:
        Panel(spectrum).ask(rule)
    except InputError:
        return False
    return True


def _troubles(fit: Solution) -> list[str]:
    stalled = fit.rotation is not None and not fit.rotation.converged
    heywood = isinstance(fit, Factors) and bool(fit.heywood)
    stalled |= isinstance(fit, Factors) and not fit.converged
    troubles = {"had a Heywood case": heywood, "did not converge": stalled}
    return [trouble for trouble, happened in troubles.items() if happened]


def _intervals(estimates: "pd.Series[float]", draws: Array, level: float) -> pd.DataFrame:
    low, high = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2], axis=0)
    return pd.DataFrame({"estimate": estimates, "low": low, "high": high})
