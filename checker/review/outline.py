"""The classes, machines and functions of a model, as its text declares them.

This only guides a review. What the code means is the frontend's to say, and every suggestion goes through it.
"""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from checker.source import Source

_PROPERTY_DECORATORS = {"always", "reachable", "eventually", "always_eventually", "eventually_always", "leads_to"}
_STEP_DECORATORS = {"action", "message", "setup"}


def parse(source: Source) -> ast.Module:
    """The frontend has already parsed this text, and reported what is wrong with it."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source.text)


@dataclass(frozen=True, eq=False)
class Class:
    node: ast.ClassDef
    source: Source
    bases: tuple[Class, ...]

    def lineage(self) -> list[Class]:
        """Itself first, and then its bases."""
        return list(dict.fromkeys([self, *(ancestor for base in self.bases for ancestor in base.lineage())]))

    def methods(self) -> list[ast.FunctionDef]:
        return [node for node in self.node.body if isinstance(node, ast.FunctionDef)]


@dataclass(frozen=True)
class Machine:
    name: str
    class_name: str
    is_list: bool


class Outline:
    def __init__(self, sources: Iterable[Source]) -> None:
        self.declared: list[Class] = []
        # What each name stands for at the end, since a subclass takes over its base's name.
        self.classes: dict[str, Class] = {}
        self.machines: list[Machine] = []
        self.properties: set[str] = set()
        self._steps: set[str] = set()
        self._mentions: dict[str, set[str]] = {}
        self._aliases: dict[str, str] = {}
        self.files: set[str] = set()
        for source in sources:
            self._read(source)

    def decorator(self, function: ast.FunctionDef, names: Iterable[str]) -> ast.expr | None:
        for node in function.decorator_list:
            name = _last_name(node.func if isinstance(node, ast.Call) else node)
            if self._aliases.get(name, name) in names:
                return node
        return None

    def defines(self, name: str) -> bool:
        return name in self._mentions

    def read_by_properties(self) -> set[str]:
        """Every name that some property depends on. Methods and fields count by their name alone."""
        return self._closure(self.properties)

    def read_by_steps(self) -> set[str]:
        return self._closure(self._steps)

    def _closure(self, roots: set[str]) -> set[str]:
        found, waiting = set(roots), list(roots)
        while waiting:
            new = self._mentions.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found

    def _read(self, source: Source) -> None:
        for _, imported in source.imports:
            if imported.file not in self.files:
                self.files.add(imported.file)
                self._read(imported)
        module = parse(source)
        for node in module.body:
            if isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    if alias.asname:
                        self._aliases[alias.asname] = alias.name
                        self._mentions.setdefault(alias.asname, set()).add(alias.name)
            elif isinstance(node, ast.ClassDef):
                self._add_class(node, source)
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                self._add_machine(node)
        for name, node in definitions(module):
            self._mentions.setdefault(name, set()).update(_mentioned(node) - {name})
            if isinstance(node, ast.FunctionDef) and self.decorator(node, _PROPERTY_DECORATORS):
                self.properties.add(name)
            elif isinstance(node, ast.FunctionDef) and self.decorator(node, _STEP_DECORATORS):
                self._steps.add(name)

    def _add_class(self, node: ast.ClassDef, source: Source) -> None:
        names = [self._aliases.get(name, name) for name in map(_last_name, node.bases)]
        declared = Class(node, source, tuple(self.classes[name] for name in names if name in self.classes))
        replaced = [self.classes[machine.class_name] for machine in self.machines]
        for name, meant in self.classes.items():
            if meant in declared.bases and meant in replaced:
                self.classes[name] = declared
        self.classes[node.name] = declared
        self.declared.append(declared)
        # A field's type and default shape the steps.
        self._steps.update(*(_mentioned(field) for field in node.body if not isinstance(field, ast.FunctionDef)))

    def _add_machine(self, node: ast.Assign | ast.AnnAssign) -> None:
        call = node.value.elt if isinstance(node.value, ast.ListComp) else node.value
        if not isinstance(call, ast.Call) or (made := self.classes.get(_last_name(call.func))) is None:
            return
        if any(_last_name(base) == "Machine" for ancestor in made.lineage() for base in ancestor.node.bases):
            for name in _targets(node):
                self.machines.append(Machine(name, _last_name(call.func), call is not node.value))
                self._steps.add(name)


def definitions(module: ast.Module) -> Iterator[tuple[str, ast.stmt]]:
    """The functions, methods and constants that a file defines."""
    for node in _statements(module.body):
        if isinstance(node, ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from (
                (method.name, method) for method in _statements(node.body) if isinstance(method, ast.FunctionDef)
            )
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            yield from ((name, node) for name in _targets(node))


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """With those in both branches of each `if`."""
    for node in body:
        yield from _statements(node.body + node.orelse) if isinstance(node, ast.If) else [node]


def _targets(node: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return [name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]


def _mentioned(node: ast.AST) -> set[str]:
    """The names that a definition takes from outside itself."""
    inner = list(ast.walk(node))
    own = {each.arg for each in inner if isinstance(each, ast.arg)}
    own |= {each.id for each in inner if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    names = {each.id for each in inner if isinstance(each, ast.Name)} - own
    return names | {each.attr for each in inner if isinstance(each, ast.Attribute)}


def _last_name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
