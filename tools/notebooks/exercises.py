"""Generate the students' notebooks, and the answers that `pcafa.check` expects, from book/."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from pcafa.course.answers import encode
from pcafa.plot.theme import TABLE_LOOK
from tools.notebooks.markdown import DIRECTIVE, Converter

CHECK_LINE = 'Check your answer with `pcafa.check("{label}", answer)`.'


@dataclass
class Exercise:
    label: str
    statement: str  # in MyST, with its hint
    solution: list[NotebookNode] = field(default_factory=list)

    @property
    def check(self) -> dict[str, Any] | None:
        """The `check` metadata of the cell that computes `answer`, if there is one."""
        specs = [cell.metadata["check"] for cell in self.solution if "check" in cell.metadata]
        return dict(specs[0]) if specs else None


def read_exercises(page: Path) -> tuple[str, list[Exercise]]:
    """The page's set-up code, which is all that its exercises may rely on, and the exercises."""
    setup, exercises = "", list[Exercise]()
    for cell in read_myst_markdown_notebook(page.read_text(encoding="utf-8")).cells:
        if cell.cell_type != "code":
            for match in DIRECTIVE.finditer(cell.source):
                if match["name"] == "exercise":
                    exercises.append(Exercise(match["options"].split()[1], match[0]))
        elif "setup" in cell.metadata.get("tags", []):
            setup = cell.source
        elif exercises:
            exercises[-1].solution.append(cell)
    return setup, exercises


def student_cells(page: Path) -> list[NotebookNode]:
    setup, exercises = read_exercises(page)
    title = re.findall("^# (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)[0]
    opening = (
        f"# Exercises: {title}\n\nRun the next cell first. Then replace each `None` by your work, "
        "and `pcafa.check` will say whether it is right. You may round, so long as the largest "
        "number keeps two significant digits, unless the question asks for more. Columns of "
        "loadings may have any order and signs. The solutions are in "
        f"[the chapter](../{page.stem}.ipynb)."
    )
    cells, converter = [new_markdown_cell(opening), new_code_cell(setup)], Converter(page.name)
    for exercise in exercises:
        statement = exercise.statement.replace(CHECK_LINE.format(label=exercise.label), "")
        cells.append(new_markdown_cell(converter.convert(statement, {}).removeprefix("#")))
        if exercise.check is None:
            cells.append(new_markdown_cell("*Write your answer here.*"))
        else:
            cells.append(new_code_cell(f'answer = None\n\npcafa.check("{exercise.label}", answer)'))
    return cells


def solve(page: Path) -> dict[str, dict[str, Any]]:
    """Run the solutions with nothing but the set-up: each `answer`, and the planted `mistakes`."""
    setup, exercises = read_exercises(page)
    names: dict[str, Any] = {"print": lambda *_, **__: None}
    solved = {}
    # The set-up changes how figures and tables look, which must not outlast the solutions.
    with mpl.rc_context(), pd.option_context({name: pd.get_option(name) for name in TABLE_LOOK}):
        exec(setup, names)
        for exercise in exercises:
            for cell in exercise.solution:
                if "mystnb" not in cell.metadata:  # figures have no bearing on the answers
                    exec(cell.source, names)
            if (check := exercise.check) is not None:
                mistakes = [[why, eval(code, names)] for why, code in check["mistakes"].items()]
                axes = check.get("axes", False)
                solved[exercise.label] = {
                    "axes": axes,
                    "answer": names["answer"],
                    "mistakes": mistakes,
                }
    return solved


def encoded(solved: dict[str, Any]) -> dict[str, Any]:
    mistakes = [[why, encode(wrong, digits=7)] for why, wrong in solved["mistakes"]]
    return solved | {"answer": encode(solved["answer"], digits=7), "mistakes": mistakes}


def expected_answers(pages: list[Path]) -> str:
    """JSON, with one line for each exercise."""
    solved = {label: found for page in pages for label, found in solve(page).items()}
    lines = (
        f"{json.dumps(label)}: {json.dumps(encoded(found))}" for label, found in solved.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"
