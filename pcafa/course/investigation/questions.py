"""The questions of an investigation, and the sheet on which one student reads them."""

import tomllib
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from pcafa.course.cases import Expected, MarkedQuestion

LETTERED = ("model_reason", "remedy", "harm", "evidence")  # each student has their own order
MOST_FACTORS = 12

QUESTIONS = (
    MarkedQuestion("model", "The model", 6, "Which does the client need? Give one word."),
    MarkedQuestion("model_reason", "Why that model", 6, "Give the letter of the best reason."),
    MarkedQuestion(
        "eigenvalues",
        "A first look",
        2,
        "Before you change anything, give the three largest eigenvalues of the Pearson "
        "correlations of `table`, unrounded or to three decimals.",
    ),
    MarkedQuestion(
        "flaw",
        "What is wrong",
        12,
        "The table has one of these flaws, or none. Give one word.",
    ),
    MarkedQuestion(
        "where",
        "Where it is",
        8,
        "Name the columns that have the flaw, or the total, or the background column that tells "
        'the groups apart, or the `id` of the wild row. Give one name as `"a"`, and several as '
        '`["a", "b", "c"]`. If there is no flaw, write `"none"`.',
    ),
    MarkedQuestion(
        "remedy",
        "What you did",
        8,
        "Give the letter of the step that dealt with the flaw. More than one step may be sound, "
        "and the number that you keep is judged after the sound step that you name. If nothing is "
        "wrong, choose the option that leaves the table as it came.",
    ),
    MarkedQuestion(
        "harm",
        "Why it mattered",
        6,
        "Give the letter that rightly says what the flaw did, or why nothing needed to be done. "
        "Each flaw has several accounts here, of which one is sound.",
    ),
    MarkedQuestion(
        "k",
        "How many",
        8,
        "How many components or factors stand out from noise, not counting any that a flaw made? "
        "It may be 0. If the sample leaves two numbers open, either gets the marks.",
    ),
    MarkedQuestion(
        "sure",
        "How sure you are",
        16,
        "Share 100 points among the numbers, by how well this sample supports each. For example, "
        "`{5: 70, 6: 30}` leans towards 5, and `{5: 100}` has no doubt. One figure, such as `70`, "
        "is for your own number, and the numbers on either side of it share the rest equally.\n\n"
        "A clear sample supports one number, and a close call supports two equally. Judge that "
        "after you have mended the table, by parallel analysis of components, with its line at "
        "the 95th percentile of noise. It is a close call if either the last eigenvalue that you "
        "keep or the first that you drop is within about 5% of that line. If you analysed groups "
        "apart, share the points evenly among the numbers that either group supports. You lose "
        "marks by the squared distance between your shares and the sample's, so you do best on "
        "average by saying what you believe.",
    ),
    MarkedQuestion(
        "evidence",
        "The evidence",
        8,
        "Give the letter that both describes your mended table and draws a sound conclusion.",
    ),
    MarkedQuestion(
        "groups",
        "What goes together",
        20,
        "Give a list of columns for each component or factor that you keep, as in "
        '`[["a", "b", "c"], ["d", "e", "f"]]`, in any order. Put a column where it loads most '
        "after rotation, whatever the sign. Leave it out if you dropped it, or if it loads on none "
        'of them by about 0.4 or more. If you keep none, write `"none"`.\n\n'
        "If you fitted an extra one to take up a flaw, give no list for it, and place its columns "
        "by their loadings on the others. If one that you keep is so faint that few of its "
        "loadings reach 0.4, you may list the columns that load most on it, or give it no list.",
    ),
)

ESSAY = (
    "reply to the client. Name each component or factor from its columns, or say why there is none "
    "to name. Say what you did to the table and what that changed, how firm the result is, and "
    "what the client should do next. Each of these five has two marks: the names, the table, the "
    "doubt, the advice, and words that the client would understand."
)


class Offered(NamedTuple):
    text: str
    advice: str  # for a student who chose it wrongly
    subject: str = ""  # options on one subject stand together


@cache
def _all_options() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("options.toml").read_text(encoding="utf-8"))


def options(question: str) -> dict[str, Offered]:
    return {name: Offered(*parts) for name, parts in _all_options().get(question, {}).items()}


def shuffled(question: str, rng: np.random.Generator) -> list[str]:
    choices = options(question)
    return sorted(map(str, rng.permutation(list(choices))), key=lambda name: choices[name].subject)


def offered(question: str, expected: Expected) -> dict[str, str]:
    """For each letter or word that this student may give, the option that it stands for."""
    if question in LETTERED:
        return dict(zip(ascii_lowercase, expected["sheet"]["options"][question], strict=False))
    return {name: name for name in options(question)}


def wording(question: MarkedQuestion, expected: Expected) -> str:
    texts = options(question.name)
    labels = offered(question.name, expected).items()
    lines = [f'- `"{label}"`: {texts[name].text}' for label, name in labels]
    return "\n".join([question.text, "", *lines]).strip()


def introduction(expected: Expected) -> str:
    sheet = expected["sheet"]
    lines = [
        f"| `{name}` | Background: {' or '.join(levels)} |"
        for name, levels in sheet["background"].items()
    ]
    lines += [f"| `{name}` | {text} |" for name, text in sheet["columns"].items()]
    return (
        f"## The brief\n\nFrom {sheet['client']}:\n\n> {sheet['letter']}\n\n"
        "The client is invented, and the rows are simulated from a population that only your "
        "teacher's key describes. The marks go to what your sample can support, so an unlucky "
        "sample costs you nothing.\n\n| Column | What it records |\n| --- | --- |\n"
        + "\n".join(lines)
    )
