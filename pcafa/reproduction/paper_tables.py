"""The paper's result tables, recomputed with the package and laid out as the paper has them."""

from functools import cache

import numpy as np

from pcafa import datasets
from pcafa.further.comparison import matching
from pcafa.further.single_rules import explained_variance, min_communality
from pcafa.methods.components import pca
from pcafa.methods.factors import fa
from pcafa.numerics import Array
from pcafa.reproduction.planar import stalled_varimax
from pcafa.samples.correlation import Correlation, Data

# Each data set's table of eigenvalues, and its table of minimum and average communality.
RETENTION_TABLES = {
    "weather": ("Table 11", "Table 16"),
    "houses": ("Table 27", "Table 28"),
    "crows": ("Table 29", "Table 30"),
    "yacht": ("Table 31", "Table 32"),
    "istanbul": ("Table 33", "Table 34"),
}
# The number of factors in each varimax solution, its table of loadings, and that of their squares.
ROTATED_TABLES = {3: ("Table 19", "Table 20"), 4: ("Table 23", "Table 24")}


def retention_tables(name: str, data: Data) -> dict[str, Array]:
    shares = explained_variance(data).table
    shares.insert(1, "running total", shares["eigenvalue"].cumsum())
    curves = min_communality(data).table
    numbers = {variable: i + 1 for i, variable in enumerate(pca(data).loadings.index)}
    curves["weakest"] = curves["weakest"].map(numbers)
    first, second = RETENTION_TABLES[name]
    return {first: shares.to_numpy(), second: curves.to_numpy(dtype=float).T}


def weather_tables(weather: Correlation) -> dict[str, Array]:
    """Tables 4 to 24 and the two printed matrices, without the rows."""
    fit = pca(weather)
    values = fit.eigenvalues.to_numpy()
    signs = _printed_signs(fit.loadings.to_numpy())
    vectors = fit.eigenvectors.to_numpy() * signs
    loadings = fit.loadings.to_numpy() * signs
    squares = loadings**2
    held = np.cumsum(squares, axis=1)
    with_sums = _beside(squares, squares.sum(axis=1))
    three = _beside(squares[:, :3], held[:, 2])
    tables = {
        "Table 4": weather.matrix.to_numpy() ** 2,
        "Table 5": values[None, :],
        "Equation 47": vectors,
        # Scores are linear in the row, so their mean is the score of the mean row.
        "Table 6": np.vstack([fit.scores(weather.means.to_frame().T), np.sqrt(values), values]),
        "Table 7": loadings,
        "Table 8": squares,
        "Table 9": np.vstack([with_sums, with_sums.sum(axis=0)]),
        "Table 10": held,
        "Table 12": np.vstack([three, three.mean(axis=0)]),
        "Table 13": fa(weather, len(values), method="principal").loadings.to_numpy() * signs,
        "Table 14": held,
        "Equation 49": loadings @ vectors.T,
        "Table 15": np.vstack([held, held.mean(axis=0)]),
        "Table 17": _beside(loadings[:, :3], held[:, 2]),
        "Table 18": three,
        "Table 21": _beside(loadings[:, :4], held[:, 3]),
        "Table 22": _beside(squares[:, :4], held[:, 3]),
    }
    for k, (name, _) in ROTATED_TABLES.items():
        rotated = fa(weather, k, method="principal", rotation="varimax").loadings.to_numpy()
        order, flips = matching(rotated, _printed(name)[:, :k])
        tables |= _rotated_tables(rotated[:, order] * flips)
    return tables | retention_tables("weather", weather)


def stalled_tables(weather: Correlation) -> dict[str, Array]:
    """Tables 19, 20, 23 and 24 by the sweeps that stall. Nothing is fitted to the printed ones."""
    loadings = pca(weather).loadings.to_numpy()
    loadings = loadings * _printed_signs(loadings)
    tables: dict[str, Array] = {}
    for k in ROTATED_TABLES:
        tables |= _rotated_tables(stalled_varimax(loadings[:, :k]))
    return tables


def other_tables() -> dict[str, Array]:
    """Tables 27, 28 and 31 to 34."""
    tables: dict[str, Array] = {}
    for name in ("houses", "yacht", "istanbul"):
        tables |= retention_tables(name, datasets.load(name))
    return tables


def _rotated_tables(rotated: Array) -> dict[str, Array]:
    of_loadings, of_squares = ROTATED_TABLES[rotated.shape[1]]
    held = (rotated**2).sum(axis=1)
    return {of_loadings: _beside(rotated, held), of_squares: _beside(rotated**2, held)}


def _printed_signs(loadings: Array) -> Array:
    return np.asarray(np.sign(np.sum(loadings * _printed("Table 7"), axis=0)))


@cache
def _printed(table: str) -> Array:
    return datasets.published(table).to_numpy()


def _beside(matrix: Array, column: Array) -> Array:
    return np.column_stack([matrix, column])
