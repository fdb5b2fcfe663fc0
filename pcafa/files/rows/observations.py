"""Which rows of a sheet are observations. Blank rows, notes, trials and summaries are not."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pcafa.files.cells.columns import Column
from pcafa.files.cells.platforms import matches
from pcafa.files.cells.sheets import Sheet
from pcafa.files.cells.values import as_text, is_missing, normalised, number
from pcafa.files.draft.measurements import reason_to_ignore
from pcafa.files.draft.vocabulary import KNOWN
from pcafa.files.entries import Entry, resolved
from pcafa.files.options import Options
from pcafa.files.rows.summaries import Summaries, find_summaries, is_bare_label
from pcafa.files.selection import as_list
from pcafa.numerics import Array, Mask
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing

BLANK = Note("blank", "it is blank")
NOTE = Note("note", "a note below the data")
ROWS_AT_THE_FOOT = 30
MOST_CELLS_COMPARED = 10**6
# More than a name, such as Saint Helena, whose row may have a single value.
PHRASE = re.compile(
    r":|^\W*(source|note|data|copyright|updated|last|exported)s?\b|^[*©]|( \S+){4}", re.IGNORECASE
)
EVENT = re.compile(r"(redcap[ _])?(event[ _]name|repeat[ _]instance)", re.IGNORECASE)


def observations(sheet: Sheet, options: Options) -> tuple[Sheet, list[Note]]:
    """The sheet without its other rows, and remarks on some that stay."""
    if sheet.is_matrix:
        return sheet, []
    kept = [text.casefold() for text in as_list(options.keep_rows)]
    if not all(text == "all" or text.isdigit() for text in kept):
        raise InputError(Option("keep_rows"), " takes rows' numbers, or 'all'.", kind="option")

    def unless_kept(rows: dict[int, Note]) -> dict[int, Note]:
        return {row: why for row, why in rows.items() if not {"all", str(row)} & set(kept)}

    sheet = sheet.without(unless_kept(_notes_below(sheet) | _trials(sheet)))
    rows = sheet.body.index
    is_blank = ~_is_filled(sheet)
    summaries = _summaries(sheet, is_blank, options)
    found = {int(rows[i]): Note("summary", why) for i, why in summaries.found.items()}
    sheet = sheet.without(unless_kept(found) | dict.fromkeys(rows[is_blank].tolist(), BLANK))
    notes = [
        Note(
            "doubtful_row",
            f"Row {rows[i]} is labelled '{label}', but its values do not summarise the other "
            "rows, so it was kept.",
        )
        for i, label in summaries.doubtful.items()
    ]
    if "all" not in kept:
        sheet = replace(sheet, questions=(*sheet.questions, *_repeated_people(sheet)))
    return sheet, [*notes, *_signs_of_other_rows(sheet)]


def _is_filled(sheet: Sheet) -> Mask:
    is_filled = np.zeros(len(sheet.body), dtype=bool)
    for column in sheet.columns.values():
        is_filled |= ~np.isnan(column.numbers) | (column.word_codes >= 0)
        if is_filled.all():
            break
    return is_filled


def _notes_below(sheet: Sheet) -> dict[int, Note]:
    """Last rows of a few words that no other row has. They may stand among rows of totals."""
    found = {}
    tail = sheet.body.tail(ROWS_AT_THE_FOOT if sheet.grid and not sheet.platform else 0)[::-1]
    for row, cells in zip(tail.index.tolist(), tail.to_numpy(dtype=object), strict=True):
        present = [cell for cell in cells if not is_missing(cell)]
        words = [as_text(cell) for cell in present if number(cell) is None]
        figures = len(present) - len(words)
        is_remark = words and (figures == 0 or (figures == 1 and PHRASE.search(str(present[0]))))
        if len(present) <= 3 and is_remark and not _are_answers(words, sheet):
            found[row] = NOTE
        elif present and not any(map(is_bare_label, words)):
            break
    return found


def _are_answers(words: list[str], sheet: Sheet) -> bool:
    for word in words:
        times = sum(column.counts[word] for column in sheet.columns.values())
        if normalised(word) in KNOWN or times > (2 if PHRASE.search(word) else 1):
            return True
    return False


def _trials(sheet: Sheet) -> dict[int, Note]:
    """If there is nothing else, they are what the user wants to try."""
    for j, (name, declared) in enumerate(sheet.declared.items()):
        if sheet.platform and declared.aside and declared.aside.kind == "status":
            texts = sheet.body.iloc[:, j].map(as_text)
            trials = [text for text in set(texts) if matches(sheet.platform.trials[1], text)]
            if set(texts) - {"", *trials}:
                why = Note("trial", f"a preview, a test or spam, by its '{name}'")
                return dict.fromkeys(texts.index[texts.isin(trials)].tolist(), why)
    return {}


def _summaries(sheet: Sheet, is_blank: Mask, options: Options) -> Summaries:
    most = min(max(MOST_CELLS_COMPARED // max(len(sheet.body), 1), 8), 40)
    measured: list[Array] = []
    texts = []
    apart = np.zeros(len(sheet.body), dtype=bool)
    for column in sheet.columns.values():
        is_numeric = column.counts.total() < int(np.sum(~np.isnan(column.numbers)))
        if column.counts:
            texts.append(_words(column, is_numeric))
        if column.counts and is_numeric:  # a label stands where a number belongs
            apart[texts[-1].index[texts[-1].map(is_bare_label).astype(bool)]] = True
        if is_numeric and len(measured) < most:
            declared = map(as_text, column.declared.missing)
            entry = Entry(column.name, missing=(*options.missing, *declared))
            values = resolved(column, entry).values
            if not column.declared.aside and not reason_to_ignore(column, values, not measured):
                measured.append(np.where(np.abs(values) < 1e100, values, np.nan))
    if not measured:
        return Summaries({}, {})
    if is_blank.mean() < 0.4:  # in a double-spaced file, every row follows an empty one
        apart[1:] |= is_blank[:-1]
    return find_summaries(np.column_stack(measured), texts, apart)


def _words(column: Column, is_numeric: bool) -> "pd.Series[str]":
    """Among names, a number such as '25%' is a name too."""
    texts = pd.Series(column.shown(), dtype=object).map(str)
    return texts[column.word_codes >= 0 if is_numeric else texts != ""]


def _repeated_people(sheet: Sheet) -> list[Note]:
    """REDCap gives a person a row for each event, and starts each row with the person's id."""
    events = [name for name in sheet.columns if sheet.platform and EVENT.fullmatch(name)]
    if not events or not sheet.body.iloc[:, 0].duplicated().any():
        return []
    question = Note(
        "repeated",
        f"People have more than one row, as '{events[0]}' shows. Export one event, or to analyse "
        "all the rows as if from different people, use ",
        Option("keep_rows", "all"),
        ".",
    )
    return [question]


def _signs_of_other_rows(sheet: Sheet) -> Iterator[Note]:
    """That the rows may not be the sample that the user has in mind."""
    for name, column in sheet.columns.items():
        if name == "filter_$" and (count := np.count_nonzero(column.numbers == 0)):
            yield Note(
                "filter", f"SPSS's filter leaves out {count:,} rows. Here they were read too."
            )
    if sheet.grid and (rows := [r for r in sheet.grid.hidden_rows if r in sheet.body.index]):
        yield Note(
            "hidden",
            "Rows that are hidden in the sheet, perhaps by a filter, were read: "
            f"{listing(rows, most=100)}.",
        )
