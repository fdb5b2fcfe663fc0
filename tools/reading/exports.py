"""A simulated survey as a platform would export it, in one of the usual formats."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from tools.reading.surveys import Item, Survey, pick

PLATFORMS = ("Qualtrics", "SurveyMonkey", "Google", "Microsoft", "REDCap", "Lime", "SoSci", "Psy")
FORMATS = ("csv", "csv", "csv", "semicolons", "tsv", "xlsx", "sav", "dta", "parquet")


def _own_columns(rng: Generator, platform: str, n: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those before the questions, and those after."""
    times = pd.date_range("2025-03-01", periods=n, freq="37min").astype(str).to_numpy()
    seconds, ids = rng.integers(60, 900, n), 101 + 2 * np.arange(n)
    pages, done = rng.integers(1, 4, n), rng.integers(0, 2, n)
    before: dict[str, dict[str, Any]] = {
        "Qualtrics": {
            "StartDate": times,
            "Status": 0 * ids,
            "Progress": 100 - 10 * done,
            "Duration (in seconds)": seconds,
            "Finished": done,
            "ResponseId": [f"R_{i}x" for i in ids],
        },
        "SurveyMonkey": {"Respondent ID": 10**11 + ids, "Collector ID": pages, "Start Date": times},
        "Google": {"Timestamp": times, "Email Address": [f"p{i}@example.org" for i in ids]},
        "Microsoft": {"ID": ids, "Start time": times, "Completion time": times, "Name": ["Jo"] * n},
        "REDCap": {"record_id": ids, "redcap_survey_identifier": [""] * n, "a_timestamp": times},
        "Lime": {"id": ids, "submitdate": times, "lastpage": pages, "seed": seconds**3},
        "SoSci": {"CASE": ids, "QUESTNNR": ["base"] * n, "MODE": ["interview"] * n},
        "Psy": {"participant": [f"s.{i}.txt" for i in ids]},
    }
    after = {
        "REDCap": {"a_complete": 2 * done},
        "SoSci": {
            "TIME001": seconds,
            "TIME_SUM": seconds + pages,
            "FINISHED": done,
            "MAXPAGE": pages,
        },
        "Psy": {"TIME_start": times, "TIME_end": times, "TIME_total": seconds // 60},
    }
    return before.get(platform, {}), after.get(platform, {})


def _rows(columns: list[Item], platform: str, own: set[str]) -> list[list[Any]]:
    names = [item.name for item in columns]
    rows = [list(row) for row in zip(*(item.cells for item in columns), strict=True)]
    if platform == "SurveyMonkey":
        return [names, ["" if name in own else "Response" for name in names], *rows]
    if platform != "Qualtrics":
        return [names, *rows]
    marks = [name if name in own else f"QID{j}" for j, name in enumerate(names)]
    previews = [[row[0], status, *row[2:]] for row, status in zip(rows, (1, 2), strict=False)]
    wording = [item.wording or item.name for item in columns]
    return [names, wording, [f'{{"ImportId":"{mark}"}}' for mark in marks], *previews, *rows]


def _typed(columns: list[Item], path: Path) -> None:
    import pyreadstat

    for j, item in enumerate(columns):
        name = re.sub(r"\W", "_", item.name.replace("#", "n"), flags=re.ASCII)
        if " " in item.name and item.truth is not None:  # a statement is the variable's label
            name, item.wording = f"v{j}", item.name
        item.name = name
    cells = {item.name: item.cells if item.codes is None else item.codes for item in columns}
    table = pd.DataFrame(cells).infer_objects()
    labels = {item.name: item.labels for item in columns if item.labels}
    wording = {item.name: item.wording for item in columns if item.wording}
    write = pyreadstat.write_sav if path.suffix == ".sav" else pyreadstat.write_dta
    write(table, str(path), column_labels=wording, variable_value_labels=labels)  # type: ignore[arg-type]


def export(rng: Generator, survey: Survey, folder: Path) -> Path:
    """SPSS and Stata change some names, and the survey's items then have those."""
    platform = pick(rng, *PLATFORMS) if survey.is_survey and rng.random() < 0.6 else ""
    before, after = (
        [Item(*pair) for pair in own.items()] for own in _own_columns(rng, platform, survey.n)
    )
    columns, form = [*before, *survey.columns, *after], pick(rng, *FORMATS)
    path = folder / f"data.{'csv' if form == 'semicolons' else form}"
    if form in ("sav", "dta"):
        _typed(columns, path)
        survey.is_doubtful = False  # the codes give the order
        return path
    if form == "parquet":
        pd.DataFrame({item.name: list(map(str, item.cells)) for item in columns}).to_parquet(path)
        return path
    rows = _rows(columns, platform, {item.name for item in before + after})
    if not platform and rng.random() < 0.2:
        rows = [["Our study, spring 2025"], [], *rows, [], ["Source: our own data"]]
    table = pd.DataFrame([row + [None] * (len(columns) - len(row)) for row in rows], dtype=object)
    if form == "xlsx":
        table.to_excel(path, header=False, index=False)
    elif form == "semicolons":
        table = table.map(lambda x: str(x).replace(".", ",") if isinstance(x, float) else x)
        table.to_csv(path, sep=";", header=False, index=False, encoding="cp1252")
    else:
        how: dict[str, Any] = {"sep": "\t", "encoding": "utf-16"} if form == "tsv" else {}
        table.to_csv(path, header=False, index=False, **how)
    return path
