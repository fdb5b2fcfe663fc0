"""The teacher's private key file.

It is JSON Lines: a heading with the format, its version, a topic, a title, a secret and any table
of the teacher's own, and then one line for each student. Lines are only ever added. Each holds that
student's answers, so grading never depends on drawing the same random numbers again.
"""

import hashlib
import hmac
import json
import re
import secrets
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pcafa.course.cases import Topic
from pcafa.course.topics import TOPICS
from pcafa.course.topics.own import OWN_TOPICS
from pcafa.course.topics.own.pool import Pool
from pcafa.output.writing import naming, write_all
from pcafa.support.errors import InputError

FORMAT = "pcafa-key"
VERSION = 4
DEFAULT_NAME = "key.jsonl"


@dataclass
class Key:
    path: Path
    secret: str
    topic_name: str
    title: str  # empty before version 3
    students: dict[str, dict[str, Any]]
    pool: Pool | None = None  # the teacher's own table, so that their file is never needed again

    def _digest(self, purpose: str) -> str:
        return hmac.new(self.secret.encode(), purpose.encode(), hashlib.sha256).hexdigest()

    @cached_property
    def topic(self) -> Topic:
        return (
            OWN_TOPICS[self.topic_name].topic(self.pool) if self.pool else TOPICS[self.topic_name]
        )

    @property
    def details(self) -> dict[str, dict[str, str]]:
        """Each student's row of the class list."""
        return {student: record["details"] for student, record in self.students.items()}

    @property
    def code(self) -> str:
        """Public, since the secret cannot be recovered from it."""
        return self._digest("assignment")[:12]

    @property
    def assignment(self) -> str:
        """The name on its files. The code tells apart two assignments that have one title."""
        # An underscore could make a name look like one that Canvas gives to an upload.
        words = re.findall(r"[^\W_]+", self.title[:30]) or [self.topic_name]
        return "-".join([*words, self.code[:6]])

    def owns(self, assignment: str) -> bool:
        """Notebooks from before version 3 give the code alone."""
        return assignment in (self.assignment, self.code)

    def generator(self, student: str) -> np.random.Generator:
        return np.random.default_rng(int(self._digest(f"student {student}"), 16))

    def add(self, record: dict[str, Any]) -> None:
        """A later line for the same student updates the fields that it has."""
        with naming(self.path), self.path.open("a", encoding="utf-8", newline="\n") as file:
            # The newline comes first, so that a line cut short by a crash spoils no other.
            file.write("\n" + json.dumps(record))
        self.students.setdefault(record["id"], {}).update(record)


def create_key(path: Path, topic: str, title: str, pool: Pool | None = None) -> Key:
    secret = secrets.token_hex(32)
    path.parent.mkdir(parents=True, exist_ok=True)
    heading = {
        "format": FORMAT,
        "version": VERSION,
        "topic": topic,
        "title": title,
        "secret": secret,
        "table": asdict(pool) if pool else None,
    }

    def write(draft: Path) -> None:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(heading), encoding="utf-8")

    write_all({path: write})
    return Key(path, secret, topic, title, {}, pool)


def open_key(path: Path) -> Key:
    if not path.is_file():
        raise InputError(f"There is no key at {path}. Say where it is with --key.")
    first, *lines = path.read_bytes().splitlines() or [b""]
    heading = _record(first)
    if heading.get("format") != FORMAT or not isinstance(heading.get("secret"), str):
        raise InputError(f"{path} is not a pcafa key. It was left as it is.")
    if heading.get("version") not in range(1, VERSION + 1):
        raise InputError(f"{path} has format version {heading.get('version')}. Upgrade pcafa.")
    topic = "components" if heading["version"] == 1 else str(heading.get("topic"))
    try:
        pool = Pool(**heading["table"]) if heading.get("table") else None
    except TypeError:
        raise InputError(f"The table in {path} is damaged. Restore the key from a copy.") from None
    if topic not in (OWN_TOPICS if pool else TOPICS):
        raise InputError(f"{path} is for the topic '{topic}', which is not known. Upgrade pcafa.")
    key = Key(path, heading["secret"], topic, str(heading.get("title", "")), {}, pool)
    for record in map(_record, lines):
        # A damaged line is passed over: `assign` makes it again from the secret.
        if "expected" in record or record.get("id") in key.students:
            key.students.setdefault(record["id"], {}).update(record)
    return key


def _record(line: bytes) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except ValueError:
        return {}
    return record if isinstance(record, dict) else {}
