import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require

# Each statement has 1 if agreeing means better sleep, and -1 if it means worse.
SLEEP = {
    "I wake refreshed": 1,
    "I fall asleep easily": 1,
    "I sleep soundly": 1,
    "I get enough rest": 1,
    "I lie awake for hours": -1,
    "I toss and turn": -1,
    "I wake up exhausted": -1,
    "My nights are broken": -1,
}


@after("The codebook")
def answers_in_alphabetical_order() -> Ask:
    return Ask(
        """A survey's answers are words. A program numbers them in alphabetical order, for every
        item: Always = 1, Never = 2, Often = 3, Rarely = 4 and Sometimes = 5.

        What happens if you go on to a factor analysis?""",
        right=Answer(
            "It runs as usual, but on distorted correlations.",
            """The numbers no longer rise with how often something happens, and the program cannot
            know. Only reading the codebook shows which number each phrase became.""",
        ),
        wrong=[
            Answer(
                "It gives the right loadings, with their signs reversed.",
                """Only an exact reversal leaves the sizes of correlations alone. This order is
                scrambled, with the two extremes side by side.""",
            ),
            Answer(
                "It gives the right loadings, as all items are coded alike.",
                """A shared mistake does not cancel. In every item "Always" now counts as nearer to
                "Never" than to "Often", and the correlations are made from those distances.""",
            ),
            Answer(
                "It stops at the check for impossible values.",
                """Every code lies between 1 and 5, just as it should. The smallest and largest
                values cannot show a wrong order.""",
            ),
        ],
    )


@after("From cells to numbers")
def reading_the_summary(rng: Generator) -> Ask:
    scales = rng.permutation([(1, 5), (1, 7), (1, 9), (0, 4), (0, 6), (0, 10)])[:4]
    code = rng.choice([0, 0, 8, 9])
    low, high = scales[0]
    require(not low <= code <= high)
    seen = scales + np.array([[0, 0], [0, 0], [1, 0], [0, -1]])
    seen[0] = min(low, code), max(high, code)
    table = pd.DataFrame(seen, columns=["Least", "Greatest"])
    table.insert(0, "Scale", [f"{bottom} to {top}" for bottom, top in scales])
    table["Gaps"] = rng.integers([1, 30, 1, 1], [7, 50, 7, 7])
    reasons = [
        f"""No rating from {low} to {high} can be {code}. It is a typing error or a code for no
        answer, and until it is declared it will be analysed as an extreme opinion.""",
        """So many gaps deserve a look at the wording. But they are known to be gaps, and the values
        that it does have are all within its scale.""",
        """Nobody chose the lowest rating, which can easily happen. A range that is too narrow is
        possible, and one that is too wide is not.""",
        """Nobody chose the highest rating. That may be a fact about these people, and every value
        that they gave is within the item's own scale.""",
    ]
    names = [f"Item {number}" for number in rng.permutation(4) + 1]
    answers = [Answer(name, why) for name, why in zip(names, reasons, strict=True)]
    return Ask(
        """Suppose that 300 people rated four items, each on its own scale. You read the file, and
        find each item's least and greatest values, and its number of gaps.

        Which item certainly has cells to be corrected before you go on?""",
        right=answers[0],
        wrong=answers[1:],
        table=table.set_axis(names).sort_index(),
    )


@after("Does the model fit?")
def good_fit_and_a_lost_item() -> Ask:
    communalities = [0.58, 0.47, 0.62, 0.41, 0.55, 0.03, 0.49, 0.52]
    return Ask(
        """Suppose that two factors are fitted to eight items from 500 people. The chi-square has
        p = 0.45, and the typical residual correlation is 0.02. These are the communalities.

        What is the likeliest explanation of item 6?""",
        right=Answer(
            "It hardly correlates with any of the other seven items.",
            """Fit asks whether the correlations are reproduced, and loadings near zero reproduce
            correlations near zero. So a model can fit well and say almost nothing about an item.
            Reread its wording.""",
        ),
        wrong=[
            Answer(
                "It is worded backwards, and has not yet been reversed.",
                """Reversing an item changes the signs of its loadings. Its communality stays as it
                was.""",
            ),
            Answer(
                "It nearly repeats another item, and so adds nothing new.",
                """Near twins correlate strongly. That would show as high communalities or as a
                large residual, and here there is neither.""",
            ),
            Answer(
                "It has strong correlations that the model fails to match.",
                """Those would be left as large residuals, and with 500 people the chi-square would
                reject the model. A low communality is not misfit.""",
            ),
        ],
        picture=Sketch(
            f"Bars for items 1 to 8, with communalities of {', '.join(map(str, communalities))}.",
            lambda ax: draw_communalities(ax, communalities),
        ),
    )


def draw_communalities(ax: Axes, communalities: list[float]) -> None:
    ax.bar_label(ax.bar(range(1, 9), communalities), fmt="{:.2f}", padding=2)
    ax.set(xlabel="Item", ylabel="Communality", xticks=range(1, 9), ylim=(0, 1))


@after("Reversed items")
def sign_against_wording(rng: Generator) -> Ask:
    statements = rng.permutation(list(SLEEP))[:6].tolist()
    direction = rng.choice([-1, 1])
    signs = direction * np.array([SLEEP[statement] for statement in statements])
    odd, *others = rng.permutation(6)[:4]
    signs[odd] *= -1
    require(len(set(signs[others])) == 2)
    loadings = signs * rng.integers(48, 80, size=6) / 100
    meaning = "good" if direction > 0 else "poor"
    wrong = []
    for row in others:
        if signs[row] < 0:
            why = f"""A negative loading is no fault. The factor points towards {meaning} sleep, and
                "{statements[row]}" says the opposite."""
        else:
            why = f"""The factor points towards {meaning} sleep, and so does "{statements[row]}".
                Its positive loading agrees with its wording."""
        wrong.append(Answer(statements[row], why))
    return Ask(
        """Suppose that six statements about sleep have these loadings on one factor. A higher
        rating should mean stronger agreement, but somebody has already reversed one item in the
        file.

        Which is it?""",
        right=Answer(
            statements[odd],
            f"""By the other five items, a high score on the factor means {meaning} sleep. This
            statement should then load {"positively" if signs[odd] < 0 else "negatively"}, and it
            does not.""",
        ),
        wrong=wrong,
        table=pd.DataFrame({"Loading": loadings}, pd.Index(statements, name="Statement")),
    )


@after("The rows")
def one_persons_scale_score(rng: Generator) -> Ask:
    low, high = [(1, 5), (1, 7), (0, 4), (0, 6)][rng.integers(4)]
    ratings = rng.integers(low, high + 1, size=5)
    skipped, *backwards = rng.permutation(5)[:3]
    is_reversed = np.isin(range(5), backwards)
    is_answered = np.arange(5) != skipped
    keyed = np.where(is_reversed, low + high - ratings, ratings)[is_answered]
    wrong_end = high if low == 1 else high + 1
    misreversed = np.where(is_reversed, wrong_end - ratings, ratings)[is_answered]
    slips = {
        ratings[is_answered].mean(): """That averages the answers as they stand. Two items run
            against the factor, and would cancel part of the others.""",
        keyed.sum() / 5: "That divides by five, and so counts the skipped item as an answer of 0.",
        misreversed.mean(): f"""That reverses by {wrong_end} − x, which turns {high} into
            {wrong_end - high}. Reversing must exchange the two ends, {low} and {high}.""",
        low + high - keyed.mean(): """That reverses the items with positive loadings. A high score
            would then mean less of the factor.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(keyed.std() < 1.2 and len(shown) == 3)
    return Ask(
        f"""Suppose that five items, each rated from {low} to {high}, have these loadings on one
        factor. The scale's score is the mean of the answered items, after any reversing that is
        needed for a high score to mean more of the factor.

        What is the score of the person who gave these answers?""",
        right=Answer(
            f"{keyed.mean():.2f}",
            f"""The items with negative loadings are reversed, as {low + high} − x. The four answers
            are then {", ".join(map(str, keyed))}, and the score is their mean.""",
        ),
        wrong=[Answer(f"{value:.2f}", slips[value]) for value in shown],
        table=pd.DataFrame(
            {
                "Loading": np.where(is_reversed, -1, 1) * rng.integers(50, 80, size=5) / 100,
                "Answer": np.where(is_answered, ratings.astype(str), "skipped"),
            },
            pd.RangeIndex(1, 6, name="Item"),
        ),
    )


@after("The paragraph")
def what_the_methods_leave_out() -> Ask:
    return Ask(
        """A manuscript says: "We ran a factor analysis of the Pearson correlations of 14 items,
        which 312 nurses answered in full. Parallel analysis indicated three factors, which we
        rotated by oblimin with Kaiser normalisation." You have the data, and want to repeat the
        analysis.

        Which missing fact could most change the sizes of your loadings?""",
        right=Answer(
            "Whether they extracted components or common factors.",
            """Programs use the words "factor analysis" for both, and components usually have larger
            loadings. A paragraph of methods must name the extraction.""",
        ),
        wrong=[
            Answer(
                "Whether they standardised the items beforehand.",
                """The correlations are the same either way, and the analysis starts from them.""",
            ),
            Answer(
                "Whether they reversed the negative items beforehand.",
                """That changes the signs of those items' loadings, and not their sizes. It does
                matter for scale scores and for alpha.""",
            ),
            Answer(
                "Whether they coded the ratings from 0 or from 1.",
                """Adding a constant moves the means, and leaves every correlation as it was.""",
            ),
        ],
    )


@after("Where this can mislead")
def the_same_people_every_day() -> Ask:
    return Ask(
        """Forty people answer the same 12 items on each of 15 days, and each person's answers
        change little from day to day. An analyst treats the file as 600 separate people, and runs
        parallel analysis.

        What is the main danger?""",
        right=Answer(
            "The line for noise starts too low, so chance is taken for a factor.",
            """The line is made from 600 independent rows, but the file holds little more than 40.
            Chance correlations among 40 people are far larger than the line allows for.""",
        ),
        wrong=[
            Answer(
                "The line for noise starts too high, so a real factor is overlooked.",
                """More rows bring the first eigenvalues of noise down towards 1. Claiming too many
                rows therefore makes the line easier to pass.""",
            ),
            Answer(
                "The eigenvalues grow 15 times over, so every one passes the line.",
                """Repeating rows leaves correlations as they were, and the eigenvalues still add up
                to 12. It is the trust placed in them that grows.""",
            ),
            Answer(
                "The repeats make the matrix singular, so the analysis cannot run.",
                """A column that copies another does that. Forty different people are enough for 12
                items, so the analysis runs and gives no warning.""",
            ),
        ],
    )
