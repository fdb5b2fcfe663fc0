"""Drawing a path diagram, so that no line but its own runs through a figure."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, FancyArrowPatch, Rectangle
from matplotlib.path import Path

from pcafa.numerics import Array
from pcafa.plot.path_layout import LINE, OVAL_HEIGHT, STUB, Diagram, Link, PathLayout, Place, figure
from pcafa.plot.theme import BLUE, GREY, INK, PURPLE, RED, axes

FONT = 9.5
DARK_PURPLE = "#9C3F74"
HALF_FIGURE = np.array([0.21, 0.075])  # inches
MESH = 0.23  # between the columns of the lattice
STEPS = np.linspace(0, 1, 201)
# The steps along a curve at which its figure may stand, the middle first.
CANDIDATES = sorted(range(30, 171, 2), key=lambda step: abs(step - 100))


class Drawing:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.layout = PathLayout(diagram)
        self.inked: list[Array] = []  # the points of all that is drawn, for figures to avoid

    def draw(self, ax: Axes | None) -> Axes:
        self.ax = axes(ax)
        self.ax.set_axis_off()
        self._nodes()
        self._loadings()
        self._links()
        points = np.vstack(self.inked)
        left, top = points.min(axis=0) - 0.1
        right, bottom = points.max(axis=0) + 0.1
        self.ax.set(xlim=(left, right), ylim=(bottom, top))
        if ax is None:
            self.ax.figure.set_size_inches(right - left + 0.1, bottom - top + 0.1)  # type: ignore[union-attr]
        return self.ax

    def _text(self, place: Place, text: str, colour: str = INK, size: float = FONT) -> None:
        self.ax.text(*place, text, ha="center", va="center", color=colour, size=size, zorder=4)
        self.inked.append(_filled(place, HALF_FIGURE))

    def _figure(self, place: Place, value: float, colour: str = INK) -> None:
        self._text(place, figure(value), colour, FONT - 0.5)
        self.ax.texts[-1].set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 0.6})

    def _nodes(self) -> None:
        layout = self.layout
        look: dict[str, Any] = {"facecolor": "white", "edgecolor": GREY, "zorder": 3}
        for item, y in layout.levels.items():
            height = layout.heights[item] - 0.035
            corner = (-layout.half_box, y - height / 2)
            self.ax.add_patch(Rectangle(corner, 2 * layout.half_box, height, **look))
            self._text((0, y), layout.names[item])
            self.inked.append(_filled((0, y), np.array([layout.half_box, height / 2])))
        if self.diagram.general is None:
            unique = self.diagram.uniquenesses.to_dict()
            self._text((layout.half_box + 0.25, -0.1), "unique", GREY)
            for item, y in layout.levels.items():
                self._text((layout.half_box + 0.25, y), figure(unique[item]), GREY)
        else:
            self._text((0, -0.1), "(unique)", GREY)
        for factor, place in layout.ovals.items():
            self.ax.add_patch(Ellipse(place, 2 * layout.half_oval, OVAL_HEIGHT, **look))
            self._text(place, layout.titles[factor])
            self.inked.append(_filled(place, np.array([layout.half_oval, OVAL_HEIGHT / 2])))

    def _loadings(self) -> None:
        layout = self.layout
        for home, items in layout.blocks.items():
            for item, row in self.diagram.of_groups.loc[items].iterrows():
                self._arrows_into((-layout.half_box, layout.levels[item]), row.dropna(), home)
        for lower, row in self.diagram.higher.iterrows():
            if row.notna().any():
                x, y = layout.ovals[lower]
                self._arrows_into((x - layout.half_oval, y), row.dropna(), row.abs().idxmax())
        if (general := self.diagram.general) is not None:
            for item, value in self.diagram.loadings[general].dropna().items():
                level = layout.levels[item] - layout.towards(item) * LINE / 2
                self._arrow(general, layout.right_bend, (layout.half_box, level), value, BLUE)

    def _arrows_into(self, end: Place, loadings: "pd.Series[float]", home: Hashable) -> None:
        """One above another, in the order of their factors, so that each has its own level."""
        x, y = end
        values = loadings.to_dict()
        factors = sorted(values, key=lambda factor: self.layout.ovals[factor][1])
        for place, factor in enumerate(factors):
            level = y + LINE * (place - (len(factors) - 1) / 2)
            colour = BLUE if factor == home else PURPLE
            self._arrow(factor, x - STUB, (x, level), values[factor], colour)

    def _arrow(self, factor: Hashable, bend: float, end: Place, value: float, colour: str) -> None:
        x, y = self.layout.ovals[factor]
        side = np.sign(x)
        level = end[1]
        corners = np.array([(x - side * self.layout.half_oval, y), (bend, level), end])
        points = np.column_stack([np.interp(STEPS, [0, 0.8, 1], axis) for axis in corners.T])
        self._line(Path(corners), value, "-|>", colour)
        self.inked.append(points)
        self._figure((bend - side * 0.27, level), value, INK if colour == BLUE else DARK_PURPLE)

    def _line(self, path: Path, value: float, heads: str, colour: str) -> None:
        arrow = FancyArrowPatch(
            path=path,
            arrowstyle=heads,
            mutation_scale=9,
            color=RED if value < 0 and colour != PURPLE else colour,
            linestyle=(0, (4, 2)) if value < 0 else "-",
            linewidth=0.6 + min(abs(value), 1),
        )
        self.ax.add_patch(arrow)

    def _links(self) -> None:
        groups = [factor for factor in self.layout.blocks if factor is not None]
        curves = {link: self._curve(link) for link in self.diagram.links}
        places, crowded = _places(curves, self.inked)
        of_groups = [link for link in curves if {link.first, link.second} <= set(groups)]
        if self.diagram.higher.empty and crowded.intersection(of_groups):
            self._lattice(groups, of_groups)
            curves = {link: curves[link] for link in curves if link not in of_groups}
            places, _ = _places(curves, self.inked)
        for link, controls in curves.items():
            path = Path(controls, [Path.MOVETO, Path.CURVE4, Path.CURVE4, Path.CURVE4])
            self._line(path, link.value, "<|-|>", GREY)
            self.inked.append(_along(controls))
            self._figure(places[link], link.value)

    def _end(self, name: Hashable) -> Place:
        layout = self.layout
        if name in layout.ovals:
            return layout.ovals[name]
        if self.diagram.general is None:
            return layout.half_box + 0.47, layout.levels[name]
        return layout.half_box, layout.levels[name] + layout.towards(name) * LINE / 2

    def _curve(self, link: Link) -> Array:
        """The four control points, from the top down."""
        layout = self.layout
        names = sorted(link[:2], key=lambda name: self._end(name)[1])
        ends = np.array([self._end(name) for name in names])
        span = ends[1, 1] - ends[0, 1]
        if link in layout.lanes:
            pull = np.array([[1, 0], [1, 0]]) * (layout.lanes[link] - 0.14) / 0.75
        else:
            for end, name, towards in zip(ends, names, (1, -1), strict=True):
                if name in layout.ovals:  # off the oval's tip, where an arrow may end
                    end += (-0.87 * layout.half_oval, towards * OVAL_HEIGHT / 4)
            bulge = 0.1 + 3.3 * span / max(layout.height, 4)
            pull = np.array([[-bulge, 0.12 * span], [-bulge, -0.12 * span]])
        return np.vstack([ends[0], ends + pull, ends[1]])

    def _lattice(self, factors: list[Hashable], links: list[Link]) -> None:
        """A line leaves each factor upwards and one downwards, as in a chart of distances."""
        centres = np.array([self.layout.ovals[factor] for factor in factors])
        tip = centres[0, 0] - self.layout.half_oval

        def node(i: int, j: int) -> Place:
            y = (centres[i, 1] + centres[j, 1]) / 2
            return (tip, y) if i == j else (tip - 0.06 - MESH * abs(i - j), y)

        pairs = [(factors.index(link.first), factors.index(link.second)) for link in links]
        for i in range(len(factors)):
            partners = [end for pair in pairs if i in pair for end in pair]
            nodes = [node(i, j) for j in range(min([i, *partners]), max([i, *partners]) + 1)]
            self.ax.plot(*np.transpose(nodes), color=GREY, linewidth=0.7)
        for link, pair in zip(links, pairs, strict=True):
            self._figure(node(*pair), link.value)
        x = tip - MESH * max(abs(i - j) for i, j in pairs) - HALF_FIGURE[0]
        key = "Correlations stand where two factors' lines meet."
        self.ax.text(x, -0.1, key, va="center", color=GREY, size=FONT - 0.5)
        self.inked.append(np.array([[x, -0.1], [x + 3.1, -0.1]]))


def _along(controls: Array) -> Array:
    t = STEPS[:, None]
    return np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ controls


def _filled(centre: Place, half: Array) -> Array:
    """Points all over a box."""
    across, down = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(-1, 1, 5))
    return np.asarray(centre + half * np.column_stack([across.ravel(), down.ravel()]))


def _places(curves: dict[Link, Array], inked: list[Array]) -> tuple[dict[Link, Place], set[Link]]:
    """For each curve the clearest place for its figure, and the curves that have no clear one."""
    points = {link: _along(controls) for link, controls in curves.items()}
    taken = list(inked)
    places = {}
    crowded = set()
    for link, own in points.items():
        others = np.vstack([*taken, *(points[other] for other in points if other != link)])
        candidates = own[CANDIDATES]
        is_near = (others > own.min(axis=0) - 0.3) & (others < own.max(axis=0) + 0.3)
        gaps = np.abs(candidates[:, None] - others[is_near.all(axis=1)]) / HALF_FIGURE
        clearance = gaps.max(axis=2).min(axis=1, initial=1.1)
        x, y = candidates[clearance.argmax()]
        places[link] = (x, y)
        taken.append(_filled((x, y), HALF_FIGURE))
        if clearance.max() < 1:
            crowded.add(link)
    return places, crowded
