"""How a dormant actor's changes reach its clients and a replay, or fail to.

A game subclasses `DormantActor` and overrides `change`. Each `@action` and each `@message` is one step, and the checker
tries them in every order. Calling a `@message` sends it. `require(...)` means "this step cannot happen now".

D1 to D13 are the rules in docs/dormancy.md, which gives the source of each. No engine was run to confirm them.
"""

from enum import Enum, auto
from typing import Annotated, NamedTuple

from checker.lang import Channel, Machine, action, eventually_always, message, param, remedy, require


class System(Enum):
    """The game's replication system."""

    LEGACY = auto()
    REPLICATION_GRAPH = auto()
    IRIS = auto()


class Dormancy(Enum):
    """ENetDormancy: the actor's policy."""

    NEVER = auto()
    AWAKE = auto()
    DORMANT_ALL = auto()
    INITIAL = auto()


SYSTEM = param(System.LEGACY)
DORMANCY = param(Dormancy.DORMANT_ALL)  # the policy that the actor starts with
PLACED = param(True)  # saved in the level, not spawned
PUSH_MODEL = param(False)
LISTEN_LATE = param(False)  # the world starts standalone, and may call UWorld::Listen later
RECORDING = param(False)  # a replay is recorded from the start
REUSE_REPLICATORS = param(False)  # net.ReuseReplicatorsForDormantObjects
CLIENTS = param(1, range(9))
CHANGES = param(2, range(17))  # how often the game runs `change`, at most
STARTS_RELEVANT = param(True)  # if not, a client is out of range until it walks up to the actor
HAS_AUTHORITY = param(True)  # the actor's local role is ROLE_Authority
DRIVER_IS_SERVER = param(True)  # if not, this world is itself a client, so nobody joins it
ADDS_PER_CHANGE = param(4, range(1, 17))  # room in the FastArray

MAX_ITEMS = max(CHANGES, 1) * ADDS_PER_CHANGE
NO_ID = 0
UNSENT = 0  # a baseline's key for something that must be sent again; no marked item has it

Value = Annotated[int, range(max(CHANGES + 1, 3))]
ItemId = Annotated[int, range(MAX_ITEMS + 1)]
Key = Annotated[int, range(16 * MAX_ITEMS)]


class Item(NamedTuple):
    """FFastArraySerializerItem."""

    value: Value
    replication_id: ItemId = NO_ID
    replication_key: Key = 0


class DormantActor(Machine):
    """The actor on the server. It has one ordinary replicated property, `value`, and one FastArray, `items`."""

    net_dormancy: Dormancy = DORMANCY
    value: Value = 0
    items: Annotated[list[Item], range(MAX_ITEMS + 1)] = []
    array_replication_key: Key = 0
    id_counter: ItemId = 0
    changes: Annotated[int, range(CHANGES + 1)] = 0

    @action
    def run_change(self) -> None:
        """The game changes the actor on the server."""
        require(self.changes < CHANGES)
        self.change()
        self.changes += 1

    def change(self) -> None:
        """For a game to override. This one is safe: wake, write, mark."""
        self.flush_net_dormancy()
        self.value = self.changes + 1
        self.mark_property_dirty()

    def wants_to_be_dormant(self) -> bool:
        return self.net_dormancy is Dormancy.DORMANT_ALL or self.net_dormancy is Dormancy.INITIAL

    @remedy
    def flush_net_dormancy(self) -> None:
        """D2: wake the actor on every driver. The policy stays dormant, so it will sleep again."""
        if self.net_dormancy is Dormancy.INITIAL:
            self.net_dormancy = Dormancy.DORMANT_ALL
        for connection in clients:
            connection.flush_dormancy()
        if RECORDING:
            replay.flush_dormancy()

    def force_net_update(self) -> None:
        """D6: an earlier review is nothing new in a model with no clock. What is left is the flush that it may add."""
        if HAS_AUTHORITY and world.has_game_driver and DRIVER_IS_SERVER and self.wants_to_be_dormant():
            self.flush_net_dormancy()

    def set_net_dormancy(self, dormancy: Dormancy) -> None:
        """D7: any change of policy flushes."""
        if dormancy is not self.net_dormancy:
            self.net_dormancy = dormancy
            self.flush_net_dormancy()

    @remedy
    def mark_property_dirty(self) -> None:
        """D12: ask the next review to compare `value`. It wakes nothing."""
        for connection in clients:
            connection.mark_value_dirty()
        if RECORDING:
            replay.mark_value_dirty()

    def add_item(self, value: int) -> int:
        """Append an item, with no mark, and return its index."""
        self.items.append(Item(value))
        return len(self.items) - 1

    def edit_item(self, index: int, value: int) -> None:
        self.items[index] = self.items[index]._replace(value=value)

    def remove_item(self, index: int) -> None:
        del self.items[index]

    def mark_item_dirty(self, index: int) -> None:
        """D10: give the item an id, and bump its key and the array's."""
        self.bump_item_key(index)
        self.mark_array_dirty()

    @remedy
    def mark_array_dirty(self) -> None:
        """D10: bump the array's key. That is its Push Model mark as well, so PUSH_MODEL changes nothing for items."""
        self.array_replication_key += 1

    def bump_item_key(self, index: int) -> None:
        item = self.items[index]
        if item.replication_id == NO_ID:
            self.id_counter += 1
            item = item._replace(replication_id=self.id_counter)
        self.items[index] = item._replace(replication_key=item.replication_key + 1)

    def assign_missing_ids(self) -> None:
        """D10: serialising the array gives an id to each item that was never marked."""
        for index in range(len(self.items)):
            if self.items[index].replication_id == NO_ID:
                self.bump_item_key(index)


class World(Machine):
    """The server's world."""

    has_game_driver: bool = not LISTEN_LATE

    @action
    def listen(self) -> None:
        """The host calls Listen: the world gets a game net driver, and friends can join."""
        require(not self.has_game_driver)  # D13
        self.has_game_driver = True


class Connection(Machine):
    """What the server keeps about the actor for one connection, and the copy at the other end."""

    joined: bool = False
    dormant: bool = False  # D1: a state per connection. D8: false until the connection has had the actor
    last_review_empty: bool = False

    # What the server believes that it has sent. None: send it afresh.
    shadow_value: Value | None = None
    value_dirty: bool = False
    baseline_array_key: Key | None = None
    baseline_item_keys: dict[ItemId, Key] = {}

    # What the other end really has. It starts as the level has it.
    value: Value = 0
    items: dict[ItemId, Value] = {}

    def uses_iris(self) -> bool:
        return SYSTEM is System.IRIS

    def is_relevant(self) -> bool:
        return True

    def all_acknowledged(self) -> bool:
        return True

    def is_reviewed(self) -> bool:
        """D1 and D8: whether the net driver spends any time on the actor for this connection."""
        left_out = PLACED and actor.net_dormancy is Dormancy.INITIAL
        return self.joined and self.is_relevant() and not self.dormant and not left_out

    def flush_dormancy(self) -> None:
        """D3 and D5: wake up. Outside Iris, a connection that was asleep gets a new replicator."""
        if self.dormant and not self.uses_iris() and not REUSE_REPLICATORS:
            self.rebuild_replicator()
        self.dormant = False
        self.last_review_empty = False

    def rebuild_replicator(self) -> None:
        """D3: the array as it is now counts as sent. D9: `shadow_value` is not the replicator's, and survives."""
        actor.assign_missing_ids()
        self.take_baseline()

    def take_baseline(self) -> None:
        self.baseline_array_key = actor.array_replication_key
        self.baseline_item_keys = {item.replication_id: item.replication_key for item in actor.items}

    def mark_value_dirty(self) -> None:
        self.value_dirty = PUSH_MODEL and self.shadow_value is not None

    def value_changed(self) -> bool:
        """D12: under Push Model, only a marked property is compared."""
        if self.shadow_value is None:
            return True
        return (self.value_dirty or not PUSH_MODEL) and self.shadow_value != actor.value

    def array_changed(self) -> bool:
        """D10: the items are looked at only when the array's key differs."""
        return self.baseline_array_key != actor.array_replication_key

    def has_changes(self) -> bool:
        return self.value_changed() or self.array_changed()

    @action(fair="weak")
    def review(self) -> None:
        """The net driver reviews the actor, and sends whatever differs from this connection's baseline."""
        require(not self.uses_iris() and self.is_reviewed())
        found_changes = self.has_changes()
        self.send_changes()
        self.last_review_empty = actor.wants_to_be_dormant() and not found_changes

    @action(fair="weak")
    def close_channel(self) -> None:
        """Nothing is changed or unacknowledged, so the channel closes and the connection goes dormant."""
        require(self.last_review_empty and self.all_acknowledged() and not self.has_changes())  # D4
        self.last_review_empty = False
        self.dormant = True

    def send_changes(self) -> None:
        if self.has_changes():
            require(self.all_acknowledged())  # D11: one update at a time
            self.replicate_actor()
        self.value_dirty = False

    def replicate_actor(self) -> None:
        """Send the difference from the baseline, and take the present state as the new baseline."""
        value: int | None = None
        changed: dict[ItemId, Value] = {}
        removed: set[ItemId] = set()
        if self.value_changed():
            value = actor.value
            self.shadow_value = actor.value
        if self.array_changed():
            actor.assign_missing_ids()
            removed = set(self.baseline_item_keys)
            for item in actor.items:
                removed.discard(item.replication_id)
                if self.baseline_item_keys.get(item.replication_id, UNSENT) != item.replication_key:
                    changed[item.replication_id] = item.value
            self.take_baseline()
        self.send_update(value, changed, removed)

    def send_update(self, value: Value | None, changed: dict[ItemId, Value], removed: set[ItemId]) -> None:
        self.apply_update(value, changed, removed)

    def apply_update(self, value: Value | None, changed: dict[ItemId, Value], removed: set[ItemId]) -> None:
        if value is not None:
            self.value = value
        for item_id in changed:
            self.items[item_id] = changed[item_id]
        for item_id in removed:
            if item_id in self.items:
                del self.items[item_id]

    def has_value(self) -> bool:
        return self.value == actor.value

    def has_items(self) -> bool:
        """D11: the same items, in any order."""
        return sorted(self.items.values()) == sorted([item.value for item in actor.items])


class Client(Connection):
    """A player's connection on the game driver. Its updates take time, and can be lost."""

    in_range: bool = STARTS_RELEVANT

    updates = Channel(1)
    acks = Channel(1)

    def is_relevant(self) -> bool:
        return self.in_range

    def all_acknowledged(self) -> bool:
        return len(self.updates) == 0 and len(self.acks) == 0

    def send_update(self, value: Value | None, changed: dict[ItemId, Value], removed: set[ItemId]) -> None:
        self.receive_update(value, changed, removed)

    @action
    def join(self) -> None:
        """A client joins, and loads the level as it was saved."""
        require(not self.joined and world.has_game_driver and DRIVER_IS_SERVER)
        self.joined = True

    @action
    def come_into_range(self) -> None:
        """The player walks up to the actor, which becomes relevant."""
        require(self.joined and not self.in_range)
        self.in_range = True

    @action(fair="weak")
    def iris_poll(self) -> None:
        """Iris polls the actor and sends what changed; under a dormant policy, it then stops polling."""
        require(self.uses_iris() and self.is_reviewed())
        self.send_changes()
        self.dormant = actor.wants_to_be_dormant()  # D5: a flush buys one poll

    def roll_back(self, value: Value | None, changed: dict[ItemId, Value], removed: set[ItemId]) -> None:
        """The update is lost, so the server takes it out of the baseline and will send it again."""
        if value is not None:  # D11
            self.shadow_value = None
            self.value_dirty = False
        for item_id in changed:
            self.baseline_item_keys[item_id] = UNSENT
        for item_id in removed:
            self.baseline_item_keys[item_id] = UNSENT
        if len(changed) + len(removed) > 0:
            self.baseline_array_key = None
        self.last_review_empty = False
        self.dormant = False  # Iris has stopped polling by now, but still resends

    @message(updates, lossy=True, on_loss=roll_back)
    def receive_update(self, value: Value | None, changed: dict[ItemId, Value], removed: set[ItemId]) -> None:
        """The update reaches the client, which applies it and acknowledges."""
        self.apply_update(value, changed, removed)
        self.receive_ack()

    @message(acks)
    def receive_ack(self) -> None:
        """The client's acknowledgement reaches the server."""


class Replay(Connection):
    """D13: the demo driver's one connection. It loses nothing, and never uses Iris."""

    joined: bool = RECORDING

    def uses_iris(self) -> bool:
        return False


actor = DormantActor()
world = World()
clients = [Client() for _ in range(CLIENTS)]
replay = Replay()


@eventually_always
def value_delivered() -> bool:
    """In the end, every client that joined, and the replay, has the server's value."""
    return all(client.has_value() for client in clients if client.joined) and (not RECORDING or replay.has_value())


@eventually_always
def items_delivered() -> bool:
    """In the end, every client that joined, and the replay, has the server's items."""
    return all(client.has_items() for client in clients if client.joined) and (not RECORDING or replay.has_items())


@eventually_always
def goes_dormant() -> bool:
    """In the end, an actor with a dormant policy costs no reviews."""
    reviewed = any(client.is_reviewed() for client in clients) or replay.is_reviewed()
    return not (actor.wants_to_be_dormant() and reviewed)
