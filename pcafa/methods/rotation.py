"""Rotation: turning the axes until each variable loads on few of them.

For a turn T, the loadings L and L T describe the same correlations. So they do for an oblique T, if
the factors are let correlate. A rotation chooses T by a criterion, which is smaller for simpler
loadings (Kaiser, 1958; Browne, 2001). Each criterion below gives its value and its gradient, for
p x k loadings or for a stack of them. `find_rotation` has `numerics/projection.py` walk down it,
and is called by `Solution.rotate`, which has the defaults. R: GPArotation.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from pcafa.methods.spectrum import TIE, column_signs
from pcafa.numerics import Array, Indices, projection
from pcafa.numerics.projection import Criterion, total
from pcafa.support.checks import check_choice, check_count, check_flag, check_number
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, quoted
from pcafa.support.randomness import Seed, generator


def varimax_criterion(loadings: Array, gamma: float = 1.0) -> tuple[Array, Array]:
    """Minus the variance of the squared loadings within each column, added up, times p / 4.

    That variance is large when some loadings are near 0 and the others far from it. Another `gamma`
    gives the rest of the orthomax family: 0 is quartimax.
    """
    p = loadings.shape[-2]
    squares = loadings * loadings
    column_means = np.full((1, p), 1 / p) @ squares
    shortfalls = gamma * column_means - squares
    return total(squares, shortfalls) / 4, loadings * shortfalls


def oblimin_criterion(loadings: Array, gamma: float = 0.0) -> tuple[Array, Array]:
    """1/4 of the products of squared loadings in different columns. Quartimin has gamma = 0."""
    squares = loadings * loadings
    others = squares @ (1 - np.eye(loadings.shape[-1]))
    if gamma:
        others -= gamma * others.mean(axis=-2, keepdims=True)
    return total(squares, others) / 4, loadings * others


def geomin_criterion(loadings: Array, delta: float) -> tuple[Array, Array]:
    """The sum over variables of the geometric mean of l^2 + delta."""
    padded = loadings * loadings + delta
    means = np.exp(np.log(padded).mean(axis=-1, keepdims=True))
    return means.sum(axis=(-2, -1)), 2 / loadings.shape[-1] * means * loadings / padded


def bifactor_criterion(loadings: Array) -> tuple[Array, Array]:
    """Quartimin of all columns but the first, on which every variable may therefore load."""
    gradient = np.zeros_like(loadings)
    values, gradient[..., 1:] = oblimin_criterion(loadings[..., 1:])
    return values, gradient


def distance_from(target: Array, loadings: Array) -> tuple[Array, Array]:
    """Half the squared distance from the cells of a p x k target that are not NaN."""
    gaps = np.nan_to_num(loadings - target)
    return total(gaps, gaps) / 2, gaps


def promax(fitted: Array, target_source: Array, power: float) -> Array:
    """The oblique transform that brings `fitted` nearest to a sharpened `target_source`.

    Both are varimax loadings, plain or row-normalised. Raising them to a power shrinks the small
    ones most. The result is scaled to give factors of variance 1.
    """
    target = np.sign(target_source) * np.abs(target_source) ** power
    transform = np.linalg.lstsq(fitted, target, rcond=None)[0]
    return np.asarray(transform * np.linalg.norm(np.linalg.inv(transform), axis=1))


# Whether the loadings that are fitted, and those that make the target, are row-normalised.
PROMAX_VARIANTS = {"r": (False, False), "psych": (True, True), "spss": (False, True)}


class Setting(NamedTuple):
    """A number must be `above` its floor, and a word one of the `choices`."""

    default: float | str
    above: float = -np.inf
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class RotationMethod:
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
        (projection.row_normalised(loadings) if normalised else loadings) @ turn
        for normalised in PROMAX_VARIANTS[variant]
    )
    return turn @ promax(fitted, target, power)


ROTATIONS = {
    "varimax": RotationMethod(
        lambda p, k: varimax_criterion, head_start=projection.towards_varimax
    ),
    "quartimax": RotationMethod(lambda p, k: partial(varimax_criterion, gamma=0)),
    "equamax": RotationMethod(lambda p, k: partial(varimax_criterion, gamma=k / 2)),
    "parsimax": RotationMethod(
        lambda p, k: partial(varimax_criterion, gamma=p * (k - 1) / (p + k - 2))
    ),
    "orthomax": RotationMethod(
        lambda p, k, gamma: partial(varimax_criterion, gamma=gamma),
        settings={"gamma": Setting(1.0)},
    ),
    "promax": RotationMethod(
        lambda p, k, **_: varimax_criterion,
        oblique=True,
        settings={
            "power": Setting(4.0, above=1),
            "variant": Setting("r", choices=(*PROMAX_VARIANTS,)),
        },
        second_stage=_promax,
    ),
    "oblimin": RotationMethod(
        lambda p, k, gamma: partial(oblimin_criterion, gamma=gamma),
        oblique=True,
        settings={"gamma": Setting(0.0)},
    ),
    "quartimin": RotationMethod(lambda p, k: oblimin_criterion, oblique=True),
    "geomin": RotationMethod(
        lambda p, k, delta: partial(geomin_criterion, delta=delta),
        oblique=True,
        settings={"delta": Setting(0.01, above=0)},
    ),
    "bifactor": RotationMethod(lambda p, k: bifactor_criterion, general=1),
}


NONE = "none"
TARGET = "target"  # it needs a table, so it is no row of ROTATIONS


def check_rotation(name: object) -> None:
    if name == TARGET:
        raise InputError(
            'A target rotation needs its target: fit first, then rotate("target", target=...).',
            kind="option",
        )
    check_choice("rotation", name, (NONE, *ROTATIONS))


ROUGH = 1e-6  # a gradient that is flat enough for a resample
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
    near: Array | None = None,
) -> tuple[Array, Rotation]:
    """The k x k transform that rotates the p x k loadings, and the report on it.

    With the rotated loadings of a like table as `near`, there is one start, beside those.
    """
    normalize = check_flag("normalize", normalize)
    starts = check_count("starts", starts)
    p, k = loadings.shape
    lengths = projection.row_lengths(loadings) if normalize else 1.0
    axes = projection.starting_axes(k, starts, generator(rng))
    if target is None:
        method = ROTATIONS[name]
    else:  # the target is normalised with the loadings, so that one which can be reached still is
        method = RotationMethod(lambda p, k: partial(distance_from, target / lengths), oblique=True)
        axes[0] = projection.axes_near(loadings / lengths, target / lengths)
    if method.general and k < method.general + 2:
        raise InputError(
            f"The {name} rotation needs a general factor and two others, so ",
            Option("k", k),
            " is too few.",
        )
    options = _checked_options(name, method, given)
    is_oblique = method.oblique and not method.second_stage
    if near is not None:
        axes = projection.axes_towards(loadings, near, oblique=is_oblique)[None]
    elif method.head_start and p >= LEAST_FOR_A_HEAD_START:
        axes = method.head_start(loadings / lengths, axes)
    found = projection.search(
        loadings / lengths,
        method.criterion(p, k, **options),
        axes,
        oblique=is_oblique,
        tolerance=projection.GRADIENT_TOLERANCE if near is None else ROUGH,
    )
    transform = found.transform
    if method.second_stage:
        transform = method.second_stage(loadings, transform, normalize, **options)
    if found.value <= projection.COLLAPSED * p or np.linalg.cond(transform) > 1e6:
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
        return orient(loadings, transform, method.general), report
    is_signed = np.nan_to_num(target).any(axis=0)
    signs = np.where(is_signed, 1, column_signs(loadings @ transform))
    return transform * signs, report


def _checked_options(
    name: str, method: RotationMethod, given: dict[str, float | str]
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


def column_order(columns: Array, variances: Array) -> Indices:
    """Column positions by falling variance. Tied columns follow their strongest variables."""
    order = np.argsort(-variances, kind="stable")
    clear_drop = -np.diff(variances[order]) > TIE * np.abs(variances[order][:-1])
    tier = np.concatenate([[0], np.cumsum(clear_drop)])
    size = np.abs(columns[:, order])
    strongest = np.argmax(size >= (1 - TIE) * size.max(axis=0), axis=0)
    return order[np.lexsort((strongest, tier))]


def factor_correlations(transform: Array) -> Array:
    """phi, for the pattern L @ transform of uncorrelated loadings L."""
    inverse = np.linalg.inv(transform)
    return np.asarray(inverse @ inverse.T)


def column_variances(pattern: Array, phi: Array) -> Array:
    """The diagonal of phi L'L: column sums of squares when phi is the identity."""
    return np.asarray((phi * (pattern.T @ pattern)).sum(axis=0))


def orient(loadings: Array, transform: Array, in_place: int = 0) -> Array:
    """Reorder and flip `transform`, so that the columns fall in variance and have positive sums.

    Pattern, phi and scores are all derived from the result, so they cannot fall out of step.
    The first `in_place` columns keep their positions.
    """
    pattern = loadings @ transform
    order = column_order(pattern, column_variances(pattern, factor_correlations(transform)))
    order = np.concatenate([np.arange(in_place), order[order >= in_place]])
    return (transform * column_signs(pattern))[:, order]
