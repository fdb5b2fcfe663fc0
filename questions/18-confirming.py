import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.stats import chi2

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Explore one half, and keep the other")
def a_fair_test() -> Ask:
    return Ask(
        """A team has 800 people's answers to a new questionnaire, and no firm theory. It wants to
        find a model, and then to give that model a fair test.

        Which plan does so?""",
        right=Answer(
            "Explore and adjust on 400, then fit that model unchanged to the other 400.",
            """The second 400 played no part in any decision, so the model cannot have been shaped
            to their accidents. They are free to contradict it.""",
        ),
        wrong=[
            Answer(
                "Explore on all 800, then fit that model to a random 400 of them.",
                """Those 400 helped to choose the model, so their accidents are already built into
                it. The sample must be divided before anybody looks.""",
            ),
            Answer(
                "Explore on 400, then adjust that model until it fits the other 400.",
                """Adjusting is more exploring. Once the model has been altered to suit the second
                half, a third sample is needed to test it.""",
            ),
            Answer(
                "Explore on all 800, then fit that model to them by a confirmatory program.",
                """It is fresh data that make a test, and not the program. A pattern that was read
                from some answers will tend to fit those answers.""",
            ),
        ],
    )


@after("What the model claims")
def follow_the_arrows(rng: Generator) -> Ask:
    loadings = rng.integers(5, 10, size=6) / 10
    phi = rng.choice([-0.5, -0.4, -0.3, 0.3, 0.4, 0.5])
    i, j = rng.integers([0, 3], [3, 6])
    require(round(1000 * loadings[i] * phi * loadings[j]) % 10 != 5)  # no doubt about the rounding
    too_weak = [
        Answer(
            f"{loadings[i] * phi**2 * loadings[j]:.2f}",
            """That uses the factors' correlation twice. The curve has two heads, but it is one
            link, and the route crosses it once.""",
        ),
        Answer(
            f"{loadings[i] ** 2 * phi * loadings[j] ** 2:.2f}",
            """That squares the loadings. A squared loading is a share of an item's variance, but a
            correlation is passed on by the loading itself.""",
        ),
        Answer(
            "0.00",
            """A zero loading says that a factor has no direct effect on an item. The items are
            still related, because their factors correlate.""",
        ),
    ]
    too_strong = [
        Answer(
            f"{loadings[i] * loadings[j]:.2f}",
            """The product of the loadings would be right for two items of one factor. These are
            linked only as far as their factors are.""",
        ),
        Answer(
            f"{phi:.2f}",
            """That is the correlation of the factors. Each item is only a noisy sign of its factor,
            so the items correlate more weakly.""",
        ),
        Answer(
            f"{loadings[i] * phi:.2f}",
            f"""That is the correlation of item {i + 1} with the factor G. One more arrow leads from
            there to item {j + 1}.""",
        ),
    ]
    weaker = rng.choice([0, 1, 2, 2, 3])  # so that the right number's size does not give it away
    return Ask(
        f"""Suppose that this confirmatory model is true. The figures are standardised, and all
        loadings that are not drawn are zero.

        What is the correlation between items {i + 1} and {j + 1}?""",
        right=Answer(
            f"{loadings[i] * phi * loadings[j]:.2f}",
            f"""The only route between them runs through both factors, and we multiply along it:
            {loadings[i]} × {phi} × {loadings[j]}.""",
        ),
        wrong=too_weak[3 - weaker :] + too_strong[: 3 - weaker],
        picture=Sketch(
            f"A path diagram. Items 1 to 3 load {', '.join(map(str, loadings[:3]))} on factor F. "
            f"Items 4 to 6 load {', '.join(map(str, loadings[3:]))} on factor G. "
            f"The factors correlate {phi}.",
            lambda ax: draw_paths(ax, loadings, phi),
            inches=(4.8, 2.4),
        ),
    )


def draw_paths(ax: Axes, loadings: np.ndarray, phi: float) -> None:
    def label(x: float, y: float, text: str, shape: str, edge: str = "black") -> None:
        box = {"boxstyle": shape, "facecolor": "white", "edgecolor": edge}
        ax.text(x, y, text.replace("-", "−"), ha="center", va="center", bbox=box)

    for place, loading in enumerate(loadings):
        factor = 1 if place < 3 else 4
        arrow = {"arrowstyle": "-|>", "color": "black", "shrinkA": 14, "shrinkB": 0}
        ax.annotate("", (place, 0.11), (factor, 1), arrowprops=arrow)
        label((place + factor) / 2, 0.55, str(loading), "square,pad=0.1", "none")
        label(place, 0, f"item {place + 1}", "square")
    link = {"arrowstyle": "<|-|>", "color": "black", "shrinkA": 15, "shrinkB": 15}
    ax.annotate("", (1, 1), (4, 1), arrowprops=link | {"connectionstyle": "arc3,rad=0.3"})
    label(2.5, 1.42, str(phi), "square,pad=0.1", "none")
    label(1, 1, "F", "circle,pad=0.6")
    label(4, 1, "G", "circle,pad=0.6")
    ax.set(xlim=(-0.5, 5.5), ylim=(-0.15, 1.55))
    ax.set_axis_off()


@after("The test, on the other half")
def where_the_cross_loadings_go() -> Ask:
    return Ask(
        """Suppose that anxiety and depression correlate 0.3. Each has six items, and half of those
        also load about 0.25 on the other trait. A confirmatory model fixes all the cross-loadings
        at zero, and is fitted to a very large sample.

        What will it report for the correlation of the two factors?""",
        right=Answer(
            "Well above 0.3, with a narrow interval that misses the truth",
            """The cross-loadings raise the correlations between the two scales, and the model has
            only the factors' correlation to explain them with. A standard error allows for chance,
            and not for a wrong model.""",
        ),
        wrong=[
            Answer(
                "Well below 0.3, with a narrow interval that misses the truth",
                """Fixing a path at zero does not remove what it did to the data. The scales are
                still as closely related, and the model must account for that somehow.""",
            ),
            Answer(
                "Close to 0.3, with the mistake showing only in the residuals",
                """The fit moves every free parameter to make the residuals small. So a false zero
                in one place distorts the estimates in others.""",
            ),
            Answer(
                "Close to 0.3, with a wide interval that reflects the misfit",
                """An interval measures how the estimate would vary between samples. In a very large
                one it is narrow, whether or not the model is right.""",
            ),
        ],
    )


@after("Modification indices")
def repairs_in_a_fresh_sample(rng: Generator) -> Ask:
    repairs = int(rng.integers(4, 9))
    gain = round(repairs * rng.uniform(5.2, 6.5))
    mistakes = [
        Answer(
            f"It falls by about {gain}.",
            """That gain came from picking the luckiest of many candidates. The new sample has
            accidents of its own, and they are in other places.""",
        ),
        Answer(
            f"It falls by about {3.84 * repairs:.0f}.",
            """That allows 3.84 for each parameter. A useless one gains so much only one time in
            twenty, unless it was chosen for doing so.""",
        ),
        Answer(
            f"It rises by about {gain}.",
            """The added parameters are estimated afresh, and are free to be zero. So the fuller
            model cannot have the larger chi-square.""",
        ),
        Answer(
            "It stays the same.",
            """Their true values are zero, but their estimates will not be. Any free parameter picks
            up a little of a sample's noise.""",
        ),
        Answer(
            "It falls by about 1.",
            f"""That is what one useless parameter gains. Each of the {repairs} fits a little noise
            of its own, and their gains add up.""",
        ),
    ]
    return Ask(
        f"""Suppose that a model of {rng.choice([15, 18, 20, 24])} items is exactly true. An analyst
        frees {repairs} parameters, each time the one with the largest modification index, and the
        chi-square falls by {gain} in all. Both models are then fitted to a fresh sample of the same
        size.

        What do the added parameters do to the chi-square there, on average?""",
        right=Answer(
            f"It falls by about {repairs}.",
            """For the fresh sample they are useless parameters that were named in advance. Each
            lowers the chi-square by 1 on average, just as it lowers the degrees of freedom.""",
        ),
        wrong=[mistakes[0], *(mistakes[i] for i in rng.permutation([1, 2, 3, 4])[:2])],
    )


@after("Comparing models")
def the_cost_of_equal_loadings(rng: Generator) -> Ask:
    items = int(rng.integers(6, 10))
    free_df = items * (items - 3) // 2
    claims = items - 1
    free = round(free_df * rng.uniform(0.8, 1.3))
    cost = round(claims * rng.choice([rng.uniform(0.6, 1.3), rng.uniform(3, 4)]))
    equal, equal_df = free + cost, free_df + claims
    require(len({free, free_df, equal, equal_df, cost, claims}) == 6)
    for statistic in (cost, equal):
        for df in (1, claims, equal_df):
            require(not 0.02 < chi2.sf(statistic, df) < 0.1)
    mistakes = [
        Answer(
            verdict(cost, equal_df),
            f"""The rise is due to the extra claims alone, and there are {claims} of them. Setting
            it against all the degrees of freedom makes the test far too lenient.""",
        ),
        Answer(
            verdict(equal, claims),
            f"""That charges the equalities with all the misfit, of which {free} was there before
            they were imposed.""",
        ),
        Answer(
            verdict(cost, 1),
            f"""Equal loadings sound like one claim, but they replace {items} unknowns by one. Each
            unknown that is saved adds a degree of freedom.""",
        ),
    ]
    return Ask(
        f"""Suppose that one factor is fitted to {items} items by maximum likelihood, first with
        free loadings and then with all the loadings held equal.

        Which is the test of whether holding them equal makes the fit worse?""",
        right=Answer(
            verdict(cost, claims),
            f"""The models are nested, so we subtract both the chi-squares and the degrees of
            freedom. If the {claims} extra claims were true, they would cost about {claims}.""",
        ),
        wrong=[
            Answer(
                verdict(equal, equal_df),
                """That tests all the model's claims together, including that there is one factor.
                It does not single out the equalities, whose cost can be lost among the rest.""",
            ),
            *(mistakes[i] for i in rng.permutation(3)[:2]),
        ],
        table=pd.DataFrame(
            {"χ²": [free, equal], "df": [free_df, equal_df]},
            index=pd.Index(["Free", "Equal"], name="Loadings"),
        ),
    )


def verdict(statistic: int, df: int) -> str:
    side = "below" if chi2.sf(statistic, df) < 0.05 else "above"
    return f"{statistic} on {df} df, p {side} 0.05"


@after("When the answers are not normal")
def what_the_robust_estimator_changes() -> Ask:
    return Ask(
        """A correct model is fitted to reaction times by ordinary maximum likelihood. Some people
        are extreme on many of the tasks, far more often than a normal curve allows. The analyst
        changes to robust maximum likelihood (MLR).

        What should the analyst expect?""",
        right=Answer(
            "The same loadings, larger standard errors and a smaller chi-square",
            """Heavy tails make covariances vary more from sample to sample. Allowing for that
            widens the errors, and puts more of the misfit down to chance. The estimates are
            kept.""",
        ),
        wrong=[
            Answer(
                "The same loadings, smaller standard errors and a larger chi-square",
                """A better method need not give more precision. The ordinary errors were too small,
                because they assumed covariances as steady as those of normal data.""",
            ),
            Answer(
                "Different loadings, smaller standard errors and a smaller chi-square",
                """That pictures the extreme people being given less weight. This estimator is
                robust only in its judgement of chance, and fits the same covariances as before.""",
            ),
            Answer(
                "Different loadings, larger standard errors and a larger chi-square",
                """Heavy tails do not call for new estimates, and they make the ordinary test too
                harsh. Its chi-square needs dividing by a number above 1.""",
            ),
        ],
    )


@after("What are the cut-offs worth?")
def better_items_same_mistake() -> Ask:
    return Ask(
        """A scale really measures two traits that correlate 0.8, but its authors fit one factor.
        With loadings near 0.4, a large sample gives a CFI of 0.97 and an RMSEA of 0.02. They
        rewrite the items, which now load near 0.8 on the same two traits, and fit one factor again.

        What happens to the indices?""",
        right=Answer(
            "Both look worse: the CFI falls and the RMSEA rises.",
            """The indices measure misfit in the correlations. Noisy items hid the difference
            between the traits, and good ones show it, so the same mistake now fails the
            cut-offs.""",
        ),
        wrong=[
            Answer(
                "Both look better: the CFI rises and the RMSEA falls.",
                """Fit is not the quality of the items. Larger loadings make all the correlations
                larger, and with them the part that one factor cannot reproduce.""",
            ),
            Answer(
                "Neither moves much, as the model is just as wrong.",
                """The mistake among the factors is the same, but the indices see it only through
                the items. That is why one cut-off cannot suit every questionnaire.""",
            ),
            Answer(
                "The RMSEA looks worse, but the CFI looks better.",
                """The baseline's misfit does grow, which helps the CFI. But for this mistake the
                model's own misfit grows several times faster.""",
            ),
        ],
    )
