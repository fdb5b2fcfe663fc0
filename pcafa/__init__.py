"""Principal component analysis and factor analysis, with labelled, immutable results."""

from importlib import import_module
from typing import TYPE_CHECKING

from pcafa.assessment.bootstrap import Bootstrap, bootstrap
from pcafa.assessment.comparison import align, congruence
from pcafa.assessment.diagnostics import (
    Adequacy,
    Screening,
    Sphericity,
    bartlett,
    drop_low_msa,
    kmo,
)
from pcafa.assessment.grouping import Groups, group_variables
from pcafa.assessment.invariance import Invariance, invariance
from pcafa.assessment.omega import Omega, omega
from pcafa.assessment.outliers import Outliers, outliers
from pcafa.assessment.reliability import Reliability, reliability
from pcafa.assessment.scales import scale_scores
from pcafa.assessment.supplementary import Supplementary, supplementary
from pcafa.inputs.correlation import Correlation
from pcafa.inputs.estimation import correlation
from pcafa.models.components import Components, pca
from pcafa.models.confirmatory.comparison import Comparison
from pcafa.models.confirmatory.solution import Confirmatory, cfa
from pcafa.models.confirmatory.testing import ConfirmatoryFit
from pcafa.models.factors import Factors, fa
from pcafa.models.fit_statistics import FitStatistics
from pcafa.models.imputation import Nipals, impute, nipals
from pcafa.models.manuscript import ManuscriptTable
from pcafa.models.rotations import Rotation
from pcafa.models.solution import Solution
from pcafa.rules.choice import Choice
from pcafa.rules.noise import broken_stick, empirical_kaiser, velicer_map
from pcafa.rules.parallel import parallel_analysis
from pcafa.rules.retention import Retention, retention
from pcafa.rules.variance import explained_variance, half_the_variables, kaiser, min_communality
from pcafa.support.errors import (
    ConvergenceWarning,
    HeywoodWarning,
    IndefiniteMatrixWarning,
    InputError,
    MissingValuesError,
    PcafaWarning,
    SingularMatrixError,
)

if TYPE_CHECKING:
    from pcafa import datasets
    from pcafa import plot as plot
    from pcafa.apps.coursework.exercises import check
    from pcafa.apps.coursework.judging import Feedback
    from pcafa.apps.coursework.submissions import save_answers
    from pcafa.apps.ledger.ledger import ledger, ledger_summary
    from pcafa.files.tables import codebook, read_table

__version__ = "0.3.0"

__all__ = [
    "Adequacy",
    "Bootstrap",
    "Choice",
    "Comparison",
    "Components",
    "Confirmatory",
    "ConfirmatoryFit",
    "ConvergenceWarning",
    "Correlation",
    "Factors",
    "Feedback",
    "FitStatistics",
    "Groups",
    "HeywoodWarning",
    "IndefiniteMatrixWarning",
    "InputError",
    "Invariance",
    "ManuscriptTable",
    "MissingValuesError",
    "Nipals",
    "Omega",
    "Outliers",
    "PcafaWarning",
    "Reliability",
    "Retention",
    "Rotation",
    "Screening",
    "SingularMatrixError",
    "Solution",
    "Sphericity",
    "Supplementary",
    "align",
    "bartlett",
    "bootstrap",
    "broken_stick",
    "cfa",
    "check",
    "codebook",
    "congruence",
    "correlation",
    "datasets",
    "drop_low_msa",
    "empirical_kaiser",
    "explained_variance",
    "fa",
    "group_variables",
    "half_the_variables",
    "impute",
    "invariance",
    "kaiser",
    "kmo",
    "ledger",
    "ledger_summary",
    "min_communality",
    "nipals",
    "omega",
    "outliers",
    "parallel_analysis",
    "pca",
    "read_table",
    "reliability",
    "retention",
    "save_answers",
    "scale_scores",
    "supplementary",
    "velicer_map",
]


# Importing pcafa loads the mathematics alone. These are loaded when they are first used.
_PACKAGES = ("datasets", "plot")
_HOMES = {
    "Feedback": "apps.coursework.judging",
    "check": "apps.coursework.exercises",
    "save_answers": "apps.coursework.submissions",
    "ledger": "apps.ledger.ledger",
    "ledger_summary": "apps.ledger.ledger",
    "codebook": "files.tables",
    "read_table": "files.tables",
}

if not TYPE_CHECKING:  # a type checker would take this to allow any name

    def __getattr__(name: str) -> object:
        if name in (*_PACKAGES, "sklearn"):  # which `dir` leaves out, since it may not import
            return import_module(f"pcafa.{name}")
        if name in _HOMES:
            return getattr(import_module(f"pcafa.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'pcafa' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_PACKAGES, *_HOMES})
