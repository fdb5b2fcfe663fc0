"""Rules for the number of components to keep, each from the eigenproblem alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.core import Array, Mask
from pcafa.inputs.correlation import Data
from pcafa.inputs.spectrum import BORDERLINE, TIED, Spectrum, decompose
from pcafa.support.errors import check_share
from pcafa.support.result import Display, Result

NOISE = 1e-10  # so that a value which equals its threshold counts as reaching it
BORDERLINE_SHARE = 0.01


@dataclass(frozen=True, repr=False, eq=False)
class Choice(Result):
    """One rule's answer.

    `k` is the number to keep, and `table` the evidence, with one row for each possible k.
    `threshold` is the rule's cut-off, if it has a single one. `notes` says when the answer hangs
    on tied or borderline values, and is empty otherwise.
    """

    k: int
    rule: str
    table: pd.DataFrame
    threshold: float | None = None
    notes: tuple[str, ...] = ()

    def _display(self) -> Display:
        return Display(f"k = {self.k}: {self.rule}", [self.table], list(self.notes))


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
    names, rank = spectrum.sample.names, spectrum.eigen.rank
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
            "With more columns than rows, even the eigenvalues of noise are mostly above the "
            "cut-off, so this rule says little."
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
    k = min(len(spectrum.sample.names) // 2, spectrum.eigen.rank)
    table = by_k(eigenvalue=spectrum.eigen.values)
    return Choice(k, "at most half the variables", table, notes=tuple(spectrum.closeness(k)))


def by_k(**columns: Array) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="k"))


def leading(passes: Mask) -> int:
    """How many pass before the first that fails."""
    return int(np.cumprod(passes).sum())


def near_cut(values: Array, cuts: Array, k: int) -> list[str]:
    """Notes on the last eigenvalue kept and the first dropped, if either is close to its cut."""
    notes = []
    for i in range(max(k - 1, 0), min(k + 1, len(values))):
        gap = abs(values[i] - cuts[i])
        if gap <= BORDERLINE * abs(cuts[i]):
            verdict = "tied with" if gap <= TIED * abs(cuts[i]) else "close to"
            notes.append(
                f"Borderline: eigenvalue {i + 1} is {values[i]:.5g}, {verdict} the cut-off of "
                f"{cuts[i]:.4g}. A small change in the data could change k."
            )
    return notes


def _first_to_reach(rising: Array, threshold: float) -> int:
    return min(leading(rising < threshold - NOISE) + 1, len(rising))


def _near_threshold(quantity: str, rising: Array, k: int, threshold: float) -> list[str]:
    return [
        f"Borderline: at k = {i + 1} {quantity} is {rising[i]:.2%}, within one point of the "
        "threshold. A small change in the data could change k."
        for i in range(max(k - 2, 0), k)
        if abs(rising[i] - threshold) < BORDERLINE_SHARE and rising[i] < 1 - NOISE
    ]
