"""The first few hundred files of the study in docs/accuracy.md."""

import contextlib

import pytest

import pcafa
from tools.reading import study

pytest.importorskip("pyreadstat")


@pytest.mark.slow
@pytest.mark.parametrize("first", [0, 100, 200])
def test_none_is_read_wrongly_and_few_are_asked_about_for_nothing(first):
    found = [study.outcome(seed) for seed in range(first, first + 100)]
    assert [each for each in found if each.result in ("wrong", "refused")] == []
    plain = [each.result == "right" for each in found if not each.is_doubtful]
    assert sum(plain) >= 0.95 * len(plain)


@pytest.mark.parametrize("seed", [100_016, 100_131, 100_661, 101_767])
def test_one_scales_codes_do_not_spoil_its_neighbours(seed):
    assert study.outcome(seed).result in ("right", "asked")


@pytest.mark.parametrize("seed", [200_481, 200_675])
def test_three_items_with_two_answers_are_a_block(seed):
    assert study.outcome(seed).result == "right"


@pytest.mark.parametrize("seed", [300_490, 300_781, 300_896])
def test_an_item_with_the_answer_none_is_asked_about_and_not_set_aside(seed):
    assert study.outcome(seed).result == "asked"


def test_the_study_notices_a_wrong_reading(tmp_path):
    survey, path = study.made(1, tmp_path)
    table = pcafa.read_table(path, codebook=pcafa.codebook(path))
    assert study.fault(survey, table) == ""
    changed = table.copy()
    changed.iloc[5, 1] = 123
    assert all(study.fault(survey, wrong) for wrong in (changed, table[1:], table.iloc[:, 1:]))


@pytest.mark.slow
def test_a_draft_that_is_passed_back_gives_the_same_table(tmp_path):
    faults = []
    for seed in range(300, 380):
        survey, path = study.made(seed, tmp_path)
        book = pcafa.codebook(path)
        with contextlib.chdir(tmp_path):
            if not book.attrs["questions"]:
                book.to_csv("book.csv", index=False)
                faults.append(study.fault(survey, pcafa.read_table(path, codebook="book.csv")))
    assert faults == [""] * len(faults)
    assert len(faults) > 60
