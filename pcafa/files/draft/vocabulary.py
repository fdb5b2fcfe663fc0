"""The usual English words for ratings, and their order. No other order is guessed."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from pcafa.files.cells.values import normalised

MOST_ANSWERS = 11  # different ones, as from 0 to 10
NON_ANSWER = re.compile(
    r"(i )?(don'?t|do not|didn'?t) know.*|dk|dk ?/ ?(na|ref.*)|(not |in)applicable.*|n/?a|n/a\b.*|"
    r".* \(n/a\)|"
    r"(iap|nap|nav)\b.*|(does|did) ?n[o']t apply.*|refus(ed|al).*|(system |user )?missing|"
    r"(no|not) (answer|response|answered|asked|stated|ascertained)\b.*|skipped|"
    r"(valid|legitimate) skip|"
    r"(i'd |i would |i )?((prefer|rather) not|declined?|can(no|'?)t|unable|no basis)( to)? "
    r"(say|answer|respond|disclose|state|choose|judge|rate|assess|comment|evaluate)\b.*|"
    r"weiss nicht|keine angabe|no sabe.*|no (contesta|responde)|ns ?/ ?nc|"
    r"(je )?ne sai[st] pas|não sabe|non so"
)
DEGREE = re.compile(r"\b(very|extremely|strongly|completely|totally|not at all|high$)")
# These are a step of the scale for some authors, but not if it has a middle step already.
UNSURE = re.compile(r"(i'm |i am )?(not sure|unsure)|no opinion|none")


def non_answers(words: Collection[str]) -> list[str]:
    """'Did not apply to me' is an answer beside 'Applied to me very much'."""
    found = [word for word in words if NON_ANSWER.fullmatch(normalised(word))]
    if any(re.search(r"\bappl(y|ie[sd])", word.lower()) for word in words if word not in found):
        return [word for word in found if "apply" not in word.lower()]
    return found


class Family(NamedTuple):
    """`ranks` orders the words. A `two_sided` family has 0 in the middle, and is symmetrical.

    For the others, `usual` has the ranks of scales that are in common use, so that an answer which
    nobody gave still takes up its place.
    """

    ranks: dict[str, int]
    two_sided: bool = False
    usual: tuple[tuple[int, ...], ...] = ()
    needs: tuple[str, ...] = ()  # a block has one of these, or it may be on another scale


_STRENGTHS = (
    "slightly|a little|a bit|mildly|marginally",
    "somewhat|partly|partially|tend to|rather|more or less",
    "|moderately|mostly|fairly|quite|generally|mainly",
    "strongly|very|highly|very much",
    "extremely|completely|totally|definitely|entirely|absolutely|fully|very strongly",
)
_MIDDLE = "neutral|neither|undecided|uncertain|neither/nor|neither nor|indifferent|in between"


def _two_sided(against: str, towards: str) -> Family:
    ranks = dict.fromkeys(_MIDDLE.split("|"), 0)
    for sign, words in ((-1, against), (1, towards)):
        for word in words.split("|"):
            for rank, adverbs in enumerate(_STRENGTHS, start=1):
                for adverb in adverbs.split("|"):
                    for phrase in (f"{adverb} {word}", f"{word} {adverb}", f"i {adverb} {word}"):
                        ranks[normalised(phrase)] = sign * rank
    for no in against.split("|"):
        for a, b in ((no, towards), (towards, no)):
            for link in (" nor ", " or ", ", nor ", "/", " / "):
                middle = f"neither {a}{link}{b}"
                ranks[middle] = ranks[f"i {middle}"] = ranks[f"neutral ({middle})"] = 0
    return Family(ranks, two_sided=True)


def _one_sided(steps: str, *usual: tuple[int, ...], needs: tuple[str, ...] = ()) -> Family:
    words = (step.split("|") for step in steps.split(" < "))
    ranks = {word: rank for rank, alike in enumerate(words) for word in alike}
    return Family(ranks, usual=usual, needs=needs)


def _degrees_of(word: str, none: str = "", little: str = "", most: str = "") -> Family:
    return _one_sided(
        f"not at all {word}|not {word} at all|not at all < not {word}{none} < "
        f"not very {word}|not so {word}|not too {word}{little} < slightly {word}|a little {word} < "
        f"neutral < somewhat {word} < moderately {word}|fairly {word} < {word}|quite {word} < "
        f"very {word}|highly {word} < extremely {word}|completely {word}{most}",
        (0, 3, 6, 8, 9),
        (0, 2, 5, 8, 9),
        (0, 2, 5, 8),
        (1, 3, 6, 7, 8),
        (1, 5, 7, 8),
        (0, 2, 3, 4, 6, 8, 9),
    )


FAMILIES = (
    _two_sided("disagree", "agree"),
    _two_sided("dissatisfied|unsatisfied", "satisfied"),
    _two_sided("unlikely", "likely"),
    _two_sided("unimportant", "important"),
    _two_sided("inaccurate", "accurate"),
    _two_sided("untrue", "true"),
    _two_sided("difficult", "easy"),
    _two_sided("oppose", "support"),
    _one_sided(
        "never < almost never|hardly ever|very rarely|very seldom < rarely|seldom|infrequently < "
        "once in a while < occasionally|sometimes|some of the time < about half the time|half the "
        "time|about half of the time < fairly often|quite often < often|frequently < usually|most "
        "of the time|very often|very frequently < almost always|nearly always|almost every time < "
        "always|all the time|all of the time|every time",
        (0, 2, 4, 7, 10),
        (0, 2, 4, 7),
        (0, 4, 7, 10),
        (0, 4, 8, 10),
        (0, 4, 5, 8, 10),
        (0, 1, 4, 6, 8),
        (0, 2, 4, 7, 8),
        (0, 2, 4, 8, 10),
    ),
    # Elsewhere 'occasionally' may come before or after 'sometimes'.
    _one_sided(
        "never < rarely < occasionally < sometimes < frequently < usually < every time|always",
        needs=("usually", "every time"),
    ),
    _one_sided(
        "none of the time < a little of the time < some of the time < a good bit of the time < "
        "most of the time < all of the time",
        (0, 1, 2, 4, 5),
    ),
    _one_sided(
        "not at all < several days < more than half the days < nearly every day", (0, 1, 2, 3)
    ),
    _one_sided(
        "never < yearly|once a year < a few times a year < "
        "less than once a month|less than monthly < monthly|once a month < "
        "a few times a month|several times a month < "
        "weekly|once a week < a few times a week|several times a week < "
        "daily|every day|once a day < several times a day"
    ),
    _degrees_of("important", "|unimportant", "|of little importance|low importance", "|essential"),
    _degrees_of("likely"),
    _degrees_of("satisfied"),
    *map(_degrees_of, ("useful", "helpful", "confident", "concerned", "interested", "effective")),
    _one_sided(
        "not at all|none at all|none < very little < a little|a little bit|slightly < somewhat < "
        "moderately|a moderate amount < quite a bit|quite a lot|a lot|very < "
        "very much|a great deal < extremely",
        (0, 2, 4, 5, 7),
        (0, 2, 3, 5, 6),
        (0, 2, 4, 5, 6),
    ),
    _one_sided(
        "very poor|terrible < poor < fair|average < good < very good < excellent",
        (1, 2, 3, 4, 5),
        (1, 2, 3, 5),
        (0, 1, 2, 3, 4),
        (0, 1, 2, 3, 5),
    ),
)
KNOWN = frozenset(word for family in FAMILIES for word in family.ranks)
MIDDLES = frozenset(w for f in FAMILIES if f.two_sided for w in f.ranks if f.ranks[w] == 0)

# Words that answers have and people's names do not: ours, and the commonest in a few languages.
IN_ANSWERS = frozenset(word for answer in KNOWN for word in answer.split() if len(word) > 1) | {
    *("yes", "no", "maybe", "low", "medium", "high", "mild", "severe", "with", "without"),
    *("nie", "selten", "manchmal", "oft", "immer", "nicht", "eher", "sehr", "stimme", "trifft"),
    *("nunca", "veces", "siempre", "acuerdo", "desacuerdo", "nada", "poco", "mucho", "muy"),
    *("raramente", "vezes", "sempre", "concordo", "discordo"),
    *("jamais", "rarement", "parfois", "souvent", "toujours", "d'accord"),
}


def could_be_people(answers: Collection[str]) -> bool:
    """Unless half are plainly no names. Peer nominations recur across columns as ratings do."""

    def is_no_name(answer: str) -> bool:
        is_phrase = answer[0].isupper() and answer.split()[-1].islower()
        has_digit = any(map(str.isdigit, answer))
        return is_phrase or has_digit or not IN_ANSWERS.isdisjoint(normalised(answer).split())

    return 2 * sum(map(is_no_name, answers)) < len(answers)


def are_degrees(labels: Sequence[str]) -> bool:
    """Whether numbered labels are the steps of a scale, as 'very proud' is, and not kinds."""
    words = list(map(normalised, labels))
    return bool(families_of(words)) or any(DEGREE.search(word) for word in words[:1] + words[-1:])


def could_be_in_order(words: Sequence[str]) -> bool:
    """The words of a known scale may run either way, but not back and forth."""
    known = [word for word in words if word in KNOWN and not UNSURE.fullmatch(word)]
    families = (FAMILIES[place] for place in families_of(known))
    orders = [[f.ranks[word] for word in known] for f in families if not f.needs]
    return not orders or any(ranks in (sorted(ranks), sorted(ranks)[::-1]) for ranks in orders)


def families_of(words: Collection[str]) -> frozenset[int]:
    """Those that put the answers to one question in order, with no two of them on one step."""
    return frozenset(
        place
        for place, (ranks, two_sided, *_) in enumerate(FAMILIES)
        if all(word in ranks for word in words)
        and len(steps := [ranks[word] for word in words if ranks[word] or not two_sided])
        == len(set(steps))
    )


def steps(family: Family, seen: Collection[int]) -> list[int]:
    """The ranks of the whole scale, of which these were seen."""
    if not family.two_sided:
        return list(
            min((u for u in family.usual if set(seen) <= set(u)), key=len, default=sorted(seen))
        )
    if sum(rank > 0 for rank in seen) == sum(rank < 0 for rank in seen):
        return sorted(seen)  # the two sides may be worded differently
    return sorted({*seen, *(-rank for rank in seen)})
