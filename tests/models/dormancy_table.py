"""What each order of calls loses for good. Replication Graph loses what legacy replication does."""

from typing import NamedTuple

STATEMENTS = {
    "add": "index = self.add_item(1)",
    "edit": "index = 0; self.edit_item(index, 2)",
    "remove": "self.remove_item(0)",
    "write": "self.value = self.changes + 1",
    "mark item": "self.mark_item_dirty(index)",
    "mark array": "self.mark_array_dirty()",
    "mark property": "self.mark_property_dirty()",
    "flush": "self.flush_net_dormancy()",
    "force": "self.force_net_update()",
    "set awake": "self.set_net_dormancy(Dormancy.AWAKE)",
    "set dormant": "self.set_net_dormancy(Dormancy.DORMANT_ALL)",
}


class Row(NamedTuple):
    change: str  # a slash separates the first change from the second
    params: str = ""
    legacy: str = ""
    iris: str = ""

    def lost(self, system):
        return self.iris if system == "iris" else self.legacy

    def body(self):
        """The lines of `change`."""
        changes = [[STATEMENTS[call.strip()] for call in calls.split(",")] for calls in self.change.split("/")]
        if len(changes) == 1:
            return changes[0]
        first, second = ([f"    {line}" for line in lines] for lines in changes)
        return ["if self.changes == 0:", *first, "else:", *second]


PUSH = "push_model=true"
INITIAL = "dormancy=initial"
BEFORE_LISTEN = "dormancy=initial listen_late=true"

ROWS = [
    Row("add, mark item, force", legacy="items"),
    Row("add, mark item, flush", legacy="items"),
    Row("add, mark item, force", PUSH, legacy="items"),
    Row("add, mark item, flush", PUSH, legacy="items"),
    Row("flush, add, mark item"),
    Row("flush, add, mark item, force"),
    Row("force, add, mark item"),
    Row("add, mark item, force", "reuse_replicators=true"),
    Row("add, mark item, force", "dormancy=awake"),
    Row("add, mark item, force", f"{INITIAL} changes=1"),
    Row("add, mark item, force", INITIAL, legacy="items"),
    Row("add, mark item, set awake", legacy="items"),
    Row("set awake, add, mark item, set dormant"),
    Row("flush, add, mark item / flush, edit", legacy="items", iris="items"),
    Row("flush, add, mark item / flush, edit, mark item"),
    Row("flush, add, mark item / remove, mark array, flush", legacy="items"),
    Row("flush, add, mark item / flush, remove, mark array"),
    Row("write, flush"),
    Row("write", legacy="value", iris="value"),
    Row("flush / write", legacy="value", iris="value"),
    Row("write, force", BEFORE_LISTEN, legacy="value", iris="value"),
    Row("write, force", INITIAL),
    Row("write, force", "listen_late=true"),
    Row("write, force", f"{BEFORE_LISTEN} placed=false"),
    Row("flush, write, force", BEFORE_LISTEN),
    Row("flush, write", PUSH, legacy="value", iris="value"),
    Row("write, mark property", PUSH, legacy="value", iris="value"),
    Row("flush, write, mark property", PUSH),
    # An item with no id gets one when it is serialised, by a review or by the rebuild.
    Row("flush, add, mark array"),
    Row("add, flush, mark array", legacy="items"),
    Row("add, flush, mark item"),
    Row("flush, add", legacy="items", iris="items"),
    # A busy change fits in the model's array and counters.
    Row("flush, add, mark item, add, mark item, mark item, add, add, mark array, mark array, edit, mark item"),
]
