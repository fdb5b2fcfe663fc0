"""The table of loadings that goes into a manuscript."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcafa.support.checks import check_number
from pcafa.support.display import Cell, Table, in_html
from pcafa.support.latex import to_latex
from pcafa.support.structure import sorted_order

SALIENT = 0.4
SHORT_NAME = 4


class ManuscriptTable(pd.DataFrame):
    """A DataFrame of unrounded figures that shows itself with two decimals, and the salient marked.

    `to_latex` and `to_html` escape the names and put those in bold. As text they have a star.
    `attrs` holds the `caption`, the `note` on the method, the `salient` size and the number of
    `variables`. Whatever is computed from the table is a plain DataFrame.
    """

    def for_display(self) -> Table:
        salient = self.attrs["salient"]
        values = self.to_numpy(dtype=float)
        marked = np.abs(values).round(2) >= salient
        marked[self.attrs["variables"] :] = marked[:, -1] = False
        texts = np.where(np.isnan(values), "", np.vectorize("{:z.2f}".format)(values))
        rows = [
            [Cell(str(name)), *map(Cell, figures, marks)]
            for name, figures, marks in zip(
                self.index, texts.tolist(), marked.tolist(), strict=True
            )
        ]
        factors = list(map(str, self.columns[:-1]))
        if max(map(len, factors)) > SHORT_NAME:
            factors = [str(number) for number in range(1, len(factors) + 1)]
        return Table(
            self.attrs["caption"],
            ["Variable", *map(str, self.columns)],
            rows,
            self.attrs["note"],
            marked=f"Loadings of {salient:.2f} or more in size",
            summary_rows=len(self) - self.attrs["variables"],
            short_headings=["Variable", *factors, "h²"],
        )

    def to_latex(self, buf: Any = None, **options: Any) -> Any:
        """With the caption and the note, and the salient loadings in bold. Options are pandas's.

        The table is fitted to the page. Long names wrap, and factors whose names are too wide get
        numbers, which the note explains. A long table runs over several pages, and a wide one is
        set sideways. The first line names the packages that it needs.
        """
        text = to_latex(self.for_display(), **options)
        if buf is None:
            return text
        if hasattr(buf, "write"):
            buf.write(text)
        else:
            Path(buf).expanduser().write_text(text, encoding=options.get("encoding") or "utf-8")
        return None

    def to_html(self, *arguments: Any, **options: Any) -> Any:
        """As pandas writes it: the table alone, without its caption and note."""
        table = self.for_display().frame(in_html)
        with pd.option_context("display.max_colwidth", None):
            return table.to_html(*arguments, **{**options, "escape": False})

    def _repr_html_(self) -> str:
        table = self.for_display()
        body = f"{table.to_html()}\n<p><small>{escape(table.full_note())}</small></p>"
        return f'<div class="pcafa-result tex2jax_ignore mathjax_ignore">\n{body}\n</div>'

    def __repr__(self) -> str:
        return self.for_display().to_text()


def manuscript_table(
    loadings: pd.DataFrame,
    communalities: "pd.Series[float]",
    below: pd.DataFrame,
    phi: pd.DataFrame | None,
    *,
    caption: str,
    note: str,
    salient: float,
    labels: Mapping[Any, str] | None,
) -> ManuscriptTable:
    salient = check_number("salient", salient)
    order = sorted_order(loadings)
    parts = [np.column_stack([loadings.loc[order], communalities[order]])]
    names = [*((labels or {}).get(name, name) for name in order), *below.index]
    parts.append(np.column_stack([below, np.full(len(below), np.nan)]))
    if phi is not None:
        lower = np.where(np.tri(len(phi), k=-1), phi, np.nan)[1:]
        parts.append(np.column_stack([lower, np.full(len(lower), np.nan)]))
        names += [f"Correlation with {name}" for name in phi.index[1:]]
    table = ManuscriptTable(
        np.vstack(parts), pd.Index(names, tupleize_cols=False), [*loadings.columns, "Communality"]
    )
    table.attrs.update(caption=caption, note=note, salient=salient, variables=len(order))
    return table
