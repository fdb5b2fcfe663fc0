import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("The same numbers, read the other way")
def principal_factors_and_components() -> Ask:
    return Ask(
        """One student runs a PCA of ten standardised variables, and keeps two components, with
        eigenvalues of 4 and 2. Another extracts two factors from the same table by the principal
        method, the one that leaves the ones on the diagonal. Neither rotates.

        Apart from signs, how do their results compare?""",
        right=Answer(
            "The loadings are the same, but the factors' scores are less spread out.",
            """A principal factor is a component divided by its standard deviation, here 2 or √2.
            Rescaling changes no correlation, so the loadings stay as they were.""",
        ),
        wrong=[
            Answer(
                "The loadings are the same, and so is each person's pair of scores.",
                """The people come in the same order, but on another scale. A component's
                variance is its eigenvalue, while a factor's is 1.""",
            ),
            Answer(
                "The factors' loadings are smaller, and their scores are less spread out.",
                """Smaller loadings are to be expected of a method that sets each variable's noise
                aside. The principal method does not, although it is called factor analysis.""",
            ),
            Answer(
                "The factors' loadings are smaller, but each person's scores are the same.",
                """A loading is the correlation of a variable with the scores. If the scores were
                the same, the loadings would have to be.""",
            ),
        ],
    )


@after("Turning the axes")
def another_peak(rng: Generator) -> Ask:
    peak = int(rng.choice([*range(12, 34), *range(57, 79)]))
    way = int(rng.choice([-1, 1]))
    angles = np.radians(peak + np.array([-6, 0, 6, 84, 90, 96]))  # two bundles of arrows
    turns = np.arange(91)
    seen = angles - np.radians(turns)[:, None]
    criterion = (np.cos(seen) ** 2).var(axis=1) + (np.sin(seen) ** 2).var(axis=1)
    best = int(criterion.argmax())
    return Ask(
        f"""Two factors of some simulated data are turned through every angle from 0° to 90°. The
        varimax criterion is highest at {best}°.

        Which other turn reaches the same height?""",
        right=Answer(
            f"{best + 90 * way}°",
            """A further quarter turn, either way, puts each axis on the line where the other was.
            The factors swap places and one changes sign, so the wave repeats every 90°.""",
        ),
        wrong=[
            Answer(
                f"{best + 45 * int(rng.choice([-1, 1]))}°",
                """That is 45° from the peak, at the bottom of the wave. Arrows that lay along the
                axes now lie midway between them.""",
            ),
            Answer(
                f"{rng.choice([-best, 180 - best])}°",
                """That puts the axes where the same turn in the other direction would. The wave
                is symmetric about its peak, and not about the unrotated axes.""",
            ),
            Answer(
                f"{90 * int(rng.choice([-1, 2]))}°",
                """A whole number of quarter turns from the start gives the unrotated factors
                again, in another order or with other signs.""",
            ),
        ],
        picture=Sketch(
            f"One cycle of a smooth wave, from 0° to 90°. Its peak is at {best}°, and its trough "
            f"is at {criterion.argmin()}°.",
            lambda ax: draw_wave(ax, turns, criterion),
        ),
    )


def draw_wave(ax: Axes, turns: np.ndarray, criterion: np.ndarray) -> None:
    ax.plot(turns, criterion)
    ax.set(xlabel="Turn (degrees)", ylabel="Varimax criterion", xticks=range(0, 91, 15))


@after("Three factors or four?")
def two_themes_on_one_factor() -> Ask:
    return Ask(
        """Three principal factors hold over half of every variable in a survey of city streets.
        After varimax, traffic and pollen each load 0.74 on the third factor, and about 0 on the
        others. Yet traffic and pollen correlate only 0.1, and the analyst wants a factor for each.

        What should she try?""",
        right=Answer(
            "Adding a fourth factor, and rotating all four",
            """The two arrows are really almost at right angles, so they must part in a dimension
            that was dropped. Enough factors to represent the variables can be too few to name
            them.""",
        ),
        wrong=[
            Answer(
                "Rotating obliquely, so that the factors may correlate",
                """In these three dimensions the two arrows coincide. Wherever the axes are put,
                at right angles or not, the two get the same loadings.""",
            ),
            Answer(
                "Running more sweeps of varimax, until it settles",
                """More sweeps only turn the axes further. No turn moves one arrow away from
                another that lies on top of it.""",
            ),
            Answer(
                "Dropping the third factor, and rotating the other two",
                """The third factor is hard to name, but it holds half of each of these variables.
                Without it both would be lost.""",
            ),
        ],
    )


@after("Does rotation make grouping easier?")
def what_a_turn_can_regroup() -> Ask:
    return Ask(
        """Two analysts extract the same three factors from twelve variables. One rotates by
        varimax, and the other does not. Each then sorts the variables into groups, from their own
        table of loadings.

        By which method could they get different groups?""",
        right=Answer(
            "Joining the variables that load most on the same factor",
            """A loading is a coordinate, and depends on where the axes are. The distances,
            angles and lengths of the arrows do not.""",
        ),
        wrong=[
            Answer(
                "Joining the variables whose arrows end closest together",
                """Every loading changes, but the distance between two rows of loadings does not.
                The axes have turned, and the tips of the arrows are where they were.""",
            ),
            Answer(
                "Joining the variables whose arrows make the smallest angles",
                """Varimax seems to gather the arrows into bundles, but the bundles were there
                before. It only moves the axes to meet them.""",
            ),
            Answer(
                "Joining the variables whose communalities are most alike",
                """A communality is the squared length of an arrow. Rotation shares it out
                differently among the factors, and leaves the total alone.""",
            ),
        ],
    )


@after('The symmetric "artifact"')
def what_whitening_changes() -> Ask:
    return Ask(
        """Three standardised measures of a firm's size correlate 0.9 with one another. A fourth
        column, the firm's age, is uncorrelated with them. An analyst whitens the table by
        multiplying it by the inverse of the symmetric square root of its correlation matrix.

        What becomes of the four columns?""",
        right=Answer(
            "Age stays as it was, and the three sizes change a good deal.",
            """This whitening moves the columns as little as it can. Age need not move at all.
            Three near copies must be pulled to right angles, and each then correlates only 0.77
            with its original.""",
        ),
        wrong=[
            Answer(
                "Age stays as it was, and the three sizes merge into one.",
                """That is a reduction, as in keeping two components. Whitening keeps all four
                columns, and gives each a variance of 1.""",
            ),
            Answer(
                "All four stay nearly as they were, but are now uncorrelated.",
                """Whitened columns are uncorrelated. But three columns that stayed nearly as they
                were would still correlate nearly 0.9.""",
            ),
            Answer(
                "All four change a good deal, and each becomes a blend of all.",
                """Some whitenings blend everything. This is the one that stays closest to the
                original columns, and it has no need to mix those that are uncorrelated already.""",
            ),
        ],
    )


@after("Simulating from the model")
def one_noise_for_two(rng: Generator) -> Ask:
    a = rng.integers(8, 18) / 20
    b = rng.integers(8, 18) / 20 * rng.choice([-1, 1])
    noise_a, noise_b = np.sqrt(1 - np.array([a, b]) ** 2).round(2)
    common, shared = a * b, noise_a * noise_b
    slips = {
        shared: """That multiplies the weights of the noise alone. It leaves out the factor, which
            is in both variables.""",
        common + shared**2: """That adds the product of the two uniquenesses, which are variances. A
            term adds the product of its two weights, and only if both variables share it.""",
    }
    if rng.random() < 0.55:
        noise = "one standard normal number is drawn, and used for both e₁ and e₂"
        answer = common + shared
        why = f"""A term that both variables share is a second factor. It adds {noise_a:.2f} ×
            {noise_b:.2f} to the {common:.2f} that comes from f."""
        slips[common] = """That is the factor's part alone. Noise adds nothing to a correlation only
            if each variable has its own."""
    else:
        noise = "two standard normal numbers are drawn, one for e₁ and one for e₂"
        answer = common
        why = f"""Separate noise adds to each variance, but not to the covariance. Only f is shared,
            and it gives {a:.2f} × {b:.2f}."""
        slips[common + shared] = """That would be so if one draw of noise went into both variables.
            Separate draws have the same distribution, but are uncorrelated."""
    require(np.diff(np.sort([answer, *slips])).min() > 0.06 and common + shared < 0.97)
    require(len(slips) == 3)
    return Ask(
        f"""A student simulates two variables of variance 1 from a standard normal factor f and
        noise that is independent of it:

        x = {a:.2f}f + {noise_a:.2f}e₁, and y = {b:.2f}f + {noise_b:.2f}e₂.

        In each row, {noise}. What is the correlation of x with y?""",
        right=Answer(f"{answer:z.2f}", why),
        wrong=[Answer(f"{value:z.2f}", reason) for value, reason in slips.items()],
    )


@after("PCA and factor analysis")
def principal_loadings_in_the_long_run() -> Ask:
    return Ask(
        """Four tests each have a true loading of 0.6 on one common factor, and the rest of each is
        its own noise. A researcher estimates the loadings by the principal method, which takes
        the first principal component as the factor. She tests more and more people.

        What happens to her estimates?""",
        right=Answer(
            "They settle on a value well above 0.6.",
            """The component contains each test's own noise, which adds to its correlation with
            that test. The loadings settle at 0.72, and more people only make that more exact.""",
        ),
        wrong=[
            Answer(
                "They settle on a value well below 0.6.",
                """Noise does weaken the correlations between the tests, to 0.36. But the
                component is made of the tests, noise and all, so each is partly being correlated
                with itself.""",
            ),
            Answer(
                "They start too high, and sink to 0.6.",
                """More people cure sampling error. This excess is there in the population's own
                correlation matrix, so no sample is large enough to remove it.""",
            ),
            Answer(
                "They scatter round 0.6, ever more closely.",
                """A common-factor method does that, since it fits the correlations alone. The
                principal method also tries to hold the variance that is each test's own.""",
            ),
        ],
    )
