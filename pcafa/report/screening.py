"""A look at each column and row before the analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

SKEWED = 1.0
# The chance of flagging any cell at all in a table of normal data.
FALSE_ALARM = 0.01
MOST_OUTLIERS_LISTED = 10
CELLS_AT_A_TIME = 2**20


@dataclass(frozen=True)
class Screen:
    """A summary by column, and the cells more than `limit` deviations from their column's mean."""

    columns: pd.DataFrame
    outliers: pd.DataFrame
    outlier_count: int
    limit: float
    two_valued: tuple[str, ...]

    @property
    def skewed(self) -> list[str]:
        return list(self.columns.index[self.columns["skewness"].abs().round(3) > SKEWED])


def screen(rows: pd.DataFrame, as_read: pd.DataFrame) -> Screen:
    """`rows` are what is analysed. `as_read` has the rows that were dropped, and no logarithms."""
    from scipy.special import ndtri  # SciPy is slow to import

    limit = float(np.ceil(-10 * ndtri(FALSE_ALARM / 2 / rows.size)) / 10)
    parts = []
    outliers = []
    count = 0
    two_valued = []
    step = max(1, CELLS_AT_A_TIME // len(rows))
    for start in range(0, rows.shape[1], step):
        names = rows.columns[start : start + step]
        values = rows.iloc[:, start : start + step].to_numpy(dtype=float)
        low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
        unit = pd.DataFrame((values - low) / (high - low))  # safe to cube, whatever the units
        mean, spread = unit.mean().to_numpy(), unit.std().to_numpy()
        figures = {
            "missing": as_read[names].isna().sum(),
            "mean": np.nanmean(values, axis=0),
            "deviation": spread * (high - low),
            "minimum": low,
            "maximum": high,
            "skewness": np.nan_to_num(unit.skew()),
        }
        parts.append(pd.DataFrame(figures, names))
        has_two = ~((values > low) & (values < high)).any(axis=0)
        two_valued += names[has_two].tolist()
        size = np.nan_to_num(np.abs(unit.to_numpy() - mean) / spread)
        size[:, has_two & (high - low == 1)] = 0  # a rare yes is no typing error
        j, i = np.nonzero(limit < size.T)
        count += len(i)
        for at in np.argsort(-size[i, j], kind="stable")[:MOST_OUTLIERS_LISTED]:
            row = rows.index[i[at]]
            name = names[j[at]]
            outliers.append((row, name, f"{as_read[name][row]:.15g}", size[i[at], j[at]]))
    table = pd.DataFrame(outliers, columns=["row", "column", "value in the file", "deviations"])
    worst = table.sort_values("deviations", ascending=False).head(MOST_OUTLIERS_LISTED)
    return Screen(pd.concat(parts), worst.set_index("row"), count, limit, tuple(two_valued))
