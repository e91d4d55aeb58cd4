"""Record the writes, marks and wakes that a walk meets."""

from tree_sitter import Node

from checker.cpp.syntax import text
from checker.scan.flow.steps import (
    NEW_ITEM,
    Change,
    Doubt,
    Excuse,
    Formula,
    Manner,
    Mark,
    Op,
    Phase,
    Step,
    Test,
    Wake,
    join,
)
from checker.scan.walk import engine
from checker.scan.walk.context import Walk
from checker.scan.walk.objects import has_grown, holder_of
from checker.scan.walk.relevance import is_tested_in
from checker.scan.walk.values import Part, Place, Value


def write(
    walk: Walk, node: Node, place: Place | None, redundant: Formula = False, manner: Manner | None = None
) -> None:
    """An assignment to a place, or the like."""
    if place:
        if place.part is Part.ITEM and slot_of(place) in walk.renewed:
            place = place._replace(item=NEW_ITEM)
        edit = Op.ADD if place.item == NEW_ITEM else Op.EDIT
        op = {Part.VALUE: Op.WRITE, Part.ITEM: edit}.get(place.part, Op.REMOVE)
        if place.part is Part.FAST_ARRAY:
            manner = Manner.REPLACES_ARRAY
        elif op is Op.EDIT and has_grown(walk, place) and not any(each.is_new_item for each in place.roots):
            manner = Manner.AFTER_GROWTH
        change(walk, node, place, op, redundant, manner)


def slot_of(item: Place) -> str:
    holder, array, *_ = item.roots[0]
    return f"{holder.identity}.{array.name}[{item.item}]"


def change(
    walk: Walk, node: Node, place: Place, asked: Op, redundant: Formula = False, manner: Manner | None = None
) -> None:
    for holder, written, fresh, when, lent, is_new_item in place.roots:
        op, item = (Op.ADD, NEW_ITEM) if is_new_item and asked is Op.EDIT else (asked, place.item)
        walk.uses_loan |= lent
        if written in walk.around.relevance.tracked and walk.frame.phase is Phase.PLAY and not fresh:
            walk.reach.has_written = True
            site, movable = walk.note(node), place.part is not Part.VALUE
            # A host's own pawn has no connection to send an owner-only property to.
            is_sent = Test(f"{holder.actor}.{engine.IS_LOCAL}") if written.owner_only else True
            made = Change(op, holder, written, item, redundant, site, site, site.function, manner, movable=movable)
            walk.branch(join(False, when, is_sent), [made], [])


def grow(walk: Walk, node: Node, items: Place, redundant: Formula = False) -> None:
    """A FastArray gets one more item. One that is assigned over an old one is new too, but is not the last."""
    walk.added_to.update((root.holder.identity, root.property.name) for root in items.roots)
    change(walk, node, items, Op.ADD, redundant)


def undo(walk: Walk, place: Place) -> None:
    """The code takes its own change back."""
    walk.reach.has_written = True
    walk.steps += [Excuse(root.holder.identity) for root in place.roots]


def mark(walk: Walk, node: Node, op: Op, place: Place, item: str = "") -> None:
    for holder, marked, _, when, lent, _ in place.roots:
        walk.uses_loan |= lent
        fitting = op if marked.fast_array else Op.MARK_PROPERTY
        walk.branch(when, [Mark(fitting, holder.identity, marked.name, item, walk.note(node))], [])


def wake(walk: Walk, node: Node, op: Op, actor: Value) -> None:
    walk.steps.append(_wake(walk, node, op, actor))


def set_policy(walk: Walk, node: Node, actor: Value, policy: Value, *, assigned: bool = False) -> None:
    awake: list[Step] = [_wake(walk, node, Op.SET_AWAKE, actor, assigned=assigned)]
    dormant: list[Step] = [_wake(walk, node, Op.SET_DORMANT, actor, policy.term == "DORM_Initial", assigned)]
    either = join(True, Test(policy.term, "DORM_Awake", likely=True), Test(policy.term, "DORM_Never"))
    walk.branch(policy.term in engine.AWAKE_POLICIES if policy.constant else either, awake, dormant)


def _wake(walk: Walk, node: Node, op: Op, actor: Value, initial: bool = False, assigned: bool = False) -> Wake:
    about, phase = "", walk.frame.phase
    if walk.frame.within:
        inside, scope = walk.frame.within
        holder = holder_of(walk, inside)
        if holder.actor == actor.identity or not (holder.actor_known or walk.project.is_class(actor.type.name)):
            about = scope
    if not about and op in (Op.SET_AWAKE, Op.SET_DORMANT) and actor.type.name in walk.project.classes:
        about, phase = actor.type.name, Phase.SPAWNING if actor.fresh else Phase.PLAY
    habitual = op is Op.FLUSH and _is_beside_force(node)
    kind = "" if actor.fresh else actor.type.name
    return Wake(op, actor.identity, about, phase, walk.note(node), initial, assigned, habitual, kind)


def _is_beside_force(call: Node) -> bool:
    statement = call.parent or call
    neighbours = filter(None, (statement.prev_named_sibling, statement.next_named_sibling))
    return any(each.type == "expression_statement" and "ForceNetUpdate" in text(each) for each in neighbours)


def doubt(walk: Walk, node: Node, reason: str) -> None:
    within = walk.frame.within
    walk.steps.append(Doubt(walk.note(node, reason), within[0].identity if within else ""))


def excuse(walk: Walk, whose: Value) -> None:
    """An object's writes on this path are no findings: it is new, it dies, or other code wakes or marks for it."""
    walk.steps.append(Excuse(whose.identity))


def request_later(walk: Walk, member: Value, listed: Value | None = None) -> None:
    """`bDirty = true` or `Dirty.Add(Listed)` is as good as a wake or a mark when another function acts on it."""
    if walk.frame.within and engine.REQUEST_FLAG.search(member.name):
        inside = walk.frame.within[0]
        readers = walk.around.usage.mentioning(member.name, walk.project.lineage(inside.type.name))
        statement = "for" if listed else "if"
        waking, own = walk.around.relevance.waking, walk.frame.function
        if any(each in waking and each is not own and is_tested_in(each, member.name, statement) for each in readers):
            excuse(walk, listed if listed and listed.type.pointer else inside)
