import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

import pcafa
from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Two mistyped cells")
def a_code_taken_for_a_number() -> Ask:
    return Ask(
        """Four hundred people rate 15 statements from 1 to 5. One person skips two unrelated
        statements, and both gaps are typed as 999. Nobody notices, and the columns are standardised
        for a PCA.

        What do the two cells do to the result?""",
        right=Answer(
            "They make a component of two statements, with an eigenvalue near 2.",
            """That person supplies nearly all the variance of both columns. The two then correlate
            almost perfectly with each other, and hardly at all with the rest.""",
        ),
        wrong=[
            Answer(
                "They make a first component that holds nearly all of the total variance.",
                """That would happen without scaling. Standardised, the two columns have only 2 of
                the 15 units of variance to give.""",
            ),
            Answer(
                "They do little, since standardising makes them as small as the other ratings.",
                """Standardising shrinks the whole column, and not the wild value alone. It ends up
                about 20 standard deviations out, with everybody else squeezed near zero.""",
            ),
            Answer(
                "They do little, since each correlation is an average over 400 people.",
                """A row counts by the product of its distances from the two means. One row
                that is far enough out outweighs all the others together.""",
            ),
        ],
    )


@after("Finding the odd client")
def rebuilt_worst(rng: Generator) -> Ask:
    slope = int(rng.choice([-1, 1]))
    diagonals = np.array([[1, slope], [-slope, 1]]) / np.sqrt(2)
    cloud = rng.normal(0, [1.3, 0.3], size=(200, 2)) @ diagonals
    # Each is so far along the cloud, and so far across it.
    kinds = {"across": (0.3, 1.9), "far": (4.6, 0.1), "extreme": (-4, 0.9), "central": (0, -0.1)}
    marked = (np.array(list(kinds.values())) * rng.choice([-1, 1], size=2)) @ diagonals
    marked += rng.normal(0, 0.08, marked.shape)
    table = np.vstack([marked, cloud])
    table = (table - table.mean(axis=0)) / table.std(axis=0, ddof=1)
    error = dict(zip(kinds, pcafa.pca(table, 1).reconstruction_error(table), strict=False))
    require(error["across"] > 2.5 * error["extreme"] and np.abs(table).max() < 4)
    require(np.abs(table).max(axis=1).argmax() == 2)
    names = dict(zip(kinds, map(str, rng.permutation(list("WXYZ"))), strict=True))
    points = dict(sorted(zip(names.values(), table[:4], strict=True)))
    described = ", ".join(f"{name} at ({x:z.1f}, {y:z.1f})" for name, (x, y) in points.items())
    return Ask(
        """Two simulated variables are standardised, and every row is rebuilt from the first
        component alone.

        Which of the marked rows has the largest reconstruction error?""",
        right=Answer(
            f"Row {names['across']}",
            f"""Neither of its values is extreme, but together they go against the pattern. It lies
            furthest from the line of the cloud, with an error of {error["across"]:.1f}.""",
        ),
        wrong=[
            Answer(
                f"Row {names['far']}",
                """It is far from the centre, but in the direction of the component. It has a large
                score, which rebuilds it almost exactly.""",
            ),
            Answer(
                f"Row {names['extreme']}",
                f"""It has the most extreme single value, but the other value largely agrees. Only
                the distance across the cloud counts, and its error is {error["extreme"]:.1f}.""",
            ),
            Answer(
                f"Row {names['central']}",
                """Its score is near zero, but that does not mean that the component misses it. It
                is rebuilt as an average row, which is what it is.""",
            ),
        ],
        picture=Sketch(
            f"A thin cloud through the origin, with a slope of {slope}, and rows {described}.",
            lambda ax: draw_rows(ax, table[4:], points),
            inches=(3.6, 3.5),
        ),
    )


def draw_rows(ax: Axes, cloud: np.ndarray, points: dict[str, np.ndarray]) -> None:
    ax.scatter(cloud[:, 0], cloud[:, 1], s=7, color="0.72", linewidths=0)
    for name, (x, y) in points.items():
        ax.plot(x, y, "D", color="C0")
        ax.annotate(name, (x, y), (5, 3), textcoords="offset points", weight="bold")
    ax.set(xlim=(-4.4, 4.4), ylim=(-4.4, 4.4), xticks=range(-4, 5, 2), aspect="equal")
    ax.set(xlabel="First variable", ylabel="Second variable", yticks=range(-4, 5, 2))


@after("Missing values")
def impossible_correlations(rng: Generator) -> Ask:
    sets = {
        "impossible": rng.uniform(0.65, 0.85, 3) * signs(rng, [[1, 1, -1], [-1, -1, -1]]),
        "reversed": rng.uniform(0.65, 0.85, 3) * signs(rng, [[1, -1, -1]]),
        "weak": rng.uniform(0.15, 0.35, 3) * signs(rng, [[1, 1, -1], [-1, -1, -1]]),
        "unlinked": rng.permutation([*rng.uniform(0.5, 0.62, 2), 0]),
    }
    least = {kind: least_eigenvalue(*values.round(2)) for kind, values in sets.items()}
    require(least["impossible"] < -0.1 and min(least["reversed"], least["unlinked"]) > 0.05)
    names = {kind: f"Study {n}" for kind, n in zip(sets, rng.permutation(4) + 1, strict=True)}
    rows = {names[kind]: values for kind, values in sets.items()}
    return Ask(
        """Suppose that four studies each report the correlations among three variables. Three had
        complete tables. The other had many gaps, and used pairwise deletion.

        Which study's correlations could not have come from a complete table?""",
        table=pd.DataFrame(rows, index=["x with y", "y with z", "x with z"]).T.sort_index(),
        right=Answer(
            names["impossible"],
            f"""Two strong links leave the third little room, and here it runs strongly against
            them. The matrix has an eigenvalue of {least["impossible"]:.2f}, which would be a
            negative variance.""",
        ),
        wrong=[
            Answer(
                names["reversed"],
                """These signs agree with one another. Two variables rise together, and the third
                runs against both.""",
            ),
            Answer(
                names["weak"],
                f"""These signs pull against one another, but weak correlations leave room for
                that. The smallest eigenvalue is {least["weak"]:.2f}.""",
            ),
            Answer(
                names["unlinked"],
                """Two unrelated variables can both correlate moderately with a third. That
                happens whenever the third is partly their sum.""",
            ),
        ],
    )


def signs(rng: Generator, choices: list[list[int]]) -> np.ndarray:
    return rng.permutation(choices[rng.integers(len(choices))])


def least_eigenvalue(xy: float, yz: float, xz: float) -> float:
    return float(np.linalg.eigvalsh([[1, xy, xz], [xy, 1, yz], [xz, yz, 1]])[0])


@after("Missing values")
def gaps_that_follow_age() -> Ask:
    return Ask(
        """A clinic records every patient's age, but gives no treadmill test to anyone over 60, a
        third of its patients. Suppose that fitness falls with age along a straight line, with the
        same scatter at every age.

        Which method best estimates the correlation of age with fitness among all the patients?""",
        right=Answer(
            "EM, which treats the variables as jointly normal.",
            """The reason for each gap is recorded, in the column of ages. EM carries the line on
            to the older patients, and adds back the scatter about it.""",
        ),
        wrong=[
            Answer(
                "Pairwise deletion, which uses every pair that was measured.",
                """Every such pair belongs to a patient of 60 or under. Over that narrower range of
                ages, the correlation is weaker.""",
            ),
            Answer(
                "Filling by regression, which predicts each gap from age.",
                """The filled values lie exactly on the line, with none of the scatter that real
                patients have. That makes the correlation too strong.""",
            ),
            Answer(
                "Filling with the mean, which keeps every patient in.",
                """That gives the oldest patients the average fitness of the younger ones, which
                flattens the very trend that we want to measure.""",
            ),
        ],
    )


@after("Duplicates and constants")
def count_the_zeros(rng: Generator) -> Ask:
    measured = int(rng.integers(12, 17))
    copies, totals, logs = (int(count) for count in rng.integers(1, 4, size=3))
    too_few = [
        Answer(
            "0",
            """Noise keeps every eigenvalue above zero only if each column has noise of its own. A
            copy or a total repeats the noise of the columns that it was made from.""",
        ),
        Answer(
            f"{totals}",
            """That counts only the totals. A change of units vanishes when the columns are
            standardised, and leaves an exact copy.""",
        ),
        Answer(
            f"{copies}",
            """That counts only the copies. A total minus its parts is also zero in every row,
            although no two of those columns correlate perfectly.""",
        ),
    ]
    too_many = [
        Answer(
            f"{copies + totals + logs}",
            """A logarithm adds no information, but it is not a weighted sum of the columns. It
            gives its theme extra weight, with no zero to warn you.""",
        ),
        Answer(
            f"{2 * copies + totals}",
            """That counts both a copy and its original. Their difference has no variance, but
            their sum has plenty, so the pair gives one zero.""",
        ),
        Answer(
            f"{copies + 2 * totals}",
            """That counts a zero for each part of a total. The two parts still vary freely, so
            their three columns lose only one direction.""",
        ),
    ]
    below = rng.integers(4)  # so that the right number may come anywhere in order of size
    return Ask(
        f"""Suppose that a table has {measured} separate measurements of 500 farms. These columns
        are then computed from them and added. Nothing is rounded, and no measurement is used twice.

        How many eigenvalues of the new table's correlation matrix are zero?""",
        table=pd.DataFrame(
            {"Columns added": [copies, totals, logs]},
            index=[
                "A measurement in other units",
                "The total of two measurements",
                "The logarithm of a measurement",
            ],
        ),
        right=Answer(
            f"{copies + totals}",
            f"""Each column that is an exact weighted sum of others gives a direction with no
            variance. That is {copies} for other units, and {totals} for totals.""",
        ),
        wrong=too_few[3 - below :] + too_many[: 3 - below],
    )


@after("Scores for clustering")
def why_the_clusters_changed() -> Ask:
    return Ask(
        """An analyst clusters shoppers by k-means on three component scores, whose variances are 6,
        2 and 1. A colleague uses the standardised varimax scores of the same three components. Both
        try many starts, yet they get quite different clusters.

        What is the reason?""",
        right=Answer(
            "The colleague's scores give each of the three directions equal weight.",
            """With variances of 6, 2 and 1, the first direction decides most of each distance. At
            variance 1 each, the third counts as much, so different shoppers are close.""",
        ),
        wrong=[
            Answer(
                "Turning the axes has changed the distances between the shoppers.",
                """Turning the axes together moves no point relative to another. By itself it would
                leave k-means with exactly the same problem.""",
            ),
            Answer(
                "The colleague's scores have lost part of what the three held.",
                """The rotated scores span the same space, and rebuild the table just as well. Each
                set can be computed from the other.""",
            ),
            Answer(
                "Varimax has pulled the shoppers towards their natural groups.",
                """Varimax tidies the loadings of the variables. It never looks for groups among
                the rows, and there may be none.""",
            ),
        ],
    )


@after("Scores for prediction")
def scoring_the_test_rows() -> Ask:
    return Ask(
        """A hospital will predict readmission from five component scores. It has set some patients
        aside as test rows, to learn how well the model will do on future patients.

        How should it standardise the test rows, and compute their scores?""",
        right=Answer(
            "With the scaling and the weights from the training rows alone.",
            """That is how a future patient would be scored. The test rows have then taught the
            method nothing, and their scores mean what the model expects.""",
        ),
        wrong=[
            Answer(
                "With the scaling and the weights from the test rows alone.",
                """A new PCA has axes of its own, perhaps in another order or with other signs. The
                model would apply its coefficients to the wrong things.""",
            ),
            Answer(
                "With the scaling and the weights from all the rows together.",
                """PCA never sees the outcome, but this is still a leak. The components would fit
                the test rows better than they will fit future patients.""",
            ),
            Answer(
                "With the test rows' scaling, and the training rows' weights.",
                """Centring them on their own means hides any real difference from the training
                rows. Nor could one future patient be standardised in that way.""",
            ),
        ],
    )
