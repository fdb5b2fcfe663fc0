"""Totals and means are left out wherever they stand, and no ordinary row goes with them."""

import itertools

import numpy as np
import pandas as pd
import pytest

import pcafa
from tests.helpers import ROOT, assert_close, punch_holes, simulated


@pytest.fixture
def read(tmp_path):
    def read(table, index=True):
        table.to_csv(tmp_path / "data.csv", index=index, index_label="name")
        return pcafa.read_table(tmp_path / "data.csv")

    return read


@pytest.fixture
def shops(rows):
    return rows.head(40).round(2).rename(index="shop {}".format)


def with_rows(table, extra, at):
    return pd.concat([table.iloc[:at], pd.DataFrame(extra).T, table.iloc[at:]])


@pytest.mark.parametrize(
    ("name", "left_out"),
    [("summary_rows", [6, 7, 8]), ("total_on_top", [2]), ("subtotals", [4, 7])],
)
def test_small_tables(name, left_out):
    table = pcafa.read_table(ROOT / "tests" / "cases" / f"{name}.csv")
    assert len(table) == 4
    assert [key for key in table.attrs["left_out"] if "row" in key] == [
        f"row {i}" for i in left_out
    ]


BLOCKS = [
    ["sum"],
    ["mean"],
    ["std"],
    ["mean", "std", "count"],
    ["min", "max", "mean", "median", "sum"],
]


@pytest.mark.slow
@pytest.mark.parametrize("at", [0, 17, 40])
@pytest.mark.parametrize("block", BLOCKS, ids="+".join)
@pytest.mark.parametrize("naming", ["english", "foreign", "none"])
@pytest.mark.parametrize("gaps", [0, 0.05])
def test_summaries_of_the_whole_table(shops, read, at, block, naming, gaps):
    shops = punch_holes(shops, gaps)
    names = block if naming == "english" else [f"yhteensä {i}" for i in range(len(block))]
    extra = {name: shops.agg(how).round(2) for name, how in zip(names, block, strict=True)}
    table = read(with_rows(shops, extra, at), index=naming != "none")
    assert_close(table.fillna(0), shops.fillna(0))
    assert sum("summary" in why for why in table.attrs["left_out"].values()) == len(block)


def test_a_total_on_top_and_a_mean_below_with_no_labels(shops, read):
    both = with_rows(with_rows(shops, {"x": shops.mean()}, 40), {"y": shops.sum()}, 0)
    assert_close(read(both, index=False), shops)


def test_the_table_that_describe_adds(shops, read):
    assert_close(read(pd.concat([shops, shops.describe()])), shops)


def test_a_total_of_rounded_parts_beside_a_rate(rows, read):
    exact = rows.head(30)[["a", "b", "c"]].assign(rate=rows.d)
    total = exact.sum().to_dict() | {"rate": 50.3}
    assert len(read(with_rows(exact, {"World": total}, 0).round(1))) == 30


def test_a_long_table(read):
    ratings = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (12_000, 5))).add_prefix("q")
    for at in (0, 7_000, 12_000):
        assert (
            len(read(with_rows(ratings, {"x": ratings.mean().round(3)}, at), index=False)) == 12_000
        )


@pytest.mark.slow
@pytest.mark.parametrize("label", ["Subtotal", "{} total", "Summe {}", "Mean of {}"])
@pytest.mark.parametrize("where", ["below", "above", "at the foot"])
def test_subtotals(shops, read, label, where):
    regions = np.repeat(["North", "East", "South"], [15, 5, 20])
    parts, foot = [], []
    for region, part in shops.groupby(regions, sort=False):
        summary = part.agg(["mean" if "Mean" in label else "sum"]).round(2)
        summary = summary.set_axis([label.format(region)]).assign(region=region)
        part = part.assign(region=region)
        parts += {"below": [part, summary], "above": [summary, part]}.get(where, [part])
        foot += [summary] * (where == "at the foot")
    table = pd.concat([*parts, *foot, shops.agg(["sum"]).set_axis(["Grand total"])])
    assert_close(read(table), shops)


def test_a_subtotal_needs_a_label(shops, read):
    assert len(read(with_rows(shops, {"shop 99": shops.head(10).sum()}, 10))) == 41


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Total", "Average", "Max", "SD", "N", "Sum", "All", "Total Wine"])
@pytest.mark.parametrize("at", [0, 20, 39])
@pytest.mark.parametrize("footer", [[], ["sum"], ["mean", "std"]], ids="+".join)
def test_an_ordinary_row_with_the_name_of_a_summary_is_kept(shops, read, name, at, footer):
    named = shops.rename(index={f"shop {at}": name})
    table = read(pd.concat([named, named.agg(footer)]) if footer else named)
    assert_close(table, shops)
    assert bool(table.attrs["notes"]) == (
        name in ("Total", "Average", "Sum") or (name, at) == ("Total Wine", 39)
    )


def test_a_stale_total_at_the_foot_is_still_no_data(shops, read):
    assert_close(read(with_rows(shops, {"Total": shops.head(37).sum()}, 40)), shops)


@pytest.mark.slow
@pytest.mark.parametrize("answer", [1, 3, 5])
@pytest.mark.parametrize("at", [0, 50, 100])
def test_someone_who_gives_one_answer_throughout_is_kept(read, answer, at):
    ratings = (simulated(np.random.default_rng(0), 100, 30, 2) + 3).round().clip(1, 5)
    assert (
        len(read(with_rows(ratings, {"x": ratings.iloc[0] * 0 + answer}, at), index=False)) == 101
    )


def test_the_centre_of_a_design_or_a_trend_is_kept(read):
    design = pd.DataFrame(itertools.product([-1.414, 0, 1.414], [10.25, 20.5, 30.75], [1, 2, 3]))
    time = np.linspace(0.137, 9.731, 41)
    trend = pd.DataFrame(
        {"t": time, "up": 3.3 * time + 0.77, "wave": np.sin(time - time[20]) + 0.123}
    )
    for table in (design.add_prefix("x"), trend):
        assert len(read(table, index=False)) == len(table)


@pytest.mark.slow
def test_no_row_of_small_random_tables_is_lost(read):
    rng = np.random.default_rng(0)
    for _ in range(300):
        shape = rng.integers(6, 30), rng.integers(2, 5)
        values = rng.choice(
            [rng.integers(1, 6, shape), rng.poisson(0.5, shape), rng.lognormal(2, 1, shape).round()]
        )
        table = (
            pd.DataFrame(values).add_prefix("v").set_axis(rng.choice(["good", "average"], shape[0]))
        )
        assert len(read(table)) == len(table)


def test_other_lists_at_the_foot(shops, read):
    for extra in (
        {"Median": shops.median(), "Min": shops.min(), "Max": shops.max()},
        {"Mean": shops.mean(), "SEM": shops.sem(), "CV%": 100 * shops.std() / shops.mean()},
        {"Total": shops.sum(), "% of total": 100 * shops.sum() / shops.sum().sum()},
        {"Mean (men)": shops[::2].mean(), "Mean (women)": shops[1::2].mean()},
    ):
        assert_close(read(with_rows(shops, extra, 40).round(2)), shops)


def test_a_last_row_that_only_resembles_a_note_or_a_mean_is_kept(shops, read):
    assert len(read(with_rows(shops, {"Saint Helena": {"a": 7267}}, 40))) == 41
    corners = [*itertools.product([150, 200], [10, 30], [1.5, 2.5], [20, 40]), (175, 20, 2, 30)]
    assert len(read(pd.DataFrame(corners).add_prefix("x"), index=False)) == 17


@pytest.mark.slow
@pytest.mark.parametrize("last", [["Max"], ["Media"], ["Media", "Max"], ["Min", "Max"]])
def test_a_last_row_is_not_dropped_for_its_name(read, last):
    rng = np.random.default_rng(0)
    for _ in range(60):
        values = rng.normal(50, 10, (rng.integers(6, 40), rng.integers(2, 6))).round(1)
        names = [f"person {i}" for i in range(len(values) - len(last))] + last
        assert len(read(pd.DataFrame(values, names).add_prefix("v"))) == len(values)
