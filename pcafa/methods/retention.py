"""Rules for the number of components to keep, each from the eigenproblem alone."""

import numpy as np
import pandas as pd

from pcafa.methods.spectrum import Spectrum, decompose
from pcafa.numerics import Array
from pcafa.samples.correlation import Data
from pcafa.support.checks import check_share
from pcafa.support.choice import NOISE, Choice, by_k, leading, near_cut
from pcafa.support.messages import Note

BORDERLINE_SHARE = 0.01


def min_communality(
    data: Data, threshold: float = 0.51, *, scale: bool = True, missing: str | None = None
) -> Choice:
    """The fewest components that hold at least `threshold` of the variance of every variable.

    With loadings L, the communality of variable i is L[i, 1]^2 + ... + L[i, k]^2. This is the
    algorithm of Gniazdowski (2021), Table 25. For each k the table gives the share `explained` by
    component k, the `minimum` and `average` communality, and the `weakest` variable, which is
    None once every variable is fully represented.

    >>> from pcafa import datasets
    >>> choice = min_communality(datasets.load("houses"))
    >>> choice.k, choice.table.loc[3, "weakest"]
    (4, 'age')
    """
    threshold = check_share("threshold", threshold)
    return by_min_communality(decompose(data, scale, missing), threshold)


def kaiser(data: Data, *, scale: bool = True, missing: str | None = None) -> Choice:
    """Keep the eigenvalues of 1 or more; with `scale=False`, those of the mean or more.

    >>> from pcafa import datasets
    >>> kaiser(datasets.load("houses")).k
    3
    """
    return by_kaiser(decompose(data, scale, missing))


def explained_variance(
    data: Data, threshold: float = 0.8, *, scale: bool = True, missing: str | None = None
) -> Choice:
    """The fewest components that hold at least `threshold` of the total variance.

    >>> from pcafa import datasets
    >>> explained_variance(datasets.load("houses"), 0.9).k
    4
    """
    threshold = check_share("threshold", threshold)
    return by_explained_variance(decompose(data, scale, missing), threshold)


def half_the_variables(data: Data, *, scale: bool = True, missing: str | None = None) -> Choice:
    """Keep p / 2 components, rounded down: a ceiling rather than an estimate.

    >>> from pcafa import datasets
    >>> half_the_variables(datasets.load("houses")).k
    4
    """
    return by_half_the_variables(decompose(data, scale, missing))


def by_min_communality(spectrum: Spectrum, threshold: float = 0.51) -> Choice:
    names, rank = spectrum.correlation.names, spectrum.eigen.rank
    held = np.cumsum((spectrum.eigen.loadings / spectrum.units[:, None]) ** 2, axis=1)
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
    )
    table["weakest"] = pd.Series(weakest + [None] * beyond_rank, table.index, dtype=object)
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
    cut = float(np.mean(spectrum.units**2))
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
