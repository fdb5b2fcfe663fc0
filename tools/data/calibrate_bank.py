"""Calibrate the bank's generator to the chapter's figures, and store the simulated data.

    python -m tools.data.calibrate_bank [--fit]

With --fit, the weights in data/bank_model.csv are first fitted afresh. Then the ranges for the
ledger and the book's two portfolios are written.
"""

import argparse
import io
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

import pcafa
from pcafa.datasets.files import FOLDER, LATENT, printed_figures
from pcafa.datasets.portfolios import bank_from
from pcafa.numerics import Array
from tools.data.bank_figures import fitted_figures, flattened, other_figures

CLIENTS = 600
STAND_IN_FOR_POPULATION = 30_000
# The ranges come from portfolios that the fit never saw.
RANGE_SEEDS, FITTING_SEEDS = range(500), range(1000, 1200)
# A plausible bank, where the fit starts. Zeros stay zero. Money and counts are on a log scale.
FIRST_GUESS = """
column           centre  affluence  life_stage  digital  credit_risk  noise
age              46      0.5        12          0        0            4
tenure           12      0.2        5.5         0        0            2
income           10.15   0.47       0.06        0        0            0.28
balance_current  7.7     0.6        0.05        0        0            0.6
balance_savings  9.25    1.0        0.35        0        0            0.6
investments      8.45    1.3        0.35        0        0            0.9
credit_limit     8.3     0.58       0.05        0        -0.05        0.33
utilization      34      -5         0           0        17           10
loan_balance     9.2     0.1        -0.05       0        0.6          0.7
card_tx          3.1     0.06       0           0.45     0            0.1
mobile_logins    2.75    0.01       0           0.6      0            0.1
branch_visits    1.1     0.01       0.15        -0.45    0            0.1
missed_payments  -0.65   -0.3       0           0        0.95         0.1
segment          0       1          0           0        0            0.1
churn            -1.25   -0.15      -0.25       0        0.35         1
"""


def figures_of(bank: pd.DataFrame, wanted: pd.DataFrame) -> Array:
    parts = fitted_figures(bank)
    if (wanted["role"] != "fitted").any():
        parts = chain(parts, other_figures(bank))
    found = flattened(parts)
    return np.array([found[key] for key in zip(wanted["table"], wanted["cell"], strict=True)])


def simulate(
    model: pd.DataFrame, seeds: Iterable[int], wanted: pd.DataFrame, n: int = CLIENTS
) -> Array:
    return np.array(
        [figures_of(bank_from(model, n, np.random.default_rng(s)), wanted) for s in seeds]
    )


def fit_model() -> pd.DataFrame:
    """Least squares on the fitted figures, each in units of its spread between portfolios."""
    wanted = printed_figures("bank").query("role == 'fitted'")
    guess = pd.read_csv(io.StringIO(FIRST_GUESS), sep=r"\s+", index_col="column")
    free = guess.ne(0)
    free.loc["churn"] = free.loc["segment", "affluence"] = False
    # Weights move in units of their column's spread. Most columns' units are not published, so a
    # weak pull towards the first guess holds whatever the figures leave open.
    units = np.linalg.norm(guess.drop(columns="centre"), axis=1)[np.nonzero(free)[0]]

    def model_at(moves: Array) -> pd.DataFrame:
        weights = guess.to_numpy(copy=True)
        weights[free] += moves * units
        return pd.DataFrame(weights, guess.index, guess.columns)

    def population(moves: Array) -> Array:
        return np.asarray(simulate(model_at(moves), [999], wanted, STAND_IN_FOR_POPULATION)[0])

    def misfit(moves: Array, target: Array, spread: Array) -> Array:
        return np.concatenate([(population(moves) - target) / spread, 3 * moves])

    def slopes(moves: Array, target: Array, spread: Array) -> Array:
        # Long steps, because rounding and counting make the figures move in small jumps.
        here, steps = misfit(moves, target, spread), 0.04 * np.eye(len(moves))
        return np.array([misfit(moves + step, target, spread) - here for step in steps]).T / 0.04

    moves = np.zeros(len(units))
    for _ in range(2):
        small = simulate(model_at(moves), FITTING_SEEDS, wanted)
        bias = np.median(small, axis=0) - population(moves)
        # A quartile of a small count can be the same in every portfolio. It moves by ones.
        spread = np.where(np.ptp(small, axis=0) > 0, small.std(axis=0), 1)
        target = wanted["value"].to_numpy() - bias
        moves = least_squares(misfit, moves, slopes, args=(target, spread), max_nfev=6).x
    return model_at(moves).round(3).assign(noise=lambda model: model["noise"].abs())


def ranges() -> pd.DataFrame:
    """The 2.5%, 50% and 97.5% points of every figure."""
    wanted = printed_figures("bank")
    model = pd.read_csv(FOLDER / "bank_model.csv", index_col="column")
    low, median, high = np.quantile(
        simulate(model, RANGE_SEEDS, wanted), [0.025, 0.5, 0.975], axis=0
    )
    return wanted[["table", "cell"]].assign(low=low, median=median, high=high)


def book_seed() -> int:
    """The first seed on which, as in the chapter, Kaiser's rule keeps 4 and the broken stick 3."""
    for seed in RANGE_SEEDS:
        rows = pcafa.datasets.bank_features(pcafa.datasets.bank(CLIENTS, seed))
        if (pcafa.kaiser(rows).k, pcafa.broken_stick(rows).k) == (4, 3):
            return seed
    raise SystemExit("No portfolio behaves like the chapter's. Fit the model again.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Calibrate and store the simulated portfolios.")
    parser.add_argument("--fit", action="store_true", help="fit the weights afresh first")
    if parser.parse_args().fit:
        fit_model().to_csv(FOLDER / "bank_model.csv", lineterminator="\n")
    seed = book_seed()
    print(f"The book's portfolio has seed {seed}.")
    for name, table in (
        ("bank", pcafa.datasets.bank(CLIENTS, seed, latent=True)),
        ("insurance", pcafa.datasets.insurance(latent=True)),
    ):
        parts = {name: table.drop(columns=LATENT[name]), f"{name}_latent": table[LATENT[name]]}
        for file, part in parts.items():
            part.to_csv(FOLDER / f"{file}.csv", index=False, lineterminator="\n")
    ranges().to_csv(
        FOLDER / "bank_ranges.csv", index=False, float_format="%.6g", lineterminator="\n"
    )


if __name__ == "__main__":
    main()
