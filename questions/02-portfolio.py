import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Why want fewer columns?")
def what_a_clinic_saves() -> Ask:
    return Ask(
        """A clinic runs 20 blood tests on every patient, and many of the results move together. It
        finds that three principal components keep most of their variance.

        What can the clinic now do?""",
        right=Answer(
            "Describe each patient by three numbers, computed from all of the 20 tests.",
            """Each component is a blend of every column. The table becomes shorter to plot or to
            model, but no cheaper to collect.""",
        ),
        wrong=[
            Answer(
                "Run only the three tests that PCA has picked, and drop the other 17.",
                """PCA picks out no columns. Choosing a few tests that could stand in for the rest
                is a different problem.""",
            ),
            Answer(
                "Sort its patients into the three types that PCA has found among them.",
                """A component is a scale, and not a group of rows. Every patient has a score on
                all three, and there may be no types at all.""",
            ),
            Answer(
                "Trace the results of the 20 tests to three underlying diseases.",
                """Components summarise the columns, whatever made them move together. Age, diet
                or the time of day could do that as well as a disease.""",
            ),
        ],
    )


@after("Skewness, and why we take logarithms")
def which_needs_a_logarithm(rng: Generator) -> Ask:
    columns = {
        "right tail": rng.lognormal(rng.uniform(2.5, 9.5), 1, 300),
        "large": rng.normal(rng.uniform(40_000, 70_000), 8_000, 300),
        "left tail": rng.choice([50, 100, 1000]) * (1 - rng.gamma(1.2, 0.11, 300)),
        "wide": rng.uniform(1, rng.choice([90, 900, 9000, 30_000]), 300),
    }
    summary = pd.DataFrame(columns).agg(["min", "median", "mean", "max"]).T.round()
    ratio = summary["mean"] / summary["median"]
    require(summary["min"].min() >= 1 and ratio["right tail"] > 1.4 and ratio["wide"] < 1.06)
    names = {kind: f"Column {n}" for kind, n in zip(columns, rng.permutation(4) + 1, strict=True)}
    shown = summary.rename(index=names).sort_index().map("{:,.0f}".format)
    return Ask(
        """Four simulated columns are to be standardised, and then analysed by PCA.

        Which has the best case for taking logarithms first?""",
        table=shown.set_axis(["Least", "Median", "Mean", "Greatest"], axis=1),
        right=Answer(
            names["right tail"],
            f"""Its mean is {ratio["right tail"]:.1f} times its median, and its greatest value is
            far beyond both. A few rows supply much of its variance, and a logarithm draws them
            in.""",
        ),
        wrong=[
            Answer(
                names["large"],
                """Its numbers are large, but standardising takes care of that. A logarithm is for
                a lopsided shape, and this column is symmetric.""",
            ),
            Answer(
                names["left tail"],
                """It is skewed, but its long tail is on the left. A logarithm stretches the low
                values apart, and would make that tail longer.""",
            ),
            Answer(
                names["wide"],
                """Its greatest value is many times its least, but its median lies about halfway
                between them. It has no long tail, and a logarithm would give it one.""",
            ),
        ],
    )


@after("Blocks of correlation")
def count_the_blends(rng: Generator) -> Ask:
    blocks = rng.integers(2, 5, size=rng.integers(1, 4))
    alone = int(rng.integers(0, 4))
    sizes = rng.permutation([*blocks, *[1] * alone])
    p = int(sizes.sum())
    require(6 <= p <= 8 and len(sizes) <= 5)
    theme = np.repeat(np.arange(len(sizes)), sizes)
    strength = rng.uniform(0.88, 0.96, p)
    strength[rng.choice(np.flatnonzero(sizes[theme] > 1))] *= -1
    correlations = np.outer(strength, strength) * (theme[:, None] == theme)
    links = [
        f"{j + 1} with {i + 1}: {correlations[i, j]:.1f}"
        for i, j in np.argwhere(np.tril(correlations, -1))
    ]
    mistakes = [
        Answer(
            f"{len(blocks) + min(alone, 1)}",
            """That puts all the lone columns into one blend. They are unrelated to one another
            too, so each needs its own.""",
        ),
        Answer(
            f"{len(sizes) + 1}",
            """A column that runs against its block needs no blend of its own. It repeats the
            others just as well, and takes a negative weight.""",
        ),
        Answer(
            f"{p}",
            """That many would be needed if the columns shared nothing. Columns that correlate
            strongly nearly repeat one another, so one blend serves them all.""",
        ),
        Answer(
            "1",
            """Every column can be put into one blend, but one number cannot say where a row
            stands on things that are unrelated.""",
        ),
        Answer(
            f"{len(blocks)}",
            """That counts only the blocks. A column that correlates with nothing cannot be
            recovered from the others, so it needs a blend to itself.""",
        ),
    ]
    distinct = list({each.text: each for each in mistakes if each.text != f"{len(sizes)}"}.values())
    require(len(distinct) >= 3)
    return Ask(
        f"""Suppose that {p} columns have these correlations. You want to replace them by a few
        blends (weighted sums), from which at least 80% of each column's variance can be recovered.

        What is the smallest number of blends that is enough?""",
        right=Answer(
            f"{len(sizes)}",
            f"""Each block needs one blend, whatever its signs, and so does any column that stands
            alone. Here that makes {len(blocks)} for blocks and {alone} for lone columns.""",
        ),
        wrong=[distinct[i] for i in rng.permutation(len(distinct))[:3]],
        picture=Sketch(
            f"A grid of correlations, all zero but these. Column {'; '.join(links)}.",
            lambda ax: draw_correlations(ax, correlations),
            inches=(4.2, 3.6),
        ),
    )


def draw_correlations(ax: Axes, correlations: np.ndarray) -> None:
    p = len(correlations)
    is_shown = np.tri(p, k=-1, dtype=bool)
    ax.imshow(np.where(is_shown, correlations, np.nan), cmap="RdBu", vmin=-1, vmax=1)
    for i, j in np.argwhere(is_shown):
        value = correlations[i, j]
        label = f"{value:.1f}".replace("-", "−") if value else "0"
        ax.text(j, i, label, ha="center", va="center", color="white" if value else "black")
    ax.set_xticks(range(p - 1), [str(n) for n in range(1, p)])
    ax.set_yticks(range(1, p), [str(n) for n in range(2, p + 1)])
    ax.set(xlim=(-0.5, p - 1.5), ylim=(p - 0.5, 0.5), xlabel="Column", ylabel="Column")


@after("Is there any correlation? Bartlett's test")
def same_correlations_more_rows() -> Ask:
    return Ask(
        """Two surveys ask the same ten questions, and happen to give the same matrix of weak
        correlations. One has 80 respondents, and the other 8,000.

        How does the larger survey compare, in Bartlett's test and in a PCA of the correlations?""",
        right=Answer(
            "Its p-value is smaller, and its components keep the same share.",
            """The statistic is nearly proportional to the number of rows, while the components
            come from the correlations alone. A tiny p-value does not promise a useful PCA.""",
        ),
        wrong=[
            Answer(
                "Its p-value is smaller, and its components keep a larger share.",
                """More rows make us surer that the correlations are real, but no stronger. The
                same matrix gives the same components.""",
            ),
            Answer(
                "Its p-value is the same, and its components keep the same share.",
                """The determinant is the same, but the test multiplies its logarithm by nearly
                the number of rows. Chance could give these correlations more easily in 80.""",
            ),
            Answer(
                "Its p-value is the same, and its components keep a larger share.",
                """That has the two the wrong way round. The number of rows enters the test, and
                plays no part in turning a correlation matrix into components.""",
            ),
        ],
    )


@after("Is the correlation shared? The KMO measure")
def shared_or_private(rng: Generator) -> Ask:
    ranges = {  # of the plain correlation, and of the partial one
        "shared": [(0.6, 0.85), (0.02, 0.12)],
        "private": [(0.68, 0.82), (0.62, 0.7)],
        "absent": [(0.06, 0.12), (0.03, 0.1)],
        "hidden": [(0.05, 0.15), (0.45, 0.6)],
    }
    names = {kind: f"Pair {n}" for kind, n in zip(ranges, rng.permutation(4) + 1, strict=True)}
    rows = {}
    for kind, (plain, partial) in ranges.items():
        sign = rng.choice([-1, 1])
        rows[names[kind]] = [sign * rng.uniform(*plain), sign * rng.uniform(*partial)]
    return Ask(
        """Suppose that four pairs of variables, from a table of twenty whose KMO is 0.75, have
        these correlations. A partial correlation holds the other eighteen variables fixed.

        Which pair does the most to raise the table's KMO?""",
        table=pd.DataFrame(rows, index=["Plain", "Partial"]).T.sort_index(),
        right=Answer(
            names["shared"],
            """Its correlation is strong, yet nearly vanishes when the others are held fixed. So
            it is part of a theme that runs through many variables, which the KMO rewards.""",
        ),
        wrong=[
            Answer(
                names["private"],
                """Its correlation is strong, but it survives when the others are held
                fixed. Such a private link pulls the KMO towards one half.""",
            ),
            Answer(
                names["absent"],
                """Its partial correlation is small, but there was little correlation to share.
                It adds almost nothing to either of the KMO's sums.""",
            ),
            Answer(
                names["hidden"],
                """A partial correlation that is larger than the plain one lowers the KMO. The
                measure is high when holding the others fixed makes the links disappear.""",
            ),
        ],
    )


@after("Is the correlation shared? The KMO measure")
def a_pair_apart() -> Ask:
    return Ask(
        """In a very large survey, eight questions about work all correlate about 0.5. Two more,
        about sleep, correlate 0.9 with each other, and not at all with the rest.

        What measure of sampling adequacy (MSA) will each question about sleep have?""",
        right=Answer(
            "About 0.5, as their partial correlation equals their plain one.",
            """Holding the other eight fixed changes nothing, so the two sums in the MSA are equal.
            The score is poor, yet one component would summarise the pair very well.""",
        ),
        wrong=[
            Answer(
                "About 0.9, as their partial correlation is the largest of all.",
                """The MSA asks whether a correlation is widely shared, and a large partial one
                counts against that. An isolated pair gets the same score at 0.3 as at 0.9.""",
            ),
            Answer(
                "About 0, as their correlations with the other eight are zero.",
                """An MSA near 0 needs partial correlations that are far larger than the plain
                ones. Correlations of zero add nothing to either sum.""",
            ),
            Answer(
                "About 1, as their correlation comes from a very large sample.",
                """Despite its name, the MSA does not say whether a sample is large enough. It is
                computed from the correlations alone.""",
            ),
        ],
    )


@after("Where this can mislead")
def a_determinant_of_zero() -> Ask:
    return Ask(
        """A table holds 12 columns about the spending of 900 households. A program refuses to
        compute the KMO, and says that the determinant of the correlation matrix is zero.

        Which of these would explain that?""",
        right=Answer(
            "One column is the sum of three of the others.",
            """The determinant is zero when some column is an exact weighted sum of others, even
            if no two correlate perfectly. Leave out the total, or one of its parts.""",
        ),
        wrong=[
            Answer(
                "One column is uncorrelated with all the others.",
                """Correlations of zero do not make a determinant of zero. If no column correlated
                with any other, the determinant would be 1.""",
            ),
            Answer(
                "One column is in cents, and the others in euros.",
                """A change of units changes no correlation, so it leaves this determinant exactly
                as it was.""",
            ),
            Answer(
                "One column is zero for most of the households.",
                """Such a column is skewed, and may need transforming. But as long as it varies
                in a way of its own, the matrix has an inverse.""",
            ),
        ],
    )
