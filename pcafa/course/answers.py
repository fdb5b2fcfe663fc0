"""Turning whatever a student gives into plain data.

An encoded answer is a dict of JSON types: `values`, with `rows` and `columns` if it has names;
or `text`; or a `problem`, which is a sentence for the student. A blank answer is None.
"""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from pcafa.support.errors import InputError
from pcafa.support.result import Result

Encoded = dict[str, Any] | None
MOST_VALUES = 10_000


def _as_pandas(answer: dict[Any, Any]) -> "pd.Series[Any] | pd.DataFrame":
    is_table = any(isinstance(value, dict | pd.Series) for value in answer.values())
    return pd.DataFrame(answer) if is_table else pd.Series(answer)


def encode(answer: object, digits: int | None = None) -> Encoded:
    """`digits` is the number of significant ones to keep, for answers that are stored."""
    if answer is None or answer is Ellipsis or (isinstance(answer, str) and not answer.strip()):
        return None
    if isinstance(answer, str):
        return {"text": str(answer)}
    if isinstance(answer, InputError):  # an investigation's notebook could not read it
        return {"problem": str(answer)}
    if isinstance(answer, Result):
        return {"problem": "That is a whole result. Give the part of it that is asked for."}
    try:
        labelled: Any = _as_pandas(answer) if isinstance(answer, dict) else answer
        if isinstance(labelled, pd.DataFrame) and is_string_dtype(labelled.iloc[:, 0]):
            labelled = labelled.set_index(labelled.columns[0])  # as reset_index leaves it
        given = np.asarray(labelled)
        if given.size == 1 and isinstance(given.item(), str):
            return {"text": given.item()}
        if given.dtype.kind not in "fiuO":
            raise TypeError
        values = given.astype(float)
    except Exception:  # a student can pass anything at all, and must never see a traceback
        kind = type(answer).__name__
        return {
            "problem": f"Give a number, or a list or table of numbers alone. This {kind} is not."
        }
    if not values.size:
        return None
    if values.size > MOST_VALUES or not np.isfinite(values).all():
        return {"problem": "That holds missing or infinite values, or far too many."}
    if digits:
        values = np.vectorize(lambda value: float(f"{value:.{digits}g}"))(values)
    encoded = {"values": values.tolist()}
    if isinstance(labelled, pd.Series | pd.DataFrame):
        for key, axis in zip(("rows", "columns"), labelled.axes, strict=False):
            if all(isinstance(name, str) for name in axis):
                encoded[key] = list(axis)
    return encoded
