"""The pages' Python worker. It is collected only by name, and needs a copy of Pyodide:

PYODIDE=/path/to/pyodide uv run pytest tests/site/worker_check.py
"""

import pytest

START = """async () => {
  const { Python } = await import("../_static/live/python.js");
  window.said = [];
  window.python = new Python({ onProgress: ({ text }) => said.push(text) });
}"""


@pytest.fixture
def page(with_pyodide, served):
    page = with_pyodide.new_page()
    page.goto(f"{served}/book/about.html")
    page.evaluate(START)
    return page


def run(page, code, **options):
    script = "([code, options]) => python.run(code, options).catch((e) => [e.kind, e.message])"
    return page.evaluate(script, [code, options])


def test_files_and_values_pass_both_ways_and_libraries_come_when_imported(page):
    rows = "".join(f"{i % 7},{i % 5},{i % 3}\n" for i in range(30))
    code = "import pcafa\ntable = pcafa.read_table(name)\n{'columns': list(table), 'bytes': b'ab'}"
    found = run(page, code, values={"name": "é.csv"}, files={"é.csv": f"a,b,c\n{rows}"})
    assert found["columns"] == ["a", "b", "c"]
    assert list(found["bytes"]) == [97, 98]
    assert run(page, "int('x')")[0] == "ValueError"
    assert "Downloading scipy" not in page.evaluate("said")
    assert run(page, "from scipy import linalg, stats\nfloat(linalg.det([[2, 1], [1, 2]]))") == 3
    assert "Downloading scipy" in page.evaluate("said")
    assert run(page, "import jinja2\njinja2.Template('{{ 1 | e }}').render()") == "1"
    code = "from sklearn.cluster import KMeans\nKMeans(1).fit([[0.], [2.]]).inertia_"
    assert run(page, code) == 2


def test_an_endless_loop_is_stopped_and_python_starts_again(page):
    stopped = page.evaluate(
        """() => python.run("tell(1)\\nwhile True: pass", { onTell: () => python.stop() })
          .catch((error) => error.constructor.name)"""
    )
    assert stopped == "Stopped"
    assert run(page, "1 + 1") == 2
