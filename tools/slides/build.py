"""Build the PowerPoint decks.

python -m tools.slides.build FOLDER [SOURCE ...] [--sheets]
"""

import argparse
import hashlib
import sys
import zipfile
from pathlib import Path

from tools.notebooks.markdown import BOOK
from tools.slides.content import DeckError
from tools.slides.powerpoint import presentation
from tools.slides.sheets import write_sheets
from tools.slides.source import read_deck

ROOT = BOOK.parent
SLIDES = ROOT / "slides"
ARCHIVE = "slides.zip"
INPUTS = (
    "book/[0-9]*.md",
    "notebooks/[0-9]*.ipynb",
    "questions/*.py",
    "pcafa/**/*.py",  # with which questions compute their answers
    "tools/slides/*.py",
    "tools/slides/xml/*",
    "_config.yml",
    "uv.lock",
)


def sources() -> list[Path]:
    return sorted(SLIDES.glob("*.yaml"))


def write_deck(source: Path, folder: Path) -> Path:
    file = presentation(read_deck(source))
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{source.stem}.pptx"
    file.save(str(target))
    return target


def _digest() -> bytes:
    """Of everything that a deck is made from."""
    digest = hashlib.sha256()
    made_from = [path for pattern in INPUTS for path in sorted(ROOT.glob(pattern))]
    for path in [*sources(), *made_from]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest().encode()


def _is_current(folder: Path, digest: bytes) -> bool:
    try:
        with zipfile.ZipFile(folder / ARCHIVE) as archive:
            is_whole = all((folder / name).exists() for name in archive.namelist())
            return is_whole and archive.comment == digest
    except (FileNotFoundError, zipfile.BadZipFile):
        return False


def write_decks(folder: Path) -> None:
    """Every chapter's deck, and slides.zip, which holds them all. Current ones are left alone."""
    digest = _digest()
    if _is_current(folder, digest):
        return
    decks = [write_deck(source, folder) for source in sources()]
    with zipfile.ZipFile(folder / ARCHIVE, "w") as archive:
        for deck in decks:
            archive.write(deck, deck.name)
        archive.comment = digest


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the PowerPoint decks.")
    parser.add_argument("folder", type=Path, help="where to write them")
    parser.add_argument("sources", nargs="*", type=Path, help="files of slides/ (default: all)")
    parser.add_argument("--sheets", action="store_true", help="also write contact sheets")
    arguments = parser.parse_intermixed_args()
    try:
        for source in arguments.sources or sources():
            deck = write_deck(source, arguments.folder)
            print(deck)
            if arguments.sheets:
                print(*write_sheets(deck), sep="\n")
    except DeckError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
