"""What an assignment is made of: its topic's questions, and a case for each student."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pcafa.course.answers import Encoded, encode
from pcafa.course.judging import USUAL_MISTAKES
from pcafa.support.wording import counted

Expected: TypeAlias = dict[str, Any]
Answers: TypeAlias = dict[str, Encoded]
NotebookCell: TypeAlias = tuple[str, str]  # its type and its source
# Gives a student's table as it was set, or None if that is lost.
Reload: TypeAlias = Callable[[], pd.DataFrame | None]
# For each set of slips, the answers that come of making them all.
Slips: TypeAlias = dict[tuple[str, ...], dict[str, object]]
# For each question, the answers that follow from a student's earlier ones, or why none counts.
Follows: TypeAlias = dict[str, list[Any] | str]
# The questions whose step, such as dropping a row, a student did not take.
Skipped: TypeAlias = tuple[str, ...]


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
    """The data as CSV text, and what the key keeps so that the topic can mark the answers."""

    csv: str
    expected: Expected


class Mark(NamedTuple):
    question: MarkedQuestion
    earned: int
    comment: str
    is_follow_through: bool = False


@dataclass(frozen=True)
class Topic(ABC):
    """All that setting and grading know of an assignment.

    Every topic asks for three "eigenvalues", which tell whose data an answers file came from.
    """

    title: str
    data: str  # what the file holds
    questions: tuple[MarkedQuestion, ...]
    essay: str
    make_case: Callable[[np.random.Generator], Case]
    # The page that shows a student their truth, given also what their feedback page is given.
    truth_page: Callable[[Expected, Answers, dict[str, object]], str] | None = field(
        default=None, kw_only=True
    )

    instructions: ClassVar[str]  # on how to answer, and how the marks are given
    setup: ClassVar[str]  # code that follows the reading of `data`, and makes `answers`

    @property
    def possible(self) -> int:
        return sum(question.marks for question in self.questions)

    def cells(self, expected: Expected) -> list[NotebookCell]:
        """The part of a student's notebook that asks the questions."""
        return question_cells(self.questions)

    @abstractmethod
    def mark(self, expected: Expected, answers: Answers, rows: Reload) -> tuple[list[Mark], str]:
        """The marks, and a note for the teacher."""


def question_cells(questions: Iterable[MarkedQuestion]) -> list[NotebookCell]:
    cells = []
    for number, question in enumerate(questions, start=1):
        heading = f"## {number}. {question.title} ({counted(question.marks, 'mark')})"
        cells.append(("markdown", f"{heading}\n\n{question.text}"))
        cells.append(("code", f'answers["{question.name}"] = None'))
    return cells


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
