"""A student's own number of components or factors, and how far later answers may follow it."""

import re

import numpy as np

from pcafa.course.cases import Answers, Expected, Slips
from pcafa.methods.components import pca
from pcafa.samples.correlation import Correlation

# It does not say whether there are too many or too few, which would often give the answer away.
HINT_FOR_K = (
    "Take the table as the earlier questions leave it. Compare the eigenvalues of its correlation "
    "matrix, largest first, each with the same eigenvalue of noise that has as many rows and "
    "columns, and count those before the first that does not beat the noise."
)
TOO_MANY = (
    "you kept more than one dimension for every two variables, which defeats the task of "
    "summarising them."
)
ONE_ONLY = "you kept a single dimension, which defeats a question about telling several apart."
KAISER = "That is the number of eigenvalues above 1, which is Kaiser's rule."


def own_count(answers: Answers) -> int | None:
    """The number of components or factors that a student gave, if it is a count."""
    given = answers.get("k") or {}
    text = given.get("text", "").strip()
    values = np.ravel(int(text) if re.fullmatch(r"\d{1,3}", text) else given.get("values", []))
    is_count = len(values) == 1 and values[0] >= 1 and values[0] % 1 == 0
    return int(values[0]) if is_count else None


def is_too_many(k: int, variables: int, expected: Expected) -> bool:
    """Beyond this, some dimension stands for one variable, and the communalities approach 1."""
    return bool(k > max(variables / 2, expected["k"]["answer"]["values"]))


def slips_in_k(table: Correlation) -> Slips:
    return {(KAISER,): {"k": int((pca(table).eigenvalues > 1).sum())}}
