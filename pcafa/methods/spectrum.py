"""The eigenproblem that components, factors and the rules for their number all start from.

A correlation matrix is R = U Lambda U'. The columns of U are directions at right angles, and the
eigenvalues in Lambda are the variances along them (Hotelling, 1933). R: `eigen(cor(data))`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from weakref import WeakKeyDictionary

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.careful import in_units, of_root
from pcafa.numerics.moments import MANY_COLUMNS, Moments, is_wide, without_noise
from pcafa.numerics.wide import DenseRoot, OfMatrix, Square, Wide
from pcafa.samples.constants import Constants, constants_of
from pcafa.samples.correlation import Correlation, Data, correlate
from pcafa.samples.sample import Sample, Weights
from pcafa.samples.table import chosen, is_chunked, is_sparse
from pcafa.support.checks import check_count, check_flag
from pcafa.support.choice import BORDERLINE, TIED
from pcafa.support.errors import InputError, SingularMatrixError
from pcafa.support.messages import Note, Option, listing, quoted
from pcafa.support.result import freeze

SINGULAR = 1e-9
TIE = 1e-7  # far above rounding noise, so that every machine settles a tie alike


def eigenproblem(matrix: Array) -> tuple[Array, Array]:
    """The eigenvalues, largest first, and an eigenvector for each in a column."""
    values, vectors = np.linalg.eigh(matrix)
    return without_noise(values[::-1]), vectors[:, ::-1]


def column_signs(columns: Array) -> Array:
    """+1 or -1 for each column, to make its sum positive.

    If the sum is zero, the sum of cubes decides, which favours the largest entries. If that is
    zero too, the first entry that is not zero becomes positive.
    """
    unit = columns / np.maximum(np.abs(columns).max(axis=0), np.finfo(float).tiny)
    if np.all(np.abs(sums := unit.sum(axis=0)) > TIE):
        return np.asarray(np.sign(sums))
    evidence = np.vstack([sums, (unit * unit * unit).sum(axis=0), unit])
    first_clear = np.argmax(np.abs(evidence) > TIE, axis=0)
    return np.where(evidence[first_clear, np.arange(unit.shape[1])] < 0, -1.0, 1.0)


class Eigen:
    """All p eigenvalues, falling, and the p x rank eigenvectors of the positive ones."""

    def __init__(self, values: Array, vectors: Array) -> None:
        positive = vectors[:, : np.count_nonzero(values > 0)]
        self._values = values
        self._vectors = positive * column_signs(positive)

    @property
    def values(self) -> Array:
        return self._values

    @property
    def vectors(self) -> Array:
        return self._vectors

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.values > 0))

    def leading(self, k: int) -> tuple[Array, Array]:
        """Up to k vectors, and up to k + 1 positive values: the last tells only of a tie."""
        return self.values[: min(k + 1, self.rank)], self.vectors[:, :k]

    @property
    def loadings(self) -> Array:
        """L = U sqrt(Lambda), p x rank."""
        return self.vectors * np.sqrt(self.values[: self.rank])

    @property
    def inverse(self) -> Array:
        """The inverse of the matrix, on the span of its positive components."""
        return np.asarray((self.vectors / self.values[: self.rank]) @ self.vectors.T)


@dataclass(frozen=True)
class Spectrum:
    correlation: Correlation
    eigen: Eigen
    scale: bool
    constants: Constants | None = None  # columns that were set aside

    @property
    def units(self) -> Array:
        """The standard deviation of each variable as it is analysed."""
        return (
            np.ones(len(self.correlation.names))
            if self.scale
            else self.correlation.moments.deviations
        )

    @property
    def total_variance(self) -> float:
        return float(np.sum((self.units if self.scale else self.correlation.moments.spread) ** 2))

    @property
    def shares(self) -> Array:
        """Each eigenvalue as a fraction of the total variance."""
        return np.asarray(self.eigen.values / self.total_variance)

    @property
    def description(self) -> str:
        kind = "correlations" if self.scale else "covariances"
        method = "" if self.correlation.estimator.is_pearson else f"{self.correlation.method} "
        return f"the {method}{kind} of {self.correlation.size}"

    @property
    def has_inverse(self) -> bool:
        return bool(self.eigen.values[-1] > SINGULAR)

    @property
    def is_wide(self) -> bool:
        """Whether the rows are too few to fill every dimension. Without n, the rank must tell."""
        n, p = self.correlation.rows_used, len(self.correlation.names)
        return is_wide(n, p) if n else self.eigen.rank < p

    def require_partials(self, user: str) -> None:
        """Refuse a matrix whose inverse says nothing about the data."""
        self.require_inverse(user)
        if self.correlation.repaired:
            raise SingularMatrixError(
                f"{user} needs the inverse of the correlation matrix, but the estimate had a "
                "negative eigenvalue, and the inverse of the repaired one depends on the repair."
            )

    def require_inverse(self, user: str) -> None:
        """Refuse a singular correlation matrix, and name the columns that make it so."""
        if self.has_inverse:
            return
        names = self.correlation.names
        n = self.correlation.rows_used
        values = self.eigen.values
        if n and self.is_wide:
            cause = f"there are only {n} rows for {len(names)} columns. Use fewer columns"
        elif values[-1] < -SINGULAR:
            cause = f"it has a negative eigenvalue ({values[-1]:.2g}). Check it for typing errors"
        else:
            sound = self.eigen.vectors[:, : np.count_nonzero(values > SINGULAR)]
            dependent = chosen(names, 1 - np.sum(sound**2, axis=1) > 1e-8)
            named = listing((f"'{name}'" for name in dependent), most=40)
            cause = f"the columns {named} are linearly dependent. Leave out a total or a duplicate"
        raise SingularMatrixError(
            f"{user} needs the inverse of the correlation matrix, but {cause}."
        )

    def require_correlations(self) -> None:
        if not self.scale:
            raise InputError(
                "This rule is defined for correlations, and ",
                Option("scale", False),
                " was given.",
                kind="option",
            )

    def checked_k(self, k: int) -> tuple[int, list[Note]]:
        """With a note if it parts two tied eigenvalues."""
        k = check_count("k", k)
        p = len(self.correlation.names)
        if k <= p and len(self.eigen.leading(k)[0]) >= k:
            return k, self.closeness(k, TIED)
        rank = self.eigen.rank
        if k > p:
            raise InputError(
                Option("k", k), f" is more than the {p} variables. Choose k from 1 to {rank}."
            )
        raise InputError(
            Option("k", k),
            f" is too many: only {rank} eigenvalues are positive, because there are few rows "
            f"or some columns depend on others. Choose k from 1 to {rank}.",
        )

    def closeness(self, k: int, margin: float = BORDERLINE) -> list[Note]:
        """A note if eigenvalues k and k + 1 are too close to tell their components apart."""
        values = self.eigen.leading(k)[0] if k and margin <= TIED else self.eigen.values
        if not 0 < k < np.count_nonzero(values > 0):
            return []
        upper, lower = values[k - 1 : k + 1]
        if upper - lower <= TIED * upper:
            return [
                Note(
                    "tie",
                    f"Eigenvalues {k} and {k + 1} are tied ({upper:.4g}): which of their "
                    "components comes first is arbitrary, and so is any answer that separates "
                    "them.",
                )
            ]
        if upper - lower <= margin * upper:
            return [
                Note(
                    "borderline",
                    f"Eigenvalues {k} and {k + 1} are nearly tied ({upper:.4g} and {lower:.4g}): "
                    "another sample could swap or mix their components.",
                )
            ]
        return []


def decompose(
    data: Data,
    scale: bool = True,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
    *,
    keep_some: bool = False,
) -> Spectrum:
    """What every analysis begins with."""
    scale = check_flag("scale", scale)
    if scale or isinstance(data, Correlation) or is_chunked(data) or is_sparse(data):
        estimate = correlate(data, correlation, missing, weights, keep_some=keep_some)
        return spectrum_of(estimate, scale)
    estimator = partial(correlate, method=correlation, keep_some=keep_some)
    return unscaled(Sample.of(data, missing, weights), estimator)


def unscaled(sample: Sample, estimator: Callable[[Sample], Correlation]) -> Spectrum:
    """Of the covariances, with any constant columns set aside."""
    if constants := constants_of(sample):
        sample = sample.selected(chosen(sample.names, ~constants.is_constant))
    return replace(spectrum_of(estimator(sample), scale=False), constants=constants)


def with_constants(spectrum: Spectrum) -> Spectrum:
    if spectrum.constants is None:
        return spectrum
    return spectrum_of(spectrum.constants.restored(spectrum.correlation), scale=False)


_DECOMPOSED: WeakKeyDictionary[Correlation, Eigen] = WeakKeyDictionary()


def spectrum_of(correlation: Correlation, scale: bool) -> Spectrum:
    if scale:
        correlation.require_spread()
        return Spectrum(correlation, _of_correlations(correlation), scale)
    _require_units(correlation)
    careful = partial(_of_covariances, correlation)
    quick = _quick_way(correlation, correlation.moments.deviations)
    return Spectrum(correlation, _OnDemand(quick, careful) if quick else Eigen(*careful()), scale)


def _of_correlations(correlation: Correlation) -> Eigen:
    """Analyses that share a `Correlation` decompose it once."""
    if (found := _DECOMPOSED.get(correlation)) is None:
        careful = partial(_in_full, correlation.moments)
        quick = _quick_way(correlation, None)
        found = _DECOMPOSED[correlation] = _OnDemand(quick, careful) if quick else Eigen(*careful())
    return found


def _in_full(moments: Moments) -> tuple[Array, Array]:
    if moments.root is None:  # the usual case. Wide or nearly singular tables keep a root of R
        return eigenproblem(moments.correlation)
    return of_root(moments.root, moments.n)


def _of_covariances(correlation: Correlation) -> tuple[Array, Array]:
    standardised = _of_correlations(correlation)
    spread = correlation.moments.deviations
    if standardised.values[-1] < 0:
        return eigenproblem(correlation.moments.correlation * np.outer(spread, spread))
    return in_units(standardised.loadings, spread)


def _quick_way(correlation: Correlation, units: Array | None) -> Square | None:
    """With many columns, only the components that are asked for are found."""
    moments = correlation.moments
    root = moments.sparse
    if correlation.is_large and moments.root is not None and moments.root_is_rows:
        root = DenseRoot(moments.root)
    if root is not None:
        return Wide(root if units is None else root.in_units(units))
    if (p := len(correlation.names)) > MANY_COLUMNS and moments.products is not None:
        return OfMatrix(moments.products, units, p)
    return None


def _require_units(correlation: Correlation) -> None:
    spread = correlation.moments.deviations
    if not correlation.estimator.is_covariance:
        raise InputError(
            Option("scale", False),
            f" does not apply: {correlation.method} correlations have no units.",
            kind="option",
        )
    if np.isnan(spread).any():
        raise InputError(
            Option("scale", False),
            " needs covariances. Pass rows, or Correlation(deviations=).",
            kind="option",
        )
    if extreme := chosen(correlation.names, np.abs(np.log10(spread)) > 140):
        raise InputError(
            f"The variance of {quoted(extreme)} is beyond the range of floating point. "
            "Change its units, or use scale=True."
        )


class _OnDemand(Eigen):
    """Of a large table. Where the quick way would lose digits, the `careful` one is taken."""

    def __init__(self, quick: Square, careful: Callable[[], tuple[Array, Array]]) -> None:
        self._quick = quick
        self._find_carefully = careful
        self._found: dict[int, tuple[Array, Array]] = {}

    @cached_property
    def values(self) -> Array:
        values = self._quick.values()
        return self._careful.values if values is None else freeze(values)

    @property
    def vectors(self) -> Array:
        return self.leading(self.rank)[1]

    def leading(self, k: int) -> tuple[Array, Array]:
        if k not in self._found:
            if (found := self._quick.leading(k)) is None:
                return self._careful.leading(k)
            for vector in found[1].T:  # one at a time, to spare the memory
                vector *= column_signs(vector[:, None])
            self._found[k] = freeze(found)
        return self._found[k]

    @cached_property
    def _careful(self) -> Eigen:
        return freeze(Eigen(*self._find_carefully()))
