"""The numbers behind the figures that a reader can play with, keyed by figure name."""

from typing import Any

import numpy as np

import pcafa
from pcafa.numerics.newton import FLOOR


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


def _bundles() -> dict[str, Any]:
    bank = pcafa.datasets.bank_features(pcafa.datasets.load("bank"))
    loadings = pcafa.pca(bank[["age", "tenure", "card_tx", "mobile", "branch"]], 2).loadings
    return {"names": loadings.index.tolist(), "loadings": loadings.to_numpy().tolist()}


def _sources() -> dict[str, Any]:
    """For each n and seed, the sample covariances of a factor and four unique parts.

    The variables are sums of these five, so their correlations follow for any loadings.
    """
    samples = {}
    for n in (30, 100, 300, 1_000, 10_000):
        draws = (np.random.default_rng(seed).standard_normal((n, 5)) for seed in range(10))
        samples[str(n)] = [np.cov(draw.T).round(7).tolist() for draw in draws]
    return {"samples": samples, "floor": FLOOR}


def widget_data() -> dict[str, Any]:
    return {
        "algebra-angle": _cloud(),
        "rotation-leaning": _bundles(),
        "varimax-wave": _plane(),
        "every-threshold": _thresholds(),
        "factors-recovery": _sources(),
    }
