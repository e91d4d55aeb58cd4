"""Decisions and behaviours, in the model's own names."""

from __future__ import annotations

from checker.analysis.decide import Decision
from checker.analysis.replay import NO_DEADLOCK, NO_ERRORS
from checker.ir import interpreter
from checker.ir.behaviour import Behaviour
from checker.ir.program import Program, Property, Step
from checker.ir.state import describe
from checker.ir.types import Cells, decode_row
from checker.result.trace import FailedStep, Trace, TraceStep, Value
from checker.result.verdicts import PropertyResult
from checker.source import BadInput

_BUILT_IN = {
    NO_ERRORS: "No step fails an assert, uses a bad index or key, or stores a value outside its type.",
    NO_DEADLOCK: "In every state, some step can happen.",
}


def find_property(program: Program, name: str) -> Property | None:
    return next((subject for subject in program.properties if subject.name == name), None)


def property_result(program: Program, name: str, decision: Decision) -> PropertyResult:
    subject, evidence = find_property(program, name), decision.evidence
    return PropertyResult(
        decision.verdict,
        kind=subject.kind if subject else name,
        description=subject.doc if subject else _BUILT_IN[name],
        reason=decision.reason,
        args=_args(subject, evidence.args if evidence else decision.args),
        trace=trace_of(program, subject, evidence) if evidence else None,
        error=failed_step(program, evidence) if evidence else None,
    )


def trace_of(program: Program, subject: Property | None, behaviour: Behaviour) -> Trace:
    steps = [
        TraceStep(move.step.kind, move.machine_name, move.step.name, move.args, describe(program, state))
        for move, state in zip(behaviour.moves, behaviour.states[1:], strict=True)
    ]
    initial = describe(program, behaviour.states[0])
    return Trace(initial, steps, behaviour.loop_start, behaviour.shortest, _args(subject, behaviour.args))


def failed_step(program: Program, behaviour: Behaviour) -> FailedStep | None:
    move = behaviour.failing
    if move is None:
        return None
    outcomes = interpreter.outcomes(program, behaviour.states[-1], move)
    failure = next(outcome.failure for outcome in outcomes if outcome.failure)
    if failure.hint:
        raise BadInput(failure.message, failure.position, failure.hint)
    step, place = move.step, failure.position
    return FailedStep(
        step.kind, move.machine_name, step.name, move.args, place.file, place.line, failure.message, place.line_text
    )


def never_fired_warning(step: Step) -> str:
    what = {
        "action": "the step {} never fires",
        "deliver": "the step {} never fires: no such message is ever delivered",
    }
    return what.get(step.kind, "the step {} never fires: no such message is ever lost").format(step.title)


def _args(subject: Property | None, cells: Cells) -> list[Value] | None:
    return decode_row(subject.arg_types, cells) if subject and cells else None
