"""The rotations. Each is one criterion in `numerics/criteria.py`, and one row of `ROTATIONS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array, criteria, rotation
from pcafa.numerics.criteria import Criterion
from pcafa.support.errors import InputError
from pcafa.support.messages import Option

# Whether the loadings that are fitted, and those that make the target, are row-normalised.
PROMAX_VARIANTS = {"r": (False, False), "psych": (True, True), "spss": (False, True)}


class Setting(NamedTuple):
    """A number must be `above` its floor, and a word one of the `choices`."""

    default: float | str
    above: float = -np.inf
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Method:
    """`criterion` takes p, k and the settings. With a `second_stage`, it is minimised at right
    angles, and that stage takes the loadings, the turn, `normalize` and the settings. The first
    `general` columns keep their places, and at least two others must follow them."""

    criterion: Callable[..., Criterion]
    oblique: bool = False
    settings: Mapping[str, Setting] = field(default_factory=dict)
    second_stage: Callable[..., Array] | None = None
    general: int = 0
    head_start: Callable[[Array, Array], Array] | None = None  # from the loadings and the axes


def _promax(loadings: Array, turn: Array, normalize: bool, power: float, variant: str) -> Array:
    if variant != "r" and not normalize:
        raise InputError(
            Option("normalize", False),
            f" does not apply: promax variant '{variant}' is defined by its normalisation.",
            kind="option",
        )
    fitted, target = (
        (rotation.row_normalised(loadings) if normalised else loadings) @ turn
        for normalised in PROMAX_VARIANTS[variant]
    )
    return turn @ rotation.promax(fitted, target, power)


ROTATIONS = {
    "varimax": Method(lambda p, k: criteria.orthomax(1), head_start=rotation.towards_varimax),
    "quartimax": Method(lambda p, k: criteria.orthomax(0)),
    "equamax": Method(lambda p, k: criteria.orthomax(k / 2)),
    "parsimax": Method(lambda p, k: criteria.orthomax(p * (k - 1) / (p + k - 2))),
    "orthomax": Method(
        lambda p, k, gamma: criteria.orthomax(gamma), settings={"gamma": Setting(1.0)}
    ),
    "promax": Method(
        lambda p, k, **_: criteria.orthomax(1),
        oblique=True,
        settings={
            "power": Setting(4.0, above=1),
            "variant": Setting("r", choices=(*PROMAX_VARIANTS,)),
        },
        second_stage=_promax,
    ),
    "oblimin": Method(
        lambda p, k, gamma: criteria.oblimin(gamma), oblique=True, settings={"gamma": Setting(0.0)}
    ),
    "quartimin": Method(lambda p, k: criteria.oblimin(0), oblique=True),
    "geomin": Method(
        lambda p, k, delta: criteria.geomin(delta),
        oblique=True,
        settings={"delta": Setting(0.01, above=0)},
    ),
    "bifactor": Method(lambda p, k: criteria.bifactor(), general=1),
}
