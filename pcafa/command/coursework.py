"""`pcafa assign` and `pcafa grade`."""

import argparse
from collections import Counter
from pathlib import Path

from pcafa.command.reading import add_reading, reading_given
from pcafa.course.grading import SETTLED, grade
from pcafa.course.setting import assign
from pcafa.course.topics import DEFAULT_TOPIC, TOPICS
from pcafa.course.topics.own.pool import DataFile
from pcafa.files.options import Options
from pcafa.support.errors import InputError
from pcafa.support.messages import Option
from pcafa.support.wording import counted


def _data_file(given: argparse.Namespace) -> DataFile | None:
    options = reading_given(given)
    if given.data:
        return DataFile(given.data, Options(**options))
    if stray := [name for name in options if getattr(given, name)]:
        name = "data_encoding" if stray[0] == "encoding" else stray[0]
        raise InputError(Option(name), " needs ", Option("data"), ".")
    return None


def _assign(given: argparse.Namespace) -> None:
    data = _data_file(given)
    done = assign(
        given.roster, given.output, given.key, given.roster_encoding, given.id, given.topic, data
    )
    for note in done.notes:
        print(note)
    print(f"Wrote {counted(len(done.written), 'folder')} in {given.output}.")
    if done.unchanged:
        print(f"Left {len(done.unchanged):,} as they were.")
    print(f"The key is {done.key}. Keep it, and give each student only their own folder.")


def _grade(given: argparse.Namespace) -> None:
    output, entries, why_not_imported = grade(
        given.folder, given.submissions, given.key, given.output, given.truth
    )
    statuses = Counter(entry.status for entry in entries)
    print(", ".join(f"{status}: {count}" for status, count in statuses.items()))
    for entry in entries:
        if entry.status not in ("graded", "missing"):
            print(f"  {entry.student or entry.status}: {entry.note}.")
    for path in output.glob("gradebook-*.csv"):
        print(f"Wrote {path}, for the platform to import.")
    print(
        f"Wrote {output / 'gradebook.csv'}, and a page for each student in {output / 'feedback'}."
    )
    if given.truth:
        print(
            f"Wrote the truth for each student whose status is {' or '.join(SETTLED)} in "
            f"{output / 'truth'}. Release it once nobody can hand in again."
        )
    if why_not_imported:
        print(why_not_imported)


def add_assign(setting: argparse.ArgumentParser) -> None:
    setting.add_argument("roster", type=Path, help="the class list, as CSV or xlsx")
    setting.add_argument("--id", metavar="COLUMN", help="the column that identifies each student")
    setting.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="where to write"
    )
    setting.add_argument(
        "--topic", choices=list(TOPICS), help=f"default: the key's, or else {DEFAULT_TOPIC}"
    )
    setting.add_argument(
        "--encoding",
        dest="roster_encoding",
        metavar="NAME",
        help="the roster's, if names come out wrong",
    )
    setting.add_argument("--key", type=Path, metavar="FILE", help="default: DIR/key.jsonl")
    setting.add_argument(
        "--data",
        type=Path,
        metavar="FILE",
        help="give each student a sample of this table's rows, read by the options below",
    )
    add_reading(setting, encoding_flag="--data-encoding")
    setting.set_defaults(run=_assign)


def add_grade(grading: argparse.ArgumentParser) -> None:
    grading.add_argument("folder", type=Path, metavar="DIR", help="the folder that assign wrote")
    grading.add_argument(
        "--submissions",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a folder, or a zip file from Canvas or Moodle, to read as well as DIR. Repeatable",
    )
    grading.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: DIR/_grades")
    grading.add_argument("--key", type=Path, metavar="FILE", help="default: DIR/key.jsonl")
    grading.add_argument(
        "--truth",
        action="store_true",
        help="for an investigation, also write pages that show each student their truth",
    )
    grading.set_defaults(run=_grade)
