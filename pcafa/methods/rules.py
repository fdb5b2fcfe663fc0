"""The rules for k, by name. Each is one function, and one row of `RULES`."""

from collections.abc import Callable
from typing import NamedTuple

from pcafa.methods import retention
from pcafa.methods.consensus import by_consensus
from pcafa.methods.parallel import ParallelAnalysis
from pcafa.methods.spectrum import Spectrum
from pcafa.support.checks import check_choice
from pcafa.support.choice import Choice
from pcafa.support.errors import InputError
from pcafa.support.messages import Note
from pcafa.support.randomness import Seed


class Panel:
    """The rules, for one table. Each is worked out once, however often it is asked."""

    def __init__(self, spectrum: Spectrum, draws: int = 100, rng: Seed = 0, progress: bool = True):
        self.spectrum = spectrum
        self.parallel = ParallelAnalysis(spectrum, draws, rng, progress)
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
    "kaiser": Rule("Kaiser's rule", lambda panel: retention.by_kaiser(panel.spectrum)),
    "explained_variance": Rule(
        "explained variance", lambda panel: retention.by_explained_variance(panel.spectrum)
    ),
    "half_the_variables": Rule(
        "half the variables", lambda panel: retention.by_half_the_variables(panel.spectrum), False
    ),
    "min_communality": Rule(
        "minimum communality", lambda panel: retention.by_min_communality(panel.spectrum)
    ),
    "broken_stick": Rule(
        "the broken stick", lambda panel: retention.by_broken_stick(panel.spectrum)
    ),
    "cross_validation": Rule(
        "cross-validation",
        lambda panel: retention.by_cross_validation(panel.spectrum, panel.rng),
        False,
    ),
    "empirical_kaiser": Rule(
        "the empirical Kaiser criterion",
        lambda panel: retention.by_empirical_kaiser(panel.spectrum),
    ),
    "velicer_map": Rule(
        "Velicer's MAP", lambda panel: retention.by_velicer_map(panel.spectrum), needs_matrix=True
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


def by_rule(spectrum: Spectrum, name: str) -> tuple[int, list[Note]]:
    """The k that a rule gives, and the notes that go with it."""
    check_choice("k", name, RULES)
    spectrum.correlation.require_spread()  # a rule would count a sparse matrix's constant columns
    choice = Panel(spectrum).ask(name)
    if choice.k == 0:
        raise InputError(f"The rule '{name}' keeps none: by it, there is nothing to reduce.")
    return choice.k, [Note("chosen", f"k was chosen as {choice.rule}."), *choice.notes]
