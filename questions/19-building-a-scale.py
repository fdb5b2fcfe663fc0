from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Does each item belong?")
def a_scale_of_dice() -> Ask:
    return Ask(
        """Thousands of people answer each item of a four-item scale by rolling a die. A report
        correlates each item with the total of all four, and with the total of the other three.

        What will it find?""",
        right=Answer(
            "About 0.5 with all four, and 0 with the other three",
            """An item supplies a quarter of the total's variance, so it correlates √¼ = 0.5 with
            the total through itself alone. Only the correlation with the rest shows that it
            measures nothing.""",
        ),
        wrong=[
            Answer(
                "About 0 with all four, and 0 with the other three",
                """The dice are unrelated to each other, but not to a total that contains them.
                Someone who rolls a six on this item tends to have a higher total.""",
            ),
            Answer(
                "About 0 with all four, and -0.5 with the other three",
                """Taking the item out of the total does not turn the rest against it. The total is
                not fixed, so a high roll raises it, and leaves the other three dice alone.""",
            ),
            Answer(
                "About 0.5 with all four, and 0.43 with the other three",
                """Leaving the item out does more than shorten the total. The item itself was the
                only link, and without it no correlation remains.""",
            ),
        ],
    )


@after("Reliability")
def the_same_test_in_another_group(rng: Generator) -> Ask:
    before = int(rng.choice([40, 50, 60, 80, 100]))
    reliability = rng.choice([0.7, 0.8, 0.9])
    now = round(before * rng.choice([0.4, 0.5, 0.6, 2]))
    error = round(before * (1 - reliability))
    right = 1 - error / now
    mistakes = [
        Answer(
            f"{reliability:.2f}",
            """Reliability is not a property of the test alone. The same errors are a larger share
            of the variance where people are more alike, and a smaller one where they differ
            more.""",
        ),
        Answer(
            f"{error / now:.2f}",
            "That is the error's share of the variance. Reliability is the share that is true.",
        ),
        Answer(
            f"{reliability * min(now / before, before / now):.2f}",
            """That scales the reliability by the ratio of the two variances. What carries over from
            one group to the other is the error variance, so begin by finding that.""",
        ),
    ]
    require(min(abs(float(mistake.text) - right) for mistake in mistakes) > 0.04)
    return Ask(
        f"""Suppose that a test's manual gives a reliability of {reliability}, in a sample whose
        scores had a variance of {before}. In your school the scores have a variance of {now}, and
        the errors of measurement are just as large as in the manual's sample.

        What is the reliability in your school?""",
        right=Answer(
            f"{right:.2f}",
            f"""The error variance is {before} × {1 - reliability:.1f} = {error} in both groups. In
            your school that leaves {now - error} of the {now} as true variance.""",
        ),
        wrong=mistakes,
    )


@after("Alpha")
def the_error_of_one_score(rng: Generator) -> Ask:
    spread = int(rng.choice([5, 10, 15, 20]))
    alpha = rng.choice([0.64, 0.75, 0.84, 0.91])
    people = int(rng.choice([100, 400, 900]))
    too_small = [
        Answer(
            f"{spread * (1 - alpha):.1f} points",
            f"""The error is {1 - alpha:.0%} of the variance, and not of the standard deviation.
            That share needs its square root.""",
        ),
        Answer(
            f"{spread / np.sqrt(people):.1f} points",
            """That is the standard error of the group's mean. Testing more people does nothing for
            the accuracy of one person's score.""",
        ),
    ]
    too_large = [
        Answer(
            f"{spread * np.sqrt(alpha):.1f} points",
            "That is the standard deviation of the true scores. The error has the other share.",
        ),
        Answer(
            f"{spread * np.sqrt(2 * (1 - alpha)):.1f} points",
            """That is the standard error of a difference between two scores, which contains two
            errors. One score contains only one.""",
        ),
        Answer(
            f"{spread:.1f} points",
            """That is how far scores lie from the group's mean. Most of it is real difference
            between people.""",
        ),
    ]
    below = rng.integers(3)  # so that the right number's size does not give it away
    return Ask(
        f"""Suppose that {people} applicants take a test. Their scores have a standard deviation of
        {spread} points, and alpha is {alpha}, which we take as the reliability.

        What is the standard deviation of the error in one applicant's score?""",
        right=Answer(
            f"{spread * np.sqrt(1 - alpha):.1f} points",
            f"""The standard error of measurement is {spread} × √{1 - alpha:.2f}. About one score in
            twenty is more than twice that far from its true score.""",
        ),
        wrong=too_small[:below] + too_large[: 3 - below],
    )


@after("Four ways to be misled by alpha")
def alpha_of_two_matrices(rng: Generator) -> Ask:
    within = rng.integers(10, 18) / 20
    average = round(within * 6 / 15, 2)  # six of the fifteen pairs lie within a block
    even = round(average + rng.choice([-0.1, 0, 0.1]), 2)
    matrices = [np.full((6, 6), even), np.kron(np.eye(2), np.full((3, 3), within))]
    for matrix in matrices:
        np.fill_diagonal(matrix, 1)
    alphas = [6 / 5 * (1 - 6 / matrix.sum()) for matrix in matrices]
    averages = f"The average correlation is {even:.2f} in P and {average:.2f} in Q"
    verdicts = {
        1: Answer(
            "It is higher for scale P.",
            f"Alpha gives no credit for measuring just one thing. {averages}.",
        ),
        -1: Answer(
            "It is higher for scale Q.",
            f"Q has the largest correlations, but its zeros count too. {averages}.",
        ),
        0: Answer(
            "It is the same for both.",
            f"Scales of one length have the same alpha only if their averages agree. {averages}.",
        ),
    }
    right = verdicts.pop(int(np.sign(round(alphas[0] - alphas[1], 6))))
    return Ask(
        """These are the correlations among the standardised items of two imaginary scales. Each
        scale is scored by adding up its six items.

        What can be said of alpha?""",
        right=Answer(
            right.text,
            f"""{averages}, so the alphas are {alphas[0]:.2f} and {alphas[1]:.2f}. Alpha sees only
            the length and that average, and not that Q adds up two unrelated traits.""",
        ),
        wrong=[
            *verdicts.values(),
            Answer(
                "It is zero for scale Q.",
                """Q's halves are unrelated, but alpha does not test for one factor. Any positive
                average correlation gives a positive alpha.""",
            ),
        ],
        picture=Sketch(
            f"In scale P, every pair of the six items correlates {even:.2f}. Scale Q has two sets "
            f"of three items, which correlate {within:.2f} within a set and 0 between the sets.",
            lambda *panels: draw_matrices(panels, matrices),
            inches=(5.2, 2.9),
            panels=(1, 2),
        ),
    )


def draw_matrices(panels: Sequence[Axes], matrices: list[np.ndarray]) -> None:
    for ax, name, matrix in zip(panels, "PQ", matrices, strict=True):
        ax.imshow(matrix, cmap="Blues", vmin=0, vmax=2, extent=(0.5, 6.5, 6.5, 0.5))
        for (row, column), value in np.ndenumerate(matrix):
            text = f"{value:.2f}"[1:] if 0 < value < 1 else f"{value:.0f}"
            ax.text(column + 1, row + 1, text, ha="center", va="center", size=9)
        ax.set(title=f"Scale {name}", xlabel="Item", xticks=range(1, 7), yticks=range(1, 7))
    panels[0].set_ylabel("Item")


@after("Four ways to be misled by alpha")
def pruned_and_tried_again() -> Ask:
    return Ask(
        """Suppose that twelve items are all equally good, and their alpha in the population is
        0.70. In a pilot study of 40 people, a student drops the worst-looking item four times, and
        alpha rises from 0.70 to 0.74.

        What alpha will the remaining eight items have in a large new sample?""",
        right=Answer(
            "About 0.61",
            """The dropped items were only unlucky, so the scale is simply shorter. Twelve items
            with an alpha of 0.70 correlate 0.16, and eight such items give 0.61.""",
        ),
        wrong=[
            Answer(
                "About 0.74",
                """That figure was measured with the same luck that chose the items. The luck will
                not come again in a new sample.""",
            ),
            Answer(
                "About 0.70",
                """The gain will indeed vanish, but there is also a loss. Four sound items have
                gone, and a shorter sum averages out less error.""",
            ),
            Answer(
                "About 0.47",
                """That takes two thirds of 0.70. Alpha is not proportional to length: it rises
                quickly with the first few items, and then levels off.""",
            ),
        ],
    )


@after("One total from several scales")
def two_omegas() -> Ask:
    return Ask(
        """A questionnaire on wellbeing has four subscales, and also reports one total. For that
        total, omega total is 0.90 and omega hierarchical is 0.35.

        What do these figures say about the total?""",
        right=Answer(
            "It has little error, but mostly reflects what is special to the separate subscales.",
            """Common factors supply 90% of its variance. The general one supplies 35%, which leaves
            55% to the remainders of the group factors. It reliably measures a mixture.""",
        ),
        wrong=[
            Answer(
                "It has little error, and mostly reflects the wellbeing that all parts share.",
                """Omega total counts every common factor, including those of single subscales. Only
                omega hierarchical is the share of what they all have in common.""",
            ),
            Answer(
                "It is mostly error, although each of the subscales is measured well.",
                """The 65% that is not general is not all error. Most of it comes from the group
                factors, and would be repeated if we asked again.""",
            ),
            Answer(
                "It is mostly error, since only 35% of the common variance is general.",
                """Both omegas are shares of the total's whole variance. What is left for error and
                specific variance is 1 minus omega total, or 10%.""",
            ),
        ],
    )


@after("How many people?")
def the_study_that_recovers() -> Ask:
    return Ask(
        """Four studies each look for three uncorrelated factors, with the items divided equally
        among them.

        Which is the most likely to recover the true pattern of loadings?""",
        right=Answer(
            "18 items with loadings of 0.7, and 130 people",
            """It breaks both rules of thumb, ten people for each item and 200 in all. But items of
            one factor correlate 0.49, which stands far above a sampling error of about 0.09.""",
        ),
        wrong=[
            Answer(
                "9 items with loadings of 0.4, and 300 people",
                """It has the most people for each item, but that ratio is a poor guide. Its items
                correlate only 0.16, and each loading rests on just two such correlations.""",
            ),
            Answer(
                "18 items with loadings of 0.3, and 500 people",
                """It has the most people, but no one size is enough for all studies. Correlations
                of 0.09 are only twice their sampling error here.""",
            ),
            Answer(
                "9 items with loadings of 0.8, and 20 people",
                """Strong loadings need fewer people, but not so few. The correlations between items
                of different factors should be zero, and here have a sampling error above 0.2.""",
            ),
        ],
    )
