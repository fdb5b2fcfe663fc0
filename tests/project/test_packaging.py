import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.helpers import ROOT
from tools import environment

QUIZZES = ("quiz.xml", "quiz.zip", "quiz.docx")


def test_conda_has_the_same_pins_as_the_lock_file():
    written = (ROOT / "environment.yml").read_text(encoding="utf-8")
    assert written == environment.environment(), "run: make lock"


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    code = (
        "import pcafa; from pcafa.datasets import files; print(files.FOLDER);"
        "[files.load(name) for name in files.NAMES]; print(len(pcafa.ledger('houses')));"
        "print(pcafa.check('study-error', 2500))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.splitlines() == [str(tmp_path / "pcafa" / "data"), "72", "Correct."]
    quizzes = [["quiz", "-o", name, "--chapters", "1", "--variants", "1"] for name in QUIZZES]
    for command in (["notebooks", "mine"], ["report", "pcafa/data/yacht.csv"], *quizzes):
        subprocess.run([sys.executable, "-m", "pcafa", *command], cwd=tmp_path, check=True)
    copied, ours = (
        sorted(p.name for p in folder.rglob("*.ipynb"))
        for folder in (tmp_path / "mine", ROOT / "notebooks")
    )
    assert set(copied) == {name for name in ours if "checkpoint" not in name}
    assert (tmp_path / "yacht-report.html").exists()
    assert all((tmp_path / name).exists() for name in (*QUIZZES, "quiz-key.docx"))
    shipped, written = (
        sorted(path.name for path in (folder / "questions").glob("*.py"))
        for folder in (tmp_path / "pcafa", ROOT)
    )
    assert shipped == written


@pytest.mark.slow
def test_importing_loads_the_mathematics_and_nothing_else():
    code = "import sys, pcafa; print(*sys.modules); [getattr(pcafa, name) for name in dir(pcafa)]"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = {name.split(".")[1] for name in loaded if name.startswith("pcafa.")}
    assert ours == {"further", "confirmatory", "methods", "samples", "support", "numerics"}
    assert not {"matplotlib", "scipy", "jinja2", "openpyxl", "sklearn"} & set(loaded)


@pytest.mark.slow
def test_no_command_waits_for_anothers_libraries():
    code = "import sys, pcafa.command.main as m; m.parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pcafa.quiz", "docx", "scipy", "matplotlib"} & set(loaded)
