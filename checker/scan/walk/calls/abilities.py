"""The ability system's calls that find, change or mark a granted ability or an active effect."""

import re

from checker.cpp.syntax import Type
from checker.scan import ability_system
from checker.scan.ability_system import ABILITIES, COMPONENT, EFFECTS
from checker.scan.flow.steps import Mark, Op
from checker.scan.walk import events
from checker.scan.walk.context import Invocation, Walk
from checker.scan.walk.objects import element, member
from checker.scan.walk.values import Part, Value

# The array in which each of these marks or removes an item, which is taken to be the one that was edited.
_MARKERS = {
    ABILITIES: re.compile(
        r"(Internal)?TryActivateAbilit\w+|(K2_)?(End|Cancel)Abilit\w+|Clear(All)?Abilit(y|ies)|"
        + "|".join(ability_system.GRANTS)
    ),
    EFFECTS: re.compile(
        r"ModifyActiveEffectStartTime|(Set|Update|Remove)Active(GameplayEffect|Effects)\w*"
        r"|RestartActiveGameplayEffectDuration|OnStackCountChange"
    ),
}


def ability_call(walk: Walk, call: Invocation, term: str) -> Value | None:
    """None for any other call."""
    name, receiver = call.name, call.receiver
    if receiver is None or not walk.around.properties.find(COMPONENT, ABILITIES):
        return None
    if name in ability_system.FINDERS:
        found = element(walk, _items(walk, receiver, ability_system.FINDERS[name]), Value(term))
        return found._replace(address=True, type=found.type._replace(pointer=True))
    if name == ability_system.ALL_ABILITIES:
        return _items(walk, receiver, ABILITIES)
    if name == ability_system.ALL_EFFECTS:
        return _array(walk, receiver, EFFECTS)
    if receiver.place and receiver.place.part is Part.ITEM and receiver.type.name in ability_system.STRUCTS:
        if name in ability_system.SETTERS:
            events.write(walk, call.node, receiver.place)
        return member(walk, receiver, ability_system.ACCESSORS.get(name, term))
    for array in (array for array, marker in _MARKERS.items() if marker.fullmatch(name)):
        walk.steps.append(Mark(Op.MARK_ITEM, "", array, "", walk.note(call.node)))
    return None


def mark_ability(walk: Walk, call: Invocation) -> None:
    """A game has many names for one ability system, so the item tells whose it is."""
    item = call.argument(0)
    if item.place:
        events.mark(walk, call.node, Op.MARK_ITEM, item.place, item.place.item)
    else:
        op = Op.MARK_ARRAY if item.term in walk.loose_items else Op.MARK_ITEM
        walk.steps.append(Mark(op, "", ABILITIES, "", walk.note(call.node)))


def _array(walk: Walk, receiver: Value, name: str) -> Value:
    """The receiver is the array, its component, or a running ability."""
    if receiver.place or receiver.type.name in ability_system.STRUCTS:
        return receiver
    if COMPONENT not in walk.project.lineage(receiver.type.name):
        receiver = Value(receiver.identity, Type(COMPONENT, pointer=True), owner=receiver.owner, fresh=receiver.fresh)
    return member(walk, receiver, name)


def _items(walk: Walk, receiver: Value, name: str) -> Value:
    array = _array(walk, receiver, name)
    items = walk.around.properties.items_of(array.type.name)
    return member(walk, array, items.name) if items else walk.unknown()
