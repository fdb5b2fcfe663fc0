"""A report's figures against plain NumPy and pandas. Nothing here uses pcafa."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
MOST_EM_STEPS = 400


def disagreements(
    table: pd.DataFrame, figures: dict[str, Any], scores: pd.DataFrame
) -> Iterator[str]:
    if figures["rows"] is None:
        return
    table = table.rename(columns=lambda name: " ".join(str(name).split()))
    if set(figures["codings"]) or any(map(_is_number, figures["gaps"])):
        return  # the plain computation knows nothing of words or codes
    rows = table[figures["columns"]].apply(pd.to_numeric, errors="coerce").astype(float)
    rows = rows.dropna(how="all")
    if len(rows) != figures["rows"]:
        yield f"{figures['rows']} rows were analysed, of {len(rows)}"
        return
    yield from _lost_columns(table, figures)
    if (matrix := _plain_matrix(rows, figures["missing"])) is not None:
        gap = np.abs(np.linalg.eigvalsh(matrix)[::-1] - figures["eigenvalues"]).max()
        if gap > (1e-3 if figures["missing"] == "em" else 1e-8):
            yield f"an eigenvalue differs by {gap:.2g}"
        yield from _solution(matrix, figures)
    if figures["k"]:
        spread = scores.iloc[:, -figures["k"] :].std()
        if figures["method"] == "pca" and not figures["rotation"]:
            spread /= np.sqrt(figures["eigenvalues"][: figures["k"]])
        if not spread.between(0.2, 1.25).all():
            yield f"the scores have deviations of {spread.round(2).tolist()}"


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"-?[\d.]+", text))


def _lost_columns(table: pd.DataFrame, figures: dict[str, Any]) -> Iterator[str]:
    """Each numeric column is analysed or listed, and one that is called derived really is."""
    numeric = table.select_dtypes("number").astype(float)
    left_out = figures["columns_left_out"]
    for name in numeric.columns.difference([*figures["columns"], *left_out]):
        yield f"'{name}' vanished"
    for name, reason in left_out.items():
        if reason.startswith("derived") and name in numeric:
            named = [c for c in numeric if re.search(rf"[ (]{re.escape(str(c))}([ ),]|$)", reason)]
            rows = numeric[named].dropna()
            rows = (rows - rows.mean()) / rows.std()
            parts = rows.drop(columns=name).to_numpy()
            left = rows[name] - parts @ np.linalg.lstsq(parts, rows[name], rcond=None)[0]
            if not left.std() < (0.4 if "rounding" in reason else 1e-3):
                yield f"'{name}' is not {reason}"


def _plain_matrix(rows: pd.DataFrame, missing: str | None) -> Array | None:
    """None where the plain computation has no answer of its own."""
    if missing == "em":
        return _plain_em(((rows - rows.mean()) / rows.std()).to_numpy())
    matrix = rows.corr().to_numpy()
    return matrix if np.linalg.eigvalsh(matrix)[0] > -1e-12 else None


def _plain_em(rows: Array) -> Array | None:
    patterns, which = np.unique(np.isnan(rows), axis=0, return_inverse=True)
    mean, covariance = np.zeros(rows.shape[1]), np.eye(rows.shape[1])
    for _ in range(MOST_EM_STEPS):
        filled, extra = rows.copy(), np.zeros_like(covariance)
        for i, gone in enumerate(patterns):
            seen, members = ~gone, np.flatnonzero(which == i)
            across = covariance[np.ix_(seen, gone)]
            slopes = np.linalg.solve(
                covariance[np.ix_(seen, seen)] + 1e-9 * np.eye(seen.sum()), across
            )
            known = rows[np.ix_(members, seen)] - mean[seen]
            filled[np.ix_(members, gone)] = mean[gone] + known @ slopes
            extra[np.ix_(gone, gone)] += len(members) * (
                covariance[np.ix_(gone, gone)] - across.T @ slopes
            )
        previous, mean = covariance, filled.mean(axis=0)
        covariance = np.cov(filled.T, ddof=0) + (extra + extra.T) / 2 / len(rows)
        if np.abs(covariance - previous).max() < 1e-7:
            spread = np.sqrt(np.diag(covariance))
            return np.asarray(covariance / np.outer(spread, spread))
    return None


def _solution(matrix: Array, figures: dict[str, Any]) -> Iterator[str]:
    """Components must be the leading eigenvectors, and factors must be at a stationary point."""
    if not (k := figures["k"]):
        return
    pattern, phi = (pd.DataFrame(figures[part]).T.to_numpy() for part in ("loadings", "phi"))
    common = pattern @ phi @ pattern.T
    if np.abs(np.diag(common) - list(figures["communalities"].values())).max() > 1e-6:
        yield "the rotated loadings do not give the communalities"
    unique = np.maximum(1 - np.diag(common), 0.005) * (figures["method"] != "pca")
    spread = np.sqrt(unique) if figures["method"] == "ml" else np.ones(len(matrix))
    values, vectors = np.linalg.eigh((matrix - np.diag(unique)) / np.outer(spread, spread))
    plain = spread[:, None] * vectors[:, -k:] * np.sqrt(np.maximum(values[-k:], 0))
    is_tied = k < len(values) and values[-k] - values[-k - 1] < 1e-6
    if (gap := np.abs(plain @ plain.T - common).max()) > 5e-3 and not is_tied:
        yield f"the loadings reproduce another matrix, by {gap:.2g}"
