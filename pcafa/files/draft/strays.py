"""Questions about the cells that an entry does not explain."""

import re
from collections.abc import Iterable

import numpy as np

from pcafa.files.cells.columns import Column
from pcafa.files.cells.sheets import Sheet
from pcafa.files.cells.values import BEYOND_A_LIMIT, as_text, excerpt, number, span_of
from pcafa.files.entries import Codebook, Question, resolved
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, Part, listing, quoted

MOST_EXAMPLES = 3
BEYOND = "some cells are below a limit of detection, or above one"
SUBSTITUTE = (
    "They are no gaps. To count each as half its limit, so that '<0.5' is 0.25, use ",
    Option("below_limit", 0.5),
    ".",
)
GIVE_A_VALUE = ("They are no gaps. Give each a value in a codebook's 'answers', such as BDL=0.01.",)
ONE_WAY = ("Write all the numbers one way, or give each a value with ", Option("levels"), ".")
COULD_BE_AN_AMOUNT = re.compile(r".*\d|none|nil|never|not? |trace|zero", re.IGNORECASE)
NUMBERS_IN_WORDS = re.compile(
    r"([\W\dx]|over|under|above|below|more|less|greater|higher|lower|than|at|least|most|"
    r"or|and|up|from|to|thru|through|hi(ghest)?|lo(west)?|inf)+",
    re.IGNORECASE,
)


def check_gaps(texts: Iterable[str], sheet: Sheet) -> None:
    """'>90' means the cells that are so written. If there are none, a range was meant."""
    for text in texts:
        is_read = number(text) or (".." in text and span_of(text, sheet.decimal))
        if is_read or not re.search(r"\d", text) or not NUMBERS_IN_WORDS.fullmatch(text):
            continue
        if not any(column.cells_like(text).any() for column in sheet.columns.values()):
            raise InputError(
                f"No cell holds '{text}'. To make numbers missing, give each by itself, or a range "
                "with both its ends, such as 91..999."
            )


def stray_cells(column: Column, strays: np.ndarray, rows: "np.ndarray") -> dict[str, int]:
    """Each different one, with the first row that holds it."""
    texts = list(column.counts)
    first: dict[str, int] = {}
    for place in np.flatnonzero(strays)[:10_000]:
        code = column.word_codes[place]
        first.setdefault(texts[code] if code >= 0 else as_text(column.numbers[place]), rows[place])
    return first


def examples(cells: dict[str, int]) -> str:
    held = (f"row {row} holds '{excerpt(text)}'" for text, row in cells.items())
    return listing(held, most=MOST_EXAMPLES)


def with_strays_asked(sheet: Sheet, entries: Codebook) -> Codebook:
    asked = {}
    odd: dict[str, dict[str, int]] = {}
    for name, entry in entries.items():
        column = sheet.columns[name]
        has_values = any(value is not None for value in entry.answers.values())
        is_unnumbered = (
            not has_values and 2 * column.counts.total() > np.isfinite(column.numbers).sum()
        )
        is_awaiting = entry.questions and (is_unnumbered or None in entry.answers.values())
        if not (entry.is_read and column.counts) or is_awaiting:
            continue
        strays = resolved(column, entry).strays & (column.word_codes >= 0)
        cells = stray_cells(column, strays, sheet.body.index.to_numpy())
        limits = {text: row for text, row in cells.items() if BEYOND_A_LIMIT.fullmatch(text)}
        amounts = {text: row for text, row in cells.items() if number(text)}
        if unstated := [text for text in limits if not re.search(r"\d", text)]:
            fact = f"{quoted(unstated)} stands for values below a limit of detection"
            entry = entry.asking(Question(fact, GIVE_A_VALUE))
        if len(limits) > len(unstated):
            entry = entry.asking(Question(BEYOND, SUBSTITUTE))
        if amounts:
            entry = entry.asking(_of_other_numbers(amounts, column.decimal))
        if rest := {text: cells[text] for text in cells if text not in limits | amounts}:
            odd[name] = rest
        asked[name] = entry
    remedy = _remedy({text for cells in odd.values() for text in cells})
    return asked | {name: asked[name].asking(Question(examples(odd[name]), remedy)) for name in odd}


def _of_other_numbers(cells: dict[str, int], decimal: str) -> Question:
    units = {found.unit: text for text in reversed(cells) if (found := number(text))}
    if any(units):
        one_of_each = {text: cells[text] for text in units.values()}
        return Question(f"the column mixes units: {examples(one_of_each)}", ONE_WAY)
    remedy = "Write all the numbers one way, or set ", Option("decimal"), "."
    return Question(f"{examples(cells)}, but the decimal mark is '{decimal}'", remedy)


def _remedy(texts: set[str]) -> tuple[Part, ...]:
    """An option with its value is pasted without a thought, so it is never given for 'None'."""
    are_plain = all(text == excerpt(text) and not COULD_BE_AN_AMOUNT.match(text) for text in texts)
    gaps = Option("na", sorted(texts) if are_plain and len(texts) <= MOST_EXAMPLES else None)
    return (
        "Correct any slip in the file. Where a word means no answer, use ",
        gaps,
        ". Where it is an answer, list all the answers in ",
        Option("levels"),
        ", lowest first, or give its value in a codebook.",
    )
