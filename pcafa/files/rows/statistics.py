"""Whether a row holds a statistic of other rows, and how likely that would be by chance."""

import warnings
from collections.abc import Callable
from math import comb

import numpy as np

from pcafa.numerics import Array, Mask


def _count(rows: Array) -> Array:
    return np.asarray(np.count_nonzero(~np.isnan(rows), axis=0), dtype=float)


# Each gives one value for each column, or several where programs differ.
STATISTICS: dict[str, Callable[[Array], list[Array]]] = {
    "totals": lambda rows: [np.nansum(rows, axis=0)],
    "means": lambda rows: [np.nanmean(rows, axis=0)],
    "standard deviations": lambda rows: [np.nanstd(rows, axis=0, ddof=d) for d in (1, 0)],
    "variances": lambda rows: [np.nanvar(rows, axis=0, ddof=d) for d in (1, 0)],
    "standard errors": lambda rows: [np.nanstd(rows, axis=0, ddof=1) / np.sqrt(_count(rows))],
    "counts": lambda rows: [_count(rows), np.full(rows.shape[1], len(rows))],
    "medians": lambda rows: [np.nanmedian(rows, axis=0)],
    "minima": lambda rows: [np.nanmin(rows, axis=0)],
    "maxima": lambda rows: [np.nanmax(rows, axis=0)],
}
# To match a value that this share of the rows have proves nothing: people do answer 3 throughout.
COMMON = 0.03


def rounding(values: Array) -> Array:
    """The most that rounding can have changed each value, from the decimals that it has."""
    half = np.zeros(values.shape)
    for decimals in range(9, -1, -1):
        scaled = values * 10.0**decimals
        half[np.abs(scaled - np.round(scaled)) <= 1e-13 * np.abs(scaled)] = 0.5 / 10**decimals
    return np.asarray(half + 1e-6 * np.abs(values))


def agreement(row: Array, rows: Array, statistic: str) -> tuple[Mask, Array]:
    """The cells that hold the statistic, and the tolerance that each needed."""
    with warnings.catch_warnings(action="ignore"):  # an empty column has NaN, and never agrees
        gaps = np.abs(np.array(STATISTICS[statistic](rows)) - row).min(axis=0)
    tolerance = rounding(row)
    if statistic == "totals":  # the parts may have been rounded after they were added
        unit = np.nan_to_num(rounding(rows[:200]), nan=np.inf).min(axis=0, initial=0.5)
        slack = np.minimum(1.5 * unit * np.sqrt(len(rows)), 0.02 * np.abs(row))
        tolerance = np.where(gaps <= tolerance, tolerance, tolerance + slack)
    return gaps <= tolerance, tolerance


def holds(row: Array, rows: Array, statistic: str) -> bool:
    """Every cell must agree, except that a row of totals may have rates in half of its cells."""
    agree = agreement(row, rows, statistic)[0]
    present = ~np.isnan(row)
    if present.any() and agree[present].all():
        return True
    nonzero = present & (row != 0)
    enough = np.count_nonzero(agree & nonzero) >= max(nonzero.sum() / 2, 2)
    return statistic == "totals" and bool(enough)


def chance(row: Array, rows: Array, statistic: str, *, inside: bool) -> float:
    """About how often an ordinary row would agree as well. `inside` rows are not at an end."""
    agree, tolerance = agreement(row, rows, statistic)
    present = ~np.isnan(row)
    if not (agree[present].all() or statistic == "totals") or np.count_nonzero(agree) < 2:
        return 1.0
    if statistic in ("minima", "maxima") or (inside and statistic == "medians"):
        return 1.0
    others, value, tolerance = rows[:, agree], row[agree], tolerance[agree]
    if statistic == "counts":  # one number repeated is one coincidence, however many the columns
        is_apart = np.all((value > np.nanmax(others, axis=0)) | (value < np.nanmin(others, axis=0)))
        return 0.0 if is_apart and len(rows) >= 10 else 1.0
    low, middle, high = np.nanquantile(others, [0.25, 0.5, 0.75], axis=0)
    width = np.maximum(2 * (high - low) * _unpredictable(others), np.abs(value - middle))
    share = np.mean(np.abs(others - value) <= tolerance, axis=0)
    each = np.clip(2 * tolerance / (width + 1e-300), share, 1)
    each[share * len(rows) > max(COMMON * len(rows), 1)] = 1
    if statistic in ("means", "medians"):  # the middle of a design, or of a steady trend
        halfway = (np.nanmin(others, axis=0) + np.nanmax(others, axis=0)) / 2
        is_central = inside | (np.abs(value - halfway) <= tolerance)
        each[is_central & (np.abs(value - middle) <= tolerance)] = 1
    return float(min(each.prod() * comb(int(present.sum()), len(each)), 1))


def _unpredictable(rows: Array) -> Array:
    """The part of each column's spread that the columns before it leave open."""
    centred = np.nan_to_num(rows - np.nanmean(rows, axis=0))
    unit = centred / (np.linalg.norm(centred, axis=0) + 1e-300)
    return np.diag(np.linalg.cholesky(unit.T @ unit + 1e-9 * np.eye(rows.shape[1])))
