"""What eigenvalues look like when the variables have nothing in common."""

import numpy as np

from pcafa.numerics import Array, Indices


def largest(p: int | Indices, n: float | Array) -> Array:
    """About the largest eigenvalue of the correlations of n rows of p unrelated columns."""
    return np.asarray((1 + np.sqrt(p / n)) ** 2)


def effective_rows(pair_counts: Array) -> float:
    """The n at which complete rows would give the correlations as much error in all."""
    return float(1 / np.mean(1 / pair_counts[np.triu_indices(len(pair_counts), 1)]))


def lift_by_emptiest(pair_counts: Array) -> float:
    """How much more the errors of the emptiest column raise an eigenvalue than the median's do."""
    lifts = np.sqrt(np.sum((1 - np.eye(len(pair_counts))) / pair_counts, axis=1))
    return float(lifts.max() - np.median(lifts))


def wishart_roots(n: int, p: int, draws: int, rng: np.random.Generator) -> Array:
    """A stack of matrices A, each with A A' the correlations of n rows of p independent normals.

    By Bartlett's decomposition A can be triangular, which needs p (p + 1) / 2 random numbers in
    place of n p.
    """
    rank = min(p, n - 1)
    roots = np.zeros((draws, p, rank))
    below = np.tril(np.ones((p, rank), dtype=bool), -1)
    roots[:, below] = rng.standard_normal((draws, np.count_nonzero(below)))
    diagonal = np.arange(rank)
    roots[:, diagonal, diagonal] = np.sqrt(rng.chisquare(n - 1 - diagonal, (draws, rank)))
    roots /= np.sqrt(np.einsum("dij,dij->di", roots, roots))[:, :, None]
    return roots


def eigenvalues(matrices: Array, *, reduced: bool) -> Array:
    """Falling eigenvalues; if `reduced`, with the squared multiple correlations on the diagonal."""
    if reduced:
        ridge = 1e-13 * np.eye(matrices.shape[-1])  # a shuffle of few rows can be singular
        unexplained = 1 / np.diagonal(np.linalg.inv(matrices + ridge), axis1=-2, axis2=-1)
        matrices = matrices - unexplained[..., None] * np.eye(matrices.shape[-1])
    return np.asarray(np.linalg.eigvalsh(matrices)[..., ::-1])


def wishart_eigenvalues(
    n: int, units: Array, draws: int, rng: np.random.Generator, *, reduced: bool
) -> Array:
    """draws x p eigenvalues of the covariances of p unrelated columns with these deviations."""
    p = len(units)
    roots = wishart_roots(n, p, draws, rng)
    roots *= units[:, None]
    # With fewer rows than columns, the smaller product has the same positive eigenvalues.
    values = eigenvalues(roots @ roots.mT if p < n else roots.mT @ roots, reduced=reduced)
    return np.pad(values, ((0, 0), (0, p - values.shape[1])))


def shuffled(rows: Array, rng: np.random.Generator) -> Array:
    """Each column's observed values in a new order, with its missing cells left where they are."""
    columns = rows.T.copy()
    for column in columns:
        seen = ~np.isnan(column)
        column[seen] = rng.permutation(column[seen])
    return columns.T
