import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.random import Generator

import pcafa
from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Four rules, four answers")
def the_same_bar_for_both() -> Ask:
    return Ask(
        """It takes four components to explain 80% of the variance of twelve standardised
        variables. An analyst now applies the minimum-communality rule, with a threshold of 0.80.

        What do you know about the number that it keeps?""",
        right=Answer(
            "It cannot be fewer than four.",
            """With three components the average communality is below 0.80, so the smallest is
            too. With four the average has passed, but the weakest variable may still lag.""",
        ),
        wrong=[
            Answer(
                "It cannot be more than four.",
                """The rule can keep fewer when its threshold is lower, such as 0.51. At the same
                threshold it is the stricter, because a minimum cannot exceed an average.""",
            ),
            Answer(
                "It must be exactly four as well.",
                """The two rules use the same number for different things. One asks it of the
                average variable, and the other of every variable.""",
            ),
            Answer(
                "It can be on either side of four.",
                """The two rules are not unrelated. The share explained is the average of the very
                communalities whose minimum this rule takes.""",
            ),
        ],
    )


@after("What the two components are")
def opposite_on_the_second() -> Ask:
    regions = ["North", "Midlands", "Capital", "South"]
    steps_apart = np.abs(np.subtract.outer(range(4), range(4)))
    loadings = pcafa.pca(pcafa.Correlation(0.75**steps_apart), 2).loadings.to_numpy()
    tips = dict(zip(regions, loadings * np.sign(loadings[0]), strict=True))
    ends = ", ".join(f"{name} at ({x:.2f}, {y:.2f})" for name, (x, y) in tips.items())
    return Ask(
        """Suppose that the daily prices of electricity in four regions are standardised, and give
        this correlation circle.

        What does it show about the prices in the North and the South?""",
        right=Answer(
            "When one is high, the other tends to be high too.",
            """Both arrows are long, and less than a right angle apart. The general level that
            they share outweighs their contrast on the second component.""",
        ),
        wrong=[
            Answer(
                "When one is high, the other tends to be low.",
                """Their opposite signs are on the second component alone. That describes what is
                left after the general level, on which both load more heavily.""",
            ),
            Answer(
                "The North's is usually higher than the South's.",
                """An arrow that points up is a correlation with the second component, and not a
                high price. The means were removed before the analysis.""",
            ),
            Answer(
                "Both swing more widely than those of the other regions.",
                """Their arrows reach further up and down, but that is direction, and not spread.
                Standardising gave every region the same variance.""",
            ),
        ],
        picture=Sketch(
            f"Four arrows in a circle of radius 1, on components 1 and 2. They end: {ends}.",
            lambda ax: draw_circle(ax, tips),
            inches=(4.0, 3.1),
        ),
    )


def draw_circle(ax: Axes, tips: dict[str, np.ndarray]) -> None:
    ax.add_patch(Circle((0, 0), 1, fill=False, color="grey"))
    arrow = {"arrowstyle": "-|>", "color": "C0", "lw": 1.6, "shrinkA": 0, "shrinkB": 0}
    for name, (x, y) in tips.items():
        ax.annotate("", (x, y), (0, 0), arrowprops=arrow)
        ax.text(np.sqrt(1 - y**2) + 0.08, y, name, va="center")
    ax.set(xlim=(-1.1, 1.8), ylim=(-1.1, 1.1), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set(xlabel="Component 1", ylabel="Component 2", aspect="equal")


@after("What the choice means for an investor")
def communality_for_a_hedge(rng: Generator) -> Ask:
    risk = rng.integers(3, 9) * 0.4
    share = rng.integers(6, 19) / 20
    needed = 1 - share**2
    slips = {
        1 - share: f"""That treats a communality as a share of the standard deviation. It is a share
            of the variance, and this one would leave a risk of {risk * share**0.5:.2f}%.""",
        needed**0.5: """That is how well the model's returns must correlate with the real ones. The
            communality is the square of that correlation.""",
        share**2: """That is the share of the variance that may be missed. A communality is the
            share that is held.""",
        share: """That is the ratio of the two standard deviations. It describes the part that is
            missed, and must be squared to give a share of the variance.""",
    }
    shown = rng.permutation(list(slips))[:3]
    require(np.diff(np.sort([needed, *shown])).min() > 0.04)
    return Ask(
        f"""Suppose that a stock's daily returns have a standard deviation of {risk:.2f}%. A fund
        models them by a few principal components. The part that the components miss may have a
        standard deviation of {risk * share:.2f}% at most.

        What is the smallest communality that keeps this stock within the limit?""",
        right=Answer(
            f"{needed:.2f}",
            f"""The part missed may have {share:.2f} of the standard deviation, and so
            {share:.2f}² of the variance. The components must hold all the rest.""",
        ),
        wrong=[Answer(f"{value:.2f}", slips[value]) for value in shown],
    )


@after("Where this can mislead")
def counted_twice() -> Ask:
    return Ask(
        """An analyst keeps two components of the standardised prices of oil and five other
        commodities, all positively correlated. She then adds a seventh column, the price of the
        same oil by the litre and not by the barrel, and again keeps two components.

        What happens to the communalities?""",
        right=Answer(
            "Oil's rises, and the average of the other five falls.",
            """Whatever a component holds of oil now counts twice, so the components turn towards
            it, at the others' expense. The list of columns decides what is kept.""",
        ),
        wrong=[
            Answer(
                "Oil's falls, and the average of the other five rises.",
                """Oil's variance is not split between its two columns. Each is standardised to a
                variance of 1, so oil has twice the say that it had.""",
            ),
            Answer(
                "Oil's rises, and so does the average of the other five.",
                """The old components were the best two for the six columns. If the new ones hold
                more of oil, they must hold less of the rest.""",
            ),
            Answer(
                "Oil's stays the same, and so do those of the other five.",
                """The copy adds no information, but PCA weighs variance, and not information.
                The copy adds a variance of 1 in oil's direction.""",
            ),
        ],
    )


@after("All the data sets, and the threshold")
def range_of_thresholds(rng: Generator) -> Ask:
    values, vectors = np.linalg.eigh(np.corrcoef(rng.standard_normal((6, 20))))
    held = np.fliplr(vectors**2 * values).cumsum(axis=1)
    weakest, average = held.min(axis=0).round(2), held.mean(axis=0).round(2)
    k = int(rng.integers(3, 6))
    lower, low, high, higher = weakest[k - 3 : k + 1]
    require(min(low - lower, high - low, higher - high, average[k - 1] - high) > 0.04)
    slips = {
        (high, higher): f"""With {k} components the weakest variable has only {high:.2f}, so any
            higher threshold sends the rule on to another component.""",
        (lower, low): f"""Those thresholds are met with {k - 1} components already, and the rule
            stops as soon as it can.""",
        (0, high): f"""With {k} components every variable meets those thresholds. But up to
            {low:.2f} fewer would do, and the rule keeps the fewest.""",
        (average[k - 2], average[k - 1]): """That reads the upper curve, as the rule of explained
            variance does. This rule asks the threshold of every variable.""",
        (high, average[k - 1]): f"""That is the gap between the two curves at k = {k}. A threshold
            in it is met by the average variable, but not by the weakest.""",
        (0, average[k - 1]): f"""Those are the thresholds that the average variable meets with {k}
            components. The rule looks at the weakest, and keeps the fewest that will do.""",
    }
    wrong = [Answer(f"From {a:.2f} to {b:.2f}", why) for (a, b), why in sorted(slips.items())]
    first = rng.integers(len(wrong) - 2)  # three neighbours, so the right one may be at either end
    return Ask(
        f"""The picture shows the average and the smallest communality of six simulated variables,
        as more components are kept.

        Over what range of thresholds does the minimum-communality rule keep {k} components?""",
        right=Answer(
            f"From {low:.2f} to {high:.2f}",
            f"""Above {low:.2f}, the weakest variable falls short at k = {k - 1}. Up to
            {high:.2f}, it has enough at k = {k}. Both ends are worth reporting.""",
        ),
        wrong=wrong[first : first + 3],
        picture=Sketch(
            "Two rising curves, for 1 to 6 components. The average communality is "
            f"{', '.join(f'{value:.2f}' for value in average)}. The smallest is "
            f"{', '.join(f'{value:.2f}' for value in weakest)}.",
            lambda ax: draw_curves(ax, weakest, average),
        ),
    )


def draw_curves(ax: Axes, weakest: np.ndarray, average: np.ndarray) -> None:
    kept = np.arange(1, 7)
    ax.plot(kept, average, "s--", label="average")
    ax.plot(kept, weakest, "o-", label="smallest")
    for k, low, high in zip(kept[:-1], weakest, average, strict=False):
        ax.text(k - 0.04, high + 0.04, f"{high:.2f}", ha="right", size=9.5)
        ax.text(k + 0.06, low - 0.03, f"{low:.2f}", va="top", size=9.5)
    ax.set(xlabel="Components kept", ylabel="Communality", xlim=(0.4, 6.2), ylim=(-0.15, 1.1))
    ax.legend(loc="lower right")


@after("Is the rule necessary and sufficient?")
def what_the_rule_guarantees() -> Ask:
    return Ask(
        """With a threshold of 0.51, the minimum-communality rule keeps three components of a table
        of ten standardised variables.

        Which of these must be true?""",
        right=Answer(
            "The first two components hold less than 51% of some variable.",
            """Otherwise the rule would have stopped at two. It speaks only of the shares of the
            variables in this table, and not of what is structure and what is noise.""",
        ),
        wrong=[
            Answer(
                "The third component reflects more than random noise.",
                """A column of random numbers is nearly a component by itself, and the rule cannot
                stop until it has kept that component.""",
            ),
            Answer(
                "The last seven components reflect nothing but random noise.",
                """The rule stops once every variable has just over half. A real contrast, such as
                that between two groups of related variables, may lie in the other half.""",
            ),
            Answer(
                "The first two components explain less than 51% of the total.",
                """The total is an average, and can be far above 51% while one variable is left
                out. That one variable is enough to make the rule go on.""",
            ),
        ],
    )
