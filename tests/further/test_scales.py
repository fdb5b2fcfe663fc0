import numpy as np
import pandas as pd
import pytest

import pcafa
from tests.helpers import assert_close, with_correlation
from tests.references import STORED, table

KEYS = {"A": ["-A1", "A2", "A3", "A4", "A5"], "E": ["-E1", "-E2", "E3", "E4", "E5"]}


@pytest.mark.parametrize("name", STORED["scales"])
def test_item_statistics_and_omega_are_those_of_psych(name):
    rows, theirs = table(name).drop(columns="school"), STORED["scales"][name]
    found, general = pcafa.reliability(pcafa.correlation(rows)), pcafa.omega(rows, theirs["k"])
    assert_close([found.alpha_low, found.alpha_high], theirs["feldt"], 1e-7)
    for column in ("item_rest", "alpha_if_dropped", "loading"):
        assert_close(found.items[column], theirs[column], 1e-4)
    assert_close(
        [general.hierarchical, general.total], [theirs["hierarchical"], theirs["total"]], 1e-4
    )
    assert_close(pcafa.align(theirs["loadings"], general.loadings), general.loadings, 1e-4)


def test_omega_recovers_a_second_order_population():
    on_general, pattern = np.array([0.8, 0.7, 0.6]), np.kron(np.eye(3), np.full((3, 1), 0.7))
    population = with_correlation(
        pattern, np.outer(on_general, on_general) + np.diag(1 - on_general**2)
    )
    found, variance = pcafa.omega(population, 3), population.matrix.sum().sum()
    assert_close(found.loadings.general, pattern @ on_general, 1e-6)
    assert_close(
        [found.hierarchical, found.total], [4.41**2 / variance, 1 - 9 * 0.51 / variance], 1e-6
    )


def test_reversing_by_name_is_reversing_the_answers(items):
    rows, backwards = items.filter(regex="[ACE]"), ["A1", "C4", "C5", "E1", "E2"]
    turned = rows.assign(**(7 - rows[backwards]))
    assert_close(
        pcafa.omega(rows, reverse=backwards).loadings.general,
        pcafa.omega(turned).loadings.general,
        1e-6,
    )
    ours, theirs = (
        pcafa.reliability(rows, reverse=backwards),
        pcafa.reliability(turned, reverse=None),
    )
    assert_close(ours.items, theirs.items, 1e-7)
    assert_close(ours.alpha_low, theirs.alpha_low)
    with pytest.warns(pcafa.PcafaWarning, match="run against"):
        pcafa.omega(rows)


def test_small_and_empty_scales(items):
    assert pcafa.reliability(items[["N1", "N2"]]).items.count().tolist() == [2, 0, 0]
    unrelated = pcafa.reliability(pcafa.Correlation(np.eye(4), 100, deviations=np.ones(4)))
    assert (unrelated.alpha, unrelated.omega_total) == (0, 0)
    with pytest.raises(pcafa.InputError, match="5 items allow at most 2"):
        pcafa.omega(items.filter(like="N"))


def test_keyed_means_are_those_of_psych():
    answers = table("answers")
    found = pcafa.scale_scores(answers, KEYS)
    assert_close(found.head(100), STORED["keyed_means"], 1e-6)
    assert found.attrs["limits"] == {"A": (1, 6), "E": (1, 6)}
    signs = {"A": {"A1": -1, "A2": 1, "A3": 1, "A4": 1, "A5": 1}}
    assert pcafa.scale_scores(answers, signs).A.equals(found.A)
    for least in (1, 3, 5):
        lacking = answers.filter(like="A").count(axis=1) < least
        assert pcafa.scale_scores(answers, KEYS, least=least).A.isna().equals(lacking)


def test_each_scale_is_reversed_within_its_own_ratings(items):
    wider = items.assign(**items.filter(like="E").sub(1).mul(2).sub(items.N1 > 3, axis=0).clip(0))
    assert pcafa.scale_scores(wider, KEYS).attrs["limits"] == {"A": (1, 6), "E": (0, 10)}


@pytest.mark.parametrize(
    ("change", "keys", "options", "said"),
    [
        (lambda x: x.fillna(0), KEYS, {}, "in doubt"),
        (lambda x: x.fillna(7), KEYS, {}, "in doubt"),
        (lambda x: x.fillna(99), KEYS, {}, "in doubt"),
        (lambda x: x.head(2), KEYS, {}, "in doubt"),
        (lambda x: x.fillna(9), {"N": ["N1", "N2"]}, {}, "apart from 9"),
        (lambda x: x.fillna(0), KEYS, {"limits": (1, 6)}, "outside 1 to 6"),
        (lambda x: x, {"A": ["-a1", "A2"]}, {}, "nearest is 'A1'"),
        (lambda x: x, {"A": ["-A1", "A1"]}, {}, "each of them once"),
        (lambda x: x, {"A": None}, {}, "as a list"),
        (lambda x: x, KEYS, {"least": 6}, "has 5 items"),
    ],
)
def test_scoring_does_not_guess(change, keys, options, said):
    with pytest.raises(pcafa.InputError, match=said):
        pcafa.scale_scores(change(table("answers")), keys, **options)


@pytest.mark.parametrize("normalize", [False, True])
def test_target_and_bifactor_rotations_are_those_of_gparotation(normalize):
    fit = pcafa.fa(table("skewed").drop(columns="school"), 4, method="ml")
    theirs = STORED["rotations"]["normalised" if normalize else "plain"]
    target = np.where(np.kron(np.eye(4), np.ones((3, 1))), np.nan, 0)
    aimed = fit.rotate("target", target=target, normalize=normalize).loadings
    assert_close(
        aimed, np.multiply(theirs["target"], np.sign(np.sum(theirs["target"], axis=0))), 1e-4
    )
    general = fit.rotate("bifactor", normalize=normalize).loadings
    assert_close(pcafa.align(theirs["bifactor"], general), general, 1e-4)
    assert_close(general.F1, np.abs(theirs["bifactor"])[:, 0], 1e-4)


def test_a_target_keeps_its_order_names_and_signs(items):
    pattern = np.kron(np.eye(3), np.ones((3, 1))) * [0.5, -0.8, 0.6]
    fit = pcafa.fa(with_correlation(pattern, 0.3 + 0.7 * np.eye(3)), 3)
    target = pd.DataFrame(pattern, fit.loadings.index, ["weak", "strong", "middling"])
    aimed = fit.rotate("target", target=target[::-1], starts=1)
    pd.testing.assert_frame_equal(aimed.loadings, target, atol=1e-6)
    some = items.filter(regex="[AE]").head(500)
    keyed = pcafa.fa(some, 2).rotate("target", target=KEYS)
    assert keyed.loadings.abs().idxmax().str[0].tolist() == list(keyed.loadings) == ["A", "E"]
    assert pcafa.bootstrap(keyed, some, draws=5, progress=False).draws == 5
    for wrong, said in (
        (None, "Give target="),
        (target * 10, "too large"),
        (target.iloc[:, :2], "k = 3"),
        (target[1:], "one row for each"),
        (target.assign(weak=np.nan), "fewer in 'weak'"),
        (target.assign(weak=target.strong), "are the same"),
    ):
        with pytest.raises(pcafa.InputError, match=said):
            fit.rotate("target", target=wrong)
