"""What a chapter offers its slides. The outputs are its notebook's, so nothing is run again."""

import base64
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from myst_nb.core.read import read_myst_markdown_notebook

from tools.notebooks.generate import notebook_of
from tools.notebooks.markdown import BOOK
from tools.slides.content import DeckError, Equation, Grid, Picture
from tools.slides.grids import grid_from_html

EVAL = re.compile(r"\{eval\}`([^`]+)`")
DISPLAYED = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)
Found = TypeVar("Found")


def _squeezed(text: str) -> str:
    """YAML folds lines, so white space counts for nothing in a reference."""
    return "".join(text.split())


def _plain(caption: str) -> str:
    """Without the marks of Markdown and of mathematics."""
    return re.sub(r"[$`*]", "", re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", caption))


def _only(found: list[Found], kind: str, piece: str) -> Found:
    if len(found) != 1:
        raise DeckError(f"{len(found)} {kind} of the chapter match '{piece}', and one must")
    return found[0]


def _outputs(cell: dict[str, Any], kind: str) -> list[str]:
    bundles = (output.get("data", {}) for output in cell["outputs"])
    return ["".join(bundle[kind]) for bundle in bundles if kind in bundle]


@dataclass(frozen=True)
class Chapter:
    number: int
    title: str
    figures: dict[str, Picture]
    equations: list[Equation]
    tables: list[tuple[str, str]]  # a cell's source, and the HTML of its output
    values: dict[str, set[str]]  # what each {eval} gives, wherever it stands

    def figure(self, name: str) -> Picture:
        if name not in self.figures:
            raise DeckError(f"there is no figure '{name}', only {', '.join(self.figures)}")
        return self.figures[name]

    def equation(self, piece: str) -> Equation:
        """An equation that is given whole is chosen, even if a longer one contains it."""
        wanted = _squeezed(piece)
        whole = [each for each in self.equations if _squeezed(each.latex) == wanted]
        found = whole or [each for each in self.equations if wanted in _squeezed(each.latex)]
        return _only(found, "displayed equations", piece)

    def table(self, piece: str) -> Grid:
        found = [html for source, html in self.tables if _squeezed(piece) in _squeezed(source)]
        return grid_from_html(_only(found, "cells with a table", piece))

    def filled(self, text: str) -> str:
        """The text, with the chapter's value in place of each {eval}."""
        return EVAL.sub(lambda match: self._value(match[1]), text)

    def _value(self, expression: str) -> str:
        values = self.values.get(_squeezed(expression))
        if not values:
            raise DeckError(f"the chapter has no {{eval}}`{expression}`")
        if len(values) > 1:
            raise DeckError(f"{{eval}}`{expression}` has several values: {sorted(values)}")
        return next(iter(values))


@cache
def read_chapter(name: str) -> Chapter:
    """`name` is that of the page, such as 01-first-look."""
    page = BOOK / f"{name}.md"
    if not (name[:2].isdigit() and page.exists()):
        raise DeckError(f"there is no chapter book/{name}.md")
    number = int(name[:2])
    written = read_myst_markdown_notebook(page.read_text(encoding="utf-8")).cells
    stored = json.loads(notebook_of(page).read_text(encoding="utf-8"))["cells"]
    cells = [cell for cell in written if cell.cell_type == "code"]
    runs = [cell for cell in stored if cell["cell_type"] == "code"]
    if len(cells) != len(runs):
        raise DeckError(f"notebooks/{name}.ipynb is out of date: run `make notebooks`")

    figures: dict[str, Picture] = {}
    tables = []
    values = defaultdict(set)
    for cell, run in zip(cells, runs, strict=True):
        options = cell.metadata.get("mystnb", {})
        if "figure" in options:
            png = base64.b64decode(_outputs(run, "image/png")[0])
            label = f"Figure {number}.{len(figures) + 1}"
            figure, alt = options["figure"], options["image"]["alt"]
            figures[figure["name"]] = Picture(png, alt, label, _plain(figure["caption"]))
        if "<table" in (html := "".join(_outputs(run, "text/html"))):
            tables.append((cell.source, html))
        for expression, value in run["metadata"].get("quoted", {}).items():
            values[_squeezed(expression)].add(value)

    prose = "\n".join(cell.source for cell in written if cell.cell_type == "markdown")
    equations = [
        Equation(latex.strip(), f"Equation {number}.{count}")
        for count, latex in enumerate(DISPLAYED.findall(prose), start=1)
    ]
    title = re.findall(r"^# (.+)", prose, re.MULTILINE)[0]
    return Chapter(number, title, figures, equations, tables, dict(values))
