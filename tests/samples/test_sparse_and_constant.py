"""What a data scientist meets first: sparse matrices, constant columns and single precision."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pcafa
from tests.helpers import assert_close, punch_holes


def counts(n, p, density=0.02):
    """Simulated, with a few topics, and a column that is never used."""
    rng = np.random.default_rng(0)
    rates = density * rng.gamma(0.5, 2, (6, p))
    dense = rng.poisson(rates[rng.integers(0, 6, n)])
    dense[np.arange(p) % n, np.arange(p)] += 1
    dense[:, 3] = 0
    return dense


def peak(work):
    tracemalloc.start()
    work()
    found = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return found


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(300, 40), (60, 2500), (900, 2100)])
@pytest.mark.parametrize("scale", [True, False])
def test_a_sparse_matrix_gives_what_its_rows_give(shape, scale):
    dense = np.delete(counts(*shape), 3, axis=1) if scale else counts(*shape)
    matrix = sparse.csc_matrix(dense)
    ours, plain = pcafa.pca(matrix, 4, scale=scale), pcafa.pca(dense, 4, scale=scale)
    assert_close(ours.loadings, plain.loadings, 1e-7)
    assert_close(ours.variance, plain.variance, 1e-9)
    assert_close(ours.scores(matrix), plain.scores(dense), 1e-6)
    assert_close(ours.eigenvalues, plain.eigenvalues, 1e-8)
    assert (matrix.toarray() == dense).all()


@pytest.mark.slow
def test_a_large_sparse_matrix_is_not_filled_in_and_says_what_it_cannot_give():
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 6000, 100_000)
    columns = np.where(rng.random(100_000) < 0.5, rows % 4, rng.integers(0, 8000, 100_000))
    matrix = sparse.coo_array((np.ones(100_000), (rows, columns)), shape=(6000, 8000))
    assert peak(lambda: pcafa.pca(matrix, 3, scale=False).scores(matrix)) < 30e6  # of 384e6
    fit = pcafa.pca(matrix, 3, scale=False)
    assert "PC3" in repr(fit)
    for work, said in (
        (lambda: fit.eigenvalues, "only the leading components"),
        (lambda: pcafa.pca(matrix, "kaiser", scale=False), "Constant column"),
        (lambda: pcafa.retention(matrix, scale=False), "Constant column"),
        (lambda: pcafa.outliers(fit, matrix), "cannot work on a sparse matrix"),
        (lambda: pcafa.cfa(matrix, "f =~ x1 + x2 + x3"), "cannot work on a sparse matrix"),
        (lambda: pcafa.pca(matrix, 2, correlation="spearman"), "only Pearson"),
        (lambda: pcafa.pca(matrix, 2), "Constant column"),
    ):
        with pytest.raises(pcafa.InputError, match=said):
            work()


@pytest.mark.parametrize(
    "options", [{}, {"missing": "em"}, {"missing": "pairwise"}, {"weights": np.arange(300) + 1}]
)
def test_a_constant_column_changes_nothing_in_a_pca_of_covariances(rows, options):
    every = rows.assign(same=7.0)[["a", "same", *"bcdef"]]
    every = punch_holes(every, 0.03) if "missing" in options else every
    varying = every.drop(columns="same")
    ours, plain = (pcafa.pca(x, "kaiser", scale=False, **options) for x in (every, varying))
    assert_close(ours.loadings, plain.loadings.reindex(every.columns, fill_value=0), 1e-7)
    assert_close(ours.variance, plain.variance, 1e-7)
    assert_close(ours.scores(every), plain.scores(varying), 1e-5)
    assert_close(ours.reconstruct(every).same, 7)
    assert_close(ours.simulate(5).same, 7)
    assert ours.correlation.deviations.same == 0
    with pytest.raises(pcafa.InputError, match="Constant column 'same'"):
        pcafa.fa(ours.correlation, 1)


def test_a_new_row_that_leaves_the_constant_is_far_from_the_fit(rows):
    fit = pcafa.pca(rows.assign(same=7.0), 2, scale=False)
    errors = [fit.reconstruction_error(rows.assign(same=value)) for value in (7.0, 10.0)]
    assert_close(errors[1] - errors[0], 9, 1e-8)


@pytest.mark.slow
def test_single_precision_is_exact_and_is_not_copied_whole():
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(60_000, 220)).cumsum(axis=1) + 100).astype(np.float32)
    assert peak(lambda: pcafa.pca(rows, 5, scale=False).scores(rows)) < 0.8 * rows.nbytes
    exact = np.linalg.eigvalsh(np.cov(rows.astype(float).T))[::-1]
    assert_close(pcafa.pca(rows, 5, scale=False).eigenvalues, exact, 0, 1e-9)


def test_chunks_may_have_constant_columns_if_unscaled():
    rows = counts(300, 12, 2.0) + 5.0
    chunked = pcafa.pca(iter(np.split(rows, 3)), 3, scale=False)
    whole = pcafa.pca(rows, 3, scale=False)
    assert_close(chunked.eigenvalues, whole.eigenvalues, 1e-10)
    assert_close(chunked.scores(rows), whole.scores(rows), 1e-10)
    for analyse in (pcafa.pca, pcafa.correlation, pcafa.kmo, pcafa.plot.correlations):
        with pytest.raises(pcafa.InputError, match="'x4'"):
            analyse(iter(np.split(rows, 3)))


@pytest.mark.parametrize("rotation", [None, "varimax"])
def test_constant_columns_change_no_bootstrap_interval(rotation):
    rows = pd.DataFrame(counts(200, 10, 2.0), columns=list("abcdefghij"))
    rows["j"] = (rows.index == 0).astype(int)  # constant in about a third of the resamples
    fits = [
        (pcafa.pca(x, 2, scale=False, rotation=rotation), x) for x in (rows, rows.drop(columns="d"))
    ]
    ours, without = (pcafa.bootstrap(fit, x, draws=30) for fit, x in fits)
    assert ours.draws == 30
    assert_close(ours.loadings.drop(index="d"), without.loadings, 1e-6)
    assert_close(ours.eigenvalues[:9], without.eigenvalues, 1e-9)
    assert_close(ours.loadings.loc["d"], np.zeros((2, 3)), 1e-12)
