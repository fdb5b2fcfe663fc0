"""Setting an assignment: a folder for each student, with data of their own and a notebook."""

import hashlib
import io
import json
import re
from pathlib import Path
from pprint import pformat
from typing import Any, NamedTuple

import pandas as pd

from pcafa.course.handing.platforms import with_known_ids
from pcafa.course.handing.roster import folded, read_roster
from pcafa.course.key import DEFAULT_NAME, Key, create_key, open_key
from pcafa.course.submissions import file_name
from pcafa.course.topics import DEFAULT_TOPIC
from pcafa.course.topics.own import chosen_pool
from pcafa.course.topics.own.pool import DataFile, compared_with_copy
from pcafa.output.writing import text_writer, write_all
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, quoted
from pcafa.support.progress import tracked
from pcafa.support.wording import counted

MOST_LATE = 2  # a longer list that shares nobody with the key is taken for another class
ANY_DATA = re.compile(r"(.+-[0-9a-f]{6}-)?data\.csv")
INSTALL = """\
import sys
from importlib.util import find_spec

if not find_spec("pcafa"):
    raise ImportError(
        "This notebook needs pcafa. Run this in a new cell, then this one again:\\n%pip install "
        + (
            "pcafa"
            if sys.platform == "emscripten"  # the book's own JupyterLite has it
            else "FILE\\nwhere FILE is the wheel from the book's page 'Running the book'."
        )
    )

"""


class Assigned(NamedTuple):
    key: Path
    written: list[str]
    unchanged: list[str]
    notes: list[str]


class Files(NamedTuple):
    data: Path
    notebook: Path
    assignment: str  # as the notebook names it


def files_of(key: Key, place: Path) -> Files:
    """A student who was given files without the assignment's name keeps those."""
    plain = Files(place / "data.csv", place / "assignment.ipynb", key.code)
    if not key.title and (plain.data.exists() or plain.notebook.exists()):
        return plain
    name = key.assignment
    return Files(place / f"{name}-data.csv", place / f"{name}.ipynb", name)


def table_as_set(key: Key, student: str, folder: Path) -> pd.DataFrame | None:
    """The student's table as it was set: from their folder, or else drawn again from the secret."""
    path = files_of(key, folder / student).data
    wanted = key.students[student]["sha256"]
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != wanted:
        content = key.topic.make_case(key.generator(student)).csv.encode()
    if hashlib.sha256(content).hexdigest() != wanted:  # another NumPy draws other numbers
        return None
    return pd.read_csv(io.BytesIO(content), index_col="id")


def assign(
    roster: str | Path,
    folder: Path,
    key_path: Path | None = None,
    encoding: str | None = None,
    id_column: str | None = None,
    topic: str | None = None,
    data: DataFile | None = None,
) -> Assigned:
    """Write what each student on the roster lacks. Nothing that exists is ever replaced."""
    students = read_roster(roster, encoding, id_column)
    key_path = key_path or folder / DEFAULT_NAME
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder to write to.")
    for student in students:
        if key_path.resolve().is_relative_to((folder / student).resolve()):
            raise InputError(f"The key would be in the folder of '{student}', who could read it.")
        if (folder / student).is_file():
            raise InputError(f"The id '{student}' is already the name of a file in {folder}.")
    # A full disk may have left it empty.
    has_key = key_path.exists() and key_path.stat().st_size > 0
    if not has_key and any(ANY_DATA.fullmatch(path.name) for path in folder.glob("*/*.csv")):
        raise InputError(
            f"{folder} already holds an assignment, but there is no key at {key_path}. Name its "
            "key with --key, or choose another folder."
        )
    if has_key:
        key, notes = _continued(key_path, topic, data)
    else:
        topic = topic or DEFAULT_TOPIC
        pool, notes = chosen_pool(data, topic) if data else (None, [])
        key = create_key(key_path, topic, folder.resolve().name, pool)
    students = with_known_ids(students, key.details)
    _check_belongs(key, students, folder)
    if absent := len(key.students.keys() - students):
        notes.append(
            f"The list lacks {absent:,} of the key's {counted(len(key.students), 'student')}. "
            "They stay in the key and the gradebook."
        )
    result = Assigned(key_path, [], [], notes)
    for student in tracked(students, "Writing assignments"):
        wrote = _provide(key, student, students[student], folder / student)
        (result.written if wrote else result.unchanged).append(student)
    return result


def _continued(path: Path, topic: str | None, data: DataFile | None) -> tuple[Key, list[str]]:
    key = open_key(path)
    if topic not in (None, key.topic_name):
        raise InputError(
            f"{path} is the key of an assignment on {key.topic_name}. For one on {topic}, "
            "choose another folder and another key."
        )
    if data and not key.pool:
        raise InputError(
            f"{path} is the key of an assignment on simulated data. For one on "
            f"{data.path.name}, choose another folder and another key."
        )
    return key, [compared_with_copy(data, key.pool)] if key.pool else []


def _check_belongs(key: Key, students: dict[str, dict[str, str]], folder: Path) -> None:
    spelling = {folded(student): student for student in key.students}
    if respelt := [s for s in students if spelling.get(folded(s), s) != s]:
        known = quoted(spelling[folded(student)] for student in respelt)
        raise InputError(
            f"The roster has {quoted(respelt)}, but the key has {known}. Use one spelling."
        )
    if key.students and len(students) > MOST_LATE and key.students.keys().isdisjoint(students):
        raise InputError(
            f"None of these {len(students):,} students is among the {len(key.students):,} in "
            f"{key.path}, so nothing was written. For another class, choose another folder and "
            "key. If it is this class under other ids, name the earlier column with ",
            Option("id"),
            ". To add them all to this assignment, give a list that has the earlier students too.",
        )
    for student in students:
        own = files_of(key, folder / student).data
        if not own.exists():
            foreign = [path for path in own.parent.glob("*.csv") if ANY_DATA.fullmatch(path.name)]
        elif student in key.students:
            continue
        else:
            drawn = key.topic.make_case(key.generator(student)).csv.encode()
            foreign = [] if own.read_bytes() == drawn else [own]
        if foreign:
            raise InputError(f"{foreign[0]} was not made with this key. Choose another folder.")


def _provide(key: Key, student: str, details: dict[str, str], place: Path) -> bool:
    record = key.students.get(student)
    files = files_of(key, place)
    texts = {}
    if record is None or not files.data.exists():
        case = key.topic.make_case(key.generator(student))
        digest = hashlib.sha256(case.csv.encode()).hexdigest()
        if record is None:
            key.add(
                {"id": student, "details": details, "sha256": digest, "expected": case.expected}
            )
        elif record["sha256"] != digest:
            raise InputError(
                f"This version of pcafa or NumPy would give '{student}' other data than before. "
                f"Restore {files.data} from a copy. Grading is not affected."
            )
        texts[files.data] = case.csv
    if record is not None and record["details"] != details:
        key.add({"id": student, "details": details})
    texts[files.notebook] = json.dumps(_notebook(key, student, files), indent=1)
    place.mkdir(parents=True, exist_ok=True)
    lacking = {path: text_writer(text) for path, text in texts.items() if not path.exists()}
    write_all(lacking)
    return bool(lacking)


def _notebook(key: Key, student: str, files: Files) -> dict[str, Any]:
    topic = key.topic
    answers_file = file_name(student, files.assignment)
    cells = [
        (
            "markdown",
            f"# Assignment: {topic.title}\n\nThis notebook is for `{student}`. The file "
            f"`{files.data.name}` holds {topic.data}. Nobody else has the same file, so another "
            "student's answers will not fit it.\n\n"
            f"Replace each `None` by your answer. {topic.instructions}\n\nThen run the whole "
            f"notebook, and hand in `{answers_file}`.",
        ),
        (
            "code",
            f"{INSTALL}import numpy as np\nimport pandas as pd\n\nimport pcafa\n\n"
            f'data = pd.read_csv("{files.data.name}", index_col="id")\n{topic.setup}\ndata.head()',
        ),
    ]
    if key.pool and (
        wording := key.pool.wording
    ):  # as code, in which the teacher's words can only be text
        cells.append(("code", f"wording = {pformat(wording, sort_dicts=False, width=200)}"))
    cells += topic.cells(key.students[student]["expected"])
    cells += [
        (
            "markdown",
            f"## Interpretation (marked by your teacher)\n\nIn about 150 words: {topic.essay}",
        ),
        ("code", 'answers["interpretation"] = """\n\n"""'),
        ("markdown", "## Hand in\n\nRun this cell last. It writes your answers file."),
        ("code", f"pcafa.save_answers({student!r}, {files.assignment!r}, answers)"),
    ]
    unexecuted: dict[str, dict[str, Any]] = {
        "code": {"execution_count": None, "outputs": []},
        "markdown": {},
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": [
            {
                "cell_type": kind,
                "id": f"cell-{i}",
                "metadata": {},
                "source": source,
                **unexecuted[kind],
            }
            for i, (kind, source) in enumerate(cells)
        ],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
