import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require

SOIL = ["acidity", "clay", "moisture", "nitrogen", "salt", "stones"]


def simulated_loadings(rng: Generator, variables: int) -> np.ndarray:
    """Of every component. A short table of noise has correlations of all sizes."""
    rows = rng.standard_normal((2 * variables + 2, variables))
    values, vectors = np.linalg.eigh(np.corrcoef(rows.T))
    return np.asarray(vectors * np.sqrt(values))[:, ::-1]


@after("The data, and what we cannot have")
def from_the_matrix_alone() -> Ask:
    return Ask(
        """A medical article prints the correlation matrix of eight blood tests, and nothing else
        about its patients. You want to check its PCA of the standardised tests.

        Which of these can you work out?""",
        right=Answer(
            "How much of each test the first two components hold",
            """The matrix gives the eigenvalues and eigenvectors, and so the loadings. A test's
            share is the sum of its first two squared loadings.""",
        ),
        wrong=[
            Answer(
                "How many patients have a positive score on the first component",
                """Scores need the rows. They average zero, but that does not put half of them
                above zero, since they may be skewed.""",
            ),
            Answer(
                "What the components would be if the tests kept their own units",
                """That analysis needs the covariances. A correlation has had both standard
                deviations divided out, and they cannot be recovered from it.""",
            ),
            Answer(
                "Whether one mistyped result has made a component of its own",
                """One wild row and a trend through all the rows can give the same correlation.
                To tell them apart you must see the rows.""",
            ),
        ],
    )


@after("How much of each variable does a component hold?")
def loading_from_running_sums(rng: Generator) -> Ask:
    held = (simulated_loadings(rng, 6) ** 2).cumsum(axis=1).round(2)[:3, :4]
    row, k = int(rng.integers(3)), int(rng.integers(2, 5))
    before, now = held[row, k - 2], held[row, k - 1]
    gain = now - before
    require(gain > 0.08 and before > 0.05)
    slips = {
        now: f"""That is a running sum of squared loadings: the share that the first {k} components
            hold between them.""",
        now**0.5: f"""The root of {now:.2f} is a correlation, and it credits this one component with
            all that the earlier ones hold as well.""",
        now**0.5 - before**0.5: """That takes the roots first, and then subtracts. It is shares of
            variance that add up, and correlations do not.""",
    }
    why = f"Component {k} adds {now:.2f} − {before:.2f} = {gain:.2f} to the communality. "
    if rng.random() < 0.6:
        question = f"Ignoring its sign, what is the correlation of {SOIL[row]} with component {k}?"
        answer = gain**0.5
        why += "That is the squared loading, and its root is the correlation."
        slips[gain] = "That is the share that this component holds, which is a squared correlation."
    else:
        question = f"What share of the variance of {SOIL[row]} does component {k} hold by itself?"
        answer = gain
        why += "The components are uncorrelated, so that is its own share."
        slips[gain**0.5] = "That is the size of the loading. The share is its square."
    shown = rng.permutation(list(slips))[:3]
    require(np.diff(np.sort([answer, *shown])).min() > 0.04)
    return Ask(
        f"""Six simulated measures of soil are standardised for a PCA. The table gives the
        communalities of three of them when the first k components are kept.

        {question}""",
        right=Answer(f"{answer:.2f}", why),
        wrong=[Answer(f"{value:.2f}", slips[value]) for value in shown],
        table=pd.DataFrame(held, SOIL[:3], [f"k = {kept}" for kept in range(1, 5)]),
    )


@after("Variables as vectors")
def behind_the_shadows(rng: Generator) -> Ask:
    loadings = simulated_loadings(rng, 4).round(2)
    first, second = np.triu_indices(4, 1)
    hidden = (loadings[first, 2:] * loadings[second, 2:]).sum(axis=1)
    most_misleading = np.abs(hidden).argmax()
    a, b = loadings[first[most_misleading]], loadings[second[most_misleading]]
    in_plane = a[:2] @ b[:2]
    lengths = np.hypot(*a[:2]), np.hypot(*b[:2])
    cosine = in_plane / np.prod(lengths)
    require(min(lengths) > 0.5 and cosine < 0.97)
    require(np.diff(np.sort([a @ b, in_plane, cosine, a[0] * b[0]])).min() > 0.06)
    listed_a, listed_b = (", ".join(f"{value:z.2f}" for value in row) for row in (a, b))
    return Ask(
        f"""A PCA of four simulated, standardised variables has four components. A's loadings on
        them are ({listed_a}), and B's are ({listed_b}). On the plane of the first two, their
        arrows are {np.degrees(np.arccos(cosine)):.0f}° apart.

        What is the correlation of A with B?""",
        right=Answer(
            f"{a @ b:z.2f}",
            """Multiply the two rows of loadings, term by term, and add all four products. Both
            whole arrows have length 1, so this is the cosine of the true angle between them.""",
        ),
        wrong=[
            Answer(
                f"{cosine:z.2f}",
                """That is the cosine of the angle on the page. The page shows only the shadows
                of the arrows, and shadows do not keep their angles.""",
            ),
            Answer(
                f"{in_plane:z.2f}",
                """That is the part of the correlation that the first two components carry. The
                arrows stop short of the circle, so the other two have something to add.""",
            ),
            Answer(
                f"{a[0] * b[0]:z.2f}",
                """That multiplies the first loadings alone. The first component is the largest,
                but each of the others carries a part of the correlation too.""",
            ),
        ],
        picture=Sketch(
            "Two arrows, A and B, inside a circle of radius 1. Each ends at its first two "
            f"loadings, and their lengths are {lengths[0]:.2f} and {lengths[1]:.2f}.",
            lambda ax: draw_shadows(ax, {"A": a[:2], "B": b[:2]}),
            inches=(3.3, 3.1),
        ),
    )


def draw_shadows(ax: Axes, tips: dict[str, np.ndarray]) -> None:
    ax.add_patch(Circle((0, 0), 1, fill=False, color="grey"))
    arrow = {"arrowstyle": "-|>", "color": "C0", "lw": 1.6, "shrinkA": 0, "shrinkB": 0}
    for name, tip in tips.items():
        ax.annotate("", (tip[0], tip[1]), (0, 0), arrowprops=arrow)
        x, y = tip * (1 + 0.11 / np.hypot(*tip))
        ax.text(x, y, name, ha="center", va="center", backgroundcolor="white", zorder=2)
    ax.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set(xlabel="Component 1", ylabel="Component 2", aspect="equal")


@after("Four classical rules")
def behind_a_share() -> Ask:
    return Ask(
        """Two components explain 74% of the variance of five standardised variables.

        Which could be the five communalities?""",
        right=Answer(
            "0.95, 0.95, 0.90, 0.90, 0.00",
            """The share explained is the average communality, and these average 0.74. Two close
            pairs and a variable unrelated to both would give them: one variable is wholly lost.""",
        ),
        wrong=[
            Answer(
                "0.95, 0.90, 0.85, 0.80, 0.74",
                """The share explained is no floor under the variables. If none keeps less than
                74% and some keep more, the components explain more than 74%.""",
            ),
            Answer(
                "0.74, 0.70, 0.65, 0.60, 0.55",
                """The share explained is no ceiling. If none keeps more than 74% and some keep
                less, the components explain less than 74%.""",
            ),
            Answer(
                "0.20, 0.18, 0.14, 0.12, 0.10",
                """These add up to 0.74. But each communality is a share of one variable, and the
                total variance is that of five, so these components would explain only 15%.""",
            ),
        ],
    )


@after("Look at the weakest variable")
def enough_for_the_weakest(rng: Generator) -> Ask:
    shares = (simulated_loadings(rng, 6) ** 2).cumsum(axis=1).round(2)
    held = pd.DataFrame(shares, SOIL, range(1, 7)).loc[:, 2:5]
    threshold = float(rng.choice([0.4, 0.51, 0.6, 0.7, 0.8]))
    weakest = held.min()
    require(weakest[5] > threshold and (weakest - threshold).abs().min() > 0.015)
    k = int((weakest < threshold).sum()) + 2
    require(k > 2 and held[k - 1].mean() > threshold)  # so that the average would stop too soon

    def why_not(kept: int) -> str:
        if kept > k:
            return f"""With {kept} components every variable has enough, but the rule stops at
            the first k for which that is so."""
        return f"""With {kept} components the average variable keeps {held[kept].mean():.2f}, but
        {held[kept].idxmin()} keeps only {weakest[kept]:.2f}. The rule looks at the weakest."""

    return Ask(
        f"""The table gives the communalities of six simulated measures of soil when the first k
        components are kept. One component is too few.

        How many does the minimum-communality rule keep, with a threshold of {threshold:.2f}?""",
        right=Answer(
            f"{k} components",
            f"""The smallest communality is {weakest[k - 1]:.2f} with {k - 1} components, and
            {weakest[k]:.2f} with {k}. That is where it first reaches {threshold:.2f}.""",
        ),
        wrong=[Answer(f"{kept} components", why_not(kept)) for kept in range(2, 6) if kept != k],
        table=held.add_prefix("k = "),
    )


@after("Does it hold in New York?")
def a_variable_on_its_own() -> Ask:
    return Ask(
        """A clinic has six closely related measures of body size, for thousands of adults. It adds
        each person's day of birth, from 1 to 31, which is unrelated to all six. It standardises
        the seven columns and runs a PCA.

        Where does the variance of the day of birth go?""",
        right=Answer(
            "Into a component whose eigenvalue is near 1",
            """A variable that correlates with nothing is a component by itself, and brings its
            own variance of 1. Chance then decides on which side of Kaiser's cut-off it falls.""",
        ),
        wrong=[
            Answer(
                "Into a component whose eigenvalue is near 0",
                """An eigenvalue measures variance, and not usefulness. One near 0 comes from
                columns that repeat each other, and this column repeats nothing.""",
            ),
            Answer(
                "Into all seven components, in about equal parts",
                """A loading is a correlation. The day of birth is unrelated to the six measures,
                and so to every component that is made from them.""",
            ),
            Answer(
                "Into no component, since it shares nothing",
                """PCA does not set unshared variance aside. All the components together hold the
                whole of every variable.""",
            ),
        ],
    )


@after("Where this can mislead")
def months_go_round() -> Ask:
    return Ask(
        """Suppose that a hospital's admissions for flu peak every year around 1 January, and fall
        smoothly to a low six months later. With the months numbered 1 to 12 from January, month
        and admissions are uncorrelated, and a PCA gives month a component of its own.

        Which change would make the two correlate strongly?""",
        right=Answer(
            "Numbering the months from April",
            """The low months then come early and the high ones late, so a straight line fits
            fairly well. A correlation with a circular variable depends on where the circle is
            cut, and so do the components.""",
        ),
        wrong=[
            Answer(
                "Numbering the months backwards",
                """That changes only the sign of a correlation. The high months would still lie
                at both ends, and cancel each other.""",
            ),
            Answer(
                "Standardising the two columns",
                """A correlation is already free of means and units. Standardising cannot bring
                month 12 next to month 1.""",
            ),
            Answer(
                "Adding many more years of records",
                """The zero is no accident of a small sample. Every further year has the same
                U shape, which no straight line follows.""",
            ),
        ],
    )
