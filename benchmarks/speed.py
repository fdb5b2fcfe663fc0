"""pcafa against the alternatives, from rows to answer: python -m benchmarks.speed"""

import json
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from factor_analyzer import FactorAnalyzer
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from statsmodels.multivariate.factor import Factor

import pcafa
from benchmarks import harness
from benchmarks.harness import race, seconds, simulated
from pcafa.numerics import Array

# The others stop their iterations early, which leaves differences of about this size.
UNCONVERGED = 2e-3


def size(rows: Array) -> str:
    return f"{rows.shape[0]:,} x {rows.shape[1]}"


def uniquenesses(rows: Array, k: int, method: str) -> ArrayLike:
    return pcafa.fa(rows, k, method=method).uniquenesses


def factor_models(rows: Array, k: int) -> None:
    def by_factor_analyzer(method: str) -> ArrayLike:
        return np.asarray(FactorAnalyzer(k, None, method).fit(rows).get_uniquenesses())

    def by_statsmodels(method: str) -> ArrayLike:
        return np.asarray(Factor(rows, k, method=method).fit().uniqueness)

    for method, against, theirs in (
        ("minres", "factor_analyzer", partial(by_factor_analyzer, "minres")),
        ("ml", "factor_analyzer", partial(by_factor_analyzer, "ml")),
        ("paf", "statsmodels", partial(by_statsmodels, "pa")),
        ("ml", "statsmodels", partial(by_statsmodels, "ml")),
    ):
        ours = partial(uniquenesses, rows, k, method)
        race(f"{method}, {size(rows)}, k = {k}", against, ours, theirs, UNCONVERGED)


def rotated_components(rows: Array, k: int) -> None:
    def ours() -> ArrayLike:
        return np.sort(np.abs(pcafa.pca(rows, k, rotation="varimax").loadings))

    def theirs() -> ArrayLike:
        return np.sort(np.abs(FactorAnalyzer(k, "varimax", "principal").fit(rows).loadings_))

    race(f"PCA and varimax, {size(rows)}, k = {k}", "factor_analyzer", ours, theirs, UNCONVERGED)


def parallel_analysis(rows: Array) -> None:
    def by_rows() -> ArrayLike:
        rng = np.random.default_rng(1)
        np.linalg.eigvalsh(np.corrcoef(rows.T))
        noise = [np.corrcoef(rng.standard_normal(rows.shape).T) for _ in range(100)]
        return np.asarray(np.quantile(np.linalg.eigvalsh(noise), 0.95, axis=0)[::-1])

    def ours() -> ArrayLike:
        return pcafa.parallel_analysis(rows, draws=100).table["cut_off"]

    # Two sets of 100 random draws differ by Monte Carlo error.
    race(f"parallel analysis, {size(rows)}, 100 draws", "simulating rows", ours, by_rows, 0.01)


def tall_pca(rows: Array, note: str) -> None:
    n, work = len(rows), f"PCA, {size(rows)}, {note}"

    def ours() -> ArrayLike:
        return pcafa.pca(rows).eigenvalues

    def by_scikit_learn() -> ArrayLike:
        fit = PCA().fit(StandardScaler().fit_transform(rows))
        return np.asarray(fit.explained_variance_ * (n - 1) / n)

    race(work, "scikit-learn's scaler and PCA", ours, by_scikit_learn, 1e-9)
    found, products = pcafa.correlation(rows), rows.T @ rows
    means, spread = found.means.to_numpy(), found.deviations.to_numpy()
    implied = (products - n * np.outer(means, means)) / (n - 1) / np.outer(spread, spread)
    gap = harness.require_agreement(work, found.matrix, implied, 1e-9)
    times = harness.in_turn(ours, lambda: rows.T @ rows)
    harness.print_row(work, "the bare product X'X", *times, gap)


def against_r(rows: Array, name: str, call: str, work: str, ours: Callable[[], ArrayLike]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows.T.tofile(path := Path(folder) / "rows")
        script = f"""
            x <- matrix(readBin("{path.as_posix()}", "double", {rows.size}), {len(rows)})
            answer <- suppressMessages({call})
            times <- replicate(3, system.time(suppressMessages({call}))[["elapsed"]])
            cat("\\n", jsonlite::toJSON(list(median(times), as.vector(answer)), digits = NA))"""
        run = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True)
    (elapsed,), answer = json.loads(run.stdout.splitlines()[-1])
    gap = harness.require_agreement(work, np.ravel(ours()), answer, UNCONVERGED)
    harness.print_row(work, f"R's {name}", seconds(ours), elapsed, gap)


def r_peers(cases: list[tuple[Array, int]]) -> None:
    check = ["Rscript", "-e", "library(psych); library(jsonlite)"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        print("R with psych and jsonlite was not found, so its rows are left out.")
        return
    for rows, k in cases:
        for name, method, call in (
            ("factanal", "ml", f'factanal(x, {k}, rotation = "none")'),
            ("psych::fa", "minres", f'psych::fa(x, {k}, rotate = "none", scores = "none")'),
        ):
            work, ours = f"{method}, {size(rows)}, k = {k}", partial(uniquenesses, rows, k, method)
            against_r(rows, name, f"{call}$uniquenesses", work, ours)
    items = pcafa.datasets.load("questionnaire").dropna().to_numpy(dtype=float)
    against_r(
        items,
        "psych::polychoric",
        "psych::polychoric(x, correct = 0, progress = FALSE)$rho",
        f"polychoric, {size(items)}",
        lambda: pcafa.correlation(items, method="polychoric").matrix,
    )


def main() -> None:
    warnings.filterwarnings("ignore", module="sklearn|statsmodels|factor_analyzer")
    wide, narrow, tall = simulated(14_504, 123, 7), simulated(2_800, 25, 5), simulated(10**6, 50, 5)
    harness.print_header()
    factor_models(wide, 7)
    factor_models(narrow, 5)
    rotated_components(wide, 7)
    parallel_analysis(wide)
    tall_pca(tall, "means near 0")
    tall += 100
    tall_pca(tall, "means of 100")
    r_peers([(wide, 7), (narrow, 5)])
    extra = harness.peak_bytes(lambda: pcafa.pca(tall)) / tall.nbytes
    growth = seconds(lambda: pcafa.pca(tall)) / seconds(lambda: pcafa.pca(tall[: 10**5]))
    print(f"\nThe tall PCA takes {extra:.1%} extra memory.")
    print(f"Ten times the rows take {growth:.1f} times as long.")


if __name__ == "__main__":
    main()
