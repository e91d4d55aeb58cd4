"""Everything that the scanned files declare, by name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from checker.cpp.declarations import Class, Declarations, Function, Member, read_declarations
from checker.cpp.directives import Macro, definitions, variants
from checker.cpp.macros import is_engine_macro, rewrite
from checker.cpp.notes import Note, TooLargeError
from checker.cpp.sources import Source
from checker.cpp.syntax import Type

MAX_ANCESTORS = 100
_MACRO_NAME = re.compile(r"[A-Z0-9_]+$|[A-Z]{3}|[a-z]+_\w+_")


@dataclass
class Project:
    classes: dict[str, Class] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)
    constants: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, Type] = field(default_factory=dict)
    enums: dict[str, list[str]] = field(default_factory=dict)
    # The enum of each enumerator.
    enumerators: dict[str, str] = field(default_factory=dict)
    named: defaultdict[str, list[Function]] = field(default_factory=lambda: defaultdict(list))
    scoped: defaultdict[str, dict[str, list[Function]]] = field(default_factory=lambda: defaultdict(dict))
    children: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    mutable_members: set[str] = field(default_factory=set)
    with_traits: set[str] = field(default_factory=set)
    sends_deltas: dict[str, bool] = field(default_factory=dict)
    # The files hold a game's primary module, and so are no library that other C++ calls.
    is_game: bool = False
    _free: dict[str, list[Function]] = field(default_factory=dict)
    _lineages: dict[str, list[str]] = field(default_factory=dict)

    def add(self, found: Declarations) -> None:
        for each in found.classes:
            known = self.classes.setdefault(each.name, Class(each.name))
            for base in each.bases:
                if base not in known.bases:
                    known.bases.append(base)
                    self.children[base].append(each.name)
            known.fields = each.fields | known.fields
            self.mutable_members.update(name for name, member in each.fields.items() if member.mutable)
            known.methods = each.methods | known.methods
        for function in found.functions:
            twins = self.scoped[function.scope].setdefault(function.name, [])
            place = (function.file, function.line, function.body)
            if all((twin.file, twin.line, twin.body) != place for twin in twins[-32:]):
                twins.append(function)
                self.functions.append(function)
                self.named[function.name].append(function)
        self.is_game |= found.starts_game
        self.with_traits |= found.with_traits
        self.sends_deltas |= {
            name: does for name, does in found.sends_deltas.items() if not self.sends_deltas.get(name)
        }
        self.constants |= found.constants
        self.aliases |= found.aliases
        self.enums |= found.enums
        self.enumerators |= {each: enum for enum, names in found.enums.items() for each in names}

    def copy(self) -> Project:
        """One to which new classes can be added."""
        children = defaultdict(list, {base: list(names) for base, names in self.children.items()})
        return replace(
            self, classes=dict(self.classes), children=children, with_traits=set(self.with_traits), _lineages={}
        )

    def lineage(self, name: str) -> list[str]:
        """A class and its ancestors, nearest first. The last ones are usually the engine's, and not scanned."""
        if name not in self._lineages:
            names = [name]
            for each in names:
                if each in self.classes and len(names) < MAX_ANCESTORS:
                    names += [base for base in self.classes[each].bases if base not in names]
            self._lineages[name] = names
        return self._lineages[name]

    def descendants(self, name: str) -> list[str]:
        names, seen = [name], {name}
        for each in names:
            names += [child for child in self.children.get(each, ()) if child not in seen]
            seen.update(self.children.get(each, ()))
        return names[1:]

    def _ancestors(self, name: str) -> Iterator[Class]:
        return (self.classes[each] for each in self.lineage(name) if each in self.classes)

    def find_field(self, owner: str, name: str) -> Member | None:
        return next((each.fields[name] for each in self._ancestors(owner) if name in each.fields), None)

    def fields(self, owner: str) -> Iterator[Member]:
        return (member for each in self._ancestors(owner) for member in each.fields.values())

    def find_methods(self, owner: str, name: str) -> list[Member]:
        """Every declaration of a method, in a class and its ancestors."""
        return [method for each in self._ancestors(owner) for method in each.methods.get(name, ())]

    def find_definitions(self, owner: str, name: str) -> list[Function]:
        """The overloads that a call on this class reaches."""
        for each in self.lineage(owner):
            if each in self.scoped and name in self.scoped[each]:
                return self.scoped[each][name]
        return []

    def titled(self, title: str) -> list[Function]:
        scope, _, name = title.rpartition("::")
        return self.scoped.get(scope, {}).get(name, [])

    def methods_of(self, scopes: Iterable[str]) -> Iterator[Function]:
        return (each for scope in scopes for overloads in self.scoped.get(scope, {}).values() for each in overloads)

    def free_functions(self, name: str) -> list[Function]:
        if name not in self._free:
            self._free[name] = [each for each in self.named.get(name, ()) if not self.is_class(each.scope)]
        return self._free[name]

    def is_class(self, name: str) -> bool:
        """Whether a scope is a class, though its header may not be among the files."""
        return name in self.classes or (name[:1] in ("A", "U") and name[1:2].isupper() and name != "UE")

    def is_actor(self, name: str) -> bool:
        return any(each[:1] == "A" and each[1:2].isupper() for each in self.lineage(name))

    def is_component(self, name: str) -> bool:
        return not self.is_actor(name) and any(each[:1] == "U" and "Component" in each for each in self.lineage(name))

    def is_fast_array(self, name: str) -> bool:
        bases = [each for each in self.lineage(name) if each.endswith("FastArraySerializer")]
        # Games that use Iris's own base leave the trait out.
        return "FIrisFastArraySerializer" in bases or (bool(bases) and self.sends_deltas.get(name, True))

    def is_fast_array_item(self, name: str) -> bool:
        return "FFastArraySerializerItem" in self.lineage(name)


def read_project(sources: Sequence[Source], skipped: list[Note]) -> Project:
    shared = shared_macros(sources)
    return assemble(found for source in sources for found in read_file(source, shared, skipped))


def assemble(files: Iterable[Declarations]) -> Project:
    project = Project()
    for found in files:
        project.add(found)
    return project


def shared_macros(sources: Sequence[Source]) -> dict[str, Macro]:
    """Those of the headers. A plain word that some library defines must not rewrite every file's variables."""
    headers = (source for source in sources if not source.file.lower().endswith((".cpp", ".cc", ".cxx")))
    defined = (each for header in headers for each in _own_macros(header).items())
    return {name: macro for name, macro in defined if macro.parameters is not None or _MACRO_NAME.match(name)}


def _own_macros(source: Source) -> dict[str, Macro]:
    return {name: macro for name, macro in definitions(source.code).items() if not is_engine_macro(name)}


def read_file(source: Source, shared: dict[str, Macro], skipped: list[Note]) -> list[Declarations]:
    """What a file declares, once for each way through its `#if`s."""
    own = _own_macros(source)
    visible = shared | own if own else shared
    found: list[Declarations] = []
    try:
        for code in variants(source.code, visible):
            found.append(read_declarations(source.file, rewrite(code, visible)))
            found[-1].starts_game = "IMPLEMENT_PRIMARY_GAME_MODULE" in code
    except TooLargeError as error:
        skipped.append(Note(source.file, 1, f"the file was not read: {error}"))
    except RecursionError:
        skipped.append(Note(source.file, 1, "the file was not read: its declarations nest too deeply"))
    if broken := {line for each in found for line in each.broken_lines}:
        more = f", nor did {len(broken) - 1} more" if len(broken) > 1 else ""
        text = f"this line did not parse{more}, so code near it may have been missed"
        skipped.append(Note(source.file, min(broken), text))
    return found
