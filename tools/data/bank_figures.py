"""Everything that the bank chapter prints about its portfolio, computed for any portfolio.

The keys are the table and cell of data/bank_figures.csv. Columns get the chapter's order and signs.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
import pandas as pd

import pcafa
from pcafa.datasets.portfolios import FEATURES

MONEY = ["log_income", "log_current", "log_savings", "log_invest", "log_limit"]
# A variable that marks each of the chapter's four components, with the sign that it has there.
MARKERS = {"log_savings": 1, "mobile": 1, "utilization": -1, "tenure": -1}
Figures = Iterator[tuple[str, "pd.Series[Any] | pd.DataFrame | dict[str, Any]"]]
Fit = TypeVar("Fit", bound=pcafa.Solution)


def _as_in_the_chapter(fit: Fit) -> Fit:
    """Name rotated columns by their markers, and give all columns the markers' signs."""
    prefix = "PC"
    if fit.rotation:
        prefix, target = "RC", pd.DataFrame(np.diag([1.0] * 4), list(MARKERS))
        order = list(pcafa.align(fit.loadings.loc[list(MARKERS)], target).columns)
        fit = fit.rename([f"RC{order.index(name) + 1}" for name in fit.loadings.columns])
    loadings = fit.loadings
    columns = {f"{prefix}{j + 1}": marker for j, marker in enumerate(MARKERS)}
    return fit.flip(*(c for c, name in columns.items() if loadings[c][name] * MARKERS[name] < 0))


def _range_in_money(matrix: pd.DataFrame) -> dict[str, float]:
    pairs = matrix.loc[MONEY, MONEY].to_numpy()[np.triu_indices(len(MONEY), 1)]
    return {"money, lowest": pairs.min(), "money, highest": pairs.max()}


def _sphericity(data: pd.DataFrame | pcafa.Correlation, n: int) -> dict[str, float]:
    """At a stated n, so that a large portfolio can stand in for the population."""
    test = pcafa.bartlett(pcafa.Correlation(pcafa.correlation(data).matrix, n))
    return {"determinant": np.exp(test.log_determinant), "chi-square": test.statistic}


def fitted_figures(bank: pd.DataFrame) -> Figures:
    rows, raw = pcafa.datasets.bank_features(bank), bank[list(FEATURES.values())]
    matrix = pcafa.correlation(rows)
    fit, adequacy = _as_in_the_chapter(pcafa.pca(matrix, 4)), pcafa.kmo(matrix)
    yield "Quartiles", raw.quantile([0.25, 0.5, 0.75]).rename("{:.0%}".format).T
    yield "Means", raw.mean().to_frame("mean")
    money = adequacy.msa[MONEY]
    yield "Diagnostics", _sphericity(matrix, 600) | {"KMO": adequacy.overall}
    yield "Diagnostics", {"money, lowest MSA": money.min(), "money, highest MSA": money.max()}
    yield "Diagnostics", adequacy.msa.to_frame("MSA")
    for name, table in (
        ("Correlations", matrix.matrix),
        ("Partial correlations", adequacy.partial),
    ):
        yield name, table
        yield name, _range_in_money(table)
    yield "Eigenvalues", fit.variance["variance"]
    yield "Eigenvectors", fit.eigenvectors
    yield "Segment means", fit.scores(rows).groupby(bank["segment"]).mean()


def other_figures(bank: pd.DataFrame) -> Figures:
    rows, raw = pcafa.datasets.bank_features(bank), bank[list(FEATURES.values())]
    fit = _as_in_the_chapter(pcafa.pca(rows, 4))
    yield "Shares", fit.variance["share"]
    yield (
        "Shares",
        {"Kaiser's k": pcafa.kaiser(rows).k, "broken stick's k": pcafa.broken_stick(rows).k},
    )
    pair = pcafa.pca(rows[["log_income", "log_limit"]]).variance
    yield "Two variables", {**pair["variance"].to_dict(), "share": pair["share"]["PC1"]}  # type: ignore[dict-item]
    yield "Loadings", fit.loadings
    yield "cos2", fit.cos2.assign(three=fit.cos2.iloc[:, :3].sum(axis=1))
    for k in (1, 2, 3, 4, 6, 8):
        kept = pcafa.pca(fit.correlation, k)
        error, share = kept.reconstruction_error(rows).sum() / rows.size, kept.communalities.mean()
        yield "Reconstruction", {f"k = {k}, error": error, f"k = {k}, share": share}
    yield from _rotations(fit)
    yield "Promax", bank[["digital", "life_stage"]].corr()
    yield "Extremes", raw.agg(["min", "max"]).T
    unscaled = pcafa.pca(raw, 1, scale=False)
    yield "Raw scale", pd.DataFrame({"skewness": raw.skew(), "variance": raw.var()})
    yield "Raw scale", pd.concat([unscaled.eigenvectors, unscaled.variance.T])
    yield "First 30 clients", _sphericity(rows.head(30), 30)
    yield "Two mistyped cells", _mistyped(raw)


def _rotations(fit: pcafa.Components) -> Figures:
    for suffix, normalize in (("", True), (", not normalised", False)):
        varimax = _as_in_the_chapter(fit.rotate("varimax", normalize=normalize, starts=3))
        yield "Varimax", pd.concat([varimax.loadings, varimax.variance.T]).add_suffix(suffix)
        yield "Varimax", {f"criterion{suffix}": (varimax.loadings**2).var(ddof=0).sum()}
        yield "Varimax", {f"complexity{suffix}": varimax.complexity.mean()}
    yield "Varimax", {"complexity, unrotated": fit.complexity.mean()}
    promax = _as_in_the_chapter(fit.rotate("promax", starts=3))
    yield "Promax", pd.concat([promax.loadings, promax.phi.add_prefix("phi, ", axis=0)])


def _mistyped(raw: pd.DataFrame) -> dict[str, float]:
    spoilt = raw.copy()
    spoilt.loc[0, ["balance_savings", "investments"]] = [50_000_000, 30_000_000]
    logs = pcafa.pca(pcafa.datasets.bank_features(spoilt), 3).variance["share"]
    before, after = pcafa.pca(raw, 1), pcafa.pca(spoilt, 5)
    scores = after.scores(spoilt)
    own = str(scores.iloc[0].abs().idxmax())
    return {
        **{f"logs, share, {name}": share for name, share in logs.items()},
        "raw, PC1 before and after": abs(before.scores(raw)["PC1"].corr(scores["PC1"])),
        "raw, share of the outlier's component": after.variance["share"][own],
        "raw, its weight on savings": abs(after.eigenvectors[own]["balance_savings"]),
    }


def flattened(figures: Figures) -> dict[tuple[str, str], float]:
    flat: dict[tuple[str, str], float] = {}
    for table, part in figures:
        if isinstance(part, pd.DataFrame):
            cells = [
                f"{row}, {column}"
                for row in part.index.tolist()
                for column in part.columns.tolist()
            ]
            part = dict(zip(cells, part.to_numpy().ravel(), strict=True))
        flat |= {(table, str(cell)): float(value) for cell, value in part.items()}
    return flat
