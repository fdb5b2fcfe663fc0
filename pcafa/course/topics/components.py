"""One student's simulated data, with three planted problems, and the answers that go with it."""

import io
import warnings
from typing import Any

import numpy as np
import pandas as pd

from pcafa.course.answers import Encoded
from pcafa.course.cases import Case, Expected, MarkedQuestion, Topic, own_count, with_mistakes
from pcafa.course.judging import named
from pcafa.methods.adequacy import kmo
from pcafa.methods.components import Components, pca
from pcafa.methods.parallel import parallel_analysis
from pcafa.samples.correlation import Correlation, correlation
from pcafa.support.errors import InputError, PcafaWarning

ROWS = 400
CLEANING = ("redundant", "outlier", "skewed")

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


def cleaned(table: pd.DataFrame, planted: dict[str, str], skip: str = "") -> pd.DataFrame:
    if skip != "redundant":
        table = table.drop(columns=planted["redundant"])
    if skip != "outlier":
        table = table.drop(index=planted["outlier"])
    return (
        table
        if skip == "skewed"
        else table.assign(**{planted["skewed"]: np.log(table[planted["skewed"]])})
    )


def _is_clear(table: pd.DataFrame, planted: dict[str, str], fit: Components) -> bool:
    second, largest = np.sort(((table - table.mean()) / table.std()).abs().to_numpy(), axis=None)[
        -2:
    ]
    skewness = cleaned(table, planted, skip="skewed").skew().abs()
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
        "communalities": fit.communalities,
        "loadings": fit.rotate("varimax", starts=3).loadings,
    }


def _expected(
    table: pd.DataFrame, planted: dict[str, str], clean: Correlation, k: int
) -> dict[str, Any]:
    answers = {**planted, "kmo": kmo(clean).overall, "k": k, **computed(clean, k)}
    fit = pca(clean, k)
    slips: dict[str, dict[str, object]] = {
        "not_scaled": computed(clean, k, scale=False),
        "unrotated": {"loadings": fit.loadings},
        "It looks as if Kaiser normalisation was off.": {
            "loadings": fit.rotate("varimax", normalize=False, starts=3).loadings
        },
    }
    for step, message in (
        ("redundant", "It looks as if the redundant column is still in the table."),
        ("outlier", "It looks as if the mistyped row is still in the table."),
        ("skewed", "It looks as if the logarithm was not taken."),
    ):
        dirty = correlation(cleaned(table, planted, skip=step))
        slips[message] = computed(dirty, k) | (
            {} if step == "redundant" else {"kmo": kmo(dirty).overall}
        )
    return with_mistakes(answers, slips)


def own_results(
    table: pd.DataFrame, answers: dict[str, Encoded], expected: Expected
) -> dict[str, list[Any]]:
    """For each question, the answers that follow. A step with no answer is taken as right."""
    steps = {}
    for step in CLEANING:
        names = table.index if step == "outlier" else table.columns
        steps[step] = named(answers.get(step), list(names)) or expected[step]["answer"]["text"]
    if (
        steps["skewed"] == steps["redundant"]
        or table[steps["skewed"]].drop(steps["outlier"]).min() <= 0
    ):
        return {}  # nobody can have done that
    skewness = cleaned(table, steps, skip="skewed").skew()
    found: dict[str, list[Any]] = {"skewed": list(skewness.index[skewness > 1])}
    own = correlation(cleaned(table, steps))
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        found["k"] = [parallel_analysis(own, progress=False).k]
        k = own_count(answers.get("k")) or found["k"][0] or 1
        found |= {name: [value] for name, value in computed(own, k).items()}
        # With the wrong k, varimax can have several optima.
        found["loadings"] += [pca(own, k).rotate("varimax", starts=n).loadings for n in (1, 20)]
    try:
        found["kmo"] = [kmo(own).overall]
    except InputError:  # the sum is still there, with both its parts
        found["kmo"] = []
    return found


TOPIC = Topic(
    "principal components",
    f"{ROWS} simulated rows",
    QUESTIONS,
    "what did you do to the data and why, how many components did you keep and on what evidence, "
    "which variables go together, and what should a reader be careful about?",
    make_case,
    own_results,
)
