import numpy as np
import pytest

import pcafa
from pcafa.methods.retention import by_cross_validation
from pcafa.methods.spectrum import decompose
from pcafa.numerics import held_out
from tests.helpers import assert_close, low_rank


@pytest.mark.slow
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    ("n", "p", "k"),
    [(200, 10, 0), (30, 500, 0), (200, 20, 3), (3_000, 30, 5), (40, 500, 4), (60, 60, 4)],
)
def test_it_finds_the_rank(n, p, k, scale):
    rng = np.random.default_rng(0)
    found = [by_cross_validation(decompose(low_rank(rng, p, k)(n), scale)).k for _ in range(20)]
    assert found.count(k) >= 18


def test_the_errors_are_those_of_deleting_each_cell():
    rng, values = np.random.default_rng(0), np.array([5, 2, 1, 0.5, 0.1])
    vectors, parts = np.linalg.qr(rng.normal(size=(5, 5))).Q, held_out.folds(values, 21, rng)
    assert_close(sum(part.T @ part for part in parts), np.diag(values))
    plain = 0
    for i, part in enumerate(parts):
        others = np.vstack(parts[:i] + parts[i + 1 :]) @ vectors.T
        directions = np.linalg.svd(others).Vh[:2].T
        for row in part @ vectors.T:
            for j in range(5):
                scores = np.linalg.lstsq(np.delete(directions, j, axis=0), np.delete(row, j))[0]
                plain += (row[j] - directions[j] @ scores) ** 2
    assert_close(held_out.cell_errors(values, vectors, parts, 2)[2], plain)


def test_it_is_a_value_of_k_and_looks_beyond_its_first_tries():
    assert pcafa.pca(low_rank(np.random.default_rng(0), 150, 35)(300), "cross_validation").k == 35


def test_it_needs_n_and_pearson_correlations():
    rows = pcafa.datasets.load("yacht")
    for data, said in (
        (pcafa.Correlation(rows.corr()), "number of rows"),
        (pcafa.correlation(rows, method="spearman"), "Pearson"),
    ):
        with pytest.raises(pcafa.InputError, match=said):
            pcafa.pca(data, "cross_validation")
