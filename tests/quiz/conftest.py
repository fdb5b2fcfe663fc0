import pytest

from pcafa.quiz import bank

# Each right option, and its reason, says "right", so that a test can tell it wherever it is put.
CHAPTER = r'''
import pandas as pd
from pcafa.quiz.writing import Answer, Ask, Sketch, after

AWKWARD = """a <b>c</b> & "d" &amp; (n) ]]> λ₁"""


def ask(text, **exhibit):
    wrong = [Answer(f"wrong {n} < 9", f"why wrong {n} < 9") for n in range(3)]
    return Ask(text, Answer("right < 9", "why right < 9"), wrong, **exhibit)


@after("Fixed")
def telltale_name():
    table = pd.DataFrame({"<top>": [-1.0]}, index=["<side>"])
    return ask(f"{AWKWARD}\n\nWhich in chapter NUMBER?", table=table)


@after("Either/or")
def drawn(rng):
    value = rng.integers(10**9)
    picture = Sketch(AWKWARD, lambda ax: ax.set_axis_off(), (1, 1)) if NUMBER == 1 else None
    return ask(f"Value {value}.\n\nWhich in chapter NUMBER?", picture=picture)


@after("Few")
def few(rng):
    return ask(f"Case {rng.integers(5)} in chapter NUMBER?")


@after("Code")
def code():
    return ask(r"Is \(x\) or $$y$$ or @@PLUGINFILE@@ or {mlang} or [tex] in chapter NUMBER?")
'''


@pytest.fixture
def small_bank(tmp_path_factory, tmp_path, monkeypatch):
    """Nine chapters, of two templates and two other questions. The test runs in an empty folder."""
    folder = tmp_path_factory.mktemp("questions")
    for number in range(1, 10):
        text = CHAPTER.replace("NUMBER", str(number))
        (folder / f"{number:02}-chapter.py").write_text(text, encoding="utf-8")
    monkeypatch.setattr(bank, "FOLDER", folder)
    monkeypatch.chdir(tmp_path)
    bank.questions_of.cache_clear()
    yield
    bank.questions_of.cache_clear()
