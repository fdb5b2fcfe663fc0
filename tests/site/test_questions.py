"""The chapters' questions, as a reader meets them."""

import pytest

from pcafa.quiz.bank import LETTERS, chapter_files, questions_of

SECTIONS = "(all) => all.map((q) => q.parentElement.querySelector('h2').textContent)"


def test_each_stands_in_its_section_and_gives_nothing_away(visit):
    page = visit(f"book/{chapter_files()[4].stem}")
    questions = questions_of(4)
    headings = page.eval_on_selector_all(".question", SECTIONS)
    assert all(q.section in heading for q, heading in zip(questions, headings, strict=True))
    assert page.locator(".question details > p:visible, .question-answers:visible").count() == 0
    looks = "(all) => all.map((d) => ['border', 'color'].map((n) => getComputedStyle(d)[n]).join())"
    assert len(set(page.eval_on_selector_all(".question details", looks))) == 1


@pytest.mark.parametrize("scripts", [True, False])
def test_the_keyboard_answers_and_each_option_explains_itself(visit, scripts):
    page = visit("book/01-first-look", java_script_enabled=scripts)
    drawn = questions_of(1)[0].draw()
    page.locator(".question summary").first.focus()
    for place, option in enumerate(drawn.options):
        page.keyboard.press("Enter")
        said = page.locator(".question details > p:visible").all_inner_texts()
        assert said[place:] == [f"{'Right' if place == drawn.right else 'No'}. {option.why}"]
        page.keyboard.press("Tab")


def test_a_template_offers_another_draw_and_prints_the_first(visit):
    page = visit("book/01-first-look")
    template = next(question for question in questions_of(1) if question.is_template)
    box = page.locator(f"#question-1-{template.number}")
    box.locator("summary").first.click()
    box.get_by_role("button", name="Another like this").press("Enter")
    first, second = (template.draw(variant=n) for n in range(2))
    assert " ".join(second.lead) in " ".join(box.inner_text().split())
    assert box.locator("details[open]").count() == 0
    box.locator("summary:visible").first.click()
    page.emulate_media(media="print")
    assert box.locator(".draw:visible").count() == 1
    assert " ".join(first.lead) in " ".join(box.inner_text().split())
    assert box.locator("details > p:visible").count() == 0
    answers = page.locator(".question-answers").inner_text()
    assert f"({LETTERS[first.right]}) Right. {first.options[first.right].why}" in answers


def test_the_teachers_page_offers_every_deck(visit):
    links = visit("book/teachers").locator("a[download$='.pptx']")
    names = [link.get_attribute("download") for link in links.all()]
    assert names == [f"{path.stem}.pptx" for path in chapter_files().values()]
