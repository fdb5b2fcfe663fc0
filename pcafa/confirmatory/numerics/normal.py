"""Minus the normal log likelihood of a sample, with its derivatives along a model's tangents."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from pcafa.confirmatory.numerics.paths import Implied, Tangents
from pcafa.numerics import Array, Indices, Mask
from pcafa.numerics.likelihood import LOG_TWO_PI, Likelihood, Slope, whitener_of

BLOCK = 4096


def _score_products(centred: Array, precision: Array, tangents: Tangents) -> Array:
    """The sum over rows of the outer product of each row's gradient."""
    x, y, shift = tangents
    expected = (x * (precision @ y)).sum(axis=0)
    total = np.zeros((x.shape[1],) * 2)
    for start in range(0, len(centred), BLOCK):
        pulled = centred[start : start + BLOCK] @ precision
        scores = (pulled @ x) * (pulled @ y) + pulled @ shift - expected
        total += scores.T @ scores
    return total


class Complete:
    """Complete rows. The covariance has the divisor n. A model without means takes the sample's."""

    def __init__(
        self, n: int, mean: Array, covariance: Array, has_means: bool, rows: Array | None = None
    ) -> None:
        self.n = n
        self.mean = mean
        self.covariance = covariance
        self.has_means = has_means
        self.rows = rows
        self._constant = len(mean) * LOG_TWO_PI

    def _gap(self, implied: Implied) -> Array:
        return self.mean - implied.mean if self.has_means else np.zeros(len(self.mean))

    def misfit(self, implied: Implied) -> Slope | None:
        """None if the implied covariance is not positive definite."""
        if (whitener := whitener_of(implied.covariance)) is None:
            return None
        precision = whitener.T @ whitener
        gap = self._gap(implied)
        product = precision @ (self.covariance + gap[:, None] * gap)
        value = product.trace() - 2 * np.log(whitener.diagonal()).sum() + self._constant
        by_covariance = self.n * (precision - product @ precision)
        return Slope(float(self.n * value / 2), -self.n * precision @ gap, by_covariance)

    def information(self, implied: Implied, tangents: Tangents, observed: bool) -> Array:
        x, y, shift = tangents
        precision = np.linalg.inv(implied.covariance)
        gap = self._gap(implied)
        px, py = precision @ x, precision @ y
        xx = x.T @ px
        xy = x.T @ py
        yy = y.T @ py
        if observed:
            excess = self.covariance + gap[:, None] * gap - implied.covariance / 2
            ex, ey = excess @ px, excess @ py
            mixed = xy * (py.T @ ex)
            total = xx * (py.T @ ey) + yy * (px.T @ ex) + mixed + mixed.T
        else:
            total = xx * yy + xy * xy.T
        if self.has_means:
            total += shift.T @ precision @ shift
        if self.has_means and observed:
            crossed = shift.T @ (px * (gap @ py) + py * (gap @ px))
            total += crossed + crossed.T
        return np.asarray(self.n * total)

    def variability(self, implied: Implied, tangents: Tangents) -> Array:
        """The covariance of the gradient, as the rows show it."""
        assert self.rows is not None
        centred = self.rows - (self.mean - self._gap(implied))
        return _score_products(centred, np.linalg.inv(implied.covariance), tangents)

    @cached_property
    def least_misfit(self) -> float:
        volume = np.linalg.slogdet(self.covariance).logabsdet
        return float(self.n * (volume + len(self.mean) + self._constant) / 2)

    @property
    def independent_misfit(self) -> float:
        volume = np.log(self.covariance.diagonal()).sum()
        return float(self.n * (volume + len(self.mean) + self._constant) / 2)

    def effective_count(self) -> float:
        """trace(inv(information) variability) of the free model: under normality, its size."""
        assert self.rows is not None
        whitener = whitener_of(self.covariance)
        p = len(self.mean)
        assert whitener is not None
        squares = np.sum(((self.rows - self.mean) @ whitener.T) ** 2, axis=1)
        return float((np.mean(squares**2) - p) / 2 + p * self.has_means)


class WithGaps(Likelihood):
    """Rows with gaps. The model has means."""

    has_means = True

    def misfit(self, implied: Implied) -> Slope | None:
        return self.misfit_at(implied.mean, implied.covariance)

    @cached_property
    def _patterns(self) -> list[tuple[Mask, Indices]]:
        seen, which = np.unique(~np.isnan(self.rows), axis=0, return_inverse=True)
        alike = np.split(np.argsort(which.ravel()), np.cumsum(np.bincount(which.ravel()))[:-1])
        return list(zip(seen, alike, strict=True))

    def _by_pattern(self, mean: Array, covariance: Array) -> Iterator[tuple[Array, Array]]:
        """For each pattern its centred rows and its precision, both with zeros for the gaps."""
        for seen, alike in self._patterns:
            both = seen[:, None] & seen
            precision = np.linalg.inv(np.where(both, covariance, np.eye(len(mean)))) * both
            yield np.where(seen, self.rows[alike] - mean, 0), precision

    def _information(self, mean: Array, covariance: Array, observed: bool) -> Array:
        """In the p means, and then the covariances on and above the diagonal."""
        p = len(mean)
        i, j = np.triu_indices(len(mean))
        sums = np.zeros((len(i), len(i) + p + 1))
        patterns = self._by_pattern(mean, covariance)
        while block := list(islice(patterns, 256)):
            left = []
            right = []
            for centred, precision in block:
                pulled, half = centred @ precision, len(centred) * precision / 2
                excess = pulled.T @ pulled - half if observed else half
                left.append(precision[i, j])
                right.append(
                    np.concatenate([excess[i, j], pulled.sum(axis=0) * observed, [len(centred)]])
                )
            sums += np.array(left).T @ np.array(right)
        place: Indices = np.zeros((p, p), dtype=np.intp)
        place[i, j] = place[j, i] = np.arange(len(i))
        halves = np.where(i == j, 0.5, 1)
        by_mean = sums[:, len(i) : -1]
        both = sum(
            sums[place[a][:, c], place[b][:, d]]
            for a, b in ((i, j), (j, i))
            for c, d in ((i, j), (j, i))
        )
        crossed = (by_mean[place[:, i], j] + by_mean[place[:, j], i]) * halves
        return np.block([[sums[place, -1], crossed], [crossed.T, both * np.outer(halves, halves)]])

    def information(self, implied: Implied, tangents: Tangents, observed: bool) -> Array:
        moves = np.vstack([tangents.shift, tangents.of_pairs(*np.triu_indices(implied.p))])
        weights = self._information(implied.mean, implied.covariance, observed)
        return np.asarray(moves.T @ weights @ moves)

    def _variability(self, mean: Array, covariance: Array, tangents: Tangents) -> Array:
        x, y, shift = tangents
        scores = list[Array]()
        total = np.zeros((x.shape[1],) * 2)
        for count, (centred, precision) in enumerate(self._by_pattern(mean, covariance), 1):
            if len(centred) > len(mean):
                total += _score_products(centred, precision, tangents)
            else:  # the rows of rare patterns are multiplied together
                pulled = centred @ precision
                expected = (x * (precision @ y)).sum(axis=0)
                scores.append((pulled @ x) * (pulled @ y) + pulled @ shift - expected)
            if scores and (len(scores) == 256 or count == len(self._patterns)):
                stacked = np.vstack(scores)
                scores = []
                total += stacked.T @ stacked
        return total

    def variability(self, implied: Implied, tangents: Tangents) -> Array:
        return self._variability(implied.mean, implied.covariance, tangents)

    def free_model(self) -> tuple[Array, Array]:
        """The information in all the means and covariances, and the variability of their scores."""
        return (
            self._information(self.mean, self.covariance, True),
            self._variability(self.mean, self.covariance, every_moment(len(self.mean))),
        )

    def effective_count(self) -> float:
        information, variability = self.free_model()
        scale = np.sqrt(np.outer(information.diagonal(), information.diagonal()))
        return float(np.linalg.solve(information / scale, variability / scale).trace())


def every_moment(p: int) -> Tangents:
    """The p means, and then the covariances on and above the diagonal."""
    i, j = np.triu_indices(p)
    unit = np.eye(p)
    none = np.zeros((p, p))
    return Tangents(
        np.hstack([none, unit[:, i]]),
        np.hstack([none, unit[:, j] * np.where(i == j, 0.5, 1)]),
        np.eye(p, p + len(i)),
    )


def independent_count(sample: Complete | WithGaps) -> float:
    """The `effective_count` of unrelated variables: each variance counts by its kurtosis."""
    assert sample.rows is not None
    squares = (sample.rows - np.nanmean(sample.rows, axis=0)) ** 2
    kurtosis = np.nanmean((squares / np.nanmean(squares, axis=0)) ** 2, axis=0)
    return float(np.sum((kurtosis - 1) / 2 + sample.has_means))
