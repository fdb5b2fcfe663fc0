"""What a teacher asks for, what stays private, and what is never lost."""

import re
import shlex
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from pcafa.command.main import main
from pcafa.quiz.bank import questions_of
from pcafa.quiz.setting import PUBLIC_VARIANTS, questions_in, slots_of, spread

pytestmark = pytest.mark.usefixtures("small_bank")
every_kind = pytest.mark.parametrize("kind", [".xml", ".zip", ".docx"])


def quiz(line):
    return main(["quiz", *shlex.split(line)])


def contents(name):
    """All that a file holds, with the names of its parts."""
    if name.endswith(".xml"):
        return Path(name).read_text("utf-8")
    with zipfile.ZipFile(name) as parts:
        return "".join(
            part + parts.read(part).decode(errors="replace") for part in parts.namelist()
        )


def values(name):
    found = set(re.findall(r"Value (\d+)", contents(name)))
    assert found
    return found


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", "123456789"),
        ("--chapters 3", "3"),
        ("--chapters 03", "3"),
        ("--chapters 2-5", "2345"),
        ("--chapters 2\N{EN DASH}5", "2345"),
        ("--chapters 2 - 5", "2345"),
        ("--chapters 8-9,3,3", "389"),
        ("--chapters 2, 4", "24"),
        ("--chapters '2 4'", "24"),
        ("--chapters 2 --chapters 4", "24"),
    ],
)
def test_chapters_as_people_type_them(typed, meant):
    assert quiz(f"-o q.xml --variants 1 {typed}") == 0
    assert set(re.findall(r"in chapter (\d)", contents("q.xml"))) == set(meant)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-o q.pdf", "cannot be q.pdf. End its name in .xml for Moodle"),
        ("-o absent/q.xml", "no folder absent"),
        ("-o q.xml --chapters 0", "no chapter 0. The chapters are 1-9."),
        ("-o q.xml --chapters 8-12", "no chapter 12"),
        ("-o q.xml --chapters 5-2", "5-2 run backwards"),
        ("-o q.xml --chapters 3.2", "'3.2' is not a chapter"),
        ("-o q.xml --chapters ''", "'' is not a chapter"),
        ("-o q.xml --seed ''", "--seed is empty"),
        ("-o q.xml --questions 0", "--questions must be 1 or more"),
        ("-o q.zip --variants -1", "--variants must be 1 or more"),
        ("-o q.docx --variants 27", "at most 26"),
        ("-o q.xml --chapters 2 --questions 3 --templates-only", "--chapters 2: 2 templates"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(line, cause, capsys):
    assert quiz(line) == 1
    assert cause in capsys.readouterr().err
    assert not files()


@pytest.mark.parametrize(
    ("there", "line"),
    [
        ("q.xml", "-o q.xml"),
        ("q.zip", "-o q.zip"),
        ("q-key.docx", "-o q.docx"),
        ("q.docx", "-o q.docx --variants 2"),
        ("q-C-key.docx", "-o q.docx --variants 2"),
    ],
)
def test_no_file_is_replaced_and_no_paper_joins_anothers_key(there, line, capsys):
    Path(there).write_bytes(b"edited")
    assert quiz(line) == 1
    assert f"remove {there}" in capsys.readouterr().err
    assert files() == {there: b"edited"}


@every_kind
def test_the_default_seed_is_new_and_the_command_shown_repeats_the_quiz(kind, capsys):
    options = "--chapters 1-3 --questions 4 --templates-only"
    quiz(f"-o first{kind} {options}")
    again = capsys.readouterr().out.splitlines()[-1]
    assert re.search("--seed [0-9a-f]{16}", again)
    quiz(again.removeprefix("pcafa quiz"))
    assert contents(f"again{kind}") == contents(f"first{kind}")
    quiz(f"-o one{kind} --chapters 2")
    quiz(f"-o other{kind} --chapters 2")
    assert not values(f"one{kind}") & values(f"other{kind}")


@every_kind
def test_students_get_neither_the_seed_nor_a_telltale_name(kind):
    assert quiz(f"-o sesame{kind} --chapters 1 --seed 'sesame <&> é\x01'") == 0
    assert not re.search("sesame|telltale", contents(f"sesame{kind}"))
    if kind == ".docx":
        assert "why" not in contents("sesame.docx")
        assert "sesame &lt;&amp;&gt; é" in contents("sesame-key.docx")


def test_one_seed_for_a_term_does_not_put_a_quizs_variants_in_the_exam():
    quiz("-o week.xml --chapters 2 --seed mine")
    quiz("-o paper.docx --chapters 2 --seed mine")
    quiz("-o final.xml --chapters 2-3 --seed mine")
    assert not values("week.xml") & (values("paper.docx") | values("final.xml"))


def test_no_variant_is_the_books_or_anothers_twin():
    few = questions_of(2)[2]
    public = {few.draw(variant=n).question for n in range(PUBLIC_VARIANTS)}
    (slot,) = slots_of([few], "a seed", 10)
    asked = [variant.drawn.question for variant in slot.variants]
    assert sorted([*asked, *public]) == [f"Case {n} in chapter 2?" for n in range(5)]


def test_the_teacher_is_told_how_many_are_public(capsys):
    quiz("-o all.xml --chapters 2-3 --questions 5")
    assert "in the book with their answers: 1." in capsys.readouterr().out
    quiz("-o private.xml --chapters 2-3 --templates-only")
    assert "Public" not in capsys.readouterr().out
    assert "As in the book" in contents("all.xml")
    assert "As in the book" not in contents("private.xml")


@pytest.mark.parametrize("number", [1, 3, 9, 13, 18, 25, 36])
def test_questions_are_spread_evenly_and_templates_come_first(number):
    offered = questions_in(range(1, 10), templates_only=False)
    for seed in "abcde":
        chosen = spread(offered, number, seed)
        tally = Counter(question.chapter for question in chosen)
        assert len({question.label for question in chosen}) == len(chosen) == number
        assert {tally[chapter] for chapter in range(1, 10)} <= {number // 9, -(-number // 9)}
        assert sum(question.is_template for question in chosen) == min(number, 18)


def test_a_short_quiz_reaches_through_the_book_and_can_have_any_chapter():
    offered = questions_in(range(1, 10), templates_only=False)
    found = {tuple(q.chapter for q in spread(offered, 3, str(seed))) for seed in range(30)}
    assert found == {(1, 4, 7), (2, 5, 8), (3, 6, 9)}
