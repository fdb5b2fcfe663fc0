import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

import pcafa
from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Two numbers into one")
def share_of_the_first(rng: Generator) -> Ask:
    marks = rng.multivariate_normal([50, 50], [[100, 75], [75, 100]], size=60).round()
    first, second = pcafa.pca(marks, scale=False).eigenvalues.round()
    require(3 < first / second < 9)
    return Ask(
        f"""Sixty simulated pupils have two marks each. Their scores have a variance of
        {first:.0f} along the first component, and of {second:.0f} along the second.

        How much of the variance is kept by reporting the first score alone?""",
        right=Answer(
            f"{first / (first + second):.0%}",
            f"The variances add up to the whole, {first + second:.0f}, and we keep {first:.0f}.",
        ),
        wrong=[
            Answer("50%", "It is half of the numbers, but the first is chosen to hold the most."),
            Answer(
                f"{1 - second / first:.0%}",
                "That sets the loss against the first variance. The whole is the sum of the two.",
            ),
            Answer(
                f"{first**0.5 / (first**0.5 + second**0.5):.0%}",
                "That compares standard deviations, which do not add up. Variances do.",
            ),
        ],
        picture=Sketch(
            "Sixty points in a long cloud that rises from left to right.",
            lambda ax: draw_marks(ax, marks),
        ),
    )


def draw_marks(ax: Axes, marks: np.ndarray) -> None:
    ax.scatter(marks[:, 0], marks[:, 1], s=14)
    ax.set(xlabel="First mark", ylabel="Second mark", aspect="equal")


@after("Two numbers into one")
def nothing_moves_together() -> Ask:
    return Ask(
        """Two tests have the same spread, and a pupil's mark in one says nothing about the other.

        What does PCA make of them?""",
        right=Answer(
            "It finds a line, which keeps about half of the variance.",
            "The cloud is round, so no line does much better than another, and chance picks one.",
        ),
        wrong=[
            Answer(
                "It finds no line, since there is no pattern to find.",
                "Some line is always the best, even by a hair. That PCA answers proves nothing.",
            ),
            Answer(
                "It finds a line, which keeps most of the variance.",
                "The first component keeps much more than its share only if the cloud is long.",
            ),
            Answer(
                "It finds the diagonal, and so averages the two marks.",
                "That happens when the marks rise together. Here the line could point any way.",
            ),
        ],
    )
