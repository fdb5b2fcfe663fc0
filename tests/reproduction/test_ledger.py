from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

import pcafa
from pcafa.datasets.files import printed_figures, read
from pcafa.reproduction import bank, paper
from pcafa.reproduction.paper_tables import stalled_tables, weather_tables


@pytest.fixture(scope="module")
def figures():
    return paper.recomputed(printed_figures("paper"), pcafa.datasets.load("weather"))


def place(figures, table, cell):
    cells = figures["row"] + ", " + figures["column"]
    (row,) = figures.index[(figures["table"] == table) & (cells == cell)]
    return row


def changed(figures, row, column, change):
    planted = figures.copy()
    planted.loc[row, column] += change
    return planted


def turned(figures, table, plane, degrees):
    """The figures, with two columns of one printed table turned through an angle."""
    planted, rows = figures.copy(), figures["table"] == table
    values = figures.loc[rows, "value"].to_numpy(copy=True).reshape(7, -1)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    values[:, plane] = values[:, plane] @ np.array([[cos, -sin], [sin, cos]])
    planted.loc[rows, "value"] = values.ravel()
    return planted


def unexplained(figures):
    return paper.judged(figures).query("verdict == 'unexplained'").index.tolist()


@pytest.mark.slow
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


def test_matches_have_two_grades():
    entries = pcafa.ledger()
    matches = entries.query("verdict == 'matches'")
    assert matches["grade"].value_counts().to_dict() == {
        "to the digit": 643,
        "within rounding": 392,
    }
    assert set(matches.query("grade == 'within rounding'")["data"]) == {"weather"}
    assert set(entries.query("verdict != 'matches'")["grade"]) == {""}


def test_the_summary_adds_the_grades_to_the_verdicts():
    entries = pcafa.ledger()
    summary = pcafa.ledger_summary(entries, by="data", grades=True)
    grades = ["of which to the digit", "of which within rounding"]
    assert summary.loc["total", ["matches", *grades]].tolist() == [1035, 643, 392]
    assert summary[grades].sum(axis=1).equals(summary["matches"])
    plain = pcafa.ledger_summary(entries, by="data")
    assert plain.equals(summary.drop(columns=grades))
    assert plain.equals(pcafa.ledger_summary(entries[["data", "verdict"]], by="data"))
    assert plain.loc["total"].sum() == len(entries)


@pytest.mark.slow
def test_one_unit_in_the_last_digit_lowers_the_grade(figures):
    row = place(figures, "Table 7", "x2, PC2")
    assert paper.judged(figures).loc[row, "grade"] == "to the digit"
    planted = paper.judged(changed(figures, row, "value", -0.001))
    assert planted.loc[row, "grade"] == "within rounding"


@pytest.mark.parametrize(
    ("table", "cell", "was", "change"),
    [
        ("Table 27", "1, Eigenvalue", "to the digit", 0.001),
        ("Table 28", "NrMinVar, 3", "to the digit", 1),
        ("Table 7", "x2, PC3", "within rounding", 0.01),
        ("Table 4", "x2, x3", "within rounding", -0.0003),
        ("Table 23", "x2, F2", paper.STOPPED_EARLY, -0.005),
        ("Table 24", "x6, F1", paper.STOPPED_EARLY, 0.005),
        ("Table 28", "MinVar, 3", paper.ROUNDED_TWICE, 0.001),
        ("Table 28", "NrMinVar, 9", paper.NO_WEAKEST, 8),  # there is no tenth variable
    ],
)
def test_a_wrong_figure_comes_out_unexplained(figures, table, cell, was, change):
    row = place(figures, table, cell)
    assert was in paper.judged(figures).loc[row, ["grade", "cause"]].tolist()
    assert unexplained(changed(figures, row, "value", change)) == [row]


def test_every_match_fails_just_beyond_its_tolerance(figures):
    entries = paper.judged(figures)
    matches = entries["verdict"] == "matches"
    for sign in (1, -1):
        planted = figures.assign(value=entries["computed"] + sign * 1.01 * entries["tolerance"])
        assert "matches" not in set(paper.judged(planted)["verdict"][matches])
    assert entries["tolerance"].max() < 0.008


def test_no_weakest_variable_needs_every_communality_to_be_one(figures):
    planted = changed(figures, place(figures, "Table 28", "MinVar, 9"), "computed", -1e-6)
    assert place(figures, "Table 28", "NrMinVar, 9") in unexplained(planted)


def test_the_stalled_sweeps_reproduce_the_whole_of_each_rotated_table(figures):
    rotated = figures.dropna(subset="stalled")
    assert set(rotated["table"]) == {"Table 19", "Table 20", "Table 23", "Table 24"}
    assert paper.CAUSES[paper.STOPPED_EARLY](rotated).all()
    assert rotated["stalled_reach"].max() < 0.007


@pytest.mark.slow
@pytest.mark.parametrize("degrees", [12, 3, 1, 0.5])
@pytest.mark.parametrize(("table", "k"), [("Table 19", 3), ("Table 23", 4)])
def test_another_rotation_is_not_an_early_stop(figures, table, k, degrees):
    for plane in combinations(range(k), 2):
        for angle in (degrees, -degrees):
            assert unexplained(turned(figures, table, plane, angle)), (plane, angle)


@pytest.mark.slow
def test_a_wrong_input_leaves_the_figures_that_follow_from_it_unexplained(weather):
    matrix = weather.matrix.to_numpy(copy=True)
    matrix[1, 2] = matrix[2, 1] = matrix[1, 2] + 0.002
    wrong = pcafa.Correlation(
        matrix, means=weather.means.to_numpy(), deviations=weather.deviations.to_numpy()
    )
    planted = paper.recomputed(printed_figures("paper"), wrong)
    assert {"Table 4", "Table 5"} <= set(planted["table"][unexplained(planted)])


@pytest.mark.parametrize("cell", ["MinVar, 2", "NrMinVar, 2"])
def test_a_figure_that_we_fail_to_compute_is_not_excused(figures, cell):
    row = place(figures, "Table 28", cell)
    assert unexplained(changed(figures, row, "computed", np.nan)) == [row]


@pytest.mark.parametrize(("end", "sign"), [("low", -1), ("high", 1)])
def test_a_bank_figure_one_unit_beyond_its_range_is_outside(monkeypatch, end, sign):
    printed = printed_figures("bank")
    planted = printed.assign(value=bank.entries()[end] + sign * printed["unit"])
    monkeypatch.setattr(bank, "printed_figures", lambda name: planted)
    assert set(bank.entries()["verdict"]) == {"outside range"}


def test_a_bank_figure_without_a_range_is_unexplained(monkeypatch):
    monkeypatch.setattr(bank, "read", lambda name: read(name).iloc[1:])
    assert (bank.entries()["verdict"] == "unexplained").sum() == 1


def worst_miss_of_the_best_matrix(figures, weather):
    """Search the matrices that round to Table 3 for one that gives all the figures at once.

    The miss is in half units of the last printed digit, so under 1 every figure rounds as printed.
    """
    rows = figures[figures["printed"].str.contains(".", regex=False)]
    rows = rows[rows["table"].isin(list(weather_tables(weather)))]
    means, spread = weather.means.to_numpy(), weather.deviations.to_numpy()

    def misses(steps):
        nudge = np.zeros((7, 7))
        nudge[np.triu_indices(7, 1)] = steps * paper.INPUT_ROUNDING
        moved = weather.matrix.to_numpy() + nudge + nudge.T
        nearby = pcafa.Correlation(moved, means=means, deviations=spread)
        ours = paper._in_order(figures, weather_tables(nearby) | stalled_tables(nearby))
        return ((ours[rows.index] - rows["value"]) / (rows["unit"] / 2)).to_numpy()

    start, ones = misses(np.zeros(21)), np.ones((len(rows), 1))
    slopes = np.column_stack([(misses(step / 100) - start) * 100 for step in np.eye(21)])
    steps = np.zeros(21)
    for _ in range(3):  # the figures are nearly linear in the steps, and repeating mends the rest
        offset = misses(steps) - slopes @ steps
        sides = np.block([[slopes, -ones], [-slopes, -ones]])
        bounds = [(-1, 1)] * 21 + [(0, None)]
        steps = linprog(np.eye(22)[21], sides, np.r_[-offset, offset], bounds=bounds).x[:21]
    return np.abs(misses(steps)).max()


@pytest.mark.slow
def test_one_matrix_that_rounds_to_table_3_gives_every_weather_figure_as_printed(figures, weather):
    assert worst_miss_of_the_best_matrix(figures, weather) < 1


@pytest.mark.slow
def test_no_one_matrix_covers_an_error_that_the_tolerances_let_through(figures, weather):
    slip = changed(figures, place(figures, "Table 7", "x2, PC2"), "value", -0.001)
    for planted in (slip, turned(figures, "Table 19", (1, 2), 0.02)):
        assert unexplained(planted) == []
        assert worst_miss_of_the_best_matrix(planted, weather) > 1
