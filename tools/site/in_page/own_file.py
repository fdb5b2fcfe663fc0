"""What the page for a reader's own file asks of pcafa. book/_static/own-file/ is the other end.

A request has the file's `name`, the `options` of `pcafa report` by their flags, and the reader's
`edits` to the draft codebook, by column and field. Each request is complete, so Python
can be stopped and started again at any time.
"""

import json
import tempfile
from collections.abc import Callable
from contextlib import chdir
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from pcafa.command.main import parser, settings_of
from pcafa.files import stored
from pcafa.files.cells.grids import Grid
from pcafa.files.cells.sheets import sheet_of, sources
from pcafa.files.cells.values import normalised
from pcafa.files.draft.drafting import Draft, drafted
from pcafa.files.entries import ANALYSE, IGNORE, OPEN, WEIGHTS
from pcafa.output.flags import as_flag, report_command
from pcafa.output.writing import csv_writer
from pcafa.report.exports import write_report
from pcafa.report.settings import Settings
from pcafa.support.errors import InputError

from .own_questions import Edits, answered, asked, for_the_page

Json = dict[str, Any]
# These edit the draft, so the table holds them already, with the reader's changes on top.
IN_THE_TABLE = ("columns", "exclude", "na", "levels", "below-limit", "keep-codes")
LAST_DRAFT: dict[str, Draft] = {}


class SeveralSheetsError(Exception):
    """Its argument has their names, for the reader to choose from."""


class Job:
    """One request, in a folder that holds the reader's file under its own name."""

    def __init__(self, request: Json) -> None:
        self.request = request
        self.path = Path(Path(request["name"]).name)
        self.edits: Edits = request["edits"]
        self.options: Json = dict(request["options"])
        if "model" in self.options:
            self.beside("model.txt").write_text(self.options["model"], encoding="utf-8")
            self.options["model"] = self.beside("model.txt")
        self.settings = self.parsed(self.options)

    def beside(self, ending: str) -> Path:
        return Path(f"{self.path.stem}-{ending}")

    def parsed(self, options: Json) -> Settings:
        words = []
        for flag, given in options.items():
            for value in given if isinstance(given, list) else [given]:
                words.append(f"--{flag}" if value is True else f"--{flag}={value}")
        return settings_of(parser().parse_args(["report", *words, "--", str(self.path)]))

    @cached_property
    def draft(self) -> Draft:
        """The last one is kept, because most requests differ only in their edits."""
        reading = self.settings.reading
        key = repr(
            (self.path, sha256(self.path.read_bytes()).digest(), reading, self.settings.purpose)
        )
        if key not in LAST_DRAFT:
            LAST_DRAFT.clear()
            found = sources(self.path, reading)
            if len(found) > 1:
                raise SeveralSheetsError([grid.sheet for grid in found if isinstance(grid, Grid)])
            LAST_DRAFT[key] = drafted(sheet_of(found[0], reading), reading, self.settings.purpose)
        return LAST_DRAFT[key]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The codebook as the page shows it. Only an option can name the weights."""
        rows = stored.as_table(self.draft.entries, as_flag).to_dict("records")
        table = pd.DataFrame([row | self.edits.get(row["column"], {}) for row in rows])
        table["role"] = table["role"].replace(WEIGHTS, IGNORE)
        table.loc[table["column"].isin(self.edits) & (table["role"] != OPEN), "why"] = "your choice"
        return table

    @property
    def options_with_the_table(self) -> Json:
        kept = {flag: value for flag, value in self.options.items() if flag not in IN_THE_TABLE}
        return kept | {"codebook": self.beside("codebook.csv")}

    def write_table(self) -> Path:
        path = self.beside("codebook.csv")
        csv_writer(self.table.assign(**{stored.SIGNATURE: ""}))(path)
        return path


def _kept(path: Path) -> Json:
    return {"name": path.name, "text": path.read_bytes().decode("utf-8")}


def _problem(error: InputError) -> Json:
    return {"kind": error.kind, "parts": for_the_page(error.parts)}


def draft(job: Job) -> Json:
    """The table and its open questions."""
    found: Json = {
        "rows": job.table.to_dict("records"),
        "observations": None if job.draft.sheet.is_matrix else len(job.draft.sheet.body),
        "codebook": _kept(job.write_table()),
    }
    unanswered = job.table.loc[job.table["role"] == OPEN, "column"]
    still_open = {name: e for name in unanswered if (e := job.draft.entries[name]).is_open}
    now = job.draft
    if job.edits:
        settings = job.parsed(job.options_with_the_table)
        try:
            now = drafted(job.draft.sheet, settings.reading, settings.purpose)
        except InputError as error:
            found["problem"] = _problem(error)
            now = replace(now, entries={})
    # Of a row with the role '?', the codebook can say only that. The draft says why it has it.
    now = replace(now, entries=now.entries | still_open)
    return found | {"questions": asked(now, set(unanswered))}


def answer(job: Job) -> Json:
    """The edits that give some `columns` the `values` of their words."""
    return {"edits": answered(job.draft, job.request["columns"], job.request["values"])}


def _as_shown(fields: dict[str, str]) -> dict[str, str]:
    """A menu and a tick box have one spelling each, where a spreadsheet may have many."""
    shown = {field: text for field, text in fields.items() if field != "column"}
    if "role" in shown:
        shown["role"] = stored.ROLES[normalised(shown["role"])]
    if "reverse" in shown:
        shown["reverse"] = "yes" if shown["reverse"].casefold() in stored.YES else ""
    return shown


def adopt(job: Job) -> Json:
    """The edits that turn the draft into a codebook that the reader kept."""
    lines = stored.read(job.request["codebook"], job.draft.sheet)
    edits: Edits = {}
    for name, entry in job.draft.entries.items():
        if name in lines:
            edits[name] = _as_shown(lines[name].fields)
        elif entry.role == ANALYSE:
            edits[name] = {"role": OPEN}
    return {"edits": edits}


def report(job: Job) -> Json:
    """An untouched draft is not passed as a codebook, so that the report gives its evidence."""
    options = job.options_with_the_table if job.edits else job.options
    if job.draft.sheet.is_matrix:
        return _written(job, options) | {"no_scores": ["A matrix has no rows to score."]}
    try:
        return _written(job, options | {"scores": job.beside("scores.csv")})
    except InputError as error:
        if error.kind != "convergence":
            raise
        # A model that did not converge has no scores, but its report says what went wrong.
        rest = {flag: value for flag, value in options.items() if flag not in ("means", "keep")}
        return _written(job, rest) | {"no_scores": for_the_page(error.parts)}


def _written(job: Job, options: Json) -> Json:
    settings = job.parsed(options)
    files = {
        "report": (page := job.beside("report.html")),
        "scores": options.get("scores"),
        "codebook": job.write_table(),
        "figures": job.beside("figures.json"),
        "model": settings.model,
    }
    said = write_report(job.path, settings, page, files["figures"], files["scores"])
    for_word = {**settings.typed, "output": page.with_suffix(".docx")}
    return {
        "headline": said[0],
        "files": {kind: _kept(path) for kind, path in files.items() if path},
        "command": report_command(job.path, for_word),
    }


ACTIONS: dict[str, Callable[[Job], Json]] = {
    action.__name__: action for action in (draft, answer, adopt, report)
}


def reply(text: str, content: bytes, codebook: bytes = b"") -> str:
    """JSON for JSON. `content` is the file's, and `codebook` that of one to adopt."""
    request = json.loads(text)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        try:
            job = Job(request)
            job.path.write_bytes(content)
            if "codebook" in request:
                Path("kept").mkdir()
                request["codebook"] = Path("kept", Path(request["codebook"]).name)
                request["codebook"].write_bytes(codebook)
            return json.dumps(ACTIONS[request["action"]](job))
        except SeveralSheetsError as error:
            return json.dumps({"sheets": error.args[0]})
        except InputError as error:
            return json.dumps({"problem": _problem(error)})
