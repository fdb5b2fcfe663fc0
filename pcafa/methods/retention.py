"""How many components to keep: the rules that need only the eigenproblem.

Kaiser's (1960) keeps the eigenvalues above their mean, and explained variance adds them up to a
threshold. The formulas of the others come first. `rules.py` runs them side by side.
"""

from dataclasses import replace

import numpy as np

from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array, held_out, noise
from pcafa.support.choice import NOISE, Choice, above_cuts, by_k, leading, near_cut
from pcafa.support.errors import InputError
from pcafa.support.messages import Note
from pcafa.support.randomness import Seed, generator

BORDERLINE_SHARE = 0.01
FIRST_TRIED = 30
LEAST_ROWS = 5
CLOSE = 0.001  # of the least error


def communalities_by_k(loadings: Array) -> Array:
    """Column k has the share of each variable that k components hold (Gniazdowski, 2021)."""
    return np.cumsum(loadings**2, axis=1)


def stick_pieces(p: int) -> Array:
    """The expected lengths, longest first, of a unit stick broken at random into p pieces."""
    return np.cumsum(1 / np.arange(p, 0, -1))[::-1] / p


def mean_squared_partials(matrix: Array, loadings: Array) -> Array:
    """What is left of the correlations once 0, 1, 2, ... components are removed (Velicer, 1976)."""
    p = len(matrix)
    left = matrix.copy()
    averages = []
    for column in loadings.T[: p - 1]:
        variances = np.diag(left)
        if variances.min() < NOISE:  # a variable is used up, and has no partial correlations
            break
        sum_of_squares = (1 / variances) @ (left * left) @ (1 / variances)
        averages.append((sum_of_squares - p) / (p * (p - 1)))  # without the diagonal
        left -= np.outer(column, column)
    return np.array(averages)


def by_min_communality(spectrum: Spectrum, threshold: float = 0.51) -> Choice:
    names = spectrum.correlation.names
    rank = spectrum.eigen.rank
    held = communalities_by_k(spectrum.eigen.loadings / spectrum.units[:, None])
    lowest = held.min(axis=0)
    first_lowest = np.argmax(held <= lowest + NOISE, axis=0)
    weakest = [
        names[i] if low < 1 - NOISE else None for i, low in zip(first_lowest, lowest, strict=True)
    ]
    beyond_rank = len(names) - rank
    minimum = np.pad(lowest, (0, beyond_rank), mode="edge")
    table = by_k(
        explained=spectrum.shares,
        minimum=minimum,
        average=np.pad(held.mean(axis=0), (0, beyond_rank), mode="edge"),
        weakest=np.fromiter(weakest + [None] * beyond_rank, dtype=object),
    )
    k = _first_to_reach(lowest, threshold)
    notes = [
        *spectrum.closeness(k - 1),  # had these two come in the other order, k - 1 might have done
        *spectrum.closeness(k),
        *_near_threshold("the weakest communality", lowest, k, threshold),
    ]
    rule = f"the fewest that hold {100 * threshold:g}% of every variable"
    return Choice(k, rule, table, threshold, tuple(notes))


def by_kaiser(spectrum: Spectrum) -> Choice:
    values = spectrum.eigen.values
    cut = spectrum.total_variance / len(values)
    k = leading(values >= cut * (1 - NOISE))
    notes = near_cut(values, np.full(len(values), cut), k)
    if spectrum.is_wide:
        notes.append(
            Note(
                "unsuited",
                "With more columns than rows, even the eigenvalues of noise are mostly above the "
                "cut-off, so this rule says little.",
            )
        )
    rule = f"the eigenvalues of {cut:.4g} or more"
    return Choice(k, rule, by_k(eigenvalue=values), cut, tuple(notes))


def by_explained_variance(spectrum: Spectrum, threshold: float = 0.8) -> Choice:
    cumulative = np.cumsum(spectrum.shares)
    k = _first_to_reach(cumulative[: spectrum.eigen.rank], threshold)
    notes = [*spectrum.closeness(k), *_near_threshold("the share", cumulative, k, threshold)]
    table = by_k(eigenvalue=spectrum.eigen.values, explained=spectrum.shares, cumulative=cumulative)
    rule = f"the fewest that hold {100 * threshold:g}% of the total variance"
    return Choice(k, rule, table, threshold, tuple(notes))


def by_half_the_variables(spectrum: Spectrum) -> Choice:
    k = min(len(spectrum.correlation.names) // 2, spectrum.eigen.rank)
    table = by_k(eigenvalue=spectrum.eigen.values)
    return Choice(k, "at most half the variables", table, notes=tuple(spectrum.closeness(k)))


def by_broken_stick(spectrum: Spectrum) -> Choice:
    values = spectrum.eigen.values
    count = max(spectrum.eigen.rank, 2) if spectrum.is_wide else len(values)
    pieces = np.pad(stick_pieces(count), (0, len(values) - count)) * values.sum()
    return above_cuts(values, pieces, "the eigenvalues that beat the broken stick")


def by_empirical_kaiser(spectrum: Spectrum) -> Choice:
    spectrum.require_correlations()
    correlation = spectrum.correlation
    values = spectrum.eigen.values
    n = correlation.required_n("The empirical Kaiser criterion")
    p = len(values)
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
    matrix = spectrum.correlation.moments.correlation
    averages = mean_squared_partials(matrix, spectrum.eigen.loadings)
    table = by_k(0, mean_squared_partial=averages)
    k = int(np.argmin(averages))
    rule = "the smallest average partial correlation"
    return Choice(k, rule, table, notes=tuple(spectrum.closeness(k)))


def by_cross_validation(spectrum: Spectrum, rng: Seed = 0) -> Choice:
    correlation = spectrum.correlation
    eigen = spectrum.eigen
    n = correlation.required_n("Cross-validation")
    p = len(correlation.names)
    if not correlation.estimator.is_covariance or correlation.estimator.is_noisy:
        raise InputError("Cross-validation predicts values, so it needs Pearson correlations.")
    if n < max(LEAST_ROWS, eigen.rank + 1):
        raise InputError(
            f"Cross-validation needs {max(LEAST_ROWS, eigen.rank + 1):,} complete rows here, and "
            f"can count on {n:,}."
        )
    values = eigen.values[: eigen.rank]
    parts = held_out.folds(values, n, generator(rng).spawn(1)[0])  # leaves other rules' draws alone
    most = min(eigen.rank, p - 1, n - 1 - max(map(len, parts)))
    tried = FIRST_TRIED
    while True:
        errors = held_out.cell_errors(values, eigen.vectors, parts, min(tried, most))
        errors /= errors[0]
        k = int(np.argmax(errors <= errors.min() + NOISE))
        if tried >= most or 2 * k <= tried:
            break
        tried *= 3
    table = by_k(0, prediction_error=errors)
    notes = []
    if k and 0 < errors[k - 1] - errors[k] < CLOSE * errors[k]:
        notes.append(Note("borderline", f"Borderline: k = {k - 1} predicts almost as well."))
    if spectrum.is_wide and k > most / 2:
        notes.append(
            Note(
                "unsuited",
                "Most of the components improve the predictions, so the table is not a few "
                "components and independent noise. This k is for predicting, not for naming.",
            )
        )
    return Choice(k, "the number that best predicts held-out cells", table, notes=tuple(notes))


def _first_to_reach(rising: Array, threshold: float) -> int:
    return min(leading(rising < threshold - NOISE) + 1, len(rising))


def _near_threshold(quantity: str, rising: Array, k: int, threshold: float) -> list[Note]:
    return [
        Note(
            "borderline",
            f"Borderline: at k = {i + 1} {quantity} is {rising[i]:.2%}, within one point of the "
            "threshold. A small change in the data could change k.",
        )
        for i in range(max(k - 2, 0), k)
        if abs(rising[i] - threshold) < BORDERLINE_SHARE and rising[i] < 1 - NOISE
    ]
