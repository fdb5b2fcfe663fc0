"""Errors and notes as data, so that Python and the command can each word them in their own way."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self, TypeAlias

from pcafa.support.kinds import ErrorKind, NoteKind


class Option(NamedTuple):
    """An option that a message names, perhaps with a `value`.

    `keyword` is its name in Python, where that differs. A `bare` one stands as a noun.
    """

    name: str
    value: object = None
    keyword: str = ""
    bare: bool = False


class InPython(NamedTuple):
    """Advice that is of use only to someone who is writing Python."""

    text: str


Part: TypeAlias = str | Option | InPython
Wording: TypeAlias = Callable[[Option | InPython], str]


def in_python(part: Option | InPython) -> str:
    if isinstance(part, InPython):
        return part.text
    keyword = part.keyword or part.name
    if part.value is None:
        return keyword if part.bare else f"{keyword}="
    return f'{keyword}="{part.value}"' if isinstance(part.value, str) else f"{keyword}={part.value}"


def worded(parts: Iterable[Part], wording: Wording = in_python) -> str:
    return "".join(part if isinstance(part, str) else wording(part) for part in parts)


class Message:
    """What errors and notes share: a `kind` to act on, and the `parts` of their text."""

    kind: NoteKind | ErrorKind
    parts: tuple[Part, ...]

    @property
    def option(self) -> str | None:
        """The option at fault, or the one that would help: the first that the text names."""
        return next((part.name for part in self.parts if isinstance(part, Option)), None)


class Note(Message, str):
    """A remark on a result. As a string, it is worded for Python."""

    kind: NoteKind

    def __new__(cls, kind: NoteKind, *parts: Part) -> Self:
        note = super().__new__(cls, worded(parts))
        note.kind = kind
        note.parts = parts
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.kind, *self.parts)


def listing(items: Iterable[object], most: int = 12) -> str:
    """'a, b and c', cut short when there are many."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(names: Iterable[object]) -> str:
    return listing(f"'{name}'" for name in names)
