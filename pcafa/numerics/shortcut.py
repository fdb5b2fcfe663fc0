"""A quick way to the optimum of a factor model that fits well, with no eigenproblem of size p.

Once the uniquenesses are nearly right, R - Psi is nearly of rank k, so one product with it brings
the axes much nearer to its leading eigenvectors. The axes and the uniquenesses therefore move
together. Any sign of trouble gives up, and leaves the fit to the slower and surer methods.
"""

import numpy as np

from pcafa.numerics import Array
from pcafa.numerics.eigen import is_positive_definite
from pcafa.numerics.extraction import FLAT, FLOOR, Extraction

MOST_STEPS = 30
LEAST_PROGRESS = 0.8


def settled(
    matrix: Array, axes: Array, start: Array, *, weighted: bool
) -> tuple[Array, Array] | None:
    """Uniquenesses at which the diagonal is fitted exactly, and a basis for their loadings.

    `weighted` measures each variable in its own uniqueness, as maximum likelihood does.
    """
    unique, last, identity = start, np.inf, np.eye(len(matrix))
    try:
        for count in range(MOST_STEPS):
            image = matrix @ axes - unique[:, None] * axes
            axes = image @ np.linalg.inv(axes.T @ image)
            left = 1 - unique - np.einsum("ij,ij->i", axes, image)
            if (size := np.abs(left).max()) < FLAT / 2:
                return unique, image
            if count == 1:  # how a change of the uniquenesses shows on the diagonal, near enough
                scale = unique if weighted else np.ones(len(unique))
                basis = np.linalg.qr(image / np.sqrt(scale)[:, None]).Q
                undo = scale[:, None] * np.linalg.inv((identity - basis @ basis.T) ** 2) / scale
            unique = unique + (undo @ left if count else left)
            if not unique.min() > FLOOR or (count > 3 and size > LEAST_PROGRESS * last):
                break
            axes, last = axes / unique[:, None] if weighted else axes, size
    except np.linalg.LinAlgError:
        pass
    return None


def least_squares(matrix: Array, axes: Array, start: Array) -> Extraction | None:
    """The fit at which principal axes come to rest, if the factors stand clear of what is left."""
    if (found := settled(matrix, axes, start, weighted=False)) is None:
        return None
    unique, basis = found[0], np.linalg.qr(found[1]).Q
    reduced = matrix - np.diag(unique)
    values, turn = np.linalg.eigh(basis.T @ reduced @ basis)
    vectors = basis @ turn[:, ::-1]
    residual = reduced - (vectors * values[::-1]) @ vectors.T
    misfit = float(np.vdot(residual, residual))
    is_exact = max(np.abs(residual @ vectors).max(), np.abs(residual.diagonal()).max()) < 10 * FLAT
    is_firm = is_positive_definite((np.eye(len(matrix)) - basis @ basis.T) ** 2, 1e-6)
    if not (is_exact and is_firm and np.sqrt(misfit) + 1e-4 < values[0]):
        return None
    loadings = vectors * np.sqrt(values[::-1])
    return Extraction(loadings, unique, misfit / 2, True, True, misfit / values[0] ** 2)
