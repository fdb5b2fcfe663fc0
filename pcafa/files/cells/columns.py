"""What each column holds: measurements, or something to set aside."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcafa.core import Array
from pcafa.files.cells.grids import Cell
from pcafa.files.cells.values import (
    CURRENCY,
    Number,
    as_text,
    is_date,
    is_missing,
    number,
    value_of,
)
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing

ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|zip|zipcode|postcode)|id[\W_].*|unnamed: \d+|identifier)|.*[a-z]I[Dd]"
)
# These mark an identifier only if no value is repeated.
LABEL_NAME = re.compile(
    r"(row|case|subject|participant|respondent|record|obs|serial|customer|student|patient)?"
    r"[\W_]*(no\.?|nr\.?|number|names?|code|key|index)?|#",
    re.IGNORECASE,
)
DATE_NAME = re.compile(r"(.*[\W_])?(date|timestamp)|date[\W_].*", re.IGNORECASE)
LEAST_FOR_A_RUN = 8  # fewer rows could count 1, 2, 3 by chance
EMPTY, TEXT, DATES = (Note(kind, kind) for kind in ("empty", "text", "dates"))
IDENTIFIER = Note("identifier", "an identifier")


class Column(NamedTuple):
    """The `numbers`, if it has them; its `labels`; and the `reason` to set it aside, if any."""

    numbers: Array | None
    labels: "pd.Series[Any]"
    reason: Note | None


def decimal_mark(cells: Iterable[tuple[str, int, Cell]], separator: str | None) -> str:
    """The mark that most of the (column, row, cell) need. '1,234' alone does not settle it."""
    votes, doubtful = {".": 0, ",": 0}, None
    for name, row, cell in cells:
        if isinstance(cell, str) and (found := number(cell)) and not is_date(cell):
            votes["."] += found.by_comma is None
            votes[","] += found.by_point is None
            if None not in found and found.by_point != found.by_comma:
                doubtful = doubtful or (name, row, cell)
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    if doubtful and separator != ",":
        name, row, cell = doubtful
        raise InputError(
            f"'{cell}' in row {row} of '{name}' could have decimals or thousands, and no other "
            "cell settles it. Name the decimal mark: ",
            Option("decimal", "."),
            " or ",
            Option("decimal", ","),
            ".",
        )
    return "."


def is_plain(cells: Iterable[Cell], decimal: str) -> bool:
    """Whether all these are bare numbers, which pandas can read by itself."""
    bare = re.compile(rf"|NA|NaN|[-+]?(0|[1-9]\d{{0,14}})?(\{decimal}\d+)?([eE][-+]?\d+)?")
    return all(bare.fullmatch(cell) for cell in cells)


def interpret(
    name: str,
    heading: str,
    cells: "pd.Series[Any]",
    decimal: str,
    missing: frozenset[str],
    wanted: bool | None,
) -> Column:
    """`wanted` is True for a column that was asked for by name, and False for one left out.

    Nothing is refused in a column that is left out: its stray words become NaN.
    """
    codes = _codes(missing, decimal)
    if cells.dtype.kind in "fiu":
        if str(cells.dtype).lower() == "float32":  # single precision holds 99.9 as another number
            codes += [float(np.float32(code)) for code in codes]
        cells = cells.mask(cells.isin(codes)) if codes else cells
        values = cells.to_numpy(dtype=float, na_value=np.nan)
        _refuse_strays(name, cells[np.isinf(values)] if wanted is not False else cells[:0])
        return Column(values, cells, reason_for(heading, values, coded=False))
    if cells.dtype.kind in "mM":
        return Column(None, cells, DATES)
    positions, distinct = pd.factorize(cells.astype(object), use_na_sentinel=False)
    gaps = np.array([_is_gap(cell, missing, codes, decimal) for cell in distinct], bool)
    if gaps.all():
        return Column(None, cells, EMPTY)
    found = [None if gap else number(cell) for cell, gap in zip(distinct, gaps, strict=True)]
    shown = np.array([as_text(cell) if cell is not None else "" for cell in distinct], dtype=object)
    labels = pd.Series(shown[positions], cells.index)
    present, is_number = ~gaps[positions], np.array([n is not None for n in found])[positions]
    if is_number.sum() <= present.sum() / 2:
        dates = np.mean([is_date(cell) for cell in distinct[~gaps][:200]]) > 0.5
        return Column(
            None,
            labels,
            DATES if dates else IDENTIFIER if ID_NAME.fullmatch(name) else TEXT,
        )
    values = np.array([n.value(decimal) if n else None for n in found], dtype=np.float64)[positions]
    coded = any(isinstance(cell, str) and re.fullmatch(r"0\d+", cell) for cell in distinct)
    reason, strays = reason_for(heading, values, coded), present & np.isnan(values)
    if wanted is False or (reason and not wanted):
        return Column(None if strays.any() and wanted is None else values, labels, reason)
    _refuse_strays(name, labels[strays], decimal if is_number[strays].all() else None)
    _refuse_mixed_units(name, found, distinct, positions, cells.index)
    return Column(values, labels, reason)


def _codes(missing: frozenset[str], decimal: str) -> list[float]:
    """The declared gaps that are numbers. They match by value, so that 999 is also 999.0."""
    values = (value_of(word, decimal if decimal in word else ".") for word in missing)
    return [value for value in values if value is not None]


def _is_gap(cell: Cell, missing: frozenset[str], codes: list[float], decimal: str) -> bool:
    is_code = bool(codes) and value_of(cell, decimal) in codes
    return is_code or cell is None or cell is pd.NA or is_missing(cell, missing)


def reason_for(name: str, values: Array, coded: bool) -> Note | None:
    seen = values[np.isfinite(values)]
    if not len(seen):
        return EMPTY
    if ID_NAME.fullmatch(name):
        return IDENTIFIER
    if DATE_NAME.fullmatch(name):
        return DATES
    if np.any(seen[:1000] % 1) or np.any(seen % 1):
        return None
    if name.casefold() == "year" and seen.min() >= 1800 and seen.max() <= 2200:
        return DATES
    if coded:
        return Note("identifier", "an identifier (it has leading zeros)")
    if LABEL_NAME.fullmatch(name) and len(np.unique(seen)) == len(values):
        return IDENTIFIER
    if len(seen) >= LEAST_FOR_A_RUN and np.all(np.diff(seen) == 1):
        return Note("identifier", "an identifier (it counts the rows)")
    return None


def _refuse_strays(name: str, strays: "pd.Series[Any]", decimal: str | None = None) -> None:
    if not len(strays):
        return
    where = listing((f"row {row} holds {str(cell)[:40]!r}" for row, cell in strays.items()), most=4)
    if decimal:
        raise InputError(
            f"In column '{name}', {where}, but the decimal mark is '{decimal}'. Write all the "
            "numbers one way, or set ",
            Option("decimal"),
            ".",
        )
    raise InputError(
        f"Column '{name}' holds numbers, but {where}. Correct that, declare it missing with ",
        Option("na"),
        ", or leave the column out with ",
        Option("exclude"),
        ".",
    )


def _refuse_mixed_units(
    name: str, found: list[Number | None], distinct: Any, positions: Any, rows: "pd.Index[int]"
) -> None:
    """'12%' beside '0.5', or dollars beside euros, are not on one scale."""
    examples = {n.unit: i for i, n in enumerate(found) if n and (n.by_point or n.by_comma)}
    # A bare number among prices is a price. Beside any other unit it could mean something else.
    only_money = all(re.fullmatch(CURRENCY, unit) for unit in examples if unit)
    units = [unit for unit in examples if unit or not only_money]
    if len(units) > 1:
        cells = (
            f"{distinct[i]!r} in row {rows[int(np.argmax(positions == i))]}"
            for i in map(examples.__getitem__, units)
        )
        raise InputError(f"Column '{name}' mixes units: {listing(cells)}. Write them all one way.")
