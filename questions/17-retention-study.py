import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

import pcafa
from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("The contestants")
def the_most_deceptive_noise(rng: Generator) -> Ask:
    names = rng.permutation(["P", "Q", "R"]).tolist()
    crowded = rng.choice([40, 60, 100, 200, 300])
    rows = np.array([crowded, *10 * rng.integers([7, 150], [13, 300])])
    variables = np.array([crowded // 2, 5, 5 * rng.integers(6, 19)])
    ratios = variables / rows
    require(ratios[0] > 4 * ratios[1:].max())
    largest = (1 + np.sqrt(ratios)) ** 2
    return Ask(
        """Suppose that three tables are filled with independent random numbers, so that there are
        no factors in any of them.

        Which will have the largest first eigenvalue in its correlation matrix?""",
        right=Answer(
            f"Table {names[0]}",
            f"""With n rows and p variables, noise reaches about (1 + √(p/n))². This table has the
            most variables for each row, and its first eigenvalue will be a little under
            {largest[0]:.1f}.""",
        ),
        wrong=[
            Answer(
                f"Table {names[1]}",
                """It has few rows, and so its correlations are noisy. But a component has only five
                variables to combine. What counts is the ratio of variables to rows.""",
            ),
            Answer(
                f"Table {names[2]}",
                """It has many variables, but so many rows that its chance correlations are
                tiny. What counts is the ratio of variables to rows.""",
            ),
            Answer(
                "All will be about 1",
                """That is so in an endless sample, and is what Kaiser's rule assumes. In a real one
                the first component gathers up the chance correlations.""",
            ),
        ],
        table=pd.DataFrame(
            {"Rows": rows, "Variables": variables}, index=pd.Index(names, name="Table")
        ).sort_index(),
    )


@after("The contestants")
def why_the_partials_rise() -> Ask:
    return Ask(
        """Velicer's MAP removes principal components one at a time, and averages the squared
        correlations among what is left. For one table, removing 0, 1, 2, 3 and 4 components gives
        0.12, 0.07, 0.02, 0.04 and 0.06.

        Why does the average rise again after two?""",
        right=Answer(
            "Removing a component leaves its variables negatively correlated.",
            """Take their average from two variables, and the leftovers correlate -1. Once the
            shared variance is gone, a removal creates more correlation in this way than it takes
            out.""",
        ),
        wrong=[
            Answer(
                "Later components fit sampling error, which an endless sample would lack.",
                """MAP makes no comparison with chance. Its average falls and rises in the same way
                on a population's exact correlations.""",
            ),
            Answer(
                "Removing two components uncovers further factors that they had hidden.",
                """If the third component were another factor of many variables, removing it would
                take correlation away, and the average would fall again.""",
            ),
            Answer(
                "Later components are small, so they leave more of the variance behind.",
                """Every removal leaves less variance than before. But MAP turns the leftovers into
                correlations, and small leftovers can correlate strongly.""",
            ),
        ],
    )


@after("The design")
def the_error_of_a_rate(rng: Generator) -> Ask:
    trials, rows = rng.choice([25, 100, 400, 1600], size=2, replace=False)
    require(rows > 25)
    rate = rng.choice([0.2, 0.36, 0.64, 0.8])
    spread = np.sqrt(rate * (1 - rate))
    mistakes = [
        Answer(
            points(spread / np.sqrt(rows)),
            """That divides by the rows in a table. They affect how often the rule succeeds, but
            each table still gives just one success or failure.""",
        ),
        Answer(
            points(spread / np.sqrt(rows * trials)),
            """That counts every row of every table as a trial. The rule gives one verdict for a
            whole table.""",
        ),
        Answer(
            points(spread),
            """That is the standard deviation of one trial, scored 1 or 0. A rate is the mean of
            many trials, and varies far less.""",
        ),
        Answer(
            points(0),
            """The truth is known, so each verdict is marked without error. But other random tables
            would still give another rate.""",
        ),
    ]
    return Ask(
        f"""A simulation draws {trials:,} tables from one population, each with {rows:,} rows. A
        rule finds the true number of factors in {rate:.0%} of them.

        What is the Monte Carlo error of that rate (its standard error), in percentage points?""",
        right=Answer(
            points(spread / np.sqrt(trials)),
            f"""Each table is one trial, so the error is √({rate} × {1 - rate:.2g} / {trials:,}),
            times 100. Another run could easily give a rate that is two such errors away.""",
        ),
        wrong=[mistakes[0], *(mistakes[i] for i in rng.permutation([1, 2, 3])[:2])],
    )


def points(share: float) -> str:
    return f"{100 * share:.2f}"


@after("First goal: find the true number")
def below_the_bar(rng: Generator) -> Ask:
    k = int(rng.integers(2, 5))
    pattern = 0.8 * np.repeat(np.eye(k), 12 // k, axis=0)
    link = 1 - k / 12  # puts the population's second eigenvalue at 1
    population = pattern @ (link + (1 - link) * np.eye(k)) @ pattern.T
    np.fill_diagonal(population, 1)
    rows = rng.multivariate_normal(np.zeros(12), population, size=300, method="cholesky")
    choice = pcafa.parallel_analysis(rows, draws=40, rng=rng, progress=False)
    values, bars = choice.table[["eigenvalue", "cut_off"]].to_numpy().T
    require(values[1] < bars[1] - 0.1 and values[k - 1] > values[k] + 0.4)
    return Ask(
        """Twelve simulated variables are divided equally among one or more factors. Each loads 0.8
        on its own factor, and on no other. The plot shows the first eigenvalues from 300 rows, and
        the cut-offs of parallel analysis.

        What was behind the data?""",
        right=Answer(
            f"{k} strongly correlated factors",
            f"""What the factors share goes into the first component, and the others get only what
            tells them apart. That is too little to beat noise, but {k} eigenvalues still stand
            clear of the level run that follows.""",
        ),
        wrong=[
            Answer(
                "1 factor, common to all twelve",
                f"""That is the verdict of parallel analysis. But one factor with equal loadings
                would leave the other eigenvalues in a smooth run, with no step after number
                {k}.""",
            ),
            Answer(
                f"{k if rng.random() < 0.5 else other_count(k)} uncorrelated factors",
                """Uncorrelated factors of equal size would have about equal eigenvalues, all far
                above the cut-offs. Here the first dwarfs the rest.""",
            ),
            Answer(
                f"{other_count(k)} strongly correlated factors",
                """Each factor lifts one eigenvalue above the level run at the end. Count all the
                points before the last step down, the first included, and no others.""",
            ),
        ],
        picture=Sketch(
            f"The first eight eigenvalues are {', '.join(f'{v:.2f}' for v in values[:8])}. "
            f"The cut-offs fall from {bars[0]:.2f} to {bars[7]:.2f}, and the second is "
            f"{bars[1]:.2f}.",
            lambda ax: draw_scree(ax, values[:8], bars[:8]),
            inches=(4.8, 3.4),
        ),
    )


def other_count(k: int) -> int:
    """A neighbour of k that also divides twelve variables evenly."""
    return 4 if k == 3 else 3


def draw_scree(ax: Axes, values: np.ndarray, bars: np.ndarray) -> None:
    numbers = np.arange(1, len(values) + 1)
    ax.plot(numbers, values, "o-", label="the data")
    ax.plot(numbers, bars, "--", label="the cut-offs from noise")
    ax.set(xlabel="Component", ylabel="Eigenvalue", ylim=(0, None), xticks=numbers)
    ax.legend()


@after("First goal: find the true number")
def a_hundred_times_the_people() -> Ask:
    return Ask(
        """A questionnaire measures three traits. It also has a few pairs of items in similar words,
        whose correlations are 0.2 higher than their trait explains. With 200 people, parallel
        analysis of factors, which puts communalities on the diagonal, keeps three.

        What will it probably keep with 20,000 people?""",
        right=Answer(
            "More than three, since the pairs beat the noise",
            """The bar sinks towards zero as rows are added, and each pair is a real, minor factor.
            The rule asks what is more than chance, and not what is large enough to matter.""",
        ),
        wrong=[
            Answer(
                "Three, since the pairs have too few items to count",
                """The rule looks at eigenvalues, and never counts items. Each pair adds a small
                eigenvalue in the population, which 200 people were too few to detect.""",
            ),
            Answer(
                "Three, since the rule already allows for sample size",
                """It allows for sample size by lowering its bar as the sample grows. Ever smaller
                sources of correlation can then pass.""",
            ),
            Answer(
                "More than three, since noise has larger eigenvalues",
                """More rows make chance correlations smaller, so the eigenvalues of noise shrink.
                What a large sample adds to the count is real.""",
            ),
        ],
    )


@after("A design that the consensus was not tuned on")
def the_next_test_of_a_rule() -> Ask:
    return Ask(
        """An analyst tunes the one constant of a new retention rule on 50,000 simulated tables, all
        with clean, uncorrelated factors. It is right on 97% of them.

        Which further study would say most about whether it finds the true number in other people's
        data?""",
        right=Answer(
            "Simulate tables with correlated factors, and with minor ones too.",
            """A rate of success belongs to a design as much as to a rule. The test that can still
            surprise us has a known truth, and features for which the rule was not tuned.""",
        ),
        wrong=[
            Answer(
                "Simulate the same design again, with a fresh random seed.",
                """Fresh tables guard against luck, but one constant cannot fit the luck of 50,000
                tables. It can fit their design, which a new seed leaves as it was.""",
            ),
            Answer(
                "Give the same tables to its rivals, and rank all the rules.",
                """The new rule was tuned on these tables and its rivals were not. And a ranking on
                one design can be overturned by the next.""",
            ),
            Answer(
                "Count how often it agrees with Kaiser's rule on real tables.",
                """Real tables come with no true answer, and Kaiser's rule is no substitute for one.
                Two rules can agree by making the same mistake.""",
            ),
        ],
    )


@after("Both goals together")
def the_sensor_left_out() -> Ask:
    return Ask(
        """An engineer wants to store a few scores in place of 13 sensors, and to rebuild every
        sensor roughly from them. Parallel analysis keeps three components. They hold over 70% of
        the variance of each of twelve sensors, but 2% of the last, which correlates with nothing.

        What should the engineer do?""",
        right=Answer(
            "Keep further components, until that sensor is held as well.",
            """Parallel analysis counts what the sensors share, and may well be right. The engineer
            has another goal, and a sensor that shares nothing needs a component to itself.""",
        ),
        wrong=[
            Answer(
                "Rotate the components, so that one covers that sensor.",
                """Rotation shares out the same variance among other axes. It leaves every
                communality as it was, including the 2%.""",
            ),
            Answer(
                "Collect more rows, so that the components take it in.",
                """More rows would estimate the same three components more exactly. The sensor would
                still be unrelated to them.""",
            ),
            Answer(
                "Leave that sensor out, as it has been shown to be noise.",
                """It has been shown to be unrelated to the others. It may be measuring something
                important that they miss, and the aim was to rebuild every sensor.""",
            ),
        ],
    )
