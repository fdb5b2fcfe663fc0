"""Whether a sample of a teacher's table gives every question one clear answer."""

import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np
import pandas as pd

from pcafa.course.cases import Case
from pcafa.course.topics.own.pool import Pool
from pcafa.further.comparison import matching
from pcafa.methods.components import pca
from pcafa.methods.solution import Solution
from pcafa.numerics import Array, noise
from pcafa.samples.correlation import Correlation
from pcafa.support.errors import InputError, PcafaWarning, SingularMatrixError
from pcafa.support.messages import Option, Part, quoted

Attempt: TypeAlias = Callable[[Pool, np.random.Generator], Case]
TRIALS = 20
FEWEST_CLEAR = 5
MOST_DRAWS = 500  # for one student. If one draw in 20 is clear, all fail once in 10^11 times
CHOOSE: tuple[Part, ...] = (Option("columns"), " or ", Option("exclude"), ".")


class UnclearError(InputError):
    """Why one sample will not do. The message follows 'In 17 of 20 samples, '."""


@cache
def _noise(n: int, p: int) -> Array:
    """For each eigenvalue of noise, a bar that is too low for anyone's rule, and one too high."""
    draws = noise.wishart_eigenvalues(n, np.ones(p), 2_000, np.random.default_rng(0), reduced=False)
    return np.asarray(np.quantile(draws, [0.5, 0.998], axis=0))


def clear_count(table: Correlation, rows: int) -> int:
    """The k of parallel analysis, with any seed, and by the noise's middle or its 95th centile.

    The last eigenvalue kept and the next then lie either side of a gap, so they are never tied.
    """
    values = pca(table).eigenvalues.to_numpy()
    most, fewest = (int(np.cumprod(values > bar).sum()) for bar in _noise(rows, len(values)))
    if most == 0:
        raise UnclearError("the columns were no more correlated than noise. Use another table.")
    if most == 1:
        raise UnclearError(
            "parallel analysis kept only one dimension, which leaves nothing to rotate. Add "
            "columns that measure something else, or use another table."
        )
    if most != fewest:
        raise UnclearError(
            "the number of dimensions was borderline: an eigenvalue was so near that of noise "
            "that students would rightly disagree. Leave out the columns that go with few others, "
            "using ",
            *CHOOSE,
        )
    return most


def steady_loadings(table: Correlation, solve: Callable[[Correlation], Solution]) -> pd.DataFrame:
    """Of a rotation with one optimum, which barely moves when the correlations are rounded."""
    fit = solve(table)
    loadings = fit.loadings.to_numpy()
    nearby = solve(Correlation(table.matrix.round(4))).loadings.to_numpy()
    order, signs = matching(nearby, loadings)
    has_one_optimum = fit.rotation and fit.rotation.optima == 1
    if not has_one_optimum or np.abs(nearby[:, order] * signs - loadings).max() > 0.001:
        raise UnclearError(
            "the rotation was unstable, so that two right analyses could give different loadings. "
            "Keep columns that fall into clearer groups, using ",
            *CHOOSE,
        )
    return fit.loadings


def clear_leader(values: "pd.Series[float]", margin: float, what: str) -> str:
    """The label of the largest value, if that beats the next by the `margin`."""
    top = values.nlargest(2)
    if top.iloc[0] - top.iloc[1] <= margin:
        raise UnclearError(f"there was a near tie for {what}. Try other columns, using ", *CHOOSE)
    return str(top.index[0])


def check_varies(rows: pd.DataFrame) -> None:
    if constant := list(rows.columns[rows.nunique() < 2]):
        raise UnclearError(
            f"{quoted(constant[:1])} had one value in every row. Leave it out with ",
            Option("exclude"),
            ".",
        )


def _attempted(attempt: Attempt, pool: Pool, rng: np.random.Generator) -> Case | UnclearError:
    try:
        with warnings.catch_warnings(action="error", category=PcafaWarning):
            return attempt(pool, rng)
    except UnclearError as error:
        return error
    except SingularMatrixError:
        cause = "some columns were determined by the others. Leave out totals and copies, using "
    except (InputError, PcafaWarning):
        cause = (
            "the analysis had no proper solution, as when columns nearly copy each other or an "
            "answer is very rare. Leave such columns out, using "
        )
    return UnclearError(cause, *CHOOSE)


def clear_case(attempt: Attempt, pool: Pool, rng: np.random.Generator) -> Case:
    for _ in range(MOST_DRAWS):
        if isinstance(case := _attempted(attempt, pool, rng), Case):
            return case
    raise InputError(f"None of {MOST_DRAWS} samples of {pool.file} gave clear answers.")


def why_unclear(attempt: Attempt, pool: Pool) -> tuple[Part, ...]:
    """Nothing, if enough trial samples are clear. They are seeded, so the verdict repeats."""
    rng = np.random.default_rng(0)
    causes = Counter[tuple[Part, ...]]()
    for tried in range(1, TRIALS + 1):
        if isinstance(case := _attempted(attempt, pool, rng), UnclearError):
            causes[case.parts] += 1
        if tried - causes.total() == FEWEST_CLEAR:
            return ()
    parts: list[Part] = [
        f"Of {TRIALS} samples of {pool.size:,} rows, {TRIALS - causes.total()} gave clear answers, "
        f"and {FEWEST_CLEAR} must."
    ]
    for cause, count in causes.most_common(2):
        parts += [f" In {count}, ", *cause]
    return tuple(parts)
