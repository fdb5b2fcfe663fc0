"""Write data/staff_survey.csv, a simulated export in the layout of Qualtrics.

python -m tools.data.simulate_survey
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

PEOPLE, SEED = 400, 0
AGREEMENT = [
    "Strongly disagree",
    "Somewhat disagree",
    "Neither agree nor disagree",
    "Somewhat agree",
    "Strongly agree",
]
FREQUENCY = ["Never", "Rarely", "Sometimes", "Often", "Always"]
AGREE = "How far do you agree with these statements about your job?"
OFTEN = "In the last month, how often have you done the following?"
# Each item's statement, its factor and its loading.
ITEMS = {
    "Q3_1": ("My manager listens to what I have to say", 0, 0.80),
    "Q3_2": ("I can choose how I go about my work", 1, 0.78),
    "Q3_3": ("I get help from my manager when a task is too much", 0, 0.75),
    "Q3_4": ("I have a say in which tasks I take on", 1, 0.70),
    "Q3_5": ("My manager takes no interest in how I am getting on", 0, -0.65),
    "Q3_6": ("I must ask permission for even small decisions", 1, -0.60),
    "Q3_7": ("Good work is noticed by the person I report to", 0, 0.70),
    "Q3_8": ("I can arrange my own hours", 1, 0.60),
    "Q4_1": ("Felt worn out at the end of the day", 2, 0.80),
    "Q4_2": ("Lain awake thinking about work", 2, 0.70),
    "Q4_3": ("Skipped a break to catch up", 2, 0.60),
    "Q4_4": ("Dreaded the start of the week", 2, 0.72),
}
PHI = np.array([[1, 0.35, -0.3], [0.35, 1, -0.25], [-0.3, -0.25, 1]])


def ratings(rng: np.random.Generator) -> pd.DataFrame:
    """From 1 to 5, with no gaps."""
    factors, columns = rng.standard_normal((PEOPLE, 3)) @ np.linalg.cholesky(PHI).T, {}
    for name, (_, factor, loading) in ITEMS.items():
        hidden = loading * factors[:, factor] + np.sqrt(1 - loading**2) * rng.normal(size=PEOPLE)
        cuts = np.array([-1.3, -0.55, 0.2, 1.05]) - 0.25 * np.sign(loading) * (factor < 2)
        columns[name] = 1 + np.searchsorted(cuts + rng.uniform(-0.2, 0.2), hidden)
    return pd.DataFrame(columns)


def export() -> pd.DataFrame:
    """The three rows of headings are the first three rows."""
    rng = np.random.default_rng(SEED)
    numbers, answers = ratings(rng), {}
    for name in ITEMS:
        words = np.array(AGREEMENT if name < "Q4" else FREQUENCY, dtype=object)[numbers[name] - 1]
        words[rng.random(PEOPLE) < (0.04 if name == "Q3_8" else 0)] = "Not applicable"
        words[rng.random(PEOPLE) < 0.01] = ""
        answers[name] = words
    seconds = rng.lognormal(5.5, 0.5, PEOPLE).astype(int)
    start = pd.Timestamp("2025-03-03 09:00") + pd.to_timedelta(
        np.sort(rng.integers(0, 10**6, PEOPLE)), "s"
    )
    columns = {
        ("StartDate", "Start Date"): start.astype(str),
        ("EndDate", "End Date"): (start + pd.to_timedelta(seconds, "s")).astype(str),
        ("Status", "Response Type"): np.where(
            np.arange(PEOPLE) < 2, "Survey Preview", "IP Address"
        ),
        ("Progress", "Progress"): 100,
        ("Duration (in seconds)", "Duration (in seconds)"): seconds,
        ("Finished", "Finished"): "True",
        ("ResponseId", "Response ID"): [
            f"R_{code:08x}" for code in rng.integers(16**8, size=PEOPLE)
        ],
        ("Q1", "How old are you?"): rng.integers(19, 66, PEOPLE),
        ("Q2", "Where do you mostly work?"): rng.choice(["Office", "Home"], PEOPLE),
        **{(n, f"{AGREE if n < 'Q4' else OFTEN} - {ITEMS[n][0]}"): answers[n] for n in ITEMS},
    }
    headings = [
        (name, text, json.dumps({"ImportId": name}, separators=(",", ":")))
        for name, text in columns
    ]
    body = pd.DataFrame(dict(enumerate(columns.values())))
    return pd.concat([pd.DataFrame(headings).T, body])


if __name__ == "__main__":
    path = Path(__file__).parents[2] / "data" / "staff_survey.csv"
    export().to_csv(path, header=False, index=False, lineterminator="\n")
