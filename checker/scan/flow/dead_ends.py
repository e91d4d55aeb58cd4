"""The writes that no path of their own function reaches, and what stands in their way.

Such code is seldom dead. As a rule, something that the scan does not follow has changed what a condition tests: a call,
or a loop's earlier turn.
"""

from collections.abc import Set
from typing import NamedTuple

from checker.cpp.notes import Note
from checker.scan.flow.search import Search
from checker.scan.flow.slicing import Slice
from checker.scan.flow.steps import Branch, Change, Step, flatten, variables


class DeadEnds(NamedTuple):
    writes: frozenset[Note]
    # Those of the conditions on the way that always go one way.
    variables: tuple[str, ...]


def dead_ends_among(steps: list[Step], writes: Set[Change]) -> DeadEnds:
    sliced = Slice(steps, writes.__contains__)
    search = Search(sliced)
    search.ends()
    # One line may write to either of two arrays.
    dead = {each.origin for each in writes} - {each.origin for each in search.reached}
    one_way = search.one_way_conditions() if dead else set()
    blocking = (each for each in flatten(sliced.steps) if isinstance(each, Branch) and each.site in one_way)
    return DeadEnds(
        frozenset(dead), tuple(dict.fromkeys(name for each in blocking for name in variables(each.condition)))
    )
