"""Finding the answers files, and deciding whose each one is."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pcafa.course.key import Key
from pcafa.course.platforms import students_called, uploader
from pcafa.course.roster import folded
from pcafa.course.submissions import Submission, file_name, read_submission
from pcafa.support.errors import InputError

COPY = re.compile(r"( ?\(\d+\)|-\d+)$")  # what a browser or a platform adds to a repeated name


class Handed(NamedTuple):
    """A file, and either what it holds or why it could not be read.

    Of several files from one student, the one of highest `rank` is marked.
    """

    name: str
    content: Submission | str
    rank: tuple[bool, float, bool]
    uploader: tuple[str, str] | None

    @property
    def time(self) -> float:
        return self.rank[1]


class Collected(NamedTuple):
    """Each student's own files; those whose id and place disagree, by place; and all the rest."""

    own: dict[str, list[Handed]]
    misplaced: dict[str, list[Handed]]
    unknown: list[Handed]


def collect(key: Key, source: Path) -> Collected:
    known = {folded(student): student for student in key.students}
    named = known | {
        folded(Path(file_name(student, assignment)).stem): student
        for student in key.students
        for assignment in (key.assignment, key.code)
    }
    details = key.details
    found = Collected(defaultdict(list), defaultdict(list), [])
    for path in sorted(source.rglob("*")):
        if not _could_be_answers(path, source) or path.samefile(key.path):
            continue
        relative = path.relative_to(source)
        sender = uploader(relative)
        try:
            content: Submission | str = read_submission(path)
        except (InputError, OSError) as error:
            if not _claims_to_be_answers(path, is_upload=bool(sender) or path.parent == source):
                continue
            content = str(error)
        folder = next((known[f] for f in map(folded, relative.parts[-2::-1]) if f in known), None)
        by_name = named.get(folded(path.stem))
        rank = (folder is not None, path.stat().st_mtime, by_name is not None)
        file = Handed(relative.as_posix(), content, rank, sender)
        author = known.get(folded(content.student)) if isinstance(content, Submission) else None
        senders = students_called(*sender, details) if sender else []
        place = author if author in senders else next(iter(senders), folder or by_name)
        if not isinstance(content, Submission):
            copy_of = named.get(folded(COPY.sub("", path.stem)))
            author = place = place or known.get(folded(_id_in_damaged(path))) or copy_of
        if place and author != place:
            found.misplaced[place].append(file)
        elif author:
            found.own[author].append(file)
        else:
            found.unknown.append(file)
    return found


def _id_in_damaged(path: Path) -> str:
    """It comes near the start, so a file that was cut short may still have it."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        if found := re.search(rb'"pcafa-answers",.*?"id": (".*?")', file.read(1000), re.DOTALL):
            return str(json.loads(found[1]))
    return ""


def _could_be_answers(path: Path, source: Path) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(source).parts)
    return path.is_file() and not is_hidden


def _claims_to_be_answers(path: Path, *, is_upload: bool) -> bool:
    """An unreadable file is worth a word if a student may have meant to hand it in."""
    is_wrong_kind = path.suffix.lower() == ".zip" or (is_upload and path.suffix.lower() == ".ipynb")
    return ".json" in path.name.lower() or is_wrong_kind
