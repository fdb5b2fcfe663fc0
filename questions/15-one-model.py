from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.random import Generator

from pcafa.quiz.writing import Answer, Ask, Sketch, after, require


@after("Probabilistic PCA")
def which_scree_plot(rng: Generator) -> Ask:
    k = int(rng.integers(2, 5))
    noise = rng.choice([0.8, 1.0, 1.2])
    peaks = np.linspace(rng.uniform(5, 6), rng.uniform(2.8, 3.4), k)
    spectra = [
        np.r_[peaks, np.full(8 - k, noise)],
        np.r_[peaks, np.zeros(8 - k)],
        np.r_[peaks, np.linspace(2 * noise - 0.2, 0.2, 8 - k)],
        np.r_[peaks[:-1], np.full(9 - k, noise)],
    ]
    order = rng.permutation(4)
    level, zero, sloping, too_few = (f"Plot {place + 1}" for place in order.argsort())
    shown = [spectra[i] for i in order]
    listed = [", ".join(f"{value:.1f}" for value in values) for values in shown]
    return Ask(
        f"""Suppose that eight noisy variables follow probabilistic PCA exactly, with {k} factors.

        Which plot could show the eigenvalues of their covariance matrix in the population?""",
        right=Answer(
            level,
            f"""The factors supply {k} eigenvalues, and equal noise lifts all eight by the same
            amount. That leaves {k} high points above a level floor.""",
        ),
        wrong=[
            Answer(
                zero,
                """Those are the factors with no noise at all. Noise adds variance in every
                direction, so no eigenvalue can be zero.""",
            ),
            Answer(
                sloping,
                """A sample's last eigenvalues do slope, and so can a population's if its noise is
                unequal. Equal noise gives every direction outside the factors the same
                variance.""",
            ),
            Answer(
                too_few,
                f"""The bend comes at number {k}, but that point is already on the floor. Each
                factor raises one eigenvalue above the floor, so this plot is a factor short.""",
            ),
        ],
        picture=Sketch(
            " ".join(f"Plot {i + 1} has the eigenvalues {text}." for i, text in enumerate(listed)),
            lambda *panels: draw_spectra(panels, shown),
            inches=(4.8, 3.8),
            panels=(2, 2),
        ),
    )


def draw_spectra(panels: Sequence[Axes], spectra: list[np.ndarray]) -> None:
    for number, (ax, values) in enumerate(zip(panels, spectra, strict=True), start=1):
        ax.plot(range(1, 9), values, "o-", clip_on=False)
        ax.set(title=f"Plot {number}", xlabel="Component", ylabel="Eigenvalue", ylim=(0, 6.3))
        ax.set(xticks=range(1, 9), yticks=[0, 2, 4, 6])
        ax.label_outer()


@after("EM for both")
def a_likelihood_that_falls() -> Ask:
    return Ask(
        """A student programs EM for factor analysis, and prints the log-likelihood of the rows
        being fitted after each round. It rises for twelve rounds, falls clearly for three, and
        then rises again.

        What is the explanation?""",
        right=Answer(
            "There is a mistake in the student's program.",
            """No round of EM can lower the likelihood of the rows that it is fitted to, however
            poor the model or the start. That makes the likelihood a good check on the code.""",
        ),
        wrong=[
            Answer(
                "The loop left a local maximum to reach a higher one.",
                """EM only climbs. That is why it can be trapped on a local maximum, and why it is
                worth trying several starts.""",
            ),
            Answer(
                "The model has too many factors, and began to fit noise.",
                """Fitting noise lowers the likelihood of new rows. It raises that of the rows
                being fitted.""",
            ),
            Answer(
                "The steps were too long, and carried it past the maximum.",
                """That happens to methods that follow a slope for a chosen distance. EM has no
                length of step to choose: each round solves a regression exactly.""",
            ),
        ],
    )


@after("What a change of units does")
def grams_to_kilograms() -> Ask:
    return Ask(
        """Ten measurements of birds have similar variances. Two factors, fitted to the covariances
        by maximum likelihood, explain about 60% of the variance of body mass, both in probabilistic
        PCA (PPCA) and in factor analysis. Mass is then converted from grams to kilograms, and both
        models are fitted again.

        What happens to the share of its variance that they explain?""",
        right=Answer(
            "It falls almost to zero in PPCA alone.",
            """In factor analysis the loadings and the noise of mass shrink together. PPCA shrinks
            the loadings, but must give mass the same noise as the rest, which swamps them.""",
        ),
        wrong=[
            Answer(
                "It falls almost to zero in factor analysis alone.",
                """Equal noise is no protection. It ties the noise of mass to the other columns'
                units, whereas a uniqueness of its own can change units along with it.""",
            ),
            Answer(
                "It falls almost to zero in both models.",
                """A column with a tiny variance is overlooked only if all columns must have the
                same noise. Maximum-likelihood factors judge each column against its own noise.""",
            ),
            Answer(
                "It stays at about 60% in both models.",
                """The correlations are unchanged, but these models were fitted to covariances.
                Noise that was equal in the old units cannot also be equal in the new ones.""",
            ),
        ],
    )


@after("Let new rows choose")
def where_equal_noise_pays() -> Ask:
    return Ask(
        """Each of four studies has 30 sensors, driven by three factors. Probabilistic PCA and
        factor analysis are both fitted, and scored by their mean log-likelihood on many new rows.

        In which study should probabilistic PCA have the largest advantage?""",
        right=Answer(
            "Equally noisy sensors, fitted on 40 rows",
            """Its restriction is true here, so it loses nothing by it. Factor analysis has 29 more
            numbers to estimate, and with so few rows their errors spoil its predictions.""",
        ),
        wrong=[
            Answer(
                "Equally noisy sensors, fitted on 4,000 rows",
                """The restriction is true, but with so many rows factor analysis finds nearly equal
                uniquenesses for itself. The two models then predict almost alike.""",
            ),
            Answer(
                "Sensors of very mixed quality, fitted on 40 rows",
                """Few rows do favour a simple model, but this one is also badly wrong. It trusts
                the poor sensors too much and the good ones too little, which costs it dearly.""",
            ),
            Answer(
                "Sensors of very mixed quality, fitted on 4,000 rows",
                """More rows do not repair a false assumption. They let the freer model estimate
                each sensor's noise well, so this is the best case for factor analysis.""",
            ),
        ],
    )


@after("Filling gaps")
def the_missed_test(rng: Generator) -> Ask:
    taken, missed = rng.choice([0.5, 0.6, 0.7, 0.8, 0.9], size=2, replace=False)
    mark = rng.choice([-2.0, -1.5, 1.5, 2.0])
    require(round(1000 * mark * taken * missed) % 10 != 5)  # no doubt about the rounding
    too_near_zero = [
        Answer(
            "0.00",
            """The mean is the best guess for a pupil of whom we know nothing. These tests share a
            factor, so one mark says something about the other.""",
        ),
        Answer(
            f"{mark * (taken * missed) ** 2:.2f}",
            """That squares the loadings, which gives shares of variance. A prediction uses the
            correlation of the two tests, which is the product of the loadings themselves.""",
        ),
    ]
    too_far = [
        Answer(
            f"{mark * missed:.2f}",
            """That takes the reading mark for the factor itself. It is only a noisy sign of the
            factor, so it must first be shrunk towards the mean.""",
        ),
        Answer(
            f"{mark / taken * missed:.2f}",
            f"""That divides by {taken} to find the factor, as though reading had no noise. Part of
            an extreme mark is luck, which will not be repeated in spelling.""",
        ),
        Answer(
            f"{mark * taken:.2f}",
            """That is the best guess at the pupil's factor. Spelling follows the factor only in
            part, so its own loading has still to be applied.""",
        ),
    ]
    nearer = rng.integers(3)  # so that the right number's size does not give it away
    return Ask(
        f"""Suppose that one factor lies behind some standardised tests. Reading has a loading of
        {taken}, and spelling of {missed}. A pupil scores {mark} in reading, and misses all the
        other tests.

        What does the factor model predict for this pupil's spelling?""",
        right=Answer(
            f"{mark * taken * missed:.2f}",
            f"""The best guess at the factor is {taken} × {mark} = {mark * taken:.2f}. Multiplying
            that by {missed} gives the part of spelling that can be predicted.""",
        ),
        wrong=too_near_zero[2 - nearer :] + too_far[: 3 - nearer],
    )


@after("PCA or factor analysis?")
def the_most_overstated(rng: Generator) -> Ask:
    names = rng.permutation(["Sleep", "Diet", "Memory", "Mood"]).tolist()
    studies = pd.DataFrame(
        {
            "True loading": rng.integers([6, 6, 17, 11], [10, 10, 19, 14]) / 20,
            "Variables": rng.integers([3, 30, 3, 12], [6, 41, 6, 21]),
            "Rows": 100 * rng.integers([10, 10, 10, 1], [50, 50, 50, 3]),
        },
        index=pd.Index(names, name="Study"),
    )
    true = studies["True loading"]
    by_pca = (true**2 + (1 - true**2) / studies["Variables"]) ** 0.5
    excess = (by_pca - true).to_numpy()
    require(excess[0] > 2.5 * excess[1:].max())
    gives = [f"PCA gives about {by_pca[name]:.2f} for {true[name]:.2f}." for name in names]
    return Ask(
        """Suppose that in each of four studies one factor drives all the variables, with equal
        loadings. Each study reports the loadings of its first principal component.

        Which study can expect to overstate its true loading by the most?""",
        right=Answer(
            names[0],
            f"""PCA adds ψ/p to each squared loading, where ψ is the noise and p the number of
            variables. Only here is there much noise and few variables to share it. {gives[0]}""",
        ),
        wrong=[
            Answer(
                names[1],
                f"""These variables are very noisy, but each is only a small part of the
                component, so little of its own noise gets in. {gives[1]}""",
            ),
            Answer(
                names[2],
                f"""It has few variables, but they have little noise for the component to
                take in. {gives[2]}""",
            ),
            Answer(
                names[3],
                f"""Few rows make a loading unsteady. The overstatement is another matter, and is
                there in an endless sample too. {gives[3]}""",
            ),
        ],
        table=studies.sort_index(),
    )


@after("PCA or factor analysis?")
def what_the_choice_changes() -> Ask:
    return Ask(
        """A questionnaire has three clear groups of four items, all with true loadings near 0.5,
        and 2,000 people answer it. One analyst rotates three principal components, and another
        rotates three factors.

        About what will the two analysts disagree most?""",
        right=Answer(
            "How well each of the items measures its trait",
            """A component contains part of each item's own noise. With four such items to a trait,
            PCA reports loadings near 0.66 where the factors have 0.5.""",
        ),
        wrong=[
            Answer(
                "Which people stand highest on each trait",
                """Both scores are nearly the plain sum of the same four items, so they put the
                people in almost the same order.""",
            ),
            Answer(
                "Which items belong together in the same group",
                """The groups come from the blocks of correlations, which both methods see. They
                differ in what they do with the diagonal.""",
            ),
            Answer(
                "How strongly each score correlates with age",
                """A factor is free of noise, but its estimated score is not. The two sets of scores
                are nearly copies, and so correlate alike with anything else.""",
            ),
        ],
    )
