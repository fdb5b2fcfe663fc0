"""Turning whatever a student gives into plain data, and comparing it with what is expected.

An encoded answer is a dict of JSON types: `values`, with `rows` and `columns` if it has names;
or `text`; or a `problem`, which is a sentence for the student. A blank answer is None.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcafa.core import Array, orientation
from pcafa.support.result import Result

Encoded = dict[str, Any] | None
MOST_VALUES = 10_000
# Enough for another program's iteration, and too little to hide a divisor of n.
SLACK = 2e-4
USUAL_MISTAKES = {
    "not_scaled": "It looks as if the variables were not scaled. Use the correlations.",
    "eigenvectors": "It looks as if you used eigenvectors where the loadings were needed.",
    "divisor_n": "It looks as if a variance was divided by n in place of n - 1.",
    "pattern": "That is the pattern. The question asks for the structure.",
    "structure": "That is the structure. The question asks for the pattern.",
    "unrotated": "That is the solution before the rotation.",
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """Whether an answer is `correct`, and a `message` about it. It is true if it is correct."""

    correct: bool
    message: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message


def encode(answer: object, digits: int | None = None) -> Encoded:
    """`digits` is the number of significant ones to keep, for answers that are stored."""
    if answer is None or answer is Ellipsis or (isinstance(answer, str) and not answer.strip()):
        return None
    if isinstance(answer, str):
        return {"text": str(answer)}
    if isinstance(answer, Result):
        return {"problem": "That is a whole result. Give the part of it that is asked for."}
    try:
        labelled: Any = pd.Series(answer) if isinstance(answer, dict) else answer
        given = np.asarray(labelled)
        if given.size == 1 and isinstance(given.item(), str):
            return {"text": given.item()}
        if given.dtype.kind not in "fiuO":
            raise TypeError
        values = given.astype(float)
    except Exception:  # a student can pass anything at all, and must never see a traceback
        kind = type(answer).__name__
        return {"problem": f"Give a number, a list of numbers or a table, not this {kind}."}
    if not values.size:
        return None
    if values.size > MOST_VALUES or not np.isfinite(values).all():
        return {"problem": "That holds missing or infinite values, or far too many."}
    if digits:
        values = np.vectorize(lambda value: float(f"{value:.{digits}g}"))(values)
    encoded = {"values": values.tolist()}
    if isinstance(labelled, pd.Series | pd.DataFrame):
        for key, axis in zip(("rows", "columns"), labelled.axes, strict=False):
            if all(isinstance(name, str) for name in axis):
                encoded[key] = list(axis)
    return encoded


def _in_order(given: dict[str, Any], wanted: dict[str, Any]) -> Array:
    """The values, with rows put in the expected order where both sides name the same ones."""
    values = np.asarray(given["values"], dtype=float)
    rows, names = given.get("rows", []), wanted.get("rows", [])
    if rows and sorted(rows) == sorted(names) and len(rows) == len(values):
        values = values[[rows.index(name) for name in names]]
    return np.squeeze(values)


def _last_place(values: Array) -> float:
    """The unit to which the values were rounded, or 0 if they were not."""
    for decimals in range(8):
        if np.allclose(values, values.round(decimals), rtol=1e-12, atol=0):
            return 10.0**-decimals
    return 0.0


def _agrees(values: Array, target: Array, axes: bool, coarsest: float | None) -> bool:
    """Equal up to the student's own rounding, which must keep two digits of the largest value."""
    if values.shape != target.shape:
        return False
    size = float(np.abs(target).max()) or 1.0
    if coarsest is None:
        coarsest = 10.0 ** (np.floor(np.log10(size) + 1e-9) - 1)
    if axes:
        ours, theirs = values.reshape(len(values), -1), target.reshape(len(target), -1)
        order, signs = orientation.matching(np.clip(ours, -1e100, 1e100), theirs)
        values = (ours[:, order] * signs).reshape(target.shape)
    rounding = min(_last_place(values), coarsest) / 2
    return bool(np.abs(values - target).max() <= rounding + SLACK * size)


def judge(
    given: Encoded,
    expected: dict[str, Any],
    mistakes: Sequence[tuple[str, dict[str, Any]]] = (),
    *,
    axes: bool = False,
    coarsest: float | None = None,
) -> Feedback:
    """With `axes`, columns may have any order and signs. No message gives the answer away."""
    if given is None:
        return Feedback(False, "There is no answer yet.")
    if "problem" in given:
        return Feedback(False, str(given["problem"]))
    if "text" in expected:
        if "text" not in given:
            return Feedback(False, "Give the name, in quotes.")
        same = str(given["text"]).strip().casefold() == expected["text"].casefold()
        return Feedback(same, "Correct." if same else "That is not the one.")
    if "text" in given:
        return Feedback(False, "That is text. Give numbers, without quotes.")
    with np.errstate(all="ignore"):
        return _judge_numbers(given, expected, mistakes, axes, coarsest)


def _judge_numbers(
    given: dict[str, Any],
    expected: dict[str, Any],
    mistakes: Sequence[tuple[str, dict[str, Any]]],
    axes: bool,
    coarsest: float | None,
) -> Feedback:
    values, target = _in_order(given, expected), _in_order(expected, expected)

    def fits(candidate: Array, other: Array = target) -> bool:
        return _agrees(candidate, other, axes, coarsest)

    if fits(values):
        return Feedback(True, "Correct.")
    for message, wrong in mistakes:
        if fits(_in_order(given, wrong), _in_order(wrong, wrong)):
            return Feedback(False, USUAL_MISTAKES.get(message, message))
    turned = {"values": np.transpose(given["values"]), "rows": given.get("columns", [])}
    if values.ndim == 2 and fits(_in_order(turned, expected)):
        return Feedback(False, "Your table is transposed. Swap its rows and columns.")
    if values.shape != target.shape:
        return Feedback(False, f"Expected {_shape(target)}, but this is {_shape(values)}.")
    if values.ndim == 1 and fits(values[::-1]):
        return Feedback(
            False, "Those are in reverse order. (NumPy's eigh puts the smallest first.)"
        )
    if fits(values / 100):
        return Feedback(False, "It looks as if you gave per cent where a fraction is asked for.")
    if fits(values * 100):
        return Feedback(False, "That is a hundred times too small. Check the units.")
    if axes and fits(values, target / np.linalg.norm(target, axis=0)):
        return Feedback(False, USUAL_MISTAKES["eigenvectors"])
    whole = np.array_equal(target, target.round())
    if not whole and _last_place(values) < 1 and _agrees(values, target, axes, np.inf):
        return Feedback(False, "That is close, but rounded too far. Give more digits.")
    return Feedback(False, "That is not right, and it is none of the usual mistakes.")


def _shape(values: Array) -> str:
    if values.ndim == 2:
        return f"a table of {values.shape[0]} rows and {values.shape[1]} columns"
    return "one number" if values.ndim == 0 else f"{values.size} numbers"
