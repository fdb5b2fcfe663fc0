"""The notebook's `answers`, which says at once how each answer is read, or why it cannot be."""

from collections import UserDict
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcafa.course.investigation import form
from pcafa.course.investigation.questions import LETTERED, QUESTIONS
from pcafa.support.errors import InputError


class TableOutline(NamedTuple):
    """All that is needed to read a student's answers."""

    columns: Collection[str]
    background: Collection[str]
    rows: int

    def read(self, question: str, answer: object) -> Any:
        if question in LETTERED:
            return form.read_letter(question, answer)
        match question:
            case "k":
                return form.read_count(answer)
            case "sure":
                return form.read_shares(answer)
            case "where":
                return form.read_names(answer, [*self.columns, *self.background], self.rows)
            case "groups":
                return form.read_groups(answer, self.columns)
            case "eigenvalues":
                return form.read_eigenvalues(answer)
        return form.read_word(question, answer)


def written(meaning: Any) -> str:
    """An answer's meaning, as text that is read back as the same."""
    if isinstance(meaning, float):
        return f"{100 * meaning:.4g}%"
    if isinstance(meaning, dict):
        return ", ".join(f"{k}: {written(share)}" for k, share in meaning.items())
    if isinstance(meaning, list):
        joint = "; " if meaning and isinstance(meaning[0], list) else ", "
        return joint.join(map(written, meaning)) or "none"
    return str(meaning)


class AnswerSheet(UserDict[str, object]):
    """A dict for the answers about `data`. It knows their form, and nothing of the truth."""

    def __init__(self, data: pd.DataFrame) -> None:
        super().__init__()
        numeric = list(data.select_dtypes("number").columns)
        self.outline = TableOutline(numeric, list(data.columns.drop(numeric)), len(data))

    def __setitem__(self, question: str, answer: object) -> None:
        names = [each.name for each in QUESTIONS]
        if question not in (*names, "interpretation"):
            print(f"There is no question '{question}'. They are {', '.join(names)}.")
            return
        is_blank = (
            answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())
        )
        if question in names and not is_blank:
            try:
                meaning = self.outline.read(question, answer)
            except InputError as error:
                print(f"That cannot be marked. {error}")
                answer = error
            else:
                answer = meaning if isinstance(meaning, np.ndarray) else written(meaning)
                print(f"Read as: {answer}")
        super().__setitem__(question, answer)
        if question in ("k", "sure"):
            self._spell_out_one_figure()

    def _spell_out_one_figure(self) -> None:
        """It is stored as one figure, so that it follows a change of k."""
        if not all(isinstance(text := self.get(n), str) and text.strip() for n in ("k", "sure")):
            return
        sure, k = form.read_shares(self["sure"]), form.read_count(self["k"])
        if isinstance(sure, float):
            print(f"With k = {k}, your shares are {written(form.spread(sure, k))}")
