"""A question as HTML, for the book's pages and for the platforms."""

from html import escape

from pcafa.quiz.bank import Drawn
from pcafa.quiz.writing import Sketch

PIXELS_PER_INCH = 96  # as in CSS, so that a picture's text has the size that it was drawn at


def stem_html(drawn: Drawn, image_source: str) -> str:
    """All but the options. `image_source` is the picture's address, if there is a picture."""
    parts = [paragraph_html(text) for text in drawn.lead]
    if drawn.table:
        parts.append(_table(drawn.table))
    if drawn.picture:
        parts.append(_picture(drawn.picture, image_source))
    return "\n".join([*parts, paragraph_html(drawn.question)])


def paragraph_html(text: str) -> str:
    return f"<p>{escape(text, quote=False)}</p>"


def _table(cells: list[list[str]]) -> str:
    headings, *rows = [[escape(cell, quote=False) for cell in row] for row in cells]
    top = "".join(f'<th scope="col">{text}</th>' if text else "<td></td>" for text in headings)
    body = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{text}</td>" for text in rest)}</tr>'
        for name, *rest in rows
    )
    return f"<table><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>"


def _picture(picture: Sketch, source: str) -> str:
    width, height = (round(side * PIXELS_PER_INCH) for side in picture.inches)
    alt = escape(" ".join(picture.alt.split()))
    return f'<p><img src="{escape(source)}" alt="{alt}" width="{width}" height="{height}"></p>'
