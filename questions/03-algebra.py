import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Two variables, in a picture")
def a_stronger_correlation() -> Ask:
    return Ask(
        """Height and weight correlate 0.3 among some adults, and 0.9 among some children. In each
        group both are standardised, weight is plotted against height, and the line of the first
        component is drawn.

        How does the children's line compare with the adults'?""",
        right=Answer(
            "It has the same slope, and holds more of the variance.",
            """With equal variances, any positive correlation r puts the line at 45°. The variance
            along it is 1 + r out of 2, which is 65% for the adults and 95% for the children.""",
        ),
        wrong=[
            Answer(
                "It has a steeper slope, and holds more of the variance.",
                """It is the regression line whose slope is the correlation. PCA treats the two
                variables alike, so with equal variances it cannot lean towards either.""",
            ),
            Answer(
                "It has the same slope, and holds the same variance.",
                """Standardising fixes the total variance at 2, but not how it is divided. The
                thinner the cloud, the more of that total lies along it.""",
            ),
            Answer(
                "It has a steeper slope, and holds the same variance.",
                """A stronger correlation makes a standardised cloud thinner without turning it.
                The direction has length 1, but the variance along it need not be 1.""",
            ),
        ],
    )


@after("Two variables, in a picture")
def read_the_wave(rng: Generator) -> Ask:
    first, second = int(rng.integers(9, 14)), int(rng.integers(1, 4))
    best = int(rng.choice([20, 25, 65, 70, 110, 115, 155, 160]))
    angles = np.arange(181)
    turn = np.radians(angles - best)
    variance = first * np.cos(turn) ** 2 + second * np.sin(turn) ** 2
    is_first = rng.random() < 0.5
    wanted, other = (first, second) if is_first else (second, first)
    on_axis, on_diagonal = variance[[0, 45]] if is_first else variance[[90, 135]]
    mistakes = {
        on_axis: """That is the variance of one of the original variables, at 0° or 90°. The
            components are new axes, which lie there only if the variables are uncorrelated.""",
        on_diagonal: """That is the variance along a diagonal. The components lie at 45° and 135°
            when the two variables have equal variances, and these do not.""",
        other: """That belongs to the other component. They are numbered by their variances, from
            the largest down, and not by their angles.""",
        first + second if is_first else 0: """That gives the whole variance to the first component,
            and leaves nothing over. The points would have to lie exactly on a line.""",
    }
    require(len(mistakes) == 4)
    chosen = rng.choice(list(mistakes), size=3, replace=False)
    require(np.diff(np.sort([wanted, *chosen])).min() > 0.8)
    readings = ", ".join(f"{variance[at]:.1f} at {at}°" for at in range(0, 180, 45))
    return Ask(
        f"""Suppose that two variables are centred, but not scaled. The curve shows the variance of
        the points' positions along a line through the centre, as the line turns. At 0° it lies
        along the first variable.

        What is the variance of the {"first" if is_first else "second"} principal component?""",
        right=Answer(
            f"{wanted:.1f}",
            f"""The first component is the line of greatest variance, at {best}°. The second is at
            right angles to it, at {(best + 90) % 180}°, where the variance is least.""",
        ),
        wrong=[Answer(f"{value:.1f}", mistakes[value]) for value in chosen],
        picture=Sketch(
            f"A wave of variance against angle. It reads {readings}. Its top is {first} at "
            f"{best}°, and its bottom is {second} at {(best + 90) % 180}°.",
            lambda ax: draw_wave(ax, variance),
        ),
    )


def draw_wave(ax: Axes, variance: np.ndarray) -> None:
    ax.plot(variance)
    ax.set(xlabel="Angle of the line (degrees)", ylabel="Variance along the line", xlim=(0, 180))
    ax.set(xticks=range(0, 181, 45), yticks=range(round(variance.max()) + 2))
    ax.grid(color="0.88")


@after("Any number of variables")
def possible_eigenvalues(rng: Generator) -> Ask:
    p = 4
    possible, of_one, of_hundred, extra = rng.dirichlet(np.full(p, 1.5), size=4)
    possible = with_total(p * possible, p)
    of_one = with_total(of_one, 1)
    negative = with_total(np.append((p + 0.3) * rng.dirichlet(np.full(p - 1, 2)), -0.3), p)
    require(min(possible.min(), of_one.min(), negative[-2]) > 0.05 and possible.max() > 1.5)
    mistakes = {
        """These add up to 1, as shares do. An eigenvalue is a variance, and each standardised
        variable brings a variance of 1 to the total.""": of_one,
        """These add up to 100, as percentages do. An eigenvalue is a variance, and becomes a share
        only when it is divided by the total.""": with_total(100 * of_hundred, 100),
        f"""These add up to {p + 2}. New axes cannot create variance, so if one component holds more
        than a variable does, another must hold less.""": with_total(1 + 2 * extra, p + 2),
        """The total is right, but an eigenvalue is the variance of a component's scores. It cannot
        be negative, even when some of the correlations are.""": negative,
    }
    reasons = rng.choice(list(mistakes), 3, replace=False, p=[0.15, 0.25, 0.3, 0.3]).tolist()
    names = [f"List {n}" for n in rng.permutation(4) + 1]
    rows = [possible, *(mistakes[why] for why in reasons)]
    lists = pd.DataFrame(rows, names, ["λ₁", "λ₂", "λ₃", "λ₄"])
    return Ask(
        """A PCA is run on the correlation matrix of four variables, from a table with no gaps.

        Which list could be its eigenvalues?""",
        table=lists.sort_index().map("{:.1f}".format),
        right=Answer(
            names[0],
            f"""Each is a variance, so it cannot be negative. Together they share out the variance
            of {p} standardised variables, so they add up to {p}.""",
        ),
        wrong=[Answer(name, why) for name, why in zip(names[1:], reasons, strict=True)],
    )


def with_total(values: np.ndarray, total: int) -> np.ndarray:
    """Round to one decimal, and let the largest take up the error of rounding."""
    rounded = np.sort(values.round(1))
    rounded[-1] += total - rounded.sum()
    return np.sort(rounded)[::-1]


@after("Any number of variables")
def two_programs_disagree() -> Ask:
    return Ask(
        """Two programs analyse the same table of towns. In the first component, one gives income a
        weight of 0.6 and unemployment -0.5. The other gives -0.6 and 0.5, and reverses the signs
        of all the remaining weights too.

        What else will differ between their results?""",
        right=Answer(
            "The town with the top score in one has the lowest in the other.",
            """Both have found the same line, and measure along it in opposite directions. Every
            score changes sign, so "high" and "low" change places, and nothing else does.""",
        ),
        wrong=[
            Answer(
                "The eigenvalue of that component is positive in one and negative in the other.",
                """The eigenvalue is the variance of the scores. Reversing all their signs leaves
                them exactly as spread out as before.""",
            ),
            Answer(
                "Income rises with unemployment in one, and falls with it in the other.",
                """The two weights have opposite signs in both programs. Only the signs of weights
                relative to one another say anything about the towns.""",
            ),
            Answer(
                "That component holds the most variance in one, and the least in the other.",
                """Reversing the weights points the other way along the same line. The direction
                of least variance is a different line, at right angles to it.""",
            ),
        ],
    )


@after("Three things that come out")
def from_weight_to_correlation(rng: Generator) -> Ask:
    root = float(rng.choice([0.5, 0.6, 0.7, 1.3, 1.4, 1.5, 1.6]))
    eigenvalue = root**2
    weight = int(rng.integers(25, 70)) / 100
    loading = weight * root
    mistakes = {
        weight: """That is the weight itself, which some programs call a loading. The squared
            weights add up to 1 in every component, however much or little variance it holds.""",
        weight * eigenvalue: """That is their covariance. To make it a correlation, divide by the
            standard deviation of the scores, which is the root of the eigenvalue.""",
        weight / root: """That divides by the root of the eigenvalue. But for a given weight, the
            more variance a component holds, the more closely the variable follows it.""",
        loading**2: """That is the square of the correlation: the weight squared, times the
            eigenvalue. The correlation is its root.""",
        np.sqrt(weight * eigenvalue): """That takes the root of the weight as well. The root
            belongs to the eigenvalue alone, which it turns into a standard deviation.""",
    }
    # Three neighbours in size, so that the right number is not always in the middle.
    chosen = sorted(mistakes)[rng.integers(3) :][:3]
    require(len(chosen) == 3 and max(loading, *chosen) < 0.98)
    require(np.diff(np.sort([loading, *chosen])).min() > 0.04)
    return Ask(
        f"""In a PCA of ten standardised variables, one component has the eigenvalue
        {eigenvalue:.2f}. In its eigenvector, which has length 1, rainfall has the weight
        {weight:.2f}.

        What is the correlation of rainfall with the scores on that component?""",
        right=Answer(
            f"{loading:.2f}",
            f"""That correlation is the loading, which is the weight times the root of the
            eigenvalue: {weight:.2f} × {root:.1f}.""",
        ),
        wrong=[Answer(f"{value:.2f}", mistakes[value]) for value in chosen],
    )


@after("What scaling changes")
def metres_to_millimetres() -> Ask:
    return Ask(
        """Some patients' heights have a standard deviation of 0.1 metres, their masses one of 15
        kilograms, and their ages one of 4 years. A PCA is run without scaling. Then the heights are
        rewritten in millimetres, and it is run again.

        What happens to the weights of the first component?""",
        right=Answer(
            "They move from nearly all mass to nearly all height.",
            """Without scaling, the largest variance takes the first component. The standard
            deviation of height goes from 0.1 to 100, and so from far below 15 to far above it.""",
        ),
        wrong=[
            Answer(
                "They stay the same, since no correlation has changed.",
                """That would be so after scaling. Without it PCA works on the covariances, and the
                variance of height has grown a millionfold.""",
            ),
            Answer(
                "They move from nearly all height to nearly all mass.",
                """A regression coefficient shrinks when its variable's numbers grow. PCA does the
                opposite: it seeks variance, and so turns towards the larger numbers.""",
            ),
            Answer(
                "They stay the same, since centring removes the units.",
                """Centring moves the cloud, and does not change its shape. Only dividing by the
                standard deviations would undo the stretch along height.""",
            ),
        ],
    )


@after("What is lost: reconstruction")
def what_two_components_promise() -> Ask:
    return Ask(
        """Five standardised variables have the eigenvalues 2.5, 1.5, 0.5, 0.3 and 0.2. An analyst
        keeps two components, and rebuilds the table from their scores.

        Three of these claims must be true. Which one could be false?""",
        right=Answer(
            "Each of the five variables has 80% of its variance rebuilt.",
            """The two components keep 4 out of 5, or 80%, of the total. That is an average over
            the variables, and one may be rebuilt far better than another.""",
        ),
        wrong=[
            Answer(
                "Keeping a third component would halve the total squared error.",
                """This is true. The error is proportional to the sum of the dropped eigenvalues,
                which would fall from 1.0 to 0.5.""",
            ),
            Answer(
                "Regression on two of the variables would not rebuild the table better.",
                """This is true. A table rebuilt in that way has rank 2 at most, and no such table
                has a smaller squared error than the one from two components.""",
            ),
            Answer(
                "Keeping a third component would leave the first two scores as they are.",
                """This is true. The eigenvectors belong to the correlation matrix, and do not
                depend on how many of them we keep.""",
            ),
        ],
    )
