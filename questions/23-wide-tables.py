import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("At most n − 1 components")
def more_proteins_and_more_patients() -> Ask:
    return Ask(
        """A laboratory measures 3,000 proteins in 25 patients, and finds that 24 components rebuild
        the table exactly. Its next study will measure 6,000 proteins in 40 patients.

        How many components should it expect to need, to rebuild that table exactly?""",
        right=Answer(
            "39",
            """Forty centred rows add up to zero, so they span at most 39 dimensions. Noisy
            measurements fill all of those, whatever the biology.""",
        ),
        wrong=[
            Answer(
                "24",
                """The 24 was no discovery about proteins. Any 25 rows, even of random numbers, are
                rebuilt exactly by 24 components.""",
            ),
            Answer(
                "48",
                """More columns add no components to a wide table. Three points lie on a plane,
                however many coordinates they have.""",
            ),
            Answer(
                "6,000",
                """There is a component for each column only when the rows outnumber the columns.
                Here nearly all directions have no variance at all.""",
            ),
        ],
    )


@after("How large are the eigenvalues of noise?")
def which_study_beats_noise(rng: Generator) -> Ask:
    rows = rng.choice([21, 41, 51, 101, 201], 4, replace=False)
    gammas = rng.choice([4, 9, 16, 25, 49, 100], 4, replace=False)
    columns = gammas * (rows - 1)
    edges = (1 + np.sqrt(gammas)) ** 2
    real = rng.integers(4)
    first = edges * rng.uniform(0.94, 0.99, size=4)
    first[real] = edges[real] * rng.uniform(1.5, 1.9)
    require(first.argmax() != real)
    names = [f"Study {number}" for number in range(1, 5)]
    answers = []
    for study, name in enumerate(names):
        why = f"""With γ = {columns[study]:,} / {rows[study] - 1} = {gammas[study]}, noise reaches
            about (1 + √γ)² = {edges[study]:.0f}. """
        if study == real:
            why += f"An eigenvalue of {first[study]:.1f} is far beyond that edge."
        elif study == first.argmax():
            why += "This eigenvalue is the largest only because its table is so wide."
        else:
            why += f"So {first[study]:.1f} is no evidence, although it is far above 1."
        answers.append(Answer(name, why))
    return Ask(
        """Suppose that four studies each run a PCA of standardised columns. Three of the tables are
        independent noise.

        Which study has found a real component?""",
        right=answers.pop(real),
        wrong=answers,
        table=pd.DataFrame(
            {
                "Rows": rows,
                "Columns": [f"{count:,}" for count in columns],
                "First eigenvalue": [f"{value:.1f}" for value in first],
            },
            pd.RangeIndex(1, 5, name="Study"),
        ),
    )


@after("A batch effect")
def planning_the_batches(rng: Generator) -> Ask:
    patients, controls = rng.choice([20, 30, 40, 60], 2, replace=False)
    tenths = rng.choice([2, 3, 4, 6, 7, 8])
    half = (patients + controls) // 2
    some = patients * rng.choice([2, 3, 7, 8]) // 10
    pairs = min(patients, controls) * rng.choice([6, 7, 8]) // 10
    require(0 < half - some < controls)
    plans = [  # the patients and the controls of the first day, and what comes of that
        (
            patients * tenths // 10,
            controls * tenths // 10,
            """Patients make up the same share of each day. So the two days' means differ by the
            batch and not by the disease, and it does no harm that one day is busier.""",
        ),
        (
            patients,
            0,
            """Each day is then one group. Centring gives both groups a mean of zero on every gene,
            and so removes the disease along with the day.""",
        ),
        (
            some,
            half - some,
            """The days are equally busy, but one has a larger share of patients. Part of the
            disease is in that day's mean, and is subtracted with it.""",
        ),
        (
            patients // 2,
            controls * rng.choice([3, 7]) // 10,
            """The patients are split evenly, but the controls are not. So the days differ in their
            mix, and centring removes part of the disease.""",
        ),
        (
            pairs,
            pairs,
            """The first day has as many patients as controls, but the second has not. It is the mix
            that must be the same on both days, or centring removes part of the disease.""",
        ),
    ]
    del plans[rng.integers(1, 5)]
    require(len({plan[:2] for plan in plans}) == 4)
    numbers = rng.permutation(4) + 1
    answers = []
    headings = [f"Day {day} {group}" for day in (1, 2) for group in ("patients", "controls")]
    table = pd.DataFrame(columns=headings).rename_axis("Plan")
    for number, (ill, well, why) in zip(numbers, plans, strict=True):
        answers.append(Answer(f"Plan {number}", why))
        table.loc[number] = [ill, well, patients - ill, controls - well]
    return Ask(
        f"""A laboratory will measure the genes of {patients} patients and {controls} controls over
        two days. To remove any batch effect, it will centre each day's samples on their own means.

        Which plan keeps the whole difference between patients and controls?""",
        right=answers[0],
        wrong=answers[1:],
        table=table.sort_index(),
    )


@after("Choosing k by cross-validation")
def holding_out_rows_of_noise() -> Ask:
    return Ask(
        """An analyst fits components to 80 rows of a wide table. Each of 20 other rows is then
        scored, rebuilt from its first k scores, and compared with itself. The table is in fact
        independent noise.

        What does the squared error of those 20 rows do, as k goes from 0 to 50?""",
        right=Answer(
            "It falls at every step, as each direction takes up a little more.",
            """The row supplies its own scores, so each further direction subtracts one more squared
            score from its error. For a fair test, a cell must take no part in its own
            prediction.""",
        ),
        wrong=[
            Answer(
                "It rises throughout, as the components fit only noise.",
                """That would be expected if hidden cells were predicted from other cells. Here the
                whole row is seen, and a further direction cannot take its copy further away.""",
            ),
            Answer(
                "It stays exactly level, as there is nothing to be found.",
                """Even a direction drawn at random catches a little of any row, and that little is
                taken off the error.""",
            ),
            Answer(
                "It falls and then rises, as the model grows too flexible.",
                """That is the usual curve when an outcome is kept from the model. Here the thing to
                be predicted is also the input, so the error has no way to rise.""",
            ),
        ],
    )


@after("Scoring new rows")
def new_patients_near_the_centre() -> Ask:
    return Ask(
        """In a PCA of 10,000 genes, 15 healthy people score about −20 on the first component, and
        15 patients about +20. Ten new patients are scored with the means and weights of that fit.
        They score about +12.

        How should we read the lower scores?""",
        right=Answer(
            "They are expected, even if the new patients are just as ill.",
            """The component is built from the fitted rows, so each of their scores is enlarged by
            the row's own noise. A new row has no such help, and its score shrinks towards zero.""",
        ),
        wrong=[
            Answer(
                "They are good evidence that the new patients are less ill.",
                """In a wide table, new rows fall nearer the centre even when they come from the
                same population. To judge severity, compare them with other held-out patients.""",
            ),
            Answer(
                "They are a mistake, as new rows need centring on their own means.",
                """That would put their average score at exactly zero, whatever their illness. New
                rows must be treated as the fitted rows were.""",
            ),
            Answer(
                "They are probably chance, and more new patients would close the gap.",
                """The pull towards zero is a bias, which comes from having few fitted rows for so
                many columns. More new rows would only measure it more exactly.""",
            ),
        ],
    )


@after("Spectra, and odd rows")
def along_or_off_the_component(rng: Generator) -> Ask:
    slope = rng.choice([-1, 1]) * rng.uniform(0.6, 1)
    axes = np.array([[1, slope], [-slope, 1]]) / np.hypot(1, slope)
    cloud = rng.normal(0, [2, 0.3], size=(120, 2)) @ axes
    require(np.linalg.norm(cloud, axis=1).max() < 5.5)
    kinds = [  # the distances along the component and off it, and what they mean
        (8, 0, "lies on the line, far out: a familiar pattern in an unusual amount. Only T²"),
        (0, 3, "lies off the line, beside the centre: a pattern that the component lacks. Only Q"),
        (8, 3, "lies far out along the line, and well off it too. Each of T² and Q"),
        (2.5, 0, "lies on the line and within the cloud. Neither T² nor Q"),
    ]
    wanted = ["a large T² but a small Q", "a large Q but a small T²", "a large T² and a large Q"]
    asked = rng.integers(3)
    points = {}
    answers = []
    for number, (along, off, meaning) in zip(rng.permutation(4) + 1, kinds, strict=True):
        points[number] = (rng.choice([-1, 1], size=2) * [along, off]) @ axes
        answers.append(Answer(f"Row {number}", f"This row {meaning} is large."))
    places = [f"row {number} at ({x:z.1f}, {y:z.1f})" for number, (x, y) in sorted(points.items())]
    return Ask(
        f"""One component, the dashed line, is fitted to the simulated grey points. Four numbered
        rows then arrive, and Hotelling's T² and the reconstruction error Q are found for each.

        Which has {wanted[asked]}?""",
        right=answers.pop(asked),
        wrong=answers,
        picture=Sketch(
            f"""A thin cloud reaches about 5 units each way from the origin, along a line of slope
            {slope:.1f}. Four points are marked: {", ".join(places)}.""",
            lambda ax: draw_arrivals(ax, cloud, slope, points),
            inches=(4, 3.6),
        ),
    )


def draw_arrivals(ax: Axes, cloud: np.ndarray, slope: float, points: dict[int, np.ndarray]) -> None:
    ax.scatter(cloud[:, 0], cloud[:, 1], s=8, color="0.6")
    ax.axline((0, 0), slope=slope, color="0.4", linestyle="--", linewidth=0.9)
    ring = {"boxstyle": "circle,pad=0.2", "facecolor": "white"}
    for number, (x, y) in points.items():
        ax.text(x, y, str(number), ha="center", va="center", weight="bold", bbox=ring)
    ax.set(xlabel="First variable, centred", ylabel="Second variable, centred", aspect="equal")
    ax.set(xlim=(-10, 10), ylim=(-10, 10), xticks=range(-10, 11, 5), yticks=range(-10, 11, 5))


@after("Regression on components")
def a_small_component_predicts() -> Ask:
    shares = np.array([0.90, 0.07, 0.02])
    correlations = np.array([0.1, 0.4, 0.7])
    return Ask(
        """Suppose that the sugar in apples is regressed on the first three components of their
        spectra.

        How much of the variance in sugar does the regression explain, in the fitted rows?""",
        right=Answer(
            f"{(correlations**2).sum():.0%}",
            """The scores are uncorrelated, so their squared correlations with sugar add up:
            0.01 + 0.16 + 0.49. The smallest component does most of the work.""",
        ),
        wrong=[
            Answer(
                f"{shares.sum():.0%}",
                """That is how much of the spectra is kept. The components were chosen without a
                look at the sugar, so it says nothing about how well they predict it.""",
            ),
            Answer(
                f"{shares @ correlations**2:.0%}",
                """That discounts each component by its share of the spectra. A regression makes up
                for a small variance with a large slope.""",
            ),
            Answer(
                f"{correlations.max() ** 2:.0%}",
                """That is the best component alone. The others do not overlap with it, so what they
                explain is added in full.""",
            ),
        ],
        table=pd.DataFrame(
            {
                "Share of the spectra's variance": [f"{share:.0%}" for share in shares],
                "Correlation with sugar": correlations,
            },
            ["PC1", "PC2", "PC3"],
        ),
    )
