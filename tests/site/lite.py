"""Driving JupyterLite, with or without a copy of Pyodide."""

from pcafa.course.setting import assign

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
    # Exactly, since a file that is kept whole first passes under a longer name.
    page.locator(".jp-DirListing-item").get_by_text(path.name, exact=True).wait_for()


def kernel_of(page, path):
    """The id of a notebook's kernel, which it has before Python has started."""
    return page.wait_for_function(
        """(path) => [...jupyterapp.shell.widgets("main")]
          .find((widget) => widget.context?.path === path)?.sessionContext.session?.kernel?.id""",
        arg=path,
        timeout=90_000,
        polling=200,
    ).json_value()


def open_beside(page, path):
    page.evaluate("(path) => { jupyterapp.commands.execute('docmanager:open', {path}) }", path)
    page.wait_for_function(f"(path) => {NOTEBOOK}?.context?.path === path", arg=path, polling=200)
    wait_for_notebook(page)


def open_an_assignment(page, folder):
    """Sets one for the student ann, and uploads its files. Returns the notebook's name."""
    (roster := folder / "roster.csv").write_text("id\nann\n")
    assign(roster, folder / "week3")
    data, notebook = sorted((folder / "week3" / "ann").iterdir())
    upload(page, data)
    upload(page, notebook)
    open_beside(page, notebook.name)
    return notebook.name
