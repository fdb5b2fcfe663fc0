"""An equation among columns: its tidy form, whether the rows bear it out, and its wording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import comb, erf, log, sqrt

import numpy as np

from pcafa.files.rows.statistics import rounding
from pcafa.numerics import Array

MOST_CHANCE = 2e-3
LEAST_UNUSUAL = 5  # rows. Columns that are nearly all 0 agree by chance
EXACT = 2e-7  # of the size of the terms, which allows for single precision
NEGLIGIBLE = 1e-4  # of a deviation: a difference of two single-precision numbers has lost more


@dataclass(frozen=True)
class Equation:
    """column = the weighted sum of the parts + constant, in every row that has them all."""

    column: str
    parts: tuple[str, ...]
    weights: tuple[float, ...]
    constant: float
    is_exact: bool
    skips_gaps: bool = False  # it adds up whichever parts a row has

    def solved_for(self, name: str) -> "Equation":
        terms = {self.column: -1.0} | dict(zip(self.parts, self.weights, strict=True))
        pivot = -terms.pop(name)
        ordered = sorted(terms, key=lambda part: terms[part] / pivot < 0)
        weights = tuple(terms[part] / pivot for part in ordered)
        return Equation(name, tuple(ordered), weights, self.constant / pivot, self.is_exact)

    @property
    def has_equal_weights(self) -> bool:
        return bool(np.allclose(np.abs(self.weights), abs(self.weights[0])))

    def __str__(self) -> str:
        common = abs(self.weights[0]) if self.has_equal_weights else 1
        terms = "".join(
            _signed(weight / common, part)
            for part, weight in zip(self.parts, self.weights, strict=True)
        ).removeprefix(" + ")
        if np.isclose(common * len(self.parts), 1) and len(self.parts) > 1:
            terms = f"({terms.strip()}) / {len(self.parts)}"
        elif not np.isclose(common, 1):
            grouped = terms if terms == self.parts[0] else f"({terms.strip()})"
            terms = f"{common:.6g} \N{MULTIPLICATION SIGN} {grouped}"
        constant = _signed(self.constant, "") if self.constant else ""
        how = "" if self.is_exact else ", to within rounding"
        if self.skips_gaps:
            how += ", from the parts that each row has"
        if self.constant > 0 and terms.startswith(" "):  # it begins with a minus
            return f"{self.column} = {self.constant:.6g}{terms}{how}"
        return f"{self.column} = {terms.strip()}{constant}{how}"


def _signed(weight: float, name: str) -> str:
    size = "" if name and np.isclose(abs(weight), 1) else f"{abs(weight):.6g}"
    term = " \N{MULTIPLICATION SIGN} ".join(filter(None, [size, name]))
    return f" + {term}" if weight > 0 else f" \N{MINUS SIGN} {term}"


def confirmed(names: Sequence[str], rows: Array, guess: Array, p: int) -> Equation | None:
    """The tidy equation near `rows @ guess = constant`, if one holds beyond chance.

    The rows are complete, and hold only the columns concerned, out of p in all.
    """
    if len(rows) < len(names) + 2 or not np.ptp(rows, axis=0).all():
        return None
    some = rows[:10_000]
    unusual = np.count_nonzero((some != np.median(some, axis=0)).any(axis=1))
    if unusual < min(LEAST_UNUSUAL, len(some) / 2):
        return None
    half_units = rounding(rows[:: 1 + len(rows) // 500]).min(axis=0)
    sizes = np.abs(guess)
    for pivot in dict.fromkeys([0, int(sizes.argmax()), int(sizes.argmin())]):
        order = [pivot, *(j for j in range(len(names)) if j != pivot)]
        for weights, fitted in _tidy_weights(rows[:, order], -guess[order[1:]] / guess[pivot]):
            if found := _tested(rows[:, order], weights, half_units[order], fitted, p):
                parts = tuple(names[j] for j in order[1:])
                return Equation(names[pivot], parts, tuple(weights.tolist()), *found)
    return None


def _tidy_weights(rows: Array, guess: Array) -> Iterator[tuple[Array, int]]:
    """A sum, a mean, a rescaled sum and a weighted sum, each with how many numbers it fits."""
    signs = np.sign(guess)
    m = len(guess)
    yield signs, 0
    yield signs / m, 0
    centred = rows - rows.mean(axis=0)
    total = centred[:, 1:] @ signs
    if total.any():
        slope = total @ centred[:, 0] / (total @ total)
        yield signs * float(f"{slope:.3g}"), 1
        yield signs * slope, 1
    spread = centred[:, 1:].std(axis=0)
    free = np.linalg.lstsq(centred[:, 1:] / spread, centred[:, 0], rcond=None)[0] / spread
    if free.round(2).all():
        yield free.round(2), m
    if np.all(np.abs(free) * spread > 1e-6 * centred[:, 0].std()):
        yield free, m + 1


def _tested(
    rows: Array, weights: Array, half_units: Array, fitted: int, p: int
) -> tuple[float, bool] | None:
    """The constant, and whether the equation is exact. None if it fails, or may be chance."""
    left = rows[:, 0] - rows[:, 1:] @ weights
    m = len(weights)
    terms = np.abs(np.append(1, weights))
    exact = EXACT * float(np.minimum(np.abs(rows).max(axis=0), 1e3 * rows.std(axis=0)) @ terms)
    is_plain = not fitted and not _has_near_copy(rows)
    allowances = [max(exact, NEGLIGIBLE * rows[:, 0].std()) if is_plain else exact]
    if m > 1 and fitted <= m and _could_be_rounded(rows, half_units[0]):
        allowances.append(half_units[0] * (1.25 if fitted else 1) + exact)  # a slope has error too
    if len(allowances) > 1 and is_plain:
        allowances.append(half_units @ terms + exact)  # the parts were rounded afterwards too
    for tier, allowance in enumerate(allowances):
        if (constant := _constant(left, allowance)) is None:
            continue
        # An odd constant would centre a remainder that is not rounding at all.
        steps = constant / np.abs(weights).min()
        if (
            tier
            and fitted != 1
            and not (constant.is_integer() or np.isclose(steps, round(steps), rtol=0))
        ):
            continue
        if tier:
            spread = np.hypot(left.std(), np.min(np.abs(weights) * _own_spread(rows[:, 1:])))
        else:
            spread = np.linalg.norm(terms * rows.std(axis=0))
        coarsest = {0: 0.75, 1: 0.3}.get(fitted, 0.1)  # more freedom needs finer rounding
        if (tier == 2 or (tier and fitted)) and allowance > coarsest * spread:
            return None
        # How often a row would come this close if the equation were no truer than its neighbours.
        each = erf(max(allowance, half_units[0]) / spread / sqrt(2))
        tried = log(comb(p, m + 1) * (m + 1)) + 5 * fitted
        evidence = (len(rows) - fitted - bool(constant)) * log(each)
        return (constant, not tier) if evidence + tried < log(MOST_CHANCE) else None
    return None


def _could_be_rounded(rows: Array, half_unit: float) -> bool:
    """Among yes-or-no columns, a whole number of few values is near their sum by accident."""
    levels = [len(np.unique(column)) for column in rows.T]
    return half_unit < 0.4 or levels[0] >= 8 or min(levels) > 2


def _constant(left: Array, allowance: float) -> float | None:
    """The roundest number that every row's remainder is near."""
    low, high = float(left.max() - allowance), float(left.min() + allowance)
    rounded = (0.0, *(round((low + high) / 2, digits) for digits in range(15)))
    return next((value for value in rounded if low <= value <= high), None)


def _own_spread(rows: Array) -> Array:
    """The deviation of each column that the others do not predict."""
    matrix = np.corrcoef(rows, rowvar=False) + 1e-12 * np.eye(rows.shape[1])
    return np.asarray(rows.std(axis=0) / np.sqrt(np.abs(np.diag(np.linalg.inv(matrix)))))


def _has_near_copy(rows: Array) -> bool:
    """On a smooth curve every point is about the mean of its neighbours, yet none is derived."""
    differences = (rows[:, 1:] - rows[:, :1]).std(axis=0) < 0.1 * rows[:, 0].std()
    return bool(np.count_nonzero(differences) > 1)
