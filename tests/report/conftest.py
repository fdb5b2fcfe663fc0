import html
import json
import re
import shutil
from pathlib import Path

import pytest

import pcafa
from pcafa.command.main import main

MODEL = """support =~ Q3_1 + Q3_3 + Q3_5 + Q3_7\r
control =~ Q3_2 + Q3_4 + Q3_6 + Q3_8\r
strain =~ Q4_1 + Q4_2 + Q4_3 + Q4_4"""


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pcafa.report.pictures.pictures", lambda *_: {})
    shutil.copy(pcafa.datasets.path("staff_survey"), "data.csv")
    Path("model.txt").write_text(MODEL, encoding="utf-8-sig")

    def report(table, *options):
        if table is not None:
            table.to_csv("data.csv", index=False)
        assert main(["report", "data.csv", "-o", "r.html", "--json", "r.json", *options]) == 0
        page = Path("r.html").read_text(encoding="utf-8")
        figures = json.loads(Path("r.json").read_text(encoding="utf-8"))
        figures["top"] = html.unescape(
            re.sub("<[^>]+>", "", page.split("</h1>")[1].split("<nav")[0])
        )
        figures["page"], figures["code"] = (
            page,
            html.unescape(re.search("<code>(.*)</code>", page, re.DOTALL)[1]),
        )
        return figures

    return report
