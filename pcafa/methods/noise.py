"""Rules for k that ask how much of the structure chance alone could explain."""

from dataclasses import replace

import numpy as np

from pcafa.methods.spectrum import Spectrum, decompose
from pcafa.numerics import noise
from pcafa.samples.correlation import Data
from pcafa.support.choice import (
    NOISE,
    Choice,
    above_cuts,
    by_k,
)
from pcafa.support.messages import Note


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


def by_broken_stick(spectrum: Spectrum) -> Choice:
    values = spectrum.eigen.values
    count = max(spectrum.eigen.rank, 2) if spectrum.is_wide else len(values)
    pieces = np.pad(noise.broken_stick(count), (0, len(values) - count)) * values.sum()
    return above_cuts(values, pieces, "the eigenvalues that beat the broken stick")


def by_empirical_kaiser(spectrum: Spectrum) -> Choice:
    spectrum.require_correlations()
    correlation, values = spectrum.correlation, spectrum.eigen.values
    n, p = correlation.required_n("The empirical Kaiser criterion"), len(values)
    rows = noise.effective_rows(correlation.pair_counts) if correlation.has_gaps else n
    columns_left = np.arange(p, 0, -1)
    if spectrum.is_wide:  # each component uses up one of the few rows as well as a column
        edges = noise.largest(columns_left, np.maximum(rows - 1 - np.arange(p), 1))
    else:
        edges = noise.largest(p, rows)
    floor = 1 + (noise.lift_by_emptiest(correlation.pair_counts) if correlation.has_gaps else 0)
    cuts = np.maximum(edges * np.cumsum(values[::-1])[::-1] / columns_left, floor)
    choice = above_cuts(values, cuts, "the eigenvalues that pass the empirical Kaiser criterion")
    if correlation.estimator.is_noisy:
        caution = f"It allows too little for the error of {correlation.method} correlations."
        return replace(choice, notes=(*choice.notes, Note("unsuited", caution)))
    return choice


def by_velicer_map(spectrum: Spectrum) -> Choice:
    spectrum.require_correlations()
    left, averages = spectrum.correlation.moments.correlation.copy(), []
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
