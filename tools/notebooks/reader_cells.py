"""What a notebook gains for its reader: a check on the set-up, and claims that never stop them."""

import re
from textwrap import indent, wrap

from nbformat import NotebookNode

import pcafa
from tools.notebooks.addresses import repository

WHEEL = f"pcafa-{pcafa.__version__}-py3-none-any.whl"
# What some chapters import and pcafa does not install. The last needs an older scikit-learn.
EXTRAS = {
    "sklearn": ["scikit-learn"],
    "factor_analyzer": ["factor-analyzer==0.5.1", "scikit-learn==1.7.2"],
}
CHECK_HEADING = "# First, a check that the libraries are installed.\n"
CHECK_END = "    )\n\n"
OTHER_NUMBERS = "The text here describes the book's own numbers, and yours are different."


def with_check(cells: list[NotebookNode]) -> None:
    """Begin the first code cell with a check that says how to install whatever is lacking."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    source = "\n".join(cell.source for cell in code)
    extras = [name for name in EXTRAS if re.search(rf"^(from|import) {name}\b", source, re.M)]
    packages = " ".join(package for name in extras for package in EXTRAS[name])
    if address := repository():
        remedy, target = "Run this in a new cell, and then this cell again:", f"git+{address}"
    else:
        remedy = (
            f"pcafa is not on PyPI. Get {WHEEL} from the book's page 'Running the book', and put "
            "it beside this notebook. Then run this in a new cell, and this cell again:"
        )
        target = WHEEL
    lines = [
        f"{line} " for line in wrap(f"This notebook needs a library that is missing. {remedy}", 86)
    ]
    lines.append(rf"\n%pip install {target} {packages}".strip())
    names = ", ".join(f'"{name}"' for name in ["pcafa", *extras])
    message = "".join(f'        "{line}"\n' for line in lines)
    code[0].source = (
        f"{CHECK_HEADING}from importlib.util import find_spec\n\n"
        f"if not all(map(find_spec, [{names}])):\n    raise ImportError(\n{message}{CHECK_END}"
        f"{code[0].source}"
    )


def without_check(source: str) -> str:
    return source.split(CHECK_END, 1)[1] if source.startswith(CHECK_HEADING) else source


def is_claim(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(re.search(r"^\s*assert\b", cell.source, re.M))


def softened(claim: str) -> str:
    """A claim that prints a line where it would have failed.

    That line is an output which the stored notebook lacks, so nbval still fails on it.
    """
    return (
        "# The claims of the text, checked against the numbers.\n"
        f'try:\n{indent(claim, "    ")}\nexcept Exception:\n    print("{OTHER_NUMBERS}")'
    )
