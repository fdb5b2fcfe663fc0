"""What the later answers should be, given a student's own earlier ones."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from pcafa.apps.coursework.answers import Encoded, encode
from pcafa.apps.coursework.cases import CLEANING, cleaned, computed
from pcafa.apps.coursework.judging import named
from pcafa.assessment.diagnostics import kmo
from pcafa.inputs.estimation import correlation
from pcafa.models.components import pca
from pcafa.rules.parallel import parallel_analysis
from pcafa.support.errors import InputError, PcafaWarning

MOST_COMPONENTS = 8  # with every component, each communality would be a free 1


def own_results(
    table: pd.DataFrame, answers: dict[str, Encoded], expected: dict[str, Any]
) -> dict[str, list[Encoded]]:
    """For each question, the answers that follow. A step with no answer is taken as right."""
    steps = {}
    for step in CLEANING:
        names = table.index if step == "outlier" else table.columns
        steps[step] = named(answers.get(step), list(names)) or expected[step]["answer"]["text"]
    if (
        steps["skewed"] == steps["redundant"]
        or table[steps["skewed"]].drop(steps["outlier"]).min() <= 0
    ):
        return {}  # nobody can have done that
    skewness = cleaned(table, steps, skip="skewed").skew()
    found: dict[str, list[Any]] = {"skewed": list(skewness.index[skewness > 1])}
    own = correlation(cleaned(table, steps))
    with warnings.catch_warnings(action="ignore", category=PcafaWarning):
        found["k"] = [parallel_analysis(own, progress=False).k]
        k = _count(answers.get("k")) or found["k"][0] or 1
        found |= {name: [value] for name, value in computed(own, k).items()}
        # With the wrong k, varimax can have several optima.
        found["loadings"] += [pca(own, k).rotate("varimax", starts=n).loadings for n in (1, 20)]
    try:
        found["kmo"] = [kmo(own).overall]
    except InputError:  # the sum is still there, with both its parts
        found["kmo"] = []
    return {name: [encode(value) for value in values] for name, values in found.items()}


def _count(answer: Encoded) -> int | None:
    values = np.ravel((answer or {}).get("values", []))
    return (
        int(values[0]) if len(values) == 1 and values[0] in range(1, MOST_COMPONENTS + 1) else None
    )
