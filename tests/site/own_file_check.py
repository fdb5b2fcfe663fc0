"""The page for a reader's own file, on Pyodide. It is collected only by name:

PYODIDE=/path/to/pyodide uv run pytest tests/site/own_file_check.py
"""

import json
import os
from pathlib import Path
from urllib.parse import urlparse

import pandas as pd
import pytest

from pcafa import datasets
from tests.helpers import ROOT
from tests.site import own_file as reader
from tests.site.conftest import SITE
from tests.site.own_file import make_report, read, saved
from tools.site.in_page.own_file import reply
from tools.site.own_file import MEGABYTES

CASES = ROOT / "tests" / "cases"
MODEL = "f =~ Q4_1 + Q4_2 + Q4_3 + Q4_4"


def size_of(request):
    path = urlparse(request.url).path
    if request.url.startswith("https:"):
        return Path(os.environ["PYODIDE"], Path(path).name).stat().st_size
    return (SITE / path[1:]).stat().st_size


def native_scores(path, options, folder):
    request = {"name": path.name, "action": "report", "options": options, "edits": {}}
    found = json.loads(reply(json.dumps(request), path.read_bytes()))
    (folder / "native.csv").write_text(found["files"]["scores"]["text"], encoding="utf-8")
    return pd.read_csv(folder / "native.csv")


def test_the_download_is_as_said_and_nothing_follows_it(with_pyodide, served, tmp_path):
    requests = reader.watch_requests(with_pyodide)
    page = reader.open_page(with_pyodide, served)
    reader.give(page, reader.survey(tmp_path))
    before = len(requests)
    assert not [r.url for r in requests if "pyodide" in r.url or "/packages/" in r.url]
    reader.press(page, "Download Python")
    assert "1 question" in reader.finished(page)
    loaded = len(requests)
    assert sum(map(size_of, requests[before:])) / 1e6 == pytest.approx(MEGABYTES, rel=0.05)
    reader.put_in_order(page, reader.WORDS)
    assert "The report is ready" in make_report(page)
    assert page.locator("#own-command").text_content().startswith("pcafa report ")

    workbook = tmp_path / "houses.xlsx"
    datasets.load("houses").head(300).to_excel(workbook, index=False)
    survey = datasets.path("staff_survey")
    for path, options in [
        (workbook, {}),
        (CASES / "files" / "stata_missing_labels.dta", {"method": "ml", "k": "1"}),
        (survey, {"method": "minres", "correlation": "polychoric"}),
        (survey, {"model": MODEL, "estimator": "wlsmv"}),
    ]:
        page.evaluate("document.getElementById('own-chosen').textContent = ''")
        read(page, path)
        page.evaluate("document.querySelectorAll('#own details').forEach((d) => (d.open = true))")
        for flag, value in options.items():
            if flag == "model":
                page.locator("#own-method").select_option("model")
                page.locator("#own-model").fill(value)
            else:
                page.locator(f"#own-{flag}").select_option(value)
        assert "The report is ready" in make_report(page)
        scores = pd.read_csv(saved(page, "the scores", tmp_path))
        pd.testing.assert_frame_equal(scores, native_scores(path, options, tmp_path), atol=1e-5)

    assert [request.url for request in requests[loaded:]] == []
    read(page, workbook)
    page.locator("#own-correlation").select_option("mcd")
    assert "The report is ready" in make_report(page)
    assert sum(map(size_of, requests[loaded:])) / 1e6 == pytest.approx(6.5, rel=0.05)
    assert not list(filter(reader.could_carry_the_file, requests))
