"""What each binary operator gives for two numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable

from checker.ir.nodes import INT_MAX, INT_MIN, Operator


def _overflows(number: int) -> int:
    return int(not INT_MIN <= number <= INT_MAX)


OPERATIONS: dict[Operator, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda a, b: a // b if b else 0,
    "%": lambda a, b: a % b if b else 0,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda a, b: a << b if 0 <= b < 64 else 0,
    ">>": lambda a, b: a >> b if b >= 0 else 0,
    "==": lambda a, b: int(a == b),
    "!=": lambda a, b: int(a != b),
    "<": lambda a, b: int(a < b),
    "<=": lambda a, b: int(a <= b),
    "+overflows": lambda a, b: _overflows(a + b),
    "-overflows": lambda a, b: _overflows(a - b),
    "*overflows": lambda a, b: _overflows(a * b),
}
