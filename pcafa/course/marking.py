"""Marking questions of technique, with credit for following through."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations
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
    Skipped,
    Slips,
    Topic,
    mistakes_in,
)
from pcafa.course.judging import ROUNDED, UNEXPLAINED, USUAL_MISTAKES, Feedback, Mistakes, judge
from pcafa.support.messages import listing

DECIMALS = 3  # as the notebook asks; coarser rounding would let a neighbour's answer pass
NOTHING_FOLLOWS = "No follow-through:"


@dataclass(frozen=True)
class Technique(Topic):
    """A topic whose questions each have one computed answer.

    `own_results` gives each question's right answers, given a student's own earlier ones and the
    steps that they skipped. `steps` has the slip of skipping each, by its question.
    `own_slips` gives what the usual slips, alone and together, would make of those answers.
    """

    own_results: Callable[[pd.DataFrame, Answers, Expected, Skipped], Follows]
    own_slips: Callable[[pd.DataFrame, Answers, Expected], Slips]
    steps: Mapping[str, str]

    instructions = (
        "An answer is a name in quotes, a number, a list or a table. Leave numbers unrounded, or "
        "give three decimals at least. If an answer is wrong, later ones that rightly follow from "
        "it still get their marks, unless it defeats the task, as keeping only one dimension "
        "would, or more than one for every two variables. A step that you skip, such as dropping "
        "what you have named, costs the first answer that it spoils."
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
        notes = []
        if any(question.rests_on for question in self.questions if question.name in wrong):
            if (table := rows()) is None:
                notes.append("no follow-through marks, because the data file is lost or changed")
            else:
                slips = cache(lambda: self.own_slips(table, answers, expected))
                follows = cache(lambda skipped: self.own_results(table, answers, expected, skipped))
                marks = _second_look(answers, expected, marks, wrong, follows, slips)
                if skipped := _skipped_steps(self.steps, answers, marks, slips):
                    notes.append(_note_of_skipping(self, skipped))
                    # To skip all of several steps is not to clean the table at all.
                    if len(skipped) == 1 or len(skipped) < len(self.steps):
                        marks = _charged_once(
                            self, skipped, follows(skipped), answers, expected, marks
                        )
        marks = [_with_hint(each) if each.question.name in wrong else each for each in marks]
        return marks, "; ".join([*notes, *_notes_on(marks)])


def _notes_on(marks: list[Mark]) -> list[str]:
    numbered = {f"q{number}": mark for number, mark in enumerate(marks, start=1)}
    causes = {
        "rounded too far in": [q for q, mark in numbered.items() if ROUNDED in mark.comment],
        "kept a number that defeats the task, so no follow-through for": [
            q for q, mark in numbered.items() if mark.comment.startswith(NOTHING_FOLLOWS)
        ],
        "follow-through marks for": [q for q, mark in numbered.items() if mark.is_follow_through],
    }
    return [f"{cause} {listing(where)}" for cause, where in causes.items() if where]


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
    answers: Answers,
    expected: Expected,
    marks: list[Mark],
    wrong: dict[str, int],
    follows: Callable[[Skipped], Follows],
    slips: Callable[[], Slips],
) -> list[Mark]:
    """Wrong answers are worked again from the data, with the student's own choices and slips."""
    revised = []
    for mark in marks:
        question = mark.question
        wanted = expected[question.name]
        earlier = [number for name, number in wrong.items() if name in question.rests_on]
        told = [USUAL_MISTAKES.get(message, message) for message, _ in wanted["mistakes"]]
        if question.name not in wrong:
            revised.append(mark)
        elif earlier and (own := follows(()).get(question.name)):
            revised.append(_followed_through(mark, answers, wanted["answer"], own, earlier, slips))
        elif "text" in wanted["answer"] or mark.comment in told:
            revised.append(mark)
        else:
            mistakes = [*wanted["mistakes"], *mistakes_in(slips(), question.name)]
            verdict = _judge(question, answers, wanted["answer"], mistakes)
            revised.append(mark._replace(comment=verdict.message))
    return revised


def _encoded(follows: list[Any], right: dict[str, Any]) -> list[dict[str, Any]]:
    among = {"among": right["among"]} if "among" in right else {}
    return [each | among for each in map(encode, follows) if each and "problem" not in each]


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
        return mark._replace(comment=f"{NOTHING_FOLLOWS} {follows}")
    own = _encoded(follows, right)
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


def _skipped_steps(
    steps: Mapping[str, str], answers: Answers, marks: list[Mark], slips: Callable[[], Slips]
) -> Skipped:
    """The fewest steps whose skipping explains the most wrong answers, and more than none does."""
    lost = [m.question for m in marks if not m.earned and answers.get(m.question.name)]

    def explained(skipped: Skipped) -> int:
        made = tuple(steps[step] for step in skipped)
        return sum(
            any(_judge(question, answers, each) for each in _encoded([value], {}))
            for question in lost
            if (value := slips().get(made, {}).get(question.name)) is not None
        )

    choices = (each for count in range(len(steps) + 1) for each in combinations(steps, count))
    return max(choices, key=explained)


def _note_of_skipping(topic: Technique, skipped: Skipped) -> str:
    return "skipped the step of " + listing(
        f"q{number} ({question.title.lower()})"
        for number, question in enumerate(topic.questions, start=1)
        if question.name in skipped
    )


def _charged_once(
    topic: Technique,
    skipped: Skipped,
    follows: Follows,
    answers: Answers,
    expected: Expected,
    marks: list[Mark],
) -> list[Mark]:
    """Each skipped step costs the first answer that it spoils, and later ones follow through."""
    uncharged = list(skipped)
    cause = " ".join(topic.steps[step] for step in skipped)
    revised = []
    for mark in marks:
        question = mark.question
        own = follows.get(question.name, [])
        if mark.earned or isinstance(own, str) or set(skipped).isdisjoint(question.rests_on):
            revised.append(mark)
            continue
        right = expected[question.name]["answer"]
        fits = any(_judge(question, answers, each) for each in _encoded(own, right))
        due = [step for step in uncharged if step in question.rests_on]
        if due and (fits or not own):  # with a sum left in, there is no KMO to give
            uncharged.remove(due[0])
            revised.append(mark._replace(comment=cause))
        elif fits:
            comment = f"Follow-through: this is right for the table that you used. {cause}"
            revised.append(Mark(question, question.marks, comment, True))
        else:
            revised.append(mark)
    return revised
