"""How much of the variance of a sum of items is signal?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcafa.core import Array
from pcafa.correlations import Data
from pcafa.errors import InputError, PcafaWarning, check_count, quoted, warn
from pcafa.factors import factor
from pcafa.result import Display, Result
from pcafa.spectrum import decompose
from pcafa.table import chosen


@dataclass(frozen=True, repr=False, eq=False)
class Reliability(Result):
    """Cronbach's `alpha` for the plain sum; `alpha_standardised` and `omega_total` for the sum of
    the standardised items. `alpha` is NaN for a matrix without deviations, and omega for two items.
    """

    alpha: float
    alpha_standardised: float
    omega_total: float
    notes: tuple[str, ...]

    def _display(self) -> Display:
        names = ("alpha", "alpha_standardised", "omega_total")
        table = pd.DataFrame({name: getattr(self, name) for name in names}, ["sum of the items"])
        return Display("Reliability", [table], list(self.notes))


def _alpha(covariance: Array) -> float:
    p = len(covariance)
    return float(p / (p - 1) * (1 - np.trace(covariance) / covariance.sum()))


def reliability(
    items: Data, k: int = 1, *, reverse: Sequence[Hashable] = (), missing: str | None = None
) -> Reliability:
    """Alpha and omega total for the sum of the items, with those in `reverse` scored backwards.

    Alpha is p / (p - 1) (1 - the sum of the variances / the variance of the sum). Omega total is
    1 - the sum of the uniquenesses / the sum of all correlations, from k minres factors.
    R: `psych::alpha`, and `omega.tot` of `psych::omega`.

    >>> from pcafa import datasets
    >>> items = datasets.load("questionnaire").dropna().filter(like="A")
    >>> round(reliability(items, reverse=["A1"]).alpha, 2)
    0.72
    """
    spectrum, k = decompose(items, missing=missing), check_count("k", k)
    names, moments = spectrum.sample.names, spectrum.sample.moments
    backwards = [reverse] if isinstance(reverse, str) else list(reverse)
    if unknown := [name for name in backwards if name not in names]:
        raise InputError(f"reverse names {quoted(unknown)}, which is not among the items.")
    signs = np.array([-1.0 if name in backwards else 1.0 for name in names])
    matrix = moments.correlation * np.outer(signs, signs)
    if matrix.sum() < 1e-10:
        raise InputError("The items cancel out, so their sum is constant. Name some in reverse=.")
    notes = list(spectrum.sample.notes)
    leading = spectrum.eigen.vectors[:, 0] * signs
    if against := chosen(names, leading * np.sign(leading.sum() or 1) < 0):
        message = f"{quoted(against)} runs against the other items. Should it be in reverse=?"
        notes.append(warn(message, PcafaWarning))
    omega = float("nan")
    if len(names) > 2:
        fit = factor(spectrum, k, "minres", [])
        omega, notes = float(1 - fit.uniquenesses.sum() / matrix.sum()), [*notes, *fit._notes]
    spread = moments.deviations / moments.deviations.max()
    return Reliability(
        _alpha(matrix * np.outer(spread, spread)), _alpha(matrix), omega, tuple(notes)
    )
