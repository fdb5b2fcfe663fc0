"""Read slides/NN-name.yaml: follow its references into the chapter, and keep it within limits."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from pcafa.quiz.bank import LETTERS, chapter_files, questions_of
from tools.slides.chapter import Chapter, read_chapter
from tools.slides.content import Deck, DeckError, Exhibit, Grid, Picture, Point, Poll, located
from tools.slides.grids import grid_from_text
from tools.slides.panels import side_by_side

LONGEST_POINT = 75  # characters
LONGEST_LINE = 60
MOST_LINES = 3
MOST_CLOSING_LINES = 4
TALK_WORDS = (40, 130)
HOW_TO_ASK = (
    "Give a minute to think alone, and take a vote. If the room is split, let neighbours "
    "persuade each other, and vote again. The next slide shows the answer."
)
EXHIBITS: dict[str, Callable[[Chapter, str], Exhibit]] = {
    "figure": Chapter.figure,
    "equation": Chapter.equation,
    "table": Chapter.table,
}


def _check_fields(item: object, needed: set[str], allowed: set[str]) -> None:
    if not isinstance(item, dict):
        raise DeckError("an item has fields, such as `point:` and `talk:`")
    if missing := needed - set(item):
        raise DeckError(f"it needs {sorted(missing)}")
    if unknown := set(item) - needed - allowed:
        raise DeckError(f"it cannot have {sorted(unknown)}")


def _words(text: object, chapter: Chapter) -> str:
    if not isinstance(text, str) or not text.strip():
        raise DeckError(f"{text!r} is not text. Quote a line that holds a colon")
    filled = chapter.filled(text).strip()
    if "{eval}" in filled or "`" in filled:
        raise DeckError(f"an {{eval}} is misspelt, or there is Markdown, in '{text}'")
    return filled


def _short(text: object, chapter: Chapter, longest: int) -> str:
    words = " ".join(_words(text, chapter).split())
    if len(words) > longest:
        raise DeckError(f"'{words}' has {len(words)} characters, and the limit is {longest}")
    return words


def _talk(text: object, chapter: Chapter) -> str:
    talk = _words(text, chapter)
    fewest, most = TALK_WORDS
    if not fewest <= (count := len(talk.split())) <= most:
        raise DeckError(f"the talk has {count} words, and must have {fewest} to {most}")
    return talk


def _exhibit(item: dict[str, Any], chapter: Chapter) -> Exhibit | None:
    kinds = [kind for kind in EXHIBITS if kind in item]
    if len(kinds) > 1:
        raise DeckError(f"a slide has one exhibit, and this has {kinds}")
    if not kinds:
        return None
    return EXHIBITS[kinds[0]](chapter, str(item[kinds[0]]))


def _point(item: dict[str, Any], chapter: Chapter, is_last: bool) -> Point:
    _check_fields(item, {"point", "talk"}, {"lines", "unstack", *EXHIBITS})
    exhibit = _exhibit(item, chapter)
    if "unstack" in item:
        if not isinstance(exhibit, Picture):
            raise DeckError("only a figure can be unstacked")
        exhibit = side_by_side(exhibit, item["unstack"])
    lines = item.get("lines", [])
    if exhibit is None and not (is_last and lines):
        raise DeckError("it needs a figure, an equation or a table. Only the last has lines alone")
    most = MOST_LINES if exhibit else MOST_CLOSING_LINES
    if not isinstance(lines, list) or len(lines) > most:
        raise DeckError(f"`lines` must be a list of at most {most}")
    talk = _talk(item["talk"], chapter)
    if isinstance(exhibit, Picture):  # a caption may hold a credit
        talk += f"\n\n{exhibit.label} in the book: {exhibit.caption}"
    return Point(
        _short(item["point"], chapter, LONGEST_POINT),
        exhibit,
        [_short(line, chapter, LONGEST_LINE) for line in lines],
        talk,
    )


def _polls(item: dict[str, Any], chapter: Chapter) -> list[Poll]:
    """The question as the book draws it, and then its answer."""
    _check_fields(item, {"question"}, set())
    bank = questions_of(chapter.number) if chapter.number in chapter_files() else []
    found = next((each for each in bank if each.name == item["question"]), None)
    if found is None:
        raise DeckError(f"the chapter has no question '{item['question']}'")
    drawn = found.draw()
    exhibit: Picture | Grid | None = None
    if drawn.table and drawn.picture:
        raise DeckError("a slide has no room for a question with both a table and a picture")
    if drawn.table:
        exhibit = grid_from_text(drawn.table)
    if drawn.picture:
        exhibit = Picture(drawn.picture.png(), drawn.picture.alt)
    answer = LETTERS[drawn.right]
    reasons = [
        f"{letter} is {'right' if letter == answer else 'wrong'}. {option.why}"
        for letter, option in zip(LETTERS, drawn.options, strict=False)
    ]
    asked = Poll(
        title=f"Question {found.label}",
        lead=drawn.lead,
        exhibit=exhibit,
        question=drawn.question,
        options=[option.text for option in drawn.options],
        right=None,
        talk="\n".join([HOW_TO_ASK, *reasons]),
    )
    right_first = [reasons[drawn.right], *reasons[: drawn.right], *reasons[drawn.right + 1 :]]
    title = f"{asked.title}: the answer is {answer}"
    return [asked, replace(asked, title=title, right=drawn.right, talk="\n".join(right_first))]


def read_deck(source: Path) -> Deck:
    """Every faulty item is reported, and not only the first."""
    with located(source.name):
        chapter = read_chapter(source.stem)
        try:
            items = yaml.safe_load(source.read_text(encoding="utf-8"))
        except (OSError, yaml.YAMLError) as error:
            raise DeckError(str(error)) from None
        if not isinstance(items, list) or len(items) < 2:
            raise DeckError("a deck is a list: the opening talk, and then an item for each slide")

    opening = ""
    slides: list[Point | Poll] = []
    faults = []
    for number, item in enumerate(items, start=1):
        try:
            if number == 1:
                _check_fields(item, {"talk"}, set())
                opening = _talk(item["talk"], chapter)
            elif isinstance(item, dict) and "question" in item:
                slides += _polls(item, chapter)
            else:
                slides.append(_point(item, chapter, is_last=number == len(items)))
        except DeckError as error:
            faults.append(f"{source.name}, item {number}: {error}")
    if faults:
        raise DeckError("\n".join(faults))
    return Deck(chapter.number, chapter.title, opening, slides)
