"""Generate notebooks/ from book/.

    python -m tools.notebooks.generate [--force] [PAGE ...]

Each page is executed, and its notebook rewritten only if a source or a text output has changed.
The students' notebooks, and the answers that `pcafa.check` expects, are always regenerated.
"""

import argparse
import base64
import copy
import hashlib
import json
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from myst_nb.core.read import read_myst_markdown_notebook
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcafa.course.exercises import EXPECTED
from tools.notebooks.exercises import expected_answers, student_cells
from tools.notebooks.markdown import BOOK, Converter, expressions, is_notebook, reference
from tools.notebooks.reader_cells import is_claim, softened, with_check

NOTEBOOKS = BOOK.parent / "notebooks"
README_PICTURE = BOOK.parent / "docs" / "welcome.png"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
HIDDEN = {"hide-input", "remove-input", "hide-cell", "remove-cell"}


def pages() -> list[Path]:
    return [page for page in sorted(BOOK.glob("*.md")) if is_notebook(page)]


def chapters() -> list[Path]:
    return [page for page in pages() if page.name[0].isdigit()]


def exercises_of(page: Path) -> Path:
    return NOTEBOOKS / "exercises" / f"{page.stem}.ipynb"


def notebook_of(page: Path) -> Path:
    return NOTEBOOKS / f"{page.stem}.ipynb"


def read_page(page: Path) -> list[NotebookNode]:
    """The page's cells, still in MyST. A figure's caption becomes a text cell after it."""
    cells = []
    for cell in read_myst_markdown_notebook(page.read_text(encoding="utf-8")).cells:
        if cell.cell_type != "code":
            cells.append(new_markdown_cell(cell.source))
            continue
        tags = cell.metadata.get("tags", [])
        metadata = {"tags": tags} if tags else {}
        hidden = {"jupyter": {"source_hidden": True}} if HIDDEN & set(tags) else {}
        cells.append(new_code_cell(cell.source, metadata=metadata | hidden))
        if figure := cell.metadata.get("mystnb", {}).get("figure"):
            cells.append(new_markdown_cell(f"**Figure.** {figure['caption']}"))
    return cells


def quoting_code(wanted: list[str]) -> str:
    """Code that prints, as JSON, what each expression puts in the text."""
    values = ", ".join(f"{expression!r}: ({expression})" for expression in wanted)
    # Other types would show differently on the site, which prints their repr.
    return (
        "print(__import__('json').dumps({key: str(value) if type(value) in (str, int) "
        f"else None for key, value in {{{values}}}.items()}}))"
    )


def execute(page: Path) -> list[NotebookNode]:
    """Run the page. Each code cell keeps, as `quoted`, the numbers in the text that follows it."""
    cells = read_page(page)
    run, probes = [], []
    for cell in cells:
        if cell.cell_type == "code":
            run.append(latest := cell)
        elif wanted := list(expressions(cell.source)):
            run.append(probe := new_code_cell(quoting_code(wanted)))
            probes.append((latest, probe))
    notebook = new_notebook(metadata={"kernelspec": KERNEL})
    notebook.cells = run
    NotebookClient(notebook, timeout=600, record_timing=False, coalesce_streams=True).execute(
        cwd=NOTEBOOKS
    )
    for output in (output for cell in run for output in cell.outputs):
        if output.get("name") == "stderr":
            raise ValueError(f"{page.name} wrote to stderr:\n{output.text}")
    for cell, probe in probes:
        quoted = json.loads(probe.outputs[0].text)
        if unfit := [expression for expression, value in quoted.items() if value is None]:
            raise ValueError(f"{page.name}: {unfit} must give a str or an int")
        cell.metadata["quoted"] = cell.metadata.get("quoted", {}) | quoted
    return cells


def assemble(name: str, cells: list[NotebookNode]) -> NotebookNode:
    """The finished notebook: plain Markdown, a reference list, and ids that follow the content."""
    converter, values, count, finished = Converter(name), {}, 0, []
    for cell in copy.deepcopy(cells):
        if cell.cell_type == "code":
            values, count = cell.metadata.get("quoted", {}), count + 1
            for numbered in (cell, *cell.outputs):
                if "execution_count" in numbered:
                    numbered.execution_count = count
            if is_claim(cell):
                cell.source = softened(cell.source)
        else:
            cell.source = converter.convert(cell.source, values)
        if cell.source:
            finished.append(cell)
    if converter.cited:
        entries = "\n".join(sorted(f"- {reference(key)}" for key in converter.cited))
        finished.append(new_markdown_cell(f"## References\n\n{entries}"))
    return finished_notebook(finished)


def finished_notebook(cells: list[NotebookNode]) -> NotebookNode:
    with_check(cells)
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:10]
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook: NotebookNode = new_notebook(cells=cells, metadata=metadata)
    return notebook


def is_stale(page: Path, stored: NotebookNode) -> bool:
    """Whether the page would give another notebook, taking the stored outputs on trust."""
    cells = read_page(page)
    ours, theirs = ([c for c in group if c.cell_type == "code"] for group in (cells, stored.cells))
    for cell, old in zip(ours, theirs, strict=False):
        cell.outputs = old.outputs
        if "quoted" in old.metadata:
            cell.metadata["quoted"] = old.metadata["quoted"]
    try:
        return bool(assemble(page.name, cells) != stored)
    except KeyError:  # the text quotes a number that was never computed
        return True


def without_images(notebook: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("image/png", None)
    return notebook


def write(notebook: NotebookNode, target: Path, force: bool = False) -> str:
    name = target.relative_to(NOTEBOOKS)
    comparable = target.exists() and not force
    if comparable and without_images(nbformat.read(target, 4)) == without_images(notebook):
        return f"unchanged {name}"
    target.parent.mkdir(exist_ok=True)
    target.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return f"wrote     {name}"


def regenerate(page: Path, force: bool) -> str:
    return write(assemble(page.name, execute(page)), notebook_of(page), force)


def regenerate_exercises() -> None:
    for page in chapters():
        print(write(finished_notebook(student_cells(page)), exercises_of(page)))
    EXPECTED.write_text(expected_answers(chapters()), encoding="utf-8", newline="\n")


def copy_picture_for_readme() -> None:
    cells = nbformat.read(NOTEBOOKS / "welcome.ipynb", 4).cells
    (figure,) = (output for cell in cells for output in cell.get("outputs", []))
    README_PICTURE.write_bytes(base64.b64decode(figure.data["image/png"]))


def main() -> None:
    parser = argparse.ArgumentParser(description="Generate notebooks/ from book/.")
    parser.add_argument("pages", nargs="*", type=Path, help="pages of book/ (default: all)")
    parser.add_argument(
        "--force", action="store_true", help="rewrite even if only pictures changed"
    )
    arguments = parser.parse_args()
    os.environ.update(ONE_THREAD)  # for the kernels, two of which run at once
    regenerate_exercises()
    with ProcessPoolExecutor(2) as pool:
        for line in pool.map(
            partial(regenerate, force=arguments.force), arguments.pages or pages()
        ):
            print(line, flush=True)
    copy_picture_for_readme()


if __name__ == "__main__":
    main()
