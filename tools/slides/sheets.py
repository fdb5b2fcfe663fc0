"""Contact sheets, for looking over a deck. They need LibreOffice Impress and Poppler."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tools.slides.content import DeckError

ACROSS, DOWN = 2, 3
WIDTH, HEIGHT = 800, 450  # of a slide, in pixels
BORDER = 8


def _write_sheet(slides: list[Path], target: Path) -> None:
    step_x, step_y = WIDTH + BORDER, HEIGHT + BORDER
    rows = -(-len(slides) // ACROSS)
    sheet = Image.new("RGB", (ACROSS * step_x + BORDER, rows * step_y + BORDER), "grey")
    for count, slide in enumerate(slides):
        row, column = divmod(count, ACROSS)
        with Image.open(slide) as picture:
            sheet.paste(picture, (BORDER + column * step_x, BORDER + row * step_y))
    sheet.save(target)


def write_sheets(deck: Path) -> list[Path]:
    """Beside the deck, as NAME-1.png and so on."""
    if not (shutil.which("soffice") and shutil.which("pdftoppm")):
        raise DeckError("sheets need soffice, from LibreOffice, and pdftoppm, from Poppler")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        # With a profile of its own, it does not hand the work to a LibreOffice that is running.
        profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
        convert = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", name]
        subprocess.run([*convert, deck.resolve()], check=True, capture_output=True)
        pdf = scratch / f"{deck.stem}.pdf"
        if not pdf.exists():
            raise DeckError(f"LibreOffice could not open {deck}. Is Impress installed?")
        size = ["-scale-to", str(WIDTH)]
        subprocess.run(["pdftoppm", "-png", *size, pdf, scratch / "slide"], check=True)

        for old in deck.parent.glob(f"{deck.stem}-[0-9].png"):
            old.unlink()
        sheets = []
        slides = sorted(scratch.glob("*.png"))
        for count, first in enumerate(range(0, len(slides), ACROSS * DOWN), start=1):
            sheets.append(deck.with_name(f"{deck.stem}-{count}.png"))
            _write_sheet(slides[first : first + ACROSS * DOWN], sheets[-1])
    return sheets
