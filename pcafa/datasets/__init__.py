"""The book's data sets, and the paper's tables as printed."""

from pcafa.datasets.files import NAMES, load, published

__all__ = ["NAMES", "load", "published"]
