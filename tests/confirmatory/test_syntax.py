"""Models as people paste them."""

import pytest

import pcafa
from pcafa.confirmatory.syntax import statements

PLAIN = "f =~ a + b + c\ng =~ d + 2*e\na ~~ b"


@pytest.mark.parametrize(
    "text",
    [
        f"model <- '{PLAIN}'",
        f'library(lavaan)\nHS.model = "\n# two factors\n{PLAIN}\n"\nfit <- cfa(HS.model, data = d)',
        f"m <- ' {PLAIN} '\r\nfit <- cfa(m, estimator = 'MLR')",
        f"m <- \N{RIGHT SINGLE QUOTATION MARK} {PLAIN} \N{RIGHT SINGLE QUOTATION MARK}",
        PLAIN.replace("~", "\N{SMALL TILDE}"),
        PLAIN.replace("~", "\N{TILDE OPERATOR}").replace("*", "\N{ASTERISK OPERATOR}"),
    ],
)
def test_a_model_from_r_or_a_pdf(text):
    assert statements(text) == statements(PLAIN)


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("ab := x * y", r"Defined parameters \(:=\) are not supported\.$"),
        ("h <~ a + b", r"Composites \(<~\)"),
        ("a ~*~ a", "Scaling factors"),
        ("a | t1", "Thresholds"),
        ("x > 0", "Inequalities"),
        ("x == 1; x == 2", "already fixed at another value"),
    ],
)
def test_what_is_not_supported_or_contradicts_itself_is_named(more, said):
    with pytest.raises(pcafa.InputError, match=said):
        statements(f"f =~ x*a + y*b + c\n{more}")


def test_a_contradiction_through_another_label(rows):
    with pytest.raises(pcafa.InputError, match="fixed at two values"):
        pcafa.cfa(rows, "g =~ x*a + y*b + c; x == 1; y == 2; x == y")


def test_two_models_are_not_chosen_between():
    with pytest.raises(pcafa.InputError, match="holds 2 models"):
        statements(f"one <- '{PLAIN}'\ntwo <- '{PLAIN}'")
