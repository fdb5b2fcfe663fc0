"""Whether an investigation's marks measure judgement.

`python -m tests.course.test_investigation FIRST COUNT` prints the averages for other seeds.
"""

import contextlib
import copy
import io
import sys
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest

import pcafa
from pcafa.course.answers import encode
from pcafa.course.investigation import AnswerSheet, briefs, marks
from pcafa.course.investigation.drawing import case_from, make_case
from pcafa.course.investigation.flaws import FLAWS
from pcafa.course.investigation.questions import options
from pcafa.course.topics import TOPICS
from tests.course import analysts

TOPIC = TOPICS["investigation"]
CAREFUL = ["careful", "careful_otherwise"]


def desk_of(case):
    text = "\n".join(source for _, source in TOPIC.cells(case.expected))
    return analysts.Desk(text, pd.read_csv(io.StringIO(case.csv), index_col="id"))


def marked(case, desk, answers):
    sheet = AnswerSheet(desk.data)
    with contextlib.redirect_stdout(io.StringIO()) as said:
        for name, answer in answers.items():
            sheet[name] = answer
    assert "cannot be marked" not in said.getvalue()
    given = {name: encode(answer) for name, answer in sheet.items()}
    return {each.question.name: each for each in TOPIC.mark(case.expected, given, lambda: None)[0]}


def earned(case, desk, answers):
    return {name: each.earned for name, each in marked(case, desk, answers).items()}


def by_the_source(desk):
    """One who has read the settings puts each theme's own columns together."""
    (setting,) = (each for each in briefs.settings() if each["situation"] in desk.text)
    groups = [
        [theme["statement"][0], theme["negative"][0], *(name for name, *_ in theme["amounts"])]
        for theme in setting["themes"]
    ]
    answers = analysts.commonest_answer(desk)
    return answers | {"groups": groups, "sure": {1: 25, 2: 35, 3: 40}, "k": 3}


def averages(cases):
    """A row for each way of working, and a column for each case."""
    totals = []
    for case in cases:
        desk = desk_of(case)
        ways = (analysts.careful, analysts.careful_otherwise, *analysts.BLIND, by_the_source)
        tried = {way.__name__: way(desk) for way in ways}
        tried |= {f"fixed {i}": a for i, a in enumerate(analysts.fixed_with_defaults(desk))}
        totals.append({way: sum(earned(case, desk, a).values()) for way, a in tried.items()})
    return pd.DataFrame(totals).T


@pytest.fixture(scope="module")
def cases():
    return [make_case(np.random.default_rng(seed)) for seed in range(70)]


def first_with(cases, flaw, numbers=1):
    case = next(
        case
        for case in cases
        if case.expected["flaw"] == flaw
        and len(case.expected["k"]["supported"]) == numbers
        and case.expected["k"]["supported"][0]
    )
    desk = desk_of(case)
    return case, desk, analysts.careful(desk)


@pytest.mark.slow
def test_careful_analyses_average_nine_tenths_and_no_blind_script_more_than_six(cases):
    assert TOPIC.possible == 100
    means = averages(cases).mean(axis=1)
    assert means[CAREFUL].min() >= 90, means
    assert means.drop(CAREFUL).max() <= 60, means


@pytest.mark.slow
def test_a_class_meets_every_flaw_setting_and_kind_of_count(cases):
    keys = [case.expected for case in cases]
    assert {key["flaw"] for key in keys} == set(FLAWS)
    assert len({key["sheet"]["client"] for key in keys}) == 6
    counts = Counter(marks.evidence_for(key["k"]["supported"]) for key in keys)
    assert set(counts) == {"clear", "unclear", "noise"}


@pytest.mark.slow
def test_each_flaw_harms_an_analysis_that_ignores_it(cases):
    for case in cases:
        desk = desk_of(case)
        flaw, strong = case.expected["flaw"], case.expected["truth"]["strong"]
        if flaw == "total":
            with pytest.raises(pcafa.SingularMatrixError):
                pcafa.kmo(desk.table)
        elif flaw == "skew":
            (name,) = case.expected["where"]["needed"]
            tables = desk.table, desk.table.assign(**{name: np.log(desk.table[name])})
            raw, logged = (pcafa.pca(table, strong).communalities[name] for table in tables)
            assert raw < 0.75 * logged
        elif flaw != "none":
            assert pcafa.parallel_analysis(desk.table, draws=20).k > strong


@pytest.mark.slow
def test_the_marks_follow_the_sample_where_it_hides_a_true_factor(cases):
    unlucky = [
        c for c in cases if len(c.expected["truth"]["factors"]) > c.expected["k"]["supported"][-1]
    ]
    assert unlucky
    for case in unlucky:
        desk = desk_of(case)
        assert sum(earned(case, desk, analysts.careful(desk)).values()) == 100


@pytest.mark.slow
def test_honest_doubt_beats_bluffing_and_honest_confidence_beats_hedging(cases):
    case, desk, answers = first_with(cases, "none", numbers=2)
    low, high = case.expected["k"]["supported"]
    for k in (low, high):
        assert earned(case, desk, answers | {"k": k})["k"] == 8
    tried = [{low: 50, high: 50}, {low: 60, high: 40}, {low: 100}, {high: 100}]
    assert [earned(case, desk, answers | {"sure": s})["sure"] for s in tried] == [16, 16, 12, 12]
    case, desk, answers = first_with(cases, "none")
    k = answers["k"]
    tried = [100, 90, {k: 50, k + 1: 50}, dict.fromkeys(range(5), 20), {k + 1: 100}]
    assert [earned(case, desk, answers | {"sure": s})["sure"] for s in tried] == [16, 16, 12, 10, 0]


@pytest.mark.parametrize("belief", [0.1, 0.3, 0.5, 0.8])
def test_the_best_shares_are_the_ones_believed(belief):
    def expectation(said):
        shares = np.pad([0, 0, said, 1 - said], (0, 10))
        return belief * marks.agreement(shares, [2]) + (1 - belief) * marks.agreement(shares, [3])

    assert max(np.linspace(0, 1, 101), key=expectation) == pytest.approx(belief)


@pytest.mark.slow
def test_a_missed_flaw_keeps_some_marks_and_the_feedback_tells_no_truth(cases):
    case, desk, _ = first_with(cases, "outlier")
    blind = analysts.our_defaults(desk)
    found = marked(case, desk, blind)
    assert [found[name].earned for name in ("flaw", "where", "remedy", "k")] == [0, 0, 0, 4]
    assert found["groups"].earned > 0
    comments = " ".join(each.comment for each in found.values())
    assert not [name for name in [*desk.data.index, *desk.table] if name in comments]


@pytest.mark.slow
def test_a_remedy_counts_only_if_it_is_aimed_at_the_flaw(cases):
    case, desk, answers = first_with(cases, "total")
    elsewhere = {"flaw": "skew", "where": desk.table.mean().idxmax()}
    assert earned(case, desk, answers | elsewhere)["remedy"] == 0
    assert earned(case, desk, answers | {"flaw": "skew"})["remedy"] == 8
    case, desk, answers = first_with(cases, "skew")
    assert earned(case, desk, answers | {"remedy": desk.letter("drop_columns")})["remedy"] == 4


def truth_page(case, desk, answers):
    sheet = AnswerSheet(desk.data)
    sheet.update(answers)
    found = list(marked(case, desk, answers).values())
    facts = {"title": "", "marks": found, "total": 0, "possible": 100, "interpretation": ""}
    return TOPIC.truth_page(case.expected, {n: encode(a) for n, a in sheet.items()}, facts)


@pytest.mark.slow
def test_a_remedy_that_the_student_did_not_use_excuses_no_bluff(cases):
    case, desk, answers = copy.deepcopy(first_with(cases, "total"))
    case.expected["k"] |= {"supported": [2, 3], "by_remedy": {"drop_columns": [[2, 3], [2]]}}
    found = earned(case, desk, answers | {"k": 2, "sure": 100, "evidence": desk.letter("clear")})
    assert (found["k"], found["sure"], found["evidence"]) == (8, 12, 0)


@pytest.mark.slow
def test_the_marks_the_feedback_and_the_truth_all_follow_the_students_own_remedy(cases):
    case, desk, answers = copy.deepcopy(first_with(cases, "groups"))
    by_remedy = {"centre": [[3]], "separate": [[2], [2, 3]]}
    case.expected["k"] |= {"supported": [3], "by_remedy": by_remedy}
    answers |= {"k": 2, "sure": {2: 50, 3: 50}, "evidence": desk.letter("unclear")}
    apart = answers | {"remedy": desk.letter("separate")}
    for given, wanted in ((answers, [0, 12, 0]), (apart, [8, 16, 8])):
        assert [earned(case, desk, given)[name] for name in ("k", "sure", "evidence")] == wanted
    assert "each analysed by itself" in marked(case, desk, apart)["k"].comment
    assert "<td>2: 50%, 3: 50%</td><td>2: 50%, 3: 50%</td>" in truth_page(case, desk, apart)
    assert "<td>2: 50%, 3: 50%</td><td>3: 100%</td>" in truth_page(case, desk, answers)


@pytest.mark.slow
def test_every_sound_remedy_on_all_the_rows_leaves_the_same_numbers(cases):
    for key in (case.expected["k"] for case in cases):
        for remedy in key["by_remedy"].keys() - {"separate"}:
            assert all(numbers == key["supported"] for numbers in key["by_remedy"][remedy])


@pytest.mark.slow
def test_points_left_to_a_neighbour_are_shown_and_not_called_overconfidence(cases):
    case, desk, answers = copy.deepcopy(first_with(cases, "none"))
    case.expected["k"] |= {"supported": [2, 3], "by_remedy": {"nothing": [[2, 3]]}}
    answers |= {"k": 2, "sure": 55}
    comment = marked(case, desk, answers)["sure"].comment
    assert "1: 22.5%, 2: 55%, 3: 22.5%. Some of your points" in comment
    assert "1: 22.5%, 2: 55%, 3: 22.5%" in truth_page(case, desk, answers)
    assert "surer" in marked(case, desk, answers | {"sure": 90})["sure"].comment


@pytest.mark.parametrize("question", ["harm", "evidence"])
def test_each_sound_reason_has_two_rivals_and_is_not_given_away_by_its_length(question):
    choices = options(question)
    subjects = FLAWS if question == "harm" else ("clear", "unclear", "noise")
    longest = 0
    for subject in subjects:
        lengths = {name: len(o.text) for name, o in choices.items() if o.subject == subject}
        assert len(lengths) == 3
        longest += lengths[subject] == max(lengths.values())
    assert longest < len(subjects) / 2


@pytest.mark.slow
def test_a_letter_that_a_students_sheet_lacks_earns_nothing(cases):
    case, desk, answers = copy.deepcopy(first_with(cases, "none"))
    del case.expected["sheet"]["options"]["harm"][11:]
    assert earned(case, desk, answers | {"harm": "u"})["harm"] == 0


@pytest.mark.slow
def test_an_uncounted_factor_for_wording_costs_no_marks_for_the_groups(cases):
    for case in (case for case in cases if case.expected["flaw"] == "wording"):
        desk = desk_of(case)
        k = case.expected["k"]["supported"][0]
        sizes = pcafa.pca(desk.table, k + 1, rotation="varimax" if k else None).loadings.abs()
        counted = sizes.drop(columns=sizes.loc[case.expected["where"]["needed"]].sum().idxmax())
        groups = counted[counted.max(axis=1) >= 0.4].idxmax(axis=1) if k else "none"
        answers = analysts.commonest_answer(desk) | {"groups": groups}
        assert earned(case, desk, answers)["groups"] == 20


@pytest.mark.slow
def test_a_faint_factor_may_have_a_list_or_none(cases):
    keys = [c.expected for c in cases if c.expected["flaw"] == "none"]
    keys = [key for key in keys if key["k"]["supported"][1:] == [len(key["truth"]["factors"])]]
    assert keys
    for key in keys:
        names = np.array(list(key["sheet"]["columns"]))
        groups = [list(names[column != 0]) for column in np.transpose(key["truth"]["loadings"])]
        assert marks.misplaced(groups, key["groups"]) == []
        assert marks.misplaced(groups[:-1], key["groups"]) == []


def test_groups_are_paired_with_factors_before_columns_are_counted():
    fair = {"a": ["F"], "b": ["F"], "c": ["G"], "d": ["G"], "e": ["G", "left out"]}
    fair["f"] = ["left out"]
    assert marks.misplaced([["c", "d"], ["a", "b"]], fair) == []
    assert marks.misplaced([["a", "b", "c", "d", "e"]], fair) == ["a", "b"]
    assert marks.misplaced([["a", "b"], ["c"], ["d", "e"], ["f"]], fair) == ["c", "f"]
    assert marks.misplaced([], fair) == ["a", "b", "c", "d"]


def test_nothing_but_the_values_changes_with_the_truth():
    seen, truths = set(), set()
    for seed in range(12):
        case = case_from(np.random.default_rng(99), np.random.default_rng(seed))
        desk = desk_of(case)
        seen.add((desk.text, desk.background.to_csv(), str(desk.data.dtypes)))
        truths.add((case.expected["flaw"], *case.expected["k"]["supported"]))
    assert len(seen) == 1
    assert len(truths) > 6


def test_a_letter_has_the_same_words_whichever_model_it_asks_for():
    for setting, request in product(briefs.settings(), briefs.REQUESTS):
        one, other = (setting[model] for model in briefs.MODELS)
        letters = request.format(wanted=one, other=other), request.format(wanted=other, other=one)
        words = [Counter(letter.replace(".", "").replace(",", "").split()) for letter in letters]
        assert words[0] == words[1]
        assert not {"components", "factors", "component", "factor"} & set(words[0])


def test_every_setting_has_the_same_kinds_of_column():
    for seed in range(40):
        brief = briefs.draw_brief(np.random.default_rng(seed))
        kinds = Counter(variable.kind for variable in brief.variables)
        assert kinds == {"amount": 8, "statement": 6, "negative": 4, "score": 2}
        assert len({*brief.names, *brief.background}) == 23


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    table = averages(make_case(np.random.default_rng(first + i)) for i in range(count))
    print(table.T.agg(["mean", "sem", "min"]).T.round(1))
