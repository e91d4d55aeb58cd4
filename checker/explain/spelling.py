"""Values, steps and places as a reader of the model would write them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from checker.ir import types
from checker.ir.state import Move
from checker.result.explanation import Place, StepName
from checker.source import Position


def spell(type_: types.Type, value: Any) -> str:
    """A value that `types.decode` gave, in Python's notation. An enum is its member's name."""
    if value is None:
        return "None"
    match type_:
        case types.OptionalType(item):
            return spell(item, value)
        case types.RecordType(name, fields):
            return f"{name}({', '.join(f'{key}={spell(field, value[key])}' for key, field in fields)})"
        case types.ListType(item):
            return f"[{', '.join(spell(item, each) for each in value)}]"
        case types.SetType(key):
            return f"{{{', '.join(spell(key, each) for each in value)}}}" if value else "set()"
        case types.DictType(key, item):
            return f"{{{', '.join(f'{spell(key, k)}: {spell(item, v)}' for k, v in value)}}}"
    return str(value)


def spell_call(name: str, arg_types: Sequence[types.Type], cells: types.Cells) -> str:
    if not arg_types:
        return name
    return f"{name}({', '.join(map(spell, arg_types, types.decode_row(arg_types, cells)))})"


def move_title(move: Move) -> str:
    title = spell_call(f"{move.machine_name}.{move.step.name}", move.step.arg_types, move.cells)
    return f"{title} (lost)" if move.step.kind == "lose" else title


def step_name(move: Move) -> StepName:
    step = move.step
    return StepName(
        step.kind, move.machine_name, step.name, move.args, move_title(move), step.doc, place(step.position)
    )


def place(position: Position) -> Place:
    return Place(position.file, position.line, position.line_text.strip())


def listed(words: Sequence[str], most: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 2 more`."""
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
