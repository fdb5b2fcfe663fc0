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

    @property
    def skewed(self) -> list[str]:
        return list(self.columns.index[self.columns["skewness"].abs() > SKEWED])


def screen(rows: pd.DataFrame) -> Screen:
    from scipy.special import ndtri  # SciPy is slow to import

    limit = float(-ndtri(FALSE_ALARM / 2 / rows.size))
    summary, outliers, count = {}, [], 0
    for name, column in rows.items():
        seen = column.dropna()
        low, high = seen.min(), seen.max()
        unit = (seen - low) / (high - low)  # safe to cube, whatever the units
        size = ((unit - unit.mean()) / unit.std()).abs()
        summary[name] = {
            "missing": len(column) - len(seen),
            "mean": seen.mean(),
            "deviation": unit.std() * (high - low),
            "minimum": low,
            "maximum": high,
            "skewness": np.nan_to_num(unit.skew()),
        }
        far = size[size > limit]
        count += len(far)
        outliers += [
            (row, name, seen[row], z) for row, z in far.nlargest(MOST_OUTLIERS_LISTED).items()
        ]
    table = pd.DataFrame(outliers, columns=["row", "column", "value", "deviations"])
    worst = table.sort_values("deviations", ascending=False).head(MOST_OUTLIERS_LISTED)
    return Screen(
        pd.DataFrame.from_dict(summary, orient="index"), worst.set_index("row"), count, limit
    )
