"""In a questionnaire, telling the items from the background: age, gender, timings and totals."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.files.blocks import Limits, is_background
from pcafa.files.codings import LEAST_IN_A_BLOCK
from pcafa.files.draft.stems import stem
from pcafa.files.options import Reading
from pcafa.support.messages import Note

BACKGROUND = Note("background", "background, and not in a block of ratings")
RELATED = 0.3
SLIDER = (0.0, 100.0)


class Items(NamedTuple):
    """The `limits` of each column that is a rating, and whether those make a questionnaire."""

    limits: dict[str, Limits]
    is_questionnaire: bool


def find_items(reading: Reading, rows: pd.DataFrame) -> Items:
    """`rows` are the reading's numbers, less any constant or derived columns."""
    limits = {
        name: block.limits for block in reading.blocks for name in block.columns if name in rows
    }
    is_survey = bool(reading.platform or any(coding.limits for coding in reading.codings))
    others = [
        name
        for name in rows.columns
        if name not in limits and not is_background(reading.wording.get(name, name))
    ]
    if limits or reading.platform:
        limits |= _sliders(rows[others])
    counted = len(limits) + len(set(others) - set(limits)) if is_survey else rows.shape[1]
    are_graded = any(high - low > 2 for low, high in limits.values())
    least = LEAST_IN_A_BLOCK + (0 if is_survey else 1 if are_graded else 3)
    if len(limits) < least or len(limits) <= counted / 2:
        return Items(limits, False)
    declared = {n: c.limits for c in reading.codings for n in c.columns if c.limits}
    for name in (name for name in others if name not in limits):
        if own := _scale_of_a_single(rows, name, limits, declared.get(name)):
            limits[name] = own
    return Items(limits, True)


def _sliders(rows: pd.DataFrame) -> dict[str, Limits]:
    """Columns that are named alike, and use most of the range from 0 to 100."""
    low, high = rows.min(), rows.max()
    wide = [name for name in rows.columns if 0 <= low[name] <= 30 and 70 <= high[name] <= 100]
    sizes = Counter(map(stem, wide))
    return {name: SLIDER for name in wide if stem(name) and sizes[stem(name)] >= LEAST_IN_A_BLOCK}


def _scale_of_a_single(
    rows: pd.DataFrame, name: str, limits: dict[str, Limits], declared: Limits | None
) -> Limits | None:
    """A question by itself is an item if it is on a block's scale, and goes with the items."""
    seen = rows[name].dropna()
    if seen.nunique() < 3 or (seen % 1).any():
        return None
    if declared:
        return declared
    fitting = [
        (a, b)
        for a, b in limits.values()
        if a <= seen.min() and seen.max() <= b and b - a < 2 * np.ptp(seen) + 1
    ]
    with np.errstate(all="ignore"):
        is_related = fitting and rows[list(limits)].corrwith(rows[name]).abs().max() >= RELATED
    return min(fitting, key=np.ptp) if is_related else None
