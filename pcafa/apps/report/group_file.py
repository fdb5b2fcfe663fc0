"""A second file that gives each row's group."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from pcafa.files.cells import grids, workbooks
from pcafa.files.cells.layout import distinct
from pcafa.files.cells.values import as_text
from pcafa.files.options import Reading
from pcafa.files.selection import find_name
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, quoted


def with_groups(reading: Reading, path: Path, column: str | None) -> tuple[Reading, str]:
    """The reading with one more label, and its name. Rows are matched by name, in any case."""
    sheet, labels = _cells(path), reading.labels.map(as_text)
    keys, own = sheet.map(str.casefold), labels.map(str.casefold)
    shared = {
        (name, j): own[name][own[name] != ""].isin(keys[j]).sum() for name, j in product(own, keys)
    }
    if not any(shared.values()):
        if reading.numbers.columns.str.casefold().isin(keys.to_numpy().ravel()).mean() > 0.5:
            raise InputError(
                f"{path.name} names the table's columns. If those are the samples, add ",
                Option("transpose", bare=True),
                ".",
            )
        raise InputError(f"No column of {path.name} holds the names of the rows that are analysed.")
    name, j = max(shared, key=lambda pair: (shared[pair], own[pair[0]].nunique()))
    is_known = keys[j].isin(own[name]) & (keys[j] != "")
    if absent := labels[name][~own[name].isin(keys[j])].tolist():
        raise InputError(
            f"{path.name} has no row for {quoted(absent)}. Add one, or leave out what is no sample "
            "with ",
            Option("exclude"),
            ".",
        )
    above = sheet.iloc[: int(is_known.argmax())]
    headings = above[(above != "").sum(axis=1) >= (sheet[is_known] != "").any().sum() - 1]
    headings = headings[(headings.drop(columns=j) != "").any(axis=1)]
    if len(headings) and headings.iloc[0].drop(j).isin(sheet[is_known].to_numpy().ravel()).all():
        headings = headings[:0]  # a row for a sample that is not analysed
    titles = headings.iloc[0].tolist() if len(headings) else ["group"] * sheet.shape[1]
    others = [i for i in range(sheet.shape[1]) if i != j and (sheet[i][is_known] != "").any()]
    choices = dict(zip(distinct([titles[i] for i in others], has_header=True), others, strict=True))
    if not choices:
        raise InputError(f"{path.name} has the rows' names, but no column of groups.")
    if column is None and len(choices) > 1:
        raise InputError(
            f"{path.name} has {quoted(choices)}. Choose one with ", Option("group"), "."
        )
    chosen = find_name(column, list(choices)) if column else next(iter(choices))
    pairs = pd.DataFrame({"key": keys[j], "group": sheet[choices[chosen]]})[
        is_known
    ].drop_duplicates()
    if twice := sheet[j][pairs.index[pairs["key"].duplicated()]].tolist():
        raise InputError(f"{path.name} gives more than one group for {quoted(twice)}.")
    title = distinct([*reading.labels, *reading.numbers, chosen], has_header=True)[-1]
    groups = own[name].map(pairs.set_index("key")["group"])
    return replace(reading, labels=reading.labels.assign(**{title: groups})), title


def _cells(path: Path) -> pd.DataFrame:
    if workbooks.is_workbook(path := grids.existing_file(path)):
        grid = workbooks.worksheet_grids(path, None)[0]
    else:
        grid = grids.text_grid(path, None, None, roster=True)
    table = grid.body(0, max(map(len, grid.top), default=0), (), ".")
    return table.map(as_text).astype(object).reset_index(drop=True)
