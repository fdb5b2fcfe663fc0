"""The investigation, as setting and grading see it."""

from dataclasses import replace

from pcafa.course.cases import Answers, Expected, Mark, NotebookCell, Reload, Topic, question_cells
from pcafa.course.investigation.drawing import make_case
from pcafa.course.investigation.marks import credit_for_each
from pcafa.course.investigation.questions import ESSAY, QUESTIONS, introduction, wording
from pcafa.course.investigation.truth import population_in_words, truth_page


class Investigation(Topic):
    instructions = (
        "As you run each cell, it says how your answer is read, or why it cannot be marked. It "
        "does not know whether you are right. Put words and letters in quotes, and add any cells "
        "that you need for your own work. The choice of methods is yours."
    )
    setup = (
        "\nfrom pcafa.course.investigation import AnswerSheet\n\n"
        "answers = AnswerSheet(data)\n"
        'table = data.select_dtypes("number")  # without the background columns'
    )

    def cells(self, expected: Expected) -> list[NotebookCell]:
        own = (replace(question, text=wording(question, expected)) for question in self.questions)
        return [("markdown", introduction(expected)), ("code", ""), *question_cells(own)]

    def mark(self, expected: Expected, answers: Answers, rows: Reload) -> tuple[list[Mark], str]:
        """The note has what the teacher needs for the written part."""
        found = credit_for_each(expected, answers)
        marks = [
            Mark(each, round(each.marks * found[each.name].share), found[each.name].comment)
            for each in self.questions
        ]
        numbers = " or ".join(map(str, expected["k"]["supported"]))
        note = f"the flaw is {expected['flaw']}; the sample supports k = {numbers}"
        return marks, f"{note}. {population_in_words(expected).removesuffix('.')}"


INVESTIGATION = Investigation(
    "an investigation", "a simulated table", QUESTIONS, ESSAY, make_case, truth_page=truth_page
)
