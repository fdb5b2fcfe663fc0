"""Every rule for k side by side, and any of them by name."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from pcafa.inputs.correlation import Data
from pcafa.inputs.spectrum import TIED, Spectrum, decompose
from pcafa.rules import noise, variance
from pcafa.rules.consensus import by_consensus
from pcafa.rules.noise import ParallelAnalysis
from pcafa.rules.variance import Choice
from pcafa.support.errors import InputError, check_choice, check_count
from pcafa.support.randomness import Seed
from pcafa.support.result import Display, Result

Rule = Callable[[Spectrum], Choice]

# The rules that need nothing but the eigenproblem.
PLAIN_RULES: dict[str, Rule] = {
    "kaiser": variance.by_kaiser,
    "explained_variance": variance.by_explained_variance,
    "half_the_variables": variance.by_half_the_variables,
    "min_communality": variance.by_min_communality,
    "broken_stick": noise.by_broken_stick,
    "empirical_kaiser": noise.by_empirical_kaiser,
    "velicer_map": noise.by_velicer_map,
}


RULES = (*PLAIN_RULES, "parallel_analysis", "parallel_factors", "consensus")


class Panel:
    """The rules, for one table. Each is worked out once, however often it is asked."""

    def __init__(self, spectrum: Spectrum, draws: int = 100, rng: Seed = 0, progress: bool = True):
        parallel = ParallelAnalysis(spectrum, draws, rng, progress)
        self._spectrum, self._choices = spectrum, dict[str, Choice]()
        self._rules = PLAIN_RULES | {
            "parallel_analysis": lambda _: parallel.choice("components"),
            "parallel_factors": lambda _: parallel.choice("factors"),
            "consensus": lambda _: by_consensus(spectrum, self.ask),
        }

    def ask(self, name: str) -> Choice:
        if name not in self._choices:
            self._choices[name] = self._rules[name](self._spectrum)
        return self._choices[name]


@dataclass(frozen=True, repr=False, eq=False)
class Retention(Result):
    """`table` has one row for each rule: its `k`, what it `keeps`, and a `note`.

    A rule that could not run has no k, and the reason as its note. `retention["kaiser"]` gives a
    rule's full `Choice`.
    """

    table: pd.DataFrame
    _choices: dict[str, Choice]
    _title: str

    def __getitem__(self, rule: str) -> Choice:
        check_choice("rule", rule, self._choices)
        return self._choices[rule]

    def _display(self) -> Display:
        notes = [f"{rule}: {note}" for rule, note in self.table["note"].items() if note]
        shown = self.table.drop(columns="note").rename_axis(None).astype("string").fillna("")
        return Display(self._title, [shown], notes)


def retention(
    data: Data,
    *,
    scale: bool = True,
    method: str = "pearson",
    missing: str | None = None,
    draws: int = 100,
    rng: Seed = 0,
    progress: bool = True,
) -> Retention:
    """The number of components or factors that each rule keeps, at its default threshold.

    `method` and `missing` are as in `correlation`; `draws` and `rng` as in `parallel_analysis`.

    The last row, "consensus", counts common factors. Both parallel analyses, the empirical Kaiser
    criterion and MAP give a range. Within it, the consensus is the largest k at which every factor
    is *marked* after promax: it has the largest loading of three variables, 0.3 or more. Two
    variables at 0.6 or more will do if two of the rules reach that k. If there is no such k, or
    one of the first three rules finds nothing, it is the least of those three. It never exceeds
    the number of factors that can be identified.

    >>> from pcafa import datasets
    >>> retention(datasets.load("yacht")).table["k"][["kaiser", "min_communality"]].tolist()
    [4, 5]
    """
    spectrum = decompose(data, scale, missing, method)
    panel, choices, rows = Panel(spectrum, draws, rng, progress), {}, {}
    for name in RULES:
        try:
            choice = choices[name] = panel.ask(name)
            rows[name] = [choice.k, choice.rule, " ".join(choice.notes)]
        except InputError as error:
            rows[name] = [None, "could not run", str(error)]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["k", "keeps", "note"])
    title = f"How many to keep, from {spectrum.description}"
    return Retention(table.astype({"k": "Int64"}).rename_axis("rule"), choices, title)


def resolve_k(spectrum: Spectrum, k: int | str) -> tuple[int, list[str]]:
    """A number, or the name of a rule, as a checked number and the notes that go with it."""
    if isinstance(k, str):
        check_choice("k", k, RULES)
        choice = Panel(spectrum).ask(k)
        if choice.k == 0:
            raise InputError(f"The rule '{k}' keeps none: by it, there is nothing to reduce.")
        return choice.k, [f"k was chosen as {choice.rule}.", *choice.notes]
    k, p, rank = check_count("k", k), len(spectrum.sample.names), spectrum.eigen.rank
    if k > p:
        raise InputError(f"k={k} is more than the {p} variables. Choose k from 1 to {rank}.")
    if k > rank:
        raise InputError(
            f"k={k} is too many: only {rank} eigenvalues are positive, because there are few rows "
            f"or some columns depend on others. Choose k from 1 to {rank}."
        )
    return k, spectrum.closeness(k, TIED)
