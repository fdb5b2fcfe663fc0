"""Fitting a table to the width of a page, so that no figure or heading breaks over two lines.

Widths are in ems of Times.
"""

import unicodedata
from dataclasses import replace
from math import ceil

from pcafa.support.display import Table

GAP = 0.95  # between columns
NARROWEST = 5  # column of text
AMPLE, SCANT = 0.45, 0.24  # the shares of a page that long names would like, and must have


def _width(text: str) -> float:
    return GAP + sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in " .,:;'fijlrt()":
        return 0.3
    if letter in "mwMW%…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.75 if letter.isupper() else 0.52


def _wanted(table: Table) -> list[float]:
    """With each cell on one line. A heading may wrap between words, unless it has a short form."""
    wanted = []
    for j, heading in enumerate(table.headings):
        words = [heading] if table.short_headings else heading.split()
        wanted.append(max(map(_width, [*words, *(row[j].text for row in table.rows), ""])))
    return wanted


def fits(table: Table, room: float, share: float = SCANT) -> bool:
    """Whether the figures leave the names what they want, or at least this share of the room."""
    names, *figures = _wanted(table)
    return min(names, share * room) + sum(figures) <= room


def abbreviated(table: Table, room: float) -> Table:
    """With short headings, which the note explains, if the full ones would crowd the names."""
    if not table.short_headings or fits(table, room, AMPLE):
        return table
    return replace(table, headings=table.short_headings, meanings=table.headings)


def in_parts(table: Table, room: float) -> list[Table]:
    """As few equal parts as fit, each with all the rows. A table of words is never divided."""
    count = len(table.headings) - 1
    parts = [table]
    for number in range(2, count + 1):
        if table.wordy or all(fits(part, room) for part in parts):
            break
        size = ceil(count / number)
        parts = [table.with_columns(first, first + size) for first in range(1, count + 1, size)]
    return parts


def widths(table: Table, room: float) -> list[float]:
    """Figures get the room that they need, and the columns of text share what is left."""
    found = _wanted(table)
    texts = sorted([0, *table.wordy], key=found.__getitem__)
    left = room - sum(width for j, width in enumerate(found) if j not in texts)
    for done, j in enumerate(texts):
        found[j] = min(found[j], max(left / (len(texts) - done), NARROWEST))
        left -= found[j]
    return found


def lines(table: Table, room: float) -> int:
    """About how many its rows take."""
    found = widths(table, room)
    return sum(
        max(ceil(_width(cell.text) / width) for cell, width in zip(row, found, strict=True))
        for row in table.rows
    )
