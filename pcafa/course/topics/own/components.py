"""The questions on components, for a teacher's own table. Nothing is planted in it."""

import warnings
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pcafa.course.cases import (
    Answers,
    Case,
    Expected,
    Follows,
    MarkedQuestion,
    Skipped,
    Slips,
    with_mistakes,
)
from pcafa.course.judging import named
from pcafa.course.marking import Technique
from pcafa.course.topics import components
from pcafa.course.topics.own import clarity
from pcafa.course.topics.own.pool import Pool, as_csv
from pcafa.methods.adequacy import kmo
from pcafa.methods.components import pca
from pcafa.samples.correlation import Correlation, correlation
from pcafa.support.errors import InputError, PcafaWarning

ROW_KEPT = "It looks as if the row of question 1 is still in the table."
SIMULATED = {question.name: question for question in components.QUESTIONS}
QUESTIONS = (
    MarkedQuestion(
        "outlier",
        "The farthest row",
        1,
        "Standardise every column, and find the row with the largest sum of squares, which lies "
        "farthest from the centre. Give its `id`, and drop it. Use the remaining rows, "
        "standardised afresh, from here on.",
    ),
    MarkedQuestion(
        "correlation",
        "The strongest correlation",
        1,
        "Of the correlations between two different columns, give the largest in size, without "
        "its sign.",
        ("outlier",),
    ),
    *(replace(SIMULATED[name], rests_on=("outlier",)) for name in ("kmo", "eigenvalues", "k")),
    MarkedQuestion(
        "explained",
        "The variance kept",
        1,
        "What fraction of the total variance do those components keep between them?",
        ("outlier", "k"),
    ),
    *(
        replace(SIMULATED[name], rests_on=("outlier", "k"))
        for name in ("communalities", "loadings")
    ),
)


def _strongest(table: Correlation) -> float:
    return float(np.abs(np.tril(table.matrix, -1)).max())


def _tables(table: pd.DataFrame, outlier: str) -> dict[tuple[str, ...], Correlation]:
    return {(): correlation(table.drop(index=outlier)), (ROW_KEPT,): correlation(table)}


def attempt(pool: Pool, rng: np.random.Generator) -> Case:
    table = pool.drawn(rng, samples=1)
    clarity.check_varies(table)
    distances = (((table - table.mean()) / table.std()) ** 2).sum(axis=1)
    outlier = str(distances.idxmax())
    clarity.check_varies(table.drop(index=outlier))
    tables = _tables(table, outlier)
    clean = tables[()]
    k = clarity.clear_count(clean, len(table) - 1)
    clarity.clear_leader(distances, distances.max() / 100, "the farthest row")
    answers = {"outlier": outlier, "correlation": _strongest(clean), "kmo": kmo(clean).overall}
    answers |= {"k": k, **components.computed(clean, k)}
    answers["loadings"] = clarity.steady_loadings(clean, partial(pca, k=k, rotation="varimax"))
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        slips = components.slips_in_analysis(tables, k, most=1)
    slips[(ROW_KEPT,)]["correlation"] = _strongest(tables[(ROW_KEPT,)])
    return Case(as_csv(table), with_mistakes(answers, slips))


def _own_tables(
    table: pd.DataFrame, answers: Answers, expected: Expected
) -> dict[tuple[str, ...], Correlation]:
    """Empty if dropping the student's row leaves nothing that can be analysed."""
    outlier = named(answers.get("outlier"), list(table.index))
    with suppress(InputError):
        return _tables(table, outlier or expected["outlier"]["answer"]["text"])
    return {}


def own_results(
    table: pd.DataFrame, answers: Answers, expected: Expected, skipped: Skipped
) -> Follows:
    if not (tables := _own_tables(table, answers, expected)):
        return {}
    own = tables[(ROW_KEPT,) if skipped else ()]
    return components.following(own, answers, expected) | {"correlation": [_strongest(own)]}


def own_slips(table: pd.DataFrame, answers: Answers, expected: Expected) -> Slips:
    tables = _own_tables(table, answers, expected)
    return components.all_slips(tables, answers, expected) if tables else {}


def topic(pool: Pool) -> Technique:
    return Technique(
        components.TOPIC.title,
        f"a random sample of {pool.size:,} rows from your teacher's table",
        QUESTIONS,
        "how many components did you keep and on what evidence, what would you call each and why, "
        "was there good reason to drop that row, and what should a reader be careful about?",
        partial(clarity.clear_case, attempt, pool),
        own_results,
        own_slips,
        {"outlier": ROW_KEPT},
    )
