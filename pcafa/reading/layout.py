"""Finding the table in a grid: where it starts, and what its columns are called."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from pcafa.reading.cells import as_text, is_date, is_missing, number, smallest_reading
from pcafa.reading.grids import SPACES, SPACES_REMEDY, Grid, Row, filled
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, Part


@dataclass(frozen=True)
class Layout:
    """The data begin at row `start`, counted from 0. A column without a heading is named ""."""

    start: int
    names: list[str]
    has_header: bool
    above: list[int]  # the other rows before the data that are not empty


def count_numbers(row: Row) -> int:
    return sum(number(cell) is not None for cell in row)


def _count_words(row: Row) -> int:
    return sum(not (is_missing(cell) or number(cell) or is_date(cell)) for cell in row)


def _is_comment(row: Row) -> bool:
    first = next(str(cell) for cell in row if cell != "")
    return first.startswith(("# ", "//")) or (first.startswith("#") and filled(row) == 1)


def find_layout(grid: Grid, header: bool | None) -> Layout:
    rows = {i: row for i, row in enumerate(grid.top) if filled(row)}
    if not rows:
        raise InputError(f"{grid.path.name} is empty.")
    sampled = list(rows.values())[:300]
    if not (numeric := [row for row in sampled if count_numbers(row)]):
        raise InputError(
            f"{grid.path.name} holds no numbers. If it should, check ", Option("sep"), "."
        )
    typical = numeric[len(numeric) // 4 :]
    numbers, words = (median_low(map(count, typical)) for count in (count_numbers, _count_words))
    usual_filled = median_low(map(filled, typical))
    candidates = {i: row for i, row in rows.items() if not _is_comment(row)}

    def is_data(row: Row) -> bool:
        return count_numbers(row) > numbers / 2 and _count_words(row) <= words + (numbers + 1) // 2

    start = next((i for i, row in candidates.items() if is_data(row)), None)
    if start is None:
        raise InputError(f"No table of numbers was found in {grid.path.name}.")
    heading = _heading({i: row for i, row in candidates.items() if i < start}, usual_filled, words)
    if heading is None and header is not False:
        later = [row for i, row in candidates.items() if i > start][:300]
        if header or _are_labels(rows[start], later, start):
            heading, start = start, start + 1
    elif heading is not None and header is False:
        raise InputError(
            f"Row {heading + 1} holds names, so ",
            Option("header", False),
            " does not apply.",
            kind="option",
        )
    # The first rows of data may have many gaps, or a stray word.
    for i, row in candidates.items():
        is_sparse = _count_words(row) <= words or (heading is not None and count_numbers(row) > 0)
        if i < start and is_sparse and (i > heading if heading is not None else count_numbers(row)):
            start = i
    names = _names(grid, [] if heading is None else rows[heading], start)
    above = [i for i in rows if i < start and i != heading]
    return Layout(start, names, heading is not None, above)


def _heading(above: dict[int, Row], usual_filled: int, words: int) -> int | None:
    """The fullest row of words above the data. A title fills less of its row."""
    least = min(max(usual_filled // 2 + 1, 2), usual_filled)
    wordy = [i for i, row in above.items() if _count_words(row) > words and filled(row) >= least]
    if not wordy:
        return None
    fullest = max(filled(above[i]) for i in wordy)
    heading = max(i for i in wordy if filled(above[i]) == fullest)
    while heading - 1 in wordy and filled(above[heading - 1]) == fullest:
        heading -= 1  # the row below it holds units or descriptions
    return heading


def _are_labels(row: Row, later: list[Row], position: int) -> bool:
    """Whether a first row of rising whole numbers, such as years or 0, 1, 2, is the header."""
    labels = {
        j: value for j, cell in enumerate(row) if (value := smallest_reading(cell)) is not None
    }
    steps = {b - a for a, b in pairwise(labels.values())}
    if not steps or min(steps) <= 0 or not all(label.is_integer() for label in labels.values()):
        return False
    unlike = [
        _is_unlike(label, [other[j] for other in later if j < len(other)])
        for j, label in labels.items()
    ]
    is_series = len(labels) > 2 and len(steps) == 1
    if len(labels) > 2 and (all(unlike) or (is_series and sum(unlike) > len(unlike) / 2)):
        return True
    if all(unlike) or is_series:
        raise InputError(
            f"Row {position + 1} could be the names of the columns or the first row of data. "
            "Say which with ",
            Option("header", True),
            " or ",
            Option("header", False),
            ".",
        )
    return False


def _is_unlike(label: float, column: Row) -> bool:
    values = [value for value in map(smallest_reading, column) if value is not None]
    mostly_fractions = sum(value.is_integer() for value in values) < len(values) / 3
    return bool(values) and (mostly_fractions or not min(values) <= label <= max(values))


def _names(grid: Grid, heading: Row, start: int) -> list[str]:
    names = [as_text(cell) for cell in heading]
    body = {i: row for i, row in enumerate(grid.top) if i >= start and count_numbers(row) > 1}
    lengths = Counter(len(row) for row in body.values())
    usual = max(lengths, key=lambda length: lengths[length], default=len(names))
    if grid.separator is not None:
        last_is_used = any(len(row) == usual and row[-1] != "" for row in body.values())
        if names and len(names) == usual - 1 and last_is_used:
            names = ["", *names]  # R writes no heading over its row names
        _check_alignment(grid, body, names, usual)
    width = max(len(names), *(len(row) for row in grid.top[start:]), 0)
    return names + [""] * (width - len(names))


def _check_alignment(grid: Grid, body: dict[int, Row], names: list[str], usual: int) -> None:
    """A row with a cell too many or too few would put its values in the wrong columns."""
    expected = len(names) or usual
    # Some programs leave out the empty cells at the end of a row. Between spaces, one cannot tell.
    short_is_safe = grid.separator != SPACES
    for i, row in body.items():
        if filled(row[expected:]) or (len(row) < expected and not short_is_safe):
            remedy: list[Part] = (
                [SPACES_REMEDY]
                if grid.separator == SPACES
                else [f"Look for an unquoted {grid.separator!r} in it, or set ", Option("sep"), "."]
            )
            raise InputError(
                f"Row {i + 1} has {len(row)} cells, but {expected} were expected. ", *remedy
            )


def distinct(names: list[str], has_header: bool) -> list[str]:
    """Give every column a name of its own: 'ISE' and 'ISE' become 'ISE' and 'ISE (2)'."""
    result: dict[str, None] = {}
    taken = set(names)
    for position, given in enumerate(names, start=1):
        name = base = given or (f"column {position}" if has_header else f"x{position}")
        copy = 1
        while name in result or (name != given and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        result[name] = None
    return list(result)
