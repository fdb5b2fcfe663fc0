"""The paper's part of the ledger: the tolerances, and a test for each cause of a difference."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from pcafa import datasets
from pcafa.core import Array
from pcafa.correlations import Correlation
from pcafa.datasets.files import printed_figures
from pcafa.published.paper_tables import (
    RETENTION_TABLES,
    ROTATED_TABLES,
    other_tables,
    weather_tables,
)

INPUT_ROUNDING = 0.0005  # Table 3 has three decimals
NOISE = 1e-12

ROUNDED_TWICE = "rounded twice: to one more digit, and then to the printed ones"
NO_WEAKEST = "no weakest variable: every communality is 1"
STOPPED_EARLY = "early stop: a rotation of our loadings, but short of the varimax optimum"
UNAVAILABLE = {
    "Table 2": "the weather rows are private",
    **dict.fromkeys(RETENTION_TABLES["crows"], "we have no copy of the crow data"),
}


def _in_order(figures: pd.DataFrame, tables: dict[str, Array]) -> Array:
    """Our value for each printed figure, NaN where we have none."""
    values, sources = np.full(len(figures), np.nan), figures["table"].to_numpy()
    for name, table in tables.items():
        values[sources == name] = table.ravel()
    return values


def _input_rounding(figures: pd.DataFrame, weather: Correlation, computed: Array) -> Array:
    """How far the rounding of Table 3 can move each figure.

    Each of the 21 correlations is moved up and down by half a unit of its last digit. The larger
    effect of each, added over the 21, is the worst case to first order.
    """
    matrix = weather.matrix.to_numpy()
    means, spread = weather.means.to_numpy(), weather.deviations.to_numpy()
    reach = np.zeros(len(figures))
    for i, j in combinations(range(len(matrix)), 2):
        nudge = np.zeros_like(matrix)
        nudge[i, j] = nudge[j, i] = INPUT_ROUNDING
        moved = [
            weather_tables(Correlation(matrix + sign * nudge, means=means, deviations=spread))
            for sign in (1, -1)
        ]
        reach += np.max([np.abs(_in_order(figures, m) - computed) for m in moved], axis=0)
    return np.nan_to_num(reach)


def _round_half_up(values: Array, unit: Array) -> Array:
    return np.asarray(np.floor(values / unit + 0.5 + 1e-9) * unit)


@cache
def entries() -> pd.DataFrame:
    figures, weather = printed_figures("paper"), datasets.load("weather")
    table, published, unit = (
        figures["table"],
        figures["value"].to_numpy(),
        figures["unit"].to_numpy(),
    )
    from_weather = _in_order(figures, weather_tables(weather))
    computed = np.where(np.isnan(from_weather), _in_order(figures, other_tables()), from_weather)

    # The paper prints an exact 1 as "1" or "100%". A figure without decimals is taken as exact.
    whole = ~figures["printed"].str.contains(".", regex=False).to_numpy()
    printing = np.where(whole, 0, unit / 2)
    tolerance = printing + _input_rounding(figures, weather, from_weather) + NOISE
    matches = np.abs(computed - published) <= tolerance

    nearest_turn = _in_order(figures, weather_tables(weather, converged=False))
    rotated = table.isin([name for _, *names in ROTATED_TABLES for name in names])
    twice = _round_half_up(_round_half_up(computed, unit / 10), unit)
    causes = {
        STOPPED_EARLY: rotated & (np.abs(nearest_turn - published) <= tolerance),
        NO_WEAKEST: (figures["row"] == "NrMinVar") & np.isnan(computed),
        ROUNDED_TWICE: ~whole & (np.abs(twice - published) < NOISE),
    }
    cause = np.select([np.asarray(applies) for applies in causes.values()], list(causes), "")
    is_input, unavailable = table == "Table 3", table.isin(UNAVAILABLE)
    verdict = np.select(
        [is_input, unavailable, matches, cause != ""],
        ["input", "cannot be recomputed", "matches", "differs"],
        "unexplained",
    )
    subjects = {name: data for data, names in RETENTION_TABLES.items() for name in names}
    return pd.DataFrame(
        {
            "source": "paper",
            "data": table.map(subjects).fillna("weather"),
            "table": table,
            "cell": figures["row"] + ", " + figures["column"],
            "printed": figures["printed"],
            "published": published,
            "computed": computed,
            "tolerance": np.where(np.isnan(computed), np.nan, tolerance),
            "verdict": verdict,
            "cause": np.where(verdict == "differs", cause, table.map(UNAVAILABLE).fillna("")),
        }
    )
