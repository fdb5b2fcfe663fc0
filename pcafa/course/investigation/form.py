"""Reading answers as students type them. The notebook and the marker read them in the same way.

Nothing here knows the truth. Each reader gives an answer's meaning, or raises an `InputError`.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from pcafa.course.investigation.questions import MOST_FACTORS, options
from pcafa.numerics import Array
from pcafa.support.errors import InputError
from pcafa.support.messages import listing

NOTHING = re.compile(r"\W*(none|nothing|nowhere|no (flaw|groups?|factors?|components?)|n/?a)?\W*")
NUMBERS = {"none": 0, "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
SHARE = r"(\d*[.,]?\d+)\s*(%|per ?cent)?"
OTHER_WORDS = {
    "components": "component|pca|pcs?|principal components?( analysis)?",
    "factors": "factor|e?fa|(common )?factors?( analysis)?",
    "none": "nothing|no flaw",
    "code": "codes|missing codes?",
    "total": "sum",
    "groups": "group|two groups|mixed groups",
    "skew": "skewed|skewness",
    "outlier": "outliers",
}


def _is_collection(answer: object) -> bool:
    return is_list_like(answer) and isinstance(answer, Collection)


def _text(answer: Any) -> str:
    """Lower case with single spaces, and with commas between the items of any collection."""
    if _is_collection(answer):
        return ", ".join(map(_text, answer))
    return " ".join(str(answer).casefold().split())


def read_word(question: str, answer: object) -> str:
    text = re.sub(r"[\W_]+", " ", _text(answer)).strip()
    for name, option in options(question).items():
        if text in (name, option.text) or re.fullmatch(OTHER_WORDS.get(name, name), text):
            return name
    raise InputError(f"Give one of these words: {', '.join(options(question))}.")


def read_letter(question: str, answer: object) -> str:
    letters = ascii_lowercase[: len(options(question))]
    if not (found := re.fullmatch(rf"\W*(?:option )?([{letters}])\W*", _text(answer))):
        raise InputError(f"Give one letter, from a to {letters[-1]}, in quotes.")
    return found[1]


def read_count(answer: object) -> int:
    text = re.sub(r"^k ?= ?|(\.0*)?( (factor|component)s?)?$", "", _text(answer))
    count = int(text) if re.fullmatch("[0-9]{1,2}", text) else NUMBERS.get(text)
    if count is None or count > MOST_FACTORS:
        raise InputError(f"Give one whole number, from 0 to {MOST_FACTORS}.")
    return count


def read_eigenvalues(answer: object) -> Array:
    text = "" if isinstance(answer, pd.DataFrame | Mapping) else _text(answer)
    if not re.fullmatch(r"[\[( ]*(\d{1,2}(\.\d*)?([,; \])]+|$)){3}", text):
        raise InputError("Give three numbers, as a list.")
    return np.sort(np.array(re.findall(r"[\d.]+", text), dtype=float))[::-1]


def read_shares(answer: object) -> float | dict[int, float]:
    """One share, or a share for each of several numbers, as fractions. A bare 1 is certainty."""
    if isinstance(answer, Mapping | pd.Series):
        answer = [f"{k}: {share}" for k, share in answer.items()]
    text = _text(answer)
    if found := re.fullmatch(SHARE, text):
        value = float(found[1].replace(",", "."))
        if value <= 100:
            return value / 100 if found[2] or value > 1 else value
    pair = r"['\"]?(\d{1,2})['\"]? ?[:=] ?['\"]?(\d*\.?\d+(?:e-\d+)?) ?%?['\"]?"
    pairs = re.findall(pair, text)
    shares = {read_count(k): float(share) for k, share in pairs}
    if not pairs or len(shares) < len(pairs) or re.sub(rf"{pair}|and|[\s,;{{}}]", "", text):
        raise InputError("Give shares such as {5: 70, 6: 30}, or one figure from 0 to 100.")
    total = sum(shares.values())
    if not (0.98 <= total <= 1.02 or 98 <= total <= 102):
        raise InputError(f"Those shares add up to {total:g}. Make them add up to 100.")
    return {k: shares[k] / total for k in sorted(shares)}


def spread(sure: float | dict[int, float], k: int | None) -> dict[int, float] | None:
    """The share of each number. One figure is for `k`, and leaves the rest to its neighbours."""
    if isinstance(sure, dict):
        return sure
    if k is None:
        return None
    neighbours = [number for number in (k - 1, k + 1) if number >= 0]
    shares = {k: sure} | dict.fromkeys(neighbours, (1 - sure) / len(neighbours))
    return {number: shares[number] for number in sorted(shares) if shares[number]}


def read_names(answer: object, columns: Iterable[str], rows: int = 0) -> list[str]:
    """Columns, and the ids of rows if there are so many `rows` to choose from."""
    text = _text(answer)
    if NOTHING.fullmatch(text):
        return []
    known = sorted(columns, key=len, reverse=True)
    found = []
    for name in known:
        pattern = r"\b" + r"[\s_-]?".join(map(re.escape, name.split("_"))) + r"\b"
        text, times = re.subn(pattern, ",", text)
        if times:
            found.append(name)
    for word in re.findall(r"-?\w+", text):
        if (row := re.fullmatch("r?([0-9]{1,4})", word)) and 0 < int(row[1]) <= rows:
            found.append(f"r{int(row[1]):03}")
        elif word not in ("and", "row", "id", "column", "columns"):
            close = get_close_matches(word[:60], known, 1)
            hint = f"Did you mean '{close[0]}'?" if close else "Give names alone, or 'none'."
            raise InputError(f"'{word[:60]}' is not a name that this question takes. {hint}")
    return sorted(set(found))


def _parts(answer: Any, columns: Collection[str]) -> list[Any]:
    """A part for each group, from text, lists, or a mapping in either direction."""
    if isinstance(answer, str):
        parts = re.split(r"[;|\n\])}]", answer)
        if any(re.search(",.*:", part) for part in parts):
            raise InputError("Start a new line, or put a semicolon, before each group's label.")
        return [part.rpartition(":")[2] for part in parts]
    if isinstance(answer, pd.DataFrame) or not _is_collection(answer):
        raise InputError("Give a list of columns for each group, or 'none'.")
    if isinstance(answer, Mapping | pd.Series):
        labels = dict(answer.items())
        if any(map(_is_collection, labels.values())) or not set(map(_text, labels)) <= {*columns}:
            return list(labels.values())
        placed = pd.Series(labels, dtype=object).dropna().map(_text)
        return [part.index for label, part in placed.groupby(placed) if label not in ("", "none")]
    if all(isinstance(item, str) and len(read_names(item, columns)) == 1 for item in answer):
        return [answer]
    return list(answer)


def read_groups(answer: object, columns: Collection[str]) -> list[list[str]]:
    groups = [group for part in _parts(answer, columns) if (group := read_names(part, columns))]
    names = [name for group in groups for name in group]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"Put each column in one group only: {listing(twice)}.")
    return groups
