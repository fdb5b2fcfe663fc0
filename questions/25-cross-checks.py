import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.signal import argrelmin

import pcafa
from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("How to compare")
def where_two_tables_differ(rng: Generator) -> Ask:
    is_main = np.array([[1, 0], [1, 0], [0, 1], [0, 1]]) == 1
    first = np.where(is_main, rng.integers(60, 85, (4, 2)), rng.integers(12, 28, (4, 2))) / 100
    odd, other = rng.permutation(4)[:2]
    # One item's minor loading changes sign, and another's main one shrinks. Either may be worse.
    if rng.random() < 0.4:
        shrinkage = 0.08
    else:
        shrinkage = rng.integers(18, 25) / 100
        first[odd, ~is_main[odd]] = rng.integers(2, 5) / 100
    changed = first + rng.integers(-1, 2, (4, 2)) / 100
    changed[odd, ~is_main[odd]] *= -1
    changed[other, is_main[other]] -= shrinkage
    flipped = rng.integers(2)
    second = changed[:, ::-1].copy()
    second[:, flipped] *= -1
    aligned = pcafa.align(second, first).to_numpy()
    gaps = np.abs(first - aligned).max(axis=1)
    worst = int(gaps.argmax())
    names = [f"Item {number}" for number in range(1, 5)]
    answers = []
    for row, name in enumerate(names):
        why = f"""Swap Y's columns and reverse its F{flipped + 1}. {name} then has
            {aligned[row, 0]:.2f} and {aligned[row, 1]:.2f}, which is at most {gaps[row]:.2f} from
            X. """
        if row != worst:
            why += "Only what survives aligning is a disagreement, and another item has more."
        elif aligned[row].min() < 0:
            why += "The sign of a whole column is arbitrary, but that of a single loading is not."
        else:
            why += "No change of order or sign can remove that."
        answers.append(Answer(name, why))
    return Ask(
        """Suppose that two programs, X and Y, give these loadings for the same data.

        On which item do their solutions really disagree most?""",
        right=answers.pop(worst),
        wrong=answers,
        table=pd.DataFrame(
            np.hstack([first, second]),
            pd.RangeIndex(1, 5, name="Item"),
            ["X: F1", "X: F2", "Y: F1", "Y: F2"],
        ),
    )


@after("What has one right answer")
def a_difference_that_matters() -> Ask:
    return Ask(
        """Two programs are meant to find the unrotated principal components of the correlations of
        the same 20 complete rows.

        Which difference between their results points to a real fault?""",
        right=Answer(
            "The first component has 41.2% of the variance in one, and 42.0% in the other.",
            """The shares come from a formula, and no choice of sign or divisor touches them. They
            should agree to many digits, so even this small gap needs explaining.""",
        ),
        wrong=[
            Answer(
                "Every loading on the second component has opposite signs in the two.",
                """A component is the same component when it is reversed. The difference looks
                large, and vanishes when the columns are aligned.""",
            ),
            Answer(
                "Every score from one is 2.6% larger than the same score from the other.",
                """One standardises with the divisor n and the other with n − 1. That convention
                multiplies all the scores by √(20/19), which is 1.026.""",
            ),
            Answer(
                "The eigenvalues from one differ from the other's in the 15th digit.",
                """A computer keeps about 16 digits, and the last of them depend on the order of the
                arithmetic. Correct programs seldom agree exactly.""",
            ),
        ],
    )


@after("Rotations")
def where_a_search_stops(rng: Generator) -> Ask:
    # Two bundles of variables, about 45° apart: an axis can pass through either, but not both.
    first = rng.uniform(16, 28)
    bundles = np.repeat([first, first + rng.uniform(43, 47)], rng.permutation([4, 5]))
    turned = np.radians(bundles - np.arange(91)[:, None])
    products = ((0.8 * np.cos(turned)) ** 2 + 0.01) * ((0.8 * np.sin(turned)) ** 2 + 0.01)
    geomin = np.sqrt(products).sum(axis=1)
    left, right = argrelmin(geomin)[0]
    peak = left + geomin[left:right].argmax()
    start = int(rng.integers(left - 13, right + 14))
    require(np.abs(start - np.array([left, peak, right])).min() >= 7)
    end, other = (left, right) if start < peak else (right, left)
    if geomin[end] < geomin[other]:
        require(rng.random() < 0.35)  # so that picking the lowest point does no better than chance
        outcome = "This time it is also the best of all, though the search cannot know that."
        missed = "That is a local optimum, but it lies over the hill from this start."
    else:
        outcome = "It is a local optimum, and only another start would find the better one."
        missed = "That is the best rotation, but to reach it the search would have to go uphill."
    return Ask(
        f"""The curve shows the geomin criterion of some simulated loadings, for each angle through
        which two axes might be turned. Lower is simpler. A program starts at the dot, at {start}°,
        and takes small steps for as long as they improve the criterion.

        Where does it stop?""",
        right=Answer(f"At {end}°", f"It goes down to the bottom of its own valley. {outcome}"),
        wrong=[
            Answer(f"At {other}°", missed),
            Answer(f"At {peak}°", "The curve is level there, but every step towards it is worse."),
            Answer(
                f"At {start}°",
                "All rotations fit equally well, but the search is for simplicity, which differs.",
            ),
        ],
        picture=Sketch(
            f"""A curve with two valleys, of height {geomin[left]:.2f} at {left}° and
            {geomin[right]:.2f} at {right}°. Between them is a peak of {geomin[peak]:.2f} at
            {peak}°. A dot lies on the curve at {start}°.""",
            lambda ax: draw_criterion(ax, geomin, start),
        ),
    )


def draw_criterion(ax: Axes, geomin: np.ndarray, start: int) -> None:
    ax.plot(geomin)
    ax.plot(start, geomin[start], "o", color="black", markersize=8)
    ax.set(xlabel="Angle of rotation (degrees)", ylabel="Geomin", xticks=range(0, 91, 10))


@after("Rotations")
def match_before_judging() -> Ask:
    return Ask(
        """Two programs rotate the same loadings by geomin. After aligning, their results differ by
        up to 0.15. One uses Kaiser normalisation and prints a criterion of 0.92. The other does
        not, and prints 0.61.

        What should you do next, to learn whether either is at fault?""",
        right=Answer(
            "Give both the same normalisation, and compare them again.",
            """So far they have solved different problems. If a gap remains once the convention is
            matched, the criterion can say whose search did better.""",
        ),
        wrong=[
            Answer(
                "Trust the one that prints 0.61, since lower is simpler.",
                """The criterion can judge only between searches that minimised the same thing. One
                of these numbers is for rescaled rows, and the other is not.""",
            ),
            Answer(
                "See which solution reproduces the correlations more closely.",
                """Both are rotations of the same loadings, so they reproduce the correlations
                equally well, however well or badly the search went.""",
            ),
            Answer(
                "Give both many more random starts, and compare them again.",
                """More starts help a search that is stuck. But two perfect searches would still
                differ here, because they are minimising different things.""",
            ),
        ],
    )


@after("Two identities that settle arguments")
def communality_after_promax(rng: Generator) -> Ask:
    pattern = np.array([rng.integers(55, 86), rng.choice([-1, 1]) * rng.integers(10, 36)]) / 100
    phi = rng.integers(6, 13) / 20
    between = np.array([[1, phi], [phi, 1]])
    angle = rng.uniform(0.3, 0.8)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    unrotated = (pattern @ np.linalg.cholesky(between) @ turn).round(2)
    communality = (unrotated**2).sum()
    require(f"{communality:.2f}" == f"{pattern @ between @ pattern:.2f}")
    slips = {
        (pattern**2).sum(): """That adds the squares of the pattern, which is right only for
            uncorrelated factors. It leaves out twice the product of the two loadings and the
            factors' correlation.""",
        ((pattern @ between) ** 2).sum(): """That adds the item's squared correlations with the two
            factors. Since the factors overlap, their shares cannot simply be added.""",
        pattern[0] ** 2: """That is the square of the main loading alone. A communality includes
            what every factor contributes.""",
        (pattern**2).sum() + phi * pattern.prod(): """That counts the product of the two loadings
            and the factors' correlation once. The variance of a sum has it twice.""",
    }
    shown = rng.permutation(list(slips))[:3]
    values = np.sort([communality, *shown])
    require(values.max() < 0.95 and np.diff(values).min() > 0.03)
    return Ask(
        f"""You are checking a program. Suppose that it gives these loadings for one item, before
        and after a promax rotation. The rotated factors correlate {phi:.2f}.

        What communality should it print for the item after the rotation?""",
        right=Answer(
            f"{communality:.2f}",
            f"""Rotation cannot change a communality. The unrotated factors are uncorrelated, so it
            is {abs(unrotated[0]):.2f}² + {abs(unrotated[1]):.2f}², and this check needs no second
            program.""",
        ),
        wrong=[Answer(f"{value:.2f}", slips[value]) for value in shown],
        table=pd.DataFrame([unrotated, pattern], ["Unrotated", "Promax pattern"], ["F1", "F2"]),
    )


@after("Confirmatory models")
def two_chi_squares() -> Ask:
    return Ask(
        """Two programs fit one confirmatory model to the same data by maximum likelihood. Both
        report convergence, and all their variances are positive. You compute each chi-square from
        the implied covariances, by one formula. Program X has 85. Program Y, whose loadings are
        larger, has 140.

        What does this establish?""",
        right=Answer(
            "Y's loadings are not the maximum-likelihood estimates.",
            """Those estimates make the chi-square as small as it can be, and X has shown that it
            can be smaller. A message of convergence says only that a search stopped.""",
        ),
        wrong=[
            Answer(
                "X's loadings are the maximum-likelihood estimates.",
                """X has done better than Y, but a third answer might do better still. A comparison
                can convict the loser without clearing the winner.""",
            ),
            Answer(
                "X's loadings are Y's, with the factors on another scale.",
                """Rescaling a factor changes its loadings but not the implied covariances, so the
                two chi-squares would have been equal.""",
            ),
            Answer(
                "Y's loadings are the better ones, as they explain more.",
                """Maximum likelihood seeks the closest match to the covariances, and not the
                largest loadings. A larger chi-square is a worse match.""",
            ),
        ],
    )


@after("Awkward input")
def a_test_that_could_fail() -> Ask:
    return Ask(
        """You suspect that a factor analysis program silently fills each blank with its column's
        median. You have a complete table of 2,000 people's answers to try it on.

        Which test would expose that most clearly?""",
        right=Answer(
            "Empty 30% of the cells at random, and see if the communalities fall.",
            """Random blanks should leave the communalities about where they were. Filled cells say
            nothing about a person's other answers, so with this many the correlations weaken
            plainly.""",
        ),
        wrong=[
            Answer(
                "Empty 1% of the cells, as in real surveys, and see if the loadings move.",
                """With so few blanks, every treatment gives nearly the same answer. A good test
                case makes the suspected fault large, even if it is not typical.""",
            ),
            Answer(
                "Run it twice on a table with many blanks, and see if the runs agree.",
                """The medians would be the same in both runs. A program can repeat its mistake to
                the last digit.""",
            ),
            Answer(
                "Leave the table whole, and see if a trusted program's loadings agree.",
                """With no blanks, the code that handles them is never used. Agreement vouches only
                for the kind of input that was tried.""",
            ),
        ],
    )
