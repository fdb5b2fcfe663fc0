"""The draft, the user's edits to it, the questions, and the account of every cell."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pcafa
from tests.exports import NUMBERS, WORDS, google_forms, qualtrics, redcap, save
from tests.helpers import ROOT, assert_close

STAFF = pcafa.datasets.path("staff_survey")
STORED = ROOT / "tests" / "stored" / "codebook-1"
GERMAN = ["nie", "selten", "manchmal", "oft", "immer"]


def edited(path=STAFF, **changes):
    book = pcafa.codebook(path).set_index("column")
    for name, fields in changes.items():
        book.loc[name, list(fields)] = list(fields.values())
    return book.reset_index()


@pytest.mark.slow
def test_the_draft(run):
    before = STAFF.read_bytes()
    assert run("codebook", STAFF, "-o", "book.csv") == 0
    book = pd.read_csv("book.csv", keep_default_na=False).set_index("column")
    assert list(book) == [*list(pcafa.codebook(STAFF))[1:], "pcafa-codebook 1"]
    assert book.role[["ResponseId", "Q1", "Q2", "Q3_1"]].tolist() == [
        "id",
        "ignore",
        "ignore",
        "analyse",
    ]
    assert book.missing["Q3_8"] == "Not applicable"
    assert (book.answers["Q2"], STAFF.read_bytes()) == ("", before)
    drafted, plain = run.report(STAFF, "--codebook", "book.csv"), run.report(STAFF)
    assert all(
        drafted[part] == plain[part] for part in ("loadings", "scales", "account", "codings")
    )


def test_the_stored_example_opens_whole():
    table = pcafa.read_table(STORED / "data.csv", codebook=STORED / "codebook.csv")
    wanted = [[0, 3, -3, 0.25], [1, 2, 0, 1.5], [2, -1, 3, 0.8], [-1, 0, -1, 2.25], [1, 1, 2, 0.25]]
    assert_close(table.fillna(-1), wanted)
    assert table.attrs["keys"] == {"calm": ["-worry", "rest"], "all": ["rest", "mood"]}
    assert table.attrs["limits"] == {"worry": (0, 3), "rest": (0, 3), "mood": (-3, 3)}
    assert table.attrs["labels"]["worry"] == "I worry; a lot"
    assert table.index.names == ["who", "arm", "notes"]


def test_a_later_version_is_refused(tmp_path):
    text = (STORED / "codebook.csv").read_text().replace("codebook 1", "codebook 2")
    (tmp_path / "book.csv").write_text(text)
    with pytest.raises(pcafa.InputError, match=r"pcafa-codebook 2.*Upgrade"):
        pcafa.read_table(STORED / "data.csv", codebook=tmp_path / "book.csv")


SAVED = {
    "semicolons": lambda book, path: book.to_csv(path, sep=";", index=False, encoding="cp1252"),
    "utf-16": lambda book, path: book.to_csv(path, sep="\t", index=False, encoding="utf-16"),
    "with an index": lambda book, path: book.to_csv(path),
    "shuffled": lambda book, path: book.iloc[::-1, ::-1].to_csv(path, index=False),
    "capitals": lambda book, path: book.map(str.upper).rename(columns=str.upper).to_csv(path),
    "a title": lambda book, path: path.write_text(
        "Our key\n\n" + book.to_csv(lineterminator="\n\n")
    ),
    "xlsx": lambda book, path: book.to_excel(path.with_suffix(".xlsx"), index=False, startrow=2),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_codebook_means_the_same_however_it_is_saved(tmp_path, way):
    book = pd.read_csv(STORED / "codebook.csv", dtype=str, keep_default_na=False)
    SAVED[way](book, tmp_path / "book.csv")
    found = pcafa.read_table(STORED / "data.csv", codebook=next(tmp_path.iterdir()))
    assert found.equals(pcafa.read_table(STORED / "data.csv", codebook=book))
    assert found.shape == (5, 4)


@pytest.mark.parametrize(
    ("answers", "missing"),
    [
        ("1-5", "98, 99"),
        ("1 to 5", "98,99"),
        ("1\N{HORIZONTAL ELLIPSIS}5", "98..99"),
        ("1;2;3;4;5", " 98 ;99;"),
        ("1=1, 2=2, 3=3, 4=4, 5=5", "98.0; 99"),
    ],
)
def test_fields_as_people_type_them(tmp_path, answers, missing):
    NUMBERS.assign(Q3_1=NUMBERS.Q3_1.replace({1: 98, 2: 99})).to_csv(path := tmp_path / "a.csv")
    table = pcafa.read_table(
        path, codebook=edited(path, Q3_1={"answers": answers, "missing": missing})
    )
    assert table.Q3_1.isna().equals(pd.Series(NUMBERS.Q3_1.to_numpy() < 3, table.index))
    assert table.attrs["limits"]["Q3_1"] == (1, 5)


@pytest.mark.slow
def test_whatever_was_decided_can_be_overruled(run):
    zero_based = "Never=0; Rarely=1; Sometimes=2; Often=3; Always=4"
    agreement = pcafa.codebook(STAFF).set_index("column").answers["Q3_8"]
    book = edited(
        Q1={"role": "analyse"},
        Q2={"role": "group"},
        Q3_1={"role": "ignore"},
        Q3_8={"answers": f"{agreement}; Not applicable=3", "missing": ""},
        Q4_1={"answers": zero_based},
        Q4_2={"answers": zero_based.replace("; Always=4", ""), "missing": "Always"},
        ResponseId={"role": "ignore"},
        StartDate={"role": "id"},
    )
    plain, table = pcafa.read_table(STAFF), pcafa.read_table(STAFF, codebook=book)
    assert list(table) == [name for name in plain if name != "Q3_1"]
    assert_close(table.Q4_1.fillna(-1), plain.Q4_1.fillna(0) - 1)
    assert (table.Q4_2.max(), table.Q3_8.count() > plain.Q3_8.count()) == (3, True)
    book.to_csv("book.csv", index=False)
    found = run.report(STAFF, "--codebook", "book.csv", "--scores", "s.csv")
    assert (found["columns"], list(pd.read_csv("s.csv"))[:3]) == (
        list(table),
        ["row", "StartDate", "Q2"],
    )
    assert_close(run.repeat(STAFF.parent)["fit"].loadings, pd.DataFrame(found["loadings"]).T)


@pytest.mark.slow
def test_rows_that_were_left_out_can_be_kept(run):
    assert [run.report(STAFF, "--keep-rows", rows)["rows"] for rows in ("4", "all")] == [399, 400]
    assert len(run.repeat(STAFF.parent)["data"]) == 400


def test_options_are_edits_to_the_codebook():
    table = pcafa.read_table(STAFF, codebook=edited(), exclude=["Q3_*"], na=["Never"])
    assert (list(table), table.min().min()) == (["Q4_1", "Q4_2", "Q4_3", "Q4_4"], 2)


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--k", "1"], ["--model", "model.txt"]])
def test_a_published_key_replaces_the_scales_that_would_be_found(run, options):
    Path("model.txt").write_text("f =~ Q3_1 + Q3_3 + Q3_5 + Q3_7")
    key = {name: {"scale": "Support"} for name in ("Q3_1", "Q3_3")}
    edited(**key, Q3_5={"scale": "Support", "reverse": "Yes"}).to_csv("book.csv", index=False)
    found = run.report(STAFF, "--codebook", "book.csv", "--scores", "s.csv", "--means", *options)
    table = pcafa.read_table(STAFF, codebook="book.csv")
    wanted = pcafa.scale_scores(table, table.attrs["keys"], limits=(1, 5))["Support"]
    assert list(found["scales"]) == ["Support"]
    assert_close(pd.read_csv("s.csv")["Support mean"].fillna(0), wanted.fillna(0))


def test_a_codebook_may_have_only_some_fields_but_no_column_is_guessed():
    book = edited(Q4_1={"scale": "strain"})[["column", "scale"]]
    assert pcafa.read_table(STAFF, codebook=book).attrs["keys"] == {"strain": ["Q4_1"]}
    with pytest.raises(pcafa.InputError, match="'Q4_4', the codebook has no row"):
        pcafa.read_table(STAFF, codebook=book[:-1])
    assert "Q4_4" not in pcafa.read_table(STAFF, codebook=book[:-1], exclude=["Q4_4"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"role": "item"}, "The role is 'item'"),
        ({"role": "?"}, "of the codebook has the role"),
        ({"answers": "Never=1; Rarely=2"}, r"covers all of 'Q4_1', whose row \d+ holds"),
        ({"answers": "Never=zero"}, "'Never=zero' is neither a range"),
        ({"answers": "1..3; Never=1; Always=5"}, "outside their range"),
        ({"answers": "Never=1; never=2"}, "twice"),
        ({"missing": "Never"}, "under both"),
        ({"reverse": "maybe"}, "'reverse' is 'maybe'"),
    ],
)
def test_a_row_that_does_not_fit_is_named(fields, said):
    with pytest.raises(pcafa.InputError, match=f"(?i)row 19.*{said}"):
        pcafa.read_table(STAFF, codebook=edited(Q4_1=fields))


def test_all_the_rows_that_do_not_fit_are_named_at_once():
    book = edited(Q1={"role": "x"}).replace({"column": {"Q4_3": "Q9", "Q4_4": "Q4_1"}})
    with pytest.raises(pcafa.InputError, match=r"(?s)Row 9:.*Row 21: There is no.*Row 22: Row 19"):
        pcafa.read_table(STAFF, codebook=book)


@pytest.fixture
def troubled():
    """A file with a question of each kind."""
    table = NUMBERS.astype(object).assign(gate=np.arange(150) % 2, lead=NUMBERS.Q3_1 / 4 + 0.3)
    table.iloc[:, :4] = np.array(GERMAN)[NUMBERS.iloc[:, :4] - 1]
    table.loc[5, "Q4_1"], table.loc[::2, "Q4_4"] = "x", np.nan
    table["lead"] = table.lead.astype(object).mask(table.lead < 0.6, "<0.6")
    table.to_csv("data.csv", index=False)
    return ("--columns", "*")


def test_all_questions_come_at_once_and_their_answers_suffice(run, troubled):
    said = run.refusal("data.csv", *troubled)
    assert "raises 4 questions" in said
    assert all(flag in said for flag in ("--levels", "--na x", "--below-limit 0.5", "follow-up"))
    answers = ("--levels", ";".join(GERMAN), "--na", "x", "--below-limit", "0.5")
    assert len(run.report("data.csv", *troubled, *answers, "--exclude", "Q4_4")["columns"]) == 13
    leaving = shlex.split(re.search(r"--exclude \S+(?=\. `)", said)[0])
    assert len(run.report("data.csv", *troubled, *leaving)["columns"]) == 7


def test_the_questions_can_be_answered_in_the_draft(run, troubled):
    assert run("codebook", "data.csv", "-o", "book.xlsx", *troubled) == 0
    assert "raises 4 questions" in run.said
    book = pd.read_excel("book.xlsx", engine="openpyxl", dtype=str).fillna("").set_index("column")
    assert book.answers["Q3_1"] == "immer=?; manchmal=?; nie=?; oft=?; selten=?"
    assert book.index[book.role == "?"].tolist() == [*NUMBERS.columns[:4], "Q4_1", "Q4_4", "lead"]
    assert "has the role '?'" in run.refusal("data.csv", "--codebook", "book.xlsx")
    book.loc[:"Q3_4", "answers"], book.loc["lead", "answers"] = "; ".join(GERMAN), "<0.6=0.3"
    book.loc["Q4_1", "missing"], book.loc["Q4_4", "role"] = "x", "ignore"
    table = pcafa.read_table("data.csv", codebook=book.replace({"role": {"?": "analyse"}}))
    assert_close(table.iloc[:, :8], NUMBERS.iloc[:, :8])
    assert (table.lead.min(), "lead" in table.attrs["limits"]) == (0.3, False)


@pytest.mark.slow
def test_hundreds_of_doubtful_columns_still_fit_a_screen(run):
    rng, columns = np.random.default_rng(0), {}
    for j in range(300):
        words = [f"antwort {'abcde'[i]}{chr(97 + j // 15)}" for i in range(5)]
        columns[f"A long question that goes on and on, number {j}?"] = rng.choice(words, 60)
        columns[f"m{j}"] = [f"note {j}x", *rng.normal(size=59).round(2)]
    pd.DataFrame(columns).to_csv("data.csv", index=False)
    assert len(run.refusal("data.csv")) < 24 * 80


def test_the_layout_and_em_are_asked_about_with_the_rest(run):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(1_001, 9_999, (40, 6)) / 1000).add_prefix("m").astype(object)
    table.loc[:35, "m0"], table.loc[3, "m1"] = "", "lost"
    table.map(lambda x: x if isinstance(x, str) else f"{x:.3f}").to_csv(
        "data.csv", sep=";", index=False
    )
    said = run.refusal("data.csv")
    assert all(flag in said for flag in ("--decimal .", "--missing pairwise", "--na lost"))
    run.report("data.csv", "--decimal", ".", "--missing", "pairwise", "--na", "lost")


def test_drafting_again_loses_no_edit(run):
    shutil.copy(STAFF, "data.csv")
    for _ in range(2):
        assert run("codebook", "data.csv") == 0
    assert len(list(Path().iterdir())) == 2
    changed = Path("data-codebook.csv").read_text().replace("Never=1", "Never=0")
    Path("data-codebook.csv").write_text(changed)
    assert run("codebook", "data.csv") == 0
    assert Path("data-codebook-1.csv").read_text() == changed
    assert run("codebook", "data.csv", "-o", "data.csv") == 1
    options = ("--codebook", "data-codebook.csv", "--scores", "data-codebook.csv")
    assert "never overwritten" in run.refusal("data.csv", *options)


@pytest.mark.parametrize("name", ["book.csv", "book.xlsx"])
def test_a_draft_holds_no_formula_and_reads_back(run, name):
    table = (NUMBERS - 3).rename(columns={"Q3_1": "=1+1", "Q3_2": "007", "Q3_3": "a;b"})
    table.to_csv("data.csv", index=False)
    assert run("codebook", "data.csv", "-o", name) == 0
    if name.endswith("xlsx"):
        assert all(c.data_type != "f" for row in openpyxl.load_workbook(name).active for c in row)
    else:
        assert not re.search(r"(?m)(^|,)[-=]", Path(name).read_text())
    assert_close(pcafa.read_table("data.csv", codebook=name), table)


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--missing", "listwise"], ["--exclude", "Q4_*"]])
def test_the_account_adds_up_to_the_file(run, options):
    answers = WORDS.copy()
    answers.iloc[10], answers.iloc[20:23, 0], answers.iloc[30, 1] = "", "Don't know", ""
    table = qualtrics(answers)
    table.iloc[3:5, 1] = "Survey Preview"
    rows, cells = run.report(save(table, Path("data.csv")), *options)["account"].values()
    assert rows.pop("read") == sum(rows.values()) == 150
    assert cells.pop("read") == sum(cells.values()) == 150 * table.shape[1]
    p = 8 if "--exclude" in options else 12
    assert (cells["made gaps"], cells["empty"], cells["recoded"]) == (3, p + 1, 147 * p - 4)
    assert "previews, tests or spam: 2 rows (4 and 5)" in run.said
    assert "having no values: 1 row (14)" in run.said
    assert ("for a missing cell: 4 rows" in run.said) == ("listwise" in options)


@pytest.mark.parametrize(
    "status", ["Survey Preview Spam", "Imported Spam", "Offline Survey Preview", 17]
)
def test_every_kind_of_preview_and_spam_is_left_out(tmp_path, status):
    table = qualtrics(NUMBERS)
    table.iloc[3:, 1] = [status] * 100 + ["Imported", "Offline"] * 25
    assert len(pcafa.read_table(save(table, tmp_path / "a.csv"))) == 50


def test_qualtrics_knows_its_own_columns_by_their_marks(tmp_path):
    table = qualtrics(NUMBERS)
    table.iloc[0, 8:11], table.iloc[2, 8:11] = (
        ["SC0", "conflict_DO", "Progress"],
        '{"ImportId":"QID7"}',
    )
    table.iloc[0, -1], table.iloc[2, -1] = "wellbeing", '{"ImportId":"SC_3xYz"}'
    found = pcafa.read_table(save(table, tmp_path / "a.csv"))
    assert list(found)[1:4] == ["SC0", "conflict_DO", "Progress (2)"]
    assert "wellbeing" not in found


def test_redcap_has_codes_for_no_answer_and_may_have_an_item_named_complete(tmp_path):
    table = redcap(NUMBERS.astype(object))
    table.iloc[0, 8], table.iloc[1:4, 9] = "tasks_complete", ["NI", "UNK", "NASK"]
    found = pcafa.read_table(save(table, tmp_path / "a.csv"))
    assert ("tasks_complete" in found, "job_complete" in found) == (True, False)
    assert found.isna().sum().sum() == 3


@pytest.mark.parametrize(
    "written_as", ["MOYR8", "QYR8", "WKYR10", "JDATE7", "DTIME11", "%tb", "%tC", "%tq"]
)
def test_a_date_in_any_format_is_a_date(tmp_path, rows, written_as):
    import pyreadstat

    is_stata = written_as.startswith("%")
    path = tmp_path / ("a.dta" if is_stata else "a.sav")
    table = rows.assign(when=(rows.a * 3).round() * (1 if is_stata else 86_400 * 1000))
    write = pyreadstat.write_dta if is_stata else pyreadstat.write_sav
    write(table, str(path), variable_format={"when": written_as})
    assert pcafa.read_table(path).attrs["left_out"] == {"when": "dates"}


def test_the_reliability_of_a_matrix_is_that_of_its_rows(run, capsys):
    NUMBERS.cov().to_csv("data.csv")
    key = {name: {"scale": "strain"} for name in NUMBERS.columns[8:]}
    edited("data.csv", **key).to_csv("book.csv", index=False)
    found = run.report("data.csv", "--n", "150", "--codebook", "book.csv")
    alpha = pcafa.reliability(NUMBERS.iloc[:, 8:]).alpha
    assert_close(found["scales"]["strain"]["alpha"], alpha)
    run.repeat()
    assert f"{alpha:.3f}" in capsys.readouterr().out
    assert all(
        "alpha" in scale for scale in run.report("data.csv", "--n", "150")["scales"].values()
    )


@pytest.mark.parametrize("is_used", [True, False])
def test_a_label_beyond_a_whole_scale_is_no_step_of_it(tmp_path, is_used):
    import pyreadstat

    words = [
        "Never heard of it",
        "Strongly disagree",
        "Disagree",
        "Neutral",
        "Agree",
        "Strongly agree",
    ]
    table, path = NUMBERS.mask(is_used & (NUMBERS.cumsum() < 9), 0), tmp_path / "a.sav"
    labels = {name: dict(enumerate(words)) for name in table}
    pyreadstat.write_sav(table, str(path), variable_value_labels=labels)
    if is_used:
        with pytest.raises(pcafa.InputError, match="'Never heard of it' adjoins"):
            pcafa.read_table(path)
    found = pcafa.read_table(path, na=["Never heard of it"] if is_used else [])
    assert (set(found.attrs["limits"].values()), found.min().min()) == ({(1, 5)}, 1)


def test_a_tick_between_two_boxes_takes_no_item_out_of_its_block(run):
    table = NUMBERS.astype(float)
    table.iloc[:3, 0] = [3.5, 9, 9]
    table.to_csv("data.csv", index=False)
    found = run.report("data.csv")
    assert (found["columns"], found["gaps"]) == (list(table), {"9": 2})


def test_a_draft_with_a_constant_among_ratings_reads_back(run):
    NUMBERS.assign(Q4_5=0, Q4_6=0, Q4_7=0).to_csv("data.csv", index=False)
    assert run("codebook", "data.csv", "-o", "book.csv") == 0
    assert run.report("data.csv", "--codebook", "book.csv")["columns"] == list(NUMBERS)


def test_slips_in_a_codebook_are_not_passed_over(run):
    NUMBERS.assign(Q3_1=NUMBERS.Q3_1.replace(1, 98)).to_csv("data.csv", index=False)
    book = edited("data.csv", Q3_1={"answers": "", "missing": "97-99"}, Q3_5={"reverse": "yes"})
    book.rename(columns={"reverse": "Reversed"}).to_csv("book.csv", index=False)
    assert pcafa.read_table("data.csv", codebook="book.csv").Q3_1.max() == 5
    assert (
        pcafa.read_table("data.csv", codebook=edited("data.csv"), keep_codes=True).Q3_1.max() == 98
    )
    book.loc[book.column == "Q3_1", "answers"] = "1..5"
    book.rename(columns={"reverse": "Reversed"}).to_csv("book.csv", index=False)
    scales = run.report("data.csv", "--codebook", "book.csv")["scales"].values()
    assert {"Q3_5", "Q3_6"} <= {item for scale in scales for item in scale["reversed"]}


def test_a_column_can_be_named_as_a_message_shortens_it(tmp_path):
    path = save(google_forms(WORDS), tmp_path / "a.csv")
    ends = "My manager listens to what I have to say:I get help from my manager when a task i…"
    assert pcafa.read_table(path, exclude=[ends]).shape[1] == 10


@pytest.mark.slow
@pytest.mark.parametrize("text", [">90", ">= 90", "90+", "over 90", "90 thru HI", "90..", "97/99"])
def test_a_range_that_cannot_be_read_is_refused_by_name(tmp_path, text):
    path = tmp_path / "data.csv"
    table = (NUMBERS / 7).astype(object)
    table.iloc[:3, 0] = 95
    table.to_csv(path, index=False)
    for options in ({"codebook": edited(path, Q3_1={"missing": text})}, {"na": [text]}):
        with pytest.raises(pcafa.InputError, match=re.escape(f"No cell holds '{text}'")):
            pcafa.read_table(path, **options)
    book = edited(path, Q3_1={"missing": "91..999"})
    assert pcafa.read_table(path, codebook=book).isna().sum().sum() == 3
    table.iloc[:3, 0] = ">90"
    table.to_csv(path, index=False)
    assert pcafa.read_table(path, na=[">90"]).isna().sum().sum() == 3
