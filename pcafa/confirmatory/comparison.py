"""Is a simpler model significantly worse than one that contains it?"""

from dataclasses import dataclass, replace
from math import isnan

import numpy as np
import pandas as pd

from pcafa.confirmatory.estimation import Estimates, estimate
from pcafa.confirmatory.numerics import descent
from pcafa.confirmatory.numerics.normal import Complete
from pcafa.confirmatory.numerics.paths import Tangents
from pcafa.confirmatory.numerics.with_gaps import WithGaps
from pcafa.confirmatory.testing import effective_count
from pcafa.numerics import Array
from pcafa.support.errors import InputError
from pcafa.support.messages import Note
from pcafa.support.result import Display, Result, p_value
from pcafa.support.statistic import Statistic, withheld

# The usual scale is a difference of two estimates, and can come out near zero or below it.
UNSTABLE = 3


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """Two models of the same data. `table` has the fit of each, as "this" and "other".

    If one is a special case of the other, `chi_square`, `df` and `pvalue` test whether it is worse.
    Otherwise the statistic is NaN, and only the AIC and BIC can choose. Adjusted chi-squares cannot
    be subtracted: mlr uses Satorra and Bentler's scaled difference, and wlsmv Satorra's scaled and
    shifted one, as lavaan's `lavTestLRT` does.
    """

    table: pd.DataFrame
    chi_square: float
    df: int
    pvalue: float
    notes: tuple[Note, ...]

    def _display(self) -> Display:
        remarks = []
        if not isnan(self.chi_square):
            simpler, fuller = (
                ("This model", "the other")
                if self.table["df"].idxmax() == "this"
                else ("The other model", "this one")
            )
            remarks.append(
                f"{simpler} is a special case of {fuller}. Its extra constraints cost a "
                f"chi-square of {self.chi_square:z,.2f} on {self.df} df, {p_value(self.pvalue)}."
            )
        table = self.table.dropna(axis="columns", how="all")
        return Display("Two confirmatory models", [table], [*remarks, *self.notes])


def _places(fit: Estimates, like: Estimates) -> list[int]:
    return [fit.tables[0].items.index(item) for item in like.tables[0].items]


def check_same_data(first: Estimates, second: Estimates) -> None:
    if odd := set(first.tables[0].items) ^ set(second.tables[0].items):
        raise InputError(
            f"Models can be compared only on the same items, and '{min(map(str, odd))}' is in one "
            "of them. To take an item off its factor, keep it with a loading of 0*."
        )
    (ours,) = first.samples
    (theirs,) = second.samples
    places = _places(second, first)
    if (
        ours.n != theirs.n
        or not np.allclose(
            descent.balanced(ours.covariance)[0],
            descent.balanced(theirs.covariance)[0][np.ix_(places, places)],
            0,
            1e-6,
        )
        or not np.allclose(
            ours.covariance.diagonal(), theirs.covariance.diagonal()[places], 1e-6, 0
        )
    ):
        raise InputError(
            "The two models were fitted to different rows, so they cannot be compared."
        )


def _is_nested(simple: Estimates, full: Estimates) -> bool:
    """Whether the full model can reproduce exactly the covariances that the simple one implies."""
    places = _places(simple, full)
    (sample,) = full.samples
    (table,) = full.tables
    covariance = simple.point.parts[0].implied.covariance[np.ix_(places, places)]
    exact = Complete(sample.n, sample.mean, covariance, sample.has_means)
    group = replace(full.groups[0], sample=exact)
    if start := descent.evaluate([group], full.point.unknowns):
        units = 1 / np.sqrt(start.expected.diagonal() / sample.n)
        if descent.descend([group], start, units)[0].value - exact.least_misfit < 1e-7 * sample.n:
            return True
    try:
        return estimate([table], [exact], is_robust=False).statistic < 1e-7 * sample.n
    except InputError:
        return False


def _moves(fit: Estimates, like: Estimates, skip: int) -> Array:
    """The derivatives of all the moments. With a `skip` of 1, those of the correlations alone."""
    places = _places(fit, like)
    blocks = []
    for (group, _, _, tangents), sample in zip(fit.point.parts, like.samples, strict=True):
        spread = np.sqrt(sample.covariance.diagonal())[:, None]
        ordered = Tangents(*(part[places] / spread for part in tangents))
        blocks += [
            ordered.of_pairs(*np.triu_indices(len(places), skip)) @ group.sharing,
            ordered.shift[: len(places) * sample.has_means] @ group.sharing,
        ]
    return np.vstack(blocks)


def _kept_directions(simple: Estimates, full: Estimates, skip: int) -> Array:
    """The changes in the full model's unknowns that the simple model allows, as columns."""
    moves = _moves(full, full, skip)
    lengths = np.maximum(np.linalg.norm(moves, axis=0), 1e-100)
    found = np.linalg.lstsq(moves / lengths, _moves(simple, full, skip))[0]
    return np.asarray(found / np.where(lengths > 1e-100, lengths, np.inf)[:, None])


def difference(simple: Estimates, full: Estimates) -> Statistic:
    """The test of a simple model, which must be nested in the full one."""
    if not (simple.converged and full.converged):
        return withheld("a fit did not converge.")
    df = simple.df - full.df
    value = simple.statistic - full.statistic
    if df <= 0:
        return withheld("the models have the same degrees of freedom.")
    if value < -1e-4:
        return withheld("the fuller model fits worse, so its estimates are only a local optimum.")
    value = max(value, 0)
    sample = full.samples[0]
    notes = tuple[Note, ...]()
    if simple.is_robust and isinstance(sample, Complete | WithGaps):
        scale = (effective_count(full) - effective_count(simple)) / df
        kept = _kept_directions(simple, full, 0)
        information, variability = (
            kept.T @ matrix @ kept for matrix in (full.information, full.point.variability)
        )
        sound = (effective_count(full) - np.vdot(descent.inverse(information), variability)) / df
        if scale < sound / UNSTABLE:
            text = f"Satorra's scale, {sound:.2g}, replaces the usual one, an unsound {scale:.2g}."
            scale = float(sound)
            notes = (Note("test", text),)
        value /= float(scale)
    elif simple.is_robust:
        from pcafa.confirmatory.numerics.ratings import Ordinal
        from pcafa.numerics import ordinal

        assert isinstance(sample, Ordinal)
        moves = sample.moves(full.point.parts[0].tangents) @ full.groups[0].sharing
        by_full = ordinal.unabsorbed(moves, sample.root)
        by_simple = ordinal.unabsorbed(moves @ _kept_directions(simple, full, 1), sample.root)
        value = ordinal.adjusted(value, df, by_simple - by_full)
    return Statistic(value, df, notes)


def nested_test(first: Estimates, second: Estimates) -> Statistic:
    full, simple = sorted((first, second), key=lambda fit: fit.df)
    if full.df < simple.df and full.converged and simple.converged and not _is_nested(simple, full):
        return withheld("neither model is a special case of the other.")
    return difference(simple, full)
