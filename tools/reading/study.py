"""Read simulated files with no options, and compare each with its truth.

    python -m tools.reading.study [--files 5000] [--first 0]

A file's seed is its number. Any that is read wrongly is listed, and makes the exit status 1.
"""

import argparse
import os
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pcafa.files.options import Options, Purpose
from pcafa.files.tables import read
from pcafa.support.errors import InputError
from tools.reading.exports import export
from tools.reading.surveys import Survey, simulated


class Outcome(NamedTuple):
    seed: int
    is_doubtful: bool
    result: str  # "right", "asked", "refused" or "wrong"
    detail: str = ""


def made(seed: int, folder: Path) -> tuple[Survey, Path]:
    rng = np.random.default_rng(seed)
    survey = simulated(rng)
    return survey, export(rng, survey, folder)


def fault(survey: Survey, found: pd.DataFrame) -> str:
    """How the table differs from the truth, if it does. A constant item cannot be analysed."""
    items = {item.name: item for item in survey.columns if item.truth is not None}
    truth = pd.DataFrame({name: item.truth for name, item in items.items()})
    truth = truth.loc[:, truth.nunique() > 1].dropna(how="all")
    if list(found) != list(truth):
        lost, extra = (
            truth.columns.difference(found.columns),
            found.columns.difference(truth.columns),
        )
        return f"lost {list(lost)}, and gained {list(extra)}"
    if len(found) != len(truth):
        return f"{len(found)} rows, of {len(truth)}"
    for name in truth.columns:
        own, wanted = found[name], truth[name]
        if items[name].order_only:
            own, wanted = own.rank(), wanted.rank()
        if not np.allclose(own, wanted, equal_nan=True):
            pairs = {
                pair
                for pair in zip(map(str, wanted), map(str, own), strict=True)
                if len(set(pair)) > 1
            }
            return f"in '{name}', {sorted(pairs)}"
    return ""


def outcome(seed: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        survey, path = made(seed, Path(folder))
        try:
            detail = fault(survey, read(path, Options(), Purpose()).numbers)
        except InputError as error:
            result = "asked" if error.kind == "questions" else "refused"
            return Outcome(seed, survey.is_doubtful, result, str(error))
    return Outcome(seed, survey.is_doubtful, "wrong" if detail else "right", detail)


def main() -> int:
    parser = argparse.ArgumentParser(description="Read simulated files whose truth is known.")
    parser.add_argument("--files", type=int, default=5_000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--questions", action="store_true", help="list the needless ones too")
    given, tally = parser.parse_args(), Counter[tuple[bool, str]]()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the two workers
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for found in pool.map(outcome, range(given.first, given.first + given.files), chunksize=20):
            tally[found.is_doubtful, found.result] += 1
            is_needless = found.result == "asked" and not found.is_doubtful
            if found.result in ("wrong", "refused") or (is_needless and given.questions):
                print(
                    f"{found.seed} {found.result}: {found.detail.splitlines()[0][:200]}", flush=True
                )
    for is_doubtful, title in ((False, "Not doubtful"), (True, "Doubtful")):
        counts = (f"{tally[is_doubtful, r]:,} {r}" for r in ("right", "asked", "refused", "wrong"))
        print(f"{title}: {', '.join(counts)}")
    return int(tally[False, "wrong"] + tally[True, "wrong"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
