import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

import pcafa
from pcafa.quiz.writing import Answer, Ask, Sketch, after, require

MATURITIES = ["3 months", "1 year", "3 years", "10 years"]


@after("The data")
def longer_wandering() -> Ask:
    prices = np.random.default_rng(0).standard_normal((300, 10)).cumsum(axis=0)
    share = pcafa.pca(prices, 1, scale=False).variance["share"]["PC1"]
    return Ask(
        f"""Each of ten simulated prices is a running total of its own independent noise. Over 300
        days, the first component of the prices holds {share:.0%} of their variance.

        What share would be typical over 30,000 days?""",
        right=Answer(
            "Still about two thirds, since longer series drift further.",
            """A running total never settles, so a long record looks like a short one enlarged, and
            chance drifts still line up. The remedy is to analyse the daily changes.""",
        ),
        wrong=[
            Answer(
                "About a tenth, since chance correlations fade with more rows.",
                """They fade when the rows are independent, as the daily changes are. Each price
                carries its whole past, so more days do not average the drift away.""",
            ),
            Answer(
                "Nearly all, since the common trend has more time to show.",
                """There is no common trend, for each price has its own noise. The large share comes
                from separate drifts that happen to run together or in opposition.""",
            ),
            Answer(
                "Nearly nothing, since unrelated prices share no variance.",
                """The first of ten components can never hold less than a tenth. It holds variance
                whether or not the columns share any.""",
            ),
        ],
        picture=Sketch(
            "Ten jagged lines start together at zero, and wander apart over 300 days.",
            lambda ax: draw_prices(ax, prices),
        ),
    )


def draw_prices(ax: Axes, prices: np.ndarray) -> None:
    ax.plot(prices, linewidth=0.9)
    ax.set(xlabel="Day", ylabel="Price, less its starting value")


@after("Why not standardise?")
def when_to_keep_the_units() -> Ask:
    return Ask(
        "For which study is a PCA of covariances better than a PCA of correlations?",
        right=Answer(
            "Daily output of 12 wind farms in megawatts, to track the swings in supply.",
            """The columns share a unit, and a megawatt matters equally wherever it is lost. A farm
            that swings more ought to count for more.""",
        ),
        wrong=[
            Answer(
                "Lengths of 12 bones in millimetres, to describe toes as well as thighs.",
                """A shared unit is not enough. A millimetre is much for a toe and little for a
                thigh, so covariances would attend to the long bones and neglect the short.""",
            ),
            Answer(
                "Age, income and debt of clients, to find how the clients differ most.",
                """Years and pounds cannot be compared. Which column varies most would depend on
                whether money was counted in pounds or in thousands.""",
            ),
            Answer(
                "Marks in 12 tests with different maximum marks, to give each an equal say.",
                """Covariances give each column a say in proportion to its variance, so a test
                marked out of 100 would drown one marked out of 10.""",
            ),
        ],
    )


@after("Why not standardise?")
def one_months_move(rng: Generator) -> Ask:
    level = np.sort(rng.choice(np.arange(26, 56, 2), 4, replace=False))[::-1]
    tilt = np.array([-1.5, -0.5, 0.5, 1.5]) * rng.uniform(9, 13)
    slope = (tilt - level * (tilt @ level) / (level @ level)).round()  # at right angles to level
    up = rng.choice([2, 3])
    steeper = rng.choice([-2, 2])
    place = rng.choice([0, 2, 3])
    by_level = up * level[place]
    by_slope = steeper * slope[place]
    slips = {
        by_level - by_slope: """That gives the slope's part the wrong sign. It is the score times
            the loading, and each of the two has a sign of its own.""",
        by_level: """That is the level's part alone. The components are uncorrelated over many
            months, but in any one month each of them moves the rate.""",
        level[place] + slope[place]: """That adds the loadings as they stand. A loading is the move
            for a rise of one standard deviation, so it must be multiplied by the score.""",
        np.hypot(by_level, by_slope): """That adds squares, as for the standard deviation of a sum.
            These are one month's known moves, which simply add.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(np.diff(np.sort([by_level + by_slope, *shown])).min() > 4)
    require(level[-1] - slope[-1] > 6)
    return Ask(
        f"""Suppose that these are the loadings from a PCA of the covariances of monthly changes in
        four interest rates. In one month the level is {up} standard deviations above its mean, and
        the slope is 2 standard deviations {"above" if steeper > 0 else "below"} its mean. The other
        components are at their means.

        By how much does the change in the rate for {MATURITIES[place]} exceed its mean?""",
        right=Answer(
            f"{by_level + by_slope:.0f} basis points",
            f"""A loading is the move in basis points for one standard deviation. So the rate moves
            by {up} × {level[place]} for the level, plus {steeper} × {slope[place]:.0f} for the
            slope.""",
        ),
        wrong=[Answer(f"{value:.0f} basis points", slips[value]) for value in shown],
        picture=Sketch(
            f"""Loadings in basis points at {", ".join(MATURITIES)}. Those of the level are
            {", ".join(map(str, level))}. Those of the slope are
            {", ".join(f"{value:z.0f}" for value in slope)}.""",
            lambda ax: draw_loadings(ax, level, slope),
        ),
    )


def draw_loadings(ax: Axes, level: np.ndarray, slope: np.ndarray) -> None:
    for name, values, style, lift in [("level", level, "o-", 7), ("slope", slope, "s--", -15)]:
        ax.plot(MATURITIES, values, style)
        ax.text(3.15, values[-1], name, va="center")
        for place, value in enumerate(values):
            label = f"{value:z.0f}".replace("-", "−")
            ax.annotate(label, (place, value), (0, lift), textcoords="offset points", ha="center")
    ax.set(xlabel="Maturity", ylabel="Loading (basis points)", xlim=(-0.3, 3.7), ylim=(-32, 68))


@after("How many to keep?")
def share_of_one_rate(rng: Generator) -> Ask:
    spreads = np.sort(rng.integers(15, 70, size=4))[::-1]
    steps = np.abs(np.subtract.outer(range(4), range(4)))
    covariances = rng.uniform(0.65, 0.9) ** steps * np.outer(spreads, spreads)
    values, vectors = np.linalg.eigh(covariances)
    loadings = np.abs(vectors[:, -1] * np.sqrt(values[-1])).round().astype(int)
    place = rng.integers(4)
    loading, spread = loadings[place], spreads[place]
    kept = (loading / spread) ** 2
    overall = (loadings**2).sum() / (spreads**2).sum()
    slips = {
        overall: """That is the share of all four rates together. It is ruled by the rates that vary
            most, and any one rate can fare better or worse.""",
        loading / spread: """That is the rate's correlation with the component. The share of its
            variance is the square of that.""",
        loading**2 / (loadings**2).sum(): """That is how much of the component comes from this rate.
            To see how much of the rate is kept, divide by the rate's own variance.""",
    }
    require(loading < spread and np.diff(np.sort([kept, *slips])).min() > 0.035)
    return Ask(
        f"""Suppose that we keep one component of the covariances of four interest rates' changes.
        It holds {overall:.0%} of their total variance. The table is in basis points.

        How much does it hold of the variance of the rate for {MATURITIES[place]}?""",
        right=Answer(
            f"{kept:.0%}",
            f"""The squared loading is the variance that is kept, and the squared standard deviation
            is all that the rate has: {loading}² / {spread}².""",
        ),
        wrong=[Answer(f"{value:.0%}", why) for value, why in slips.items()],
        table=pd.DataFrame(
            {"Standard deviation": spreads, "Loading": loadings}, pd.Index(MATURITIES, name="Rate")
        ),
    )


@after("From components to money")
def risk_after_a_hedge(rng: Generator) -> Ask:
    level, slope, curvature, others = rng.integers([40, 15, 10, 10], [95, 50, 40, 50]) * 100
    actual = round(np.linalg.norm([level, slope, curvature, others]), -2)
    left = np.sqrt(actual**2 - level**2)
    slips = {
        actual - level: """That subtracts standard deviations. The components are uncorrelated, so
            it is the squares of the exposures that add and subtract.""",
        np.hypot(slope, curvature): """That counts only the slope and the curvature. The actual risk
            also includes the small components, and the hedge has left those in place.""",
        slope + curvature: """That adds two exposures as if their components always moved together,
            and leaves out the small components. Uncorrelated risks add by their squares.""",
        level: """That is the exposure that the hedge has cancelled. What is left comes from the
            other nine components.""",
        0.9 * actual: """That takes away a tenth, for one component in ten. But each component
            counts by the square of its own exposure.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(np.diff(np.sort([left, *shown])).min() > 400)
    return Ask(
        f"""Suppose that a portfolio of bonds has these exposures to the first three of ten
        components. An exposure is the gain when a component rises by one standard deviation. The
        portfolio's actual risk, the standard deviation of its monthly gain, is {actual:,.0f}
        dollars. A hedge cancels the exposure to the level, and changes no other.

        About how much risk is left?""",
        right=Answer(
            f"{round(left, -2):,.0f} dollars",
            f"""The variance is the sum of all ten squared exposures. The hedge removes one of them,
            which leaves a risk of √({actual:,.0f}² − {level:,}²).""",
        ),
        wrong=[Answer(f"{round(value, -2):,.0f} dollars", slips[value]) for value in shown],
        table=pd.DataFrame(
            {"Exposure (dollars)": [f"{size:,}" for size in (level, slope, curvature)]},
            pd.Index(["Level", "Slope", "Curvature"], name="Component"),
        ),
    )


@after("Where this can mislead")
def a_few_wild_months() -> Ask:
    return Ask(
        """Suppose that we have 200 months of changes in interest rates. In 10 months of crisis, the
        scores on the first component are typically five times as far from zero as in the other 190.

        About how much of that component's variance comes from the crisis?""",
        right=Answer(
            f"{10 * 5**2 / (10 * 5**2 + 190):.0%}",
            """A month counts by the square of its score, so a month of crisis counts as 25 calm
            ones. That makes 250 parts against 190.""",
        ),
        wrong=[
            Answer(
                f"{10 / 200:.0%}",
                "That is their share of the rows. A row counts for more the further it moves.",
            ),
            Answer(
                f"{10 * 5 / (10 * 5 + 190):.0%}",
                "That weighs each month by the size of its move. A variance uses the square.",
            ),
            Answer(
                f"{5**2 / (5**2 + 1):.0%}",
                """That sets one month of crisis against one calm month. But the calm months are 19
                times as many.""",
            ),
        ],
    )


@after("Where this can mislead")
def shapes_in_a_lake() -> Ask:
    return Ask(
        """Daily changes in a lake's temperature are recorded at ten depths. Down the depths, the
        loadings of the first three components form a shift, a tilt and a bend.

        What is the best reading of these shapes?""",
        right=Answer(
            "Nearby depths are more alike than distant ones.",
            """Correlations that fade smoothly along a line tend to give these shapes, whatever is
            measured. The news is in how much variance each shape holds.""",
        ),
        wrong=[
            Answer(
                "Three separate physical processes drive the lake.",
                """Components are uncorrelated by construction, and need not be separate causes. Ten
                local disturbances that spread to their neighbours could give the same shapes.""",
            ),
            Answer(
                "Any ten columns give them, even independent ones.",
                """Independent columns have no order, so their loadings jump about from one to the
                next. Smooth shapes do say something about the correlations.""",
            ),
            Answer(
                "The lake has three layers, with a component for each.",
                """A layer's own component would load on a few neighbouring depths. Each of these
                shapes runs from the surface to the bottom.""",
            ),
        ],
    )
