"""Marking questions of technique, with credit for following through."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from pcafa.course.answers import encode
from pcafa.course.cases import (
    Answers,
    Expected,
    Follows,
    Mark,
    MarkedQuestion,
    Reload,
    Slips,
    Topic,
    mistakes_in,
)
from pcafa.course.judging import UNEXPLAINED, USUAL_MISTAKES, Feedback, Mistakes, judge
from pcafa.support.messages import listing

DECIMALS = 3  # as the notebook asks; coarser rounding would let a neighbour's answer pass


@dataclass(frozen=True)
class Technique(Topic):
    """A topic whose questions each have one computed answer.

    `own_results` gives each question's right answers, given a student's own earlier ones.
    `own_slips` gives what the usual slips, alone and together, would make of those.
    """

    own_results: Callable[[pd.DataFrame, Answers, Expected], Follows]
    own_slips: Callable[[pd.DataFrame, Answers, Expected], Slips] = lambda *_: {}

    instructions = (
        "An answer is a name in quotes, a number, a list or a table. Leave numbers unrounded, or "
        "give three decimals at least. If an answer is wrong, later ones that rightly follow from "
        "it still get their marks, unless it defeats the task, as keeping only one dimension "
        "would, or more than one for every two variables."
    )
    setup = "answers = {}"

    def mark(self, expected: Expected, answers: Answers, rows: Reload) -> tuple[list[Mark], str]:
        marks = []
        for question in self.questions:
            wanted = expected[question.name]
            verdict = _judge(question, answers, wanted["answer"], wanted["mistakes"])
            marks.append(Mark(question, question.marks if verdict else 0, verdict.message))
        wrong = {
            each.question.name: number
            for number, each in enumerate(marks, start=1)
            if not each.earned and answers.get(each.question.name)
        }
        note = ""
        if any(question.rests_on for question in self.questions if question.name in wrong):
            if (table := rows()) is None:
                note = "no follow-through marks, because the data file is lost or changed"
            else:
                marks = _second_look(self, table, answers, expected, marks, wrong)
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
    topic: Technique,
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
