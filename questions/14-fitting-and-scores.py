import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Fitting the model")
def eigenvalues_of_the_reduced_matrix() -> Ask:
    return Ask(
        """Principal axis factoring puts estimated communalities on the diagonal of the correlation
        matrix of six tests. The eigenvalues of this reduced matrix are 2.61, 0.74, 0.06, 0.02,
        −0.03 and −0.05.

        What do they suggest?""",
        right=Answer(
            "Two factors, since the last four are close to zero",
            """If k factors account for the correlations, the reduced matrix has rank k. Its other
            eigenvalues are then zero, apart from sampling error on either side.""",
        ),
        wrong=[
            Answer(
                "One factor, since the last five are less than 1",
                """The cut-off of 1 belongs to a matrix with ones on its diagonal. Here the unique
                variance has been taken out, and what marks an empty direction is zero.""",
            ),
            Answer(
                "Four factors, since the first four are above zero",
                """Sampling error scatters the zero eigenvalues to both sides. The values 0.06 and
                0.02 are about as far above zero as the last two are below it.""",
            ),
            Answer(
                "A faulty fit, since the last two are below zero",
                """A full correlation matrix cannot have a negative eigenvalue, but a reduced one
                usually does. It is a negative uniqueness that would signal trouble.""",
            ),
        ],
    )


@after("Does the model fit?")
def the_same_misfit_in_a_larger_sample(rng: Generator) -> Ask:
    df = int(rng.choice([12, 19, 26, 34]))
    excess = int(rng.integers(3, 13)) * 4
    before, later = rng.choice([200, 400, 800], 2, replace=False)
    times = later / before
    chi = df + excess
    expected = df + times * excess
    require(np.diff(np.sort([expected, chi, times * chi, chi / times])).min() > 5)
    return Ask(
        f"""Suppose that a factor model with {df} degrees of freedom is not quite right in the
        population. In samples of {before} people, its chi-square averages {chi}.

        About what will it average in samples of {later}?""",
        right=Answer(
            f"{expected:.0f}",
            f"""Chance contributes {df} at any size. The excess of {excess} comes from the misfit,
            and is in proportion to the sample, so it becomes {times * excess:.0f}. The RMSEA
            divides that excess by the size, and so stays about the same.""",
        ),
        wrong=[
            Answer(
                f"{chi}",
                """The model is exactly as wrong as before, but the chi-square measures the
                evidence of misfit, and not its size. More people give more evidence.""",
            ),
            Answer(
                f"{times * chi:.0f}",
                f"""That scales the whole statistic with the sample. Even a true model averages
                {df} at any size, and that part does not change.""",
            ),
            Answer(
                f"{chi / times:.0f}",
                """That supposes that more people make a model fit better. They shrink the chance
                part of the residuals, which makes a real flaw easier to detect.""",
            ),
        ],
    )


@after("Does the model fit?")
def a_row_of_indices() -> Ask:
    return Ask(
        """Suppose that two factors are fitted to ten tests and 401 people, by maximum likelihood.
        The chi-square is 52 on 26 degrees of freedom (p = 0.002). The RMSEA is 0.05, the CFI is
        0.97 and the RMSR is 0.03.

        Which sentence in the write-up misreads these results?""",
        right=Answer(
            "The two factors account for about 97% of the variance of the tests.",
            """The CFI is the share of the baseline's excess misfit that the model removes. Factors
            can reproduce the correlations perfectly while most of each test is unique.""",
        ),
        wrong=[
            Answer(
                "The hypothesis that two factors are exactly right is rejected.",
                """That is sound. The model itself is on trial in this test, so a small p-value
                counts against it, even when the other indices are good.""",
            ),
            Answer(
                "The model misses a typical correlation by about 0.03.",
                """That is sound. The RMSR is the root mean square of the differences between the
                observed correlations and the implied ones.""",
            ),
            Answer(
                "The misfit for each degree of freedom is small, by convention.",
                """That is sound, for an RMSEA of 0.05 is on the border of a close fit. A misfit
                can be small and still be too large to put down to chance.""",
            ),
        ],
    )


@after("Heywood cases")
def which_three_go_below_zero(rng: Generator) -> Ask:
    # Each study's correlations fall from a to c. Its largest squared loading is ab/c.
    b, a = np.sort(rng.integers(25, 91, (2, 4)) / 100, axis=0)
    c = (a * b / rng.uniform([1.12, 0.75, 0.75, 0.75], [1.3, 0.93, 0.93, 0.93])).round(2)
    largest = a * b / c
    require((c <= b).all() and largest[0] > 1.1 and largest[1:].max() < 0.95)
    require(1 + 2 * a[0] * b[0] * c[0] > a[0] ** 2 + b[0] ** 2 + c[0] ** 2 + 0.03)  # so R can exist
    names = [f"Study {letter}" for letter in rng.permutation(list("WXYZ"))]
    tables = rng.permuted(np.column_stack([a, b, c]), axis=1)
    worked = [f"{a[i]:.2f} × {b[i]:.2f} / {c[i]:.2f} = {largest[i]:.2f}" for i in range(4)]
    require(len(set(worked)) == 4)

    def why_not(study: int) -> str:
        if study == a.argmax():
            point = "A high correlation makes a uniqueness small, but need not make it negative."
        elif study == c.argmin():
            point = "A low correlation is trouble only if it is below the product of the other two."
        else:
            point = "One factor allows unequal correlations, since each test has its own loading."
        return f"{point} The largest squared loading is {worked[study]}, which is below 1."

    return Ask(
        """Suppose that one factor is fitted to three tests, in each of four studies. The table
        gives the correlations between the tests.

        Which study gives a Heywood case?""",
        right=Answer(
            names[0],
            f"""A test's squared loading is the product of its two correlations, divided by the
            third. Here one is {worked[0]}, which leaves a uniqueness below zero.""",
        ),
        wrong=[Answer(names[study], why_not(study)) for study in (1, 2, 3)],
        table=pd.DataFrame(tables, names, ["r₁₂", "r₁₃", "r₂₃"]).sort_index(),
    )


@after("Heywood cases")
def a_factor_of_one_test() -> Ask:
    loadings = np.array(
        [
            [0.78, 0.12, 0.05],
            [0.72, 0.15, 0.08],
            [0.66, 0.10, 0.11],
            [0.14, 0.75, 0.09],
            [0.11, 0.70, 0.12],
            [0.09, 0.64, 0.10],
            [0.13, 0.40, 0.9045],
        ]
    )
    table = pd.DataFrame(loadings, [f"Test {name}" for name in "ABCDEFG"], ["F1", "F2", "F3"])
    table["uniqueness"] = [f"{value:.3f}" for value in 1 - (loadings**2).sum(axis=1)]
    return Ask(
        """Suppose that three factors, fitted to seven tests and 2,000 people, give these varimax
        loadings. The program allows no uniqueness below 0.005.

        What is the best next step?""",
        right=Answer(
            "Fit two factors, and check the residuals.",
            """The third factor is little more than test G, so it is not common to anything. A
            Heywood case on such a factor is the usual sign that there are too many.""",
        ),
        wrong=[
            Answer(
                "Fit four factors, and compare the chi-squares.",
                """There is already a factor with only one test to support it. Another would add
                unknowns, and leave seven tests with more of them than equations.""",
            ),
            Answer(
                "Rotate obliquely, and look at the uniquenesses.",
                """No rotation changes a uniqueness. Test G would be on the floor whichever way
                the axes were turned.""",
            ),
            Answer(
                "Report test G as an almost perfect measure.",
                """The 0.005 is where the program stopped, and is not an estimate. Taken
                literally, it says that the test has no error and nothing specific to it.""",
            ),
        ],
        table=table,
    )


@after("Factor scores are estimates")
def two_kinds_of_score(rng: Generator) -> Ask:
    loadings = rng.integers(45, 61, 3) / 100
    uniquenesses = 1 - loadings**2
    factor = rng.standard_normal(300)
    tests = np.outer(factor, loadings) + rng.standard_normal((300, 3)) * np.sqrt(uniquenesses)
    weighted = loadings / uniquenesses
    implied = np.outer(loadings, loadings) + np.diag(uniquenesses)
    scores = {
        "regression": tests @ np.linalg.solve(implied, loadings),
        "Bartlett": tests @ weighted / (loadings @ weighted),
    }
    slope = {kind: np.polyfit(factor, values, 1)[0] for kind, values in scores.items()}
    require(abs(slope["Bartlett"] - 1) < 0.06)
    shown = [str(kind) for kind in rng.permutation(list(scores))]
    plot = dict(zip(shown, "12", strict=True))
    aims = {
        "regression": "the scores with the smallest mean squared error",
        "Bartlett": "scores that are right on average at every true value",
    }
    looks = {
        "regression": "are pulled towards zero, which lessens their errors but makes them biased",
        "Bartlett": "follow the diagonal, so they are unbiased, but their errors are larger",
    }
    wanted, other = (str(kind) for kind in rng.permutation(list(scores)))
    trends = " ".join(
        f"In plot {plot[kind]} the trend has a slope of {slope[kind]:.2f}." for kind in shown
    )
    return Ask(
        f"""The plots show regression scores and Bartlett scores, in some order, against the true
        factor of 300 simulated people. The solid line is the trend, and perfect scores would lie
        on the dashed one.

        You want {aims[wanted]}. Which should you take?""",
        right=Answer(
            f"The {wanted} scores, in plot {plot[wanted]}",
            f"The {wanted} scores {looks[wanted]}. The {other} scores {looks[other]}.",
        ),
        wrong=[
            Answer(
                f"The {wanted} scores, in plot {plot[other]}",
                f"""That method serves the aim, but this plot has a slope of {slope[other]:.2f}.
                Regression scores have a slope below 1, and Bartlett's a slope of about 1.""",
            ),
            Answer(
                f"The {other} scores, in plot {plot[other]}",
                f"That names the plot correctly, but these scores {looks[other]}.",
            ),
            Answer(
                f"The {other} scores, in plot {plot[wanted]}",
                f"That plot serves the aim, but it shows the other method. The {other} scores "
                f"{looks[other]}.",
            ),
        ],
        picture=Sketch(
            f"Two scatter plots of scores against the true factor, with a diagonal. {trends}",
            lambda *panels: draw_scores(panels, factor, [scores[kind] for kind in shown]),
            panels=(1, 2),
        ),
    )


def draw_scores(panels: tuple[Axes, ...], factor: np.ndarray, scores: list[np.ndarray]) -> None:
    for ax, name, values in zip(panels, ["Plot 1", "Plot 2"], scores, strict=True):
        slope, intercept = np.polyfit(factor, values, 1)
        ax.scatter(factor, values, s=6, linewidths=0, alpha=0.6)
        ax.axline((0, intercept), slope=slope, color="C1")
        ax.axline((0, 0), slope=1, color="black", linestyle="--", linewidth=0.9)
        ax.set(title=name, xlabel="True factor", ylabel="Score", xlim=(-4.5, 4.5), ylim=(-4.5, 4.5))
        ax.set(xticks=[-3, 0, 3], yticks=[-3, 0, 3], aspect="equal")
        ax.label_outer()


@after("Factor scores are estimates")
def raising_the_determinacy() -> Ask:
    return Ask(
        """An employer ranks applicants by their regression scores on one factor, from four tests.
        The model fits well in 1,000 people, but the scores correlate only 0.78 with the factor.

        What would raise that correlation most?""",
        right=Answer(
            "Adding four more tests whose loadings are similar",
            """Each applicant's score is uncertain because of that applicant's unique parts. More
            tests let those average out, and would bring the determinacy to about 0.87.""",
        ),
        wrong=[
            Answer(
                "Fitting the model to ten times as many people",
                """That makes the loadings more exact. But even with the loadings known, each
                person still brings only four results, with four unique parts in them.""",
            ),
            Answer(
                "Changing to Bartlett's unbiased scores",
                """With one factor, Bartlett's scores are the regression scores stretched. The
                applicants stay in the same order, and the correlation is unchanged.""",
            ),
            Answer(
                "Rescaling the scores to have a variance of 1",
                """The scores would then have the factor's spread, but no more information about
                it. Rescaling changes no correlation.""",
            ),
        ],
    )
