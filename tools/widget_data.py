"""The numbers behind the three figures that a reader can play with, keyed by figure name."""

from typing import Any

import numpy as np

import pcafa


def _cloud() -> dict[str, Any]:
    pair = pcafa.datasets.bank_features(pcafa.datasets.load("bank"))[["log_income", "log_limit"]]
    return {"points": ((pair - pair.mean()) / pair.std()).round(5).to_numpy().tolist()}


def _plane() -> dict[str, Any]:
    fit = pcafa.fa(pcafa.datasets.load("weather"), 4, method="principal")
    return {
        "names": fit.loadings.index.tolist(),
        "loadings": fit.loadings[["F3", "F4"]].to_numpy().tolist(),
        "lengths": np.sqrt(fit.communalities.to_numpy()).tolist(),
    }


def _thresholds() -> dict[str, Any]:
    tables = {}
    for name in ("weather", "houses", "yacht", "istanbul"):
        table = pcafa.min_communality(pcafa.datasets.load(name)).table
        tables[name] = table[["minimum", "average", "weakest"]].to_dict("list")
    crows = pcafa.datasets.published("Table 30").T
    tables["crows (as printed)"] = {
        "minimum": crows["MinVar"].tolist(),
        "average": crows["AverVar"].tolist(),
        "weakest": [f"variable {number:.0f}" for number in crows["NrMinVar"]],
    }
    return tables


def widget_data() -> dict[str, Any]:
    return {"algebra-angle": _cloud(), "varimax-wave": _plane(), "every-threshold": _thresholds()}
