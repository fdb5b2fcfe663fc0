"""Simulated ratings in two samples: one to explore, and one to confirm and build a scale on."""

import warnings
from contextlib import suppress

import numpy as np
import pandas as pd

from pcafa.course.cases import (
    Case,
    Expected,
    MarkedQuestion,
    with_mistakes,
)
from pcafa.course.marking import Technique
from pcafa.course.topics import ratings
from pcafa.course.topics.following import HINT_FOR_K
from pcafa.methods.components import pca
from pcafa.support.errors import InputError, PcafaWarning

ROWS = 500  # in each sample
CHOSEN = ("stray", "k")

QUESTIONS = (
    MarkedQuestion(
        "stray",
        "The stray item",
        1,
        "Use the rows whose `sample` is 1 for questions 1 to 5, and treat the ratings as ordered "
        "categories. One item has no polychoric correlation beyond ±0.25 with any other. Give its "
        "name, and leave it out from here on.",
    ),
    MarkedQuestion(
        "eigenvalues",
        "The eigenvalues",
        1,
        "Give the three largest eigenvalues of the polychoric correlation matrix, largest first.",
        CHOSEN[:1],
    ),
    MarkedQuestion(
        "k",
        "The number of factors",
        1,
        "How many dimensions does parallel analysis find? Use that many factors below.",
        CHOSEN[:1],
        HINT_FOR_K,
    ),
    MarkedQuestion(
        "loadings",
        "The pattern",
        2,
        "Fit the factors to the polychoric correlations by minres, and rotate them by oblimin with "
        "Kaiser normalisation. Give the pattern, with a row for each item, named or else in the "
        "order of the file's columns. The columns may have any order and signs.",
        CHOSEN,
    ),
    MarkedQuestion(
        "reversed",
        "The reversed item",
        1,
        "Put each item on the scale of the factor on which its loading is largest in size. One "
        "item runs against the rest of its scale. Give its name.",
        CHOSEN,
    ),
    MarkedQuestion(
        "alpha",
        "The alpha of its scale",
        1,
        "Use the rows whose `sample` is 2 from here on. Take the scale that has the reversed item, "
        "with that item scored backwards. Give Cronbach's alpha of the plain sum of its ratings.",
        (*CHOSEN, "reversed"),
    ),
    MarkedQuestion(
        "omega",
        "The omega of that scale",
        1,
        "Give omega total as `pcafa.reliability` defines it: for the sum of the standardised "
        "items, from one minres factor of their Pearson correlations.",
        (*CHOSEN, "reversed"),
    ),
    MarkedQuestion(
        "chi_square",
        "The confirmatory test",
        1,
        "Fit the model in which each item measures the factor of its own scale and no other, and "
        "the factors correlate. Use the estimator for ordered categories, wlsmv. Give its adjusted "
        "chi-square.",
        CHOSEN,
    ),
    MarkedQuestion(
        "crossed",
        "The item with two factors",
        1,
        "Among the loadings that this model leaves out, which has the largest modification index? "
        "Give the name of its item.",
        CHOSEN,
    ),
)


def make_case(rng: np.random.Generator) -> Case:
    """Draw until every question has one clear answer, which about half of the draws have."""
    k = int(rng.integers(2, 5))
    while True:
        table, planted = _draw(rng, k)
        with (
            warnings.catch_warnings(action="error", category=PcafaWarning),
            suppress(PcafaWarning, InputError),
        ):
            if expected := _expected(table, planted, k):
                return Case(table.to_csv(lineterminator="\n"), expected)


def _draw(rng: np.random.Generator, k: int) -> tuple[pd.DataFrame, dict[str, str]]:
    factor_of = np.repeat(np.arange(k), rng.integers(4, 7, k))
    p = len(factor_of)
    loadings = np.zeros((p + 1, k))
    tie = rng.uniform(0.1, 0.3)
    loadings[np.arange(p), factor_of] = rng.uniform(0.6, 0.82, p)
    backwards, crossed = rng.choice(p, 2, replace=False)
    loadings[backwards] *= -1
    loadings[crossed, (factor_of[crossed] + np.arange(2)) % k] = 0.62, 0.32
    covariance = loadings @ (tie + (1 - tie) * np.eye(k)) @ loadings.T
    np.fill_diagonal(covariance, 1)
    hidden = rng.standard_normal((2 * ROWS, p + 1)) @ np.linalg.cholesky(covariance).T
    cuts = np.array([-1.2, -0.45, 0.35, 1.15]) + rng.uniform(-0.6, 0.6, (p + 1, 1))
    names = [f"q{j + 1:02}" for j in rng.permutation(p + 1)]
    ids = pd.Index([f"r{i + 1:04}" for i in range(2 * ROWS)], name="id")
    table = pd.DataFrame(1 + np.sum(hidden[:, :, None] > cuts, axis=2), ids, names).sort_index(
        axis=1
    )
    table.insert(0, "sample", np.repeat([1, 2], ROWS))
    return table, {"stray": names[p], "reversed": names[backwards], "crossed": names[crossed]}


def _reversed(loadings: pd.DataFrame) -> list[str]:
    columns = (loadings.loc[items, factor] for factor, items in ratings.scales(loadings).items())
    return [item for column in columns for item in column.index[column * column.sum() < 0]]


def _scale_with(item: str, loadings: pd.DataFrame) -> ratings.KeyedScale:
    return ratings.KeyedScale(list(ratings.loadings_beside(item, loadings).index), [item])


def _expected(table: pd.DataFrame, planted: dict[str, str], k: int) -> Expected | None:
    study = ratings.Study(table, planted["stray"])
    strongest = study.strongest_correlations
    answers = ratings.explored(study.matrix, k)
    loadings = answers["loadings"]
    values = pca(study.matrix).eigenvalues
    runner_up, largest = np.sort(loadings.abs().to_numpy())[:, -2:].T
    if not (
        strongest[planted["stray"]] < 0.2 < 0.33 < strongest.drop(planted["stray"]).min()
        and values[k] > 1.1 * (1 + np.sqrt(len(values) / ROWS)) ** 2
        and values[k + 1] < 0.9
        and (largest - runner_up).min() > 0.12
        and _reversed(loadings) == [planted["reversed"]]
    ):
        return None
    statistic, indices = ratings.confirmed(study.second, loadings)
    if indices.index[0] != planted["crossed"] or indices.iloc[0] < 1.5 * indices.iloc[1]:
        return None
    scale = _scale_with(planted["reversed"], loadings)
    answers |= planted | {"k": k, "chi_square": statistic} | scale.figures(study.second)
    return with_mistakes(answers, ratings.slips(study, loadings, scale, most=1))


SCALE_QUESTION = ratings.ScaleQuestion("reversed", _reversed, _scale_with)


TOPIC = Technique(
    "factor analysis",
    f"simulated ratings, from 1 to 5, of two samples of {ROWS} people",
    QUESTIONS,
    "how many factors did you keep and on what evidence, which items form each scale, how well "
    "does the model fit the second sample, how reliable is the scale that you studied, and what "
    "would you do about the item with two factors?",
    make_case,
    SCALE_QUESTION.own_results,
    SCALE_QUESTION.own_slips,
    {"stray": ratings.STRAY_KEPT},
)
