"""Setting a quiz: which questions it has, and the variants of each."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby

import numpy as np

from pcafa.quiz.bank import BankQuestion, Drawn, chapter_files, questions_of
from pcafa.support.errors import InputError
from pcafa.support.progress import tracked

PUBLIC_VARIANTS = 3  # of each template, which the book shows with their answers
MOST_REPEATS = 50  # in a row, after which a template is taken to have no more variants


@dataclass(frozen=True)
class Variant:
    drawn: Drawn
    png: bytes  # empty if there is no picture


@dataclass(frozen=True)
class Slot:
    """One question of a quiz. A student gets one of its variants."""

    question: BankQuestion
    variants: list[Variant]


@dataclass(frozen=True)
class Quiz:
    chapters: list[int]
    slots: list[Slot]

    @cached_property
    def code(self) -> str:
        """Tells quizzes apart. It is made of what students see, so it can give nothing away."""
        seen = [
            (_stem(variant.drawn), [option.text for option in variant.drawn.options])
            for slot in self.slots
            for variant in slot.variants
        ]
        return hashlib.sha256(ascii(seen).encode()).hexdigest()[:8].upper()

    @property
    def scope(self) -> str:
        noun = "Chapter" if len(self.chapters) == 1 else "Chapters"
        return f"{noun} {as_ranges(self.chapters)}".replace(",", ", ").replace("-", "\N{EN DASH}")


def read_chapters(typed: str | None) -> list[int]:
    """Numbers and ranges, with any dash, between commas or spaces. None stands for all."""
    known = list(chapter_files())
    if typed is None:
        return known
    chosen: set[int] = set()
    dashed = re.sub(r"\s*[-\u2010-\u2015\u2212]\s*", "-", typed)
    for part in re.findall(r"[^\s,;]+", dashed) or [typed]:
        if not re.fullmatch("[0-9]{1,4}(-[0-9]{1,4})?", part):
            raise InputError(f"'{part}' is not a chapter. Give them as in 3, 1-5 or 1,3,13-14.")
        ends = [int(end) for end in part.split("-")]
        if ends[0] > ends[-1]:
            raise InputError(f"The chapters {part} run backwards. Put the lower one first.")
        chosen.update(range(ends[0], ends[-1] + 1))
    if unknown := sorted(chosen.difference(known)):
        raise InputError(f"There is no chapter {unknown[-1]}. The chapters are {as_ranges(known)}.")
    return sorted(chosen)


def as_ranges(chapters: Sequence[int]) -> str:
    """
    >>> as_ranges([1, 3, 4, 5, 13, 14])
    '1,3-5,13-14'
    """
    runs = groupby(enumerate(chapters), key=lambda pair: pair[1] - pair[0])
    spans = [[chapter for _, chapter in run] for _, run in runs]
    return ",".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def questions_in(chapters: Sequence[int], templates_only: bool) -> list[BankQuestion]:
    every = [question for chapter in chapters for question in questions_of(chapter)]
    return [question for question in every if question.is_template or not templates_only]


def spread(questions: Sequence[BankQuestion], number: int, seed: str) -> list[BankQuestion]:
    """As many from each chapter as can be, and its templates first, since those are private."""
    rng = np.random.default_rng(list(hashlib.sha256(ascii(seed).encode()).digest()))
    shuffled = [questions[i] for i in rng.permutation(len(questions))]
    shuffled.sort(key=lambda question: (question.chapter, not question.is_template))
    piles = [list(pile) for _, pile in groupby(shuffled, key=lambda question: question.chapter)]
    chosen: list[BankQuestion] = []
    while piles and len(chosen) < number:
        wanted = min(number - len(chosen), len(piles))
        # If only some chapters are to give one more, they are at equal steps through the book.
        places = (np.arange(wanted) * len(piles) + rng.integers(len(piles))) // wanted
        chosen += [piles[place].pop(0) for place in places]
        piles = [pile for pile in piles if pile]
    return sorted(chosen, key=lambda question: (question.chapter, question.number))


def slots_of(questions: Sequence[BankQuestion], seed: str, variants: int) -> list[Slot]:
    """The variants of a question that is not a template differ only in the order of the options."""
    slots = []
    for question in tracked(questions, "Drawing the questions"):
        if question.is_template:
            made = [Variant(drawn, _png(drawn)) for drawn in _unseen(question, seed, variants)]
        else:
            png = _png(question.draw())
            made = [Variant(question.draw(seed, n), png) for n in range(variants)]
        slots.append(Slot(question, made))
    return slots


def _unseen(question: BankQuestion, seed: str, most: int) -> list[Drawn]:
    """Chance can repeat a draw, or one of the book's. Some templates have fewer than `most`."""
    seen = {_gist(question.draw(variant=n)) for n in range(PUBLIC_VARIANTS)}
    fresh: list[Drawn] = []
    repeats = 0
    numbers = count()
    while len(fresh) < most and repeats < MOST_REPEATS:
        drawn = question.draw(seed, next(numbers))
        if _gist(drawn) in seen:
            repeats += 1
        else:
            repeats = 0
            seen.add(_gist(drawn))
            fresh.append(drawn)
    if not fresh:
        raise RuntimeError(f"question {question.label} has no variant that is not in the book")
    return fresh


def _gist(drawn: Drawn) -> tuple[str, str]:
    """Other wrong options, or another order, do not make another question."""
    return _stem(drawn), drawn.options[drawn.right].text


def _stem(drawn: Drawn) -> str:
    return ascii((drawn.lead, drawn.table, drawn.picture and drawn.picture.alt, drawn.question))


def _png(drawn: Drawn) -> bytes:
    return drawn.picture.png() if drawn.picture else b""
