"""A file that has its variables in rows and its observations in columns."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pcafa.files.cells.columns import LEAST_FOR_A_RUN
from pcafa.files.cells.layout import distinct
from pcafa.files.cells.values import as_text
from pcafa.files.options import Reading
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing

SAMPLE = "sample"


def transposed(reading: Reading) -> Reading:
    """The variables take their names from the column of labels that best tells them apart."""
    if reading.is_matrix:
        raise InputError(Option("transpose", bare=True), " needs rows, and this is a matrix.")
    numbers, labels = reading.numbers, reading.labels
    left_out, steps = dict(reading.columns_left_out), np.diff(numbers.iloc[:, 0])
    labels = labels.drop(
        columns=[name for name in labels if left_out[str(name)].kind == "not_chosen"]
    )
    is_even = len(steps) >= LEAST_FOR_A_RUN and np.all(
        np.abs(steps - steps.mean()) < np.abs(steps.mean()) / 2
    )
    if not labels.shape[1] and is_even:  # such as wavelengths
        labels, numbers = numbers.iloc[:, :1], numbers.iloc[:, 1:]
    given = [""] * len(numbers)
    if labels.shape[1]:
        source = str(labels.nunique().idxmax())
        given, left_out[source] = (
            list(map(as_text, labels[source])),
            Note("names", "the variables' names"),
        )
    names = [name or f"row {row}" for name, row in zip(given, numbers.index, strict=True)]
    rows = pd.RangeIndex(1, numbers.shape[1] + 1)
    skipped = listing(f"row {row} ({why})" for row, why in reading.rows_left_out.items())
    return replace(
        reading,
        numbers=pd.DataFrame(numbers.to_numpy().T, rows, distinct(names, has_header=True)),
        labels=pd.DataFrame({SAMPLE: list(numbers.columns)}, rows),
        columns_left_out=left_out,
        rows_left_out={},
        notes=(
            *reading.notes,
            *[Note("skipped", f"Left out of the file: {skipped}.")] * bool(skipped),
        ),
        wording={},
        codings=(),
        blocks=(),
    )
