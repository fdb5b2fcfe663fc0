"""An option means the same everywhere, and a name from another program leads to ours."""

import numpy as np
import pandas as pd
import pytest

import pcafa
from tests.helpers import assert_close, punch_holes

FIGURES = {
    "kmo": lambda found: found.msa,
    "bartlett": lambda found: found.log_determinant,
    "drop_low_msa": lambda found: found.adequacy.msa,
    "kaiser": lambda found: found.table,
    "explained_variance": lambda found: found.table,
    "half_the_variables": lambda found: found.table,
    "min_communality": lambda found: found.table["minimum"],
    "broken_stick": lambda found: found.table,
    "empirical_kaiser": lambda found: found.table,
    "velicer_map": lambda found: found.table,
    "parallel_analysis": lambda found: found.table,
    "retention": lambda found: found["kaiser"].table,
    "reliability": lambda found: found.omega_total,
    "omega": lambda found: found.loadings,
    "pca": lambda found: found.loadings,
}
KEYS = {"kind": ["-A1", "A2", "A3", "A4", "A5"], "tense": ["N1", "N2", "N3"]}


@pytest.fixture
def gappy(items):
    return punch_holes(items.head(200), 0.03)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::pcafa.PcafaWarning")
@pytest.mark.parametrize("name", FIGURES)
def test_the_options_give_the_estimate_that_correlation_gives(gappy, name):
    rows = gappy.filter(regex="N|E[345]")
    options = {"missing": "pairwise", "weights": np.arange(200) % 3 + 1.0}
    function, figure = getattr(pcafa, name), FIGURES[name]
    direct = figure(function(rows, correlation="spearman", **options))
    assert_close(direct, figure(function(pcafa.correlation(rows, method="spearman", **options))))
    assert not np.allclose(direct, figure(function(rows, missing="pairwise")))


@pytest.mark.parametrize(
    "options",
    [
        {"missing": "listwise"},
        {"missing": "em"},
        {"missing": "pairwise", "correlation": "polychoric"},
    ],
)
def test_keys_give_each_scale_its_own_reliability(gappy, options):
    found = pcafa.reliability(gappy.assign(name="text"), KEYS, **options)
    alone = pcafa.reliability(gappy.filter(like="A"), reverse=["A1"], **options)
    assert found.table.loc["kind"].to_dict() == alone.figures
    assert list(found["tense"].items.index) == KEYS["tense"]
    assert found.table.equals(pcafa.reliability(gappy, keys=KEYS, **options).table)


def test_keys_take_weights_and_a_matrix(items, gappy):
    weighted = gappy.assign(w=np.arange(200) % 3 + 1.0)
    found = pcafa.reliability(weighted, KEYS, weights="w", missing="pairwise")
    estimate = pcafa.correlation(weighted, weights="w", missing="pairwise")
    assert_close(found.table, pcafa.reliability(estimate, KEYS).table)
    of_matrix = pcafa.reliability(pcafa.correlation(items), KEYS)
    assert_close(of_matrix.table.alpha, pcafa.reliability(items, KEYS).table.alpha)
    with pytest.raises(pcafa.InputError, match="'one' has one item"):
        pcafa.reliability(items, {"one": ["A1"]})


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda x: pcafa.fa(x, 1, missing="FIML"), 'Here that is missing="em"'),
        (lambda x: pcafa.cfa(x, "f =~ a + b + c", missing="fiml"), 'missing="em"'),
        (lambda x: pcafa.kmo(x, correlation="tetrachoric"), 'is correlation="polychoric"'),
        (lambda x: pcafa.correlation(x, method="tetrachoric"), 'is method="polychoric"'),
        (lambda x: pcafa.fa(x, 1, method="polychoric"), 'is correlation="polychoric"'),
        (lambda x: pcafa.fa(x, 1, method="pa"), 'is method="paf"'),
        (lambda x: pcafa.pca(x, 2, rotation="Varimax"), 'is rotation="varimax"'),
        (lambda x: pcafa.cfa("f =~ a + b + c", x), r"cfa\(data, model\)"),
        (lambda x: pcafa.invariance({"f": list("abc")}, x, "d"), r"invariance\(data, model"),
    ],
)
def test_a_name_from_elsewhere_leads_to_ours(rows, call, said):
    with pytest.raises(pcafa.InputError, match=said):
        call(rows)


def test_every_kind_of_result_has_one_order_of_its_items(items):
    rows = items.filter(regex="[NC]")
    for fit in (
        pcafa.pca(rows * np.arange(1, 11), 2, scale=False),
        pcafa.fa(rows, 2, rotation="oblimin"),
        pcafa.cfa(rows, {trait: list(rows.filter(like=trait)) for trait in "NC"}),
    ):
        assert isinstance(fit, pcafa.Structure)
        assert (fit.n, fit.k) == (len(rows), 2)
        assert fit.order.equals(pd.Index(fit.table().index[:10]))
        assert fit.strongest.equals(fit.loadings.abs().idxmax(axis=1))
