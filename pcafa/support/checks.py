"""Checks on plain arguments."""

import math
import numbers
import re
from collections.abc import Collection, Hashable, Iterable
from difflib import get_close_matches

from pcafa.support.errors import InputError
from pcafa.support.messages import Option, Part, listing, quoted

# What R, SPSS, Mplus and other Python packages call our choices, in small letters and run together.
ELSEWHERE = {
    "em": ("fiml", "ml", "direct"),
    "listwise": ("complete", "completeobs", "casewise", "drop", "omit"),
    "pairwise": ("pairwisecompleteobs",),
    "polychoric": ("tetrachoric", "tet", "poly"),
    "mixed": ("polyserial", "biserial"),
    "pearson": ("cor",),
    "spearman": ("rank",),
    "mcd": ("robust",),
    "paf": ("pa", "principalaxis", "principalaxes"),
    "minres": ("uls", "ols"),
    "ml": ("mle", "maximumlikelihood"),
    "wlsmv": ("dwls", "ordinal"),
    "oblimin": ("directoblimin",),
    "geomin": ("geominq", "geominobl"),
    "regression": ("thurstone", "reg"),
    "parallel_analysis": ("parallel", "horn"),
    "velicer_map": ("map", "velicer"),
    "empirical_kaiser": ("ekc",),
}


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        given = Option(name, "None" if value is None else value)
        advice: tuple[Part, ...] = (f"The choices are {quoted(choices)}.",)
        if ours := _our_word(name, str(value), choices):
            advice = ("Here that is ", ours, ". ", *advice)
        raise InputError(given, " is not known. ", *advice, kind="option")


def _our_word(name: str, value: str, choices: Collection[str]) -> Option | None:
    word = re.sub(r"[\W_]", "", value.casefold())
    for choice in choices:
        if word in (re.sub(r"[\W_]", "", str(choice).casefold()), *ELSEWHERE.get(choice, ())):
            return Option(name, choice)
    for estimator in ("polychoric", "spearman"):
        if name == "method" and word in (estimator, *ELSEWHERE[estimator]):
            return Option("correlation", estimator)
    return None


def _must_be(name: str, what: str, value: object, hint: str = "") -> InputError:
    return InputError(
        Option(name, bare=True), f" must be {what}, not {value!r}.{hint}", kind="option"
    )


def check_count(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise _must_be(name, f"a whole number, {least} or more", value)
    return int(value)


def check_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise _must_be(name, "a finite number", value)
    return float(value)


def check_share(name: str, value: object) -> float:
    share = check_number(name, value)
    if not 0 < share <= 1:
        hint = f" For {share:g}%, write {share / 100:g}." if 1 < share <= 100 else ""
        raise _must_be(name, "a fraction above 0 and at most 1", value, hint)
    return share


def check_flag(name: str, value: object) -> bool:
    if value not in (True, False):
        raise _must_be(name, "True or False", value)
    return bool(value)


def check_known(wanted: Iterable[Hashable], known: Collection[Hashable], where: str) -> None:
    """Refuse names that are not among the columns, and offer the nearest column for each."""
    spelt = {str(name).casefold(): name for name in known}
    unknown = []
    for name in dict.fromkeys(name for name in wanted if name not in known):
        nearest = get_close_matches(str(name).casefold(), spelt, 1, 0)
        hint = f" (the nearest is {spelt[nearest[0]]!r})" if nearest else ""
        unknown.append(f"{name!r}{hint}")
    if unknown:
        raise InputError(
            f"{where} {listing(unknown, 6)}, and there is no such column.", kind="name"
        )
