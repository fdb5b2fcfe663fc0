"""Comparing an encoded answer with the expected one. No message gives the answer away."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pcafa.course.answers import Encoded
from pcafa.course.labels import arranged, names_it
from pcafa.further.comparison import matching
from pcafa.numerics import Array
from pcafa.support.messages import quoted

Mistakes = Sequence[tuple[str, dict[str, Any]]]
# Enough for another program's iteration, and too little to hide a divisor of n.
SLACK = 2e-4
NUMBER = re.compile(r"-?\d{0,20}\.?\d{1,20}")
WORDS = ("no", "one", "two", "three", "four")
USUAL_MISTAKES = {
    "not_scaled": "It looks as if the variables were not scaled. Use the correlations.",
    "eigenvectors": "It looks as if you used eigenvectors where the loadings were needed.",
    "divisor_n": "It looks as if a variance was divided by n in place of n - 1.",
    "pattern": "That is the pattern. The question asks for the structure.",
    "structure": "That is the structure. The question asks for the pattern.",
    "unrotated": "That is the solution before the rotation.",
    "not_normalised": "It looks as if Kaiser normalisation was off.",
}
ROUNDED = "That is close, but rounded too far."
UNEXPLAINED = "That is not right, and it is none of the usual mistakes."


@dataclass(frozen=True, repr=False)
class Feedback:
    """Whether an answer is `correct`, and a `message` about it. It is true if it is correct."""

    correct: bool
    message: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message


def judge(
    given: Encoded,
    expected: dict[str, Any],
    mistakes: Mistakes = (),
    *,
    axes: bool = False,
    decimals: int | None = None,
) -> Feedback:
    """With `axes`, columns may have any order and signs.

    Numbers must keep so many `decimals`, or else two significant digits of the largest.
    """
    if given is None:
        return Feedback(False, "There is no answer yet.")
    if "problem" in given:
        return Feedback(False, str(given["problem"]))
    if "text" in expected:
        if "text" not in given and np.size(given["values"]) > 1:
            return Feedback(False, "Give one name, in quotes.")
        same = named(given, expected.get("among", [expected["text"]])) == expected["text"]
        return Feedback(same, "Correct." if same else "That is not the one.")
    if "text" in given and NUMBER.fullmatch(text := str(given["text"]).strip()):
        given = {"values": float(text)}
    if "text" in given:
        return Feedback(False, "That is text. Give numbers, without quotes.")
    with np.errstate(all="ignore"):
        return _judge_numbers(given, expected, mistakes, Tolerance(axes, decimals))


def named(given: Encoded, names: Sequence[str]) -> str | None:
    """The one of these names that an answer means. 343 will do for r343."""
    if given is None or "problem" in given or np.size(given.get("values", 0)) > 1:
        return None
    text = str(given["text"]).strip() if "text" in given else f"{np.ravel(given['values'])[0]:g}"
    if text in names:
        return text
    if same := [name for name in names if name.casefold() == text.casefold()]:
        fits = same
    elif short := re.fullmatch(
        r"([a-z]?)0*(\d+)", text.casefold()
    ):  # with fewer zeros or no letter
        pattern = rf"{short[1] or '[a-z]?'}0*{short[2]}"
        fits = [name for name in names if re.fullmatch(pattern, name.casefold())]
    else:  # a list of guesses names nothing
        is_one = len(re.findall(r"\d+", text.replace("log10", ""))) <= 1
        fits = [name for name in names if is_one and names_it(text, name)]
    return fits[0] if len(fits) == 1 else None


def _last_places(values: Array) -> Array:
    """The unit of each value's last digit that is not zero, or 0 if it was not rounded."""
    units = np.zeros(values.shape)
    for decimals in range(9, -13, -1):
        units[np.isclose(values, values.round(decimals), rtol=1e-12, atol=0)] = 10.0**-decimals
    return units


@dataclass(frozen=True)
class Tolerance:
    axes: bool
    decimals: int | None
    slack: float = SLACK

    def coarsest(self, target: Array) -> float:
        if self.decimals is not None:
            return 10.0**-self.decimals
        return float(10.0 ** (np.floor(np.log10(np.abs(target).max() or 1) + 1e-9) - 1))

    def agrees(self, values: Array, target: Array, coarsest: float | None = None) -> bool:
        """Each value may be off by its own rounding, up to the `coarsest` unit that is allowed."""
        if values.shape != target.shape:
            return False
        if self.axes:
            ours, theirs = values.reshape(len(values), -1), target.reshape(len(target), -1)
            order, signs = matching(np.clip(ours, -1e100, 1e100), theirs)
            values = (ours[:, order] * signs).reshape(target.shape)
        unit = self.coarsest(target) if coarsest is None else coarsest
        allowed = np.minimum(_last_places(values), unit) / 2 + self.slack * (
            np.abs(target).max() or 1
        )
        return bool(np.all(np.abs(values - target) <= allowed))


def _judge_numbers(
    given: dict[str, Any], expected: dict[str, Any], mistakes: Mistakes, how: Tolerance
) -> Feedback:
    def against(other: dict[str, Any]) -> tuple[Array, Array]:
        return arranged(given, other, free_columns=how.axes).values, np.squeeze(other["values"])

    values, target = against(expected)
    if how.agrees(values, target):
        # An assignment has its three decimals, and cannot ask again.
        exactly = replace(how, slack=1e-6)
        can_ask_again = how.decimals is None and not exactly.agrees(values, target, 0)
        if can_ask_again and any(exactly.agrees(*against(wrong)) for _, wrong in mistakes):
            return Feedback(
                False, "So rounded, that could be right or a known mistake. Give more digits."
            )
        return Feedback(True, "Correct.")
    if made := next((message for message, wrong in mistakes if how.agrees(*against(wrong))), None):
        return Feedback(False, USUAL_MISTAKES.get(made, made))
    if not (fault := _fault_of_form(values, target, how)):
        for made, wrong in mistakes:
            if np.size(wrong["values"]) > 2 and (also := _fault_of_form(*against(wrong), how)):
                return Feedback(False, f"{USUAL_MISTAKES.get(made, made)} {also}")
    if strangers := arranged(given, expected, free_columns=how.axes).strangers:
        # In an assignment, to say which would tell which column should have been dropped.
        which = f": {quoted(name[:40] for name in strangers)}" if how.decimals is None else ""
        return Feedback(False, f"Some of your labels are not among the expected ones{which}.")
    if not fault and values.shape != target.shape:
        return Feedback(False, _wrong_shape(values, target, how))
    return Feedback(False, fault or UNEXPLAINED)


def _fault_of_form(values: Array, target: Array, how: Tolerance) -> str:
    """What is amiss if these are the target's numbers in another form, or else nothing."""
    if values.ndim == 2 and how.agrees(values.T, target):
        return "Your table is transposed. Swap its rows and columns."
    if values.shape != target.shape:
        return ""
    if values.ndim == 1 and how.agrees(values[::-1], target):
        return "Those are in reverse order. (NumPy's eigh puts the smallest first.)"
    if values.ndim == 1 and how.agrees(np.sort(values), np.sort(target)):
        return "Those are in another order. Keep the order of the question, or give labels."
    if how.agrees(values / 100, target):
        return "It looks as if you gave per cent where a fraction is asked for."
    if how.agrees(values * 100, target):
        return "That is a hundred times too small. Check the units."
    if how.axes and how.agrees(values, target / np.linalg.norm(target, axis=0)):
        return USUAL_MISTAKES["eigenvectors"]
    if _is_cut_off(values, target, how):
        return "It looks as if the digits were cut off. Round them instead."
    unit = _last_places(values).min()
    is_count = np.array_equal(target, target.round())
    if not is_count and unit < np.abs(target).max() and how.agrees(values, target, unit):
        wanted = (
            "Give more digits" if how.decimals is None else f"Give {WORDS[how.decimals]} decimals"
        )
        return f"{ROUNDED} {wanted}."
    return ""


def _is_cut_off(values: Array, target: Array, how: Tolerance) -> bool:
    unit = min(_last_places(values).min(), how.coarsest(target))
    middles = values + np.sign(values) * unit / 2
    allowed = replace(how, slack=how.slack + unit / 2 / (np.abs(target).max() or 1))
    return bool(unit) and allowed.agrees(middles, target, 0)


def _wrong_shape(values: Array, target: Array, how: Tolerance) -> str:
    if how.decimals is not None and target.ndim == 2:  # its width is the answer to another question
        return (
            "Expected a row for each variable and a column for each component or factor, but "
            f"this is {_shape(values)}."
        )
    return f"Expected {_shape(target)}, but this is {_shape(values)}."


def _shape(values: Array) -> str:
    if values.ndim == 2:
        return f"a table of {values.shape[0]} rows and {values.shape[1]} columns"
    return "one number" if values.ndim == 0 else f"{values.size} numbers"
