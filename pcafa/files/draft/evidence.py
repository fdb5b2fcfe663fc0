"""What the cells say of each column, whichever columns the user goes on to choose.

So no answer to one question can raise another.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from pcafa.files.cells.columns import Column
from pcafa.files.cells.sheets import Sheet
from pcafa.files.cells.values import as_text, is_missing, normalised
from pcafa.files.draft import words
from pcafa.files.draft.blocks import as_item
from pcafa.files.draft.labels import with_labels
from pcafa.files.draft.measurements import TEXT, measured
from pcafa.files.draft.ratings import LABELLED, RATINGS, with_ratings
from pcafa.files.draft.stems import are_statements, stem
from pcafa.files.draft.vocabulary import are_degrees, non_answers
from pcafa.files.entries import ANALYSE, MEASUREMENT, Codebook, Entry
from pcafa.files.options import Options

MOST_IN_A_SURVEY = 5_000  # columns. A table of more holds measurements
MOST_WORDS = 1_000  # different ones, beyond which a column is surely text


def described(sheet: Sheet, options: Options) -> Codebook:
    columns = sheet.columns
    if sheet.is_matrix:
        return {name: Entry(name) for name in columns}
    entries = {name: _with_gaps(column, sheet, options) for name, column in columns.items()}
    for name, column in columns.items():
        if column.declared.aside:
            entries[name] = entries[name].ignored(column.declared.aside)
    is_survey = sheet.platform is not None
    if (len(columns) <= MOST_IN_A_SURVEY and not options.transpose) or options.scales:
        coded, unknown = _in_words(sheet, entries, options)
        entries |= coded
        is_survey |= _has_ratings(entries)
        entries |= with_ratings(columns, _analysed(entries), is_survey=is_survey)
        entries |= _asked_about(unknown, sheet, entries)
        is_survey |= 2 * sum(e.why.kind in RATINGS for e in entries.values()) > len(entries)
    is_first = True
    for name, entry in entries.items():
        column = columns[name]
        if entry.role == ANALYSE and entry.why.kind not in (*RATINGS, "unclear"):
            entries[name] = _by_itself(column, entry, is_first=is_first, is_survey=is_survey)
        is_first &= entries[name].why.kind == "empty"
    return entries


def _analysed(entries: Codebook) -> Codebook:
    return {name: entry for name, entry in entries.items() if entry.role == ANALYSE}


def _with_gaps(column: Column, sheet: Sheet, options: Options) -> Entry:
    """What is declared to mean no answer, and the words that say so themselves."""
    declared = column.declared
    missing = [*map(column.with_label, declared.missing), *declared_gaps(column, options)]
    texts = list(column.counts) if len(column.counts) <= MOST_WORDS else []
    gaps = [*filter(is_missing, texts), *non_answers(texts)] if texts else []
    if sheet.platform:
        codes = list(map(as_text, set(column.numbers[column.numbers < 0].tolist())))
        gaps += [t for t in texts + codes if re.fullmatch(sheet.platform.missing, t, re.IGNORECASE)]
    if gaps:
        listed = {normalised(level) for scale in options.scales for level in scale}
        missing += [text for text in gaps if normalised(text) not in listed]
    wording = "" if declared.wording == column.name else declared.wording
    return Entry(column.name, wording, missing=tuple(dict.fromkeys(missing)))


def declared_gaps(column: Column, options: Options) -> list[str]:
    """The words of `na` that the column has, as it spells them."""
    found = [text for text in options.missing if column.cells_like(text).any()]
    wanted = set(map(normalised, found))
    return [word for word in column.counts if normalised(word) in wanted] + found if found else []


def _in_words(
    sheet: Sheet, entries: Codebook, options: Options
) -> tuple[Codebook, list[list[words.Answers]]]:
    """The entries of the answers whose order is known, and the blocks of the others."""
    columns = sheet.columns
    names = list(sheet.columns)
    left = _analysed(entries)
    found = {
        name: answers
        for name, entry in left.items()
        if (columns[name].counts or options.scales)
        and (answers := words.answers_in(columns[name], entry))
    }
    coded = words.by_levels(found, options.scales, names)
    coded |= with_labels(columns, {name: e for name, e in left.items() if name not in coded})
    found = {name: each for name, each in found.items() if name not in coded and each.words}
    coded |= words.by_vocabulary(found, names)
    lone = {name for name, entry in coded.items() if entry.why is words.LONE_WORDS}
    blocks = {name: entry for name, entry in coded.items() if name not in lone}
    coded |= words.like_a_block({n: found[n] for n in found if n not in blocks}, blocks)
    left_over = {n: found[n] for n in found if n not in coded or coded[n].why is words.LONE_WORDS}
    unknown = words.unknown_blocks(left_over)
    return coded, [block for block in unknown if any(each.name not in coded for each in block)]


def _has_ratings(entries: Codebook) -> bool:
    return sum(entry.why.kind in RATINGS for entry in entries.values()) > 2


def _asked_about(unknown: list[list[words.Answers]], sheet: Sheet, entries: Codebook) -> Codebook:
    """Categories, such as yes and no, also come in blocks. Ratings have more steps."""
    analysed = _analysed(entries)
    asked: Codebook = {}
    numeric = sum(not sheet.columns[name].counts and not e.limits for name, e in analysed.items())
    ratings = sum(entry.why.kind in RATINGS for entry in analysed.values())
    for block in unknown:
        pooled = sum((each.words for each in block), Counter[str]())
        is_graded = len(pooled) > 2 and not any(word.split()[-1] == "no" for word in pooled)
        names = [each.name for each in block]
        weight = 3 if all(map(stem, names)) or are_statements(names) else 1
        matters = sheet.platform is not None or weight * len(block) + ratings > numeric
        are_among_numbers = sum(len(each.numbers) > 1 for each in block) > len(block) / 2
        if (is_graded and matters) or are_among_numbers or numeric + ratings < 2:
            asked |= words.asked_for_their_order(block)
    return asked


def _by_itself(column: Column, entry: Entry, *, is_first: bool, is_survey: bool) -> Entry:
    """A lone column of words or labels keeps its answers, in case the user asks for it."""
    kind = entry.why.kind
    if entry.why is words.LONE_WORDS:
        return replace(entry, why=words.KNOWN_WORDS) if is_survey else entry.ignored(TEXT)
    steps = [value for value in entry.answers.values() if value is not None]
    if (
        is_survey
        and column.counts
        and np.isnan(column.numbers).all()
        and len(steps) > 2
        and are_degrees(list(entry.answers))
    ):
        return replace(entry, limits=(min(*steps, 1), max(steps)), why=LABELLED)
    is_mostly_words = 2 * column.counts.total() > len(column.numbers)
    if kind == "categories" or (kind == "in_order" and is_mostly_words):
        return entry.ignored(TEXT if column.counts else entry.why)
    # The numbers stand, whatever their labels. And 'about 9' among measurements is no label.
    if entry.answers and (column.declared.labels or as_item(column, entry) is None):
        answers = {text: v for text, v in entry.answers.items() if "=" in text and column.counts}
        entry = replace(entry, answers=answers)
    return measured(column, replace(entry, why=MEASUREMENT), is_first=is_first, is_survey=is_survey)
