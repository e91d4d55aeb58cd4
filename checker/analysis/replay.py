"""The interpreter's own check of a piece of evidence. It shares no code with the search that found it."""

from __future__ import annotations

import itertools
from collections import Counter
from dataclasses import replace

from checker.ir import interpreter
from checker.ir.behaviour import Behaviour
from checker.ir.program import Predicate, Program, Property
from checker.ir.state import Move, State
from checker.source import InternalError

NO_ERRORS = "no_errors"
NO_DEADLOCK = "no_deadlock"


def on_program(program: Program, behaviour: Behaviour) -> Behaviour:
    """The same behaviour in the steps of another version of its program, such as the unpruned one."""
    steps = {step.title: step for step in program.steps}

    def moved(move: Move) -> Move:
        return replace(move, step=steps[move.step.title])

    failing = behaviour.failing and moved(behaviour.failing)
    return replace(behaviour, moves=tuple(map(moved, behaviour.moves)), failing=failing)


def replay(program: Program, name: str, behaviour: Behaviour, pruned: Program | None = None) -> None:
    if problem := flaw(program, name, behaviour, pruned):
        raise InternalError(f"the evidence for {name} does not replay: {problem}")


def flaw(program: Program, name: str, behaviour: Behaviour, pruned: Program | None = None) -> str | None:
    """Why the behaviour is not evidence for the named property, or None when it is.

    `pruned` only spares trying the arguments that pruning has ruled out, of which there may be millions.
    """
    states = behaviour.states
    if not any(outcome.state == states[0] for outcome in interpreter.setup_outcomes(program)):
        return "it does not start in an initial state"
    for number, (move, (source, target)) in enumerate(zip(behaviour.moves, itertools.pairwise(states), strict=True)):
        if not any(outcome.state == target for outcome in interpreter.outcomes(program, source, move)):
            return f"step {number + 1}, {move.step.title}, does not lead to its state"
    if name == NO_ERRORS:
        outcomes = interpreter.outcomes(program, states[-1], behaviour.failing) if behaviour.failing else ()
        return None if any(outcome.status == "error" for outcome in outcomes) else "its last step does not fail"
    if name == NO_DEADLOCK:
        for move in _candidates(program, pruned, states[-1]):
            if any(outcome.status != "abandoned" for outcome in interpreter.outcomes(program, states[-1], move)):
                return f"{move.step.title} can still happen at its end"
        return None
    subject = next(subject for subject in program.properties if subject.name == name)
    if subject.is_liveness and (problem := _unfairness(program, pruned, behaviour)):
        return problem
    return None if _is_evidence(program, subject, behaviour) else "it says nothing against the property"


def _candidates(program: Program, pruned: Program | None, state: State) -> list[Move]:
    narrowed = {step.title: step.instances for step in (pruned or program).steps}
    candidates: list[Move] = []
    for step in program.steps:
        instances = narrowed.get(step.title)
        if instances is None or step.message:
            candidates += interpreter.step_moves(program, state, step)
        else:
            candidates += (Move(step, machine, cells) for machine, cells in instances)
    return candidates


def _unfairness(program: Program, pruned: Program | None, behaviour: Behaviour) -> str | None:
    start = behaviour.loop_start
    if start is None or behaviour.states[start] != behaviour.states[-1]:
        return "it does not end in a loop"
    fair = replace(program, steps=tuple(step for step in program.steps if step.fairness != "none"))
    changes = itertools.pairwise(behaviour.states[start:])
    taken = {move for move, (source, target) in zip(behaviour.moves[start:], changes, strict=True) if source != target}
    states = set(behaviour.states[start:])
    enabled = Counter(
        move
        for state in states
        for move in _candidates(fair, pruned, state)
        if move not in taken and interpreter.is_enabled(program, state, move)
    )
    for move, times in enabled.items():
        if move.step.fairness == "strong" or times == len(states):
            return f"its loop is unfair to {move.step.title}"
    return None


def _is_evidence(program: Program, subject: Property, behaviour: Behaviour) -> bool:
    def holds(state: State, predicate: Predicate = subject.condition) -> bool:
        return interpreter.judge(program, state, subject, predicate, behaviour.args).value

    if not subject.is_liveness:
        return holds(behaviour.states[-1]) == (subject.kind == "reachable")
    loop = behaviour.states[behaviour.loop_start :]
    if subject.kind == "eventually_always":
        return not all(map(holds, loop))
    if subject.kind == "eventually":
        return not any(map(holds, behaviour.states))
    if any(map(holds, loop)):
        return False
    unanswered = itertools.takewhile(lambda state: not holds(state), reversed(behaviour.states))
    return subject.premise is None or any(holds(state, subject.premise) for state in unanswered)
