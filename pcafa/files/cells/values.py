"""What one cell holds: a number, in either way of writing decimals; a gap; a date; or text."""

import datetime
import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pcafa.files.cells.grids import Cell

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "null", "#null!"}
    | {"missing", "\\n", ".", "..", "...", "?", "-", "--", "---", "\N{EN DASH}", "\N{EM DASH}"}
)
CURRENCY = r"(?:[A-Z]{1,2})?[$€£¥₹₺₽₩]|USD|EUR|GBP|CHF|JPY|PLN|SEK|NOK|DKK|zł|kr\.?|Kč"
UNIT = r"%|°[CF]?|[kmcµ]?[gm]|ml|m?s|min|h|lbs?|mph|km/h|kWh?|years?|days?"
NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])?\s*(?P<before>{CURRENCY})?\s*(?P<inner>[-+(])?\s*"
    r"(?P<digits>[.,]?\d[\d.,' ]*?)(?P<power>[eE][-+]?\d+)?"
    rf"\s*(?P<after>{CURRENCY}|{UNIT})?(?P<close>\)|-)?"
)
SIMILAR = str.maketrans(
    "\N{MINUS SIGN}\N{EN DASH}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
    "\N{RIGHT SINGLE QUOTATION MARK}",
    "--   '",
)
# Digits, perhaps in groups of three (or of two, as in India), and then perhaps decimals.
WRITTEN = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?P<gap>[{other}' ])(\d{{2}}(?P=gap))*\d{{3}}((?P=gap)\d{{3}})*)"
        rf"(\{mark}\d*)?"
    )
    for mark, other in (".,", ",.")
}
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}([ T].*)?|\d{{4}}[-/]\d\d|\d{{1,2}}:\d\d.*|"
    rf"\d{{4}}[- ]?q[1-4]|q[1-4][- ]\d{{4}}|(\d{{1,2}}[-. ]+)?{MONTH}[-. ,]+\d.*",
    re.IGNORECASE,
)
BRACKETED = re.compile(r"\(\d{1,2}\)")
LABELLED_STEP = re.compile(r"\(\d{1,2}\) ?[^\W\d_]|[^\W\d_]\D* \(\d{1,2}\)$")
# A value that was too small, or too large, to be measured.
BEYOND_A_LIMIT = re.compile(
    r"(?P<side>[<≤>≥])=? ?(?P<limit>[.,]?\d[\d.,eE-]*)|< ?[a-z]{2,3}|n\.?d\.?|b\.?d\.?l?\.?|"
    r"not detected|below .*limit",
    re.IGNORECASE,
)
MOST_QUOTED = 3  # words of a cell, which may be somebody's private comment


class Number(NamedTuple):
    """The value if the decimal mark is a point, and if it is a comma. One may be None."""

    by_point: float | None
    by_comma: float | None
    unit: str = ""

    def value(self, decimal: str) -> float | None:
        return self.by_point if decimal == "." else self.by_comma


def is_missing(cell: Cell) -> bool:
    if isinstance(cell, float):
        return math.isnan(cell)
    return str(cell).strip().casefold() in MISSING


def is_date(cell: Cell) -> bool:
    if isinstance(cell, str):
        return bool(DATE.fullmatch(cell))
    return isinstance(cell, datetime.date | datetime.time | datetime.timedelta)


def number(cell: Cell) -> Number | None:
    if isinstance(cell, str):
        return _written_number(cell)
    is_number = isinstance(cell, int | float) and not isinstance(cell, bool) and math.isfinite(cell)
    return Number(float(cell), float(cell)) if is_number else None


def typed_value(text: str, decimal: str) -> float | None:
    """A number that a user typed, who may not use the file's decimal mark."""
    found = number(text)
    if found is None or found.value(decimal) is None or decimal not in text:
        return smallest_reading(text)
    return found.value(decimal)


def span_of(text: str, decimal: str) -> tuple[float, float] | None:
    """The ends of '1..7', as it may be typed or corrected by a spreadsheet, or a number twice."""
    if (value := typed_value(text, decimal)) is not None:
        return value, value
    parts = re.split(r"\.{2,}|…| to |(?<=\d) ?[-\N{EN DASH}]", text, maxsplit=1)
    ends = [value for part in parts if (value := typed_value(part.strip(), decimal)) is not None]
    return (min(ends), max(ends)) if len(ends) == 2 else None


def smallest_reading(cell: Cell) -> float | None:
    """The cell's value before the decimal mark is known: '1,250' is taken as 1.25."""
    found = number(cell)
    return min((v for v in found[:2] if v is not None), key=abs) if found else None


@lru_cache(maxsize=2**16)
def _written_number(text: str) -> Number | None:
    text = text.translate(SIMILAR).strip().removeprefix("'")
    if len(text) > 60 or not (parts := NUMBER.fullmatch(text)):
        return None
    signs = "".join(filter(None, parts.group("open", "sign", "inner", "close")))
    if signs not in ("", "+", "-", "()") or (parts["before"] and parts["after"]):
        return None
    values: list[float | None] = []
    for mark, pattern in WRITTEN.items():
        if pattern.fullmatch(digits := parts["digits"]):
            bare = re.sub(rf"[^\d\{mark}]", "", digits).replace(mark, ".")
            value = float(bare + (parts["power"] or "")) * (-1 if signs in ("-", "()") else 1)
            values.append(value if math.isfinite(value) else None)
        else:
            values.append(None)
    unit = re.sub("(year|day|lb)s", r"\1", parts["before"] or parts["after"] or "")
    return None if values == [None, None] else Number(values[0], values[1], unit)


def as_text(cell: Cell) -> str:
    """A cell as its spreadsheet would show it."""
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.15g}"
    return " ".join(str(cell).removesuffix(" 00:00:00").split())


@lru_cache(maxsize=2**12)
def normalised(text: str) -> str:
    """An answer, apart from its letter case, spacing and final stop."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", text))
    text = text.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("_", " ")
    return " ".join(text.split()).rstrip(" .!") or text


def excerpt(text: str) -> str:
    """As much of a cell as a message may quote."""
    start = re.sub(r"\S*@\S*", "…@…", " ".join(text.split()[:MOST_QUOTED]))
    start = re.sub(r"(\d[ .()-]{0,2}){7,}", "…", start)[:30]
    return start if start == text else f"{start.rstrip('…')}…"
