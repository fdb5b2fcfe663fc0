"""Feedback on the book's exercises."""

import json
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pcafa.course.answers import encode
from pcafa.course.judging import Feedback, judge

EXPECTED = Path(__file__).with_name("expected.json")  # generated from the book's solutions


@cache
def _exercises() -> dict[str, Any]:
    exercises: dict[str, Any] = json.loads(EXPECTED.read_text(encoding="utf-8"))
    return exercises


def check(exercise: str, answer: object = None) -> Feedback:
    """Say whether an answer to one of the book's exercises is right, and if not, probably why.

    Give a number, a list, an array or a pandas object. Components may come in any order and with
    any signs, and labelled values in any order. Any rounding will do that keeps two significant
    digits of the largest value, unless it makes the answer look like a known mistake.

    >>> check("wrong-listwise", 0.51)
    Correct.
    >>> check("wrong-listwise", 51.3)
    It looks as if you gave per cent where a fraction is asked for.
    """
    exercises = _exercises()
    if not isinstance(exercise, str) or exercise not in exercises:
        close = get_close_matches(str(exercise)[:80], exercises)
        hint = f"Did you mean '{close[0]}'?" if close else "Its name comes first, in quotes."
        return Feedback(False, f"No exercise of that name has a computed answer. {hint}")
    stored = exercises[exercise]
    return judge(encode(answer), stored["answer"], stored["mistakes"], axes=stored["axes"])
