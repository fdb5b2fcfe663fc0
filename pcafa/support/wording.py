"""Counts and the names of columns in a sentence: short, but with what tells them apart."""

import re
from collections import Counter
from collections.abc import Sequence

from pcafa.support.messages import quoted

IN_A_GRID = re.compile(r"(.+?) ?\[(.+)\]|(.{8,}?) - (.+)")
SHORT = 40


def without_stems(texts: Sequence[str]) -> list[str]:
    """'Question [row]' and 'Question - row' become 'row', if long and of one question."""
    parts = [
        [*filter(None, found.groups())] if (found := IN_A_GRID.fullmatch(t)) else ["", t]
        for t in texts
    ]
    sharing, endings = (Counter(part[side] for part in parts) for side in (0, 1))
    is_long = {stem for (stem, _), text in zip(parts, texts, strict=True) if len(text) > SHORT}
    return [
        row if stem in is_long and sharing[stem] > 1 and endings[row] == 1 else text
        for (stem, row), text in zip(parts, texts, strict=True)
    ]


def shortened(columns: Sequence[str]) -> list[str]:
    return [name if len(name) <= SHORT else f"{name[:SHORT]}…" for name in without_stems(columns)]


def span(columns: Sequence[str]) -> str:
    """A few columns by name, and more by their number and the first and the last."""
    names = shortened(columns)
    if len(names) < 4:
        return quoted(names)
    return f"the {len(names)} columns '{names[0]}' to '{names[-1]}'"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
