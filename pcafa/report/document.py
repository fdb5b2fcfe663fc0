"""A report as plain data, from which both the page and the Word file are made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from pcafa.support import paper
from pcafa.support.display import Table

ROOM = 50  # for a table on a sheet of A4, in ems
TEXT_WIDTH, TEXT_HEIGHT = 6.3, 8.3  # inches, on both A4 and Letter


class Text(NamedTuple):
    """A paragraph. `lead` opens it in bold.

    A "command" is left out of Word, with the paragraph before it if that ends in a colon.
    """

    text: str
    kind: Literal["plain", "caution", "heading", "code", "command"] = "plain"
    lead: str = ""


class Items(NamedTuple):
    lines: Sequence[str]


@dataclass(frozen=True)
class Picture:
    """`width` is in inches. One that `is_dense` has text that cannot be shrunk to fit a phone."""

    png: bytes
    width: float
    caption: str
    is_dense: bool = False
    label: str = ""


Block: TypeAlias = Text | Items | Table | Picture


@dataclass
class Section:
    title: str
    blocks: list[Block] = field(default_factory=list)

    def add(self, *blocks: Block | list[Block] | str | None) -> None:
        """A string is a plain paragraph. Whatever is empty is passed over."""
        for block in blocks:
            if isinstance(block, list):
                self.add(*block)
                continue
            made = Text(block) if isinstance(block, str) else block
            if made is not None and not (isinstance(made, Text) and not made.text + made.lead):
                self.blocks.append(made)

    def heading(self, text: str) -> None:
        self.add(Text(text, "heading"))


class Document(NamedTuple):
    title: str
    summary: Section
    sections: list[Section]


def numbered(title: str, summary: Section, sections: list[Section]) -> Document:
    """The tables and figures get their numbers, and a table too wide for paper is divided."""
    tables = figures = 0
    for section in (summary, *sections):
        blocks = section.blocks
        section.blocks = []
        for block in blocks:
            if isinstance(block, Table):
                tables += 1
                first, *rest = paper.in_parts(paper.abbreviated(block, ROOM), ROOM)
                section.add(replace(first, label=f"Table {tables}"))
                section.add(*(replace(part, label=f"Table {tables} (continued)") for part in rest))
            elif isinstance(block, Picture):
                figures += 1
                section.add(replace(block, label=f"Figure {figures}"))
            else:
                section.add(block)
    return Document(title, summary, sections)
