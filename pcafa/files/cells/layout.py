"""Finding the table in a grid: where it starts, and what its columns are called."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low

from pcafa.files.cells.grids import SPACES, SPACES_REMEDY, Grid, Row, filled
from pcafa.files.cells.values import as_text, is_date, is_missing, number, smallest_reading
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, Part

ENOUGH_CELLS = 200_000  # to tell what a row of data looks like


@dataclass(frozen=True)
class Layout:
    """The data begin at row `start`, counted from 0. A column without a heading is named ""."""

    start: int
    names: list[str]
    has_header: bool
    above: list[int]  # the other rows before the data that are not empty
    questions: tuple[Note, ...] = ()


def count_numbers(row: Row) -> int:
    return sum(number(cell) is not None for cell in row)


def _count_words(row: Row) -> int:
    return sum(not (is_missing(cell) or number(cell) or is_date(cell)) for cell in row)


def _count_dates(row: Row) -> int:
    return sum(is_date(cell) and not number(cell) for cell in row)


def _is_comment(row: Row) -> bool:
    first = next(str(cell) for cell in row if cell != "")
    is_lone_remark = first.startswith("#") and filled(row) == 1
    return is_lone_remark or first.startswith(("# ", "//"))


@dataclass(frozen=True)
class Typical:
    """How many cells of each kind a row of data has, and the tests of a row against that."""

    numbers: int
    words: int
    dates: int
    filled: int

    @classmethod
    def of(cls, rows: list[Row]) -> "Typical":
        later = rows[len(rows) // 4 :]  # titles can hold numbers too
        later = later[:: 1 + sum(map(len, later)) // ENOUGH_CELLS]
        counts = (count_numbers, _count_words, _count_dates, filled)
        return cls(*(median_low(map(count, later)) for count in counts))

    def has_extra_words(self, row: Row) -> bool:
        return _count_words(row) > self.words

    def is_data(self, row: Row) -> bool:
        has_most_numbers = count_numbers(row) > self.numbers / 2
        has_few_strays = _count_words(row) <= self.words + (self.numbers + 1) // 2
        return has_most_numbers and has_few_strays

    def could_be_heading(self, row: Row) -> bool:
        """Columns may be named by dates or times. A title fills less of its row."""
        has_names = self.has_extra_words(row) or _count_dates(row) > self.dates + 1
        is_wide_enough = filled(row) >= min(max(self.filled // 2 + 1, 2), self.filled)
        return has_names and is_wide_enough

    def could_be_sparse_data(self, row: Row, *, is_below_heading: bool) -> bool:
        """Below a heading, either sign will do. With no heading, it takes both."""
        signs = count_numbers(row) > 0, not self.has_extra_words(row)
        return any(signs) if is_below_heading else all(signs)


def _with_answers_as_numbers(grid: Grid) -> Grid:
    """The table is found by its numbers. For that, a word that many rows have counts as one."""
    places = Counter(pair for row in grid.top[:300] for pair in enumerate(row[:1000]))
    rows = Counter(cell for row in grid.top[:300] for cell in set(row[:1000]))
    words = {cell for cell, count in rows.items() if count > 2 and _count_words([cell])}
    # A heading may be another column's category, so it must also recur in its own.
    answers = {(j, cell) for (j, cell), count in places.items() if count > 1 and cell in words}
    if not answers:
        return grid
    top = [[1 if (j, cell) in answers else cell for j, cell in enumerate(row)] for row in grid.top]
    return replace(grid, top=top)


def holds_a_table(grid: Grid) -> bool:
    """A sheet of notes or of labels has few numbers, and few words that stand in many columns."""
    top = grid.top[:200]
    columns = Counter(cell for _, cell in {pair for row in top for pair in enumerate(row[:200])})
    shared = {cell for cell, count in columns.items() if count > 2 and _count_words([cell])}
    return sum(count_numbers(row) + sum(cell in shared for cell in row) > 1 for row in top) > 2


def find_layout(as_written: Grid, header: bool | None) -> Layout:
    grid = _with_answers_as_numbers(as_written)
    questions: list[Note] = []
    rows = {i: row for i, row in enumerate(grid.top) if filled(row)}
    if not rows:
        raise InputError(f"{grid.path.name} is empty.")
    if not (numeric := [row for row in list(rows.values())[:300] if any(map(number, row))]):
        raise InputError(
            f"{grid.path.name} holds no numbers. If it should, check ", Option("sep"), "."
        )
    typical = Typical.of(numeric)
    candidates = {i: row for i, row in rows.items() if not _is_comment(row) or typical.is_data(row)}
    start = next((i for i, row in candidates.items() if typical.is_data(row)), None)
    if start is None:
        raise InputError(f"No table of numbers was found in {grid.path.name}.")
    heading = _heading({i: row for i, row in candidates.items() if i < start}, typical)
    if heading is None and header is not False:  # '# of visits' begins like a comment
        last = max((i for i in rows if i < start), default=None)
        if last is not None and len(rows[last]) == len(rows[start]):
            heading = _heading({last: rows[last]}, typical)
    if heading is not None and header is False:
        raise InputError(
            f"Row {heading + 1} holds names, so ",
            Option("header", False),
            " does not apply.",
            kind="option",
        )
    if heading is None and header is not False:
        later = [as_written.top[i] for i in candidates if i > start][:300]
        are_labels = header or _are_labels(as_written.top[start], later)
        if are_labels is None:
            asked = f"Row {start + 1} could be the names of the columns or the first row of data. "
            either = Option("header", True), " or ", Option("header", False)
            questions.append(Note("header", asked, "Say which with ", *either, "."))
        if are_labels is not False:
            heading = start
            start = start + 1
    start = _first_row(candidates, typical, heading, start)
    names = column_names(grid, [] if heading is None else as_written.top[heading], start)
    above = [i for i in rows if i < start and i != heading]
    return Layout(start, names, heading is not None, above, tuple(questions))


def _heading(above: dict[int, Row], typical: Typical) -> int | None:
    """The fullest row of names above the data."""
    possible = [i for i, row in above.items() if typical.could_be_heading(row)]
    if not possible:
        return None
    most = max(filled(above[i]) for i in possible)
    fullest = [i for i in possible if filled(above[i]) == most]
    # Among sparse rows of data, a full one also has more words than most. But it has numbers too.
    fullest = [i for i in fullest if not count_numbers(above[i])] or fullest
    heading = fullest[-1]
    while heading - 1 in fullest:
        heading -= 1  # the row below it holds units or descriptions
    return heading


def _first_row(rows: dict[int, Row], typical: Typical, heading: int | None, start: int) -> int:
    """Rows with many gaps, or a stray word, may come before the first typical one."""
    earliest = 0 if heading is None else heading + 1
    for i in (i for i in rows if earliest <= i < start):
        if typical.could_be_sparse_data(rows[i], is_below_heading=heading is not None):
            return i
    return start


def _are_labels(row: Row, later: list[Row]) -> bool | None:
    """Whether a first row of rising whole numbers, such as years, is the header. None if unsure."""
    labels = {
        j: value for j, cell in enumerate(row) if (value := smallest_reading(cell)) is not None
    }
    steps = {b - a for a, b in pairwise(labels.values())}
    if _is_an_axis(labels, steps, later):
        return True
    is_rising = bool(steps) and min(steps) > 0
    if not (is_rising and all(label.is_integer() for label in labels.values())):
        return False
    unlike = [
        _is_unlike(label, [other[j] for other in later if j < len(other)])
        for j, label in labels.items()
    ]
    are_several = len(labels) > 2
    is_series = are_several and len(steps) == 1
    are_mostly_unlike = sum(unlike) > len(unlike) / 2
    if (are_several and all(unlike)) or (is_series and are_mostly_unlike):
        return True
    return None if all(unlike) or is_series else False


def _is_an_axis(labels: dict[int, float], steps: set[float], later: list[Row]) -> bool:
    """Many numbers in order, such as wavelengths, that lie far from the values under them."""
    if len(labels) < 10 or not later or min(steps) * max(steps) <= 0:
        return False
    far = []
    for j in list(labels)[:: max(1, len(labels) // 30)]:
        cells = (smallest_reading(row[j]) for row in later if j < len(row))
        if values := [value for value in cells if value is not None]:
            low, high = min(values), max(values)
            far.append(not low - 3 * (high - low) <= labels[j] <= high + 3 * (high - low))
    return sum(far) > 0.8 * len(far)


def _is_unlike(label: float, column: Row) -> bool:
    values = [value for value in map(smallest_reading, column) if value is not None]
    mostly_fractions = sum(value.is_integer() for value in values) < len(values) / 3
    is_out_of_range = bool(values) and not min(values) <= label <= max(values)
    return mostly_fractions or is_out_of_range


def column_names(grid: Grid, heading: Row, start: int) -> list[str]:
    names = [as_text(cell) for cell in heading]
    body = {i: row for i, row in enumerate(grid.top) if i >= start and count_numbers(row) > 1}
    lengths = Counter(len(row) for row in body.values())
    usual = max(lengths, key=lambda length: lengths[length], default=len(names))
    if grid.separator is not None:
        last_is_used = any(len(row) == usual and row[-1] != "" for row in body.values())
        is_one_name_short = bool(names) and len(names) == usual - 1
        if is_one_name_short and last_is_used:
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
        is_too_long = filled(row[expected:]) > 0
        is_too_short = len(row) < expected and not short_is_safe
        if is_too_long or is_too_short:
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
    copies: dict[str, int] = {}
    for position, given in enumerate(names, start=1):
        name = base = given or (f"column {position}" if has_header else f"x{position}")
        while name in result or (name != given and name in taken):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        result[name] = None
    return list(result)
