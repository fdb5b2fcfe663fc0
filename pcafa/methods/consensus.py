"""A rule for the number of common factors: four rules propose, and the loadings decide."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from pcafa.methods.extraction import most_factors
from pcafa.methods.rotation import promax, varimax_criterion
from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import Array, projection
from pcafa.support.choice import Choice, Evidence
from pcafa.support.errors import InputError
from pcafa.support.messages import Note, listing

# These compare with noise. MAP does not, and joins them only to lower the range.
AGAINST_NOISE = ("parallel_analysis", "parallel_factors", "empirical_kaiser")
PANEL = (*AGAINST_NOISE, "velicer_map")
# So many variables, loading so much, mark a factor. A pair may be only two questions in nearly the
# same words, so it counts only at a k that two rules reach.
THREE, PAIR = (3, 0.3), (2, 0.6)
# Parallel analysis of factors can run far ahead of the rest, and each k costs a rotation.
MOST_LEAD = 5


def by_consensus(spectrum: Spectrum, ask: Callable[[str], Choice]) -> Choice:
    """`ask` gives another rule's choice. The recipe is in the docstring of `retention`."""
    spectrum.require_correlations()
    votes = _votes(spectrum, ask)
    surest = min(votes[name] for name in AGAINST_NOISE if name in votes)
    most = most_factors(len(spectrum.correlation.names)) or 1
    ordered = sorted(votes.values())
    runner_up = ordered[-2:][0]
    highest = min(ordered[-1], runner_up + MOST_LEAD, most)
    candidates = range(highest if surest else 0, max(min(ordered[0], highest), 1) - 1, -1)
    loadings = _common_loadings(spectrum) if candidates else np.empty((0, 0))
    unmarked = {}
    k = min(surest, most)
    rule = "the fewest factors that a comparison with noise finds"
    for candidate in (size for size in candidates if size <= loadings.shape[1]):
        marks = [THREE, PAIR] if candidate <= runner_up else [THREE]
        unmarked[candidate] = _count_unmarked(loadings[:, :candidate], marks)
        if not unmarked[candidate]:
            k = candidate
            rule = "the most well-marked factors in the range that the rules give"
            break
    if k == most < runner_up:
        rule = f"as many factors as {len(spectrum.correlation.names)} variables can identify"
    return Choice(k, rule, _table(votes, unmarked), notes=_disagreement(votes, k, most))


def _votes(spectrum: Spectrum, ask: Callable[[str], Choice]) -> dict[str, int]:
    votes = {"parallel_analysis": ask("parallel_analysis").k}  # its errors are ours too
    for name in PANEL[1:]:
        if name == "empirical_kaiser" and spectrum.correlation.estimator.is_noisy:
            continue
        try:
            votes[name] = ask(name).k
        except InputError:  # parallel analysis of factors needs an inverse
            continue
    return votes


def _common_loadings(spectrum: Spectrum) -> Array:
    """Principal axes without iteration, which cannot fail or end in a Heywood case."""
    matrix = spectrum.correlation.moments.correlation
    if spectrum.has_inverse and not spectrum.correlation.repaired:
        unique = 1 / np.diag(spectrum.eigen.inverse)
    else:
        unique = 1 - np.abs(matrix - np.eye(len(matrix))).max(axis=0)
    values, vectors = np.linalg.eigh(matrix - np.diag(unique))
    positive = values > 1e-8
    return np.asarray(vectors[:, positive] * np.sqrt(values[positive]))[:, ::-1]


def _count_unmarked(loadings: Array, marks: list[tuple[int, float]]) -> int:
    """The factors that too few variables mark after promax. Each marks only its strongest."""
    k = loadings.shape[1]
    unit_rows = projection.row_normalised(loadings)
    start = projection.starting_axes(k, 3, np.random.default_rng(0))
    turn = projection.search(unit_rows, varimax_criterion, start, oblique=False, tolerance=1e-6)
    turned = loadings @ turn.transform
    try:
        sizes = np.abs(turned @ promax(turned, unit_rows @ turn.transform, 4))
    except np.linalg.LinAlgError:  # two of the factors are one
        return 1
    owner, size = sizes.argmax(axis=1), sizes.max(axis=1)
    marked = [np.bincount(owner[size >= least], minlength=k) >= count for count, least in marks]
    return int(np.count_nonzero(~np.any(marked, axis=0)))


def _table(votes: dict[str, int], unmarked: dict[int, int]) -> Evidence:
    ks = sorted({*range(min(votes.values()), max(votes.values()) + 1), *unmarked})
    backers = pd.Series([listing(name for name in votes if votes[name] == k) for k in ks])
    counts = pd.array([unmarked.get(k) for k in ks], dtype="Int64")
    return Evidence({"chosen_by": backers, "unmarked_factors": counts}, ks)


def _disagreement(votes: dict[str, int], k: int, most: int) -> tuple[Note, ...]:
    low, high = min(votes.values()), max(votes.values())
    if low == high:
        return ()
    neighbours = listing(f"k = {other}" for other in (k - 1, k + 1) if 0 < other <= most)
    advice = f" Look at {neighbours} as well." if neighbours and k else ""
    text = f"The rules behind the consensus disagree: they give from {low} to {high}.{advice}"
    return (Note("disagreement", text),)
