"""Every rule for k side by side, and any of them by name."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from pcafa import noise_rules, rules
from pcafa.correlations import Data
from pcafa.errors import InputError, check_choice, check_count
from pcafa.noise_rules import ParallelAnalysis
from pcafa.randomness import Seed
from pcafa.result import Display, Result
from pcafa.rules import Choice
from pcafa.spectrum import TIED, Spectrum, decompose

Rule = Callable[[Spectrum], Choice]

# The rules that need nothing but the eigenproblem.
PLAIN_RULES: dict[str, Rule] = {
    "kaiser": rules.by_kaiser,
    "explained_variance": rules.by_explained_variance,
    "half_the_variables": rules.by_half_the_variables,
    "min_communality": rules.by_min_communality,
    "broken_stick": noise_rules.by_broken_stick,
    "empirical_kaiser": noise_rules.by_empirical_kaiser,
    "velicer_map": noise_rules.by_velicer_map,
}


def _all_rules(parallel: ParallelAnalysis) -> dict[str, Rule]:
    return PLAIN_RULES | {
        "parallel_analysis": lambda _: parallel.choice("components"),
        "parallel_factors": lambda _: parallel.choice("factors"),
    }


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

    >>> from pcafa import datasets
    >>> retention(datasets.load("yacht")).table["k"][["kaiser", "min_communality"]].tolist()
    [4, 5]
    """
    spectrum = decompose(data, scale, missing, method)
    choices, rows = {}, {}
    for name, rule in _all_rules(ParallelAnalysis(spectrum, draws, rng, progress)).items():
        try:
            choice = choices[name] = rule(spectrum)
            rows[name] = [choice.k, choice.rule, " ".join(choice.notes)]
        except InputError as error:
            rows[name] = [None, "could not run", str(error)]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["k", "keeps", "note"])
    title = f"How many to keep, from {spectrum.description}"
    return Retention(table.astype({"k": "Int64"}).rename_axis("rule"), choices, title)


def resolve_k(spectrum: Spectrum, k: int | str) -> tuple[int, list[str]]:
    """A number, or the name of a rule, as a checked number and the notes that go with it."""
    if isinstance(k, str):
        named = _all_rules(ParallelAnalysis(spectrum))
        check_choice("k", k, named)
        choice = named[k](spectrum)
        if choice.k == 0:
            raise InputError(f"The rule '{k}' keeps no component: there is nothing to reduce.")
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
