"""What a summary depends on and what it holds, and how values cross a call in either direction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.cpp.declarations import Function
from checker.cpp.notes import Note
from checker.cpp.syntax import Type
from checker.scan.flow.paths import Path
from checker.scan.flow.renaming import Rename, renamed_holder
from checker.scan.flow.steps import EITHER_ITEM, NEW_ITEM, OWNER, THIS, Call, Change, Formula, Not, Phase, Test
from checker.scan.walk.values import Place, Value, is_symbol


class Shape(NamedTuple):
    """A function, and as much of a call as can change its steps. All calls with one shape share one summary."""

    function: Function
    phase: Phase
    this: Value | None
    arguments: tuple[Value, ...]
    within: tuple[Value, str] | None
    added_to: frozenset[tuple[str, str]]


@dataclass
class Reach:
    """What a function and its callees get to."""

    called: set[Function] = field(default_factory=set)
    # Those that they may run in a way that is not followed, as through a pointer of unknown class.
    unfollowed: set[Function] = field(default_factory=set)
    has_written: bool = False

    def include(self, callee: "Reach") -> None:
        self.called |= callee.called
        self.unfollowed |= callee.unfollowed
        self.has_written |= callee.has_written


class Summary(NamedTuple):
    call: Call
    result: Value
    # What it leaves in its reference parameters, by position, where that leads to a replicated property.
    outputs: dict[int, Value]
    # Whether it changes, marks or hands back a part of a property that it is lent.
    uses_loan: bool
    calls_back: bool
    added_to: set[tuple[str, str]]
    reach: Reach
    # The name of each function that it calls or binds, and whether it does so in code that the server runs.
    uses: dict[str, bool]
    # The orders around the writes that lack a wake or a mark so far, and around those that it is the first to settle.
    open_paths: list[Path]
    settled_paths: list[Path]
    # Open writes far down its calls that it has no bearing on. Their paths are sought only if it is an entry.
    far_writes: list[Change]
    # The open writes that its callers are to judge again.
    passed_on: set[Note]

    def only_for(self, wanted: Callable[[Change], bool]) -> "Summary":
        """Without its other open writes."""
        near = [each for each in self.open_paths if wanted(each.change)]
        return self._replace(open_paths=near, far_writes=list(filter(wanted, self.far_writes)))


class Placeholders:
    """Puts `this`, `$1` and so on for a caller's terms, and drops what the callee cannot depend on."""

    def __init__(self) -> None:
        self.given: dict[str, str] = {}
        # A place that the caller has on some paths only is the callee's under a flag, which the caller must set.
        self.flags: dict[str, Formula] = {}
        self._placeholders: dict[str, str] = {}

    def receiver(self, value: Value) -> Value:
        self._placeholders[value.identity] = THIS
        self.given[THIS] = value.identity
        kind = Type(value.type.name, value.type.arguments, pointer=True)
        return self._linked(Value(THIS, kind, truth=True, address=value.place is not None), value)

    def argument(self, kind: Type, value: Value) -> Value:
        if is_symbol(value):
            return Value(value.term, constant=True)
        if value.constant:
            value = Value(value.term, kind)
        known = value.type._replace(reference=kind.reference, const=kind.const)
        if kind.name.startswith("F") and not kind.pointer:
            known = known._replace(pointer=False)
        if known.pointer or value.address:
            term = self._new(value.term)
            return self._linked(Value(term, known, points_to=self._term(value.identity), address=value.address), value)
        if kind.reference and kind.name.startswith("F") and not value.place:
            return Value(self._term(value.identity), kind, mutable=not kind.const)
        if kind.reference or value.place or value.pointees:
            bare = Value(self._term(value.term), known, points_to=self._term(value.points_to), mutable=not kind.const)
            return self._linked(bare, value)
        return Value(self._new(value.term), kind)

    def within(self, value: Value) -> Value:
        return self._linked(Value(self._term(value.identity), Type(value.type.name, pointer=True)), value)

    def known(self, pairs: Sequence[tuple[str, str]]) -> frozenset[tuple[str, str]]:
        return frozenset((self._placeholders[term], name) for term, name in pairs if term in self._placeholders)

    def _linked(self, bare: Value, value: Value) -> Value:
        owner, assumed = value.owner, bare.identity + OWNER
        if (
            owner
            and owner.type.name == "AActor"
            and owner.identity not in self._placeholders
            and assumed not in self.given
        ):
            # The callee's own name for an owner of which nothing is known will do.
            self._placeholders[owner.identity], self.given[assumed], owner = assumed, owner.identity, None
        owner = owner and Value(self._term(owner.identity), Type(owner.type.name, pointer=True))
        return bare._replace(
            owner=owner,
            fresh=value.fresh,
            place=self._lent(value.place),
            pointees=self._lent(value.pointees),
            reads=frozenset((bare.term,) if value.place else ()),
        )

    def _lent(self, place: Place | None) -> Place | None:
        place = _renamed_place(place, self._term, self._flag)
        return place and place._replace(roots=tuple(each._replace(lent=True) for each in place.roots))

    def _flag(self, formula: Formula) -> Formula:
        if isinstance(formula, bool):
            return formula
        flag = self._new("")
        self.flags[flag] = formula
        return Not(Test(flag))

    def _term(self, term: str) -> str:
        if term in ("", NEW_ITEM, EITHER_ITEM):
            return term
        if term.endswith(OWNER) and term not in self._placeholders:
            return self._term(term.removesuffix(OWNER)) + OWNER
        if term not in self._placeholders:
            self._placeholders[term] = self._new(term)
        return self._placeholders[term]

    def _new(self, term: str) -> str:
        placeholder = f"${len(self.given)}"
        self.given[placeholder] = term
        return placeholder


def renamed_value(value: Value, term: Rename, formula: Callable[[Formula], Formula]) -> Value:
    """A callee's value in the caller's names."""
    return value._replace(
        term=term(value.term),
        truth=None if value.truth is None else formula(value.truth),
        fresh_if=formula(value.fresh_if),
        points_to=term(value.points_to),
        owner=value.owner and renamed_value(value.owner, term, formula),
        place=_renamed_place(value.place, term, formula),
        pointees=_renamed_place(value.pointees, term, formula),
        reads=frozenset(map(term, value.reads)),
        closure=None,
    )


def _renamed_place(place: Place | None, term: Rename, formula: Callable[[Formula], Formula]) -> Place | None:
    if place is None:
        return None
    roots = (each._replace(holder=renamed_holder(each.holder, term), when=formula(each.when)) for each in place.roots)
    return Place(tuple(roots), place.part, term(place.item))
