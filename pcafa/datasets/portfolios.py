"""Simulated bank clients and motor policies. No row here describes a real person."""

import numpy as np
import pandas as pd

from pcafa.datasets.files import LATENT, read
from pcafa.numerics import Array
from pcafa.samples.table import matched
from pcafa.support.checks import check_count
from pcafa.support.randomness import Seed, generator

# The bank chapter's own figure for the correlation of digital propensity with life stage.
DIGITAL_WITH_LIFE_STAGE = -0.49
SEGMENTS = ("Mass", "Affluent", "Private")
SEGMENT_CUTS = (0.2533, 1.2816)  # the normal quantiles that give 60%, 30% and 10%
REGIONS = ("North", "Centre", "South", "East", "West")
# Each analysis column of the bank chapter, and the column of the portfolio that it is made from.
FEATURES = {
    "log_income": "income",
    "log_current": "balance_current",
    "log_savings": "balance_savings",
    "log_invest": "investments",
    "log_limit": "credit_limit",
    "log_loan": "loan_balance",
    "age": "age",
    "tenure": "tenure",
    "utilization": "utilization",
    "card_tx": "card_tx",
    "mobile": "mobile_logins",
    "branch": "branch_visits",
    "missed": "missed_payments",
}


def _counts(log_rate: Array, random: np.random.Generator) -> Array:
    """Poisson counts by inversion, so that a slightly different rate gives nearly the same draw."""
    rate = np.minimum(np.exp(log_rate), 500)
    left = random.random(len(rate)) * (1 - 1e-9)
    term = np.exp(-rate)
    counts = np.zeros(len(rate), dtype=np.int64)
    rising = np.arange(len(rate))
    while len(rising := rising[left[rising] > term[rising]]):
        left[rising] -= term[rising]
        counts[rising] += 1
        term[rising] *= rate[rising] / counts[rising]
    return np.asarray(counts)


def _money(logarithm: Array, step: int) -> Array:
    return np.asarray(step * np.maximum(np.round(np.exp(logarithm) / step), 1).astype(np.int64))


def bank_from(model: pd.DataFrame, n: int, random: np.random.Generator) -> pd.DataFrame:
    """Clients and their latent variables. Each row of `model` weighs them into one column."""
    latent = random.standard_normal((4, n))
    tie = DIGITAL_WITH_LIFE_STAGE
    latent[2] = tie * latent[1] + np.sqrt(1 - tie**2) * latent[2]
    weights = model[["centre", *LATENT["bank"]]].to_numpy()
    levels = weights @ np.vstack([np.ones(n), latent])
    levels += model[["noise"]].to_numpy() * random.standard_normal(levels.shape)
    level = dict(zip(model.index, levels, strict=True))
    age = np.clip(np.round(level["age"]), 18, 90).astype(np.int64)
    standing = level["segment"] / np.hypot(1, model["noise"]["segment"])
    columns = {
        "client_id": [f"C{number:04}" for number in range(1, n + 1)],
        "age": age,
        "tenure": np.round(np.clip(level["tenure"], 0.1, age - 16), 1),
        "income": _money(level["income"], 100),
        "balance_current": _money(level["balance_current"], 10),
        "balance_savings": _money(level["balance_savings"], 10),
        "investments": _money(level["investments"], 10),
        "credit_limit": _money(level["credit_limit"], 100),
        "utilization": np.round(np.clip(level["utilization"], 0, 100), 1),
        "loan_balance": _money(level["loan_balance"], 10),
        **{
            name: _counts(level[name], random)
            for name in ("card_tx", "mobile_logins", "branch_visits", "missed_payments")
        },
        "segment": np.take(SEGMENTS, np.digitize(standing, SEGMENT_CUTS)),
        "region": np.take(REGIONS, (random.random(n) * len(REGIONS)).astype(int)),
        "churn": np.where(level["churn"] > 0, "Yes", "No"),
    }
    return pd.DataFrame(columns | dict(zip(LATENT["bank"], latent.round(4), strict=True)))


def bank(n: int = 600, rng: Seed = 0, *, latent: bool = False) -> pd.DataFrame:
    """A fresh, simulated portfolio of n retail bank clients, with 17 columns.

    Four hidden variables drive it: affluence, life stage, digital propensity and credit risk.
    `latent=True` adds them as columns. Their weights, in data/bank_model.csv, were calibrated to
    the figures that the bank chapter prints.

    >>> bank(5).shape, bank(5, latent=True).shape
    ((5, 17), (5, 21))
    """
    clients = bank_from(read("bank_model", "column"), check_count("n", n), generator(rng))
    return clients if latent else clients.drop(columns=LATENT["bank"])


def bank_features(bank: pd.DataFrame) -> pd.DataFrame:
    """The 13 columns that the book analyses: the numeric ones, with logarithms of the money."""
    table = matched(bank, list(FEATURES.values())).frame.set_axis(list(FEATURES), axis=1)
    return table.assign(**{name: np.log(table[name]) for name in FEATURES if "log_" in name})


def insurance(n: int = 500, rng: Seed = 0, *, latent: bool = False) -> pd.DataFrame:
    """A fresh, simulated portfolio of n motor policies. Its weights are invented, not calibrated.

    Two independent hidden variables drive it: the vehicle and its cover, and driving behaviour.
    `latent=True` adds them as columns. `claim_cost_3y` is 0 for a policy without claims.

    >>> insurance(5).shape
    (5, 11)
    """
    n = check_count("n", n)
    random = generator(rng)
    vehicle, behaviour = random.standard_normal((2, n))

    def level(centre: float, by_vehicle: float, by_behaviour: float, noise: float) -> Array:
        return np.asarray(
            random.normal(centre + by_vehicle * vehicle + by_behaviour * behaviour, noise)
        )

    claims = _counts(level(-0.6, 0, 0.8, 0.2), random)
    columns = {
        "policy_id": [f"P{number:04}" for number in range(1, n + 1)],
        "vehicle_value": _money(level(9.8, 0.6, 0, 0.25), 100),
        "engine_kw": np.maximum(np.round(level(100, 24, 5, 14)), 30).astype(np.int64),
        "vehicle_age": np.maximum(np.round(level(8, -2.4, 0, 2.6)), 0).astype(np.int64),
        "cover_limit": _money(level(11.5, 0.55, 0, 0.35), 1000),
        "premium": _money(level(6.3, 0.35, 0.25, 0.18), 1),
        "annual_km": np.maximum(np.round(level(15000, 600, 2800, 3200), -2), 1000).astype(np.int64),
        "bonus_malus": np.clip(np.round(level(90, 0, 15, 9)), 50, 200).astype(np.int64),
        "speeding_tickets": _counts(level(0, 0, 0.7, 0.2), random),
        "claims_3y": claims,
        "claim_cost_3y": claims * _money(level(7.3, 0.35, 0, 0.7), 10),
    }
    hidden = dict(zip(LATENT["insurance"], (vehicle.round(4), behaviour.round(4)), strict=True))
    return pd.DataFrame(columns | hidden if latent else columns)
