import warnings

import numpy as np
import pandas as pd
import pytest

import pcafa
from tests.helpers import assert_close
from tests.references import MODELS, STORED, fitted, missing, table


def each(kind):
    def name(case):
        return "-".join(value for value in case.values() if isinstance(value, str))

    return pytest.mark.parametrize("case", STORED[kind], ids=name)


def fit_of(case, model="model"):
    # One stored fit has a negative variance, in lavaan too.
    with warnings.catch_warnings(action="ignore", category=pcafa.HeywoodWarning):
        return fitted(case["table"], case[model], case["estimator"])


def by_name(rows, names):
    """Our rows in lavaan's order. It may write a covariance the other way round."""
    rows = rows.set_axis((rows.lhs + " " + rows.op + " " + rows.rhs).str.strip())
    return rows.loc[[n if n in rows.index else " ".join(n.split()[::-1]) for n in names]]


def turns(fit, case):
    """-1 for each factor that lavaan points the other way: it makes the first loading positive."""
    theirs = pd.Series(case["parameters"]["est"], case["parameters"]["name"])
    signs = {}
    for row in fit.parameters.query("op == '=~'").drop_duplicates("lhs").itertuples():
        same = row.estimate * theirs[f"{row.lhs} =~ {row.rhs}"]
        signs[row.lhs] = np.sign(same) * signs.get(row.rhs, 1)
    return signs


def signs_of(rows, signs):
    return np.array([signs.get(row.lhs, 1) * signs.get(row.rhs, 1) for row in rows.itertuples()])


def assert_same_fit(ours, theirs):
    assert ours["df"] == theirs["df"]
    assert_close(ours["chi_square"], theirs["chi_square"], 0, 1e-4)
    for name in {"cfi", "tli", "rmsea", "rmsea_low", "rmsea_high", "srmr"} & set(ours.index):
        assert_close(ours[name], theirs[name], 1e-5)
    for name in [name for name in theirs if "robust" in name and name in ours.index]:
        assert_close(ours[name], theirs[name], 1e-5)
    for name in {"aic", "bic"} & set(theirs):
        assert_close(ours[name], theirs[name], 0.01)


@each("fits")
def test_estimates_errors_and_fit(case):
    fit, theirs = fit_of(case), case["parameters"]
    ours = by_name(fit.parameters, theirs["name"])
    if case["model"] == "three_crossed":  # a residual with a negative variance has no correlation
        place = theirs["name"].index("addition ~~ counting")
        assert ours.standardised.isna().to_numpy().nonzero()[0].tolist() == [place]
        ours = ours.fillna(
            {"standardised": theirs["std"][place], "standardised_error": theirs["std_se"][place]}
        )
    signs = signs_of(ours, turns(fit, case))
    assert fit.converged
    assert ours.free.sum() == fit.parameters.free.sum()
    assert_close(ours.estimate * signs, theirs["est"], 1e-4)
    assert_close(ours.standardised * signs, theirs["std"], 1e-4)
    free = ours.free & (np.array(theirs["se"]) > 0)  # it has none for ordinal residual variances
    assert_close(ours.standard_error[free], np.array(theirs["se"])[free], 0, 1e-3)
    assert_close(ours.standardised_error, theirs["std_se"], 1e-7, 1e-3)
    assert_same_fit(fit.fit_statistics.table, case["fit"])
    assert_close(fit.fit_statistics.pvalue, case["fit"]["pvalue"], 1e-5)
    if case["omega"]:
        assert_close(fit.omega, case["omega"], 1e-5)


@each("fits")
def test_modification_indices_and_scores(case):
    fit, rows = fit_of(case), table(case["table"]).head(8)
    signs = turns(fit, case)
    # For the improper fit, lavaan's best change is to rescale a factor, which can change nothing.
    if case["model"] != "three_crossed":
        ours = by_name(fit.modification_indices, case["changes"]["name"])
        # Under wlsmv, lavaan's changes are smaller by (n - 1) / n.
        shrunk = 1 - (case["estimator"] == "wlsmv") / fit.n
        assert_close(fit.modification_indices.mi[:5] * shrunk, case["changes"]["mi"], 0, 1e-4)
        assert_close(ours.epc * signs_of(ours, signs) * shrunk, case["changes"]["epc"], 1e-4)
    for method, theirs in (("regression", case["scores"]), ("bartlett", case["bartlett"])):
        if theirs:
            scores = fit.scores(rows, method)
            assert_close(scores * [signs[factor] for factor in scores], theirs, 2e-3)


@each("nested")
def test_nested_models(case):
    simple, full = fit_of(case, "simple"), fit_of(case, "full")
    for found in (simple.compare(full), full.compare(simple)):
        assert found.df == case["df"]
        assert_close(found.chi_square, case["chi_square"], 0, 1e-4)


@each("invariance")
def test_invariance(case):
    name, estimator = case["table"], case["estimator"]
    options = {"estimator": estimator, "missing": missing(name, estimator)}
    found = pcafa.invariance(table(name), MODELS[case["model"]], "school", std_lv=True, **options)
    for (_, ours), theirs in zip(found.table.iterrows(), case["fits"], strict=True):
        assert_same_fit(ours, theirs)
    assert_close(found.table.delta_chi_square[1:], case["changes"], 0, 1e-4)
    scalar = found.parameters("scalar")
    means = scalar[(scalar.group == found.sizes.index[1]) & (scalar.op == "~1")]
    assert_close(means.estimate.tail(len(case["means"])), case["means"], 1e-4)
    assert_close(means.standard_error.tail(len(case["means"])), case["mean_errors"], 0, 1e-3)
    if case["scores"]:
        costs = found.constraints.query("level == 'scalar'").chi_square
        assert_close(costs, sorted(case["scores"], reverse=True), 1e-3)


@each("exploratory")
@pytest.mark.parametrize("method", ["minres", "ml", "paf"])
def test_exploratory_fits_of_polychorics(case, method):
    options = {"correlation": "polychoric", "missing": "pairwise", "method": method}
    fit = pcafa.fa(table(case["table"]), case["k"], **options)
    ours, least = fit.fit_statistics.table, pcafa.fa(fit.correlation, fit.k)
    if case["table"] == "ratings_gaps":  # three factors for four: lavaan stops at a lesser optimum
        assert least.objective * (fit.correlation.rows_used - 1) < case["fit"]["unscaled"] - 0.2
        assert_close(ours["chi_square"], least.fit_statistics.chi_square)
    else:
        assert_same_fit(ours if method == "minres" else ours.drop("srmr"), case["fit"])
