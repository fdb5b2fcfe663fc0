import numpy as np
import pytest

import pcafa
from benchmarks.retention import study
from tests.helpers import case, punch_holes, simulated


def consensus(data, **options):
    return pcafa.retention(data, **options)["consensus"]


@pytest.mark.slow
def test_it_passes_its_floors_on_a_fresh_grid():
    right = study(400, seed=2)
    assert right.loc["consensus", "overall"] > 0.84
    assert right.loc["consensus", "factors correlate 0.65"] > 0.65
    assert right["overall"].idxmax() == "consensus"


def test_the_book_s_tables(items):
    bank = pcafa.datasets.bank_features(pcafa.datasets.load("bank"))
    assert (pcafa.parallel_analysis(bank).k, consensus(bank).k, consensus(items).k) == (3, 4, 5)
    assert pcafa.fa(bank, "consensus", method="principal").k == 4


@pytest.mark.slow
def test_it_finds_nothing_in_noise():
    rng = np.random.default_rng(0)
    assert np.mean([consensus(simulated(rng, 200, 12, 0)).k == 0 for _ in range(100)]) >= 0.95


@pytest.mark.slow
@pytest.mark.parametrize("missing", ["em", "pairwise"])
def test_an_optional_question_makes_no_factor(missing):
    assert consensus(case("optional_item"), missing=missing).k == 3


def test_rules_that_do_not_suit_the_data_are_left_out():
    choice = consensus(case("binary_items"), correlation="polychoric")
    assert choice.k == 3
    assert choice.table.loc[3, "chosen_by"] == "parallel_analysis and velicer_map"
    assert consensus(simulated(np.random.default_rng(0), 50, 500, 3)).k == 3


def test_it_speaks_only_when_the_rules_disagree(items):
    assert "from 5 to 8. Look at k = 4 and k = 6" in consensus(items).notes[0]
    plain = punch_holes(simulated(np.random.default_rng(0), 500, 12, 2), 0.02)
    assert consensus(plain, missing="em").notes == ()


@pytest.mark.parametrize("p", [2, 3, 4])
def test_it_never_asks_for_more_factors_than_can_be_identified(p):
    assert consensus(simulated(np.random.default_rng(0), 2000, p, p // 2, loading=0.9)).k == 1
