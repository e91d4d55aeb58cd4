"""A path through a program's states, which may end in a loop."""

from __future__ import annotations

from dataclasses import dataclass

from checker.ir.state import Move, State
from checker.ir.types import Cells


@dataclass(frozen=True)
class Behaviour:
    # One more state than moves: `moves[n]` leads from `states[n]` to `states[n + 1]`.
    states: tuple[State, ...]
    moves: tuple[Move, ...]
    # `states[loop_start]` is also the last state.
    loop_start: int | None = None
    # The property's arguments.
    args: Cells = ()
    # For `no_errors`: the move that fails in the last state.
    failing: Move | None = None
    shortest: bool = True
