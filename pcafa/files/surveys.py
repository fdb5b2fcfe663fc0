"""From the body of a file to a `Reading`, with all that is particular to questionnaires."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low

import pandas as pd

from pcafa.files import answers
from pcafa.files.blocks import find_blocks
from pcafa.files.cells.grids import Cell, Grid
from pcafa.files.cells.layout import count_numbers, distinct
from pcafa.files.cells.values import is_date, is_missing
from pcafa.files.codes import without_codes
from pcafa.files.codings import Answers, Coding, labelled_number
from pcafa.files.draft.vocabulary import KNOWN, normalised
from pcafa.files.options import Options, Reading
from pcafa.files.sorting import NOT_CHOSEN, sorted_out
from pcafa.support.errors import InputError
from pcafa.support.messages import Note

UNKNOWN = Note("unknown_answers", "answers in words whose order is not known")
EVENT = re.compile(r"(redcap[ _])?(event[ _]name|repeat[ _]instance)", re.IGNORECASE)


@dataclass(frozen=True)
class Body:
    """A file's rows, and what its headings or labels have already said about its columns."""

    cells: pd.DataFrame
    headings: list[str]
    has_header: bool = True
    decimal: str = "."
    skipped: dict[int, Note] = field(default_factory=dict)
    platform: str | None = None
    aside: Mapping[str, Note] = field(default_factory=dict)
    wording: dict[str, str] = field(default_factory=dict)
    codings: Sequence[Coding] = ()


def with_answers_as_numbers(grid: Grid, options: Options) -> Grid:
    """The table is found by its numbers, so for that purpose an answer in words counts as one."""
    rows = grid.top[:300]
    counts = Counter(
        cell
        for row in rows
        for cell in row[:1000]
        if isinstance(cell, str) and cell[:1].isprintable() and not cell.replace(".", "").isdigit()
    )
    repeated = {
        cell: normalised(cell)
        for cell, count in counts.items()
        if count > 2 and not is_missing(cell) and not is_date(cell)
    }
    known = KNOWN | {normalised(level) for scale in options.scales for level in scale}
    words = {cell for cell, word in repeated.items() if word in known or labelled_number(word)}
    if not any(count_numbers(row) or words.intersection(row) for row in rows):
        words = set(repeated)
    if not words:
        return grid

    def counted(cell: Cell) -> Cell:
        return 1 if cell in words else cell

    return replace(grid, top=[list(map(counted, row)) for row in grid.top])


def interpreted(body: Body, options: Options) -> Reading:
    names = distinct(body.headings, body.has_header)
    wanted = options.wanted(names)
    aside = {name: why for name, why in body.aside.items() if not wanted[name]}
    wanted |= dict.fromkeys(aside, False)
    cells, codings, unknown = answers.coded(body.cells, wanted, options.missing, options.scales)
    codings, is_survey = (
        [*body.codings, *codings],
        bool(body.platform or any(c.limits for c in codings)),
    )
    try:
        reading = sorted_out(
            cells,
            body.headings,
            body.has_header,
            wanted,
            options.missing,
            body.decimal,
            body.skipped,
            is_lenient=is_survey,
        )
    except InputError as error:
        if unknown and error.kind == "no_measurements":
            raise _refusal(unknown) from None
        raise
    wording = {name: text for name, text in body.wording.items() if text and text != name}
    blocks, p = find_blocks(reading.numbers, wording, codings), reading.numbers.shape[1]
    # Categories, such as yes and no, also come in blocks. Ratings have more steps.
    ratings = [
        block
        for block in unknown
        if median_low(len(each.words) for each in block) >= (3 if is_survey else 4)
        and (is_survey or 2 * len(block) >= p)
    ]
    if unknown and not ratings and p < 2:  # with nothing else to analyse, they must be the items
        raise _refusal(unknown)
    if not blocks and sum(map(len, ratings)) > (0 if body.platform else p):
        raise _refusal(ratings)
    left_out = {name: aside.get(name, why) for name, why in reading.columns_left_out.items()}
    unchosen = (name for name, why in left_out.items() if why.kind == "text" and name not in aside)
    left_out |= {name: NOT_CHOSEN for name in unchosen if wanted[name] is False and is_survey}
    left_out |= {each.name: UNKNOWN for block in ratings for each in block}
    declared = [name for coding in codings if coding.limits for name in coding.columns]
    numbers, notes = without_codes(
        reading.numbers, blocks, keep=options.keep_codes, declared=declared
    )
    return replace(
        reading,
        numbers=numbers,
        columns_left_out=left_out,
        notes=(
            *reading.notes,
            *notes,
            *map(answers.unknown_words, ratings),
            *_of_the_rows(reading, body),
        ),
        platform=body.platform,
        wording=wording,
        codings=tuple(codings),
        blocks=tuple(blocks),
    )


def _of_the_rows(reading: Reading, body: Body) -> Iterator[Note]:
    """Signs that the rows are not one sample of different people."""
    columns = {
        **dict(reading.labels.items()),
        **dict(reading.numbers.filter(like="filter_$").items()),
    }
    for name, cells in columns.items():
        if body.platform and EVENT.fullmatch(str(name)) and cells[cells != ""].nunique() > 1:
            yield Note(
                "repeated",
                f"'{name}' has several values, so people may have more than one row. All rows were "
                "analysed as if from different people. Export one event, to be safe.",
            )
        if name == "filter_$" and (count := int(cells.isin([0, "0", "Not Selected"]).sum())):
            yield Note(
                "filter", f"SPSS's filter leaves out {count:,} rows. Here they were read too."
            )


def _refusal(blocks: list[list[Answers]]) -> InputError:
    return InputError(*answers.unknown_words(max(blocks, key=len)).parts, kind="unknown_answers")
