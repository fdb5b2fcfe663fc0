"""The sheets of a workbook as grids of cells, with what a person would not see in them."""

import re
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from pcafa.files.cells.grids import Cell, Grid, filled
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, quoted
from pcafa.support.progress import tracked

MOST_BYTES = 2**30  # unpacked, which is some 20 million cells
OTHER_KINDS = (".xls", ".ods")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm", *OTHER_KINDS)


def worksheet_grids(path: Path, sheet: str | None) -> list[Grid]:
    """The named worksheet, or every visible one that is not empty."""
    if zipfile.is_zipfile(path):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise InputError(f"{path.name} unpacks to more than 1 GB. Save the sheet as CSV.")
    grids = (_other_grids if path.suffix.lower() in OTHER_KINDS else _xlsx_grids)(path, sheet)
    used = [grid for grid in grids if grid.unsaved or any(map(filled, grid.top))]
    return used or [Grid(path, [])]


def _other_grids(path: Path, sheet: str | None) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {s.name: s.visible == SheetVisibleEnum.Visible for s in book.sheets_metadata}
            pages = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True
                )
                for name in _chosen(sheets, sheet)
            }
    except CalamineError:
        raise InputError(
            f"{path.name} is damaged, encrypted, or not an {path.suffix[1:].lower()} workbook. "
            "Open it in a spreadsheet program, and save it as xlsx or CSV."
        ) from None

    def shown(cell: Any) -> Cell:
        if isinstance(cell, CellError):
            return cell.value
        return cell.strip() if isinstance(cell, str) else cell

    return [
        Grid(path, [list(map(shown, row)) for row in rows], sheet=name)
        for name, rows in pages.items()
    ]


def _xlsx_grids(path: Path, sheet: str | None) -> list[Grid]:
    from openpyxl.reader.excel import ExcelReader

    try:
        # openpyxl warns about styles and other parts that hold no data.
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            reader = ExcelReader(file, read_only=True, data_only=True)
            reader.read()
            parts = {page.name: link.target for page, link in reader.parser.find_sheets()}
            grids = []
            pages: dict[str, Any] = {page.title: page for page in reader.wb.worksheets}
            sheets = {name: page.sheet_state == "visible" for name, page in pages.items()}
            for page in map(pages.__getitem__, _chosen(sheets, sheet)):
                page.reset_dimensions()  # some programs write a wrong size
                rows = tracked(page.iter_rows(), f"Reading {page.title}")
                cells = [list(map(_value, row)) for row in rows]
                with reader.archive.open(parts[page.title]) as source:
                    grids.append(Grid(path, cells, sheet=page.title, **_unseen(source)))
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError):
        raise InputError(f"{path.name} is damaged, encrypted, or not an xlsx workbook.") from None
    return grids


def _chosen(is_visible: dict[str, bool], sheet: str | None) -> list[str]:
    if sheet is None:
        return [name for name in is_visible if is_visible[name]]
    if names := [name for name in is_visible if name.casefold() == str(sheet).casefold()]:
        return names
    raise InputError(f"There is no sheet '{sheet}', only {quoted(is_visible)}.")


def _value(cell: Any) -> Cell:
    value = cell.value
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # a code, such as 007
    return "" if value is None else value.strip() if isinstance(value, str) else value


def _unseen(source: IO[bytes]) -> dict[str, Any]:
    """What openpyxl's streaming reader does not tell: hidden lines, and formulas with no value."""
    from openpyxl.utils.cell import coordinate_to_tuple

    rows = []
    columns: list[int] = []
    unsaved = []
    number = 0
    for _, element in iterparse(source):
        if element.tag.endswith("}col") and element.get("hidden") in ("1", "true"):
            columns += range(int(element.get("min", 1)), int(element.get("max", 1)) + 1)
        elif element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if element.get("hidden") in ("1", "true"):
                rows.append(number)
            formula, value = (element.tag.removesuffix("row") + tag for tag in "fv")
            for place, cell in enumerate(element, start=1):
                # A formula that gives "" is stored as an empty string, and is a true gap.
                has_value = cell.findtext(value) or cell.get("t") in ("str", "inlineStr")
                if not has_value and cell.find(formula) is not None:
                    address = cell.get("r")
                    unsaved.append(coordinate_to_tuple(address) if address else (number, place))
            element.clear()
    return {"hidden_rows": tuple(rows), "hidden_columns": tuple(columns), "unsaved": tuple(unsaved)}


def unsaved_formulas(cells: list[tuple[int, int]]) -> Note:
    from openpyxl.utils.cell import get_column_letter

    row, column = cells[0]
    others = f", as do {len(cells) - 1:,} more" if len(cells) > 1 else ""
    return Note(
        "unsaved",
        f"Cell {get_column_letter(column)}{row} holds a formula with no stored value{others}. "
        "Open the file in a spreadsheet program and save it again.",
    )
