"""The files in a folder, or in a platform's zip file. Nothing is ever unpacked onto the disk."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pcafa.course.handing.platforms import uploader
from pcafa.course.submissions import MOST_BYTES
from pcafa.support.errors import InputError
from pcafa.support.messages import Option

MOST_FILES = 50_000
MOST_UNPACKED = 200 * 2**20
START = 2_000  # bytes, which are enough to tell whose a file is
IS_UTF8 = 0x800  # a flag on a member's name


class Upload(NamedTuple):
    """`read` gives so many bytes from the start. A later upload has a greater `time`."""

    path: PurePosixPath
    size: int
    time: float
    read: Callable[[int], bytes]

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    @property
    def worth_reading(self) -> int:
        return START if self.is_notebook or self.size > MOST_BYTES else self.size


def uploads(source: Path, leaving: Iterable[Path]) -> Iterator[Upload]:
    """All but the hidden files, and the files or folders within `source` that are in `leaving`."""
    if not source.exists():
        raise InputError(f"There is no folder or zip file {source}.")
    for upload in _in_folder(source, leaving) if source.is_dir() else _in_zip(source):
        parts = (part for part in upload.path.parts if part != "..")
        if not any(part.startswith((".", "__MACOSX")) for part in parts):
            yield upload


def _printable(name: str) -> PurePosixPath:
    """A student chooses the name, and the teacher's terminal shows it."""
    return PurePosixPath("".join(c if c.isprintable() else " " for c in name))


def _in_folder(folder: Path, leaving: Iterable[Path]) -> Iterator[Upload]:
    left = set(map(Path.resolve, leaving)) - {folder.resolve(), *folder.resolve().parents}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and left.isdisjoint([path.resolve(), *path.resolve().parents]):
            name = _printable(path.relative_to(folder).as_posix())
            yield Upload(name, path.stat().st_size, path.stat().st_mtime, partial(_read_file, path))


def _read_file(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror})") from None


def _in_zip(path: Path) -> Iterator[Upload]:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(
            f"{path} is not a folder or a whole zip file. If it is a download, download it again."
        ) from None
    with archive:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if len(members) > MOST_FILES:
            raise _too_much(f"{path} holds {len(members):,} files", f"{MOST_FILES:,}")
        found = [_member(archive, member) for member in members]
        if (size := sum(upload.worth_reading for upload in found)) > MOST_UNPACKED:
            raise _too_much(
                f"{path} would unpack to {size / 2**20:,.0f} MiB or more",
                f"{MOST_UNPACKED / 2**20:,.0f} MiB",
            )
        yield from sorted(found, key=lambda upload: upload.path)


def _too_much(fact: str, limit: str) -> InputError:
    return InputError(
        f"{fact}, and the limit is {limit}. If you trust it, unpack it yourself, and give the "
        "folder to ",
        Option("submissions"),
        ".",
    )


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Upload:
    name = member.filename
    if not member.flag_bits & IS_UTF8:
        with suppress(UnicodeError):  # many programs write UTF-8 and do not say so
            name = name.encode("cp437").decode()
    path = _printable(name.replace("\\", "/"))
    time = 0.0
    with suppress(ValueError, OSError):
        time = datetime(*member.date_time).timestamp()
    if (sender := uploader(path)) and sender.serial:  # Canvas dates its files as it zips them
        time = sender.serial
    return Upload(path, member.file_size, time, partial(_read_member, archive, member))


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    # With the other methods, zipfile sets no bound on what it unpacks at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is packed by an unusual method, and must be unpacked")
    try:
        with archive.open(member) as file:
            return file.read(size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise InputError("it is damaged or locked inside the zip file") from None
