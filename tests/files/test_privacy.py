"""What is private in a file reaches no output unless the user asks for it by name."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pcafa
from tests.exports import EXPORTS, NUMBERS, WORDS, save
from tests.helpers import ROOT

CASES = ROOT / "tests" / "cases" / "files"
SECRET = "my own words about Somebody Else, who lives next door"


def everything(run):
    return run.said + "".join(path.read_text(encoding="utf-8") for path in Path().glob("[rsb].*"))


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--exclude", "IPAddress,RecipientEmail"]])
def test_the_scores_have_the_row_its_id_and_no_more(run, options):
    run.report(CASES / "private_columns.csv", "--scores", "s.csv", *options)
    scores = pd.read_csv("s.csv")
    assert list(scores) == ["row", "ResponseId", "RC1", "RC2"]
    assert scores["row"].tolist() == list(range(4, 64))
    assert run("codebook", CASES / "private_columns.csv", "-o", "b.csv") == 0
    assert not any(text in everything(run) for text in ("192.0.2", "example.org", "secret"))


def test_other_columns_are_copied_when_they_are_named(run):
    options = ("--scores", "s.csv", "--exclude", "Comments,IP*")
    run.report(CASES / "private_columns.csv", *options, "--keep", "age,Q1,Comments")
    assert list(pd.read_csv("s.csv"))[:5] == ["row", "ResponseId", "Age", "Q1", "Comments"]
    run.report(CASES / "private_columns.csv", *options, "--keep", "*")
    assert {"Comments", "IPAddress", "Age"} & set(pd.read_csv("s.csv")) == {"Age"}
    assert "--scores" in run.refusal(CASES / "private_columns.csv", "--keep", "Age")


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--exclude", "patient_name"], ["--exclude", "sample"]])
def test_a_name_never_labels_an_outlying_row(run, options):
    run.report(CASES / "private_names_wide.csv", "--scores", "s.csv", *options)
    assert "private name" not in everything(run)
    assert ("S03" in everything(run)) == ("sample" not in options)


def test_an_excluded_column_is_not_in_the_index():
    table = pcafa.read_table(CASES / "private_names_wide.csv", exclude=["patient_name"])
    assert table.index.names == ["sample"]


@pytest.mark.slow
@pytest.mark.parametrize("platform", EXPORTS)
def test_only_a_response_id_stands_for_a_row(run, platform):
    path = save(EXPORTS[platform](WORDS), Path("data.csv"))
    run.report(path, "--scores", "s.csv")
    copied = [name for name in pd.read_csv("s.csv") if not name.startswith("RC")]
    assert copied[0] == "row"
    assert set(copied[1:]) <= {"ResponseId", "ID", "Respondent ID", "record_id"}


@pytest.mark.parametrize("cells", ["p{}@example.org", "192.0.2.{}", SECRET + " at number {}"])
def test_an_address_or_a_sentence_is_no_id_under_any_heading(run, rows, cells):
    rows.head(200).assign(who=list(map(cells.format, range(200)))).to_csv("data.csv", index=False)
    run.report("data.csv", "--scores", "s.csv")
    assert "who" not in pd.read_csv("s.csv")


@pytest.mark.slow
@pytest.mark.parametrize(
    "table", [NUMBERS, WORDS, NUMBERS * 1.5], ids=["steps", "words", "amounts"]
)
@pytest.mark.parametrize("text", [SECRET, "somebody.else@example.org", "call 020 7946 0000 soon"])
@pytest.mark.parametrize("columns", [["Q3_2"], list(NUMBERS)])
def test_a_question_or_a_draft_quotes_only_a_few_words(run, table, text, columns):
    table = table.astype(object)
    table.loc[7, columns] = [f"{text} {j}x" for j in range(len(columns))]
    table.to_csv("data.csv", index=False)
    said = run.refusal("data.csv")
    assert run("codebook", "data.csv", "-o", "b.csv") == 0
    assert not any(part in said + everything(run) for part in ("omebody", "7946"))


def test_addresses_that_recur_are_no_scale_to_ask_about(run):
    staff = np.array([f"staff{i}@example.org" for i in range(4)])[NUMBERS.iloc[:, :3] % 4]
    NUMBERS.join(pd.DataFrame(staff).add_prefix("entered_")).to_csv("data.csv", index=False)
    assert run.report("data.csv")["columns"] == list(NUMBERS)


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["Patient", "Participant", "employee"])
@pytest.mark.parametrize("table", [NUMBERS, NUMBERS / 7], ids=["ratings", "measurements"])
def test_of_people_a_code_is_an_id_and_a_name_is_not(run, heading, table):
    names = [f"First{chr(97 + i % 26)} Last{chr(97 + i // 26)}" for i in range(150)]
    for cells, is_copied in ((names, False), ([f"P{i:03}" for i in range(150)], True)):
        table.assign(**{heading: cells}).to_csv("data.csv", index=False)
        run.report("data.csv", "--scores", "s.csv")
        assert (heading in pd.read_csv("s.csv")) == is_copied


PEOPLE = ["Ann Quill", "Bo Quince", "Cy Quarry", "Di Quoin", "Ed Quaver"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "names", [PEOPLE, [name.split()[1].lower() for name in PEOPLE], [*PEOPLE, "None", "No one"]]
)
def test_peer_nominations_are_not_quoted(run, names):
    chosen = pd.DataFrame(np.random.default_rng(0).choice(names, (len(NUMBERS), 4)))
    NUMBERS.join(chosen.add_prefix("friend_")).to_csv("data.csv", index=False)
    said = run.refusal("data.csv")
    assert "friend_0" in said
    assert run("codebook", "data.csv", "-o", "b.csv") == 0
    said += everything(run) + run.refusal("data.csv", "--codebook", "b.csv")
    assert not any(name in said for name in names[:5])
    assert run.report("data.csv", "--exclude", "friend_*")["columns"] == list(NUMBERS)


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["label", "Unnamed: 0", "Wer", "id"])
@pytest.mark.parametrize(
    "form", ["Quill{0}{1} Ann", "quill{0}{1}", "quill{0}{1}17", "{2} Quill{0}{1} Road"]
)
def test_words_are_an_id_only_under_the_heading_of_a_thing(run, heading, form):
    names = [form.format(chr(97 + i % 26), chr(97 + i // 26), i) for i in range(150)]
    for name, is_copied in ((heading, False), ("Species", True)):
        (NUMBERS / 7).assign(**{name: names}).to_csv("data.csv", index=False)
        run.report("data.csv", "--scores", "s.csv")
        assert ("quill" in everything(run).lower()) == is_copied
