"""Runs every notebook in JupyterLite. It is collected only by name, and needs a copy of Pyodide:

PYODIDE=/path/to/pyodide uv run pytest tests/site/pyodide_check.py --dist load
"""

import json
import os
from pathlib import Path

import pytest

from pcafa.datasets.files import notebooks
from tests.helpers import ROOT
from tests.site.conftest import SITE
from tools.addresses import lacking_in_browser

NOTEBOOKS = ROOT / "notebooks"
RUNNABLE = [
    path.relative_to(NOTEBOOKS).as_posix()
    for path in notebooks().values()
    if not lacking_in_browser(path)
]
CELLS = "jupyterapp.shell.currentWidget.content.model.toJSON().cells.filter((cell) => cell.outputs)"
HAS_KERNEL = (
    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
)
FINISHED = f"""{CELLS}.every((cell) => cell.execution_count)
  || {CELLS}.some((cell) => cell.outputs.some((output) => output.output_type == "error"))"""


@pytest.mark.parametrize("notebook", RUNNABLE)
def test_it_runs_in_the_browser(browser, served, notebook):
    pyodide, outside = Path(os.environ["PYODIDE"]), []

    def from_the_folder(route):
        """Stands in for Pyodide's servers. Nothing else may be asked for."""
        file = pyodide / route.request.url.rsplit("/", 1)[1]
        if "/pyodide/v0.27." in route.request.url and file.is_file():
            route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})
        else:
            outside.append(route.request.url)
            route.abort()

    config = json.loads((SITE / "lite" / "jupyter-lite.json").read_text())
    config["jupyter-config-data"]["exposeAppInBrowser"] = True
    with browser.new_context() as context:
        context.route(lambda url: url.startswith("https:"), from_the_folder)
        context.route("**/lite/jupyter-lite.json", lambda route: route.fulfill(json=config))
        page = context.new_page()
        page.goto(f"{served}/book/{Path(notebook).stem}.html")
        button = page.locator(f'a.run[href$="path={notebook}"]')
        if button.count():
            button.click()
        else:
            page.goto(f"{served}/lite/lab/index.html?path={notebook}")
        page.wait_for_function(HAS_KERNEL, timeout=120_000, polling=500)
        page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
        page.wait_for_function(FINISHED, timeout=600_000, polling=2_000)
        cells = page.evaluate(CELLS)
    outputs = [(cell["source"], output) for cell in cells for output in cell["outputs"]]
    errors = [f"{o['ename']} {o['evalue']} in\n{source}" for source, o in outputs if "ename" in o]
    assert not errors, errors[0]
    assert all(cell["execution_count"] for cell in cells)
    assert outputs
    assert outside == []
