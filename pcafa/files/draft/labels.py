"""Answers that carry their own number: SPSS's and Stata's labels, and cells like '1 = Never'."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pcafa.files.cells.columns import Column
from pcafa.files.cells.values import BRACKETED, is_date, normalised, number
from pcafa.files.draft import vocabulary
from pcafa.files.draft.codes import MOST_DIFFERENT
from pcafa.files.draft.vocabulary import (
    FAMILIES,
    MOST_ANSWERS,
    are_degrees,
    families_of,
    non_answers,
)
from pcafa.files.entries import Codebook, Entry, Question
from pcafa.support.messages import Note, Option

LABELLED = Note("labelled", "ratings, numbered as their labels are")
IN_ORDER = Note("in_order", "numbers with labels, which are in order")
CATEGORIES = Note("categories", "labelled with categories that have no known order")
AN_ANSWER_OR_NOT = (
    "If it means no answer, name it in ",
    Option("na"),
    ". If not, list all the answers in ",
    Option("levels"),
    ".",
)
_DASHES = r"-\N{EN DASH}\N{EM DASH}"
_VALUE = r"(?P<value>[-+]?\d{1,4})"
_LABEL = r"(?P<label>[^\W\d_]\D*?)"
FORMS = (
    re.compile(rf"{_VALUE} ?= ?(?P<label>.+)"),
    re.compile(rf"[(\[]?{_VALUE}(?:[)\]]\s*|\s*[{_DASHES}:.]\s*|\s+)\(?{_LABEL}\)?"),
    re.compile(rf"{_LABEL}(?:\s*[=:(\[]\s*|\s+[{_DASHES}]\s+|\s+){_VALUE}[)\]]?"),
    re.compile(rf"{_VALUE} ?(?P<label>\+)"),
)
# In '30 minutes' and 'less than 1' the number is an amount, and no place on the scale.
AMOUNT = re.compile(
    r"\d+ (or \w+ )?(sec|min|hour|hr|day|week|month|year)\w*\b.*|"
    r".*\b(than|under|over|below|above) \d+"
)


class Labelled(NamedTuple):
    """For each code that has a label: how a codebook spells it, and the label's bare words."""

    entry: Entry
    spelling: dict[str, float]
    words: dict[float, str]
    has_bare_steps: bool


def labelled_number(word: str) -> tuple[float, str] | None:
    """From '1 = not at all', '5 (very much)', 'agree (4)' or '(2)'."""
    if BRACKETED.fullmatch(word):
        return float(word.strip("()")), word
    found = next(filter(None, (form.fullmatch(word) for form in FORMS)), None)
    if not found or is_date(word) or AMOUNT.fullmatch(word):
        return None
    return float(found["value"]), found["label"]


def _labelled(column: Column, entry: Entry) -> Labelled | None:
    labels = {
        c: text for c, text in column.declared.labels.items() if c not in column.declared.missing
    }
    if labels:
        words = {code: normalised(label) for code, label in labels.items()}
        times = list(words.values()).count
        spelling = {
            column.with_label(c) if number(text) or times(words[c]) > 1 or not text else text: c
            for c, text in labels.items()
        }
        words = {code: (labelled_number(word) or (0, word))[1] for code, word in words.items()}
    elif 0 < len(column.counts) <= 2 * MOST_DIFFERENT:
        texts = [text for text in column.counts if text not in entry.missing]
        pairs = {text: pair for text in texts if (pair := labelled_number(normalised(text)))}
        spelling = {text: pairs[text][0] for text in pairs}
        words = dict(pairs.values())
        is_one_to_one = len(set(pairs.values())) == len(words) == len(set(words.values()))
        if not pairs or len(pairs) < len(texts) or not is_one_to_one:
            return None
    else:
        return None
    present = {*words, *np.unique(column.numbers[~np.isnan(column.numbers)]).tolist()}
    no_answers = non_answers(words.values())
    gaps = {code for code in words if words[code] in no_answers}
    # Between two answers, even "don't know" has its place on the scale.
    gaps = {code for code in gaps if not {code - 1, code + 1} <= present - gaps}
    gaps |= {
        code
        for code in words
        if any(_names(column, text, code, spelling) for text in entry.missing)
    }
    missing = [column.with_label(c) if labels else t for t, c in spelling.items() if c in gaps]
    return Labelled(
        entry.with_missing(*missing),
        {text: code for text, code in spelling.items() if code not in gaps},
        {code: word for code, word in sorted(words.items()) if code not in gaps},
        bool(present - words.keys() - set(column.declared.missing)),
    )


def _names(column: Column, text: str, code: float, spelling: dict[str, float]) -> bool:
    """Whether a declared gap is this answer, by its number or by its label."""
    found = number(text)
    return (found is not None and code in found[:2]) or any(
        normalised(text) == normalised(label) for label in spelling if spelling[label] == code
    )


def with_labels(columns: dict[str, Column], entries: Codebook) -> Codebook:
    """Columns that agree in their labels are a block, and share them."""
    found = filter(None, (_labelled(columns[name], entry) for name, entry in entries.items()))
    changed: Codebook = {}
    for block in _alike(found):
        spelling = {text: code for each in block for text, code in each.spelling.items()}
        words = {code: word for each in block for code, word in each.words.items()}
        answers = dict(sorted(spelling.items(), key=lambda pair: pair[1]))
        is_typed = bool(columns[block[0].entry.column].declared.labels)
        question = _out_of_turn(words, answers, must_be_even=is_typed)
        if (extra := _beyond_the_scale(words)) is not None:
            text = next(text for text in answers if answers[text] == extra)
            if any(columns[each.entry.column].cells_like(text).any() for each in block):
                question = Question(
                    f"'{text}' adjoins a scale that is whole without it", AN_ANSWER_OR_NOT
                )
            else:
                del answers[text]
        missing = [text for each in block for text in each.entry.missing]
        for each in block:
            entry = each.entry.with_missing(*missing)
            column = columns[each.entry.column]
            is_yes_or_no = not is_typed and len(words) == 2 and not each.has_bare_steps
            is_block = len(block) > (1 if families_of(words.values()) else 2)
            if is_block and len(words) <= MOST_ANSWERS and not is_yes_or_no:
                why = LABELLED
            else:
                is_in_order = (
                    column.declared.is_ordinal or each.has_bare_steps or _are_ordered(words)
                )
                why = IN_ORDER if is_in_order or len(words) < 2 else CATEGORIES
            entry = replace(entry, answers=answers, why=why) if answers else entry
            changed[entry.column] = entry.asking(question) if question else entry
    return changed


def _alike(found: Iterator[Labelled]) -> list[list[Labelled]]:
    blocks: list[tuple[dict[float, str], list[Labelled]]] = []
    for each in found:
        for words, block in reversed(blocks):
            shared = words.keys() & each.words.keys()
            is_enough = len(shared) >= max(1, min(2, len(words), len(each.words)))
            if is_enough and all(words[code] == each.words[code] for code in shared):
                words |= each.words
                block.append(each)
                break
        else:
            blocks.append((dict(each.words), [each]))
    return [block for _, block in blocks]


def _beyond_the_scale(words: dict[float, str]) -> float | None:
    """A code at either end of answers that run from 'strongly disagree' to 'strongly agree'."""
    for end in (
        (min(words), max(words)) if len(words) > 4 and not families_of(words.values()) else ()
    ):
        rest = [word for code, word in words.items() if code != end]
        for family in map(FAMILIES.__getitem__, families_of(rest)):
            if family.two_sided and sum(family.ranks[word] for word in rest) == 0:
                return end
    return None


def _are_ordered(words: dict[float, str]) -> bool:
    are_amounts = sum(any(map(str.isdigit, word)) for word in words.values()) > len(words) / 2
    return are_amounts or are_degrees(list(words.values()))


def _out_of_turn(
    words: dict[float, str], answers: dict[str, float], *, must_be_even: bool
) -> Question | None:
    """A platform numbers the answers as they were added to a question, and not as they stand."""
    codes = sorted(words)
    if len(codes) < 3 or not (families := families_of(words.values())):
        return None
    is_even = len(set(np.diff(codes))) == 1 or codes == [-code for code in reversed(codes)]
    is_even |= len(codes) < 4 or not must_be_even
    if is_even and vocabulary.could_be_in_order([words[code] for code in codes]):
        return None
    ranks = FAMILIES[min(families)].ranks
    in_order = sorted(answers, key=lambda text: ranks[words[answers[text]]])
    remedy = (
        "To number the answers in the order of their words, use ",
        Option("levels", ";".join(in_order)),
        ".",
    )
    written = ", ".join(f"{answers[text]:g}" for text in in_order)
    return Question(f"the answers, lowest first, have the codes {written}", remedy)
