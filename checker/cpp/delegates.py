"""The methods that are bound to each multicast delegate."""

import re
from collections import defaultdict
from typing import NamedTuple

from checker.cpp.declarations import Function
from checker.cpp.directives import split_outside_brackets
from checker.cpp.usage import Usage

_BINDERS = ("AddDynamic", "AddUniqueDynamic", "AddUObject", "AddLambda", "AddWeakLambda")
_BINDING = re.compile(rf"(->|\.)?\s*+\b(\w++)\s*+\.\s*+(?:{'|'.join(_BINDERS)})\s*+\(")
_OWN_METHOD = re.compile(r"\s*this\s*,\s*&\s*\w+\s*::\s*(\w+)")
_LONGEST_LAMBDA = 2000


class Listener(NamedTuple):
    binder: Function
    # The delegate is a member of the binder's own object.
    is_own: bool
    # One of the binder's class, or empty for a lambda.
    method: str
    code: str


def listeners_by_delegate(usage: Usage) -> dict[str, list[Listener]]:
    found: defaultdict[str, list[Listener]] = defaultdict(list)
    for function in usage.in_order(set(usage.users_of(_BINDERS))):
        for binding in _BINDING.finditer(function.body):
            rest = function.body[binding.end() : binding.end() + _LONGEST_LAMBDA]
            method = _OWN_METHOD.match(rest)
            code = "" if method else ",".join(split_outside_brackets(rest, until_closed=True))
            is_own = not binding[1] or function.body.endswith("this", 0, binding.start())
            found[binding[2]].append(Listener(function, is_own, method[1] if method else "", code))
    return found
