"""Grading a class: an entry for each student, the gradebooks and the feedback pages."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.course.cases import Answers, Mark
from pcafa.course.handing.collecting import Handed, collect, is_disputed, may_hold_answers
from pcafa.course.handing.platforms import (
    LearningPlatform,
    import_table,
    platform_of,
    why_not_imported,
)
from pcafa.course.key import DEFAULT_NAME, Key, open_key
from pcafa.course.marking import DECIMALS
from pcafa.course.setting import table_as_set
from pcafa.course.submissions import Submission, merged
from pcafa.files.cells.layout import distinct
from pcafa.output.pages import render
from pcafa.output.writing import csv_writer, naming, text_writer
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, listing
from pcafa.support.progress import tracked

# What the student is told. The gradebook's note, which may name others, is for the teacher alone.
FOR_THE_STUDENT = {
    "missing": "No answers file was found for you.",
    "damaged": "What you handed in could not be read as this assignment's answers file. Run the "
    "notebook, and hand in the file that its last cell writes.",
    "other_assignment": "What you handed in is the answers file of another assignment. Hand in the "
    "one that this assignment's notebook writes.",
    "duplicated": "More than one answers file was found for you, and the newest answers count.",
    "outdated": "Your newest file could not be used, so an older one was marked. Please hand in "
    "your answers again, or see your teacher.",
    "disputed": "Somebody else handed in a file with your id. Please see your teacher.",
    "check": "These answers do not seem to come from your own data. Please see your teacher.",
}
SETTLED = ("graded", "duplicated")


@dataclass
class GradebookRow:
    """One row of the gradebook."""

    student: str
    status: str
    note: str = ""
    marks: list[Mark] = field(default_factory=list)
    answers: Answers = field(default_factory=dict)
    own_files: str = ""  # what was wrong with them, which the student may be told

    @property
    def total(self) -> int | None:
        return sum(mark.earned for mark in self.marks) if self.marks else None

    @property
    def interpretation(self) -> str:
        return str((self.answers.get("interpretation") or {}).get("text", "")).strip()


class Graded(NamedTuple):
    output: Path
    entries: list[GradebookRow]
    why_not_imported: str


def grade(
    folder: Path,
    submissions: Sequence[Path] = (),
    key_path: Path | None = None,
    output: Path | None = None,
    truth: bool = False,
) -> Graded:
    """Grade every answers file in `folder` and in the `submissions`, into a new folder."""
    key = open_key(key_path or folder / DEFAULT_NAME)
    if truth and not key.topic.truth_page:
        raise InputError(
            Option("truth"), f" is for investigations. This assignment is on {key.topic_name}."
        )
    if output is None:
        names = (folder / ("_grades" if i == 1 else f"_grades-{i}") for i in count(1))
        output = next(name for name in names if not name.exists())
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} is not empty, and earlier grades are never overwritten.")
    if any(output.resolve().is_relative_to((folder / s).resolve()) for s in key.students):
        raise InputError(f"{output} is in a student's folder, where they could read all the marks.")
    files = collect(key, folder, submissions)
    entries = [
        _entry(key, student, files.own[student], files.misplaced[student], folder)
        for student in tracked(key.students, "Grading")
    ]
    entries += [
        GradebookRow("", "misplaced", _why_misplaced(file, place))
        for place, strays in files.misplaced.items()
        for file in strays
    ]
    entries += [GradebookRow("", "unknown", _why_unknown(key, file)) for file in files.unknown]
    if not any(entry.marks or entry.status == "disputed" for entry in entries):
        raise _nothing_to_mark(key, entries, [folder, *submissions])
    with naming(output):
        title = key.assignment if key.title else folder.resolve().name
        _write(key, entries, output, title, truth)
    return Graded(output, entries, why_not_imported(key.details))


def _nothing_to_mark(key: Key, entries: list[GradebookRow], sources: list[Path]) -> InputError:
    notes = list(dict.fromkeys(entry.note for entry in entries if entry.note))
    found = f" For example, {'; '.join(notes[:3])}." if notes else ""
    if len(sources) == 1:
        advice = "If the files were handed in elsewhere, name their zip file or folder with "
    else:
        advice = "Check that this assignment's download is the one named with "
    return InputError(
        f"No student has a usable answers file for {key.assignment} in "
        f"{listing(map(str, sources))}, so nothing was written.{found} {advice}",
        Option("submissions"),
        ".",
    )


def _id_in(content: Submission) -> str:
    return repr(content.student[:60])


def _why_unusable(key: Key, file: Handed) -> str:
    """Empty if it is an answers file of this assignment."""
    if isinstance(file.content, str):
        return f"{file.name}: {file.content}"
    if key.owns(file.content.assignment):
        return ""
    other = repr(file.content.assignment[:60])
    return f"{file.name}: it is for another assignment, {other}, not {key.assignment}"


def _why_unknown(key: Key, file: Handed) -> str:
    if why := _why_unusable(key, file):
        return why
    assert isinstance(file.content, Submission)
    return f"{file.name}: the id {_id_in(file.content)} is not in the key"


def _why_misplaced(file: Handed, place: str) -> str:
    assert isinstance(file.content, Submission)
    return (
        f"{file.name} is filed under '{place}' but holds the id {_id_in(file.content)}, so it was "
        "credited to nobody"
    )


def _entry(
    key: Key, student: str, files: list[Handed], strays: list[Handed], folder: Path
) -> GradebookRow:
    notes = [_why_misplaced(file, student) for file in strays]
    if is_disputed(files):
        where = listing(file.name for file in files)
        return GradebookRow(
            student, "disputed", f"{where} have this id, but came from different people"
        )
    usable: list[tuple[Handed, Submission]] = []
    unusable = []
    for file in sorted(files, key=lambda file: file.rank, reverse=True):
        if why := _why_unusable(key, file):
            unusable.append(why)
        elif isinstance(file.content, Submission):
            usable.append((file, file.content))
    notes += unusable
    if not usable:
        return GradebookRow(
            student, _why_unmarked(files), "; ".join(notes), own_files="; ".join(unusable)
        )
    status = "graded"
    marked, submission = usable[0]
    if len(usable) > 1:
        status = "duplicated"
        same = all(other.answers == submission.answers for _, other in usable)
        where = listing(file.name for file, _ in usable)
        how = f"differ: {marked.name} was marked, with any blanks filled from the others"
        notes.append(f"{where} {'are the same' if same else how}")
        submission = merged([other for _, other in usable])
    if any(_may_be_newer(key, file, marked) for file in files):
        status = "outdated"
        notes.append(f"{marked.name} was marked, but it may be an older draft")
    marks, note = key.topic.mark(
        key.students[student]["expected"],
        submission.answers,
        lambda: table_as_set(key, student, folder),
    )
    if author := _other_author(key, student, submission):
        status = "check"
        notes.append(f"these answers fit the data of {author}")
    note = "; ".join(filter(None, [*notes, note]))
    return GradebookRow(student, status, note, marks, submission.answers)


def _other_author(key: Key, student: str, submission: Submission) -> str | None:
    """The student whose data the eigenvalues fit, if they do not fit this one's."""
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


def _why_unmarked(files: list[Handed]) -> str:
    if any(isinstance(file.content, Submission) for file in files):
        return "other_assignment"
    return "damaged" if files else "missing"


def _may_be_newer(key: Key, file: Handed, marked: Handed) -> bool:
    """Unpacking a download may give all its files one time, so a damaged one wins a tie."""
    if isinstance(file.content, Submission):
        is_other_draft = key.owns(file.content.assignment) and file.content != marked.content
        return is_other_draft and file.time > marked.time
    # A notebook or an essay that is handed in too is no draft of the answers.
    return file.time >= marked.time and may_hold_answers(file.name)


def _gradebook(key: Key, entries: list[GradebookRow]) -> pd.DataFrame:
    details = pd.DataFrame([key.students.get(e.student, {}).get("details", {}) for e in entries])
    ours = pd.DataFrame({"status": [entry.status for entry in entries]})
    for i, question in enumerate(key.topic.questions):
        earned = [entry.marks[i].earned if entry.marks else None for entry in entries]
        ours[f"q{i + 1}_{question.name}"] = pd.array(earned, dtype="Int64")
    ours["total"] = pd.array([entry.total for entry in entries], dtype="Int64")
    ours["out_of"] = key.topic.possible
    ours["note"] = [entry.note for entry in entries]
    ours["interpretation"] = [entry.interpretation for entry in entries]
    details.columns = pd.Index(distinct([*ours.columns, *details.columns], True)[ours.shape[1] :])
    ids = pd.DataFrame({"id": [entry.student for entry in entries]})
    return pd.concat([ids, details, ours], axis=1)


def _write_imports(key: Key, entries: list[GradebookRow], folder: Path, title: str) -> None:
    totals = {entry.student: entry.total for entry in entries}
    listed: dict[LearningPlatform, dict[str, dict[str, str]]] = {}
    for student, record in key.students.items():
        if platform := platform_of(record["details"]):
            listed.setdefault(platform, {})[student] = record["details"]
    for platform, details in listed.items():
        table = import_table(platform, details, totals, title, key.topic.possible)
        csv_writer(table)(folder / f"gradebook-{platform.name}.csv")


def _marked(key: Key, entry: GradebookRow) -> dict[str, object]:
    return {
        "marks": entry.marks,
        "total": entry.total,
        "possible": key.topic.possible,
        "interpretation": entry.interpretation,
    }


def _write_feedback(key: Key, entries: list[GradebookRow], folder: Path) -> None:
    folder.mkdir()
    for entry in filter(lambda entry: entry.student, entries):
        page = render(
            "feedback.html",
            title=f"Feedback for {entry.student}",
            message=FOR_THE_STUDENT.get(entry.status),
            own_files=entry.own_files,
            **_marked(key, entry),
        )
        text_writer(page)(folder / f"{entry.student}.html")


def _write_truths(key: Key, entries: list[GradebookRow], folder: Path) -> None:
    """Only for work that is settled: anybody else may yet be asked to hand in again."""
    assert key.topic.truth_page
    folder.mkdir()
    settled = [entry for entry in entries if entry.status in SETTLED]
    for entry in tracked(settled, "Writing the truth"):
        content = {"title": f"The truth for {entry.student}", **_marked(key, entry)}
        page = key.topic.truth_page(key.students[entry.student]["expected"], entry.answers, content)
        text_writer(page)(folder / f"{entry.student}.html")


def _write(key: Key, entries: list[GradebookRow], output: Path, title: str, truth: bool) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".", dir=output.parent))
    try:
        csv_writer(_gradebook(key, entries))(draft / "gradebook.csv")
        _write_imports(key, entries, draft, f"{title} (pcafa)")
        _write_feedback(key, entries, draft / "feedback")
        if truth:
            _write_truths(key, entries, draft / "truth")
        if output.exists():
            output.rmdir()
        draft.rename(output)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
