import numpy as np
import pandas as pd
import pytest

import pcafa

SCALE = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], object)
STEPS = np.random.default_rng(0).integers(5, size=(60, 5))


@pytest.fixture
def read(tmp_path):
    def read(cells, before=(), **options):
        table = pd.DataFrame(dict(before)).join(pd.DataFrame(cells).add_prefix("Q"), how="right")
        table.to_csv(tmp_path / "survey.csv", index=False)
        return pcafa.read_table(tmp_path / "survey.csv", **options)

    return read


def test_levels_may_not_scramble_a_known_scale(read):
    with pytest.raises(pcafa.InputError, match="not the order of their scale"):
        read(SCALE[STEPS], levels=sorted(SCALE))
    assert (read(SCALE[STEPS], levels=list(SCALE[::-1])) == 5 - STEPS).all(axis=None)
    with pytest.raises(pcafa.InputError, match="'teils' twice"):
        read(SCALE[STEPS], levels="nein,teils, teils,ja")


def test_a_code_among_words_is_a_gap_and_a_step_is_asked_about(read):
    cells = SCALE[STEPS]
    cells[3, :2] = -99
    assert read(cells).isna().sum().tolist() == [1, 1, 0, 0, 0]
    cells[3, :2] = 4
    with pytest.raises(pcafa.InputError, match="'4'"):
        read(cells)


def test_yes_and_no_alone_ask_for_their_order(read):
    cells, before = np.where(STEPS > 1, "Yes", "No"), {"age": 20 + 7 * STEPS[:, 0]}
    with pytest.raises(pcafa.InputError, match="'No' and 'Yes' have no known order"):
        read(cells, before)


def test_a_very_common_code_is_asked_about(read):
    cells = np.array([1, 2, 3, 4, 8])[STEPS]
    with pytest.raises(pcafa.InputError, match="8 could be an answer, or a code"):
        read(cells)
    assert (read(cells, levels="1,2,3,4,8") == STEPS + 1).all(axis=None)
    assert (read(cells, keep_codes=True) == cells).all(axis=None)
    assert read(cells, na=["8"]).isna().sum().sum() == np.sum(STEPS == 4)


def test_people_with_several_rows_are_asked_about(read):
    before = {"record_id": np.arange(60) // 2, "redcap_event_name": ["before", "after"] * 30}
    with pytest.raises(pcafa.InputError, match="more than one row"):
        read(STEPS + 1, before)
    assert len(read(STEPS + 1, before, keep_rows=["all"])) == 60
    assert len(read(STEPS + 1, before | {"record_id": np.arange(60)})) == 60


def test_a_far_code_that_recurs_among_measurements_is_asked_about(read):
    cells = np.random.default_rng(0).uniform(20, 70, (60, 4)).round(1)
    cells[5, 1] = 999
    assert read(cells).max().max() == 999
    cells[9, 1] = 999
    with pytest.raises(pcafa.InputError, match="999 could be an amount"):
        read(cells)
    assert read(cells, na=["999"]).isna().sum().sum() == 2
    assert read(cells, keep_codes=True).max().max() == 999


@pytest.mark.parametrize(
    "words", [SCALE, np.array([f"{i}. steg {'abcde'[i]}" for i in range(5)], object)]
)
def test_one_odd_cell_takes_no_item_out_of_its_block(read, words):
    cells = words[STEPS]
    cells[3, 0] = "see below"
    with pytest.raises(pcafa.InputError, match="'Q0', row 5 holds 'see below'"):
        read(cells)
    assert read(cells, na=["see below"]).shape == (60, 5)
