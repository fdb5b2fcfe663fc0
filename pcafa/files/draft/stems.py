"""The part of a column's name that says which question or questionnaire it belongs to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

NUMBERED = re.compile(
    r"(.*?[^\W_].*?)(?:[\W_]*(?<!\d)\d{1,3}[\W_]?(?:r|rev|[a-z])?|[\W_\d][a-z])", re.IGNORECASE
)
IN_A_GRID = re.compile(r"(.+?) ?\[.+\]|(.{8,}) - .+")


def stem(name: str) -> str:
    """'Q5' for 'Q5_12', 'A' for 'A3r', and the question for 'Question [its row]'. Else ''."""
    found = IN_A_GRID.fullmatch(name) or (NUMBERED.fullmatch(name) if len(name) < 40 else None)
    return (found[found.lastindex or 0] if found else "").casefold()


def are_statements(names: Sequence[str]) -> bool:
    """Sentences as headings are alike too."""
    return sum(len(name.split()) > 2 for name in names) > len(names) / 2


def neighbours(names: Sequence[str], every: Sequence[str]) -> Iterator[tuple[list[str], bool]]:
    """The names by shared stem, and then the rest by their runs among `every` column.

    Each group comes with whether it has a stem.
    """
    stems = {name: stem(name) for name in names}
    shared = {
        found: list[str]()
        for found, count in Counter(stems.values()).items()
        if found and count > 1
    }
    for name in names:
        shared.get(stems[name], []).append(name)
    for group in shared.values():
        yield group, True
    rest = {name for name in names if stems[name] not in shared}
    for is_run, run in groupby(every, rest.__contains__):
        if is_run:
            yield list(run), False
