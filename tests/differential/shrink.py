"""Makes a failing model smaller, one statement or subexpression at a time."""

import ast


def simplifications(tree):
    """Changes `tree` in place for the length of each yield. `send(True)` keeps the change."""
    for parent in ast.walk(tree):
        for _, children in ast.iter_fields(parent):
            if isinstance(children, list) and children and isinstance(children[0], ast.stmt):
                yield from simpler_bodies(children)
    for parent in [
        node for function in ast.walk(tree) if isinstance(function, ast.FunctionDef) for node in body_nodes(function)
    ]:
        for name, child in ast.iter_fields(parent):
            if isinstance(
                child, ast.BoolOp | ast.BinOp | ast.IfExp | ast.UnaryOp | ast.Call | ast.Subscript | ast.Compare
            ):
                for part in ast.iter_child_nodes(child):
                    if isinstance(part, ast.expr):
                        setattr(parent, name, part)
                        if (yield):
                            break
                        setattr(parent, name, child)


def body_nodes(function):
    return [node for statement in function.body for node in ast.walk(statement)]


def simpler_bodies(body):
    for place in reversed(range(len(body))):
        before, statement = body[:], body[place]
        if isinstance(statement, ast.ImportFrom | ast.Pass):
            continue
        inner = [statement.body, statement.orelse] if isinstance(statement, ast.If) else []
        for replacement in [[], *filter(None, inner)]:
            body[place : place + 1] = replacement
            body[:] = body or [ast.Pass()]
            if (yield):
                break
            body[:] = before


def shrink(source, still_fails):
    while True:
        tree = ast.parse(source)
        smallest, changes, keep = ast.unparse(tree), simplifications(tree), None
        try:
            while True:
                changes.send(keep)
                candidate = ast.unparse(tree)
                if keep := len(candidate) < len(smallest) and still_fails(candidate):
                    smallest = candidate
        except StopIteration:
            if smallest == source:
                return source
            source = smallest
