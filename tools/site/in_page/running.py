"""Run one cell as a notebook would, and collect what it shows."""

import ast
import base64
import io
import linecache
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

LONGEST = 50_000  # characters in one output, so that an endless print cannot fill the page
Output = dict[str, Any]


class Screen:
    """The outputs of a cell, in order. It also serves as the cell's stdout."""

    def __init__(self) -> None:
        self.outputs: list[Output] = []

    def write(self, text: str) -> int:
        if not self.outputs or self.outputs[-1]["kind"] != "printed":
            self.outputs.append({"kind": "printed", "text": ""})
        if len(printed := self.outputs[-1]["text"]) <= LONGEST:
            self.outputs[-1]["text"] = _cut(printed + text)
        return len(text)

    def flush(self) -> None:
        pass

    def warn(self, message: Warning | str, category: type[Warning], *_: object) -> None:
        self.outputs.append({"kind": "warning", "text": _cut(f"{category.__name__}: {message}")})

    def display(self, *values: Any) -> None:
        for value in values:
            if isinstance(value, Figure):
                self._draw(value)
            elif hasattr(type(value), "_repr_html_") and (html := value._repr_html_()):
                self.outputs.append({"kind": "html", "text": html})
            elif value is not None:
                self.outputs.append({"kind": "value", "text": _cut(repr(value))})

    def show(self, *_: object, **__: object) -> None:
        for number in plt.get_fignums():
            self._draw(plt.figure(number))

    def _draw(self, figure: Figure) -> None:
        picture = io.BytesIO()
        try:
            figure.savefig(picture, bbox_inches="tight", pil_kwargs={"compress_level": 1})
        finally:
            plt.close(figure)
        self.outputs.append({"kind": "image", "png": base64.b64encode(picture.getvalue()).decode()})


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}\n… The rest is not shown."


@contextmanager
def _showing_on(screen: Screen) -> Iterator[None]:
    show = plt.show
    plt.show = partial(screen.show)  # pyplot sets an attribute on it, which a method refuses
    try:
        with redirect_stdout(screen), redirect_stderr(screen), warnings.catch_warnings():
            warnings.showwarning = screen.warn  # type: ignore[assignment]
            yield
    finally:
        plt.show = show
        plt.close("all")


def _explained(error: BaseException) -> Output:
    """The error, and the reader's own lines that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [
        f"{f'In {frame.name}, line' if frame.name != '<module>' else 'Line'} {frame.lineno}: "
        f"{frame.line}\n"
        for frame in frames
        if frame.filename.startswith("cell-")
    ]
    if isinstance(error, SyntaxError):
        lines = [f"Line {error.lineno}: {(error.text or '').strip()}\n"]
        message = error.msg
    else:
        message = str(error)
    return {"kind": "error", "text": _cut(f"{''.join(lines[:6])}{type(error).__name__}: {message}")}


def _parsed(source: str, file: str) -> list[ast.stmt]:
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return ast.parse(source, file).body


def run_cell(source: str, file: str, names: dict[str, Any]) -> list[Output]:
    screen = Screen()
    names.setdefault("display", screen.display)
    with _showing_on(screen):
        try:
            body = _parsed(source, file)
            last = body[-1] if body and not source.rstrip().endswith(";") else None
            shown = last.value if isinstance(last, ast.Expr) else None
            exec(compile(ast.Module(body[:-1] if shown else body, []), file, "exec"), names)
            if shown:
                screen.display(eval(compile(ast.Expression(shown), file, "eval"), names))
            screen.show()
        except BaseException as error:  # sys.exit() too
            screen.outputs.append(_explained(error))
    return screen.outputs


def run_claim(source: str, file: str, names: dict[str, Any]) -> list[Output]:
    """The statements that fail. The rest still run, since the prose may quote what they compute."""
    failed = []
    with _showing_on(Screen()):
        for statement in _parsed(source, file):
            try:
                exec(compile(ast.Module([statement], []), file, "exec"), names)
            except ConnectionError as error:  # a library did not arrive, which refutes nothing
                return [_explained(error)]
            except Exception:
                failed.append({"kind": "false", "text": ast.get_source_segment(source, statement)})
    return failed


def run_number(source: str, file: str, names: dict[str, Any]) -> list[Output]:
    with _showing_on(Screen()):
        try:
            return [{"kind": "value", "text": str(eval(compile(source, file, "eval"), names))}]
        except Exception as error:
            return [_explained(error)]
