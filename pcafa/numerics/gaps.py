"""What a normal model says about the cells that are missing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pcafa.numerics import Array, Indices, Mask


class Batch(NamedTuple):
    """Rows that lack the same number of cells, and the columns that each of them lacks."""

    rows: Indices
    columns: Indices


def batches(missing: Mask, width: int = 0) -> Iterator[Batch]:
    """They are small enough for `width` numbers to be held for each gap."""
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        alike = np.flatnonzero(counts == count)
        size = max(1, 2**20 // int(count * max(count, missing.shape[1], width)))
        for start in range(0, len(alike), size):
            rows = alike[start : start + size]
            yield Batch(rows, np.nonzero(missing[rows])[1].reshape(-1, count))


def _fill(centred: Array, precision: Array, batch: Batch) -> tuple[Array, Indices]:
    """Replace zeroed gaps, in place, by their conditional means. Gives Q_mm and its places in Q.

    With Q the inverse covariance, the missing part m of a row has covariance inv(Q_mm) and mean
    -inv(Q_mm) Q_mo x_o, so each row needs only a small matrix.
    """
    rows, columns = batch
    cells = columns[:, :, None] * len(precision) + columns[:, None, :]
    blocks = precision.ravel()[cells]
    pull = np.take_along_axis(centred[rows] @ precision, columns, axis=1)
    # Solved for, because multiplying by the inverse loses every digit when columns are collinear.
    centred[rows[:, None], columns] = -np.linalg.solve(blocks, pull[:, :, None])[:, :, 0]
    return blocks, cells


def conditional_means(standard: Array, correlation: Array) -> Array:
    """Replace each NaN by its regression on the rest of its row. An empty row stays empty."""
    values, vectors = np.linalg.eigh(correlation)
    whitener = vectors / np.sqrt(np.maximum(values, 1e-9))
    rows = filled(standard, whitener @ whitener.T)
    rows[np.isnan(standard).all(axis=1)] = np.nan
    return rows


def filled(centred: Array, precision: Array) -> Array:
    rows = np.nan_to_num(centred)
    for batch in batches(np.isnan(centred)):
        _fill(rows, precision, batch)
    return rows


def seen_products(missing: Mask, correlation: Array, columns: Array) -> Array:
    """For each row C' inv(R) C, where C is `columns`, and both lack the row's missing cells."""
    precision = np.linalg.inv(correlation)
    pulled = precision @ columns
    products = np.tile(columns.T @ pulled, (len(missing), 1, 1))
    for rows, gaps in batches(missing):
        blocks = precision[gaps[:, :, None], gaps[:, None, :]]
        products[rows] -= pulled[gaps].mT @ np.linalg.solve(blocks, pulled[gaps])
    return np.asarray(products)


class Expectation(NamedTuple):
    """The `misfit` of a normal model, and the moments that it expects of the completed rows.

    The misfit is -2 log likelihood for each row, less a constant. The moments are those of
    W (x - mean), so the model is at a maximum when `first` is zero and `second` the identity.
    """

    misfit: float
    first: Array
    second: Array


class Observed:
    """Rows with gaps, laid out so that their likelihood is quick to evaluate many times.

    Rows with the same gaps matter only through their sums and cross-products. Many such rows are
    therefore replaced by the triangle of a QR decomposition, which has the same ones.
    """

    def __init__(self, standard: Array) -> None:
        missing = np.isnan(standard)
        used = ~missing.all(axis=1)
        missing = missing[used]
        self.n, self.p = missing.shape
        rows = np.column_stack([np.ones(self.n), np.nan_to_num(standard[used])])
        keys = np.ascontiguousarray(np.packbits(missing, axis=1))
        _, pattern, counts = np.unique(
            keys.view(f"V{keys.shape[1]}")[:, 0], return_inverse=True, return_counts=True
        )
        size = rows.shape[1]
        weights = np.ones(self.n)
        for common in np.flatnonzero(counts > size):
            alike = np.flatnonzero(pattern == common)
            rows[alike[:size]] = np.linalg.qr(rows[alike], mode="r")
            weights[alike[:size]] = len(alike) / size
            weights[alike[size:]] = 0
        kept = weights > 0
        self._ones = rows[kept, 0]
        self._values = rows[kept, 1:]
        self._weights = weights[kept]
        self._seen = ~missing[kept]
        self._batches = list(batches(missing[kept]))

    def expect(self, mean: Array, whitener: Array) -> Expectation:
        """The E step, for the covariance whose inverse is W'W."""
        p = len(mean)
        precision = whitener.T @ whitener
        centred = (self._values - np.outer(self._ones, mean)) * self._seen
        uncertainty = np.zeros(p * p)
        volume = -2 * self.n * np.linalg.slogdet(whitener).logabsdet
        for batch in self._batches:
            blocks, cells = _fill(centred, precision, batch)
            weights = self._weights[batch.rows]
            spread = np.linalg.inv(blocks) * weights[:, None, None]
            uncertainty += np.bincount(cells.ravel(), spread.ravel(), p * p)
            volume += weights @ np.linalg.slogdet(blocks).logabsdet
        white = centred @ whitener.T
        products = white.T @ white
        second = products + whitener @ uncertainty.reshape(p, p) @ whitener.T
        return Expectation(
            float(volume + np.trace(products)) / self.n,
            self._ones @ white / self.n,
            (second + second.T) / (2 * self.n),
        )
