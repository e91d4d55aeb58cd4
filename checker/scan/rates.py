"""A tick or a looping timer that marks or flushes at a set rate does so for every write of its object."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from checker.cpp.declarations import Function
from checker.cpp.roles import is_periodic, runs_each_frame, specifiers_of
from checker.cpp.usage import Usage
from checker.scan.flow import orders
from checker.scan.flow.paths import Path
from checker.scan.flow.repeats import flushes_sooner_or_later, marks_sooner_or_later, may_flush_soon, may_mark_soon
from checker.scan.flow.steps import OWNER, THIS, Assign, Later, Op, Step, Wake, flatten, members_tested_by
from checker.scan.summaries import Summaries
from checker.scan.walk.engine import REQUEST_FLAG, WAKE_CALLS
from checker.scan.walk.relevance import Relevance, is_tested_in


class Prospects(NamedTuple):
    """What repeated code may yet do for a write, though the C++ does not show that it will."""

    # Such an actor may never get as far as closing its channel.
    is_woken_by_tick: bool
    may_be_woken: bool
    may_be_marked: bool


class Rates:
    def __init__(self, usage: Usage, relevance: Relevance, summaries: Summaries) -> None:
        self._usage = usage
        self._project = usage.project
        self._waking = relevance.waking
        self._summaries = summaries
        self._marks = cache(self._is_marked)
        self._may_mark = cache(self._may_be_marked)
        self._flushes = cache(self._is_flushed)

    def completed(self, entry: Function, path: Path) -> Path:
        """The path with the mark and the flush that come later in any case."""
        holder, written, order = path.change.holder, path.change.property, path.order
        if written.push and not written.fast_array and not orders.is_marked(order):
            # What a client sends comes whatever the server's own tick is doing.
            surely = "server" in specifiers_of(self._project, entry)
            order = orders.with_mark(order) if self._marks(holder.type, written.name, surely) else order
        kinds = (holder.type, holder.actor_type)
        if not orders.wakes_of(order) and any(self._flushes(each, flushes_sooner_or_later) for each in kinds):
            order = (*order, Op.FLUSH)
        return path._replace(order=order)

    def prospects(self, entry: Function, path: Path) -> Prospects:
        change, is_elsewhere = path.change, not is_periodic(self._usage, entry)
        kinds = (change.holder.type, change.holder.actor_type)
        lacks_wake = not orders.wakes_of(path.order)
        lacks_mark = change.property.needs_mark and not orders.has_its_mark(path.order)
        return Prospects(
            any(self._flushes(each, flushes_sooner_or_later, only_ticks=True) for each in kinds),
            lacks_wake and is_elsewhere and any(map(self._may_be_flushed, kinds)),
            lacks_mark and self._may_mark(change.holder.type, change.property.name, change.op, is_elsewhere),
        )

    def _is_marked(self, kind: str, name: str, surely: bool) -> bool:
        return any(marks_sooner_or_later(each, name, surely) for each in self._repeated_code(kind))

    def _may_be_marked(self, kind: str, name: str, op: Op, with_own_write: bool) -> bool:
        return any(may_mark_soon(_unasked(each), name, op, with_own_write) for each in self._repeated_code(kind))

    def _is_flushed(self, kind: str, flushes: Callable[[list[Step], str], bool], *, only_ticks: bool = False) -> bool:
        actor = THIS if self._project.is_actor(kind) else THIS + OWNER
        scopes = self._project.classes.keys() & self._project.lineage(kind)
        timers = {(scope, wake) for scope in scopes for wake in WAKE_CALLS}
        is_timed = not only_ticks and not timers.isdisjoint(self._usage.repeated)
        return is_timed or any(flushes(each, actor) for each in self._repeated_code(kind, only_ticks))

    @cached_property
    def _managed(self) -> set[str]:
        """The classes of the actors that another's tick or timer wakes, and not for a write of its own."""
        found = set()
        near = self._usage.with_callers(self._usage.users_of(WAKE_CALLS), levels=2)
        for function in self._usage.in_order(each for each in near if is_periodic(self._usage, each)):
            requests = filter(REQUEST_FLAG.search, function.words - WAKE_CALLS.keys())
            is_asked = any(is_tested_in(function, each, "for") for each in requests)
            if not is_asked and (made := self._summaries.from_outside(function)):
                wakes = (each for each in made.call.events if isinstance(each, Wake) and not each.about)
                found |= {each.actor_type for each in wakes if _may_flush_unasked(made.call.steps(), each.actor)}
        return {each for each in found if self._project.is_actor(each) and each in self._project.classes}

    def _may_be_flushed(self, kind: str) -> bool:
        return self._flushes(kind, _may_flush_unasked) or not self._managed.isdisjoint(self._project.lineage(kind))

    def _repeated_code(self, kind: str, only_ticks: bool = False) -> list[list[Step]]:
        found = []
        for method in self._project.methods_of(self._project.lineage(kind)):
            if only_ticks and not runs_each_frame(method):
                continue
            repeats = method in self._waking and is_periodic(self._usage, method)
            if (repeats or method in self._usage.repeating_lambdas) and (made := self._summaries.from_outside(method)):
                steps = made.call.steps()
                found += [steps] if repeats else [each.body for each in flatten(steps) if isinstance(each, Later)]
        return found


def _may_flush_unasked(steps: list[Step], actor: str) -> bool:
    return may_flush_soon(_unasked(steps), actor)


def _unasked(steps: list[Step]) -> list[Step]:
    """What waits for a member such as `bDirty` serves only the writes that set it."""
    flags = filter(REQUEST_FLAG.search, sorted(members_tested_by(flatten(steps))))
    return [*(Assign(f"{THIS}.{each}", False) for each in flags), *steps]
