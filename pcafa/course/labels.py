"""Putting a labelled answer in the expected order, whichever way round it was given."""

import re
from typing import Any, NamedTuple

import numpy as np

from pcafa.numerics import Array


class Arranged(NamedTuple):
    """`strangers` are the answer's labels that fit none of ours, if its others do."""

    values: Array
    strangers: tuple[str, ...] = ()


def names_it(given: str, wanted: str) -> bool:
    """'V10', 'log_v10' and 'log(v10)' all name v10, and 'v100' does not."""
    pattern = rf"(?<![^\W_]){re.escape(wanted.strip())}(?![^\W_])"
    return bool(re.search(pattern, given, re.IGNORECASE) or given.casefold() == f"log{wanted}")


def _places(given: list[str], wanted: list[str]) -> dict[int, int]:
    """For each of our labels that the answer has, where it has it. Exact ones are taken first."""
    places = {i: given.index(name) for i, name in enumerate(wanted) if name in given}
    for i, name in sorted(enumerate(wanted), key=lambda pair: -len(pair[1])):
        free = [j for j in range(len(given)) if j not in places.values()]
        if i not in places and len(fits := [j for j in free if names_it(given[j], name)]) == 1:
            places[i] = fits[0]
    return places


def arranged(given: dict[str, Any], wanted: dict[str, Any], *, free_columns: bool) -> Arranged:
    """Labels that have nothing in common with ours are ignored, and the values taken in order."""
    values = np.asarray(given["values"], dtype=float)
    labels = [given.get(axis, []) for axis in ("rows", "columns")][: values.ndim]
    labels = [
        names if len(names) == size else []
        for names, size in zip(labels, values.shape, strict=False)
    ]
    ours: list[list[str]] = [
        wanted.get("rows", []),
        [] if free_columns else wanted.get("columns", []),
    ]
    if values.ndim == 2 and _shared(labels[::-1], ours) > _shared(labels, ours):
        values = values.T
        labels = labels[::-1]
    strangers: list[str] = []
    for axis, (theirs, names) in enumerate(zip(labels, ours, strict=False)):
        if not (places := _places(theirs, names)):
            continue
        spare = [j for j in range(len(theirs)) if j not in places.values()]
        strangers += [theirs[j] for j in spare]
        if len(theirs) == len(names):  # renamed ones keep their order among themselves
            order = [places[i] if i in places else spare.pop(0) for i in range(len(names))]
            values = values.take(order, axis)
    return Arranged(np.squeeze(values), tuple(strangers))


def _shared(labels: list[list[str]], ours: list[list[str]]) -> int:
    return sum(len(_places(theirs, names)) for theirs, names in zip(labels, ours, strict=True))
