"""Every question can be drawn, and none can be answered from the look of its options."""

import re
from collections import Counter

import pytest

from pcafa.quiz.bank import chapter_files, questions_of
from tests.helpers import ROOT

CHAPTERS = list(chapter_files())
by_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids="chapter{:02}".format)
DRAWS = 25


def draws(question, count=DRAWS):
    return [question.draw("a test", n) for n in range(count if question.is_template else 1)]


def everything():
    return [question for chapter in CHAPTERS for question in questions_of(chapter)]


@by_chapter
def test_questions_follow_their_sections(chapter):
    page = (ROOT / "book" / f"{chapter_files()[chapter].stem}.md").read_text("utf-8")
    sections = re.findall(r"^## (.+)", page.split("\n## Summary")[0], re.MULTILINE)
    places = [sections.index(question.section) for question in questions_of(chapter)]
    assert len(places) >= 5
    assert places == sorted(places)
    assert max(Counter(places).values()) <= 2


@pytest.mark.slow
@by_chapter
def test_every_draw_is_whole(chapter):
    for question in questions_of(chapter):
        made = draws(question)
        for drawn in made:
            texts = [option.text for option in drawn.options]
            reasons = [option.why for option in drawn.options]
            assert 3 <= len(set(texts)) == len(set(reasons)) == len(texts) <= 5, question.name
            said = " ".join([*drawn.lead, drawn.question, *texts, *reasons, str(drawn.table)])
            assert not re.search(r"\b(nan|inf|None)\b(?! of)|np\.|[`$\\{}]|\d\.\d{5}", said), said
            # The options are shuffled, and a quiz is read away from the book.
            assert not re.search(r"(?i)\b(all|none) of (the above|these)|option [A-E]\b", said), (
                said
            )
        for drawn in made[:2]:
            assert drawn.picture is None or (drawn.picture.png() and len(drawn.picture.alt) > 30)
        if question.is_template:
            seen = {str((d.lead, d.table, d.question, d.picture and d.picture.alt)) for d in made}
            assert len(seen) > DRAWS / 2, question.name
            assert len({d.options[d.right].text for d in made}) > 1, question.name


def length_ranks(questions):
    """For each question with sentences as options: where the right one stands by length."""
    for question in questions:
        drawn = question.draw()
        lengths = [len(option.text) for option in drawn.options]
        right = lengths.pop(drawn.right)
        if max(lengths) > 25:
            yield question.name, right / max(lengths), right / min(lengths), 1 / len(drawn.options)


@by_chapter
def test_no_right_option_stands_out_by_its_length(chapter):
    for name, over_longest, over_shortest, _ in length_ranks(questions_of(chapter)):
        assert over_longest < 1.15, name
        assert over_shortest > 0.75, name


@pytest.mark.slow
def test_guessing_by_length_or_place_does_no_better_than_chance():
    ranks = list(length_ranks(everything()))
    chance = sum(rank[3] for rank in ranks)
    longest = sum(rank[1] > 1 for rank in ranks)
    shortest = sum(rank[2] < 1 for rank in ranks)
    # Too few would help a guesser as well, who could then strike that option out.
    assert 0.6 * chance < longest < 1.3 * chance
    assert 0.6 * chance < shortest < 1.3 * chance
    places = Counter(question.draw().right for question in everything())
    assert max(places.values()) < 0.34 * places.total()


def test_the_bank_covers_the_book():
    assert [path.stem for path in chapter_files().values()] == [
        path.stem for path in sorted((ROOT / "book").glob("[0-9]*.md"))
    ]
    assert len(everything()) >= 150
    assert sum(question.is_template for question in everything()) >= 50
