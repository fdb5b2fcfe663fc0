"""Driving JupyterLite, with or without a copy of Pyodide."""

NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
CELLS = f"{NOTEBOOK}.content.model.toJSON().cells"


def wait_for_notebook(page):
    page.wait_for_function(f"{NOTEBOOK}?.context?.isReady", timeout=90_000, polling=200)


def text_of(page):
    return page.evaluate(f"{CELLS}.map((cell) => cell.source).join('\\n')")


def type_an_answer(page, words):
    page.locator(".jp-CodeCell .cm-content", has_text="answer = None").first.click()
    page.keyboard.press("Control+Home")
    page.keyboard.type(f"# {words}\n")


def upload(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_title("Upload Files").first.click()
    chooser.value.set_files(path)
    page.locator(".jp-DirListing-item", has_text=path.name).wait_for()


def kernel_of(page, path):
    """The id of a notebook's kernel, which it has before Python has started."""
    return page.wait_for_function(
        """(path) => [...jupyterapp.shell.widgets("main")]
          .find((widget) => widget.context?.path === path)?.sessionContext.session?.kernel?.id""",
        arg=path,
        timeout=90_000,
        polling=200,
    ).json_value()
