"""Build JupyterLite, with pcafa and the notebooks inside it: python -m tools.lite OUTPUT"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
from pathlib import Path

import nbformat
from hatchling.builders.wheel import WheelBuilder
from nbformat.v4 import new_code_cell

from pcafa.datasets.files import notebooks
from tools.addresses import lacking_in_browser
from tools.environment import locked_packages

ROOT = Path(__file__).parent.parent
CACHE = ROOT / ".tools" / "wheels"
# What the package needs and Pyodide does not have. These are served from the site itself.
OWN_WHEELS = ("charset-normalizer", "comm", "et-xmlfile", "openpyxl", "seaborn", "tqdm")
INSTALL = "# Sets up the browser's Python, which takes a moment.\n%pip install -q pcafa"
KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
# Without this, a package that is missing here would be looked for on PyPI by name.
SETTINGS = {"@jupyterlite/pyodide-kernel-extension:kernel": {"disablePyPIFallback": True}}


def locked_wheel(name: str) -> Path:
    wheels = locked_packages()[name]["wheels"]
    wheel = next(wheel for wheel in wheels if wheel["url"].endswith("-none-any.whl"))
    path = CACHE / wheel["url"].rsplit("/", 1)[1]
    if not path.exists():
        with urllib.request.urlopen(wheel["url"]) as response:
            content = response.read()
        if f"sha256:{hashlib.sha256(content).hexdigest()}" != wheel["hash"]:
            raise SystemExit(f"{path.name} does not have the checksum in uv.lock.")
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return Path(path)


def gather_wheels(folder: Path) -> None:
    config = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    config["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"].remove("notebooks")
    list(WheelBuilder(str(ROOT), config=config).build(directory=str(folder), versions=["standard"]))
    for name in OWN_WHEELS:
        shutil.copy(locked_wheel(name), folder)


def gather_notebooks(folder: Path) -> None:
    """Copies without outputs, which begin by installing the package."""
    for name, path in notebooks().items():
        notebook = nbformat.read(path, 4)
        notebook.metadata.kernelspec = KERNEL
        if not lacking_in_browser(path):  # the others keep their outputs, to be read
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs, cell.execution_count = [], None
            notebook.cells.insert(0, new_code_cell(INSTALL, id="install"))
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, target)


def build(output: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gather_wheels(folder / "pypi")
        gather_notebooks(folder / "files")
        config = {"jupyter-config-data": {"litePluginSettings": SETTINGS}}
        (folder / "jupyter-lite.json").write_text(json.dumps(config))
        shutil.rmtree(output, ignore_errors=True)
        command = [
            "build",
            "--output-dir",
            str(output.resolve()),
            "--apps",
            "lab",
            "--no-sourcemaps",
        ]
        run = [sys.executable, "-m", "jupyterlite_core", *command]
        done = subprocess.run(run, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stdout + done.stderr)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
