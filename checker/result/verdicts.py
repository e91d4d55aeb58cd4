"""Verdicts, by property, by run and for a whole command."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from checker.result.explanation import Counterexample, Explanation
from checker.result.trace import FailedStep, Trace, Value

Verdict: TypeAlias = Literal["holds", "violated", "unknown"]
Stop: TypeAlias = Literal["decided", "max_states", "max_memory", "timeout", "interrupted"]


@dataclass(frozen=True)
class PropertyResult:
    verdict: Verdict
    # The decorator's name, `no_errors` or `no_deadlock`.
    kind: str
    description: str = ""
    # Why the verdict is unknown, or why a violation has no trace.
    reason: str | None = None
    args: list[Value] | None = None
    trace: Trace | None = None
    error: FailedStep | None = None
    explanation: Explanation | None = None
    # What `--counterexamples` found beside `trace`.
    others: list[Counterexample] = field(default_factory=list)


@dataclass(frozen=True)
class Pruning:
    solver_queries: int = 0
    dead_steps: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class RunResult:
    spec: str
    fixes: list[str]
    params: dict[str, Value]
    states: int
    complete: bool
    bounded: bool
    seconds: float
    warnings: list[str]
    properties: dict[str, PropertyResult]
    description: str = ""
    # The keys of `params` that `matrix` or `--set` chose.
    varied: list[str] = field(default_factory=list)
    depth: int = 0
    # Why the search is not complete.
    stopped: Stop | None = None
    # The channels that made the run bounded.
    full_channels: list[str] = field(default_factory=list)
    fired_steps: list[str] = field(default_factory=list)
    # A bundled model's steps that never fire, which are normal and no warning.
    unused_steps: list[str] = field(default_factory=list)
    pruning: Pruning | None = None
    # The lines of each file that an explanation's places name.
    sources: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    runs: list[RunResult]

    @property
    def exit_status(self) -> int:
        if any(run.stopped == "interrupted" for run in self.runs):
            return 130
        verdicts = {found.verdict for run in self.runs for found in run.properties.values()}
        if "violated" in verdicts:
            return 1
        return 3 if "unknown" in verdicts else 0
