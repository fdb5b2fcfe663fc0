"""The small answers file that a student hands in. It is JSON, and nothing in it is ever run."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from pcafa.course.answers import MOST_VALUES, Encoded, encode
from pcafa.output.writing import text_writer, write_all
from pcafa.support.errors import InputError

FORMAT = "pcafa-answers"
VERSION = 1
MOST_BYTES = 2**20


@dataclass(frozen=True)
class Submission:
    student: str
    assignment: str
    answers: dict[str, Encoded]


def file_name(student: str, assignment: str) -> str:
    """A notebook that names its assignment by a bare code has told the student the shorter name."""
    if re.fullmatch("[0-9a-f]{12}", assignment):
        return f"answers-{student}.json"
    return f"{assignment}-answers-{student}.json"


def save_answers(student: str, assignment: str, answers: dict[str, object]) -> None:
    """Write the file that is handed in for an assignment. The notebook's last cell calls this.

    It is `ASSIGNMENT-answers-STUDENT.json`, in the current folder. An answer that was saved before
    is replaced only by a new one, and never by a blank.
    """
    path = Path(file_name(Path(student).name, Path(assignment).name))
    given = {name: encode(answer) for name, answer in answers.items()}
    kept = _filling_blanks(given, _saved_before(path, student, assignment))
    content = {"format": FORMAT, "version": VERSION, "id": student, "assignment": assignment}
    write_all({path: text_writer(json.dumps(content | {"answers": given | kept}, indent=1))})
    print(f"Wrote {path}. Hand in that file.")
    for name, answer in (dict.fromkeys(kept) | given).items():
        problem = answer.get("problem", "") if answer else ""
        if name in kept:
            print(f"  {name}: kept from the last time that you saved. {problem}".rstrip())
        elif not _is_usable(answer):
            print(f"  {name}: {problem or 'no answer yet'}")
        elif _looks_rounded(answer):
            print(f"  {name}: this looks rounded. If so, give three decimals and save again.")


def _looks_rounded(answer: Encoded) -> bool:
    values = np.array((answer or {}).get("values", 0))
    is_count = np.all(values % 1 == 0)
    return not is_count and np.allclose(values, values.clip(-1e9, 1e9).round(2), rtol=0, atol=1e-12)


def _is_usable(answer: Encoded) -> bool:
    return answer is not None and "problem" not in answer


def _filling_blanks(answers: dict[str, Encoded], others: dict[str, Encoded]) -> dict[str, Encoded]:
    """The usable ones of `others`, for the questions to which `answers` has no usable one."""
    return {
        name: other
        for name, other in others.items()
        if _is_usable(other) and not _is_usable(answers.get(name))
    }


def merged(saves: list[Submission]) -> Submission:
    """The first, with each answer that it lacks taken from the next that has one."""
    answers = dict(saves[0].answers)
    for other in saves[1:]:
        answers |= _filling_blanks(answers, other.answers)
    return replace(saves[0], answers=answers)


def _saved_before(path: Path, student: str, assignment: str) -> dict[str, Encoded]:
    """A file that is not an earlier save of this work is moved aside, and not overwritten."""
    if not path.exists():
        return {}
    with suppress(InputError):
        check_size(path.stat().st_size)
        saved = parse_submission(path.read_bytes())
        if (saved.student, saved.assignment) == (student, assignment):
            return saved.answers
    names = (path.with_suffix(f".old{number}") for number in count(1))
    aside = path.rename(next(name for name in names if not name.exists()))
    print(f"{path} was damaged, or for other work. It is now {aside}.")
    return {}


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError("it is far too large to be an answers file")


def parse_submission(text: bytes) -> Submission:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("it is not complete, valid JSON") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("it is not a pcafa answers file")
    if content.get("version") != VERSION:
        raise InputError("it has a format version that this pcafa does not know")
    student, assignment, answers = (content.get(k) for k in ("id", "assignment", "answers"))
    if not (isinstance(student, str) and isinstance(assignment, str) and isinstance(answers, dict)):
        raise InputError("its id, its assignment or its answers are missing")
    return Submission(student, assignment, {name: _checked(a) for name, a in answers.items()})


def _checked(answer: Any) -> Encoded:
    """An answer in the form that `encode` gives, whatever was done to the file."""
    if not isinstance(answer, dict):
        return None if answer is None else {"problem": "This answer could not be read."}
    if isinstance(answer.get("problem"), str):
        return {"problem": "This answer could not be saved, as the notebook's last cell said."}
    if isinstance(answer.get("text"), str):
        return {"text": answer["text"].encode(errors="replace").decode()}
    try:
        values = np.array(answer["values"], dtype=float)
        names = {axis: [str(name) for name in answer.get(axis, [])] for axis in ("rows", "columns")}
        usable = 0 < values.size <= MOST_VALUES and values.ndim <= 2 and np.isfinite(values).all()
    except (KeyError, TypeError, ValueError, OverflowError):
        usable = False
    if not usable:
        return {"problem": "This answer was not a number, a list or a table of numbers."}
    return {
        "values": values.tolist(),
        **{axis: n for axis, n in names.items() if n and values.ndim},
    }
