import numpy as np
import pytest

import pcafa
from pcafa.methods.adequacy import kaiser_label
from tests.helpers import assert_close

NEED_AN_INVERSE = [
    pcafa.kmo,
    pcafa.bartlett,
    pcafa.drop_low_msa,
    lambda x: pcafa.fa(x, 2, method="ml"),
]


def test_bartlett_does_not_underflow():
    matrix = pcafa.Correlation(0.9 + 0.1 * np.eye(400), n=2000)
    assert round(pcafa.bartlett(matrix).statistic) == 1_702_304


def test_bartlett_rejects_noise_at_its_nominal_rate():
    rng = np.random.default_rng(0)
    pvalues = np.array([pcafa.bartlett(rng.normal(size=(80, 5))).pvalue for _ in range(600)])
    assert abs(np.mean(pvalues < 0.05) - 0.05) < 3 * np.sqrt(0.05 * 0.95 / 600)


@pytest.mark.parametrize("diagnose", NEED_AN_INVERSE)
def test_a_singular_matrix_names_exactly_its_dependent_columns(items, diagnose):
    with pytest.raises(pcafa.SingularMatrixError, match="columns 'A1', 'C2' and 'total' are"):
        diagnose(items.assign(total=items.A1 + items.C2))
    with pytest.raises(pcafa.SingularMatrixError, match=r"'O5' and 'total' are"):
        diagnose(pcafa.Correlation(items.assign(total=items.sum(axis=1)).corr(), 2436))
    with pytest.raises(pcafa.SingularMatrixError, match="only 60 rows for 135 columns"):
        diagnose(np.random.default_rng(0).normal(size=(60, 135)))


def test_bartlett_needs_n(rows):
    with pytest.raises(ValueError, match="needs the number of rows"):
        pcafa.bartlett(pcafa.Correlation(rows.corr()))


def test_kmo_of_two_variables_or_none_in_common_is_one_half(rows):
    assert_close(pcafa.kmo(rows[["a", "b"]]).overall, 0.5)
    assert_close(pcafa.kmo(pcafa.Correlation(np.eye(3))).msa, 0.5)


def test_kaisers_labels():
    labels = [kaiser_label(value) for value in (0.9, 0.89, 0.7, 0.65, 0.5, 0.499)]
    assert labels == [
        "marvellous",
        "meritorious",
        "middling",
        "mediocre",
        "miserable",
        "unacceptable",
    ]


def test_variables_are_dropped_one_at_a_time():
    houses = pcafa.datasets.load("houses")
    screening = pcafa.drop_low_msa(houses)
    assert screening.dropped == ["value", "income", "longitude", "latitude"]
    for step, name in enumerate(screening.dropped):
        assert pcafa.kmo(houses.drop(columns=screening.dropped[:step])).msa.idxmin() == name
    assert pcafa.kmo(houses[list(screening.kept)]).msa.min() >= 0.5


@pytest.mark.slow
@pytest.mark.parametrize("method", ["polychoric", "spearman", "mcd"])
def test_alpha_is_cronbachs_whatever_the_estimator(items, method):
    scale = items.filter(like="N")
    found, plain = (
        pcafa.reliability(pcafa.correlation(scale, method=method)),
        pcafa.reliability(scale),
    )
    assert_close(found.alpha, 5 / 4 * (1 - scale.var().sum() / scale.sum(axis=1).var()))
    assert_close(found.alpha_standardised, plain.alpha_standardised)
    assert_close(found.omega_total, plain.omega_total)
    assert np.isnan(found.alpha_ordinal) == (method != "polychoric")


def test_the_ordinal_figures_come_from_the_polychoric_matrix(items):
    estimate = pcafa.correlation(items.filter(like="A"), method="polychoric")
    found = pcafa.reliability(estimate, reverse=["A1"])
    hidden = pcafa.reliability(pcafa.Correlation(estimate.matrix), reverse=["A1"])
    assert_close(found.alpha_ordinal, hidden.alpha_standardised)
    assert_close(found.omega_ordinal, hidden.omega_total)
    assert found.alpha_ordinal > found.alpha_standardised + 0.02
