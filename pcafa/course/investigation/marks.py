"""Marking an investigation by what its sample could support. No comment tells the truth."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pcafa.course.cases import Answers, Expected
from pcafa.course.investigation.evidence import LEFT_OUT
from pcafa.course.investigation.form import spread
from pcafa.course.investigation.questions import (
    LETTERED,
    MOST_FACTORS,
    QUESTIONS,
    offered,
    options,
)
from pcafa.course.investigation.sheet import TableOutline, written
from pcafa.numerics import Array
from pcafa.support.errors import InputError
from pcafa.support.wording import counted

MOST_MISPLACED = 6  # columns, at which the groups earn nothing
UNMENDED = "Half marks: this fits the table as it came, but the table needed other treatment first."


class Credit(NamedTuple):
    share: float
    comment: str


RIGHT = Credit(1, "Correct.")


def meanings(expected: Expected, answers: Answers) -> tuple[dict[str, Any], dict[str, str]]:
    """What each answer means, and for each of the others why it cannot be marked."""
    sheet = expected["sheet"]
    outline = TableOutline(sheet["columns"], sheet["background"], sheet["rows"])
    given, problems = {}, {}
    for name in (question.name for question in QUESTIONS):
        answer = answers.get(name) or {"problem": "There is no answer."}
        if "problem" in answer:
            problems[name] = answer["problem"]
            continue
        try:
            meaning = outline.read(name, answer.get("text", answer.get("values")))
        except InputError as error:
            problems[name] = f"That cannot be marked. {error}"
            continue
        if name not in LETTERED:
            given[name] = meaning
        elif meaning in (choices := offered(name, expected)):
            given[name] = choices[meaning]
        else:
            problems[name] = "That cannot be marked. No option has that letter."
    return given, problems


def credit_for_each(expected: Expected, answers: Answers) -> dict[str, Credit]:
    given, problems = meanings(expected, answers)
    found = {name: Credit(0, problem) for name, problem in problems.items()}
    for name, right in (
        ("model", "model"),
        ("model_reason", "model"),
        ("flaw", "flaw"),
        ("harm", "flaw"),
    ):
        if name in given:
            found[name] = RIGHT if given[name] == expected[right] else _wrong(name, given[name])
    return found | {name: rule(expected, given) for name, rule in RULES.items() if name in given}


def _wrong(question: str, option: str, share: float = 0) -> Credit:
    text, advice, _ = options(question)[option]
    return Credit(share, f'You chose "{text.removesuffix(".")}". {advice}')


def _eigenvalues(expected: Expected, given: dict[str, Any]) -> Credit:
    gaps = given["eigenvalues"] - expected["eigenvalues"]["answer"]["values"]
    if np.abs(gaps).max() < 0.001:
        return RIGHT
    return Credit(0, "Use all the rows and numeric columns as they came, and keep three decimals.")


def _where(expected: Expected, given: dict[str, Any]) -> Credit:
    needed = set(expected["where"]["needed"])
    named = set(given["where"]) - set(expected["where"]["allowed"])
    if named == needed:
        return RIGHT
    if share := len(named & needed) / len(named | needed):
        return Credit(share, "That is partly right. Put every column to the same check.")
    return Credit(0, "That is not borne out. To test a suspect, mend it and see what changes.")


def _mending(expected: Expected, given: dict[str, Any]) -> float:
    """How well the remedy works. It must be aimed at the flaw, by name or by place."""
    place = {*expected["where"]["needed"], *expected["where"]["allowed"]}
    named = given.get("where", [])
    is_near = 2 * len(place.intersection(named)) >= len(named) > 0
    if given.get("flaw") != expected["flaw"] and not is_near:
        return 0
    if given.get("remedy") in expected["remedy"]["full"]:
        return 1
    return 0.5 if given.get("remedy") in expected["remedy"]["half"] else 0


def _remedy(expected: Expected, given: dict[str, Any]) -> Credit:
    if (share := _mending(expected, given)) == 1:
        return Credit(1, "That is sound.")
    if not share and given.get("flaw") != expected["flaw"]:
        return Credit(0, "A remedy has to fit the flaw, so begin with what is wrong.")
    return _wrong("remedy", given["remedy"], share)


class Standard(NamedTuple):
    """The numbers by which the count, the doubt and the evidence are all judged."""

    numbers: list[int]
    table: str  # in words, for the student


def standard_for(expected: Expected, given: dict[str, Any]) -> Standard:
    """What the student's own remedy leaves, if it is sound, and otherwise the usual remedy."""
    counts = expected["k"]["by_remedy"].get(given.get("remedy"))
    if not counts or _mending(expected, given) < 1:
        return Standard(expected["k"]["supported"], "the table with any flaw mended")
    if given["remedy"] == "separate":
        return Standard(sorted(set().union(*counts)), "the two groups, each analysed by itself")
    return Standard(counts[0], "the table as you treated it")


def unmended(expected: Expected, given: dict[str, Any]) -> list[list[int]]:
    """What a student who left the flaw in place would rightly have read from the table."""
    return [] if _mending(expected, given) == 1 else [expected["k"]["unrepaired"]]


def _k(expected: Expected, given: dict[str, Any]) -> Credit:
    standard = standard_for(expected, given)
    judged = f"This and the next two answers are judged on {standard.table}."
    if given["k"] in standard.numbers:
        return Credit(1, f"The sample supports that. {judged}")
    if any(given["k"] in numbers for numbers in unmended(expected, given)):
        return Credit(0.5, f"{UNMENDED} {judged}")
    return Credit(
        0,
        f"The sample does not support that. {judged} Compare its eigenvalues with those of noise. "
        "Kaiser's rule counts columns that share nothing (chapter 17).",
    )


def _even(numbers: list[int]) -> Array:
    return np.bincount(numbers, minlength=MOST_FACTORS + 2) / len(numbers)


def agreement(shares: Array, supported: list[int]) -> float:
    """1 - |p - q|^2 / 2. This is Brier's score, so the best p is the q that one expects."""
    return float(1 - np.sum((shares - _even(supported)) ** 2) / 2)


def _fault_in(shares: Array, supported: list[int]) -> str:
    astray = 1 - shares[supported].sum()
    if astray > 0.5:
        return "Most of your points are on numbers that the sample does not support."
    if len(supported) == 1:
        return "The sample allows more confidence. Look at how far off the line is."
    if shares[supported].max() - 1 / len(supported) > astray:
        return "You are surer than the sample allows. Look at how near the line is."
    return "Some of your points are on a number that the sample does not support."


def _sure(expected: Expected, given: dict[str, Any]) -> Credit:
    if (said := spread(given["sure"], given.get("k"))) is None:
        return Credit(0, "One figure needs an answer to the question before, to be about.")
    shares = np.sum([share * _even([k]) for k, share in said.items()], axis=0)
    supported = standard_for(expected, given).numbers
    read = f"Your shares were {written(said)}."
    if (share := agreement(shares, supported)) > 0.96:
        return Credit(1, f"{read} Your doubt matches the evidence.")
    return Credit(share, f"{read} {_fault_in(shares, supported)}")


def evidence_for(numbers: list[int]) -> str:
    if len(numbers) > 1:
        return "unclear"
    return "clear" if numbers[0] else "noise"


def _evidence(expected: Expected, given: dict[str, Any]) -> Credit:
    if given["evidence"] == evidence_for(standard_for(expected, given).numbers):
        return RIGHT
    if given["evidence"] in map(evidence_for, unmended(expected, given)):
        return Credit(0.5, UNMENDED)
    return _wrong("evidence", given["evidence"])


def misplaced(groups: list[list[str]], fair: dict[str, list[str]]) -> list[str]:
    """The columns that are out of place, when groups are paired with factors at their best."""
    from scipy.optimize import linear_sum_assignment  # SciPy is slow to import

    factors = sorted({place for places in fair.values() for place in places} - {LEFT_OUT})
    fits = [[sum(f in fair[name] for name in group) for f in factors] for group in groups]
    pairs = linear_sum_assignment(np.reshape(fits, (len(groups), len(factors))), maximize=True)
    places: dict[str, str | None] = dict.fromkeys(fair, LEFT_OUT)
    paired = {int(group): factors[f] for group, f in zip(*pairs, strict=True)}
    for i, group in enumerate(groups):
        places |= dict.fromkeys(group, paired.get(i))
    return [name for name, place in places.items() if place not in fair[name]]


def _groups(expected: Expected, given: dict[str, Any]) -> Credit:
    if not (wrong := misplaced(given["groups"], expected["groups"])):
        return Credit(1, "The sample supports those groups.")
    placed = {name for group in given["groups"] for name in group}
    faults = sum(1 if name in placed else 0.5 for name in wrong)  # to leave one out claims less
    return Credit(
        max(0, 1 - faults / MOST_MISPLACED),
        f"The sample does not support the place of {counted(len(wrong), 'column')}. Go by the "
        "rotated loadings of a sound table, and not by the names. Some may belong in no group.",
    )


RULES: dict[str, Callable[[Expected, dict[str, Any]], Credit]] = {
    "eigenvalues": _eigenvalues,
    "where": _where,
    "remedy": _remedy,
    "k": _k,
    "sure": _sure,
    "evidence": _evidence,
    "groups": _groups,
}
