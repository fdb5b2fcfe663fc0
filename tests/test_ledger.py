import numpy as np
import pytest

import pcafa
from pcafa.datasets.files import printed_figures
from pcafa.published import paper


def test_every_figure_is_accounted_for():
    entries = pcafa.ledger()
    assert entries.query("verdict == 'unexplained'").to_dict("records") == []
    assert not entries.duplicated(["source", "table", "cell"]).any()
    assert entries.query("source == 'paper'")["verdict"].value_counts().to_dict() == {
        "matches": 1035,
        "cannot be recomputed": 110,
        "input": 49,
        "differs": 45,
    }
    assert (entries.query("verdict == 'differs'")["cause"] != "").all()


def test_tolerance_is_the_printed_precision_where_we_have_the_data():
    entries = pcafa.ledger("houses").set_index(["table", "cell"])["tolerance"]
    assert entries["Table 27", "1, Eigenvalue"] == pytest.approx(0.0005)
    assert entries["Table 28", "NrMinVar, 3"] < 1e-9


def test_the_weather_tolerance_covers_random_roundings_and_not_much_more(weather):
    entries = pcafa.ledger().query("table == 'Table 7'")
    reach = entries["tolerance"].to_numpy().reshape(7, 7) - 0.0005
    loadings, rng, worst = pcafa.pca(weather).loadings, np.random.default_rng(0), 0
    for _ in range(200):
        noise = np.triu(rng.choice([-0.0005, 0.0005], (7, 7)), 1)
        moved = pcafa.pca(pcafa.Correlation(weather.matrix + noise + noise.T))
        worst = np.maximum(worst, np.abs(pcafa.align(moved, loadings) - loadings).to_numpy())
    assert (worst <= reach).all()
    assert (worst > 0.4 * reach).all()


@pytest.mark.parametrize(
    ("table", "position", "change"),
    [("Table 27", 0, 0.002), ("Table 7", 9, 0.01), ("Table 23", 6, 0.02)],
)
def test_a_wrong_figure_comes_out_unexplained(monkeypatch, table, position, change):
    figures = printed_figures("paper").copy()
    row = figures.index[figures["table"] == table][position]
    figures.loc[row, "value"] += change
    monkeypatch.setattr(paper, "printed_figures", lambda name: figures)
    assert paper.entries.__wrapped__().query("verdict == 'unexplained'").index.tolist() == [row]
