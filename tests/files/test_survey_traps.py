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


def test_a_code_among_words_is_named(read):
    cells = SCALE[STEPS]
    cells[3] = -99
    with pytest.raises(pcafa.InputError, match="number -99"):
        read(cells)


def test_yes_and_no_alone_ask_for_their_order(read):
    cells, before = np.where(STEPS > 1, "Yes", "No"), {"age": 20 + 7 * STEPS[:, 0]}
    with pytest.raises(pcafa.InputError, match="No,Yes"):
        read(cells, before)


def test_a_very_common_code_is_doubted(read):
    notes = read(np.array([1, 2, 3, 4, 8])[STEPS]).attrs["notes"]
    assert any("numbered out of turn" in note for note in notes)


def test_repeated_events_are_mentioned(read):
    before = {"record_id": np.arange(60) // 2, "redcap_event_name": ["before", "after"] * 30}
    assert any("more than one row" in note for note in read(STEPS + 1, before).attrs["notes"])
