import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

import pcafa
from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Two numbers into one")
def share_of_the_first(rng: Generator) -> Ask:
    # The spread along the cloud, the spread across it, and its slope in degrees.
    shapes = {
        "thin": (rng.uniform(9, 12), 1.5, rng.choice([-60, -45, -25, 15])),
        "large": (rng.uniform(16, 18), 10, rng.choice([-30, 20, 65])),
        "rising": (rng.uniform(11, 13), 6, 45),
        "small": (rng.uniform(4, 5), 3.5, rng.choice([-45, 0, 90])),
    }
    places = rng.permutation(4) + 1
    names = {kind: f"Class {place}" for kind, place in zip(shapes, places, strict=True)}
    marks = {kind: cloud(rng, *shape) for kind, shape in shapes.items()}
    spreads = {kind: pcafa.pca(rows, scale=False).eigenvalues for kind, rows in marks.items()}
    kept = {kind: spread[1] / spread.sum() for kind, spread in spreads.items()}
    require(kept["thin"] > 0.1 + max(kept["large"], kept["rising"], kept["small"]))
    require(max(np.abs(rows - 50).max() for rows in marks.values()) < 49)
    in_order = sorted(names, key=lambda kind: names[kind])
    return Ask(
        """Four simulated classes each took two tests. In each class, PCA replaces a pupil's two
        marks by one score.

        In which class does that score keep the largest share of the variance?""",
        right=Answer(
            names["thin"],
            f"""This cloud is the thinnest for its length, so little is lost by sliding each pupil
            onto its line, whichever way that slopes. The score keeps {kept["thin"]:.0%}.""",
        ),
        wrong=[
            Answer(
                names["large"],
                f"""This cloud has the most variance, but much of it lies across the line. The
                share depends on shape and not on size, and here it is {kept["large"]:.0%}.""",
            ),
            Answer(
                names["rising"],
                f"""A line that rises along the diagonal has no advantage. What counts is how
                close the pupils lie to it, and this one keeps {kept["rising"]:.0%}.""",
            ),
            Answer(
                names["small"],
                f"""These pupils are close to any line through the centre, but they are hardly
                more spread out along it than across it. The best keeps {kept["small"]:.0%}.""",
            ),
        ],
        picture=Sketch(
            " ".join(f"{names[kind]}: {outline(*shapes[kind])}." for kind in in_order),
            lambda *axes: draw_classes(axes, {names[kind]: marks[kind] for kind in in_order}),
            inches=(4.2, 4.2),
            panels=(2, 2),
        ),
    )


def cloud(rng: Generator, along: float, across: float, slope: float) -> np.ndarray:
    cos, sin = np.cos(np.radians(slope)), np.sin(np.radians(slope))
    level = rng.normal(0, [along, across], size=(60, 2))
    return np.asarray(50 + level @ np.array([[cos, sin], [-sin, cos]]))


def outline(along: float, across: float, slope: float) -> str:
    return f"a cloud about {4 * along:.0f} marks long and {4 * across:.0f} wide, at {slope}°"


def draw_classes(axes: tuple[Axes, ...], classes: dict[str, np.ndarray]) -> None:
    for ax, (name, marks) in zip(axes, classes.items(), strict=True):
        ax.scatter(marks[:, 0], marks[:, 1], s=6)
        ax.set(title=name, xlim=(0, 100), ylim=(0, 100), aspect="equal")
        ax.set(xlabel="First mark", ylabel="Second mark", xticks=[0, 50, 100], yticks=[0, 50, 100])
        ax.label_outer()


@after("Two numbers into one")
def nothing_moves_together() -> Ask:
    return Ask(
        """Hundreds of pupils take two tests. The marks in each have the same spread, and a pupil's
        mark in one says nothing about the other.

        What does PCA report?""",
        right=Answer(
            "A first component that keeps about half of the variance.",
            """The cloud is round, so every line keeps about half. Chance makes one of them the
            best, very narrowly, and PCA reports that one.""",
        ),
        wrong=[
            Answer(
                "No first component, as the cloud has no long direction.",
                """Some line is always the best, if only by chance. That PCA gives an answer is
                no sign that there was a pattern to find.""",
            ),
            Answer(
                "A first component that keeps nearly all of the variance.",
                """PCA can only find a long direction, and cannot make one. The first component
                keeps nearly everything when the cloud is thin.""",
            ),
            Answer(
                "A first component that keeps almost none of the variance.",
                """The share measures spread, and not agreement between the tests. Either mark
                alone would keep half, and the best line cannot do worse.""",
            ),
        ],
    )


@after("Three numbers into two")
def shape_from_shares(rng: Generator) -> Ask:
    pencil = "A pencil: long, narrow and thin"
    pancake = "A pancake: long, wide and thin"
    ball = "A ball: long, wide and thick"
    signs = {
        pencil: "A pencil has one long direction, so its first share is far above the other two.",
        pancake: "A pancake has two long directions, so two shares are large and the last is tiny.",
        ball: "A ball is about as wide in every direction, so its three shares are all alike.",
    }
    widths = {
        pencil: [1, *rng.uniform(0.1, 0.25, 2)],
        pancake: [1, rng.uniform(0.8, 1), rng.uniform(0.1, 0.25)],
        ball: [1, *rng.uniform(0.85, 1, 2)],
    }
    shape = str(rng.choice(list(signs)))
    variances = np.sort(np.square(widths[shape]))[::-1]
    first, second, third = np.round(100 * variances / variances.sum())
    require(first + second + third == 100 and third > 0)
    return Ask(
        f"""Suppose that a table has three columns, so that its rows form a cloud in space. Its
        three components hold {first:.0f}%, {second:.0f}% and {third:.0f}% of the spread.

        Which shape is the cloud most like?""",
        right=Answer(
            shape,
            f"""The shares measure the cloud along its own length, width and thickness.
            {signs[shape]}""",
        ),
        wrong=[
            *(Answer(other, sign) for other, sign in signs.items() if other != shape),
            Answer(
                "Any shape, depending on its tilt",
                """Tilting a cloud changes the spread of each column. But the components tilt
                with it, so their shares stay the same.""",
            ),
        ],
    )


@after("Three numbers into two")
def potholes_in_a_road() -> Ask:
    return Ask(
        """A scanner records, in metres, the positions in space of a million points on a straight
        road. The road is two kilometres long, and has some potholes (holes in its surface). The
        first component keeps more than 99.9% of the spread, so an engineer stores only each
        point's first score.

        What can the engineer learn from the stored scores?""",
        right=Answer(
            "How far along the road each point lies, but nothing about the potholes.",
            """Nearly all the spread is the road's length. A pothole is a few centimetres in
            another direction: a tiny share of the spread, but perhaps the reason for the scan.""",
        ),
        wrong=[
            Answer(
                "Where nearly every pothole is, and almost exactly how deep it goes.",
                """To keep 99.9% of the spread is not to keep 99.9% of every feature. Whatever
                lies across the line is lost altogether.""",
            ),
            Answer(
                "Where the deepest potholes are, but nothing about the shallow ones.",
                """PCA keeps directions, and not the largest features. A point that sinks
                straight down from the line keeps its score, however far it sinks.""",
            ),
            Answer(
                "How high or low each point lies, but not where it is along the road.",
                """PCA does not know what interests the engineer. It takes the direction of most
                spread, and the heights vary far less than two kilometres.""",
            ),
        ],
    )


@after("Sixty-four numbers into a few")
def rebuild_a_pixel(rng: Generator) -> Ask:
    average = int(rng.integers(5, 11))
    patterns = rng.choice([-0.3, -0.2, -0.1, 0.1, 0.2, 0.3], size=2, replace=False)
    scores = rng.choice([-20, -10, 10, 20], size=2)
    first, second = scores * patterns
    rebuilt = average + first + second
    require(0 < rebuilt <= 16 and abs(first + second) > 0.5)
    return Ask(
        f"""Suppose that pictures are rebuilt from two components. One pixel has {average} units of
        ink in the average picture. The table shows what one step along each component does to
        that pixel, and the scores of one picture.

        How much ink does the pixel have in the copy of that picture?""",
        table=pd.DataFrame(
            {"Change in ink": [f"{change:+.1f}" for change in patterns], "Score": scores},
            index=["Component 1", "Component 2"],
        ),
        right=Answer(
            f"{rebuilt:.1f}",
            f"""Start from the average, {average}, and add each change as many times as its score
            says. The first component gives {first:+.0f}, and the second {second:+.0f}.""",
        ),
        wrong=[
            Answer(
                f"{first + second:.1f}",
                """That is the change alone. Scores say how a picture differs from the average,
                so scores of zero give the average picture, and not a blank one.""",
            ),
            Answer(
                f"{average + patterns.sum():.1f}",
                """That adds each change once, which would give every picture the same copy. The
                components are shared, and it is the scores that differ.""",
            ),
            Answer(
                f"{average + first:.1f}",
                """That is the copy from one component. A picture is not matched to a single
                component: it takes some of each.""",
            ),
        ],
    )


@after("Sixty-four numbers into a few")
def overlap_in_a_shadow() -> Ask:
    return Ask(
        """Wines from three valleys each have 30 measurements. On a plot of their first two scores,
        the northern and southern wines overlap completely. The eastern wines lie far from both.

        Which conclusion is safe?""",
        right=Answer(
            "With all 30 measurements, the eastern wines are still far from the rest.",
            """The plot is a shadow of the cloud. A shadow can bring distant points together, but
            it can never pull close points apart.""",
        ),
        wrong=[
            Answer(
                "With all 30 measurements, the northern and southern wines still overlap.",
                """They are alike in two directions. They may be far apart in any of the 28 that
                the plot leaves out.""",
            ),
            Answer(
                "No other pair of axes would separate the three valleys better.",
                """PCA was never told the valleys. It chose the shadow with the most spread, and
                another may part the groups far better.""",
            ),
            Answer(
                "Two of the 30 measurements suffice to pick out the eastern wines.",
                """A score is not one of the measurements. Each of the two scores blends all 30,
                and the gap may be made of small differences in many.""",
            ),
        ],
    )


@after("A different question: why?")
def traces_of_a_factor() -> Ask:
    return Ask(
        """Suppose that one hidden ability raises pupils' marks for spelling and for grammar a great
        deal, and their marks for drawing a little. Nothing else links the tests, and no test
        affects another.

        Which correlations would you expect among thousands of pupils?""",
        right=Answer(
            "Spelling with grammar 0.7, and each with drawing 0.2.",
            """Two marks move together as far as both follow the ability. Two strong influences
            make a high correlation, and a strong one with a weak one makes a low one.""",
        ),
        wrong=[
            Answer(
                "Spelling with grammar 0.6, and each with drawing 0.6.",
                """Sharing a factor does not make tests agree equally. Most of a mark for drawing
                belongs to that test alone, and that part agrees with nothing.""",
            ),
            Answer(
                "Spelling with grammar 0.0, and each with drawing 0.0.",
                """Tests can move together without affecting one another. An able pupil tends to
                do well in all of them, and that is what factor analysis works back from.""",
            ),
            Answer(
                "Spelling with grammar 0.8, and each with drawing -0.3.",
                """A weak influence is not an opposite one. The ability raises all three marks, so
                an able pupil tends to be a little better at drawing too.""",
            ),
        ],
    )
