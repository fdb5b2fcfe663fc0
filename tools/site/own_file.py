"""The Sphinx extension for the page that analyses a reader's own file.

It writes the form, whose fields are the flags of `pcafa report` and whose menus are the package's
own tables. book/_static/own-file/ works it, and in_page/own_file.py answers.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from pcafa import datasets
from pcafa.confirmatory.samples import ESTIMATORS as OF_MODELS
from pcafa.files.cells.matrices import DIAGONALS
from pcafa.methods.extraction import EXTRACTIONS
from pcafa.methods.rotation import NONE, ROTATIONS
from pcafa.methods.rules import RULES
from pcafa.samples.estimators import ESTIMATORS
from pcafa.samples.sample import MISSING

PAGE = "book/your-file"
MEGABYTES = 55  # tests/site/own_file_check.py weighs it
MOST_FACTORS = 40  # in the menu


class Field(NamedTuple):
    """`kind` is text, lines, code, number, count, tick, menu, or column (a menu of the file's).

    One that `is_for` a model, exploring or a matrix is offered only then.
    """

    flag: str
    label: str
    kind: str = "text"
    choices: Mapping[str, str] = {}
    hint: str = ""
    is_for: str = ""


def menu(flag: str, label: str, choices: Mapping[str, str], is_for: str = "") -> Field:
    return Field(flag, label, "menu", {"": "automatic", **choices}, is_for=is_for)


def named(*names: str) -> dict[str, str]:
    return {name: name for name in names}


def titled(table: Mapping[str, Any]) -> dict[str, str]:
    return {name: f"{name}: {row.title}" for name, row in table.items()}


LIST = "Names between commas, a range such as Q1:Q20, or a pattern such as Q5_*."
READING = [
    Field("na", "Words for no answer", "lines", hint="One word or code on each line."),
    Field(
        "levels",
        "Scales in words",
        "lines",
        hint="One scale on each line, lowest first, as in never; sometimes; often.",
    ),
    Field("columns", "Analyse only", hint=LIST, is_for="exploring"),
    Field("exclude", "Leave out", hint=LIST, is_for="exploring"),
    Field("below-limit", "Share of a detection limit", "number", hint="With 0.5, <4 counts as 2."),
    Field("keep-rows", "Rows to keep", hint="The numbers of rows that were set aside, or all."),
    menu("header", "Names in the first row", named("yes", "no")),
    menu("decimal", "Decimal mark", {".": "point", ",": "comma"}),
    Field("sep", "Separator", hint="The character between cells."),
    Field("encoding", "Encoding", hint="If letters come out wrong, try cp1250, say."),
    menu("diagonal", "Diagonal of a matrix", named(*DIAGONALS)),
    Field("keep-codes", "Keep codes", "tick", hint="Analyse a 9 or a -1 beside ratings of 1 to 5."),
    Field("transpose", "Variables in rows", "tick", hint="Each column is then an observation."),
]
METHODS = {
    "": "Principal components",
    **{name: f"Factors by {method.title}" for name, method in EXTRACTIONS.items()},
    "model": "Test a model of my own",
}
HOW_MANY = {name: rule.title for name, rule in RULES.items()}
HOW_MANY |= named(*map(str, range(1, MOST_FACTORS + 1)))
ANALYSIS = [
    Field("method", "Method", "menu", METHODS),
    menu("k", "How many to keep", HOW_MANY, "exploring"),
    menu("rotation", "Rotation", named(NONE, *ROTATIONS), "exploring"),
    menu("estimator", "Estimator", titled(OF_MODELS), "model"),
    Field("group", "Compare groups by", "column"),
    Field(
        "model",
        "Model",
        "code",
        hint="A line for each factor, with the table's names, as in worry =~ Q1 + Q2 + Q3.",
        is_for="model",
    ),
    Field("n", "Observations behind the matrix", "count", is_for="matrix"),
]
FURTHER = [
    menu("correlation", "Correlations", titled(ESTIMATORS), "exploring"),
    menu("missing", "Rows with gaps", named(*MISSING)),
    Field("weights", "Weights", "column", is_for="exploring"),
    Field("log", "Take logarithms of", hint=LIST),
    Field("keep", "Copy into the scores", hint=LIST),
    Field("means", "Scale means", "tick", hint="Add each scale's mean to the scores."),
    Field("log1p", "Logarithms of counts", "tick", hint="Take log(x + 1) of every column."),
    Field("unscaled", "Unscaled", "tick", hint="Components of covariances.", is_for="exploring"),
    Field("orthogonal", "Uncorrelated factors", "tick", is_for="model"),
    Field("std-lv", "Factor variances of 1", "tick", is_for="model"),
]


def form() -> str:
    text = Path(__file__).with_name("own_file.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(
        text
    )
    return template.render(reading=READING, analysis=ANALYSIS, further=FURTHER, size=MEGABYTES)


class OwnFile(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_dependency(__file__)
        self.env.note_dependency(str(Path(__file__).with_name("own_file.html")))
        return [nodes.raw("", form(), format="html")]


def add_files(app: Sphinx, page: str, *_: object) -> None:
    if page == PAGE:
        app.add_js_file("own-file/start.js", loading_method="defer")
        app.add_css_file("own-file/own-file.css")


def write_example(app: Sphinx) -> None:
    if app.builder.name == "html":
        folder = Path(app.outdir, "_static", "own-file")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(datasets.path("staff_survey"), folder / "staff_survey.csv")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("own-file", OwnFile)
    app.connect("builder-inited", write_example)
    app.connect("html-page-context", add_files)
    return {"parallel_read_safe": True}
