import io
import json
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.command.main import main
from pcafa.course.topics.factors import make_case
from tests.course.test_assignments import STORED, data_in, gradebook, notebook_in, right

pytestmark = pytest.mark.filterwarnings("ignore::pcafa.PcafaWarning")


def solve(data, stray=None, k=None, correlation="polychoric"):
    """The answers, from the wording of the questions alone, unless a step is given."""
    first, second = (part.drop(columns="sample") for _, part in data.groupby("sample"))
    strongest = (
        (pcafa.correlation(first, method="polychoric").matrix - np.eye(first.shape[1])).abs().max()
    )
    (found,) = strongest.index[strongest < 0.25]
    first = first.drop(columns=stray or found)
    k = k or pcafa.parallel_analysis(first, draws=30).k
    fit = pcafa.fa(first, k, correlation=correlation, rotation="oblimin")
    own = fit.loadings.abs().idxmax(axis=1)
    scales = {factor: list(items.index) for factor, items in own.groupby(own)}
    backwards = min(own.index, key=lambda item: fit.loadings[own[item]][item])
    scale = pcafa.reliability(second[scales[own[backwards]]], reverse=[backwards])
    confirmed = pcafa.cfa(second, scales, estimator="wlsmv")
    return {
        "stray": stray or found,
        "eigenvalues": fit.eigenvalues[:3].round(3),
        "k": k,
        "loadings": -fit.loadings.round(3).iloc[::-1, ::-1],
        "reversed": backwards,
        "alpha": round(scale.alpha, 3),
        "omega": round(scale.omega_total, 3),
        "chi_square": round(confirmed.fit_statistics.chi_square, 3),
        "crossed": next(iter(confirmed.modification_indices.query("op == '=~'").rhs), None),
    }


@pytest.mark.slow
def test_each_case_has_one_answer_and_it_is_not_the_neighbours():
    cases = [make_case(np.random.default_rng(seed)) for seed in range(40)]
    solved = [solve(pd.read_csv(io.StringIO(case.csv), index_col="id")) for case in cases]
    assert all(len(right(case, answers)) == 9 for case, answers in zip(cases, solved, strict=True))
    assert {answers["k"] for answers in solved} == {2, 3, 4}
    for (case, _), (_, neighbours) in pairwise(zip(cases, solved, strict=True)):
        assert not {"eigenvalues", "loadings", "chi_square"} & set(right(case, neighbours))


def hand_in(folder, data_of=None, **steps):
    cells = json.loads(notebook_in(folder).read_text(encoding="utf-8"))["cells"]
    *cells, last = (cell["source"] for cell in cells if cell["cell_type"] == "code")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec("\n".join(cells), names := {})
        data = pd.read_csv(data_in(data_of), index_col="id") if data_of else names["data"]
        names["answers"] |= solve(data, **steps)
        exec(last, names)


@pytest.mark.slow
def test_from_roster_to_gradebook(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.token_hex", lambda _: "0" * 64)  # so that the test repeats
    Path("roster.csv").write_text("id\nann\nbo\ncy\ndi\n")
    assert main(["assign", "roster.csv", "-o", "class", "--topic", "factors"]) == 0
    hand_in(tmp_path / "class/ann")
    hand_in(tmp_path / "class/bo", k=1)
    hand_in(tmp_path / "class/cy", correlation="pearson")
    hand_in(tmp_path / "class/di", data_of=tmp_path / "class/ann")
    assert main(["grade", "class"]) == 0
    book = gradebook(tmp_path / "class/_grades")
    # One factor leaves nothing to rotate and no scales, so nothing follows from it.
    assert [book[student]["total"] for student in ("ann", "bo", "cy")] == ["10", "3", "7"]
    assert book["di"]["note"].endswith("fit the data of ann")
    assert "treated as numbers" in Path("class/_grades/feedback/cy.html").read_text(
        encoding="utf-8"
    )
    Path("roster.csv").write_text("id\nann\nlate\n")
    assert main(["assign", "roster.csv", "-o", "class"]) == 0
    assert "factor analysis" in notebook_in(Path("class/late")).read_text(encoding="utf-8")
    assert main(["assign", "roster.csv", "-o", "class", "--topic", "components"]) == 1
    assert "an assignment on factors" in capsys.readouterr().err


def test_a_key_of_format_version_2_still_opens(tmp_path):
    folder = shutil.copytree(STORED / "version-2", tmp_path / "class")
    assert main(["grade", str(folder)]) == 0
    assert gradebook(folder / "_grades")["007"]["total"] == "10"
