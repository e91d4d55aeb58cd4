from checker.scan.ability_system import ABILITIES, MARKS_ABILITY
from checker.scan.flow import orders
from checker.scan.flow.steps import Op
from checker.scan.rules.diagnosis import Diagnosis, OrderRule, Wording


def _check(found: Diagnosis) -> Wording | None:
    if not found.ruling.needs_mark:
        return None
    if orders.is_marked(found.case.order):
        message = f"{found.subject}, and does not mark the item that changed"
    else:
        kind = "a FastArray" if found.case.is_array else "which is push-based"
        message = f"{found.subject}, {kind}, on a path that never marks it dirty"
    wording = Wording(message, f"The client {found.loss}.", f"{_mark(found)} after the change")
    return wording.unless(found.caveats.if_unmarked)


def _mark(found: Diagnosis) -> str:
    written, mark = found.change.property, orders.mark_for(orders.change_of(found.case.order))
    if mark is Op.MARK_PROPERTY:
        form, index = ("_STATIC_ARRAY_INDEX", "Index, ") if found.change.item else ("", "")
        return f"MARK_PROPERTY_DIRTY_FROM_NAME{form}({written.declared_by}, {written.name}, {index}this)"
    if written.is_the_engines and written.name == ABILITIES:
        return f"{MARKS_ABILITY}(Spec)"
    # A method that no scanned code calls has only the array itself at hand.
    array = f"{written.name}." if found.change.holder.type else ""
    return f"{array}MarkItemDirty(Item)" if mark is Op.MARK_ITEM else f"{array}MarkArrayDirty()"


RULE = OrderRule(
    "not-marked",
    "error",
    "A push-based property or a FastArray changes with no mark.",
    "The engine compares a push-based property only once it is marked dirty, and sends only those items of a FastArray "
    "whose keys have changed. With no mark the client keeps the old value, whether or not the actor is dormant.",
    "After the change call MARK_PROPERTY_DIRTY_FROM_NAME for a property, MarkItemDirty for an item that was added or "
    "edited, and MarkArrayDirty for one that was removed.",
    _check,
)
