"""The Sphinx extension that sets each question at the end of its section.

An option is a fold that holds its explanation, so it answers with no script. On paper the folds
stay shut, and the explanations come at the end of the chapter.
"""

import re
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from pcafa.quiz.bank import LETTERS, BankQuestion, Drawn, chapter_files, questions_of
from pcafa.quiz.markup import stem_html
from pcafa.quiz.setting import PUBLIC_VARIANTS
from tools.site.numbering import pages_in


def _verdict(drawn: Drawn, place: int) -> str:
    word = "Right" if place == drawn.right else "No"
    return f"<strong>{word}.</strong> {escape(drawn.options[place].why)}"


def _draw_html(question: BankQuestion, variant: int, site: Path) -> str:
    drawn = question.draw(variant=variant)
    picture = f"_images/question-{question.label}-{variant}.png"
    if drawn.picture:
        (site / picture).parent.mkdir(exist_ok=True)
        (site / picture).write_bytes(drawn.picture.png())
    stem = stem_html(drawn, f"../{picture}")
    # The frame lets a wide table scroll by itself.
    stem = stem.replace("<table>", '<div class="pst-scrollable-table-container"><table>')
    stem = stem.replace("</table>", "</table></div>")
    options = "".join(
        f'<li><details class="{"right" if place == drawn.right else "wrong"}">'
        f'<summary><span class="letter">{LETTERS[place]}</span> {escape(option.text)}</summary>'
        f"<p>{_verdict(drawn, place)}</p></details></li>"
        for place, option in enumerate(drawn.options)
    )
    hidden = " hidden" if variant else ""
    return f'<div class="draw"{hidden}>{stem}<ul class="options">{options}</ul></div>'


def _question_html(question: BankQuestion, site: Path, draws: int) -> str:
    anchor = nodes.make_id(f"question-{question.label}")
    variants = range(draws if question.is_template else 1)
    return (
        f'<div class="question" id="{anchor}" role="group" aria-label="Question {question.label}">'
        f'<p class="question-title">Question {question.label}</p>'
        f"{''.join(_draw_html(question, variant, site) for variant in variants)}</div>"
    )


def _answers_html(questions: list[BankQuestion]) -> str:
    parts = []
    for question in questions:
        drawn = question.draw()
        reasons = (
            f"({LETTERS[place]}) {_verdict(drawn, place)}" for place in range(len(drawn.options))
        )
        parts.append(f"<p><strong>{question.label}.</strong> {' '.join(reasons)}</p>")
    title = '<p class="question-title">Answers to the questions</p>'
    return f'<div class="question-answers">{title}{"".join(parts)}</div>'


def add_questions(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    chapters = {f"book/{path.stem}": number for number, path in chapter_files().items()}
    draws = PUBLIC_VARIANTS if app.builder.name == "html" else 1
    for page, tree in pages_in(doctree, docname):
        if page not in chapters:
            continue
        whole = next(tree.findall(nodes.section))
        text = Path(app.env.doc2path(page)).read_text("utf-8")
        headings = re.findall("^## (.+)", text, re.MULTILINE)
        parts = [part for part in whole.children if isinstance(part, nodes.section)]
        sections = dict(zip(headings, parts, strict=True))
        questions = questions_of(chapters[page])
        for question in questions:
            html = _question_html(question, Path(app.outdir), draws)
            sections[question.section] += nodes.raw("", html, format="html")
        whole += nodes.raw("", _answers_html(questions), format="html")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("questions.css")
    app.add_js_file("questions.js", loading_method="defer")
    app.connect("doctree-resolved", add_questions)
    return {"parallel_read_safe": True}
