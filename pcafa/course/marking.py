"""Marking one student's answers."""

import hashlib
import io
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.course.answers import Encoded, encode
from pcafa.course.cases import MarkedQuestion
from pcafa.course.judging import judge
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
        axes = question.name == "loadings"
        given = answers.get(question.name)
        verdict = judge(given, wanted["answer"], wanted["mistakes"], axes=axes, decimals=DECIMALS)
        marks.append(Mark(question, question.marks if verdict else 0, verdict.message))
    wrong = [m.question.name for m in marks if not m.earned and answers.get(m.question.name)]
    if not any(
        set(question.rests_on) & set(wrong) for question in questions if question.name in wrong
    ):
        return marks, ""
    if (table := _data(key, student, folder)) is None:
        return marks, "no follow-through marks, because the data file is lost or changed"
    found = key.topic.own_results(table, answers, expected)
    follows = {name: [encode(value) for value in values] for name, values in found.items()}
    numbers = {q.name: i for i, q in enumerate(questions, start=1) if q.name in wrong}
    marks = [_followed_through(each, submission, follows, numbers) for each in marks]
    credited = listing(f"q{i}" for i, each in enumerate(marks, start=1) if each.is_follow_through)
    return marks, f"follow-through marks for {credited}" if credited else ""


def _followed_through(
    mark: Mark, submission: Submission, follows: dict[str, list[Encoded]], wrong: dict[str, int]
) -> Mark:
    question = mark.question
    slips = [number for name, number in wrong.items() if name in question.rests_on]
    if mark.earned or not slips:
        return mark
    given = submission.answers.get(question.name)
    axes = question.name == "loadings"
    verdicts = [
        judge(given, own, axes=axes, decimals=DECIMALS)
        for own in follows.get(question.name, [])
        if own
    ]
    earlier = (
        f"your own answer to question {slips[0]}"
        if len(slips) == 1
        else f"your own answers to questions {listing(slips)}"
    )
    if any(verdicts):
        return Mark(question, question.marks, f"Follow-through: this is right for {earlier}.", True)
    if given and verdicts and "text" not in (follows[question.name][0] or {}):
        return mark._replace(comment=f"Judged by {earlier}: {verdicts[0].message}")
    return mark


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
