"""Finding the answers files, and deciding whose each one is."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pcafa.course.handing.platforms import Uploader, students_called, uploader
from pcafa.course.handing.roster import folded
from pcafa.course.handing.uploads import START, Upload, uploads
from pcafa.course.key import Key
from pcafa.course.submissions import Submission, check_size, file_name, parse_submission
from pcafa.support.errors import InputError

COPY = re.compile(r"( ?\(\d+\)|-\d+)$")  # what a browser or a platform adds to a repeated name


class Handed(NamedTuple):
    """A file, and either what it holds or why it could not be read.

    Of several files from one student, the one of highest `rank` is marked.
    """

    name: str
    content: Submission | str
    rank: tuple[bool, float, bool]
    uploader: Uploader | None
    source: Path

    @property
    def time(self) -> float:
        return self.rank[1]


class Collected(NamedTuple):
    """Each student's own files; those whose id and place disagree, by place; and all the rest."""

    own: dict[str, list[Handed]]
    misplaced: dict[str, list[Handed]]
    unknown: list[Handed]


def _each_once(key: Key, sources: Sequence[Path]) -> Iterator[tuple[Path, Upload]]:
    """One source may be named twice, or lie within another."""
    for source in {source.resolve(): source for source in sources}.values():
        for upload in uploads(source, leaving=[key.path, *sources]):
            yield source, upload


def collect(key: Key, home: Path, submissions: Sequence[Path]) -> Collected:
    """`home` holds the students' folders. Each of the `submissions` is a folder or a zip file."""
    known = {folded(student): student for student in key.students}
    named = known | {
        folded(Path(file_name(student, assignment)).stem): student
        for student in key.students
        for assignment in (key.assignment, key.code)
    }
    details = key.details
    found = Collected(defaultdict(list), defaultdict(list), [])
    sources = [home, *submissions] if home.exists() or not submissions else submissions
    for source, upload in _each_once(key, sources):
        path = upload.path
        sender = uploader(path)
        content = _content(upload)
        is_loose_notebook = upload.is_notebook and len(path.parts) == 1
        is_meant = sender or is_loose_notebook or may_hold_answers(path.name)
        if isinstance(content, str) and not is_meant:
            continue
        folder = next((known[f] for f in map(folded, path.parts[-2::-1]) if f in known), None)
        by_name = named.get(folded(path.stem))
        rank = (folder is not None, upload.time, by_name is not None)
        name = f"{source.name}/{path}" if len(submissions) > 1 else str(path)
        file = Handed(name, content, rank, sender, source)
        if isinstance(content, Submission):
            author = known.get(folded(content.student))
        else:
            stem = COPY.sub("", Path(sender.file).stem if sender else path.stem)
            author = known.get(folded(_id_near_start(upload))) or by_name or named.get(folded(stem))
        senders = students_called(sender, details) if sender else []
        place = author if author in senders else next(iter(senders), folder or by_name)
        # Another assignment may have had other ids, so its file goes by its place too.
        if isinstance(content, str) or not key.owns(content.assignment):
            is_ambiguous = len(senders) > 1 and author not in senders  # they share a name
            author = place = None if is_ambiguous else place or author
        if place and author != place:
            found.misplaced[place].append(file)
        elif author:
            found.own[author].append(file)
        else:
            found.unknown.append(file)
    return found


def is_disputed(files: list[Handed]) -> bool:
    """Whether several people sent them. Moodle numbers a student afresh in each activity."""
    senders = {(f.source, f.uploader.number, f.uploader.name) for f in files if f.uploader}
    sources, numbers, names = ({sender[part] for sender in senders} for part in range(3))
    return len(numbers) > 1 and (len(names) > 1 or len(senders) > len(sources))


def _content(upload: Upload) -> Submission | str:
    if upload.is_notebook:
        return "it is a notebook, and not the answers file that the notebook's last cell writes"
    if upload.path.suffix.lower() == ".zip":
        return "it is a zip file, and must be unpacked"
    try:
        check_size(upload.size)
        return parse_submission(upload.read(upload.size))
    except InputError as error:
        return str(error) if may_hold_answers(upload.path.name) else "it is not an answers file"


def _id_near_start(upload: Upload) -> str:
    """A notebook has it there, and so has an answers file that was cut short."""
    with suppress(ValueError):
        start = upload.read(START)
        if found := re.search(rb'"pcafa-answers",.*?"id": (".*?")', start, re.DOTALL):
            return str(json.loads(found[1]))
        if found := re.search(rb"This notebook is for `(.*?)`", start):
            return str(json.loads(b'"' + found[1] + b'"'))
    return ""


def may_hold_answers(name: str) -> bool:
    return ".json" in name.lower() or name.lower().endswith(".zip")
