"""The book's data sets, the generators of the simulated ones, and the paper's tables as printed."""

from pcafa.datasets.files import NAMES, load, path, published, r_reference
from pcafa.datasets.portfolios import bank, bank_features, insurance

__all__ = [
    "NAMES",
    "bank",
    "bank_features",
    "insurance",
    "load",
    "path",
    "published",
    "r_reference",
]
