import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("The data")
def every_row_twice() -> Ask:
    return Ask(
        """By a slip in joining two files, every row of a table of 300 districts appears twice. An
        analyst runs the usual checks and a PCA of the correlations, without noticing.

        Which result is about twice what it should be?""",
        right=Answer(
            "Bartlett's test statistic",
            """The correlations are unchanged, but the test multiplies by about the number of
            rows. It believes that it has twice the evidence.""",
        ),
        wrong=[
            Answer(
                "The first eigenvalue",
                """The sums of squares double, but so does the number by which they are divided.
                The correlations are the same, and so are their eigenvalues.""",
            ),
            Answer(
                "The KMO measure of adequacy",
                """It is called a measure of sampling adequacy, but it takes no account of the
                size of the sample. It uses only the correlations, which are unchanged.""",
            ),
            Answer(
                "The smallest communality",
                """A repeated column would alter the communalities. Repeating all the rows leaves
                the cloud of points the same shape, and every share as it was.""",
            ),
        ],
    )


@after("What the weakest variable says")
def the_one_not_reported(rng: Generator) -> Ask:
    p = int(rng.integers(6, 11))
    others = int(rng.integers(78, 97))
    explained = others - round((others - int(rng.integers(4, 50))) / p)
    last = p * explained - (p - 1) * others
    slips = {
        explained: f"""That is the average, and not what each variable keeps. With the others at
            {others}%, the last has to pull the average down by itself.""",
        2 * explained - others: f"""That gives nitrate as much weight in the average as the other
            {p - 1} together. It is one variable in {p}, so it has to fall much further.""",
        100 - explained: """That is the share of the total variance that was dropped. It is the
            average loss, and not what any one variable keeps.""",
        100 - last: """That is the share of nitrate's variance that is lost. A communality is the
            share that is kept.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(last > 2 and len(shown) == 3 and np.diff(np.sort([last, *shown])).min() > 4)
    return Ask(
        f"""Suppose that three components explain {explained}% of the variance of {p} standardised
        measures of a river. A report lists the communalities of {p - 1} of them, which average
        {others}%. It does not mention the last, the level of nitrate.

        What is the communality of nitrate?""",
        right=Answer(
            f"{last}%",
            f"""The share explained is the average of all {p} communalities, so the last is {p} ×
            {explained} − {p - 1} × {others}. A small dip in the average hides a large loss.""",
        ),
        wrong=[Answer(f"{value}%", slips[value]) for value in shown],
    )


@after("What the loss looks like")
def a_variable_rebuilt() -> Ask:
    kept, dropped, noise = np.random.default_rng(0).standard_normal((3, 150))
    true = 0.5 * kept + 0.75**0.5 * dropped
    rebuilt = {"1": true + 0.87 * noise, "2": noise, "3": 0.5 * kept, "4": true - 1.5}
    return Ask(
        """The components kept from a simulated table hold 25% of the variance of one standardised
        variable. We rebuild that variable from them, and plot its rebuilt values against its
        true ones. A perfect copy would lie on the dashed line.

        Which plot do we get?""",
        right=Answer(
            "Plot 3",
            """The rebuilt values have only a quarter of the variance, so they huddle near the
            mean. High values are rebuilt too low, and low ones too high.""",
        ),
        wrong=[
            Answer(
                "Plot 1",
                """Here noise has been added to the true values, which spreads them out further.
                Dropping components takes variance away.""",
            ),
            Answer(
                "Plot 2",
                """These values have the full variance, and no relation to the truth. Components
                that held nothing of a variable would give every row the mean.""",
            ),
            Answer(
                "Plot 4",
                """Here every value is too low by the same amount, and all the differences between
                rows survive. Rebuilding keeps the mean, and it is differences that it loses.""",
            ),
        ],
        picture=Sketch(
            "Four scatter plots of rebuilt against true values. Plot 1 is a wide band along the "
            "diagonal. Plot 2 is a round cloud. Plot 3 is a flat band that rises only gently. "
            "Plot 4 is a thin line below the diagonal and parallel to it.",
            lambda *panels: draw_rebuilt(panels, true, rebuilt),
            inches=(4.4, 3.8),
            panels=(2, 2),
        ),
    )


def draw_rebuilt(
    panels: tuple[Axes, ...], true: np.ndarray, rebuilt: dict[str, np.ndarray]
) -> None:
    for ax, (name, values) in zip(panels, rebuilt.items(), strict=True):
        ax.scatter(true, values, s=6, linewidths=0)
        ax.axline((0, 0), slope=1, color="black", linestyle="--", linewidth=0.9)
        ax.set(title=f"Plot {name}", xlabel="True", ylabel="Rebuilt", xlim=(-4, 4), ylim=(-4, 4))
        ax.set(xticks=[-3, 0, 3], yticks=[-3, 0, 3])
        ax.label_outer()


@after("What the loss looks like")
def error_in_minutes(rng: Generator) -> Ask:
    spread = int(rng.integers(12, 31))
    held = rng.integers(3, 19) / 20
    error = spread * np.sqrt(1 - held)
    slips = {
        spread * (1 - held): f"""That takes {1 - held:.0%} of the standard deviation. A communality
            divides up the variance, which is in squared minutes.""",
        spread * held**0.5: """That is the standard deviation of the rebuilt journeys: the part that
            was kept, and not the part that was lost.""",
        spread * (1 - held**0.5): f"""That subtracts the rebuilt journeys' standard deviation from
            {spread}. The variances of the two parts add up, and their standard deviations do
            not.""",
        spread * np.sqrt(1 - held**2): f"""That squares {held:.2f}, as if it were a correlation. A
            communality is written h² because it is a square already.""",
        spread: """That is the error of guessing the mean for every journey. The components hold
            some of the variance, so they do better.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(np.diff(np.sort([error, *shown])).min() > 0.8)
    return Ask(
        f"""Suppose that journeys to work have a standard deviation of {spread} minutes in a
        survey. The components that are kept give this variable a communality of {held:.2f}, and
        each journey is rebuilt from them.

        What is the standard deviation of the errors?""",
        right=Answer(
            f"{error:.1f} minutes",
            f"""The errors have the share {1 - held:.2f} of the variance, so their standard
            deviation is {spread} × √{1 - held:.2f}.""",
        ),
        wrong=[Answer(f"{value:.1f} minutes", slips[value]) for value in shown],
    )


@after("Why age fell through")
def which_theme_comes_first(rng: Generator) -> Ask:
    themes = pd.DataFrame(
        {
            "columns": rng.choice(np.arange(2, 10), 4, replace=False),
            "correlation": rng.choice(np.arange(1, 10), 4, replace=False) / 10,
        },
        ["Crime", "Health", "Housing", "Transport"],
    )
    m, r = themes["columns"], themes["correlation"]
    eigenvalue = 1 + (m - 1) * r
    first, second = eigenvalue.nlargest(2).index
    require(eigenvalue[first] - eigenvalue[second] > 0.25)
    require(m.idxmax() != r.idxmax())
    require(first != (m if rng.random() < 0.5 else r).idxmax())  # neither short cut is safe

    def worked(theme: str) -> str:
        return f"1 + {m[theme] - 1} × {r[theme]:.1f} = {eigenvalue[theme]:.1f}"

    def why_not(theme: str) -> str:
        if theme == m.idxmax():
            fault = "has the most columns, but they repeat one another too little"
        elif theme == r.idxmax():
            fault = "has the closest correlations, but too few columns"
        else:
            fault = "may matter greatly, but PCA sees only how often and how closely it is repeated"
        return f"{theme} {fault}. Its eigenvalue is {worked(theme)}."

    return Ask(
        """Suppose that a city describes its districts by four themes. The table gives the number
        of columns for each theme, and the correlation between any two of them. Columns of
        different themes are uncorrelated.

        Which theme is the first principal component of the standardised columns?""",
        right=Answer(
            first,
            f"""A block of m columns that correlate r has the eigenvalue 1 + (m − 1)r, and
            {worked(first)} is the largest. That reflects how the theme was measured, and not how
            much it matters.""",
        ),
        wrong=[Answer(theme, why_not(theme)) for theme in themes.index if theme != first],
        table=themes,
    )


@after("Irises: Kaiser's rule on four variables")
def reading_a_low_communality() -> Ask:
    return Ask(
        """A PCA of five standardised measurements of fish has the eigenvalues 3.6, 0.9, 0.3, 0.1
        and 0.1. The first component holds about 87% of each of four lengths, and 12% of the
        width of the mouth.

        Which sentence in the write-up is not supported?""",
        right=Answer(
            "About 88% of the variance of the mouth's width is random error.",
            """A low communality says that a variable is unlike the components kept. It may be
            measured perfectly, and be the one column that tells what a fish eats.""",
        ),
        wrong=[
            Answer(
                "The first component explains 72% of the total variance.",
                """That is supported: it is 3.6 out of 5, and also the average of the five
                communalities. A good average can go with one poor variable.""",
            ),
            Answer(
                "The width of the mouth correlates about ±0.35 with that component.",
                """That is supported. With one component a communality is a squared loading, and
                √0.12 is about 0.35.""",
            ),
            Answer(
                "Kaiser's rule discards 88% of the variance of the mouth's width.",
                """That is supported. The second eigenvalue just misses 1, so the rule keeps one
                component, and with it only 12% of this variable.""",
            ),
        ],
    )
