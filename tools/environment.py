"""Write environment.yml from uv.lock, so that conda and uv install the same versions."""

import tomllib
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
GROUPS = ("book", "test", "lab")
# The numerical libraries come from conda-forge. It trails PyPI on the rest, which pip installs.
FROM_CONDA = {"matplotlib", "numpy", "scikit-learn", "scipy"}
HEADER = """\
# Generated from uv.lock by `make lock`. Use it with: conda env create -f environment.yml
name: pcafa
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python={python}
  - pip
"""


def locked_packages() -> dict[str, Any]:
    packages = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]
    return {package["name"]: package for package in packages}


def locked_versions() -> dict[str, str]:
    """The locked version of each package that pyproject.toml asks for by name."""
    packages = locked_packages()
    project = packages["pcafa"]
    groups = [project["dependencies"], *(project["dev-dependencies"][name] for name in GROUPS)]
    wanted = {dependency["name"] for group in groups for dependency in group}
    return {name: package["version"] for name, package in packages.items() if name in wanted}


def environment() -> str:
    versions = locked_versions()
    conda = [f"  - {name}=={version}" for name, version in versions.items() if name in FROM_CONDA]
    pip = [f"      - {name}=={v}" for name, v in versions.items() if name not in FROM_CONDA]
    python = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
    return HEADER.format(python=python) + "\n".join([*conda, "  - pip:", *pip, "      - -e .", ""])


if __name__ == "__main__":
    (ROOT / "environment.yml").write_text(environment(), encoding="utf-8", newline="\n")
