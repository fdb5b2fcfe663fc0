import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("When you have only distances")
def a_second_opinion() -> Ask:
    return Ask(
        """An ecologist plots 80 lakes by their first two principal components. For a second
        opinion, she computes the straight-line distances between the same standardised rows, and
        maps those by classical multidimensional scaling.

        How will the two pictures compare?""",
        right=Answer(
            "They will be the same, but for the signs of the axes.",
            """Straight-line distances give the products between the rows, whose eigenvectors give
            the PCA scores. So the agreement confirms nothing: it is one analysis done twice.""",
        ),
        wrong=[
            Answer(
                "They will agree only if the lakes fall into clear groups.",
                """The link between the two methods is algebra, which holds for any table. Their
                agreement is no evidence of groups.""",
            ),
            Answer(
                "The second will show each distance exactly, unlike the first.",
                """A flat map cannot hold all the distances of a cloud in many dimensions. Classical
                scaling also keeps two axes and drops the rest.""",
            ),
            Answer(
                "The second will unfold any curve that the first has flattened.",
                """Starting from distances does not make a method curved. That takes distances of
                another kind, such as those made from a kernel.""",
            ),
        ],
    )


@after("When the columns are categories")
def nearest_profile(rng: Generator) -> Ask:
    mix = rng.permutation([rng.integers(24, 31), rng.integers(12, 16), rng.integers(4, 8)])
    own = 3 * mix + rng.integers(-1, 2, size=3)
    least, middle, most = np.argsort(own)
    same_total = own.copy()
    same_total[[least, most]] = own[[most, least]]
    same_order = np.zeros(3, dtype=int)
    same_order[[least, middle, most]] = np.array([1, 2, 30]) * rng.choice([1, 8, 12])
    rows = {
        "profile": mix * rng.choice([1, 6, 8]),
        "counts": own + 25 * (own == own.min()) - 15 * (own == own.max()),
        "total": same_total,
        "order": same_order,
    }
    counts = np.array([own, *rows.values()])
    profiles = counts / counts.sum(axis=1, keepdims=True)
    average = counts.sum(axis=0) / counts.sum()
    distances = np.sqrt(((profiles[1:] - profiles[0]) ** 2 / average).sum(axis=1))
    require(3 * distances[0] < distances[1:].min())
    require(np.linalg.norm(counts[1:] - own, axis=1).argmin() == 1)
    towns = rng.permutation(["North", "South", "East", "West"])
    names = dict(zip(rows, map(str, towns), strict=True))
    shown = {"Centre": own} | dict(sorted((names[kind], row) for kind, row in rows.items()))
    return Ask(
        """Suppose that a survey counts how people in five districts travel to work. The table is
        mapped by correspondence analysis.

        Which district will lie closest to Centre?""",
        table=pd.DataFrame(shown, index=["Bus", "Car", "Bicycle"]).T,
        right=Answer(
            names["profile"],
            """Its total is very different, but is divided in almost the same proportions. The map
            compares profiles, which are the rows divided by their totals.""",
        ),
        wrong=[
            Answer(
                names["counts"],
                """Its counts are the nearest, but its proportions differ. Each row is divided by
                its total before any distance is measured.""",
            ),
            Answer(
                names["total"],
                """It has the same total, which gives it the same weight in the analysis. Its place
                depends on how that total is divided.""",
            ),
            Answer(
                names["order"],
                """It has the same favourite, but favours it far more strongly. The map uses the
                proportions themselves, and not just their order.""",
            ),
        ],
    )


@after("When the columns are categories")
def gower_by_hand(rng: Generator) -> Ask:
    ages = rng.choice(np.arange(20, 71, 5), size=2, replace=False)
    jobs = rng.choice(["nurse", "driver"], size=2)
    homes = rng.choice(["rents", "owns"], size=2)
    gap = int(np.ptp(ages))
    differing = int(jobs[0] != jobs[1]) + int(homes[0] != homes[1])
    require(differing > 0)
    distance = (gap / 50 + differing) / 3
    mistakes = {
        gap / 50 + differing: """That is the sum of the three parts. Gower's distance is their
            average, so it always lies between 0 and 1.""",
        (1 + differing) / 3: """That treats age as a category, on which any difference costs 1. A
            number costs only the fraction of its range that lies between the two.""",
        1 - distance: """That is how alike they are. In a distance, it is disagreement that costs
            1, and agreement that costs nothing.""",
        (gap / 70 + differing) / 3: """That divides the gap in age by the greatest age. The divisor
            is the range, from the least to the greatest.""",
        (gap + differing) / 3: """That leaves the gap in years, so that age swamps the categories.
            Dividing it by the range makes each column's part lie between 0 and 1.""",
        differing / 3: """That counts the categories alone. Age has a part too, which is the gap
            between the two as a fraction of its range.""",
    }
    # Three neighbours in size, so that the right number may come anywhere among them.
    require(len(mistakes) == 6)
    chosen = sorted(mistakes)[rng.integers(4) :][:3]
    require(np.diff(np.sort([distance, *chosen])).min() > 0.025)
    return Ask(
        """Suppose that a survey records one number and two categories. Its respondents' ages run
        from 20 to 70.

        What is Gower's distance between these two?""",
        table=pd.DataFrame({"Age": ages, "Job": jobs, "Home": homes}, index=["First", "Second"]),
        right=Answer(
            f"{distance:.2f}",
            f"""Age contributes {gap}/50 of its range. Each category that differs contributes a full
            1, which here adds {differing}. The distance is the average over the three columns.""",
        ),
        wrong=[Answer(f"{value:.2f}", mistakes[value]) for value in chosen],
    )


@after("When the structure is curved")
def what_a_map_of_neighbours_shows() -> Ask:
    return Ask(
        """Suppose that t-SNE gives this map of 300 blood cells, from 50 measurements of each.

        Which reading of it is the best supported?""",
        right=Answer(
            "The cells most similar to one in X are usually in X too.",
            """t-SNE works hardest to keep neighbours together, so that is what its map shows
            best, if not for every cell. Sizes, gaps and directions mean little.""",
        ),
        wrong=[
            Answer(
                "The cells in Z generally vary more than those in X.",
                """Each row has its own scale of distance, set to reach a fixed number of
                neighbours. So a clump's size reflects how many cells it has, far more than how
                much they vary.""",
            ),
            Answer(
                "A cell in X is usually more like those in Y than in Z.",
                """Distant rows have almost no weight in the cost, so it hardly matters how far
                apart they are drawn. Compare the groups in the table itself.""",
            ),
            Answer(
                "The horizontal axis is the direction of most variance.",
                """That would be so in a plot of principal components. The cost of t-SNE is the
                same however the map is turned, so its axes mean nothing.""",
            ),
        ],
        picture=Sketch(
            "Three clumps. X and Y are small and close together on the left. Z is wide, far right.",
            draw_clumps,
        ),
    )


def draw_clumps(ax: Axes) -> None:
    rng = np.random.default_rng(0)
    for name, (x, y, cells) in {"X": (-24, 7, 45), "Y": (-19, -8, 45), "Z": (24, 0, 210)}.items():
        width = np.sqrt(cells) / 4
        ax.scatter(rng.normal(x, width, cells), rng.normal(y, width, cells), s=7, color="C0")
        ax.text(x - 2 * width - 2, y + 2 * width + 1, name, weight="bold", ha="center", va="center")
    ax.set(xlabel="t-SNE 1", ylabel="t-SNE 2", xlim=(-36, 38), ylim=(-18, 18), aspect="equal")


@after("When the structure is curved")
def a_network_with_no_bends() -> Ask:
    return Ask(
        """Five principal components of 50 standardised columns lose 30% of their variance. An
        autoencoder has layers of 50, 200, 5, 200 and 50 units. Each unit is linear: it takes a
        weighted sum, and does not bend it. The network is trained on the same rows until its error
        stops falling.

        How much of those rows' variance does it lose?""",
        right=Answer(
            "About 30%, since it can match the components but can never beat them.",
            """Weighted sums of weighted sums are still weighted sums, and all pass through five
            numbers. Among such summaries, the principal components have the least error.""",
        ),
        wrong=[
            Answer(
                "Almost nothing, since it has enough weights to memorise every row.",
                """Memorising needs bends. However many weights there are, the rebuilt rows lie in
                a flat space of five dimensions.""",
            ),
            Answer(
                "Somewhat under 30%, since its wide layers can follow curves.",
                """Width and depth add nothing by themselves. A network follows curves only if its
                units bend their sums.""",
            ),
            Answer(
                "Well over 30%, since nothing keeps its five units uncorrelated.",
                """The error depends on the space that the five span, and not on the axes within
                it. Correlated blends of the five scores rebuild just as well.""",
            ),
        ],
    )


@after("When the table is large")
def slowest_to_settle(rng: Generator) -> Ask:
    ranges = {  # of the first eigenvalue, and of the second as a fraction of it
        "close": [(40, 450), (0.88, 0.93)],
        "small": [(5, 8), (0.45, 0.6)],
        "large": [(250, 550), (0.5, 0.65)],
        "apart": [(40, 450), (0.06, 0.12)],
    }
    pairs = {}
    for kind, (size, fraction) in ranges.items():
        first = round(rng.uniform(*size))
        pairs[kind] = (first, round(first * rng.uniform(*fraction)))
    ratio = {kind: second / first for kind, (first, second) in pairs.items()}
    require(np.ptp(pairs["small"]) < np.ptp(pairs["close"]))
    names = {kind: f"Table {n}" for kind, n in zip(pairs, rng.permutation(4) + 1, strict=True)}
    rows = {names[kind]: pair for kind, pair in pairs.items()}
    return Ask(
        """A power iteration multiplies a vector by the correlation matrix. So the vector's part
        along each eigenvector is multiplied by that eigenvalue. Suppose that four wide tables have
        these two largest eigenvalues.

        Which needs the most iterations to find its first component?""",
        table=pd.DataFrame(rows, index=["First", "Second"]).T.sort_index(),
        right=Answer(
            names["close"],
            f"""Relative to the first part, each iteration multiplies the second by the ratio of the
            eigenvalues. Here that is {ratio["close"]:.2f}, so it fades slowly.""",
        ),
        wrong=[
            Answer(
                names["small"],
                f"""Its eigenvalues differ by the least, but the iteration multiplies, so it is
                their ratio that counts. At {ratio["small"]:.2f}, the second part soon fades.""",
            ),
            Answer(
                names["large"],
                f"""Large eigenvalues lengthen the vector, but only its direction matters. That
                depends on their ratio, which is {ratio["large"]:.2f}.""",
            ),
            Answer(
                names["apart"],
                f"""A wide gap makes the search quicker. With a ratio of {ratio["apart"]:.2f}, the
                first component takes over almost at once.""",
            ),
        ],
    )


@after("When the table is large")
def too_many_rows() -> Ask:
    return Ask(
        """A file has 40 columns and 500 million rows, sorted by country. It is far too large for
        memory, so it must be read in pieces.

        Which plan gives exactly the PCA of the whole file?""",
        right=Answer(
            "Add up each piece's sums and sums of products, and then form the correlations.",
            """The correlations need only the count of rows and those sums, which can be gathered
            in any order. What remains is a matrix of 40 by 40.""",
        ),
        wrong=[
            Answer(
                "Find each piece's correlations, and average them with weights for their sizes.",
                """Each piece would be centred on its own means. That throws away the differences
                between countries, which are part of the whole file's variance.""",
            ),
            Answer(
                "Find each piece's loadings, match their signs and order, and average them.",
                """Each piece's components describe only the spread within it. And the
                eigenvectors of a whole are not the average of those of its parts.""",
            ),
            Answer(
                "Project each piece on the same few random directions, and analyse those.",
                """That shrinks the columns, when the rows are the trouble. A few random directions
                also keep noise as readily as signal, so the result is far from exact.""",
            ),
        ],
    )
