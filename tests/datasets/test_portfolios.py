import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.datasets import files, portfolios
from tests.helpers import assert_close
from tools.data import calibrate_bank


@pytest.mark.slow
def test_the_stored_ranges_are_those_of_500_fresh_portfolios():
    columns = ["low", "median", "high"]
    assert_close(files.read("bank_ranges")[columns], calibrate_bank.ranges()[columns], 1e-9, 1e-5)


def test_nine_in_ten_fitted_figures_lie_inside_their_range():
    entries = pcafa.ledger("bank")
    fitted = entries[entries["role"] == "fitted"]
    assert fitted["published"].between(fitted["low"], fitted["high"]).mean() >= 0.9
    assert not fitted["table"].isin(["Varimax", "Promax", "Reconstruction"]).any()


def test_the_stored_portfolios_come_from_their_stated_seeds():
    assert calibrate_bank.book_seed() == 1
    fresh = {"bank": pcafa.datasets.bank(600, 1), "insurance": pcafa.datasets.insurance(500, 0)}
    for name, table in fresh.items():
        pd.testing.assert_frame_equal(pcafa.datasets.load(name), table)


def test_clients_are_possible():
    bank = pcafa.datasets.bank(50_000)
    assert (bank["tenure"] <= bank["age"] - 16).all()
    assert bank["utilization"].between(0, 100).all()
    assert np.isfinite(pcafa.datasets.bank_features(bank).to_numpy()).all()
    assert_close(bank["segment"].value_counts(normalize=True), [0.6, 0.3, 0.1], 0.01)


@pytest.mark.parametrize("rate", [0.1, 3, 150])
def test_counts_are_poisson(rate):
    counts = portfolios._counts(np.full(100_000, np.log(rate)), np.random.default_rng(0))
    assert_close([counts.mean(), counts.var()], rate, 0, 0.04)


def test_only_policies_with_claims_have_costs():
    policies = pcafa.datasets.load("insurance")
    assert (policies["claim_cost_3y"] > 0).equals(policies["claims_3y"] > 0)
