import numpy as np
import pytest

import pcafa
from tests.helpers import assert_close, with_correlation


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("weather", [3, 3, 4, 3]),
        ("houses", [4, 3, 3, 4]),
        ("yacht", [5, 4, 4, 3]),
        ("istanbul", [2, 2, 3, 4]),
    ],
)
def test_the_papers_choices(name, expected):
    data = pcafa.datasets.load(name)
    rules = ["min_communality", "kaiser", "explained_variance", "half_the_variables"]
    assert [getattr(pcafa, rule)(data).k for rule in rules] == expected
    assert [pcafa.pca(data, rule).k for rule in rules] == expected


@pytest.mark.parametrize("scale", [True, False])
def test_the_table_holds_the_communalities_of_every_k(rows, scale):
    table = pcafa.min_communality(rows, scale=scale).table
    assert list(table) == ["explained", "minimum", "average", "weakest"]
    for k in range(1, 6):
        held = pcafa.pca(rows, k, scale=scale).communalities
        assert_close(table.loc[k, ["minimum", "average"]], [held.min(), held.mean()])
        assert table.loc[k, "weakest"] == held.idxmin()
    assert table.loc[6, "weakest"] is None


def test_a_threshold_that_is_just_met_counts(rows):
    assert pcafa.min_communality(rows, 1).k == pcafa.explained_variance(rows, 1).k == 6
    pair = pcafa.Correlation([[1, 0.2], [0.2, 1]])
    assert pcafa.min_communality(pair, 0.6).k == 1


def test_kaiser_uses_the_mean_eigenvalue_of_covariances(rows):
    values = np.linalg.eigvalsh(rows.cov())
    assert pcafa.kaiser(rows, scale=False).k == np.sum(values >= values.mean()) == 1


def test_borderline_answers_say_so(weather):
    assert "1.0004" in pcafa.kaiser(pcafa.datasets.load("yacht")).notes[0]
    assert "at k = 4 the share is 80.8" in repr(pcafa.explained_variance(weather))
    assert "Borderline" in pcafa.min_communality(weather, 0.535).notes[0]
    assert pcafa.kaiser(weather).notes == pcafa.min_communality(weather).notes == ()


def test_tied_answers_say_so():
    identity = pcafa.Correlation(np.eye(4))
    assert "tied" in pcafa.kaiser(identity).notes[0]
    twins = with_correlation(np.kron(np.eye(2), np.full((3, 1), 0.8)))
    assert "1 and 2 are tied" in pcafa.min_communality(twins).notes[0]
    assert "1 and 2 are tied" in pcafa.pca(twins, 1).notes[0]
    assert pcafa.pca(twins, 2).notes == ()
