"""The book's tables use the names in their code. A slide shows no code, so it uses words."""

import re

ABBREVIATIONS = {"cfi", "em", "ml", "mlr", "paf", "rmsea", "srmr", "tli", "wlsmv"}
WORDS = {
    "beam_draught": "beam / draught",
    "bic_relative": "relative BIC",
    "card_tx": "card payments",
    "chi_square": "χ²",
    "cut_off": "cut-off",
    "empirical_kaiser": "empirical Kaiser",
    "factor_analyzer": "factor_analyzer",  # a program's own name
    "froude": "Froude number",
    "istanbul": "Istanbul",
    "length_beam": "length / beam",
    "length_displacement": "length / ∛displacement",
    "parallel_factors": "parallel analysis of factors",
    "pearson": "Pearson",
    "pvalue": "p-value",
    "spearman": "Spearman",
    "std": "SD",
    "velicer_map": "Velicer's MAP",
}
NAME = re.compile(r"\b[a-z][a-z_]*\b")


def _spelt_out(name: str) -> str:
    if name in ABBREVIATIONS:
        return name.upper()
    return WORDS.get(name, name.replace("_", " "))


def in_words(text: str) -> str:
    """Codes with capitals or digits, such as Q3_1, are left as they are."""
    return NAME.sub(lambda match: _spelt_out(match[0]), text)
