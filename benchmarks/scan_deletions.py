"""Remove each wake and each mark of a project in turn, and see whether the scan notices.

`python -m benchmarks.scan_deletions FOLDER`. No file is changed. Whether a deletion does harm is for its reader to say:
a mark may be one of two, or be made while the actor spawns.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from checker.cpp.declarations import Declarations
from checker.cpp.notes import Note
from checker.cpp.project import Project, assemble, read_file, shared_macros
from checker.cpp.sources import Source, read_sources
from checker.cpp.usage import Usage
from checker.runner import Runner
from checker.scan.ability_system import with_ability_system
from checker.scan.judge import SEARCH, Judge
from checker.scan.properties import Properties, Property
from checker.scan.suspects import find_dormancy, find_suspects
from checker.scan.verdicts import findings_among

_CALL = re.compile(
    r"\b(?:MARK_PROPERTY_DIRTY\w*(?=\s*\([^,;]*,\s*(?P<property>\w+))|(?P<array>Mark(?:Item|Array|AbilitySpec)Dirty)(?=\s*\()"
    r"|(?:FlushNetDormancy|ForceNetUpdate)(?=\s*\()|SetNetDormancy(?=\s*\([\w:\s]*DORM_Awake\s*\)))"
)
_OWN_ACTOR = re.compile(r"\b(this|GetOwner\(\))->$")
_FAST_ARRAYS, _DORMANT, _ALL = "any FastArray", "any property of a dormant class", "any property"

Files = dict[str, list[Declarations]]


class _Project:
    """Parsed once. After a deletion only its file is read again, and only what it could have served is followed."""

    def __init__(self, sources: list[Source], judge: Judge) -> None:
        self._sources = sources
        self._judge = judge
        self._macros = shared_macros(sources)
        self._files = {source.file: read_file(source, self._macros, []) for source in sources}
        project = _assembled(self._files)
        properties = Properties(project)
        self._names = {each.name for each in properties.all}
        self._dormant = find_dormancy(Usage(project), properties, []).possible()
        self._before: dict[str, tuple[set[object], set[Note]]] = {}

    def outcome(self, source: Source, call: re.Match[str]) -> str | None:
        """None if the call is not in a function that a server compiles, or only hurries an actor that never sleeps."""
        if call[0] == "ForceNetUpdate" and not self._may_be_a_wake(source, call):
            return None
        # Its arguments stay, since they may be what adds the item. A macro stays one, since it may lack a semicolon.
        stand_in = "DELETED_MACRO" if call["property"] else "Deleted"
        changed = replace(source, code=f"{source.code[: call.start()]}{stand_in}{source.code[call.end() :]}")
        macros, others = self._macros, [source]
        if shared_macros([changed]) != shared_macros([source]):
            macros, others = (
                shared_macros([changed if each is source else each for each in self._sources]),
                self._sources,
            )
        files = {each.file: read_file(changed if each is source else each, macros, []) for each in others}
        if _bodies(files) == _bodies({name: self._files[name] for name in files}):
            return None
        subject = _FAST_ARRAYS if call["array"] else call["property"] or _DORMANT
        if call["property"] and subject not in self._names:
            subject = _ALL
        if subject not in self._before:
            self._before[subject] = self._scan(self._files, subject)
        (found_before, skipped_before), (found, skipped) = (
            self._before[subject],
            self._scan(self._files | files, subject),
        )
        return "noticed" if found - found_before else "skipped" if skipped - skipped_before else "unnoticed"

    def _may_be_a_wake(self, source: Source, call: re.Match[str]) -> bool:
        before = source.code[max(0, call.start() - 40) : call.start()]
        if before.endswith(("->", ".")) and not _OWN_ACTOR.search(before):
            return bool(self._dormant)
        return any(each.scope in self._dormant for found in self._files[source.file] for each in found.functions)

    def _is_served(self, subject: str, written: Property) -> bool:
        kinds = {_ALL: True, _FAST_ARRAYS: written.fast_array, _DORMANT: written.owner in self._dormant}
        return kinds.get(subject, subject == written.name)

    def _scan(self, files: Files, subject: str) -> tuple[set[object], set[Note]]:
        project, skipped = _assembled(files), list[Note]()
        properties = Properties(project)
        properties.all = [each for each in properties.all if self._is_served(subject, each)]
        findings = findings_among(find_suspects(project, properties, skipped), self._judge, skipped)
        # An error says all that a warning does, so only the step from a warning to an error is news.
        lines: set[object] = {
            (each.rule, level, at.file, at.line, each.name)
            for each in findings
            for level in (each.level, "warning")
            for at in (each.site, *each.others)
        }
        return lines, set(skipped)


def _each(files: Files) -> Iterator[Declarations]:
    return (found for variants in files.values() for found in variants)


def _assembled(files: Files) -> Project:
    return with_ability_system(assemble(_each(files)))


def _bodies(files: Files) -> list[str]:
    return [function.body for found in _each(files) for function in found.functions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    sources = read_sources([parser.parse_args().folder], [])
    if not sources:
        parser.error("there is no C++ to read")
    counts: Counter[str] = Counter()
    with Runner(replace(SEARCH, workers=1)) as runner:
        project = _Project(sources, Judge(runner, ()))
        for source in sources:
            for call in _CALL.finditer(source.code):
                if outcome := project.outcome(source, call):
                    counts[outcome] += 1
                    line = source.code.count("\n", 0, call.start()) + 1
                    print(f"{outcome:9} {source.file}({line}): {call[0]} {call['property'] or ''}", flush=True)
    print(f"{counts.total()} deletions:", ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))


if __name__ == "__main__":
    main()
