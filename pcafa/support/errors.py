"""The errors and warnings that pcafa raises."""

import inspect
import os
import warnings
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack
from typing import Self

from pcafa.support.kinds import ErrorKind
from pcafa.support.messages import Message, Note, Option, Part, worded

PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"


class InputError(Message, ValueError):
    """The data or an argument cannot be used. The message names the cause and the remedy.

    `kind` is "option" if an option is wrong or does not apply, and otherwise says what is wrong
    with the data. `option` names the option at fault, or the one that would help, if there is one.
    """

    kind: ErrorKind = "data"

    def __init__(self, *parts: Part, kind: ErrorKind | None = None) -> None:
        super().__init__(worded(parts))
        self.parts = parts
        self.kind = kind or self.kind

    def with_keyword(self, name: str, keyword: str) -> Self:
        """The same error, for a function whose keyword for that option is another."""
        parts = [
            part._replace(keyword=keyword)
            if isinstance(part, Option) and part.name == name
            else part
            for part in self.parts
        ]
        return type(self)(*parts, kind=self.kind)


class MissingValuesError(InputError):
    """Cells are missing, and `missing=` does not say what to do about them."""

    kind: ErrorKind = "missing"


class SingularMatrixError(InputError):
    """The method needs the inverse of a correlation matrix that has none."""

    kind: ErrorKind = "singular"


class PcafaWarning(UserWarning):
    """The base of pcafa's warnings. The result's `notes` repeat each of them."""


class IndefiniteMatrixWarning(PcafaWarning):
    """A correlation matrix has a negative eigenvalue, so no real data could have given it."""


class HeywoodWarning(PcafaWarning):
    """A factor model wants a uniqueness of zero or less, or an impossible correlation."""


class ConvergenceWarning(PcafaWarning):
    """An iteration reached its limit before it settled."""


def warn(note: Note, category: type[PcafaWarning]) -> Note:
    """Warn from the caller's own line, and return the note for the result."""
    frames = (frame for frame, _ in walk_stack(inspect.currentframe()))
    ours = takewhile(lambda frame: frame.f_code.co_filename.startswith(PACKAGE), frames)
    warnings.warn(note, category, stacklevel=len(list(ours)) + 1)
    return note
