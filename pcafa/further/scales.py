"""Scoring a questionnaire by its key."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from pcafa.numerics import Array
from pcafa.samples.estimators import MOST_CATEGORIES
from pcafa.samples.keys import check_keys, signed_items
from pcafa.samples.table import Rows, as_frame, as_table, chosen
from pcafa.support.checks import check_count, check_number
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, quoted

Limits: TypeAlias = tuple[float, float]
ENOUGH_ANSWERS = 30  # to expect that someone has used each end of a scale
RARE_END = 0.1  # of the answers beside it. So rare an end may be a code for no answer


def scale_scores(
    data: Rows,
    keys: Mapping[str, Sequence[Hashable]],
    *,
    least: int | None = None,
    limits: Limits | Mapping[str, Limits] | None = None,
) -> pd.DataFrame:
    """Each row's mean answer on each scale of `keys`, which maps a scale to its items.

    An item written "-A1" is reversed: its answer x counts as lowest + highest - x. `limits` gives
    those two ends of the ratings, for all scales or by scale, and an answer beyond them is then
    refused. Without it they are read from the answers, if these show them plainly, and
    `attrs["limits"]` has the ones that were used. A code for no answer that adjoins the
    ratings, such as 0, can pass for one of them unless `limits` is given.

    A row with fewer than `least` answers on a scale gets NaN. The default is half the items,
    rounded up. R: `psych::scoreItems(keys, data, impute = "none")$scores`.

    >>> answers = pd.DataFrame({"calm": [1, 5, None], "tense": [4, 2, None], "sad": [5, 1, 3]})
    >>> scale_scores(answers, {"distress": ["-calm", "tense", "sad"]}, limits=(1, 5)).round(2)
       distress
    0      4.67
    1      1.33
    2       NaN
    """
    check_keys(keys)
    frame = as_frame(data)
    signs = {scale: signed_items(scale, items, frame.columns) for scale, items in keys.items()}
    table = as_table(frame[list(dict.fromkeys(name for key in signs.values() for name in key))])
    table.count_missing()  # refuses infinite cells
    if isinstance(limits, Mapping) and (strangers := limits.keys() - keys.keys()):
        raise InputError(f"limits names {quoted(strangers)}, which is not among the scales.")
    scores, used = {}, {}
    for scale, key in signs.items():
        values = table.frame[list(key)].to_numpy(dtype=float)
        backwards = np.array(list(key.values())) < 0
        if (given := limits.get(scale) if isinstance(limits, Mapping) else limits) is not None:
            used[scale] = _checked(given, values, list(key))
        elif backwards.any():
            used[scale] = _seen(scale, values, table.values())
        else:
            _refuse_codes(scale, values)
        values = np.where(backwards, sum(used.get(scale, ())) - values, values)
        needed = -(-len(key) // 2) if least is None else check_count("least", least)
        if needed > len(key):
            raise InputError(
                Option("least", least), f" is too many: '{scale}' has {len(key)} items."
            )
        answered = np.count_nonzero(~np.isnan(values), axis=1)
        scores[scale] = np.nansum(values, axis=1) / np.where(answered < needed, np.nan, answered)
    result = pd.DataFrame(scores, frame.index)
    result.attrs["limits"] = used
    return result


def _checked(limits: Limits, values: Array, names: list[Hashable]) -> Limits:
    if np.shape(limits) != (2,):
        raise InputError("limits must be the lowest and the highest rating, such as (1, 5).")
    low, high = sorted(check_number("limits", end) for end in limits)
    if (beyond := (values < low) | (values > high)).any():
        raise InputError(
            f"Answers outside {low:g} to {high:g} in {quoted(chosen(names, beyond.any(axis=0)))}, "
            f"such as {values[beyond][0]:g}. If that is a code for no answer, replace it by NaN."
        )
    return low, high


def _ends(values: Array) -> Limits | None:
    """The ends of answers that run without a break from 0, 1, or minus the highest."""
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(levels) < 2 or counts.sum() < ENOUGH_ANSWERS or np.any(np.diff(levels) != 1):
        return None
    is_rare = len(levels) > 2 and min(counts[0] / counts[1], counts[-1] / counts[-2]) < RARE_END
    if is_rare or levels[0] not in (0, 1, -levels[-1]):
        return None
    return float(levels[0]), float(levels[-1])


def _refuse_codes(scale: str, values: Array) -> None:
    """Unused numbers part a code such as 9 or -1 from the ratings."""
    levels = np.unique(values[~np.isnan(values)])
    for code, rest in ((levels[-1:], levels[:-1]), (levels[:1], levels[1:])):
        ends = _ends(values[np.isin(values, rest)]) if len(levels) <= MOST_CATEGORIES else None
        if ends and not ends[0] - 1 <= code[0] <= ends[1] + 1:
            raise InputError(
                f"The answers to '{scale}' run from {ends[0]:g} to {ends[1]:g}, apart from "
                f"{code[0]:g}. If that is a code for no answer, replace it by NaN. If not, give ",
                Option("limits"),
                ".",
            )


def _seen(scale: str, values: Array, all_values: Array) -> Limits:
    own = _ends(values)
    pooled = _ends(all_values)
    answers = values[~np.isnan(values)]
    if pooled and (own == pooled or len(answers) < ENOUGH_ANSWERS):
        return pooled
    # One step short of the other scales may be a rating that nobody gave.
    if own and not (pooled and np.abs(np.subtract(own, pooled)).sum() == 1):
        return own
    seen = f"run from {answers.min():g} to {answers.max():g}" if len(answers) else "are all missing"
    raise InputError(
        f"To reverse an item of '{scale}' needs the two ends of its ratings, and the answers, "
        f"which {seen}, leave them in doubt. Give them, as in ",
        Option("limits", (1, 5)),
        ".",
    )
