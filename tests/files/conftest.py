import contextlib
import html
import io
import json
import re
from pathlib import Path

import pytest

from pcafa.command.main import main


class Command:
    """The command in a scratch folder. `said` is all that it last printed."""

    said = ""

    def __call__(self, *arguments):
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            status = main(list(map(str, arguments)))
        self.said = printed.getvalue()
        return status

    def report(self, path, *options):
        assert self("report", path, "-o", "r.html", "--json", "r.json", *options) == 0, self.said
        return json.loads(Path("r.json").read_text(encoding="utf-8"))

    def refusal(self, path, *options):
        assert self("report", path, *options) == 1
        return self.said

    def repeat(self, folder="."):
        """The names that the last report's code defines."""
        page, names = Path("r.html").read_text(encoding="utf-8"), {}
        with contextlib.chdir(folder):
            exec(html.unescape(re.search("<code>(.*)</code>", page, re.DOTALL)[1]), names)
        return names


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for drawing in ("pictures", "abridged_pictures"):
        monkeypatch.setattr(f"pcafa.report.pictures.{drawing}", lambda *_: {})
    return Command()
