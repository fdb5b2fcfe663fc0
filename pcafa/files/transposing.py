"""A file that has its variables in rows and its observations in columns."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pcafa.files.applying import Reading
from pcafa.files.cells.layout import distinct
from pcafa.files.cells.values import as_text
from pcafa.files.draft.choices import CONSTANT
from pcafa.files.draft.measurements import LEAST_FOR_A_RUN
from pcafa.files.entries import ANALYSE, ID, IGNORE, Entry
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing

SAMPLE = "sample"


def transposed(reading: Reading, *, drop_constants: bool) -> Reading:
    """The variables are named by the id, or else by the column that best tells them apart."""
    if reading.is_matrix:
        raise InputError(Option("transpose", bare=True), " needs rows, and this is a matrix.")
    numbers = reading.numbers
    unchosen = ("not_chosen", "excluded")
    entries = {name: entry for name, entry in reading.entries.items() if entry.role != ANALYSE}
    usable = [name for name in reading.others if entries[str(name)].why.kind not in unchosen]
    labels = reading.others[reading.with_role(ID) or usable]
    steps = np.diff(numbers.iloc[:, 0])
    is_even = len(steps) >= LEAST_FOR_A_RUN and np.all(
        np.abs(steps - steps.mean()) < np.abs(steps.mean()) / 2
    )
    if not labels.shape[1] and is_even:  # such as wavelengths
        labels = numbers.iloc[:, :1]
        numbers = numbers.iloc[:, 1:]
    given = [""] * len(numbers)
    if labels.shape[1]:
        source = str(labels.nunique().idxmax())
        given = list(map(as_text, labels[source]))
        entries[source] = Entry(source, role=IGNORE, why=Note("names", "the variables' names"))
    names = [name or f"row {row}" for name, row in zip(given, numbers.index, strict=True)]
    rows = pd.RangeIndex(1, numbers.shape[1] + 1)
    table = pd.DataFrame(numbers.to_numpy().T, rows, distinct(names, has_header=True))
    if drop_constants and len(table) > 2:
        flat = table.columns[~(table.max() > table.min())]
        entries |= {name: Entry(name).ignored(CONSTANT) for name in flat}
        table = table.drop(columns=flat)
    entries[SAMPLE] = Entry(SAMPLE, role=ID, why=Note("names", "the file's headings"))
    notes = list(reading.notes)
    if skipped := listing(f"row {row} ({why})" for row, why in reading.rows_left_out.items()):
        notes.append(Note("skipped", f"Left out of the file: {skipped}."))
    return replace(
        reading,
        numbers=table,
        others=pd.DataFrame({SAMPLE: list(numbers.columns)}, rows),
        entries=entries,
        codings={},
        rows_left_out={},
        notes=tuple(notes),
    )
