import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("The idea")
def turn_by_eye(rng: Generator) -> Ask:
    best = int(rng.choice([20, 25, 30, 60, 65, 70]))
    bundles = best + 90 * (int(rng.integers(4)) + np.array([0, 1]))
    angles = (bundles[:, None] + np.array([-6, 0, 6])).ravel() % 360
    lengths = rng.uniform(0.7, 0.95, 6)
    mistakes = [
        Answer(
            f"{90 - best}°",
            f"""A turn of {90 - best}° would work clockwise. Made anticlockwise, it leaves both
            bundles off the axes.""",
        ),
        Answer(
            f"{(best + 45) % 90}°",
            """That puts the axes midway between the bundles, so that every variable loads about
            equally on both. It is the least simple position of all.""",
        ),
        Answer(
            "45°",
            """That suits bundles that lie on the diagonals. The best angle depends on where the
            arrows are, and these would still be some way from the axes.""",
        ),
        Answer(
            "90°",
            """A quarter turn only swaps the axes and reverses one. The loadings would be the same
            numbers in other places, and no simpler.""",
        ),
    ]
    return Ask(
        """Suppose that six variables have these loadings on two axes. The arrows stay where they
        are, while both axes are turned anticlockwise together.

        Which turn comes closest to simple structure?""",
        right=Answer(
            f"{best}°",
            """After this turn an axis runs through each bundle, so every variable has one large
            loading and one near zero. Either end of an axis will do.""",
        ),
        wrong=[mistakes[i] for i in rng.permutation(4)[:3]],
        picture=Sketch(
            f"Six long arrows from the origin, at {', '.join(map(str, angles))} degrees "
            "anticlockwise from the first axis.",
            lambda ax: draw_arrows(ax, lengths, np.radians(angles)),
            inches=(3.6, 3.5),
        ),
    )


def draw_arrows(ax: Axes, lengths: np.ndarray, angles: np.ndarray) -> None:
    ax.axhline(0, color="grey", linewidth=0.8)
    ax.axvline(0, color="grey", linewidth=0.8)
    style = {"arrowstyle": "-|>", "color": "C0", "shrinkA": 0, "shrinkB": 0}
    for x, y in zip(lengths * np.cos(angles), lengths * np.sin(angles), strict=True):
        ax.annotate("", (x, y), (0, 0), arrowprops=style)
    ax.set(xlim=(-1, 1), ylim=(-1, 1), xticks=[-1, 0, 1], yticks=[-1, 0, 1], aspect="equal")
    ax.set(xlabel="Loading on the first axis", ylabel="Loading on the second axis")


@after("Varimax")
def the_smudged_loading(rng: Generator) -> Ask:
    first, second = rng.integers(8, 16, size=2) / 20
    known = int(rng.integers(2, 19)) / 20
    communality = first**2 + second**2
    require(known**2 + 0.02 < communality < 0.9)
    missing = np.sqrt(communality - known**2)
    mistakes = {
        first + second - known: """That keeps the sum of the loadings. It is the sum of their
            squares that a turn of the axes leaves alone.""",
        communality - known**2: """That is the square of the missing loading, the part of the
            communality that the first column leaves. The loading is its root.""",
        np.sqrt(1 - known**2): """That makes the squares add up to 1, which they do only over all
            the components. Rotating two cannot bring back what the dropped ones held.""",
        second: """A turn moves both axes. If one coordinate of an arrow changes in size, the other
            must change too, or the arrow would have a new length.""",
        np.sqrt(communality) - known: """That subtracts the first loading from the arrow's length.
            The two loadings are at right angles, so it is their squares that add up.""",
    }
    # Three neighbours in size, so that the right number is not always in the middle.
    chosen = sorted(mistakes)[rng.integers(3) :][:3]
    require(len(chosen) == 3 and min(chosen) > 0 and max(chosen) < 1)
    require(np.diff(np.sort([missing, *chosen])).min() > 0.04)
    return Ask(
        """Suppose that two components of ten variables are rotated by varimax. The table has one
        variable's loadings, but the last is missing.

        What is the missing loading, apart from its sign?""",
        table=pd.DataFrame(
            [[first, second], [known, "?"]], ["Unrotated", "Rotated"], ["First", "Second"]
        ),
        right=Answer(
            f"{missing:.2f}",
            f"""The communality stays at {first:.2f}² + {second:.2f}², or {communality:.3f}. Take
            away {known:.2f}², and the root of what is left is {missing:.2f}.""",
        ),
        wrong=[Answer(f"{value:.2f}", mistakes[value]) for value in chosen],
    )


@after("Varimax")
def the_false_sentence() -> Ask:
    return Ask(
        """A report says: "We kept three components of twelve variables, which held 38%, 15% and 9%
        of the variance, and rotated them by varimax." Four more sentences follow.

        Which of them must be false?""",
        right=Answer(
            "The first rotated component alone held 44% of the variance.",
            """The first principal component already has the most variance that any one axis can
            hold, 38%. A rotation can only take from it.""",
        ),
        wrong=[
            Answer(
                "The third rotated component alone held 18% of the variance.",
                """This can happen. The total stays at 62%, but varimax usually shares it out more
                evenly, so the last column gains.""",
            ),
            Answer(
                "Every variable had exactly the same communality as before.",
                """This is always so. A communality is the squared length of an arrow, and turning
                the axes changes no length.""",
            ),
            Answer(
                "Several variables now had their largest loading in a new column.",
                """This is usual. Most variables tend to load on the first unrotated component,
                and the turn hands them out among the columns.""",
            ),
        ],
    )


@after("Letting the axes lean")
def from_pattern_to_structure(rng: Generator) -> Ask:
    main = float(rng.choice([0.6, 0.7, 0.8, 0.9]))
    cross = float(rng.choice([-0.2, -0.1, 0.1, 0.2]))
    phi = float(rng.choice([-0.6, -0.5, -0.4, 0.3, 0.4, 0.5, 0.6]))
    require(main**2 + cross**2 + 2 * main * cross * phi < 0.95)
    structure = cross + main * phi
    mistakes = {
        cross: """That is its weight, which holds drive fixed. Weights equal correlations only
            when the axes are at right angles.""",
        main * phi: """That is the link by way of drive alone. The item also has a weight of its
            own on caution, which must be added.""",
        main + cross * phi: """That is its correlation with drive. For caution, start from the
            weight on caution, and add what comes by way of the other component.""",
        cross * phi: """That multiplies the wrong weight by the correlation. The indirect link runs
            through drive, so it uses the weight on drive.""",
    }
    chosen = rng.choice(list(mistakes), size=3, replace=False)
    require(np.diff(np.sort([structure, *chosen])).min() > 0.035)
    return Ask(
        f"""Suppose that an oblique rotation gives two components, drive and caution, which
        correlate {phi}. In the pattern, the item "I like to win" has a weight of {main} on drive
        and of {cross} on caution.

        What is the item's correlation with caution?""",
        right=Answer(
            f"{structure:z.2f}",
            f"""The structure is the direct weight, {cross}, plus the link by way of drive, which
            is {main} × {phi}.""",
        ),
        wrong=[Answer(f"{value:z.2f}", mistakes[value]) for value in chosen],
    )


@after("Letting the axes lean")
def uncorrelated_by_decree() -> Ask:
    return Ask(
        """After varimax, a study names two components "verbal" and "numerical". Their scores
        correlate 0.00, and the authors conclude that the two abilities are unrelated.

        What would best put that conclusion to the test?""",
        right=Answer(
            "Rotating by oblimin, and reading the new correlation.",
            """Varimax holds the axes at right angles, so its zero was an assumption. Axes that may
            lean can follow the bundles, and stay near a right angle if those are unrelated.""",
        ),
        wrong=[
            Answer(
                "Rotating by quartimax, and reading the new correlation.",
                """Quartimax uses another criterion, but it too keeps the axes at right angles. It
                would give 0.00 for any data.""",
            ),
            Answer(
                "Using a larger sample, and reading the new correlation.",
                """The zero is not an estimate that more rows could improve. The method imposes it
                on every sample.""",
            ),
            Answer(
                "Undoing the rotation, and reading the new correlation.",
                """Principal components are uncorrelated by construction too, and each of them is
                likely to mix the two abilities.""",
            ),
        ],
    )


@after("When not to rotate")
def rotate_before_a_regression() -> Ask:
    return Ask(
        """An analyst predicts house prices by ordinary regression on the scores of four components.
        A colleague rotates the same four by promax, and regresses the prices on all four rotated
        scores.

        How does the colleague's regression compare?""",
        right=Answer(
            "It predicts the same prices, as the scores span the same space.",
            """Each set of scores is made of weighted sums of the other. Whatever one regression
            can predict, the other can match with other coefficients.""",
        ),
        wrong=[
            Answer(
                "It predicts better, as the scores lie nearer to real traits.",
                """Rotated components may lie closer to the real traits, and be easier to name.
                But together they hold no information that the unrotated ones lacked.""",
            ),
            Answer(
                "It predicts worse, as the scores overlap with one another.",
                """Correlated predictors can make each coefficient less certain. The four still
                span the same space, so nothing is lost from the fit.""",
            ),
            Answer(
                "It has the same coefficients, as the total variance is kept.",
                """The space is the same, but each axis in it is new. A coefficient belongs to an
                axis, so it changes when the axis does.""",
            ),
        ],
    )


@after("Where this can mislead")
def varimax_on_noise() -> Ask:
    return Ask(
        """Forty people answer twelve questions by rolling dice. An analyst who does not know this
        keeps four components, and rotates them by varimax.

        What will the table of loadings probably look like?""",
        right=Answer(
            "Most questions load strongly on just one column, in groups of two or three.",
            """Forty rows give sizeable correlations by chance, and varimax arranges them as tidily
            as it can. Only new rows would show that the groups do not come back.""",
        ),
        wrong=[
            Answer(
                "Most loadings are close to zero, and hardly any reaches 0.3 in size.",
                """Even in noise the first components have eigenvalues above 1, and the squared
                loadings must add up to those. They cannot all be small.""",
            ),
            Answer(
                "Most questions load moderately, and about equally, on all four columns.",
                """That is the kind of table that varimax turns away from. It seeks large and
                small loadings whether or not anything real lies behind them.""",
            ),
            Answer(
                "Most questions load strongly on the first column, and on no other.",
                """A general component needs questions that all correlate with one another. Chance
                links only a few at a time.""",
            ),
        ],
    )
