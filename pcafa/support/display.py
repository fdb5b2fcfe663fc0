"""A table for display. It is written as text or HTML here, and elsewhere as LaTeX or Word."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple

import pandas as pd

MOST_COLUMNS = 11  # of figures, that fit beside their names on a sheet of A4
LONG_NAME = 14


class Cell(NamedTuple):
    text: str
    is_marked: bool = False


@dataclass(frozen=True)
class Table:
    """Each row begins with its name. `wordy` columns hold text, and the others figures.

    `marked` says which cells are, as in "Loadings over 0.4". Each output adds how it shows them.
    """

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    wordy: tuple[int, ...] = ()
    label: str = ""
    marked: str = ""

    def full_note(self, how: str = "are in bold") -> str:
        return f"{self.note} {self.marked} {how}.".strip() if self.marked else self.note

    def holds_figures(self, column: int) -> bool:
        return column > 0 and column not in self.wordy

    def frame(self, written: Callable[[Cell], str]) -> pd.DataFrame:
        """For pandas to lay out."""
        return pd.DataFrame(
            [list(map(written, row[1:])) for row in self.rows],
            [written(row[0]) for row in self.rows],
            [written(Cell(heading)) for heading in self.headings[1:]],
        )

    def in_parts(self) -> Iterator["Table"]:
        count = len(self.headings) - 1
        parts = -(-count // MOST_COLUMNS)
        size = -(-count // parts)
        for first in range(1, count + 1, size):
            part = replace(
                self,
                headings=[self.headings[0], *self.headings[first : first + size]],
                rows=[[row[0], *row[first : first + size]] for row in self.rows],
            )
            yield replace(part, label=f"{self.label} (continued)") if first > 1 else part

    def to_text(self) -> str:
        body = self.frame(lambda cell: cell.text + ("*" if cell.is_marked else " ")).to_string()
        return f"{self.caption}\n\n{body}\n\n{self.full_note('have a star')}"

    def to_html(self) -> str:
        is_worded = any(len(row[0].text) > LONG_NAME for row in self.rows)
        label = f"<b>{escape(self.label)}.</b> " if self.label else ""
        headings = "".join(
            f'<th scope="col"{self._class(j, Cell(text))}>{escape(text)}</th>'
            for j, text in enumerate(self.headings)
        )
        lines = [
            '<table class="worded">' if is_worded else "<table>",
            f"<caption><span>{label}{escape(self.caption)}</span></caption>",
            f"<thead><tr>{headings}</tr></thead>\n<tbody>",
        ]
        for row in self.rows:
            cells = "".join(
                f"<td{self._class(j, cell)}>{in_html(cell)}</td>"
                for j, cell in enumerate(row[1:], 1)
            )
            lines.append(f'<tr><th scope="row">{in_html(row[0])}</th>{cells}</tr>')
        return "\n".join([*lines, "</tbody>\n</table>"])

    def _class(self, column: int, cell: Cell) -> str:
        if not self.holds_figures(column):
            return ""
        return ' class="number strong"' if cell.is_marked else ' class="number"'


def in_html(cell: Cell) -> str:
    return f"<b>{escape(cell.text)}</b>" if cell.is_marked else escape(cell.text)
