"""What the value labels of an SPSS or Stata file say: which codes are gaps, and which are kinds."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import pandas as pd

from pcafa.files.cells.values import as_text
from pcafa.files.codings import LEAST_IN_A_BLOCK, Coding, labelled_number
from pcafa.files.draft.vocabulary import NON_ANSWER, families_of, normalised
from pcafa.support.messages import Note

Labels = Mapping[float, str]
CATEGORIES = Note("categories", "labelled with categories that have no known order")


class Labelled(NamedTuple):
    table: pd.DataFrame
    codings: list[Coding]
    categories: dict[str, Note]


def _word(label: str) -> str:
    word = normalised(label)
    return (labelled_number(word) or (0, word))[1]


def _is_in_order(labels: Labels, values: Collection[float]) -> bool:
    """Only the ends of a scale may be labelled, or the labels may be amounts."""
    words = [_word(labels[value]) for value in sorted(labels)]
    has_bare_steps = any(value not in labels for value in values)
    are_amounts = sum(any(map(str.isdigit, word)) for word in words) > len(words) / 2
    is_graded = {"low", "high"} <= {word.split()[-1] for word in words if word}
    return has_bare_steps or are_amounts or is_graded or bool(families_of(words))


def apply_labels(
    table: pd.DataFrame,
    labels: Mapping[str, Labels],
    ordinal: Collection[str],
    wanted: Mapping[str, bool | None],
) -> Labelled:
    """`ordinal` are the variables that the file marks so. The mark "nominal" is often a default."""
    table, answers, alike = (
        table.copy(deep=False),
        {},
        dict[tuple[tuple[float, str], ...], list[str]](),
    )
    for name, own in labels.items():
        if name in table and table[name].dtype.kind in "fiu":
            answers[name] = {
                v: text for v, text in own.items() if not NON_ANSWER.fullmatch(_word(text))
            }
            table[name] = table[name].mask(table[name].isin(own.keys() - answers[name].keys()))
    sharing = Counter(tuple(sorted(own.items())) for own in answers.values())
    categories = {}
    for name, own in answers.items():
        in_a_block = sharing[tuple(sorted(own.items()))] >= LEAST_IN_A_BLOCK
        is_kind = len(own) > 1 and not (
            in_a_block
            or name in ordinal
            or _is_in_order(own, table[name].dropna().unique().tolist())
        )
        if is_kind and not wanted[name]:
            categories[name] = CATEGORIES
        if (is_kind and not wanted[name]) or wanted[name] is False:
            table[name] = (
                table[name]
                .map(lambda value, own=own: own.get(value, as_text(float(value))))
                .astype(object)
            )
        else:
            alike.setdefault(tuple(sorted(labels[name].items())), []).append(name)
    codings = []
    for pairs, names in alike.items():
        own = answers[names[0]]
        values = {
            f"{as_text(float(v))} = {text}": float(v) if v in own else None for v, text in pairs
        }
        is_scale = len(own) > 1 and max(own) - min(own) <= 100
        codings.append(Coding(tuple(names), values, (min(own), max(own)) if is_scale else None))
    return Labelled(table, codings, categories)
