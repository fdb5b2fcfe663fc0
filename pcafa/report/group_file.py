"""A second file that gives each row's group."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from pcafa.files.applying import Reading
from pcafa.files.cells.layout import distinct
from pcafa.files.cells.sheets import as_texts
from pcafa.files.cells.values import as_text
from pcafa.files.entries import GROUP, ID, IGNORE, Entry
from pcafa.files.selection import find_name
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, Option, listing, quoted


def with_groups(reading: Reading, path: Path, column: str | None) -> Reading:
    """The reading with a column of groups. Rows are matched by name, in any case."""
    sheet = as_texts(path)[0].reset_index(drop=True)
    labels = reading.others.map(as_text)
    keys = sheet.map(str.casefold)
    own = labels.map(str.casefold)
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

    def named(rows: "pd.Series[bool]") -> str:
        """The column that matches may be a private one."""
        if name in reading.with_role(ID):
            return quoted(labels[name][rows])
        return listing(f"row {row}" for row in rows.index[rows])

    if (is_absent := ~own[name].isin(keys[j])).any():
        raise InputError(
            f"{path.name} has no row for {named(is_absent)}. Add one, or leave out what is no "
            "sample with ",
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
    pairs = pd.DataFrame({"key": keys[j], "group": sheet[choices[chosen]]})[is_known]
    pairs = pairs[~pairs.map(str.casefold).duplicated()]
    if (is_twice := own[name].isin(pairs["key"][pairs["key"].duplicated()])).any():
        raise InputError(f"{path.name} gives more than one group for {named(is_twice)}.")
    title = distinct([*reading.entries, *reading.numbers, chosen], has_header=True)[-1]
    groups = own[name].map(pairs.set_index("key")["group"])
    entries = {
        n: replace(e, role=IGNORE) if e.role == GROUP else e for n, e in reading.entries.items()
    }
    entries[title] = Entry(title, role=GROUP, why=Note("names", f"the groups in {path.name}"))
    return replace(
        reading, others=pd.concat([reading.others, groups.rename(title)], axis=1), entries=entries
    )
