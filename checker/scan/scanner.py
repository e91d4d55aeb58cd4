"""One scan, from paths on disk to findings."""

import gc
import pathlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from checker.cpp.notes import Note
from checker.cpp.project import read_project
from checker.cpp.sources import EVERY_RULE, required_sources
from checker.scan.ability_system import with_ability_system
from checker.scan.dormancy import AWAKE
from checker.scan.findings import Scan
from checker.scan.judge import Judge
from checker.scan.ordering.inquiry import Inquiry
from checker.scan.ordering.questions import PatternRule, SceneRule
from checker.scan.properties import Properties
from checker.scan.rules import DORMANCY_RULES
from checker.scan.selection import Selection
from checker.scan.suspects import find_suspects
from checker.scan.verdicts import findings_among

_DORMANCY = Selection(DORMANCY_RULES)


def scan(
    places: Sequence[pathlib.Path],
    judge: Judge,
    assume_dormant: bool = False,
    selection: Selection = _DORMANCY,
) -> Scan:
    skipped: list[Note] = []
    sources = required_sources(places, skipped)
    scene_rules = [rule for rule in selection.rules if isinstance(rule, SceneRule)]
    asks_of_dormancy = any(rule in DORMANCY_RULES for rule in selection.rules)
    with _rare_collections():
        project = read_project(sources, skipped)
        extended = with_ability_system(project)
        properties = Properties(extended, judge.all_push)
        suspects = find_suspects(extended, properties, skipped, assume_dormant) if asks_of_dormancy else []
        inquiry = Inquiry(project, judge.runner, skipped)
        found = inquiry.findings(scene_rules)
    found += [each for rule in selection.rules if isinstance(rule, PatternRule) for each in rule.findings(project)]
    found = selection.applied([*findings_among(suspects, judge, skipped), *sorted(found, key=lambda each: each.site)])
    ignored = {source.file: source.ignored for source in sources}
    findings = [
        each
        for each in found
        if {each.rule.name, EVERY_RULE}.isdisjoint(ignored[each.site.file].get(each.site.line, ()))
    ]
    judged = {each.path.change.origin for each in suspects if each.policy.is_known}
    return Scan(
        findings,
        sorted(set(skipped)),
        files=len(sources),
        properties=len({(each.declared_by, each.name) for each in properties.all}),
        writes=len(judged),
        unplaced_writes=len({each.path.change.origin for each in suspects} - judged),
        may_miss_dormancy=asks_of_dormancy
        and not assume_dormant
        and all(each.policy.dormancy == AWAKE for each in suspects),
        orderings=inquiry.judged if scene_rules else None,
        scenes=len(inquiry.results),
        ignored=len(found) - len(findings),
    )


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Nearly all that a scan makes lasts to its end, and looking for cycles as often as usual adds a quarter."""
    thresholds = gc.get_threshold()
    gc.set_threshold(5_000_000)
    try:
        yield
    finally:
        # This moves it all to the oldest generation, so that the next collections do not go through it either.
        gc.freeze()
        gc.unfreeze()
        gc.set_threshold(*thresholds)
