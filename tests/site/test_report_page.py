"""The report in a browser: on paper, on a phone, in the dark, and pasted into a spreadsheet."""

import pytest
from axe_playwright_python.sync_playwright import Axe

import pcafa
from pcafa.command.main import main

A4 = 680  # pixels, between margins of 15 mm
REPORTS = {
    "factors": ["questionnaire", "--method", "minres"],
    "ten": ["questionnaire", "--k", "10", "--missing", "listwise"],
    "twenty": ["questionnaire", "--k", "20", "--missing", "listwise", "--rotation", "none"],
    "worded": ["staff_survey", "--method", "ml"],
}


@pytest.fixture(scope="module", params=REPORTS)
def report(request, tmp_path_factory):
    name, *options = REPORTS[request.param]
    page = tmp_path_factory.mktemp("report") / "page"
    assert main(["report", str(pcafa.datasets.path(name)), "-o", f"{page}.html", *options]) == 0
    return page


def test_nothing_is_cut_off_on_paper(visit, report):
    page = visit(report, A4, color_scheme="dark")
    page.emulate_media(media="print")
    edges = page.evaluate(
        "[...document.querySelectorAll('td, th, img')].map(e => e.getBoundingClientRect().right)"
    )
    assert max(edges) <= A4 + 0.5
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(34, 34, 34)"


def test_on_a_phone(visit, report):
    page = visit(report, 390)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".summary p").nth(1).bounding_box()["y"] < 300
    assert page.locator("table", has_text="What each rule keeps").bounding_box()["height"] < 600
    for fit in page.locator("table", has_text="Degrees of freedom").all():
        assert fit.bounding_box()["width"] < 390
    names = page.evaluate(
        """[...document.querySelectorAll('.scroll:has(table)')].map(box => {
            box.scrollLeft = 5000;
            const name = box.querySelector('tbody th').getBoundingClientRect();
            return [name.left, name.right, box.scrollLeft > 0, box.nextElementSibling?.className];
        })"""
    )
    assert all(left >= 0 and right < 250 for left, right, scrolls, _ in names if scrolls)
    assert all(after == "hint" for *_, scrolls, after in names if scrolls)
    # The pictures have 130 dots to the inch, so at this scale 8 points are 8 pixels.
    assert min(page.evaluate("[...document.images].map(i => i.width / i.naturalWidth)")) > 0.54


def test_a_copied_table_keeps_its_headings_over_its_columns(visit, report):
    page = visit(report)
    for table in page.locator("table").all()[:3]:
        text = table.evaluate(
            """table => {
                const range = document.createRange();
                range.setStart(table.tHead.rows[0].cells[0], 0);
                range.setEndAfter(table.tBodies[0].rows[0].lastElementChild);
                getSelection().removeAllRanges();
                getSelection().addRange(range);
                return getSelection().toString();
            }"""
        )
        headings, first = (line.split("\t") for line in text.strip().split("\n"))
        assert len(headings) == len(first)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_styles_can_be_read_and_the_contents_lead_somewhere(visit, report, scheme):
    page = visit(report, color_scheme=scheme, bypass_csp=True)
    is_white = (
        page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    )
    assert is_white == (scheme == "light")
    page.evaluate(
        "document.querySelectorAll('tbody tr:nth-child(n + 3)').forEach(row => row.remove())"
    )
    assert [each["id"] for each in Axe().run(page).response["violations"]] == []
    for link in page.locator("nav a").all():
        assert page.locator(f"{link.get_attribute('href')} h2").inner_text() == link.inner_text()
