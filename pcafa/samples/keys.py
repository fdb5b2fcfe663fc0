"""A key: the items of one scale or factor, with a minus sign on each that is reversed."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence

import pandas as pd

from pcafa.samples.correlation import Correlation, Data, of_sample
from pcafa.samples.sample import Weights, separated
from pcafa.samples.table import as_frame
from pcafa.support.checks import check_known
from pcafa.support.errors import InputError


def signed_items(owner: str, items: object, columns: Collection[Hashable]) -> dict[Hashable, int]:
    """1 or -1 for each item, from names such as "-q1", or from a mapping to those two numbers."""
    if isinstance(items, Mapping) or hasattr(items, "to_dict"):
        items = dict(items)  # type: ignore[call-overload]
    by_text = {str(name): name for name in columns}
    pairs = list[tuple[Hashable, int]]()
    listed = [items] if isinstance(items, str) or not isinstance(items, Iterable) else items
    for item in listed:
        sign = items[item] if isinstance(items, Mapping) else 1
        if item is None or not isinstance(item, Hashable) or sign not in (1, -1):
            raise InputError(f'Give the items of \'{owner}\' as a list, such as ["q1", "-q2"].')
        if isinstance(item, str) and item.startswith("-") and item not in by_text:
            item = by_text.get(item[1:], item[1:])
            sign = -sign
        pairs.append((item, int(sign)))
    key = dict(pairs)
    check_known(key, columns, f"The key of '{owner}' names")
    if not key or len(key) < len(pairs):
        raise InputError(f"The key of '{owner}' must name some items, each of them once.")
    return key


def check_keys(keys: object) -> None:
    if not isinstance(keys, Mapping) or not keys:
        raise InputError('keys must map each scale to its items, as in {"calm": ["q1", "-q2"]}.')


def by_scale(
    data: Data, keys: Mapping[str, Sequence[Hashable]], weights: Weights | None
) -> Iterator[tuple[str, Data, list[Hashable], Weights | None]]:
    """Each scale's name, its part of the data, its reversed items, and the weights."""
    check_keys(keys)
    if not isinstance(data, Correlation):
        rows, weights = separated(data, weights)
        data = as_frame(rows)
    for scale, items in keys.items():
        if isinstance(data, pd.DataFrame):
            signs = signed_items(scale, items, data.columns)
            part: Data = data[list(signs)]
        else:
            signs = signed_items(scale, items, data.names)
            part = data.selected(list(signs))
            if not data.is_plain:
                part = of_sample(data.sample.selected(list(signs)), data.method, data.continuity)
        if len(signs) < 2:
            raise InputError(f"'{scale}' has one item, and a reliability needs two.")
        yield scale, part, [item for item, sign in signs.items() if sign < 0], weights
