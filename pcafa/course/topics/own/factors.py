"""The questions on factors, for a teacher's own ratings. Nothing is planted in them."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pcafa.course.cases import (
    Case,
    MarkedQuestion,
    with_mistakes,
)
from pcafa.course.marking import Technique
from pcafa.course.topics import factors, ratings
from pcafa.course.topics.own import clarity
from pcafa.course.topics.own.pool import Pool, as_csv
from pcafa.methods.factors import fa
from pcafa.samples.correlation import correlation
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, quoted

MOST_ANSWERS = 7
CHOSEN = factors.CHOSEN
SIMULATED = {question.name: question for question in factors.QUESTIONS}
QUESTIONS = (
    MarkedQuestion(
        "stray",
        "The loneliest item",
        1,
        "Use the rows whose `sample` is 1 for questions 1 to 5, and treat the ratings as ordered "
        "categories. For each item, find the size of its strongest polychoric correlation with "
        "another. Name the item for which that is smallest, and leave it out from here on.",
    ),
    SIMULATED["eigenvalues"],
    replace(
        SIMULATED["k"],
        text="How many dimensions does parallel analysis find, from the components of the Pearson "
        "correlations? Use that many factors below.",
    ),
    SIMULATED["loadings"],
    MarkedQuestion(
        "marker",
        "The marker item",
        1,
        "Which item has the largest loading in size, anywhere in the pattern? Give its name.",
        CHOSEN,
    ),
    MarkedQuestion(
        "alpha",
        "The alpha of its scale",
        1,
        "Put each item on the scale of the factor on which its loading is largest in size. Take "
        "the marker's scale, and score backwards any item whose loading has the opposite sign to "
        "the marker's. Use the rows whose `sample` is 2 from here on. Give Cronbach's alpha of the "
        "plain sum of that scale's ratings.",
        (*CHOSEN, "marker"),
    ),
    replace(SIMULATED["omega"], rests_on=(*CHOSEN, "marker")),
    SIMULATED["chi_square"],
    replace(SIMULATED["crossed"], title="The loading that is most missed"),
)


def check(pool: Pool) -> None:
    rows = pool.rows
    if others := list(rows.columns[(rows.nunique() > MOST_ANSWERS) | (rows % 1 != 0).any()]):
        raise InputError(
            f"The questions on factors are for ratings: whole numbers with up to {MOST_ANSWERS} "
            f"different values. These columns are not: {quoted(others)}. Leave them out with ",
            Option("exclude"),
            ", or use ",
            Option("topic", "components"),
            ".",
        )


def _scale_with(marker: str, loadings: pd.DataFrame) -> ratings.KeyedScale:
    own = ratings.loadings_beside(marker, loadings)
    return ratings.KeyedScale(list(own.index), list(own.index[own * own[marker] < 0]))


def _check_scales(loadings: pd.DataFrame) -> None:
    runner_up, largest = np.sort(loadings.abs().to_numpy())[:, -2:].T
    if (largest - runner_up).min() < 0.01:
        item = loadings.index[int(np.argmin(largest - runner_up))]
        raise clarity.UnclearError(
            f"'{item}' loaded equally on two factors, so its scale was in doubt. Leave it out "
            "with ",
            Option("exclude"),
            ".",
        )
    sizes = [len(items) for items in ratings.scales(loadings).values()]
    if len(sizes) < loadings.shape[1] or min(sizes) < 3:
        raise clarity.UnclearError(
            "a factor had fewer than three items, which is too few for a scale. Keep only the "
            "longer scales, using ",
            *clarity.CHOOSE,
        )


def attempt(pool: Pool, rng: np.random.Generator) -> Case:
    items = pool.drawn(rng, samples=2)
    clarity.check_varies(items[: pool.size])
    clarity.check_varies(items[pool.size :])
    table = items.copy()
    table.insert(0, "sample", np.repeat([1, 2], pool.size))
    study = ratings.Study(table)
    k = clarity.clear_count(correlation(study.first), pool.size)
    stray = clarity.clear_leader(-study.strongest_correlations, 0.002, "the loneliest item")
    loadings = clarity.steady_loadings(study.matrix, partial(fa, k=k, rotation="oblimin"))
    _check_scales(loadings)
    marker = clarity.clear_leader(loadings.abs().max(axis=1), 0.002, "the largest loading")
    statistic, indices = ratings.confirmed(study.second, loadings)
    crossed = clarity.clear_leader(indices, indices.max() / 20, "the largest modification index")
    scale = _scale_with(marker, loadings)
    answers = ratings.explored(study.matrix, k) | scale.figures(study.second)
    answers |= {"k": k, "loadings": loadings, "chi_square": statistic}
    named_items = {"stray": stray, "marker": marker, "crossed": crossed}
    expected = with_mistakes(answers | named_items, ratings.slips(study, loadings, scale, most=1))
    for question in named_items:
        # One of a teacher's names may lie within another, so an answer is matched against them all.
        expected[question]["answer"]["among"] = list(items.columns)
    return Case(as_csv(table), expected)


def _markers(loadings: pd.DataFrame) -> list[str]:
    return [str(loadings.abs().max(axis=1).idxmax())]


SCALE_QUESTION = ratings.ScaleQuestion("marker", _markers, _scale_with)


def topic(pool: Pool) -> Technique:
    return Technique(
        factors.TOPIC.title,
        f"two random samples, of {pool.size:,} rows each, from your teacher's table of ratings",
        QUESTIONS,
        "how many factors did you keep and on what evidence, what would you call each and why, how "
        "well does the model fit the second sample, how reliable is the scale that you studied, "
        "and would you free the loading that is most missed?",
        partial(clarity.clear_case, attempt, pool),
        SCALE_QUESTION.own_results,
        SCALE_QUESTION.own_slips,
        {"stray": ratings.STRAY_KEPT},
    )
