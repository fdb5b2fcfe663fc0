"""What an assignment is made of: its topic's questions, and a case for each student."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pcafa.course.answers import Encoded, encode

Expected: TypeAlias = dict[str, Any]
MOST_COLUMNS = 8  # with every component, each communality would be a free 1


@dataclass(frozen=True)
class MarkedQuestion:
    """`rests_on` names the earlier questions whose answers this one uses."""

    name: str
    title: str
    marks: int
    text: str
    rests_on: tuple[str, ...] = ()


@dataclass(frozen=True)
class Case:
    """The data as CSV text, and for each question its `answer` and the likely `mistakes`."""

    csv: str
    expected: Expected


@dataclass(frozen=True)
class Topic:
    """`own_results` gives each question's right answers, given a student's own earlier ones.

    Every topic asks for three "eigenvalues", which tell whose data an answers file came from.
    """

    title: str
    data: str  # what the file holds
    questions: tuple[MarkedQuestion, ...]
    essay: str
    make_case: Callable[[np.random.Generator], Case]
    own_results: Callable[[pd.DataFrame, dict[str, Encoded], Expected], Mapping[str, list[Any]]]

    @property
    def possible(self) -> int:
        return sum(question.marks for question in self.questions)


def with_mistakes(
    answers: Mapping[str, object], slips: Mapping[str, Mapping[str, object]]
) -> Expected:
    """`slips` has, for each message, the answers that its mistake gives."""
    return {
        name: {
            "answer": encode(answer, digits=6),
            "mistakes": [
                [message, encode(wrong[name], digits=6)]
                for message, wrong in slips.items()
                if name in wrong
            ],
        }
        for name, answer in answers.items()
    }


def own_count(answer: Encoded) -> int | None:
    """The number of components or factors that a student gave, if later answers can follow it."""
    given = answer or {}
    text = given.get("text", "").strip()
    values = np.ravel(int(text) if re.fullmatch(r"\d", text) else given.get("values", []))
    return int(values[0]) if len(values) == 1 and values[0] in range(1, MOST_COLUMNS + 1) else None
