"""All of a file's open questions, as one message that fits a screen."""

from pcafa.files.draft.drafting import Draft
from pcafa.files.selection import as_ranges
from pcafa.support.messages import InPython, Option, Part, worded
from pcafa.support.wording import span

A_SCREEN = 1_600  # characters
LONGEST_OPTION = 200


def questions_of(draft: Draft, room: int = A_SCREEN) -> list[tuple[Part, ...]]:
    """One for each remedy, with as many of its cases as there is room for."""
    by_remedy: dict[tuple[str, ...], dict[str, list[str]]] = {}
    remedies = {}
    for name, entry in draft.entries.items():
        for fact, remedy in entry.questions if entry.is_open else ():
            remedies[key := tuple(map(str, remedy))] = remedy
            by_remedy.setdefault(key, {}).setdefault(fact, []).append(name)
    for most in (8, 4, 3, 2, 1):
        lines = [note.parts for note in draft.questions]
        lines += [(_cases(facts, most), *remedies[key]) for key, facts in by_remedy.items()]
        if sum(len(worded(line)) for line in lines) <= room:
            break
    return lines


def _cases(facts: dict[str, list[str]], most: int) -> str:
    cases = [f"In {span(names)}, {fact}. " for fact, names in facts.items()]
    others = [name for names in list(facts.values())[most:] for name in names]
    return "".join(cases[:most]) + (
        f"The codebook shows such a doubt for {span(others)} too. " if others else ""
    )


def message(draft: Draft) -> list[Part]:
    """Empty if there is nothing to ask."""
    parts = numbered(questions_of(draft))
    if asked := [name for name, entry in draft.entries.items() if entry.is_open]:
        ranges = as_ranges(asked, list(draft.entries))
        parts += [
            "\nOr leave the columns out with "
            if len(asked) > 1
            else "\nOr leave the column out with ",
            Option("exclude", ranges if len(",".join(ranges)) <= LONGEST_OPTION else None),
            ". `pcafa codebook FILE`",
            InPython(" or pcafa.codebook"),
            " gives a table of every column and question, to edit and pass to ",
            Option("codebook", bare=True),
            ".",
        ]
    return parts


def numbered(questions: list[tuple[Part, ...]]) -> list[Part]:
    if len(questions) < 2:
        return [part for question in questions for part in question]
    parts: list[Part] = [f"The file raises {len(questions)} questions."]
    for place, question in enumerate(questions, start=1):
        parts += [f"\n{place}. ", *question]
    return parts
