"""Notes and totals under a table, which are not observations."""

import re

import numpy as np
import pandas as pd

from pcafa.reading.cells import as_text, is_missing, number, value_of
from pcafa.reading.grids import Row
from pcafa.reading.layout import count_numbers

SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|avg|median)\W*", re.IGNORECASE)
# These follow a summary row, but alone they could be labels: SD is also a state.
SPREAD = re.compile(r"(std|sd|stdev|min|max)\W*", re.IGNORECASE)
ROWS_LOOKED_AT = 30
MOST_ROWS_TO_ADD_UP = 10**5


def find_footer(body: pd.DataFrame, decimal: str) -> dict[int, str]:
    """The number of each such row, and what it is."""
    usual = max(map(count_numbers, _rows(body.head(ROWS_LOOKED_AT))), default=0)
    tail, found = body.tail(ROWS_LOOKED_AT), {}
    for position, cells in zip(tail.index[::-1].tolist(), _rows(tail)[::-1], strict=True):
        present = [cell for cell in cells if not is_missing(cell)]
        words = [as_text(cell) for cell in present if number(cell) is None]
        if words and _is_summary(words[0], body.loc[:position]):
            found[position] = f"a summary row ('{words[0]}')"
        elif words and _is_note(present, usual):
            found[position] = "a note below the data, or a row with no values"
        elif present:
            if not words and _holds_totals(body.loc[:position], decimal):
                found[position] = "a summary row (it holds the totals)"
            break
    return found


def _rows(table: pd.DataFrame) -> list[Row]:
    return [list(row) for row in table.to_numpy(dtype=object)]


def _is_summary(word: str, up_to_here: pd.DataFrame) -> bool:
    """A word that also stands in earlier rows, such as a grade of 'average', is a category."""
    if not (SUMMARY.fullmatch(word) or SPREAD.fullmatch(word)):
        return False
    earlier = [cell for row in _rows(up_to_here.iloc[-201:-1]) for cell in row]
    last_few = map(as_text, earlier[-3 * up_to_here.shape[1] :])
    return word not in earlier and any(map(SUMMARY.fullmatch, [word, *last_few]))


def _is_note(present: Row, usual: int) -> bool:
    """Words alone, or a phrase with one number, such as 'Source: our survey, 2024'."""
    numbers, is_phrase = count_numbers(present), re.search("[ :]", as_text(present[0]))
    return len(present) <= 3 and (numbers == 0 or (numbers == 1 < usual and bool(is_phrase)))


def _holds_totals(body: pd.DataFrame, decimal: str) -> bool:
    if not 5 <= len(body) <= MOST_ROWS_TO_ADD_UP:
        return False
    last = np.array([value_of(cell, decimal) or 0 for cell in body.iloc[-1]])
    used = np.flatnonzero(last)[-3:]
    sums = [sum(value_of(cell, decimal) or 0 for cell in body.iloc[:-1, j]) for j in used.tolist()]
    return len(used) > 1 and bool(np.allclose(sums, last[used], rtol=1e-4, atol=0))
