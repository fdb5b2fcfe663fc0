"""What principal components and factors have in common: loadings, rotation, scores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from pcafa.methods.rotation import (
    NONE,
    TARGET,
    Rotation,
    check_rotation,
    column_variances,
    factor_correlations,
    find_rotation,
)
from pcafa.methods.scores import component_weights
from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array, Mask
from pcafa.samples.correlation import Correlation
from pcafa.samples.sparse import sparse_sums
from pcafa.samples.standardising import require_units, standardised, weighted_sums
from pcafa.samples.table import Rows, is_sparse, matched
from pcafa.samples.targets import Target, checked_target, following_first_items
from pcafa.support.checks import check_choice, check_count
from pcafa.support.errors import ConvergenceWarning, InputError, warn
from pcafa.support.manuscript import SALIENT, ManuscriptTable, manuscript_table
from pcafa.support.messages import Note
from pcafa.support.randomness import Seed, generator
from pcafa.support.result import Display
from pcafa.support.structure import Structure


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Solution(Structure):
    """k components or factors of p variables.

    Everything is derived from the unrotated loadings L and one k x k matrix T: the loadings are
    L T, and phi is the inverse of T'T. `rotation` reports on the rotation, and is None before one.
    """

    _PREFIXES: ClassVar[tuple[str, str]]  # of the column labels, before and after a rotation
    _KIND: ClassVar[str]
    _UNROTATED_VARIANCE: ClassVar[str]

    spectrum: Spectrum
    _unrotated: Array
    _transform: Array
    _notes: tuple[Note, ...] = ()
    _names: tuple[str, ...] = ()
    rotation: Rotation | None = None

    @property
    def k(self) -> int:
        """The number of components or factors."""
        return int(self._unrotated.shape[1])

    @property
    def n(self) -> int | None:
        """The number of rows that were used, if that is known."""
        return self.correlation.rows_used or None

    @property
    def correlation(self) -> Correlation:
        """The correlations behind the solution, with n, the means and the deviations."""
        return self.spectrum.correlation

    @property
    def notes(self) -> tuple[Note, ...]:
        """Anything that should be known before the solution is trusted."""
        return (*self.spectrum.correlation.notes, *self._notes)

    @property
    def eigenvalues(self) -> "pd.Series[float]":
        """All p eigenvalues of the analysed matrix, largest first, numbered from 1."""
        values = self.spectrum.eigen.values
        return pd.Series(values, pd.RangeIndex(1, len(values) + 1), name="eigenvalue", copy=True)

    @property
    def loadings(self) -> pd.DataFrame:
        """The weight of each column in each variable, p x k: the pattern, if they correlate."""
        return self._by_variable(self.pattern)

    @property
    def standardised_loadings(self) -> pd.DataFrame:
        """The loadings of variables with variance 1. They differ only in a PCA of covariances."""
        return self._by_variable(self.pattern / self.spectrum.units[:, None])

    @property
    def structure(self) -> pd.DataFrame:
        """loadings @ phi: each variable's correlation (or covariance) with each column."""
        return self._by_variable(self.pattern @ self._phi)

    @property
    def phi(self) -> pd.DataFrame:
        """The correlations between the columns, k x k: the identity unless rotated obliquely."""
        return pd.DataFrame(self._phi, self._labels, self._labels)

    @property
    def rotation_matrix(self) -> pd.DataFrame:
        """T, k x k, such that the unrotated loadings @ T are these loadings."""
        return pd.DataFrame(self._transform, self._numbered(0), self._labels, copy=True)

    @property
    def communalities(self) -> "pd.Series[float]":
        """The share of each variable's variance that the solution holds. No rotation changes it."""
        held = np.sum((self._unrotated / self.spectrum.units[:, None]) ** 2, axis=1)
        return pd.Series(held, self._variables, name="communality")

    @property
    def uniquenesses(self) -> "pd.Series[float]":
        """One minus the communalities."""
        return (1 - self.communalities).rename("uniqueness")

    @property
    def complexity(self) -> "pd.Series[float]":
        """About how many columns each variable loads on: (sum l^2)^2 / sum l^4."""
        squares = self.standardised_loadings**2
        return (squares.sum(axis=1) ** 2 / (squares**2).sum(axis=1)).rename("complexity")

    @property
    def variance(self) -> pd.DataFrame:
        """For each column its `variance` (the diagonal of phi L'L), `share` and `cumulative`."""
        variance = column_variances(self.pattern, self._phi)
        share = variance / self.spectrum.total_variance
        columns = {"variance": variance, "share": share, "cumulative": np.cumsum(share)}
        return pd.DataFrame(columns, self._labels)

    def table(
        self, salient: float = SALIENT, labels: Mapping[Any, str] | None = None
    ) -> ManuscriptTable:
        """The table for a manuscript, with the loadings of `salient` or more in size marked.

        Each variable stands under the column on which it loads most, with its communality. Below
        come each column's variance and share, and any correlations between the columns. `labels`
        gives variables other names, such as `attrs["labels"]` from `read_table`.

        >>> import pcafa
        >>> table = pcafa.pca(pcafa.datasets.load("weather"), 3, rotation="varimax").table()
        >>> table.index[0], "\\\\textbf" in table.to_latex()
        ('temperature', True)
        """
        loadings = self.standardised_loadings
        below = self.variance[["variance", "share"]].T
        below.index = pd.Index(["Variance" if self.rotation else self._UNROTATED_VARIANCE, "Share"])
        how = f"after {self.rotation.name} rotation" if self.rotation else "before rotation"
        return manuscript_table(
            loadings,
            (loadings * (loadings @ self._phi).to_numpy()).sum(axis=1),
            below,
            self.phi if self._oblique else None,
            caption=f"{'Pattern' if self._oblique else 'Loadings'} of the {self._KIND}s, {how}",
            note=f"{self._title()}. {self.rotation or 'Not rotated.'} Share is the proportion of "
            "the total variance.",
            salient=salient,
            labels=labels,
        )

    def rotate(
        self,
        name: str,
        *,
        normalize: bool = True,
        starts: int = 20,
        rng: Seed = 0,
        target: Target | None = None,
        **options: float | str,
    ) -> Self:
        """A new solution with the axes turned towards simple structure.

        Orthogonal: "varimax", "quartimax", "equamax", "parsimax" and "orthomax" (`gamma`).
        Oblique: "oblimin" (`gamma`), "quartimin", "geomin" (`delta`) and "promax" (`power`, and
        `variant`: "r" for `stats::promax` and `psych::principal`, "psych" for `psych::fa`, or
        "spss"). `normalize` is Kaiser's: each variable gets an equal say. The best of `starts`
        runs is kept. A rotation always begins from the unrotated loadings, and drops any names
        and flips. "none" gives those loadings back.

        "bifactor" is orthogonal: a general factor first, and then k - 1 group factors, as
        GPArotation's `bifactorT`. "target" is oblique, and comes as near as it can to `target`, as
        `targetQ` does. That is a p x k table with NaN for each free cell, or `{factor: [items]}`,
        which leaves those cells free and aims the others at 0. Its order and names are kept, and
        a factor points the way of its first item, or against one that is written "-A1".

        >>> import pcafa
        >>> fit = pcafa.pca(pcafa.datasets.load("weather"), 4).rotate("varimax")
        >>> fit.loadings.idxmax().tolist()
        ['temperature', 'wind_speed', 'pressure', 'time_of_day']
        """
        wanted = None
        names = tuple[str, ...]()
        if name == TARGET:
            wanted, names = checked_target(
                target, self.spectrum.correlation.names, self.k, self.spectrum.units
            )
        else:
            check_rotation(name)
            if target is not None:
                raise InputError(f"'target' does not apply to {name}.", kind="option")
        if name == NONE:
            return replace(self, _transform=np.eye(self.k), _names=(), rotation=None)
        unit = np.sqrt(np.mean(self.spectrum.units[self._varying] ** 2))
        aim = None if wanted is None else wanted[self._varying] / unit
        transform, report = find_rotation(
            self._unrotated[self._varying] / unit, name, normalize, starts, rng, options, aim
        )
        if not report.converged:
            warn(
                Note("convergence", f"{report} Try a smaller k or another rotation."),
                ConvergenceWarning,
            )
        if wanted is not None:
            report = replace(report, target=tuple(map(tuple, wanted.tolist())))
            variables = self.spectrum.correlation.names
            transform *= following_first_items(target, variables, self._unrotated @ transform)
        return replace(self, _transform=transform, _names=names, rotation=report)

    def rotated_like(self, other: "Solution") -> Self:
        """By the rotation of a solution of like rows. If that had one optimum, it is the start.

        :meta private:
        """
        if (how := other.rotation) is None:
            return self
        options: dict[str, Any] = dict(how.options)
        if how.optima > 1 or how.starts == 1 or how.target is not None:
            options |= {"normalize": how.normalize, "starts": how.starts, "target": how.target}
            return self.rotate(how.name, **options)
        unit = np.sqrt(np.mean(self.spectrum.units[self._varying] ** 2))
        near = other.pattern[self._varying] / unit
        transform, report = find_rotation(
            self._unrotated[self._varying] / unit, how.name, how.normalize, 1, 0, options, near=near
        )
        return replace(self, _transform=transform, rotation=report)

    @property
    def _varying(self) -> Mask | slice:
        """A constant column has no say in a rotation."""
        constant = self.spectrum.correlation.moments.constant
        return slice(None) if constant is None else ~constant

    def flip(self, *columns: str) -> Self:
        """A new solution with these columns reversed, in loadings, phi and scores together."""
        for column in columns:
            check_choice("column", column, self._labels)
        signs = np.where(np.isin(self._labels, columns), -1.0, 1.0)
        return replace(self, _transform=self._transform * signs)

    def rename(self, names: Sequence[str]) -> Self:
        """A new solution whose k columns have these names."""
        words = () if isinstance(names, str | dict) else tuple(map(str, names))
        if not len(words) == len(set(words)) == self.k:
            raise InputError(f"Give a list of {self.k} different names, one for each column.")
        return replace(self, _names=words)

    def scores(self, rows: Rows) -> pd.DataFrame:
        """Where each row lies on each column, n x k.

        Rows are standardised with the means and deviations of the fit, and matched to it by
        column name. Unrotated principal components have their eigenvalues as variances; all other
        scores are on the scale of a variable with variance 1. Those variances are exact only for
        complete rows and Pearson correlations. After `pairwise` or `em`, a missing cell counts as
        its conditional mean; after `listwise`, its row gets NaN. A row with no values always does.
        """
        return self._apply(rows, self._score_weights(), self._labels)

    @property
    def score_weights(self) -> pd.DataFrame:
        """The coefficients that make `scores`, p x k, for use in a spreadsheet.

        Subtract `correlation.means` from a row, divide by `correlation.deviations`, multiply by
        these and add up. Divide even if the fit has `scale=False`: the weights allow for it. For
        common factors they give the regression scores. The row must have no gaps.

        >>> import pcafa
        >>> fit = pcafa.pca(rows := pcafa.datasets.load("yacht"), 2)
        >>> standard = (rows - fit.correlation.means) / fit.correlation.deviations
        >>> np.allclose(standard @ fit.score_weights, fit.scores(rows))
        True
        """
        return self._by_variable(self._score_weights())

    def reconstruct(self, rows: Rows) -> pd.DataFrame:
        """The rows as the k columns reproduce them, n x p, in the original units."""
        moments = self.spectrum.correlation.moments
        standard_loadings = self._unrotated / self.spectrum.units[:, None]
        common = self._apply(rows, self._unrotated_weights(), self._numbered(0))
        rebuilt = common.to_numpy() @ standard_loadings.T * moments.deviations + moments.means
        return pd.DataFrame(rebuilt, common.index, self._variables)

    def reconstruction_error(self, rows: Rows) -> "pd.Series[float]":
        """Each row's squared distance from its reconstruction, in the units that were analysed."""
        table = matched(rows, self.correlation.names)
        errors = [np.empty(0)]
        for _, lost in self.split(standardised(self.correlation, table)):
            errors.append(np.einsum("ij,ij->i", lost, lost))
        return pd.Series(np.concatenate(errors), table.frame.index, name="error")

    def split(self, blocks: Iterable[Array]) -> Iterator[tuple[Array, Array]]:
        """For standardised rows, the unrotated scores of variance 1, and what those leave over.

        :meta private:
        """
        weights = self._unrotated_weights()
        for standard in blocks:
            scores = standard @ weights
            yield scores, standard * self.spectrum.units - scores @ self._unrotated.T

    def simulate(self, n: int, rng: Seed = 0) -> pd.DataFrame:
        """n simulated rows from the normal model x = L f + e.

        Each variable has its own independent e, which brings its variance up to the original.
        The rows are in the original units if those are known, and standardised otherwise.
        """
        n = check_count("n", n)
        random = generator(rng)
        correlation = self.spectrum.correlation
        standard_loadings = self._unrotated / self.spectrum.units[:, None]
        rows = random.standard_normal((n, self.k)) @ standard_loadings.T
        unique = np.sqrt(np.maximum(self.uniquenesses.to_numpy(), 0))
        rows += random.standard_normal(rows.shape) * unique
        rows *= np.nan_to_num(correlation.moments.spread, nan=1.0)
        return pd.DataFrame(
            rows + np.nan_to_num(correlation.moments.means), columns=self._variables
        )

    @property
    def _kept_eigenvalues(self) -> Array:
        return self.spectrum.eigen.leading(self.k)[0][: self.k]

    @property
    def pattern(self) -> Array:  # the loadings, without their labels
        return self._unrotated @ self._transform

    @property
    def _oblique(self) -> bool:
        return self.rotation is not None and self.rotation.oblique

    @property
    def _phi(self) -> Array:
        return factor_correlations(self._transform) if self._oblique else np.eye(self.k)

    @property
    def _variables(self) -> "pd.Index[str]":
        return self.spectrum.correlation.index.view()

    @property
    def _labels(self) -> list[str]:
        return list(self._names) or self._numbered(self.rotation is not None)

    def _numbered(self, rotated: int) -> list[str]:
        return [f"{self._PREFIXES[rotated]}{j + 1}" for j in range(self.k)]

    def _by_variable(self, values: Array) -> pd.DataFrame:
        return pd.DataFrame(values, self._variables, self._labels)

    def _unrotated_weights(self) -> Array:
        """The p x k weights that turn standardised rows into unrotated scores of variance 1."""
        return np.asarray(self.spectrum.units[:, None] * (self._unrotated / self._kept_eigenvalues))

    def _score_weights(self) -> Array:
        weights = component_weights(self.spectrum.correlation, self._unrotated_weights())
        return np.asarray(weights @ np.linalg.inv(self._transform).T)

    def _apply(self, rows: Rows, weights: Array, labels: Sequence[str | int]) -> pd.DataFrame:
        correlation = self.spectrum.correlation
        if is_sparse(rows):
            require_units(correlation)
            sums = sparse_sums(
                rows, correlation.moments.means, correlation.moments.deviations, weights
            )
            return pd.DataFrame(sums, columns=list(labels))
        table = matched(rows, correlation.index)
        scores = weighted_sums(correlation, table, weights)
        return pd.DataFrame(scores, table.frame.index, list(labels), copy=False)

    def refit(self, spectrum: Spectrum) -> "Solution":
        # The same kind of solution, unrotated, for other data.
        raise NotImplementedError

    def _title(self) -> str:
        raise NotImplementedError

    def _remarks(self) -> list[str]:
        raise NotImplementedError

    def _display(self) -> Display:
        tables = [pd.concat([self.loadings, self.communalities], axis=1), self.variance.T]
        remarks = self._remarks()
        if self.rotation:
            remarks.append(str(self.rotation))
        if self._oblique:
            tables.append(self.phi.rename_axis(columns="phi"))
            remarks.append("The loadings are the pattern; phi holds the columns' correlations.")
        return Display(self._title(), tables, [" ".join(remarks), *self.notes])
