"""lavaan's and psych's stored results, and the tables that tools/references/confirmatory.R used."""

import json
from functools import cache

import numpy as np
import pandas as pd

import pcafa
from tests.helpers import ROOT

STORED = json.loads((ROOT / "tests" / "stored" / "confirmatory.json").read_text(encoding="utf-8"))
MODELS = STORED["models"]


def with_gaps(rows):
    row, column = np.indices(rows.shape) + 1
    return rows.mask(((row * 7 + column * 3) % 31 < 2) | ((row % 4 == 0) & (column == 2)))


def _cut_up(rows):
    cuts, units = ([0, 0.6, 1.3], [0.5], [-0.5, 0.2, 0.9, 1.6]), (1, 2, 0.5)
    return pd.DataFrame(
        {
            name: np.searchsorted(np.add(cuts[j % 3], 0.001), (rows[name] - 3) / units[j % 3])
            for j, name in enumerate(rows)
        }
    )


def table(name):
    """The skewed rows and their ratings are simulated."""
    if name == "pupils":
        return pcafa.datasets.load(name)
    if name in ("answers", "items"):
        answers = pcafa.datasets.load("questionnaire")
        return answers if name == "answers" else answers.dropna()
    rows = pd.read_csv(ROOT / "tests" / "stored" / "skewed.csv")
    rows = _cut_up(rows) if name.startswith("ratings") else rows
    rows = with_gaps(rows) if name.endswith("gaps") else rows
    return rows if name.startswith("ratings") else rows.assign(school=list("abc") * 200)


def missing(name, estimator):
    if name == "answers" or name.endswith("gaps"):
        return "pairwise" if estimator == "wlsmv" else "em"
    return None


@cache
def fitted(name, model, estimator):
    options = {"estimator": estimator, "missing": missing(name, estimator)}
    return pcafa.cfa(table(name), MODELS[model], std_lv=True, **options)
