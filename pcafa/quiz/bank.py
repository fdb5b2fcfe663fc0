"""The questions of each chapter, from questions/, and drawing one for a reader."""

import hashlib
import inspect
import re
import runpy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from pcafa.datasets.files import shipped
from pcafa.quiz.writing import Answer, Ask, Sketch, UnfairDrawError, Written, paragraphs

FOLDER = shipped("questions")
LETTERS = "ABCDE"
MOST_DRAWS = 200
LABEL = re.compile(
    r"[A-Z][a-z]+ [A-Z1-9]\.?"
)  # such as "Study 2". These are easier to find in order


@dataclass(frozen=True)
class Drawn:
    """As a reader sees it: the `lead`, a table or a picture, the `question`, and the options."""

    lead: list[str]
    table: list[list[str]]  # its first row and first column are headings. It may be empty
    picture: Sketch | None
    question: str
    options: list[Answer]
    right: int


@dataclass(frozen=True)
class BankQuestion:
    chapter: int
    number: int  # within the chapter
    name: str
    written: Written

    @property
    def label(self) -> str:
        return f"{self.chapter}.{self.number}"

    @property
    def section(self) -> str:
        return self.written.section

    @property
    def is_template(self) -> bool:
        return bool(inspect.signature(self.written.ask).parameters)

    def draw(self, seed: str | None = None, variant: int = 0) -> Drawn:
        """With no seed, as in the book. A draw does not depend on which others are made."""
        digest = hashlib.sha256(repr((seed, self.chapter, self.name, variant)).encode()).digest()
        rng = np.random.default_rng(list(digest))
        ask = self._fair(rng)
        options = [answer.tidied() for answer in (ask.right, *ask.wrong)]
        order = rng.permutation(len(options)).tolist()
        if all(LABEL.fullmatch(option.text) for option in options):
            order.sort(key=lambda i: options[i].text)
        *lead, question = paragraphs(ask.text)
        shuffled = [options[i] for i in order]
        return Drawn(lead, _cells(ask.table), ask.picture, question, shuffled, order.index(0))

    def _fair(self, rng: np.random.Generator) -> Ask:
        if not self.is_template:
            return self.written.ask()
        for _ in range(MOST_DRAWS):
            try:
                ask = self.written.ask(rng)
            except UnfairDrawError:
                continue
            if len({answer.text for answer in (ask.right, *ask.wrong)}) == len(ask.wrong) + 1:
                return ask
        raise RuntimeError(f"question {self.label} gave no fair draw")


def _cells(table: pd.DataFrame | None) -> list[list[str]]:
    if table is None:
        return []
    rows = [[table.index.name or "", *table.columns], *table.itertuples()]
    return [[_cell(value) for value in row] for row in rows]


def _cell(value: object) -> str:
    return " ".join(paragraphs(f"{value:z.2f}" if isinstance(value, float) else str(value)))


def chapter_files() -> dict[int, Path]:
    """Each is named after its chapter's page."""
    return {int(path.name[:2]): path for path in sorted(FOLDER.glob("[0-9][0-9]-*.py"))}


@cache
def questions_of(chapter: int) -> list[BankQuestion]:
    defined = runpy.run_path(str(chapter_files()[chapter]))
    written = [(name, value) for name, value in defined.items() if isinstance(value, Written)]
    return [BankQuestion(chapter, number, *each) for number, each in enumerate(written, start=1)]
