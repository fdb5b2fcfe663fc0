"""Which columns a user means: by name, by a range such as Q1:Q20, or by a pattern such as Q5_*."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from pcafa.support.errors import InputError
from pcafa.support.messages import quoted


def as_list(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _exactly(name: str, names: Sequence[str]) -> str | None:
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == " ".join(str(name).split()).casefold()]
    return alike[0] if len(alike) == 1 else None


def find_name(name: str, names: Sequence[str]) -> str:
    """The column that a user means, whatever the letter case."""
    if (found := _exactly(name, names)) is not None:
        return found
    close = get_close_matches(str(name), names)
    hint = f"Did you mean {quoted(close[:1])}?" if close else f"The columns are {quoted(names)}."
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
        raise InputError(f"No column matches '{text}'. The columns are {quoted(names)}.")
    ends = text.split(":")
    is_range = len(ends) == 2 and any(_exactly(end, names) for end in ends)
    return [find_name(end, names) for end in (ends if is_range else [text])], True


def wanted_columns(
    names: list[str], columns: Sequence[str] | None, exclude: Sequence[str]
) -> dict[str, bool | None]:
    """True for a column that was named, False for one ruled out, and None if undecided.

    A range or a pattern may take in some text, so it leaves its columns undecided.
    """
    wanted: dict[str, bool | None] = dict.fromkeys(names, None if columns is None else False)
    for text in as_list(columns or ()):
        found, is_named = matching(text, names)
        wanted |= {name: is_named or wanted[name] or None for name in found}
    return wanted | {name: False for text in as_list(exclude) for name in matching(text, names)[0]}
