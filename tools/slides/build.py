"""Build the PowerPoint decks.

python -m tools.slides.build FOLDER [SOURCE ...] [--sheets]
"""

import argparse
import sys
import zipfile
from pathlib import Path

from tools.notebooks.markdown import BOOK
from tools.slides.content import DeckError
from tools.slides.powerpoint import presentation
from tools.slides.sheets import write_sheets
from tools.slides.source import read_deck

SLIDES = BOOK.parent / "slides"


def sources() -> list[Path]:
    return sorted(SLIDES.glob("*.yaml"))


def write_deck(source: Path, folder: Path) -> Path:
    file = presentation(read_deck(source))
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{source.stem}.pptx"
    file.save(str(target))
    return target


def write_decks(folder: Path) -> None:
    """Every chapter's deck, and slides.zip, which holds them all."""
    decks = [write_deck(source, folder) for source in sources()]
    with zipfile.ZipFile(folder / "slides.zip", "w") as archive:
        for deck in decks:
            archive.write(deck, deck.name)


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
