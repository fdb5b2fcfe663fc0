"""Writing files safely: whole or not at all, and with users' text kept as text."""

import re
import shutil
import stat
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from pcafa.support.errors import InputError

Writer = Callable[[Path], object]
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NEGATIVE = re.compile(r"-\d*[.,]?\d+([eE][-+]?\d+)?")  # a number, and harmless


def text_writer(text: str) -> Writer:
    return lambda path: path.write_text(text, encoding="utf-8", newline="\n")


def _inert(cell: object) -> object:
    """A spreadsheet runs text that begins like a formula, unless an apostrophe comes first."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula and not NEGATIVE.fullmatch(str(cell)) else cell


def csv_writer(table: pd.DataFrame) -> Writer:
    texts = {
        name: table[name].map(_inert) for name in table.columns if table[name].dtype.kind == "O"
    }
    safe = pd.DataFrame(dict(table.items()) | texts).rename(columns=_inert)
    words = [*safe.columns, *(cell for column in texts.values() for cell in column.unique())]
    # Excel needs the byte-order mark to read accents, and other programs are happier without it.
    encoding = "utf-8" if all(str(word).isascii() for word in words) else "utf-8-sig"
    return lambda path: safe.to_csv(path, index=False, encoding=encoding)


def xlsx_writer(table: pd.DataFrame) -> Writer:
    """Every cell is text, so that a spreadsheet neither runs it nor makes a date of it."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    sheet = book.worksheets[0]
    for row in [table.columns, *table.to_numpy()]:
        sheet.append([ILLEGAL_CHARACTERS_RE.sub(" ", str(cell)) for cell in row])
    for cells in sheet.columns:
        for cell in cells:
            cell.data_type = "s"
            cell.number_format = "@"
        width = min(max(len(str(cell.value)) for cell in cells), 50)
        sheet.column_dimensions[cells[0].coordinate.rstrip("1")].width = width + 2
    sheet.freeze_panes = "B2"
    return book.save


def check_targets(targets: list[Path], source: Path) -> None:
    """Refuse, before any work is done, outputs that could not or should not be written."""
    for i, target in enumerate(targets):
        if target.exists() and source.exists() and target.samefile(source):
            raise InputError(f"{target} is the input file, which is never overwritten.")
        if target.resolve() in [other.resolve() for other in targets[:i]]:
            raise InputError(f"{target} is named for two different outputs.")
        if target.exists() and not target.is_file():
            raise InputError(f"{target} is not a file. Give a file name to write to.")
        if not target.parent.is_dir():
            raise InputError(f"There is no folder {target.parent} to write {target.name} in.")


def _copy_access(old: Path, new: Path) -> None:
    mode = old.stat().st_mode
    if old.stat().st_gid != new.stat().st_gid:
        try:
            shutil.chown(new, group=old.stat().st_gid)
        except PermissionError:  # what one group was allowed must not pass to another
            mode &= ~stat.S_IRWXG
    new.chmod(stat.S_IMODE(mode))


@contextmanager
def naming(target: Path) -> Iterator[None]:
    """The error of a full disk names no file, or only a draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None


def write_all(writers: Mapping[Path, Writer]) -> None:
    """Write every file beside its place, and move them in only when all are complete."""
    drafts = {target: target.with_name(f".{uuid.uuid4().hex}.part") for target in writers}
    try:
        for target, write in writers.items():
            with naming(target):
                if target.exists():  # until it has the old file's permissions, it is private
                    drafts[target].touch(mode=0o600)
                write(drafts[target])
                if target.exists():
                    _copy_access(target, drafts[target])
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
