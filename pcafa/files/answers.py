"""Answers in words, turned into numbers. The items of a block share one coding."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from pcafa.files.cells.values import as_text, smallest_reading
from pcafa.files.codings import (
    LEAST_IN_A_BLOCK,
    MOST_ANSWERS,
    Answers,
    Coding,
    answers_in,
    by_levels,
    by_their_numbers,
    by_vocabulary,
    coding_of,
)
from pcafa.files.draft.stems import neighbours
from pcafa.files.draft.vocabulary import KNOWN, normalised
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing
from pcafa.support.wording import without_stems


class Coded(NamedTuple):
    """`unknown` has the blocks that look like ratings, in words of no known order."""

    body: pd.DataFrame
    codings: list[Coding]
    unknown: list[list[Answers]]


def coded(
    body: pd.DataFrame,
    wanted: Mapping[str, bool | None],
    na: frozenset[str],
    levels: list[list[str]],
) -> Coded:
    """`wanted` has the columns' names, in order. A lone column of words stays text."""
    names, own = list(wanted), {normalised(level) for scale in levels for level in scale}
    own = {word for word in own if smallest_reading(word) is None}
    columns = {
        name: found
        for j, (name, dtype) in enumerate(zip(names, body.dtypes, strict=True))
        if wanted[name] is not False
        and dtype.kind == "O"
        and (found := answers_in(name, body.iloc[:, j].astype(object), na, own))
        and (found.words or (found.gaps and found.numbers))
    }
    codings = []
    for scale in levels:
        codings.append(by_levels(list(columns.values()), scale))
        columns = {name: each for name, each in columns.items() if name not in codings[-1].columns}
    found_codings = list(_recognised(columns, names))
    is_survey = (
        sum(len(each.columns) for each in [*codings, *found_codings] if each.limits)
        >= LEAST_IN_A_BLOCK
    )
    for coding in found_codings:
        first = columns[coding.columns[0]]
        is_mostly_numbers = (
            first.numbers.total() > first.words.total()
            and len(first.numbers) + len(first.words) <= MOST_ANSWERS
        )
        is_scale = len(coding.columns) > 1 or (is_survey and bool(first.words.keys() & KNOWN))
        if is_scale or is_mostly_numbers or not first.words or wanted[first.name]:
            codings.append(coding)
    done = {name for coding in codings for name in coding.columns}
    left = [each for name, each in columns.items() if name not in done]
    _refuse_strays(left, codings, columns)
    return Coded(_replaced(body, names, codings), codings, _unknown_blocks(left))


def _recognised(columns: dict[str, Answers], names: list[str]) -> Iterator[Coding]:
    numbered: dict[frozenset[str], list[Answers]] = {}
    worded = []
    for each in columns.values():
        if not each.words:  # numbers, with "don't know"
            yield coding_of([each], {}, [])
        elif by_their_numbers([each], is_whole=False):
            home = next((key for key in numbered if key & each.words.keys()), frozenset(each.words))
            numbered.setdefault(home, []).append(each)
        else:
            worded.append(each.name)
    for block in numbered.values():
        yield from filter(
            None,
            [whole]
            if (whole := by_their_numbers(block))
            else [by_their_numbers([each]) for each in block],
        )
    for group, _ in neighbours(worded, names):
        yield from by_vocabulary([columns[name] for name in group])


def _replaced(body: pd.DataFrame, names: list[str], codings: list[Coding]) -> pd.DataFrame:
    body = body.copy(deep=False)
    for coding in codings:
        values = {normalised(text): value for text, value in coding.values.items()}
        for j in map(names.index, coding.columns):
            positions, cells = pd.factorize(body.iloc[:, j].astype(object), use_na_sentinel=False)
            new = pd.Series(
                [values.get(normalised(as_text(cell)), cell) for cell in cells], dtype=object
            )
            body.isetitem(j, new.to_numpy()[positions])
    return body


def unknown_words(block: Sequence[Answers], *, known: frozenset[str] = frozenset()) -> Note:
    spelling = {word: each.spelling[word] for each in block for word in each.words}
    named = listing((f"'{name}'" for name in without_stems([each.name for each in block])), most=4)
    strange = listing((f"'{spelling[word]}'" for word in spelling if word not in known), most=15)
    mark = ";" if any("," in text for text in spelling.values()) else ","
    return Note(
        "unknown_answers",
        f"The answers to {named} include {strange}, whose order is not known. They are listed by "
        "the alphabet here: put them in order, lowest first, in ",
        Option("levels", mark.join(spelling[word] for word in sorted(spelling))),
        ". Declare any that means no answer with ",
        Option("na"),
        ", or leave the columns out with ",
        Option("exclude"),
        ".",
    )


def _refuse_strays(left: list[Answers], codings: list[Coding], columns: dict[str, Answers]) -> None:
    """An item must not drop out of its block because of one odd answer."""
    used = {
        word
        for c in codings
        if c.limits
        for name in c.columns
        if name in columns
        for word in columns[name].words
    }
    nearly = [
        each
        for each in left
        if len(known := each.words.keys() & (KNOWN | used)) > 2
        and sum(each.words[word] for word in known) > each.words.total() / 2
    ]
    if len(nearly) >= LEAST_IN_A_BLOCK or (
        nearly := [e for e in nearly if len(e.words.keys() & used) > 2]
    ):
        words = {word for each in nearly for word in each.words}
        if not words - KNOWN - used and (codes := sorted({n for e in nearly for n in e.numbers})):
            raise InputError(
                f"'{nearly[0].name}' and any like it have the number "
                f"{listing(f'{n:g}' for n in codes)} among answers in words. If that means no "
                "answer, use ",
                Option("na", f"{codes[0]:g}"),
                ".",
                kind="unknown_answers",
            )
        known_words = frozenset(KNOWN | used) if words - KNOWN - used else frozenset()
        raise InputError(*unknown_words(nearly, known=known_words).parts, kind="unknown_answers")


def _unknown_blocks(left: list[Answers]) -> list[list[Answers]]:
    blocks: list[tuple[set[str], list[Answers]]] = []
    for each in left:
        words = set(each.words)
        if 1 < len(words) <= MOST_ANSWERS and each.words.total() >= 2 * len(words):
            for seen, block in blocks:
                if (
                    len(words & seen) > 0.6 * min(len(words), len(seen))
                    and len(words | seen) <= MOST_ANSWERS + 2
                ):
                    seen |= words
                    block.append(each)
                    break
            else:
                blocks.append((words, [each]))
    return [block for _, block in blocks if len(block) >= LEAST_IN_A_BLOCK]
