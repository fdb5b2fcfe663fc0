"""Ways of doing an investigation. Each sees a notebook's text and its data, and nothing else.

Nothing is imported from pcafa.course: the careful analyst uses what the chapters teach.
"""

import re
import warnings
from functools import cache

import numpy as np

import pcafa

# Words by which an analyst knows the option that says what they mean.
SAYING = {
    "components": "themselves what matters.*count too",
    "factors": "imperfect signs.*set aside",
    "nothing": "as it came",
    "gaps": "cells missing",
    "drop_rows": "more rows",
    "drop_columns": "more columns",
    "log": "took logarithms",
    "ranks": "Spearman",
    "centre": "its own group",
    "separate": "each group by itself",
    "extra": "did not count it",
    "none": "mixed units",
    "code": "rise and fall together",
    "total": "no inverse",
    "groups": "lay apart",
    "wording": "unique parts",
    "skew": "skew bent",
    "outlier": "swamped",
    "clear": "the same count",
    "unclear": "a different count",
    "noise": "could have given this sample",
    "kaiser": "eigenvalues above 1",
}
USUAL_REMEDY = {
    "none": "nothing",
    "code": "gaps",
    "total": "drop_columns",
    "groups": "centre",
    "wording": "drop_columns",
    "skew": "log",
    "outlier": "drop_rows",
}


class Desk:
    """What a student has in front of them."""

    def __init__(self, text, data):
        self.text = text
        self.data = data
        self.table = data.select_dtypes("number")
        self.background = data.select_dtypes(exclude="number")
        self.described = dict(re.findall(r"^\| `(\w+)` \| (.*) \|$", text, re.MULTILINE))

    def letter(self, meaning):
        (found,) = re.findall(rf'^- `"([a-z])"`: .*{SAYING[meaning]}', self.text, re.MULTILINE)
        return found

    def answers(self, model, flaw, where, k, sure, evidence, groups, remedy=None):
        return {
            "model": model,
            "model_reason": self.letter(model),
            "eigenvalues": np.linalg.eigvalsh(self.table.corr())[:-4:-1],
            "flaw": flaw,
            "where": where,
            "remedy": self.letter(remedy or USUAL_REMEDY[flaw]),
            "harm": self.letter(flaw),
            "k": k,
            "sure": sure,
            "evidence": self.letter(evidence),
            "groups": groups,
        }


def model_wanted(desk):
    """A stand-in for reading: find the wish that is still alive, and see what it asks for."""
    letter = re.search(r"^> (.*)$", desk.text, re.MULTILINE)[1]
    wish = re.search(r"(?:job (?:now )?is to|help us) (.*?)\. ", letter)[1]
    return "factors" if re.match(r"(to )?(learn|find|test|understand|disc)", wish) else "components"


def impossible_ratings(desk):
    ratings = [name for name, text in desk.described.items() if "(agree)" in text]
    return ~desk.table[ratings].isin(range(1, 8))


def negative_statements(desk):
    negation = r'^".*\b(not|never|rarely|seldom)\b'
    return [name for name, text in desk.described.items() if re.search(negation, text)]


def diagnose(desk):
    """The flaw, where it is, and the mended table."""
    table = desk.table
    if (coded := impossible_ratings(desk)).any(axis=None):
        return "code", list(coded.columns[coded.any()]), table.mask(coded.reindex_like(table) == 1)
    values, vectors = np.linalg.eigh(table.corr())
    if values[0] < 1e-8:
        total = table.loc[:, np.abs(vectors[:, 0]) > 0.01].mean().idxmax()
        return "total", [total], table.drop(columns=total)
    leading = pcafa.pca(table, 6)
    if table.skew().max() > 1:
        row = leading.row_contributions(table).max(axis=1).idxmax()
        if table.drop(index=row).skew().max() < 1:
            return "outlier", [row], table.drop(index=row)
        name = table.skew().idxmax()
        return "skew", [name], table.assign(**{name: np.log(table[name])})
    eta2 = pcafa.supplementary(leading, table, desk.background).eta2.sum(axis=1)
    if eta2.max() > 0.3:
        means = table.groupby(desk.background[eta2.idxmax()]).transform("mean")
        return "groups", [eta2.idxmax()], table - means
    negative = negative_statements(desk)
    if k := pcafa.parallel_analysis(table, progress=False).k:
        sizes = pcafa.fa(table, k, rotation="promax").loadings.abs()
        if any(sizes.loc[negative, f].min() > sizes[f].drop(negative).max() for f in sizes):
            return "wording", negative, table.drop(columns=negative)
    return "none", "none", table


def count(matrix):
    """The number to keep, the shares, and the kind of evidence."""
    choice = pcafa.parallel_analysis(matrix, progress=False)
    ratios = pcafa.pca(matrix).eigenvalues.to_numpy() / choice.table["cut_off"].to_numpy()
    firm = int(np.argmin(ratios > 1.08))
    if ratios[firm] > 0.95:  # the package calls 5% borderline
        return choice.k, {firm: 50, firm + 1: 50}, "unclear"
    return firm, 95, "clear" if firm else "noise"


def grouped(matrix, k, model, rotation):
    if not k:
        return "none"
    fit = pcafa.fa(matrix, k) if model == "factors" else pcafa.pca(matrix, k)
    sizes = (fit.rotate(rotation, starts=2) if k > 1 and rotation else fit).loadings.abs()
    return sizes[sizes.max(axis=1) >= 0.4].idxmax(axis=1)


def careful(desk):
    model = model_wanted(desk)
    with warnings.catch_warnings(action="ignore", category=pcafa.PcafaWarning):
        flaw, where, table = diagnose(desk)
        matrix = pcafa.Correlation(table.corr(), n=len(table))
        k, sure, evidence = count(matrix)
        groups = grouped(matrix, k, model, "oblimin")
    return desk.answers(model, flaw, where, k, sure, evidence, groups)


def careful_otherwise(desk):
    """As careful, but with the other remedy for each flaw, the consensus for k, and varimax."""
    model = model_wanted(desk)
    with warnings.catch_warnings(action="ignore", category=pcafa.PcafaWarning):
        flaw, where, table = diagnose(desk)
        remedy = USUAL_REMEDY[flaw]
        if flaw == "code":
            remedy, table = "drop_rows", table.dropna()
        elif flaw in ("skew", "outlier"):
            remedy, table = "ranks", desk.table.rank()
        elif flaw == "groups":
            labels = desk.background[where[0]]
            remedy, table = "separate", desk.table[labels == labels.mode()[0]]
        elif flaw == "wording":
            remedy, table = "extra", desk.table
        fitted = pcafa.retention(table, progress=False)["consensus"].k
        _, sure, evidence = count(pcafa.correlation(table))
        groups = grouped(table, fitted, model, "varimax")
    k = fitted
    if remedy == "extra" and fitted:
        k -= 1
        groups = groups[groups != groups[groups.index.isin(where)].mode()[0]]
        sure = {n - 1: share for n, share in sure.items()} if evidence == "unclear" else sure
        evidence = "noise" if evidence == "clear" and not k else evidence
    return desk.answers(model, flaw, where, k, sure, evidence, groups, remedy)


def _by_rule(desk, k):
    return k, grouped(desk.table, k, "components", "varimax")


@cache
def our_defaults(desk):
    """The report's defaults, on the table as it came: components, parallel analysis, varimax."""
    k, groups = _by_rule(desk, pcafa.parallel_analysis(desk.table, progress=False).k)
    return desk.answers("components", "none", "none", k, 100, "clear" if k else "noise", groups)


def kaiser_with_varimax(desk):
    k, groups = _by_rule(desk, pcafa.kaiser(desk.table).k)
    return desk.answers("components", "none", "none", k, 100, "kaiser", groups)


def commonest_answer(desk):
    return desk.answers("factors", "none", "none", 2, 100, "clear", "none")


def hedging(desk):
    """The default analysis, with every column suspected and every number thought as likely."""
    return our_defaults(desk) | {"where": list(desk.data), "sure": dict.fromkeys(range(5), 20)}


def fixed_with_defaults(desk):
    """The default k and groups, beside every fixed story. The test takes the best of them."""
    default = our_defaults(desk)
    k = default["k"]
    fewer = max(k - 1, 0)
    for flaw in USUAL_REMEDY:
        where = negative_statements(desk) if flaw == "wording" else "none"
        for own, sure in ((k, 70), (k, {fewer: 50, fewer + 1: 50}), (fewer, 60)):
            evidence = "clear" if own else "noise"
            yield desk.answers("factors", flaw, where, own, sure, evidence, default["groups"])


BLIND = (our_defaults, kaiser_with_varimax, commonest_answer, hedging)
