"""Rows of totals, means and the like, which are not observations, wherever they stand.

A label alone proves little: Total is a company, SD a state and Max a person. So a row is left out
only when its values bear the label out, or when it stands apart at the foot of the table.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcafa.files.rows.statistics import holds
from pcafa.files.rows.unlabelled_summaries import find_unlabelled
from pcafa.numerics import Array, Mask

TOTAL = (
    r"(grand[ -]?|sub[ -]?|sous-)?total(s|e|es|t)?|sums?|(zwischen|gesamt)?summe|(ins)?gesamt|"
    r"somme|s[uo]m+a|totaal|razem"
)
MEAN = r"means?|averages?|avg|mittel(wert)?|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde"
# Each label, and the statistics that it can stand for. The first two need no other beside them.
LABELS = {
    TOTAL: ("totals", "means"),
    MEAN: ("means",),
    r"all|overall": ("totals", "means"),
    r"median|50%": ("medians",),
    r"s\.?d|std?\.? ?dev|std|(standard )?deviation": ("standard deviations",),
    r"var(iance)?": ("variances",),
    r"s\.?e\.?m?|(standard|std\.?) error": ("standard errors",),
    r"n|count": ("counts",),
    r"min(imum)?": ("minima",),
    r"max(imum)?": ("maxima",),
    r"range|mode|skew(ness)?|kurtosis|cv|iqr|q[13]|[27]5%": (),
}
PATTERNS = {
    re.compile(rf"(?<![^\W_])({words})(?![^\W_])", re.IGNORECASE): held
    for words, held in LABELS.items()
}
ANY_LABEL = re.compile("|".join(pattern.pattern for pattern in PATTERNS), re.IGNORECASE)
MAIN_LABEL = re.compile(rf"(?<![^\W_])({TOTAL}|{MEAN})(?![^\W_])", re.IGNORECASE)
ALSO_A_NAME = re.compile(r"max|min|m[eé]dia", re.IGNORECASE)
FOOT = 5  # rows
MOST_STRETCHES = 60
MOST_LABELLED = 2_000  # a word on more rows than this is a category


@dataclass(frozen=True)
class Summaries:
    """By position: the rows to leave out, each with its reason, and the labels of doubtful ones."""

    found: dict[int, str]
    doubtful: dict[int, str]


def is_bare_label(text: str) -> bool:
    return bool(ANY_LABEL.fullmatch(text.strip(" .:*()")))


def find_summaries(values: Array, texts: Sequence["pd.Series[Any]"], apart: Mask) -> Summaries:
    """`values` are the measurements, and `texts` the words in each column, by position.

    A row is `apart` if it follows an empty one, or has its label where a number belongs.
    """
    labels = _labels(texts)
    found = {i: _reason(labels[i]) for i in _borne_out(values, labels, texts)}
    rest = np.flatnonzero(
        ~np.isnan(values).all(axis=1) & ~np.isin(np.arange(len(values)), [*found])
    )
    for place, statistic in find_unlabelled(values[rest]).items():
        found[int(rest[place])] = f"a summary row (it holds the {statistic})"
    times = Counter(labels.values())
    lone = {
        i: text
        for i, text in labels.items()
        if times[text] == 1
        and (is_bare_label(text) or (i >= len(values) - FOOT and MAIN_LABEL.match(text)))
    }
    found = {i: _reason(lone[i]) for i in _at_foot(values, lone, found, apart)} | found
    doubtful = {i: text for i, text in lone.items() if i not in found and MAIN_LABEL.match(text)}
    return Summaries(found, {i: _word_of(text) for i, text in doubtful.items()})


def _word_of(label: str) -> str:
    """The rest of the cell may be somebody's name."""
    found = MAIN_LABEL.search(label) or ANY_LABEL.search(label)
    return found[0] if found else ""


def _reason(label: str) -> str:
    return f"a summary row ('{_word_of(label)}')"


def _labels(texts: Sequence["pd.Series[Any]"]) -> dict[int, str]:
    """For each row that has a word of summary, the cell that has it."""
    labels: dict[int, str] = {}
    for column in texts:
        counts = column.value_counts()
        words = [text for text in counts.index if len(text) < 60 and ANY_LABEL.search(text)]
        if counts[words].sum() > MOST_LABELLED:
            words = [text for text in words if counts[text] == 1 and is_bare_label(text)]
        marked = column[column.isin(words)]
        for position, text in zip(marked.index.tolist(), marked, strict=True):
            if position not in labels or (
                MAIN_LABEL.search(text) and not MAIN_LABEL.search(labels[position])
            ):
                labels[position] = text
    return labels


def _borne_out(
    values: Array, labels: dict[int, str], texts: Sequence["pd.Series[Any]"]
) -> set[int]:
    """Suppose that all are summaries. Give back those that are not, and try the rest again."""
    supposed = {i for i in labels if not np.isnan(values[i]).all()}
    while supposed:
        ordinary = ~np.isin(np.arange(len(values)), [*supposed])
        by_label: dict[str, list[int]] = {}
        for i in sorted(supposed):
            by_label.setdefault(labels[i], []).append(i)
        true = set[int]()
        for label, rows in by_label.items():
            true |= _unless_a_category(values, rows, label, ordinary, texts)
        true = _in_company(values, true, supposed, labels)
        if not (false := supposed - true):
            break
        supposed -= {i for i in false if not MAIN_LABEL.search(labels[i])} or false
    return supposed


def _unless_a_category(
    values: Array, rows: list[int], label: str, ordinary: Mask, texts: Sequence["pd.Series[Any]"]
) -> set[int]:
    """A word that often fails to be borne out is a category, such as a grade of 'average'."""
    true: set[int] = set()
    misses = 0
    for tried, i in enumerate(rows, start=1):
        if _summarises(values, i, label, ordinary, texts):
            true.add(i)
        elif (misses := misses + 1) > min(len(rows) / 5, 3 + tried / 5):
            return set()
    return true


def _in_company(
    values: Array, true: set[int], supposed: set[int], labels: dict[int, str]
) -> set[int]:
    """Minor labels count beside other summaries. After one, they need no proof of their own."""
    kept = {i for i in true if MAIN_LABEL.search(labels[i])}
    kept |= {i for i in true if {labels[j] for j in {i - 1, i + 1} & true} - {labels[i]}}
    last_ordinary = max(
        set(np.flatnonzero(~np.isnan(values).all(axis=1)).tolist()) - supposed, default=0
    )
    for i in sorted(supposed - kept):
        is_minor = is_bare_label(labels[i]) and not MAIN_LABEL.search(labels[i])
        if i - 1 in kept and (i in true or is_minor or i > last_ordinary):
            kept.add(i)
    for i in sorted(true - kept, reverse=True):
        # Alone, it must be unlike any ordinary row, as a count or a deviation is.
        if i + 1 in kept or np.mean(values[i] == np.delete(values, i, axis=0), axis=0).max() == 0:
            kept.add(i)
    return kept


def _summarises(
    values: Array, position: int, label: str, ordinary: Mask, texts: Sequence["pd.Series[Any]"]
) -> bool:
    statistics = {
        name for pattern, held in PATTERNS.items() if pattern.search(label) for name in held
    }
    if not (MAIN_LABEL.search(label) or is_bare_label(label)):
        return False
    row = values[position]
    if np.all(np.isnan(row) | (values[ordinary] == row).any(axis=0)) and MAIN_LABEL.search(label):
        # Values that other rows have too would match some rounded mean by chance.
        statistics.discard("means")
        if np.allclose(pd.DataFrame(values[ordinary]).mean(), row, rtol=1e-9, atol=0):
            return True
    return any(
        holds(row, values[group], name)
        for group in _groups(position, ordinary, texts)
        for name in statistics
        if len(group) > (name != "totals")
    )


def _groups(position: int, ordinary: Mask, texts: Sequence["pd.Series[Any]"]) -> Iterator[Any]:
    """The rows that a summary could cover: a stretch above or below it, a category, or all."""
    rows = np.flatnonzero(ordinary)
    for side in (rows[rows < position][::-1], rows[rows > position]):
        breaks = np.flatnonzero(np.abs(np.diff(side)) > 1) + 1
        yield from (side[:end] for end in [*breaks[:MOST_STRETCHES], len(side)])
    yield rows
    own = " ".join(str(column.get(position, "")) for column in texts)
    for column in texts:
        if len(levels := column.unique()) <= MOST_STRETCHES:
            for level in (level for level in levels if level and level in own):
                yield np.intersect1d(column.index[column == level], rows)


def _at_foot(values: Array, lone: dict[int, str], found: dict[int, str], apart: Mask) -> list[int]:
    """Labelled last rows whose values are stale or weighted, but which are plainly no data."""
    filled = np.flatnonzero(~np.isnan(values).all(axis=1)).tolist()
    foot: list[int] = []
    while filled and (filled[-1] in lone or filled[-1] in found):
        foot.insert(0, filled.pop())
    for place, i in enumerate(foot):
        telling = [j for j in foot[place:] if j in lone and not ALSO_A_NAME.fullmatch(lone[j])]
        in_a_list = any(j != i and j not in found for j in telling)
        is_main = i in telling and bool(MAIN_LABEL.match(lone[i]))
        stands_out = is_main and is_bare_label(lone[i]) and (apart[i] or in_a_list)
        if i in found or stands_out or (is_main and _is_near(values[i], values[filled], lone[i])):
            return [later for later in foot[place:] if later in lone]
    return []


def _is_near(row: Array, rows: Array, label: str) -> bool:
    table = pd.DataFrame(rows)
    if re.match(TOTAL, label, re.IGNORECASE):
        near = ((row - table.sum()).abs() < 0.2 * table.sum().abs()) & (row > table.max())
    else:
        near = (row - table.mean()).abs() < 0.25 * table.std()
    return bool(near.sum() > np.count_nonzero(~np.isnan(row)) / 2)
