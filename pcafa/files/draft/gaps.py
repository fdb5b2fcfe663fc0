"""Gaps that would stop the analysis, found while the other questions are being asked."""

import warnings

import numpy as np

from pcafa.files.cells.sheets import Sheet
from pcafa.files.entries import ANALYSE, Codebook, Entry, Question, resolved
from pcafa.numerics import Array, incomplete
from pcafa.samples.correlation import correlation
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option
from pcafa.support.wording import span

ROWS_TRIED_FIRST = 5_000
LEAST_ROWS = 3
LEAVE_IT_OUT = (
    "That happens when a question is a follow-up. No method can correlate two such columns, so one "
    "must be left out.",
)


def _values(sheet: Sheet, entry: Entry) -> Array:
    """Words that have no value yet are still alike or different."""
    column = sheet.columns[entry.column]
    values, *_, strays = resolved(column, entry)
    return (
        np.where(strays & np.isnan(values), 0.5 + column.word_codes, values)
        if strays.any()
        else values
    )


def follow_ups(sheet: Sheet, entries: Codebook) -> Codebook:
    """A question that was put only to those who gave one answer has no correlation with that."""
    names = list(entries)
    columns = [_values(sheet, entry) for entry in entries.values()]
    counts = np.array([np.count_nonzero(~np.isnan(column)) for column in columns])
    if len(columns) < 2 or counts.min() == len(sheet.body):
        return {}
    suspects = np.arange(len(columns))
    for rows in (ROWS_TRIED_FIRST, None):
        table = np.column_stack([columns[j][:rows] for j in suspects])
        with np.errstate(all="ignore"):
            table -= np.fmin.reduce(table)
            undefined = np.isnan(incomplete.pairwise(table / np.fmax.reduce(table)))
        undefined |= (incomplete.pair_counts(table) < LEAST_ROWS) & ~np.eye(
            len(suspects), dtype=bool
        )
        at_fault = undefined.any(axis=0)
        suspects, undefined = suspects[at_fault], undefined[np.ix_(at_fault, at_fault)]
        if not len(suspects):
            break
    asked = {}
    while undefined.any():
        worst = np.lexsort((counts[suspects], -undefined.sum(axis=0)))[0]
        name, other = names[suspects[worst]], names[suspects[undefined[worst].argmax()]]
        fact = f"too few rows also have {span([other])}, or in those one of the two never varies"
        asked[name] = entries[name].asking(Question(fact, LEAVE_IT_OUT))
        undefined[worst] = undefined[:, worst] = False
    return asked


def beyond_em(sheet: Sheet, entries: Codebook) -> list[Note]:
    """Whether EM would refuse what is left, once the other questions are answered."""
    columns = [
        _values(sheet, entry)
        for entry in entries.values()
        if entry.role == ANALYSE and all(each.remedy != LEAVE_IT_OUT for each in entry.questions)
    ]
    try:
        if 1 < len(columns) < len(sheet.body):
            with warnings.catch_warnings(action="ignore"):
                correlation(np.column_stack(columns), missing="em")
    except InputError as error:
        if error.kind == "undetermined":
            fact = "The gaps are too many for EM to determine the correlations. Add "
            return [Note("undetermined", fact, Option("missing", "pairwise"), ".")]
    return []
