"""A test statistic with its degrees of freedom, from which its p-values follow."""

from math import isnan, nan, sqrt
from typing import NamedTuple

from pcafa.support.messages import Note, Part
from pcafa.support.result import p_value


class Statistic(NamedTuple):
    """NaN if it is withheld. The notes say why, or how it was found.

    `inflation` is how many times too high it runs with so few rows, where that matters.
    """

    value: float
    df: int
    notes: tuple[Note, ...] = ()
    inflation: float = 1.0
    log_likelihood: float = nan

    @property
    def pvalue(self) -> float:
        return _upper_tail(self.value, self.df)

    @property
    def pvalue_corrected(self) -> float:
        return _upper_tail(self.value / self.inflation, self.df)


def _upper_tail(value: float, df: int) -> float:
    from scipy.special import chdtrc  # SciPy is slow to import

    return nan if isnan(value) or not df else float(chdtrc(df, max(value, 0)))


def with_few_rows(test: Statistic, inflation: float, harmless_shift: float) -> Statistic:
    """Corrected, if the bias is `harmless_shift` standard deviations or more."""
    if isnan(inflation):
        note = Note("test", "The test cannot be trusted: the rows are too few to correct it.")
        return test._replace(inflation=nan, notes=(*test.notes, note))
    if (inflation - 1) * sqrt(test.df / 2) < harmless_shift:
        return test
    test = test._replace(inflation=inflation)
    note = Note(
        "test",
        f"With so few rows for so many columns, the chi-square runs about {inflation:.3f} times "
        f"too high. Go by the corrected p-value: {p_value(test.pvalue_corrected)}.",
    )
    return test._replace(notes=(*test.notes, note))


def withheld(*reason: Part) -> Statistic:
    return Statistic(nan, 0, (Note("test", "No test is given: ", *reason),))
