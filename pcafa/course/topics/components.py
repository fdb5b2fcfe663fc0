"""One student's simulated data, with three planted problems, and the answers that go with it."""

import io
import warnings
from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations, product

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
from pcafa.course.topics.following import (
    HINT_FOR_K,
    ONE_ONLY,
    TOO_MANY,
    is_too_many,
    own_count,
    slips_in_k,
)
from pcafa.methods.adequacy import kmo
from pcafa.methods.components import Components, pca
from pcafa.methods.parallel import parallel_analysis
from pcafa.samples.correlation import Correlation, correlation
from pcafa.support.errors import InputError, PcafaWarning

ROWS = 400
SKIPPED = {
    "redundant": "It looks as if the redundant column is still in the table.",
    "outlier": "It looks as if the mistyped row is still in the table.",
    "skewed": "It looks as if the logarithm was not taken.",
}
CLEANING = tuple(SKIPPED)

QUESTIONS = (
    MarkedQuestion(
        "redundant",
        "The redundant column",
        1,
        "One column is the sum of two others. Give its name, and drop it.",
    ),
    MarkedQuestion(
        "outlier",
        "The mistyped row",
        1,
        "One cell is more than ten standard deviations from the mean of its column. "
        "Give the `id` of its row, and drop that row.",
    ),
    MarkedQuestion(
        "skewed",
        "The skewed column",
        1,
        "One of the remaining columns has a skewness above 1. Give its name, and replace it by "
        "its natural logarithm. Use this cleaned table, standardised, from here on.",
        CLEANING[:2],
    ),
    MarkedQuestion("kmo", "Sampling adequacy", 1, "Give the overall KMO measure.", CLEANING),
    MarkedQuestion(
        "eigenvalues",
        "The eigenvalues",
        2,
        "Give the three largest eigenvalues of the correlation matrix, largest first.",
        CLEANING,
    ),
    MarkedQuestion(
        "k",
        "The number of components",
        1,
        "How many components does parallel analysis keep? Use that many below.",
        CLEANING,
        HINT_FOR_K,
    ),
    MarkedQuestion(
        "communalities",
        "The communalities",
        1,
        "Give the communality of every variable, as fractions. Give them with their names, "
        "as a Series, or else in the order of the file's columns.",
        (*CLEANING, "k"),
    ),
    MarkedQuestion(
        "loadings",
        "The rotated loadings",
        2,
        "Give the loadings after varimax with Kaiser normalisation, with a row for each "
        "variable, named or ordered in the same way. The columns may have any order and signs.",
        (*CLEANING, "k"),
    ),
)


def make_case(rng: np.random.Generator) -> Case:
    """Draw until every question has one clear answer, which the first draw nearly always has."""
    k = int(rng.integers(2, 6))
    while True:
        table, planted = _draw(rng, k)
        csv = table.to_csv(float_format="%.2f", lineterminator="\n")
        as_read = pd.read_csv(io.StringIO(csv), index_col="id")
        clean = correlation(cleaned(as_read, planted))
        fit = pca(clean, k, rotation="varimax")
        if _is_clear(as_read, planted, fit):
            return Case(csv, _expected(as_read, planted, clean, k))


def _draw(rng: np.random.Generator, k: int) -> tuple[pd.DataFrame, dict[str, str]]:
    factor_of = rng.permutation(np.repeat(np.arange(k), rng.integers(3, 6, k)))
    p = len(factor_of)
    loadings = rng.uniform(0.62, 0.9, p) * rng.choice([1, -1], p, p=[0.8, 0.2])
    tie = rng.uniform(0, 0.25)
    factors = np.sqrt(tie) * rng.normal(size=(ROWS, 1)) + np.sqrt(1 - tie) * rng.normal(
        size=(ROWS, k)
    )
    standard = factors[:, factor_of] * loadings + rng.normal(size=(ROWS, p)) * np.sqrt(
        1 - loadings**2
    )
    spread = rng.uniform(2, 30, p)
    values = spread * (standard + rng.uniform(5, 9, p))
    skewed, mistyped, first, second = rng.choice(p, 4, replace=False)
    row = int(rng.integers(ROWS))
    values[:, skewed] = np.exp(rng.uniform(4, 7) + rng.uniform(0.6, 0.8) * standard[:, skewed])
    values[row, mistyped] *= rng.choice([10, 100])
    values = values.round(2)
    names = [f"v{j + 1:02}" for j in rng.permutation(p + 1)]
    ids = pd.Index([f"r{i + 1:03}" for i in range(ROWS)], name="id")
    table = pd.DataFrame(
        np.column_stack([values, values[:, first] + values[:, second]]), ids, names
    )
    planted = {"redundant": names[-1], "outlier": str(ids[row]), "skewed": names[skewed]}
    return table.sort_index(axis=1), planted


def cleaned(table: pd.DataFrame, planted: dict[str, str], *skip: str) -> pd.DataFrame:
    if "skewed" not in skip:
        with np.errstate(all="ignore"):  # a row that is about to go may have no logarithm
            table = table.assign(**{planted["skewed"]: np.log(table[planted["skewed"]])})
    if "redundant" not in skip:
        table = table.drop(columns=planted["redundant"])
    if "outlier" not in skip:
        table = table.drop(index=planted["outlier"])
    return table


def _is_clear(table: pd.DataFrame, planted: dict[str, str], fit: Components) -> bool:
    second, largest = np.sort(((table - table.mean()) / table.std()).abs().to_numpy(), axis=None)[
        -2:
    ]
    skewness = cleaned(table, planted, "skewed").skew().abs()
    k = fit.k
    noise_at_most = (1 + np.sqrt(len(skewness) / ROWS)) ** 2
    return bool(
        second < 8 < 12 < largest
        and skewness.drop(planted["skewed"]).max() < 0.6 < 1.4 < skewness[planted["skewed"]]
        and fit.eigenvalues[k] > 1.1 * noise_at_most
        and fit.eigenvalues[k + 1] < 0.85
        and fit.rotation
        and fit.rotation.optima == 1
    )


def computed(table: Correlation, k: int, scale: bool = True) -> dict[str, object]:
    fit = pca(table, k, scale=scale)
    return {
        "eigenvalues": fit.eigenvalues[:3],
        "explained": fit.eigenvalues[:k].sum() / fit.eigenvalues.sum(),
        "communalities": fit.communalities,
        "loadings": fit.rotate("varimax", starts=3).loadings,
    }


def slips_in_analysis(tables: Mapping[tuple[str, ...], Correlation], k: int, most: int) -> Slips:
    """Up to `most` slips at once. Each of the `tables` is listed under the slips that led to it."""
    slips: Slips = {}
    for (skipped, table), scale in product(tables.items(), (True, False)):
        made = skipped if scale else (*skipped, "not_scaled")
        if len(made) > most:
            continue
        slips[made] = computed(table, k, scale)
        if scale and SKIPPED["redundant"] not in skipped:  # with which there is no inverse
            with suppress(InputError):
                slips[made]["kmo"] = kmo(table).overall
        if len(made) < most:
            fit = pca(table, k, scale=scale)
            unnormalised = fit.rotate("varimax", normalize=False, starts=3)
            slips[*made, "unrotated"] = {"loadings": fit.loadings}
            slips[*made, "not_normalised"] = {"loadings": unnormalised.loadings}
    return slips


def _half_cleaned(
    table: pd.DataFrame, steps: dict[str, str], most: int
) -> dict[tuple[str, ...], Correlation]:
    tables = {}
    for count in range(1, most + 1):
        for skip in combinations(CLEANING, count):
            with suppress(InputError):
                made = tuple(SKIPPED[step] for step in skip)
                tables[made] = correlation(cleaned(table, steps, *skip))
    return tables


def _expected(table: pd.DataFrame, planted: dict[str, str], clean: Correlation, k: int) -> Expected:
    answers = {**planted, "kmo": kmo(clean).overall, "k": k, **computed(clean, k)}
    del answers["explained"]  # which is asked only of a teacher's own table
    tables = {(): clean} | _half_cleaned(table, planted, most=1)
    return with_mistakes(answers, slips_in_analysis(tables, k, most=1))


def _own_steps(table: pd.DataFrame, answers: Answers, expected: Expected) -> dict[str, str] | None:
    """A step with no answer is taken as right. None if nobody can have taken these steps."""
    steps = {}
    for step in CLEANING:
        names = table.index if step == "outlier" else table.columns
        steps[step] = named(answers.get(step), list(names)) or expected[step]["answer"]["text"]
    has_logarithm = table[steps["skewed"]].drop(steps["outlier"]).min() > 0
    return steps if has_logarithm and steps["skewed"] != steps["redundant"] else None


def following(own: Correlation, answers: Answers, expected: Expected) -> Follows:
    """What follows from a student's own table and their own number of components."""
    found: Follows = {}
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        by_the_rule = parallel_analysis(own, progress=False).k
        found["k"] = [by_the_rule]
        found["eigenvalues"] = [pca(own).eigenvalues[:3]]
        with suppress(InputError):  # a sum may still be there, with both its parts
            found["kmo"] = [kmo(own).overall]
        k = own_count(answers) or by_the_rule or 1
        if is_too_many(k, len(own.names), expected):
            return found | dict.fromkeys(("explained", "communalities", "loadings"), TOO_MANY)
        found |= {name: [value] for name, value in computed(own, k).items()}
        # With the wrong k, varimax can have several optima.
        optima = [pca(own, k).rotate("varimax", starts=n).loadings for n in (3, 1, 20)]
    return found | {"loadings": optima if k > 1 else ONE_ONLY}


def all_slips(
    tables: Mapping[tuple[str, ...], Correlation], answers: Answers, expected: Expected
) -> Slips:
    """Every mixture of slips, with the student's own number of components."""
    k = own_count(answers)
    if not k or is_too_many(k, len(tables[()].names), expected):  # from which nothing follows
        k = int(expected["k"]["answer"]["values"])
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        return slips_in_analysis(tables, k, most=len(SKIPPED) + 2) | slips_in_k(tables[()])


def own_results(
    table: pd.DataFrame, answers: Answers, expected: Expected, skipped: Skipped
) -> Follows:
    if not (steps := _own_steps(table, answers, expected)):
        return {}
    skewness = cleaned(table, steps, "skewed", *skipped).skew()
    found = following(correlation(cleaned(table, steps, *skipped)), answers, expected)
    return found | {"skewed": list(skewness.index[skewness > 1])}


def own_slips(table: pd.DataFrame, answers: Answers, expected: Expected) -> Slips:
    if not (steps := _own_steps(table, answers, expected)):
        return {}
    tables = {(): correlation(cleaned(table, steps))} | _half_cleaned(table, steps, len(CLEANING))
    return all_slips(tables, answers, expected)


TOPIC = Technique(
    "principal components",
    f"{ROWS} simulated rows",
    QUESTIONS,
    "what did you do to the data and why, how many components did you keep and on what evidence, "
    "which variables go together, and what should a reader be careful about?",
    make_case,
    own_results,
    own_slips,
    SKIPPED,
)
