import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

import pcafa
from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("The data")
def every_combination() -> Ask:
    return Ask(
        """A bakery tries four oven temperatures, three baking times, three amounts of yeast and
        two amounts of salt. It bakes one loaf at each of the 72 combinations, and runs a PCA of
        the four standardised columns of settings.

        What are the eigenvalues?""",
        right=Answer(
            "1, 1, 1 and 1",
            """Each value of one setting meets each value of another equally often, so every
            correlation is exactly 0. Nothing is repeated, and there is nothing to reduce.""",
        ),
        wrong=[
            Answer(
                "4, 0, 0 and 0",
                """That would mean that the four settings rose and fell as one. A grid is very
                regular, but knowing one setting in it tells you nothing about another.""",
            ),
            Answer(
                "0, 0, 0 and 0",
                """It is the correlations that are 0. The eigenvalues share out the variance, and
                four standardised columns have a total of 4.""",
            ),
            Answer(
                "1.33, 1, 1 and 0.67",
                """That shares the variance by the number of values that each setting takes. Once
                standardised, every column has a variance of 1, however many values it has.""",
            ),
        ],
    )


@after("The data")
def a_very_low_kmo() -> Ask:
    return Ask(
        """A table has six columns from the accounts of 5,000 shops. No two columns correlate by
        more than 0.6, and the KMO measure is 0.15.

        What is the likeliest cause of so low a value?""",
        right=Answer(
            "One column is very nearly a sum of several of the others.",
            """A KMO far below one half means that the partial correlations are much larger than
            the plain ones. An equation does that: hold the total fixed, and its parts must move
            against each other.""",
        ),
        wrong=[
            Answer(
                "The six columns are nearly unrelated noise.",
                """In a long table of noise the partial and plain correlations are about equally
                small, so the KMO is near one half, and not near 0.""",
            ),
            Answer(
                "One hidden cause runs through all six of the columns.",
                """Then holding the other columns fixed would remove most of each correlation.
                Small partial correlations make the KMO high.""",
            ),
            Answer(
                "The columns have very different standard deviations.",
                """The KMO is computed from correlations, which do not depend on the units or the
                spread of the columns.""",
            ),
        ],
    )


@after("Four rules, no agreement")
def whose_count_will_change(rng: Generator) -> Ask:
    spectra = np.sort(4 * rng.dirichlet([1.5] * 4, 3000))[:, ::-1].round(2)
    spectra[:, 0] = 4 - spectra[:, 1:].sum(axis=1)
    from_one = np.abs(spectra - 1).min(axis=1)
    from_80 = np.abs(spectra.cumsum(axis=1) - 3.2).min(axis=1)
    is_safe = (from_one > 0.2) & (from_80 > 0.2)
    kinds = [
        (from_one < 0.025) & (from_80 > 0.2),
        (from_80 < 0.025) & (from_one > 0.2),
        is_safe & (np.abs(spectra[:, 0] - spectra[:, 1] - 0.04) < 0.035),
        is_safe & (spectra[:, 3] < 0.035),
    ]
    require(all(kind.any() for kind in kinds))
    eigenvalues = spectra[[kind.argmax() for kind in kinds]]
    require(eigenvalues.min() > 0 and len(np.unique(eigenvalues, axis=0)) == 4)
    reasons = [
        """One eigenvalue is so near 1 that a few cases can carry it across, which changes Kaiser's
        count. But no running total is near 3.2, which is 80% of the variance.""",
        """A running total is so near 3.2, or 80% of the variance, that a few cases can carry it
        across, which changes the 80% rule's count. But no eigenvalue is near Kaiser's 1.""",
        """Two nearly equal eigenvalues make the directions of their components unsteady, but not
        the count. No eigenvalue is near 1, and no running total is near 80%.""",
        """An eigenvalue near 0 looks alarming, but that component is dropped in any case. A count
        changes only when something crosses the rule's cut-off.""",
    ]
    names = [f"Study {letter}" for letter in rng.permutation(list("WXYZ"))]
    answers = [Answer(name, why) for name, why in zip(names, reasons, strict=True)]
    asked = rng.integers(2)
    rule = ["Kaiser's rule", "the rule of explaining 80% of the variance"][asked]
    return Ask(
        f"""Suppose that four studies each measure four variables on 200 cases, and find these
        eigenvalues of their correlation matrices. Each study chooses its number of components by
        {rule}. Each then loses ten cases at random, and chooses again.

        In which study is the number most likely to change?""",
        right=answers.pop(asked),
        wrong=answers,
        table=pd.DataFrame(eigenvalues, names, ["λ₁", "λ₂", "λ₃", "λ₄"]).sort_index(),
    )


@after("Why five, and not seven?")
def the_equation_in_the_last(rng: Generator) -> Ask:
    equations = {
        "x ≈ y + z": np.array([1, -1, -1]),
        "y ≈ x + z": np.array([-1, 1, -1]),
        "z ≈ x + y": np.array([-1, -1, 1]),
        "x + y + z ≈ 100": np.array([1, 1, 1]),
    }
    needs = ["x's sign to differ from those of y and z", "y's sign to differ from those of x and z"]
    needs += ["z's sign to differ from those of x and y", "all three to have the same sign"]
    true = str(rng.choice(list(equations)))
    rows = rng.standard_normal((200, 4)) * rng.uniform(0.7, 1.4, 4)
    # The spread along the equation's own direction is all but removed.
    across = np.append(equations[true], 0) / np.sqrt(3)
    rows -= 0.93 * np.outer(rows @ across, across)
    fit = pcafa.pca(rows)
    weights = rng.choice([-1, 1]) * fit.eigenvectors["PC4"].to_numpy()
    return Ask(
        f"""Four simulated columns are in the same unit. The last component of their
        correlation matrix has an eigenvalue of {fit.eigenvalues[4]:.3f}, and these weights.

        Which equation could the rows nearly obey?""",
        right=Answer(
            true,
            """A component with almost no variance is a weighted sum that is nearly constant. Move
            this equation's columns to one side, and their signs match the weights, or are all
            reversed. Standardising changes the sizes of the weights, but not their signs.""",
        ),
        wrong=[
            Answer(
                equation,
                f"""Move the columns to one side, and you have a sum that hardly varies. For the
                last component to be that sum, the weights would need {need}.""",
            )
            for equation, need in zip(equations, needs, strict=True)
            if equation != true
        ],
        table=pd.DataFrame([weights], ["weight"], list("xyzw")),
    )


@after("Where this can mislead")
def a_curve_rebuilt() -> Ask:
    rng = np.random.default_rng(0)
    dose = np.repeat(np.arange(0, 101, 10), 5)
    harvest = 2 + 6 * (1 - np.exp(-dose / 25)) + rng.normal(0, 0.2, len(dose))
    held = pcafa.pca(np.column_stack([dose, harvest]), 1).communalities.min()
    return Ask(
        f"""In a simulated trial, the harvest rises with the dose of fertiliser and then levels
        off. One principal component holds {held:.0%} of the variance of each standardised
        column. Both columns are rebuilt from it, and plotted again.

        Where do the rebuilt points lie?""",
        right=Answer(
            "On a rising straight line, with no scatter",
            """Both rebuilt columns are straight-line functions of the same score. However high
            the communalities, the levelling off has gone with the second component.""",
        ),
        wrong=[
            Answer(
                "On the same curve, with the scatter smoothed away",
                """That takes the dropped component for noise. Here it is mostly the bend, which
                is small in variance but is the finding of the trial.""",
            ),
            Answer(
                "On a slightly flatter curve, with most of the scatter",
                f"""Keeping {held:.0%} of the variance is not keeping {held:.0%} of every feature.
                One component is one straight direction, and can hold no bend.""",
            ),
            Answer(
                "Around a rising straight line, with the same scatter",
                """Scatter about a line needs a second direction. With one component, each point
                has only one number to say where it is.""",
            ),
        ],
        picture=Sketch(
            "Harvest against dose for 55 plots. It climbs steeply from 2 tonnes at no dose to 7 "
            "at a dose of 50, and then levels off near 8. The scatter at each dose is small.",
            lambda ax: draw_trial(ax, dose, harvest),
        ),
    )


def draw_trial(ax: Axes, dose: np.ndarray, harvest: np.ndarray) -> None:
    ax.scatter(dose, harvest, s=14)
    ax.set(xlabel="Dose (kg per hectare)", ylabel="Harvest (tonnes per hectare)")


@after("Where this can mislead")
def settings_and_an_outcome() -> Ask:
    return Ask(
        """Engineers test twelve designs of tyre, each at the same ten speeds. They record four
        measures of the design, the speed and the braking distance. Speed accounts for 98% of the
        variance of the distance. They want to know which features of a design shorten it.

        Which analysis answers that?""",
        right=Answer(
            "A regression of distance on the design's four measures and on speed",
            """One column is the outcome, and the others are settings. Allowing for speed
            uncovers the 2% in which the tyres can differ, which PCA has no reason to favour.""",
        ),
        wrong=[
            Answer(
                "A PCA of all six columns, keeping enough to hold 95% of distance",
                """The effects of design lie within 2% of that variance. A communality of 95%
                could be reached with every one of them lost.""",
            ),
            Answer(
                "A PCA of all six columns, ranking the features by their first loadings",
                """The first component follows whichever columns repeat one another most. PCA
                does not know that distance is the column to be explained.""",
            ),
            Answer(
                "A regression of distance on the design's first component and on speed",
                """That component is the way in which the designs differ most. It was found
                without looking at distance, and may miss the feature that shortens it.""",
            ),
        ],
    )
