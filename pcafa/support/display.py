"""A table for display. It is written as text or HTML here, and elsewhere as LaTeX or Word."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import starmap
from typing import NamedTuple, TypeVar

import pandas as pd

MINUS = "\N{MINUS SIGN}"
LONG_NAME = 14
T = TypeVar("T")


class Cell(NamedTuple):
    text: str
    is_marked: bool = False


@dataclass(frozen=True)
class Table:
    """Each row begins with its name. `wordy` columns hold text, and the others figures.

    `marked` says which cells are, as in "Loadings over 0.4". Each output adds how it shows them.
    The last `summary_rows` stand under a rule. `short_headings` may replace the headings on a
    narrow page, and the full ones are then their `meanings`.
    """

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    wordy: tuple[int, ...] = ()
    label: str = ""
    marked: str = ""
    summary_rows: int = 0
    short_headings: Sequence[str] = ()
    meanings: Sequence[str] = ()

    def full_note(self, how: str = "are in bold") -> str:
        pairs = zip(self.headings, self.meanings, strict=False)
        sentences = [self.note]
        if self.marked:
            sentences.append(f"{self.marked} {how}.")
        if key := "; ".join(f"{short} = {full}" for short, full in pairs if short != full):
            sentences.append(f"{key}.")
        return " ".join(filter(None, sentences))

    def holds_figures(self, column: int) -> bool:
        return column > 0 and column not in self.wordy

    def frame(self, written: Callable[[Cell], str]) -> pd.DataFrame:
        """For pandas to lay out."""
        return pd.DataFrame(
            [list(map(written, row[1:])) for row in self.rows],
            [written(row[0]) for row in self.rows],
            [written(Cell(heading)) for heading in self.headings[1:]],
        )

    def with_columns(self, first: int, stop: int) -> "Table":
        """These columns, beside the names."""

        def part(row: Sequence[T]) -> list[T]:
            return [*row[:1], *row[first:stop]]

        return replace(
            self,
            headings=part(self.headings),
            rows=list(map(part, self.rows)),
            short_headings=part(self.short_headings),
            meanings=part(self.meanings),
        )

    def with_minus_signs(self) -> "Table":
        """In print a hyphen is too short for a sign, and a line may break after it."""

        def signed(column: int, cell: Cell) -> Cell:
            if self.holds_figures(column):
                return cell._replace(text=re.sub(r"-(?=\.?\d)", MINUS, cell.text))
            return cell

        return replace(self, rows=[list(starmap(signed, enumerate(row))) for row in self.rows])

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
            # Notebooks and the book give their style to the class "dataframe".
            f'<table class="dataframe{" worded" if is_worded else ""}">',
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
