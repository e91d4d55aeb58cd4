"""What the graph says of a liveness property."""

from __future__ import annotations

import json

from checker.analysis.lassos import lasso, shortest_approach
from checker.engine import watches
from checker.engine.space import StateSpace
from checker.ir.behaviour import Behaviour
from checker.ir.program import Property
from checker.ir.types import decode_row

_NAMED_ROWS = 5


def counterexample(space: StateSpace, subject: Property) -> Behaviour | None:
    found = shortest_approach(space, subject)
    return lasso(space, found) if found else None


def doubt(space: StateSpace, subject: Property) -> str | None:
    """Why a property with no counterexample in the whole graph is still not proved."""
    causes = [f"is cut at {channel.group}.{channel.name}" for channel in space.full_channels()[:1]]
    causes += ["fails"] if space.has_found(watches.STEP_FAILS) else []
    if not causes:
        return None
    stuck = f"a fair step that {' or '.join(causes)}"
    if not space.graph().fair_components().any():
        return f"there is no fair behaviour to judge: every one comes to wait for {stuck}"
    if shortest_approach(space, subject, lenient=True):
        return f"a loop would break it, and is unfair only to {stuck}; without that, the loop might be fair"
    return None


def vacuity_warnings(space: StateSpace, subject: Property) -> list[str]:
    if subject.premise is None:
        return []
    rows = space.watches.rows[subject]
    idle = [args for args in rows if not space.truth(subject, args, premise=True).any()]
    if not idle:
        return []
    if len(idle) == len(rows):
        return [f"the premise of {subject.name} never holds, so the property says nothing"]
    shown = [json.dumps(decode_row(subject.arg_types, args), ensure_ascii=False) for args in idle[:_NAMED_ROWS]]
    more = f" and {len(idle) - _NAMED_ROWS} more" if len(idle) > _NAMED_ROWS else ""
    return [f"the premise of {subject.name} never holds for the arguments {', '.join(shown)}{more}"]
