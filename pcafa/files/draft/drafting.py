"""The draft: the evidence first, then the user's codebook and options as edits to it."""

from dataclasses import dataclass, replace

import numpy as np

from pcafa.files import stored
from pcafa.files.cells import workbooks
from pcafa.files.cells.sheets import Sheet
from pcafa.files.cells.values import as_text, number
from pcafa.files.draft.choices import for_the_analysis, identifying
from pcafa.files.draft.codes import SETTLE_THE_CODE
from pcafa.files.draft.derived.equations import Equation
from pcafa.files.draft.evidence import declared_gaps, described
from pcafa.files.draft.gaps import beyond_em
from pcafa.files.draft.measurements import with_substitutes
from pcafa.files.draft.ratings import RATINGS, odd_ends
from pcafa.files.draft.strays import check_gaps, stray_cells, with_strays_asked
from pcafa.files.draft.vocabulary import MOST_ANSWERS
from pcafa.files.entries import ANALYSE, GROUP, IGNORE, WEIGHTS, Codebook, Entry, resolved
from pcafa.files.options import Options, Purpose
from pcafa.files.rows.observations import observations
from pcafa.files.selection import chosen, find_name
from pcafa.numerics.moments import MOST_REPORTED
from pcafa.support.checks import check_number
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option

NOT_CHOSEN = Note("not_chosen", "not chosen")
EXCLUDED = Note("excluded", "not chosen")


@dataclass(frozen=True)
class Draft:
    """`questions` are those that concern no one column. The entries have the others."""

    sheet: Sheet
    entries: Codebook
    equations: tuple[Equation, ...]
    questions: tuple[Note, ...]
    notes: tuple[Note, ...]


def drafted(sheet: Sheet, options: Options, purpose: Purpose | None) -> Draft:
    if (
        options.below_limit is not None
        and not 0 <= check_number("below_limit", options.below_limit) <= 1
    ):
        raise InputError(
            Option("below_limit"), " is a share of the limit, from 0 to 1.", kind="option"
        )
    check_gaps(options.missing, sheet)
    sheet, notes = observations(sheet, options)
    entries = described(sheet, options)
    entries |= _open_questions(sheet, entries)
    book = None if options.codebook is None else stored.read(options.codebook, sheet)
    declared = set[str]()
    if book is not None:
        entries = stored.obeyed(book, entries, sheet, options)
        declared = set(book)
    if options.keep_codes:
        entries = {name: _with_codes_kept(sheet, e, options) for name, e in entries.items()}
    for name, entry in entries.items():
        if sheet.columns[name].counts and not entry.limits and not entry.questions:
            entries[name] = with_substitutes(sheet.columns[name], entry, options.below_limit)
    entries = _selected(entries, options, purpose or Purpose())
    if book is not None:
        stored.check_cells(book, entries, sheet)
    else:
        entries |= identifying(sheet, entries)
    entries |= with_strays_asked(sheet, entries)
    equations: tuple[Equation, ...] = ()
    if purpose and not sheet.is_matrix and not options.transpose:
        declared = set(entries) if options.columns is not None else declared
        changed, equations = for_the_analysis(sheet, entries, purpose, declared)
        entries |= changed
    if book is not None and options.columns is None:
        entries |= stored.unlisted(book, entries)
    notes += odd_ends(sheet.columns, entries)
    questions = [*sheet.questions, *_unsaved(sheet, entries)]
    is_refused = questions or any(entry.is_open for entry in entries.values())
    if is_refused and purpose and purpose.needs_em and len(entries) <= MOST_REPORTED:
        questions += beyond_em(sheet, entries)
    return Draft(sheet, entries, equations, tuple(questions), tuple(notes))


def _with_codes_kept(sheet: Sheet, entry: Entry, options: Options) -> Entry:
    """Only bare numbers are kept. A label, or an option, says that a code is no answer."""
    column = sheet.columns[entry.column]
    declared = {*declared_gaps(column, options), *map(as_text, column.declared.missing)}
    missing = tuple(text for text in entry.missing if not number(text) or text in declared)
    questions = tuple(each for each in entry.questions if each.remedy != SETTLE_THE_CODE)
    entry = replace(entry, missing=missing, questions=questions)
    values = resolved(column, entry).values
    if entry.limits:
        low, high = entry.limits
        return replace(
            entry,
            limits=(np.fmin.reduce(values, initial=low), np.fmax.reduce(values, initial=high)),
        )
    return entry


def _open_questions(sheet: Sheet, entries: Codebook) -> Codebook:
    """In a survey, a box for age gets answers like 'twenty'. It is no item, and is set aside."""
    if not sheet.platform and not any(
        e.answers and e.why.kind in RATINGS for e in entries.values()
    ):
        return {}
    changed = {}
    for name, entry in entries.items():
        column = sheet.columns[name]
        if entry.role == ANALYSE and entry.why.kind == "measurement" and column.counts:
            values, *_, strays = resolved(column, entry)
            if strays.any() and np.fmax.reduce(values) > MOST_ANSWERS:
                row = min(stray_cells(column, strays, sheet.body.index.to_numpy()).values())
                changed[name] = entry.ignored(
                    Note("mixed", f"numbers mixed with text, as in row {row}")
                )
    return changed


def _selected(entries: Codebook, options: Options, purpose: Purpose) -> Codebook:
    entries = dict(entries)
    names = list(entries)
    if options.columns is not None:
        wanted = chosen(options.columns, names)
        for name, entry in entries.items():
            if wanted.get(name) and entry.why.kind in ("empty", "dates") and not entry.is_read:
                raise InputError(f"Column '{name}' cannot be analysed: it is {entry.why}.")
            if wanted.get(name):
                entries[name] = replace(entry, role=ANALYSE)
            elif name not in wanted and entry.role == ANALYSE:
                entries[name] = entry.ignored(NOT_CHOSEN)
    entries |= {name: entries[name].ignored(EXCLUDED) for name in chosen(options.exclude, names)}
    if purpose.group is not None:
        entries |= {n: replace(e, role=IGNORE) for n, e in entries.items() if e.role == GROUP}
        name = find_name(purpose.group, names)
        entries[name] = replace(entries[name], role=GROUP, why=Note("group", "the grouping column"))
    if purpose.weights is not None:
        entry = entries[name := find_name(purpose.weights, names)]
        if entry.why.kind in ("text", "dates", "empty", "categories", "excluded"):
            raise InputError(f"'{name}' cannot be the weights: it is {entry.why}.")
        entries[name] = replace(entry, role=WEIGHTS, why=Note("weights", "the weights"))
    return entries


def _unsaved(sheet: Sheet, entries: Codebook) -> list[Note]:
    """A formula with no stored value looks like a gap, so it may stand only where none matters."""
    if not sheet.grid or not sheet.grid.unsaved or sheet.body.empty:
        return []
    matters = [entry.is_read or entry.why.kind == "empty" for entry in entries.values()]
    blank = [row for row, why in sheet.rows_left_out.items() if why.kind == "blank"]
    rows = {*sheet.body.index, *blank}
    cells = [
        (i, j) for i, j in sheet.grid.unsaved if i in rows and j <= len(matters) and matters[j - 1]
    ]
    return [workbooks.unsaved_formulas(cells)] if cells else []
