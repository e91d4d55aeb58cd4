"""The names that a model imports.

The checker parses a model and never runs it. These declarations are for editors and `mypy`: under CPython they do
nothing, beyond letting a model be imported.
"""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Literal, TypeVar, overload

__all__ = [
    "Channel",
    "Machine",
    "action",
    "always",
    "always_eventually",
    "choose",
    "eventually",
    "eventually_always",
    "leads_to",
    "message",
    "param",
    "reachable",
    "remedy",
    "require",
    "setup",
]

_Option = TypeVar("_Option")
_Member = TypeVar("_Member", bound=Enum)
_Step = TypeVar("_Step", bound=Callable[..., None])
_Property = TypeVar("_Property", bound=Callable[..., bool])


class Machine:
    """One party to a protocol. Its annotated fields and its channels are its part of the state."""

    index: int
    """The machine's position, when it is one of a list."""


class Channel:
    """A machine's inbox: a queue, or a multiset when `ordered` is false.

    A step that ends with more than `capacity` messages in it is cut, and the run is reported as bounded.
    """

    def __init__(self, capacity: int, ordered: bool = True) -> None:
        self._capacity = capacity
        self._ordered = ordered

    def __len__(self) -> int:
        """How many messages are waiting."""
        return 0


@overload
def param(default: bool, domain: Iterable[bool] = ...) -> bool: ...
@overload
def param(default: _Member, domain: Iterable[_Member] = ...) -> _Member: ...
@overload
def param(default: int, domain: Iterable[int] = ...) -> int: ...
def param(default: object, domain: Iterable[object] = ()) -> object:
    """A constant that a spec may set, to a value in `domain` when one is given."""
    return default


def require(condition: object) -> None:
    """Abandon the step, with all its effects, unless `condition` is true."""


def choose(options: Iterable[_Option]) -> _Option:
    """Continue once for each option. With none, abandon the step."""
    return next(iter(options))


def setup(function: _Step) -> _Step:
    """Run this function once, on the fields' defaults. Each of its outcomes is an initial state."""
    return function


@overload
def action(method: _Step, /) -> _Step: ...
@overload
def action(*, fair: Literal["weak", "strong"] | None = None) -> Callable[[_Step], _Step]: ...
def action(
    method: _Step | None = None, /, *, fair: Literal["weak", "strong"] | None = None
) -> _Step | Callable[[_Step], _Step]:
    """Make a method an atomic step, one for each combination of its arguments' values.

    A `"weak"` step that stays enabled is taken. A `"strong"` one that is enabled again and again is taken.
    A step with no `fair` need never happen.
    """
    return _unchanged if method is None else method


def message(
    channel: Channel, lossy: bool = False, on_loss: Callable[..., None] | None = None
) -> Callable[[_Step], _Step]:
    """Make a method a message: a call puts it in `channel`, and a later step takes it out and runs the body.

    A lossy message may be lost instead. That runs `on_loss`, a method with the same arguments.
    """
    return _unchanged


def remedy(method: _Step) -> _Step:
    """Mark a method with no arguments as one that `checker review --suggest` may insert."""
    return method


def always(condition: _Property) -> _Property:
    """The condition is true in every reachable state."""
    return condition


def reachable(condition: _Property) -> _Property:
    """The condition is true in some reachable state."""
    return condition


def eventually(condition: _Property) -> _Property:
    """On every fair behaviour, the condition is true at some point."""
    return condition


def always_eventually(condition: _Property) -> _Property:
    """On every fair behaviour, the condition is true again and again."""
    return condition


def eventually_always(condition: _Property) -> _Property:
    """On every fair behaviour, the condition is true from some point on."""
    return condition


def leads_to(premise: Callable[..., bool]) -> Callable[[_Property], _Property]:
    """On every fair behaviour, the condition is true at or after every state in which `premise` is true."""
    return lambda condition: condition


def _unchanged(method: _Step) -> _Step:
    return method
