"""All the rules for k, side by side."""

from dataclasses import dataclass

import pandas as pd

from pcafa.methods.rules import RULES, Panel
from pcafa.methods.spectrum import decompose
from pcafa.numerics.moments import MOST_UNASKED
from pcafa.samples.correlation import Data
from pcafa.samples.sample import Weights
from pcafa.support.checks import check_choice
from pcafa.support.choice import Choice
from pcafa.support.errors import InputError
from pcafa.support.messages import InPython
from pcafa.support.randomness import Seed
from pcafa.support.result import Display, Result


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
    correlation: str = "pearson",
    missing: str | None = None,
    weights: Weights | None = None,
    draws: int = 100,
    rng: Seed = 0,
    progress: bool = True,
) -> Retention:
    """The number of components or factors that each rule keeps, at its default threshold.

    `correlation`, `missing` and `weights` are as in `pca`, and `draws` and `rng` as in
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
    spectrum = decompose(data, scale, missing, correlation, weights)
    panel = Panel(spectrum, draws, rng, progress)
    choices: dict[str, Choice | InputError] = {}
    rows = {}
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
