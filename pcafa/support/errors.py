"""The errors and warnings that pcafa raises, and the checks on plain arguments."""

import inspect
import math
import numbers
import warnings
from collections.abc import Collection, Iterable
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack


class InputError(ValueError):
    """The data or an argument cannot be used. The message names the cause and the remedy."""


class MissingValuesError(InputError):
    """Cells are missing, and `missing=` does not say what to do about them."""


class SingularMatrixError(InputError):
    """The method needs the inverse of a correlation matrix that has none."""


class PcafaWarning(UserWarning):
    """The base of pcafa's warnings. The result's `notes` repeat each of them."""


class IndefiniteMatrixWarning(PcafaWarning):
    """A correlation matrix has a negative eigenvalue, so no real data could have given it."""


class HeywoodWarning(PcafaWarning):
    """A factor model wants a uniqueness of zero or less."""


class ConvergenceWarning(PcafaWarning):
    """An iteration reached its limit before it settled."""


def warn(message: str, category: type[PcafaWarning]) -> str:
    """Warn from the caller's own line, and return the message for the result's notes."""
    package = Path(__file__).parent.parent
    frames = (frame for frame, _ in walk_stack(inspect.currentframe()))
    ours = takewhile(lambda frame: package in Path(frame.f_code.co_filename).parents, frames)
    warnings.warn(message, category, stacklevel=len(list(ours)) + 1)
    return message


def listing(items: Iterable[object], most: int = 12) -> str:
    """'a, b and c', cut short when there are many."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(names: Iterable[object]) -> str:
    return listing(f"'{name}'" for name in names)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name}={value!r} is not known. The choices are {quoted(choices)}.")


def check_count(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def check_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    return float(value)


def check_share(name: str, value: object) -> float:
    share = check_number(name, value)
    if not 0 < share <= 1:
        hint = f" For {share:g}%, write {share / 100:g}." if 1 < share <= 100 else ""
        raise InputError(f"{name} must be a fraction above 0 and at most 1, not {value!r}.{hint}")
    return share


def check_flag(name: str, value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)
