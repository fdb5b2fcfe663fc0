"""The paper's part of the ledger: the tolerances, and a test for each cause of a difference."""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from pcafa import datasets
from pcafa.datasets.files import printed_figures
from pcafa.numerics import Array, Mask
from pcafa.reproduction.paper_tables import (
    RETENTION_TABLES,
    other_tables,
    stalled_tables,
    weather_tables,
)
from pcafa.samples.correlation import Correlation

INPUT_ROUNDING = 0.0005  # Table 3 has three decimals
NOISE = 1e-12

TO_THE_DIGIT, WITHIN_ROUNDING = GRADES = ("to the digit", "within rounding")
ROUNDED_TWICE = "rounded twice: to one more digit, and then to the printed ones"
NO_WEAKEST = "no weakest variable: every communality is 1"
STOPPED_EARLY = "early stop: varimax that skips a turn unless the unnormalised loadings gain by it"
UNAVAILABLE = {
    "Table 2": "the weather rows are private",
    **dict.fromkeys(RETENTION_TABLES["crows"], "we have no copy of the crow data"),
}

Recipe = Callable[[Correlation], dict[str, Array]]


def _in_order(figures: pd.DataFrame, tables: dict[str, Array]) -> Array:
    """Our value for each printed figure, NaN where we have none."""
    values = np.full(len(figures), np.nan)
    sources = figures["table"].to_numpy()
    for name, table in tables.items():
        values[sources == name] = table.ravel()
    return values


def _with_reach(figures: pd.DataFrame, weather: Correlation, recipe: Recipe) -> tuple[Array, Array]:
    """Each figure by this recipe, and how far the rounding of Table 3 can move it.

    Each of the 21 correlations is moved up and down by half a unit of its last digit. The larger
    effect of each, added over the 21, is the worst case to first order.
    """
    matrix = weather.matrix.to_numpy()
    means, spread = weather.means.to_numpy(), weather.deviations.to_numpy()
    values = _in_order(figures, recipe(weather))
    reach = np.zeros(len(figures))
    for i, j in combinations(range(len(matrix)), 2):
        nudge = np.zeros_like(matrix)
        nudge[i, j] = nudge[j, i] = INPUT_ROUNDING
        moved = [
            recipe(Correlation(matrix + sign * nudge, means=means, deviations=spread))
            for sign in (1, -1)
        ]
        reach += np.max([np.abs(_in_order(figures, m) - values) for m in moved], axis=0)
    return values, np.nan_to_num(reach)


def recomputed(figures: pd.DataFrame, weather: Correlation) -> pd.DataFrame:
    """The figures, with our value, the value by stalled varimax, and the reach of each."""
    from_weather, reach = _with_reach(figures, weather, weather_tables)
    stalled, stalled_reach = _with_reach(figures, weather, stalled_tables)
    computed = np.where(np.isnan(from_weather), _in_order(figures, other_tables()), from_weather)
    return figures.assign(
        computed=computed, reach=reach, stalled=stalled, stalled_reach=stalled_reach
    )


def _printing(figures: pd.DataFrame) -> Array:
    """Half a unit of the last digit. The paper prints an exact 1 as "1" or "100%": that gets 0."""
    has_decimals = figures["printed"].str.contains(".", regex=False)
    return np.where(has_decimals, figures["unit"] / 2, 0)


def _agrees(figures: pd.DataFrame, ours: Array, allowance: Array) -> Mask:
    return np.asarray(np.abs(ours - figures["value"].to_numpy()) <= allowance + NOISE)


def _stopped_early(figures: pd.DataFrame) -> Mask:
    allowance = _printing(figures) + figures["stalled_reach"].to_numpy()
    return _agrees(figures, figures["stalled"].to_numpy(), allowance)


def _no_weakest(figures: pd.DataFrame) -> Mask:
    """The figure names one of the variables, in a column where our smallest communality is 1."""
    complete = (figures["row"] == "MinVar") & (figures["computed"] > 1 - NOISE)
    under_it = complete.groupby([figures["table"], figures["column"]]).transform("any")
    # These tables have as many columns as there are variables.
    variables = figures.groupby("table")["column"].transform("nunique")
    names_one = (figures["row"] == "NrMinVar") & figures["value"].between(1, variables)
    return np.asarray(under_it & names_one)


def _rounded_twice(figures: pd.DataFrame) -> Mask:
    values = figures["computed"].to_numpy()
    unit = figures["unit"].to_numpy()
    for step in (unit / 10, unit):
        values = np.floor(values / step + 0.5 + 1e-9) * step
    return (_printing(figures) > 0) & _agrees(figures, values, np.zeros(len(figures)))


CAUSES = {STOPPED_EARLY: _stopped_early, NO_WEAKEST: _no_weakest, ROUNDED_TWICE: _rounded_twice}


def judged(figures: pd.DataFrame) -> pd.DataFrame:
    """The ledger's rows for figures that have been `recomputed`."""
    table = figures["table"]
    computed = figures["computed"].to_numpy()
    printing = _printing(figures)
    tolerance = printing + figures["reach"].to_numpy()
    cause = np.select([applies(figures) for applies in CAUSES.values()], list(CAUSES), "")
    verdicts = {
        "input": (table == "Table 3").to_numpy(),
        "cannot be recomputed": table.isin(UNAVAILABLE).to_numpy(),
        "matches": _agrees(figures, computed, tolerance),
        "differs": cause != "",
    }
    verdict = np.select(list(verdicts.values()), list(verdicts), "unexplained")
    grade = np.where(_agrees(figures, computed, printing), TO_THE_DIGIT, WITHIN_ROUNDING)
    subjects = {name: data for data, names in RETENTION_TABLES.items() for name in names}
    return pd.DataFrame(
        {
            "source": "paper",
            "data": table.map(subjects).fillna("weather"),
            "table": table,
            "cell": figures["row"] + ", " + figures["column"],
            "printed": figures["printed"],
            "published": figures["value"],
            "computed": computed,
            "tolerance": np.where(np.isnan(computed), np.nan, tolerance + NOISE),
            "verdict": verdict,
            "cause": np.where(verdict == "differs", cause, table.map(UNAVAILABLE).fillna("")),
            "grade": np.where(verdict == "matches", grade, ""),
        }
    )


@cache
def entries() -> pd.DataFrame:
    return judged(recomputed(printed_figures("paper"), datasets.load("weather")))
