"""What the scan keeps of a function: events, calls, and the control flow around them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from checker.cpp.notes import Note
from checker.scan.properties import Property

# False, zero and null are one value.
ZERO = "0"
TRUE = "true"
THIS = "this"
OWNER = ".owner"
NEW_ITEM = "new"
# That of a pointer which leads to one item on some paths, and to another on others.
EITHER_ITEM = "?"


class Op(StrEnum):
    WRITE = auto()
    ADD = auto()
    EDIT = auto()
    REMOVE = auto()
    MARK_PROPERTY = auto()
    MARK_ITEM = auto()
    MARK_ARRAY = auto()
    FLUSH = auto()
    FORCE = auto()
    SET_AWAKE = auto()
    SET_DORMANT = auto()


CHANGES = frozenset((Op.WRITE, Op.ADD, Op.EDIT, Op.REMOVE))
MARKS = frozenset((Op.MARK_PROPERTY, Op.MARK_ITEM, Op.MARK_ARRAY))
WAKES = frozenset((Op.FLUSH, Op.FORCE, Op.SET_AWAKE, Op.SET_DORMANT))


class Phase(Enum):
    """When code runs. Only in play can a write be a finding."""

    PLAY = auto()
    CONSTRUCTION = auto()
    SPAWNING = auto()
    # On a client, in the editor, or as the object dies.
    ELSEWHERE = auto()


class Manner(Enum):
    """A way of writing that may need no mark."""

    # A whole FastArray is assigned to, and so gets the other's key.
    REPLACES_ARRAY = auto()
    CLAMPS = auto()
    SETS_CONSTANT = auto()
    # Its struct is not among the files, and is not the engine's.
    BY_UNSEEN_METHOD = auto()
    # An item is edited after its array has got new ones.
    AFTER_GROWTH = auto()


class Test(NamedTuple):
    """Whether a variable has a value."""

    variable: str
    value: str = ZERO
    # The outcome to assume when nothing says otherwise, as that a pointer is not null.
    likely: bool | None = None
    # It asks whether enough time has passed.
    clock: bool = False


class Not(NamedTuple):
    operand: Formula


class Join(NamedTuple):
    """`||` when `decisive` is true, else `&&`."""

    decisive: bool
    left: Formula
    right: Formula


Formula = bool | Test | Not | Join


def negate(formula: Formula) -> Formula:
    if isinstance(formula, bool):
        return not formula
    return formula.operand if isinstance(formula, Not) else Not(formula)


def join(decisive: bool, left: Formula, right: Formula) -> Formula:
    if left is decisive or right is decisive:
        return decisive
    return right if isinstance(left, bool) else left if isinstance(right, bool) else Join(decisive, left, right)


def any_of(tests: list[Test]) -> Formula:
    half = len(tests) // 2
    return join(True, any_of(tests[:half]), any_of(tests[half:])) if half else tests[0]


def variables(formula: Formula) -> list[str]:
    if isinstance(formula, bool):
        return []
    if isinstance(formula, Test):
        return [formula.variable]
    return (
        variables(formula.operand) if isinstance(formula, Not) else variables(formula.left) + variables(formula.right)
    )


class Holder(NamedTuple):
    """An object with replicated properties, and the actor that replicates it."""

    identity: str
    type: str
    actor: str
    actor_type: str
    is_component: bool = False

    @property
    def actor_known(self) -> bool:
        """If not, the actor may go by another name, so any wake may be its own."""
        return self.identity == self.actor or (
            self.is_component and (self.actor.startswith(THIS) or not self.actor.endswith(OWNER))
        )


@dataclass(frozen=True, eq=False)
class Change:
    op: Op
    holder: Holder
    property: Property
    # A FastArray's item, or an index into a static array.
    item: str
    # Holds when the write stores the value that is already there.
    redundant: Formula
    # The write itself, and where it is reported: a FastArray's own method is reported at its call.
    origin: Note
    site: Note
    # The function that picks the item. An item's own setter does not.
    picked_in: str
    manner: Manner | None
    calls: tuple[Note, ...] = ()
    # So far it lies in a struct's methods and free functions alone, so it may yet be reported at a call.
    movable: bool = False
    # A callee has judged it, and no caller can change the verdict.
    settled: bool = False

    def functions(self) -> list[str]:
        """The titles of those that lead to it, and last that of its own."""
        return [each.function for each in (*self.calls, self.site)]


@dataclass(frozen=True, eq=False)
class Mark:
    op: Op
    # Each is empty when the code names it in a way that the scan cannot read. If only an array's type is known, that
    # stands for the property.
    holder: str
    property: str
    item: str
    site: Note


@dataclass(frozen=True, eq=False)
class Wake:
    op: Op
    actor: str
    # The class whose dormancy this speaks of, if any.
    about: str
    phase: Phase
    site: Note
    initial: bool = False
    # Assigning NetDormancy sets the policy, and wakes nothing.
    assigned: bool = False
    # A flush right beside a ForceNetUpdate, as is often written for actors that never sleep.
    habitual: bool = False
    # Empty for an actor that has just spawned.
    actor_type: str = ""


@dataclass(frozen=True, eq=False)
class Excuse:
    """Nothing on this path is a finding for this object: it dies, or the code leaves a wake for later."""

    identity: str


@dataclass(frozen=True, eq=False)
class Doubt:
    """Code that may wake or mark, and that the scan cannot follow."""

    site: Note
    # The object whose method it is in, if any.
    identity: str


Event = Change | Mark | Wake | Excuse | Doubt


@dataclass(frozen=True, eq=False)
class Assign:
    variable: str
    # A constant's name, a truth, or None for a value that is not known.
    value: str | Formula | None
    # The code does tell the value, but the scan has saved itself the trouble.
    lost: bool = False
    # It had that value already.
    learnt: bool = False


@dataclass(frozen=True, eq=False)
class Branch:
    condition: Formula
    then: list[Step]
    otherwise: list[Step]
    site: Note | None = None


@dataclass(frozen=True, eq=False)
class Block:
    """A function, a loop or a switch: something that an `Exit` can leave."""

    label: str
    body: list[Step]


@dataclass(frozen=True, eq=False)
class Exit:
    label: str
    site: Note | None = None


@dataclass(frozen=True, eq=False)
class Later:
    """A lambda that runs some time after the code around it."""

    body: list[Step]
    site: Note


@dataclass(frozen=True, eq=False)
class Call:
    """A callee's summary, in the caller's names. Its steps are looked at only if its events or results matter."""

    events: tuple[Event, ...]
    stores: frozenset[str]
    # The number of its own steps, and that number with those of the callees that have events.
    size: int
    weight: int
    steps: Callable[[], list[Step]]
    # The same with no conditions: a choice among the orders around its open writes.
    outline: Callable[[], list[Step]]


Step = Event | Assign | Branch | Block | Exit | Later | Call


def flatten(steps: list[Step]) -> list[Step]:
    """The steps and all that they hold, in the order of the source. Calls stay closed."""
    found, pending = [], steps[::-1]
    while pending:
        step = pending.pop()
        found.append(step)
        if isinstance(step, Branch):
            pending += step.otherwise[::-1] + step.then[::-1]
        elif isinstance(step, Block | Later):
            pending += step.body[::-1]
    return found


def events_of(steps: list[Step]) -> list[Event]:
    found: list[Event] = []
    for step in flatten(steps):
        if isinstance(step, Call):
            found += step.events
        elif isinstance(step, Event):
            found.append(step)
    return found


def members_tested_by(steps: Iterable[Step]) -> set[str]:
    """Those of the function's own object."""
    tested = (name for each in steps if isinstance(each, Branch) for name in variables(each.condition))
    return {member for owner, _, member in (name.rpartition(".") for name in tested) if owner == THIS}
