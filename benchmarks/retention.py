"""How often each rule finds the number of factors: python -m benchmarks.retention"""

import numpy as np
import pandas as pd

import pcafa
from pcafa.numerics import Array

RULES = ["parallel_analysis", "parallel_factors", "empirical_kaiser", "velicer_map", "consensus"]
TRIALS = 3_000
MINOR_FACTORS = 50


def population(rng: np.random.Generator, k: int, correlation: float, minor: bool) -> Array:
    """Four to seven variables for each factor, and loadings in one of four bands."""
    low, high = [(0.4, 0.5), (0.4, 0.6), (0.4, 0.8), (0.6, 0.8)][rng.integers(4)]
    pattern = np.repeat(np.eye(k), rng.integers(4, 8), axis=0)
    pattern *= rng.uniform(low, high, (len(pattern), 1))
    matrix = pattern @ (correlation + (1 - correlation) * np.eye(k)) @ pattern.T
    if minor:  # they take a tenth of each uniqueness, and each is weaker than the last
        weights = rng.standard_normal((len(matrix), MINOR_FACTORS)) * 0.8 ** np.arange(
            MINOR_FACTORS
        )
        weights *= np.sqrt(0.1 * (1 - np.diag(matrix)) / np.sum(weights**2, axis=1))[:, None]
        matrix += weights @ weights.T
    np.fill_diagonal(matrix, 1)
    return np.asarray(matrix)


def study(trials: int, seed: int) -> pd.DataFrame:
    """The share of simulated samples in which each rule is right, overall and in three parts."""
    rng, records = np.random.default_rng(seed), []
    for _ in range(trials):
        k, n = int(rng.integers(1, 6)), int(rng.choice([200, 300, 500, 1_000, 2_000]))
        correlation, minor = float(rng.choice([0, 0.3, 0.5, 0.65])), bool(rng.integers(2))
        root = np.linalg.cholesky(population(rng, k, correlation, minor))
        rules = pcafa.retention(rng.standard_normal((n, len(root))) @ root.T, rng=rng)
        chosen = {rule: rules[rule].k for rule in RULES}
        chosen["median of the first three"] = int(np.median([chosen[rule] for rule in RULES[:3]]))
        right = {rule: found == k for rule, found in chosen.items()}
        records.append(right | {"strong": correlation == 0.65 and k > 1, "minor": minor})
    table = pd.DataFrame(records)
    strong, minor_factors = table.pop("strong"), table.pop("minor")
    parts = {
        "overall": table,
        "factors correlate 0.65": table[strong],
        "no minor factors": table[~minor_factors],
        "minor factors": table[minor_factors],
    }
    return pd.DataFrame({name: part.mean() for name, part in parts.items()})


if __name__ == "__main__":
    print(study(TRIALS, seed=1).to_string(float_format="{:.1%}".format))
