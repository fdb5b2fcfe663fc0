"""Columns that are no ratings: measurements, or else identifiers, dates and text."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from pcafa.files.cells.columns import Column
from pcafa.files.cells.typed_files import DATES
from pcafa.files.cells.values import (
    BEYOND_A_LIMIT,
    as_text,
    is_date,
    is_missing,
    normalised,
    number,
    typed_value,
)
from pcafa.files.draft.codes import SETTLE_THE_CODE, far_from_the_rest
from pcafa.files.entries import Entry, Question, resolved
from pcafa.numerics import Array
from pcafa.support.messages import Note, listing

_WHO = (
    "row|case|subj(ect)?|participant|person|resp(ondent)?|record|obs|serial|seq|customer|student|"
    "patient|user"
)
ID_NAME = re.compile(
    rf"(?i:(.*[\W_])?(id|uuid|zip|zipcode|postcode)|id[\W_].*|unnamed: \d+|identifier|({_WHO})id|"
    r"id(no|nr|num(ber)?|code))|.*[a-z]I[Dd]"
)
# These mark an identifier only if no value is repeated.
NUMBERING_NAME = re.compile(
    rf"({_WHO})?[\W_]*(no\.?|nr\.?|number|names?|code|key|index)?|#", re.IGNORECASE
)
DATE_NAME = re.compile(r"(.*[\W_])?(date|timestamp)|date[\W_].*", re.IGNORECASE)
BACKGROUND_NAME = re.compile(
    r"(?<![a-z])(age|sex|gender|male|female|edu|educ|education(al)?|income|race|ethnic(ity)?|"
    r"marital|country|region|nationality|occupation|employment|tenure|religion|children|siblings|"
    r"schooling|birth|born|years?|grade|semester|condition|group|cohort|wave|site|department|"
    r"how old|id|date)(?![a-z])"
)
PERSONAL = re.compile(
    r"^(?!(sample|row|gene|country|species)[\W_]?name).*(name|(?<![a-z])(nom|nombre|dob|ssn|ip)(?![a-z]))|"
    r"mail|phone|address|birth|comment|passport|zip|post(al)?[\W_]?code",
    re.IGNORECASE,
)
LEAST_FOR_A_RUN = 8  # fewer rows could count 1, 2, 3 by chance
EMPTY = Note("empty", "empty")
TEXT = Note("text", "text")
IDENTIFIER = Note("identifier", "an identifier")


def is_a_label(entry: Entry, is_one_of_many: bool) -> bool:
    """Whether the heading, or the question, asks who somebody is. A statement does not."""
    for text in (entry.wording, "" if is_one_of_many else entry.column):
        is_statement = len(text.split()) > 3 and not re.match(r"(?i)(what|which|how|please) ", text)
        is_statement |= len(text.split()) > 10
        if not is_statement and " - " not in text and BACKGROUND_NAME.search(normalised(text)):
            return True
    return False


def reason_to_ignore(column: Column, values: Array, is_first: bool) -> Note | None:
    """A heading counts only where the values could be what it says."""
    seen = values[~np.isnan(values)]
    if not len(seen):
        return EMPTY
    # Only a first column without a heading is taken for a saved index.
    name = column.declared.heading if is_first else column.name
    if DATE_NAME.fullmatch(name) and (seen.min() > 1000 or name.casefold() == "date"):
        return DATES
    if (np.any(seen[:100] % 1) or np.any(seen % 1)) and name.casefold() != "id":
        return None
    if ID_NAME.fullmatch(name) and not (
        name[-1].isdigit() and np.ptp(seen) < LEAST_FOR_A_RUN < len(seen)
    ):
        return IDENTIFIER  # but ID_1 to ID_4 may be items
    if name.casefold() == "year" and seen.min() >= 1800 and seen.max() <= 2200:
        return DATES
    if column.cells.dtype.kind == "O" and any(
        re.fullmatch(r"0\d+", str(c)) for c in set(column.cells)
    ):
        return Note("identifier", "an identifier (it has leading zeros)")
    if NUMBERING_NAME.fullmatch(name) and len(np.unique(seen)) == len(values):
        return IDENTIFIER
    # Long numbers may skip, as from one class or interviewer to the next.
    least_in_turn = 0.9 if seen[0] > 10_000 else 1
    if len(seen) >= LEAST_FOR_A_RUN and np.mean(np.diff(seen) == 1) >= least_in_turn:
        return Note("identifier", "an identifier (it counts the rows)")
    return None


def measured(column: Column, entry: Entry, *, is_first: bool, is_survey: bool) -> Entry:
    """The entry of a column that is no rating."""
    if column.cells.dtype.kind in "mM":
        return entry.ignored(DATES)
    values, *_, strays = resolved(column, entry)
    words = [
        w
        for w in column.counts
        if w not in entry.missing and w not in entry.answers and not is_missing(w)
    ]
    # '<0.5' among numbers is one too, and so is a number in a unit or a notation of its own.
    has_numbers = not np.isnan(values).all()
    amounts = sum(
        column.counts[word]
        for word in words
        if (has_numbers and BEYOND_A_LIMIT.fullmatch(word)) or (number(word) and not is_date(word))
    )
    if (
        words
        and np.count_nonzero(strays) - amounts >= np.count_nonzero(~np.isnan(values)) + amounts
    ):
        if np.mean([is_date(word) for word in islice(words, 200)]) > 0.5:
            return entry.ignored(DATES)
        return entry.ignored(IDENTIFIER if ID_NAME.fullmatch(column.name) else TEXT)
    if (why := reason_to_ignore(column, values, is_first)) and not (why is EMPTY and amounts):
        return entry.ignored(why)
    # Python writes None for a gap. It could mean a count of 0 only if no cell holds one.
    if (nones := [word for word in words if word.casefold() == "none"]) and (
        np.any(values % 1 > 0) or np.nanmin(values) not in (1, 2)
    ):
        entry = entry.with_missing(*nones)
    codes = far_from_the_rest(values, is_survey=is_survey)
    doubtful = [code for code in far_from_the_rest(values, is_survey=True) if code not in codes]
    if doubtful and np.isin(values, doubtful).sum() > 1:  # once may be chance
        fact = f"{listing(map(as_text, doubtful))} could be an amount, or a code for no answer"
        entry = entry.asking(Question(fact, SETTLE_THE_CODE))
    return entry.with_missing(*map(as_text, codes)) if codes else entry


def with_substitutes(column: Column, entry: Entry, share: float | None) -> Entry:
    """A value below a limit counts as this share of it, and one above a limit as the limit."""
    answers = dict(entry.answers)
    for word in column.counts:
        found = BEYOND_A_LIMIT.fullmatch(word)
        if found and word not in entry.missing and answers.get(word) is None:
            limit = typed_value(found["limit"] or "", column.decimal)
            answers[word] = None
            if limit is not None and share is not None:
                answers[word] = limit * share if found["side"] in "<≤" else limit
    return replace(entry, answers=answers) if answers else entry
