"""A fix may change the game. It may not change what the game is judged by."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from checker.review.outline import Outline, definitions, parse
from checker.source import BadInput, Position, Source
from checker.spec import Fix, Parameters, Spec


def refuse_moved_goalposts(spec: Spec, fix: Fix, parameters: Parameters) -> None:
    matrix = {parameters.name(name) for name, _ in spec.matrix}
    for setting in fix.params:
        if parameters.name(setting.name) in matrix:
            raise BadInput(
                f"the fix `{fix.name}` sets `{setting.name.text}`, which the matrix varies",
                setting.name.position,
                "a review judges each fix over the whole matrix: take the parameter out of one of the two",
            )
    before = Outline([spec.model, *spec.patches()])
    judged_by = before.read_by_properties() - before.read_by_steps() | before.properties
    for name, place in _redefined(fix, before):
        if name in judged_by:
            what = "the property" if name in before.properties else "a part of a property,"
            raise BadInput(
                f"the fix `{fix.name}` redefines {what} `{name}`",
                place,
                "a review judges each fix by the same properties: change it in the spec's own `code`",
            )


def cautions(spec: Spec, fix: Fix, parameters: Parameters) -> list[str]:
    """For what both a property and a step read, only a person can say whether the change is fair."""
    before = Outline([spec.model, *spec.patches()])
    read = before.read_by_properties()
    changed = [name for name, _ in _redefined(fix, before)] + [parameters.name(each.name) for each in fix.params]
    return [f"It changes {name}, which a property reads." for name in dict.fromkeys(changed) if name in read]


def _redefined(fix: Fix, before: Outline) -> Iterator[tuple[str, Position]]:
    if fix.code is None:
        return
    for source in _new_files(fix.code, before.files):
        for name, node in definitions(parse(source)):
            if before.defines(name):
                yield name, _place(source, node)


def _new_files(source: Source, known: set[str]) -> Iterator[Source]:
    yield source
    for _, imported in source.imports:
        if imported.file not in known:
            known.add(imported.file)
            yield from _new_files(imported, known)


def _place(source: Source, node: ast.stmt) -> Position:
    text = " " * source.indent + source.text.split("\n")[node.lineno - 1]
    return Position(source.file, source.first_line + node.lineno - 1, source.indent + node.col_offset + 1, text)
