import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.files.draft.derived.derived_columns import find_derived
from tests.helpers import case, punch_holes, simulated


@pytest.fixture
def ratings():
    return (1.2 * simulated(np.random.default_rng(0), 300, 12, 2) + 3).round().clip(1, 5)


def equations(table):
    text = [str(equation) for equation in find_derived(table)]
    return [
        line.replace("\N{MINUS SIGN}", "-").replace("\N{MULTIPLICATION SIGN}", "*") for line in text
    ]


def columns(table):
    return {equation.column for equation in find_derived(table)}


def test_the_small_tables():
    assert columns(case("subscale_totals")) == {"A", "B", "total"}
    assert equations(case("totals_and_gaps"))[:2] == ["ac = a + c", "bd = b + d"]
    assert columns(case("totals_and_gaps")) == {"ac", "bd", "total"}


FORMULAS = {
    "x = q1 + q3 + q5": lambda t: t.q1 + t.q3 + t.q5,
    "x = q1 + q2": lambda t: t.q1 + t.q2,
    "x = q1 - q2": lambda t: t.q1 - t.q2,
    "x = (q1 + q2) / 2": lambda t: (t.q1 + t.q2) / 2,
    "x = (q1 + q3 + q5) / 3, to within rounding": lambda t: ((t.q1 + t.q3 + t.q5) / 3).round(1),
    "x = (q1 + q3 + q5 + q7 + q9) / 5, to within rounding": lambda t: (
        t.iloc[:, :10:2].mean(axis=1).round()
    ),
    "x = q1 + q5 + q7 - q3 + 6": lambda t: t.q1 + (6 - t.q3) + t.q5 + t.q7,
    "x = 2.5 * (q2 + q4 + q6) - 7.5": lambda t: 2.5 * (t.q2 + t.q4 + t.q6 - 3),
    "x = 0.3 * q1 + 0.7 * q2": lambda t: 0.3 * t.q1 + 0.7 * t.q2,
}


@pytest.mark.slow
@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("place", [0, 4, 12])
@pytest.mark.parametrize("gaps", [0, 0.05, 0.25])
def test_a_derived_column_is_found_wherever_it_stands(ratings, formula, place, gaps):
    ratings.insert(place, "x", FORMULAS[formula](ratings))
    if gaps > 0.1 and "/ 5" in formula:
        gaps = 0.1  # with more, too few rows have all six columns to rule out chance
    (equation,) = find_derived(punch_holes(ratings, gaps))
    assert equation.column == "x"
    if "rounding" not in formula or not gaps:
        assert equations(punch_holes(ratings, gaps)) == [formula]


@pytest.mark.slow
@pytest.mark.parametrize("how", ["sum", "mean"])
@pytest.mark.parametrize("skipna", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_scales_and_their_total_from_answers_with_gaps(ratings, how, skipna, seed):
    holed = punch_holes(ratings, 0.04)
    scales = {"u": holed.iloc[:, :5], "v": holed.iloc[:, 5:], "w": holed}
    table = holed.assign(
        **{name: part.agg(how, axis=1, skipna=skipna).round(2) for name, part in scales.items()}
    )
    assert columns(table.sample(frac=1, axis=1, random_state=seed)) == set(scales)


def test_everything_rounded_after_it_was_added(rows):
    assert columns(rows.assign(x=rows.a + rows.d + rows.f).round(1)) == {"x"}


@pytest.mark.parametrize("names", [("z", "x", "y"), ("x", "y", "z")])
def test_a_difference_is_the_derived_column(rows, names):
    table = pd.DataFrame({"x": rows.a, "y": rows.a + rows.d - 49.5})
    assert equations(table.assign(z=table.y - table.x)[[*names]]) == ["z = y - x"]


def test_names_decide_where_values_cannot_and_else_the_rightmost_goes(rows):
    table = pd.DataFrame({"profit": rows.a, "cost": 5 * rows.d, "sales": rows.a + 5 * rows.d})
    assert columns(table) == {"profit"}
    shares = rows[["a", "d", "e"]].div(rows.a + rows.d + rows.e, axis=0) * 100
    assert equations(shares) == ["e = 100 - a - d"]
    assert equations(rows.assign(again=rows.b)) == ["again = b"]


@pytest.mark.slow
def test_ordinary_columns_stay(items):
    rng = np.random.default_rng(0)
    grid = np.linspace(0, 1, 40)
    curves = rng.normal(size=(200, 3)) @ np.array([grid**0, grid, np.sin(3 * grid)])
    tables = [pcafa.datasets.load(name) for name in ("yields", "houses", "yacht")]
    tables += [items, case("rare_items"), case("binary_items_few_rows"), case("optional_item")]
    tables += [pd.DataFrame(curves + rng.normal(0, 0.002, curves.shape)).round(2).add_prefix("x")]
    tables += [(simulated(rng, n, 7, 1, 0.8) + 3).round() for n in [8, 10, 15, 30] * 25]
    assert [equations(table) for table in tables if columns(table)] == []


def test_an_incomplete_set_of_dummies_is_no_equation():
    kinds = pd.Series(np.random.default_rng(0).choice(5, 2000, p=[0.3, 0.3, 0.2, 0.19, 0.01]))
    dummies = pd.get_dummies(kinds, prefix="is", dtype=float)
    assert columns(dummies) == {"is_4"}
    assert columns(dummies.drop(columns="is_4")) == set()


def test_a_wide_table_is_not_searched(rows):
    assert columns(rows.assign(x=rows.a + rows.b).head(6)) == set()


@pytest.mark.parametrize("how", ["sum", "mean"])
def test_a_long_scale_with_hardly_a_complete_row(how):
    answers = (simulated(np.random.default_rng(0), 150, 40, 4) + 3).round().clip(1, 5)
    holed = punch_holes(answers, 0.1)
    table = holed.assign(x=holed.agg(how, axis=1).round(2))
    table.insert(20, "half", holed.iloc[:, :20].agg(how, axis=1).round(2))
    assert (columns(table), columns(holed)) == ({"half", "x"}, set())


def test_a_total_and_its_rescalings(ratings):
    total = ratings.sum(axis=1)
    z, per_cent = ((total - total.mean()) / total.std()).round(2), (total / 60 * 100).round(1)
    assert columns(ratings.assign(u=total, v=z, w=per_cent)) == {"u", "v", "w"}


def test_a_test_score_as_a_whole_percentage():
    right = 1.0 * (simulated(np.random.default_rng(0), 300, 12, 1) > 0)
    assert columns(right.assign(x=(100 * right.mean(axis=1)).round())) == {"x"}
