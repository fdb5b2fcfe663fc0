"""The ledger as a table, and its summary."""

import pandas as pd

from pcafa.reproduction import bank, paper
from pcafa.support.checks import check_choice

VERDICTS = (
    "matches",
    "differs",
    "input",
    "cannot be recomputed",
    "inside range",
    "outside range",
    "unexplained",
)
COLUMNS = [
    "source",
    "data",
    "table",
    "cell",
    "printed",
    "published",
    "computed",
    "tolerance",
    "verdict",
    "cause",
    "role",
    "low",
    "high",
    "grade",
]


def ledger(data: str | None = None) -> pd.DataFrame:
    """One row for each published figure, beside ours; all of them, or those of one data set.

    `printed` is the figure as it stands in the source and `published` its value. The `verdict` is
    "matches" if `computed` lies within `tolerance` of it, and "differs" if it does not and a test
    confirms the `cause`. Other figures are an "input", "cannot be recomputed", or "unexplained".

    A match has a `grade`. It is "to the digit" if our value rounds to the printed one, and "within
    rounding" if it agrees only once we allow for the rounding of the weather correlations that we
    start from. For any other verdict the grade is empty.

    The bank's data are simulated, so `low` and `high` bound the central 95% of 500 portfolios,
    `computed` is their median, and a figure is "inside range" or "outside range". Its `role` says
    whether our generator was fitted to it. The book's Ledger page derives the tolerances.

    >>> ledger("yacht")["verdict"].value_counts().to_dict()
    {'matches': 55, 'differs': 1}
    """
    # The paper's part takes a second to compute, which the bank's readers need not wait for.
    if data == "bank":
        return bank.entries()[COLUMNS]
    entries = pd.concat([paper.entries(), bank.entries()], ignore_index=True)[COLUMNS]
    if data is None:
        return entries
    check_choice("data", data, entries["data"].unique().tolist())
    return entries[entries["data"] == data].reset_index(drop=True)


def ledger_summary(
    entries: pd.DataFrame, by: str = "table", *, grades: bool = False
) -> pd.DataFrame:
    """Count the verdicts in some rows of the ledger, by one of its columns, with a total.

    With `grades=True`, two more columns after "matches" divide that count by `grade`.

    >>> ledger_summary(ledger("yacht"), grades=True).loc["total"].to_dict()
    {'matches': 55, 'of which to the digit': 55, 'of which within rounding': 0, 'differs': 1}
    """
    check_choice("by", by, entries.columns.tolist())
    counts = pd.crosstab(entries[by], entries["verdict"]).reindex(entries[by].unique())
    counts = counts[[verdict for verdict in VERDICTS if verdict in counts]]
    if grades and "matches" in counts and "grade" in entries:
        for position, grade in enumerate(paper.GRADES, start=1):
            has_grade = (entries["grade"] == grade).groupby(entries[by].to_numpy()).sum()
            counts.insert(position, f"of which {grade}", has_grade)
    counts.loc["total"] = counts.sum()
    return counts.rename_axis(index=None, columns=None)
