"""Fitting a few components straight to standardised rows that may hold NaN."""

import numpy as np

from pcafa.numerics import Array

MOST_STEPS = 5_000
SETTLED = 1e-9


def impute(standard: Array, k: int) -> tuple[Array, bool]:
    """Fill the gaps with a rank-k reconstruction, refit, and repeat. Also says if it settled.

    Each component is shrunk by the share of its variance that noise could account for. Without
    that, a row with few observed cells can be fitted exactly and filled with wild values.
    """
    gaps, filled = np.isnan(standard), np.nan_to_num(standard)
    for _ in range(MOST_STEPS):
        mean, spread = filled.mean(axis=0), filled.std(axis=0)
        z = (filled - mean) / spread
        short = z.T if len(z) < z.shape[1] else z  # either product has the same eigenvalues
        values, vectors = np.linalg.eigh(short.T @ short)
        kept = vectors[:, -k:]
        noise = values[:-k].sum() / (min(len(z) - 1, z.shape[1]) - k)
        shrinkage = 1 - noise / np.maximum(values[-k:], np.finfo(float).tiny)
        rebuilt = (short @ kept * shrinkage) @ kept.T
        guesses = ((rebuilt if short is z else rebuilt.T) * spread + mean)[gaps]
        change = np.abs(guesses - filled[gaps]).max(initial=0)
        filled[gaps] = guesses
        if change < SETTLED:
            return filled, True
    return filled, False


def nipals(standard: Array, k: int) -> tuple[Array, Array, bool]:
    """n x k scores and p x k unit directions, by regressions that skip the missing cells."""
    seen = (~np.isnan(standard)).astype(float)
    residual = np.nan_to_num(standard)
    scores, directions = np.zeros((len(residual), k)), np.zeros((residual.shape[1], k))
    settled = True
    tiny = np.finfo(float).tiny
    # One variable would be a poor start: it may be uncorrelated with the leading component.
    mixture = np.random.default_rng(0).standard_normal(residual.shape[1])
    for j in range(k):
        direction = mixture
        for _ in range(MOST_STEPS):
            score = residual @ direction / np.maximum(seen @ direction**2, tiny)
            previous = direction
            direction = score @ residual / np.maximum(score**2 @ seen, tiny)
            direction /= np.linalg.norm(direction)
            if np.abs(direction - previous).max() < SETTLED:
                break
        else:
            settled = False
        scores[:, j] = score
        directions[:, j] = direction
        residual -= seen * np.outer(score, direction)
    scores[~seen.any(axis=1)] = np.nan
    return scores, directions, settled
