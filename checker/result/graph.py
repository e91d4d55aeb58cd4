"""A state graph, or the state machine that a few fields go through."""

from __future__ import annotations

from dataclasses import dataclass

from checker.result.trace import Value


@dataclass(frozen=True)
class GraphNode:
    # By `machine.field`.
    values: dict[str, Value]
    initial: bool


@dataclass(frozen=True)
class GraphEdge:
    # Places in `StateGraph.nodes`.
    source: int
    target: int
    steps: list[str]


@dataclass(frozen=True)
class StateGraph:
    title: str
    nodes: list[GraphNode]
    edges: list[GraphEdge]
