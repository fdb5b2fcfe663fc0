"""The flags that say how to read a user's table, which several commands share."""

import argparse
import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from pcafa.files.cells.matrices import DIAGONALS
from pcafa.files.options import Options, split_levels


def _names(text: str) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    return [name.strip().strip('"') for name in re.findall(r'\s*"[^"]*"|[^,]+', text)]


NAMES: dict[str, Any] = {"type": _names, "action": "extend", "metavar": "A,B"}


def add_file(command: argparse.ArgumentParser) -> None:
    """A table or a matrix, which may have groups or be transposed."""
    add = command.add_argument
    add("file", type=Path, help="CSV, TSV, spaced text, xlsx, xls, ods, Parquet, SPSS or Stata")
    add("--group", metavar="COLUMN", help="compare the scores by this, or test a model across it")
    add("--transpose", action="store_true", help="the file has a variable in each row")
    add("--diagonal", choices=DIAGONALS, help="what a matrix has there, if that is not 1")
    add_reading(command)


def add_reading(command: argparse.ArgumentParser, encoding_flag: str = "--encoding") -> None:
    add = command.add_argument_group("what the columns are").add_argument
    add("--codebook", type=Path, metavar="FILE", help="obey this, as 'pcafa codebook' drafts it")
    add("--columns", **NAMES, help="analyse only these: names, ranges (Q1:Q20) or patterns (Q5_*)")
    add("--exclude", **NAMES, default=[], help="leave these columns out, of every output too")
    add = command.add_argument_group("reading the file, when a question asks for it").add_argument
    add("--sheet", metavar="NAME", help="the worksheet")
    add("--header", choices=["yes", "no"], help="whether the first row holds names")
    add("--sep", metavar="CHARACTER", help="what separates the cells")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add(encoding_flag, dest="encoding", metavar="NAME", help="if not UTF-8, UTF-16 or Windows-1252")
    add("--na", action="append", default=[], metavar="WORD", help="also means missing (repeatable)")
    add(
        "--levels",
        action="append",
        default=[],
        type=split_levels,
        metavar="LOW,...,HIGH",
        help="the answers of a scale in words, in order (repeatable)",
    )
    add("--below-limit", type=float, metavar="SHARE", help="with 0.5, '<4' counts as 2")
    add("--keep-codes", action="store_true", help="analyse a 9 or a -1 beside ratings of 1 to 5")
    add("--keep-rows", **NAMES, default=[], help="rows taken for previews or totals, or 'all'")


def reading_given(given: argparse.Namespace) -> dict[str, Any]:
    """The fields of `Options` that have a flag in this command."""
    found = {each.name: getattr(given, each.name) for each in fields(Options) if each.name in given}
    return found | {"header": {"yes": True, "no": False}.get(given.header)}
