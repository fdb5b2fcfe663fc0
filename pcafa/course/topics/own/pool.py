"""A teacher's own table, as the pool of rows from which each student's sample is drawn."""

import io
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.files.applying import Reading
from pcafa.files.cells.layout import distinct
from pcafa.files.options import Options, Purpose
from pcafa.files.tables import read
from pcafa.output.writing import FORMULA_STARTS
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, listing, quoted
from pcafa.support.wording import counted

MOST_ROWS = 10_000  # the key holds them all
MOST_VARIABLES = 50
MOST_GROUPS = 10
OUR_COLUMNS = ["id", "sample"]
NAME_OF_AN_ID = re.compile(r"(?i)(^|[\W_])id(no|nr|num|number)?($|[\W_\d])|id$|zip|postcode|phone")


class DataFile(NamedTuple):
    path: Path
    options: Options


@dataclass(frozen=True)
class Pool:
    """The complete rows of the analysed columns, and nothing else. A sample has `size` rows."""

    file: str
    csv: str
    wording: dict[str, str]
    size: int = 0

    @cached_property
    def rows(self) -> pd.DataFrame:
        return pd.read_csv(io.StringIO(self.csv))

    def drawn(self, rng: np.random.Generator, samples: int) -> pd.DataFrame:
        """No row comes twice. The order and the ids say nothing of a row's place in the file."""
        count = samples * self.size
        rows = self.rows.iloc[rng.choice(len(self.rows), count, replace=False)]
        ids = [f"r{i + 1:0{len(str(count))}}" for i in range(count)]
        return rows.set_axis(pd.Index(ids, name="id"))


def as_csv(table: pd.DataFrame, index: bool = True) -> str:
    return table.to_csv(index=index, float_format="%.15g", lineterminator="\n")


def _reading(data: DataFile) -> Reading:
    is_matrix = InputError(
        f"{data.path.name} is a matrix. Students get samples of rows, so give the rows themselves."
    )
    try:
        reading = read(data.path, data.options, Purpose())
    except InputError as error:
        if error.option == "diagonal":
            raise is_matrix from None
        parts = [  # plain `encoding` is the roster's
            part._replace(name="data_encoding")
            if isinstance(part, Option) and part.name == "encoding"
            else part
            for part in error.parts
        ]
        raise InputError(*parts, kind=error.kind) from None
    if reading.is_matrix:
        raise is_matrix
    return reading


def _safe_names(columns: list[str]) -> list[str]:
    """On one line, never the start of a formula, and none of ours."""
    plain = [" ".join(name.split()).lstrip("".join(FORMULA_STARTS) + " ") for name in columns]
    return distinct([*OUR_COLUMNS, *plain], has_header=True)[len(OUR_COLUMNS) :]


def read_pool(data: DataFile) -> tuple[Pool, Reading]:
    reading = _reading(data)
    if (p := reading.numbers.shape[1]) > MOST_VARIABLES:
        raise InputError(
            f"{data.path.name} has {p:,} columns to analyse, which is too many for an assignment. "
            f"Choose up to {MOST_VARIABLES} with ",
            Option("columns"),
            ".",
        )
    rows = reading.numbers.dropna()
    if len(rows) > MOST_ROWS:
        rows = rows.sample(MOST_ROWS, random_state=0)
    names = dict(zip(rows.columns, _safe_names(list(rows.columns)), strict=True))
    wording = {names[name]: text for name, text in reading.wording.items() if name in names}
    return Pool(data.path.name, as_csv(rows.rename(columns=names), False), wording), reading


def check_measurements(pool: Pool, options: Options) -> None:
    """An id or a label taken for a measurement spoils a report, but here it would be handed out."""
    if options.columns or options.codebook is not None:
        return
    whole = pool.rows.loc[:, (pool.rows % 1 == 0).all()]
    ids = [
        name
        for name, count in whole.nunique().items()
        if count > 0.98 * len(whole) or (count > 11 and NAME_OF_AN_ID.search(str(name)))
    ]
    counts = pool.rows.nunique()
    labels = list(counts.index[(counts <= MOST_GROUPS) & (counts < counts.median() / 2)])
    doubts = []
    if ids:
        doubts.append(
            f"The whole numbers in {quoted(ids)} may be ids, which students must not see. "
        )
    if labels:
        doubts.append(
            f"The values in {quoted(labels)} are far fewer than in most columns, and may be "
            "labels of groups. "
        )
    if doubts:
        raise InputError(
            *doubts,
            "Leave them out with ",
            Option("exclude"),
            ", or if they are measurements, name all the columns to use with ",
            Option("columns"),
            ".",
        )


def account_of(pool: Pool, reading: Reading, samples: int) -> list[str]:
    """What the students get, for the teacher to check before handing it out."""
    each = f"{pool.size:,}" if samples == 1 else f"{samples} samples of {pool.size:,}"
    columns = listing((f"'{name}'" for name in pool.rows.columns), MOST_VARIABLES)
    lines = [
        f"Each student gets {each} of {len(pool.rows):,} rows of {pool.file}, shuffled and with "
        f"new ids. They see these columns and no others: {columns}."
    ]
    if reading.columns_left_out:
        lines.append(f"These columns were left out: {quoted(reading.columns_left_out)}.")
    if gaps := int(reading.numbers.isna().any(axis=1).sum()):
        lines.append(f"Left out {counted(gaps, 'row')} with gaps.")
    if (complete := len(reading.numbers) - gaps) > MOST_ROWS:
        lines.append(f"Those rows were drawn at random from the {complete:,} complete ones.")
    lines += [note for note in reading.notes if note.kind in ("codes", "hidden")]
    return [*lines, "The key holds a copy of the rows, so the file will not be needed again."]


def compared_with_copy(data: DataFile | None, copy: Pool) -> str:
    """An assignment keeps the table that it was set on, whatever has become of the file."""
    used = f"Every student's rows come from the copy of {copy.file} that the key holds."
    if data is None:
        return used
    if not data.path.exists():
        return f"There is no {data.path} now. {used}"
    try:
        if read_pool(data)[0].csv == copy.csv:
            return used
    except InputError:
        pass
    return (
        f"{data.path}, as read now, is not the table that this assignment was set on, and was not "
        f"used. {used} To set an assignment on another table, choose another folder."
    )
