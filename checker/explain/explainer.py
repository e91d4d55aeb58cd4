"""Adds explanations to a run's results. A limit or Ctrl-C costs parts of an explanation, never a verdict."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from checker.analysis.decide import STOP_REASONS
from checker.analysis.replay import on_program, replay
from checker.analysis.results import failed_step, find_property, trace_of
from checker.budget import Stopped
from checker.engine.space import PropertyFails, StateSpace
from checker.explain.account import Account
from checker.explain.chances import Code
from checker.explain.edges import search_with_edges
from checker.ir.behaviour import Behaviour
from checker.ir.program import Program
from checker.result.explanation import Counterexample, Explanation
from checker.result.verdicts import PropertyResult, Stop
from checker.run import Options

# When the run's own search kept no edges or skipped orderings, we search again, up to this many states.
STATES_UNASKED = 1_000_000
STATES_FOR_MORE_COUNTEREXAMPLES = 4_000_000
# What a run that has been stopped may still spend on its stories.
GRACE_SECONDS = 0.25


class Explainer:
    def __init__(self, program: Program, space: StateSpace, options: Options, stopped: Stop | None) -> None:
        self._program = program
        self._code = Code(program, space)
        self._space = space
        self._options = options
        self._whole: StateSpace | None = None
        self.stopped: Stop | None = None if stopped == "decided" else stopped
        if stopped in ("timeout", "interrupted"):
            space.budget.allow(GRACE_SECONDS)

    def explained(self, name: str, found: PropertyResult, evidence: Behaviour) -> PropertyResult:
        """`found`, with its trace told as a story. The evidence is in the steps of the unpruned program."""
        omitted: list[str] = []
        told = None
        with self._leaving_out("The story", omitted):
            told = self._tell(name, evidence)
        if told is None:
            return found
        story, explanation = told
        others: list[Counterexample] = []
        if found.verdict == "violated":
            explanation = self._with_graph(name, story, explanation)
            if self._options.counterexamples > 1:
                with self._leaving_out("The search for more counterexamples", omitted):
                    others.extend(self._others(name, story, omitted))
        trace = trace_of(self._program, find_property(self._program, name), story)
        explanation = replace(explanation, omitted=[*explanation.omitted, *omitted])
        return replace(found, trace=trace, explanation=explanation, others=others)

    @contextmanager
    def _leaving_out(self, part: str, omitted: list[str]) -> Iterator[None]:
        stop: Stop
        try:
            yield
            return
        except Stopped as stopped:
            stop = stopped.reason
        except MemoryError:
            stop = "max_memory"
        except KeyboardInterrupt:
            stop = "interrupted"
            self._space.budget.allow(0)
        except PropertyFails:
            omitted.append(f"{part} is left out: the property's own code fails in a state that the run did not reach.")
            return
        stop = self.stopped = "interrupted" if self.stopped == "interrupted" else stop
        omitted.append(f"{part} is left out: {STOP_REASONS[stop]}.")

    def _tell(self, name: str, evidence: Behaviour) -> tuple[Behaviour, Explanation]:
        self._space.budget.check()
        with self._space.budget.interrupting():
            account = Account(self._code, name, evidence)
            return account.story, account.explanation()

    def _with_graph(self, name: str, story: Behaviour, explanation: Explanation) -> Explanation:
        omitted: list[str] = []
        if story.loop_start is not None:
            with self._leaving_out("The point of no return", omitted):
                space = self._graph() if self._space.complete else self._space
                if space.complete:
                    from checker.explain.recovery import point_of_no_return

                    subject = find_property(space.program, name)
                    assert subject
                    explanation = replace(explanation, point_of_no_return=point_of_no_return(space, subject, story))
                else:
                    omitted.append(f"The point of no return is left out: {self._partial()}.")
        if any(move.step.kind == "lose" for move in filter(None, (*story.moves, story.failing))):
            with self._leaving_out("Whether it needs a lost message", omitted):
                explanation = replace(explanation, needs_loss=self._needs_loss(name, story, omitted))
        elif any(step.kind == "lose" for step in self._program.steps):
            explanation = replace(explanation, needs_loss=False)
        return replace(explanation, omitted=omitted)

    def _needs_loss(self, name: str, story: Behaviour, omitted: list[str]) -> bool | None:
        from checker.explain.causes import Causes, Undecided

        space = self._graph()
        losses = {move for move in space.graph().moves if move.step.kind == "lose"}
        try:
            lossless = Causes(space, name, story).without(losses)
        except Undecided:
            omitted.append("Whether it needs a lost message is left out: there are too many cases to try.")
            return None
        if lossless:
            self._replayed(name, lossless)
        elif not space.complete:
            omitted.append(f"Whether it needs a lost message is left out: {self._partial()}.")
            return None
        return lossless is None

    def _others(self, name: str, first: Behaviour, omitted: list[str]) -> Iterator[Counterexample]:
        from checker.explain.causes import Causes, cause

        space, wanted = self._graph(), self._options.counterexamples - 1
        for evidence in Causes(space, name, first).others(wanted):
            story, explanation = self._tell(name, self._replayed(name, evidence))
            wanted -= 1
            yield Counterexample(
                trace_of(self._program, find_property(self._program, name), story),
                self._with_graph(name, story, explanation),
                needs=list(map(str, sorted(cause(story) - cause(first)))),
                avoids=list(map(str, sorted(cause(first) - cause(story)))),
                error=failed_step(self._program, story),
            )
        if wanted:
            among = "" if space.complete else " among the states that were searched"
            asked = self._options.counterexamples
            omitted.append(f"Of {asked} different causes asked for, the checker found {asked - wanted}{among}.")

    def _replayed(self, name: str, evidence: Behaviour) -> Behaviour:
        evidence = on_program(self._program, evidence)
        with self._space.budget.interrupting():
            replay(self._program, name, evidence, self._space)
        return evidence

    def _partial(self) -> str:
        if self._space.complete:
            return "it takes every state of every ordering, and those are too many to keep unasked"
        return "the search was not complete"

    def _graph(self) -> StateSpace:
        """A space with edges and every ordering, which may not be complete."""
        own, options = self._space, self._options
        own.budget.check()
        wants_more = options.counterexamples > 1
        if own.has_edges and not own.is_reduced and (own.complete or self.stopped or not wants_more):
            return own
        if self._whole is None:
            limit = STATES_FOR_MORE_COUNTEREXAMPLES if wants_more else STATES_UNASKED
            self._whole = search_with_edges(own.program, own.budget, min(limit, options.max_states or limit))
        return self._whole
