"""The Sphinx extension that links chapters with the glossary and the package's reference."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

import pcafa

BOOK = Path(__file__).parents[2] / "book"
# These words also have everyday senses, so they are linked only where the glossary points.
EVERYDAY = re.compile(
    "alignment|background|bias|complexity|contribution|exposure|factor|hedge|identified|item|key|"
    "leak|nested|orthogonal|paper|pattern|profile|rank|residual|scale|stress|structure|sweep|"
    "threshold|trace",
    re.IGNORECASE,
)
CALL = re.compile(r"\bpcafa\.(?:(?:plot|datasets|sklearn)\.)?\w+")


@cache
def terms() -> dict[str, str]:
    """Each term of the glossary, and its definition."""
    entries = re.findall(
        r"^((?:\w.*\n)+) {2}(.+)", (BOOK / "glossary.md").read_text("utf-8"), re.MULTILINE
    )
    return {term: definition for names, definition in entries for term in names.splitlines()}


@cache
def calls() -> dict[str, list[str]]:
    """Each chapter, and the public functions that it calls."""
    public = {f"pcafa.{name}" for name in pcafa.__all__ if callable(getattr(pcafa, name))}
    public |= {f"pcafa.plot.{name}" for name in pcafa.plot.__all__ if name != "style"}
    public |= {f"pcafa.datasets.{name}" for name in pcafa.datasets.__all__}
    public |= {"pcafa.sklearn.PCA", "pcafa.sklearn.FactorAnalysis"}
    return {
        f"book/{page.stem}": sorted(
            public & {*CALL.findall(page.read_text("utf-8"))} - {"pcafa.check"}
        )
        for page in sorted(BOOK.glob("[0-9]*.md"))
    }


def _link(page: str, domain: str, kind: str, target: str, shown: nodes.Node) -> pending_xref:
    return pending_xref(
        "",
        shown,
        refdoc=page,
        refdomain=domain,
        reftype=kind,
        reftarget=target,
        refwarn=True,
        refexplicit=True,
    )


def _pattern(term: str) -> str:
    spelt = re.escape(term).replace("'", "['\u2019]").replace(r"\ ", r"\s")
    return rf"(?<![\w-])(?{'' if term.isupper() else 'i'}:{spelt}s?)(?![\w-])"


def _is_prose(text: nodes.Text) -> bool:
    parent = (
        text.parent.parent
        if isinstance(text.parent, nodes.emphasis | nodes.strong)
        else text.parent
    )
    return isinstance(parent, nodes.paragraph) and isinstance(
        parent.parent, nodes.section | nodes.list_item
    )


def link_first_uses(page: str, doctree: nodes.document) -> None:
    left = [
        term
        for term in sorted(terms(), key=len, reverse=True)
        if not EVERYDAY.fullmatch(term) or Path(page).name in terms()[term]
    ]
    anywhere = re.compile("|".join(f"({_pattern(term)})" for term in left))
    linked = set()
    for text in list(filter(_is_prose, doctree.findall(nodes.Text))):
        parts: list[nodes.Node] = []
        done = 0
        for found in anywhere.finditer(text):
            if (term := left[(found.lastindex or 0) - 1]) not in linked:
                linked.add(term)
                shown = nodes.inline("", found[0], classes=["term"])
                parts += [
                    nodes.Text(text[done : found.start()]),
                    _link(page, "std", "term", term, shown),
                ]
                done = found.end()
        if parts:
            text.parent.replace(text, [*parts, nodes.Text(text[done:])])


def list_functions(page: str, doctree: nodes.document) -> None:
    summary = next(s for s in doctree.findall(nodes.section) if s[0].astext() == "Summary")
    line = nodes.paragraph(
        "", "The package's reference describes what this chapter calls: ", classes=["calls"]
    )
    for name in calls()[page]:
        line += _link(page, "py", "obj", name, nodes.literal("", name.removeprefix("pcafa.")))
        line += nodes.Text("." if name == calls()[page][-1] else ", ")
    summary += line


def link_chapter(app: Sphinx, doctree: nodes.document) -> None:
    if (page := app.env.docname) in calls():
        link_first_uses(page, doctree)
        list_functions(page, doctree)


def name_chapters(
    _: Sphinx, what: str, name: str, obj: object, options: object, lines: list[str]
) -> None:
    pages = [page for page in calls() if name in calls()[page]]
    if pages:
        links = ", ".join(f":doc:`{int(Path(page).name[:2])} </{page}>`" for page in pages)
        lines += ["", f"See it used in chapter{'s' * (len(pages) > 1)} {links}.", ""]


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-read", link_chapter)
    app.connect("autodoc-process-docstring", name_chapters)
    return {"parallel_read_safe": True}
