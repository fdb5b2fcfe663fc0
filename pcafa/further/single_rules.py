"""Each rule for k as a function of a user's table. The rules are in `methods/retention.py`."""

from pcafa.methods import retention
from pcafa.methods.spectrum import decompose
from pcafa.samples.correlation import Data
from pcafa.samples.sample import Weights
from pcafa.support.checks import check_share
from pcafa.support.choice import Choice


def min_communality(
    data: Data,
    threshold: float = 0.51,
    *,
    scale: bool = True,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Choice:
    """The fewest components that hold at least `threshold` of the variance of every variable.

    With loadings L, the communality of variable i is L[i, 1]^2 + ... + L[i, k]^2. This is the
    algorithm of Gniazdowski (2021), Table 25. For each k the table gives the share `explained` by
    component k, the `minimum` and `average` communality, and the `weakest` variable, which is
    None once every variable is fully represented.

    >>> from pcafa import datasets
    >>> choice = min_communality(datasets.load("houses"))
    >>> choice.k, choice.table.loc[3, "weakest"]
    (4, 'age')
    """
    threshold = check_share("threshold", threshold)
    return retention.by_min_communality(
        decompose(data, scale, missing, correlation, weights), threshold
    )


def kaiser(
    data: Data,
    *,
    scale: bool = True,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Choice:
    """Keep the eigenvalues of 1 or more; with `scale=False`, those of the mean or more.

    >>> from pcafa import datasets
    >>> kaiser(datasets.load("houses")).k
    3
    """
    return retention.by_kaiser(decompose(data, scale, missing, correlation, weights))


def explained_variance(
    data: Data,
    threshold: float = 0.8,
    *,
    scale: bool = True,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Choice:
    """The fewest components that hold at least `threshold` of the total variance.

    >>> from pcafa import datasets
    >>> explained_variance(datasets.load("houses"), 0.9).k
    4
    """
    threshold = check_share("threshold", threshold)
    return retention.by_explained_variance(
        decompose(data, scale, missing, correlation, weights), threshold
    )


def half_the_variables(
    data: Data,
    *,
    scale: bool = True,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Choice:
    """Keep p / 2 components, rounded down: a ceiling rather than an estimate.

    >>> from pcafa import datasets
    >>> half_the_variables(datasets.load("houses")).k
    4
    """
    return retention.by_half_the_variables(decompose(data, scale, missing, correlation, weights))


def broken_stick(
    data: Data,
    *,
    scale: bool = True,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Choice:
    """Keep components while each holds more than the matching piece of a randomly broken stick.

    The j-th longest of p pieces is on average (1/j + ... + 1/p) / p of the whole. With more
    columns than rows, there are only as many pieces as positive eigenvalues.

    >>> from pcafa import datasets
    >>> broken_stick(datasets.load("houses")).k
    3
    """
    return retention.by_broken_stick(decompose(data, scale, missing, correlation, weights))


def empirical_kaiser(
    data: Data,
    *,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Choice:
    """Kaiser's rule with an allowance for sampling error (Braeken and van Assen, 2017).

    The cut-off for eigenvalue j is (1 + sqrt(p / n))^2 times the mean of eigenvalues j to p, and
    never less than 1. With gaps, n is the harmonic mean of the rows that each pair shares, and a
    column that is much emptier than the others raises that floor. With more columns than rows, p
    and n both fall by one for each component that is kept.

    >>> from pcafa import datasets
    >>> empirical_kaiser(datasets.load("houses")).k
    3
    """
    return retention.by_empirical_kaiser(decompose(data, True, missing, correlation, weights))


def velicer_map(
    data: Data,
    *,
    missing: str | None = None,
    correlation: str = "pearson",
    weights: Weights | None = None,
) -> Choice:
    """Velicer's (1976) minimum average partial: the k that leaves the least correlation behind.

    The table starts at k = 0 and gives the mean squared partial correlation once k components are
    removed. R: `map` of `psych::VSS`.

    >>> from pcafa import datasets
    >>> velicer_map(datasets.load("questionnaire"), missing="listwise").k
    5
    """
    return retention.by_velicer_map(decompose(data, True, missing, correlation, weights))
