import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.report.preparation import prepare
from pcafa.report.settings import Settings
from tests.exports import EXPORTS, NUMBERS, WORDS, save
from tests.helpers import ROOT, assert_close

CASES = ROOT / "tests" / "cases"


@pytest.fixture
def read(tmp_path):
    def read(table, **options):
        table.to_csv(tmp_path / "data.csv", index=False)
        return pcafa.read_table(tmp_path / "data.csv", **options)

    return read


def worded(numbers, words):
    return numbers.map(lambda value: words[value - 1])


def block(points, prefix="q", n=120, columns=4):
    values = np.random.default_rng(points).integers(1, points + 1, (n, columns))
    return pd.DataFrame(values, columns=[f"{prefix}{j + 1}" for j in range(columns)])


@pytest.mark.parametrize(
    "name",
    ["qualtrics_words", "qualtrics_numbers", "likert_words", "labelled_ends", "two_header_rows"],
)
def test_small_exports(name):
    found = pcafa.read_table(CASES / f"{name}.csv")
    assert found.iloc[0].tolist() == [4, 2, 2, 1, 2, 2]
    assert_close(pcafa.pca(found).eigenvalues[:2], [2.0971, 1.9396], 5e-5)


@pytest.mark.slow
@pytest.mark.parametrize("platform", EXPORTS)
@pytest.mark.parametrize("answers", [NUMBERS, WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize("saved", ["csv", "tsv", "xlsx", "long"])
def test_an_untouched_export_gives_its_items_alone(tmp_path, platform, answers, saved):
    table, copies = EXPORTS[platform](answers), 15 if saved == "long" else 1
    table = pd.concat([table, *[table.tail(len(answers))] * (copies - 1)])
    options = {"sep": "\t", "encoding": "utf-16"} if saved == "tsv" else {}
    path = save(table, tmp_path / f"export.{saved.replace('long', 'csv')}", **options)
    prepared, _ = prepare(path, Settings())
    assert platform.startswith(prepared.reading.platform)
    assert_close(prepared.rows, np.tile(NUMBERS, (copies, 1)))
    if platform != "REDCap":
        assert next(iter(prepared.titles.values())).endswith(
            "My manager listens to what I have to say"
        )
        assert "How far" not in str(prepared.titles.values())


SCALES = [
    "Strongly disagree,Disagree,Agree,Strongly agree",
    "STRONGLY DISAGREE,disagree,Neither Agree Nor Disagree,Agree,Strongly Agree",
    "Strongly disagree,Disagree,Slightly disagree,Slightly agree,Agree,Strongly agree",
    "Strongly disagree,Disagree,Somewhat disagree,Neutral,Somewhat agree,Agree,Strongly agree",
    "Disagree strongly,Disagree a little,Undecided,Agree a little,Agree strongly",
    "Never,Sometimes,Often,Always",
    "Never,Almost never,Sometimes,Fairly often,Very often",
    "Never,Sometimes,About half the time,Most of the time,Always",
    "Never,Rarely,Occasionally,Sometimes,Frequently,Usually,Every time",
    "Never,Very rarely,Rarely,Occasionally,Frequently,Very frequently",
    "Not at all,Several days,More than half the days,Nearly every day",
    "None of the time,A little of the time,Some of the time,Most of the time,All of the time",
    "Very dissatisfied,Dissatisfied,Neither satisfied nor dissatisfied,Satisfied,Very satisfied",
    "Extremely dissatisfied,Moderately dissatisfied,Slightly dissatisfied,Neutral,Slightly "
    "satisfied,Moderately satisfied,Extremely satisfied",
    "Not at all satisfied,Slightly satisfied,Moderately satisfied,Very satisfied,Extremely "
    "satisfied",
    "Not at all important,Slightly important,Moderately important,Very important,Extremely "
    "important",
    "Not important,Slightly important,Moderately important,Important,Very important",
    "Very unimportant,Unimportant,Neutral,Important,Very important",
    "Very unlikely,Somewhat unlikely,Somewhat likely,Very likely",
    "Not at all likely,Not so likely,Somewhat likely,Very likely,Extremely likely",
    "1 - Poor,2 - Weak,3 - So-so,4 - Fine",
    "Awful (1),2,3,4,Superb (5)",
    "1 (Not at all),2,3,4 (Somewhat),5,6,7 (Very much)",
    "Strongly disagree,2,3,Neutral,5,6,Strongly agree",
]


@pytest.mark.slow
@pytest.mark.parametrize("scale", SCALES)
def test_the_usual_scales(read, scale):
    words = scale.split(",")
    numbers = block(len(words))
    numbers["q2"] = numbers.q2.replace({2: 1, len(words): 3})  # answers that one item never got
    answers = worded(numbers, words)
    answers.loc[3, "q1"], answers.loc[4, "q3"] = (
        "Don\N{RIGHT SINGLE QUOTATION MARK}t know",
        "Not applicable",
    )
    found = read(answers)
    assert found.isna().sum().tolist() == [1, 0, 1, 0]
    assert_close(found.fillna(numbers), numbers)
    assert found.attrs["codings"]["q2"]["Not applicable"] is None


def test_each_block_has_its_own_coding(read):
    short, long = block(5, "a"), block(7, "b")
    answers = worded(short, SCALES[1].split(",")).join(worded(long, SCALES[3].split(",")))
    for names in (answers.columns, [f"Q{j}" for j in range(8)], list("stuvwxyz")):
        assert_close(read(answers.set_axis(names, axis=1)), short.join(long))
    nobody_objects = short.clip(lower=2)
    assert_close(read(worded(nobody_objects, SCALES[1].split(","))), nobody_objects)


def test_an_order_is_never_guessed(read):
    german = ["nie", "selten", "manchmal, vielleicht", "oft", "immer"]
    answers = worded(block(5), german).assign(age=np.arange(120) % 50 + 18)
    with pytest.raises(pcafa.InputError, match="'immer', 'manchmal, vielleicht', 'nie', 'oft' and"):
        read(answers)
    assert_close(read(answers, levels=german).drop(columns="age"), block(5))
    with pytest.raises(pcafa.InputError, match="'q1' also has 'immer'"):
        read(answers, levels=german[:4])
    english = worded(block(4), SCALES[0].split(","))
    with pytest.raises(pcafa.InputError, match="'q2', row 7 holds 'Agre'"):
        read(english.assign(q2=english.q2.where(english.index != 5, "Agre")))
    with pytest.raises(pcafa.InputError, match="'Not sure'"):
        read(english.mask(block(5) == 3, "Not sure"))
    assert (
        read(worded(block(4), ["None", "Mild", "Bad", "Worst"]), levels="None,Mild,Bad,Worst")
        .min()
        .min()
        == 1
    )


def test_categories_stay_text(read, rows):
    kinds = worded(block(3, n=300), ["1. Red", "2. Blue", "3. Green"]).q1
    table = rows.assign(
        colour=kinds, health=np.tile(["Poor", "Fair", "Good"], 100), a1=True, a2=False
    )
    assert list(read(table.join(worded(block(2, n=300), ["no", "yes"])))) == list("abcdef")


@pytest.mark.parametrize("code", [-1, 9, 99, -999, 55])
def test_a_code_that_is_parted_from_the_scale_is_a_gap(read, code):
    numbers = block(5)
    numbers.loc[7, "q2"] = code
    found = read(numbers.assign(count=numbers.q2 * 2 + 7))
    assert found.isna().sum().tolist() == [0, 1, 0, 0, 0]
    assert f"no answer: {code} (1 cell)" in found.attrs["notes"][0]
    assert read(numbers, keep_codes=True).q2[7] == code


@pytest.mark.parametrize("code", [0, 6])
def test_a_code_that_adjoins_the_scale_stays_and_is_named(read, code):
    numbers = block(5)
    numbers.loc[7:9, "q2"] = code
    found = read(numbers)
    assert_close(found, numbers)
    assert f'na="{code}"' in found.attrs["notes"][0]
    assert read(numbers, na=[str(code)]).attrs["notes"] == (
        f"These count as no answer: {code} (3 cells).",
    )


def test_ranges_and_patterns(read):
    table = block(5, "Q5_").join(block(7, "Q6_")).assign(Q6_TEXT="x", **{"a:b": np.arange(120) / 2})
    for options, kept in (
        ({"columns": ["q5_3:Q6_1", "a:b"]}, ["Q5_3", "Q5_4", "Q6_1", "a:b"]),
        ({"columns": ["Q6_*"], "exclude": ["*_2"]}, ["Q6_1", "Q6_3", "Q6_4"]),
        ({"exclude": ["Q6_4:Q5_3"]}, ["Q5_1", "Q5_2", "a:b"]),
    ):
        assert list(read(table, **options)) == kept
    for wrong, said in (("Q7*", "No column matches"), ("Q5_1:Q5_9", "no column 'Q5_9'")):
        with pytest.raises(pcafa.InputError, match=said):
            read(table, columns=[wrong])


def test_labelled_values():
    found = pcafa.read_table(CASES / "value_labels.sav")
    assert (list(found), found.max().max()) == (["q1", "q2", "q3"], 5)
    assert "categories" in found.attrs["left_out"]["region"]
    assert found.attrs["codings"]["q1"]["9 = Don't know"] is None
    assert "region" in pcafa.read_table(CASES / "value_labels.sav", columns=["q1", "region"])


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_what_labels_say_of_a_variable(tmp_path, suffix):
    def labels(*words):
        return dict(enumerate(words, start=1))

    odd, table = labels("Meh", "Okay", "Grand") | {9: "Refused"}, block(3, columns=6)
    table.loc[0, "q1"] = 9
    meanings = dict.fromkeys(["q1", "q2", "q3"], odd)
    meanings |= {"q4": labels("Never", "Sometimes", "Often"), "q5": labels("Bus", "Car", "Foot")}
    meanings |= {"q6": labels("18-29", "30-49", "50 or more")}
    path, wording = tmp_path / f"data.{suffix}", {"q1": "How was lunch?"}
    if suffix == "dta":
        table.to_stata(path, write_index=False, value_labels=meanings, variable_labels=wording)
    else:
        options = {"column_labels": wording, "variable_measure": dict.fromkeys(table, "nominal")}
        pytest.importorskip("pyreadstat").write_sav(
            table, path, variable_value_labels=meanings, **options
        )
    found = pcafa.read_table(path)
    assert (list(found), found.attrs["labels"]) == (["q1", "q2", "q3", "q4", "q6"], wording)
    assert found.isna().sum().sum() == 1
    assert set(found.index) == {"Bus", "Car", "Foot"}


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_other_workbooks(tmp_path, suffix):
    found = pcafa.read_table(CASES / f"likert_words.{suffix}")
    assert_close(found, pcafa.read_table(CASES / "likert_words.csv"))
    (broken := tmp_path / f"broken.{suffix}").write_text("a,b\n1,2\n")
    with pytest.raises(pcafa.InputError, match=f"not an {suffix} workbook"):
        pcafa.read_table(broken)
