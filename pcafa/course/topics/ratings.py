"""The working behind the questions on factors: two samples of ratings, explored and confirmed."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcafa.confirmatory.fitting import cfa
from pcafa.course.cases import Answers, Expected, Follows, Skipped, Slips
from pcafa.course.judging import named
from pcafa.course.topics.following import ONE_ONLY, TOO_MANY, is_too_many, own_count, slips_in_k
from pcafa.methods.components import pca
from pcafa.methods.factors import fa
from pcafa.methods.parallel import parallel_analysis
from pcafa.methods.reliability import reliability
from pcafa.samples.correlation import Correlation, correlation
from pcafa.support.errors import InputError, PcafaWarning
from pcafa.support.structure import strongest

NOT_ORDINAL = "It looks as if the ratings were treated as numbers. Use the polychoric correlations."
STRAY_KEPT = "It looks as if the item of question 1 is still in the table."
NOT_FACTORS = "Those are components, and not common factors."
NOT_REVERSED = "It looks as if an item that runs against its scale was not scored backwards."
STANDARDISED = "That is the standardised alpha. Give Cronbach's, of the plain sum."
FIRST_SAMPLE = "That comes from the first sample. Use the second."
UNADJUSTED = "That is the statistic before it was adjusted."
LIKELIHOOD = "That is the chi-square of maximum likelihood. Use wlsmv."


class Study:
    """The two samples, without the `stray` item. By default that is the least correlated one."""

    def __init__(
        self, table: pd.DataFrame, stray: str | None = None, keeps_stray: bool = False
    ) -> None:
        first, second = (table[table["sample"] == i].drop(columns="sample") for i in (1, 2))
        self.with_stray = first
        self.whole = correlation(first, method="polychoric")
        self.strongest_correlations = (self.whole.matrix - np.eye(first.shape[1])).abs().max()
        self.stray = stray or str(self.strongest_correlations.idxmin())
        dropped = [] if keeps_stray else [self.stray]
        self.first = first.drop(columns=dropped)
        self.second = second.drop(columns=dropped)
        self.matrix = Correlation(self.whole.matrix.loc[self.first.columns, self.first.columns])


class KeyedScale(NamedTuple):
    items: list[str]
    backwards: list[str]

    def figures(self, rows: pd.DataFrame) -> dict[str, object]:
        scale = reliability(rows[self.items], reverse=self.backwards)
        return {"alpha": scale.alpha, "omega": scale.omega_total}


def explored(matrix: Correlation, k: int) -> dict[str, Any]:
    return {
        "eigenvalues": pca(matrix).eigenvalues[:3],
        "loadings": fa(matrix, k).rotate("oblimin", starts=5).loadings,
    }


def scales(loadings: pd.DataFrame) -> dict[str, list[str]]:
    own = strongest(loadings)
    return {factor: list(own.index[own == factor]) for factor in own.unique()}


def loadings_beside(item: str, loadings: pd.DataFrame) -> "pd.Series[float]":
    """Those of the item's scale, on its factor."""
    for factor, items in scales(loadings).items():
        if item in items:
            return loadings[factor][items]
    raise InputError(f"'{item}' is on no scale.")


def confirmed(rows: pd.DataFrame, loadings: pd.DataFrame) -> tuple[float, "pd.Series[float]"]:
    """The chi-square, and each item's largest modification index for a loading."""
    fit = cfa(rows, scales(loadings), estimator="wlsmv")
    indices = fit.modification_indices.query("op == '=~'").drop_duplicates("rhs")
    return fit.fit_statistics.chi_square, indices.set_index("rhs")["mi"]


def slips(study: Study, loadings: pd.DataFrame, scale: KeyedScale | None, most: int) -> Slips:
    """What up to `most` slips at once would give. What cannot be computed is left out."""
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        found = _slips_in_exploring(study, loadings.shape[1], most)
        for made, rows in (((), study.second), ((FIRST_SAMPLE,), study.first)):
            found[made] = found.get(made, {})
            with suppress(InputError):
                fit = cfa(rows, scales(loadings), estimator="wlsmv").fit_statistics
                found[made]["chi_square"] = fit.chi_square
                found[*made, UNADJUSTED] = {"chi_square": fit.unscaled}
                if len(made) < most:
                    fit = cfa(rows, scales(loadings)).fit_statistics
                    found[*made, LIKELIHOOD] = {"chi_square": fit.chi_square}
            with suppress(InputError):
                for also, wrong in _slips_in_scoring(rows, scale).items() if scale else ():
                    found[made + also] = found.get(made + also, {}) | wrong
    return {made: wrong for made, wrong in found.items() if len(made) <= most}


def _slips_in_scoring(rows: pd.DataFrame, scale: KeyedScale) -> Slips:
    found: Slips = {}
    for made, backwards in (((), scale.backwards), ((NOT_REVERSED,), [])):
        scored = reliability(rows[scale.items], reverse=backwards)
        found[made] = {"alpha": scored.alpha, "omega": scored.omega_total}
        found[*made, STANDARDISED] = {"alpha": scored.alpha_standardised}
    return found


def _slips_in_exploring(study: Study, k: int, most: int) -> Slips:
    matrices: dict[tuple[str, ...], Correlation] = {
        (): study.matrix,
        (NOT_ORDINAL,): correlation(study.first),
        (STRAY_KEPT,): study.whole,
        (STRAY_KEPT, NOT_ORDINAL): correlation(study.with_stray),
    }
    found: Slips = {}
    for (before, matrix), is_common in product(matrices.items(), (True, False)):
        made = before if is_common else (*before, NOT_FACTORS)
        if len(made) > most:
            continue
        with suppress(InputError):
            fit = fa(matrix, k) if is_common else pca(matrix, k)
            rotated = fit.rotate("oblimin", starts=5)
            found[made] = {"loadings": rotated.loadings, "eigenvalues": pca(matrix).eigenvalues[:3]}
            if len(made) < most:
                unnormalised = fit.rotate("oblimin", normalize=False, starts=5)
                found[*made, "unrotated"] = {"loadings": fit.loadings}
                found[*made, "structure"] = {"loadings": rotated.structure}
                found[*made, "not_normalised"] = {"loadings": unnormalised.loadings}
                found[*made, "not_normalised", "structure"] = {"loadings": unnormalised.structure}
    return found


@dataclass
class OwnWork:
    """What follows from a student's own choices.

    One question, `item_question`, asks for the item that picks a scale. From a pattern,
    `right_items` gives its answers, and `scale_in` the scale that this student picked.
    """

    study: Study
    answers: Answers
    expected: Expected
    item_question: str
    right_items: Callable[[pd.DataFrame], list[str]]
    scale_in: Callable[[pd.DataFrame], KeyedScale]

    @cached_property
    def by_the_rule(self) -> int:
        return parallel_analysis(self.study.first, progress=False).k

    @property
    def k(self) -> int:
        return own_count(self.answers) or self.by_the_rule or 1

    @property
    def has_too_many(self) -> bool:
        return is_too_many(self.k, self.study.first.shape[1], self.expected)

    def results(self) -> Follows:
        """What cannot be computed is left out."""
        study = self.study
        found: Follows = {"eigenvalues": [pca(study.matrix).eigenvalues[:3]]}
        later = ("loadings", self.item_question, "alpha", "omega", "chi_square", "crossed")
        with warnings.catch_warnings(action="ignore", category=PcafaWarning), suppress(InputError):
            found["k"] = [self.by_the_rule]
            if self.has_too_many or self.k == 1:  # one factor has no rotation, and no scales
                return found | dict.fromkeys(later, TOO_MANY if self.has_too_many else ONE_ONLY)
            unrotated = fa(study.matrix, self.k)
            # With the wrong k, oblimin can have several optima.
            optima = [unrotated.rotate("oblimin", starts=n).loadings for n in (20, 1)]
            found |= {"loadings": optima, self.item_question: self.right_items(optima[0])}
            with suppress(InputError):
                figures = self.scale_in(optima[0]).figures(study.second)
                found |= {name: [value] for name, value in figures.items()}
            statistic, indices = confirmed(study.second, optima[0])
            found |= {"chi_square": [statistic], "crossed": list(indices.index[:1])}
        return found

    def slips(self) -> Slips:
        found = slips_in_k(correlation(self.study.first))
        with warnings.catch_warnings(action="ignore", category=PcafaWarning), suppress(InputError):
            k = int(self.expected["k"]["answer"]["values"]) if self.has_too_many else self.k
            loadings = fa(self.study.matrix, k).rotate("oblimin").loadings
            scale = None
            with suppress(InputError):
                scale = self.scale_in(loadings)
            found |= slips(self.study, loadings, scale, most=5)
        return found


@dataclass(frozen=True)
class ScaleQuestion:
    """A topic's question for the item that picks a scale, and the marking that depends on it."""

    name: str
    right_items: Callable[[pd.DataFrame], list[str]]
    scale_with: Callable[[str, pd.DataFrame], KeyedScale]

    def own_results(
        self, table: pd.DataFrame, answers: Answers, expected: Expected, skipped: Skipped
    ) -> Follows:
        return self._own_work(table, answers, expected, skipped).results()

    def own_slips(self, table: pd.DataFrame, answers: Answers, expected: Expected) -> Slips:
        return self._own_work(table, answers, expected, ()).slips()

    def _own_work(
        self, table: pd.DataFrame, answers: Answers, expected: Expected, skipped: Skipped
    ) -> OwnWork:
        """A step with no answer is taken as right."""
        stray, item = (
            named(answers.get(step), list(table.columns.drop("sample")))
            or expected[step]["answer"]["text"]
            for step in ("stray", self.name)
        )
        study = Study(table, stray, keeps_stray=bool(skipped))
        scale_in = partial(self.scale_with, item)
        return OwnWork(study, answers, expected, self.name, self.right_items, scale_in)
