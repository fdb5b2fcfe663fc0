"""Marking the answers files, and writing the gradebook and the feedback pages."""

import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.apps.coursework.cases import QUESTIONS, Question
from pcafa.apps.coursework.judging import judge
from pcafa.apps.coursework.key import DEFAULT_NAME, Key, open_key
from pcafa.apps.coursework.roster import folded
from pcafa.apps.coursework.submissions import Submission, file_name, read_submission
from pcafa.apps.outputs import csv_writer, text_writer
from pcafa.apps.pages import render
from pcafa.reading.layout import distinct
from pcafa.support.errors import InputError
from pcafa.support.messages import listing
from pcafa.support.progress import tracked

DECIMALS = 3  # as the notebook asks; coarser rounding would let a neighbour's answer pass
POSSIBLE = sum(question.marks for question in QUESTIONS)
# What the student is told. The gradebook's note, which may name others, is for the teacher alone.
FOR_THE_STUDENT = {
    "missing": "No answers file was found for you.",
    "damaged": "Your answers file could not be read. Run the notebook and hand in a new one.",
    "duplicated": "More than one answers file was found for you.",
    "check": "These answers do not seem to come from your own data. Please see your teacher.",
}


class Mark(NamedTuple):
    question: Question
    earned: int
    comment: str


@dataclass
class Entry:
    """One row of the gradebook."""

    student: str
    status: str
    note: str = ""
    marks: list[Mark] = field(default_factory=list)
    interpretation: str = ""

    @property
    def total(self) -> int | None:
        return sum(mark.earned for mark in self.marks) if self.marks else None


class Handed(NamedTuple):
    """A file, and either what it holds or why it could not be read."""

    name: str
    content: Submission | str


def grade(
    folder: Path,
    submissions: Path | None = None,
    key_path: Path | None = None,
    output: Path | None = None,
) -> tuple[Path, list[Entry]]:
    """Grade every answers file under `submissions`, into a new folder."""
    key, source = open_key(key_path or folder / DEFAULT_NAME), submissions or folder
    if not source.is_dir():
        raise InputError(f"There is no folder {source}.")
    if output is None:
        names = (folder / ("_grades" if i == 1 else f"_grades-{i}") for i in count(1))
        output = next(name for name in names if not name.exists())
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} is not empty, and earlier grades are never overwritten.")
    if any(output.resolve().is_relative_to((folder / s).resolve()) for s in key.students):
        raise InputError(f"{output} is in a student's folder, where they could read all the marks.")
    files = _collect(key, source)
    entries = [_entry(key, student, files[student]) for student in tracked(key.students, "Grading")]
    entries += [
        Entry("", "unknown", f"{name}: {_why_unknown(content)}") for name, content in files[""]
    ]
    _write(key, entries, output)
    return output, entries


def _collect(key: Key, source: Path) -> dict[str, list[Handed]]:
    """Each student's files. Those that belong to nobody are under ""."""
    known = {folded(student): student for student in key.students}
    named = {folded(Path(file_name(student)).stem): student for student in key.students}
    files: dict[str, list[Handed]] = defaultdict(list)
    for path in sorted(source.rglob("*")):
        relative = path.relative_to(source)
        hidden = any(part.startswith((".", "__MACOSX")) for part in relative.parts)
        if (
            hidden
            or ".json" not in path.name.lower()
            or not path.is_file()
            or path.samefile(key.path)
        ):
            continue
        try:
            content: Submission | str = read_submission(path)
        except (InputError, OSError) as error:
            content = str(error)
        # The folder counts most: a file copied into one's own folder must not harm its author.
        owner = next((known[f] for f in map(folded, relative.parts[-2::-1]) if f in known), None)
        if owner is None and isinstance(content, Submission):
            owner = known.get(folded(content.student))
        files[owner or named.get(folded(path.stem), "")].append(
            Handed(relative.as_posix(), content)
        )
    return files


def _why_unknown(content: Submission | str) -> str:
    return (
        content
        if isinstance(content, str)
        else f"the id {content.student[:60]!r} is not in the key"
    )


def _entry(key: Key, student: str, files: list[Handed]) -> Entry:
    if not files:
        return Entry(student, "missing")
    readable = [content for _, content in files if isinstance(content, Submission)]
    usable = [content for content in readable if content.assignment == key.assignment]
    notes = [
        f"{name}: {content if isinstance(content, str) else 'it is for another assignment'}"
        for name, content in files
        if content not in usable
    ]
    if not usable:
        return Entry(student, "damaged", "; ".join(notes))
    status, first = "graded", usable[0]
    if len(usable) > 1:
        status, same = "duplicated", all(other.answers == first.answers for other in usable)
        where = listing(name for name, content in files if content in usable)
        notes.append(f"{where} {'are the same' if same else 'differ: remove all but one'}")
        if not same:
            return Entry(student, status, "; ".join(notes))
    marks = [_mark(key, student, first, question) for question in QUESTIONS]
    if author := _other_author(key, student, first):
        status = "check"
        notes.append(f"these answers belong to the data or the notebook of {author}")
    words = (first.answers.get("interpretation") or {}).get("text", "").strip()
    return Entry(student, status, "; ".join(notes), marks, words)


def _mark(key: Key, student: str, submission: Submission, question: Question) -> Mark:
    expected = key.students[student]["expected"][question.name]
    verdict = judge(
        submission.answers.get(question.name),
        expected["answer"],
        expected["mistakes"],
        axes=question.name == "loadings",
        decimals=DECIMALS,
    )
    return Mark(question, question.marks * verdict.correct, verdict.message)


def _other_author(key: Key, student: str, submission: Submission) -> str | None:
    if folded(submission.student) != folded(student):
        return submission.student[:60].encode(errors="replace").decode()
    given = np.ravel((submission.answers.get("eigenvalues") or {}).get("values", []))
    if len(given) != 3:
        return None
    fitting = [
        other
        for other, record in key.students.items()
        if np.abs(given - record["expected"]["eigenvalues"]["answer"]["values"]).max()
        < 10.0**-DECIMALS
    ]
    return fitting[0] if fitting and student not in fitting else None


def _gradebook(key: Key, entries: list[Entry]) -> pd.DataFrame:
    details = pd.DataFrame([key.students.get(e.student, {}).get("details", {}) for e in entries])
    ours = pd.DataFrame({"status": [entry.status for entry in entries]})
    for i, question in enumerate(QUESTIONS):
        earned = [entry.marks[i].earned if entry.marks else None for entry in entries]
        ours[f"q{i + 1}_{question.name}"] = pd.array(earned, dtype="Int64")
    ours["total"] = pd.array([entry.total for entry in entries], dtype="Int64")
    ours["out_of"] = POSSIBLE
    ours["note"] = [entry.note for entry in entries]
    ours["interpretation"] = [entry.interpretation for entry in entries]
    details.columns = pd.Index(distinct([*ours.columns, *details.columns], True)[ours.shape[1] :])
    ids = pd.DataFrame({"id": [entry.student for entry in entries]})
    return pd.concat([ids, details, ours], axis=1)


def _write(key: Key, entries: list[Entry], output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".", dir=output.parent))
    try:
        csv_writer(_gradebook(key, entries))(draft / "gradebook.csv")
        (draft / "feedback").mkdir()
        for entry in filter(lambda entry: entry.student, entries):
            page = render(
                "feedback.html",
                title=f"Feedback for {entry.student}",
                message=FOR_THE_STUDENT.get(entry.status),
                marks=entry.marks,
                total=entry.total,
                possible=POSSIBLE,
                interpretation=entry.interpretation,
            )
            text_writer(page)(draft / "feedback" / f"{entry.student}.html")
        if output.exists():
            output.rmdir()
        draft.rename(output)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
