"""A look at each column and row before the analysis."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

SKEWED = 1.0
# The chance of flagging any cell at all in a table of normal data.
FALSE_ALARM = 0.01
MOST_OUTLIERS_LISTED = 10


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
    summary, outliers, count, two_valued = {}, [], 0, []
    for name in rows.columns:
        seen = rows[name].dropna()
        low, high = seen.min(), seen.max()
        unit = (seen - low) / (high - low)  # safe to cube, whatever the units
        size = ((unit - unit.mean()) / unit.std()).abs()
        summary[name] = {
            "missing": int(as_read[name].isna().sum()),
            "mean": seen.mean(),
            "deviation": unit.std() * (high - low),
            "minimum": low,
            "maximum": high,
            "skewness": np.nan_to_num(unit.skew()),
        }
        if not ((seen > low) & (seen < high)).any():
            two_valued.append(name)
        is_yes_or_no = name in two_valued and high - low == 1  # a rare yes is no typing error
        far = size[size > (np.inf if is_yes_or_no else limit)]
        count += len(far)
        outliers += [
            (row, name, f"{as_read[name][row]:.15g}", z)
            for row, z in far.nlargest(MOST_OUTLIERS_LISTED).items()
        ]
    table = pd.DataFrame(outliers, columns=["row", "column", "value in the file", "deviations"])
    worst = table.sort_values("deviations", ascending=False).head(MOST_OUTLIERS_LISTED)
    columns = pd.DataFrame.from_dict(summary, orient="index")
    return Screen(columns, worst.set_index("row"), count, limit, tuple(two_valued))
