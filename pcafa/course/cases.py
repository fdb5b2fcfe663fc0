"""What an assignment is made of: its topic's questions, and a case for each student."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pcafa.course.answers import Encoded, encode
from pcafa.course.judging import USUAL_MISTAKES

Expected: TypeAlias = dict[str, Any]
Answers: TypeAlias = dict[str, Encoded]
# For each set of slips, the answers that come of making them all.
Slips: TypeAlias = dict[tuple[str, ...], dict[str, object]]
# For each question, the answers that follow from a student's earlier ones, or why none counts.
Follows: TypeAlias = dict[str, list[Any] | str]


@dataclass(frozen=True)
class MarkedQuestion:
    """`rests_on` names the earlier questions whose answers this one uses.

    The `hint` is added to the feedback on any wrong answer.
    """

    name: str
    title: str
    marks: int
    text: str
    rests_on: tuple[str, ...] = ()
    hint: str = ""


@dataclass(frozen=True)
class Case:
    """The data as CSV text, and for each question its `answer` and the likely `mistakes`."""

    csv: str
    expected: Expected


@dataclass(frozen=True)
class Topic:
    """`own_results` gives each question's right answers, given a student's own earlier ones.

    `own_slips` gives what the usual slips, alone and together, would make of those.
    Every topic asks for three "eigenvalues", which tell whose data an answers file came from.
    """

    title: str
    data: str  # what the file holds
    questions: tuple[MarkedQuestion, ...]
    essay: str
    make_case: Callable[[np.random.Generator], Case]
    own_results: Callable[[pd.DataFrame, Answers, Expected], Follows]
    own_slips: Callable[[pd.DataFrame, Answers, Expected], Slips] = lambda *_: {}

    @property
    def possible(self) -> int:
        return sum(question.marks for question in self.questions)


def mistakes_in(slips: Slips, question: str) -> list[tuple[str, Any]]:
    """Each message with its wrong answer. The fewest slips come first, and so get the blame."""
    found = (
        (" ".join(USUAL_MISTAKES.get(slip, slip) for slip in made), encode(wrong[question], 6))
        for made, wrong in sorted(slips.items(), key=lambda pair: len(pair[0]))
        if made and question in wrong
    )
    return [(message, wrong) for message, wrong in found if wrong and "values" in wrong]


def with_mistakes(answers: Mapping[str, object], slips: Slips) -> Expected:
    return {
        name: {"answer": encode(answer, digits=6), "mistakes": mistakes_in(slips, name)}
        for name, answer in answers.items()
    }
