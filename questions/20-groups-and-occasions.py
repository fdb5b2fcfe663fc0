import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator
from scipy.stats import chi2

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("A difference that is only an item's bias")
def how_much_is_bias(rng: Generator) -> Ask:
    slope = int(rng.choice([1, 2]))
    kappa = int(rng.choice([-2, -1, 1, 2]))
    bias = int(rng.choice([-4, -3, -2, -1, 1, 2, 3, 4]))
    gap = slope * kappa + bias
    return Ask(
        """The lines show the expected mark on one imaginary item in two groups. The dot and the
        ring are at the groups' means.

        Two people, one from each group, have the same level of the trait. What is the expected
        difference in their marks (second group minus first)?""",
        right=Answer(
            f"{bias}",
            """At any one value of the trait, the difference is the vertical distance between the
            lines. That is the item's bias.""",
        ),
        wrong=[
            Answer(
                f"{gap}",
                f"""That is the gap between the groups' mean marks. It mixes the bias with the
                effect of their different traits, which is {slope} × {kappa}.""",
            ),
            Answer(
                f"{slope * kappa}",
                """That is the part of the groups' gap that their different traits explain. Between
                two people with the same trait, that part vanishes.""",
            ),
            Answer(
                "0",
                """Parallel lines mean equal loadings. Equal traits give equal marks only if the
                intercepts are equal too, so that the lines coincide.""",
            ),
        ],
        picture=Sketch(
            "Two parallel lines of expected mark against trait. The first group's mean is at a "
            f"trait of 0 and a mark of 10. The second's is at a trait of {kappa} and a mark of "
            f"{10 + gap}. Both lines have a slope of {slope}.",
            lambda ax: draw_lines(ax, slope, kappa, bias),
            inches=(4.8, 3.6),
        ),
    )


def draw_lines(ax: Axes, slope: int, kappa: int, bias: int) -> None:
    trait = np.array([min(0, kappa) - 0.5, max(0, kappa) + 0.5])
    ax.plot(trait, 10 + slope * trait, "C0-", label="first group")
    ax.plot(trait, 10 + bias + slope * trait, "C1--", label="second group")
    ax.plot(0, 10, "C0o", markersize=7)
    ax.plot(kappa, 10 + bias + slope * kappa, "C1o", markersize=11, fillstyle="none", mew=2)
    ax.set(xlabel="Trait", ylabel="Expected mark")
    ax.locator_params(integer=True, nbins=15)
    ax.grid(color="0.88")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


@after("A difference that is only an item's bias")
def the_gap_out_of_line(rng: Generator) -> Ask:
    names = rng.permutation(["Fractions", "Money", "Shapes", "Time"]).tolist()
    kappa = rng.choice([0.4, 0.5, 0.6])
    loadings = rng.choice(np.arange(4, 23, 2), size=4, replace=False) / 10
    gaps = kappa * loadings
    gaps[0] += rng.choice([-1, 1]) * rng.integers(30, 50) / 100
    require(gaps[0] > 0.1 and np.diff(np.sort(gaps)).min() > 0.03)
    sums = [f"{gap:.2f} / {loading}" for gap, loading in zip(gaps, loadings, strict=True)]
    lessons = {
        int(gaps.argmax()): "It has the largest gap, but its loading accounts for that.",
        int(gaps.argmin()): "It has the smallest gap, but a weak test need not be a biased one.",
    }
    usual = "A gap is no sign of bias when the groups differ in the trait."
    return Ask(
        """Suppose that four tests of arithmetic have the same loadings in two very large groups,
        and that exactly one test is biased. The gap is the second group's mean minus the first's.

        Which is the biased test?""",
        right=Answer(
            names[0],
            f"""Without bias, each gap is the loading times the groups' difference in the trait.
            Three tests agree that this is {kappa}, but here {sums[0]} is
            {gaps[0] / loadings[0]:.2f}.""",
        ),
        wrong=[
            Answer(
                names[i],
                f"""{lessons.get(i, usual)} Its gap divided by its loading, {sums[i]}, is the same
                {kappa} as for two other tests.""",
            )
            for i in (1, 2, 3)
        ],
        table=pd.DataFrame(
            {"Loading": loadings, "Gap": gaps}, index=pd.Index(names, name="Test")
        ).sort_index(),
    )


@after("Four levels of invariance")
def how_far_up_the_ladder(rng: Generator) -> Ask:
    items = int(rng.integers(5, 9))
    claims = np.array([items - 1, items - 1, items])
    costs = rng.chisquare(claims)
    require(np.all(chi2.sf(costs, claims) > 0.15))
    failure = int(rng.integers(3))
    costs[failure] += rng.uniform(40, 80)
    equalities = ["loadings", "intercepts", "residual variances"]
    found = f"Equal {equalities[failure]} cost {costs[failure]:.1f} for {claims[failure]} claims"
    allowed = [
        "Neither the factors' variances nor their means",
        "The factors' variances, but not their means",
        "The factors' variances and also their means",
    ]
    reasons = [
        "Without a shared unit nothing can be compared, whatever the later steps cost.",
        "Equal loadings passed, which gives a shared unit. But means need a shared origin too.",
        "But the loadings and intercepts passed, and the factors' unit and origin need no more.",
    ]
    objections = [
        "That would follow if equal loadings had failed. They cost about what chance would.",
        "That would follow if equal loadings had passed, and equal intercepts had then failed.",
        "That needs equal loadings and equal intercepts, and each to cost about its claims.",
    ]
    fails = f"Here it is the {equalities[failure]} that fail."
    wrong = [
        Answer(allowed[level], f"{objections[level]} {fails}")
        for level in range(3)
        if level != failure
    ]
    means_alone = Answer(
        "The factors' means, but not their variances",
        """No result allows that. A difference of means needs a shared unit as well as a shared
        origin, and a shared unit is all that the variances need.""",
    )
    return Ask(
        f"""Suppose that one factor fits {items} items well in each of two groups. More is then held
        equal, step by step. The table gives each step's rise in chi-square and in degrees of
        freedom.

        With no item freed, what may be compared between the groups?""",
        right=Answer(allowed[failure], f"{found}, which is a failure. {reasons[failure]}"),
        wrong=[*wrong, means_alone],
        table=pd.DataFrame(
            {"Rise in χ²": [f"{cost:.1f}" for cost in costs], "Rise in df": claims},
            index=pd.Index([name.capitalize() for name in equalities], name="Also equal"),
        ),
    )


@after("Does a test mean the same in two groups?")
def what_a_freed_intercept_means() -> Ask:
    return Ask(
        """Town and country pupils take six tests of reasoning. Equal loadings pass, but equal
        intercepts fail. The intercept of a test about timetables is freed, and is higher in the
        town. The other intercepts then pass. The town's lead in the factor falls from 0.30 to 0.05,
        with an interval from -0.10 to 0.20.

        Which sentence belongs in the report?""",
        right=Answer(
            "At equal reasoning ability, town pupils score higher on timetables.",
            """That is what a higher intercept means, taking the other five tests as anchors. The
            groups differ in something that this test measures and the factor does not.""",
        ),
        wrong=[
            Answer(
                "The test on timetables measures reasoning less well in the country.",
                """How strongly a test responds to the trait is its loading, and equal loadings
                passed. An intercept raises or lowers everybody's expected mark alike.""",
            ),
            Answer(
                "The two groups have been shown to be equal in their reasoning.",
                """The interval still allows a lead of 0.20. And invariance says that the ruler is
                the same, which is a different matter from the groups being the same.""",
            ),
            Answer(
                "Equal intercepts failed, so the groups' reasoning cannot be compared.",
                """One biased test need not end the comparison. With its intercept freed, the other
                five can carry the origin from one group to the other.""",
            ),
        ],
    )


@after("Invariance of ordinal items")
def thresholds_that_cost_nothing() -> Ask:
    return Ask(
        """Eight items are answered “never”, “sometimes” or “often” by 2,000 people in each of two
        countries. Every answer occurs in both, and the items are analysed as ordinal. Holding the
        thresholds equal leaves the chi-square and its degrees of freedom exactly as they were.

        What does that show?""",
        right=Answer(
            "With three answers, equal thresholds make no claim that can be tested.",
            """Two thresholds only give the second country's hidden response its origin and unit,
            and any two can be made to line up. Report this level as assumed, and not as passed.""",
        ),
        wrong=[
            Answer(
                "The countries draw the lines between answers in the same places.",
                """Even true claims cost something in a sample, about 1 each. No rise in the degrees
                of freedom means that no claim was tested.""",
            ),
            Answer(
                "With three answers, these samples are too small to reveal a difference.",
                """A small sample gives a weak test, but it still has degrees of freedom. Here a
                million people would give the same result.""",
            ),
            Answer(
                "The items are unbiased, so loadings and intercepts need no test.",
                """Shared thresholds only put the hidden responses on one scale. Whether they follow
                the trait by the same line in both countries is still to be tested.""",
            ),
        ],
    )


@after("Change over time")
def occasions_taken_for_groups() -> Ask:
    return Ask(
        """The same 150 patients fill in an invariant scale before and after a treatment, and nobody
        drops out. Their trait correlates 0.8 between the occasions. An analyst treats “before” and
        “after” as two independent groups of 150.

        What does that do to the estimate of the mean change?""",
        right=Answer(
            "It is about right, but its standard error is too large.",
            """Each patient's lasting level cancels from a change, whose variance is 2 × (1 − 0.8).
            Independent groups would have 2, so a real change may be put down to chance.""",
        ),
        wrong=[
            Answer(
                "It is about right, but its standard error is too small.",
                """Counting people twice does overstate the precision of an overall mean. For a
                difference it is the other way round, because the shared part cancels.""",
            ),
            Answer(
                "It is much too large, but its standard error is about right.",
                """The mean of the changes is the change in the means, however the rows are paired.
                It is the precision that depends on the pairing.""",
            ),
            Answer(
                "It is much too small, but its standard error is about right.",
                """The differences between patients do not dilute the change in the mean. They blur
                it, by being counted as sampling error.""",
            ),
        ],
    )


@after("Where this can mislead")
def the_bias_that_passes() -> Ask:
    return Ask(
        """A scale has five items, with loadings from 0.4 to 0.9. Two very large groups are equal in
        the trait, but the translation that one of them reads has a fault.

        Which fault would pass the tests of invariance, and be reported as a difference in the
        trait?""",
        right=Answer(
            "Every item is raised by half of its own loading.",
            """That is exactly what half a unit more of the trait would do. The tests compare the
            items only with each other, so no sample can tell the two apart.""",
        ),
        wrong=[
            Answer(
                "Every item is raised by the same half of a point.",
                """A real difference moves the strong items more than the weak ones. Equal gaps with
                such unequal loadings would fail the test of the intercepts.""",
            ),
            Answer(
                "The strongest item alone is raised by half of its loading.",
                """A difference in the trait would show in the other four as well. Their gaps of
                zero contradict it, and the test of the intercepts fails.""",
            ),
            Answer(
                "The weakest item alone is raised by half of a point.",
                """A weak item has little say in the factor, but its mean is still checked. A large
                gap in that item and no gap in the others is easy to detect.""",
            ),
        ],
    )
