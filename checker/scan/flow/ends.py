"""How the paths of a search end, and which of those ends count."""

from collections.abc import Callable

from checker.scan.flow.orders import Order
from checker.scan.flow.search import Search, State, Way
from checker.scan.flow.slicing import Slice
from checker.scan.flow.steps import Change, Event, Mark, Step

End = tuple[State, Way]


def ends_for(steps: list[Step], holder: str, name: str) -> list[End]:
    """How the paths end, with a property's marks and no write followed."""

    def concerns(event: Event) -> bool:
        if isinstance(event, Change):
            return (event.holder.identity, event.property.name) == (holder, name)
        return isinstance(event, Mark) and (event.holder, event.property) == (holder, name)

    return list(Search(Slice(steps, concerns)).ends().items())


def likeliest(ends: list[End]) -> list[End]:
    """Only the paths count that take the fewest unlikely turns, such as a failed null check."""
    fewest = min((way.unlikely for _, way in ends), default=0)
    return sorted((end for end in ends if end[1].unlikely == fewest), key=lambda end: end[1].length)


def without_waiting(ends: list[End], served: Callable[[Order], bool]) -> list[End]:
    """A path that lacks a mark or a wake only because it is not yet time is made up for by a later one."""
    due = {state.clock for state, _ in ends if state.clock is not None and served(state.order)}
    return [
        (state, way)
        for state, way in ends
        if served(state.order) or state.clock is None or (not state.clock) not in due
    ]
