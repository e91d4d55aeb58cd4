"""Checks evidence from the checker's JSON against the reference's state graph."""

import json

from tests.reference.loader import LIVENESS
from tests.reference.model import Cut, Failure


class BadTrace(AssertionError):
    pass


def demand(condition, complaint):
    if not condition:
        raise BadTrace(complaint)


def text(value):
    """Unlike `==`, comparing this tells `true` from `1`."""
    return json.dumps(value, sort_keys=True)


def state_text(model, shown):
    shown = {machine: dict(fields) for machine, fields in shown.items() if fields}
    for inbox in model.inboxes:
        if not inbox.ordered:
            shown[inbox.owner][inbox.name] = sorted(shown[inbox.owner][inbox.name], key=text)
    return text(shown)


def find_state(model, candidates, shown):
    wanted = state_text(model, shown)
    for state in candidates:
        if not isinstance(state, Failure | Cut) and state_text(model, model.state_json(state)) == wanted:
            return state
    raise BadTrace(f"this state cannot be there: {wanted}")


def find_step(model, state, shown):
    wanted = text({key: shown[key] for key in ("kind", "machine", "name", "args")})
    for step in model.steps(state):
        if text(model.step_json(step)) == wanted:
            return step
    raise BadTrace(f"there is no such step: {wanted}")


def replay(model, trace):
    states, steps = [find_state(model, model.initial, trace["initial"])], []
    for shown in trace["steps"]:
        steps.append(find_step(model, states[-1], shown))
        states.append(find_state(model, model.take(states[-1], steps[-1]), shown["state"]))
    return states, steps


def find_args(routine, outcome):
    shown = outcome.get("args") or []
    for args in routine.combinations():
        if text(routine.json(args)) == text(shown):
            return args
    raise BadTrace(f"the property has no such arguments: {shown}")


def validate(graph, name, outcome):
    """Raises BadTrace unless `outcome`, a property's entry in the JSON, has true evidence. Returns its length."""
    model, start = graph.model, outcome["trace"]["loop_start"]
    states, steps = replay(model, outcome["trace"])
    kind = model.properties[name].role.kind if name in model.properties else name
    demand((start is not None) == (kind in LIVENESS), "evidence has a loop exactly when it is for liveness")
    if kind == "no_errors":
        check_error(model, states[-1], outcome["error"])
    elif kind == "no_deadlock":
        demand(graph.number[states[-1]] in graph.deadlocks, "the last state has a step")
    else:
        args = find_args(model.properties[name], outcome)
        truths = [model.is_true(name, args, state) for state in states]
        if start is None:
            demand(truths[-1] == (kind == "reachable"), "the last state is no evidence")
        else:
            check_loop(graph, states[start:], steps[start:])
            premises = [kind == "leads_to" and model.is_true(name, args, state, premise=True) for state in states]
            demand(is_broken(kind, truths, premises, start), "the behaviour keeps the property")
    return len(steps) if start is None else start


def check_error(model, state, error):
    failures = [end for end in model.take(state, find_step(model, state, error)) if isinstance(end, Failure)]
    demand(failures, "the step does not fail")


def check_loop(graph, states, steps):
    demand(states and states[0] == states[-1], "the loop does not close")
    taken = {step for step, before, after in zip(steps, states, states[1:], strict=False) if before != after}
    neglected = graph.unfair_to({graph.number[state] for state in states}, taken)
    demand(not neglected, f"the loop is unfair to {neglected}")


def is_broken(kind, truths, premises, start):
    if kind == "eventually":
        return not any(truths)
    if kind == "always_eventually":
        return not any(truths[start:])
    if kind == "eventually_always":
        return not all(truths[start:])
    return any(premise and not any(truths[min(at, start) :]) for at, premise in enumerate(premises))
