"""The Sphinx extension that gives each equation a number, and equations and exercises a link."""

from collections.abc import Iterator
from html import escape
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx_exercise.nodes import exercise_enumerable_node

APPENDICES = {"book/linear-algebra": "A", "book/errata": "E", "book/project": "P"}


def pages_in(doctree: nodes.document, docname: str) -> Iterator[tuple[str, nodes.Element]]:
    """The page, or each of those in the single page from which the PDF is printed."""
    parts = list(doctree.findall(addnodes.start_of_file))
    if not parts:
        yield docname, doctree
    for part in parts:
        yield part["docname"], part


def chapter_number(env: BuildEnvironment, page: str) -> str:
    """Such as "3" or "A". It is empty for a page that has none."""
    numbers = env.toc_secnumbers.get(page, {}).get("", ())
    return APPENDICES.get(page) or ".".join(map(str, numbers))


def number_of(env: BuildEnvironment, page: str, kind: str, node: nodes.Element) -> str:
    """The number that Sphinx has given to a figure or an exercise."""
    return ".".join(map(str, env.toc_fignumbers[page][kind][node["ids"][0]]))


def letter_the_appendices(_: Sphinx, env: BuildEnvironment) -> list[str]:
    """Sphinx counts the figures of all unnumbered pages together."""
    for page, letter in APPENDICES.items():
        numbered: dict[str, dict[str, Any]] = env.toc_fignumbers.get(page, {})
        for figures in numbered.values():
            for number, name in enumerate(figures, start=1):
                figures[name] = (letter, number)
    return []


def _link(anchor: str, css_class: str, name: str, shown: str) -> nodes.raw:
    html = (
        f'<a class="{css_class}" href="#{escape(anchor)}" title="Link to {name}" '
        f'aria-label="Link to {name}">{shown}</a>'
    )
    return nodes.raw("", html, format="html")


def number_equations(env: BuildEnvironment, page: str, tree: nodes.Element) -> None:
    chapter = chapter_number(env, page)
    for count, equation in enumerate(list(tree.findall(nodes.math_block)), start=1):
        number = f"{chapter}.{count}".lstrip(".")
        anchor = nodes.make_id(f"equation-{number}")
        frame = nodes.container(classes=["equation"], ids=[anchor], is_div=True, equation=number)
        equation.parent.replace(equation, frame)
        frame += [equation, _link(anchor, "equation-number", f"equation {number}", f"({number})")]


def link_exercises(env: BuildEnvironment, page: str, tree: nodes.Element) -> None:
    """The link holds the exercise's name, which stays when its number changes."""
    for exercise in tree.findall(exercise_enumerable_node):
        name = f"exercise {number_of(env, page, 'exercise', exercise)}"
        exercise[0] += _link(exercise["ids"][0], "exercise-link", name, "Link")


def number_page(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for page, tree in pages_in(doctree, docname):
        number_equations(app.env, page, tree)
        if app.builder.name == "html":
            link_exercises(app.env, page, tree)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("env-get-updated", letter_the_appendices, priority=600)  # after Sphinx's numbers
    app.connect("doctree-resolved", number_page, priority=300)  # before the search reads them
    return {"parallel_read_safe": True}
