import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("What a reliable scale can miss")
def exposing_the_wish_to_look_good() -> Ask:
    return Ask(
        """People rate their own honesty on six items. One factor fits well, and omega is 0.90. A
        critic suspects that much of every answer reflects a lasting wish to look good.

        Which further study could best show whether the critic is right?""",
        right=Answer(
            "Compare the scores with colleagues' ratings of the same people.",
            """A colleague sees the honesty but does not share the wish. What is common to all the
            items can be taken apart only by a measure that is made in another way.""",
        ),
        wrong=[
            Answer(
                "Test the one-factor model again in a much larger sample.",
                """If every item mixes honesty and the wish in the same proportions, the mixture is
                one factor. That model then fits in a sample of any size.""",
            ),
            Answer(
                "See whether the same people get similar scores a month later.",
                """That tests whether the score is stable. A lasting wish to look good would be as
                stable as honesty is.""",
            ),
            Answer(
                "Compare the scores with another well-known self-rating of honesty.",
                """The two scales share a method. They would agree if both measured honesty, and
                also if both measured the wish to look good.""",
            ),
        ],
    )


@after("Convergent and discriminant evidence")
def how_alike_are_the_factors(rng: Generator) -> Ask:
    first, second = rng.integers(30, 66, size=2) / 100
    ceiling = np.sqrt(first * second)
    between = round(rng.uniform(0.2, 0.75) * ceiling, 2)
    of_sums = 9 * between / np.sqrt((3 + 6 * first) * (3 + 6 * second))
    slips = {
        between: """That is how two items correlate. Each item is partly error, so the factors
            behind them are more alike than the items are.""",
        of_sums: """That is how the two sums of items correlate. A sum has less error than an item,
            but still enough to weaken a correlation.""",
        between / (first * second): """That takes the correlation within a scale for the loading.
            Two items of one scale correlate by the square of their loading.""",
        between * ceiling: """That multiplies by the loadings. They have already weakened the items'
            correlations, so we must divide by them to get back to the factors.""",
        np.sqrt(between / ceiling): """That takes the root of the whole ratio. Only the correlations
            within a scale are squares, so the root belongs to the denominator alone.""",
    }
    start = rng.integers(3)  # three neighbours, so the right one is not always in the middle
    shown = sorted(slips)[start : start + 3]
    require(len(slips) == 5 and max(shown) < 1)
    require(np.diff(np.sort([between / ceiling, *shown])).min() > 0.04)
    cells = np.kron([[first, between], [between, second]], np.ones((3, 3)))
    np.fill_diagonal(cells, 1)
    return Ask(
        """Suppose that three items measure worry, three measure gloom, and each item loads on its
        own factor alone. These are their correlations.

        How strongly do the two factors correlate?""",
        right=Answer(
            f"{between / ceiling:.2f}",
            f"""The loadings are √{first:.2f} and √{second:.2f}. Items of different scales correlate
            by both loadings times the factors' correlation, which is therefore
            {between:.2f} / √({first:.2f} × {second:.2f}). This ratio is the HTMT.""",
        ),
        wrong=[Answer(f"{value:.2f}", slips[value]) for value in shown],
        picture=Sketch(
            f"""A shaded table of correlations. Any two worry items correlate {first:.2f}, any two
            gloom items {second:.2f}, and a worry item with a gloom item {between:.2f}.""",
            lambda ax: draw_correlations(ax, cells),
        ),
    )


def draw_correlations(ax: Axes, cells: np.ndarray) -> None:
    names = [f"{trait} {number}" for trait in ("Worry", "Gloom") for number in (1, 2, 3)]
    ax.imshow(cells, cmap="Blues", vmin=0, vmax=1.8, aspect="auto")
    for (row, column), value in np.ndenumerate(cells):
        ax.text(column, row, f"{value:.2f}", ha="center", va="center")
    ax.set_xticks(range(6), [name.replace(" ", "\n") for name in names])
    ax.set_yticks(range(6), names)


@after("Attenuation")
def slope_between_two_scores(rng: Generator) -> Ask:
    slope = rng.integers(5, 10) / 10
    of_stress, of_fatigue = rng.integers(10, 19, size=2) / 20
    slips = {
        slope: """More people remove chance, but not this bias. The error adds to the predictor's
            variance in a sample of any size, and the slope is divided by that variance.""",
        slope * np.sqrt(of_stress * of_fatigue): """That is how a correlation shrinks, since it is
            divided by both standard deviations. A slope is divided by the predictor's variance
            alone.""",
        slope * of_fatigue: """That uses the outcome's reliability. Error in the outcome scatters
            the points about the line, but does not tilt it.""",
        slope * of_stress * of_fatigue: """That lets both errors flatten the line. The outcome's
            error changes neither the covariance nor the predictor's variance.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(np.diff(np.sort([slope * of_stress, *shown])).min() > 0.04)
    return Ask(
        f"""Suppose that true fatigue rises by {slope:.2f} for each unit of true stress. Each is
        measured by a score that is the trait plus independent error. The reliability is
        {of_stress:.2f} for stress and {of_fatigue:.2f} for fatigue. Neither score is standardised.

        In a huge sample, what is the slope of the fatigue score on the stress score?""",
        right=Answer(
            f"{slope * of_stress:.2f}",
            f"""Error leaves the covariance alone and inflates the predictor's variance. So the
            slope is multiplied by the predictor's reliability: {slope:.2f} × {of_stress:.2f}.""",
        ),
        wrong=[Answer(f"{value:.2f}", slips[value]) for value in shown],
    )


@after("Attenuation")
def controlling_for_a_noisy_score() -> Ask:
    return Ask(
        """Suppose that diligence raises pupils' marks, and that ambition has no effect on them. The
        two traits correlate 0.6. Each is measured by a sum of items with a reliability of 0.7. A
        study of 20,000 pupils regresses the marks on both sums.

        What will it find for the slope of ambition?""",
        right=Answer(
            "It is positive, since ambition's sum carries information about diligence.",
            """Among pupils with the same diligence sum, the more ambitious tend to be truly more
            diligent. So ambition takes some of the credit, and so large a study will call it
            significant.""",
        ),
        wrong=[
            Answer(
                "It is about zero, since the regression holds diligence fixed.",
                """The regression holds a noisy sum fixed. Pupils with the same sum still differ in
                diligence itself.""",
            ),
            Answer(
                "It is about zero, since errors of measurement only flatten a slope.",
                """That holds for a lone predictor. With two that correlate, what one of them loses
                can pass to the other.""",
            ),
            Answer(
                "It is negative, since the overlap of the two sums has to be subtracted.",
                """Nothing has been counted twice. Error makes the diligence sum claim too little of
                the effect, which leaves some over for a related predictor.""",
            ),
        ],
    )


@after("The regression inside the model")
def what_an_arrow_shows() -> Ask:
    return Ask(
        """A report describes a survey taken on one day. "We regressed a burnout factor on a
        workload factor, inside one model with four items for each. The model fitted well. Its
        standardised slope was 0.50, where the two sums of items gave 0.40."

        Which of these further sentences is false?""",
        right=Answer(
            "We could test the arrow by reversing it and comparing the fits.",
            """Either arrow just reproduces the correlation of the two factors, so the two models
            imply the same covariances and fit exactly alike. The fit cannot say which is the
            cause.""",
        ),
        wrong=[
            Answer(
                "The sums gave a smaller slope because they contain error.",
                """This is true. Error weakens the correlation between two sums, and the model
                estimates the slope between the factors behind them.""",
            ),
            Answer(
                "The model makes no allowance for causes that we did not measure.",
                """This is true. The model allows for error in what was measured, but knows nothing
                of a third thing that raises both workload and burnout.""",
            ),
            Answer(
                "The slope relies on our having modelled both of the scales correctly.",
                """This is true. Loadings and slope are estimated together, which is why the
                measurement should be checked before any arrow is added.""",
            ),
        ],
    )


@after("How many people does a study need?")
def people_for_a_slope(rng: Generator) -> Ask:
    simulated = rng.choice([500, 1000, 2000])
    error = rng.integers(3, 9) / 100
    slope = rng.integers(2, 7) / 20
    needed = simulated * (2.8 * error / slope) ** 2
    slips = {
        simulated * (1.96 * error / slope) ** 2: """That puts the true slope just 1.96 standard
            errors from zero. Half of all estimates fall short of the truth, so the power is
            50%.""",
        simulated * 2.8 * error / slope: """That lets the standard error shrink in proportion to the
            number of people. It shrinks with the square root, so the ratio must be squared.""",
        simulated * (3.92 * error / slope) ** 2: """That makes the slope as large as the whole width
            of its interval, 3.92 standard errors. The power would be about 97%.""",
        simulated * (slope / (2.8 * error)) ** 2: """That has the ratio upside down. A smaller slope
            is harder to detect, and so needs more people.""",
        160: """That is ten people for each unknown. Such a rule ignores the size of the slope and
            the quality of the items, which decide the power.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(100 < needed < 3000 and np.diff(np.log(np.sort([needed, *shown]))).min() > 0.2)
    return Ask(
        f"""You hope to detect a slope of {slope:.2f} in a model with 16 unknowns. In a simulated
        study of {simulated:,} people, its standard error is {error:.2f}. The test needs an
        estimate at least 1.96 standard errors from zero. In 80% of studies, the estimate is above
        the true slope minus 0.84 standard errors.

        About how many people give a power of 80%?""",
        right=Answer(
            f"{round(needed, -1):,.0f}",
            f"""The slope must be 1.96 + 0.84 = 2.8 standard errors, and these shrink as 1/√n. So
            n = {simulated:,} × (2.8 × {error:.2f} / {slope:.2f})².""",
        ),
        wrong=[Answer(f"{round(value, -1):,.0f}", slips[value]) for value in shown],
    )


@after("The general factor, and its misuse")
def within_and_between() -> Ask:
    return Ask(
        """Suppose that a reasoning test measures one factor, and measures it alike in two towns.
        Within each town, genes account for 60% of the variance of the scores. One town's mean is 10
        points above the other's.

        On these facts, how much of the gap, at most, could come from the towns' schools?""",
        right=Answer(
            "All 10 points, as the 60% sets no limit.",
            """What makes people differ within a town need not be what makes the towns differ. Mixed
            seed varies by its genes within each bed, while two beds can differ wholly by their
            soil.""",
        ),
        wrong=[
            Answer(
                "Only 4 points, as genes explain the rest.",
                """The 60% describes differences among people of one town. Something that lifts a
                whole town alike does not enter that figure, and is not limited by it.""",
            ),
            Answer(
                "Nothing, as the test measures alike.",
                """Measuring alike means that the gap is in the factor, and is no quirk of some
                items. It does not say what made the factor differ.""",
            ),
            Answer(
                "Nothing, as a general factor is inborn.",
                """A factor summarises correlations. No loading says that it is inborn, or that
                teaching cannot raise it.""",
            ),
        ],
    )
