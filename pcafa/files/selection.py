"""Which columns a user means: by name, by a range such as Q1:Q20, or by a pattern such as Q5_*."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import groupby

from pcafa.support.errors import InputError
from pcafa.support.messages import quoted
from pcafa.support.wording import shortened


def as_list(names: Sequence[str | int] | int) -> list[str]:
    return [str(names)] if isinstance(names, str | int) else list(map(str, names))


def _exactly(name: str, names: Sequence[str]) -> str | None:
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == " ".join(str(name).split()).casefold()]
    # Messages shorten a long heading to its start, or to its row of a grid.
    if not alike and name.endswith("…"):
        alike = [other for other in names if name[:-1] in other]
    alike = alike or [other for other in names if other.endswith((f"[{name}]", f" - {name}"))]
    return alike[0] if len(alike) == 1 else None


def _all_of(names: Sequence[str]) -> str:
    return f"The columns are {quoted(shortened(names))}."


def find_name(name: str, names: Sequence[str]) -> str:
    """The column that a user means, whatever the letter case."""
    if (found := _exactly(name, names)) is not None:
        return found
    close = get_close_matches(str(name), names)
    hint = f"Did you mean {quoted(close[:1])}?" if close else _all_of(names)
    raise InputError(f"There is no column '{name}'. {hint}")


def matching(text: str, names: Sequence[str]) -> tuple[list[str], bool]:
    """The columns, and whether one was named in full. A column's own name always comes first."""
    if (found := _exactly(text, names)) is not None:
        return [found], True
    text = str(text)
    for colon in re.finditer(":", text):
        first, last = (_exactly(end, names) for end in (text[: colon.start()], text[colon.end() :]))
        if first is not None and last is not None:
            start, stop = sorted((names.index(first), names.index(last)))
            return list(names[start : stop + 1]), False
    if "*" in text:
        pattern = re.compile(".*".join(map(re.escape, text.strip().split("*"))), re.IGNORECASE)
        if found_all := [name for name in names if pattern.fullmatch(name)]:
            return found_all, False
        raise InputError(f"No column matches '{text}'. {_all_of(names)}")
    ends = text.split(":")
    is_range = len(ends) == 2 and any(_exactly(end, names) for end in ends)
    return [find_name(end, names) for end in (ends if is_range else [text])], True


def chosen(texts: Sequence[str], names: Sequence[str]) -> dict[str, bool]:
    """The columns, each with whether it was named. A range or a pattern may take in some text."""
    found: dict[str, bool] = {}
    for text in as_list(texts):
        matched, is_named = matching(text, names)
        found |= {name: is_named or found.get(name, False) for name in matched}
    return found


def as_ranges(some: Collection[str], names: Sequence[str]) -> list[str]:
    """The shortest way to name these columns in an option."""
    runs = [list(run) for is_in, run in groupby(names, set(some).__contains__) if is_in]
    return [text for run in runs for text in (run if len(run) < 3 else [f"{run[0]}:{run[-1]}"])]
