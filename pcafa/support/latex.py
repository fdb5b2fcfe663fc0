"""A table for display as LaTeX, which fits the page of the standard `article` class."""

import re
import unicodedata
from functools import partial
from typing import Any

from pcafa.support import paper
from pcafa.support.display import MINUS, Cell, Table

WIDER = 1.15  # Computer Modern, than Times
UPRIGHT = 34  # the room, in ems of Times
SIDEWAYS = 50
LINES_ON_A_PAGE = 36
GREEK = "alpha beta gamma delta epsilon zeta eta theta kappa mu pi rho sigma tau phi chi psi omega"
LITERAL = str.maketrans(
    {mark: rf"\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | {"*": "{*}", "\n": " ", "²": "$^2$", "≤": r"$\leq$", "≥": r"$\geq$", MINUS: "$-$"}
    | {unicodedata.lookup(f"GREEK SMALL LETTER {name}"): rf"$\{name}$" for name in GREEK.split()}
)
OWN_LAYOUT = {"columns", "header", "column_format"}


def to_latex(table: Table, **options: Any) -> str:
    """`options` are those of `DataFrame.to_latex`. The first line names the packages needed."""
    table = table.with_minus_signs()
    is_sideways = False
    if options.keys() & OWN_LAYOUT:
        parts = [table]
    else:
        table = paper.abbreviated(table, UPRIGHT)
        is_sideways = not paper.fits(table, UPRIGHT)
        parts = paper.in_parts(table, SIDEWAYS)
    room = SIDEWAYS if is_sideways else UPRIGHT
    options.setdefault("longtable", is_sideways or paper.lines(table, room) > LINES_ON_A_PAGE)
    text = _environment(parts[0], room, options)
    for part in parts[1:]:
        continued = {"caption": f"{table.caption.translate(LITERAL)} (continued)", "label": None}
        text += "\\clearpage\\addtocounter{table}{-1}\n"
        text += _environment(part, room, options | continued)
    packages = "booktabs,longtable" if options["longtable"] else "booktabs"
    if is_sideways:
        packages += ",lscape"
        text = f"\\begin{{landscape}}\n{text}\\end{{landscape}}\n"
    return f"% Needs \\usepackage{{{packages}}}\n{text}"


def _written(cell: Cell) -> str:
    text = cell.text.translate(LITERAL)
    return rf"\textbf{{{text}}}" if cell.is_marked else text


def _environment(table: Table, room: float, options: dict[str, Any]) -> str:
    frame = table.frame(_written)
    names = list(frame.index)
    layout = "l"
    if paper.lines(table, room) > len(names) and "column_format" not in options:
        taken = WIDER * sum(paper.widths(table, room)[1:])
        layout = rf"p{{\dimexpr\linewidth-{taken:.1f}em\relax}}"
        names = [name.replace(r"\_", r"\_\allowbreak{}") for name in names]
        names = [rf"\raggedright\hangindent=1em {name}" for name in names]
    if table.summary_rows:
        names[-table.summary_rows] = "\\midrule\n" + names[-table.summary_rows]
    defaults: dict[str, Any] = {
        "caption": table.caption.translate(LITERAL),
        "column_format": "@{}" + layout + "r" * frame.shape[1] + "@{}",
    }
    defaults.update(options, escape=False)
    text: str = frame.set_axis(names).to_latex(**defaults)
    grid = re.compile(r"\\begin\{(tabular|longtable)\}.*\\end\{\1\}", re.DOTALL)
    return grid.sub(partial(_with_note, table.full_note()), text)


def _with_note(note: str, grid: re.Match[str]) -> str:
    lines = [r"\begingroup\footnotesize\setlength{\tabcolsep}{0.4em}"]
    if grid[1] == "longtable":
        lines.append(r"\setlength{\LTleft}{0pt}\setlength{\LTpost}{0pt}")
    else:
        lines.append(r"\medskip")
    lines.append(grid[0])
    if note:
        lines.append(r"\par\nobreak\smallskip\raggedright")
        lines.append(rf"\textit{{Note.}} {note.translate(LITERAL)}")
    return "\n".join([*lines, r"\par\endgroup"])
