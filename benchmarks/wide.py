"""Tables with many columns: python -m benchmarks.wide"""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pcafa
from benchmarks import harness
from benchmarks.harness import seconds, simulated
from pcafa.numerics import Array

K = 10
EXACT = 1e-8
RANDOMISED = 1e-4  # scikit-learn's answer is approximate


def ours(rows: Array) -> ArrayLike:
    return pcafa.pca(rows, K).scores(rows)


def race(rows: Array) -> None:
    n, p = rows.shape
    work = f"{K} components and scores, {n:,} x {p:,}"

    def theirs() -> Array:
        return np.asarray(PCA(K).fit_transform(StandardScaler().fit_transform(rows)))

    standard, found = (
        StandardScaler().fit_transform(rows),
        np.var(np.asarray(ours(rows)), axis=0, ddof=1),
    )
    exact = np.linalg.eigvalsh(standard @ standard.T / n)[::-1][:K]
    harness.require_agreement(work, found / exact, 1, EXACT)
    gap = harness.require_agreement(work, found / np.var(theirs(), axis=0), 1, RANDOMISED)
    times = harness.in_turn(lambda: ours(rows), theirs)
    harness.print_row(work, "scikit-learn's scaler and PCA", *times, gap)


def main() -> None:
    wide = simulated(200, 20_000, K)
    harness.print_header()
    race(wide)
    race(simulated(3_000, 3_000, K))
    wider = simulated(200, 200_000, K)
    extra = harness.peak_bytes(lambda: ours(wide)) / wide.nbytes
    growth = seconds(lambda: ours(wider)) / seconds(lambda: ours(wide))
    print(f"\nThe wide PCA takes {extra:.2f} times its rows in extra memory.")
    print(f"Ten times the columns take {growth:.1f} times as long.")


if __name__ == "__main__":
    main()
