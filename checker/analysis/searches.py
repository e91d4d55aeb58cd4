"""Which searches a run makes: pruned or not, and again in every order when a reduced one cannot be the last word."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from checker.analysis.decide import Decision, Decisions, decide
from checker.budget import Budget, Stopped
from checker.engine.compiled import Compiled
from checker.engine.search import Search
from checker.engine.space import StateSpace
from checker.ir.program import Program, Reduction
from checker.result.verdicts import Pruning
from checker.run import Options, Progress
from checker.source import BadInput

if TYPE_CHECKING:
    from checker.prune.pruner import Pruned

# How far an unreduced search goes in quest of the shortest evidence.
SHORTEST_WITHIN = 1 << 20
# How far one goes to meet the bugs near the start, which a long reduced search may put off until a limit stops it.
_NEAR_THE_START = 1 << 18
# A search that has stored this many words justifies a second, more thorough look for orderings to skip.
SECOND_LOOK_AT = 1 << 22
_THOROUGHNESS = 12


class _ChannelFilled(Exception):
    """The reduction took the channels to be unbounded, so a search that meets a capacity proves nothing."""


class _Settled(Exception):
    def __init__(self, decisions: Decisions) -> None:
        super().__init__()
        self.decisions = decisions


class _BetterPruning(Exception):
    def __init__(self, pruned: Pruned) -> None:
        super().__init__()
        self.pruned = pruned


@dataclass(frozen=True)
class Searches:
    program: Program
    budget: Budget
    options: Options
    deadlock: bool
    on_progress: Callable[[Progress], None] | None

    def decide(self) -> tuple[Decisions, Pruning | None]:
        if not self.options.prune:
            return self._search(self._compile(self.program, None), False, self.options.max_states), None
        try:
            return self._decide_pruned(self._prune(1))
        except _BetterPruning as better:
            pruned = better.pruned
        return self._decide_pruned(pruned)

    def _prune(self, thoroughness: int) -> Pruned:
        from checker.prune.pruner import prune

        with self.budget.interrupting():
            return prune(self.program, thoroughness)

    def _compile(self, program: Program, reduction: Reduction | None) -> Compiled:
        keep_edges = any(subject.is_liveness for subject in program.properties)
        return Compiled(program, self.budget, keep_edges=keep_edges, reduction=reduction)

    def _search(
        self,
        compiled: Compiled,
        reduced: bool,
        max_states: int | None,
        on_checkpoint: Callable[[StateSpace], None] | None = None,
    ) -> Decisions:
        search = Search(
            compiled,
            self.budget,
            reduced=reduced,
            workers=self.options.workers,
            max_states=max_states,
            on_progress=self.on_progress,
        )
        return decide(search, deadlock=self.deadlock, exhaustive=self.options.exhaustive, on_checkpoint=on_checkpoint)

    def _decide_pruned(self, pruned: Pruned) -> tuple[Decisions, Pruning]:
        compiled, limit = self._compile(pruned.program, pruned.reduction), self.options.max_states
        may_look_again = pruned.is_cursory

        def watch(space: StateSpace) -> None:
            nonlocal may_look_again
            if space.is_reduced and space.full_channels():
                raise _ChannelFilled
            if may_look_again and space.count * compiled.layout.words >= SECOND_LOOK_AT:
                may_look_again = False
                better = self._prune(_THOROUGHNESS)
                if _ample_sets(better) > _ample_sets(pruned):
                    queries = pruned.report.solver_queries + better.report.solver_queries
                    report = replace(better.report, solver_queries=queries)
                    raise _BetterPruning(replace(better, report=report, is_cursory=False))

        if pruned.reduction is None:
            return self._search(compiled, False, limit, watch), pruned.report
        try:
            decisions = self._decide_reduced(compiled, watch)
            because = "that finds the shortest evidence"
        except _ChannelFilled:
            decisions = None
            because = "a channel filled up, and the reduction holds only for channels that never do"
        # Outside the handler, whose traceback holds on to the first search's memory.
        decisions = decisions or self._search(compiled, False, limit)
        if decisions.space.is_reduced:
            return decisions, pruned.report
        return decisions, replace(pruned.report, independent_steps=[], all_orders_because=because)

    def _decide_reduced(self, compiled: Compiled, watch: Callable[[StateSpace], None]) -> Decisions:
        limit = self.options.max_states
        cap = min(limit or SHORTEST_WITHIN, SHORTEST_WITHIN)
        near: dict[str, Decision] | None = None

        def look_near_the_start(space: StateSpace) -> None:
            nonlocal near
            if near is None:
                full = self._search(compiled, False, min(cap, _NEAR_THE_START))
                near = _with_evidence(full)
                if full.stopped == "decided":
                    raise _Settled(full)
                if full.stopped in ("timeout", "interrupted"):
                    raise Stopped(full.stopped)
            watch(space)

        try:
            reduced = self._search(compiled, True, limit, look_near_the_start)
        except _Settled as settled:
            return settled.decisions
        except BadInput:
            # A property's own code failed. The state to blame is the one that a full search meets first.
            if (full := self._search(compiled, False, cap)).stopped in ("decided", "interrupted"):
                return full
            raise
        reduced.by_name |= near or {}
        if reduced.stopped in ("timeout", "interrupted"):
            return reduced
        if reduced.space.full_channels():
            raise _ChannelFilled
        if reduced.stopped is None and not _with_evidence(reduced):
            return reduced
        return self._with_shortest_evidence(reduced, compiled, cap)

    def _with_shortest_evidence(self, reduced: Decisions, compiled: Compiled, cap: int) -> Decisions:
        found = list(filter(reduced.space.has_found, range(compiled.watches.count)))

        def stop_when_all_is_found(space: StateSpace) -> None:
            if reduced.space.complete and all(map(space.has_found, found)):
                raise Stopped("max_states")

        try:
            full = self._search(compiled, False, cap, stop_when_all_is_found)
        except Stopped:
            return reduced
        if full.stopped == "decided" or (full.stopped is None and reduced.stopped):
            return full
        stopped = "interrupted" if full.stopped == "interrupted" else reduced.stopped
        return replace(reduced, by_name=reduced.by_name | _with_evidence(full), stopped=stopped)


def _with_evidence(decisions: Decisions) -> dict[str, Decision]:
    return {name: decision for name, decision in decisions.by_name.items() if decision.evidence}


def _ample_sets(pruned: Pruned) -> int:
    return len(pruned.reduction.ample_sets) if pruned.reduction else 0
