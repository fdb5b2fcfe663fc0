"""One student's investigation: the table, and all that the key must hold to mark and explain it."""

from typing import Any

import numpy as np
import pandas as pd

from pcafa.course.answers import encode
from pcafa.course.cases import Case, Expected
from pcafa.course.investigation.briefs import Brief, draw_brief, row_ids
from pcafa.course.investigation.evidence import LEFT_OUT, fair_places, is_as_planned, scree_of, ties
from pcafa.course.investigation.flaws import FLAWS, Flaw, Spoilt, Unspoilt
from pcafa.course.investigation.population import (
    Plan,
    Population,
    draw_plan,
    draw_population,
    draw_responses,
)
from pcafa.course.investigation.questions import LETTERED, shuffled

SHOWN = 8  # eigenvalues, on the page that tells the truth


def make_case(rng: np.random.Generator) -> Case:
    return case_from(*rng.spawn(2))


def case_from(public: np.random.Generator, hidden: np.random.Generator) -> Case:
    """All that a student sees but the values comes from `public`, and the truth from `hidden`.

    The flaw and the plan are chosen once, so that redrawing cannot tie them to the brief.
    """
    brief = draw_brief(public)
    order = {name: shuffled(name, public) for name in LETTERED}
    background = pd.DataFrame(
        {name: public.choice(levels, brief.n) for name, levels in brief.background.items()},
        pd.Index(row_ids(brief.n), name="id"),
    )
    name = str(hidden.choice(list(FLAWS)))
    flaw = FLAWS[name]
    plan = draw_plan(hidden, least=int(flaw.weakens_column))
    while True:
        population = draw_population(hidden, brief, plan)
        responses = draw_responses(hidden, population, brief.n)
        spoilt = flaw.plant(hidden, Unspoilt(brief, population, responses, background))
        if (
            _matters(flaw, spoilt, population)
            and _remedies_agree(spoilt, plan)
            and is_as_planned(_repaired(spoilt), plan)
        ):
            break
    expected = {
        "sheet": _sheet(brief) | {"options": order},
        "eigenvalues": {"answer": encode(scree_of(spoilt.table).eigenvalues[:3], digits=6)},
        "model": brief.model,
        "flaw": name,
        **_fair_answers(flaw, spoilt, population, plan),
        "truth": _truth(spoilt, population),
    }
    return Case(background.join(spoilt.table).to_csv(lineterminator="\n"), expected)


def _repaired(spoilt: Spoilt) -> pd.DataFrame:
    return next(iter(spoilt.repairs.values()))[0]


def _matters(flaw: Flaw, spoilt: Spoilt, population: Population) -> bool:
    """Whether the flaw does the harm that the marks say, and nothing else looks like a flaw."""
    repaired = _repaired(spoilt)
    if repaired.skew().abs().max() > 0.8:
        return False
    if flaw.adds_component:
        return bool(scree_of(spoilt.table).ratios[population.strong] > 1.2)
    if flaw.weakens_column:
        names = list(spoilt.table.columns)
        before, after = (
            ties(table, population, names).loc[spoilt.where[0]].max()
            for table in (spoilt.table, repaired)
        )
        second, largest = np.sort(spoilt.table[spoilt.where[0]])[-2:]
        return bool(before**2 < 0.55 * after**2 and largest < 2 * second)  # a tail, not one cell
    return True


def _remedies_agree(spoilt: Spoilt, plan: Plan) -> bool:
    """Whether every sound remedy leaves the same call.

    A group by itself has too few rows for that, and need only give a call that can be read.
    """
    for remedy, tables in spoilt.repairs.items():
        for scree in map(scree_of, tables):
            k, is_unclear = plan.strong + int(remedy == "extra"), plan.is_unclear
            if remedy == "separate":
                k, is_unclear = scree.supported[0], len(scree.supported) > 1
            if not scree.reads_as(k, is_unclear):
                return False
    return True


def _sheet(brief: Brief) -> dict[str, Any]:
    return {
        "client": brief.client,
        "letter": brief.letter,
        "rows": brief.n,
        "background": brief.background,
        "columns": {variable.name: variable.description for variable in brief.variables},
    }


def _fair_answers(flaw: Flaw, spoilt: Spoilt, population: Population, plan: Plan) -> Expected:
    counts = {}
    for remedy, tables in spoilt.repairs.items():
        uncounted = int(remedy == "extra")
        counts[remedy] = [[k - uncounted for k in scree_of(table).supported] for table in tables]
    repaired = _repaired(spoilt)
    names = list(spoilt.table.columns)
    # One sound remedy may keep a column that another drops.
    places = fair_places(spoilt.table, population, names, plan)
    places |= fair_places(repaired, population, names, plan)
    for name in spoilt.expendable:
        places[name] = sorted({*places[name], LEFT_OUT})
    return {
        "where": {"needed": spoilt.where, "allowed": spoilt.nearby},
        "remedy": {"full": [*spoilt.repairs, *flaw.harmless], "half": list(flaw.partial)},
        "k": {
            "supported": scree_of(repaired).supported,
            "by_remedy": counts,
            "unrepaired": scree_of(spoilt.table).supported,
        },
        "groups": places,
    }


def _truth(spoilt: Spoilt, population: Population) -> dict[str, Any]:
    repaired = scree_of(_repaired(spoilt))
    curves = {
        "as_given": scree_of(spoilt.table).eigenvalues,
        "repaired": repaired.eigenvalues,
        "noise": repaired.line,
    }
    names = spoilt.table.columns
    matrices = {"as_given": spoilt.table.corr(), "repaired": _repaired(spoilt).corr()}
    whole = {
        name: matrix.reindex(names, columns=names).fillna(0) for name, matrix in matrices.items()
    }
    return {
        "story": spoilt.story,
        "factors": population.names,
        "strong": population.strong,
        "loadings": population.loadings.round(2).tolist(),
        "correlations": {
            name: matrix.to_numpy()[np.triu_indices(len(matrix), 1)].round(2).tolist()
            for name, matrix in whole.items()
        },
        "scree": {name: values[:SHOWN].round(3).tolist() for name, values in curves.items()},
    }
