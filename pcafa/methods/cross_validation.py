"""The number of components that best predicts cells which were held out."""

import numpy as np

from pcafa.methods.spectrum import Spectrum
from pcafa.numerics import held_out
from pcafa.support.choice import NOISE, Choice, by_k
from pcafa.support.errors import InputError
from pcafa.support.messages import Note
from pcafa.support.randomness import Seed, generator

FIRST_TRIED = 30
LEAST_ROWS = 5
CLOSE = 0.001  # of the least error


def by_cross_validation(spectrum: Spectrum, rng: Seed = 0) -> Choice:
    correlation, eigen = spectrum.correlation, spectrum.eigen
    n, p = correlation.required_n("Cross-validation"), len(correlation.names)
    if not correlation.estimator.is_covariance or correlation.estimator.is_noisy:
        raise InputError("Cross-validation predicts values, so it needs Pearson correlations.")
    if n < max(LEAST_ROWS, eigen.rank + 1):
        raise InputError(
            f"Cross-validation needs {max(LEAST_ROWS, eigen.rank + 1):,} complete rows here, and "
            f"can count on {n:,}."
        )
    values = eigen.values[: eigen.rank]
    parts = held_out.folds(values, n, generator(rng).spawn(1)[0])  # leaves other rules' draws alone
    most, tried = min(eigen.rank, p - 1, n - 1 - max(map(len, parts))), FIRST_TRIED
    while True:
        errors = held_out.cell_errors(values, eigen.vectors, parts, min(tried, most))
        errors /= errors[0]
        k = int(np.argmax(errors <= errors.min() + NOISE))
        if tried >= most or 2 * k <= tried:
            break
        tried *= 3
    table, notes = by_k(prediction_error=errors), []
    table.index -= 1
    if k and 0 < errors[k - 1] - errors[k] < CLOSE * errors[k]:
        notes.append(Note("borderline", f"Borderline: k = {k - 1} predicts almost as well."))
    if spectrum.is_wide and k > most / 2:
        notes.append(
            Note(
                "unsuited",
                "Most of the components improve the predictions, so the table is not a few "
                "components and independent noise. This k is for predicting, not for naming.",
            )
        )
    return Choice(k, "the number that best predicts held-out cells", table, notes=tuple(notes))
