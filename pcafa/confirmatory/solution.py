"""Confirmatory factor analysis: the function, and its result."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from pcafa.confirmatory import output, samples, scaling, scoring, testing
from pcafa.confirmatory.comparison import Comparison, check_same_data, nested_test
from pcafa.confirmatory.estimation import Estimates, estimate
from pcafa.confirmatory.modification import modification_indices
from pcafa.confirmatory.problems import problems
from pcafa.confirmatory.syntax import COVARIES, MEASURES, Model, check_order
from pcafa.confirmatory.table import ParameterTable, parameter_table
from pcafa.confirmatory.testing import ConfirmatoryFit
from pcafa.numerics import Array
from pcafa.samples.correlation import Correlation
from pcafa.samples.table import Rows, as_frame, chosen
from pcafa.support.checks import check_choice, check_flag
from pcafa.support.errors import InputError
from pcafa.support.manuscript import SALIENT, ManuscriptTable, manuscript_table
from pcafa.support.messages import Note, Option, quoted
from pcafa.support.result import Display, p_value
from pcafa.support.structure import Structure

COMPARED = ["chi_square", "df", "cfi", "rmsea", "cfi_robust", "rmsea_robust", "srmr", "aic", "bic"]


@dataclass(frozen=True, repr=False, eq=False)
class Confirmatory(Structure):
    """The result of `cfa`. If it has not `converged`, it has no standard errors and no test.

    Each factor points the way of its first item, unless a constraint decides its sign.
    """

    estimator: str
    correlation: Correlation
    notes: tuple[Note, ...]
    estimates: Estimates

    @property
    def converged(self) -> bool:
        return self.estimates.converged

    @property
    def n(self) -> int:
        """The number of rows that were used."""
        return self.estimates.n

    @property
    def scaling(self) -> str:
        """A sentence that says what was fixed to give the factors their units."""
        return scaling.description(self._table.rows, self._table.factors)

    @property
    def loadings(self) -> pd.DataFrame:
        """Standardised, items by factors, with 0 where the model has none."""
        return self._block(self._figures.standardised, self._table.items, self._table.first_order)

    @property
    def standard_errors(self) -> pd.DataFrame:
        """Those of the standardised `loadings`, by the delta method."""
        errors = self._figures.standardised_error
        return self._block(errors, self._table.items, self._table.first_order)

    @property
    def higher_loadings(self) -> pd.DataFrame:
        """The standardised loadings of factors on second-order factors. Empty if there are none."""
        rows = [row for row in self._table.rows if row.op == MEASURES]
        rows = [row for row in rows if row.rhs in self._table.factors]
        lower, higher = ([*dict.fromkeys(row[side] for row in rows)] for side in (2, 0))
        return self._block(self._figures.standardised, lower, higher)

    @property
    def phi(self) -> pd.DataFrame:
        """The correlations between the factors of `loadings`, stated or implied."""
        factors = self._table.first_order
        places = self._places(factors)
        covariance = self.estimates.point.parts[0].implied.all_covariances[np.ix_(places, places)]
        spread = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), np.nan))
        return pd.DataFrame(covariance / np.outer(spread, spread), factors, factors)

    @property
    def uniquenesses(self) -> "pd.Series[float]":
        """The share of each item's variance that is its own."""
        implied = self.estimates.point.parts[0].implied
        shares = implied.own.diagonal()[: implied.p] / implied.covariance.diagonal()
        return pd.Series(shares, self._table.items, name="uniqueness")

    @property
    def communalities(self) -> "pd.Series[float]":
        """One minus the uniquenesses: each item's R squared."""
        return (1 - self.uniquenesses).rename("communality")

    @property
    def omega(self) -> "pd.Series[float]":
        """For each factor, its share of the variance of the sum of its items, as the model has it.

        An item with a negative loading is reversed. Correlated residuals add to that variance.
        Under wlsmv it is the sum of the answers, and not of the hidden responses (Green and Yang,
        2009). R: `semTools::compRelSEM(fit, obs.var = FALSE)`, for items of one sign.
        """
        from pcafa.confirmatory import composite  # SciPy is slow to import

        self._require_converged("omega")
        factors = self._table.first_order
        shares = [composite.omega(self.estimates.point.parts[0], j) for j in self._places(factors)]
        return pd.Series(shares, factors, name="omega")

    @property
    def parameters(self) -> pd.DataFrame:
        """A row for each parameter, named by `lhs`, `op` and `rhs` as in the model's text.

        `estimate` is in the items' units, with its `standard_error`, `z`, `pvalue` and 95%
        interval, `low` to `high`. `standardised` is lavaan's std.all, with `standardised_error`.
        The `op` of an intercept is "~1", and that of a threshold "|".
        """
        return output.parameters(self.estimates)

    @property
    def residuals(self) -> pd.DataFrame:
        """The covariances less those of the model, in units of the items' deviations, p x p."""
        items = pd.Index(self._table.items)
        return pd.DataFrame(testing.residuals(self.estimates.point.parts[0]), items, items)

    @cached_property
    def fit_statistics(self) -> ConfirmatoryFit:
        """Chi-square, RMSEA with its interval, CFI, TLI, SRMR, AIC and BIC."""
        return testing.confirmatory_fit(self.estimates)

    @cached_property
    def modification_indices(self) -> pd.DataFrame:
        """A row for each fixed parameter that could be freed, the most promising first.

        `mi` is about how far the unscaled chi-square would fall, and `epc` how far the parameter
        would move, as in lavaan. `pvalue` is that of the score test which suits the estimator. It
        holds for a parameter that was named in advance, and not for the best of many.
        """
        self._require_converged("modification indices")
        return modification_indices(self.estimates)

    def table(
        self, salient: float = SALIENT, labels: Mapping[Any, str] | None = None
    ) -> ManuscriptTable:
        """The standardised loadings and the factors' correlations, as `Solution.table` has them."""
        return manuscript_table(
            self.loadings.where(self.loadings != 0),
            self.communalities,
            self.higher_loadings.T.reindex(columns=self.loadings.columns).rename(
                lambda name: f"Loading on {name}"
            ),
            self.phi,
            caption="Standardised loadings of the confirmatory model",
            note=f"{self._title}. A blank is fixed at zero.",
            salient=salient,
            labels=labels,
        )

    @property
    def _title(self) -> str:
        how = samples.ESTIMATORS[self.estimator].title
        return f"Confirmatory model ({how}) of {len(self._table.items)} items, n = {self.n:,}"

    def compare(self, other: "Confirmatory") -> Comparison:
        """This fit beside another of the same data, with a test if one model contains the other."""
        if not isinstance(other, Confirmatory) or other.estimator != self.estimator:
            raise InputError(f"compare takes another result of cfa, by {self.estimator} too.")
        check_same_data(self.estimates, other.estimates)
        if self.estimates.samples[0].has_means != other.estimates.samples[0].has_means:
            raise InputError("Fit both models with the same ", Option("missing"), ".")
        fits = [fit.fit_statistics.table[COMPARED] for fit in (self, other)]
        table = pd.DataFrame(fits, ["this", "other"]).astype({"df": int})
        test = nested_test(self.estimates, other.estimates)
        df = abs(self.estimates.df - other.estimates.df)
        return Comparison(table, test.value, df, test.pvalue, test.notes)

    def scores(self, rows: Rows, method: str = "regression") -> pd.DataFrame:
        """Estimates of each row's factors, as lavaan's `lavPredict` gives them.

        "regression" scores are the most probable values, and are shrunk. "bartlett" scores are
        unbiased, and exist only for factors that have items. Under wlsmv there is only the first
        kind, which then comes from the thresholds and takes no account of correlated residuals.
        A row with gaps is scored from the answers that it has, or gets NaN after `listwise`.
        """
        check_choice("method", method, ("regression", "bartlett"))
        self._require_converged("scores")
        if not self.correlation.has_units:
            raise InputError(
                "This fit came from a correlation matrix alone, so it cannot score rows. "
                "Fit the rows, or give Correlation their means= and deviations=."
            )
        is_ordinal = self.correlation.estimator.is_ordinal
        if is_ordinal and isinstance(rows, pd.DataFrame):
            rows = samples.numbered(rows)
        sample = self.correlation.sample.of_new(rows, self._table.items)
        table = sample.table
        if (gaps := table.count_missing()) and sample.missing is None:
            raise samples.missing_error(gaps, samples.ESTIMATORS[self.estimator])
        values = np.where(sample.is_used[:, None], table.values(), np.nan)
        factors = self._table.first_order if method == "bartlett" else list(self._table.factors)
        found = self._modal(values, method) if is_ordinal else self._linear(values, method)
        return pd.DataFrame(found, table.frame.index, factors)

    def _linear(self, values: Array, method: str) -> Array:
        group, implied = self.estimates.point.parts[0][:2]
        centred = values - (implied.mean if group.sample.has_means else group.sample.mean)
        unbiased = self._places(self._table.first_order) if method == "bartlett" else None
        return scoring.linear_scores(implied, centred, unbiased)

    def _modal(self, values: Array, method: str) -> Array:
        from pcafa.confirmatory.numerics.ratings import Ordinal  # SciPy is slow to import

        group, implied = self.estimates.point.parts[0][:2]
        sample = group.sample
        assert isinstance(sample, Ordinal)
        if method == "bartlett":
            raise InputError(
                "Ordinal items have no Bartlett scores: extreme rows would be infinite."
            )
        if exact := chosen(self._table.items, self.uniquenesses.to_numpy() <= 0):
            raise InputError(
                f"Scores need a residual variance above 0, and {quoted(exact)} has none."
            )
        ends = scoring.intervals(values, sample.rows, sample.thresholds, self._table.items)
        return scoring.modal_scores(implied, *ends)

    def _require_converged(self, what: str) -> None:
        if not self.converged:
            raise InputError(f"The fit did not converge, so it has no {what}.", kind="convergence")

    @property
    def _table(self) -> ParameterTable:
        return self.estimates.tables[0]

    @cached_property
    def _figures(self) -> output.Figures:
        return output.figures(self.estimates)

    def _places(self, names: Sequence[Hashable]) -> list[int]:
        variables = self._table.variables
        return [variables.index(name) for name in names]

    def _block(
        self, values: Array, lower: Sequence[Hashable], higher: Sequence[Hashable]
    ) -> pd.DataFrame:
        group = self.estimates.groups[0]
        loadings = group.cells[group.cells.is_loading]
        matrix = np.zeros((group.size, group.size))
        matrix[loadings.row, loadings.column] = values[group.cells.is_loading]
        block = matrix[np.ix_(self._places(lower), self._places(higher))]
        return pd.DataFrame(block, list(lower), list(higher))

    def _display(self) -> Display:
        table = self.parameters
        statistics = self.fit_statistics
        is_link = (table["op"] == MEASURES) | (
            (table["op"] == COVARIES) & (table["lhs"] != table["rhs"])
        )
        table = table[is_link & (table["free"] | (table["estimate"] != 0))]
        shown = table[["estimate", "standard_error", "standardised", "standardised_error"]]
        shown = shown.set_axis([" ".join(map(str, row)) for row in table.to_numpy()[:, :3]])
        shown.columns = pd.Index(["estimate", "SE", "standardised", "standardised SE"])
        tables = [shown.iloc[start : start + 60] for start in range(0, len(shown), 60)]
        remarks = [self.scaling]
        if not isnan(statistics.pvalue):
            if isnan(statistics.cfi_robust):
                indices = f"CFI {statistics.cfi:.3f}, RMSEA {statistics.rmsea:.3f}"
            else:
                indices = (
                    f"Robust CFI {statistics.cfi_robust:.3f}, "
                    f"robust RMSEA {statistics.rmsea_robust:.3f}"
                )
            remarks.append(
                f"Chi-square {statistics.chi_square:z,.2f} on {statistics.df} df, "
                f"{p_value(statistics.pvalue)}. {indices}, SRMR {statistics.srmr:.3f}."
            )
        return Display(self._title, tables, [*remarks, *self.notes, *statistics.notes])


def cfa(
    data: Rows | Correlation,
    model: Model,
    *,
    estimator: str = "ml",
    missing: str | None = None,
    orthogonal: bool = False,
    std_lv: bool = False,
) -> Confirmatory:
    """Fit and test a model that says in advance which items measure which factors.

    `model` is `{factor: [items]}`, or text in lavaan's syntax, a statement on each line:

    - `f =~ a + b + c`: the factor f is measured by these items, or by these other factors.
    - `a ~~ b`: two residuals, or two factors, covary. `a ~~ a` is a variance.
    - `0.5*b` fixes a parameter, `NA*b` frees it, `start(0.5)*b` begins its search there, and
      parameters with one label, as in `s*a + s*b`, are equal.

    A name may have spaces and accents. One that holds an operator goes in backticks. The text may
    still be inside R's `model <- '...'`. Other columns of `data` are ignored.

    A text means what it means to lavaan, where a factor's first loading is 1 unless `NA*` frees it.
    If nothing is fixed or shared in the factors' units, a variance of 1 gives the same fit, and is
    used instead. A factor also has no such marker if the text fixes its variance and none of its
    loadings, and one that is left without a scale gets a variance of 1. `std_lv=True` fixes every
    factor's variance, or residual variance, at 1, so that `1*a` is then a constraint.
    The factors correlate unless `orthogonal`, as a bifactor model needs.

    `estimator` is "ml", for normal data or a `Correlation`; "mlr", with the same estimates, and
    errors and a test that allow for other distributions; or "wlsmv", for ordered categories.
    `missing` is "listwise", "em" for full-information ml and mlr, or "pairwise" for wlsmv.
    R: `lavaan::cfa(model, data)`.

    >>> from pcafa import datasets
    >>> model = '''visual =~ perception + cubes + lozenges
    ...            verbal =~ paragraphs + sentences + words
    ...            speed =~ addition + counting + capitals'''
    >>> statistics = cfa(datasets.load("pupils"), model).fit_statistics
    >>> round(statistics.chi_square, 2), statistics.df
    (85.31, 24)
    """
    estimator = estimator.lower() if isinstance(estimator, str) else estimator  # as lavaan's "MLR"
    check_order("cfa(data, model)", data, model)
    if isinstance(data, Correlation):
        data, missing = _as_given(data, estimator, missing)
    how = samples.checked_estimator(estimator, missing)
    with_means = missing == "em"
    source = data if isinstance(data, Correlation) else as_frame(data)
    columns = source.names if isinstance(source, Correlation) else source.columns.tolist()
    table = parameter_table(
        model,
        columns,
        orthogonal=check_flag("orthogonal", orthogonal),
        std_lv=check_flag("std_lv", std_lv),
        with_means=with_means,
    )
    if how.correlation == "polychoric":
        samples.check_for_ordinal_items(table)
    if isinstance(source, Correlation):
        correlation, sample = samples.of_matrix(source, table.items)
    else:
        frame = source if columns == list(table.items) else source[list(table.items)]
        correlation, sample = samples.of_rows(frame, how, missing, with_means)
    fit = estimate([table], [sample], how.is_robust)
    notes = [note for note in correlation.notes if note.kind != "repair"]
    return Confirmatory(estimator, correlation, (*notes, *problems(fit)), fit)


def _as_given(
    given: Correlation, estimator: str, missing: str | None
) -> tuple[pd.DataFrame | Correlation, str | None]:
    """A Correlation stands for its rows, if it kept them and was made as the estimator would."""
    how = samples.checked_estimator(estimator, missing)
    if given.sample.is_weighted:
        raise InputError("A confirmatory model takes no ", Option("weights", bare=True), ".")
    if missing not in (None, given.missing):
        raise InputError(
            Option("missing"), " applies to rows, and this is already a Correlation.", kind="option"
        )
    if not given.is_plain and given.method == how.correlation:
        if not given.has_gaps or given.missing == how.for_gaps:
            return pd.DataFrame(given.sample.rows, columns=list(given.names)), given.missing
    elif given.is_plain and not how.is_robust:
        return given, None
    title = given.estimator.title
    if given.sample.is_pairwise:
        title = f"pairwise {title}"
    raise InputError(
        f"{estimator} needs the rows, and not these {title}. Pass the rows, and choose with ",
        Option("estimator"),
        " and ",
        Option("missing"),
        ".",
        kind="option",
    )
