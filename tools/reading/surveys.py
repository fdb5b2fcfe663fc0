"""Simulated surveys and tables, each with the numbers that a right reading of it gives."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

Choice = TypeVar("Choice")
KNOWN_SCALES = (
    "Disagree|Neutral|Agree",
    "Strongly disagree|Disagree|Agree|Strongly agree",
    "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
    "Strongly disagree|Disagree|Slightly disagree|Slightly agree|Agree|Strongly agree",
    "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
    "Never|Rarely|Sometimes|Often|Always",
    "Never|Almost never|Sometimes|Fairly often|Very often",
    "Not at all|Several days|More than half the days|Nearly every day",
    "None|A little|A moderate amount|A lot|A great deal",
    "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
)
# No reader can know the order of these from the cells alone.
UNKNOWN_SCALES = (
    "nie|selten|manchmal|oft|immer",
    "Rarely|Some of the time|Occasionally|Most of the time",
    "None|1|2|3|4 or more",
    "Less than 1|1|2|3|More than 3",
    "30 minutes|1 hour|2 hours|3 or more hours",
    "None|Mild|Moderate|Severe",
    "Without any difficulty|With some difficulty|With much difficulty|Unable to do",
)
NUMBERINGS = ("{number} = {label}", "{number}. {label}", "{label} ({number})", "({number}) {label}")
STATEMENTS = (
    "The site is easy to use",
    "Our department works well",
    "The information is up to date",
    "Goods arrive in good condition",
    "Openness to change",
    "I feel my age",
    "Pay, and other rewards",
    "Total commitment is expected",
    "My group keeps to time",
    "Progress is noticed",
)
STEMS = ("Q3_", "item", "ID_", "SC", "grade", "age_bias", "Größe.", "ab:", "# x", "total_")
SHAPES = {"even": 0.0, "ceiling": 1.3, "floor": -1.3}
LEAST_CODED = 3  # cells. docs/accuracy.md says why


@dataclass
class Item:
    """A column as it is saved, and as it should be read. `truth` is None if it is no item."""

    name: str
    cells: Any
    truth: Any = None
    wording: str = ""
    labels: dict[float, str] = field(default_factory=dict)  # for SPSS, which then saves `codes`
    codes: Any = None
    order_only: bool = False  # some answer was never given, so that its place cannot be known


@dataclass
class Survey:
    columns: list[Item]
    is_doubtful: bool
    is_survey: bool = True

    @property
    def n(self) -> int:
        return len(self.columns[0].cells)


def pick(rng: Generator, *choices: Choice) -> Choice:
    return choices[rng.integers(len(choices))]


def _traits(rng: Generator, common: Any, p: int) -> Any:
    factor = 0.4 * common + np.sqrt(1 - 0.4**2) * rng.standard_normal(len(common))
    loadings = rng.uniform(0.55, 0.85, p)
    return factor[:, None] * loadings + rng.standard_normal((len(common), p)) * np.sqrt(
        1 - loadings**2
    )


def _steps(rng: Generator, traits: Any, points: int) -> Any:
    """From 0. The items differ in popularity, and some are worded the other way round."""
    p = traits.shape[1]
    shifted = (
        traits + SHAPES[pick(rng, "even", "even", "ceiling", "floor")] + rng.normal(0, 0.25, p)
    )
    reach = rng.uniform(1.8, 2.8)
    steps = np.digitize(shifted, np.linspace(-reach, reach, points + 1)[1:-1])
    return np.where(rng.random(p) < pick(rng, 0, 0, 0.3), points - 1 - steps, steps)


def _numbers(rng: Generator, traits: Any, kind: str) -> tuple[Any, list[float]]:
    """The answers, and codes that unused numbers part from them."""
    if kind == "counts":
        return rng.poisson(np.exp(0.5 * traits + rng.uniform(-0.5, 1))), [99, -1, -99, 999]
    if kind == "sliders":
        return np.clip(np.round(rng.uniform(35, 70) + 22 * traits), 0, 100), [-99, 999, -9]
    points = int(rng.integers(2, 12))
    values = np.arange(points) + pick(rng, 0, 1, 1, -(points // 2))
    if values[0] < 0 and points % 2 == 0:  # no midpoint
        values = values + (values >= 0)
    codes: list[float] = [99, -99, 999, -9]
    if values[0] >= 0 and values[-1] <= 7:
        codes += [9, 9]
    if values[0] == 1 and points > 2:
        codes.append(-1)
    return values[_steps(rng, traits, points)], codes


def _block(rng: Generator, common: Any, names: list[str], kind: str) -> tuple[list[Item], bool]:
    traits = _traits(rng, common, len(names))
    labels, order_only, is_doubtful = dict[float, str](), False, False
    if kind in ("numbers", "counts", "sliders"):
        truth, codes = _numbers(rng, traits, kind)
        code, cells = pick(rng, *codes), truth.astype(int).astype(object)
        written: object = code
    else:
        is_doubtful = kind == "unknown" or (kind != "words" and rng.random() < 0.5)
        words = pick(rng, *(UNKNOWN_SCALES if is_doubtful else KNOWN_SCALES)).split("|")
        if kind in ("numbered", "ends") and any(map(str.isdigit, "".join(words))):
            words = UNKNOWN_SCALES[0].split("|")
        first = pick(rng, 0, 1) if kind in ("numbered", "ends") else 1
        steps = _steps(rng, traits, len(words))
        labels = dict(enumerate(words, start=first))
        code, written = 99, pick(rng, "Don't know", "Not applicable", "N/A", -99)
        if kind in ("numbered", "ends"):
            form, is_doubtful = pick(rng, *NUMBERINGS), False
            if kind == "ends":
                labels = {number: labels[number] for number in (min(labels), max(labels))}
            words = [
                form.format(number=number, label=labels[number])
                if number in labels
                else str(number)
                for number in range(first, first + len(words))
            ]
            written = form.format(number=99, label=pick(rng, "Don't know", "Ingen åsikt"))
        truth, cells = steps + first, np.array(words, dtype=object)[steps]
        order_only = kind in ("words", "unknown") and len(np.unique(steps)) < len(words)
        labels[code] = "Don't know"
    saved, truth = truth.astype(float), truth.astype(float)
    if rng.random() < 0.4:
        count = max(LEAST_CODED, int(truth.size * rng.uniform(0.005, 0.08)))
        at = np.unravel_index(rng.choice(truth.size, count, replace=False), truth.shape)
        truth[at], saved[at], cells[at] = np.nan, code, written
    holes = rng.random(truth.shape) < pick(rng, 0, 0, 0.02, 0.1)
    truth[holes], saved[holes], cells[holes] = np.nan, np.nan, pick(rng, "", "", "NA")
    items = [
        Item(
            name, cells[:, j], truth[:, j], labels=labels, codes=saved[:, j], order_only=order_only
        )
        for j, name in enumerate(names)
    ]
    return items, is_doubtful


def _background(rng: Generator, n: int) -> list[Item]:
    ages = rng.integers(18, pick(rng, 25, 70), n).astype(object)
    every = [
        Item("age", ages, wording="How old are you?"),
        Item(
            "gender", rng.choice([1, 2, 3], n, p=[0.5, 0.48, 0.02]), wording="What is your gender?"
        ),
        Item(
            "education",
            rng.integers(1, pick(rng, 5, 6, 8), n),
            wording="Highest level of education",
        ),
        Item("seconds", np.round(rng.lognormal(5, 0.6, n))),
        Item("town", rng.choice(["Leeds", "York", "Hull, East"], n)),
        Item("person", 310_001 + np.arange(n)),
        Item("email", np.array([f"p{i}@example.org" for i in range(n)])),
        Item(
            "remarks",
            np.array([f"Private remark; number {i} of mine" * (i % 5 == 0) for i in range(n)]),
        ),
    ]
    return [item for item in every if rng.random() < 0.4]


def _names(rng: Generator, sizes: list[int]) -> list[list[str]]:
    style, ends = pick(rng, "numbered", "stems", "stems", "grid", "statements"), np.cumsum(sizes)
    names = []
    for block, (size, stem) in enumerate(zip(sizes, rng.permutation(STEMS), strict=False)):
        places = range(ends[block] - size, ends[block])
        names.append(
            {
                "numbered": [f"Q{place + 1}" for place in places],
                "stems": [f"{stem}{j + 1}" for j in range(size)],
                "grid": [f"Part {block + 1} [{STATEMENTS[j]}]" for j in range(size)],
                "statements": [STATEMENTS[j % 10] + " here" * (j // 10) for j in places],
            }[style]
        )
    return names


def _survey(rng: Generator, n: int) -> Survey:
    count = int(rng.integers(1, 4))
    sizes = rng.integers(6 if count == 1 else 3, 11, count).tolist()
    kinds = ["numbers"] * 8 + ["words"] * 4 + ["numbered", "numbered", "ends", "unknown", "counts"]
    common, items, is_doubtful = rng.standard_normal(n), list[Item](), False
    for place, names in enumerate(_names(rng, sizes)):
        # Sliders alone could be any measurements, beside which age is one too.
        could_slide = place > 0 and sum(sizes[:place]) > 3 and names[0][-1] in "0123456789]"
        block, doubt = _block(rng, common, names, pick(rng, *kinds, *["sliders"] * could_slide))
        items, is_doubtful = items + block, is_doubtful or doubt
    if rng.random() < 0.3:  # some people stop early, often the last to arrive
        late = np.arange(n - int(rng.integers(1, n // 6)), n)
        for row in pick(rng, late, rng.permutation(n)[: len(late)]):
            for item in items[rng.integers(1, len(items)) :]:
                item.cells[row], item.truth[row], item.codes[row] = "", np.nan, np.nan
    before, after = _background(rng, n), list[Item]()
    if rng.random() < 0.15:
        after.append(Item("Score", np.nansum([item.truth for item in items[: sizes[0]]], axis=0)))
    columns = pick(rng, before + items + after, items + after + before)
    return Survey(columns, is_doubtful)


def _measurements(rng: Generator, n: int) -> Survey:
    names = ["age", "weight", "income", "site depth", "year built", "ID mm", "change", "rooms"]
    names = names[: rng.integers(4, 9)]
    traits, columns = _traits(rng, rng.standard_normal(n), len(names)), []
    code = pick(rng, "", "", "NA", "n/a", -999, ".")
    for name, trait in zip(names, traits.T, strict=True):
        truth = pick(rng, 40 + 10 * trait, np.exp(trait + 1), 3 * trait, 3 + np.abs(trait))
        truth = np.round(truth, 2 if name == "ID mm" else pick(rng, 0, 1, 2))
        cells, holes = truth.astype(object), rng.choice(n, pick(rng, 0, 3, n // 10), replace=False)
        cells[holes], truth[holes] = code, np.nan
        columns.append(Item(name, cells, truth, codes=truth))
    labels = [item for item in _background(rng, n) if item.name in ("town", "person", "remarks")]
    return Survey(labels + columns, is_doubtful=False, is_survey=False)


def simulated(rng: Generator) -> Survey:
    n = round(float(np.exp(rng.uniform(np.log(30), np.log(2_000)))))
    return _survey(rng, n) if rng.random() < 0.85 else _measurements(rng, n)
