"""Which names a statement reads, binds and changes in place, as far as its text shows."""

import ast
from dataclasses import dataclass, field
from functools import lru_cache

CHANGING_METHODS = {
    *("add", "append", "clear", "discard", "extend", "fill", "insert", "pop", "remove"),
    *("reverse", "setdefault", "sort", "update", "fit", "fit_transform", "set_params"),
}
CHANGING_FIRST_ARGUMENT = {"fill_diagonal", "next", "put", "shuffle"}
GENERATORS = {"default_rng", "RandomState", "Generator"}
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


@dataclass
class Usage:
    code: str  # the same whatever the comments and the layout
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    # What its functions will read and change when they are called, and the names it passes on.
    reads_later: set[str] = field(default_factory=set)
    changes_later: set[str] = field(default_factory=set)
    passes_on: set[str] = field(default_factory=set)
    makes_functions: bool = False  # what it defines may give back code that runs later still
    imports: set[str] = field(default_factory=set)
    generators: set[str] = field(default_factory=set)  # to use one is to change it


def _root(node: ast.expr) -> set[str]:
    """The `table` of `table.loc[0].x`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _called(node: ast.AST | None) -> str:
    if not isinstance(node, ast.Call):
        return ""
    return str(getattr(node.func, "attr", getattr(node.func, "id", "")))


class _Reader:
    """Goes through a statement in the order in which Python runs it."""

    def __init__(self, code: str = "") -> None:
        self.usage = Usage(code)

    def read(self, *parts: ast.AST | None) -> Usage:
        for part in filter(None, parts):
            self._node(part)
        return self.usage

    def _load(self, names: set[str]) -> None:
        self.usage.reads |= names - self.usage.binds

    def _node(self, node: ast.AST) -> None:
        usage = self.usage
        match node:
            case ast.Name(name, ast.Load()):
                self._load({name})
                usage.passes_on.add(name)
            case ast.Name(name):
                if isinstance(node.ctx, ast.Del):
                    self._load({name})
                usage.binds.add(name)
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                usage.changes |= _root(node)
                self.read(*ast.iter_child_nodes(node))
            case ast.Assign(targets, value):
                self.read(value, *targets)
                if _called(value) in GENERATORS:
                    usage.generators.update(*map(_root, targets))
            case ast.AnnAssign() | ast.NamedExpr():
                self.read(node.value, node.target)
            case ast.AugAssign(target, _, value):
                self._load(_root(target))
                self.read(value, target)
            case ast.For():
                self.read(node.iter, node.target, *node.body, *node.orelse)
            case ast.If() | ast.Try() | ast.While() | ast.Match():
                before = set(usage.binds)
                self.read(*ast.iter_child_nodes(node))
                usage.reads |= usage.binds - before  # a branch that is not taken leaves these
            case ast.alias(name, other):
                usage.binds.add(bound := other or name.split(".")[0])
                usage.imports.add(bound)
            case ast.Call():
                self._call(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                self._function(node)
            case ast.ClassDef():
                self.read(*node.bases, *node.decorator_list)
                self._inner(_Reader().read(*node.body))
                usage.binds.add(node.name)
                usage.makes_functions = True
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                self._comprehension(node)
            case _:
                self.read(*ast.iter_child_nodes(node))

    def _call(self, node: ast.Call) -> None:
        in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
        if isinstance(node.func, ast.Attribute) and (in_place or _called(node) in CHANGING_METHODS):
            self.usage.changes |= _root(node.func)
        if _called(node) in CHANGING_FIRST_ARGUMENT and node.args:
            self.usage.changes |= _root(node.args[0])
        if isinstance(node.func, ast.Name):
            self._load({node.func.id})
        else:
            self.read(node.func)
        self.read(*node.args, *node.keywords)

    def _function(self, node: Function) -> None:
        self.read(*node.args.defaults, *node.args.kw_defaults)
        inner = _Reader()
        inner.usage.binds = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        if isinstance(node, ast.Lambda):
            self._inner(body := inner.read(node.body))  # it is usually called at once
        else:
            annotations = (part.annotation for part in node.args.args)
            self.read(*node.decorator_list, *annotations, node.returns)
            self.usage.binds.add(node.name)
            body = inner.read(*node.body)
        yields = any(isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node))
        self.usage.makes_functions |= yields or bool(body.reads_later - body.binds)
        self.usage.reads_later |= (body.reads | body.reads_later) - body.binds
        self.usage.changes_later |= (body.changes | body.changes_later) - body.binds

    def _comprehension(self, node: Comprehension) -> None:
        inner = _Reader()
        for loop in node.generators:
            inner.read(loop.iter, loop.target, *loop.ifs)
        made = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
        self._inner(inner.read(*made))
        walruses = (part for part in ast.walk(node) if isinstance(part, ast.NamedExpr))
        self.usage.binds |= {part.target.id for part in walruses}

    def _inner(self, inner: Usage) -> None:
        """A scope whose own names stay inside it."""
        self._load(inner.reads | inner.reads_later)
        self.usage.reads_later |= inner.reads_later
        self.usage.changes_later |= inner.changes_later
        self.usage.changes |= inner.changes - inner.binds
        self.usage.passes_on |= inner.passes_on - inner.binds


@lru_cache(maxsize=4096)
def usages(source: str) -> list[Usage] | None:
    """One for each statement, unless the code cannot be parsed."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError):
        return None
    return [_Reader(ast.dump(statement)).read(statement) for statement in statements]
