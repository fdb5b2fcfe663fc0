"""All that a student sees apart from the values: a client, a request and the columns.

It is drawn with no knowledge of the truth, and so cannot give that away. Every setting has the same
kinds of column, so that any flaw and any number of factors can arise in any of them.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

SETTINGS = Path(__file__).with_name("settings")
THEMES = 4
MODELS = ("components", "factors")
RANGES = {"statement": (1, 7), "negative": (1, 7), "score": (3, 21)}
# Both purposes are in every brief, so that no word can tell which is wanted.
REQUESTS = (
    "We set out to {other}. That has since been shelved, and the job now is to {wanted}.",
    "The job is to {wanted}. Some of us would also like to {other}, but that can wait.",
    "You may have heard that we mean to {other}. Somebody else is seeing to that. Your part is to "
    "help us {wanted}.",
    "Please help us to {wanted}. Our last consultant set out to {other}. That was not the point.",
)


class Variable(NamedTuple):
    """It measures one of its `themes`, or nothing. Only an amount has a `typical` value."""

    name: str
    wording: str
    kind: str
    themes: tuple[int, ...]
    typical: int = 0

    @property
    def description(self) -> str:
        if self.kind == "amount":
            return self.wording
        low, high = RANGES[self.kind]
        if self.kind == "score":
            return f"{self.wording}, from {low} to {high}"
        return f'"{self.wording}", from {low} (disagree) to {high} (agree)'


@dataclass(frozen=True)
class Brief:
    client: str
    letter: str
    model: str  # the one that the letter asks for
    themes: list[str]
    variables: list[Variable]
    background: dict[str, list[str]]
    n: int

    def places(self, *kinds: str) -> list[int]:
        return [j for j, variable in enumerate(self.variables) if variable.kind in kinds]

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]


@cache
def settings() -> list[dict[str, Any]]:
    paths = sorted(SETTINGS.glob("*.toml"))
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]


def row_ids(n: int) -> list[str]:
    return [f"r{i + 1:03}" for i in range(n)]


def _variables(themes: list[dict[str, Any]]) -> list[Variable]:
    """A shared column reads as well under the next theme as under its own."""
    variables = []
    for i, theme in enumerate(themes):
        for name, wording, typical in theme["amounts"]:
            variables.append(Variable(name, wording, "amount", (i,), typical))
        for kind in RANGES:
            for field, owners in ((kind, (i,)), (f"shared_{kind}", (i, (i + 1) % THEMES))):
                if field in theme:
                    name, wording = theme[field]
                    variables.append(Variable(name, wording, kind, owners))
    return variables


def draw_brief(rng: np.random.Generator) -> Brief:
    setting = settings()[rng.integers(len(settings()))]
    model, other = map(str, rng.permutation(MODELS))
    request = REQUESTS[rng.integers(len(REQUESTS))]
    letter = (
        f"{setting['situation']} {request.format(wanted=setting[model], other=setting[other])} "
        "Differences that come only from the three background columns are of no use to us, and "
        "nor are patterns that chance could have made. The two scores come from an old system, and "
        "nobody has checked the file."
    )
    variables = _variables(setting["themes"])
    return Brief(
        setting["client"],
        letter,
        model,
        [theme["name"] for theme in setting["themes"]],
        [variables[j] for j in rng.permutation(len(variables))],
        setting["background"],
        int(rng.integers(260, 421)),
    )
