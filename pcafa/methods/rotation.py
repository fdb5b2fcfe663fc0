"""Running a rotation from several starts, and the report on how it went."""

from dataclasses import dataclass

import numpy as np

from pcafa.methods.rotation_methods import ROTATIONS, Method
from pcafa.numerics import Array, criteria, orientation, rotation
from pcafa.support.checks import check_choice, check_count, check_flag, check_number
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, quoted
from pcafa.support.randomness import Seed, generator

NONE = "none"
TARGET = "target"  # it needs a table, so it is no row of ROTATIONS


def check_rotation(name: object) -> None:
    if name == TARGET:
        raise InputError(
            'A target rotation needs its target: fit first, then rotate("target", target=...).',
            kind="option",
        )
    check_choice("rotation", name, (NONE, *ROTATIONS))


LEAST_FOR_A_HEAD_START = 50  # variables. With fewer, there is little time to save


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
    target: tuple[tuple[float, ...], ...] | None = None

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
    target: Array | None = None,
) -> tuple[Array, Rotation]:
    """The k x k transform that rotates the p x k loadings, and the report on it."""
    normalize, starts = check_flag("normalize", normalize), check_count("starts", starts)
    (p, k), lengths = loadings.shape, rotation.row_lengths(loadings) if normalize else 1.0
    axes = rotation.starting_axes(k, starts, generator(rng))
    if target is None:
        method = ROTATIONS[name]
    else:  # the target is normalised with the loadings, so that one which can be reached still is
        method = Method(lambda p, k: criteria.target(target / lengths), oblique=True)
        axes[0] = rotation.axes_near(loadings / lengths, target / lengths)
    if method.general and k < method.general + 2:
        raise InputError(
            f"The {name} rotation needs a general factor and two others, so ",
            Option("k", k),
            " is too few.",
        )
    options = _checked_options(name, method, given)
    if method.head_start and p >= LEAST_FOR_A_HEAD_START:
        axes = method.head_start(loadings / lengths, axes)
    found = rotation.search(
        loadings / lengths,
        method.criterion(p, k, **options),
        axes,
        oblique=method.oblique and not method.second_stage,
    )
    transform = found.transform
    if method.second_stage:
        transform = method.second_stage(loadings, transform, normalize, **options)
    if found.value <= rotation.COLLAPSED * p or np.linalg.cond(transform) > 1e6:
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
    if target is None:
        return orientation.orient(loadings, transform, method.general), report
    is_signed = np.nan_to_num(target).any(axis=0)
    return transform * np.where(
        is_signed, 1, orientation.column_signs(loadings @ transform)
    ), report


def _checked_options(
    name: str, method: Method, given: dict[str, float | str]
) -> dict[str, float | str]:
    settings = method.settings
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
