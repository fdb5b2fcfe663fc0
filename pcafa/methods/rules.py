"""The rules for k, side by side or by name. Each is one function, and one row of `RULES`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pcafa.methods import noise
from pcafa.methods import retention as variance
from pcafa.methods.consensus import by_consensus
from pcafa.methods.cross_validation import by_cross_validation
from pcafa.methods.parallel import ParallelAnalysis
from pcafa.methods.spectrum import Spectrum, decompose
from pcafa.numerics.moments import MOST_UNASKED
from pcafa.samples.correlation import Data
from pcafa.samples.sample import Weights
from pcafa.support.checks import check_choice
from pcafa.support.choice import Choice
from pcafa.support.errors import InputError
from pcafa.support.messages import InPython, Note
from pcafa.support.randomness import Seed
from pcafa.support.result import Display, Result


class Panel:
    """The rules, for one table. Each is worked out once, however often it is asked."""

    def __init__(self, spectrum: Spectrum, draws: int = 100, rng: Seed = 0, progress: bool = True):
        self.spectrum, self.parallel = spectrum, ParallelAnalysis(spectrum, draws, rng, progress)
        self.rng = rng
        self._choices: dict[str, Choice] = {}

    def ask(self, name: str) -> Choice:
        if name not in self._choices:
            self._choices[name] = RULES[name].choose(self)
        return self._choices[name]


class Rule(NamedTuple):
    title: str  # as in a sentence
    choose: Callable[[Panel], Choice]
    is_resampled: bool = True  # whether `bootstrap` repeats it, which a slow rule should not ask
    needs_matrix: bool = False


RULES = {
    "kaiser": Rule("Kaiser's rule", lambda panel: variance.by_kaiser(panel.spectrum)),
    "explained_variance": Rule(
        "explained variance", lambda panel: variance.by_explained_variance(panel.spectrum)
    ),
    "half_the_variables": Rule(
        "half the variables", lambda panel: variance.by_half_the_variables(panel.spectrum), False
    ),
    "min_communality": Rule(
        "minimum communality", lambda panel: variance.by_min_communality(panel.spectrum)
    ),
    "broken_stick": Rule("the broken stick", lambda panel: noise.by_broken_stick(panel.spectrum)),
    "cross_validation": Rule(
        "cross-validation", lambda panel: by_cross_validation(panel.spectrum, panel.rng), False
    ),
    "empirical_kaiser": Rule(
        "the empirical Kaiser criterion", lambda panel: noise.by_empirical_kaiser(panel.spectrum)
    ),
    "velicer_map": Rule(
        "Velicer's MAP", lambda panel: noise.by_velicer_map(panel.spectrum), needs_matrix=True
    ),
    "parallel_analysis": Rule(
        "parallel analysis", lambda panel: panel.parallel.choice("components"), False
    ),
    "parallel_factors": Rule(
        "parallel analysis of factors", lambda panel: panel.parallel.choice("factors"), False
    ),
    "consensus": Rule(
        "the consensus",
        lambda panel: by_consensus(panel.spectrum, panel.ask),
        False,
        needs_matrix=True,
    ),
}


@dataclass(frozen=True, repr=False, eq=False)
class Retention(Result):
    """`table` has one row for each rule: its `k`, what it `keeps`, and a `note`.

    A rule that could not run has no k, and the reason as its note. `retention["kaiser"]` gives a
    rule's full `Choice`, or raises that reason.
    """

    table: pd.DataFrame
    _choices: dict[str, Choice | InputError]
    _title: str

    def __getitem__(self, rule: str) -> Choice:
        check_choice("rule", rule, self._choices)
        if isinstance(choice := self._choices[rule], InputError):
            raise choice
        return choice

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
    weights: Weights | None = None,
    draws: int = 100,
    rng: Seed = 0,
    progress: bool = True,
) -> Retention:
    """The number of components or factors that each rule keeps, at its default threshold.

    `method`, `missing` and `weights` are as in `correlation`, and `draws` and `rng` as in
    `parallel_analysis`.

    "cross_validation" counts components. It holds out a tenth of the rows at a time, fits the rest,
    and predicts each held-out cell from the other cells of its row. The k with the least error
    wins. The rows are first mixed by a random rotation that leaves their correlations as they are,
    so a `Correlation` with n is enough, and a component made by one stray row can still pass.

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
    spectrum = decompose(data, scale, missing, method, weights)
    panel, choices, rows = (
        Panel(spectrum, draws, rng, progress),
        dict[str, Choice | InputError](),
        {},
    )
    for name in RULES:
        try:
            if RULES[name].needs_matrix and (p := len(spectrum.correlation.names)) > MOST_UNASKED:
                raise InputError(
                    f"The rule '{name}' needs the whole {p:,} x {p:,} matrix.",
                    InPython(f" To form it, pass k='{name}' to pca."),
                )
            choice = choices[name] = panel.ask(name)
            rows[name] = [choice.k, choice.rule, " ".join(choice.notes)]
        except InputError as error:
            choices[name] = error.with_traceback(None)
            rows[name] = [None, "could not run", str(error)]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["k", "keeps", "note"])
    title = f"How many to keep, from {spectrum.description}"
    return Retention(table.astype({"k": "Int64"}).rename_axis("rule"), choices, title)


def by_rule(spectrum: Spectrum, name: str) -> tuple[int, list[Note]]:
    """The k that a rule gives, and the notes that go with it."""
    check_choice("k", name, RULES)
    choice = Panel(spectrum).ask(name)
    if choice.k == 0:
        raise InputError(f"The rule '{name}' keeps none: by it, there is nothing to reduce.")
    return choice.k, [Note("chosen", f"k was chosen as {choice.rule}."), *choice.notes]
