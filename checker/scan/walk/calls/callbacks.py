"""The scanned methods that the engine runs for a call, where they are there to wake or to mark."""

import re
from collections.abc import Iterable

from checker.cpp.delegates import Listener
from checker.cpp.syntax import Type
from checker.scan.walk import events
from checker.scan.walk.context import Invocation, Walk
from checker.scan.walk.objects import actor_of, cast
from checker.scan.walk.values import ADDRESS_OF, Value


def calls_made_by(walk: Walk, call: Invocation) -> list[Invocation]:
    """A delegate's listeners on its own object or on that one's actor, or what a timer runs in the next frame."""
    this = walk.frame.itself
    if this is None or this.place or not walk.around.relevance.tracked:
        return []
    found: list[tuple[Value, str]] = []
    if call.name == "SetTimerForNextTick" and call.argument(0).identity == this.identity:
        found = [(this, each.term.removeprefix(ADDRESS_OF)) for each in call.arguments[1:2]]
    elif call.name == "Broadcast" and call.receiver and call.receiver.term == f"{this.identity}.{call.receiver.name}":
        for listener in walk.around.listeners.get(call.receiver.name, ()):
            if (target := _object_of(walk, this, listener)) and listener.method:
                found.append((target, listener.method))
            elif target and _has_effect(walk, re.findall(r"\w+", listener.code)):
                events.excuse(walk, this)
    arguments = call.arguments if call.name == "Broadcast" else []
    return [
        Invocation(call.node, name, "", target, False, (), [], arguments)
        for target, name in found
        if any(_has_effect(walk, each.words) for each in walk.project.find_definitions(target.type.name, name))
    ]


def _object_of(walk: Walk, sender: Value, listener: Listener) -> Value | None:
    project, scope = walk.project, listener.binder.scope
    if listener.is_own:
        return sender if scope in project.lineage(sender.type.name) else None
    is_its_actor = project.is_actor(scope) and not project.is_actor(sender.type.name)
    holds_it = any(each.type.name in project.lineage(sender.type.name) for each in project.fields(scope))
    return cast(walk, actor_of(walk, sender), Type(scope, pointer=True)) if is_its_actor and holds_it else None


def _has_effect(walk: Walk, words: Iterable[str]) -> bool:
    return not walk.around.relevance.effect_words.isdisjoint(words)
