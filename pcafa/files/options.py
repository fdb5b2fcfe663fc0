"""What a reader can be told about a file, and about the use that its table is for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pcafa.files.selection import as_list


@dataclass(frozen=True)
class Options:
    columns: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    codebook: str | Path | pd.DataFrame | None = None
    sheet: str | None = None
    header: bool | None = None
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    na: Sequence[str] = ()
    levels: Sequence[str] | Sequence[Sequence[str]] = ()
    below_limit: float | None = None
    keep_codes: bool = False
    keep_rows: Sequence[int | str] = ()
    diagonal: str | None = None
    transpose: bool = False

    @property
    def missing(self) -> list[str]:
        return [str(word).strip() for word in as_list(self.na)]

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
class Purpose:
    """The analysis that a draft is for. Without one, every column of numbers is kept."""

    group: str | None = None
    weights: str | None = None
    log: Sequence[str] = ()
    correlation: str = "pearson"
    has_model: bool = False
    needs_em: bool = False
