"""Under a true model each test rejects one time in twenty, and each interval covers."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pcafa
from tests.helpers import assert_size, punch_holes, simulated

TRIALS = 200
NAMES = [f"q{j + 1}" for j in range(9)]
MODEL = {f"f{j}": NAMES[j::3] for j in range(3)}
EQUAL = "f0 =~ a*q1 + a*q4 + a*q7; f1 =~ b*q2 + b*q5 + q8; f2 =~ q3 + q6 + q9"
LOADING, PHI = 0.7, 0.4


def normal(rng, n=500):
    return simulated(rng, n, 9, 3, LOADING, PHI)


def heavy_tailed(rng, n=1000):
    """Some people's answers are all twice as wide as others'. The correlations stay the same."""
    return normal(rng, n) * rng.choice([0.7, 1.9], (n, 1), p=[0.8, 0.2])


def skewed(rng, n=1000):
    def draw(columns):
        return (rng.chisquare(3, (n, columns)) - 3) / 6**0.5

    factors = PHI**0.5 * draw(1) + (1 - PHI) ** 0.5 * draw(3)
    rows = LOADING * np.tile(factors, 3) + (1 - LOADING**2) ** 0.5 * draw(9)
    return pd.DataFrame(rows, columns=NAMES)


def skipped_by_some(rng):
    rows = normal(rng)
    return rows.assign(q9=rows.q9.where(rows.q3 < 0.3), q8=rows.q8.where(rows.q2 > -0.5))


def ratings(rng, cuts=(-0.3, 0.5, 1.2), n=500):
    return normal(rng, n).apply(lambda column: np.searchsorted(cuts, column))


def binary(rng):
    return ratings(rng, [0.5], 800)


def holed(make):
    return lambda rng: punch_holes(make(rng), 0.1, rng)


CONDITIONS = {
    "ml": (normal, "ml", None),
    "ml with gaps": (skipped_by_some, "ml", "em"),
    "mlr, heavy tails": (heavy_tailed, "mlr", None),
    "mlr, skewed": (skewed, "mlr", None),
    "mlr with gaps": (
        lambda rng: heavy_tailed(rng).pipe(lambda x: x.assign(q1=x.q1[300:])),
        "mlr",
        "em",
    ),
    "wlsmv": (ratings, "wlsmv", None),
    "wlsmv, binary": (binary, "wlsmv", None),
    "wlsmv with gaps": (holed(ratings), "wlsmv", "pairwise"),
}


@pytest.mark.slow
@pytest.mark.parametrize("condition", CONDITIONS)
def test_sizes_and_coverage(condition):
    (make, estimator, missing), rng, found = CONDITIONS[condition], np.random.default_rng(0), []
    for _ in range(TRIALS):
        rows = make(rng)
        fit, equal = (
            pcafa.cfa(rows, m, estimator=estimator, missing=missing) for m in (MODEL, EQUAL)
        )
        table = fit.parameters.set_index(["lhs", "rhs"])
        z = [
            (table.standardised["f2", "q9"] - LOADING) / table.standardised_error["f2", "q9"],
            (table.estimate["f0", "f1"] - PHI) / table.standard_error["f0", "f1"],
        ]
        change = fit.modification_indices.set_index(["lhs", "rhs"]).pvalue["f0", "q2"]
        tests = [fit.fit_statistics.pvalue, equal.compare(fit).pvalue, change]
        found.append([*tests, *2 * stats.norm.sf(np.abs(z))])
    for pvalues in np.transpose(found):
        assert_size(pvalues, tests=5 * len(CONDITIONS))


def test_heavy_tails_do_break_the_plain_test():
    rng = np.random.default_rng(0)
    found = [pcafa.cfa(heavy_tailed(rng), MODEL).fit_statistics.pvalue for _ in range(40)]
    assert np.mean(np.less(found, 0.05)) > 0.5


@pytest.mark.filterwarnings("ignore::pcafa.HeywoodWarning")
@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_wrong_model_is_rejected(condition):
    make, estimator, missing = CONDITIONS[condition]
    wrong = MODEL | {"f0": ["q1", "q4", "q8"], "f1": ["q2", "q5", "q7"]}
    fit = pcafa.cfa(make(np.random.default_rng(0)), wrong, estimator=estimator, missing=missing)
    assert fit.fit_statistics.pvalue < 1e-4


@pytest.mark.slow
def test_the_size_holds_with_few_rows_for_many_items():
    rng, model = (
        np.random.default_rng(0),
        {f"f{j}": [f"q{i + 1}" for i in range(j, 24, 4)] for j in range(4)},
    )
    found = [
        pcafa.cfa(simulated(rng, 100, 24, 4, phi=0.3), model).fit_statistics for _ in range(TRIALS)
    ]
    assert_size(each.pvalue_corrected for each in found)
    assert np.mean([each.pvalue < 0.05 for each in found]) > 0.25


# The scaled test needs many rows: with 600 in each of these groups it rejects 10% of true models.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "n", "estimator"), [(normal, 600, "ml"), (heavy_tailed, 2000, "mlr")]
)
def test_invariance_holds_its_size_when_only_the_factors_differ(make, n, estimator):
    rng, found = np.random.default_rng(0), []
    for _ in range(TRIALS):
        rows, is_later = make(rng, 2 * n), np.arange(2 * n) >= n
        rows += LOADING * np.outer(is_later, np.tile([0.5, 0, -0.3], 3))
        result = pcafa.invariance(rows, MODEL, is_later, estimator=estimator)
        one = result.constraints.set_index("constraint").pvalue["q1 ~1"]
        found.append([result.table.pvalue["configural"], *result.table.delta_pvalue[1:], one])
    for pvalues in np.transpose(found):
        assert_size(pvalues, tests=10)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::pcafa.HeywoodWarning")
@pytest.mark.parametrize("make", [ratings, binary, holed(ratings)])
def test_exploratory_fits_of_polychorics(make):
    rng, options = np.random.default_rng(0), {"correlation": "polychoric", "missing": "pairwise"}
    assert_size(pcafa.fa(make(rng), 3, **options).fit_statistics.pvalue for _ in range(TRIALS))
    assert pcafa.fa(make(rng), 2, **options).fit_statistics.pvalue < 1e-4


@pytest.mark.slow
@pytest.mark.parametrize("make", [normal, heavy_tailed, skewed])
def test_the_interval_for_alpha_covers(make):
    rng, true = np.random.default_rng(0), 3 * LOADING**2 / (1 + 2 * LOADING**2)
    found = [pcafa.reliability(make(rng, 300)[MODEL["f0"]]) for _ in range(1000)]
    assert_size(float(each.alpha_low < true < each.alpha_high) for each in found)
