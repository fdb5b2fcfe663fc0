"""Word and LaTeX, for simulated ratings with long names of factors and items."""

import io
import re
import shutil
import subprocess
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

import pcafa
from pcafa.command.main import main
from pcafa.report.document import Section, numbered
from pcafa.report.pictures import DPI
from pcafa.report.text import tables
from pcafa.report.word import word_writer

MINUS = "\N{MINUS SIGN}"
WORDING = "At the end of the day I often feel that I have nothing left to give"


def simulated(k, each=3):
    rng = np.random.default_rng(k)
    factors = rng.multivariate_normal(np.zeros(k), 0.25 + 0.75 * np.eye(k), 400)
    values = np.kron(factors, np.resize([0.8, 0.7, -0.7], each)) + 0.65 * rng.normal(
        size=(400, each * k)
    )
    data = pd.DataFrame(np.clip(np.round(3 + values), 1, 5)).add_prefix("Q")
    lines = [
        f"organisational_commitment_{j} =~ {' + '.join(data.columns[each * j : each * (j + 1)])}"
        for j in range(k)
    ]
    return data, "\n".join(lines), {name: f"{WORDING} ({name})" for name in data}


def points(text, is_bold):
    """STIX has the widths of Times, and comes with matplotlib."""
    font = FontProperties(family="STIXGeneral", size=9, weight="bold" if is_bold else "normal")
    return TextToPath().get_text_width_height_descent(text, font, False)[0]


@pytest.mark.slow
@pytest.mark.parametrize("k", [3, 6, 10])
def test_no_figure_or_word_breaks_in_word(tmp_path, monkeypatch, k):
    monkeypatch.chdir(tmp_path)
    data, model, wording = simulated(k)
    data.to_csv("data.csv", index=False)
    pd.Series(wording, name="wording").rename_axis("column").to_csv("book.csv")
    Path("model.txt").write_text(model)
    options = ["--model", "model.txt", "--codebook", "book.csv"]
    assert main(["report", "data.csv", *options, "-o", "paper.docx"]) == 0
    made = docx.Document("paper.docx")
    for table in made.tables:
        assert sum(column.width.inches for column in table.columns) <= 6.3
        cells = {
            (c.text, c.paragraphs[0].runs[0].bold, c.width) for r in table.rows for c in r.cells
        }
        for text, is_bold, width in cells:
            whole = text.split() if re.search("[a-zA-Z]", text) else filter(None, [text])
            assert all(points(piece, is_bold) <= width.pt - 6 for piece in whole), text
    loadings = next(table for table in made.tables if WORDING in table.cell(1, 0).text)
    assert [cell.text for cell in loadings.rows[0].cells[1:]] == [*map(str, range(1, k + 1)), "h²"]
    assert any(cell.text.startswith(MINUS) for cell in loadings.columns[1].cells)
    text = "\n".join(paragraph.text for paragraph in made.paragraphs)
    assert f"{k} = organisational_commitment_{k - 1}; h² = Communality." in text
    assert "pcafa report" not in text
    assert "run:" not in text
    assert 'w:instr="PAGE"' in made.sections[0].footer.part.element.xml


@pytest.mark.parametrize(
    ("k", "each", "form"),
    [(4, 6, "codebook"), (5, 8, "headings"), (10, 6, "codebook"), (10, 5, "model")],
)
@pytest.mark.slow
def test_no_picture_is_shrunk_beyond_reading_in_word(tmp_path, monkeypatch, k, each, form):
    monkeypatch.chdir(tmp_path)
    data, model, _ = simulated(k, each)
    Path("model.txt").write_text(model)
    options = {"codebook": ["--codebook", "book.csv"], "model": ["--model", "model.txt"]}
    wording = {name: f"{name} {WORDING}" for name in data}
    pd.Series(wording, name="wording").rename_axis("column").to_csv("book.csv")
    if form == "headings":
        data = data.rename(columns=wording)
    data.to_csv("data.csv", index=False)
    assert main(["report", "data.csv", *options.get(form, []), "-o", "paper.docx"]) == 0
    made = docx.Document("paper.docx")
    assert len(made.inline_shapes) >= 2
    for shape in made.inline_shapes:
        (image,) = shape._inline.xpath(".//a:blip/@r:embed")
        assert shape.width.inches * DPI / made.part.related_parts[image].image.px_width > 0.8
    rows = {tuple(cell.text for cell in row.cells) for table in made.tables for row in table.rows}
    assert (("V40", f"Q39 {WORDING}") in rows) == (form == "headings")


def test_a_sign_stays_with_its_figure_in_a_sentence(tmp_path):
    summary = Section("Summary")
    summary.add("For Q-1.2 it is -0.08 (95% CI [-0.28, 0.12]).")
    word_writer(numbered("Title", summary, []))(tmp_path / "paper.docx")
    written = docx.Document(str(tmp_path / "paper.docx")).paragraphs[-1].text
    assert written == f"For Q-1.2 it is {MINUS}0.08 (95% CI [{MINUS}0.28, 0.12])."


def test_unrotated_factors_keep_their_own_names_in_short_headings():
    data, _, wording = simulated(10)
    table = pcafa.fa(data, 10).table(labels=wording)
    shown = tables.loadings(table, names={name: f"U{name}" for name in table.columns[:-1]})
    (fitted,) = numbered("", Section("", [shown]), []).summary.blocks
    assert fitted.headings[-2:] == ["UF10", "h²"]
    assert fitted.full_note().endswith("are in bold. h² = Communality.")


@pytest.fixture(scope="module", params=[3, 6, 10, 14])
def table(request):
    data, model, wording = simulated(request.param)
    return pcafa.cfa(data, model).table(labels=wording | {"Q1": "*β_1 & 5% [a]\n\n<b>"})


def test_latex_has_every_figure_and_the_note(table):
    text = table.to_latex()
    written = re.findall(r"& (?:\\textbf\{)?(-?\d\.\d\d)", text.replace("$-$", "-"))
    assert sorted(written) == sorted(f"{value:z.2f}" for value in table.stack().dropna())
    assert rf"\textit{{Note.}} {table.attrs['note']} Loadings of 0.40 or more" in text
    for number in range(table.shape[1] - 1):
        assert rf"{number + 1} = organisational\_commitment\_{number}" in text


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("size", ["10pt", "12pt"])
def test_latex_fits_its_page(table, tmp_path, size):
    needs, body = table.to_latex(label="loadings").removeprefix("% Needs ").split("\n", 1)
    text = rf"\documentclass[{size}]{{article}}{needs}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "paper"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert not re.findall(rb"Overfull.*|Float too large", log)


def test_latex_takes_the_options_of_pandas(tmp_path):
    table = pcafa.pca(simulated(3)[0], 3).table()
    text = table.to_latex(caption="Mine", label="mine", columns=["PC2", "Communality"])
    assert r"\caption{Mine}" in text
    assert r"\label{mine}" in text
    assert "PC1" not in text
    table.to_latex(tmp_path / "table.tex")
    table.to_latex(buffer := io.StringIO())
    assert (tmp_path / "table.tex").read_text("utf-8") == buffer.getvalue() == table.to_latex()
