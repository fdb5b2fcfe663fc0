"""The columns that an analysis should not get: constants, totals, background and follow-ups."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from pcafa.files.cells.columns import Column
from pcafa.files.cells.sheets import Sheet
from pcafa.files.cells.values import is_date, is_missing
from pcafa.files.draft.derived.derived_columns import find_derived
from pcafa.files.draft.derived.equations import Equation
from pcafa.files.draft.gaps import follow_ups
from pcafa.files.draft.measurements import PERSONAL, is_a_label
from pcafa.files.draft.ratings import RATINGS
from pcafa.files.draft.stems import stem
from pcafa.files.entries import ANALYSE, ID, Codebook, Entry, Question, resolved
from pcafa.files.options import Purpose
from pcafa.files.selection import chosen
from pcafa.numerics.moments import MOST_REPORTED
from pcafa.samples.estimators import MOST_CATEGORIES
from pcafa.support.messages import Note, Option

CONSTANT = Note("constant", "constant")
BACKGROUND = Note("background", "background, and not in a block of ratings")
CONTINUOUS = Note("continuous", "not ordered categories")
# The cells cannot tell people's names from those of towns, so only a heading can vouch for words.
A_THING = re.compile(
    r"(sample|specimen|gene|protein|species|cell[\W_]?line|country|state|province|region|county|"
    r"district|city|town|site|station|product|brand|model|company|team)([\W_]?(name|id|code))?",
    re.IGNORECASE,
)
WORD = re.compile(r"(?<![^\W_])[^\W\d_]{4,}")
ITEM_OR_NOT = Question(
    "the values suit the ratings, but the rows are too few to show whether they go with them",
    ("If it is an item, name it with the others in ", Option("columns"), "."),
)


def for_the_analysis(
    sheet: Sheet, entries: Codebook, purpose: Purpose, declared: set[str]
) -> tuple[Codebook, tuple[Equation, ...]]:
    """The changed entries, and the equations among the columns. `declared` ones stay."""
    values = {
        name: resolved(sheet.columns[name], entry).values
        for name, entry in entries.items()
        if entry.role == ANALYSE
    }
    changed = {
        name: entries[name].ignored(CONSTANT)
        for name, own in values.items()
        if len(own) > 2
        and not np.fmax.reduce(own) > np.fmin.reduce(own)
        and not entries[name].questions
    }
    if len(values) > MOST_REPORTED:
        return changed, ()
    settled = {n: v for n, v in values.items() if n not in changed and not entries[n].questions}
    ratings = {name for name in settled if entries[name].why.kind in RATINGS}
    equations = tuple(find_derived(pd.DataFrame(settled, copy=False), ratings))
    for equation in equations:
        if equation.column not in declared:
            why = Note("derived", f"derived: {equation}")
            changed[equation.column] = entries[equation.column].ignored(why)
    left = {name: entries[name] for name in values if name not in changed}
    others = [name for name in left if left[name].why.kind not in RATINGS and name not in declared]
    if purpose.correlation != "mixed" and _is_a_questionnaire(sheet, left):
        stems = {stem(name) for name in ratings if len(stem(name)) > 1}
        for name in set(others) - chosen(purpose.log, list(entries)).keys():
            if left[name].why.kind == "unclear":
                changed[name] = left[name].asking(ITEM_OR_NOT)
            elif not (left[name].questions and stem(name) in stems):  # an item, with an odd answer
                changed[name] = left[name].ignored(BACKGROUND)
    elif purpose.correlation == "polychoric":
        continuous = [
            name for name in others if pd.Series(values[name]).nunique() > MOST_CATEGORIES
        ]
        if len(left) - len(continuous) > 1:
            changed |= {name: left[name].ignored(CONTINUOUS) for name in continuous}
    if purpose.has_model:  # which may well do without some of the correlations
        return changed, equations
    left = {name: entry for name, entry in (left | changed).items() if entry.role == ANALYSE}
    return changed | follow_ups(sheet, left), equations


def _is_a_questionnaire(sheet: Sheet, entries: Codebook) -> bool:
    """Whether most columns are ratings. Bare numbers need more evidence than words do."""
    ratings = [entry for entry in entries.values() if entry.why.kind in RATINGS]
    others = [entry for entry in entries.values() if entry.why.kind not in RATINGS]
    least = 4 if any(np.ptp(entry.limits or (0, 0)) > 2 for entry in ratings) else 6
    if sheet.platform or any(entry.answers for entry in ratings):
        least = 3
        others = [entry for entry in others if not is_a_label(entry, False)]
    return len(ratings) >= least and len(ratings) > len(others)


def identifying(sheet: Sheet, entries: Codebook) -> Codebook:
    """The one column that may stand for a row in the results. It is never a personal one."""
    is_survey = sheet.platform or sum(entry.why.kind in RATINGS for entry in entries.values()) > 2
    for kind in ("response_id", "identifier", "text", "dates")[: 3 if is_survey else None]:
        counts = {
            name: len(pd.unique(np.asarray(sheet.columns[name].cells)))
            for name, entry in entries.items()
            if entry.why.kind == kind
            and not entry.is_read
            and _is_impersonal(sheet.columns[name], entry, bool(is_survey))
        }
        best = max(counts, key=counts.__getitem__, default=None)
        if best and counts[best] > (0 if kind == "response_id" else len(sheet.body) / 2):
            return {best: replace(entries[best], role=ID)}
    return {}


def _is_impersonal(column: Column, entry: Entry, is_survey: bool) -> bool:
    """Numbers, dates and codes such as P017 are, but not sentences, addresses or 'smith17'."""
    if PERSONAL.search(column.name):
        return False
    texts = [text for text in column.counts if not (is_missing(text) or is_date(text))]
    if any("@" in t or len(t.split()) > 5 or re.fullmatch(r"(\d+\.){3}\d+", t) for t in texts):
        return False
    if A_THING.fullmatch(column.name) and not is_survey:
        return True
    if entry.why.kind == "response_id":
        return not any(" " in text for text in texts)
    if not all(any(map(str.isdigit, text)) for text in texts):
        return False
    words = {word for text in texts for word in WORD.findall(text)}
    return len(words) <= max(3, len(texts) / 4)
