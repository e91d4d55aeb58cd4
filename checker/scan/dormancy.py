"""Which classes can be dormant, and with which policy."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from checker.cpp.notes import TooLargeError
from checker.cpp.subobjects import creators_by_class, searched_actors_by_class
from checker.cpp.usage import Usage
from checker.scan.flow.orders import policies_of
from checker.scan.flow.paths import wake_orders
from checker.scan.flow.slicing import Slice
from checker.scan.flow.steps import OWNER, THIS, Change, Op, Phase, Step, Wake, flatten, members_tested_by

AWAKE, DORMANT_ALL, INITIAL = "awake", "dormant_all", "initial"
# The engine's base of each of its classes, where that is not AActor.
_ENGINE_BASES = {
    "ACharacter": "APawn",
    "APlayerController": "AController",
    "AAIController": "AController",
    "AGameState": "AGameStateBase",
}
_SELDOM_DORMANT = re.compile(r"A(Modular)?(Character|PlayerState|PlayerController|GameState(Base)?)")


class Policy(NamedTuple):
    """A value of the model's DORMANCY, and whether the class is awake for stretches of its life."""

    dormancy: str
    switches: bool = False
    # If not, nothing says which actor the object belongs to.
    is_known: bool = True
    # Only a flush suggests that it is ever dormant: one beside a ForceNetUpdate, or in a class that seldom is.
    is_doubtful: bool = False
    # Objects of its class also live on actors that are awake.
    is_shared: bool = False
    # The members by which an actor chooses, as it spawns, whether to be dormant.
    settings: frozenset[str] = frozenset()


@dataclass
class _Evidence:
    constructed: Wake | None = None
    spawned: Wake | None = None
    flushes: bool = False
    flushes_on_purpose: bool = False
    sleeps: bool = False
    # Some path of some function leaves the actor awake, or puts it to sleep without having woken it.
    leaves_awake: bool = False
    only_sleeps: bool = False
    settings: frozenset[str] = frozenset()


class Dormancy:
    def __init__(self, usage: Usage, walks: Iterable[list[Step]], assume_dormant: bool) -> None:
        self._project = usage.project
        self._assume_dormant = assume_dormant
        self._evidence: defaultdict[str, _Evidence] = defaultdict(_Evidence)
        self._creators = creators_by_class(usage)
        self._searched = searched_actors_by_class(usage)
        self._policies: dict[str, Policy] = {}
        for steps in walks:
            self._read(steps)

    def of(self, change: Change) -> Policy:
        """The policy of a written object's actor: by that actor's class where it is known, else by the object's own."""
        project, holder = self._project, change.holder
        if change.property.is_the_engines:
            return Policy(AWAKE)
        if project.is_actor(holder.type):
            return self._of_class(holder.type)
        creators = {each for kind in project.lineage(holder.type) for each in self._creators.get(kind, ())}
        # An actor may hold a pointer to any plain UObject, but one of a class that it creates is its own.
        is_placed = holder.is_component or not creators.isdisjoint(project.lineage(holder.actor_type))
        if is_placed and holder.actor_type in project.classes:
            by_actor = self._of_class(holder.actor_type)
            if by_actor.dormancy != AWAKE:
                return by_actor
        if is_placed or holder.identity == THIS or (creators and holder.actor in (THIS, THIS + OWNER)):
            return self._of_class(holder.type)
        return Policy(AWAKE, is_known=False)

    def possible(self) -> set[str]:
        """The classes that may have, or be the base of, an object on a dormant actor."""
        project = self._project
        names = {*project.classes, *project.scoped}
        dormant = {name for name in names if project.is_class(name) and self._of_class(name).dormancy != AWAKE}
        bases = {base for name in dormant for base in project.lineage(name)}
        fields = (member for name in bases & project.classes.keys() for member in project.classes[name].fields.values())
        parts = {member.type.name for member in fields if project.is_component(member.type.name)}
        parts.update(created for created, creators in self._creators.items() if not bases.isdisjoint(creators))
        return bases.union(*map(project.lineage, parts)) & names - {"AActor"}

    def _read(self, steps: list[Step]) -> None:
        policies = {}
        kept = flatten(Slice(steps, lambda event: isinstance(event, Wake)).steps)
        for wake in kept:
            if not isinstance(wake, Wake) or not wake.about:
                continue
            evidence = self._evidence[wake.about]
            evidence.flushes |= wake.op is Op.FLUSH
            evidence.flushes_on_purpose |= wake.op is Op.FLUSH and not wake.habitual
            if wake.op not in (Op.SET_AWAKE, Op.SET_DORMANT):
                continue
            if wake.phase is Phase.CONSTRUCTION:
                evidence.constructed = wake
            elif wake.phase is Phase.SPAWNING:
                evidence.spawned = wake
                evidence.settings |= members_tested_by(kept)
            else:
                evidence.sleeps |= wake.op is Op.SET_DORMANT
                policies[wake.actor] = evidence
        for actor, evidence in policies.items():
            with suppress(TooLargeError, RecursionError):
                for order in wake_orders(steps, actor):
                    changes = list(policies_of(order))
                    evidence.leaves_awake |= changes[-1:] == [Op.SET_AWAKE]
                    evidence.only_sleeps |= changes == [Op.SET_DORMANT]

    def _of_class(self, name: str) -> Policy:
        if name not in self._policies:
            policy = self._by_own_code(name)
            # Until it is known, so that classes that create each other come to an end.
            self._policies[name] = policy
            creators = self._creators.get(name, [])
            owners = [self._of_class(each) if each else Policy(AWAKE) for each in creators]
            dormant = [owner for owner in owners if owner.dormancy != AWAKE]
            # An object that also lives on actors that are awake may do its writing only there.
            if dormant and (policy.dormancy != AWAKE or len(dormant) == len(owners)):
                switches = policy.switches or any(owner.switches for owner in dormant)
                is_doubtful = all(each.is_doubtful for each in (policy, *dormant) if each.dormancy != AWAKE)
                others = [each for each in self._searched.get(name, ()) if not self._is_among(each, creators)]
                is_shared = any(self._of_class(each).dormancy == AWAKE for each in (*creators, *others) if each)
                policy = Policy(dormant[0].dormancy, switches, is_doubtful=is_doubtful, is_shared=is_shared)
            self._policies[name] = policy
        return self._policies[name]

    def _is_among(self, kind: str, actors: list[str]) -> bool:
        """Whether a pointer of this kind may lead to one of some actors."""
        bases = {base for each in actors for base in self._project.lineage(each)}
        return kind == "AActor" or kind in bases or kind in map(_ENGINE_BASES.get, bases)

    def _by_own_code(self, name: str) -> Policy:
        lineage = [self._evidence[each] for each in self._project.lineage(name) if each in self._evidence]
        constructed = next((each.constructed for each in lineage if each.constructed), None)
        start = next((each.spawned for each in lineage if each.spawned), constructed)
        starts_dormant = start is not None and start.op is Op.SET_DORMANT
        # A constructor that chooses to be awake overrules its bases' flushes.
        heeded = lineage
        if constructed and not starts_dormant:
            heeded = lineage[: [each.constructed for each in lineage].index(constructed) + 1]
        never = start is not None and "DORM_Never" in start.site.text
        sleeps = any(each.sleeps for each in lineage)
        is_stated = starts_dormant or sleeps or (self._assume_dormant and not never)
        if not is_stated and (never or not any(each.flushes for each in heeded)):
            return Policy(AWAKE)
        switches = any(each.leaves_awake or (each.only_sleeps and not starts_dormant) for each in lineage)
        woken_as_it_spawns = start is not constructed and not starts_dormant
        dormancy = INITIAL if start and start.initial else DORMANT_ALL
        is_seldom_dormant = any(map(_SELDOM_DORMANT.fullmatch, self._project.lineage(name)))
        is_doubtful = not is_stated and (is_seldom_dormant or not any(each.flushes_on_purpose for each in heeded))
        settings = frozenset[str]().union(*(each.settings for each in lineage))
        return Policy(dormancy, switches or woken_as_it_spawns, is_doubtful=is_doubtful, settings=settings)
