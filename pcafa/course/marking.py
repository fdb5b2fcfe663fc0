"""Marking one student's answers."""

import hashlib
import io
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcafa.course.answers import encode
from pcafa.course.cases import Answers, Expected, MarkedQuestion, Slips, Topic, mistakes_in
from pcafa.course.judging import UNEXPLAINED, USUAL_MISTAKES, Feedback, Mistakes, judge
from pcafa.course.key import Key
from pcafa.course.setting import files_of
from pcafa.course.submissions import Submission
from pcafa.support.messages import listing

DECIMALS = 3  # as the notebook asks; coarser rounding would let a neighbour's answer pass


class Mark(NamedTuple):
    question: MarkedQuestion
    earned: int
    comment: str
    is_follow_through: bool = False


def mark(key: Key, student: str, submission: Submission, folder: Path) -> tuple[list[Mark], str]:
    """The marks, and a note for the teacher."""
    expected = key.students[student]["expected"]
    answers = submission.answers
    questions = key.topic.questions
    marks = []
    for question in questions:
        wanted = expected[question.name]
        verdict = _judge(question, answers, wanted["answer"], wanted["mistakes"])
        marks.append(Mark(question, question.marks if verdict else 0, verdict.message))
    wrong = {
        each.question.name: number
        for number, each in enumerate(marks, start=1)
        if not each.earned and answers.get(each.question.name)
    }
    note = ""
    if any(question.rests_on for question in questions if question.name in wrong):
        if (table := _data(key, student, folder)) is None:
            note = "no follow-through marks, because the data file is lost or changed"
        else:
            marks = _second_look(key.topic, table, answers, expected, marks, wrong)
    if credited := [f"q{i}" for i, each in enumerate(marks, start=1) if each.is_follow_through]:
        note = f"follow-through marks for {listing(credited)}"
    return [_with_hint(each) if each.question.name in wrong else each for each in marks], note


def _judge(
    question: MarkedQuestion, answers: Answers, right: dict[str, Any], mistakes: Mistakes = ()
) -> Feedback:
    axes = question.name == "loadings"
    return judge(answers.get(question.name), right, mistakes, axes=axes, decimals=DECIMALS)


def _with_hint(mark: Mark) -> Mark:
    if mark.earned or not mark.question.hint:
        return mark
    comment = mark.comment.replace(UNEXPLAINED, "That is not right.")
    return mark._replace(comment=f"{comment} {mark.question.hint}")


def _second_look(
    topic: Topic,
    table: pd.DataFrame,
    answers: Answers,
    expected: Expected,
    marks: list[Mark],
    wrong: dict[str, int],
) -> list[Mark]:
    """Wrong answers are worked again from the data, with the student's own choices and slips."""
    follows = cache(lambda: topic.own_results(table, answers, expected))
    slips = cache(lambda: topic.own_slips(table, answers, expected))
    revised = []
    for mark in marks:
        question = mark.question
        wanted = expected[question.name]
        earlier = [number for name, number in wrong.items() if name in question.rests_on]
        told = [USUAL_MISTAKES.get(message, message) for message, _ in wanted["mistakes"]]
        if question.name not in wrong:
            revised.append(mark)
        elif earlier and (own := follows().get(question.name)):
            revised.append(_followed_through(mark, answers, wanted["answer"], own, earlier, slips))
        elif "text" in wanted["answer"] or mark.comment in told:
            revised.append(mark)
        else:
            mistakes = [*wanted["mistakes"], *mistakes_in(slips(), question.name)]
            verdict = _judge(question, answers, wanted["answer"], mistakes)
            revised.append(mark._replace(comment=verdict.message))
    return revised


def _followed_through(
    mark: Mark,
    answers: Answers,
    right: dict[str, Any],
    follows: list[Any] | str,
    earlier: list[int],
    slips: Callable[[], Slips],
) -> Mark:
    question = mark.question
    if isinstance(follows, str):
        return mark._replace(comment=f"No follow-through: {follows}")
    among = {"among": right["among"]} if "among" in right else {}
    own = [each | among for each in map(encode, follows) if each and "problem" not in each]
    source = (
        f"your own answer to question {earlier[0]}"
        if len(earlier) == 1
        else f"your own answers to questions {listing(earlier)}"
    )
    if any(_judge(question, answers, each) for each in own):
        return Mark(question, question.marks, f"Follow-through: this is right for {source}.", True)
    if not own or "text" in own[0]:
        return mark
    verdict = _judge(question, answers, own[0], mistakes_in(slips(), question.name))
    return mark._replace(comment=f"Judged by {source}: {verdict.message}")


def _data(key: Key, student: str, folder: Path) -> pd.DataFrame | None:
    """The student's table as it was set: from their folder, or else drawn again from the secret."""
    path = files_of(key, folder / student).data
    wanted = key.students[student]["sha256"]
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != wanted:
        content = key.topic.make_case(key.generator(student)).csv.encode()
    if hashlib.sha256(content).hexdigest() != wanted:  # another NumPy draws other numbers
        return None
    return pd.read_csv(io.BytesIO(content), index_col="id")


def other_author(key: Key, student: str, submission: Submission) -> str | None:
    """The student whose data the eigenvalues fit, if they do not fit this one's."""
    given = np.ravel((submission.answers.get("eigenvalues") or {}).get("values", []))
    if len(given) != 3:
        return None
    fitting = [
        other
        for other, record in key.students.items()
        if np.abs(given - record["expected"]["eigenvalues"]["answer"]["values"]).max()
        < 10.0**-DECIMALS
    ]
    return fitting[0] if fitting and student not in fitting else None
