import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.numerics import gaps, incomplete
from pcafa.numerics.em import em
from tests.helpers import assert_close, case, punch_holes, simulated


def textbook_em(rows, steps):
    """One row at a time, with a pseudo-inverse: slow, and shares no code with the package."""
    x = rows.to_numpy()
    mean, covariance = np.nanmean(x, axis=0), np.diag(np.nanvar(x, axis=0))
    for _ in range(steps):
        filled, extra = x.copy(), np.zeros_like(covariance)
        for row in filled:
            if (m := np.isnan(row)).any():
                slopes = covariance[m][:, ~m] @ np.linalg.pinv(covariance[~m][:, ~m], 1e-11)
                row[m] = mean[m] + slopes @ (row[~m] - mean[~m])
                extra[np.ix_(m, m)] += covariance[m][:, m] - slopes @ covariance[~m][:, m]
        mean, covariance = filled.mean(axis=0), np.cov(filled.T, ddof=0) + extra / len(x)
    return covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))


def test_it_reaches_the_limit_of_the_textbook_iteration(rows):
    holed = punch_holes(rows.head(100), 0.15)
    assert_close(pcafa.correlation(holed, missing="em").matrix, textbook_em(holed, 80), 1e-7)


def test_three_sum_columns_do_not_upset_it():
    table = case("subscale_totals")
    estimate = pcafa.correlation(table, missing="em")
    assert_close(estimate.matrix.q4.q6, 0.50, 0.02)
    assert_close(estimate.matrix, textbook_em(table, 60), 1e-5)
    assert (pcafa.pca(estimate).eigenvalues > 0).sum() == 6
    with pytest.raises(pcafa.SingularMatrixError, match="linearly dependent"):
        pcafa.kmo(estimate)


@pytest.mark.parametrize("noise", [0, 1e-7, 1e-5, 1e-3, 1e-1])
def test_a_total_gives_back_the_cells_that_are_missing(rows, noise):
    blur = noise * np.random.default_rng(0).standard_normal(len(rows))
    whole = rows.assign(total=rows.a + rows.d + rows.f + blur)
    holed = whole.copy()
    holed.loc[::3, "a"] = holed.loc[1::6, "f"] = holed.loc[2::6, "total"] = np.nan
    assert_close(pcafa.correlation(holed, missing="em").matrix, whole.corr(), 1e-5 + noise / 3)
    fit = pcafa.pca(holed, 2, missing="em")
    assert_close(fit.scores(holed), fit.scores(whole), 1e-4 + 5 * noise)


def test_only_the_dependent_columns_are_named(rows):
    holed = punch_holes(rows.assign(total=rows.a + rows.d), 0.1)
    with pytest.raises(pcafa.SingularMatrixError, match="columns 'a', 'd' and 'total' are"):
        pcafa.kmo(holed, missing="em")


def test_it_converges_in_dozens_of_steps_where_plain_em_takes_thousands():
    table = simulated(np.random.default_rng(0), 2000, 8, 2)
    table.loc[15:, "q8"] = np.nan
    found = em(gaps.Observed(incomplete.standardise(table.to_numpy())[0]), most_steps=200)
    assert found.converged
    # With one incomplete column, the estimate is its regression on the others.
    seen = table.dropna()
    slopes = np.linalg.lstsq(seen.assign(q8=1), seen.q8, rcond=None)[0][:7]
    implied = np.linalg.solve(found.covariance[:7, :7], found.covariance[:7, 7])
    assert_close(implied * table.q8.std() / table.std().iloc[:7], slopes, 1e-5)


@pytest.mark.parametrize("answers", [3, 5, 6])
def test_a_column_with_too_few_values_is_named(rows, answers):
    with pytest.raises(pcafa.InputError, match=rf"determine the correlations of 'c' \({answers} "):
        pcafa.correlation(rows.assign(c=rows.c.head(answers)), missing="em")


@pytest.mark.parametrize(("n", "p", "share"), [(20, 40, 0.02), (30, 24, 0.15)])
def test_too_few_rows_for_the_columns_are_refused(n, p, share):
    holed = punch_holes(simulated(np.random.default_rng(0), n, p, 2), share)
    with pytest.raises(pcafa.InputError, match=r"cannot determine .*'q\d+'.*pairwise"):
        pcafa.correlation(holed, missing="em")


def test_a_wild_extrapolation_is_refused():
    table = simulated(np.random.default_rng(0), 60, 4, 1)
    # In the rows that have q4, q2 is nearly q1, so nothing shows what q4 does where they differ.
    table.loc[:11, "q2"] = table.q1 + 0.02 * table.q2
    table.loc[12:, "q4"] = np.nan
    with pytest.raises(pcafa.InputError, match=r"'q4' \(12 values\): it would fill"):
        pcafa.correlation(table, missing="em")


def test_a_firm_extrapolation_is_given():
    table = simulated(np.random.default_rng(0), 5000, 2, 1, loading=0.99)
    selected = table.assign(q2=table.q2.where(table.q1 > 1.3))
    assert table.q2.var() > 4 * selected.q2.var()
    assert_close(pcafa.correlation(selected, missing="em").matrix, table.corr(), 0.01)


@pytest.mark.parametrize("missing", ["em", "pairwise", "listwise"])
def test_a_row_with_no_answers_gets_no_score(rows, missing):
    holed = punch_holes(rows, 0.05)
    holed.iloc[7] = np.nan
    for fit in (pcafa.pca(holed, 2, missing=missing), pcafa.fa(holed, 2, missing=missing)):
        for table in (fit.scores(holed), fit.reconstruct(holed), fit.reconstruction_error(holed)):
            assert pd.DataFrame(table).iloc[7].isna().all()
    assert pcafa.pca(holed, 2, missing=missing).row_cos2(holed).iloc[7].isna().all()
    found, without = pcafa.nipals(holed, 2), pcafa.nipals(holed.drop(7), 2)
    assert found.scores.iloc[7].isna().all()
    assert_close(found.eigenvalues, without.eigenvalues, 1e-7)


@pytest.mark.parametrize("missing", ["em", "pairwise"])
def test_empty_rows_change_nothing(rows, missing):
    padded = rows.reindex(range(-5, 310))
    assert pcafa.bartlett(padded, missing=missing).statistic == pcafa.bartlett(rows).statistic


def test_a_follow_up_question_has_no_correlation_with_its_filter(rows):
    table = rows.assign(smoker=1.0 * (rows.a > 50), cigarettes=rows.b.where(rows.a > 50))
    with pytest.raises(pcafa.InputError, match=r"'cigarettes' .* and 'smoker' .* constant"):
        pcafa.correlation(table, missing="em")
