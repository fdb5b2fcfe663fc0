import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_breast_cancer

import pcafa
from pcafa.numerics.held_out import left_out_distances
from tests.helpers import assert_close, low_rank


@pytest.mark.slow
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(("n", "p", "k"), [(30, 6, 2), (200, 15, 3), (40, 250, 2)])
def test_the_limits_hold_their_rate(n, p, k, scale):
    rng, rates = np.random.default_rng(0), []
    for seed in range(60):
        draw = low_rank(rng, p, k)
        fit = pcafa.pca(rows := draw(n), k, scale=scale)
        both = (pcafa.outliers(fit, each, rate=0.05, rng=seed) for each in (rows, draw(300)))
        rates.append([found.table[["beyond_t2", "beyond_q"]].mean() for found in both])
    # Three standard errors of 60 fits. For new rows of a wide table, Q errs towards silence.
    rates = np.mean(rates, axis=0)
    assert rates.max() < 0.07
    assert rates.min() > (0.025 if p > n else 0.033)


def test_the_limits_of_a_typed_matrix_are_those_of_beta_and_f():
    rows = np.random.default_rng(0).normal(size=(60, 3))
    typed = pcafa.Correlation.from_covariance(np.cov(rows.T), 60, means=rows.mean(axis=0))
    fit = pcafa.pca(typed, scale=False)
    fitted, new = (pcafa.outliers(fit, rows, new=new, rate=0.02) for new in (None, True))
    assert new.notes[0].kind == "normal"
    assert_close(fitted.t2_limit, 59**2 / 60 * stats.beta.ppf(0.98, 1.5, 28))
    assert_close(stats.f.sf(new.t2_limit * 60 * 57 / (3 * 59 * 61), 3, 57), 0.02, 0.01)
    assert np.isnan(new.q_limit)
    assert "nan" not in repr(new)
    assert not new.table["beyond_q"].any()


def test_each_kind_of_odd_row_is_found_with_its_cause():
    rows = low_rank(np.random.default_rng(0), 30, 2, noise=0.3)(200)
    fit = pcafa.pca(rows, 2, rotation="oblimin")
    odd = np.array([fit.reconstruct(rows).iloc[0] * 12, rows[1] + 5 * (np.arange(30) == 4)])
    found = pcafa.outliers(fit, odd)
    assert found.new
    assert found.table[["beyond_t2", "beyond_q"]].to_numpy().tolist() == [[1, 0], [0, 1]]
    assert found.contributions(odd).iloc[1].idxmax() == "x5"
    assert_close(found.table["q"], fit.reconstruction_error(odd))
    for statistic in ("t2", "q"):
        assert_close(found.contributions(odd, statistic).sum(axis=1), found.table[statistic])
    assert "2 of 2 new rows" in repr(found)


def test_rows_with_gaps_are_known_as_the_fitted_ones():
    items = pcafa.datasets.load("questionnaire").iloc[:400, :8]
    for missing in ("listwise", "pairwise", "em"):
        assert not pcafa.outliers(pcafa.pca(items, 2, missing=missing), items).new


def test_limits_that_are_not_known_are_withheld():
    rows = pcafa.datasets.load("yacht")
    found = pcafa.outliers(pcafa.pca(rows, 2, correlation="spearman"), rows)
    assert np.isnan(found.t2_limit)
    assert found.notes[0].kind == "withheld"
    with pytest.raises(pcafa.InputError, match="principal components"):
        pcafa.outliers(pcafa.fa(rows, 2, method="principal"), rows)


def shares(found):
    return found.table[["beyond_t2", "beyond_q"]].mean().to_numpy()


def real_rows(name):
    if name == "cancer":
        return load_breast_cancer().data
    if name == "spectra":  # fitted on fewer rows than columns
        return pcafa.datasets.load("meat_spectra").drop_duplicates().iloc[:, :100].to_numpy()
    return pcafa.datasets.load("questionnaire").iloc[:, :25].dropna().to_numpy(dtype=float)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "n", "rate"),
    [
        ("cancer", 284, 0.05),
        ("cancer", 284, 0.01),
        ("items", 600, 0.05),
        ("items", 600, 0.01),
        ("spectra", 60, 0.05),
    ],
)
def test_the_limits_hold_on_held_out_rows_of_real_tables(name, n, rate):
    rows, rng, found = real_rows(name), np.random.default_rng(0), []
    for _ in range(30):
        fitted, new = np.split(rng.permutation(rows), [n])
        found.append(shares(pcafa.outliers(pcafa.pca(fitted, 5), new, rate=rate)))
    assert_close(np.mean(found, axis=0), [rate, rate], rate / 2)


@pytest.mark.parametrize("missing", ["pairwise", "em"])
@pytest.mark.parametrize("gaps_in_new", [0, 0.25])
def test_the_limits_hold_whether_or_not_new_rows_have_the_fits_gaps(missing, gaps_in_new):
    rng = np.random.default_rng(0)
    fitted, new = np.split(rng.permutation(real_rows("items")), 2)
    fitted[rng.random(fitted.shape) < 0.25] = np.nan
    new[rng.random(new.shape) < gaps_in_new] = np.nan
    found = pcafa.outliers(pcafa.pca(fitted, 5, missing=missing), new, rate=0.1)
    assert_close(shares(found), [0.1, 0.1], 0.035)


def test_under_weights_the_rate_is_that_of_the_population():
    rng = np.random.default_rng(0)
    draw = low_rank(rng, 10, 2)
    sample = np.vstack([draw(1_000), 2 * draw(1_000)])  # the wide kind is a tenth of the population
    fit = pcafa.pca(sample, 2, weights=np.repeat([9, 1], 1_000))
    population = np.vstack([draw(9_000), 2 * draw(1_000)])
    assert_close(shares(pcafa.outliers(fit, population, rate=0.05)), [0.05, 0.05], 0.015)


@pytest.mark.parametrize("in_chunks", [False, True])
def test_a_long_table_is_sampled_from_end_to_end(in_chunks):
    rng = np.random.default_rng(0)
    rows = low_rank(rng, 6, 2)(50_000) * np.linspace(1, 4, 50_000)[:, None]
    fit = pcafa.pca(iter(np.split(rows, 20)) if in_chunks else rows, 2)
    assert len(fit.correlation.sample.rows) == 10_000
    assert_close(shares(pcafa.outliers(fit, rows)), [0.01, 0.01], 0.003)


def test_changing_the_table_afterwards_leaves_the_limits_alone():
    rows = low_rank(np.random.default_rng(0), 6, 2)(300)
    fit = pcafa.pca(rows, 2)
    before = pcafa.outliers(fit, rows[:5]).q_limit
    rows *= 10
    assert pcafa.outliers(fit, rows[:5]).q_limit == before


@pytest.mark.parametrize(
    ("n", "p", "gross"), [(20, 300, 1), (64, 300, 3), (30, 8, 1), (150, 15, 4), (400, 15, 20)]
)
def test_gross_rows_of_the_fit_are_found_though_they_outnumber_the_rate(n, p, gross):
    rng, caught = np.random.default_rng(0), []
    for _ in range(20):
        rows = low_rank(rng, p, 3)(n)
        rows[:gross] += 8 * rng.normal(size=(gross, p))
        table = pcafa.outliers(pcafa.pca(rows, 3), rows).table
        caught.append(table["beyond_t2"] | table["beyond_q"])
    assert np.mean(caught, axis=0)[:gross].mean() >= 0.95
    assert np.mean(caught, axis=0)[gross:].mean() < 0.03


@pytest.mark.parametrize("shape", [(25, 6), (12, 40)])
def test_leaving_a_row_out_is_fitting_the_others(shape):
    rng = np.random.default_rng(0)
    rows = rng.lognormal(size=shape)
    fit, n = pcafa.pca(rows, 2, scale=False), len(rows)
    eigen = fit.spectrum.eigen
    in_axes = (rows - rows.mean(axis=0)) @ eigen.vectors
    found = left_out_distances(eigen.values[: eigen.rank], None, in_axes, np.full(n, 1 / n), n, 2)
    others = (pcafa.pca(np.delete(rows, i, axis=0), 2, scale=False) for i in range(n))
    wanted = pd.concat(pcafa.outliers(each, rows[[i]]).table for i, each in enumerate(others))
    assert_close(found / wanted[["t2", "q"]].to_numpy(), np.ones((n, 2)), 1e-3)


def test_columns_that_one_row_fills_do_not_lift_the_limit_out_of_reach():
    rng = np.random.default_rng(0)
    rows = np.hstack([low_rank(rng, 100, 2)(40), np.eye(40)])
    odd = np.append(6 * rng.normal(size=100), np.zeros(40))
    assert pcafa.outliers(pcafa.pca(rows, 2), [odd], rate=0.05).table["beyond_q"].all()


def test_another_run_of_a_factorial_design_is_not_outlying():
    design = np.array(list(np.ndindex(2, 2, 2, 2, 3)) * 5, dtype=float)
    assert not shares(pcafa.outliers(pcafa.pca(design, 2), design[:48])).any()
