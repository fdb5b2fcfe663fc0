"""A quiz for Moodle, as its XML, and for Canvas, as a QTI 1.2 package in Canvas's own dialect."""

import hashlib
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from pcafa.output.pages import render
from pcafa.output.writing import Writer, text_writer
from pcafa.quiz.markup import paragraph_html, stem_html
from pcafa.quiz.setting import Quiz, Slot, Variant

CELL = "padding: 0.2em 0.7em; border-bottom: 1px solid #999; text-align:"
STYLES = {  # a platform has no style sheet of ours
    "<table": "border-collapse: collapse; margin-bottom: 1em",
    '<th scope="col"': f"{CELL} right",
    '<th scope="row"': f"{CELL} left",
    "<td": f"{CELL} right",
    "<img": "max-width: 100%; height: auto",
}
# Marks that begin mathematics or a platform's own code, as in \(, $$, @@, {mlang} and [tex].
MAY_BEGIN_CODE = re.compile(r"[\\$@{]|\[(?=tex)")


@dataclass(frozen=True)
class PlatformOption:
    html: str
    feedback: str
    is_right: bool


@dataclass(frozen=True)
class PlatformItem:
    name: str  # by number alone, since a platform may show it
    html: str
    choices: list[PlatformOption]
    png: bytes
    png_name: str


def moodle_writer(quiz: Quiz) -> Writer:
    """A category for each template, and one for all the other questions."""
    categories: dict[str, list[PlatformItem]] = {}
    for slot in quiz.slots:
        question = slot.question
        name = "As in the book"
        if question.is_template:  # the zero keeps Moodle's list in the book's order
            name = f"{question.chapter:02}.{question.number} {question.section}"
        escaped = name.replace("/", "//")
        categories.setdefault(escaped, []).extend(_items(slot, "@@PLUGINFILE@@/"))
    return text_writer(render("moodle.xml", title=title_of(quiz), categories=categories))


def canvas_writer(quiz: Quiz) -> Writer:
    """One quiz, with a group for each template."""
    groups = [(slot.question, _items(slot, "$IMS-CC-FILEBASE$/pictures/")) for slot in quiz.slots]
    pictures = {
        f"pictures/{item.png_name}": item.png for _, items in groups for item in items if item.png
    }
    # An import replaces whatever has the same identifier, so no two quizzes may share one.
    ident = f"pcafa{quiz.code}"
    content = {"ident": ident, "title": title_of(quiz), "groups": groups, "pictures": pictures}
    texts = {
        "imsmanifest.xml": render("canvas-manifest.xml", **content),
        f"{ident}/{ident}.xml": render("canvas-questions.xml", **content),
        f"{ident}/assessment_meta.xml": render("canvas-settings.xml", **content),
    }

    def write(path: Path) -> None:
        with zipfile.ZipFile(path, "w") as package:
            for name, stored in (texts | pictures).items():
                # With no date, so that a seed gives the same bytes again.
                package.writestr(zipfile.ZipInfo(name), stored, zipfile.ZIP_DEFLATED)

    return write


def title_of(quiz: Quiz) -> str:
    return f"PCA and factor analysis: {quiz.scope.lower()} ({quiz.code})"


def _items(slot: Slot, folder: str) -> list[PlatformItem]:
    name = f"Question {slot.question.label}"
    if not slot.question.is_template:  # the platform will shuffle its options
        return [_item(slot.variants[0], name, folder)]
    return [
        _item(variant, f"{name}, variant {number:02}", folder)
        for number, variant in enumerate(slot.variants, start=1)
    ]


def _item(variant: Variant, name: str, folder: str) -> PlatformItem:
    drawn = variant.drawn
    png_name = f"{hashlib.sha256(variant.png).hexdigest()[:16]}.png"
    html = _guarded(stem_html(drawn, png_name)).replace('<img src="', f'<img src="{folder}')
    for start, style in STYLES.items():
        html = html.replace(start, f'{start} style="{style}"')
    choices = [
        PlatformOption(_phrase(option.text), _phrase(option.why), place == drawn.right)
        for place, option in enumerate(drawn.options)
    ]
    return PlatformItem(name, html, choices, variant.png, png_name)


def _phrase(text: str) -> str:
    return _guarded(paragraph_html(text)).removeprefix("<p>").removesuffix("</p>")


def _guarded(html: str) -> str:
    """Text stays text.

    Outside such a span, Moodle draws (n) as a thumb, and links words to the course's glossary.
    Canvas keeps the escapes in an option or its feedback only if it has a tag with an attribute.
    """
    inert = MAY_BEGIN_CODE.sub("\\g<0>\N{WORD JOINER}", html)
    return re.sub(r"(<(p|th|td)\b[^>]*>)(.*?)(</\2>)", r'\1<span class="nolink">\3</span>\4', inert)
