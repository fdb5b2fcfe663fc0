import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import pcafa

plt.switch_backend("agg")
settings.register_profile("repeatable", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("repeatable")


@pytest.fixture
def rows():
    """300 simulated rows: two blocks of three variables, in assorted units."""
    rng = np.random.default_rng(1)
    common = rng.standard_normal((300, 2)).repeat(3, axis=1) * [0.9, 0.8, 0.7, 0.8, 0.7, 0.6]
    values = (common + 0.6 * rng.standard_normal((300, 6))) * [1, 10, 100, 1, 0.1, 5] + 50
    return pd.DataFrame(values, columns=list("abcdef"))


@pytest.fixture
def weather():
    return pcafa.datasets.load("weather")


@pytest.fixture
def items():
    """The questionnaire's 2,436 complete rows."""
    return pcafa.datasets.load("questionnaire").dropna()


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")
