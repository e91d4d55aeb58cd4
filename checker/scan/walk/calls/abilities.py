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

# The array in which each of these marks or removes the item that its first argument stands for.
_MARKERS = {
    ABILITIES: re.compile(r"(Internal)?TryActivateAbilit\w+|(K2_)?(End|Cancel)Abilit\w+|Clear(All)?Abilit(y|ies)"),
    EFFECTS: re.compile(
        r"ModifyActiveEffectStartTime|SetActiveGameplayEffectLevel\w*|(Update|Remove)Active(GameplayEffect|Effects)\w*"
    ),
}


def ability_call(walk: Walk, call: Invocation, term: str) -> Value | None:
    """None for any other call."""
    name, receiver = call.name, call.receiver
    if receiver is None or not walk.around.properties.find(COMPONENT, ABILITIES):
        return None
    if name in ability_system.FINDERS:
        found = element(walk, _items(walk, receiver, ability_system.FINDERS[name]), _key(call, term))
        return found._replace(address=True, type=found.type._replace(pointer=True))
    if name == ability_system.ALL_ABILITIES:
        return _items(walk, receiver, ABILITIES)
    if name == ability_system.ALL_EFFECTS:
        return _array(walk, receiver, EFFECTS)
    if receiver.place and receiver.place.part is Part.ITEM and receiver.type.name in ability_system.STRUCTS:
        if name in ability_system.SETTERS:
            events.write(walk, call.node, receiver.place)
        handed_out = ability_system.ACCESSORS.get(name)
        return member(walk, receiver, handed_out) if handed_out else Value(term)
    if name in ability_system.ADDERS:
        # Any item that the path edits may be the new one.
        walk.steps.append(Mark(Op.MARK_ITEM, "", ability_system.ADDERS[name], "", walk.note(call.node)))
    for array in (array for array, marker in _MARKERS.items() if marker.fullmatch(name)):
        walk.steps.append(Mark(Op.MARK_ITEM, "", array, _key(call, term).term, walk.note(call.node)))
    return None


def mark_ability(walk: Walk, call: Invocation) -> None:
    """A game has many names for one ability system, so the item tells whose it is."""
    item = call.argument(0)
    if item.place:
        events.mark(walk, call.node, Op.MARK_ITEM, item.place, item.place.item)
    else:
        op = Op.MARK_ARRAY if item.term in walk.loose_items else Op.MARK_ITEM
        walk.steps.append(Mark(op, "", ABILITIES, "", walk.note(call.node)))


def _key(call: Invocation, term: str) -> Value:
    """Two handles are two items."""
    return call.argument(0) if call.argument(0).type.name.endswith("Handle") else Value(term)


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
