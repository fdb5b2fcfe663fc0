"""Numbers as they are written in a report, never rounded into contradicting their sentence."""

from collections.abc import Iterable
from math import isnan

LEVEL = 0.05


def beside(value: float, limits: Iterable[float], decimals: int = 2) -> str:
    """With more decimals where fewer would put the value on or over one of the limits."""
    limits = [limit for limit in limits if abs(value - limit) > 1e-9]
    while any((round(value, decimals) - limit) * (value - limit) <= 1e-20 for limit in limits):
        decimals += 1
    return f"{value:z.{decimals}f}"


def per_cent(share: float, *limits: float) -> str:
    return f"{beside(100 * share, [round(100 * limit, 9) for limit in (1, *limits)], 0)}%"


def p_beside(value: float, level: float) -> str:
    return "p < .001" if value < 0.001 else f"p = {beside(value, [level], 3).removeprefix('0')}"


def p_figure(value: float) -> str:
    """For a table's column of p-values."""
    return "" if isnan(value) else p_beside(value, LEVEL).removeprefix("p ").removeprefix("= ")


def measurement(value: float) -> str:
    """Three decimals, or three digits where those would not show the value."""
    return f"{value:.3f}" if value == 0 or 0.1 <= abs(value) < 1e9 else f"{value:#.3g}"
