"""Path diagrams: items in a column of boxes, and the factors in ovals beside them."""

from collections.abc import Hashable
from textwrap import wrap
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path

from pcafa.confirmatory.solution import Confirmatory
from pcafa.confirmatory.syntax import COVARIES
from pcafa.further.omega import Omega
from pcafa.methods.solution import Solution
from pcafa.plot.theme import BLUE, GREY, INK, PURPLE, RED, axes, literal, most_lines, wrapped
from pcafa.support.checks import check_number
from pcafa.support.errors import InputError

# The drawing's units are inches, when it makes its own figure.
ROW, BLOCK_GAP, OVAL_HEIGHT, REACH, LETTER, FONT = 0.27, 0.14, 0.46, 1.6, 0.078, 9.5
STUB = 0.68  # the level end of an arrow, which carries its loading
MOST_ITEMS = 120
DARK_PURPLE = "#9C3F74"
Place = tuple[float, float]


class Diagram(NamedTuple):
    """Standardised figures. NaN in a table of loadings means that there is no arrow."""

    loadings: pd.DataFrame
    higher: pd.DataFrame
    links: list[tuple[Hashable, Hashable, float]]
    uniquenesses: "pd.Series[float]"


def path(
    fit: Solution | Confirmatory | Omega, ax: Axes | None = None, *, cut: float | None = None
) -> Axes:
    """A path diagram with standardised loadings, correlations and uniquenesses.

    Arrows run from a factor to what it explains, and curves join things that correlate. Negative
    ones are dashed, second loadings are purple, and a general factor goes on the right. Any
    smaller in size than `cut` is left out, but each item keeps its largest loading. By default a
    confirmatory model is drawn whole, an exploratory one with its loadings from 0.3 and its
    correlations from 0.2, and the result of `omega` with its loadings from 0.2.
    """
    if not isinstance(fit, Solution | Confirmatory | Omega):
        raise InputError("A path diagram takes the result of cfa, fa, pca or omega.")
    cut = None if cut is None else check_number("cut", cut)
    if isinstance(fit, Omega):
        unique = 1 - (fit.loadings**2).sum(axis=1)
        diagram = Diagram(
            _large(fit.loadings, 0.2 if cut is None else cut), pd.DataFrame(), [], unique
        )
    else:
        diagram = (
            _confirmed(fit, cut or 0) if isinstance(fit, Confirmatory) else _explored(fit, cut)
        )
    if len(diagram.loadings) > MOST_ITEMS:
        raise InputError(f"A path diagram has room for {MOST_ITEMS} items. Try plot.loadings.")
    return _Drawing(diagram).draw(ax)


def _large(loadings: pd.DataFrame, cut: float) -> pd.DataFrame:
    size = loadings.abs()
    return loadings.where((size > 0) & ((size >= cut) | size.eq(size.max(axis=1), axis=0)))


def _explored(fit: Solution, cut: float | None) -> Diagram:
    loadings, phi = fit.loadings.div(fit.spectrum.units, axis=0), fit.phi
    size = loadings.abs().to_numpy()
    loadings = loadings.iloc[np.lexsort((-size.max(axis=1), size.argmax(axis=1)))]
    links = [
        (phi.index[int(i)], phi.index[int(j)], r)
        for i, j in zip(*np.triu_indices(fit.k, 1), strict=True)
        if abs(r := phi.to_numpy()[i, j]) >= (0.2 if cut is None else max(cut, 1e-9))
    ]
    shown = _large(loadings, 0.3 if cut is None else cut)
    return Diagram(shown, pd.DataFrame(), links, fit.uniquenesses)


def _confirmed(fit: Confirmatory, cut: float) -> Diagram:
    if not fit.converged:
        raise InputError("The fit did not converge, so it has no estimates to draw.")
    rows = fit.parameters[["lhs", "op", "rhs", "standardised"]].itertuples(index=False)
    links = [(a, b, r) for a, op, b, r in rows if op == COVARIES and a != b and abs(r) > cut]
    return Diagram(
        _large(fit.loadings, cut), _large(fit.higher_loadings, cut), links, fit.uniquenesses
    )


def _number(value: float) -> str:
    return f"{value:z.2f}".replace("-", "\N{MINUS SIGN}")


class _Drawing:
    """Boxes are centred on x = 0. Factors are to their left, and general factors to their right."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram, loadings = diagram, diagram.loadings
        present = loadings.notna()
        self.general = _general(present)
        own = loadings.drop(columns=self.general).abs().fillna(0).to_numpy()
        self.home = np.where(own.any(axis=1), own.argmax(axis=1), own.shape[1])
        self.names = dict(zip(loadings.index, wrapped(loadings.index, 30), strict=True))
        self.row = ROW + 0.15 * (most_lines(self.names.values()) - 1)
        if self.general:  # its arrows take the side on which the uniquenesses would stand
            unique = diagram.uniquenesses.to_dict()
            self.names = {n: f"{text} ({_number(unique[n])})" for n, text in self.names.items()}
        self.arcs: list[tuple[float, float, float]] = []
        self.half_box = max(
            0.25,
            LETTER * max(len(line) for text in self.names.values() for line in text.split("\n")) / 2
            + 0.08,
        )
        factors = [*loadings.columns, *diagram.higher.columns]
        self.titles = {f: _title(f) for f in factors}
        longest = max(len(line) for lines in self.titles.values() for line in lines)
        self.half_oval = max(0.3, LETTER * longest / 2 + 0.13)
        self.places: dict[Hashable, Place] = {}
        self.factors: dict[Hashable, Place] = {}
        self.taken: list[Place] = []
        self._place()

    def _place(self) -> None:
        loadings, y = self.diagram.loadings, 0.0
        left = -(self.half_box + REACH + self.half_oval)
        for block, factor in enumerate([*loadings.columns.drop(self.general), None]):
            items = loadings.index[self.home == block]
            height = max(len(items) * self.row, (factor is not None) * (OVAL_HEIGHT + 0.1))
            for row, item in enumerate(items):
                self.places[item] = (0, y + height / 2 + (row - (len(items) - 1) / 2) * self.row)
            if factor is not None:
                self.factors[factor] = (left, y + height / 2)
            y += height + BLOCK_GAP * bool(height)
        self.height = y - BLOCK_GAP
        for count, factor in enumerate(self.general, 1):
            self.factors[factor] = (-left, self.height * count / (len(self.general) + 1))
        for factor, column in self.diagram.higher.items():
            if factor not in self.factors:
                below = np.array(
                    [self.factors[name] for name in column.dropna().index] or [(left, 0)]
                )
                x, y = below[:, 0].min() - 2 * self.half_oval - 0.7, below[:, 1].mean()
                while any(
                    abs(x - a) < 0.1 and abs(y - b) < OVAL_HEIGHT for a, b in self.factors.values()
                ):
                    y += OVAL_HEIGHT + 0.1
                self.factors[factor] = (x, y)

    def draw(self, ax: Axes | None) -> Axes:
        is_own, self.ax = ax is None, axes(ax)
        self.ax.set_axis_off()
        self._nodes()
        loadings, crossing = self.diagram.loadings, []
        groups = list(loadings.columns.drop(self.general))
        for factor, column in loadings.items():
            for item, value in column.dropna().items():
                home = self.home[loadings.index.get_loc(item)]
                if factor in self.general or groups[home] == factor:
                    self._level_arrow(factor, self.places[item][1], value)
                else:
                    crossing.append((factor, (-self.half_box - STUB, self.places[item][1]), value))
        self.taken += [
            (x + self.half_oval + 0.4, y) for x, y in (self.factors[name] for name in groups)
        ]
        for factor, end, value in crossing:
            self._arrow(factor, end, value, PURPLE)
        for factor, column in self.diagram.higher.items():
            for lower, value in column.dropna().items():
                x, y = self.factors[lower]
                self._arrow(factor, (x - self.half_oval, y), value, BLUE)
        for a, b, value in sorted(self.diagram.links, key=lambda link: self._span(*link[:2])):
            self._curve(a, b, value)
        points = np.array(self.taken)
        (left, top), (right, bottom) = points.min(axis=0) - 0.25, points.max(axis=0) + 0.25
        self.ax.set(xlim=(left, right), ylim=(bottom, top))
        if is_own:
            self.ax.figure.set_size_inches(right - left + 0.1, bottom - top + 0.1)  # type: ignore[union-attr]
        return self.ax

    def _text(self, place: Place, text: str, colour: str = INK, size: float = FONT) -> None:
        self.ax.text(*place, text, ha="center", va="center", color=colour, size=size, zorder=4)
        self.taken.append(place)

    def _nodes(self) -> None:
        look = {"facecolor": "white", "edgecolor": GREY, "zorder": 3}
        unique = {} if self.general else self.diagram.uniquenesses.to_dict()
        for item, (_, y) in self.places.items():
            box = (-self.half_box, y - self.row / 2 + 0.03), 2 * self.half_box, self.row - 0.06
            self.ax.add_patch(FancyBboxPatch(*box, "square,pad=0", **look))  # type: ignore[arg-type]
            self._text((0, y), self.names[item])
            if unique:
                self._text((self.half_box + 0.25, y), _number(unique[item]), GREY)
        if unique:
            self._text((self.half_box + 0.25, -0.1), "unique", GREY)
        else:
            self._text((0, -0.1), "(unique)", GREY)
        self.taken.append((0, self.height - 0.1))
        for factor, (x, y) in self.factors.items():
            self.ax.add_patch(Ellipse((x, y), 2 * self.half_oval, OVAL_HEIGHT, **look))  # type: ignore[arg-type]
            self._text((x, y), "\n".join(self.titles[factor]))
            self.taken += [(x - self.half_oval + 0.2, y), (x + self.half_oval - 0.2, y)]

    def _label(self, candidates: list[Place], value: float, colour: str = INK) -> None:
        """At the first place that is clear of other text, or else the clearest."""
        gaps = np.abs(np.array(candidates)[:, None] - np.array(self.taken)) / (0.4, 0.16)
        place = candidates[int(np.argmax(np.minimum(gaps.max(axis=2).min(axis=1), 1)))]
        self._text(place, _number(value), colour, FONT - 0.5)
        self.ax.texts[-1].set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 0.6})

    def _line(self, vertices: list[Place], value: float, heads: str, colour: str) -> None:
        codes = [
            Path.MOVETO,
            *[Path.CURVE4 if len(vertices) == 4 else Path.LINETO] * (len(vertices) - 1),
        ]
        arrow = FancyArrowPatch(
            path=Path(vertices, codes),
            arrowstyle=heads,
            mutation_scale=9,
            color=RED if value < 0 and colour != PURPLE else colour,
            linestyle=(0, (4, 2)) if value < 0 else "-",
            linewidth=0.6 + min(abs(value), 1),
        )
        self.ax.add_patch(arrow)

    def _level_arrow(self, factor: Hashable, level: float, value: float) -> None:
        x, y = self.factors[factor]
        side = np.sign(x)
        edge, bend = side * self.half_box, side * (self.half_box + STUB)
        self._line(
            [(x - side * self.half_oval, y), (bend, level), (edge, level)], value, "-|>", BLUE
        )
        self._label([(edge + side * 0.37, level)], value)

    def _arrow(self, factor: Hashable, end: Place, value: float, colour: str) -> None:
        x, y = self.factors[factor]
        start = np.array([x + self.half_oval, y])
        self._line([tuple(start), end], value, "-|>", colour)
        shares = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8])[:, None]
        along = [(x, y) for x, y in start + shares * (end - start)]
        self._label(along, value, INK if colour == BLUE else DARK_PURPLE)

    def _end(self, name: Hashable) -> Place:
        if name in self.factors:
            x, y = self.factors[name]
            return x + np.copysign(self.half_oval, x), y
        return self.half_box + (0 if self.general else 0.45), self.places[name][1]

    def _span(self, a: Hashable, b: Hashable) -> float:
        return abs(self._end(a)[1] - self._end(b)[1])

    def _curve(self, a: Hashable, b: Hashable, value: float) -> None:
        (xa, ya), (xb, yb) = self._end(a), self._end(b)
        bulge = np.copysign(0.25 + 2.1 * self._span(a, b) / max(self.height, 4), xa)
        if xa > 0:  # curves between items that would cross each take a lane of their own
            top, bottom = sorted((ya, yb))
            crossed = [wide for start, end, wide in self.arcs if start < bottom and top < end]
            bulge = max([0.45, *(wide + 0.42 for wide in crossed)])
            self.arcs.append((top, bottom, bulge))
        vertices = [(xa, ya), (xa + bulge, ya), (xb + bulge, yb), (xb, yb)]
        self._line(vertices, value, "<|-|>", GREY)
        t = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74])[:, None]
        along = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ vertices
        self._label([(x, y) for x, y in along], value)
        self.taken.append((along[0, 0], along[0, 1]))


def _general(present: pd.DataFrame) -> list[str]:
    """The factors that reach most items, if most of those have another factor too."""
    widest = present.sum().idxmax()
    shared = present[present[widest]].sum(axis=1) > 1
    is_general = present.shape[1] > 1 and present[widest].mean() > 0.7 and shared.mean() > 0.5
    return [str(widest)] * bool(is_general)


def _title(factor: str) -> list[str]:
    """On two lines at most, which may part after an underscore."""
    lines = wrap(literal(factor, 34).replace("_", "_ "), 18)[:2]
    return [line.replace("_ ", "_") for line in lines] or [""]
