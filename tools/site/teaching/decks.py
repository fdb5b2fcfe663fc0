"""The Sphinx extension that writes the slides, and links to them with {slides}`TEXT <FILE>`."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import ReferenceRole

from tools.site.pages import download_link
from tools.slides.build import write_decks


class SlidesLink(ReferenceRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.raw("", download_link(self.target, self.title), format="html")], []


def write_slides(app: Sphinx) -> None:
    if app.builder.name == "html":
        write_decks(Path(app.outdir, "downloads"))


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_role("slides", SlidesLink())
    app.connect("builder-inited", write_slides)
    return {"parallel_read_safe": True}
