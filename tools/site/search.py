"""The Sphinx extension that writes the book's passages for `search.js`.

Sphinx's own search knows only pages, and fetches them for its excerpts, which file:// forbids.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from tools.site.finding import terms

CITED = re.compile(r"\b([a-z]+)((?:19|20)\d\d)\b")
EXPLAINED_AT = re.compile(r"\]\(([\w-]+)\.md#([\w-]+)\)")


def number_paragraphs(app: Sphinx, doctree: nodes.document) -> None:
    """So that a result can open at its passage."""
    for number, paragraph in enumerate(doctree.findall(nodes.paragraph)):
        if isinstance(paragraph.parent, nodes.section) and not paragraph["ids"]:
            paragraph["ids"].append(f"p{number}-{Path(app.env.docname).name[:4]}")


def _words(node: nodes.Node) -> str:
    def is_shown(text: nodes.Text) -> bool:
        return not isinstance(
            text.parent, nodes.raw | nodes.literal_block | nodes.math_block | nodes.comment
        )

    parts = (
        "…"
        if isinstance(t.parent, nodes.math) and "\\" in t
        else t.astext() + " " * isinstance(t.parent, nodes.term | nodes.title)
        for t in filter(is_shown, node.findall(nodes.Text))
    )
    words = " ".join("".join(parts).split())
    return CITED.sub(lambda key: f"{key[1].capitalize()} ({key[2]})", words)


def _passages(section: nodes.section) -> Iterator[tuple[str, str]]:
    """Each paragraph's anchor and words. One without an anchor takes the nearest above it."""
    anchor = section["ids"][0]
    for child in section.children[1:]:
        if isinstance(child, nodes.Element) and not isinstance(child, nodes.section):
            for part in child.findall(nodes.Element):
                if isinstance(
                    part, nodes.paragraph | nodes.term | nodes.caption | addnodes.desc_signature
                ):
                    anchor = next(iter(part["ids"]), anchor)
                    yield anchor, _words(part.parent if isinstance(part, nodes.term) else part)


def write_passages(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    sections, places = list[dict[str, object]](), {}
    for page in sorted(app.env.found_docs - {"book/bibliography"}):
        title = app.env.titles[page].astext()
        for section in app.env.get_doctree(page).findall(nodes.section):
            if not isinstance(section.parent, nodes.section | nodes.document):
                continue  # the body of an exercise
            heading = _words(section[0])
            places[Path(page).name, section.get("slug")] = len(sections)
            sections.append(
                {
                    "page": page,
                    "title": title,
                    "heading": heading,
                    "anchor": section["ids"][0],
                    "passages": list(_passages(section)),
                }
            )
    explained = {
        term: places[found[1], found[2]]
        for term, definition in terms().items()
        if (found := EXPLAINED_AT.search(definition))
    }
    data = json.dumps({"sections": sections, "explained": explained}, ensure_ascii=False)
    Path(app.outdir, "_static", "passages.js").write_text(f"const BOOK = {data};", "utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", number_paragraphs)
    app.connect("build-finished", write_passages)
    return {"parallel_read_safe": True}
