"""Each chapter can be read in one sitting, and says what that takes."""

import re

import pytest

from tools.notebooks.generate import chapters
from tools.notebooks.main_path import length
from tools.notebooks.markdown import BOOK

OPENING = re.compile(r"^\*This chapter needs (.+?)takes about (\d+) minutes", re.M | re.S)


def stated(page):
    """The chapters that it needs, and its minutes."""
    needs, minutes = OPENING.search(
        re.sub(r"(?<=\S)\n(?=\S)", " ", page.read_text("utf-8"))
    ).groups()
    return sorted({int(number) for number in re.findall(r"\]\((\d\d)-", needs)}), int(minutes)


@pytest.mark.parametrize("page", chapters(), ids=lambda page: page.stem)
def test_a_chapter_is_short_opens_with_a_picture_and_says_what_it_takes(page):
    found = length(page)
    needs, minutes = stated(page)
    assert found.words <= 4_200
    assert found.words_before_picture <= 400
    assert abs(minutes - found.minutes) <= 5
    assert max(needs, default=0) < int(page.stem[:2])


def test_the_book_is_short():
    assert sum(length(page).words for page in chapters()) <= 80_000


def test_folds_and_exercises_are_not_counted(tmp_path):
    (page := tmp_path / "page.md").write_text(
        "# Title\n\nOne {eval}`a + b` three.\n\n```{fold-start} More\n```\n\nNot these.\n\n"
        "```{fold-end}\n```\n\n```{note}\nFour five.\n```\n\n## Exercises\n\nNor these.\n"
    )
    assert length(page).words == 5


def test_the_teachers_table_has_what_each_chapter_says():
    table = (BOOK / "teachers.md").read_text("utf-8")
    for page in chapters():
        row = re.search(rf"^\| \[.*\({page.name}\).*$", table, re.M)[0]
        needs, minutes = row.split("|")[3:5]
        assert (sorted(map(int, re.findall(r"\d+", needs))), int(minutes)) == stated(page), page


def rows_of(section):
    text = (BOOK / "teachers.md").read_text("utf-8").split(f"## {section}\n")[1].split("\n## ")[0]
    return [line.split("|")[1:-1] for line in re.findall(r"^\| [\d`].*", text, re.M)]


def numbers(text):
    spans = re.findall(r"(\d+)(?: to (\d+))?", re.sub(r"\(.*?\)", "", text))
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]


def assert_in_order(weeks):
    """Each week is its chapters, and the text that names its assignments."""
    needs = {row[0].split("`")[1]: numbers(row[-1]) for row in rows_of("Assignments")}
    read = set()
    for chosen, text in weeks:
        for number in chosen:
            assert set(stated(chapters()[number - 1])[0]) <= read, number
            read.add(number)
        for topic in re.findall(r"`(\w+)`", text):
            assert set(needs[topic]) <= read, topic


@pytest.mark.parametrize("plan", [1, 2, 3])
def test_a_short_plan_has_everything_after_the_chapters_that_it_needs(plan):
    assert_in_order((numbers(row[plan]), row[plan]) for row in rows_of("Shorter plans"))


def test_the_twelve_weeks_use_every_chapter_and_quote_them_rightly():
    rows = rows_of("Twelve weeks")
    assert_in_order((numbers(row[1]), row[5]) for row in rows)
    assert sorted(n for row in rows for n in numbers(row[1])) == list(range(1, len(chapters()) + 1))
    for _, chosen, minutes, lab, quiz, _ in rows:
        pages = {number: chapters()[number - 1] for number in numbers(chosen)}
        assert int(minutes) == sum(stated(page)[1] for page in pages.values())
        assert numbers(quiz) == list(pages)
        exercises = re.findall(r"(\d+)\.(\d+) <(.+?)>", lab)
        assert exercises
        for chapter, number, label in exercises:
            labels = re.findall(
                r"\{exercise}.*\n:label: (.+)", pages[int(chapter)].read_text("utf-8")
            )
            assert labels[int(number) - 1] == label
