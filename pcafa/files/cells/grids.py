"""A grid of cells, and a text file as one. Libraries decode it and split it."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any, cast

import numpy as np
import pandas as pd

from pcafa.support.errors import InputError
from pcafa.support.messages import Option
from pcafa.support.progress import tracked

# The layout is decided from the top of the file.
TOP_BYTES = 2**24
TOP_ROWS = 2_000
# Left free, a detector takes a short Western file with one accent for Chinese or Hebrew.
ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le"]
# A comma comes after these, because it may be a decimal mark. Spaces are the last resort.
SEPARATORS = ("\t", ";", "|", ",")
SPACES = " "
SPACES_REMEDY = "Between spaces, write NA for a missing value and put quotes round names."
SPACED_DECIMALS = re.compile(r" *([^\s,]+ +)*[-+]?\d+,\d+( +([^\s,]+|[-+]?\d+,\d+))+ *")
DECIMAL_COMMA = re.compile(r"^([^,]*\d),(?=\d[^,]*$)")
FOREIGN = {
    ".numbers": "a Numbers file, which cannot be read. Export the sheet as xlsx or CSV.",
    ".xlsb": "a binary workbook, which cannot be read. Save the sheet as xlsx or CSV.",
    ".omv": "a jamovi file. In jamovi's menu choose Export, and save the data as CSV or for SPSS.",
    ".jasp": "a JASP file. In JASP's menu choose Export Data, and save them as CSV.",
}

Cell = Any  # text, a number or date from a worksheet, or "" if the cell is empty
Row = list[Cell]


@dataclass(frozen=True)
class Grid:
    """The `top` rows of a file. If they are not `whole`, `body` reads the rest."""

    path: Path
    top: list[Row]
    whole: bool = True
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    # Rows and columns are numbered from 1. An unsaved cell is a formula with no stored value.
    hidden_rows: tuple[int, ...] = ()
    hidden_columns: tuple[int, ...] = ()
    unsaved: tuple[tuple[int, int], ...] = ()

    def body(self, start: int, width: int, plain: Collection[int], decimal: str) -> pd.DataFrame:
        """The rows from `start` on, labelled by their number in the file.

        The `plain` columns are expected to hold bare numbers, and are read much faster.
        """
        if self.whole and not plain:
            rows = [row + [""] * (width - len(row)) for row in self.top[start:]]
            table = pd.DataFrame(rows, dtype=object)
        else:
            if self.separator == SPACES:  # read as text, so that NA differs from no cell at all
                plain = [j for j in plain if j != width - 1]
            table = self._read(start, width, plain, decimal, None)
            if spoilt := [j for j in plain if table[j].dtype.kind not in "fi"]:
                table[spoilt] = self._read(start, width, (), decimal, spoilt)
            self._check_beyond_top(table, start)
        return table.set_axis(pd.RangeIndex(start + 1, start + 1 + len(table)))

    def _check_beyond_top(self, table: pd.DataFrame, start: int) -> None:
        """The top rows were checked as they were split. These are the same guards for the rest."""
        width = table.shape[1]
        separator = str(self.separator)
        for _, column in table.select_dtypes(exclude="number").items():
            broken = (cell for cell in column.dropna().unique() if "\n" in cell or "\r" in cell)
            for cell in broken:
                if _swallows_rows(re.sub("\r\n?", "\n", cell), separator, width):
                    raise _open_quote(start + 1 + int(np.argmax(column == cell)))
        if separator == SPACES:
            for position, row in table[table[width - 1].fillna("") == ""].iterrows():
                cells = [str(cell) for cell in row.dropna() if cell != ""]
                if sum(map(_is_bare_number, cells)) > 1:
                    raise InputError(
                        f"Row {start + 1 + cast(int, position)} has fewer than the {width} cells "
                        f"that were expected. {SPACES_REMEDY}"
                    )

    def _read(
        self, start: int, width: int, plain: Collection[int], decimal: str, only: list[int] | None
    ) -> pd.DataFrame:
        options: dict[str, Any] = {
            "sep": r"\s+" if self.separator == SPACES else self.separator,
            "names": range(width),
            "usecols": only,
            "dtype": {j: object for j in range(width) if j not in plain},
            "na_values": {j: ["", "NA", "NaN"] for j in plain},
            "chunksize": max(500, 2_000_000 // width),
        }
        options |= {"skiprows": start, "skip_blank_lines": False, "keep_default_na": False}
        options |= {"encoding": self.encoding, "decimal": decimal, "skipinitialspace": True}
        try:
            with pd.read_csv(self.path, low_memory=False, **options) as chunks:
                parts: list[pd.DataFrame] = list(tracked(chunks, f"Reading {self.path.name}"))
            return pd.concat(parts, ignore_index=True)
        except UnicodeError:
            raise _undecodable(self.path) from None
        except pd.errors.ParserError as error:
            if unclosed := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                raise _open_quote(int(unclosed[1]) + 1) from None
            cause = str(error).split("error:")[-1].strip()
            raise InputError(f"The rows of {self.path.name} do not line up: {cause}.") from None


def filled(row: Row) -> int:
    return sum(cell != "" for cell in row)


def _undecodable(path: Path) -> InputError:
    return InputError(
        f"{path.name} is not text in the expected encoding. Save it as UTF-8 CSV or as xlsx, or "
        "name its encoding with ",
        Option("encoding"),
        ".",
    )


def _decoded(path: Path, start: bytes, encoding: str | None) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    # The threshold is raised because a table of digits and signs is not what it expects of text.
    if not encoding:
        found = from_bytes(start, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
        # Bytes that are valid UTF-8 are that, though a few signs may look as well in Windows-1252.
        is_utf_8 = b"\0" not in start and any(
            "utf_8" in each.could_be_from_charset for each in found
        )
        encoding = "utf_8" if is_utf_8 or not found else found[0].encoding
    try:
        text = start.decode(encoding or "utf_8")
    except UnicodeError:
        raise _undecodable(path) from None
    except LookupError:
        raise InputError(
            Option("encoding", encoding), " is not known. Try 'cp1250', say.", kind="option"
        ) from None
    if "\0" in text:
        raise _undecodable(path)
    return text.removeprefix("\ufeff"), encoding or "utf_8"


def _split(text: str, separator: str, most: int) -> list[Row]:
    lines = io.StringIO(text, newline=None)
    source = (line.strip().expandtabs() for line in lines) if separator == SPACES else lines
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in islice(reader, most)]


def _holds_a_table(rows: list[Row]) -> bool:
    """Whether most rows have several cells. A title or a note need not."""
    lengths = [len(row) for row in rows if filled(row)]
    several = [length for length in lengths if length > 1]
    usual = max(Counter(several).values(), default=0)
    return len(several) > 0.6 * len(lengths) or (usual > 2 and lengths[-3:] == several[-3:])


def _separator(text: str, spaces: bool) -> str:
    if stated := re.match(r'"?sep=(.)"?[,;\t]*\s*?[\r\n]', text, re.IGNORECASE):  # from Excel
        return stated[1]
    # In "1,5 2,25 3,0" the commas are decimal marks, although they would split every row.
    lines = [line for line in text[:100_000].splitlines() if line.strip()][-6:-1]
    spaced_decimals = sum(bool(SPACED_DECIMALS.fullmatch(line)) for line in lines) > len(lines) / 2
    longest = max(text.splitlines(), key=len, default="")
    splits = {}
    for separator in SEPARATORS[:-1] if spaces and spaced_decimals else SEPARATORS:
        if len(longest) > csv.field_size_limit() and longest.count(separator) < 100:
            continue  # a wide row would be one cell, too long to split
        if separator in text and _holds_a_table(rows := _split(text, separator, 200)):
            splits[separator] = [row for row in rows if filled(row)]
    return _most_regular(splits) if splits else SPACES if spaces else "\t"


def _most_regular(splits: dict[str, list[Row]]) -> str:
    for separator, rows in splits.items():
        if len(splits) == 1 or len(set(map(len, rows))) == 1:
            return separator
    whole = {mark: _share_of_whole_cells(rows, mark) for mark, rows in splits.items()}
    likely = [mark for mark in splits if whole[mark] >= 0.8 * max(whole.values())]
    return min(likely, key=lambda mark: _count_irregular(splits[mark]))


def _share_of_whole_cells(rows: list[Row], separator: str) -> float:
    """A wrong split leaves the true separators inside its cells. A decimal comma is none."""
    others = set(SEPARATORS) - {separator}
    cells = [DECIMAL_COMMA.sub(r"\1", cell) for row in rows[-20:] for cell in row]
    return float(np.mean([others.isdisjoint(cell) for cell in cells]))


def _count_irregular(rows: list[Row]) -> int:
    """The rows that are not split at all, or are longer than the first full one."""
    lengths = [len(row) for row in rows]
    usual = mode(length for length in lengths if length > 1)
    width = next(length for length in lengths if length >= usual)
    return sum(not 1 < length <= width for length in lengths)


def _swallows_rows(cell: str, separator: str, width: int) -> bool:
    """A stray quote makes one cell of the lines after it, which are as wide as the table."""
    if "\n" not in cell or separator == SPACES:
        return "\n" in cell
    holds_a_row = any(
        line.count(separator) == width - 1 > 1 and re.search(r"\d", line)
        for line in cell.split("\n")[1:]
    )
    # Quotes in neighbouring rows join the end of one to the start of the next.
    pieces = cell.replace("\n", separator).split(separator)
    joins_two = len(pieces) > width and sum(map(_is_bare_number, pieces)) >= (len(pieces) - 1) // 2
    return holds_a_row or joins_two


def _is_bare_number(text: str) -> bool:
    return bool(re.fullmatch(r"\s*[-+]?[\d.,]+(e[-+]?\d+)?\s*", text, re.IGNORECASE))


def _open_quote(row: int) -> InputError:
    return InputError(f"Row {row} has a quotation mark that is not closed in that row.")


def text_grid(
    path: Path, separator: str | None, encoding: str | None, *, roster: bool = False
) -> Grid:
    """A roster is read whole, and never split at spaces."""
    with path.open("rb") as file:
        start = file.read(TOP_BYTES)
        ended = not file.read(1)
    if not ended:  # stop after a whole line, so that no character is cut in two
        start = start[: start.rfind(b"\n") + 1 + start.startswith(codecs.BOM_UTF16_LE)] or start
    text, encoding = _decoded(path, start, encoding)
    if separator is not None and len(separator := separator.replace("\\t", "\t")) != 1:
        raise InputError(
            Option("sep", separator),
            " must be one character. A space stands for any spaces.",
            kind="option",
        )
    most = len(text) + 1 if roster else TOP_ROWS
    try:
        separator = separator or _separator(text, spaces=not roster)
        rows = _split(text, separator, most + 1)
    except csv.Error:
        raise InputError(f"{path.name} has a quotation mark that is never closed.") from None
    if rows and re.match("sep=", "".join(rows[0][:1]), re.IGNORECASE):
        rows[0] = []
    width = max(map(len, rows), default=0)
    for number, row in enumerate(rows, start=1):
        if any(_swallows_rows(cell, separator, width) for cell in row):
            raise _open_quote(number)
    return Grid(path, rows[:most], ended and len(rows) <= most, separator, encoding)


def existing_file(path: str | Path) -> Path:
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path} is a folder." if path.is_dir() else f"There is no file {path}.")
    if path.suffix.lower() in FOREIGN:
        raise InputError(f"{path.name} is {FOREIGN[path.suffix.lower()]}")
    return path


def read_text(path: Path) -> str:
    """A small file of text, such as a model."""
    return _decoded(path, existing_file(path).read_bytes(), None)[0]
