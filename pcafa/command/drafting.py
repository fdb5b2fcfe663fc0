"""The command that writes a file's draft codebook."""

import shutil
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

import pandas as pd

from pcafa.files import questions, stored
from pcafa.files.options import Options, Purpose
from pcafa.files.tables import draft_of
from pcafa.output.flags import as_flag
from pcafa.output.writing import Writer, check_targets, csv_writer, write_all, xlsx_writer
from pcafa.support.errors import InputError
from pcafa.support.messages import listing, worded

WRITERS = {".csv": csv_writer, ".xlsx": xlsx_writer}


def write_codebook(path: Path, options: Options, purpose: Purpose, target: Path) -> list[str]:
    """Gives the lines that say what was written, and what is still to be answered."""
    if target.suffix.lower() not in WRITERS:
        raise InputError(f"A codebook is a .csv or an .xlsx file, and cannot be {target.name}.")
    check_targets([target], path)
    draft = draft_of(path, options, purpose)
    table = stored.as_table(draft.entries, as_flag)
    writers = {target: WRITERS[target.suffix.lower()](table.assign(**{stored.SIGNATURE: ""}))}
    roles = listing(f"{n:,} {role}" for role, n in Counter(table["role"]).items())
    said = [f"Wrote {target}, with a row for each column ({roles})."]
    if _holds_other_work(target, table):
        names = (target.with_stem(f"{target.stem}-{number}") for number in count(1))
        earlier = next(name for name in names if not name.exists())
        writers[earlier] = _copier(target)
        said.append(f"The codebook that was there is different, and is kept as {earlier}.")
    write_all(writers)
    if asked := questions.numbered(questions.questions_of(draft)):
        said.append(worded(asked, as_flag))
    return [*said, "Check it in a spreadsheet, and pass it to the report with --codebook."]


def _holds_other_work(target: Path, table: pd.DataFrame) -> bool:
    """Running the command again must not undo somebody's edits."""
    with suppress(InputError):
        return [line.fields for line in stored.lines_of(target)] != [
            line.fields for line in stored.lines_of(table)
        ]
    return False


def _copier(source: Path) -> Writer:
    return lambda path: shutil.copy2(source, path)
