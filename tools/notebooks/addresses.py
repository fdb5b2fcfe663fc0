"""Where a notebook can be run. The repository's address is set once, in _config.yml."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

import yaml

CONFIG = Path(__file__).parents[2] / "_config.yml"
# Libraries that JupyterLite is not given, by the name under which a chapter imports them.
NOT_IN_THE_BROWSER = ("factor_analyzer",)
DOWNLOAD = "about 75 MB"  # Pyodide and the libraries, which a browser fetches once
# What a chapter fetches to run in its own page: at the start, and then only if a cell imports it.
FIRST_DOWNLOAD = "about 35 MB"
LATER_DOWNLOADS = "SciPy (20 MB) and scikit-learn (7 MB)"


@cache
def _setting(name: str) -> str:
    return str(yaml.safe_load(CONFIG.read_text(encoding="utf-8"))["repository"][name] or "")


def repository() -> str:
    return _setting("url").removesuffix("/").removesuffix(".git")


def hosted_links(notebook: str) -> dict[str, str]:
    """Colab and Binder links for a path under notebooks/, if there is a repository on GitHub."""
    found = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+)", repository())
    if not found:
        return {}
    name, branch, path = found[1], _setting("branch"), f"notebooks/{notebook}"
    return {
        "Colab": f"https://colab.research.google.com/github/{name}/blob/{branch}/{path}",
        "Binder": f"https://mybinder.org/v2/gh/{name}/{branch}?labpath={quote(path, safe='')}",
    }


def lacking_in_browser(notebook: Path) -> list[str]:
    text = notebook.read_text(encoding="utf-8")
    return [name for name in NOT_IN_THE_BROWSER if f"import {name}" in text]
