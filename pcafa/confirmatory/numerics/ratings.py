"""The misfit of a model of ordered categories: diagonally weighted least squares."""

import numpy as np

from pcafa.confirmatory.numerics.paths import Implied, Tangents
from pcafa.numerics import Array, polychoric
from pcafa.numerics.likelihood import Slope
from pcafa.numerics.ordinal import density, sampling_root


class Ordinal:
    """Half the squared residuals of the polychorics, each in units of its standard error.

    The diagonal is fitted too. Each of its cells has a uniqueness to itself, so it is met exactly.
    """

    has_means = False
    least_misfit = 0.0

    def __init__(self, rows: Array, tables: Array, matrix: Array) -> None:
        self.n, p = rows.shape
        self.rows = rows
        self.covariance = matrix
        self.mean = np.zeros(p)
        self.thresholds = polychoric.thresholds_of(tables)
        below = polychoric.shares_below(tables)
        counts = np.einsum("iiaa->i", tables)[:, None]
        variances = below * (1 - below) / counts * self.n / (self.n - 1)
        self.threshold_errors = np.sqrt(variances) / density(self.thresholds)
        root = sampling_root(rows, tables, matrix)
        self.pairs = np.triu_indices(p, 1)
        self.errors = np.linalg.norm(root, axis=1)
        self.root = root / self.errors[:, None]
        self._weights = np.eye(p) * self.n
        self._weights[self.pairs] = self._weights[self.pairs[::-1]] = self.errors**-2

    def misfit(self, implied: Implied) -> Slope:
        residuals = implied.covariance - self.covariance
        weighted = self._weights * residuals
        return Slope(float(np.vdot(weighted, residuals) / 4), self.mean, weighted)

    def moves(self, tangents: Tangents) -> Array:
        """The derivatives of the correlations, in units of their standard errors."""
        return np.asarray(tangents.of_pairs(*self.pairs) / self.errors[:, None])

    def information(self, implied: Implied, tangents: Tangents, observed: bool) -> Array:
        moves = self.moves(tangents)
        diagonal = tangents.x * tangents.y
        return np.asarray(moves.T @ moves + 2 * self.n * diagonal.T @ diagonal)

    def variability(self, implied: Implied, tangents: Tangents) -> Array:
        pulls = self.root.T @ self.moves(tangents)
        return np.asarray(pulls.T @ pulls)

    @property
    def independent_misfit(self) -> float:
        return float(np.sum((self.covariance[self.pairs] / self.errors) ** 2) / 2)
