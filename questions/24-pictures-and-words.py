import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Texts as a table")
def nearest_word(rng: Generator) -> Ask:
    words = rng.permutation(["button", "glacier", "ledger", "pepper", "violin"]).tolist()
    # The given word, then one at a small angle, a near one, a long one, and one as long as it.
    aligned = rng.choice([1.2, 5.8]) + rng.uniform(-0.2, 0.2)
    lengths = np.array([3.4, aligned, rng.uniform(2.3, 2.9), 6.5, 3.4])
    degrees = np.array([0, 5, -27, rng.uniform(26, 34), -65]) + rng.uniform(0, 20)
    angles = np.radians(degrees) * rng.choice([-1, 1])
    places = (lengths * [np.cos(angles), np.sin(angles)]).T.round(1)
    cosines = places @ places[0] / np.linalg.norm(places, axis=1) / np.linalg.norm(places[0])
    require(cosines[1] > cosines[2:].max() + 0.07)
    reasons = [
        """It points almost the same way, so it is used in the same kinds of text. Its distance from
        the origin reflects how much it is used.""",
        """It is the nearest point, but distance also depends on how much a word is used. Two rare
        words lie close together whatever their subjects.""",
        """It is the longest, so it is much used. That gives it a large product with other words,
        without giving it their subject.""",
        """It is as far from the origin, so it is used about as much. The subject is in the
        direction.""",
    ]
    answers = [
        Answer(word, f"{reason} The cosine is {cosine:.3f}.")
        for word, reason, cosine in zip(words[1:], reasons, cosines[1:], strict=True)
    ]
    positions = dict(sorted(zip(words, places, strict=True)))
    listed = ", ".join(f"{word} at ({x:z.1f}, {y:z.1f})" for word, (x, y) in positions.items())
    return Ask(
        f"""Suppose that a latent semantic analysis of some texts, in two dimensions, gives five
        words these positions.

        Which word is used in most nearly the same kinds of text as "{words[0]}"?""",
        right=answers[0],
        wrong=answers[1:],
        picture=Sketch(
            f"Five points, each joined to the origin: {listed}.",
            lambda ax: draw_words(ax, positions),
            inches=(4.4, 3.6),
        ),
    )


def draw_words(ax: Axes, positions: dict[str, np.ndarray]) -> None:
    paper = {"facecolor": "white", "edgecolor": "white", "pad": 0.5, "alpha": 0.8}
    for word, (x, y) in positions.items():
        ax.plot([0, x], [0, y], color="0.7", linewidth=0.8)
        ax.plot(x, y, "o", color="C0")
        ax.text(x + 0.2, y, word, va="center", bbox=paper)
    ax.set(xlabel="First dimension", ylabel="Second dimension", aspect="equal", xlim=(-0.2, 7.5))
    ax.margins(y=0.08)


@after("Texts as a table")
def first_direction_without_centring() -> Ask:
    return Ask(
        """A shop takes the truncated SVD of its reviews' weighted word counts, without centring.
        On the first direction every word has a positive weight, and every review a positive score
        of much the same size.

        What has that direction most probably found?""",
        right=Answer(
            "The mix of words in an average review.",
            """No count is negative, so the cloud lies to one side of the origin, and the best line
            through the origin points at its mean. Differences among reviews come after that.""",
        ),
        wrong=[
            Answer(
                "The main way in which the reviews differ.",
                """That describes the first component of a centred table. Reviews that all score
                about the same on a direction hardly differ along it.""",
            ),
            Answer(
                "The favourable tone that the reviews share.",
                """Positive weights do not mean praise. A table of bitter complaints would give them
                too, since its counts cannot be negative either.""",
            ),
            Answer(
                "A set of words that all rise and fall together.",
                """Without centring, weights of one sign do not show positive correlations. They
                appear even when using one word makes another less likely.""",
            ),
        ],
    )


@after("A photograph as a table")
def rebuilt_from_one_component() -> Ask:
    return Ask(
        """An aerial photograph is cut into patches of 8 by 8 pixels, with a row for each patch. The
        first component holds 90% of the variance, and its 64 weights are nearly equal.

        What does the photograph look like when it is rebuilt from that component alone?""",
        right=Answer(
            "Flat squares of different greys, with no detail inside them.",
            """Equal weights measure a patch's brightness, and one score can only raise or lower all
            its pixels together. Most of the variance is not most of what we want to see.""",
        ),
        wrong=[
            Answer(
                "Nearly as sharp as before, with a little less contrast.",
                """The lost tenth is not taken evenly from everything. It holds the differences
                within patches, which is where the fine lines are.""",
            ),
            Answer(
                "The outlines of roads and fields, on an even ground.",
                """An edge needs weights that set one side of a patch against the other. Those
                belong to later components.""",
            ),
            Answer(
                "One patch, repeated unchanged across the picture.",
                """That is the picture with no components, when every patch is the mean patch. With
                one, each patch has a score of its own.""",
            ),
        ],
    )


@after("A photograph as a table")
def components_worth_their_noise(rng: Generator) -> Ask:
    sigma = rng.choice([10, 20, 30])
    clean = np.sort(np.exp(rng.uniform(-3.5, 3, size=9)))[::-1] * sigma**2
    noisy = (clean + sigma**2).round(-1)
    require(np.abs(noisy / sigma**2 - 2).min() > 0.2 and noisy.min() > sigma**2)
    kept = (noisy > 2 * sigma**2).sum()
    enough = (noisy.cumsum() < 0.9 * noisy.sum()).sum() + 1
    doubled = (noisy > (2 * sigma) ** 2).sum()
    before_drop = (-np.diff(noisy)).argmax() + 1
    slips = [
        Answer(
            f"{len(noisy)}",
            f"""All exceed the noise's variance of {sigma**2}, but each has that variance within it.
            The last hold less picture than noise, so keeping them adds to the error.""",
        ),
        Answer(
            f"{enough}",
            """That keeps 90% of the variance. A fixed share takes no account of how much of the
            variance is noise.""",
        ),
        Answer(
            f"{doubled}",
            f"""That puts the limit at (2σ)² = {4 * sigma**2:,}. It is the variance that must be
            doubled, and this drops components with more picture than noise.""",
        ),
        Answer(
            f"{before_drop}",
            """That stops at the largest drop. A component can be small beside those before it, and
            still hold more picture than noise.""",
        ),
        Answer(
            f"{(noisy > noisy.mean()).sum()}",
            """That is Kaiser's rule, which keeps the eigenvalues above their average. The average
            depends mostly on the picture, and does not say which components are mostly noise.""",
        ),
    ]
    require(doubled >= 1 and before_drop <= kept)
    return Ask(
        f"""Suppose that a camera adds independent noise with a standard deviation of σ = {sigma} to
        every pixel. A great many noisy patches of 3 by 3 pixels have these eigenvalues.

        How many components should be kept, to come closest to the clean picture?""",
        right=Answer(
            f"{kept}",
            f"""Each eigenvalue is picture plus {sigma**2} of noise. Keeping a component costs its
            noise and dropping it costs its picture, so keep those above
            2σ² = {2 * sigma**2:,}.""",
        ),
        wrong=[slips[i] for i in rng.permutation(5)[:3]],
        picture=Sketch(
            f"Nine bars, with the eigenvalues {'; '.join(f'{value:,.0f}' for value in noisy)}.",
            lambda ax: draw_eigenvalues(ax, noisy),
        ),
    )


def draw_eigenvalues(ax: Axes, values: np.ndarray) -> None:
    ax.bar_label(ax.bar(range(1, 10), values), fmt="{:,.0f}", fontsize=9, padding=2)
    ax.set(xlabel="Component", ylabel="Eigenvalue", xticks=range(1, 10), xlim=(0.4, 9.6))
    ax.margins(y=0.1)


@after("Asking for something else")
def axes_of_independence(rng: Generator) -> Ask:
    sides = rng.integers(12, 34) + rng.choice([0, 45])
    corners = (sides + 45) % 90
    cosine, sine = np.cos(np.radians(sides)), np.sin(np.radians(sides))
    turn = np.array([[cosine, sine], [-sine, cosine]])
    length = 100 * rng.integers(10, 26)
    if rng.random() < 0.25:
        kind = "normal"
        sources = rng.standard_normal((length, 2))
        seen = "A round cloud of points, densest at the centre and thinning out on every side."
        right, *wrong = axes_for_normal_signals(sides, corners)
    else:
        kind = "uniform"
        sources = rng.uniform(-np.sqrt(3), np.sqrt(3), size=(length, 2))
        seen = f"""Points fill a tilted square. Its sides run at {sides}° and {sides + 90}°, and its
            diagonals at {corners}° and {corners + 90}°."""
        right, *wrong = axes_for_uniform_signals(sides, corners)
    return Ask(
        f"""Two independent {kind} signals of {length:,} readings each were simulated and mixed.
        These are the mixtures' principal component scores, scaled to variance 1. Angles are
        measured anticlockwise from the horizontal.

        Where will independent component analysis put its two axes?""",
        right=right,
        wrong=wrong,
        picture=Sketch(seen, lambda ax: draw_scores(ax, sources @ turn), inches=(3.6, 3.4)),
    )


def axes_at(degrees: int) -> str:
    return f"At {degrees}° and {degrees + 90}°"


def axes_for_normal_signals(one: int, another: int) -> list[Answer]:
    """The right answer comes first."""
    return [
        Answer(
            "Wherever chance puts them",
            """Uncorrelated normal scores are independent at every angle, and equally normal. ICA
            will return some rotation, but sampling error will have chosen it.""",
        ),
        Answer(axes_at(one), "A round normal cloud looks the same from here as from anywhere."),
        Answer(axes_at(another), "Mixtures of normal signals are normal, so ICA has no clue."),
        Answer(axes_at(0), "These scores are independent, but so is every rotation of them."),
    ]


def axes_for_uniform_signals(sides: int, corners: int) -> list[Answer]:
    """The right answer comes first."""
    return [
        Answer(
            axes_at(sides),
            """With axes parallel to the sides, one score has the same range whatever the other is.
            These are the signals, and every mixture of them is nearer to normal.""",
        ),
        Answer(
            axes_at(corners),
            """The cloud reaches furthest at its corners. But a point near a corner must be near
            zero on the other axis, so those scores are not independent.""",
        ),
        Answer(
            axes_at(0),
            """These scores are uncorrelated, but the range of one depends on the other.
            Independence asks for more than a correlation of zero.""",
        ),
        Answer(
            "Wherever chance puts them",
            """Every direction has the same variance, so PCA could not choose. ICA looks at the
            shape of the scores, which does change with the angle.""",
        ),
    ]


def draw_scores(ax: Axes, scores: np.ndarray) -> None:
    ax.scatter(scores[:, 0], scores[:, 1], s=4, linewidths=0)
    ax.set(xlabel="First score", ylabel="Second score", aspect="equal")
    ax.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), xticks=[-2, 0, 2], yticks=[-2, 0, 2])


@after("Asking for something else")
def four_rivals_to_pca() -> Ask:
    return Ask(
        """Five principal components rebuild 70% of the variance of a table of spectra, in which no
        cell is negative. A report then tries four other methods on the same unscaled table, each
        with five patterns.

        Which of its findings must be a mistake?""",
        right=Answer(
            "Sparse PCA set the noisy loadings to zero, and so rebuilt 74%.",
            """No five patterns rebuild the fitted table with a smaller squared error than PCA's.
            Zeros may make the patterns easier to read, but they are paid for in fit.""",
        ),
        wrong=[
            Answer(
                "ICA found quite different patterns, and yet rebuilt just the same 70%.",
                """This is to be expected. ICA rotates the five components, which changes the
                patterns and leaves every rebuilt row as it was.""",
            ),
            Answer(
                "NMF rebuilt 64%, and two of its scores correlated as much as 0.5.",
                """This can well happen. NMF is a new fit that forbids negative numbers, and nothing
                in it keeps the scores uncorrelated.""",
            ),
            Answer(
                "Varimax rebuilt 70%, but did not make any loading exactly zero.",
                """This is usual. A rotation keeps the fit, and can make many loadings small, but it
                takes a penalty to hold them at zero.""",
            ),
        ],
    )


@after("Where this can mislead")
def topics_that_come_and_go() -> Ask:
    return Ask(
        """NMF is asked for six topics in a set of complaints, and is run to convergence from ten
        random starts. The ten errors agree to within 0.1%. Four topics come back every time, and
        the other two differ from run to run.

        Which conclusion is sound?""",
        right=Answer(
            "The four are the topics that the data settle, so name those alone.",
            """Different sets of parts fit about equally well, and the start chooses among them.
            Only what comes back from several starts can be credited to the complaints.""",
        ),
        wrong=[
            Answer(
                "The run with the least error is the best guide, so name its six.",
                """So slight a lead could pass to another run with a few more complaints. It is no
                ground for believing two topics that other good fits do without.""",
            ),
            Answer(
                "A fixed seed makes the result repeatable, so fix one and name six.",
                """A seed makes the same arbitrary choice every time. The other answers fit as well
                as they did before.""",
            ),
            Answer(
                "The four are the leading topics, so a fit of four will return them.",
                """That is how principal components behave. The patterns of NMF are not nested, and
                asking for fewer can change them all.""",
            ),
        ],
    )
