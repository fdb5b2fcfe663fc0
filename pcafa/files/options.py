"""What a reader can be told about a file, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from pcafa.files.blocks import Block
from pcafa.files.codings import Coding
from pcafa.files.selection import as_list, wanted_columns
from pcafa.support.messages import Note


@dataclass(frozen=True)
class Options:
    columns: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    sheet: str | None = None
    header: bool | None = None
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    na: Sequence[str] = ()
    levels: Sequence[str] | Sequence[Sequence[str]] = ()
    keep_codes: bool = False
    diagonal: str | None = None
    transpose: bool = False

    def wanted(self, names: list[str]) -> dict[str, bool | None]:
        return wanted_columns(names, self.columns, self.exclude)

    @property
    def missing(self) -> frozenset[str]:
        return frozenset(str(word).strip().casefold() for word in as_list(self.na))

    @property
    def scales(self) -> list[list[str]]:
        """`levels` is one scale or a list of them, and a scale is a list or a line of text."""
        if isinstance(self.levels, str):
            return [split_levels(self.levels)]
        if all(isinstance(level, str | int) for level in self.levels):
            return [list(map(str, self.levels))] if self.levels else []
        return [list(map(str, scale)) for scale in self.levels]


def split_levels(text: str) -> list[str]:
    return [level.strip() for level in text.split(";" if ";" in text else ",")]


@dataclass(frozen=True)
class Reading:
    """The `numbers` to analyse and the `labels` set aside, both by row number in the file.

    `wording` has the question or the variable label of each column that has one.
    """

    numbers: pd.DataFrame
    labels: pd.DataFrame
    columns_left_out: dict[str, Note]
    rows_left_out: dict[int, Note]
    is_matrix: bool = False
    sheet: str | None = None
    notes: tuple[Note, ...] = ()
    platform: str | None = None
    wording: dict[str, str] = field(default_factory=dict)
    codings: tuple[Coding, ...] = ()
    blocks: tuple[Block, ...] = ()

    @property
    def skips_rows(self) -> bool:
        """Whether a row's place in the table no longer tells its place in the file."""
        rows = self.numbers.index
        return bool(len(rows) and rows[-1] - rows[0] >= len(rows))
