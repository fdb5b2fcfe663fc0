"""Running a rotation from several starts, and the report on how it went."""

from dataclasses import dataclass

import numpy as np

from pcafa.core import Array, rotation
from pcafa.models.rotation_methods import ROTATIONS
from pcafa.support.checks import check_choice, check_count, check_flag, check_number
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, quoted
from pcafa.support.randomness import Seed, generator

NONE = "none"


def check_rotation(name: object) -> None:
    check_choice("rotation", name, (NONE, *ROTATIONS))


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
        name = self.name.replace("_", "-").capitalize() + (f" ({options})" if options else "")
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
    normalize, starts = check_flag("normalize", normalize), check_count("starts", starts)
    method, options = ROTATIONS[name], _checked_options(name, given)
    found = rotation.search(
        rotation.row_normalised(loadings) if normalize else loadings,
        method.criterion(*loadings.shape, **options),
        rotation.starting_axes(loadings.shape[1], starts, generator(rng)),
        oblique=method.oblique and not method.second_stage,
    )
    transform = found.transform
    if method.second_stage:
        transform = method.second_stage(loadings, transform, normalize, **options)
    if found.value <= rotation.COLLAPSED * len(loadings) or np.linalg.cond(transform) > 1e6:
        raise InputError(
            f"The {name} rotation collapsed two axes into one. Use milder options or a smaller k."
        )
    report = Rotation(
        name=name,
        options=tuple(options.items()),
        normalize=normalize,
        oblique=method.oblique,
        criterion=found.value,
        converged=found.converged,
        starts=starts,
        starts_at_best=found.starts_at_best,
        optima=found.optima,
    )
    return transform, report


def _checked_options(name: str, given: dict[str, float | str]) -> dict[str, float | str]:
    settings = ROTATIONS[name].settings
    if unknown := sorted(given.keys() - settings.keys()):
        allowed = quoted(["normalize", "starts", "rng", *settings])
        raise InputError(
            f"{quoted(unknown)} does not apply to {name}, which takes {allowed}.", kind="option"
        )
    for option, value in given.items():
        if choices := settings[option].choices:
            check_choice(option, value, choices)
        elif check_number(option, value) <= (floor := settings[option].above):
            raise InputError(
                Option(option, bare=True), f" must be above {floor}, not {value}.", kind="option"
            )
    return {option: setting.default for option, setting in settings.items()} | given
