"""Notes under a table, which are not observations."""

import re

import pandas as pd

from pcafa.files.cells.grids import Row
from pcafa.files.cells.layout import count_numbers
from pcafa.files.cells.values import as_text, is_missing, number
from pcafa.files.rows.summaries import is_bare_label
from pcafa.support.messages import Note

ROWS_LOOKED_AT = 30
# More than a name, such as Saint Helena, whose row may have a single value.
PHRASE = re.compile(
    r":|^\W*(source|note|data|copyright|updated|last|exported)s?\b|^[*©]|( \S+){4}", re.IGNORECASE
)


def find_notes(body: pd.DataFrame) -> dict[int, Note]:
    """The number of each such row, and what it is. They may stand among rows of totals."""
    usual = max(map(count_numbers, _rows(body.head(ROWS_LOOKED_AT))), default=0)
    tail, found = body.tail(ROWS_LOOKED_AT), {}
    for position, cells in zip(tail.index[::-1].tolist(), _rows(tail)[::-1], strict=True):
        present = [cell for cell in cells if not is_missing(cell)]
        words = [as_text(cell) for cell in present if number(cell) is None]
        if words and _is_note(present, usual):
            found[position] = Note("note", "a note below the data, or a row with no values")
        elif present and not any(map(is_bare_label, words)):
            break
    return found


def _rows(table: pd.DataFrame) -> list[Row]:
    return [list(row) for row in table.to_numpy(dtype=object)]


def _is_note(present: Row, usual: int) -> bool:
    """Words alone, or a phrase with one number, such as 'Source: our survey, 2024'."""
    numbers, is_phrase = count_numbers(present), PHRASE.search(as_text(present[0]))
    return len(present) <= 3 and (numbers == 0 or (numbers == 1 < usual and bool(is_phrase)))
