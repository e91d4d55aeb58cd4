"""Runs a search for as long as it is needed, and decides each property from what it found."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from checker.analysis.faults import property_fault, setup_fault
from checker.analysis.replay import NO_DEADLOCK, NO_ERRORS, on_program, replay
from checker.budget import Stopped
from checker.engine import watches
from checker.engine.search import Search
from checker.engine.space import PropertyFails, StateSpace
from checker.ir import interpreter
from checker.ir.behaviour import Behaviour
from checker.ir.program import Program, Property
from checker.ir.types import Cells
from checker.result.verdicts import Stop, Verdict

STOP_REASONS: dict[Stop, str] = {
    "decided": "the search stopped early, once every other property was decided; --exhaustive makes it go on",
    "max_states": "the search reached its limit on states (--max-states)",
    "max_memory": "the search reached its limit on memory (--max-memory)",
    "timeout": "the run reached its limit on time (--timeout)",
    "interrupted": "the run was interrupted",
}
# After a timeout or Ctrl-C, a last look for fair loops may take this long.
_LAST_LOOK_SECONDS = 0.4
_GROWTH_BETWEEN_LOOKS = 4
# A loop that is found early may not be the nearest, so it ends no search that is smaller than this.
_STATES_WORTH_FINISHING = 1 << 20


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str | None = None
    evidence: Behaviour | None = None
    # For a `reachable` that is violated: the arguments for which it is.
    args: Cells = ()


@dataclass
class Decisions:
    space: StateSpace
    stopped: Stop | None = None
    by_name: dict[str, Decision] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    _has_had_last_look: bool = False

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        try:
            yield
        except Stopped as stop:
            self._stop(stop.reason)
        except KeyboardInterrupt:
            self._stop("interrupted")
        except MemoryError:
            self._stop("max_memory")

    def _stop(self, reason: Stop) -> None:
        if reason == "interrupted" or self.stopped in (None, "decided"):
            self.stopped = reason
        if reason in ("timeout", "interrupted") and not self._has_had_last_look:
            self._has_had_last_look = True
            self.space.budget.allow(_LAST_LOOK_SECONDS)

    def settle(self, name: str, work: Callable[[], Decision]) -> None:
        """Stores what work on a property's evidence gives. A stop loses only evidence that is very long."""
        self.by_name[name] = Decision("unknown", "the run stopped before its very long trace was rebuilt and replayed")
        with self.until_stopped(), self.space.budget.deferring_interrupts():
            self.by_name[name] = work()

    def replay_on(self, program: Program) -> None:
        """Moves all evidence to the unpruned program, and raises `InternalError` unless it replays there."""

        def replayed(name: str, decision: Decision, found: Behaviour) -> Decision:
            evidence = on_program(program, found)
            replay(program, name, evidence, self.space)
            return replace(decision, evidence=evidence)

        for name, decision in list(self.by_name.items()):
            if decision.evidence:
                self.settle(name, partial(replayed, name, decision, decision.evidence))


def decide(
    search: Search, *, deadlock: bool, exhaustive: bool, on_checkpoint: Callable[[StateSpace], None] | None = None
) -> Decisions:
    """The evidence is in the steps of the search's program, and has yet to be replayed."""
    try:
        return _Decider(search, deadlock, exhaustive).run(on_checkpoint)
    except PropertyFails as fault:
        raise property_fault(search.program, fault.state) from None


class _Decider:
    def __init__(self, search: Search, deadlock: bool, exhaustive: bool) -> None:
        self.search = search
        self.deadlock = deadlock
        self.exhaustive = exhaustive
        self.space = StateSpace(search)
        self.result = Decisions(self.space)
        self.safety = [subject for subject in search.program.properties if not subject.is_liveness]
        self.liveness = [subject for subject in search.program.properties if subject.is_liveness]
        self.live: dict[Property, Decision] = {}

    def run(self, on_checkpoint: Callable[[StateSpace], None] | None) -> Decisions:
        with self.result.until_stopped():
            self._search(on_checkpoint)
            if self.space.complete:
                self._decide_liveness()
        self._refuse_faults()
        if not self.space.complete and self.result.stopped != "decided":
            with self.result.until_stopped():
                self._look_for_loops()
        self.result.settle(NO_ERRORS, self._no_errors)
        for subject in self.safety:
            self.result.settle(subject.name, partial(self._safety, subject))
        for subject in self.liveness:
            self.result.by_name[subject.name] = self.live.get(subject, self._open())
        if self.deadlock:
            self.result.settle(NO_DEADLOCK, partial(self._absence, watches.DEADLOCK))
        return self.result

    def _search(self, on_checkpoint: Callable[[StateSpace], None] | None) -> None:
        next_look = 0
        for _ in self.search.checkpoints():
            self._refuse_faults()
            if self.space.count >= next_look:
                next_look = self.space.count * _GROWTH_BETWEEN_LOOKS
                self._look_for_loops()
            if not self.exhaustive and self._all_decided():
                self.result.stopped = "decided"
                return
            if on_checkpoint:
                on_checkpoint(self.space)

    def _refuse_faults(self) -> None:
        space = self.space
        if space.has_found(watches.SETUP_FAILS) or (space.complete and not space.count):
            raise setup_fault(space.program)
        if state := space.finding(watches.PROPERTY_FAILS):
            raise PropertyFails(state)

    def _watches(self, subject: Property) -> range:
        first = self.space.watches.first[subject]
        return range(first, first + (len(self.space.watches.rows[subject]) if subject.kind == "reachable" else 1))

    def _all_decided(self) -> bool:
        """Whether every property but `no_errors` is decided, and one is violated."""
        found = self.space.has_found
        if len(self.live) < len(self.liveness) or (self.deadlock and not found(watches.DEADLOCK)):
            return False
        if self.live and self.space.count < _STATES_WORTH_FINISHING:
            return False
        if not all(found(watch) for subject in self.safety for watch in self._watches(subject)):
            return False
        broken = any(subject.kind == "always" for subject in self.safety)
        return broken or bool(self.live) or self.deadlock or found(watches.STEP_FAILS)

    def _open(self) -> Decision:
        return Decision("unknown", STOP_REASONS[self.result.stopped or "interrupted"])

    def _path_to_finding(self, watch: int) -> Behaviour | None:
        state = self.space.finding(watch)
        return None if state is None else replace(self.space.path_to(state), shortest=not self.space.is_reduced)

    def _absence(self, watch: int) -> Decision:
        """For a property that holds when the watch finds nothing."""
        if path := self._path_to_finding(watch):
            return Decision("violated", evidence=path)
        return Decision("holds") if self.space.complete else self._open()

    def _no_errors(self) -> Decision:
        decision, program = self._absence(watches.STEP_FAILS), self.space.program
        if path := decision.evidence:
            for move in self.space.stuck_moves(path.states[-1]):
                if any(outcome.failure for outcome in interpreter.outcomes(program, path.states[-1], move)):
                    return replace(decision, evidence=replace(path, failing=move))
        return decision

    def _safety(self, subject: Property) -> Decision:
        space, rows = self.space, self.space.watches.rows[subject]
        if subject.kind == "always":
            decision = self._absence(self._watches(subject).start)
            if path := decision.evidence:
                for args in rows:
                    if not interpreter.judge(space.program, path.states[-1], subject, subject.condition, args).value:
                        return replace(decision, evidence=replace(path, args=args))
            return decision
        for args, watch in zip(rows, self._watches(subject), strict=True):
            if space.has_found(watch):
                continue
            if not space.complete:
                return self._open()
            if space.full_channels():
                return Decision("unknown", "no state within the channels' bounds has it, but one beyond may", args=args)
            return Decision("violated", "no reachable state has it", args=args)
        path = self._path_to_finding(self._watches(subject).start) if rows else None
        return Decision("holds", evidence=path and replace(path, args=rows[0]))

    def _look_for_loops(self) -> None:
        """Among the states that are fully expanded. Finding none there proves nothing."""
        for subject in self.liveness:
            if subject not in self.live:
                from checker.analysis.liveness import counterexample

                if evidence := counterexample(self.space, subject):
                    self.live[subject] = Decision("violated", evidence=evidence)

    def _decide_liveness(self) -> None:
        for subject in self.liveness:
            from checker.analysis import liveness

            if evidence := liveness.counterexample(self.space, subject):
                self.live[subject] = Decision("violated", evidence=evidence)
            else:
                doubt = liveness.doubt(self.space, subject)
                self.live[subject] = Decision("unknown" if doubt else "holds", doubt)
            self.result.warnings += liveness.vacuity_warnings(self.space, subject)
