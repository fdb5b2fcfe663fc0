import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("How many?")
def read_the_scree(rng: Generator) -> Ask:
    n, p = 60, 24
    traits = int(rng.integers(2, 5))
    trait_of = rng.choice(traits, size=p, p=rng.dirichlet(np.full(traits, 6)))
    table = rng.normal(0, 0.8, (n, traits))[:, trait_of] + rng.normal(size=(n, p))
    values = eigenvalues(table)
    kaiser = int(np.sum(values >= 1))
    require(traits + 1 < kaiser < 10 and values[:12].sum() > 0.8 * p)
    noise = np.quantile([eigenvalues(rng.normal(size=(n, p))) for _ in range(40)], 0.95, axis=0)
    k = int(np.argmax(values < noise))
    require(k > 0 and np.abs(values - noise)[: k + 1].min() > 0.2)
    steepest = int(np.argmin(np.diff(values))) + 1
    third = Answer(
        f"{steepest}",
        """That stops at the steepest drop. A component can be far smaller than the one before it,
        and still be larger than chance would make it.""",
    )
    if steepest == k:
        third = Answer(
            f"{np.sum(values.cumsum() < 0.8 * p) + 1}",
            """That many are needed to reach 80% of the variance. Such a target takes no account
            of chance, and can be met by adding components of pure noise.""",
        )
    return Ask(
        f"""The plot shows the first 12 eigenvalues of a simulated table of {n} rows and {p}
        standardised columns. The dashed line is the 95% cut-off from tables of noise of that size.

        How many components does parallel analysis keep?""",
        right=Answer(
            f"{k}",
            f"""It keeps components until one fails to beat its own cut-off. Component {k + 1} is
            the first to fail, with {values[k]:.1f} against {noise[k]:.1f}.""",
        ),
        wrong=[
            Answer(
                f"{kaiser}",
                f"""That counts the eigenvalues above 1, which is Kaiser's rule. With so few rows
                even noise has several above 1, and its first can reach {noise[0]:.1f}.""",
            ),
            Answer(
                f"{k + 1}",
                """That includes the first component to fall below the dashed line. It shows where
                to stop, but it is no larger than noise, and is not kept.""",
            ),
            third,
        ],
        picture=Sketch(
            f"A scree plot. The eigenvalues are {listed(values)}. The cut-offs: {listed(noise)}.",
            lambda ax: draw_scree(ax, values[:12], noise[:12]),
        ),
    )


def eigenvalues(table: np.ndarray) -> np.ndarray:
    return np.linalg.eigvalsh(np.corrcoef(table.T))[::-1]


def listed(values: np.ndarray) -> str:
    return ", ".join(f"{value:.2f}" for value in values[:12])


def draw_scree(ax: Axes, values: np.ndarray, noise: np.ndarray) -> None:
    numbers = np.arange(1, len(values) + 1)
    ax.plot(numbers, values, "o-", label="the table")
    ax.plot(numbers, noise, "--", label="noise (95%)")
    ax.set(xlabel="Component", xticks=numbers)
    ax.set(ylabel="Eigenvalue", yticks=range(int(values[0]) + 2))
    ax.grid(axis="y", color="0.88")
    ax.legend()


@after("The correlation circle")
def trust_the_long_arrows(rng: Generator) -> Ask:
    is_opposed = rng.random() < 0.5
    long, partner, across, short, shorter = (str(name) for name in rng.permutation(list("VWXYZ")))
    start = int(rng.integers(0, 36)) * 10
    arrows = {  # the length, and the angle in degrees
        long: (0.96, start),
        partner: (0.95, start + (200 if is_opposed else -25)),
        across: (0.94, start + 90),
        short: (0.5, start + 108),
        shorter: (0.33, start + 128),
    }
    in_sight = 0.96 * 0.95 * np.cos(np.radians(arrows[partner][1] - start))
    out_of_sight = np.sqrt((1 - 0.96**2) * (1 - 0.95**2))
    described = [f"{name}: {size} at {at % 360}°" for name, (size, at) in sorted(arrows.items())]
    return Ask(
        """Suppose that this correlation circle shows five of the variables in a large table.

        Which pair is sure to have a strong correlation, whether positive or negative?""",
        right=Answer(
            pair(long, partner),
            f"""Both arrows almost reach the circle, so little of either is out of sight. Their dot
            product is {in_sight:.2f}, and the other components can change that by
            {out_of_sight:.2f} at most.""",
        ),
        wrong=[
            Answer(
                pair(short, shorter),
                """The angle is small, but both arrows are short. Most of each variable lies on
                other components, where they may agree or disagree.""",
            ),
            Answer(
                pair(long, across),
                """Both are long, so their angle can be trusted. But it is a right angle, which
                means a correlation near zero.""",
            ),
            Answer(
                pair(across, short),
                f"""They point nearly the same way, but three quarters of the variance of {short}
                is out of sight. An angle gives the correlation only if both arrows are long.""",
            ),
        ],
        picture=Sketch(
            f"Five arrows in a circle of radius 1, with lengths and angles {'; '.join(described)}.",
            lambda ax: draw_circle(ax, arrows),
            inches=(3.6, 3.5),
        ),
    )


def pair(*names: str) -> str:
    return " and ".join(sorted(names))


def draw_circle(ax: Axes, arrows: dict[str, tuple[float, int]]) -> None:
    around = np.linspace(0, 2 * np.pi, 200)
    ax.plot(np.cos(around), np.sin(around), color="grey", linewidth=0.8)
    for name, (length, degrees) in arrows.items():
        x, y = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        style = {"arrowstyle": "-|>", "color": "C0", "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (length * x, length * y), (0, 0), arrowprops=style)
        ax.text((length + 0.14) * x, (length + 0.14) * y, name, ha="center", va="center")
    ax.set(xlim=(-1.25, 1.25), ylim=(-1.25, 1.25), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set(xlabel="Loading on PC1", ylabel="Loading on PC2", aspect="equal")


@after("Three measures of importance")
def which_measure(rng: Generator) -> Ask:
    first, second = rng.choice([0.3, 0.4, 0.5, 0.6, 0.7, 0.8], size=2)
    sizes = [float(rng.choice([3, 3.5, 4, 5])), float(rng.choice([1.5, 2, 2.5]))]
    communality, contribution = first**2 + second**2, first**2 / sizes[0]
    require(communality < 0.95)
    require(np.diff(np.sort([communality, first, first**2, contribution])).min() > 0.04)
    measures = {
        "What share of the variance of acidity do the two components hold together?": Answer(
            f"{communality:.0%}",
            f"""That is the communality, {first}² + {second}²: the share of the variable that the
            kept components hold together.""",
        ),
        "What share of the variance of acidity does the first component hold?": Answer(
            f"{first**2:.0%}",
            f"That is cos2, {first}²: the share of the variable that the first component holds.",
        ),
        "What share of the variance of the first component is contributed by acidity?": Answer(
            f"{contribution:.0%}",
            f"""That is the contribution, {first}² divided by the eigenvalue, {sizes[0]}: the share
            of the component that comes from the variable.""",
        ),
    }
    asked = str(rng.choice(list(measures)))
    unsquared = "That is the loading, a correlation. A share of variance comes from its square."
    return Ask(
        f"""Suppose that a PCA of twelve standardised measurements of soil keeps two components.

        {asked}""",
        table=pd.DataFrame(
            [sizes, [first, second]], ["Eigenvalue", "Loading of acidity"], ["PC1", "PC2"]
        ),
        right=measures.pop(asked),
        wrong=[*measures.values(), Answer(f"{first:.0%}", unsquared)],
    )


@after("Naming the components")
def read_a_contrast() -> Ask:
    return Ask(
        """Suppose that four measurements of some birds have these loadings. One bird has a score
        near zero on the first component, and a large negative score on the second.

        What is that bird likely to look like?""",
        table=pd.DataFrame(
            {"PC1": [0.80, 0.76, 0.78, 0.78], "PC2": [0.50, 0.54, -0.52, -0.52]},
            index=["Wing length", "Tail length", "Beak length", "Beak depth"],
        ),
        right=Answer(
            "Of middling size, with a large beak and short wings.",
            """The first component is a size, on which zero is average. The second is a contrast,
            and its negative end is high in the variables with negative loadings.""",
        ),
        wrong=[
            Answer(
                "Of middling size, with a small beak and long wings.",
                """A negative loading does not mean that the beak is small. It means that the beak
                grows as the score falls, and this bird's score is low.""",
            ),
            Answer(
                "Very small overall, with a large beak for its wings.",
                """Scores are measured from the centre of the cloud. Zero on a size is an average
                bird, and a very small one would have a large negative score.""",
            ),
            Answer(
                "Very small overall, with a small beak for its wings.",
                """A negative score on a contrast does not mean less of everything. It means less
                of the variables that load positively, and more of the others.""",
            ),
        ],
    )


@after("Checking the names")
def evidence_for_a_name() -> Ask:
    return Ask(
        """A PCA is run on six tests of fitness. From its loadings, the analyst calls the
        first component "endurance". A colleague doubts the name.

        Which further finding would do the most to support it?""",
        right=Answer(
            "People with higher scores did better in a later cycling race.",
            """The race took no part in the PCA, so it could have contradicted the name. That makes
            it a supplementary variable, and a real test.""",
        ),
        wrong=[
            Answer(
                "People with higher scores ran for longer in one of the six tests.",
                """That only repeats one of the loadings, from which the name was guessed. They
                cannot also serve as a test of it.""",
            ),
            Answer(
                "Its eigenvalue is far above the cut-off from random data.",
                """That shows that the component is larger than chance. It would be just as large
                if it were really age or body size.""",
            ),
            Answer(
                "A second sample of people gives almost the same loadings.",
                """That shows that the component is stable. A wrong name for it would be just as
                wrong in the second sample.""",
            ),
        ],
    )


@after("Sample and population")
def new_patients() -> Ask:
    return Ask(
        """In a sample of 25 patients, the first component of 15 measurements holds 40% of the
        variance. Its weights are then applied, unchanged, to thousands of new patients from the
        same population.

        What share of their variance should you expect it to hold?""",
        right=Answer(
            "Somewhat under 40%, as the weights were fitted partly to chance.",
            """PCA searched for the direction in which these 25 happened to vary the most. New
            patients share the real part of that spread, but not its accidents.""",
        ),
        wrong=[
            Answer(
                "Still 40%, as a sample variance is right on average.",
                """That holds along a direction that is fixed in advance. This one was chosen for
                having the greatest variance in the sample, which biases the figure.""",
            ),
            Answer(
                "Somewhat over 40%, as the noise averages out in so many rows.",
                """More rows measure the share more exactly. They do not make any one patient less
                noisy, nor improve weights that are already fixed.""",
            ),
            Answer(
                "About 7%, as the weights suit only the rows that chose them.",
                """One part in 15 is what a direction picked at random would hold. A share of 40%
                is well beyond noise, so these weights have caught something real.""",
            ),
        ],
    )


@after("Sample and population")
def which_will_come_back() -> Ask:
    return Ask(
        """A study of 300 people and ten variables finds the eigenvalues 4.5, 1.62, 1.58 and 0.5,
        followed by smaller ones. Another team repeats it with 300 new people from the same
        population.

        Apart from signs, what should they expect of their first three components?""",
        right=Answer(
            "The first will match; the next two may be new blends of the old two.",
            """An eigenvector wanders towards those whose eigenvalues are close to its own. The
            second and third can turn freely in their plane, which is well apart from the rest.""",
        ),
        wrong=[
            Answer(
                "All three will match, since all three eigenvalues are well above 1.",
                """A large eigenvalue does not fix a direction. That takes a gap on each side of
                it, and 1.62 is very close to 1.58.""",
            ),
            Answer(
                "The first will match; the next two are noise, and will be unrelated.",
                """Close eigenvalues need not be noise. These two stand far above the fourth, so
                the plane that they span will come back.""",
            ),
            Answer(
                "All three will match, though the last two may appear in either order.",
                """A swap is only one of the possibilities. The cloud is nearly round in their
                plane, so the new axes can lie at any angle in it.""",
            ),
        ],
    )
