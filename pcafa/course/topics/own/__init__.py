"""The topics that can be set on a teacher's own table, and whether a table is fit for them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pcafa.course.cases import Topic
from pcafa.course.topics.own import clarity, components, factors
from pcafa.course.topics.own.pool import DataFile, Pool, account_of, check_measurements, read_pool
from pcafa.files.applying import Reading
from pcafa.support.errors import InputError
from pcafa.support.messages import Option, Part, listing, quoted
from pcafa.support.wording import counted

ROWS_FOR_A_COLUMN = 3


class OwnTopic(NamedTuple):
    """Each student gets so many `samples`, of the first of the `sizes` that gives clear answers."""

    topic: Callable[[Pool], Topic]
    attempt: clarity.Attempt
    samples: int
    sizes: tuple[int, ...]
    fewest_rows: int  # in a sample
    fewest_columns: int
    check: Callable[[Pool], None] = lambda _: None


OWN_TOPICS = {
    "components": OwnTopic(components.topic, components.attempt, 1, (400, 1000, 200), 50, 4),
    "factors": OwnTopic(factors.topic, factors.attempt, 2, (500, 1000, 250), 150, 7, factors.check),
}


def chosen_pool(data: DataFile, topic: str) -> tuple[Pool, list[str]]:
    """The table with its size of sample, and what to tell the teacher. Or why it will not do."""
    if topic not in OWN_TOPICS:
        raise InputError(Option("data"), f" is for the topics {listing(OWN_TOPICS)}, not {topic}.")
    own = OWN_TOPICS[topic]
    pool, reading = read_pool(data)
    _check_size(pool, reading, own)
    own.check(pool)
    check_measurements(pool, data.options)
    # One sample's worth of rows is always left out, so that students' rows differ.
    sizes = dict.fromkeys(min(size, len(pool.rows) // (own.samples + 1)) for size in own.sizes)
    causes = []
    for size in sizes:
        sized = replace(pool, size=size)
        if not (cause := clarity.why_unclear(own.attempt, sized)):
            return sized, account_of(sized, reading, own.samples)
        causes.append(cause)
    raise InputError(
        f"{pool.file} cannot give clear answers on {topic}, so nothing was written. ", *causes[0]
    )


def _check_size(pool: Pool, reading: Reading, own: OwnTopic) -> None:
    n, p = pool.rows.shape
    if p < own.fewest_columns:
        parts: list[Part] = [
            f"{pool.file} has {counted(p, 'column')} to analyse, and these questions need "
            f"{own.fewest_columns}."
        ]
        if left_out := reading.columns_left_out:
            parts += [f" If any of {quoted(left_out)} should count, use ", Option("columns"), "."]
        raise InputError(*parts)
    needed = (own.samples + 1) * max(own.fewest_rows, ROWS_FOR_A_COLUMN * p)
    if n >= needed:
        return
    remedy: list[Part] = ["Use a table with more rows."]
    if len(reading.numbers) >= needed:
        gaps = reading.numbers.isna().sum()
        worst = quoted(gaps[gaps > 0].nlargest(3).index)
        remedy = [
            f"Most gaps are in {worst}, which you can leave out with ",
            Option("exclude"),
            ".",
        ]
    elif n >= (own.samples + 1) * own.fewest_rows:
        remedy = ["Choose fewer columns with ", Option("columns"), "."]
    raise InputError(
        f"{pool.file} has {counted(n, 'complete row')}. For students' samples of {p} columns to "
        f"differ, and each to be large enough, it needs {needed:,}. ",
        *remedy,
    )
