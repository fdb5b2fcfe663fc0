"""Driving the page for a reader's own file, whichever Python stands behind it."""

from pathlib import Path

import numpy as np
import pandas as pd

MARK = "zq7mark"  # in the name, the headings and the cells of the file that must not leave
MARKUP = f"<img src=/{MARK} onerror=alert(1)>"
WORDS = ["blip", "blop", f"<b>{MARK}</b>", "blup"]  # of no known scale, lowest first


def survey(folder):
    """Simulated: two factors with three items each, of which four items are answered in words."""
    rng = np.random.default_rng(0)
    scores = np.repeat(rng.normal(size=(150, 2)), 3, axis=1) + 0.7 * rng.normal(size=(150, 6))
    table = pd.DataFrame(np.digitize(scores, [-1, 0, 1]) + 1, columns=[*"abcde", MARKUP])
    for name in "abcd":
        table[name] = [WORDS[value - 1] for value in table[name]]
    table["site"] = rng.choice(["north", "south"], 150)
    table.to_csv(path := folder / f"{MARK} é.csv", index=False)
    return path


def open_page(context, served, width=1300):
    page = context.new_page()
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(f"{served}/book/your-file.html")
    page.locator("#own-drop").wait_for()
    return page


def finished(page):
    """The page's last word on its work."""
    page.locator("#own-bar[data-busy=false]").wait_for(state="attached", timeout=300_000)
    return page.locator("#own-status").text_content()


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def give(page, path):
    page.locator("#own-file").set_input_files(path)
    page.locator("#own-chosen", has_text=Path(path).name).wait_for()


def read(page, path):
    give(page, path)
    if page.locator("#own-read").is_visible() and page.locator("#own-stop").is_hidden():
        page.locator("#own-read").click()
    return finished(page)


def put_in_order(page, words):
    for value, word in enumerate(words, 1):
        page.get_by_label(f"Value of {word}", exact=True).fill(str(value))
    page.keyboard.press("Enter")
    return finished(page)


def make_report(page):
    press(page, "Make the report")
    return finished(page)


def saved(page, what, folder):
    with page.expect_download() as download:
        page.get_by_text(f"Save {what}", exact=True).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def watch_requests(context):
    """Every request to a server, from the page, its frames or its worker."""
    seen = []

    def note(request):
        if not request.url.startswith(("blob:", "data:")):
            seen.append(request)

    context.on("request", note)
    context.on("page", lambda page: page.on("websocket", seen.append))
    return seen


def could_carry_the_file(request):
    words = f"{request.url} {request.headers}"
    return request.method != "GET" or request.post_data_buffer is not None or MARK in words
