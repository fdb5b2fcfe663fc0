"""Principal component analysis and factor analysis, with labelled, immutable results."""

from importlib import import_module
from types import ModuleType

from pcafa import datasets
from pcafa.comparison import align, congruence
from pcafa.components import Components, pca
from pcafa.correlations import Correlation, correlation
from pcafa.errors import (
    ConvergenceWarning,
    IndefiniteMatrixWarning,
    InputError,
    MissingValuesError,
    PcafaWarning,
    SingularMatrixError,
)
from pcafa.factors import Factors, fa
from pcafa.grouping import Groups, group_variables
from pcafa.published.ledger import ledger, ledger_summary
from pcafa.rotations import Rotation
from pcafa.rules import Choice, explained_variance, half_the_variables, kaiser, min_communality
from pcafa.solution import Solution

__version__ = "0.1.0"

__all__ = [
    "Choice",
    "Components",
    "ConvergenceWarning",
    "Correlation",
    "Factors",
    "Groups",
    "IndefiniteMatrixWarning",
    "InputError",
    "MissingValuesError",
    "PcafaWarning",
    "Rotation",
    "SingularMatrixError",
    "Solution",
    "align",
    "congruence",
    "correlation",
    "datasets",
    "explained_variance",
    "fa",
    "group_variables",
    "half_the_variables",
    "kaiser",
    "ledger",
    "ledger_summary",
    "min_communality",
    "pca",
]


def __getattr__(name: str) -> ModuleType:
    """Import `pcafa.plot`, and matplotlib with it, only when it is first used."""
    if name == "plot":
        return import_module("pcafa.plot")
    raise AttributeError(f"module 'pcafa' has no attribute {name!r}")
