import re

import pytest
from playwright.sync_api import expect

import pcafa
from tests.site.conftest import SITE
from tools.notebooks import generate as notebooks
from tools.site.finding import terms
from tools.site.search import EXPLAINED_AT


@pytest.mark.parametrize(
    ("word", "chapter"),
    [("Heywood", "12"), ("KMO", "01"), ("scree", "03"), ("parallel analysis", "03")],
)
def test_a_search_opens_at_the_explanation(visit, word, chapter):
    page = visit("search", 390)
    page.goto(f"{page.url}?q={word}")
    first = page.locator("#passages li").first
    expect(first.locator("mark").first).to_be_visible()
    first.locator("a").click()
    page.wait_for_url(f"**/book/{chapter}-*")
    page.evaluate("MathJax.startup.promise.then(() => null)")
    seen = (
        page.locator(":target")
        .get_by_text(re.compile(word, re.IGNORECASE))
        .or_(page.locator("p:target"))
    )
    expect(seen.first).to_be_in_viewport()


def test_a_query_stays_text(visit):
    page = visit("search")
    page.goto(f"{page.url}?q=<img src=x>zzzz(")
    expect(page.locator("#passages")).to_contain_text("No sections have “<img src=x>zzzz(”")


def test_every_term_has_an_id_and_points_to_a_section():
    page = (SITE / "book" / "glossary.html").read_text("utf-8")
    assert page.count('<dt id="term-') == len(terms()) > 100
    assert all(map(EXPLAINED_AT.search, terms().values()))


@pytest.mark.parametrize("chapter", notebooks.chapters(), ids=lambda page: page.stem)
def test_a_chapter_links_to_the_glossary_and_both_ways_with_the_reference(chapter):
    page, reference = (
        (SITE / "book" / f"{n}.html").read_text("utf-8") for n in (chapter.stem, "api")
    )
    linked = re.findall(r'href="glossary.html#(term-[^"]+)"', page)
    assert len(linked) == len(set(linked)) > 3
    assert 'href="api.html#pcafa.' in page
    assert (
        f'<a class="reference internal" href="{chapter.stem}.html"><span class="doc">' in reference
    )


def test_the_ledger_shows_every_figure(visit):
    page, ledger = visit("book/ledger"), pcafa.ledger()
    rows = page.locator("#every-figure .text_html tbody tr")
    assert rows.count() == (ledger["source"] == "paper").sum()
    cells = rows.filter(has_text="98.65%").filter(has_text="x7, Communality").first
    expect(cells).to_contain_text("98.645")
    expect(cells).to_be_hidden()
    page.emulate_media(media="print")
    expect(cells).to_be_visible()
    page.emulate_media(media="screen")
    expect(cells).to_be_hidden()
