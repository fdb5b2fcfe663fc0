"""The page that a teacher may release after the deadline: the truth, beside a student's answers."""

import io
from typing import Any, NamedTuple

import numpy as np

from pcafa.course.answers import Encoded
from pcafa.course.cases import Expected
from pcafa.course.investigation.marks import evidence_for, meanings, misplaced, supports
from pcafa.course.investigation.questions import options
from pcafa.course.investigation.sheet import written
from pcafa.output.pages import render
from pcafa.support.messages import listing
from pcafa.support.wording import counted


class Placed(NamedTuple):
    column: str
    factor: str
    loading: float
    group: str  # the student's
    is_misplaced: bool


def population_in_words(expected: Expected) -> str:
    truth = expected["truth"]
    names = [f'"{name}"' for name in truth["factors"]]
    strong, faint = names[: truth["strong"]], names[truth["strong"] :]
    text = f"The population has {counted(len(strong), 'strong factor')}: {listing(strong)}."
    if not strong:
        text = "The population has no strong factor."
    return f"{text} It has one faint factor, {faint[0]}." if faint else text


def _luck(expected: Expected) -> str:
    """How the sample stands to the population."""
    supported = expected["k"]["supported"]
    has_faint = len(expected["truth"]["factors"]) > expected["truth"]["strong"]
    if len(supported) > 1:
        cause = "The faint factor is" if has_faint else "By chance, one eigenvalue is"
        return (
            f"{cause} so near the line for noise that your sample could not settle whether there "
            f"are {supported[0]} or {supported[1]}. Both numbers got the marks, and even shares "
            "did best."
        )
    if has_faint:
        return "In your sample the faint factor is lost in the noise, and that cost you nothing."
    return "Your sample shows that clearly."


def _fair(expected: Expected, given: dict[str, Any]) -> dict[str, str]:
    def text(question: str, option: str) -> str:
        return options(question)[option].text

    numbers = expected["k"]["supported"]
    fair = {
        "model": text("model", expected["model"]),
        "model_reason": text("model_reason", expected["model"]),
        "eigenvalues": _three(expected["eigenvalues"]["answer"]["values"]),
        "flaw": text("flaw", expected["flaw"]),
        "where": written(expected["where"]["needed"]),
        "remedy": " Or: ".join(text("remedy", name) for name in expected["remedy"]["full"]),
        "harm": text("harm", expected["flaw"]),
        "k": " or ".join(map(str, numbers)),
        "sure": written({k: 1 / len(numbers) for k in numbers}),
        "evidence": text("evidence", evidence_for(numbers)),
        "groups": "See the table below.",
    }
    if others := sorted({k for each in supports(expected, given) for k in each} - {*numbers}):
        fair["k"] += f". After your own remedy, also {listing(others)}"
    return fair


def _three(values: Any) -> str:
    return ", ".join(f"{value:.3f}" for value in values)


def _as_given(given: dict[str, Any]) -> dict[str, str]:
    texts = {}
    for name, meaning in given.items():
        if choices := options(name):
            texts[name] = choices[meaning].text
        elif name == "groups":
            texts[name] = counted(len(meaning), "group")
        else:
            texts[name] = _three(meaning) if name == "eigenvalues" else written(meaning)
    return texts


def _placed(expected: Expected, groups: list[list[str]] | None) -> list[Placed]:
    truth = expected["truth"]
    wrong = [] if groups is None else misplaced(groups, expected["groups"])
    own = {name: f"group {i}" for i, group in enumerate(groups or [], 1) for name in group}
    rows = []
    for name, loadings in zip(expected["sheet"]["columns"], truth["loadings"], strict=True):
        factor = truth["factors"][np.argmax(np.abs(loadings))] if any(loadings) else "none"
        group = "no answer" if groups is None else own.get(name, "left out")
        rows.append(Placed(name, factor, sum(loadings), group, name in wrong))
    order = [*truth["factors"], "none"]
    return sorted(rows, key=lambda row: (order.index(row.factor), -abs(row.loading)))


def _scree(expected: Expected) -> bytes:
    import matplotlib as mpl
    from matplotlib.figure import Figure

    from pcafa.plot.theme import BLUE, GREY, LOOK, RED

    curves = expected["truth"]["scree"]
    numbers = range(1, len(curves["noise"]) + 1)
    with mpl.rc_context(LOOK):
        figure = Figure(figsize=(5.5, 3.2))
        ax = figure.subplots()
        if expected["flaw"] != "none":
            ax.plot(numbers, curves["as_given"], "s:", color=RED, label="as it came")
        label = "your table" if expected["flaw"] == "none" else "mended"
        ax.plot(numbers, curves["repaired"], "o-", color=BLUE, label=label)
        ax.plot(numbers, curves["noise"], "--", color=GREY, label="noise (95%)")
        ax.set(xlabel="Component", ylabel="Eigenvalue", xticks=numbers, ylim=(0, None))
        ax.legend()
        figure.savefig(image := io.BytesIO(), format="png", dpi=130)
    return image.getvalue()


def truth_page(expected: Expected, answers: dict[str, Encoded], **marked: object) -> str:
    """`marked` is what the feedback page is given: the title, the marks and their total."""
    given, _ = meanings(expected, answers)
    return render(
        "truth.html",
        population=population_in_words(expected),
        luck=_luck(expected),
        story=expected["truth"]["story"],
        letter=expected["sheet"]["letter"],
        scree=_scree(expected),
        given=_as_given(given),
        fair=_fair(expected, given),
        placed=_placed(expected, given.get("groups")),
        **marked,
    )
