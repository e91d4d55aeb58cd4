"""Looks over all of a model's code, also what no step reaches, for names that nothing defines or nothing uses."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from checker.frontend import liveness, names
from checker.frontend.model import Model
from checker.frontend.natives import BUILTINS
from checker.frontend.objects import Frame, Function
from checker.frontend.text import suggestion

_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def _functions(model: Model) -> Iterator[Function]:
    scopes = [*(frame.module for frame in model.frames), *(owner.names for owner in model.classes)]
    found = (value for scope in scopes for value in scope.values() if isinstance(value, Function))
    return iter(dict.fromkeys(found))


def _code(function: Function) -> Iterator[tuple[ast.AST, frozenset[str]]]:
    """Each node of the body but annotations, with the local names that it can see."""
    pending: list[tuple[ast.AST, frozenset[str]]] = [(function.node, frozenset())]
    while pending:
        node, scope = pending.pop()
        yield node, scope
        children: list[ast.AST] = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            scope |= liveness.local_names(node)
            children = [*node.body] if isinstance(node.body, list) else [node.body]
        elif isinstance(node, _COMPREHENSIONS):
            scope |= frozenset(liveness.bound_names(clause.target for clause in node.generators))
        elif isinstance(node, ast.AnnAssign):
            children.remove(node.annotation)
        pending += ((child, scope) for child in reversed(children))


def check_names(model: Model) -> None:
    fields = {name for owner in model.classes for name in owner.fields()}
    for function in _functions(model):
        frame = function.frame
        if frame.namespace is None:
            continue
        for node, scope in _code(function):
            if isinstance(node, ast.Name) and not any(node.id in known for known in (scope, frame.module, BUILTINS)):
                raise names.undefined(node.id, frame.file.position(node), [*scope, *frame.module])
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr not in fields:
                hint = suggestion(node.attr, fields, f"Declare it in the class, as in `{node.attr}: bool = False`.")
                raise frame.file.refusal(node, f"no machine declares a field `{node.attr}`", hint)
            if isinstance(node, ast.Call) and _is_own_name(function, node.func, scope):
                message = f"`{function.name}` calls itself, and a model has no recursion"
                raise frame.file.refusal(node, message, "Use a `for` loop.")


def _is_own_name(function: Function, callee: ast.expr, scope: frozenset[str]) -> bool:
    return isinstance(callee, ast.Name) and callee.id not in scope and function.frame.module.get(callee.id) is function


def _mentions(frame: Frame) -> Iterator[str]:
    """`super().name` does not count: a misspelt override usually has one."""
    for node in ast.walk(frame.file.tree):
        match node:
            case ast.Attribute(ast.Call(ast.Name("super"))):
                pass
            case ast.Name(name) | ast.Attribute(_, name):
                yield name


def warnings(model: Model) -> Iterator[str]:
    suspects = [function for function in model.additions if not function.role and not function.is_remedy]
    mentioned = {name for frame in model.frames for name in _mentions(frame)} if suspects else set()
    for function in suspects:
        if function.name not in mentioned:
            scope = function.owner.attributes() if function.owner else function.frame.module
            others = [name for name, value in scope.items() if isinstance(value, Function) and value is not function]
            place = function.frame.file.position(function.node)
            hint = suggestion(function.name, others, "")
            yield f"{place.file}:{place.line}: `{function.name}` overrides nothing, and nothing calls it. {hint}".strip()
    used = {owner for machines in model.groups for owner in machines.owner.ancestry}
    for owner in model.subclasses:
        if owner.sort == "machine" and owner not in used and len(owner.ancestry) > 1:
            base = owner.ancestry[1].name
            yield f"`{owner.name}` changes no machine, since none is of the class `{base}` itself."
