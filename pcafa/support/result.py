"""What every result shares: it cannot be changed, and it displays itself as text or HTML."""

from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
import pandas as pd

Held = TypeVar("Held")
LABELLED = (pd.DataFrame, pd.Series)
MOST_PARTS = 500  # a longer tuple holds names or parameters, and no arrays


class Display(NamedTuple):
    title: str
    tables: list[pd.DataFrame]
    remarks: list[str]


def three_decimals(value: float) -> str:
    """Never '-0.000', and short however large the value."""
    return f"{value:z.3f}" if abs(value) < 1e9 else f"{value:.3e}"


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def freeze(value: Held) -> Held:
    """Make every array in it read-only, in place."""
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
    elif isinstance(value, tuple | list):
        if value and not isinstance(value[0], str) and len(value) <= MOST_PARTS:
            for part in value:
                freeze(part)
    elif isinstance(value, dict):
        for part in value.values():
            freeze(part)
    elif type(value).__module__.startswith("pcafa.") and not isinstance(value, Result):
        freeze(getattr(value, "__dict__", None))
    return value


class Result:
    """The base of all results, which are frozen dataclasses.

    Their pandas attributes are handed out as copies, so editing one leaves the result as it was.
    Their arrays are read-only.
    """

    def __post_init__(self) -> None:
        for value in vars(self).values():
            freeze(value)

    if not TYPE_CHECKING:

        def __getattribute__(self, name: str) -> object:
            value = object.__getattribute__(self, name)
            return value.copy() if isinstance(value, LABELLED) else value

    def _display(self) -> Display:
        raise NotImplementedError

    def __repr__(self) -> str:
        title, tables, remarks = self._display()
        shown = [
            table.to_string(float_format=three_decimals, max_rows=60, max_cols=30, na_rep="")
            for table in tables
        ]
        footer = "\n".join(fill(remark, 88) for remark in remarks)
        return "\n\n".join(filter(None, [fill(title, 88), *shown, footer]))

    def _repr_html_(self) -> str:
        title, tables, remarks = self._display()
        shown = [
            table.to_html(float_format=three_decimals, max_rows=60, max_cols=30, na_rep="")
            for table in tables
        ]
        footer = [f"<p><small>{escape(remark)}</small></p>" for remark in remarks]
        body = "\n".join([f"<p><strong>{escape(title)}</strong></p>", *shown, *footer])
        # The classes keep MathJax from reading a '$' in a column name as mathematics.
        return f'<div class="pcafa-result tex2jax_ignore mathjax_ignore">\n{body}\n</div>'
