"""Answers in words: in the order that the user gave, in a known order, or else asked about."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from pcafa.files.cells.columns import Column
from pcafa.files.cells.values import as_text, excerpt, is_date, normalised
from pcafa.files.draft import vocabulary
from pcafa.files.draft.codes import FAR_CODES, NEAR_CODES, tally_of
from pcafa.files.draft.measurements import PERSONAL
from pcafa.files.draft.stems import neighbours, stem
from pcafa.files.draft.vocabulary import (
    FAMILIES,
    KNOWN,
    MOST_ANSWERS,
    NON_ANSWER,
    UNSURE,
    families_of,
)
from pcafa.files.entries import Codebook, Entry, Question, resolved
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing, quoted

LEAST_IN_A_BLOCK = 3
ABSENT = 20  # how often an answer was to be expected, to show that it was never offered
BY_LEVELS = Note("levels", "ratings, in the order that was given")
KNOWN_WORDS = Note("rating", "ratings, in the words of a known scale")
LONE_WORDS = Note("text", "text")
UNKNOWN_WORDS = Note("rating", "ratings, in words of no known order")
GIVE_THE_ORDER = (
    "List each scale's answers, lowest first, as in ",
    Option("levels", "LOWEST;...;HIGHEST"),
    ", and name any that means no answer in ",
    Option("na"),
    ".",
)


class Answers(NamedTuple):
    """What a column holds, apart from its gaps. `words` are normalised."""

    entry: Entry
    words: Counter[str]
    numbers: Counter[float]
    spelling: dict[str, str]
    labels: dict[float, str]

    @property
    def name(self) -> str:
        return self.entry.column


def answers_in(column: Column, entry: Entry) -> Answers | None:
    """None if there are more different ones than a scale has."""
    if len(column.counts) > 3 * MOST_ANSWERS:
        return None
    if (numbers := tally_of(resolved(column, entry).values)) is None:
        return None
    words: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for text, count in column.counts.items():
        if text not in entry.missing:
            words[normalised(text)] += count
            spelling.setdefault(normalised(text), text)
    labels = {code: normalised(text) for code, text in column.declared.labels.items()}
    return Answers(entry, words, numbers, spelling, labels)


def _codes(block: Sequence[Answers]) -> list[float]:
    """Among words, these numbers can only mean no answer."""
    numbers = {number for each in block for number in each.numbers}
    if all(number < 0 or number in FAR_CODES | NEAR_CODES - {6, 7} for number in numbers):
        return sorted(numbers)
    return sorted(numbers & FAR_CODES)


def _coded(
    block: Sequence[Answers], values: Mapping[str, float], ends: Sequence[float], why: Note
) -> Codebook:
    """The items of a block share one entry, in which any word without a value is missing."""
    spelling = {word: text for each in reversed(block) for word, text in each.spelling.items()}
    answers = {spelling.get(w, w): values[w] for w in sorted(values, key=values.__getitem__)}
    missing = [text for each in block for text in each.entry.missing]
    missing += [text for word, text in spelling.items() if word not in values]
    for each in block:
        unlisted = (n for n in each.numbers if each.labels.get(n, as_text(n)) not in values)
        missing += [as_text(n) for n in unlisted if why is BY_LEVELS or n in _codes(block)]
    limits = min(ends), max(ends)
    return {
        each.name: replace(
            each.entry.with_missing(*missing), answers=answers, limits=limits, why=why
        )
        for each in block
    }


def by_levels(found: dict[str, Answers], scales: list[list[str]], names: list[str]) -> Codebook:
    """A column gets the scale that has all its answers, or of several, its neighbours' one."""
    orders = [_order(levels) for levels in scales]
    members: list[list[Answers]] = [[] for _ in orders]
    for group, _ in neighbours(list(found), names) if scales else ():
        said = {name: _said(found[name]) for name in group}
        votes = [sum(said[name] == order.keys() for name in group) for order in orders]
        # Bare numbers follow neighbours that have words, or a list of just those numbers.
        if not any(votes) and not any(found[name].words or found[name].labels for name in group):
            continue
        for name in group:
            fitting = [i for i, order in enumerate(orders) if set() < said[name] <= order.keys()]
            whole = [i for i in fitting if said[name] == orders[i].keys() and votes[i] > 1]
            if fitting and (len(said[name]) > 2 or found[name].words or found[name].labels):
                best = max(whole or fitting, key=lambda i: (votes[i], -len(orders[i])))
                members[best].append(found[name])
    entries: Codebook = {}
    for levels, order, block in zip(scales, orders, members, strict=True):
        if not block:
            raise _fits_nothing(order, list(found.values()))
        spelt = [
            each._replace(spelling={normalised(text): text for text in levels}) for each in block
        ]
        entries |= _coded(spelt, order, [1, len(order)], BY_LEVELS)
    return entries


def _said(each: Answers) -> set[str]:
    """The answers that a list of levels must have, by their labels if they have any."""
    codes = _codes([each]) if each.words else FAR_CODES
    numbers = [number for number in each.numbers if number not in codes]
    labels = [each.labels.get(number, as_text(number)) for number in numbers]
    return {*each.words, *(label for label in labels if not NON_ANSWER.fullmatch(label))}


def _order(levels: list[str]) -> dict[str, float]:
    words = list(map(normalised, levels))
    if twice := [word for word, count in Counter(words).items() if count > 1]:
        remedy = "If an answer holds a comma, put semicolons between the answers."
        raise InputError(Option("levels"), f" has '{twice[0]}' twice. {remedy}", kind="option")
    if len(words) < 2:
        raise InputError(
            Option("levels"), " needs two or more different answers, lowest first.", kind="option"
        )
    if not vocabulary.could_be_in_order(words):
        raise InputError(
            Option("levels"),
            f" has {listing(words)} in that order, which is not the order of their scale.",
            kind="option",
        )
    return {word: float(place) for place, word in enumerate(words, start=1)}


def _fits_nothing(order: dict[str, float], columns: list[Answers]) -> InputError:
    nearest = max(columns, key=lambda each: len(each.words.keys() & order), default=None)
    hint = ""
    if nearest and nearest.words.keys() & order:
        lacking = (
            excerpt(nearest.spelling.get(w, w)) for w in sorted(_said(nearest) - order.keys())
        )
        hint = f" The column '{nearest.name}' also has {quoted(lacking)}."
    return InputError(Option("levels"), f" fits no column.{hint}", kind="option")


def by_vocabulary(found: dict[str, Answers], names: list[str]) -> Codebook:
    """Neighbours stay together while one family of words fits them all."""
    entries: Codebook = {}
    for group, _ in neighbours([name for name in found if found[name].words], names):
        has_middle = any(word in vocabulary.MIDDLES for name in group for word in found[name].words)
        runs: list[tuple[frozenset[int], list[Answers]]] = []
        for each in map(found.__getitem__, group):
            words = [word for word in each.words if not (has_middle and UNSURE.fullmatch(word))]
            if not words or not (families := families_of(words)):
                continue
            if runs and (common := runs[-1][0] & families):
                runs[-1] = common, [*runs[-1][1], each]
            else:
                runs.append((families, [each]))
        for families, run in runs:
            for block in _of_one_length(run, FAMILIES[min(families)]):
                entries |= _in_family(block, FAMILIES[min(families)])
    return entries


def _in_family(block: list[Answers], family: vocabulary.Family) -> Codebook:
    ranks = {w: family.ranks[w] for each in block for w in each.words if w in family.ranks}
    steps = vocabulary.steps(family, set(ranks.values()))
    numbers = {number for each in block for number in each.numbers} - set(_codes(block))
    free = [float(value) for value in range(1, len(steps) + 1)]
    if numbers:  # words at the two ends, and perhaps in the middle, with bare numbers between
        low, high = int(min(numbers)) - 1, int(max(numbers)) + 1
        free = [float(value) for value in range(low, high + 1) if value not in numbers]
        steps = sorted(set(ranks.values()))
        if low not in (0, 1) or high > MOST_ANSWERS or len(steps) != len(free):
            return {}
    if len(steps) + len(numbers) < 3 or len(set(ranks.values())) < 2:
        return {}
    if family.needs and ranks.keys().isdisjoint(family.needs):
        return {}
    values = {word: free[steps.index(rank)] for word, rank in ranks.items()}
    return _coded(block, values, free, KNOWN_WORDS if len(block) > 1 or numbers else LONE_WORDS)


def _of_one_length(block: list[Answers], family: vocabulary.Family) -> list[list[Answers]]:
    """Part a run of five-point items from the seven-point ones beside it.

    One item that never got an answer is chance. Several in a row, which would often have got it,
    were not offered it.
    """
    size = abs if family.two_sided else int
    used = [Counter[int]() for _ in block]
    for counts, each in zip(used, block, strict=True):
        for word in each.words.keys() & family.ranks:
            counts[size(family.ranks[word])] += each.words[word]
    for step in sorted({step for counts in used for step in counts}):
        having = [counts for counts in used if step in counts]
        share = sum(counts[step] for counts in having) / sum(counts.total() for counts in having)
        for has_it, pairs in groupby(enumerate(step in counts for counts in used), itemgetter(1)):
            run = [place for place, _ in pairs]
            pooled = sum((used[place] for place in run), Counter[int]())
            # Nobody may have wanted one end of a scale, but both ends are another matter.
            is_inside = family.two_sided or min(pooled) < step < max(pooled)
            if not has_it and len(run) > 1 and is_inside and share * pooled.total() >= ABSENT:
                parts = (
                    [e for i, e in enumerate(block) if (i in run) == side] for side in (True, False)
                )
                return [piece for part in parts for piece in _of_one_length(part, family)]
    return [block]


def like_a_block(found: dict[str, Answers], coded: Codebook) -> Codebook:
    """An item must not drop out of its block because of one odd answer, or of its name."""
    models = (entry for entry in coded.values() if entry.limits or entry.why.kind == "labelled")
    blocks = {frozenset(map(normalised, entry.answers)): entry for entry in models}
    entries = {}
    for name, each in found.items():
        share = {key: sum(each.words[w] for w in key) for key in blocks if len(key) > 2}
        best = max(share, key=lambda key: (share[key], -len(key)), default=None)
        if best and share[best] > 0.6 * each.words.total():
            model = blocks[best]
            entry = each.entry.with_missing(*model.missing)
            entries[name] = replace(
                entry, answers=model.answers, limits=model.limits, why=model.why
            )
    return entries


def unknown_blocks(found: dict[str, Answers]) -> Iterator[list[Answers]]:
    """Columns that share a few words, each of which several rows have."""
    blocks: list[tuple[set[str], list[Answers]]] = []
    for each in found.values():
        words = {word for word, count in each.words.items() if count > 1 or word in KNOWN}
        if any("@" in word or is_date(word) for word in words) or (
            len(each.name.split()) < 4 and PERSONAL.search(each.name)
        ):
            continue
        if not words or sum(each.words[word] for word in words) < 0.75 * each.words.total():
            continue
        for seen, block in blocks:
            is_alike = len(words & seen) > 0.6 * min(len(words), len(seen))
            if is_alike and len(words | seen) <= MOST_ANSWERS + 2:
                seen |= words
                block.append(each)
                break
        else:
            blocks.append((words, [each]))
    for seen, block in blocks:
        # Of items from 'None' to '4 or more', those where nobody said 'None' are read as labels.
        is_count = "none" in seen and len(seen) > 1 and len(block[0].numbers) > 1
        is_part = is_count and len(stem(block[0].name)) > 1
        if (is_part or len(block) >= LEAST_IN_A_BLOCK) and len(seen) <= MOST_ANSWERS + 2:
            yield block


def asked_for_their_order(block: list[Answers]) -> Codebook:
    """The answers are listed by the alphabet, and so never as an option to be pasted."""
    pooled = sum((each.words for each in block), Counter[str]())
    spelling = {word: text for each in block for word, text in each.spelling.items()}
    if vocabulary.could_be_people(spelling.values()):
        fact = (
            f"the {len(spelling)} different answers have no known order (they are not quoted, "
            "since they could be people's names)"
        )
        entries = (each.entry.asking(Question(fact, GIVE_THE_ORDER)) for each in block)
        return {e.column: replace(e, answers={}, limits=None, why=UNKNOWN_WORDS) for e in entries}
    # An answer that only one person gave may be their own words.
    shared = [
        spelling[w] for w in sorted(pooled) if pooled[w] > 1 or spelling[w] == excerpt(spelling[w])
    ]
    codes = [as_text(code) for code in _codes(block)]
    numbers = [as_text(n) for n in sorted({n for each in block for n in each.numbers})]
    answers = [*(number for number in numbers if number not in codes), *shared]
    rare = [excerpt(text) for text in spelling.values() if text not in shared]
    fact = "the answers " + listing((f"'{text}'" for text in answers + rare), most=20)
    gaps = list(dict.fromkeys(text for each in block for text in each.entry.missing))
    if gaps:
        fact += f" (and {quoted(map(excerpt, gaps))}, taken for no answer unless listed)"
    question = Question(f"{fact} have no known order", GIVE_THE_ORDER)
    entries = (each.entry.with_missing(*gaps, *codes).asking(question) for each in block)
    return {
        e.column: replace(e, answers=dict.fromkeys(answers), limits=None, why=UNKNOWN_WORDS)
        for e in entries
    }
