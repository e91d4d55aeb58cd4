"""The scanned code that the engine runs for a call, where it is there to wake or to mark."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

from checker.cpp.delegates import Listener
from checker.cpp.syntax import Type, text
from checker.scan.flow.steps import Mark, Wake, events_of
from checker.scan.walk import bodies, engine, events
from checker.scan.walk.context import Invocation, Walk
from checker.scan.walk.objects import actor_of, cast, holder_value
from checker.scan.walk.values import ADDRESS_OF, Place, Value, constant

_EXECUTES = ("Execute", "ExecuteIfBound")
_NEXT_TICK = "SetTimerForNextTick"
_BY_NAME = "K2_SetTimer"
_SCHEDULES = (_NEXT_TICK, "SetTimer", _BY_NAME, "AsyncTask")
# Two seconds or more.
_LONG_DELAY = re.compile(r"([2-9]|[1-9]\d+)(\.\d*)?f?")

Follow = Callable[[Walk, Invocation], Value]


def run_callbacks(walk: Walk, call: Invocation, follow: Follow) -> None:
    """A delegate's listeners on its own object or on that one's actor, or what a timer is given."""
    if not walk.around.relevance.tracked:
        return
    itself = walk.frame.itself
    this = itself if itself and not itself.place else None
    if call.name in _EXECUTES and call.receiver and call.receiver.member and itself and itself.place:
        _tell_holder(walk, call, call.receiver.name, itself.place, follow)
    elif call.name in ("Broadcast", *_EXECUTES) and call.receiver:
        for target, name in _listeners(walk, call.receiver, this):
            _run_method(walk, call._replace(name=name, receiver=target), follow)
    elif this and call.name in _SCHEDULES and not any(_LONG_DELAY.fullmatch(each.term) for each in call.arguments):
        _run_scheduled(walk, call, this, follow)


def _tell_holder(walk: Walk, call: Invocation, delegate: str, place: Place, follow: Follow) -> None:
    """A replicated struct does not know its holder, so a delegate is how it tells of a change."""
    root = place.roots[0]
    listeners = [each for each in walk.around.listeners.get(delegate, ()) if each.holder == root.property.name]
    scopes = walk.project.lineage(root.holder.type)
    is_its_own = all(each.target == "this" and each.binder.scope in scopes for each in listeners)
    is_assigned = any(delegate in each.assignments for each in walk.around.usage.users_of([delegate]))
    if not listeners or not is_its_own or is_assigned or place.roots[1:]:
        events.doubt(walk, call.node, f"the delegate `{delegate}` may wake or mark, and is not followed")
        return
    walk.uses_loan |= root.lent
    for method in dict.fromkeys(each.method for each in listeners):
        follow(walk, Invocation(call.node, method, "", holder_value(root), False, (), [], call.arguments))


def _run_method(walk: Walk, call: Invocation, follow: Follow) -> None:
    definitions = walk.project.find_definitions(call.receiver.type.name, call.name) if call.receiver else []
    if call.name in engine.WAKE_CALLS or any(_has_effect(walk, each.words) for each in definitions):
        follow(walk, call._replace(scope="", implicit=False, template=(), argument_nodes=[]))


def _run_scheduled(walk: Walk, call: Invocation, this: Value, follow: Follow) -> None:
    given = call.arguments
    if call.name == _BY_NAME:
        names = re.findall(r'"(\w+)"', "".join(map(text, call.argument_nodes[1:2])))
        given = [call.argument(0), *(constant(ADDRESS_OF + each) for each in names)]
    for before, method in pairwise([walk.unknown(), *given]):
        if method.term.startswith(ADDRESS_OF) and (method.owner or before).identity == this.identity:
            made = call._replace(name=method.term.removeprefix(ADDRESS_OF), receiver=this, arguments=[])
            if call.name == _NEXT_TICK:
                _run_method(walk, made, follow)
            else:
                _for_its_remedies(walk, partial(_run_method, walk, made, follow))
    # A timer within a lambda is too far from the function's writes.
    for closure in filter(None, (each.closure for each in call.arguments if len(walk.frames) == 1)):
        _for_its_remedies(walk, partial(bodies.invoke, walk, call.node, closure, []))
        # It is still walked as code that runs later.
        del walk.invoked[id(closure)]


def _for_its_remedies(walk: Walk, run: Callable[[], object]) -> None:
    """Keep the steps of code that only wakes or marks. Code that writes, as a respawn does, does so for itself."""
    has_written, walk.reach.has_written = walk.reach.has_written, False
    with walk.collecting() as steps:
        run()
    if not walk.reach.has_written and all(isinstance(each, Mark | Wake) for each in events_of(steps)):
        walk.steps += steps
    walk.reach.has_written = has_written


def _listeners(walk: Walk, delegate: Value, this: Value | None) -> list[tuple[Value, str]]:
    """The objects and methods to follow. The others are noted as unfollowed."""
    sender = this if this and delegate.term == f"{this.identity}.{delegate.name}" else None
    found = []
    for listener in walk.around.listeners.get(delegate.name, ()):
        if sender and (target := _object_of(walk, sender, listener)):
            if listener.target == "this":
                found.append((target, listener.method))
            elif _has_effect(walk, re.findall(r"\w+", listener.code)):
                events.excuse(walk, sender)
        # Otherwise the sender's own class listens to another object's delegate.
        elif not sender or listener.binder.scope != sender.type.name:
            walk.reach.unfollowed.update(listener.functions(walk.project))
    return found


def _object_of(walk: Walk, sender: Value, listener: Listener) -> Value | None:
    project, scope = walk.project, listener.binder.scope
    if listener.holder == "this":
        return sender if scope in project.lineage(sender.type.name) else None
    is_its_actor = project.is_actor(scope) and not project.is_actor(sender.type.name)
    holds_it = any(each.type.name in project.lineage(sender.type.name) for each in project.fields(scope))
    return cast(walk, actor_of(walk, sender), Type(scope, pointer=True)) if is_its_actor and holds_it else None


def _has_effect(walk: Walk, words: Iterable[str]) -> bool:
    return not walk.around.relevance.effect_words.isdisjoint(words)
