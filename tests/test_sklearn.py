import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from scipy import sparse
from sklearn import decomposition
from sklearn.datasets import load_digits
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import pcafa
from pcafa.sklearn import PCA, FactorAnalysis
from tests.helpers import assert_close, low_rank

TESTS = pcafa.datasets.load("pupils").drop(columns="school")
NAMED_CHECKS = (
    "check_dataframe_column_names_consistency",
    "check_get_feature_names_out_error",
    "check_transformer_get_feature_names_out",
    "check_transformer_get_feature_names_out_pandas",
    "check_set_output_transform",
    "check_set_output_transform_pandas",
)


def is_unidentified(error):
    return error is not None and (
        "is not identified" in str(error) or is_unidentified(error.__cause__ or error.__context__)
    )


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        PCA(),
        PCA(2, rotation="varimax", scale=False),
        FactorAnalysis(method="principal"),
        FactorAnalysis(),
    ],
    ids=str,
)
def test_the_estimator_checks(estimator):
    """A check that fits two columns is expected to fail for a common factor, which needs three."""
    if hasattr(estimator_checks, "estimator_checks_generator"):
        checks = estimator_checks.estimator_checks_generator(estimator)
    else:
        checks = estimator_checks.check_estimator(estimator, generate_only=True)
    passed, expected = 0, 0
    for fresh, check in checks:
        try:
            check(fresh)
            passed += 1
        except estimator_checks.SkipTest:
            pass
        except (AssertionError, ValueError) as error:
            if not is_unidentified(error):
                raise
            expected += 1
    assert passed > 25
    assert bool(expected) == (estimator.get_params().get("method") == "minres")
    for name in NAMED_CHECKS * (not expected):
        getattr(estimator_checks, name)(type(estimator).__name__, estimator)


@pytest.mark.parametrize(("kind", "function"), [(PCA, pcafa.pca), (FactorAnalysis, pcafa.fa)])
def test_a_transformer_gives_the_scores_of_its_function(kind, function):
    holed = TESTS.mask(np.random.default_rng(0).random(TESTS.shape) < 0.03)
    options = {"k": "parallel_analysis", "rotation": "oblimin", "missing": "em"}
    fitted = pickle.loads(pickle.dumps(kind(**options).set_output(transform="pandas").fit(holed)))
    found, expected = fitted.transform(holed[::-1]), function(holed, **options).scores(holed[::-1])
    assert_close(found, expected)
    assert (list(found), list(found.index)) == (list(expected), list(expected.index))


def test_a_search_finds_the_number_of_components():
    rng = np.random.default_rng(0)
    rows = low_rank(rng, 300, 3)(60)
    outcome = pcafa.pca(rows, 3).scores(rows)["PC3"] + rng.normal(size=60)
    search = GridSearchCV(make_pipeline(PCA(), LinearRegression()), {"pca__k": [1, 2, 3]})
    assert search.fit(rows, outcome).best_params_ == {"pca__k": 3}


@pytest.mark.parametrize("options", [{}, {"scale": False}, {"rotation": "promax"}])
def test_scores_go_back_to_rows_despite_a_constant_column(options):
    rows = TESTS.assign(same=4.0)
    fitted = PCA(3, **options).fit(rows)
    rebuilt = pcafa.pca(TESTS, 3, **options).reconstruct(TESTS).assign(same=4.0)
    assert_close(fitted.inverse_transform(fitted.transform(rows)), rebuilt)


@pytest.mark.slow
def test_the_package_does_not_import_it():
    code = "import sys, pcafa; assert 'sklearn' not in sys.modules; pcafa.sklearn.PCA"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_shares_are_those_of_scikit_learn():
    theirs = decomposition.PCA(3).fit(TESTS).explained_variance_ratio_
    assert_close(PCA(3, scale=False).fit(TESTS).explained_variance_ratio_, theirs)


@pytest.mark.parametrize("k", [5, 0.9])
@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array, sparse.coo_matrix])
def test_the_attributes_are_those_of_scikit_learn(k, kind):
    digits = load_digits().data
    ours, theirs = PCA(k, scale=False).fit(kind(digits)), decomposition.PCA(k).fit(digits)
    signs = np.sign(np.sum(ours.components_ * theirs.components_, axis=1))
    assert ours.n_components_ == theirs.n_components_
    assert_close(ours.components_ * signs[:, None], theirs.components_, 1e-8)
    assert_close(ours.explained_variance_, theirs.explained_variance_, 1e-8)
    assert_close(ours.mean_, theirs.mean_)
    assert_close(ours.transform(kind(digits)) * signs, theirs.transform(digits), 1e-7)


@pytest.mark.parametrize(
    ("step", "shape"),
    [(PCA(3), (40, 900)), (PCA(3), (900, 300)), (FactorAnalysis(2, missing="listwise"), (900, 30))],
)
def test_a_pickle_holds_only_what_a_transform_needs(step, shape):
    rows = np.random.default_rng(0).normal(size=shape)
    rows += rows[:, :1] + rows[:, 1:2] * np.linspace(0, 1, shape[1])
    with warnings.catch_warnings(action="ignore", category=pcafa.HeywoodWarning):
        stored = pickle.dumps(step.fit(rows))
    assert len(stored) < 2_000 + 10 * 8 * shape[1]
    assert_close(pickle.loads(stored).transform(rows), step.solution_.scores(rows))
