"""`pcafa assign` and `pcafa grade`."""

import argparse
from collections import Counter
from pathlib import Path

from pcafa.course.grading import grade
from pcafa.course.setting import assign
from pcafa.course.topics import DEFAULT_TOPIC, TOPICS
from pcafa.support.wording import counted


def _assign(given: argparse.Namespace) -> None:
    done = assign(given.roster, given.output, given.key, given.encoding, given.id, given.topic)
    print(f"Wrote {counted(len(done.written), 'folder')} in {given.output}.")
    if done.unchanged:
        print(f"Left {len(done.unchanged):,} as they were.")
    print(f"The key is {done.key}. Keep it, and give each student only their own folder.")


def _grade(given: argparse.Namespace) -> None:
    output, entries = grade(given.folder, given.submissions, given.key, given.output)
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


def add_assign(setting: argparse.ArgumentParser) -> None:
    setting.add_argument("roster", type=Path, help="the class list, as CSV or xlsx")
    setting.add_argument("--id", metavar="COLUMN", help="the column that identifies each student")
    setting.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="where to write"
    )
    setting.add_argument(
        "--topic", choices=list(TOPICS), help=f"default: the key's, or else {DEFAULT_TOPIC}"
    )
    setting.add_argument("--encoding", metavar="NAME", help="the roster's, if names come out wrong")
    setting.add_argument("--key", type=Path, metavar="FILE", help="default: DIR/key.jsonl")
    setting.set_defaults(run=_assign)


def add_grade(grading: argparse.ArgumentParser) -> None:
    grading.add_argument("folder", type=Path, metavar="DIR", help="the folder that assign wrote")
    grading.add_argument("--submissions", type=Path, metavar="FOLDER", help="default: DIR")
    grading.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: DIR/_grades")
    grading.add_argument("--key", type=Path, metavar="FILE", help="default: DIR/key.jsonl")
    grading.set_defaults(run=_grade)
