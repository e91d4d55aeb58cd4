"""Which function uses which word: a quick estimate of the call graph, which errs on the side of too many calls."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from checker.cpp.declarations import Function
from checker.cpp.directives import split_outside_brackets
from checker.cpp.project import Project

_ADDRESS = re.compile(
    r"&\s*(\w+)\s*::\s*(\w+)\b(?!\s*\()|GET_FUNCTION_NAME_(?:STRING_)?CHECKED\s*\(\s*(\w+)\s*,\s*(\w+)"
)
_BY_NAME = re.compile(r'(?:BindUFunction|CreateUFunction|K2_SetTimer)\s*\(\s*this\s*,[\w\s(]{0,40}"(\w+)"')
_UNREAL_NAME = re.compile(r"[AUFT][A-Z][a-z]{2}|u?int32$")
_LIBRARY_FUNCTIONS = 20
_TIMERS = ("SetTimer", "K2_SetTimer", "SetTimerForNextTick", "AddTicker")
_TIMER = re.compile(rf"\b({'|'.join(_TIMERS)})\s*\(")
_LONGEST_CALL = 10_000
_LOOPS = re.compile(r"\s*true\s*$|.*bLoop\s*=\s*true", re.DOTALL)


class Usage:
    def __init__(self, project: Project) -> None:
        self.project = project
        # The methods whose address is taken, as for a timer or a delegate, and those of them that a timer repeats.
        self.bound: set[tuple[str, str]] = set()
        self.repeated: set[tuple[str, str]] = set()
        # The functions that give a looping timer a lambda.
        self.repeating_lambdas: set[Function] = set()
        self._users: defaultdict[str, list[Function]] = defaultdict(list)
        for function in project.functions:
            for word in function.words:
                self._users[word].append(function)
            self.bound.update(_addresses(function.body, function.scope))
        for function in set(self.users_of(_TIMERS)):
            self._read_timers(function)
        self._positions = {function: position for position, function in enumerate(project.functions)}

    def _read_timers(self, function: Function) -> None:
        for timer in _TIMER.finditer(function.body):
            rest = function.body[timer.end() : timer.end() + _LONGEST_CALL]
            arguments = split_outside_brackets(rest, until_closed=True)
            callback = timer[0] + ",".join(arguments)
            # The callback may be a delegate that was bound earlier.
            for delegate in filter(str.isidentifier, map(str.strip, arguments[:2])):
                callback += "".join(re.findall(rf"\b{delegate}\s*(?:\.\s*Bind|=)[^;]*", function.body))
            methods = set(_addresses(callback, function.scope))
            flags = arguments[3:4] if timer[1] == "K2_SetTimer" else arguments[2:]
            if timer[1] == "AddTicker" or any(map(_LOOPS.match, flags)):
                self.repeated |= methods
                if re.search(r"\bthis\s*,\s*&", callback):
                    # It may be the engine's, as in `&AActor::FlushNetDormancy`.
                    self.repeated |= {(function.scope, name) for _, name in methods}
                if "[" in callback:
                    self.repeating_lambdas.add(function)
            else:
                self.repeated |= methods & {(function.scope, function.name)}

    @property
    def words(self) -> Iterable[str]:
        return self._users.keys()

    @cached_property
    def libraries(self) -> set[str]:
        """Long files that name nothing of Unreal's. Their `Clear` or `Render` is not the game's."""
        files = Counter(each.file for each in self.project.functions)
        unreal = {each.file for each in self.users_of(filter(_UNREAL_NAME.match, self.words))}
        unreal.update(each.file for each in self.project.functions if _UNREAL_NAME.match(each.scope))
        return {file for file, functions in files.items() if functions >= _LIBRARY_FUNCTIONS} - unreal

    def in_order(self, functions: Iterable[Function]) -> list[Function]:
        return sorted(functions, key=self._positions.__getitem__)

    def users_of(self, words: Iterable[str]) -> list[Function]:
        return [function for word in words for function in self._users.get(word, ())]

    def callers(self, functions: Iterable[Function]) -> set[Function]:
        return set(self.users_of({word for function in functions for word in _called_as(function)}))

    def with_callers(self, seeds: Iterable[Function], levels: int = -1) -> set[Function]:
        """Some functions and all that may lead to them."""
        found, seen = set(seeds), set[str]()
        latest = set(found)
        while latest and levels:
            words = {word for function in latest for word in _called_as(function)} - seen
            seen |= words
            latest = {each for each in self.users_of(words) if each.file not in self.libraries} - found
            found |= latest
            levels -= 1
        return found

    def mentioning(self, word: str, scopes: Collection[str]) -> Iterator[Function]:
        return (function for function in self._users.get(word, ()) if function.scope in scopes)


def _addresses(code: str, own_scope: str) -> Iterator[tuple[str, str]]:
    for match in _ADDRESS.finditer(code):
        scope, name = filter(None, match.groups())
        yield own_scope if scope == "ThisClass" else scope, name
    if "UFunction" in code or "K2_SetTimer" in code:
        yield from ((own_scope, name) for name in _BY_NAME.findall(code))


def _called_as(function: Function) -> tuple[str, ...]:
    name = function.name.removesuffix("_Implementation").removeprefix("~")
    if name == function.scope and name.startswith(("A", "U")):
        # Only the engine makes and destroys a UObject, however often its class is named.
        return ()
    return function.name, name, f"Execute_{name}"
