"""The page that a teacher may release after the deadline: the truth, beside a student's answers."""

from typing import Any, NamedTuple

import numpy as np

from pcafa.course.cases import Answers, Expected
from pcafa.course.investigation.form import spread
from pcafa.course.investigation.marks import (
    evidence_for,
    meanings,
    misplaced,
    standard_for,
    unmended,
)
from pcafa.course.investigation.questions import options
from pcafa.course.investigation.sheet import written
from pcafa.output.pages import render
from pcafa.support.messages import listing
from pcafa.support.wording import counted


class ColumnPlace(NamedTuple):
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


def _either(numbers: list[int]) -> str:
    return " or ".join(map(str, numbers))


def _luck(expected: Expected, given: dict[str, Any]) -> str:
    """How the sample stands to the population."""
    supported = expected["k"]["supported"]
    if (standard := standard_for(expected, given)).numbers != supported:
        return (
            f"After the usual remedy, which the first picture shows, your sample supports "
            f"{_either(supported)}. You were marked on {standard.table}, and so on "
            f"{_either(standard.numbers)}."
        )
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

    numbers, table = standard_for(expected, given)
    fair = {
        "model": text("model", expected["model"]),
        "model_reason": text("model_reason", expected["model"]),
        "eigenvalues": _three(expected["eigenvalues"]["answer"]["values"]),
        "flaw": text("flaw", expected["flaw"]),
        "where": written(expected["where"]["needed"]),
        "remedy": " Or: ".join(text("remedy", name) for name in expected["k"]["by_remedy"]),
        "harm": text("harm", expected["flaw"]),
        "k": f"{_either(numbers)}, in {table}.",
        "sure": written({k: 1 / len(numbers) for k in numbers}),
        "evidence": text("evidence", evidence_for(numbers)),
        "groups": "See the table below.",
    }
    if given.get("remedy") in {*expected["remedy"]["full"]} - {*expected["k"]["by_remedy"]}:
        fair["remedy"] += " Your own step does no harm."
    for raw in unmended(expected, given):
        if given.get("k") in {*raw} - {*numbers}:
            fair["k"] += f" Half marks for {given['k']}, which fits the table as it came."
        if given.get("evidence") == evidence_for(raw) != evidence_for(numbers):
            fair["evidence"] += " Half marks for yours, which fits the table as it came."
    return fair


def _three(values: Any) -> str:
    return ", ".join(f"{value:.3f}" for value in values)


def _as_given(given: dict[str, Any]) -> dict[str, str]:
    texts = {}
    for name, meaning in given.items():
        if choices := options(name):
            texts[name] = choices[meaning].text
        elif name == "sure":
            texts[name] = written(spread(meaning, given.get("k")) or meaning)
        elif name == "groups":
            texts[name] = counted(len(meaning), "group")
        else:
            texts[name] = _three(meaning) if name == "eigenvalues" else written(meaning)
    return texts


def _placed(expected: Expected, groups: list[list[str]] | None) -> list[ColumnPlace]:
    truth = expected["truth"]
    wrong = [] if groups is None else misplaced(groups, expected["groups"])
    own = {name: f"group {i}" for i, group in enumerate(groups or [], 1) for name in group}
    rows = []
    for name, loadings in zip(expected["sheet"]["columns"], truth["loadings"], strict=True):
        factor = truth["factors"][np.argmax(np.abs(loadings))] if any(loadings) else ""
        group = "no answer" if groups is None else own.get(name, "no group")
        rows.append(ColumnPlace(name, factor, sum(loadings), group, name in wrong))
    order = [*truth["factors"], ""]
    return sorted(rows, key=lambda row: (order.index(row.factor), -abs(row.loading)))


def truth_page(expected: Expected, answers: Answers, marked: dict[str, object]) -> str:
    given, _ = meanings(expected, answers)
    # Matplotlib is slow to load, and only this page needs it.
    from pcafa.course.investigation.pictures import pictures

    placed = _placed(expected, given.get("groups"))
    return render(
        "truth.html",
        population=population_in_words(expected),
        luck=_luck(expected, given),
        story=expected["truth"]["story"],
        letter=expected["sheet"]["letter"],
        pictures=pictures(expected, [row.column for row in placed]),
        has_flaw=expected["flaw"] != "none",
        given=_as_given(given),
        fair=_fair(expected, given),
        placed=placed,
        **marked,
    )
