import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.stats import norm

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("The data")
def forgetting_to_reverse() -> Ask:
    return Ask(
        """Three of the ten items of a loneliness scale are worded backwards. A student fits one
        factor, and then notices that those three were never reversed. The student reverses them
        and fits the factor again.

        What will be different?""",
        right=Answer(
            "The three items' loadings will change their signs.",
            """Reversing changes only the signs of an item's correlations, and a loading of the
            other sign reproduces them just as well. It is a sum of the items that needs the
            reversing.""",
        ),
        wrong=[
            Answer(
                "The three items' communalities will be much higher.",
                """A communality is a squared loading here. An item that runs against the factor
                shares just as much with it as one that runs with it.""",
            ),
            Answer(
                "The model will fit the correlations more closely.",
                """The model has no trouble with negative correlations. Any misfit that comes from
                the wording is in the answers themselves, and subtraction does not remove it.""",
            ),
            Answer(
                "The other seven items' loadings will be larger.",
                """Unreversed items cancel the others in a sum. A factor model gives them negative
                loadings, so there is no cancelling to undo.""",
            ),
        ],
    )


@after("The solution")
def linked_without_correlating() -> Ask:
    return Ask(
        """In a large survey, an oblimin solution fits well, and its factors for worry and for
        tidiness correlate 0.01. Yet the sum of the worry items correlates 0.2 with the sum of the
        tidiness items.

        What is the likeliest reason?""",
        right=Answer(
            "Some of the items of one scale also load on the other factor.",
            """Items can be linked by a cross-loading as well as by a correlation of their factors.
            A sum takes in all that its items measure, so read the pattern and the factors'
            correlations together.""",
        ),
        wrong=[
            Answer(
                "Random error in the answers inflates the sums' correlation.",
                """Errors that are unrelated add variance to each sum and nothing to their
                covariance. They pull a correlation towards zero.""",
            ),
            Answer(
                "The rotation holds the two factors nearly at right angles.",
                """Varimax would hold them so. Oblimin lets the factors correlate, and would have
                done so if that gave a simpler pattern.""",
            ),
            Answer(
                "The two scales are answered on the same range of ratings.",
                """A correlation takes no notice of origins or units, so a shared range of numbers
                cannot produce one.""",
            ),
        ],
    )


@after("Does it fit?")
def find_the_twins(rng: Generator) -> Ask:
    names = rng.permutation(["1 and 2", "3 and 4", "5 and 6", "7 and 8"]).tolist()
    first = rng.integers([4, 7, 5, 4], [9, 10, 9, 9]) / 10
    second = np.r_[rng.integers([4, 7, 5], [9, 10, 10]) / 10, first[3]]
    require((first != second)[:3].all())
    predicted = first * second
    residuals = rng.integers([14, -1, -19, -1], [20, 2, -14, 2]) / 100
    observed = predicted + residuals
    pairs = pd.DataFrame(
        {"First loading": first, "Second loading": second, "Correlation": observed},
        index=pd.Index(names, name="Items"),
    )
    return Ask(
        """Suppose that one factor is fitted to a long questionnaire in a large sample. Here are
        the loadings of four pairs of items, and the observed correlation of each pair.

        Which pair is most clearly made more alike by something besides the trait, such as similar
        wording?""",
        right=Answer(
            f"Items {names[0]}",
            f"""The factor predicts {first[0]} × {second[0]} = {predicted[0]:.2f}, and they
            correlate {observed[0]:.2f}. Something else must supply the positive residual.""",
        ),
        wrong=[
            Answer(
                f"Items {names[1]}",
                f"""They correlate strongly, but two good items should. The factor alone predicts
                {predicted[1]:.2f}, which leaves nothing to explain.""",
            ),
            Answer(
                f"Items {names[2]}",
                f"""Their residual is large, but negative: the factor predicts {predicted[2]:.2f}.
                Shared wording would make them correlate more than predicted.""",
            ),
            Answer(
                f"Items {names[3]}",
                f"""Equal loadings mean that they measure the trait equally well, and not that they
                say the same thing. The factor predicts {predicted[3]:.2f}, which is about
                right.""",
            ),
        ],
        table=pairs.sort_index(),
    )


@after("Ratings are not measurements")
def shares_from_thresholds(rng: Generator) -> Ask:
    steps = np.r_[rng.uniform(-0.2, 0.4), rng.uniform(0.4, 0.9, size=2)]
    thresholds = np.sort(rng.choice([-1, 1]) * steps.cumsum()).round(1)
    at_or_below = np.r_[norm.cdf(thresholds), 1].round(2)
    areas = np.diff(at_or_below, prepend=0)
    widths = np.diff(np.r_[-3, thresholds, 3]) / 6
    require(np.abs(areas - widths).max() > 0.15)
    mistakes = [
        Answer(
            percentages(at_or_below),
            """Those are the shares at or below each rating, from which thresholds are found. The
            share of one rating is the difference between two of them.""",
        ),
        Answer(
            percentages(areas[::-1]),
            """Those are the right areas in the wrong order. High thresholds are hard to pass, and
            so give low ratings, while low thresholds give high ratings.""",
        ),
        Answer(
            percentages(np.full(4, 0.25)),
            """Thresholds need not divide people into equal groups. They lie wherever people draw
            the line between one answer and the next.""",
        ),
    ]
    return Ask(
        """Suppose that an item has four ratings, made by cutting a standard normal hidden response
        at the three thresholds shown.

        About what shares of people give the ratings 1, 2, 3 and 4?""",
        right=Answer(
            percentages(areas),
            """Each share is the area under the curve between two thresholds. These lie off to one
            side, so the ratings are lopsided although the hidden response is normal.""",
        ),
        wrong=[
            Answer(
                percentages(widths),
                """Those follow the widths of the bands on the page. People are crowded near the
                middle of the curve, so a band in the tail holds few, however wide it is.""",
            ),
            mistakes[rng.integers(3)],
            Answer(
                percentages(np.diff(norm.cdf([-np.inf, -1, 0, 1, np.inf]))),
                """A normal hidden response need not give bell-shaped ratings. That would take
                thresholds placed evenly about zero.""",
            ),
        ],
        picture=Sketch(
            f"A standard normal curve, drawn from -3 to 3, is cut at {thresholds[0]:z.1f}, "
            f"{thresholds[1]:z.1f} and {thresholds[2]:z.1f} into bands numbered 1 to 4.",
            lambda ax: draw_thresholds(ax, thresholds),
        ),
    )


def percentages(shares: np.ndarray) -> str:
    return ", ".join(f"{share:.0%}" for share in shares)


def draw_thresholds(ax: Axes, thresholds: np.ndarray) -> None:
    response = np.linspace(-3, 3, 200)
    ax.fill_between(response, norm.pdf(response), alpha=0.35)
    ax.vlines(thresholds, 0, 0.48, color="black", linewidth=1)
    edges = np.r_[-3, thresholds, 3]
    for rating, middle in enumerate((edges[:-1] + edges[1:]) / 2, start=1):
        ax.text(middle, 0.44, str(rating), ha="center", weight="bold")
    ax.set(xlabel="Hidden response", ylabel="Density", xlim=(-3, 3), ylim=(0, 0.5))


@after("Ratings are not measurements")
def the_item_for_the_job(rng: Generator) -> Ask:
    names = rng.permutation(["P", "Q", "R", "S"]).tolist()
    side = rng.choice([-1, 1])
    difficulties = side * (np.array([1.5, 0, 1.5, -1.5]) + rng.uniform(-0.15, 0.15, size=4))
    discriminations = np.array([1.6, 3.5, 0.35, 1.6]) * rng.uniform(0.9, 1.1, size=4)
    curves = dict(sorted(zip(names, zip(discriminations, difficulties, strict=True), strict=True)))
    low, high = sorted([side, 2 * side])
    at_low = norm.cdf(discriminations * (low - difficulties))
    at_high = norm.cdf(discriminations * (high - difficulties))
    rises = at_high - at_low
    require(rises[0] > 3 * rises[1:].max())
    described = [
        f"Item {name} passes one half at {middle:z.1f}, with a discrimination of {slope:.1f}."
        for name, (slope, middle) in curves.items()
    ]
    return Ask(
        f"""These are the curves of four imaginary yes-or-no items. A clinic needs to distinguish
        people whose trait is near {low} from people whose trait is near {high}.

        Which item does that best?""",
        right=Answer(
            f"Item {names[0]}",
            f"""An item tells people apart where its curve is steep. Between these two places its
            chance of a yes goes from {at_low[0]:.0%} to {at_high[0]:.0%}.""",
        ),
        wrong=[
            Answer(
                f"Item {names[1]}",
                """It has the steepest curve, and so the largest loading, but it is steep near the
                average. The clinic's two kinds of people nearly all give it the same answer.""",
            ),
            Answer(
                f"Item {names[2]}",
                f"""It passes one half in the right place, but it is only weakly tied to the trait.
                Its chance of a yes goes from {at_low[2]:.0%} to just {at_high[2]:.0%}.""",
            ),
            Answer(
                f"Item {names[3]}",
                """Its answer is almost certain for both kinds of people, and so says nothing about
                which is which. It would serve at the other end of the trait.""",
            ),
        ],
        picture=Sketch(
            " ".join(["Four rising curves of the chance of a yes against the trait.", *described]),
            lambda ax: draw_curves(ax, curves),
        ),
    )


def draw_curves(ax: Axes, curves: dict[str, tuple[float, float]]) -> None:
    trait = np.linspace(-3, 3, 200)
    for (name, (slope, middle)), dashes in zip(curves.items(), ["-", "--", "-.", ":"], strict=True):
        ax.plot(trait, norm.cdf(slope * (trait - middle)), linestyle=dashes, label=name)
    ax.set(xlabel="The trait, in standard deviations", ylabel="Chance of a yes", xlim=(-3, 3))
    ax.legend(title="Item", loc="center left", bbox_to_anchor=(1, 0.5))


@after("Writing it up")
def the_sentence_that_overreaches() -> Ask:
    return Ask(
        """A report says: “We analysed 900 people's four-point ratings. Polychoric correlations gave
        a mean loading of 0.68, against 0.60 for Pearson's, with the same three factors. The model
        was rejected by its chi-square, with an RMSEA of 0.04.” Four conclusions follow.

        Three of them are fair. Which one is not?""",
        right=Answer(
            "Polychoric correlations have made the sum scores more accurate.",
            """The larger loadings belong to the hidden responses, which nobody has observed. The
            ratings, and so their sums, are exactly what they were before.""",
        ),
        wrong=[
            Answer(
                "These items form the same groups under both kinds of correlation.",
                """This is fair, since both kinds gave the same three factors. Coarse ratings often
                shrink the loadings and leave their pattern alone.""",
            ),
            Answer(
                "Three factors come close to the correlations, but do not fit exactly.",
                """This is fair. The chi-square detects that there is a flaw, and the RMSEA
                estimates it to be small.""",
            ),
            Answer(
                "The larger loadings depend on assuming that hidden responses are normal.",
                """This is fair. A polychoric correlation supposes that the hidden responses are
                jointly normal, and we see only the boxes into which they fell.""",
            ),
        ],
    )


@after("Where this can mislead")
def common_and_rare_symptoms() -> Ask:
    return Ask(
        """In a survey, 3,000 people say yes or no to twelve symptoms. Pearson correlations give two
        clean factors. The six symptoms of one are each reported by about 85% of people, and the six
        of the other by about 10%. Nothing else seems to distinguish the two sets.

        Which step would best show whether there are really two traits?""",
        right=Answer(
            "Factor the items' tetrachoric correlations instead.",
            """Pearson's correlation is weakened most between a common and a rare symptom, which can
            make two blocks out of one trait. Tetrachoric correlations allow for the thresholds.""",
        ),
        wrong=[
            Answer(
                "Factor Spearman's rank correlations instead.",
                """With two answers, the ranks are just two other numbers for no and yes. Spearman's
                correlation is then exactly Pearson's.""",
            ),
            Answer(
                "Repeat the analysis in a second large sample.",
                """A second sample guards against chance. A factor that comes from the thresholds is
                in the population's Pearson correlations too, and would appear again.""",
            ),
            Answer(
                "Standardise each symptom before factoring.",
                """Correlations already standardise. That makes the means and variances equal, but
                leaves the items as lopsided as before.""",
            ),
        ],
    )
