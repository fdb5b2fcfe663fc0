"""A suggested command can be pasted, and changes only what it says."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from pcafa.command.main import main, parser
from pcafa.output import flags


@pytest.mark.slow
@pytest.mark.usefixtures("report")
@pytest.mark.parametrize(
    ("options", "changes"),
    [
        (
            ["-k", "2", "--rotation", "promax", "--missing", "em", "--header", "yes"],
            {"method": "minres", "correlation": "polychoric", "missing": "pairwise"},
        ),
        (
            ["--model", "model.txt", "--group", "Q2", "--missing", "listwise", "--std-lv"],
            {"estimator": "wlsmv"},
        ),
    ],
)
def test_it_keeps_the_folder_and_every_option(capsys, options, changes):
    Path("it's mine").mkdir()
    shutil.move("data.csv", "it's mine/a b.csv")
    given = ["report", "it's mine/a b.csv", "-o", "x.html", "--scores", "s.csv", "--means"]
    given += ["--na=-9", "--na", "no idea", "--keep", "Q1,Q2", *options]
    assert main(given) == 0
    advised = shlex.split(re.search("pcafa (report .*)", capsys.readouterr().out)[1])
    command = parser()
    assert vars(command.parse_args(advised)) == vars(command.parse_args(given)) | changes
    assert main(advised) == 0


@pytest.mark.parametrize(
    ("marker", "path", "written"),
    [
        ("PROMPT", r"C:\data\a.csv", r"C:\data\a.csv"),
        ("PROMPT", r"C:\R&D\it's $5.csv", '"C:\\R&D\\it\'s $5.csv"'),
        ("PSModulePath", r"C:\My data\a.csv", r'"C:\My data\a.csv"'),
        ("PSModulePath", r"C:\R&D\it's $5.csv", r"'C:\R&D\it''s $5.csv'"),
        ("MSYSTEM", r"C:\data\a.csv", r"'C:\data\a.csv'"),
    ],
)
def test_quoting_for_the_shells_of_windows(monkeypatch, marker, path, written):
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr("os.environ", {marker: "set"})
    assert flags.report_command(Path(path), {}) == f"pcafa report {written}"


def test_without_the_command_on_the_path_it_names_python(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    words = shlex.split(flags.report_command(Path("a.csv"), {"levels": [["a, b", "c"]]}))
    assert words == [sys.executable, "-m", "pcafa", "report", "a.csv", "--levels", "a, b;c"]
