"""The combinations of a spec's `matrix` that its `where` allows."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeAlias

from checker.ir.types import EnumType
from checker.prune.effort import Effort, GaveUp
from checker.prune.solver import Solver
from checker.prune.terms import Term, Terms, Value, support
from checker.prune.where import BOOL, INT, Scalar, Where
from checker.source import BadInput, Position, Word

MAX_RUNS = 10_000
# Trying this many combinations one by one is quicker than loading z3.
_FEW = 512
_EFFORT = 8_000_000

Choice: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Axis:
    """A parameter and the values that it takes. One that the matrix does not vary has a single value."""

    name: str
    # An enum's member is its declared name.
    values: tuple[bool | int | str, ...]
    enum: EnumType | None = None


def configurations(axes: Sequence[Axis], where: Word | None, position: Position | None = None) -> list[Choice]:
    """A place in each axis's values, for each combination that is allowed. The first axis varies slowest."""
    if where is None or not all(axis.values for axis in axes):
        found = _at_most_the_limit(itertools.product(*(range(len(axis.values)) for axis in axes)), position)
    else:
        position = where.position or position
        try:
            found = _at_most_the_limit(_allowed(axes, where), position)
        except (GaveUp, RecursionError, MemoryError):
            raise BadInput("`where` is too hard to solve", position, "simplify it, or shrink the matrix") from None
    if not found:
        raise BadInput(f"{'`where`' if where else 'the matrix'} allows no combination of the parameters", position)
    return sorted(found)


def _at_most_the_limit(choices: Iterable[Choice], position: Position | None) -> list[Choice]:
    found = list(itertools.islice(choices, MAX_RUNS + 1))
    if len(found) > MAX_RUNS:
        hint = "list fewer values, or narrow them with `where`"
        raise BadInput(f"the matrix makes more than {MAX_RUNS:,} runs", position, hint)
    return found


def _allowed(axes: Sequence[Axis], text: Word) -> Iterator[Choice]:
    effort = Effort(_EFFORT)
    terms = Terms(effort)
    enums = list(dict.fromkeys(axis.enum for axis in axes if axis.enum))
    places = [terms.symbol(0, len(axis.values) - 1) for axis in axes]
    parameters = {axis.name: _scalar(terms, axis, place, enums) for axis, place in zip(axes, places, strict=True)}
    where = Where(terms, text, parameters, enums)
    with closing(Solver(effort)) as solver:
        for condition, error in where.failures:
            for chosen in _solutions(terms, solver, condition):
                values = (
                    f"{axis.name}={axis.values[chosen[place]]}"
                    for axis, place in zip(axes, places, strict=True)
                    if isinstance(place, Term) and place in chosen
                )
                raise BadInput(f"{error.message} when {', '.join(values)}".removesuffix(" when "), error.position)
        for chosen in _solutions(terms, solver, where.allows):
            yield from itertools.product(
                *(
                    (chosen[place],) if isinstance(place, Term) and place in chosen else range(len(axis.values))
                    for axis, place in zip(axes, places, strict=True)
                )
            )


def _solutions(terms: Terms, solver: Solver, condition: Value) -> Iterator[dict[Term, int]]:
    """Each way to satisfy the condition, over just the symbols that it reads."""
    symbols = list(terms.symbols_in(support(condition)))
    if math.prod(symbol.high + 1 for symbol in symbols) > _FEW:
        for found in solver.solutions([condition], symbols):
            yield dict(zip(symbols, found, strict=True))
        return
    for tried in itertools.product(*(range(symbol.high + 1) for symbol in symbols)):
        chosen = dict(zip(symbols, tried, strict=True))
        if terms.substitution(chosen)(condition) == 1:
            yield chosen


def _scalar(terms: Terms, axis: Axis, place: Value, enums: Sequence[EnumType]) -> Scalar:
    if axis.enum:
        numbers = [axis.enum.members.index(str(value)) for value in axis.values]
        return Scalar(INT + 1 + enums.index(axis.enum), _item(terms, numbers, place, 0))
    kind = BOOL if isinstance(axis.values[0], bool) else INT
    return Scalar(kind, _item(terms, [int(value) for value in axis.values], place, 0))


def _item(terms: Terms, numbers: Sequence[int], place: Value, first: int) -> Value:
    """`numbers[place - first]`."""
    if len(numbers) == 1:
        return numbers[0]
    if all(after == before + 1 for before, after in itertools.pairwise(numbers)):
        return terms.apply("+", terms.clamp(place, first, first + len(numbers) - 1), numbers[0] - first)
    half = len(numbers) // 2
    lower, upper = _item(terms, numbers[:half], place, first), _item(terms, numbers[half:], place, first + half)
    return terms.select(terms.apply("<", place, first + half), lower, upper)
