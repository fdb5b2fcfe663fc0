"""Anything random takes `rng`, a seed or a Generator, and is repeatable by default."""

from typing import TypeAlias

import numpy as np

from pcafa.support.checks import check_count

Seed: TypeAlias = int | np.random.Generator | None


def generator(rng: Seed) -> np.random.Generator:
    """The Generator itself, or a new one from the seed. None asks for a fresh, unrepeatable one."""
    if rng is None or isinstance(rng, np.random.Generator):
        return np.random.default_rng(rng)
    return np.random.default_rng(check_count("rng", rng, least=0))
