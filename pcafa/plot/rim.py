"""Where to name arrows from one origin: round a rim, in the arrows' own order.

Each leader carries on along its arrow and bends only at the rim, so no two cross. All is in pixels.
"""

from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array, Mask

NUDGE = np.radians(0.3)
MOST_NUDGES = 600
BESIDE = 3  # points, from a tip to its own name
BEND = 14  # points, from the rim to the other names


class Placed(NamedTuple):
    centres: Array
    leaders: list[Array]


def is_far(tips: Array) -> Mask:
    """Only these go to the rim: a long leader would make a short arrow look long."""
    lengths = np.hypot(*tips.T)
    return np.asarray(lengths >= 0.7 * np.nanmax(lengths))


def headings(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def boxes_at(ends: Array, heading: Array, halves: Array) -> Array:
    """The centres of boxes that touch these points, on the side that the heading gives."""
    return np.asarray(ends + np.clip(2 * heading, -1, 1) * halves)


def round_the_rim(tips: Array, halves: Array, frame: Array, point: float) -> Placed | None:
    """None if the names do not fit in the frame. Tips and frame are measured from the origin."""
    angles = np.arctan2(tips[:, 1], tips[:, 0])
    rim = np.hypot(*tips.T).max() + BESIDE * point
    spread = _spread(angles, halves, rim + BEND * point)
    if spread is None:
        return None
    own, nudged = headings(angles), headings(spread)
    ends = (rim + BEND * point) * nudged
    centres = boxes_at(ends, nudged, halves)
    leaders = np.stack([tips, rim * own, ends], axis=1)
    along = np.linspace(0, 1, 60)[:, None, None] * leaders[:, 1]  # the shafts and their leaders
    beside = boxes_at(tips + BESIDE * point * own, own, halves)
    is_led = np.ones(len(tips), dtype=bool)
    for i in np.argsort(-np.hypot(*tips.T)):
        others = np.arange(len(tips)) != i
        covers = np.all(np.abs(along[:, others] - beside[i]) < halves[i] + point, axis=2)
        bends = np.all(np.abs(leaders[others & is_led] - beside[i]) < halves[i], axis=2)
        meets = np.all(np.abs(centres[others] - beside[i]) < halves[others] + halves[i], axis=1)
        if not (covers.any() or bends.any() or meets.any()):
            centres[i] = beside[i]
            is_led[i] = False
    fits = np.all((frame[0] <= centres - halves) & (centres + halves <= frame[1]))
    return Placed(centres, list(leaders[is_led])) if fits else None


def _spread(angles: Array, halves: Array, radius: float) -> Array | None:
    """Angles in the same order, nudged apart until no two boxes on the rim overlap."""
    order = np.argsort(angles, kind="stable")
    spread, halves = angles[order], halves[order]
    following = np.roll(np.arange(len(order)), -1)
    for _ in range(MOST_NUDGES):
        centres = boxes_at(radius * headings(spread), headings(spread), halves)
        overlap = np.all(np.abs(centres - centres[:, None]) < halves + halves[:, None], axis=2)
        np.fill_diagonal(overlap, False)
        if not overlap.any():
            return np.asarray(spread[np.argsort(order)])
        clashes = overlap[np.arange(len(order)), following].astype(float)
        if len(order) == 2:  # each follows the other, and only the shorter way round counts
            clashes *= np.diff(spread, append=spread[0] + 2 * np.pi) < np.pi
        spread = spread + NUDGE * (np.roll(clashes, 1) - clashes)
    return None
