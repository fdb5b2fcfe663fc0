"""Print the single-page book with Chromium: python -m tools.site.pdf SINGLEHTML_FOLDER OUTPUT"""

import os
import re
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

FIRST_PAGE = "book/welcome.html"
FOOTER = (
    '<div style="width:100%;text-align:center;font-size:9px">Principal Components and Factor '
    'Analysis · Text CC BY 4.0, code MIT · <span class="pageNumber"></span></div>'
)


def chromium() -> str | None:
    """The browser named by CHROMIUM, or the first that is on the PATH."""
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def printable_page(folder: Path) -> Path:
    """Sphinx writes the page under book/, but its paths as if it lay at the top."""
    text = (folder / FIRST_PAGE).read_text(encoding="utf-8")
    page = folder / "print.html"
    text = re.sub(r'href="\.\./downloads/[^"]*"', "", text)  # a PDF has no files beside it
    page.write_text(text.replace(f'href="{FIRST_PAGE}#', 'href="#'), encoding="utf-8")
    return page


def print_book(source: Path, output: Path) -> None:
    if (browser := chromium()) is None:
        raise SystemExit("Printing needs Chromium or Chrome on the PATH, or in CHROMIUM.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.set_default_timeout(300_000)
        page.goto(source.resolve().as_uri())
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready)")
        margins = {"top": "16mm", "bottom": "18mm", "left": "18mm", "right": "18mm"}
        page.pdf(
            path=output,
            format="A4",
            scale=0.8,
            margin=margins,  # type: ignore[arg-type]
            print_background=True,
            display_header_footer=True,
            header_template="<span></span>",
            footer_template=FOOTER,
            outline=True,
            tagged=True,
        )
    print(f"Wrote {output}")


if __name__ == "__main__":
    print_book(printable_page(Path(sys.argv[1])), Path(sys.argv[2]))
