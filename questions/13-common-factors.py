import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Spearman's puzzle")
def the_missing_correlation(rng: Generator) -> Ask:
    loadings = rng.choice(np.arange(3, 10), 4, replace=False) / 10
    r = np.outer(loadings, loadings).round(2)
    ab, ac, ad, bc, bd = r[0, 1], r[0, 2], r[0, 3], r[1, 2], r[1, 3]
    implied = bc * ad / ab
    through_a, same_step, mean = ac * ad, bc + ad - ab, np.mean([ab, ac, ad, bc, bd])
    require(np.diff(np.sort([implied, through_a, same_step, mean])).min() > 0.035)
    cells = [[f"{ab:.2f}", f"{ac:.2f}", f"{ad:.2f}"], ["", f"{bc:.2f}", f"{bd:.2f}"], ["", "", "?"]]
    return Ask(
        """Suppose that one common factor accounts exactly for the correlations of four tests, A to
        D. The table gives five of the six.

        What is the correlation of C with D?""",
        right=Answer(
            f"{implied:.2f}",
            f"""Each correlation is a product of two loadings. In r(B, C) × r(A, D) / r(A, B),
            the loadings of A and B cancel, and leave those of C and D. So the answer is
            {bc:.2f} × {ad:.2f} / {ab:.2f}.""",
        ),
        wrong=[
            Answer(
                f"{through_a:.2f}",
                """That multiplies the two correlations with A, as if A were the factor. But A has
                a unique part, so its correlations are smaller than the loadings.""",
            ),
            Answer(
                f"{same_step:z.2f}",
                """That keeps a constant difference between the rows of the full matrix. Loadings
                multiply, so it is the ratio that is constant.""",
            ),
            Answer(
                f"{mean:.2f}",
                """That is the average of the other five. One factor does not make the
                correlations alike, since each test has a loading of its own.""",
            ),
        ],
        table=pd.DataFrame(cells, list("ABC"), list("BCD")),
    )


@after("Common, specific and error variance")
def the_specific_share(rng: Generator) -> Ask:
    loading = rng.integers(8, 17) / 20
    reliability = rng.integers(60, 96) / 100
    common = round(loading**2, 2)
    specific, error = reliability - common, 1 - reliability
    slips = {
        1 - common: """That is the uniqueness, which holds the error as well. The specific part is
            only what would be the same on both occasions.""",
        error: """That is the error, the share that does not repeat. Specific variance does repeat,
            although no other test shares it.""",
        common: """That is the communality, the share that comes from the factor. Specific variance
            is what lasts and yet is shared with no other test.""",
        reliability: """That is the reliability, the whole share that repeats. It includes the
            common part, which the other tests share.""",
        reliability - loading: """That subtracts the loading itself. A loading is a correlation, and
            must be squared to give the common share of the variance.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(len(shown) == 3 and min(specific, *shown) > 0.02)
    require(np.diff(np.sort([specific, *shown])).min() > 0.04)
    return Ask(
        f"""Suppose that a test of spelling has a standardised loading of {loading:.2f} on the one
        common factor of a set of tests. When pupils take it twice, their two results correlate
        {reliability:.2f}.

        What share of its variance is specific variance?""",
        right=Answer(
            f"{specific:.2f}",
            f"""The share that repeats, {reliability:.2f}, is common plus specific. The common
            share is the squared loading, {common:.2f}, and the specific share is the rest.""",
        ),
        wrong=[Answer(f"{value:.2f}", slips[value]) for value in shown],
    )


@after("Common, specific and error variance")
def new_company_for_a_test() -> Ask:
    return Ask(
        """A test of mental arithmetic has a reliability of 0.90. Analysed with five tests of
        reading, it has a communality of 0.15. The same pupils then take three other tests of
        arithmetic, and all nine are analysed together, with a second factor.

        What should you expect for the test of mental arithmetic?""",
        right=Answer(
            "Its communality rises, and its specific variance falls.",
            """Skill in arithmetic was specific while no other test needed it. Now it is shared,
            and counts as common. The test and its error are just as they were.""",
        ),
        wrong=[
            Answer(
                "Its communality rises, and its error variance falls.",
                """Error is the luck of the occasion, and was only 0.10. Putting other columns
                beside a test does not make it any more repeatable.""",
            ),
            Answer(
                "Its communality and its error variance stay the same.",
                """A communality is no fixed property of a test. It is what the test has in common
                with the other variables in the table.""",
            ),
            Answer(
                "Its communality falls, and its specific variance rises.",
                """Tests do not compete for a fixed amount of common variance. More tests of the
                same skill give this one more to share.""",
            ),
        ],
    )


@after("More than one factor")
def add_up_the_routes(rng: Generator) -> Ask:
    a, b, d = rng.integers(6, 10, 3) / 10
    near, far = rng.integers(3, 7, 2) / 10
    phi = rng.choice([-0.5, -0.4, -0.3, 0.3, 0.4, 0.5, 0.6])
    direct, across = a * near, a * phi * far
    require(near**2 + far**2 + 2 * near * far * phi < 0.95)
    slips = {
        direct: """That counts only the factor that they share. A has no arrow from f₂, but it is
            related to f₂ because the factors correlate.""",
        across: """That is the route across the curve alone. Both tests also load on f₁, and every
            route adds to the correlation.""",
        a * (near + far): """That counts both of C's loadings in full, as if the factors were one. A
            route that crosses between them is multiplied by their correlation.""",
        direct - across: """That gives the route across the curve the wrong sign. Multiply the
            numbers along each route, with their signs, and add the routes.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(max(shown) < 0.95 and np.diff(np.sort([direct + across, *shown])).min() > 0.04)
    arrows = [("f₁", "A", a), ("f₁", "B", b), ("f₁", "C", near), ("f₂", "C", far), ("f₂", "D", d)]
    listed = ", ".join(f"{factor} to {test} {value:.1f}" for factor, test, value in arrows)
    curve = f"{phi:.1f}".replace("-", "−")
    return Ask(
        """Suppose that four standardised tests follow this model. The arrows are loadings, and the
        curve is the correlation of the factors. The unique parts, which are not drawn, are
        uncorrelated.

        What correlation does the model imply between A and C?""",
        right=Answer(
            f"{direct + across:z.2f}",
            f"""Add the two routes. That through f₁ alone gives {a:.1f} × {near:.1f}, and that
            across to f₂ gives {a:.1f} × {phi:.1f} × {far:.1f}.""",
        ),
        wrong=[Answer(f"{value:z.2f}", slips[value]) for value in shown],
        picture=Sketch(
            f"A path diagram of two factors, joined by a curve marked {curve}, and four tests. "
            f"The arrows are: {listed}.",
            lambda ax: draw_paths(ax, arrows, curve),
        ),
    )


def draw_paths(ax: Axes, arrows: list[tuple[str, str, float]], phi: str) -> None:
    across = {"f₁": 1.0, "f₂": 2.7, "A": 0.0, "B": 1.0, "C": 2.0, "D": 3.2}
    for name, x in across.items():
        is_factor = name.startswith("f")
        shape = {"boxstyle": "circle,pad=0.5" if is_factor else "square,pad=0.5", "fc": "white"}
        ax.text(x, 1 if is_factor else 0, name, bbox=shape, ha="center", va="center", size=12)
    for factor, test, loading in arrows:
        arrow = {"arrowstyle": "-|>", "color": "black", "shrinkA": 15, "shrinkB": 19}
        ax.annotate("", (across[test], 0), (across[factor], 1), arrowprops=arrow)
        middle = (across[factor] + across[test]) / 2
        ax.text(middle, 0.5, f"{loading:.1f}", ha="center", va="center", backgroundcolor="white")
    curve = {"arrowstyle": "<|-|>", "color": "black", "connectionstyle": "arc3,rad=0.4"}
    ax.annotate("", (1, 1), (2.7, 1), arrowprops=curve | {"shrinkA": 17, "shrinkB": 17})
    ax.text(1.85, 1.36, phi, ha="center")
    ax.set(xlim=(-0.3, 3.5), ylim=(-0.2, 1.55))
    ax.axis("off")


@after("Can the correlations determine the model?")
def nothing_left_to_test() -> Ask:
    return Ask(
        """A student fits three factors to six tests, taken by 200 people, and reproduces every
        correlation exactly. His tutor points out that the model has no degrees of freedom, so
        the perfect fit is no evidence for it.

        Which change would give the model some degrees of freedom?""",
        right=Answer(
            "Giving the people a seventh test",
            """That adds six correlations and only three loadings. Three equations are left over,
            and each is a prediction that could fail.""",
        ),
        wrong=[
            Answer(
                "Giving the same tests to 200 more people",
                """These degrees of freedom count correlations, and not people. More people make
                the 15 correlations more exact, but there are still 15.""",
            ),
            Answer(
                "Fitting a fourth factor to the tests",
                """That adds unknowns and no equations. The count goes below zero, and the
                correlations can no longer determine the model.""",
            ),
            Answer(
                "Rotating the factors to a simple pattern",
                """The count has already allowed for rotation. Every rotation implies the same
                correlations, so none predicts anything new.""",
            ),
        ],
    )


@after("Can the correlations determine the model?")
def a_factor_with_two_items() -> Ask:
    return Ask(
        """Eight items measure two uncorrelated factors. Six load on the first alone. The other
        two load on the second alone, and correlate 0.36. The model has 13 degrees of freedom,
        and you know the population's correlations exactly.

        Which pairs of loadings could those two items have?""",
        right=Answer(
            "Many pairs, all with a product of 0.36",
            """The two loadings appear in just one correlation. Both 0.6 with 0.6 and 0.9 with 0.4
            fit it exactly, and it would take a third item to choose.""",
        ),
        wrong=[
            Answer(
                "One pair, with both equal to √0.36",
                """That is one solution, but it assumes that the items are equally good. Nothing
                in the correlations says so.""",
            ),
            Answer(
                "One pair, fixed by the 13 spare equations",
                """The spare equations are in the wrong places. They concern the first six items,
                or say that a correlation is 0, and none separates these two loadings.""",
            ),
            Answer(
                "Many pairs, all rotations of one another",
                """A rotation leaves each communality as it is. Many pairs of loadings fit, and
                their communalities differ, so they are not rotations of one another.""",
            ),
        ],
    )


@after("Where this can mislead")
def what_a_good_fit_rules_out() -> Ask:
    return Ask(
        """Ten tests are taken by 20,000 children aged 6 to 14. One common factor reproduces all
        the correlations almost exactly, and every loading is above 0.6.

        Which account of the tests does this rule out?""",
        right=Answer(
            "Five tests draw on one ability, and five on another, unrelated to it.",
            """Then tests from different sets would be uncorrelated, yet here every pair
            correlates above 0.36. Correlations can refute an account, though they cannot choose
            among those that predict the same table.""",
        ),
        wrong=[
            Answer(
                "Each test draws at random on a large pool of unrelated skills.",
                """Tests then correlate through the skills that they happen to share, and each
                correlation is a product of two numbers. That looks just like one factor.""",
            ),
            Answer(
                "Older children do better at all ten, and nothing else links them.",
                """Then age is the common factor. The model finds that something is shared, and
                cannot tell whether it is an ability.""",
            ),
            Answer(
                "Each test draws on one general ability, and on a skill of its own.",
                """A skill that only one test needs goes into that test's unique part. It adds to
                no correlation, so one factor still fits.""",
            ),
        ],
    )
