"""What a deck holds, as plain data."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class DeckError(Exception):
    """A broken reference, or something that does not fit."""


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except DeckError as error:
        raise DeckError(f"{place}: {error}") from None


@dataclass(frozen=True)
class Picture:
    png: bytes
    alt: str
    label: str = ""
    caption: str = ""


@dataclass(frozen=True)
class Equation:
    latex: str
    label: str = ""


@dataclass(frozen=True)
class GridCell:
    text: str
    bold: bool = False
    span: int = 1  # the columns that it covers. Those after its first hold empty cells


@dataclass(frozen=True)
class Grid:
    rows: list[list[GridCell]]
    heading_rows: int = 1
    label: str = ""


Exhibit = Picture | Equation | Grid


@dataclass(frozen=True)
class Point:
    title: str
    exhibit: Exhibit | None
    lines: list[str]
    talk: str


@dataclass(frozen=True)
class Poll:
    """A question for the room. Its second slide is the same, but with `right` given."""

    title: str
    lead: list[str]
    exhibit: Picture | Grid | None
    question: str
    options: list[str]
    right: int | None
    talk: str


@dataclass(frozen=True)
class Deck:
    chapter: int
    title: str
    talk: str
    slides: list[Point | Poll]
