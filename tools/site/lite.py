"""Build JupyterLite, with pcafa and the notebooks inside it: python -m tools.site.lite OUTPUT"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from pcafa.datasets.files import notebooks
from tools.environment import locked_packages
from tools.notebooks.addresses import DOWNLOAD, lacking_in_browser
from tools.notebooks.reader_cells import without_check
from tools.site.downloads import build_wheel

ROOT = Path(__file__).parents[2]
CACHE = ROOT / ".tools" / "wheels"
# What the package needs and Pyodide does not have. These are served from the site itself.
OWN_WHEELS = ("comm", "et-xmlfile", "openpyxl", "seaborn", "tqdm")
INSTALL = f"# The first run downloads Python and its libraries, {DOWNLOAD}.\n%pip install -q pcafa"
PYODIDE = "https://cdn.jsdelivr.net/pyodide/v0.27.6/full/pyodide.js"
READER = Path(__file__).with_name("lite_page")
IN_TURN = READER / "in-turn.js"
KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
# Without this, a package that is missing here would be looked for on PyPI by name.
SETTINGS = {"disablePyPIFallback": True, "pyodideUrl": PYODIDE}
# An uploaded notebook names a kernel that is not here, and the reader would be asked to choose.
OVERRIDES = {"@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True}}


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
    build_wheel(folder, with_notebooks=False)
    for name in OWN_WHEELS:
        shutil.copy(locked_wheel(name), folder)


def for_the_browser(path: Path) -> NotebookNode:
    """A copy whose first cell installs the package, or says why the chapter cannot run."""
    notebook: NotebookNode = nbformat.read(path, 4)
    notebook.metadata.kernelspec = KERNEL
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if lacking := lacking_in_browser(path):  # it keeps its outputs, to be read
        reason = f"This chapter needs {lacking[0]}, which the browser lacks."
        remedy = "Read it here, or download it from the book to run it. Its exercises do run here."
        notebook.cells.insert(1, new_markdown_cell(f"> **{reason}** {remedy}", id="lacking"))
        opening = f'raise ImportError(\n    "{reason} "\n    "{remedy}"\n)'
    else:
        opening = INSTALL
        for cell in code:
            cell.outputs, cell.execution_count = [], None
    code[0].source = f"{opening}\n\n{without_check(code[0].source)}"
    return notebook


def gather_notebooks(folder: Path) -> None:
    for name, path in notebooks().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(for_the_browser(path), folder / name)


def add_reader(lab: Path) -> None:
    """Give the page its link to the book, its saving and its messages."""
    shutil.copytree(READER, lab, dirs_exist_ok=True, ignore=shutil.ignore_patterns(IN_TURN.name))
    tags = (
        '<link rel="stylesheet" href="reader.css">'
        '<script type="module" id="book-reader" src="reader.js" '
        f'data-pyodide="{PYODIDE}" data-download="{DOWNLOAD}"></script>'
    )
    page = (lab / "index.html").read_text(encoding="utf-8")
    (lab / "index.html").write_text(page.replace("<script", f"{tags}<script", 1), encoding="utf-8")


def build(output: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gather_wheels(folder / "pypi")
        gather_notebooks(folder / "files")
        config = {
            "jupyter-config-data": {
                "exposeAppInBrowser": True,
                "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": SETTINGS},
            }
        }
        (folder / "jupyter-lite.json").write_text(json.dumps(config))
        (folder / "overrides.json").write_text(json.dumps(OVERRIDES))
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
    add_reader(output / "lab")
    with (output / "service-worker.js").open("a", encoding="utf-8") as worker:
        worker.write(f"\n{IN_TURN.read_text(encoding='utf-8')}")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
