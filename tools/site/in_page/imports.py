"""Fetch a library when it is first imported. book/_static/live/worker.js does the fetching."""

import ctypes
import importlib
import sys
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Fetcher:
    """A finder that installs a package, and leaves the usual finders to find it."""

    packages: dict[str, str]  # by the name under which each is imported
    install: Callable[[str], None]

    def find_spec(self, name: str, *_: object) -> None:
        if name not in self.packages:
            return
        try:
            self.install(self.packages[name])
        except Exception as error:
            # Not an ImportError, which a library would take to mean "do without it from now on".
            message = f"{name} could not be downloaded. Check the connection, and run this again."
            raise ConnectionError(message) from error
        del self.packages[name]
        importlib.invalidate_caches()


def fetch_on_import(packages: dict[str, str], install: Callable[[str], None]) -> None:
    sys.meta_path.insert(0, Fetcher(packages, install))


def open_library(path: str) -> None:
    ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
