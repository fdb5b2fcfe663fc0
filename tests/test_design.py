"""What the package's shape promises: facts as data, one decomposition, and tables of methods."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.command.main import main
from pcafa.course.topics.components import make_case
from pcafa.methods import extraction, retention, rotation, rules, spectrum
from pcafa.output.flags import with_flags
from pcafa.samples import estimators
from tests.helpers import assert_close, punch_holes


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(table, *options):
        table.to_csv("data.csv", index=False)
        status, (printed, failure) = main(["report", "data.csv", *options]), capsys.readouterr()
        return failure if status else printed

    return run


def test_a_users_words_are_never_taken_for_an_option(run, rows):
    table = rows.assign(**{"trial n=50": rows.a * rows.b - 2500})
    said = run(table, "--log", "trial n=50")
    assert "'trial n=50' has no logarithm" in said
    assert said.endswith("Leave it out of --log, or for counts use --log1p.\n")


def test_advice_names_the_option_as_its_reader_would_type_it(run, rows):
    assert "use --correlation mixed, or" in run(rows, "--correlation", "polychoric")
    with pytest.raises(pcafa.InputError, match='use method="mixed", or'):
        pcafa.correlation(rows, method="polychoric")
    with pytest.raises(pcafa.InputError, match='use correlation="mixed", or') as caught:
        pcafa.fa(rows, 2, correlation="polychoric")
    assert (caught.value.kind, caught.value.option) == ("data", "correlation")


def test_errors_and_notes_keep_their_facts_when_pickled(rows):
    with pytest.raises(pcafa.MissingValuesError) as caught:
        pcafa.pca(punch_holes(rows, 0.1))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.option, str(error)) == ("missing", "missing", str(caught.value))
    fit = pickle.loads(pickle.dumps(pcafa.fa(punch_holes(rows, 0.1), 2, missing="pairwise")))
    note = fit.fit_statistics.notes[0]
    assert (fit.notes[0].kind, note.kind) == ("incomplete_rows", "test")
    assert 'missing="em"' in note
    assert "--missing em" in with_flags(note)


@pytest.fixture
def decompositions(monkeypatch):
    sizes = []

    def counting(original):
        return lambda matrix, *rest: sizes.append(matrix.shape[1]) or original(matrix, *rest)

    for module, name in ((spectrum, "eigenproblem"), (spectrum, "of_root")):
        monkeypatch.setattr(module, name, counting(getattr(module, name)))
    return sizes


@pytest.mark.slow
@pytest.mark.parametrize("method", ["pca", "minres"])
def test_the_report_decomposes_its_table_once(run, items, decompositions, method):
    run(
        punch_holes(items.filter(regex="[NC]").head(300), 0.02), "--method", method, "--scores", "s"
    )
    assert decompositions.count(10) == 1  # the others are of single scales


def test_a_students_case_decomposes_each_table_once(decompositions):
    counts = []
    for seed in range(5):  # a draw that is not clear is made again, and costs one more
        decompositions.clear()
        make_case(np.random.default_rng(seed))
        counts.append(len(decompositions))
    assert np.median(counts) == 4  # the clean table, and one for each step that can be skipped


@pytest.mark.slow
def test_one_row_adds_a_method_everywhere(run, rows, monkeypatch, capsys):
    def kendall(sample, continuity):
        return estimators.Estimate(pd.DataFrame(sample.rows).head(60).corr("kendall").to_numpy())

    def image(found, k):
        return extraction.EXTRACTIONS["paf"].extract(found, k)

    for table, name, row in (
        (estimators.ESTIMATORS, "kendall", estimators.Estimator(kendall, "taus", "{p} orders")),
        (extraction.EXTRACTIONS, "image", extraction.ExtractionMethod(image, "images")),
        (
            rotation.ROTATIONS,
            "biquartimax",
            rotation.RotationMethod(lambda p, k: partial(rotation.varimax_criterion, gamma=0.5)),
        ),
        (
            rules.RULES,
            "half",
            rules.Rule("half", lambda panel: retention.by_explained_variance(panel.spectrum, 0.5)),
        ),
    ):
        monkeypatch.setitem(table, name, row)
        with pytest.raises(SystemExit):
            main(["report", "--help"])
        assert name in capsys.readouterr().out
    options = "--correlation kendall --method image --rotation biquartimax --k half"
    assert run(rows, *options.split()).startswith("2 factors hold")


def test_an_estimator_and_a_rule_in_one_call(items):
    some = items.filter(regex="[NC]").head(500)
    estimate = pcafa.correlation(some, method="polychoric")
    fit = pcafa.fa(some, "consensus", correlation="polychoric", rotation="none")
    assert_close(fit.loadings, pcafa.fa(estimate, 2).loadings)
    assert fit.rotation is None
    assert_close(
        pcafa.pca(some, correlation="polychoric").eigenvalues, pcafa.pca(estimate).eigenvalues
    )
    scale = some.filter(like="N")
    assert (
        pcafa.reliability(scale, correlation="polychoric").alpha_ordinal
        > pcafa.reliability(scale).alpha
    )
    with pytest.raises(pcafa.InputError, match="correlation= applies to rows"):
        pcafa.pca(estimate, correlation="spearman")


def test_no_rotation_undoes_one(rows):
    fit = pcafa.pca(rows, 2)
    assert fit.rotate("promax").rotate("none").loadings.equals(fit.loadings)


def test_a_factor_analysis_of_complete_rows_keeps_none_of_them(rows):
    cell = rows.to_numpy()[123, 2].tobytes()
    assert cell in pickle.dumps(pcafa.pca(rows, 2))  # which `outliers` needs
    assert cell not in pickle.dumps(pcafa.fa(rows, 2))
    assert cell not in pickle.dumps(pcafa.fa(iter([rows[:100], rows[100:]]), 2))
