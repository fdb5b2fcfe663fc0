"""The Sphinx extension that makes each example in the reference run when it is copied.

A doctest can use whatever its module can. A reader must import it, so those lines are added.
"""

import ast
import builtins
import doctest
import sys
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

PUBLIC = ("pcafa", "pcafa.datasets", "pcafa.plot", "pcafa.sklearn")


def _undefined(code: str) -> list[str]:
    used, defined = set(), set(dir(builtins))
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            used.add(node.id)
        elif isinstance(node, ast.Name):
            defined.add(node.id)
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name.split(".")[0])
        elif isinstance(node, ast.arg):
            defined.add(node.arg)
    return sorted(used - defined)


def _import_of(name: str, known: Mapping[str, object]) -> str:
    value = known.get(name)
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}".replace(f" {name} as {name}", f" {name}")
    for module in PUBLIC:
        if value is not None and getattr(import_module(module), name, None) is value:
            return f"from {module} import {name}"
    raise ExtensionError(f"An example uses {name}, which is not public. Import it in the example.")


def add_imports(
    _: Sphinx, what: str, name: str, obj: Any, options: object, lines: list[str]
) -> None:
    examples = doctest.DocTestParser().get_examples("\n".join(lines))
    if not examples:
        return
    home = getattr(getattr(obj, "fget", obj), "__module__", name)
    missing = _undefined("".join(example.source for example in examples))
    imports = [_import_of(each, vars(sys.modules[home])) for each in missing]
    first = examples[0]
    lines[first.lineno : first.lineno] = [f"{' ' * first.indent}>>> {line}" for line in imports]


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("autodoc-process-docstring", add_imports)
    return {"parallel_read_safe": True}
