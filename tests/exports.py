"""The same simulated ratings, as each survey platform would save them."""

import numpy as np
import pandas as pd

from tools.data.simulate_survey import AGREE, AGREEMENT, FREQUENCY, ITEMS, OFTEN, ratings

NUMBERS = ratings(np.random.default_rng(1)).head(150)
N = len(NUMBERS)
WORDS = pd.DataFrame(
    {n: np.array(AGREEMENT if n < "Q4" else FREQUENCY)[NUMBERS[n] - 1] for n in ITEMS}
)
STEMS = [AGREE if name < "Q4" else OFTEN for name in ITEMS]
STATEMENTS = [statement for statement, *_ in ITEMS.values()]
_random = np.random.default_rng(2)
AGES, GENDERS = _random.integers(18, 70, N), _random.integers(1, 3, N)
TIMES = pd.date_range("2025-03-01 09:00", periods=N, freq="37min").astype(str)


def _table(heading_rows, before, answers, after=()):
    columns = [*before, *answers.to_numpy().T, *after]
    return pd.concat([pd.DataFrame(heading_rows), pd.DataFrame(dict(enumerate(columns)))])


def qualtrics(answers, rows=3):
    own = [
        "StartDate",
        "Status",
        "Progress",
        "Duration (in seconds)",
        "ResponseId",
        "LocationLatitude",
    ]
    names = [*own, "Q1", "Q2", *ITEMS, "Q5_Page Submit", "Q3_DO_1", "SC0"]
    wording = [
        "Start Date",
        "Response Type",
        "Progress",
        own[3],
        "Response ID",
        "Location Latitude",
    ]
    wording += ["What is your age?", "What is your gender?"]
    wording += [
        *map("{} -\n{}".format, STEMS, STATEMENTS),
        "Timing - Page Submit",
        "Order",
        "Score",
    ]
    headings = [names, wording, [f'{{"ImportId":"{name}"}}' for name in names]][:rows]
    ages = np.where(np.arange(N) == 7, "twenty", AGES.astype(str))
    before = [TIMES, 0 * AGES, 100 - AGES % 3, AGES * 9, [f"R_{i}" for i in range(N)], AGES + 0.125]
    return _table(headings, [*before, ages, GENDERS], answers, [AGES / 7, AGES % 8 + 1, AGES % 40])


def google_forms(answers):
    names = [
        "Timestamp",
        "Email Address",
        "How old are you?",
        *map("{} [{}]".format, STEMS, STATEMENTS),
    ]
    remarks = np.where(np.arange(N) % 9 == 0, "Agree, mostly;\nthanks", "")
    before = [TIMES, [f"p{i}@example.org" for i in range(N)], AGES]
    return _table([[*names, "Anything else?"]], before, answers, [remarks])


def microsoft_forms(answers):
    names = [
        "ID",
        "Start time",
        "Completion time",
        "Email",
        "Name",
        "Total points",
        "Age",
        *STATEMENTS,
    ]
    before = [np.arange(N) + 3, TIMES, TIMES, ["anonymous"] * N, [""] * N, AGES % 11, AGES]
    return _table([names], before, answers)


def survey_monkey(answers):
    questions = [stem * (stem not in STEMS[:j]) for j, stem in enumerate(STEMS)]
    first = ["Respondent ID", "Collector ID", "Start Date", "IP Address", "Your age", *questions]
    second = ["", "", "", "", "Open-Ended Response", *STATEMENTS]
    before = [114_000_000_000 + AGES * 1000 + np.arange(N), 400 + GENDERS, TIMES, [""] * N, AGES]
    return _table([first, second], before, answers)


def redcap(answers):
    names = [
        "record_id",
        "redcap_survey_identifier",
        "job_timestamp",
        "sex",
        "race___1",
        "race___2",
        "race___3",
    ]
    names += [name.lower().replace("q3", "job").replace("q4", "strain") for name in ITEMS]
    before = [np.arange(N) * 2, [""] * N, TIMES, GENDERS, AGES % 2, AGES % 3 // 2, AGES % 5 // 4]
    return _table([[*names, "job_complete"]], before, answers, [AGES % 2 * 2])


EXPORTS = {
    "Qualtrics": qualtrics,
    "Qualtrics with two rows": lambda answers: qualtrics(answers, 2),
    "Google Forms": google_forms,
    "Microsoft Forms": microsoft_forms,
    "SurveyMonkey": survey_monkey,
    "REDCap": redcap,
}


def save(table, path, **options):
    if path.suffix == ".xlsx":
        table.to_excel(path, header=False, index=False)
    else:
        table.to_csv(path, header=False, index=False, **options)
    return path
