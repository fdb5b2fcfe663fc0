import re
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.helpers import ROOT
from tests.site.conftest import SITE
from tools.notebooks import addresses
from tools.notebooks import generate as notebooks
from tools.notebooks.reader_cells import WHEEL
from tools.site import pages as site
from tools.site.downloads import ARCHIVE

PAGES = [f"book/{page.stem}" for page in sorted((ROOT / "book").glob("*.md"))]
# As if the reader had opened every fold, and scrolled past all that a phone lays out late.
OPEN_EVERYTHING = """() => {
  const laidOut = "* { content-visibility: visible !important }";
  document.head.append(Object.assign(document.createElement("style"), { textContent: laidOut }));
  document.querySelectorAll("article details").forEach((part) => (part.open = true));
  const closed = document.querySelectorAll(".toggle-hidden");
  closed.forEach((part) => part.classList.remove("toggle-hidden"));
  return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
TYPESET = "document.fonts.ready.then(() => null)"
CAPTION = "image => image.closest('figure').querySelector('.caption-text').textContent"
PROSE = """() => {
  const copy = document.querySelector("article").cloneNode(true);
  copy.querySelectorAll("pre, code, .katex, .output").forEach((part) => part.remove());
  return copy.textContent;
}"""

CUT_OR_WRAPPED_CODE = """() => [...document.querySelectorAll(".cell_input pre")].filter((code) => {
  code.style.whiteSpace = "pre";
  const isLong = code.scrollWidth > code.clientWidth + 1;
  code.style.whiteSpace = "";
  return isLong;
}).map((code) => code.textContent.slice(0, 80))"""


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(("width", "theme"), [(1300, "light"), (1400, "dark"), (390, "light")])
def test_a_page_is_readable(visit, name, width, theme):
    page = visit(name, width, color_scheme=theme, reduced_motion="reduce")
    page.evaluate(OPEN_EVERYTHING)
    page.wait_for_function("() => !document.getAnimations().some((a) => a.playState == 'running')")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator(".math:not(:has(math)), .stderr").count() == 0
    assert not re.search(r"\$|\\[a-z(]|\{(eval|cite)", page.evaluate(PROSE))
    if width > 1000:
        assert page.evaluate(CUT_OR_WRAPPED_CODE) == []
    assert page.locator("article table:not(:has(> caption:not(:empty)))").count() == 0
    assert page.locator("span.math [tabindex='0']").count() == 0
    folds = page.eval_on_selector_all(".toggle-button", "all => all.map((b) => b.ariaLabel)")
    assert len(set(folds)) == len(folds)
    # To preload, axe would fetch the style sheets, which file:// forbids.
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, options=options).response["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [
        (v["id"], v["nodes"][0]["html"][:150], v["nodes"][0]["failureSummary"][-220:])
        for v in serious
    ] == []


@pytest.mark.parametrize("name", PAGES)
def test_links_and_figures(visit, name):
    page = visit(name)
    for link in set(page.eval_on_selector_all("a[href]", "links => links.map((a) => a.href)")):
        address = urlparse(link)
        if address.scheme == "file":
            target = Path(url2pathname(address.path))
            assert target.is_file(), link
            if address.fragment:
                assert f'id="{unquote(address.fragment)}"' in target.read_text("utf-8"), link
    for image in page.locator("article img").all():
        assert image.evaluate("image => image.naturalWidth") > 0
        assert re.fullmatch(r"[A-Z].{30,}\.", image.get_attribute("alt"))
    # A question's picture has no caption, which would say what to conclude.
    for image in page.locator("article img:not(.question *)").all():
        assert len(image.evaluate(CAPTION)) > 20


@pytest.mark.parametrize(("width", "height"), [(1400, 900), (390, 750)])
def test_the_welcome_fits_on_one_screen(visit, width, height):
    routes = visit("book/welcome", width).get_by_text("a worked example").bounding_box()
    assert routes["y"] + routes["height"] < height


@pytest.mark.parametrize("width", [1400, 390])
def test_search(visit, width):
    page = visit("book/welcome", width)
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type("prismatic")
    page.keyboard.press("Enter")
    expect(page.locator("#passages li a").first).to_contain_text("Yacht")


@pytest.mark.parametrize("width", [1400, 390])
def test_the_theme_switch(visit, width):
    page = visit("book/10-houses", width)
    page.locator(".theme-switch-button:visible").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_dark_theme_leaves_a_figure_its_colours(visit):
    figure = visit("book/12-istanbul", color_scheme="dark").locator("#istanbul-correlations img")
    expect(figure).to_have_css("filter", "none")


def test_both_sidebars_on_a_phone(visit):
    for button, link in ((".primary-toggle", "Yacht"), (".secondary-toggle", "Summary")):
        page = visit("book/10-houses", 390, has_touch=True)
        target = page.locator(".bd-sidebar-primary, .bd-sidebar-secondary, dialog").get_by_text(
            link
        )
        expect(target).not_to_be_in_viewport()
        page.locator(f"{button}:visible").tap()
        expect(target).to_be_in_viewport()


def test_both_sidebars_on_a_desktop(visit):
    page = visit("book/10-houses")
    page.locator(".bd-sidebar-secondary").get_by_text("Summary").click()
    expect(page.locator("#summary h2")).to_be_in_viewport()
    chapters = page.locator(".bd-sidebar-primary").get_by_text("Yacht")
    expect(chapters).to_be_in_viewport()
    page.locator(".primary-toggle:visible").click()
    expect(chapters).not_to_be_in_viewport()


def test_solutions_start_closed(visit):
    solution = visit("book/10-houses").locator(".solution").first
    expect(solution.locator(".cell_input")).not_to_be_in_viewport()
    assert solution.bounding_box()["height"] < 80
    solution.locator(".admonition-title").click()
    expect(solution.locator(".cell_input")).to_be_visible()


@pytest.mark.parametrize("chapter", notebooks.chapters(), ids=lambda page: page.stem)
def test_a_chapter_can_be_run_or_says_why_not(chapter):
    text = (SITE / "book" / f"{chapter.stem}.html").read_text("utf-8")
    runnable = re.findall(r'lite/lab/index.html\?path=([^"]+)', text)
    assert len(runnable) + text.count("which the browser lacks") == 2
    assert all((SITE / "lite" / "files" / path).is_file() for path in runnable)


def test_colab_and_binder_appear_only_with_an_address(monkeypatch):
    settings = {"url": "", "branch": "main"}
    monkeypatch.setattr(addresses, "_setting", settings.get)
    assert "http" not in site.launch_bar("10-houses.ipynb", "it")
    settings["url"] = "https://github.com/owner/book.git"
    bar = site.launch_bar("10-houses.ipynb", "it")
    assert "google.com/github/owner/book/blob/main/notebooks/10-houses.ipynb" in bar
    assert "mybinder.org/v2/gh/owner/book/main?labpath=notebooks%2F10-houses.ipynb" in bar


def test_from_disk_the_links_save_notebooks_under_different_names(visit):
    page, saved = visit("book/10-houses"), {}
    for link in page.get_by_text("Download the notebook").all():
        with page.expect_download() as download:
            link.click()
        saved[download.value.suggested_filename] = nbformat.read(download.value.path(), 4)
    assert list(saved) == ["10-houses.ipynb", "10-houses-exercises.ipynb"]
    on_site = re.findall(r"Exercise \d+\.\d+", page.locator("article").inner_text())
    for notebook in saved.values():
        text = "\n".join(cell.source for cell in notebook.cells)
        assert re.findall(r"Exercise [\d.]+", text) == list(dict.fromkeys(on_site))
        assert "](../" not in text


def test_the_wheel_and_the_archive_are_offered(visit):
    page = visit("book/running")
    for name in (ARCHIVE, WHEEL):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        with zipfile.ZipFile(download.value.path()) as archive:
            assert any(member.endswith("10-houses.ipynb") for member in archive.namelist())


def test_the_run_button_says_how_much_it_downloads():
    assert "about 75 MB" in site.launch_bar("10-houses.ipynb", "it")
