"""The named rotations, their options, and the report on how a rotation went."""

from dataclasses import dataclass

import numpy as np

from pcafa.core import Array, criteria, rotation
from pcafa.core.criteria import Criterion
from pcafa.support.errors import (
    InputError,
    check_choice,
    check_count,
    check_flag,
    check_number,
    quoted,
)
from pcafa.support.randomness import Seed, generator

# Each rotation's options, with their defaults.
OPTIONS: dict[str, dict[str, float | str]] = {
    "varimax": {},
    "quartimax": {},
    "equamax": {},
    "parsimax": {},
    "orthomax": {"gamma": 1.0},
    "promax": {"power": 4.0, "variant": "r"},
    "oblimin": {"gamma": 0.0},
    "quartimin": {},
    "geomin": {"delta": 0.01},
}
OBLIQUE = ("promax", "oblimin", "quartimin", "geomin")
# Whether the loadings that are fitted, and those that make the target, are row-normalised.
PROMAX_VARIANTS = {"r": (False, False), "psych": (True, True), "spss": (False, True)}


@dataclass(frozen=True)
class Rotation:
    """How a solution was rotated.

    `criterion` is the value minimised (for promax, that of its varimax stage). Of the `starts`,
    `starts_at_best` reached it, and between them they found `optima` different local optima.
    """

    name: str
    options: tuple[tuple[str, float | str], ...]
    normalize: bool
    oblique: bool
    criterion: float
    converged: bool
    starts: int
    starts_at_best: int
    optima: int

    def __str__(self) -> str:
        options = ", ".join(f"{name} = {value}" for name, value in self.options)
        name = self.name.capitalize() + (f" ({options})" if options else "")
        outcome = "converged" if self.converged else "did not converge"
        optima = "1 optimum" if self.optima == 1 else f"{self.optima} different optima"
        return (
            f"{name} {'with' if self.normalize else 'without'} Kaiser normalisation {outcome}; "
            f"{self.starts} starts found {optima}."
        )


def find_rotation(
    loadings: Array,
    name: str,
    normalize: bool,
    starts: int,
    rng: Seed,
    given: dict[str, float | str],
) -> tuple[Array, Rotation]:
    """The k x k transform that rotates the p x k loadings, and the report on it."""
    check_choice("rotation", name, OPTIONS)
    normalize, starts = check_flag("normalize", normalize), check_count("starts", starts)
    options = _checked_options(name, given, normalize)
    unit_rows = rotation.row_normalised(loadings)
    found = rotation.search(
        unit_rows if normalize else loadings,
        _criterion(name, options, *loadings.shape),
        rotation.starting_axes(loadings.shape[1], starts, generator(rng)),
        oblique=name in OBLIQUE and name != "promax",
    )
    transform = found.transform
    if name == "promax":
        fitted, target = (
            (unit_rows if normalised else loadings) @ transform
            for normalised in PROMAX_VARIANTS[str(options["variant"])]
        )
        transform = transform @ rotation.promax(fitted, target, float(options["power"]))
    if found.value <= rotation.COLLAPSED * len(loadings) or np.linalg.cond(transform) > 1e6:
        raise InputError(
            f"The {name} rotation collapsed two axes into one. Use milder options or a smaller k."
        )
    report = Rotation(
        name=name,
        options=tuple(options.items()),
        normalize=normalize,
        oblique=name in OBLIQUE,
        criterion=found.value,
        converged=found.converged,
        starts=starts,
        starts_at_best=found.starts_at_best,
        optima=found.optima,
    )
    return transform, report


def _checked_options(
    name: str, given: dict[str, float | str], normalize: bool
) -> dict[str, float | str]:
    if unknown := sorted(given.keys() - OPTIONS[name].keys()):
        allowed = quoted(["normalize", "starts", "rng", *OPTIONS[name]])
        raise InputError(f"{quoted(unknown)} does not apply to {name}, which takes {allowed}.")
    options = OPTIONS[name] | given
    for option, floor in (("gamma", -np.inf), ("power", 1), ("delta", 0)):
        if option in options and check_number(option, options[option]) <= floor:
            raise InputError(f"{option} must be above {floor}, not {options[option]}.")
    if name == "promax":
        check_choice("variant", options["variant"], PROMAX_VARIANTS)
        if options["variant"] != "r" and not normalize:
            raise InputError(
                f"normalize=False does not apply: promax variant '{options['variant']}' is "
                "defined by its normalisation."
            )
    return options


def _criterion(name: str, options: dict[str, float | str], p: int, k: int) -> Criterion:
    if name == "geomin":
        return criteria.geomin(float(options["delta"]))
    if name in ("oblimin", "quartimin"):
        return criteria.oblimin(float(options.get("gamma", 0)))
    gamma = {"quartimax": 0, "equamax": k / 2, "parsimax": p * (k - 1) / (p + k - 2)}.get(name, 1)
    return criteria.orthomax(float(options.get("gamma", gamma)))
